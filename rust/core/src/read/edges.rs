//! From the stream of records to a graph and its layers.

use super::rows::shown;
use super::{Layout, Record, Sink, Source, Tally, stream};
use crate::graph::{Details, Interner, Named, Names, Numbered, Pending};
use crate::{Result, Stop};

pub struct Edges {
    pub named: Named,
    pub layer_names: Names,
    pub tally: Tally,
    /// Whether the column of weights was left out, since it holds something else too.
    pub has_odd_weights: bool,
}

pub fn read_edges(source: &mut Source, layout: &Layout, stop: &Stop) -> Result<Edges> {
    let (nodes, layers) = (Interner::default(), Interner::default());
    let new_sink = || Collector {
        interners: [&nodes, &nodes, &layers],
        pending: Default::default(),
        weights: Vec::new(),
        layout,
    };
    let mut blocks = Vec::new();
    let tally = stream(source, layout, new_sink, |block| blocks.push(block), stop)?;
    blocks.retain(|_| !tally.has_failed(layout));
    let (mut ends, mut isolated, mut layer_ids, mut weights): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        blocks.into_iter().collect();
    ends.append(&mut isolated);
    let names = nodes.finish(&mut ends)?;
    ends.truncate(layer_ids.len());
    stop.check()?;

    let layer_names = layers.finish(&mut layer_ids)?;
    let has_odd_weights = weights.iter().flatten().any(|weight| weight.is_nan());
    weights.retain(|_| !has_odd_weights);
    let details = Details {
        is_directed: layout.is_directed,
        weights: weights.into_iter().flatten().collect(),
        layers: layer_ids.concat(),
    };
    Ok(Edges {
        named: Numbered { names, ends }.build(details, stop)?,
        layer_names,
        tally,
        has_odd_weights,
    })
}

const ENDS: usize = 0;
const ISOLATED: usize = 1;
const LAYERS: usize = 2;

struct Collector<'a> {
    interners: [&'a Interner; 3],
    pending: [Pending; 3],
    weights: Vec<f64>,
    layout: &'a Layout,
}

impl Sink for Collector<'_> {
    type Block = (Vec<u32>, Vec<u32>, Vec<u32>, Vec<f64>);

    #[inline]
    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String> {
        if let Some(text) = record.weight {
            let weight = weight(text, self.layout.dialect.delimiter);
            if weight.is_none() && self.layout.needs_weights {
                return Err(format!("the weight {} is no number from 0 up", shown(text)));
            }
            self.weights.push(weight.unwrap_or(f64::NAN));
        }
        self.pending[ENDS].push(record.source);
        self.pending[ENDS].push(record.target);
        if let Some(layer) = record.layer {
            self.pending[LAYERS].push(layer);
        }
        Ok(())
    }

    fn isolated(&mut self, name: &[u8]) {
        self.pending[ISOLATED].push(name);
    }

    /// Most large files are nothing but pairs of small integers.
    fn shortcut(&mut self, text: &[u8]) -> (usize, usize) {
        let (mut rest, mut rows) = (text, 0);
        if let Some(separators) = pair_separators(self.layout) {
            while let Some((source, [separator, after @ ..])) = leading_number(rest)
                && separators.contains(separator)
                && let Some((target, after)) = leading_number(after)
                && let [b'\n', after @ ..] | [b'\r', b'\n', after @ ..] = after
            {
                self.pending[ENDS].push_number(source);
                self.pending[ENDS].push_number(target);
                (rest, rows) = (after, rows + 1);
            }
        }
        (text.len() - rest.len(), rows)
    }

    fn end_block(&mut self) -> Result<Self::Block> {
        let mut resolve = |i: usize| self.interners[i].resolve(&mut self.pending[i]);
        let weights = std::mem::take(&mut self.weights);
        Ok((
            resolve(ENDS)?,
            resolve(ISOLATED)?,
            resolve(LAYERS)?,
            weights,
        ))
    }
}

/// `1,234` could be either of two weights, and so is none.
fn weight(text: &[u8], delimiter: Option<char>) -> Option<f64> {
    let text = str::from_utf8(text).ok()?;
    let weight: f64 = text.parse().ok().or_else(|| match text.split_once(',')? {
        (whole, part) if part.len() == 3 && whole != "0" && delimiter != Some(';') => None,
        (whole, part) => format!("{whole}.{part}").parse().ok(),
    })?;
    (0.0..f64::INFINITY).contains(&weight).then_some(weight)
}

/// What may stand between two numbers, if a row of two is no more than an edge in this layout.
fn pair_separators(layout: &Layout) -> Option<[u8; 2]> {
    let Layout {
        columns, dialect, ..
    } = layout;
    let is_numeric = |text: &String| text.starts_with(|first: char| first.is_ascii_digit());
    let texts = [&dialect.comments, &layout.header, &layout.missing];
    let is_plain = (columns.source, columns.target, columns.layer) == (0, 1, None)
        && columns.time.is_empty()
        && columns.weight.is_none()
        && !(layout.two_sides || layout.is_json || layout.declaration.is_some())
        && !texts.into_iter().flatten().any(is_numeric);
    let delimiter = dialect.delimiter;
    is_plain.then(|| delimiter.map_or([b' ', b'\t'], |delimiter| [delimiter as u8; 2]))
}

/// Up to eight digits without a leading zero, converted all at once, and the text after them.
#[inline]
fn leading_number(text: &[u8]) -> Option<(i64, &[u8])> {
    const ONES: u64 = u64::MAX / 255;
    let digits = u64::from_le_bytes(*text.first_chunk()?) ^ (ONES * u64::from(b'0'));
    let others = (digits.wrapping_add(ONES * 6) | digits) & (ONES * 0xf0);
    let length = others.trailing_zeros() as usize / 8;
    if length == 0 || (length > 1 && text[0] == b'0') {
        return None;
    }
    // Each step merges neighbours: digits into pairs, pairs into fours, fours into the number.
    let digits = digits << (64 - 8 * length);
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let number = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
    Some((number as i64, &text[length..]))
}
