//! The names of a graph's nodes: a sorted set, in which a node's number is its position.
//!
//! Plain integers come first, in numeric order, then all other names by their bytes.

use std::cmp::Ordering;
use std::fmt;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::Node;
use crate::util::random::mix;

/// The number of a name that is not in a set.
pub const ABSENT: Node = Node::MAX;

/// The hash of a pair, in either order, from the hashes of its names.
pub fn pair_key(a: u64, b: u64) -> u64 {
    mix(a.min(b)) ^ a.max(b)
}

/// Integers of up to this many digits are kept as numbers, which spares them hashing and sorting.
const NUMBER_DIGITS: usize = 8;
pub(super) const NUMBER_LIMIT: u32 = 10u32.pow(NUMBER_DIGITS as u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name<'a> {
    Number(u32),
    Text(&'a str),
}

impl<'a> Name<'a> {
    pub fn new(name: &'a str) -> Self {
        small_number(name.as_bytes()).map_or(Self::Text(name), Self::Number)
    }
}

impl Ord for Name<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.cmp(b),
            (Self::Number(_), Self::Text(_)) => Ordering::Less,
            (Self::Text(_), Self::Number(_)) => Ordering::Greater,
            (Self::Text(a), Self::Text(b)) => (text_class(a), a).cmp(&(text_class(b), b)),
        }
    }
}

impl PartialOrd for Name<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// Sorts long plain integers by their length, and all other text after them.
pub(super) fn text_class(text: &str) -> u32 {
    let is_plain =
        matches!(text.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit));
    if is_plain {
        text.len() as u32
    } else {
        u32::MAX
    }
}

/// The value of a short integer that prints as it is written: `7`, but not `007` or `+7`.
#[inline]
pub(super) fn small_number(name: &[u8]) -> Option<u32> {
    if name.is_empty() || name.len() > NUMBER_DIGITS || (name[0] == b'0' && name.len() > 1) {
        return None;
    }
    name.iter().try_fold(0, |value, byte| {
        (byte.is_ascii_digit()).then(|| value * 10 + u32::from(byte - b'0'))
    })
}

#[derive(Debug, Clone, Default)]
pub struct Names {
    numbers: Vec<u32>,
    text: String,
    text_ends: Vec<usize>,
    hashes: OnceLock<Vec<u64>>,
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Names {
    pub fn numbered(nodes: usize) -> Self {
        Self::from_sorted((0..nodes as u32).map(Name::Number))
    }

    /// The distinct ones among `names`.
    pub fn new(mut names: Vec<Name<'_>>) -> Self {
        // A stable sort merges runs, so joining sorted sets takes about linear time.
        names.par_sort();
        names.dedup();
        Self::from_sorted(names)
    }

    pub(super) fn from_sorted<'a>(names: impl IntoIterator<Item = Name<'a>>) -> Self {
        let mut all = Self::default();
        for name in names {
            match name {
                Name::Number(number) => all.numbers.push(number),
                Name::Text(text) => {
                    all.text.push_str(text);
                    all.text_ends.push(all.text.len());
                }
            }
        }
        all
    }

    pub fn len(&self) -> usize {
        self.numbers.len() + self.text_ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, node: Node) -> Name<'_> {
        match (node as usize).checked_sub(self.numbers.len()) {
            None => Name::Number(self.numbers[node as usize]),
            Some(0) => Name::Text(&self.text[..self.text_ends[0]]),
            Some(i) => Name::Text(&self.text[self.text_ends[i - 1]..self.text_ends[i]]),
        }
    }

    /// By these a history knows its nodes. Saved histories hold them, so they must never change.
    pub fn hashes(&self) -> &[u64] {
        let word = |bytes: &[u8]| (bytes.iter()).fold(0, |word, &byte| word << 8 | u64::from(byte));
        let hash = |name: Name| match name {
            Name::Number(number) => mix(number.into()),
            Name::Text(text) => {
                let words = text.as_bytes().chunks(8).map(word);
                words.fold(mix(!(text.len() as u64)), |state, word| mix(state ^ word))
            }
        };
        self.hashes.get_or_init(|| self.iter().map(hash).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = Name<'_>> {
        (0..self.len() as Node).map(|node| self.get(node))
    }

    /// The number of `name`, or [`ABSENT`].
    pub fn position(&self, name: Name<'_>) -> Node {
        let (mut low, mut high) = (0, self.len() as Node);
        while low < high {
            let middle = low.midpoint(high);
            match self.get(middle).cmp(&name) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return middle,
                Ordering::Greater => high = middle,
            }
        }
        ABSENT
    }

    /// For each of these names, its number in `other`, or [`ABSENT`].
    pub fn positions_in(&self, other: &Self) -> Vec<Node> {
        if self.len() < other.len() / 32 {
            return self.iter().map(|name| other.position(name)).collect();
        }
        let mut others = other.iter().zip(0..).peekable();
        let find = |name| {
            while others.next_if(|(candidate, _)| *candidate < name).is_some() {}
            let found = others.next_if(|(candidate, _)| *candidate == name);
            found.map_or(ABSENT, |(_, number)| number)
        };
        self.iter().map(find).collect()
    }

    /// The names of `nodes`, which must ascend.
    pub fn among(&self, nodes: &[Node]) -> Self {
        let mut some = Self::from_sorted(nodes.iter().map(|&node| self.get(node)));
        if let Some(hashes) = self.hashes.get() {
            some.hashes = Vec::from_iter(nodes.iter().map(|&node| hashes[node as usize])).into();
        }
        some
    }

    pub fn without(&self, other: &Self) -> Self {
        let names = self.iter().zip(self.positions_in(other));
        Self::from_sorted(names.filter_map(|(name, at)| (at == ABSENT).then_some(name)))
    }

    /// Adds the lowest unused integers until there are `nodes` names. They count from 0, or
    /// from 1 if `nodes` itself is a name and 0 is not.
    pub fn padded(&self, nodes: usize) -> Self {
        let first = u32::from(self.numbers.last() == Some(&(nodes as u32)));
        let mut used = self.numbers.iter().skip_while(|&&n| n < first).peekable();
        let unused = (first..).filter(|number| used.next_if_eq(&number).is_none());
        let mut padded = self.clone();
        (padded.numbers).extend(unused.take(nodes.saturating_sub(self.len())));
        padded.numbers.sort();
        padded.hashes.take();
        padded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Names {
        Names::new(text.split(' ').map(Name::new).collect())
    }

    #[test]
    fn integers_of_any_length_sort_by_value_before_text() {
        let sorted = names("b 10 007 9 1000000000 999999999 0 B 9");
        let listed: Vec<String> = sorted.iter().map(|name| name.to_string()).collect();
        assert_eq!(listed.join(" "), "0 9 10 999999999 1000000000 007 B b");
        for (name, number) in sorted.iter().zip(0..) {
            assert_eq!(sorted.position(name), number);
        }
        assert_eq!(names("b 7 9").positions_in(&sorted), [ABSENT, 1, 7]);
    }

    #[test]
    fn padding_completes_the_numbering_in_use() {
        assert_eq!(names("1 3").padded(5), Names::numbered(5));
        assert_eq!(names("2 4").padded(4), names("1 2 3 4"));
        assert_eq!(names("a 1 70").padded(5), names("0 1 2 70 a"));
    }
}
