//! Searches for the copies that a null finds most surprising: those of the largest weight.
//!
//! Any set of verified copies bounds the likelihood ratio from below, so a search that misses the
//! best one loses power, and never validity.

mod beam;
mod descent;
mod evidence;
mod forest;
mod free_form;
mod lookahead;
mod nearby;
mod overlay;
mod paths;
mod placed;
mod scale;
mod several;
mod shortlist;
mod spanning;
mod through;

use rayon::prelude::*;

pub use self::descent::heavy_copies;
pub(crate) use self::evidence::REMAINDER;
pub use self::lookahead::Lookahead;
pub use self::nearby::other_leaves;
pub(crate) use self::paths::SHORTEST;
pub use self::paths::heavy_paths;
use self::placed::PlacedSearch;
pub use self::scale::Family;
use self::scale::MOST_EDGES;
pub use self::shortlist::Shortlist;
use crate::graph::{EdgeTable, Graph, Node};
use crate::tree::{
    Embedding, LARGE_PLANT, Null, Opened, Placement, Prior, ScoredEmbedding, Target, Term,
};
use crate::{Result, Stop};

/// How many candidates may be checked for bunching, which costs a pass over the graph.
const CHECKED: usize = 6;
/// A plant this large has edges that look natural and miss a shortlist, so it is sought in the whole graph.
const LARGE_COPY: usize = 80;

type Find<'a> = dyn Fn(&PlacedSearch) -> Result<Vec<ScoredEmbedding>> + Sync + 'a;

/// A null with the one graph that it is for.
#[derive(Clone, Copy)]
pub struct WeightedSearch<'a> {
    pub graph: &'a Graph,
    pub null: &'a dyn Null,
    /// If given, a copy counts only if its edges can be followed in time from one of its nodes.
    pub times: Option<&'a EdgeTable>,
    pub seed: u64,
}

impl WeightedSearch<'_> {
    /// The copy with the most evidence, or `None` if the search came upon no copy at all.
    ///
    /// Except in a star, no more than `MAX_TREE_DEGREE` of the target's edges may meet at a node.
    pub fn strongest(&self, target: &Target, stop: &Stop) -> Result<Option<ScoredEmbedding>> {
        Ok(self.strongest_of_each(&[*target], stop)?.remove(0))
    }

    /// The same for several targets, which share the passes over a large graph.
    pub fn strongest_of_each(
        &self,
        targets: &[Target],
        stop: &Stop,
    ) -> Result<Vec<Option<ScoredEmbedding>>> {
        let prior = &self.null.prior(self.graph);
        let placed = |&(placement, chance): &(Placement, f64)| PlacedSearch {
            ln_prior: chance.ln(),
            ..self.placed(prior, placement, stop)
        };
        let whole: Vec<PlacedSearch> = prior.placements.iter().map(placed).collect();
        // The times are those of the whole graph's edges.
        let is_wanted = Shortlist::saves_time(self.graph)
            && self.times.is_none()
            && targets.iter().any(is_slim);
        let shortlist = |search: &PlacedSearch| {
            let scale = || search.scale(Family::Trees, &Embedding::default(), LARGE_PLANT);
            is_wanted
                .then(|| Shortlist::new(&scale(), stop))
                .transpose()
        };
        let shortlists: Vec<_> = whole.par_iter().map(shortlist).collect::<Result<_>>()?;
        let shortlisted = whole.iter().zip(&shortlists);
        let shortlisted = Vec::from_iter(shortlisted.map(|(search, shortlist)| PlacedSearch {
            shortlist: shortlist.as_ref(),
            ..*search
        }));
        let strongest = |target: &Target| {
            if is_wanted && is_slim(target) {
                let best = self.strongest_by(&shortlisted, target, stop)?;
                let is_large =
                    |best: &ScoredEmbedding| best.ln_ratio > 0.0 && best.copy.size() >= LARGE_COPY;
                if !best.as_ref().is_some_and(is_large) {
                    return Ok(best);
                }
                return Ok(stronger(best, self.strongest_by(&whole, target, stop)?));
            }
            self.strongest_by(&whole, target, stop)
        };
        targets.par_iter().map(strongest).collect()
    }

    fn strongest_by(
        &self,
        searches: &[PlacedSearch],
        target: &Target,
        stop: &Stop,
    ) -> Result<Option<ScoredEmbedding>> {
        let best = |find: &Find| self.best(searches, find, stop);
        match *target {
            Target::Path(size) => best(&|search| search.paths(size)),
            Target::Star(size) => self.null.star(self.graph, size, self.seed, stop),
            Target::CompleteTree(arity) => best(&|search| search.trees(arity)),
            Target::AnyTree => {
                let trees = || best(&|search| search.any_trees());
                let (tree, overlay) = rayon::join(trees, || searches[0].overlay());
                let tree = tree?.map(|tree| self.pruned(tree, stop)).transpose()?;
                Ok(stronger(tree, overlay?))
            }
            Target::Pattern(pattern) => best(&|search| search.pattern(pattern)),
        }
    }

    /// The ratio for any tree is that of all the near copies, and the likeliest stands for them.
    /// One of several plants stays as it is, or it would grow into the others.
    fn pruned(&self, scored: ScoredEmbedding, stop: &Stop) -> Result<ScoredEmbedding> {
        if scored.ln_ratio <= 0.0 || scored.companions != 0.0 || self.times.is_some() {
            return Ok(scored);
        }
        let prior = &self.null.prior(self.graph);
        let (_, copy) =
            (self.placed(prior, scored.placement, stop)).near(Family::Trees, &scored.copy)?;
        Ok(if copy.size() < SHORTEST {
            scored
        } else {
            ScoredEmbedding { copy, ..scored }
        })
    }

    /// Each node's share of the weight of the copies that are near `scored`.
    pub fn shares(
        &self,
        family: Family,
        scored: &ScoredEmbedding,
        stop: &Stop,
    ) -> Result<Vec<(Node, f64)>> {
        let search = self.that_scored(scored);
        let prior = &search.null.prior(search.graph);
        Ok((search.placed(prior, scored.placement, stop))
            .near(family, &scored.copy)?
            .0)
    }

    fn within<'b>(&'b self, opened: &'b Opened) -> WeightedSearch<'b> {
        WeightedSearch {
            graph: &opened.graph,
            null: &*opened.null,
            ..*self
        }
    }

    fn that_scored<'b>(&'b self, scored: &'b ScoredEmbedding) -> WeightedSearch<'b> {
        (scored.opened.as_ref()).map_or(*self, |opened| self.within(opened))
    }

    fn placed<'b>(
        &'b self,
        prior: &'b Prior,
        placement: Placement,
        stop: &'b Stop,
    ) -> PlacedSearch<'b> {
        PlacedSearch {
            search: self,
            prior,
            placement,
            ln_prior: 0.0,
            shortlist: None,
            stop,
        }
    }

    /// The copy as it is reported: with times, hung from a node from which it can be followed.
    pub fn reported(&self, scored: &ScoredEmbedding) -> Embedding {
        let rooted = |times: &EdgeTable| times.rooted(&scored.copy).expect("the copy is in order");
        // In a star, no hop follows another.
        let times = self.times.filter(|_| scored.leaves.is_none());
        times.map_or_else(|| scored.copy.clone(), rooted)
    }

    /// For each edge of the reported copy, its terms and those of the node that it reaches.
    ///
    /// All of them together make up the log ratio. The edges share equally in what belongs to
    /// none of them: the choice of root, shape and size, or in a star, which is judged whole, everything.
    pub fn explain(&self, scored: &ScoredEmbedding) -> Vec<Vec<Term>> {
        let (copy, WeightedSearch { graph, null, .. }) =
            (self.reported(scored), self.that_scored(scored));
        let mut edges = null.explain(graph, &copy);
        if scored.leaves.is_some() {
            let share = scored.ln_ratio / edges.iter().flatten().count() as f64;
            edges
                .iter_mut()
                .flatten()
                .for_each(|term| term.ln_weight = share);
            return edges;
        }
        let nodes = null.explain_nodes(graph, scored.placement, &copy);
        for (terms, reached) in edges.iter_mut().zip(nodes.into_iter().skip(1)) {
            terms.extend(reached);
        }
        let explained: f64 = edges.iter().flatten().map(|term| term.ln_weight).sum();
        let share = (scored.ln_ratio - explained) / edges.len() as f64;
        if let left_out @ 1.. = self.graph.edge_count() - graph.edge_count() {
            let reason = format!("all judged without the {left_out} other edges of this overlay");
            (edges.iter_mut()).for_each(|terms| terms.push(Term::new("overlay", 0.0, &reason)));
        }
        let reason = format!("the best copy among {} nodes", graph.node_count());
        edges
            .iter_mut()
            .for_each(|terms| terms.push(Term::new("search", share, &reason)));
        edges
    }

    /// The best of what `find` gives under each placement, once bunching is paid for.
    fn best(
        &self,
        searches: &[PlacedSearch],
        find: &Find,
        stop: &Stop,
    ) -> Result<Option<ScoredEmbedding>> {
        let lifted = |search: &PlacedSearch| {
            let mut found = find(search)?;
            (found.iter_mut()).for_each(|scored| scored.copy = search.lifted(&scored.copy));
            Ok(found)
        };
        let found: Result<Vec<_>> = searches.par_iter().map(lifted).collect();
        let mut candidates = found?.concat();
        // Companions are equally strong but for rounding, and the best of them stands for all.
        let rank = |scored: &ScoredEmbedding| (scored.strength() as f32, scored.ln_ratio);
        candidates.sort_by(|a, b| {
            rank(b)
                .partial_cmp(&rank(a))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let mut best: Option<ScoredEmbedding> = None;
        for mut candidate in candidates.into_iter().take(CHECKED) {
            let is_beaten = |scored: &ScoredEmbedding| {
                best.as_ref().is_some_and(|best| rank(best) >= rank(scored))
            };
            if is_beaten(&candidate) {
                break;
            }
            // A ratio below 1 is no evidence anyway.
            if candidate.ln_ratio > 0.0 {
                let (placement, copy) = (candidate.placement, &candidate.copy);
                let penalty = self
                    .null
                    .bunching_penalty(self.graph, placement, copy, stop)?;
                // The credit rests on the whole network's rates, which a bunched copy does not meet.
                let credit = self.null.prior(self.graph).credit_of(copy.size());
                let penalty = penalty + credit * f64::from(penalty > 0.0);
                // A copy that falls by this no longer gains from the company of others.
                candidate.companions *= f64::from(penalty < candidate.ln_ratio);
                candidate.ln_ratio -= penalty;
            }
            if !is_beaten(&candidate) {
                best = Some(candidate);
            }
        }
        Ok(best)
    }
}

fn stronger(a: Option<ScoredEmbedding>, b: Option<ScoredEmbedding>) -> Option<ScoredEmbedding> {
    let both = a.into_iter().chain(b);
    both.max_by(|a, b| a.strength().total_cmp(&b.strength()))
}

/// Whether the target is among the trees by which a shortlist ranks the edges.
fn is_slim(target: &Target) -> bool {
    match *target {
        Target::Path(size) => size.is_none_or(|size| size < LARGE_COPY),
        Target::AnyTree => true,
        Target::CompleteTree(arity) => arity < MOST_EDGES,
        Target::Star(_) | Target::Pattern(_) => false,
    }
}
