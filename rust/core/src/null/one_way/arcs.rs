//! Which way each edge points, and how often such edges point so.

use super::tuning::*;
use crate::graph::{Graph, Node};
use crate::null::log_bin;
use crate::tree::Weights;

const GRADES: usize = ODDNESS_CUTS.len() + 1;

pub fn bin(count: usize) -> usize {
    log_bin(count, EXACT_COUNTS, COUNT_GROWTH)
}

/// For each half-edge, whether its edge leads that way and not back. `None` if none does.
pub fn outward(graph: &Graph) -> Option<Vec<bool>> {
    let is_used = graph.arcs()?;
    let twins = is_used.iter().zip(graph.reverse());
    let outward: Vec<bool> = twins
        .map(|(&out, &twin)| out && !is_used[twin as usize])
        .collect();
    outward.contains(&true).then_some(outward)
}

/// How many half-edges of a group lead outward, and how many it has.
#[derive(Clone, Copy, Default)]
struct Tally([f64; 2]);

impl Tally {
    fn add(&mut self, is_outward: bool) {
        self.0 = [self.0[0] + f64::from(is_outward), self.0[1] + 1.0];
    }

    fn share(self, usual: f64) -> f64 {
        (self.0[0] + PRIOR_EDGES * usual) / (self.0[1] + PRIOR_EDGES)
    }
}

/// For each half-edge, the chance that it leads outward, by the degrees of its ends and by its weight.
///
/// Odd edges are seldom returned, so a plant must not be paid twice for having those.
pub fn chances(graph: &Graph, outward: &[bool], weights: &Weights) -> Vec<f32> {
    let bins: Vec<usize> = graph.nodes().map(|node| bin(graph.degree(node))).collect();
    let width = bins.iter().max().map_or(0, |last| last + 1);
    let half_edges = graph.runs().flat_map(|nodes| graph.half_edges_from(nodes));
    let of_ends = |(e, source): (usize, Node)| {
        (bins[source as usize] * width + bins[graph.target(e) as usize]) as u32
    };
    let mut sorts: Vec<u32> = half_edges.map(of_ends).collect();
    let (mut all, mut by_ends) = (
        Tally::default(),
        vec![(Tally::default(), 0.0); width * width],
    );
    for (e, &ends) in sorts.iter().enumerate() {
        let (tally, weight) = &mut by_ends[ends as usize];
        tally.add(outward[e]);
        all.add(outward[e]);
        *weight += weights.edge(e).exp();
    }
    let means = Vec::from_iter(
        by_ends
            .iter()
            .map(|(tally, weight)| (weight / tally.0[1]).ln()),
    );
    let mut by_sort = vec![Tally::default(); GRADES * by_ends.len()];
    for (e, sort) in sorts.iter_mut().enumerate() {
        let oddness = weights.edge(e) - means[*sort as usize];
        *sort = GRADES as u32 * *sort + ODDNESS_CUTS.partition_point(|&cut| cut <= oddness) as u32;
        by_sort[*sort as usize].add(outward[e]);
    }
    let chance = |(sort, tally): (usize, &Tally)| {
        tally.share(by_ends[sort / GRADES].0.share(all.share(0.5))) as f32
    };
    let chances = Vec::from_iter(by_sort.iter().enumerate().map(chance));
    sorts
        .into_iter()
        .map(|sort| chances[sort as usize])
        .collect()
}
