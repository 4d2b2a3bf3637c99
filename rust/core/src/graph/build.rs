//! From lists of edges to compressed rows.
//!
//! Half-edges are dealt into buckets of consecutive nodes, small enough to be sorted in cache.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::ranks::Ranks;
use super::{ABSENT, Edge, Graph, Node};
use crate::{Result, Stop};

const BUCKET_HALVES: usize = 1 << 15;
const MAX_BUCKETS: usize = 1 << 12;
/// The edges of a batch: enough to be worth a task, and few enough for a prompt stop.
pub const BATCH_EDGES: usize = 1 << 16;
const DIGIT_BITS: u32 = 12;

impl Graph {
    /// Builds the graph on `0..nodes`, dropping loops and repeated edges.
    pub fn from_edges(nodes: usize, edges: &[Edge]) -> Self {
        Self::from_batches(nodes, edges.chunks(BATCH_EDGES).collect())
    }

    /// The same, for edges held in several lists. An owned list is freed once it has been used.
    ///
    /// # Complexity
    /// O(nodes + edges) time, whatever the degrees.
    pub fn from_batches<B: AsRef<[Edge]> + Send>(nodes: usize, batches: Vec<B>) -> Self {
        Self::build(nodes, batches, &Stop::default()).expect("nothing can stop it")
    }

    /// Like `from_batches`, for a graph that may take seconds.
    pub fn build<B: AsRef<[Edge]> + Send>(
        nodes: usize,
        batches: Vec<B>,
        stop: &Stop,
    ) -> Result<Self> {
        let listed: usize = batches.iter().map(|batch| batch.as_ref().len()).sum();
        let keys = Keys::new(nodes, listed);
        let dealt: Vec<Dealt> = (batches.into_par_iter())
            .map(|batch| stop.check().map(|()| Dealt::new(batch.as_ref(), keys)))
            .collect::<Result<_>>()?;
        let sizes: Vec<usize> = (0..keys.buckets)
            .map(|bucket| dealt.iter().map(|batch| batch.bucket(bucket).len()).sum())
            .collect();

        let mut offsets = vec![0; nodes + 1];
        let mut targets = vec![0; sizes.iter().sum()];
        let mut rest = targets.as_mut_slice();
        let parts: Vec<_> = (sizes.iter())
            .map(|&size| rest.split_off_mut(..size).expect("the sizes add up"))
            .collect();
        let degrees = offsets[1..].par_chunks_mut(1 << keys.row_bits);
        let kept: Vec<usize> = (parts.into_par_iter().zip(degrees).enumerate())
            .map_init(
                || (Vec::new(), Vec::new()),
                |(halves, spare), (bucket, (targets, degrees))| {
                    stop.check()?;
                    halves.clear();
                    for batch in &dealt {
                        halves.extend_from_slice(batch.bucket(bucket));
                    }
                    radix_sort(halves, spare, keys.row_bits + keys.target_bits);
                    halves.dedup();
                    for (target, &half) in targets.iter_mut().zip(halves.iter()) {
                        *target = keys.target(half);
                        degrees[keys.row(half)] += 1;
                    }
                    Ok(halves.len())
                },
            )
            .collect::<Result<_>>()?;

        let (mut from, mut to) = (0, 0);
        for (size, kept) in sizes.into_iter().zip(kept) {
            if from != to {
                targets.copy_within(from..from + kept, to);
            }
            (from, to) = (from + size, to + kept);
        }
        targets.truncate(to);
        targets.shrink_to_fit();
        Ok(Self::from_degrees(offsets, targets))
    }

    /// The edges of all `graphs`, each under its own new numbers, on `0..nodes`.
    pub fn union(nodes: usize, graphs: &[(&Self, &[Node])], stop: &Stop) -> Result<Self> {
        let batches = graphs.par_iter().map(|(graph, numbers)| {
            let edges = graph
                .edges()
                .map(|edge| edge.map(|end| numbers[end as usize]));
            edges.collect::<Vec<Edge>>()
        });
        Self::build(nodes, batches.collect(), stop)
    }

    /// The graph among `nodes`, which must ascend. Its node `i` is `nodes[i]` here.
    pub fn induced(&self, nodes: &[Node]) -> Self {
        let ranks = Ranks::of(&[nodes], ABSENT);
        self.rows_renumbered(nodes.iter().copied().zip(0..), nodes.len(), |node| {
            ranks.get(node)
        })
    }

    /// Gives node `i` the number `numbers[i]` among `nodes`, or drops it if that is [`ABSENT`].
    /// The numbers must ascend, which keeps the rows sorted.
    pub fn renumbered(&self, nodes: usize, numbers: &[Node]) -> Self {
        let number = |node: Node| Some(numbers[node as usize]).filter(|&number| number != ABSENT);
        let kept = self.nodes().filter_map(|node| Some((node, number(node)?)));
        self.rows_renumbered(kept, nodes, number)
    }

    /// The nodes that are `kept` come with their new numbers.
    fn rows_renumbered(
        &self,
        kept: impl Iterator<Item = (Node, Node)>,
        nodes: usize,
        number: impl Fn(Node) -> Option<Node>,
    ) -> Self {
        let mut degrees = vec![0; nodes + 1];
        let mut targets = Vec::with_capacity(self.targets.len());
        for (node, own) in kept {
            let before = targets.len();
            targets.extend(self.neighbors(node).iter().filter_map(|&v| number(v)));
            degrees[own as usize + 1] = (targets.len() - before) as u32;
        }
        Self::from_degrees(degrees, targets)
    }

    /// The graph without these of its edges. The rows between them are copied whole.
    pub fn without(&self, edges: impl Iterator<Item = Edge>) -> Self {
        let both_ways = edges.flat_map(|[u, v]| [[u, v], [v, u]]);
        let mut gone: Vec<_> = both_ways
            .filter_map(|[u, v]| Some((self.half_edge(u, v)?, u)))
            .collect();
        gone.sort_unstable();
        gone.dedup();
        let degrees = self.nodes().map(|node| self.degree(node) as u32);
        let mut degrees: Vec<u32> = std::iter::once(0).chain(degrees).collect();
        let (mut targets, mut next) = (Vec::with_capacity(self.targets.len()), 0);
        for (half_edge, source) in gone {
            degrees[source as usize + 1] -= 1;
            targets.extend_from_slice(&self.targets[next..half_edge]);
            next = half_edge + 1;
        }
        targets.extend_from_slice(&self.targets[next..]);
        Self {
            largest: self.largest.clone(),
            ..Self::from_degrees(degrees, targets)
        }
    }

    /// `offsets` comes as a zero followed by the degrees.
    fn from_degrees(mut offsets: Vec<u32>, targets: Vec<Node>) -> Self {
        let mut total = 0;
        for offset in &mut offsets {
            total += *offset;
            *offset = total;
        }
        Self {
            offsets,
            targets,
            reverse: OnceLock::new(),
            components: OnceLock::new(),
            largest: OnceLock::new(),
            table: None,
        }
    }
}

/// A half-edge is sorted as one number: its row within the bucket, then its target.
#[derive(Clone, Copy)]
struct Keys {
    buckets: usize,
    row_bits: u32,
    target_bits: u32,
}

impl Keys {
    fn new(nodes: usize, edges: usize) -> Self {
        let wanted = (2 * edges / BUCKET_HALVES).clamp(1, MAX_BUCKETS);
        let rows = nodes.div_ceil(wanted).next_power_of_two();
        Self {
            buckets: nodes.div_ceil(rows),
            row_bits: rows.ilog2(),
            target_bits: nodes.next_power_of_two().ilog2(),
        }
    }

    fn bucket(self, from: Node) -> usize {
        from as usize >> self.row_bits
    }

    fn key(self, from: Node, to: Node) -> u64 {
        (u64::from(from) & ((1 << self.row_bits) - 1)) << self.target_bits | u64::from(to)
    }

    fn row(self, key: u64) -> usize {
        (key >> self.target_bits) as usize
    }

    fn target(self, key: u64) -> Node {
        (key & ((1 << self.target_bits) - 1)) as Node
    }
}

/// The half-edges of one batch, bucket after bucket.
struct Dealt {
    halves: Vec<u64>,
    starts: Vec<u32>,
}

impl Dealt {
    fn new(edges: &[Edge], keys: Keys) -> Self {
        let proper = || edges.iter().filter(|[u, v]| u != v);
        let mut starts = vec![0; keys.buckets + 1];
        for &[u, v] in proper() {
            starts[keys.bucket(u)] += 1;
            starts[keys.bucket(v)] += 1;
        }
        let mut halves = vec![0; to_starts(&mut starts) as usize];
        let mut next = starts.clone();
        for &[u, v] in proper() {
            for (from, to) in [(u, v), (v, u)] {
                let place = &mut next[keys.bucket(from)];
                halves[*place as usize] = keys.key(from, to);
                *place += 1;
            }
        }
        Self { halves, starts }
    }

    fn bucket(&self, bucket: usize) -> &[u64] {
        &self.halves[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}

/// Replaces each count by the sum of those before it, and returns the total.
fn to_starts(counts: &mut [u32]) -> u32 {
    (counts.iter_mut()).fold(0, |total, count| total + std::mem::replace(count, total))
}

fn radix_sort(keys: &mut Vec<u64>, spare: &mut Vec<u64>, bits: u32) {
    spare.resize(keys.len(), 0);
    let width = bits.div_ceil(bits.div_ceil(DIGIT_BITS).max(1)).max(1);
    let mask = ((1 << width) - 1) % (1 << DIGIT_BITS);
    for shift in (0..bits).step_by(width as usize) {
        let digit = |key: u64| (key >> shift) as usize & mask;
        let mut next = [0; 1 << DIGIT_BITS];
        for &key in keys.iter() {
            next[digit(key)] += 1;
        }
        to_starts(&mut next[..=mask]);
        for &key in keys.iter() {
            spare[next[digit(key)] as usize] = key;
            next[digit(key)] += 1;
        }
        std::mem::swap(keys, spare);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::util::random::mix;

    #[test]
    fn rows_hold_each_distinct_neighbour_in_order() {
        for (nodes, count) in [
            (0, 0),
            (1, 3),
            (2, 5),
            (9, 0),
            (300, 90_000),
            (70_001, 150_000),
        ] {
            // Squaring makes hubs of the low numbers.
            let end = |i: u64| ((mix(i) % nodes).pow(2) / nodes + i % 2).min(nodes - 1) as Node;
            let edges: Vec<Edge> = (0..count).map(|i| [end(2 * i), end(2 * i + 1)]).collect();
            let mut rows = vec![BTreeSet::new(); nodes as usize];
            for &[u, v] in edges.iter().filter(|[u, v]| u != v) {
                rows[u as usize].insert(v);
                rows[v as usize].insert(u);
            }
            let graph = Graph::from_edges(nodes as usize, &edges);
            assert_eq!(graph.node_count(), rows.len());
            for (node, row) in graph.nodes().zip(&rows) {
                assert!(graph.neighbors(node).iter().eq(row));
            }
        }
    }

    #[test]
    fn without_some_edges_it_is_the_graph_of_the_others() {
        let all = Vec::from_iter((0..9).flat_map(|u| (0..u).map(move |v| [u, v])));
        for step in 1..8 {
            let is_gone = |[u, v]: &Edge| (3 * u + v) % step == 0;
            let (gone, left): (Vec<Edge>, Vec<Edge>) = all.iter().partition(|edge| is_gone(edge));
            let without = Graph::from_edges(9, &all).without(gone.into_iter());
            assert_eq!(without, Graph::from_edges(9, &left));
        }
    }

    #[test]
    fn a_stop_ends_the_building() {
        let stop = Stop::default();
        stop.request();
        assert!(Graph::build(2, vec![vec![[0, 1]]], &stop).is_err());
    }

    #[test]
    fn renumbering_drops_and_adds_nodes() {
        let graph = Graph::from_edges(4, &[[0, 1], [1, 2], [2, 3], [0, 3]]);
        let expected = Graph::from_edges(6, &[[3, 4], [1, 4]]);
        assert_eq!(graph.renumbered(6, &[1, ABSENT, 3, 4]), expected);
    }
}
