//! The likelihood ratio for a tree of any shape.
//!
//! A tree has very many near copies, with a leaf more or a twig less, and together they weigh far
//! more than the best. So the ratio sums over all subtrees of a forest around it.

use super::evidence::{PROMISING, best_of};
use super::forest::{Forest, Sum};
use super::placed::PlacedSearch;
use super::scale::{Family, Scale};
use super::spanning::likely_edges;
use crate::Result;
use crate::graph::{Edge, Node};
use crate::tree::{Embedding, LARGE_PLANT, ScoredEmbedding};

/// How often the null is refitted to the likely nodes, which changes them in turn.
const REFITS: usize = 3;
/// A node with this share of the sum is likely.
const LIKELY: f64 = 0.3;
/// A tree with less than this share of the median size can be one odd node and its neighbours, as
/// real networks have. Its log prior loses this much for each node that it lacks.
const SMALL_SHARE: f64 = 0.32;
const SMALL_COST: f64 = 1.5;
/// What a search that starts from a tree allows for the part that it has yet to find.
const UNSEEN_TWIGS: f64 = 10.0;
/// A copy with a lower log ratio is not worth a refit.
const HOPELESS: f64 = -20.0;

impl PlacedSearch<'_> {
    /// Each node's share of the weight of the copies that are near `copy`, and the tree on the likely ones.
    pub fn near(&self, family: Family, copy: &Embedding) -> Result<(Vec<(Node, f64)>, Embedding)> {
        let unseen = UNSEEN_TWIGS * f64::from(family == Family::Trees);
        let scale = &self.scale(family, copy, unseen);
        let edges = likely_edges(scale, copy, self.stop)?;
        let forest = around(scale, &edges, copy);
        let sum = forest.sum();
        let likely = forest.likely(&sum, LIKELY);
        Ok((sum.shares, likely))
    }

    pub fn any_trees(&self) -> Result<Vec<ScoredEmbedding>> {
        let family = Family::Trees;
        let mut found = self.grown(family, &Embedding::default(), LARGE_PLANT)?;
        if let Some(best) = best_of(&found).filter(|best| best.ln_ratio > PROMISING) {
            found.extend(self.grown(family, &best.copy, UNSEEN_TWIGS)?);
        }
        let in_order = |scored: &ScoredEmbedding| {
            (self.search.times).is_none_or(|times| times.rooted(&scored.copy).is_some())
        };
        found.retain(in_order);
        self.apart(family, found)
    }

    /// From the heaviest tree, with the null refitted to `start` and to `unseen` more nodes of each sort.
    fn grown(
        &self,
        family: Family,
        start: &Embedding,
        unseen: f64,
    ) -> Result<Vec<ScoredEmbedding>> {
        let scale = &self.scale(family, start, unseen);
        let edges = likely_edges(scale, start, self.stop)?;
        let heaviest = Forest::new(scale, &edges).heaviest();
        heaviest.map_or(Ok(Vec::new()), |tree| self.refined(family, tree, &edges))
    }

    /// The evidence for the copy, and for each that the refits make of it.
    fn refined(
        &self,
        family: Family,
        mut copy: Embedding,
        edges: &[Edge],
    ) -> Result<Vec<ScoredEmbedding>> {
        let mut found: Vec<ScoredEmbedding> = Vec::new();
        for _ in 0..REFITS {
            self.stop.check()?;
            let scale = &self.scale(family, &copy, 0.0);
            let forest = around(scale, edges, &copy);
            let sum = forest.sum();
            let likely = forest.likely(&sum, LIKELY);
            let is_settled = likely.size() < 2 || likely.size() == copy.size();
            found.push(self.summed(family, scale, &sum, std::mem::replace(&mut copy, likely)));
            if is_settled || found[found.len() - 1].ln_ratio < HOPELESS {
                break;
            }
        }
        Ok(found)
    }

    /// The evidence from a copy and its own subtrees.
    pub fn alone(&self, family: Family, copy: Embedding) -> ScoredEmbedding {
        let scale = &self.scale(family, &copy, 0.0);
        let sum = around(scale, &copy.edges().collect::<Vec<_>>(), &copy).sum();
        self.summed(family, scale, &sum, copy)
    }

    /// The weights only come close to the null's own score, so they just tell what the near copies add.
    fn summed(&self, family: Family, scale: &Scale, sum: &Sum, copy: Embedding) -> ScoredEmbedding {
        let size = sum.shares.iter().map(|share| share.1).sum::<f64>().max(2.0);
        let near_copies = sum.ln_total - scale.weights.of_copy(scale.graph, &copy);
        // A copy that the weights forbid is no evidence.
        let near_copies = Some(near_copies).filter(|gain| gain.is_finite());
        let near_copies = near_copies.unwrap_or(f64::NEG_INFINITY);
        let missing = (SMALL_SHARE * self.prior.size - copy.size() as f64).max(0.0);
        let too_small = SMALL_COST * missing * f64::from(family == Family::Trees);
        self.evidence(
            copy,
            near_copies + self.ln_prior_of(family, size) - too_small,
        )
    }
}

/// The tree of `edges` that holds the copy, hung from a node that its near copies all but surely share.
fn around<'a>(scale: &'a Scale<'a>, edges: &[Edge], copy: &Embedding) -> Forest<'a> {
    let mut below = vec![1; copy.size()];
    (1..copy.size())
        .rev()
        .for_each(|at| below[copy.parents[at] as usize] += below[at]);
    let centroid = below.iter().rposition(|&nodes| 2 * nodes > copy.size());
    let root = centroid.filter(|_| !scale.is_one_way).unwrap_or(0);
    Forest::from_roots(scale, edges, [copy.nodes[root]])
}
