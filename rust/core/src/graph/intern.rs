//! Gives names provisional ids from many threads at once, then numbers them in sorted order.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use rayon::prelude::*;

use super::names::{NUMBER_LIMIT, small_number, text_class};
use super::{MAX_NODES, Name, Names};
use crate::{Error, Result};

const SHARDS: usize = 64;

/// A small integer is its own id. Text gets one from `NUMBER_LIMIT` up, from the shard of its hash.
pub struct Interner {
    hasher: RandomState,
    shards: [Mutex<Shard>; SHARDS],
}

#[derive(Default)]
struct Shard {
    table: HashTable<Entry>,
    text: Vec<u8>,
}

impl Shard {
    /// For each hash, the entry that most likely has it. Lookups wait on memory, and in these two
    /// short loops many wait at once.
    fn likely_entries(&self, wanted: &[(u64, Entry)], likely: &mut Vec<Entry>) {
        likely.clear();
        let first = |(code, _): &(u64, Entry)| self.table.find(*code, |_| true).cloned();
        likely.extend(
            wanted
                .iter()
                .map(|wanted| first(wanted).unwrap_or_default()),
        );
        let starts = likely
            .iter()
            .filter_map(|entry| self.text.get(entry.span.start as usize));
        std::hint::black_box(starts.fold(0, |all, byte| all ^ byte));
    }

    /// The index of `name`, which is added if it is new.
    fn index(&mut self, code: u64, name: &[u8], hash: impl Fn(&[u8]) -> u64) -> u32 {
        let Self { table, text } = self;
        if let Some(entry) = table.find(code, |entry| entry.of(text) == name) {
            return entry.index;
        }
        let (start, index) = (text.len(), table.len() as u32);
        text.extend_from_slice(name);
        let span = start as u32..text.len() as u32;
        table.insert_unique(code, Entry { span, index }, |entry| hash(entry.of(text)));
        index
    }
}

#[derive(Clone, Default)]
struct Entry {
    span: Range<u32>,
    index: u32,
}

impl Entry {
    fn of<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.span.start as usize..self.span.end as usize]
    }
}

/// One batch of names. Text waits here, so that each shard is locked once for all of it.
#[derive(Default)]
pub struct Pending {
    ids: Vec<u32>,
    text: Vec<u8>,
    /// Each entry's index is its place in `ids`.
    waiting: Vec<Entry>,
}

impl Pending {
    /// `name` must be UTF-8, and not empty.
    #[inline]
    pub fn push(&mut self, name: &[u8]) {
        let id = small_number(name).unwrap_or_else(|| {
            let start = self.text.len() as u32;
            self.text.extend_from_slice(name);
            self.waiting.push(Entry {
                span: start..self.text.len() as u32,
                index: self.ids.len() as u32,
            });
            0
        });
        self.ids.push(id);
    }

    #[inline]
    pub fn push_number(&mut self, number: i64) {
        match u32::try_from(number) {
            Ok(small) if small < NUMBER_LIMIT => self.ids.push(small),
            _ => self.push(itoa::Buffer::new().format(number).as_bytes()),
        }
    }
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            hasher: RandomState::default(),
            shards: std::array::from_fn(|_| Mutex::default()),
        }
    }
}

impl Interner {
    /// The provisional ids of the batch, which is left empty for the next one.
    pub fn resolve(&self, batch: &mut Pending) -> Result<Vec<u32>> {
        let hash = |name: &[u8]| self.hasher.hash_one(name);
        let mut ids = batch.ids.clone();
        let share = batch.waiting.len() / SHARDS * 5 / 4;
        let mut groups: [Vec<_>; SHARDS] = std::array::from_fn(|_| Vec::with_capacity(share));
        for waiting in batch.waiting.drain(..) {
            let code = hash(waiting.of(&batch.text));
            // The table itself uses the lowest and the highest bits.
            groups[(code >> 40) as usize % SHARDS].push((code, waiting));
        }
        let mut likely = Vec::new();
        // Threads start far apart, so that they seldom meet at a lock.
        let first = rayon::current_thread_index().unwrap_or(0) * 37;
        for number in (first..first + SHARDS).map(|number| number % SHARDS) {
            let mut shard = (self.shards[number].lock()).unwrap_or_else(PoisonError::into_inner);
            shard.likely_entries(&groups[number], &mut likely);
            for ((code, waiting), likely) in groups[number].iter().zip(&likely) {
                let name = waiting.of(&batch.text);
                let index = match likely.of(&shard.text) == name {
                    true => likely.index,
                    false => shard.index(*code, name, hash),
                };
                ids[waiting.index as usize] = NUMBER_LIMIT + index * SHARDS as u32 + number as u32;
            }
            if shard.table.len() > 2 * MAX_NODES / SHARDS || shard.text.len() > 1 << 28 {
                return Err(too_many_nodes());
            }
        }
        batch.ids.clear();
        batch.text.clear();
        Ok(ids)
    }

    /// Sorts the names, and replaces each provisional id in `batches` by its name's number.
    pub fn finish(self, batches: &mut [Vec<u32>]) -> Result<Names> {
        let numbers = Ranks::of(batches);
        let shards = (self.shards).map(|s| s.into_inner().unwrap_or_else(PoisonError::into_inner));
        let texts = sorted_texts(&shards);
        if numbers.count + texts.len() > MAX_NODES {
            return Err(too_many_nodes());
        }
        let longest = shards.iter().map(|shard| shard.table.len()).max();
        let mut text_numbers = vec![0; longest.unwrap_or(0) * SHARDS];
        for (text, number) in texts.iter().zip(numbers.count as u32..) {
            text_numbers[text.id as usize] = number;
        }
        batches.par_iter_mut().for_each(|ids| {
            for id in ids {
                *id = match id.checked_sub(NUMBER_LIMIT) {
                    None => numbers.rank(*id),
                    Some(text) => text_numbers[text as usize],
                };
            }
        });
        let texts = texts.iter().map(|text| Name::Text(text.name));
        Ok(Names::from_sorted(
            numbers.iter().map(Name::Number).chain(texts),
        ))
    }
}

fn too_many_nodes() -> Error {
    Error::Input(format!(
        "too many nodes: treefind takes up to {MAX_NODES}, with 16 GB of names"
    ))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Text<'a> {
    class: u32,
    /// The first bytes, which settle most comparisons without a visit to the name.
    prefix: [u64; 2],
    name: &'a str,
    id: u32,
}

fn sorted_texts(shards: &[Shard]) -> Vec<Text<'_>> {
    let mut texts = Vec::with_capacity(shards.iter().map(|shard| shard.table.len()).sum());
    for (shard, number) in shards.iter().zip(0..) {
        let all = str::from_utf8(&shard.text).expect("names are checked when they are read");
        texts.extend(shard.table.iter().map(|entry| {
            let name = &all[entry.span.start as usize..entry.span.end as usize];
            let (mut prefix, length) = ([0; 16], name.len().min(16));
            prefix[..length].copy_from_slice(&name.as_bytes()[..length]);
            let prefix = u128::from_be_bytes(prefix);
            Text {
                class: text_class(name),
                prefix: [(prefix >> 64) as u64, prefix as u64],
                name,
                id: entry.index * SHARDS as u32 + number,
            }
        }));
    }
    texts.par_sort_unstable();
    texts
}

/// The small integers in use: one bit each, and for each word the count before it.
struct Ranks {
    words: Vec<(u32, u32)>,
    count: usize,
}

impl Ranks {
    fn of(batches: &[Vec<u32>]) -> Self {
        let mark = |mut bits: Vec<u32>, ids: &Vec<u32>| {
            for &id in ids.iter().filter(|&&id| id < NUMBER_LIMIT) {
                let word = id as usize / 32;
                if word >= bits.len() {
                    bits.resize(word + 1, 0);
                }
                bits[word] |= 1 << (id % 32);
            }
            bits
        };
        let share = batches.len().div_ceil(rayon::current_num_threads()).max(1);
        let marked = batches
            .par_chunks(share)
            .map(|part| part.iter().fold(Vec::new(), mark));
        let bits = marked.reduce(Vec::new, |mut bits, other| {
            bits.resize(bits.len().max(other.len()), 0);
            bits.iter_mut().zip(other).for_each(|(a, b)| *a |= b);
            bits
        });
        let mut count = 0;
        let counted = |word: u32| {
            count += word.count_ones();
            (word, count - word.count_ones())
        };
        let words = bits.into_iter().map(counted).collect();
        let count = count as usize;
        Self { words, count }
    }

    #[inline]
    fn rank(&self, number: u32) -> u32 {
        let (word, before) = self.words[number as usize / 32];
        before + (word & ((1 << (number % 32)) - 1)).count_ones()
    }

    fn iter(&self) -> impl Iterator<Item = u32> {
        let used = self.words.iter().zip(0..).filter(|(word, _)| word.0 != 0);
        used.flat_map(|(&(word, _), i)| {
            (0..32).filter_map(move |bit| (word >> bit & 1 == 1).then_some(32 * i + bit))
        })
    }
}
