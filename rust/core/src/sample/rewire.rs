//! Random layers with the degrees of given ones.

use foldhash::HashSet;
use rand::RngExt;
use rayon::prelude::*;

use crate::graph::Edge;
use crate::random::stream;
use crate::{Graph, Result, Stop};

const SWAPS_PER_EDGE: usize = 10;

/// Swaps the ends of random edges in each layer. Every node keeps its degree in every layer.
pub fn rewired(layers: &[&Graph], seed: u64, stop: &Stop) -> Result<Vec<Graph>> {
    let ordered = |[u, v]: Edge| [u.min(v), u.max(v)];
    let rewire = |(layer, graph): (usize, &&Graph)| {
        let mut edges: Vec<Edge> = graph.edges().collect();
        let mut present: HashSet<Edge> = edges.iter().copied().collect();
        let mut random = stream(seed, "swaps", layer);
        for first in (0..SWAPS_PER_EDGE).flat_map(|_| 0..graph.edge_count()) {
            stop.check()?;
            let pick = random.random_range(0..2 * edges.len());
            let (second, side) = (pick / 2, pick % 2);
            let ([a, b], other) = (edges[first], edges[second]);
            let new = [[a, other[side]], [b, other[1 - side]]].map(ordered);
            if new.iter().all(|e| e[0] != e[1] && !present.contains(e)) {
                present.remove(&[a, b]);
                present.remove(&other);
                present.extend(new);
                [edges[first], edges[second]] = new;
            }
        }
        Ok(Graph::from_edges(graph.node_count(), &edges))
    };
    layers.par_iter().enumerate().map(rewire).collect()
}
