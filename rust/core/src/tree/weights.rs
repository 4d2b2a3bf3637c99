//! A null as data: what each edge and node of a copy adds to the log likelihood ratio.

use std::sync::Arc;

use crate::graph::{Graph, Node};
use crate::tree::Embedding;

/// One named part of a log weight. It is 0 for what is usual, and above 0 for what suggests a plant.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub name: &'static str,
    pub ln_weight: f64,
    /// A short phrase with the figures behind the weight.
    pub reason: String,
}

impl Term {
    pub fn new(name: &'static str, ln_weight: f64, reason: impl Into<String>) -> Self {
        Self {
            name,
            ln_weight,
            reason: reason.into(),
        }
    }
}

/// The sums of a null's terms, which are all that a search reads.
///
/// An embedding weighs the product of its edges' weights and its nodes' factors.
/// Every value is a logarithm, and −∞ forbids.
#[derive(Debug, Clone)]
pub enum Weights {
    /// Every edge alike and no factors, as under G(n, p).
    Uniform(f64),
    Classed {
        /// One for each half-edge, which a copy takes from parent to child. The two directions
        /// differ only for a null that is one-way, since the chains for paths turn them round at will.
        edges: Arc<Vec<f32>>,
        /// The class of each node.
        classes: Arc<Vec<u32>>,
        /// By class, then by the number of pattern edges that meet at the node, from 0.
        /// The last entry of a row stands for all higher numbers.
        factors: Vec<Vec<f32>>,
    },
}

impl Weights {
    #[inline]
    pub fn edge(&self, half_edge: usize) -> f64 {
        match self {
            Self::Uniform(weight) => *weight,
            Self::Classed { edges, .. } => edges[half_edge].into(),
        }
    }

    /// Nodes of one class have the same factors.
    #[inline]
    pub fn class_of(&self, node: Node) -> u32 {
        match self {
            Self::Uniform(_) => 0,
            Self::Classed { classes, .. } => classes[node as usize],
        }
    }

    pub fn class_count(&self) -> u32 {
        match self {
            Self::Uniform(_) => 1,
            Self::Classed { factors, .. } => factors.len() as u32,
        }
    }

    /// The factor of a node at which `tree_degree` edges of the pattern meet.
    #[inline]
    pub fn node(&self, node: Node, tree_degree: usize) -> f64 {
        self.of_class(self.class_of(node), tree_degree)
    }

    #[inline]
    pub fn of_class(&self, class: u32, tree_degree: usize) -> f64 {
        match self {
            Self::Uniform(_) => 0.0,
            Self::Classed { factors, .. } => {
                let row = &factors[class as usize];
                row[tree_degree.min(row.len() - 1)].into()
            }
        }
    }

    /// The weights of the copies that lead the other way.
    pub fn reversed(&self, graph: &Graph) -> Self {
        let mut reversed = self.clone();
        if let Self::Classed { edges, .. } = &mut reversed {
            let twins = graph.reverse().iter().map(|&twin| edges[twin as usize]);
            *edges = Arc::new(twins.collect());
        }
        reversed
    }

    /// The same weights, with this much more for each node.
    pub fn credited(mut self, credit: f64) -> Self {
        if let Self::Classed { factors, .. } = &mut self {
            (factors.iter_mut().flatten()).for_each(|factor| *factor += credit as f32);
        }
        self
    }

    /// The same weights on a part of their graph, which has these of its `nodes` and `half_edges`.
    pub fn restricted(mut self, nodes: &[Node], half_edges: &[usize]) -> Self {
        if let Self::Classed { edges, classes, .. } = &mut self {
            *edges = Arc::new(half_edges.iter().map(|&e| edges[e]).collect());
            *classes = Arc::new(nodes.iter().map(|&node| classes[node as usize]).collect());
        }
        self
    }

    /// The log weight of a copy that is in `graph`.
    pub fn of_copy(&self, graph: &Graph, copy: &Embedding) -> f64 {
        let edges = copy.half_edges(graph).map(|half_edge| self.edge(half_edge));
        let nodes = copy.nodes.iter().zip(copy.tree_degrees());
        edges
            .chain(nodes.map(|(&node, tree_degree)| self.node(node, tree_degree)))
            .sum()
    }
}
