//! A simple undirected graph in compressed sparse rows.

mod build;
mod components;
mod edge_table;
mod intern;
mod name_table;
mod named;
mod names;
mod ranks;
mod write;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::util::prefetch::prefetch;

pub use build::BATCH_EDGES;
pub(crate) use components::histogram;
pub use components::{Components, Largest, degree_counts};
pub use edge_table::{EdgeTable, Place};
pub use intern::{Interner, Pending};
pub(crate) use named::check_listed;
pub use named::{Details, Named, Numbered};
pub use names::{ABSENT, Name, Names, pair_key};
pub use write::EdgeList;
pub(crate) use write::{ISOLATED_LINE, NODES_LINE};

/// The most nodes that a graph from outside may have.
pub const MAX_NODES: usize = 100_000_000;
/// The most edges that may be listed for it, repeats included.
pub const MAX_EDGES: usize = 500_000_000;
pub const MAX_LAYERS: usize = 1000;

pub type Node = u32;
pub type Edge = [Node; 2];

/// Each edge is stored as two half-edges, one at each end, and a node's neighbours are sorted.
#[derive(Debug, Clone)]
pub struct Graph {
    offsets: Vec<u32>,
    targets: Vec<Node>,
    reverse: OnceLock<Vec<u32>>,
    components: OnceLock<Components>,
    largest: OnceLock<Arc<Largest>>,
    table: Option<Arc<EdgeTable>>,
}

impl Graph {
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len() / 2
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.node_count() as Node
    }

    /// The nodes whose degree is `wanted`. In a sparse graph a branch on that would be a coin toss.
    pub fn nodes_by_degree(&self, wanted: impl Fn(usize) -> bool) -> Vec<Node> {
        let (mut nodes, mut count) = (vec![0; self.node_count()], 0);
        for node in self.nodes() {
            nodes[count] = node;
            count += usize::from(wanted(self.degree(node)));
        }
        nodes.truncate(count);
        nodes
    }

    /// Each edge once, smaller node first, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        self.nodes().flat_map(move |u| {
            let later = self.neighbors(u).iter().filter(move |&&v| u < v);
            later.map(move |&v| [u, v])
        })
    }

    /// The half-edges of a run of nodes.
    pub fn half_edges_of(&self, nodes: Range<Node>) -> Range<usize> {
        self.offsets[nodes.start as usize] as usize..self.offsets[nodes.end as usize] as usize
    }

    /// The half-edges of a run of nodes, each with the node that it leaves.
    ///
    /// No branch depends on a degree. In a sparse graph each such branch would be a coin toss.
    pub fn half_edges_from(&self, nodes: Range<Node>) -> impl Iterator<Item = (usize, Node)> {
        let Range { start: first, end } = self.half_edges_of(nodes.clone());
        let mut sources = vec![0; end - first + 1];
        nodes.for_each(|node| sources[self.offsets[node as usize] as usize - first] = node);
        let mut source = 0;
        (first..end).zip(sources).map(move |(half_edge, starting)| {
            source = source.max(starting);
            (half_edge, source)
        })
    }

    /// The `wanted` half-edges of a run of nodes as pairs, without a branch on that either.
    pub fn pairs_from(&self, nodes: Range<Node>, wanted: impl Fn(Edge) -> bool) -> Vec<Edge> {
        let half_edges = self.half_edges_from(nodes);
        let (mut pairs, mut count) = (vec![[0; 2]; half_edges.size_hint().0], 0);
        for (half_edge, source) in half_edges {
            let pair = [source, self.target(half_edge)];
            pairs[count] = pair;
            count += usize::from(wanted(pair));
        }
        pairs.truncate(count);
        pairs
    }

    /// All nodes, in runs whose half-edges usually fit in the cache.
    pub fn runs(&self) -> impl Iterator<Item = Range<Node>> + use<> {
        const RUN: Node = 256;
        let end = self.nodes().end;
        let starts = self.nodes().step_by(RUN as usize);
        starts.map(move |start| start..end.min(start + RUN))
    }

    #[inline]
    pub fn prefetch_degree(&self, node: Node) {
        prefetch(&self.offsets, node as usize);
    }

    /// The first and the last of them, which is all of a short row.
    #[inline]
    pub fn prefetch_neighbors(&self, node: Node) {
        let row = self.half_edges(node);
        prefetch(&self.targets, row.start);
        prefetch(&self.targets, row.end.wrapping_sub(1));
    }

    #[inline]
    pub fn half_edges(&self, node: Node) -> Range<usize> {
        self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize
    }

    #[inline]
    pub fn degree(&self, node: Node) -> usize {
        self.half_edges(node).len()
    }

    #[inline]
    pub fn neighbors(&self, node: Node) -> &[Node] {
        &self.targets[self.half_edges(node)]
    }

    /// The node that a half-edge points at.
    #[inline]
    pub fn target(&self, half_edge: usize) -> Node {
        self.targets[half_edge]
    }

    pub fn half_edge(&self, from: Node, to: Node) -> Option<usize> {
        let position = self.neighbors(from).binary_search(&to).ok()?;
        Some(self.half_edges(from).start + position)
    }

    /// For each half-edge, its twin in the other direction. Computed on first use.
    pub fn reverse(&self) -> &[u32] {
        self.reverse.get_or_init(|| {
            // Rows are sorted, so the twins at a node come up in the order in which they are stored.
            let mut next = self.offsets.clone();
            let twin = |&target: &Node| {
                next[target as usize] += 1;
                next[target as usize] - 1
            };
            self.targets.iter().map(twin).collect()
        })
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.offsets == other.offsets && self.targets == other.targets
    }
}
