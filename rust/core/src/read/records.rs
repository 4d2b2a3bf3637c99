//! The stream of records in a table, read block by block on all threads.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::Serialize;

use super::blocks::{Block, Blocks};
use super::rows::read_block;
use super::{Layout, Source};
use crate::graph::check_listed;
use crate::{Result, Stop};

/// One edge or event. Every name is UTF-8 and not empty.
pub struct Record<'a> {
    pub source: &'a [u8],
    pub target: &'a [u8],
    pub layer: Option<&'a [u8]>,
    pub weight: Option<&'a [u8]>,
    /// Empty unless the layout has times.
    pub time: &'a [u8],
    /// The whole row, and in a layout with times its line.
    pub text: &'a [u8],
    pub line: usize,
}

/// Takes the records of one block after another. Each thread has its own.
pub trait Sink {
    type Block: Send;

    /// An error makes the record's row a bad one.
    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String>;
    fn isolated(&mut self, _name: &[u8]) {}
    fn end_block(&mut self) -> Result<Self::Block>;

    /// A sink may take simple rows straight from the start of `text`, each as one record.
    /// It returns their length and their number.
    fn shortcut(&mut self, _text: &[u8]) -> (usize, usize) {
        (0, 0)
    }
}

/// What a text held. The caller must look at `bad_rows`: the reading may have ended at one.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Tally {
    pub records: usize,
    pub comments: usize,
    /// Comments such as `#cats #dogs`, which would pass for records.
    pub record_like_comments: usize,
    /// The largest count in a `# Nodes:` line, and whether the line was as treefind writes it.
    pub declared_nodes: Option<(usize, bool)>,
    /// Each header that was declared further down, with its line.
    pub declared_headers: Vec<(usize, Vec<String>)>,
    pub rows_without_node: usize,
    pub bad_rows: usize,
    /// The first bad row: its line, its start, and what is wrong with it.
    pub fault: Option<(usize, String, String)>,
    /// Whether the bad rows are a few at the very end, as those of a footer are.
    pub ends_in_faults: bool,
}

impl Tally {
    const FOOTER_ROWS: usize = 12;

    pub(super) fn add_records(&mut self, records: usize) {
        self.records += records;
        self.ends_in_faults &= records == 0;
    }

    /// Adds the tally of the text that follows.
    pub(super) fn add(&mut self, later: Self) {
        self.add_records(later.records);
        self.comments += later.comments;
        self.record_like_comments += later.record_like_comments;
        self.declared_nodes = self.declared_nodes.max(later.declared_nodes);
        self.rows_without_node += later.rows_without_node;
        self.bad_rows += later.bad_rows;
        if self.fault.is_none() {
            (self.fault, self.ends_in_faults) = (later.fault, later.ends_in_faults);
        }
        self.ends_in_faults &= self.bad_rows <= Self::FOOTER_ROWS;
    }

    /// Whether there is no point in reading on.
    pub(super) fn has_failed(&self, layout: &Layout) -> bool {
        self.bad_rows > 0 && !self.ends_in_faults && !layout.skips_bad_rows
    }
}

/// Passes every record to a sink, and what the sinks made of each block to `gather`, in file order.
pub fn stream<S: Sink>(
    source: &mut Source,
    layout: &Layout,
    new_sink: impl Fn() -> S + Sync + Send,
    mut gather: impl FnMut(S::Block) + Send,
    stop: &Stop,
) -> Result<Tally> {
    let mut total = Tally::default();
    // A block that is ready before its turn waits. The error is `None` at a bad row.
    let (mut ready, mut turn) = (HashMap::new(), 0);
    let take = Mutex::new(|index: usize, outcome: Result<(S::Block, Tally)>| {
        ready.insert(index, outcome);
        while let Some(outcome) = ready.remove(&turn) {
            let (block, tally) = outcome.map_err(Some)?;
            total.add(tally);
            if total.has_failed(layout) {
                return Err(None);
            }
            check_listed(total.records).map_err(Some)?;
            gather(block);
            turn += 1;
        }
        Ok(())
    });
    let read = |sink: &mut S, block: Block| {
        let tally = read_block(&block, sink);
        Ok((sink.end_block()?, tally))
    };
    let mut blocks = Blocks::new(layout);
    let ending = std::iter::from_fn(|| blocks.next(source, stop).transpose())
        .enumerate()
        .par_bridge()
        .try_for_each_init(new_sink, |sink, (index, block)| {
            let outcome = block.and_then(|block| read(sink, block));
            take.lock().unwrap_or_else(PoisonError::into_inner)(index, outcome)
        });
    total.declared_headers = blocks.declared;
    ending.err().flatten().map_or(Ok(total), Err)
}
