//! A forest that is likely to hold a plant's edges: those of the heaviest trees, as long as they
//! close no cycle.

use foldhash::{HashMap, HashSet};

use super::scale::Scale;
use super::through::{RankedEdge, Rivals, Through};
use crate::graph::{Edge, Node};
use crate::tree::Embedding;
use crate::{Result, Stop};

/// How many steps an edge sees on either side. To tell plants apart, it must see most of each.
const STEPS: usize = 3;
const STEPS_AMONG_RIVALS: usize = 20;
/// The forest is chosen from this many edges, and one more for so many nodes.
const CANDIDATES: usize = 4_000;
const NODES_PER_CANDIDATE: usize = 4;
/// What lies beyond an end adds at most this to an edge's rank. Or any natural edge between two
/// planted nodes would outrank the planted ones, with the plant on both its sides.
const MOST_BEYOND: f32 = 7.0;

/// A forest for one plant, which holds all of `kept`.
pub fn likely_edges(scale: &Scale, kept: &Embedding, stop: &Stop) -> Result<Vec<Edge>> {
    let through = Through::new(scale, STEPS, None, stop)?;
    let mut ranked = through.heaviest(candidates(scale));
    for edge in &mut ranked {
        edge.weight = through.capped(edge, MOST_BEYOND);
    }
    ranked.sort_unstable_by(RankedEdge::heavier);
    Ok(forest(scale, kept.edges().chain(ends(ranked))))
}

/// A forest for any number of plants, each of which gains `bonus`.
pub fn likely_edges_of_several(scale: &Scale, bonus: f64, stop: &Stop) -> Result<Vec<Edge>> {
    let rivals = Rivals {
        bonus: bonus as f32,
        head_start: 0.0,
    };
    let through = Through::new(scale, STEPS_AMONG_RIVALS, Some(rivals), stop)?;
    Ok(forest(scale, ends(through.heaviest(candidates(scale)))))
}

fn candidates(scale: &Scale) -> usize {
    CANDIDATES + scale.graph.node_count() / NODES_PER_CANDIDATE
}

fn ends(ranked: Vec<RankedEdge>) -> impl Iterator<Item = Edge> {
    ranked.into_iter().map(|edge| edge.ends)
}

/// If direction counts, at most one edge leads into each node.
fn forest(scale: &Scale, edges: impl Iterator<Item = Edge>) -> Vec<Edge> {
    let (mut trees, mut reached) = (Trees::default(), HashSet::default());
    let fits = |&[source, target]: &Edge| {
        let fits = !reached.contains(&target) && trees.join([source, target]);
        reached.extend((fits && scale.is_one_way).then_some(target));
        fits
    };
    edges.filter(fits).collect()
}

/// Union-find over the few nodes that are met.
#[derive(Default)]
struct Trees(HashMap<Node, Node>);

impl Trees {
    /// Whether the ends were apart.
    fn join(&mut self, edge: Edge) -> bool {
        let [u, v] = edge.map(|node| self.root(node));
        u != v && self.0.insert(u, v).is_none()
    }

    fn root(&mut self, mut node: Node) -> Node {
        while let Some(&above) = self.0.get(&node) {
            let further = self.0.get(&above).copied().unwrap_or(above);
            self.0.insert(node, further);
            node = further;
        }
        node
    }
}
