//! The part of a large graph in which a heavy copy can lie.
//!
//! One pass ranks all edges, and every search then runs on the best of them.

use super::scale::Scale;
use super::through::Through;
use crate::graph::{Edge, Graph, Node};
use crate::tree::{Embedding, Weights};
use crate::{Result, Stop};

/// So many edges are kept, and one more for so many nodes, since a plant may cover a tenth of those.
const EDGES: usize = 6_000;
const NODES_PER_EDGE: usize = 8;
/// How many steps an edge sees on either side.
const STEPS: usize = 2;

pub struct Shortlist {
    pub graph: Graph,
    /// What each node and each half-edge is in the whole graph.
    nodes: Vec<Node>,
    half_edges: Vec<usize>,
}

impl Shortlist {
    pub fn saves_time(whole: &Graph) -> bool {
        whole.edge_count() > 2 * length(whole)
    }

    pub fn new(scale: &Scale, stop: &Stop) -> Result<Self> {
        let whole = scale.graph;
        let ranked = Through::new(scale, STEPS, None, stop)?.heaviest(length(whole));
        let edges = Vec::from_iter(ranked.iter().map(|edge| edge.ends));
        Ok(Self::of_edges(whole, &edges))
    }

    pub fn of_edges(whole: &Graph, edges: &[Edge]) -> Self {
        let mut nodes = edges.as_flattened().to_vec();
        nodes.sort_unstable();
        nodes.dedup();
        let mut numbers = vec![0; whole.node_count()];
        (0..)
            .zip(&nodes)
            .for_each(|(number, &node)| numbers[node as usize] = number);
        let edges = edges
            .iter()
            .map(|edge| edge.map(|end| numbers[end as usize]));
        let graph = Graph::from_edges(nodes.len(), &edges.collect::<Vec<Edge>>());
        Self::of(whole, graph, nodes)
    }

    /// `graph` is a part of `whole`, in which its node `i` is `nodes[i]`.
    pub fn of(whole: &Graph, graph: Graph, nodes: Vec<Node>) -> Self {
        let in_whole = |(e, source): (usize, Node)| {
            let half_edge =
                whole.half_edge(nodes[source as usize], nodes[graph.target(e) as usize]);
            half_edge.expect("an edge of the whole")
        };
        let half_edges = graph.half_edges_from(graph.nodes()).map(in_whole).collect();
        Self {
            graph,
            nodes,
            half_edges,
        }
    }

    /// The weights of the whole graph, on this part of it.
    pub fn restricted(&self, weights: Weights) -> Weights {
        weights.restricted(&self.nodes, &self.half_edges)
    }

    pub fn in_whole(&self, node: Node) -> Node {
        self.nodes[node as usize]
    }

    /// The copy as it lies in the whole graph.
    pub fn lifted(&self, mut copy: Embedding) -> Embedding {
        (copy.nodes.iter_mut()).for_each(|node| *node = self.in_whole(*node));
        copy
    }
}

fn length(whole: &Graph) -> usize {
    EDGES + whole.node_count() / NODES_PER_EDGE
}
