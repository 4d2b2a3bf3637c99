//! The paper's estimator of a planted path (Lemma 13).

use std::cmp::Reverse;

use crate::graph::{Graph, Node};
use crate::tree::Embedding;

/// Removes the leaves of the component of `longest` √size times, and keeps the last `size` nodes.
pub fn peeled_path(graph: &Graph, longest: &Embedding, size: usize) -> Vec<Node> {
    let components = graph.components();
    let root = longest.nodes.first().map(|&node| components.root(node));
    let mut nodes: Vec<Node> = graph
        .nodes()
        .filter(|&u| Some(components.root(u)) == root)
        .collect();
    let mut degrees: Vec<usize> = graph.nodes().map(|node| graph.degree(node)).collect();
    let mut rounds = vec![usize::MAX; graph.node_count()];
    let mut leaves: Vec<Node> = nodes
        .iter()
        .copied()
        .filter(|&u| graph.degree(u) == 1)
        .collect();
    for round in 0..(size as f64).sqrt().ceil() as usize {
        for leaf in std::mem::take(&mut leaves) {
            rounds[leaf as usize] = round;
            for &next in graph.neighbors(leaf) {
                degrees[next as usize] -= 1;
                if degrees[next as usize] == 1 {
                    leaves.push(next);
                }
            }
        }
    }
    nodes.sort_by_key(|&node| Reverse(rounds[node as usize]));
    nodes.truncate(size);
    nodes
}
