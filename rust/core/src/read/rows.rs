//! From the rows of one block to its records.

use std::borrow::Cow;

use super::blocks::Block;
use super::fields::{Dialect, Line, OPEN_QUOTE, Splitter};
use super::{Layout, Record, Sink, Tally, json};
use crate::graph::NODES_LINE;

/// Gives the records of a block to `sink`.
pub(super) fn read_block(block: &Block, sink: &mut impl Sink) -> Tally {
    let (text, layout) = (&block.text[..], &*block.layout);
    let mut reader = RowReader {
        block,
        splitter: Splitter::new(text, &layout.dialect),
        is_text: str::from_utf8(text).is_ok(),
        tally: Tally::default(),
        last_width: 0,
        is_below_remark: false,
    };
    reader.pass_titles();
    let (length, records) = sink.shortcut(&text[reader.splitter.at..]);
    reader.splitter.at += length;
    reader.tally.records = records;
    // The shortcut takes only pairs.
    reader.last_width = if records > 0 { 2 } else { 0 };
    while !reader.splitter.is_done() && !reader.tally.has_failed(layout) {
        let start = reader.splitter.at;
        if let Err(cause) = reader.row(sink) {
            reader.count_bad_row(start, cause);
        }
    }
    reader.tally
}

struct RowReader<'a> {
    block: &'a Block,
    splitter: Splitter<'a>,
    is_text: bool,
    tally: Tally,
    /// The fields of the last row that gave a record.
    last_width: usize,
    /// Whether a bad row of one field, such as `Summary`, has come since.
    is_below_remark: bool,
}

impl RowReader<'_> {
    fn pass_titles(&mut self) {
        let layout = &self.block.layout;
        for _ in (self.block.before..layout.skip).take(self.block.text.len()) {
            let line = self.splitter.raw_line().trim_ascii_start();
            let mut marks = layout.dialect.comments.iter();
            if marks.any(|mark| line.starts_with(mark.as_bytes())) {
                self.count_comment(line);
            }
        }
    }

    fn line(&mut self, at: usize) -> usize {
        self.block.before + self.splitter.lines_before(at) + 1
    }

    fn count_comment(&mut self, comment: &[u8]) {
        self.tally.comments += 1;
        self.tally.declared_nodes = self.tally.declared_nodes.max(declared_nodes(comment));
    }

    #[cold]
    fn count_bad_row(&mut self, start: usize, cause: String) {
        self.is_below_remark |= self.splitter.fields.len() == 1;
        let text = &self.block.text[start..self.splitter.at.min(start + 200)];
        let fault = (
            self.line(start),
            String::from_utf8_lossy(text).into(),
            cause,
        );
        self.tally.add(Tally {
            bad_rows: 1,
            fault: Some(fault),
            ends_in_faults: true,
            ..Tally::default()
        });
    }

    /// Moves past one row, and says what is wrong with it.
    #[inline]
    fn row(&mut self, sink: &mut impl Sink) -> Result<(), String> {
        let (start, layout) = (self.splitter.at, &*self.block.layout);
        let line = match layout.columns.time.is_empty() {
            true => 0,
            false => self.line(start),
        };
        if layout.is_json {
            match self.splitter.raw_line().trim_ascii() {
                [] => return Ok(()),
                line => self.splitter.fields = json::fields(line, &layout.header)?,
            }
            return self.emit(start, line, sink);
        }
        match self.splitter.line().map_err(|_| OPEN_QUOTE)? {
            Line::Fields if self.splitter.is_blank() => {}
            Line::Fields => self.emit(start, line, sink)?,
            Line::Comment(comment) => {
                self.count_comment(comment);
                self.tally.record_like_comments += usize::from(is_record_like(comment, layout));
            }
            Line::Isolated if self.splitter.fields.len() == 1 => {
                sink.isolated(field(&self.splitter.fields, 0, self.is_text)?);
            }
            Line::Isolated => {}
        }
        Ok(())
    }

    /// Passes on the records of the row that was just split.
    #[inline]
    fn emit(&mut self, start: usize, line: usize, sink: &mut impl Sink) -> Result<(), String> {
        let layout = &*self.block.layout;
        let columns = &layout.columns;
        let fields = &self.splitter.fields[..];
        let get = |column| field(fields, column, self.is_text);
        let is = |column: usize, text: &String| {
            let is_same = |field: &Cow<'_, [u8]>| **field == *text.as_bytes();
            fields.get(column).is_some_and(is_same)
        };
        let is_missing = |column: usize| layout.missing.iter().any(|text| is(column, text));
        let is_headed = |column| (layout.header.get(column)).is_some_and(|name| is(column, name));
        if is_headed(columns.source) && is_headed(columns.target) && !layout.is_json {
            return Ok(());
        }
        if self.is_below_remark && fields.len() < self.last_width {
            return Err("the row is shorter than those above".into());
        }
        let mut targets = columns.target..columns.target + 1;
        if layout.many_targets {
            let filled = fields.iter().rposition(|field| !field.is_empty());
            if filled == Some(columns.source) {
                sink.isolated(get(columns.source)?);
                return Ok(());
            }
            targets.end = targets.end.max(filled.map_or(0, |last| last + 1));
        }
        for target in targets {
            if is_missing(columns.source) || is_missing(target) {
                self.tally.rows_without_node += 1;
                continue;
            }
            let (source, target) = match target == columns.source {
                true => split_relation(get(target)?)?,
                false => (get(columns.source)?, get(target)?),
            };
            if let Some(width) = layout.width.filter(|&width| fields.len() > width) {
                check_extras(fields, width)?;
            }
            let sides = (layout.two_sides)
                .then(|| [[b"left:", source].concat(), [b"right:", target].concat()]);
            let time = match columns.time[..] {
                [] => Cow::Borrowed(&[][..]),
                [time] => Cow::Borrowed(get(time)?),
                [date, time, ..] => Cow::Owned([get(date)?, get(time)?].join(&b' ')),
            };
            sink.record(Record {
                source: sides.as_ref().map_or(source, |sides| &sides[0]),
                target: sides.as_ref().map_or(target, |sides| &sides[1]),
                layer: columns.layer.map(get).transpose()?,
                weight: (columns.weight).map(|at| fields.get(at).map_or(&[][..], |field| field)),
                time: &time,
                text: &self.block.text[start..self.splitter.at],
                line,
            })?;
            self.tally.add_records(1);
            (self.last_width, self.is_below_remark) = (fields.len(), false);
        }
        Ok(())
    }
}

#[inline]
fn field<'a>(
    fields: &'a [Cow<'_, [u8]>],
    column: usize,
    is_text: bool,
) -> Result<&'a [u8], String> {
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
            "{} has no column {number}: complete or delete the line, or pass `delimiter`",
            shown(&fields.join(&b' '))
        ),
        Some(field) if field.is_empty() => {
            format!("column {number} is empty: complete or delete the line")
        }
        Some(field) => format!(
            "{} is not UTF-8: pass the file's `encoding`, such as windows-1252",
            shown(field)
        ),
    }
}

/// A weight, networkx's `{...}` or a remark may follow the usual fields.
fn check_extras(fields: &[Cow<'_, [u8]>], width: usize) -> Result<(), String> {
    let is_number = |text: &str| text.replace(',', ".").parse::<f64>().is_ok();
    let mut extras =
        (fields[width..].iter()).take_while(|f| !matches!(f[..], [b'{' | b'#' | b'%', ..]));
    match extras.find(|field| !field.is_empty() && !str::from_utf8(field).is_ok_and(is_number)) {
        None => Ok(()),
        Some(extra) => Err(format!(
            "{} is beyond the {width} columns of the other lines: put quotes around a name that \
             holds the separator, or pass `delimiter`, or the numbers of `source` and `target`",
            shown(extra)
        )),
    }
}

#[cold]
fn split_relation(field: &[u8]) -> Result<(&[u8], &[u8]), String> {
    let parts = str::from_utf8(field).ok().and_then(|text| {
        let (source, rest) = text.split_once(" (")?;
        Some((source, rest.split_once(") ")?.1))
    });
    // A second bracket would leave open where a name ends.
    let is_name = |name: &str| !name.is_empty() && !name.contains('(');
    match parts {
        Some((source, target)) if is_name(source) && is_name(target) => {
            Ok((source.as_bytes(), target.as_bytes()))
        }
        _ => Err(format!(
            "{} is not of the form `a (relation) b`: export the network as SIF",
            shown(field)
        )),
    }
}

pub(super) fn shown(text: &[u8]) -> String {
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
