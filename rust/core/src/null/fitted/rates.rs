//! The weight of each edge: the chance that a planted edge is of its sort, over the number of
//! such edges in the graph. A sort is the classes of both ends and the class of the pair.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;

use super::classes::{Classes, NodeClass};
use super::closeness::{BRIDGE, Closeness, FAR, PAIR_CLASSES, PairClass, centre_first};
use super::logistic::{self, PairCount};
use super::tuning::*;
use crate::graph::{Edge, Graph, Node};
use crate::util::random::stream;
use crate::{Result, Stop};

/// The draws of random pairs. A tiny graph gets the square of its nodes, and a few spare ones.
const RANDOM_PAIRS: usize = 40_000;
const SPARE_PAIRS: usize = 100;

/// Pairs of nodes as a plant would draw them, each with its class.
pub type RandomPairs = Vec<(Edge, PairClass)>;

/// The law of the classes from which the ends of random pairs are drawn.
///
/// It cancels out of a copy's weight, so it need only cover the classes where plants land.
pub fn reference_law(classes: &Classes) -> Vec<f64> {
    let with_edge = classes.sum(|degree| f64::from(degree > 0));
    let mut law = vec![0.0; classes.count];
    for (placement, tree_degree) in REFERENCE_PLANTS {
        for (class, mass) in classes.landing(placement, tree_degree).iter().enumerate() {
            law[class] += mass * with_edge[class].min(1.0);
        }
    }
    let total: f64 = law.iter().sum();
    law.iter().map(|mass| mass / total).collect()
}

/// The log weight of every half-edge.
pub fn edge_weights(
    graph: &Graph,
    classes: &Classes,
    pairs: &[PairClass],
    random: &RandomPairs,
    seed: u64,
) -> Vec<f32> {
    let sort = |[u, v]: Edge, pair: PairClass| {
        let [a, b] = [u, v].map(|node| usize::from(classes.of[node as usize]));
        ((a.min(b) * classes.count + a.max(b)) * PAIR_CLASSES + usize::from(pair)) as u32
    };
    let sorts_at = |node| {
        graph
            .half_edges(node)
            .map(move |e| sort([node, graph.target(e)], pairs[e]))
    };
    let sorts: Vec<u32> = graph
        .nodes()
        .into_par_iter()
        .flat_map_iter(sorts_at)
        .collect();

    let mut counts = vec![[0u32; 2]; classes.count * classes.count * PAIR_CLASSES];
    sorts.iter().for_each(|&sort| counts[sort as usize][0] += 1);
    let draws = &mut stream(seed, "linked pairs", 0);
    for &(pair, class) in random {
        let is_linked = class == BRIDGE && draws.random_bool(LINKED_SHARE);
        let class = if is_linked { FAR } else { class };
        counts[sort(pair, class) as usize][1] += 1;
    }
    let seen: Vec<usize> = (0..counts.len())
        .filter(|&sort| counts[sort] != [0, 0])
        .collect();
    let cell = |&sort: &usize| PairCount {
        ends: [
            sort / PAIR_CLASSES / classes.count,
            sort / PAIR_CLASSES % classes.count,
        ]
        .map(NodeClass::from_index),
        pair: (sort % PAIR_CLASSES) as PairClass,
        edges: counts[sort][0] as f32 / 2.0,
        random: counts[sort][1] as f32,
    };
    let odds = logistic::fit(&seen.iter().map(cell).collect::<Vec<_>>());
    let mut weights = vec![0.0; counts.len()];
    for (&sort, odds) in seen.iter().zip(odds) {
        // An embedding gives each edge one of two directions.
        weights[sort] = odds - (2.0 * random.len() as f32).ln();
    }
    let edges = sorts.into_par_iter().map(|sort| weights[sort as usize]);
    edges.collect()
}

/// Pairs of distinct nodes whose classes follow the reference law.
pub fn random_pairs(
    graph: &Graph,
    closeness: Closeness,
    classes: &Classes,
    seed: u64,
    stop: &Stop,
) -> Result<RandomPairs> {
    let law = WeightedIndex::new(node_chances(classes)).expect("some node has an edge");
    let random = &mut stream(seed, "random pairs", 0);
    let mut draw = || random.sample(&law) as Node;
    let pairs = (0..RANDOM_PAIRS.min(SPARE_PAIRS + graph.node_count().pow(2)))
        .map(|_| centre_first(graph, [draw(), draw()]));
    let mut pairs: Vec<Edge> = pairs.filter(|[u, v]| u != v).collect();
    pairs.sort_unstable();
    let of_pairs = closeness.of_pairs(graph, &pairs, stop)?;
    Ok(pairs.into_iter().zip(of_pairs).collect())
}

/// The chance of each node to be an end of a random pair.
pub fn node_chances(classes: &Classes) -> Vec<f64> {
    let (reference, with_edge) = (
        reference_law(classes),
        classes.sum(|degree| f64::from(degree > 0)),
    );
    let chance =
        |&class: &u16| reference[usize::from(class)] / with_edge[usize::from(class)].max(1.0);
    classes.of.iter().map(chance).collect()
}
