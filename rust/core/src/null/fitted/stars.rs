//! The likelihood ratio for a star.
//!
//! Hubs are normal in real networks. A planted one differs in two ways: its degree may lie beyond
//! the tail of the others, and its neighbours are random nodes, which those of other hubs are not.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Fitted;
use super::classes::UNLISTED;
use super::hubs::{self, BySort, Hub, ln_sum};
use super::levels::odd_count;
use crate::graph::{Graph, Node};
use crate::null::degree_counts;
use crate::trees::Found;
use crate::{Result, Stop};

/// The candidates are the nodes with the most edges, and a few with the most odd ones.
const LARGEST: usize = 30;
const ODDEST: usize = 8;
const FEWEST_LEAVES: usize = 3;

pub struct Star {
    /// A lower bound on the log likelihood ratio, mixed over the sizes tried.
    pub log_ratio: f64,
    pub copy: Found,
    /// For each neighbour of the centre, the chance that it is a leaf if that centre is planted.
    pub leaves: Vec<(Node, f64)>,
}

impl Fitted {
    /// The star with the most evidence, or `None` if no node has enough neighbours.
    pub fn star(
        &self,
        graph: &Graph,
        size: Option<usize>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<Star>> {
        let mut nodes = top(graph, LARGEST, |node| graph.degree(node));
        let largest = nodes.len();
        let oddest = top(graph, ODDEST, |node| {
            odd_count(&self.group(node).tally) as usize
        });
        nodes.extend(
            oddest
                .into_iter()
                .filter(|node| !nodes.contains(node))
                .collect::<Vec<_>>(),
        );
        let degrees = Degrees::new(graph);
        let hubs = hubs::survey(
            graph,
            &self.pairs,
            &hubs::degree_cuts(&degrees.counts),
            &nodes,
            seed,
            stop,
        )?;
        let weigh = |hub: &Hub| {
            let is_other = |other: &&Hub| other.node != hub.node;
            let typical: Vec<&Hub> = hubs[..largest].iter().filter(is_other).collect();
            let others: Vec<&Hub> = hubs.iter().filter(is_other).collect();
            let rivals: Vec<usize> = typical.iter().map(|other| other.sorts.len()).collect();
            let ln_null = degrees.expected_at(hub.sorts.len(), &rivals).ln()
                + hubs::ln_natural(hub, &typical, &others);
            planted(
                graph,
                &degrees,
                hub,
                &hub.preferring(&hubs::taste(&typical)),
                size,
                ln_null,
            )
        };
        let stars: Vec<Star> = hubs.par_iter().filter_map(weigh).collect();
        Ok(stars
            .into_iter()
            .max_by(|a, b| a.log_ratio.total_cmp(&b.log_ratio)))
    }
}

/// The nodes with the largest values above 0, largest first.
fn top(graph: &Graph, count: usize, value: impl Fn(Node) -> usize) -> Vec<Node> {
    let mut ranked: Vec<_> = graph
        .nodes()
        .map(|node| (Reverse(value(node)), node))
        .filter(|ranked| ranked.0.0 > 0)
        .collect();
    if ranked.len() > count {
        ranked.select_nth_unstable(count);
        ranked.truncate(count);
    }
    ranked.sort_unstable();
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
) -> Option<Star> {
    let (degree, nodes) = (hub.sorts.len(), graph.node_count() as f64);
    // Each split is a degree before the plant, with the prior weight of its sizes.
    let splits: Vec<(usize, f64)> = match size {
        Some(size) => vec![(degree.checked_sub(size - 1)?, 1.0)],
        None => {
            // A few new leaves among many old ones would fit any hub that is a little unusual.
            let most = degree.checked_sub(FEWEST_LEAVES)?.min(degree / 2);
            let befores = std::iter::successors(Some(0), |before| Some(before + 1 + before / 8));
            let weight = |before: usize| {
                (1 + before / 8).min(most + 1 - before) as f64
                    / ((degree - before) as f64 * nodes.ln())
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
        let ln_ratio =
            (weight * degrees.near(before, 0) / nodes).ln() + hub.ln_chance(&law) + plausible
                - ln_null;
        (ln_ratio, old, law)
    };
    let terms: Vec<(f64, f64, BySort)> = splits.into_iter().map(weigh).collect();
    let log_ratio = ln_sum(terms.iter().map(|term| term.0));
    let chances: BySort = std::array::from_fn(|sort| {
        terms
            .iter()
            .map(|(ln_ratio, old, law)| {
                (ln_ratio - log_ratio).exp() * (1.0 - old) * hub.strangers[sort] / law[sort]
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
    Some(Star {
        log_ratio,
        copy: Found::level_by_level(members.take(size).collect(), size),
        leaves,
    })
}

/// The law of the degrees.
struct Degrees {
    counts: Vec<usize>,
    /// How many nodes have less than each degree.
    below: Vec<usize>,
}

impl Degrees {
    fn new(graph: &Graph) -> Self {
        let counts = degree_counts(graph);
        let sums = counts.iter().scan(0, |sum, count| {
            *sum += count;
            Some(*sum)
        });
        Self {
            below: std::iter::once(0).chain(sums).collect(),
            counts,
        }
    }

    fn nodes(&self) -> f64 {
        self.below[self.counts.len()] as f64
    }

    /// The number of nodes for each degree near this one, less `without` of them. It is never 0.
    fn near(&self, degree: usize, without: usize) -> f64 {
        let (low, high) = (degree - degree / 5, degree + degree / 5 + 1);
        let found = self.below[high.min(self.counts.len())] - self.below[low] - without;
        let unseen = if degree == 0 {
            UNLISTED * self.nodes()
        } else {
            1e-9
        };
        found as f64 / (high - low) as f64 + unseen
    }

    /// How many natural nodes of this degree to expect, given the largest degrees of the others.
    ///
    /// Beyond them it is the predictive density of a Pareto tail whose exponent is unknown.
    fn expected_at(&self, degree: usize, rivals: &[usize]) -> f64 {
        let (count, least) = (rivals.len() as f64, rivals[rivals.len() - 1] as f64);
        let excess: f64 = rivals
            .iter()
            .map(|&rival| (rival as f64 / least).ln())
            .sum();
        // Whole numbers tie, which must not pass for a tail that ends at once.
        let excess = excess.max(count * 0.6 / least);
        let beyond = (degree as f64 / least).ln().max(0.0);
        let tail = count * count / excess * (1.0 + beyond / excess).powf(-count - 1.0);
        self.near(degree, 1).max(tail / degree as f64)
    }

    /// A bound on the log chance that a star has so many neighbours without another edge.
    ///
    /// A plant joins nodes that are in the graph anyway, while a server's clients often exist only
    /// through it. A share `old` of the edges were there before, and may all be such.
    fn ln_lonely(&self, lonely: usize, degree: usize, old: f64) -> f64 {
        let isolated = if self.counts[0] > 0 {
            self.counts[0] + lonely
        } else {
            0
        };
        let usual = old + (1.0 - old) * (isolated as f64 / self.nodes()).max(UNLISTED);
        let share = lonely as f64 / degree as f64;
        let term = |seen: f64, usual: f64| {
            if seen > 0.0 {
                seen * (usual / seen).ln()
            } else {
                0.0
            }
        };
        if share > usual {
            degree as f64 * (term(share, usual) + term(1.0 - share, 1.0 - usual))
        } else {
            0.0
        }
    }
}
