//! Random layers with the degrees and the shared edges of given ones.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rand::RngExt;

use crate::graph::Edge;
use crate::random::{Random, stream};
use crate::{Graph, Result, Stop};

const SWAPS_PER_EDGE: usize = 10;

/// Swaps the ends of random pairs of edges that are in the same layers.
///
/// Every node keeps its degree in every layer, and any layers share as many edges as before.
pub fn rewired(layers: &[&Graph], seed: u64, stop: &Stop) -> Result<Vec<Graph>> {
    let numbered = layers.iter().enumerate();
    let mut listed: Vec<(Edge, usize)> = numbered
        .flat_map(|(layer, graph)| graph.edges().map(move |edge| (edge, layer)))
        .collect();
    listed.sort();
    let mut by_layers = BTreeMap::<Vec<usize>, Vec<Edge>>::new();
    for copies in listed.chunk_by(|a, b| a.0 == b.0) {
        let own = copies.iter().map(|copy| copy.1).collect();
        by_layers.entry(own).or_default().push(copies[0].0);
    }
    let mut present: HashSet<Edge> = listed.iter().map(|copy| copy.0).collect();
    let mut random = stream(seed, "swaps", 0);
    for _ in 0..SWAPS_PER_EDGE {
        for edges in by_layers.values_mut() {
            stop.check()?;
            for first in 0..edges.len() {
                try_swap(edges, first, &mut present, |_| true, &mut random);
            }
        }
    }
    let rebuilt = layers.iter().enumerate().map(|(layer, graph)| {
        let own = by_layers
            .iter()
            .filter(|(layers, _)| layers.contains(&layer));
        Graph::from_batches(graph.node_count(), own.map(|(_, edges)| edges).collect())
    });
    Ok(rebuilt.collect())
}

/// Swaps ends between the edge at `first` and a random one, if both new edges are allowed and are
/// neither loops nor `present`.
pub(crate) fn try_swap(
    edges: &mut [Edge],
    first: usize,
    present: &mut HashSet<Edge>,
    is_allowed: impl Fn(&Edge) -> bool,
    random: &mut Random,
) {
    let pick = random.random_range(0..2 * edges.len());
    let (second, side) = (pick / 2, pick % 2);
    let ([a, b], other) = (edges[first], edges[second]);
    let new = [[a, other[side]], [b, other[1 - side]]].map(|[u, v]| [u.min(v), u.max(v)]);
    if new
        .iter()
        .all(|e| e[0] != e[1] && !present.contains(e) && is_allowed(e))
    {
        present.remove(&[a, b]);
        present.remove(&other);
        present.extend(new);
        [edges[first], edges[second]] = new;
    }
}
