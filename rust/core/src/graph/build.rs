//! From a list of edges to compressed rows.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{Edge, Graph};

impl Graph {
    /// Builds the graph on `0..nodes`, dropping loops and repeated edges.
    pub fn from_edges(nodes: usize, edges: &[Edge]) -> Self {
        let pack = |from: u32, to: u32| u64::from(from) << 32 | u64::from(to);
        let proper = edges.iter().filter(|[u, v]| u != v);
        let mut halves: Vec<u64> = proper
            .flat_map(|&[u, v]| [pack(u, v), pack(v, u)])
            .collect();
        halves.par_sort_unstable();
        halves.dedup();
        let mut offsets = vec![0; nodes + 1];
        for half in &halves {
            offsets[(half >> 32) as usize + 1] += 1;
        }
        for node in 0..nodes {
            offsets[node + 1] += offsets[node];
        }
        let targets = halves.into_iter().map(|half| half as u32).collect();
        Self {
            offsets,
            targets,
            reverse: OnceLock::new(),
        }
    }
}
