//! The stream of records in a table, read block by block on all threads.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::fields::{Dialect, Fault, Line, Splitter, count_lines};
use super::{MAX_LINE, Source, json};
use crate::graph::{NODES_LINE, check_listed};
use crate::{Error, Result, Stop};

/// Positions of fields, counted from 0.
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
        let tally = read_block(&text, layout, layout.skip.saturating_sub(before), sink);
        let tally = tally.map_err(|Fault(at, cause)| {
            let line = before + count_lines(&text[..at]) + 1;
            Error::Input(format!("line {line}: {cause}"))
        })?;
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

/// The next run of whole rows, which starts after line `before`.
fn next_block(
    source: &mut Source,
    layout: &Layout,
    before: usize,
    stop: &Stop,
) -> Result<Option<Vec<u8>>> {
    loop {
        let length = if source.fill(stop)? {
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

fn read_block(
    text: &[u8],
    layout: &Layout,
    skip: usize,
    sink: &mut impl Sink,
) -> std::result::Result<Tally, Fault> {
    let is_text = str::from_utf8(text).is_ok();
    let mut splitter = Splitter::new(text, &layout.dialect);
    let mut tally = Tally::default();
    for _ in 0..skip {
        let line = splitter.raw_line().trim_ascii_start();
        let mut marks = layout.dialect.comments.iter();
        if marks.any(|mark| line.starts_with(mark.as_bytes())) {
            tally.comments += 1;
            tally.declared_nodes = tally.declared_nodes.max(declared_nodes(line));
        }
    }
    let (length, records) = sink.shortcut(&text[splitter.at..]);
    (splitter.at, tally.records) = (splitter.at + length, records);
    while !splitter.is_done() {
        let start = splitter.at;
        let fault = |cause| Fault(start, cause);
        if layout.keys.is_empty() {
            match splitter.line()? {
                Line::Fields if splitter.is_blank() => continue,
                Line::Fields => {}
                Line::Comment(comment) => {
                    tally.comments += 1;
                    tally.record_like_comments += usize::from(is_record_like(comment, layout));
                    tally.declared_nodes = tally.declared_nodes.max(declared_nodes(comment));
                    continue;
                }
                Line::Isolated => {
                    if let [name] = &splitter.fields[..] {
                        sink.isolated(
                            field(std::slice::from_ref(name), 0, is_text).map_err(fault)?,
                        );
                    }
                    continue;
                }
            }
        } else {
            match splitter.raw_line().trim_ascii() {
                [] => continue,
                line => splitter.fields = json::fields(line, &layout.keys).map_err(fault)?,
            }
        }
        tally.records += emit(&splitter.fields, layout, is_text, sink).map_err(fault)?;
    }
    Ok(tally)
}

/// Passes on the records of one row, and counts them.
#[inline]
fn emit(
    fields: &[Cow<'_, [u8]>],
    layout: &Layout,
    is_text: bool,
    sink: &mut impl Sink,
) -> std::result::Result<usize, String> {
    let columns = layout.columns;
    let get = |column| field(fields, column, is_text);
    let source = get(columns.source)?;
    let mut targets = columns.target..columns.target + 1;
    if layout.many_targets {
        let filled = fields.iter().rposition(|field| !field.is_empty());
        if filled == Some(columns.source) {
            sink.isolated(source);
            return Ok(0);
        }
        targets.end = targets.end.max(filled.map_or(0, |last| last + 1));
    }
    if let Some([first, second]) = &layout.header
        && source == first.as_bytes()
        && get(columns.target)? == second.as_bytes()
    {
        return Ok(0);
    }
    if let Some(width) = layout.width.filter(|&width| fields.len() > width) {
        check_extras(fields, width)?;
    }
    for target in targets.clone() {
        sink.record(Record {
            source,
            target: get(target)?,
            time: columns.time.map(get).transpose()?,
            layer: columns.layer.map(get).transpose()?,
        })?;
    }
    Ok(targets.len())
}

#[inline]
fn field<'a>(
    fields: &'a [Cow<'_, [u8]>],
    column: usize,
    is_text: bool,
) -> std::result::Result<&'a [u8], String> {
    match fields.get(column) {
        Some(field) if !field.is_empty() && (is_text || str::from_utf8(field).is_ok()) => Ok(field),
        _ => Err(unusable(fields, column)),
    }
}

#[cold]
fn unusable(fields: &[Cow<'_, [u8]>], column: usize) -> String {
    let number = column + 1;
    match fields.get(column) {
        None => format!(
            "{} has no column {number}: complete or delete the line, or pass --delimiter",
            shown(&fields.join(&b' '))
        ),
        Some(field) if field.is_empty() => {
            format!("column {number} is empty: complete or delete the line")
        }
        Some(field) => format!(
            "{} is not UTF-8: pass the file's --encoding, such as windows-1252",
            shown(field)
        ),
    }
}

/// A weight, networkx's `{...}` or a remark may follow the usual fields.
fn check_extras(fields: &[Cow<'_, [u8]>], width: usize) -> std::result::Result<(), String> {
    let is_number = |text: &str| text.replace(',', ".").parse::<f64>().is_ok();
    let mut extras =
        (fields[width..].iter()).take_while(|f| !matches!(f[..], [b'{' | b'#' | b'%', ..]));
    match extras.find(|field| !field.is_empty() && !str::from_utf8(field).is_ok_and(is_number)) {
        None => Ok(()),
        Some(extra) => Err(format!(
            "{} is beyond the {width} columns of the other lines: put quotes around a name that \
             holds the separator, or pass --delimiter, or the numbers of --source and --target",
            shown(extra)
        )),
    }
}

fn shown(text: &[u8]) -> String {
    let text: String = String::from_utf8_lossy(text).chars().take(60).collect();
    format!("{text:?}")
}

fn is_record_like(comment: &[u8], layout: &Layout) -> bool {
    let dialect = Dialect {
        comments: Vec::new(),
        ..layout.dialect
    };
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let has_width = |(_, fields): &super::Row| Some(fields.len()) == layout.width;
    comment.get(1).is_some_and(is_word) && dialect.rows(comment, 1).iter().any(has_width)
}

/// SNAP's line goes on with `Edges:`, and counts only the nodes that have an edge.
fn declared_nodes(comment: &[u8]) -> Option<(usize, bool)> {
    let rest = comment
        .strip_prefix(NODES_LINE.as_bytes())?
        .trim_ascii_start();
    let (count, rest) = rest.split_at(rest.iter().take_while(|b| b.is_ascii_digit()).count());
    let count = str::from_utf8(count)
        .ok()
        .filter(|count| !count.is_empty())?;
    let stands_alone = !rest.iter().any(u8::is_ascii_alphanumeric);
    Some((count.parse().unwrap_or(usize::MAX), stands_alone))
}
