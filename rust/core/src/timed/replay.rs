//! Goes through the rows of one window, and follows the habits of its nodes from row to row.

use serde::{Deserialize, Serialize};

use super::Memory;
use super::exposure::Exposure;
use super::habits::{Contact, Habits, NEVER, State};
use super::rates::Tally;
use super::recall::Pairs;
use crate::graph::{ABSENT, Edge, EdgeTable, Graph};
use crate::util::prefetch::{prefetch, prefetch_whole};
use crate::{Result, Stop};

/// The nodes that are not in a window are counted by a sample of at least this size.
const SAMPLED_NODES: usize = 512;
/// How many rows before its turn a row's nodes are fetched.
const AHEAD: usize = 6;

/// One window. Its table is in the order of time.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub start: i64,
    /// Those of the names of its nodes.
    pub hashes: &'a [u64],
    pub table: &'a EdgeTable,
    pub graph: &'a Graph,
}

/// A row that is no mere repeat, with what was known just before it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Event {
    /// The start of its window, and its row there.
    pub window: i64,
    pub row: u32,
    /// An undirected row is two events, of which one is flipped.
    pub is_flipped: bool,
    pub ends: Edge,
    pub time: i64,
    pub contact: Contact,
    /// Whether the pair is new in this direction, and the row no answer to a new one in the other.
    pub is_first: bool,
    /// The first contacts that its source has made before it in the window.
    pub earlier_firsts: u32,
    pub states: [State; 2],
    /// When the pair was last used, the source last sent, and the target was last seen.
    pub before: [i64; 3],
}

/// The part of the memory that one window touches, as it is after that window.
pub struct Update {
    pub nodes: Vec<Habits>,
    /// Where the memory has each node, if it does.
    pub places: Vec<u32>,
    pub uses: Vec<[i64; 2]>,
    pub tally: Tally,
    /// The first contacts of each node, as source and as target.
    pub firsts: Vec<[u32; 2]>,
}

impl Memory {
    /// Shows each event to `is_attack`. One for which that holds leaves no trace.
    pub(super) fn replay(
        &self,
        rows: Rows,
        pairs: &Pairs,
        is_attack: impl FnMut(&Event) -> bool,
        stop: &Stop,
    ) -> Result<Update> {
        match rows.table.is_directed {
            true => self.replay_ways::<1>(rows, pairs, is_attack, stop),
            false => self.replay_ways::<2>(rows, pairs, is_attack, stop),
        }
    }

    /// Each row counts in so many directions.
    fn replay_ways<const WAYS: usize>(
        &self,
        rows: Rows,
        pairs: &Pairs,
        mut is_attack: impl FnMut(&Event) -> bool,
        stop: &Stop,
    ) -> Result<Update> {
        let (clock, horizon) = (&self.clock, self.horizon());
        let habits = |node: Option<&Habits>| match node {
            Some(node) if node.last_seen() >= horizon => *node,
            _ => Habits::default(),
        };
        let (places, mut nodes) = self.nodes.look_up(rows.hashes, habits);
        let (mut tally, mut exposure) = (Tally::default(), Exposure::new(self.clock));
        let (mut uses, mut firsts) = (pairs.uses.clone(), vec![[0; 2]; nodes.len()]);
        let timed_ends = rows.table.ends.iter().zip(&rows.table.times);
        for (row, ((&[u, v], &time), &pair)) in
            (0..).zip(timed_ends.zip(&rows.table.pairs().of_row))
        {
            stop.check()?;
            for &end in rows
                .table
                .ends
                .get(row as usize + AHEAD)
                .into_iter()
                .flatten()
            {
                prefetch_whole(&nodes[end as usize]);
                prefetch(&firsts, end as usize);
                prefetch(rows.hashes, end as usize);
            }
            let used = &mut uses[pair as usize];
            let side = usize::from(rows.hashes[u as usize] > rows.hashes[v as usize]);
            let ways = &[([u, v], side), ([v, u], 1 - side)][..WAYS];
            let mut events = [None; WAYS];
            for (event, &(ends, side)) in events.iter_mut().zip(ways) {
                let [source, target] = [&nodes[ends[0] as usize], &nodes[ends[1] as usize]];
                let contact = clock.contact([used[side], used[1 - side]], target, time);
                *event = contact.map(|contact| Event {
                    window: rows.start,
                    row,
                    is_flipped: ends[0] != u,
                    ends,
                    time,
                    contact,
                    is_first: used[side] == NEVER
                        && (used[1 - side] == NEVER || pairs.uses[pair as usize] != [NEVER; 2]),
                    earlier_firsts: firsts[ends[0] as usize][0],
                    states: [clock.state(source, time), clock.state(target, time)],
                    before: [used[0].max(used[1]), source.last[0], target.last_seen()],
                });
            }
            if events.iter().flatten().any(&mut is_attack) {
                continue;
            }
            for end in [u, v] {
                let node = &nodes[end as usize];
                exposure.add(node, node.last_seen().max(rows.start), time, 1);
            }
            for (event, &(ends, side)) in events.iter().zip(ways) {
                used[side] = time;
                if let Some(event) = event {
                    tally.count(event.states, event.contact);
                }
                let is_first = event.as_ref().is_some_and(|event| event.is_first);
                for (role, end) in ends.into_iter().enumerate() {
                    clock.note(&mut nodes[end as usize], role, time, event.is_some());
                    firsts[end as usize][role] += u32::from(is_first);
                }
            }
        }
        let until_the_end = || {
            for node in &nodes {
                let from = node.last_seen().max(rows.start);
                exposure.add(node, from, rows.start + clock.window, 1);
            }
        };
        let ((), absent) = rayon::join(until_the_end, || self.absent(rows.start, &places));
        tally.expose(exposure.plus(&absent));
        Ok(Update {
            nodes,
            places,
            uses,
            tally,
            firsts,
        })
    }

    /// The time that the nodes which are not at these `places` spend in each state, in one window.
    fn absent(&self, start: i64, places: &[u32]) -> Exposure {
        let known = self.nodes.len() as u32;
        let stride = known
            .div_ceil(SAMPLED_NODES.max(places.len()) as u32)
            .max(1);
        let first = (self.learned % stride as usize) as u32;
        let mut sample: Vec<u32> = (first..known).step_by(stride as usize).collect();
        for &place in places {
            if let Some(sampled) = sample.get_mut((place / stride) as usize) {
                *sampled = if *sampled == place { ABSENT } else { *sampled };
            }
        }
        sample.retain(|&place| place != ABSENT);
        let (mut exposure, horizon) = (Exposure::new(self.clock), self.horizon());
        for at in 0..sample.len() {
            self.nodes.prefetch(&sample, at);
            let node = &self.nodes[sample[at]];
            if node.last_seen() >= horizon {
                exposure.add(node, start, start + self.clock.window, stride.into());
            }
        }
        exposure
    }
}
