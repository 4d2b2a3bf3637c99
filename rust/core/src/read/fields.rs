//! Splits text into rows of fields.
//!
//! CSV libraries cannot split at runs of blanks, which is how most edge lists are written.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2, memrchr2};

use crate::graph::ISOLATED_LINE;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

#[derive(Debug, Clone)]
pub struct Dialect {
    /// `None` splits at any run of spaces and tabs.
    pub delimiter: Option<u8>,
    /// A line that starts with one of these is a comment.
    pub comments: Vec<String>,
}

/// What is wrong, and at which byte of the text.
#[derive(Debug)]
pub struct Fault(pub usize, pub String);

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
    pub at: usize,
    pub fields: Vec<Cow<'a, [u8]>>,
}

impl Dialect {
    /// The first `limit` rows that hold anything, up to the first quote that is left open.
    pub fn rows(&self, text: &[u8], limit: usize) -> Vec<Row> {
        let mut splitter = Splitter::new(text, self);
        let (mut rows, mut number) = (Vec::new(), 1);
        while rows.len() < limit && !splitter.is_done() {
            let start = splitter.at;
            let Ok(line) = splitter.line() else { break };
            if matches!(line, Line::Fields) && !splitter.is_blank() {
                let fields = splitter.fields.iter();
                let fields = fields.map(|field| String::from_utf8_lossy(field).into_owned());
                rows.push((number, fields.collect()));
            }
            number += count_lines(&text[start..splitter.at]);
        }
        rows
    }

    /// The length of the longest start of `text` that no further text could change.
    pub(super) fn whole_rows(&self, text: &[u8]) -> usize {
        // A final CR may be half of a CRLF.
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let line_start = |text: &[u8]| memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1);
        let text = &text[..line_start(text)];
        // Only a quote can carry a row over the end of a line.
        let mut splitter = Splitter::new(text, self);
        while let Some(quote) = memchr(b'"', &text[splitter.at..]) {
            let start = splitter.at + line_start(&text[splitter.at..][..quote]);
            splitter.at = start;
            if splitter.line().is_err() && splitter.is_done() {
                return start;
            }
        }
        text.len()
    }
}

/// Lines end in LF, CRLF or a bare CR.
pub(super) fn count_lines(text: &[u8]) -> usize {
    match memchr_iter(b'\n', text).count() {
        0 => memchr_iter(b'\r', text).count(),
        lines => lines,
    }
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a [u8], dialect: &'a Dialect) -> Self {
        Self {
            text,
            dialect,
            at: 0,
            fields: Vec::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    pub fn is_blank(&self) -> bool {
        self.fields.iter().all(|field| field.is_empty())
    }

    /// Moves past one row, and leaves its fields in `fields`.
    #[inline]
    pub fn line(&mut self) -> Result<Line<'a>, Fault> {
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
            self.skip_padding();
            kind = Line::Isolated;
        }
        while !self.ends_line() {
            let field = self.field()?;
            self.fields.push(field);
            self.skip_padding();
            if self.dialect.delimiter.is_some() && self.peek() == self.dialect.delimiter {
                self.at += 1;
                self.skip_padding();
                if matches!(self.peek(), None | Some(b'\n' | b'\r')) {
                    self.fields.push(Cow::Borrowed(b""));
                }
            }
        }
        Ok(kind)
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
        while matches!(self.peek(), Some(b' ' | b'\t')) && self.peek() != self.dialect.delimiter {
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
        match self.dialect.delimiter {
            Some(delimiter) => byte == delimiter || matches!(byte, b'\n' | b'\r'),
            None => matches!(byte, b' ' | b'\t' | b'\n' | b'\r'),
        }
    }

    #[inline]
    fn field(&mut self) -> Result<Cow<'a, [u8]>, Fault> {
        let rest = self.rest();
        if rest[0] == b'"'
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
        let delimiter = ONES * u64::from(self.dialect.delimiter.unwrap_or(b' '));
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
    fn quoted(&mut self) -> Result<Option<Cow<'a, [u8]>>, Fault> {
        let (start, inside) = (self.at, &self.rest()[1..]);
        let unclosed = || Fault(start, "a quote is opened and not closed".into());
        let (mut length, mut unescaped) = (0, Vec::new());
        loop {
            let Some(quote) = memchr(b'"', &inside[length..]) else {
                self.at = self.text.len();
                return Err(unclosed());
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
        if self.dialect.delimiter.is_some() {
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
            return Err(unclosed());
        }
        self.at = start;
        Ok(None)
    }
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
