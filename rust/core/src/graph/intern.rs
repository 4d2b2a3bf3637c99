//! Gives names provisional ids from many threads at once, then numbers them in sorted order.

use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use rayon::prelude::*;

use super::name_table::{Key, NameTable, Wanted};
use super::names::{NUMBER_LIMIT, small_number, text_class};
use super::ranks::Ranks;
use super::{MAX_NODES, Name, Names};
use crate::{Error, Result};

const SHARDS: usize = 64;

/// A small integer is its own id. Text gets one from `NUMBER_LIMIT` up, from the shard of its hash.
pub struct Interner {
    hasher: RandomState,
    shards: [Mutex<NameTable>; SHARDS],
}

/// One batch of names. Text waits here, so that each shard is locked once for all of it.
#[derive(Default)]
pub struct Pending {
    ids: Vec<u32>,
    text: Vec<u8>,
    /// Each with its place in `ids`.
    waiting: Vec<(Key, u32)>,
}

impl Pending {
    /// `name` must be UTF-8, and not empty.
    #[inline]
    pub fn push(&mut self, name: &[u8]) {
        let id = small_number(name).unwrap_or_else(|| {
            let key = Key::new(name, &mut self.text);
            self.waiting.push((key, self.ids.len() as u32));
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
        let mut ids = batch.ids.clone();
        let share = batch.waiting.len() / SHARDS * 5 / 4;
        let mut groups: [Vec<_>; SHARDS] = std::array::from_fn(|_| Vec::with_capacity(share));
        for (key, place) in batch.waiting.drain(..) {
            let key = key.hashed(&batch.text, &self.hasher);
            let code = key.code(&self.hasher);
            // The tables use the lowest bits.
            groups[(code >> (32 - SHARDS.ilog2())) as usize].push(Wanted { key, code, place });
        }
        // Threads start far apart, so that they seldom meet at a lock.
        let first = rayon::current_thread_index().unwrap_or(0) * 37;
        for number in (first..first + SHARDS).map(|number| number % SHARDS) {
            let mut shard = (self.shards[number].lock()).unwrap_or_else(PoisonError::into_inner);
            shard.warm(&groups[number]);
            for wanted in &groups[number] {
                let index = shard.index(wanted, &batch.text, &self.hasher);
                ids[wanted.place as usize] = NUMBER_LIMIT + index * SHARDS as u32 + number as u32;
            }
            if shard.ends.len() > 2 * MAX_NODES / SHARDS || shard.text.len() > 1 << 28 {
                return Err(too_many_nodes());
            }
        }
        batch.ids.clear();
        batch.text.clear();
        Ok(ids)
    }

    /// Sorts the names, and replaces each provisional id in `batches` by its name's number.
    pub fn finish<B>(self, batches: &mut [B]) -> Result<Names>
    where
        B: AsRef<[u32]> + AsMut<[u32]> + Send + Sync,
    {
        let numbers = Ranks::of(batches, NUMBER_LIMIT);
        let shards = (self.shards).map(|s| s.into_inner().unwrap_or_else(PoisonError::into_inner));
        let shards = shards.map(NameTable::into_names);
        let texts = sorted_texts(&shards);
        if numbers.count + texts.len() > MAX_NODES {
            return Err(too_many_nodes());
        }
        let longest = shards.iter().map(|(_, ends)| ends.len()).max();
        let mut text_numbers = vec![0; longest.unwrap_or(0) * SHARDS];
        for (text, number) in texts.iter().zip(numbers.count as u32..) {
            text_numbers[text.id as usize] = number;
        }
        batches.par_iter_mut().for_each(|ids| {
            for id in ids.as_mut() {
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

fn sorted_texts(shards: &[(String, Vec<u32>)]) -> Vec<Text<'_>> {
    let mut texts = Vec::with_capacity(shards.iter().map(|(_, ends)| ends.len()).sum());
    for ((all, ends), number) in shards.iter().zip(0..) {
        let mut start = 0;
        texts.extend(ends.iter().zip(0..).map(|(&end, index)| {
            let name = &all[std::mem::replace(&mut start, end as usize)..end as usize];
            let (mut prefix, length) = ([0; 16], name.len().min(16));
            prefix[..length].copy_from_slice(&name.as_bytes()[..length]);
            let prefix = u128::from_be_bytes(prefix);
            Text {
                class: text_class(name),
                prefix: [(prefix >> 64) as u64, prefix as u64],
                name,
                id: index * SHARDS as u32 + number,
            }
        }));
    }
    texts.par_sort_unstable();
    texts
}
