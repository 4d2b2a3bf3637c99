//! The likelihood ratio for a star.
//!
//! Hubs are normal in real networks. A planted one differs in two ways: its degree may lie beyond
//! the tail of the others, and its neighbours are random nodes, which those of other hubs are not.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Fitted;
use super::degrees::Degrees;
use super::hubs::{self, BySort, Hub};
use super::levels::odd_count;
use super::tuning::*;
use crate::graph::{Graph, Node};
use crate::tree::{Embedding, ScoredEmbedding};
use crate::util::big_float::ln_sum;
use crate::util::random::mix;
use crate::util::select::first_by;
use crate::{Result, Stop};

/// A centre's earlier degree is summed in steps of one part in this many.
const DEGREE_STEPS: usize = 8;

impl Fitted {
    pub(super) fn strongest_star(
        &self,
        graph: &Graph,
        size: Option<usize>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<ScoredEmbedding>> {
        let Picks {
            largest,
            oddest,
            with_peers,
        } = self.picks(graph);
        let degrees = Degrees::new(graph);
        let cuts = hubs::degree_cuts(&degrees.counts);
        let hubs = hubs::survey(graph, self, &cuts, &with_peers, seed, stop)?;
        let weigh = |hub: &Hub, companions: &[Node]| {
            let degree = hub.sorts.len();
            let is_natural = |node: Node| node != hub.node && !companions.contains(&node);
            let others: Vec<&Hub> = hubs.iter().filter(|other| is_natural(other.node)).collect();
            // Those that were picked for being odd say nothing of what is typical.
            let mut typical = others.clone();
            typical.retain(|other| !oddest.contains(&other.node));
            typical.sort_by_key(|other| other.sorts.len().abs_diff(degree));
            typical.truncate(PEERS);
            let rivals = largest.iter().filter(|&&node| is_natural(node));
            let rivals: Vec<usize> = rivals.map(|&node| graph.degree(node)).collect();
            let ln_null = degrees
                .expected_at(degree, &rivals, companions.contains(&hub.node))
                .ln()
                + hubs::ln_natural(hub, &typical, &others);
            let natural = hub.preferring(&hubs::taste(&typical));
            planted(graph, &degrees, hub, &natural, size, ln_null)
        };
        let is_candidate = |hub: &&Hub| largest.contains(&hub.node) || oddest.contains(&hub.node);
        let alone = hubs
            .par_iter()
            .filter(is_candidate)
            .filter_map(|hub| weigh(hub, &[]));
        let mut stars: Vec<ScoredEmbedding> = alone.collect();
        // Stars of like size would be each other's peers, so those above a gap are also judged together.
        let is_gap = |&count: &usize| {
            graph.degree(largest[count - 1]) as f64
                >= STAR_GAP * graph.degree(largest[count]) as f64
        };
        for count in (2..=MOST_STARS.min(largest.len() / 2)).filter(is_gap) {
            let group = hubs
                .iter()
                .filter(|hub| largest[..count].contains(&hub.node));
            let group: Option<Vec<_>> = group.map(|hub| weigh(hub, &largest[..count])).collect();
            let mut group = group.unwrap_or_default();
            // Natural hubs resemble each other, so their evidence does not add up.
            let mean = group.iter().map(|star| star.ln_ratio).sum::<f64>() / count as f64;
            group
                .iter_mut()
                .for_each(|star| star.ln_ratio = star.ln_ratio.min(mean));
            stars.extend(group);
        }
        Ok(stars
            .into_iter()
            .max_by(|a, b| a.ln_ratio.total_cmp(&b.ln_ratio)))
    }

    fn picks(&self, graph: &Graph) -> Picks {
        let most = |count: usize| (count > 0).then_some(Reverse(count));
        let largest = top(graph, LARGEST, |node| most(graph.degree(node)));
        let odd_edges = |node| odd_count(&self.group(node).tally) as usize;
        let mut oddest = top(graph, ODDEST, |node| most(odd_edges(node)));
        oddest.retain(|node| !largest.contains(node));
        let mut with_peers = [&largest[..], &oddest].concat();
        for &odd in &oddest {
            let gap = |node| graph.degree(node).abs_diff(graph.degree(odd));
            with_peers.extend(top(graph, PEERS, |node| {
                (!oddest.contains(&node)).then(|| (gap(node), mix(node.into())))
            }));
        }
        with_peers.sort_unstable();
        with_peers.dedup();
        Picks {
            largest,
            oddest,
            with_peers,
        }
    }
}

/// The candidates for the centre, and all the nodes whose neighbours are looked at.
struct Picks {
    largest: Vec<Node>,
    oddest: Vec<Node>,
    with_peers: Vec<Node>,
}

/// The nodes with the smallest keys, in that order. Those without a key are left out.
fn top<Key: Ord>(graph: &Graph, count: usize, key: impl Fn(Node) -> Option<Key>) -> Vec<Node> {
    let keyed = graph.nodes().filter_map(|node| Some((key(node)?, node)));
    let ranked = first_by(keyed, count, Ord::cmp);
    ranked.into_iter().map(|ranked| ranked.1).collect()
}

/// Weighs a star at `hub`, summed over how many of its edges were there before, with the law `natural`.
fn planted(
    graph: &Graph,
    degrees: &Degrees,
    hub: &Hub,
    natural: &BySort,
    size: Option<usize>,
    ln_null: f64,
) -> Option<ScoredEmbedding> {
    let (degree, nodes) = (hub.sorts.len(), graph.node_count() as f64);
    // Each split is a degree before the plant, with the prior weight of its sizes.
    let splits: Vec<(usize, f64)> = match size {
        Some(size) => vec![(degree.checked_sub(size - 1)?, 1.0)],
        None => {
            // A few new leaves among many old ones would fit any hub that is a little unusual.
            let most = degree.checked_sub(FEWEST_LEAVES)?.min(degree / 2);
            let step = |before: usize| 1 + before / DEGREE_STEPS;
            let befores = std::iter::successors(Some(0), |&before| Some(before + step(before)));
            let weight = |before: usize| {
                step(before).min(most + 1 - before) as f64 / ((degree - before) as f64 * nodes.ln())
            };
            befores
                .take_while(|&before| before <= most)
                .map(|before| (before, weight(before)))
                .collect()
        }
    };
    let lonely = graph
        .neighbors(hub.node)
        .iter()
        .filter(|&&node| graph.degree(node) == 1)
        .count();
    let weigh = |(before, weight): (usize, f64)| {
        let old = before as f64 / degree as f64;
        let law: BySort =
            std::array::from_fn(|sort| old * natural[sort] + (1.0 - old) * hub.strangers[sort]);
        let plausible = degrees.ln_lonely(lonely, degree, old);
        let ln_term =
            (weight * degrees.near(before, 0) / nodes).ln() + hub.ln_chance(&law) + plausible
                - ln_null;
        (ln_term, old, law)
    };
    let terms: Vec<(f64, f64, BySort)> = splits.into_iter().map(weigh).collect();
    let ln_ratio = ln_sum(terms.iter().map(|term| term.0));
    let chances: BySort = std::array::from_fn(|sort| {
        terms
            .iter()
            .map(|(ln_term, old, law)| {
                (ln_term - ln_ratio).exp() * (1.0 - old) * hub.strangers[sort] / law[sort]
            })
            .sum()
    });
    let mut leaves: Vec<(Node, f64)> = graph
        .neighbors(hub.node)
        .iter()
        .zip(&hub.sorts)
        .map(|(&node, &sort)| (node, chances[sort]))
        .collect();
    leaves.sort_by(|a, b| b.1.total_cmp(&a.1));
    let size =
        size.unwrap_or_else(|| 1 + leaves.iter().map(|leaf| leaf.1).sum::<f64>().round() as usize);
    let members = std::iter::once(hub.node).chain(leaves.iter().map(|leaf| leaf.0));
    let copy = Embedding::level_by_level(members.take(size).collect(), size);
    Some(ScoredEmbedding::star(ln_ratio, copy, leaves))
}
