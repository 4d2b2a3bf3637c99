//! The fit of a graph with a plant, from that of the graph without it.
//!
//! Most of a fit's time goes to the classes of pairs, and a plant changes those only nearby.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::closeness::{Closeness, PairClass, centre_first};
use super::rates::{RandomPairs, node_chances};
use super::tuning::PLACEMENTS;
use super::{Classes, Fitted};
use crate::graph::{Edge, Graph, Node};
use crate::tree::Placement;
use crate::util::random::stream;
use crate::{Result, Stop};

impl Fitted {
    /// The null for `graph`, which is the `host` of this one and some more edges. It looks for
    /// plants of this `placement` only, at the chance that they have among all.
    pub fn with_plant(
        &self,
        host: &Graph,
        graph: &Graph,
        placement: Placement,
        seed: u64,
        stop: &Stop,
    ) -> Result<Self> {
        let has_grown = |&node: &Node| graph.degree(node) != host.degree(node);
        let planted = Vec::from_iter(graph.nodes().filter(has_grown));
        let is_near = near(graph, &planted, self.closeness);
        let pairs = self.classes_of_edges(host, graph, &is_near, stop)?;
        let classes = Classes::new(graph, &pairs);
        let random = self.random_pairs(graph, &classes, &is_near, seed, stop)?;
        let mut fitted = Self::from_pairs(graph, self.closeness, pairs, classes, random, seed);
        fitted.placements = PLACEMENTS
            .chunks(1)
            .find(|one| one[0].0 == placement)
            .unwrap_or_default();
        Ok(fitted)
    }

    fn classes_of_edges(
        &self,
        host: &Graph,
        graph: &Graph,
        is_near: &[bool],
        stop: &Stop,
    ) -> Result<Vec<PairClass>> {
        let mut pairs = Vec::with_capacity(2 * graph.edge_count());
        for node in graph.nodes() {
            pairs.extend(&self.pairs[host.half_edges(node)]);
            pairs.resize(graph.half_edges(node).end, 0);
        }
        let edges_at = |node: Node| {
            (graph.neighbors(node).iter()).map(move |&other| centre_first(graph, [node, other]))
        };
        let near = graph.nodes().filter(|&node| is_near[node as usize]);
        let mut stale: Vec<Edge> = near.flat_map(edges_at).collect();
        stale.sort_unstable();
        stale.dedup();
        for (&[u, v], class) in stale
            .iter()
            .zip(self.closeness.of_pairs(graph, &stale, stop)?)
        {
            let both = [graph.half_edge(u, v), graph.half_edge(v, u)];
            both.into_iter().flatten().for_each(|e| pairs[e] = class);
        }
        Ok(pairs)
    }

    /// The plant changes the law of their ends a little. As few as possible are drawn again.
    fn random_pairs(
        &self,
        graph: &Graph,
        classes: &Classes,
        is_near: &[bool],
        seed: u64,
        stop: &Stop,
    ) -> Result<RandomPairs> {
        let (before, now) = (node_chances(&self.classes), node_chances(classes));
        let gains = now
            .iter()
            .zip(&before)
            .map(|(now, before)| (now - before).max(0.0));
        let (gained, random) = (
            WeightedIndex::new(gains),
            &mut stream(seed, "moved ends", 0),
        );
        let mut moved = |end: Node| match &gained {
            Ok(gained) if random.random::<f64>() * before[end as usize] > now[end as usize] => {
                random.sample(gained) as Node
            }
            _ => end,
        };
        let (mut kept, mut stale) = (RandomPairs::new(), Vec::new());
        for &(pair, class) in &self.random {
            let [u, v] = pair.map(&mut moved);
            if [u, v] == pair && !is_near[u as usize] && !is_near[v as usize] {
                kept.push((pair, class));
            } else if u != v {
                stale.push(centre_first(graph, [u, v]));
            }
        }
        stale.sort_unstable();
        let of_stale = self.closeness.of_pairs(graph, &stale, stop)?;
        kept.extend(stale.into_iter().zip(of_stale));
        Ok(kept)
    }
}

/// The `planted` nodes, and those that a search for detours from one of them would expand.
fn near(graph: &Graph, planted: &[Node], closeness: Closeness) -> Vec<bool> {
    let mut seen_from = vec![Node::MAX; graph.node_count()];
    for &start in planted {
        seen_from[start as usize] = start;
        let (mut queue, mut steps, mut next) = (vec![start], graph.degree(start), 0);
        while let Some(&node) = queue.get(next) {
            for &other in graph.neighbors(node) {
                let fits = steps + graph.degree(other) <= closeness.budget;
                if fits && std::mem::replace(&mut seen_from[other as usize], start) != start {
                    steps += graph.degree(other);
                    queue.push(other);
                }
            }
            next += 1;
        }
    }
    seen_from.iter().map(|&start| start != Node::MAX).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample::{gnp_edges, plant};
    use crate::tree::Pattern;

    #[test]
    fn the_pairs_are_nearly_those_of_a_fresh_fit() {
        let stop = &Stop::default();
        for mean_degree in [0.8, 1.5, 6.0] {
            let edges = gnp_edges(20_000, mean_degree / 20_000.0, 1, stop).unwrap();
            let host = &Graph::from_edges(20_000, &edges.concat());
            let path = &Pattern::complete(1, 15);
            let (graph, copy) = &plant(host, path, Placement::Uniform, 2, stop).unwrap();
            let before = Fitted::new(host, 0, stop).unwrap();
            let updated = before
                .with_plant(host, graph, Placement::Uniform, 3, stop)
                .unwrap();
            let fresh = Fitted::new(graph, 3, stop).unwrap();
            let is_planted = |end: &&Node| copy.nodes.contains(end);
            let [ours, theirs] = [&updated, &fresh].map(|null| {
                null.random
                    .iter()
                    .flat_map(|pair| &pair.0)
                    .filter(is_planted)
                    .count() as f64
            });
            assert!((ours - theirs).abs() < 4.0 * (ours + theirs).sqrt());
            assert!(
                copy.half_edges(graph)
                    .all(|e| updated.pairs[e] == fresh.pairs[e])
            );
            let differing = (updated.pairs.iter().zip(&fresh.pairs)).filter(|(a, b)| a != b);
            assert!(differing.count() < graph.edge_count() / 100);
        }
    }
}
