//! Splits text into rows of fields.
//!
//! CSV libraries cannot split at runs of blanks, which is how most edge lists are written.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memrchr2};
use serde::Deserialize;
use wide::u8x16;

use crate::graph::ISOLATED_LINE;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// Where bad rows are skipped, a quote that stays open for more lines than this is a stray one.
const QUOTED_LINES: usize = 200;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dialect {
    /// An ASCII character. `None` splits at any run of spaces and tabs.
    pub delimiter: Option<char>,
    /// A line that starts with one of these is a comment.
    pub comments: Vec<String>,
    /// Whether a quote is a character like any other.
    pub is_unquoted: bool,
}

/// A quote that opens a field and does not close it. The splitter has moved to the next line.
pub(super) struct OpenQuote {
    /// Whether further text could close it.
    may_close: bool,
}

pub(super) const OPEN_QUOTE: &str = "a quote is opened and not closed";

pub(super) enum Line<'a> {
    Fields,
    Comment(&'a [u8]),
    /// The one field is the name of a node without edges.
    Isolated,
}

/// A line's number, counted from 1, and its fields.
pub type Row = (usize, Vec<String>);

pub(super) struct Splitter<'a> {
    text: &'a [u8],
    dialect: &'a Dialect,
    delimiter: Option<u8>,
    /// An offset, and the lines before it.
    counted: (usize, usize),
    /// The last row that is known to hold one end of a line, which is its last byte.
    one_line: Range<usize>,
    line_end: u8,
    pub at: usize,
    pub fields: Vec<Cow<'a, [u8]>>,
}

impl Dialect {
    /// The first `limit` rows that hold anything, without those that leave a quote open.
    pub fn rows(&self, text: &[u8], limit: usize) -> Vec<Row> {
        let mut splitter = Splitter::new(text, self);
        let mut rows = Vec::new();
        while rows.len() < limit && !splitter.is_done() {
            let number = splitter.lines_before(splitter.at) + 1;
            if matches!(splitter.line(), Ok(Line::Fields)) && !splitter.is_blank() {
                let fields = splitter.fields.iter();
                let fields = fields.map(|field| String::from_utf8_lossy(field).into_owned());
                rows.push((number, fields.collect()));
            }
        }
        rows
    }

    /// The length of the longest start of `text` that no further text could change.
    pub(super) fn whole_rows(&self, text: &[u8], skips_bad_rows: bool) -> usize {
        // A final CR may be half of a CRLF.
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let line_start = |text: &[u8]| memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1);
        let text = &text[..line_start(text)];
        // Only a quote can carry a row over the end of a line.
        let mut splitter = Splitter::new(text, self);
        while !self.is_unquoted
            && let Some(quote) = memchr(b'"', &text[splitter.at..])
        {
            let start = splitter.at + line_start(&text[splitter.at..][..quote]);
            splitter.at = start;
            if splitter.line().is_err_and(|quote| quote.may_close)
                && !(skips_bad_rows && count_lines(&text[start..]) > QUOTED_LINES)
            {
                return start;
            }
        }
        text.len()
    }
}

/// Lines end in LF or CRLF, or in a text without those in a bare CR.
fn line_end(text: &[u8]) -> u8 {
    memchr(b'\n', text).map_or(b'\r', |_| b'\n')
}

pub(super) fn count_lines(text: &[u8]) -> usize {
    memchr_iter(line_end(text), text).count()
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a [u8], dialect: &'a Dialect) -> Self {
        Self {
            text,
            dialect,
            delimiter: dialect.delimiter.map(|delimiter| delimiter as u8),
            counted: (0, 0),
            one_line: 0..0,
            line_end: line_end(text),
            at: 0,
            fields: Vec::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The number of lines before an offset, which must not lie before the last one asked for.
    #[inline]
    pub fn lines_before(&mut self, at: usize) -> usize {
        let (from, lines) = &mut self.counted;
        if *from < at && self.one_line == (*from..at) {
            (*from, *lines) = (at, *lines + 1);
        }
        // One search for each line is quicker than a count over its few bytes.
        while *from < at
            && let Some(end) = memchr(self.line_end, &self.text[*from..])
            && *from + end < at
        {
            (*from, *lines) = (*from + end + 1, *lines + 1);
        }
        *lines
    }

    pub fn pass_lines(&mut self, lines: usize) {
        let ends = memchr_iter(self.line_end, self.rest()).take(lines);
        self.at += ends.last().map_or(0, |end| end + 1);
    }

    pub fn is_blank(&self) -> bool {
        self.fields.iter().all(|field| field.is_empty())
    }

    /// Moves past one row, and leaves its fields in `fields`.
    #[inline]
    pub fn line(&mut self) -> Result<Line<'a>, OpenQuote> {
        self.fields.clear();
        // Files joined by `cat` keep their marks.
        if self.rest().starts_with(BYTE_ORDER_MARK) {
            self.at += BYTE_ORDER_MARK.len();
        }
        self.skip_padding();
        let mut kind = Line::Fields;
        let rest = self.rest();
        let opens = |mark: &String| {
            rest.first() == mark.as_bytes().first() && rest.starts_with(mark.as_bytes())
        };
        if self.dialect.comments.iter().any(opens) {
            if !rest.starts_with(ISOLATED_LINE.as_bytes()) {
                return Ok(Line::Comment(self.raw_line()));
            }
            self.at += ISOLATED_LINE.len();
            self.at += usize::from(self.delimiter.is_some() && self.peek() == self.delimiter);
            self.skip_padding();
            kind = Line::Isolated;
        }
        if matches!(kind, Line::Fields) && self.plain_fields().is_some() {
            return Ok(kind);
        }
        self.fields.clear();
        self.any_fields().map(|()| kind)
    }

    /// Splits the rest of a line with a delimiter and no quote, 64 bytes at a time. That is the
    /// usual row of a log, and takes half as long as by `any_fields`.
    #[inline]
    fn plain_fields(&mut self) -> Option<()> {
        let (text, delimiter, mut start) = (self.text, self.delimiter?, self.at);
        for offset in (self.at..).step_by(64) {
            let mut stops = places_of(
                [delimiter, b'\n', b'\r', b'"'],
                text[offset..].first_chunk()?,
            );
            while stops != 0 {
                let end = offset + stops.trailing_zeros() as usize;
                (text[end] != b'"').then_some(())?;
                self.fields.push(Cow::Borrowed(trim(&text[start..end])));
                if text[end] != delimiter {
                    let first = std::mem::replace(&mut self.at, end);
                    self.ends_line();
                    if text[self.at - 1] == self.line_end {
                        self.one_line = first..self.at;
                    }
                    return Some(());
                }
                (start, stops) = (end + 1, stops & (stops - 1));
            }
        }
        None
    }

    #[inline]
    fn any_fields(&mut self) -> Result<(), OpenQuote> {
        while !self.ends_line() {
            let field = self.field()?;
            self.fields.push(field);
            self.skip_padding();
            if self.delimiter.is_some() && self.peek() == self.delimiter {
                self.at += 1;
                self.skip_padding();
                if matches!(self.peek(), None | Some(b'\n' | b'\r')) {
                    self.fields.push(Cow::Borrowed(b""));
                }
            }
        }
        Ok(())
    }

    /// Moves past the rest of the line, and returns it unsplit.
    pub fn raw_line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.at += length;
        self.ends_line();
        &rest[..length]
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    #[inline]
    fn skip_padding(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\t')) && self.peek() != self.delimiter {
            self.at += 1;
        }
    }

    /// Moves past the end of the line, if that is next.
    #[inline]
    fn ends_line(&mut self) -> bool {
        self.at += match self.rest() {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return false,
        };
        true
    }

    #[inline]
    fn ends_field(&self, byte: u8) -> bool {
        match self.delimiter {
            Some(delimiter) => byte == delimiter || matches!(byte, b'\n' | b'\r'),
            None => matches!(byte, b' ' | b'\t' | b'\n' | b'\r'),
        }
    }

    #[inline]
    fn field(&mut self) -> Result<Cow<'a, [u8]>, OpenQuote> {
        let rest = self.rest();
        if rest[0] == b'"'
            && !self.dialect.is_unquoted
            && let Some(field) = self.quoted()?
        {
            return Ok(field);
        }
        let length = self.field_length(rest);
        self.at += length;
        Ok(Cow::Borrowed(trim(&rest[..length])))
    }

    /// Looks at eight bytes at a time for one that could end the field.
    #[inline]
    fn field_length(&self, text: &[u8]) -> usize {
        const ONES: u64 = u64::MAX / 255;
        let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & ONES << 7;
        let delimiter = ONES * u64::from(self.delimiter.unwrap_or(b' '));
        let mut length = 0;
        while let Some(&bytes) = text[length..].first_chunk() {
            let word = u64::from_le_bytes(bytes);
            let stops = below(word, u64::from(b'\r') + 1) | below(word ^ delimiter, 1);
            length += stops.trailing_zeros() as usize / 8;
            if stops != 0 {
                break;
            }
        }
        let tail = text[length..].iter();
        length + tail.take_while(|&&byte| !self.ends_field(byte)).count()
    }

    /// The field in quotes that starts here, or `None` if the quote is part of a name, as in
    /// `"Red" Smith`.
    fn quoted(&mut self) -> Result<Option<Cow<'a, [u8]>>, OpenQuote> {
        let (start, inside) = (self.at, &self.rest()[1..]);
        let left_open = |splitter: &mut Self, may_close: bool| {
            splitter.at = start;
            splitter.raw_line();
            Err(OpenQuote { may_close })
        };
        let (mut length, mut unescaped) = (0, Vec::new());
        loop {
            let Some(quote) = memchr(b'"', &inside[length..]) else {
                return left_open(self, true);
            };
            let is_doubled = inside.get(length + quote + 1) == Some(&b'"');
            if is_doubled || !unescaped.is_empty() {
                unescaped.extend_from_slice(&inside[length..][..quote + usize::from(is_doubled)]);
            }
            length += quote;
            if !is_doubled {
                break;
            }
            length += 2;
        }
        self.at += length + 2;
        if self.delimiter.is_some() {
            self.skip_padding();
        }
        let field = &inside[..length];
        if self.peek().is_none_or(|byte| self.ends_field(byte)) {
            return Ok(Some(match unescaped.is_empty() {
                true => Cow::Borrowed(field),
                false => Cow::Owned(unescaped),
            }));
        }
        if memchr2(b'\n', b'\r', field).is_some() {
            return left_open(self, false);
        }
        self.at = start;
        Ok(None)
    }
}

/// A bit for each of the `bytes`, which is set if it is one of the `marks`.
#[inline]
fn places_of(marks: [u8; 4], bytes: &[u8; 64]) -> u64 {
    let in_part = |&part: &[u8; 16]| {
        let is = |mark| u8x16::new(part).simd_eq(u8x16::splat(mark));
        u64::from((is(marks[0]) | is(marks[1]) | is(marks[2]) | is(marks[3])).to_bitmask())
    };
    (bytes.as_chunks().0.iter().rev()).fold(0, |places, part| places << 16 | in_part(part))
}

#[inline]
fn trim(mut field: &[u8]) -> &[u8] {
    loop {
        field = match field {
            [rest @ .., b' ' | b'\t'] | [b' ' | b'\t', rest @ ..] => rest,
            [rest @ .., a, b] | [a, b, rest @ ..] if [*a, *b] == NO_BREAK_SPACE => rest,
            _ => return field,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::mix;

    #[test]
    fn a_plain_row_has_the_fields_and_the_line_that_any_row_would() {
        let pieces = [
            "a",
            "host-123456789",
            ",",
            ",",
            "\t",
            " ",
            "\u{a0}",
            "\n",
            "\r\n",
            "\r",
            "\"",
        ];
        let mut plain_rows = 0;
        for (seed, delimiter) in (0..900).zip([',', '\t', ' '].into_iter().cycle()) {
            let kinds = pieces.len() as u64 - seed % 4;
            let piece = |at| pieces[(mix(999 * seed + at) % kinds) as usize];
            let text: String = (0..300).map(piece).collect();
            let dialect = Dialect {
                delimiter: Some(delimiter),
                ..Dialect::default()
            };
            let [mut quick, mut slow] = [(); 2].map(|()| Splitter::new(text.as_bytes(), &dialect));
            while !slow.is_done() {
                slow.fields.clear();
                slow.skip_padding();
                assert_eq!(quick.line().is_ok(), slow.any_fields().is_ok());
                assert!(quick.fields == slow.fields || (quick.is_blank() && slow.is_blank()));
                assert_eq!(quick.at, slow.at);
                assert_eq!(quick.lines_before(quick.at), slow.lines_before(slow.at));
                plain_rows += usize::from(quick.one_line.end == quick.at);
            }
        }
        assert!(plain_rows > 10_000);
    }
}
