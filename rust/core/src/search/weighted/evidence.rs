//! From heavy copies to the likelihood ratio for a shape.

use super::descent::heavy_copies;
use super::lookahead::Lookahead;
use super::nearby::{best_stretch, other_leaves};
use super::paths::{SHORTEST, heavy_paths};
use super::placed::PlacedSearch;
use super::scale::Family;
use crate::Result;
use crate::tree::{Embedding, LARGE_PLANT, Pattern, ScoredEmbedding, Slot, Weights};

/// What a search that starts from a path allows for the part that it has yet to find.
pub const REMAINDER: f64 = 2.0;
/// A copy with a lower log ratio is not worth a second search.
pub const PROMISING: f64 = -3.0;
/// Height 2 keeps only this share of its prior chance, since a few odd nodes can fake it.
const LOWEST_HEIGHT_SHARE: f64 = 0.1;
/// A tree with this log weight is worth a taller one, even if the last was heavier.
const HOPEFUL: f64 = 5.0;
/// A tree with this log ratio is not, however heavy it seemed.
const HOPELESS: f64 = -15.0;
/// Up to this size, a taller tree is tried whatever the lower ones gave.
const SMALL_TREE: usize = 30;
/// The nodes of a pattern are taken to spread over this many sorts.
const PATTERN_SORTS: f64 = 3.0;
/// How many of the heaviest copies of each height are rescored.
const RESCORED: usize = 3;

pub fn best_of(found: &[ScoredEmbedding]) -> Option<&ScoredEmbedding> {
    found
        .iter()
        .max_by(|a, b| a.ln_ratio.total_cmp(&b.ln_ratio))
}

impl PlacedSearch<'_> {
    pub fn paths(&self, size: Option<usize>) -> Result<Vec<ScoredEmbedding>> {
        let is_one_way = self.is_one_way();
        let search = |start: Option<&Embedding>, unseen: f64| -> Result<Vec<ScoredEmbedding>> {
            let weights = self.weights(&[1, 2], start.unwrap_or(&Embedding::default()), unseen);
            let weights = weights.credited(self.prior.path_credit());
            let paths = heavy_paths(self.graph(), &weights, is_one_way, size, start, self.stop)?;
            Ok(paths
                .into_iter()
                .flat_map(|path| self.stretches_in_order(path, size))
                .map(|path| self.path_evidence(&weights, path, size))
                .collect())
        };
        let mut found = search(None, LARGE_PLANT)?;
        if let Some(best) = best_of(&found).filter(|best| best.ln_ratio > PROMISING) {
            found.extend(search(Some(&best.copy), REMAINDER)?);
        }
        match size {
            Some(_) => Ok(found),
            None => self.apart(Family::Paths, found),
        }
    }

    fn stretches_in_order(&self, path: Embedding, size: Option<usize>) -> Vec<Embedding> {
        match self.search.times {
            None => vec![path],
            Some(times) => times.stretches(&path, size.unwrap_or(SHORTEST)),
        }
    }

    fn path_evidence(
        &self,
        weights: &Weights,
        path: Embedding,
        size: Option<usize>,
    ) -> ScoredEmbedding {
        if let Some(size) = size {
            let ways = Family::Paths.ln_ways(size as f64, self.is_one_way());
            return self.evidence(path, ways);
        }
        let mut scores = self.rescore(&path);
        scores
            .iter_mut()
            .for_each(|score| *score += self.prior.path_credit());
        let (path, other_ends) = best_stretch(self.graph(), weights, &path, &scores);
        let ln_prior = self.ln_prior_of(Family::Paths, path.size() as f64);
        self.evidence(path, other_ends + ln_prior)
    }

    /// Tries ever taller trees, until they are large and their weights are poor and falling.
    pub fn trees(&self, arity: usize) -> Result<Vec<ScoredEmbedding>> {
        let weights = self.weights(&[1, arity, arity + 1], &Embedding::default(), LARGE_PLANT);
        let mut ahead = Lookahead::new(self.graph(), &weights);
        let (mut found, mut size, mut last) = (Vec::new(), 1, f64::NEG_INFINITY);
        for height in 1.. {
            size = size * arity + 1;
            if size > self.graph().node_count() {
                break;
            }
            let children = Slot {
                class: height as u32 - 1,
                count: arity as u32,
            };
            ahead.add_class(&[children], false, self.stop)?;
            let share = match height {
                // A star, which has a test of its own.
                1 => continue,
                2 => LOWEST_HEIGHT_SHARE,
                _ => 1.0,
            };
            let pattern = Pattern::complete(arity, height);
            let prior = share * self.prior.size_density(size) * (arity as f64).ln();
            let copies = self.copies(&ahead, &pattern, prior.ln())?;
            let Some(heaviest) = copies.first() else {
                // A tree may be in order although the heaviest lower ones are not.
                if self.search.times.is_some() && size < SMALL_TREE {
                    continue;
                }
                break;
            };
            // The rescoring is a poor guide: the rest of a taller plant hides the part that was found.
            let hope = weights.of_copy(self.graph(), &heaviest.copy) + pattern.ln_automorphisms();
            let is_hopeless = copies.iter().all(|copy| copy.ln_ratio < HOPELESS);
            found.extend(copies);
            if size > SMALL_TREE && (is_hopeless || hope < last.min(HOPEFUL)) {
                break;
            }
            last = hope;
        }
        Ok(found)
    }

    pub fn pattern(&self, pattern: &Pattern) -> Result<Vec<ScoredEmbedding>> {
        let weights = self.weights(
            &pattern.tree_degrees(),
            &Embedding::default(),
            pattern.size() as f64 / PATTERN_SORTS,
        );
        let ahead = Lookahead::for_pattern(self.graph(), &weights, pattern, self.stop)?;
        self.copies(&ahead, pattern, 0.0)
    }

    /// The heaviest few copies of the pattern that `ahead` has looked for.
    fn copies(
        &self,
        ahead: &Lookahead,
        pattern: &Pattern,
        ln_prior: f64,
    ) -> Result<Vec<ScoredEmbedding>> {
        let copies = heavy_copies(ahead, pattern, self.stop)?;
        let ln_factor = ln_prior
            + match self.is_one_way() {
                true => pattern.ln_rooted_automorphisms(),
                false => pattern.ln_automorphisms(),
            };
        let score = |copy: Embedding| {
            let other_leaves = other_leaves(self.graph(), ahead.weights, pattern, &copy);
            self.evidence(copy, ln_factor + other_leaves)
        };
        let in_order = |copy: Embedding| match self.search.times {
            None => Some(copy),
            Some(times) => times.mended(self.graph(), ahead.weights, copy),
        };
        let copies = copies.into_iter().filter_map(in_order);
        Ok(copies.take(RESCORED).map(score).collect())
    }
}
