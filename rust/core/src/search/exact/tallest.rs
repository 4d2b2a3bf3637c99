//! The tallest complete tree of a given arity, and the largest star.

use std::cmp::Reverse;
use std::mem::replace;

use super::embed::{Outcome, embed};
use crate::graph::{Graph, Node};
use crate::tree::{Embedding, Pattern};
use crate::{Result, Stop};

#[derive(Debug, Clone)]
pub struct Tallest {
    pub found: Embedding,
    pub height: usize,
    /// No tree is taller than this, unless it is the limit that was asked for.
    pub bound: usize,
}

/// A node of the largest degree, with all its neighbours.
pub fn largest_star(graph: &Graph) -> Embedding {
    let Some(centre) = graph
        .nodes()
        .min_by_key(|&node| Reverse(graph.degree(node)))
    else {
        return Embedding::default();
    };
    let nodes = [&[centre], graph.neighbors(centre)].concat();
    Embedding::level_by_level(nodes, graph.node_count())
}

/// Finds a tallest complete `arity`-ary tree of height at most `limit`. The arity is at least 2.
///
/// Message passing bounds the height from above, and the copy returned is verified,
/// so the answer is exact when the two meet.
///
/// # Complexity
/// O(height · edges) time beside the budget of each search, one byte per half-edge.
pub fn tallest_tree(
    graph: &Graph,
    arity: usize,
    limit: usize,
    seed: u64,
    stop: &Stop,
) -> Result<Tallest> {
    let grown = |&size: &usize| size.checked_mul(arity)?.checked_add(1);
    let sizes = std::iter::successors(grown(&1), grown).take(limit);
    let limit = sizes.take_while(|&size| size <= graph.node_count()).count();
    let heights = Heights::new(graph, arity, limit, stop)?;
    let search = |height: usize| {
        let pattern = Pattern::complete(arity, height);
        let merit =
            |class, edge: usize| (usize::from(heights.beyond[edge]) >= class).then_some(0.0);
        embed(graph, &pattern, &heights.roots(height), merit, seed, stop)
    };
    let mut tallest = Tallest {
        found: Embedding::path(graph.nodes().take(1).collect()),
        height: 0,
        bound: heights.bound(),
    };
    // The bound is usually met. If not, a failure costs far more than a success, so climb.
    let top = tallest.bound;
    for height in [top].into_iter().chain(1..top) {
        match search(height)? {
            Outcome::Found(found) => (tallest.found, tallest.height) = (found, height),
            Outcome::Absent => tallest.bound = height.saturating_sub(1),
            Outcome::Undecided => {}
        }
        if tallest.height == top || (height < top && tallest.height < height) {
            break;
        }
    }
    Ok(tallest)
}

/// The bound of [`tallest_tree`] alone. In a graph with an (`arity` + 1)-core, it is `limit`.
pub fn height_bound(graph: &Graph, arity: usize, limit: usize, stop: &Stop) -> Result<usize> {
    Ok(Heights::new(graph, arity, limit, stop)?.bound())
}

/// Nodes in ascending order, among which are those of all complete trees of at least this height.
pub fn tree_holders(graph: &Graph, arity: usize, height: usize, stop: &Stop) -> Result<Vec<Node>> {
    let heights = Heights::new(graph, arity, height, stop)?;
    let mut level = heights.roots(height);
    // The lowest level on which each node may stand, counted from the leaves.
    let mut lowest = vec![usize::MAX; graph.node_count()];
    level
        .iter()
        .for_each(|&root| lowest[root as usize] = height);
    for below in (0..height).rev() {
        let edges = level.iter().flat_map(|&node| graph.half_edges(node));
        let children = edges
            .filter(|&edge| usize::from(heights.beyond[edge]) >= below)
            .map(|edge| graph.target(edge));
        level = children
            .filter(|&node| replace(&mut lowest[node as usize], below) != below)
            .collect();
    }
    Ok(graph
        .nodes()
        .filter(|&node| lowest[node as usize] <= height)
        .collect())
}

/// The heights of the trees that never step straight back, but may otherwise reuse a node.
struct Heights {
    /// For each half-edge, the tallest that hangs from its target and avoids its source.
    beyond: Vec<u8>,
    at_root: Vec<u8>,
}

impl Heights {
    fn new(graph: &Graph, arity: usize, limit: usize, stop: &Stop) -> Result<Self> {
        let reverse = graph.reverse();
        let mut beyond = vec![0; reverse.len()];
        let mut at_root = vec![0; graph.node_count()];
        let mut active = graph.nodes_by_degree(|degree| degree >= arity);
        for height in (0..u8::MAX).take(limit) {
            if active.is_empty() {
                break;
            }
            stop.check()?;
            active.retain(|&node| {
                let edges = graph.half_edges(node);
                let tall = beyond[edges.clone()]
                    .iter()
                    .filter(|&&h| h >= height)
                    .count();
                if tall < arity {
                    return false;
                }
                at_root[node as usize] = height + 1;
                for edge in edges {
                    let is_spare = (tall > arity) | (beyond[edge] < height);
                    let back = &mut beyond[reverse[edge] as usize];
                    *back = (*back).max(u8::from(is_spare) * (height + 1));
                }
                true
            });
        }
        Ok(Self { beyond, at_root })
    }

    fn bound(&self) -> usize {
        self.at_root.iter().copied().max().map_or(0, usize::from)
    }

    /// The possible roots at this height, those with the most to spare first.
    fn roots(&self, height: usize) -> Vec<Node> {
        let tall = |&node: &Node| usize::from(self.at_root[node as usize]) >= height;
        let mut roots: Vec<Node> = (0..self.at_root.len() as Node).filter(tall).collect();
        roots.sort_by_key(|&node| Reverse(self.at_root[node as usize]));
        roots
    }
}
