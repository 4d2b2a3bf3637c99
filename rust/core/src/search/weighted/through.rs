//! The heaviest tree through each edge, by non-backtracking max-product. It may use a node twice.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use super::scale::{MOST_EDGES, Scale};
use crate::graph::{Edge, Node};
use crate::util::select::first_by;
use crate::{Result, Stop};

/// With rivals, a message keeps this share of its last value, or those on a cycle would swing.
const DAMPING: f32 = 0.3;

/// Any number of disjoint trees may stand. A node then counts only for what it weighs beyond its
/// use in another tree.
#[derive(Clone, Copy)]
pub struct Rivals {
    /// What each tree gains.
    pub bonus: f32,
    /// What is taken to lie behind each node before the first step.
    pub head_start: f32,
}

/// An edge from parent to child.
#[derive(Clone, Copy)]
pub struct RankedEdge {
    pub weight: f32,
    pub half_edge: u32,
    pub ends: Edge,
}

impl RankedEdge {
    pub fn heavier(&self, other: &Self) -> Ordering {
        (other.weight.total_cmp(&self.weight)).then(self.half_edge.cmp(&other.half_edge))
    }
}

/// For each half-edge, the most that its source weighs with what lies behind it.
pub struct Through<'a> {
    scale: &'a Scale<'a>,
    /// With the source's descendants.
    below: Vec<f32>,
    /// With its ancestors, if direction tells those apart.
    above: Option<Vec<f32>>,
}

impl<'a> Through<'a> {
    /// An edge sees so many `steps` on either side.
    pub fn new(
        scale: &'a Scale,
        steps: usize,
        rivals: Option<Rivals>,
        stop: &Stop,
    ) -> Result<Self> {
        let behind = |is_upward| {
            let pass = Pass {
                scale,
                is_upward,
                rivals,
            };
            pass.repeated(steps, stop)
        };
        Ok(Self {
            scale,
            below: behind(false)?,
            above: scale.is_one_way.then(|| behind(true)).transpose()?,
        })
    }

    /// The `count` heaviest edges, in that order.
    pub fn heaviest(&self, count: usize) -> Vec<RankedEdge> {
        let (graph, is_one_way) = (self.scale.graph, self.scale.is_one_way);
        let in_share = |runs: &[Range<Node>]| {
            let (mut held, mut least) = (Vec::new(), f32::MIN);
            for nodes in runs {
                let weights = self.weights(graph.half_edges_of(nodes.clone()));
                for ((e, source), weight) in graph.half_edges_from(nodes.clone()).zip(weights) {
                    if weight >= least && (is_one_way || source < graph.target(e)) {
                        held.push(RankedEdge {
                            weight,
                            half_edge: e as u32,
                            ends: [source, graph.target(e)],
                        });
                    }
                }
                if held.len() > 2 * count {
                    least = held
                        .select_nth_unstable_by(count, RankedEdge::heavier)
                        .1
                        .weight;
                    held.truncate(count);
                }
            }
            held
        };
        let runs: Vec<_> = graph.runs().collect();
        let share = runs.len().div_ceil(rayon::current_num_threads()).max(1);
        let held: Vec<RankedEdge> = runs.par_chunks(share).flat_map_iter(in_share).collect();
        first_by(held.into_iter(), count, RankedEdge::heavier)
    }

    fn weights(&self, half_edges: Range<usize>) -> Vec<f32> {
        let above = &self.above.as_ref().unwrap_or(&self.below)[half_edges.clone()];
        let twins = &self.scale.graph.reverse()[half_edges.clone()];
        let weight = |((e, above), &twin): ((usize, &f32), &u32)| {
            self.scale.weights.edge(e) as f32 + above + self.below[twin as usize]
        };
        half_edges.zip(above).zip(twins).map(weight).collect()
    }

    /// The edge's weight if what lies beyond each end adds no more than `most`.
    pub fn capped(&self, edge: &RankedEdge, most: f32) -> f32 {
        let e = edge.half_edge as usize;
        let above = self.above.as_ref().unwrap_or(&self.below)[e];
        let below = self.below[self.scale.graph.reverse()[e] as usize];
        let capped = |side: f32, end| side.min(self.scale.node(end, true, 0) as f32 + most);
        self.scale.weights.edge(e) as f32
            + capped(above, edge.ends[0])
            + capped(below, edge.ends[1])
    }
}

#[derive(Clone, Copy)]
struct Pass<'a> {
    scale: &'a Scale<'a>,
    is_upward: bool,
    rivals: Option<Rivals>,
}

impl Pass<'_> {
    fn repeated(self, steps: usize, stop: &Stop) -> Result<Vec<f32>> {
        let graph = self.scale.graph;
        let mut last = vec![0.0; 2 * graph.edge_count()];
        let mut next = last.clone();
        for step in 0..=steps {
            let mut rest = &mut next[..];
            let with_room = |nodes: Range<Node>| {
                let count = graph.half_edges_of(nodes.clone()).len();
                (nodes, rest.split_off_mut(..count).unwrap_or_default())
            };
            let runs: Vec<_> = graph.runs().map(with_room).collect();
            runs.into_par_iter().try_for_each(|(nodes, behind)| {
                self.step(nodes, (step > 0).then_some(&last), behind);
                stop.check()
            })?;
            match self.rivals {
                None => {}
                Some(rivals) if step == 0 => {
                    next.iter_mut().for_each(|next| *next += rivals.head_start)
                }
                Some(_) => (next.iter_mut().zip(&last))
                    .filter(|both| both.1.is_finite())
                    .for_each(|(next, last)| *next = (1.0 - DAMPING) * *next + DAMPING * last),
            }
            std::mem::swap(&mut last, &mut next);
        }
        Ok(last)
    }

    /// Fills `behind`, which holds the half-edges of these nodes. Without `last`, each is a leaf.
    fn step(self, nodes: Range<Node>, last: Option<&[f32]>, mut behind: &mut [f32]) {
        let Scale { graph, weights, .. } = self.scale;
        let first = graph.half_edges(nodes.start).start;
        // In a loop of their own, the waits for memory overlap.
        let twins = (first..).zip(&graph.reverse()[first..]);
        for (branch, (e, &twin)) in behind.iter_mut().zip(twins) {
            let edge = weights.edge(if self.is_upward { twin as usize } else { e });
            *branch = edge as f32 + last.map_or(f32::NEG_INFINITY, |last| last[twin as usize]);
        }
        for node in nodes {
            let at_node = behind.split_off_mut(..graph.degree(node));
            self.answer(node, at_node.unwrap_or_default());
        }
    }

    /// Turns each of a node's `branches` into the node's weight with the best of the others.
    fn answer(self, node: Node, branches: &mut [f32]) {
        let children = if self.is_upward {
            1
        } else {
            self.scale.most_children()
        };
        let (mut best, mut held) = ([(f32::NEG_INFINITY, 0); MOST_EDGES + 1], 0);
        for (place, &branch) in branches.iter().enumerate() {
            if branch > best[children + 1].0 {
                let mut at = held.min(children + 1);
                while at > 0 && best[at - 1].0 < branch {
                    best[at] = best[at - 1];
                    at -= 1;
                }
                (best[at], held) = ((branch, place), (held + 1).min(children + 2));
            }
        }
        let (factors, best) = (self.scale.factors_of(node), &best[..held]);
        let mut answers = factors.without_each(true, children, best);
        if let Some(Rivals { bonus, .. }) = self.rivals {
            let as_top = factors.without_each(false, children + 1, best);
            (answers.iter_mut().zip(as_top))
                .for_each(|(answer, top)| *answer -= (top + bonus).max(0.0));
        }
        branches.fill(answers[held]);
        (best.iter().zip(answers)).for_each(|(&(_, place), answer)| branches[place] = answer);
    }
}
