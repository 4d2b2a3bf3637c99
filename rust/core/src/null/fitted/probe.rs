//! The search behind a pair's class: breadth-first from both ends, with a budget of steps.

use std::hint::select_unpredictable;

use super::closeness::{BRIDGE, DETOUR, FAR, PAIR_CLASSES, PairClass};
use super::tuning::*;
use crate::graph::{Edge, Graph, Node};
use crate::util::prefetch::prefetch;
use crate::{Result, Stop};

/// A look for a common neighbour is cheap, so this many pass for one visit.
const LOOKS_PER_VISIT: usize = 4;
/// What it costs to look at a node and find it too large to expand.
const PASSING_STEPS: usize = 2;
/// How many pairs have their surroundings fetched from memory together.
const BATCH: usize = 16;
/// A smaller graph stays in the cache.
const UNCACHED_NODES: usize = 100_000;

#[derive(Clone, Copy, Default)]
struct Visit {
    stamp: u32,
    /// Its sign changes with each step.
    mass: f32,
}

/// One end of a two-sided breadth-first search.
#[derive(Default)]
struct Side {
    queue: Vec<Node>,
    /// Where the level to expand next starts in `queue`.
    head: usize,
    steps: usize,
    /// Whether a node was passed over, so that running dry proves nothing.
    partial: bool,
}

/// Classifies pairs that share one end, the centre, whose neighbours are marked only once.
pub struct Probe<'a> {
    graph: &'a Graph,
    /// Edge visits that each side may spend on a pair.
    budget: usize,
    /// Those spent on all pairs so far.
    pub spent: usize,
    visits: Vec<Visit>,
    centre: Node,
    centre_stamp: u32,
    /// The last stamp used. A pair takes two, one for each side.
    stamp: u32,
    sides: [Side; 2],
}

impl<'a> Probe<'a> {
    pub fn new(graph: &'a Graph, budget: usize) -> Self {
        let visits = vec![Visit::default(); graph.node_count()];
        Self {
            graph,
            budget,
            spent: 0,
            visits,
            centre: Node::MAX,
            centre_stamp: 0,
            stamp: 0,
            sides: Default::default(),
        }
    }

    /// The class of each pair. Those with the same centre should follow one another.
    pub fn classify_all(&mut self, pairs: &[Edge], stop: &Stop) -> Result<Vec<PairClass>> {
        let mut classes = Vec::with_capacity(pairs.len());
        for batch in pairs.chunks(BATCH) {
            stop.check()?;
            if self.graph.node_count() >= UNCACHED_NODES {
                self.fetch(batch);
            }
            classes.extend(batch.iter().map(|&pair| self.classify(pair)));
        }
        Ok(classes)
    }

    /// Fetches what the first level of each search reads. Each stage needs the one before, so it
    /// is done for the whole batch, and the waits overlap.
    fn fetch(&self, batch: &[Edge]) {
        let (graph, mut last) = (self.graph, self.centre);
        let mut ends = Vec::with_capacity(2 * BATCH);
        for &[centre, other] in batch {
            ends.push(other);
            if std::mem::replace(&mut last, centre) != centre {
                ends.push(centre);
            }
        }
        ends.iter().for_each(|&end| graph.prefetch_neighbors(end));
        let first = |end: Node, count: usize| graph.neighbors(end).iter().take(count).copied();
        for &end in &ends {
            first(end, self.budget).for_each(|node| graph.prefetch_degree(node));
            first(end, LOOKS_PER_VISIT * self.budget)
                .for_each(|node| prefetch(&self.visits, node as usize));
        }
        let (mut expanded, mut count) = (vec![0; ends.len() * self.budget], 0);
        for &end in &ends {
            let mut steps = 0;
            for node in first(end, self.budget) {
                let fits = steps + graph.degree(node) <= self.budget;
                steps += select_unpredictable(fits, graph.degree(node), PASSING_STEPS);
                expanded[count] = node;
                count += usize::from(fits);
            }
        }
        let expanded = &expanded[..count];
        (expanded.iter()).for_each(|&node| graph.prefetch_neighbors(node));
        for &node in expanded {
            (graph.neighbors(node).iter()).for_each(|&next| prefetch(&self.visits, next as usize));
        }
    }

    /// Costs O(budget), plus the centre's degree when it differs from the last call's.
    fn classify(&mut self, [centre, other]: Edge) -> PairClass {
        if self.stamp > u32::MAX - 4 {
            *self = Self::new(self.graph, self.budget);
        }
        if centre != self.centre {
            self.move_to(centre);
        }
        let shared = self.shared_neighbours(other);
        let detours = if shared < TELLING {
            let detours = self.detours(other);
            self.spent += self.sides[0].steps + self.sides[1].steps;
            detours
        } else {
            None
        };
        match detours {
            _ if shared > 0.0 => {
                grade(shared + detours.unwrap_or(0.0).abs(), TRIANGLE_GRADES).min(DETOUR - 1)
            }
            None => BRIDGE,
            Some(0.0) => FAR,
            Some(closeness) => {
                let odd = (DETOUR + 2 * grade(closeness.abs(), DETOUR_GRADES)).min(FAR - 2);
                odd + PairClass::from(closeness > 0.0)
            }
        }
    }

    fn move_to(&mut self, centre: Node) {
        self.stamp += 1;
        (self.centre, self.centre_stamp) = (centre, self.stamp);
        for &node in self.graph.neighbors(centre) {
            self.visits[node as usize] = Visit {
                stamp: self.stamp,
                mass: 1.0,
            };
        }
    }

    fn shared_neighbours(&self, other: Node) -> f32 {
        let neighbors = self.graph.neighbors(other);
        let stride = neighbors
            .len()
            .div_ceil(LOOKS_PER_VISIT * self.budget)
            .max(1);
        let shared = neighbors
            .iter()
            .step_by(stride)
            .filter(|&&node| self.visits[node as usize].stamp == self.centre_stamp);
        shared
            .map(|&node| stride as f32 / self.graph.degree(node) as f32)
            .sum()
    }

    /// The closeness by three edges or more: 0 if no detour was found, and `None` if none exists.
    /// It is below 0 if most of it comes from detours of odd length.
    fn detours(&mut self, other: Node) -> Option<f32> {
        self.stamp += 2;
        for (side, end, rest) in [(0, self.centre, other), (1, other, self.centre)] {
            let neighbors = self.graph.neighbors(end);
            let Side {
                queue,
                head,
                steps,
                partial,
            } = &mut self.sides[side];
            queue.clear();
            let first = &neighbors[..neighbors.len().min(self.budget + 1)];
            queue.extend_from_slice(first);
            if let Ok(at) = first.binary_search(&rest) {
                queue.remove(at);
            }
            queue.truncate(self.budget);
            (*head, *steps, *partial) = (0, 0, neighbors.len() > self.budget);
        }
        for &node in &self.sides[1].queue {
            if self.visits[node as usize].stamp != self.centre_stamp {
                self.visits[node as usize] = Visit {
                    stamp: self.stamp,
                    mass: 1.0,
                };
            }
        }
        for side in [1, 0].into_iter().cycle() {
            let dry = self
                .sides
                .each_ref()
                .map(|side| side.head == side.queue.len());
            if (0..2).any(|side| dry[side] && !self.sides[side].partial) {
                return None;
            }
            if dry == [true; 2] {
                break;
            }
            let closeness = self.expand_level(side, other);
            if closeness != 0.0 {
                return Some(closeness);
            }
        }
        Some(0.0)
    }

    /// Returns the closeness through the places where this level meets the other side.
    fn expand_level(&mut self, side: usize, other: Node) -> f32 {
        let (graph, side_stamp) = (self.graph, self.stamp - 1 + side as u32);
        let Side {
            queue,
            head,
            steps,
            partial,
        } = &mut self.sides[side];
        let level = std::mem::replace(head, queue.len())..queue.len();
        let (mut closeness, mut balance) = (0.0, 0.0);
        for position in level {
            if *steps >= self.budget {
                *partial = true;
                break;
            }
            let neighbors = graph.neighbors(queue[position]);
            if *steps + neighbors.len() > self.budget {
                (*partial, *steps) = (true, *steps + PASSING_STEPS);
                continue;
            }
            *steps += neighbors.len();
            let mass = -self.visits[queue[position] as usize].mass / neighbors.len() as f32;
            for &node in neighbors
                .iter()
                .filter(|&&node| node != self.centre && node != other)
            {
                let visit = &mut self.visits[node as usize];
                let owner = if visit.stamp == self.centre_stamp {
                    self.stamp - 1
                } else {
                    visit.stamp
                };
                if owner < self.stamp - 1 {
                    *visit = Visit {
                        stamp: side_stamp,
                        mass,
                    };
                    queue.push(node);
                    graph.prefetch_degree(node);
                } else if owner != side_stamp {
                    let through = mass * visit.mass / graph.degree(node) as f32;
                    (closeness, balance) = (closeness + through.abs(), balance + through);
                }
            }
        }
        f32::copysign(closeness, balance)
    }
}

/// 0 for a closeness near `first` or above, and one more for each `step` of its logarithm below.
fn grade(closeness: f32, (first, step): (f32, f32)) -> PairClass {
    (-(closeness / first).ln() / step).clamp(0.0, PAIR_CLASSES as f32) as PairClass
}
