//! The stream of records in a table, read block by block on all threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::fields::{Dialect, Fault, count_lines};
use super::rows::read_block;
use super::{MAX_LINE, Source};
use crate::graph::check_listed;
use crate::{Error, Result, Stop};

/// Positions of fields, counted from 0.
/// If source and target are one field, it holds `a (relation) b`.
#[derive(Debug, Clone, Copy)]
pub struct Columns {
    pub source: usize,
    pub target: usize,
    pub time: Option<usize>,
    pub layer: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub dialect: Dialect,
    pub columns: Columns,
    /// Lines to pass over at the start: titles and the header.
    pub skip: usize,
    /// What the header calls source and target. Joined files repeat it further down.
    pub header: Option<[String; 2]>,
    /// Text beyond this many fields shows that a name was split, and is refused.
    pub width: Option<usize>,
    /// As in SIF: every field from the target on is a target, and a node may stand alone.
    pub many_targets: bool,
    /// Sources and targets are numbered apart, as in a bipartite file of KONECT.
    pub two_sides: bool,
    /// If there are any, each line is a JSON object, and these keys are its fields.
    pub keys: Vec<String>,
}

/// One edge or event. Every field is UTF-8 and not empty.
pub struct Record<'a> {
    pub source: &'a [u8],
    pub target: &'a [u8],
    pub time: Option<&'a [u8]>,
    pub layer: Option<&'a [u8]>,
}

/// Takes the records of one block after another. Each thread has its own.
pub trait Sink {
    type Block: Send;

    /// An error is reported with the record's line.
    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String>;
    fn isolated(&mut self, name: &[u8]);
    fn end_block(&mut self) -> Result<Self::Block>;

    /// A sink may take simple rows straight from the start of `text`, each as one record.
    /// It returns their length and their number.
    fn shortcut(&mut self, _text: &[u8]) -> (usize, usize) {
        (0, 0)
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub records: usize,
    pub comments: usize,
    /// Comments such as `#cats #dogs`, which would pass for records.
    pub record_like_comments: usize,
    /// The largest count in a `# Nodes:` line, and whether the line was as treefind writes it.
    pub declared_nodes: Option<(usize, bool)>,
}

/// Passes every record to a sink, and returns what the sinks made of each block, in file order.
pub fn stream<S: Sink>(
    source: &mut Source,
    layout: &Layout,
    new_sink: impl Fn() -> S + Sync + Send,
    stop: &Stop,
) -> Result<(Vec<S::Block>, Tally)> {
    let (failed, records) = (AtomicBool::new(false), AtomicUsize::new(0));
    let mut lines = 0;
    let blocks = std::iter::from_fn(|| {
        let block = next_block(source, layout, lines, stop).transpose()?;
        let before = lines;
        lines += block.as_deref().map_or(0, count_lines);
        Some((before, block))
    });
    let read = |sink: &mut S, before: usize, text: Vec<u8>| {
        let tally = read_after(before, &text, layout, sink)?;
        check_listed(records.fetch_add(tally.records, Relaxed) + tally.records)?;
        Ok((sink.end_block()?, tally))
    };
    let mut outcomes: Vec<(usize, Result<_>)> = (blocks.take_while(|_| !failed.load(Relaxed)))
        .enumerate()
        .par_bridge()
        .map_init(new_sink, |sink, (index, (before, text))| {
            let outcome = text.and_then(|text| read(sink, before, text));
            failed.fetch_or(outcome.is_err(), Relaxed);
            (index, outcome)
        })
        .collect();
    outcomes.sort_unstable_by_key(|(index, _)| *index);

    let (mut blocks, mut total) = (Vec::new(), Tally::default());
    for (_, outcome) in outcomes {
        let (block, tally) = outcome?;
        blocks.push(block);
        total.records += tally.records;
        total.comments += tally.comments;
        total.record_like_comments += tally.record_like_comments;
        total.declared_nodes = total.declared_nodes.max(tally.declared_nodes);
    }
    Ok((blocks, total))
}

/// Gives `sink` the records of a block that starts after line `before`.
pub(super) fn read_after(
    before: usize,
    text: &[u8],
    layout: &Layout,
    sink: &mut impl Sink,
) -> Result<Tally> {
    let tally = read_block(text, layout, layout.skip.saturating_sub(before), sink);
    tally.map_err(|Fault(at, cause)| {
        let line = before + count_lines(&text[..at]) + 1;
        Error::Input(format!("line {line}: {cause}"))
    })
}

/// The next run of whole rows, which starts after line `before`.
pub(super) fn next_block(
    source: &mut Source,
    layout: &Layout,
    before: usize,
    stop: &Stop,
) -> Result<Option<Vec<u8>>> {
    // Rows that have arrived already must not wait for more.
    let mut is_unread = before == 0 && source.is_live;
    loop {
        let length = if std::mem::take(&mut is_unread) || source.fill(stop)? {
            layout.dialect.whole_rows(&source.buffer)
        } else if source.buffer.is_empty() {
            return Ok(None);
        } else {
            source.buffer.len()
        };
        if length > 0 {
            let rest = source.buffer.split_off(length);
            return Ok(Some(std::mem::replace(&mut source.buffer, rest)));
        }
        if source.buffer.len() > MAX_LINE {
            return Err(Error::Input(format!(
                "line {}: longer than the limit of {} MB, or a quote is opened and not closed",
                before + 1,
                MAX_LINE >> 20
            )));
        }
    }
}
