//! The neighbours of a hub, beside random nodes and beside the neighbours of other hubs.

use libm::lgamma;
use rand::RngExt;

use super::Fitted;
use super::closeness::{PairClass, ROUGH_CLASSES, centre_first, rough};
use super::tuning::*;
use crate::graph::{Edge, Graph, Node};
use crate::util::big_float::ln_sum;
use crate::util::random::stream;
use crate::{Result, Stop};

/// A neighbour's sort is the bin of its degree without the hub, by its closeness to the hub.
pub const SORTS: usize = DEGREE_BINS * ROUGH_CLASSES;
/// How many other nodes are sought for each hub, and in how many draws at most.
const STRANGERS: usize = 600;
const DRAWS: usize = 4 * STRANGERS;

pub type BySort = [f64; SORTS];

pub struct Hub {
    pub node: Node,
    /// The sort of each neighbour.
    pub sorts: Vec<usize>,
    /// The neighbours of each sort, scaled down for the sampling error of `strangers`.
    counts: BySort,
    /// The law of the sorts among the nodes that are no neighbours.
    pub strangers: BySort,
}

/// The degrees that cut the nodes into bins of like size. The first bin holds degree 0 alone.
pub fn degree_cuts(counts: &[usize]) -> Vec<usize> {
    let (total, mut below) = (counts[1..].iter().sum::<usize>(), 0);
    let mut cuts = vec![1];
    for (degree, count) in counts.iter().enumerate().skip(1) {
        below += count;
        if below * (DEGREE_BINS - 1) >= total * cuts.len() && cuts.len() < DEGREE_BINS - 1 {
            cuts.push(degree + 1);
        }
    }
    cuts
}

/// `cuts` come from `degree_cuts`.
pub fn survey(
    graph: &Graph,
    null: &Fitted,
    cuts: &[usize],
    nodes: &[Node],
    seed: u64,
    stop: &Stop,
) -> Result<Vec<Hub>> {
    let sort = |degree: usize, pair: PairClass| {
        rough(pair) * DEGREE_BINS + cuts.partition_point(|&cut| cut <= degree)
    };
    let draw = |(rank, &hub): (usize, &Node)| {
        let mut random = stream(seed, "strangers", rank);
        let drawn = (0..DRAWS).map(|_| random.random_range(graph.nodes()));
        let strangers = drawn.filter(|&node| node != hub && graph.half_edge(hub, node).is_none());
        // Drawing more than there are would only seem to be more precise.
        strangers
            .take(STRANGERS.min(graph.node_count() - 1 - graph.degree(hub)))
            .collect()
    };
    let strangers: Vec<Vec<Node>> = nodes.iter().enumerate().map(draw).collect();
    let joined = nodes.iter().zip(&strangers).flat_map(|(&hub, strangers)| {
        strangers
            .iter()
            .map(move |&node| centre_first(graph, [hub, node]))
    });
    let mut classes = null
        .closeness
        .of_pairs(graph, &joined.collect::<Vec<Edge>>(), stop)?
        .into_iter();
    let hub = |(&node, strangers): (&Node, &Vec<Node>)| {
        let sorts: Vec<usize> = graph
            .half_edges(node)
            .map(|e| sort(graph.degree(graph.target(e)) - 1, null.pairs[e]))
            .collect();
        let (mut counts, mut law) = ([0.0; SORTS], [PRIOR_STRANGERS; SORTS]);
        let scale = strangers.len() as f64
            / (strangers.len() + STRANGERS_PER_NEIGHBOR * sorts.len()) as f64;
        sorts.iter().for_each(|&sort| counts[sort] += scale);
        strangers
            .iter()
            .zip(&mut classes)
            .for_each(|(&node, pair)| law[sort(graph.degree(node), pair)] += 1.0);
        Hub {
            node,
            sorts,
            counts,
            strangers: normalised(law),
        }
    };
    Ok(nodes.iter().zip(&strangers).map(hub).collect())
}

impl Hub {
    /// The log chance of the neighbours' sorts, were they drawn from `law`.
    pub fn ln_chance(&self, law: &BySort) -> f64 {
        self.counts
            .iter()
            .zip(law)
            .map(|(count, share)| count * share.ln())
            .sum()
    }

    /// The same, were the law itself drawn from a Dirichlet distribution around `mean`.
    fn ln_chance_around(&self, mean: &BySort, concentration: f64) -> f64 {
        let rising = |from: f64, count: f64| lgamma(from + count) - lgamma(from);
        let seen = self
            .counts
            .iter()
            .zip(mean)
            .filter(|(count, _)| **count > 0.0);
        seen.map(|(&count, share)| rising(concentration * share, count))
            .sum::<f64>()
            - rising(concentration, self.counts.iter().sum())
    }

    /// The law of this hub's neighbours, if it had these preferences among the sorts.
    pub fn preferring(&self, taste: &BySort) -> BySort {
        normalised(std::array::from_fn(|sort| {
            self.strangers[sort] * taste[sort]
        }))
    }
}

/// How much more often than strangers these hubs have each sort as a neighbour.
pub fn taste(hubs: &[&Hub]) -> BySort {
    let (mut seen, mut expected) = ([PRIOR_TASTE; SORTS], [PRIOR_TASTE; SORTS]);
    for hub in hubs {
        let total: f64 = hub.counts.iter().sum();
        for sort in 0..SORTS {
            seen[sort] += hub.counts[sort];
            expected[sort] += total * hub.strangers[sort];
        }
    }
    std::array::from_fn(|sort| seen[sort] / expected[sort])
}

/// The log chance of a hub's neighbours if it is natural: like the `typical` hubs taken together,
/// like any one of the `others`, or seldom unlike them all.
pub fn ln_natural(hub: &Hub, typical: &[&Hub], others: &[&Hub]) -> f64 {
    let common = taste(typical);
    let around =
        |hub: &Hub, concentration| hub.ln_chance_around(&hub.preferring(&common), concentration);
    let fits = CONCENTRATIONS.map(|concentration| {
        let fits = typical.iter().map(|hub| around(hub, concentration));
        fits.sum::<f64>()
    });
    let all_fits = ln_sum(fits);
    let like_all = CONCENTRATIONS
        .iter()
        .zip(fits)
        .map(|(&concentration, fit)| {
            ((1.0 - LIKE_ONE) * (fit - all_fits).exp() + UNLIKE).ln() + around(hub, concentration)
        });
    let like_one = others.iter().map(|&other| {
        (LIKE_ONE / others.len() as f64).ln()
            + hub.ln_chance_around(&hub.preferring(&taste(&[other])), LIKE_ONE_CONCENTRATION)
    });
    let like_none = UNLIKE.ln() + hub.ln_chance_around(&hub.strangers, CONCENTRATIONS[0]);
    // Where several hubs have random neighbours, as servers do, one more is no surprise.
    let seems_random = |other: &Hub| {
        let as_typical = ln_sum(CONCENTRATIONS.map(|concentration| around(other, concentration)));
        other.ln_chance(&other.strangers) > as_typical
    };
    let peers: Vec<&Hub> = others
        .iter()
        .copied()
        .filter(|other| SERVER_RATIO * other.sorts.len() >= hub.sorts.len())
        .collect();
    let random_share =
        peers.iter().filter(|peer| seems_random(peer)).count() as f64 / (peers.len() + 1) as f64;
    let like_servers = random_share.ln() + hub.ln_chance(&hub.strangers);
    ln_sum(like_all.chain(like_one).chain([like_none, like_servers]))
}

fn normalised(masses: BySort) -> BySort {
    let total: f64 = masses.iter().sum();
    masses.map(|mass| mass / total)
}
