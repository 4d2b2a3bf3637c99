//! The counts that tell whether a graph could be G(n, p).

use rayon::prelude::*;

use super::Components;
use crate::graph::{Graph, Node};
use crate::random::mix;

/// Short cycles are counted on a sample of the nodes once there are more wedges than this.
const WEDGES_VISITED: u64 = 500_000;

#[derive(Debug, Clone)]
pub struct Profile {
    /// How many components have 1, 2 and 3 nodes.
    pub small_components: [usize; 3],
    /// The sizes of the two largest components.
    pub largest_components: [usize; 2],
    /// How many nodes of the largest component have each degree.
    pub degrees_in_largest: Vec<usize>,
    /// The sum over the edges of (d − 1)(d′ − 1), for the degrees at their ends.
    pub degree_products: u128,
    /// The cycles of lengths 3 and 4 whose smallest node is in the sample.
    pub short_cycles: [u64; 2],
    /// The share of the nodes in that sample.
    pub sampled_share: f64,
}

/// How many nodes have each degree.
pub fn degree_counts(graph: &Graph) -> Vec<usize> {
    histogram(graph.nodes().map(|node| graph.degree(node)))
}

impl Profile {
    /// # Complexity
    /// O(edges), near enough.
    pub fn new(graph: &Graph) -> Self {
        let (components, (degree_products, (short_cycles, sampled_share))) = rayon::join(
            || Components::new(graph),
            || (degree_products(graph), short_cycles(graph)),
        );
        let mut small_components = [0; 3];
        let (mut largest, mut second) = ((0, 0), 0);
        for (size, root) in components.all() {
            if let Some(count) = small_components.get_mut(size - 1) {
                *count += 1;
            }
            second = second.max(size.min(largest.0));
            largest = largest.max((size, root));
        }
        let nodes = graph.nodes().into_par_iter();
        let inside: Vec<Node> = nodes.filter(|&u| components.root(u) == largest.1).collect();
        Self {
            small_components,
            largest_components: [largest.0, second],
            degrees_in_largest: histogram(inside.iter().map(|&node| graph.degree(node))),
            degree_products,
            short_cycles,
            sampled_share,
        }
    }
}

fn histogram(values: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = vec![0];
    for value in values {
        if value >= counts.len() {
            counts.resize(value + 1, 0);
        }
        counts[value] += 1;
    }
    counts
}

/// The nodes that can lie inside a path.
fn inner_nodes(graph: &Graph) -> impl ParallelIterator<Item = Node> {
    graph
        .nodes()
        .into_par_iter()
        .filter(|&node| graph.degree(node) > 1)
}

fn later_neighbors(graph: &Graph, node: Node, after: Node) -> impl Iterator<Item = Node> {
    graph
        .neighbors(node)
        .iter()
        .rev()
        .copied()
        .take_while(move |&next| next > after)
}

fn degree_products(graph: &Graph) -> u128 {
    let onward = |node| graph.degree(node) as u128 - 1;
    let at = |u| onward(u) * later_neighbors(graph, u, u).map(onward).sum::<u128>();
    inner_nodes(graph).map(at).sum()
}

fn short_cycles(graph: &Graph) -> ([u64; 2], f64) {
    let pairs = |count: usize| (count * (count - 1) / 2) as u64;
    let wedges: u64 = inner_nodes(graph)
        .map(|node| pairs(graph.degree(node)))
        .sum();
    let stride = wedges.div_ceil(WEDGES_VISITED).max(1);
    let count = |ends: &mut Vec<Node>, u: Node| {
        ends.clear();
        if later_neighbors(graph, u, u).nth(1).is_some() {
            ends.extend(later_neighbors(graph, u, u).flat_map(|v| later_neighbors(graph, v, u)));
        }
        ends.sort_unstable();
        let closing = ends
            .iter()
            .filter(|&&end| graph.half_edge(u, end).is_some());
        let squares = ends.chunk_by(|a, b| a == b).map(|same| pairs(same.len()));
        [closing.count() as u64 / 2, squares.sum()]
    };
    let cycles = inner_nodes(graph)
        .filter(|&node| stride == 1 || mix(node.into()).is_multiple_of(stride))
        .map_init(Vec::new, count)
        .reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    (cycles, 1.0 / stride as f64)
}
