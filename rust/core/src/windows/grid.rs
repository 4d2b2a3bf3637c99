//! Cuts a log into windows, each with a graph of its own.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ties::in_causal_order;
use crate::graph::{ABSENT, EdgeTable, Named, Names, Node};
use crate::{Result, Stop};

const DAY: i64 = 86_400_000_000;
/// The first Monday of 1970.
const MONDAY: i64 = 4 * DAY;
/// So many rows at the end of a log confirm a leap of its time.
const BELIEVED_ROWS: usize = 8;
/// Where a window has one in so many of all nodes, a pass over those is quicker than a sort.
const DENSE: usize = 16;
const BATCH_ROWS: usize = 1000;

/// Windows start at the multiples of `step`, and also at those of `length`, which tile the time.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Grid {
    pub length: i64,
    pub step: i64,
}

impl Grid {
    /// The first start that is not before `time`.
    fn start_from(self, time: i64) -> i64 {
        round_up(time, self.length).min(round_up(time, self.step))
    }

    /// How long before the end of one window a row can lie and still be in a later one.
    pub(super) fn overlap(self) -> i64 {
        i64::from(self.step < self.length) * (self.length - 1)
    }

    /// The last end that is not after `time`.
    pub(super) fn last_end(self, time: i64) -> i64 {
        let start = |unit: i64| round_up(time - self.length + 1, unit) - unit;
        start(self.length).max(start(self.step)) + self.length
    }

    /// The first end that is after `time`.
    pub(super) fn end_after(self, time: i64) -> i64 {
        self.start_from(time - self.length + 1) + self.length
    }
}

/// Whole weeks count from a Monday, and all else from midnight.
fn round_up(time: i64, unit: i64) -> i64 {
    let origin = if unit % (7 * DAY) == 0 { MONDAY } else { 0 };
    time + (origin - time).rem_euclid(unit)
}

pub struct Window {
    pub start: i64,
    /// Whether it is one of the windows that follow each other without overlap.
    pub is_tile: bool,
    /// Whether it starts at a multiple of the step.
    pub is_step: bool,
    /// Whether it has a row that no earlier run has saved.
    pub is_new: bool,
    /// The table of its graph has the rows by time, and in an order that the file's does not change.
    pub named: Named,
}

/// The windows that hold an edge, in order. Time without events costs nothing.
#[derive(Clone)]
pub struct Windows {
    pub grid: Grid,
    names: Arc<Names>,
    log: Arc<EdgeTable>,
    /// The log's rows in the order of their times, or none if that is the order they have.
    by_time: Arc<Vec<u32>>,
    ignored: Names,
    /// No window is left that starts before this.
    pub(super) next_start: i64,
    /// For each node of the log, [`ABSENT`] if it is ignored, or else its number in some window.
    numbers: Vec<Node>,
    /// A zero for each node of the log.
    waiting: Vec<Node>,
    /// An earlier run has closed all windows that start before this.
    pub(super) first_start: i64,
    /// The rows that it has left open. They stand first in `log`.
    saved: Option<(Names, Arc<EdgeTable>)>,
    /// Whether a row from before `first_start` has come.
    pub has_passed_rows: bool,
}

impl Windows {
    /// Events at the `ignored` nodes are left out.
    pub fn new(grid: Grid, ignored: Names) -> Self {
        Self {
            grid,
            names: Arc::default(),
            log: Arc::default(),
            by_time: Arc::default(),
            ignored,
            next_start: i64::MIN,
            numbers: Vec::new(),
            waiting: Vec::new(),
            first_start: i64::MIN,
            saved: None,
            has_passed_rows: false,
        }
    }

    /// Takes the windows from `log` from now on.
    pub fn load(&mut self, mut names: Names, mut log: Arc<EdgeTable>) {
        self.has_passed_rows |=
            self.first_start > i64::MIN && log.times.iter().any(|&time| time < self.first_start);
        if let Some((saved_names, saved)) = &self.saved {
            let all = Names::new(saved_names.iter().chain(names.iter()).collect());
            let numbers = [saved_names, &names].map(|names| names.positions_in(&all));
            let mut joined =
                EdgeTable::joined([(&**saved, &numbers[0][..]), (&*log, &numbers[1][..])]);
            joined.is_directed = saved.is_directed;
            (names, log) = (all, joined.into());
        }
        let ignored = names.positions_in(&self.ignored).into_iter();
        self.numbers = ignored
            .map(|at| if at == ABSENT { 0 } else { ABSENT })
            .collect();
        self.waiting = vec![0; names.len()];
        let mut by_time = Vec::new();
        if !log.times.is_sorted() {
            by_time.extend(0..log.times.len() as u32);
            by_time.par_sort_unstable_by_key(|&row| log.times[row as usize]);
        }
        (self.names, self.log, self.by_time) = (names.into(), log, by_time.into());
    }

    /// Goes on from an earlier run, whose windows from `start` on hold these rows.
    pub fn resume(&mut self, start: i64, names: Names, saved: Arc<EdgeTable>) {
        let (present, log) = (
            std::mem::take(&mut self.names),
            std::mem::take(&mut self.log),
        );
        self.first_start = start;
        self.saved = (!saved.ends.is_empty()).then_some((names, saved));
        self.load(Arc::unwrap_or_clone(present), log);
    }

    /// The time that the log has reached. It does not follow a leap that a few rows make, or one
    /// into the future as seen from `now`: a wrong date would close every window up to it.
    pub fn reached(&self, now: i64) -> Option<i64> {
        let mut times = self
            .rows(i64::MIN..i64::MAX)
            .rev()
            .map(|row| self.log.times[row]);
        let mut later = times.next()?;
        let mut reached = later;
        for (time, rows_after) in times.zip(1..) {
            if rows_after >= BELIEVED_ROWS && later <= now {
                break;
            }
            if later - time > 2 * self.grid.length {
                reached = time;
            }
            later = time;
        }
        Some(reached)
    }

    /// The log's rows in this span of time, the earliest first.
    fn rows(&self, span: Range<i64>) -> impl DoubleEndedIterator<Item = usize> + '_ {
        let (times, by_time) = (&self.log.times, &self.by_time);
        let [first, end] = [span.start, span.end].map(|limit| match by_time.is_empty() {
            true => times.partition_point(|&time| time < limit),
            false => by_time.partition_point(|&row| times[row as usize] < limit),
        });
        (first..end).map(|rank| by_time.get(rank).map_or(rank, |&row| row as usize))
    }

    /// The next window that has ended by `now`.
    pub fn next_before(&mut self, now: i64, stop: &Stop) -> Result<Option<Window>> {
        let Grid { length, .. } = self.grid;
        self.next_start = self.next_start.max(self.first_start);
        loop {
            stop.check()?;
            let Some(first) = self.rows(self.next_start..i64::MAX).next() else {
                return Ok(None);
            };
            let earliest = self.log.times[first] - length + 1;
            let start = self.grid.start_from(self.next_start.max(earliest));
            if start + length > now {
                return Ok(None);
            }
            self.next_start = start + 1;
            if let Some(window) = self.window(start, stop)? {
                return Ok(Some(window));
            }
        }
    }

    /// The next windows of a whole log: enough to be worth a task, and none once it is over.
    pub fn next_batch(&mut self, stop: &Stop) -> Result<VecDeque<Window>> {
        let (mut batch, mut rows) = (VecDeque::new(), 0);
        while rows < BATCH_ROWS
            && let Some(window) = self.next_before(i64::MAX, stop)?
        {
            rows += window.named.listed;
            batch.push_back(window);
        }
        Ok(batch)
    }

    fn window(&mut self, start: i64, stop: &Stop) -> Result<Option<Window>> {
        let log = &self.log;
        let is_kept = |&end: &Node| self.numbers[end as usize] != ABSENT;
        let mut rows: Vec<usize> = self.rows(start..start + self.grid.length).collect();
        if !self.ignored.is_empty() {
            rows.retain(|&row| log.ends[row].iter().all(is_kept));
        }
        let all = rows.len();
        // A node that only talks to itself is not in the window.
        rows.retain(|&row| log.ends[row][0] != log.ends[row][1]);
        if rows.is_empty() {
            return Ok(None);
        }
        for ties in rows.chunk_by_mut(|&a, &b| log.times[a] == log.times[b]) {
            ties.sort_unstable_by_key(|&row| (log.ends[row], row));
        }
        let loops = all - rows.len();
        // A file that is fed again brings the saved rows again, and each of them cancels one twin.
        let saved = self.saved.as_ref().map_or(0, |saved| saved.1.ends.len());
        if rows.iter().any(|&row| row < saved) {
            let twins =
                rows.chunk_by(|&a, &b| (log.times[a], log.ends[a]) == (log.times[b], log.ends[b]));
            let once = twins.flat_map(|twins| {
                let (old, new) = twins.split_at(twins.partition_point(|&row| row < saved));
                old.iter().chain(new.iter().skip(old.len()))
            });
            rows = once.copied().collect();
        }
        let ties = rows.chunk_by_mut(|&a, &b| log.times[a] == log.times[b]);
        for ties in ties.filter(|ties| ties.len() > 1) {
            in_causal_order(ties, &log.ends, &mut self.waiting);
        }

        let nodes = self.number_nodes(&rows);
        let mut table = EdgeTable::default();
        table.extend(&self.log, rows.iter().copied(), |end| {
            self.numbers[end as usize]
        });
        // Every test needs these, and here they are made while the window before is being judged.
        table.pairs();
        self.names.hashes();
        Ok(Some(Window {
            start,
            is_tile: round_up(start, self.grid.length) == start,
            is_step: round_up(start, self.grid.step) == start,
            is_new: rows.iter().any(|&row| row >= saved),
            named: Named {
                graph: table.into_graph(nodes.len(), stop)?,
                names: self.names.among(&nodes),
                listed: rows.len() + loops,
                loops,
                layers: Vec::new(),
            },
        }))
    }

    /// The nodes of these rows in ascending order. `numbers` gets their places in that list.
    fn number_nodes(&mut self, rows: &[usize]) -> Vec<Node> {
        // The next free place is written in any case, so that no jump depends on the row.
        let (mut nodes, mut count) = (vec![0; (2 * rows.len()).min(self.names.len()) + 1], 0);
        for end in rows.iter().flat_map(|&row| self.log.ends[row]) {
            nodes[count] = end;
            count += usize::from(std::mem::replace(&mut self.waiting[end as usize], 1) == 0);
        }
        nodes.truncate(count);
        if count > self.names.len() / DENSE {
            count = 0;
            nodes.push(0);
            for (node, &mark) in (0..).zip(&self.waiting) {
                nodes[count] = node;
                count += mark as usize;
            }
            nodes.pop();
        } else {
            nodes.sort_unstable();
        }
        for (number, &node) in (0..).zip(&nodes) {
            (self.numbers[node as usize], self.waiting[node as usize]) = (number, 0);
        }
        nodes
    }
}
