//! Several plants at once.
//!
//! Each hides the others in the null's counts, and a search for one joins them through innocent
//! edges. So the best set of disjoint copies is sought too, and scored under the null refitted to all.

use super::evidence::best_of;
use super::forest::Forest;
use super::placed::PlacedSearch;
use super::scale::Family;
use super::spanning::likely_edges_of_several;
use crate::Result;
use crate::tree::{Embedding, ScoredEmbedding};

/// Real networks have many smaller copies that look odd, and must not be refitted to all of those.
const SMALLEST_PIECE: usize = 12;
/// The most copies that are scored together.
const MOST_PIECES: usize = 6;
/// The log ratio that each of them must then have.
const LEAST_RATIO: f64 = 3.0;
/// What a further plant gains over a bare likelihood ratio, in which a search that may join two
/// plants anywhere would about break even.
const FURTHER_PLANT: f64 = 3.0;
/// What a further tree of any shape loses instead: in a large one, some edge always looks natural.
const FURTHER_TREE: f64 = -5.0;
/// Pieces must outweigh the best copy by this much. A plant makes a start look cheap in the null's
/// counts, so a mere cut at one doubtful edge would otherwise pay.
const LEAST_GAIN: f64 = 4.0;
/// The planted nodes of each sort that may lie outside the best copy.
const ELSEWHERE: f64 = 40.0;
/// With a lower log ratio, the best copy is no part of several plants.
const HOPELESS: f64 = -8.0;

impl PlacedSearch<'_> {
    /// `found`, and if several plants explain it better than one does, the evidence for each of those.
    pub fn apart(
        &self,
        family: Family,
        mut found: Vec<ScoredEmbedding>,
    ) -> Result<Vec<ScoredEmbedding>> {
        let is_hopeful = |best: &&ScoredEmbedding| {
            best.ln_ratio > HOPELESS && best.copy.size() >= SMALLEST_PIECE
        };
        if let (Some(best), None) = (best_of(&found).filter(is_hopeful), self.search.times) {
            let mut group = self.together(self.pieces(family, &best.copy)?);
            let total: f64 = group.iter().map(|piece| piece.ln_ratio).sum();
            let strength = total.max(best.ln_ratio) + FURTHER_PLANT;
            (group.iter_mut()).for_each(|piece| piece.companions = strength - piece.ln_ratio);
            found.extend(group);
        }
        Ok(found)
    }

    /// The large copies that weigh most together, if there are several and they outweigh `best`.
    fn pieces(&self, family: Family, best: &Embedding) -> Result<Vec<ScoredEmbedding>> {
        let scale = &self.scale(family, best, ELSEWHERE);
        let further = match family {
            Family::Paths => FURTHER_PLANT,
            Family::Trees => FURTHER_TREE,
        };
        let bonus = further + self.ln_prior_of(family, self.prior.size);
        let likely = likely_edges_of_several(scale, bonus, self.stop)?;
        let mut pieces = Forest::new(scale, &likely).pieces(bonus);
        pieces.retain(|piece| piece.size() >= SMALLEST_PIECE);
        let weight = |piece: &Embedding| scale.of_copy(piece) + bonus;
        pieces.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        pieces.truncate(MOST_PIECES);
        if pieces.len() < 2 || pieces.iter().map(weight).sum::<f64>() < weight(best) + LEAST_GAIN {
            return Ok(Vec::new());
        }
        let scored = |piece: Embedding| match family {
            Family::Paths => self.alone(family, piece.end_to_end()),
            Family::Trees => self.alone(family, piece),
        };
        Ok(pieces.into_iter().map(scored).collect())
    }

    /// The evidence for each copy beside the others, once the weak ones are dropped.
    fn together(&self, mut group: Vec<ScoredEmbedding>) -> Vec<ScoredEmbedding> {
        let (graph, null) = (self.search.graph, self.search.null);
        while group.len() > 1 {
            let copies: Vec<Embedding> = group.iter().map(|one| self.lifted(&one.copy)).collect();
            let gains = null.gains_together(graph, self.placement, &Vec::from_iter(&copies));
            let ratio = |at: usize| group[at].ln_ratio + gains[at];
            let weakest = (0..group.len()).min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)));
            if let Some(weakest) = weakest.filter(|&at| ratio(at) < LEAST_RATIO) {
                group.remove(weakest);
                continue;
            }
            (group.iter_mut().zip(gains)).for_each(|(scored, gain)| scored.ln_ratio += gain);
            return group;
        }
        Vec::new()
    }
}
