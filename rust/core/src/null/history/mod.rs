//! The null that compares a window of a log with the windows before it.
//!
//! A plant joins random nodes. Most of those have been quiet for long, and hardly any two of them
//! have met or share a contact. The weight of an embedding is the chance that a plant looks like
//! it, over the number of embeddings that do so at the rates of the last windows.

mod counts;
mod memory;
mod part;
mod rates;
mod record;
mod simulate;
mod stars;
mod tuning;

use std::iter::once;

use foldhash::{HashMap, HashMapExt};

use self::counts::{Activity, Counts, Labels, PAIRS, Pair, SORTS};
pub use self::memory::History;
pub use self::part::Part;
use self::rates::Rates;
use self::tuning::*;
use crate::graph::{Edge, Graph, Node};
use crate::tree::{Embedding, Null, Placement, Prior, ScoredEmbedding, Term, Weights};
use crate::{Result, Stop};

/// One window, seen against its history.
pub struct Compared {
    labels: Labels,
    members: Vec<Activity>,
    present: Counts,
    /// The familiar half-edges of the window, and the novel ones.
    volume: [usize; 2],
    /// The sum over the last windows, and their number.
    past: Counts,
    windows: usize,
    /// Where the history has each node, if it is to learn this window.
    places: Vec<u32>,
}

impl Compared {
    fn new(graph: &Graph, labels: Labels, past: Counts, windows: usize) -> Self {
        let members = labels.members(graph);
        let novel = members.iter().map(|member| member.novel).sum();
        Self {
            volume: [2 * graph.edge_count() - novel, novel],
            present: Counts::of(graph, &labels, &members),
            labels,
            members,
            past,
            windows,
            places: Vec::new(),
        }
    }

    fn is_novel(&self, half_edge: usize) -> bool {
        self.labels.pairs[half_edge] != Pair::Familiar
    }

    /// For each node of a copy, its log factor, and the log chance of its choice of edges.
    fn node_factors(
        &self,
        rates: &Rates,
        graph: &Graph,
        placement: Placement,
        copy: &Embedding,
    ) -> Vec<[f64; 2]> {
        let member = |position: usize| &self.members[copy.nodes[position] as usize];
        let (mut planted, mut choices) = (vec![0; copy.size()], vec![0.0; copy.size()]);
        for (child, e) in (1..).zip(copy.half_edges(graph)) {
            for end in [copy.parents[child] as usize, child] {
                planted[end] += usize::from(self.is_novel(e));
                choices[end] += member(end).ln_choice(self.labels.pairs[e]);
            }
        }
        let factor = |at| rates.node(member(at), planted[at]) + rates.appeal(placement, member(at));
        (0..copy.size())
            .map(|at| [factor(at), choices[at]])
            .collect()
    }

    /// The log weight of each node of a copy, with the edge to its parent.
    fn scores(
        &self,
        rates: &Rates,
        graph: &Graph,
        placement: Placement,
        copy: &Embedding,
    ) -> Vec<f64> {
        let edges = copy.edges().zip(copy.half_edges(graph));
        let edges = edges.map(|([parent, _], e)| rates.edge(graph, parent, e));
        let factors = self.node_factors(rates, graph, placement, copy);
        let score = |(edge, [factor, _]): (f64, [f64; 2])| edge + factor;
        once(0.0).chain(edges).zip(factors).map(score).collect()
    }

    /// The rates for a search that knows no copy, and so must allow for a plant anywhere.
    fn blind_rates(&self) -> Rates<'_> {
        let share = (1.0 - self.windows as f64 / ENOUGH_WINDOWS).max(KEPT_SHARE);
        let pooled = self.past.clone().plus(share, &self.present);
        Rates::new(self, pooled, self.volume[1] as f64)
    }

    /// The rates if `copy` is planted, of which the share `kept` still counts.
    fn rates_without(&self, graph: &Graph, copy: &Embedding, kept: f64) -> Rates<'_> {
        self.rates_without_all(graph, &[copy], kept)
    }

    /// The same for several copies, which share no node.
    fn rates_without_all(&self, graph: &Graph, copies: &[&Embedding], kept: f64) -> Rates<'_> {
        let (mut pooled, mut planted) = (self.past.clone().plus(PRESENT, &self.present), 0.0);
        for copy in copies {
            pooled.remove(graph, self, copy, PRESENT * (1.0 - kept));
            let is_novel = |&e: &usize| self.is_novel(e);
            planted += 2.0 * copy.half_edges(graph).filter(is_novel).count() as f64;
        }
        // A copy that is most of a quiet window does not make that window any quieter than usual.
        let all = self.volume[1] as f64;
        let usual = self.past.novel() / self.windows.max(1) as f64;
        let natural = (all - (1.0 - kept) * planted).max(usual.min(all));
        Rates::new(self, pooled, natural)
    }
}

impl Null for Compared {
    fn prior(&self, _: &Graph) -> Prior {
        Prior {
            placements: &PLACEMENTS,
            size: MEDIAN_SIZE,
            credit: None,
        }
    }

    fn weights(
        &self,
        graph: &Graph,
        placement: Placement,
        tree_degrees: &[usize],
        copy: &Embedding,
        _: f64,
    ) -> Weights {
        let rates = match copy.size() {
            0 => self.blind_rates(),
            _ => self.rates_without(graph, copy, KEPT_SHARE),
        };
        let most = tree_degrees.iter().copied().max().unwrap_or(0);
        let (mut rows, mut factors, mut refunds) = (HashMap::new(), Vec::new(), Vec::new());
        let class_of = |member: &Activity| {
            *rows.entry((member.sort, member.novel)).or_insert_with(|| {
                let factor =
                    |tree_degree| rates.node(member, tree_degree) + rates.appeal(placement, member);
                let mut row = vec![f32::NEG_INFINITY; most + 1];
                tree_degrees
                    .iter()
                    .for_each(|&tree_degree| row[tree_degree] = factor(tree_degree) as f32);
                factors.push(row);
                // The factor supposes that a copy takes novel edges, so a familiar one gives some back.
                refunds.push(match member.novel {
                    0 => 0.0,
                    1 => (factor(0) - factor(1)).min(0.0) / 2.0,
                    _ => (factor(1) - factor(2)).min(0.0),
                });
                factors.len() as u32 - 1
            })
        };
        let classes: Vec<u32> = self.members.iter().map(class_of).collect();
        let end = |(member, &class): (&Activity, &u32)| {
            let familiar = member.ln_choice(Pair::Familiar) + refunds[class as usize];
            (
                member.sort as u8,
                [member.ln_choice(Pair::Strangers) as f32, familiar as f32],
            )
        };
        let ends: Vec<(u8, [f32; 2])> = self.members.iter().zip(&classes).map(end).collect();
        let mut links = vec![[[None; PAIRS]; SORTS]; SORTS];
        let mut edges = Vec::with_capacity(2 * graph.edge_count());
        for (node, &(near, at_near)) in graph.nodes().zip(&ends) {
            edges.extend(graph.half_edges(node).map(|e| {
                let (pair, (far, at_far)) = (self.labels.pairs[e], ends[graph.target(e) as usize]);
                let [a, b] = [near.min(far), near.max(far)].map(usize::from);
                let link = links[a][b][pair as usize]
                    .get_or_insert_with(|| rates.link([a, b], pair) as f32);
                let side = usize::from(pair == Pair::Familiar);
                *link + (at_near[side] + at_far[side])
            }));
        }
        Weights::Classed {
            edges: edges.into(),
            classes: classes.into(),
            factors,
        }
    }

    fn rescore(&self, graph: &Graph, placement: Placement, copy: &Embedding) -> Vec<f64> {
        let rates = self.rates_without(graph, copy, KEPT_SHARE);
        self.scores(&rates, graph, placement, copy)
    }

    fn gains_together(
        &self,
        graph: &Graph,
        placement: Placement,
        copies: &[&Embedding],
    ) -> Vec<f64> {
        let rates = self.rates_without_all(graph, copies, KEPT_SHARE);
        let gain = |copy: &&Embedding| {
            let together: f64 = self.scores(&rates, graph, placement, copy).iter().sum();
            together - self.rescore(graph, placement, copy).iter().sum::<f64>()
        };
        copies.iter().map(gain).collect()
    }

    /// An edge is compared with the other edges of the window that are as familiar or as novel.
    fn explain(&self, graph: &Graph, copy: &Embedding) -> Vec<Vec<Term>> {
        let rates = self.rates_without(graph, copy, KEPT_SHARE);
        let novelty = |(edge, e): (Edge, usize)| {
            let pair = self.labels.pairs[e];
            let sorts = edge.map(|end| self.members[end as usize].sort);
            let ln_weight = rates.link(sorts, pair) - rates.ln_volume(pair);
            vec![Term::new("novelty", ln_weight, pair.described())]
        };
        copy.edges()
            .zip(copy.half_edges(graph))
            .map(novelty)
            .collect()
    }

    fn explain_nodes(
        &self,
        graph: &Graph,
        placement: Placement,
        copy: &Embedding,
    ) -> Vec<Vec<Term>> {
        let rates = self.rates_without(graph, copy, KEPT_SHARE);
        // `explain` has taken the volume off the edge from the parent.
        let volumes = copy
            .half_edges(graph)
            .map(|e| rates.ln_volume(self.labels.pairs[e]));
        let factors = self.node_factors(&rates, graph, placement, copy);
        let activity = |((&node, [factor, choice]), volume): ((&Node, [f64; 2]), f64)| {
            let reason = self.members[node as usize].described();
            vec![Term::new("activity", factor + choice + volume, reason)]
        };
        let nodes = copy.nodes.iter().zip(factors);
        nodes.zip(once(0.0).chain(volumes)).map(activity).collect()
    }

    fn star(
        &self,
        graph: &Graph,
        size: Option<usize>,
        _: u64,
        _: &Stop,
    ) -> Result<Option<ScoredEmbedding>> {
        Ok(self.strongest_star(graph, size))
    }
}
