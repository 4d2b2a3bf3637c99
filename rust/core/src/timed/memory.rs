//! What is remembered of the rows of earlier windows, and one more window seen against it.

use std::collections::VecDeque;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::chains::{Manner, Step, candidates};
use super::habits::{Clock, Habits, NEVER};
use super::rates::{Odds, Scales, Tally};
use super::recall::{Pairs, Recalled};
use super::replay::{Event, Rows, Update};
use super::thinning::{LANES, thinned};
use super::tuning::*;
use super::{Attack, Form};
use crate::util::register::Register;
use crate::{Result, Stop};

/// So many of the latest steps are kept for attacks that go on in a later window.
const CARRIED_STEPS: usize = 4000;
/// The tail of the clean scores starts no lower, so a candidate must beat this score.
const FLOOR: f32 = -3.0;

/// Fewer steps than this are not worth sharing among threads.
const BLOCK: usize = 4096;

/// Nodes are known by the hashes of their names.
#[derive(Serialize, Deserialize)]
pub struct Memory {
    pub(super) clock: Clock,
    /// How many windows are kept, and their starts.
    length: usize,
    starts: VecDeque<i64>,
    pub(super) learned: usize,
    pub(super) nodes: Register<Habits>,
    /// When each pair was last used: from its lower hash, and from its higher.
    pub(super) pairs: Register<[i64; 2]>,
    pub(super) tally: Tally,
    /// Steps of the last two windows, with the hashes of their ends.
    pub(super) carried: Vec<(Step, [u64; 2])>,
}

/// One window against the memory.
pub struct Seen {
    pub(super) start: i64,
    /// The carried steps, and then those of the window.
    pub(super) steps: Vec<Step>,
    /// Those of the window's nodes, and then of the nodes that only carried steps have.
    hashes: Register<()>,
    pub(super) scales: Scales,
    pub(super) pairs: Pairs,
    pub(super) update: Update,
    /// The forms that were sought, and what was found: on distinct nodes, and the best first.
    pub(super) forms: Vec<Form>,
    pub(super) seeds: Vec<(Attack, Manner)>,
}

impl Memory {
    /// An empty memory that will keep `length` windows, each `window` microseconds long.
    pub fn new(window: i64, length: usize) -> Self {
        Self {
            clock: Clock::new(window),
            length,
            starts: VecDeque::new(),
            learned: 0,
            nodes: Register::default(),
            pairs: Register::default(),
            tally: Tally::default(),
            carried: Vec::new(),
        }
    }

    /// What happened before this time is forgotten.
    pub(super) fn horizon(&self) -> i64 {
        self.starts.front().copied().unwrap_or(NEVER)
    }

    pub fn carried(&self) -> impl Iterator<Item = &Step> {
        self.carried.iter().map(|(step, _)| step)
    }

    /// `recalled` is for these `rows`. Attacks of these `forms` are sought at once.
    pub fn look(
        &self,
        rows: Rows,
        recalled: Recalled,
        forms: &[Form],
        stop: &Stop,
    ) -> Result<Seen> {
        let Recalled {
            pairs,
            rates,
            hashes,
            mut steps,
        } = recalled;
        let keep = |&event: &Event| {
            let odds = Odds::default();
            steps.push(Step { event, odds });
            false
        };
        let update = self.replay(rows, &pairs, keep, stop)?;
        let scales = Scales::new(rates, &update.tally, self.clock);
        let weigh = |steps: &mut [Step]| {
            (steps.iter_mut()).for_each(|step| step.odds = scales.odds(&step.event));
        };
        steps[self.carried.len()..]
            .par_chunks_mut(BLOCK)
            .for_each(weigh);
        Ok(Seen {
            start: rows.start,
            seeds: self.seeds(rows.start, &steps, hashes.len(), forms, stop)?,
            forms: forms.to_vec(),
            steps,
            hashes,
            scales,
            pairs,
            update,
        })
    }

    /// The attacks of these forms that reach into the window from `start`.
    fn seeds(
        &self,
        start: i64,
        steps: &[Step],
        nodes: usize,
        forms: &[Form],
        stop: &Stop,
    ) -> Result<Vec<(Attack, Manner)>> {
        let of_tempos = |tempos: &[[Manner; STYLES.len()]]| {
            let kept = thinned(steps, nodes, tempos, FLOOR);
            let mut found = Vec::new();
            for (steps, manners) in kept.iter().zip(tempos) {
                for &manner in manners.iter().filter(|_| steps.len() >= FEWEST_SENDERS) {
                    stop.check()?;
                    let attacks = candidates(steps, nodes, &manner, FLOOR);
                    found.extend(attacks.into_iter().map(|attack| (attack, manner)));
                }
            }
            Ok(found)
        };
        let manners: Vec<_> = forms
            .iter()
            .map(|&form| Manner::all(&self.clock, form))
            .collect();
        let groups: Vec<_> = manners.iter().flat_map(|all| all.chunks(LANES)).collect();
        let found: Result<Vec<_>> = groups.into_par_iter().map(of_tempos).collect();
        let mut seeds: Vec<_> = found?.into_iter().flatten().collect();
        seeds.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
        // An attack that is best explained as over keeps its rows, but may come back to its nodes.
        let (mut nodes, mut rows) = (HashSet::default(), HashSet::default());
        seeds.retain(|(seed, _)| {
            let events = || seed.hops.iter().map(|hop| &hop.0.event);
            let is_over = events().all(|event| event.window < start);
            let is_free = |event: &Event| {
                !rows.contains(&(event.window, event.row))
                    && event.ends.iter().all(|end| !nodes.contains(end))
            };
            let is_apart = events().all(is_free);
            if is_apart && is_over {
                rows.extend(events().map(|event| (event.window, event.row)));
            } else if is_apart {
                nodes.extend(events().flat_map(|event| event.ends));
            }
            is_apart && !is_over
        });
        Ok(seeds)
    }

    /// Adds the window that was `seen`. Later attacks may go on from the steps of `open`, which is
    /// the same window, and may hold more of its rows.
    pub fn learn(&mut self, seen: &Seen, open: &Seen) {
        let Update {
            nodes,
            places,
            uses,
            tally,
            firsts,
        } = &seen.update;
        for (at, (node, firsts)) in nodes.iter().zip(firsts).enumerate() {
            let peaks = [0, 1].map(|role| node.peaks[role].max(firsts[role]));
            if node.last_seen() >= seen.start {
                let hash = seen.hashes.key(at as u32);
                *self.nodes.entry(places, at, hash) = Habits { peaks, ..*node };
            }
        }
        for (at, (&key, &uses)) in seen.pairs.keys.iter().zip(uses).enumerate() {
            *self.pairs.entry(&seen.pairs.places, at, key) = uses;
        }
        // In the first window everything is new, which says nothing of the usual rates.
        if self.learned > 0 {
            self.tally.fade_and_add(tally);
        }
        self.learned += 1;

        let named = |step: &Step| (*step, step.event.ends.map(|end| open.hashes.key(end)));
        let is_recent = |step: &&Step| step.event.time >= seen.start - self.clock.window;
        let room = if self.learned < SETTLING {
            0
        } else {
            CARRIED_STEPS
        };
        let latest = &open.steps[open.steps.len().saturating_sub(room)..];
        let recent = latest.iter().rev().take_while(is_recent).count();
        self.carried.clear();
        (self.carried).extend(latest[latest.len() - recent..].iter().map(named));
        self.grow_older(seen.start);
    }

    fn grow_older(&mut self, start: i64) {
        self.starts.push_back(start);
        // What is too old is ignored at once, and cleared away now and then.
        if self.starts.len() > self.length {
            self.starts.pop_front();
            if self.learned.is_multiple_of(self.length.div_ceil(4)) {
                let horizon = self.horizon();
                self.nodes.retain(|node| node.last_seen() >= horizon);
                self.pairs.retain(|used| used[0].max(used[1]) >= horizon);
            }
        }
    }
}
