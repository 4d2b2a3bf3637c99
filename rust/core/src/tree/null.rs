//! What the searches by weight ask of a null whose rates come from data.

use std::ops::Range;
use std::sync::Arc;

use super::{Embedding, Placement, Term, Weights};
use crate::graph::{Graph, Node};
use crate::{Result, Stop};

/// The most edges of a pattern that may meet at one node, beyond which the counts overflow.
pub const MAX_TREE_DEGREE: usize = 48;

/// What a null expects of a plant.
#[derive(Clone, Copy)]
pub struct Prior {
    /// The placements to try, each with its chance.
    pub placements: &'static [(Placement, f64)],
    /// The median of an unknown size.
    pub size: f64,
    /// If the weights are cautious, what each node of a large copy gets back in its log ratio.
    pub credit: Option<f64>,
}

/// A plant hides itself in the null's counts, so a search begins as if all nodes of each sort were planted.
pub const LARGE_PLANT: f64 = 1e12;

/// The best copy of a target, and the evidence for it.
#[derive(Clone)]
pub struct ScoredEmbedding {
    /// A lower bound on the log likelihood ratio, mixed over the sizes and placements tried.
    pub ln_ratio: f64,
    /// What the other plants add to that, if the copy was scored as one of several.
    pub companions: f64,
    pub copy: Embedding,
    pub placement: Placement,
    /// For a star: the chance that each neighbour of the centre is a leaf, if that centre is planted.
    pub leaves: Option<Vec<(Node, f64)>>,
    /// For a tree that spans an overlay: where it was scored.
    pub opened: Option<Arc<Opened>>,
}

/// A graph without the edges that close the cycles of an overlay, and the null for what is left.
pub struct Opened {
    pub graph: Graph,
    pub null: Box<dyn Null>,
}

/// Fits a null to a graph, with a seed.
pub type Fitter = fn(&Graph, u64, &Stop) -> Result<Box<dyn Null>>;

impl ScoredEmbedding {
    /// How well the copy and its companions explain the graph.
    pub fn strength(&self) -> f64 {
        self.ln_ratio + self.companions
    }

    pub fn star(ln_ratio: f64, copy: Embedding, leaves: Vec<(Node, f64)>) -> Self {
        Self {
            ln_ratio,
            companions: 0.0,
            copy,
            placement: Placement::Uniform,
            leaves: Some(leaves),
            opened: None,
        }
    }
}

/// A null for one graph, which every method takes.
pub trait Null: Send + Sync {
    fn prior(&self, graph: &Graph) -> Prior;

    /// Whether a copy's edges must lead away from its root.
    fn is_one_way(&self) -> bool {
        false
    }

    /// How to fit this null to another graph, if a plant's own cycles can hide it from this one.
    fn fitter(&self) -> Option<Fitter> {
        None
    }

    /// Weights that come close to `rescore`, for nodes at which any of `tree_degrees` edges meet.
    ///
    /// They are refitted to `copy`, which may be empty, and to `unseen` more nodes of each sort.
    fn weights(
        &self,
        graph: &Graph,
        placement: Placement,
        tree_degrees: &[usize],
        copy: &Embedding,
        unseen: f64,
    ) -> Weights;

    /// The log weight of each node of a copy with the edge to its parent, under the null refitted to it.
    fn rescore(&self, graph: &Graph, placement: Placement, copy: &Embedding) -> Vec<f64>;

    /// What the log weight of each of these disjoint copies gains if the null is refitted to them all.
    fn gains_together(&self, _: &Graph, _: Placement, copies: &[&Embedding]) -> Vec<f64> {
        vec![0.0; copies.len()]
    }

    /// The terms of each edge of a copy or a star, in the order of `Embedding::edges`.
    fn explain(&self, graph: &Graph, copy: &Embedding) -> Vec<Vec<Term>>;

    /// The terms of each node of a copy. With those of `explain`, they have the total of `rescore`.
    fn explain_nodes(
        &self,
        graph: &Graph,
        placement: Placement,
        copy: &Embedding,
    ) -> Vec<Vec<Term>>;

    /// What a copy's log weight loses for its nodes not being scattered over the graph.
    fn bunching_penalty(&self, _: &Graph, _: Placement, _: &Embedding, _: &Stop) -> Result<f64> {
        Ok(0.0)
    }

    /// The star with the most evidence, or `None` if no node has enough neighbours.
    fn star(
        &self,
        graph: &Graph,
        size: Option<usize>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<ScoredEmbedding>>;
}

impl Prior {
    /// Every real network has a few odd nodes in a row, so the first nodes get no credit. Nor do the
    /// last of a large copy: a plant does not need it, and a natural copy would gain without end.
    pub fn credit_of(&self, size: usize) -> f64 {
        const CREDITED: Range<usize> = 12..44;
        let nodes = size.clamp(CREDITED.start, CREDITED.end) - CREDITED.start;
        self.credit.unwrap_or(0.0) * nodes as f64
    }

    /// What a node gets while a path is chosen, so that it keeps its faint ends. With all the credit
    /// it would take natural detours, as a tree would take natural twigs with any.
    pub fn path_credit(&self) -> f64 {
        const SHARE: f64 = 0.7;
        SHARE * self.credit.unwrap_or(0.0)
    }

    /// The prior density of the log of an unknown size, which is logistic.
    ///
    /// A much smaller plant than the median hardly ever shows, and a much larger one has evidence
    /// to spare.
    pub fn size_density(&self, size: usize) -> f64 {
        const STEEPNESS: f64 = 1.2;
        let odds = (size as f64 / self.size).powf(STEEPNESS);
        STEEPNESS * odds / (1.0 + odds).powi(2)
    }
}
