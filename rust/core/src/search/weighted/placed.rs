//! The search under one placement: the graph that it runs on, and the score of a copy there.

use super::WeightedSearch;
use super::scale::{Family, Scale};
use super::shortlist::Shortlist;
use crate::Stop;
use crate::graph::Graph;
use crate::tree::{Embedding, Placement, Prior, ScoredEmbedding, Weights};

/// Its copies lie in `graph()`, until they are `lifted`.
#[derive(Clone, Copy)]
pub struct PlacedSearch<'a> {
    pub search: &'a WeightedSearch<'a>,
    pub prior: &'a Prior,
    pub placement: Placement,
    pub ln_prior: f64,
    pub shortlist: Option<&'a Shortlist>,
    pub stop: &'a Stop,
}

impl<'a> PlacedSearch<'a> {
    pub fn graph(&self) -> &'a Graph {
        (self.shortlist).map_or(self.search.graph, |shortlist| &shortlist.graph)
    }

    pub fn is_one_way(&self) -> bool {
        self.search.null.is_one_way()
    }

    /// The copy as it lies in the whole graph.
    pub fn lifted(&self, copy: &Embedding) -> Embedding {
        (self.shortlist.iter()).fold(copy.clone(), |copy, shortlist| shortlist.lifted(copy))
    }

    /// With the null refitted to `copy`, and to `unseen` more nodes of each sort.
    pub fn weights(&self, tree_degrees: &[usize], copy: &Embedding, unseen: f64) -> Weights {
        let (WeightedSearch { graph, null, .. }, copy) = (self.search, &self.lifted(copy));
        let weights = null.weights(graph, self.placement, tree_degrees, copy, unseen);
        (self.shortlist.iter()).fold(weights, |weights, shortlist| shortlist.restricted(weights))
    }

    pub fn scale(&self, family: Family, copy: &Embedding, unseen: f64) -> Scale<'a> {
        let mut weights = self.weights(&family.tree_degrees(), copy, unseen);
        if family == Family::Paths {
            weights = weights.credited(self.prior.path_credit());
        }
        Scale::new(self.graph(), weights, family, self.is_one_way())
    }

    pub fn rescore(&self, copy: &Embedding) -> Vec<f64> {
        let WeightedSearch { graph, null, .. } = self.search;
        null.rescore(graph, self.placement, &self.lifted(copy))
    }

    /// `ln_factor` is what the choice of shape and size, and the near copies, add to the copy's weight.
    pub fn evidence(&self, copy: Embedding, ln_factor: f64) -> ScoredEmbedding {
        let weight: f64 = self.rescore(&copy).iter().sum();
        let credit = self.prior.credit_of(copy.size());
        ScoredEmbedding {
            ln_ratio: weight + credit + ln_factor + self.ln_prior,
            companions: 0.0,
            copy,
            placement: self.placement,
            leaves: None,
            opened: None,
        }
    }

    pub fn ln_prior_of(&self, family: Family, size: f64) -> f64 {
        let of_size = self.prior.size_density(size.round() as usize) / size;
        of_size.ln() + family.ln_ways(size, self.is_one_way())
    }
}
