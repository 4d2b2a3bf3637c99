//! Counts, evidence and posteriors under uniform weights, on the components that can hold a copy.

use crate::graph::{Graph, Node};
use crate::posterior::{self, Engine, Messages, PathSize, Posterior, Total};
use crate::search::exact::{Outcome, tree_holders};
use crate::tree::{Embedding, Pattern, Weights};
use crate::{Result, Stop};

const ONES: Weights = Weights::Uniform(0.0);
const EVIDENCE_STEPS: u64 = 400_000;
const COUNT_STEPS: u64 = 5_000_000;
/// More copies than this, times their size, are not worth trying to list.
const LISTABLE: f64 = 2e8;
/// A longer path has too many classes for the messages to be worth their memory.
const SHORT_PATH: usize = 24;

/// The components of at least some size. Results name the nodes of the whole graph.
pub struct LargeComponents {
    graph: Graph,
    nodes: Vec<Node>,
}

impl LargeComponents {
    pub fn new(whole: &Graph, least: usize) -> Self {
        let nodes = whole.components().nodes_in_at_least(least);
        Self {
            graph: whole.induced(&nodes),
            nodes,
        }
    }

    /// Only as much of them as can hold a complete tree that is this tall, or taller.
    pub fn for_trees(whole: &Graph, arity: usize, height: usize, stop: &Stop) -> Result<Self> {
        let holders = tree_holders(whole, arity, height, stop)?;
        let size = Pattern::complete(arity, height).size();
        let mut part = Self::new(&whole.induced(&holders), size);
        (part.nodes.iter_mut()).for_each(|node| *node = holders[*node as usize]);
        Ok(part)
    }

    fn in_whole(&self, mut outcome: Outcome) -> Outcome {
        if let Outcome::Found(found) = &mut outcome {
            found
                .nodes
                .iter_mut()
                .for_each(|node| *node = self.nodes[*node as usize]);
        }
        outcome
    }

    /// For each pattern, with the log of its expected embeddings, the log of an estimate of the
    /// likelihood ratio that is not too high on average. Also a copy of the pattern with the
    /// highest, unless `favoured_only` and no ratio is above 1.
    ///
    /// The patterns are one tree, or complete trees of one arity in ascending height. `None` if
    /// they are too large for this graph.
    pub fn evidence(
        &self,
        patterns: &[(&Pattern, f64)],
        favoured_only: bool,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<(Vec<f64>, Outcome)>> {
        let tallest = patterns[patterns.len() - 1].0;
        let Some(messages) = Messages::new(&self.graph, tallest, &ONES, stop)? else {
            return Ok(None);
        };
        let mut ratios = Vec::new();
        let mut best: Option<(f64, Engine)> = None;
        for &(pattern, ln_expected) in patterns {
            let engine = Engine::new(&messages, pattern);
            let mut ratio = f64::NEG_INFINITY;
            if engine.ln_bound() > ln_expected {
                ratio = engine.estimate(EVIDENCE_STEPS, seed, stop)?.ln_weight - ln_expected;
            }
            ratios.push(ratio);
            if best.as_ref().is_none_or(|best| ratio > best.0) {
                best = Some((ratio, engine));
            }
        }
        let outcome = match best.expect("there is a pattern") {
            (0.0.., engine) => engine.copy(Some(&engine.summed_posterior(stop)?), seed, stop)?,
            _ if favoured_only => Outcome::Undecided,
            (_, engine) => engine.copy(None, seed, stop)?,
        };
        Ok(Some((ratios, self.in_whole(outcome))))
    }

    /// The posterior of a pattern, and a copy on its most probable nodes.
    pub fn posterior(
        &self,
        pattern: &Pattern,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<(Posterior, Outcome)>> {
        let Some(messages) = Messages::new(&self.graph, pattern, &ONES, stop)? else {
            return Ok(None);
        };
        let engine = Engine::new(&messages, pattern);
        let posterior = engine.posterior(None, seed, stop)?;
        let copy = self.in_whole(engine.copy(Some(&posterior), seed, stop)?);
        Ok(Some((posterior.renumbered(&self.nodes), copy)))
    }

    /// The posterior of a path: listed, summed by messages, or sampled from the `longest` path if
    /// that is given. `None` if none of these can be done.
    pub fn path_posterior(
        &self,
        ln_edge: f64,
        size: PathSize,
        longest: Option<&Embedding>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<Posterior>> {
        let (graph, weights) = (&self.graph, &Weights::Uniform(ln_edge));
        let mut posterior = posterior::exact_path_posterior(graph, weights, size, stop)?;
        if let (None, PathSize::Known(size @ ..=SHORT_PATH)) = (&posterior, size)
            && let Some((summed, _)) = self.posterior(&Pattern::path(size), seed, stop)?
        {
            return Ok(Some(summed));
        }
        let number = |node| Some(self.nodes.binary_search(node).ok()? as Node);
        let start: Option<Vec<Node>> =
            longest.and_then(|path| path.nodes.iter().map(number).collect());
        if let (None, Some(start)) = (&posterior, start) {
            posterior = Some(posterior::sampled_path_posterior(
                graph, weights, size, &start, seed, stop,
            )?);
        }
        Ok(posterior.map(|posterior| posterior.renumbered(&self.nodes)))
    }

    pub fn path_beliefs(&self, edge: f64, size: Option<usize>, stop: &Stop) -> Result<Posterior> {
        Ok(posterior::path_beliefs(&self.graph, edge, size, stop)?.renumbered(&self.nodes))
    }

    /// Gives each node the probability that is listed for its degree.
    pub fn posterior_by_degree(&self, probabilities: &[f64]) -> Posterior {
        let of = |node| {
            probabilities
                .get(self.graph.degree(node))
                .copied()
                .unwrap_or(0.0)
        };
        Posterior::new(
            self.nodes.iter().copied().zip(self.graph.nodes().map(of)),
            false,
        )
    }

    /// The number of copies. `None` if the pattern is too large for this graph.
    pub fn count(&self, pattern: &Pattern, seed: u64, stop: &Stop) -> Result<Option<Count>> {
        let Some(messages) = Messages::new(&self.graph, pattern, &ONES, stop)? else {
            let is_path = (0..pattern.size()).all(|position| pattern.degree(position) <= 2);
            let listed = is_path.then(|| posterior::count_paths(&self.graph, pattern.size(), stop));
            return Ok(listed.transpose()?.flatten().map(Count::Exact));
        };
        let engine = Engine::new(&messages, pattern);
        let ln_rooted = pattern.ln_rooted_automorphisms();
        let ln_automorphisms = pattern.ln_automorphisms();
        let exact = |rooted| Count::Exact(rooted / (ln_automorphisms - ln_rooted).exp().round());
        if let Some(rooted) = engine.count_rooted(false) {
            return Ok(Some(exact(rooted)));
        }
        let mut total = engine.estimate(COUNT_STEPS, seed, stop)?;
        if (total.ln_weight - ln_rooted).exp() * (pattern.size() as f64) < LISTABLE
            && let Some(rooted) = engine.count_rooted(true)
        {
            return Ok(Some(exact(rooted)));
        }
        total.ln_weight -= ln_automorphisms;
        Ok(Some(Count::Estimated(total)))
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Count {
    Exact(f64),
    /// Of the copies, not the embeddings.
    Estimated(Total),
}
