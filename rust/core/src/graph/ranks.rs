//! A set of integers that tells the rank of each, and is small enough to stay in the cache.

use rayon::prelude::*;

/// One bit for each integer, and for each word the count before it.
pub struct Ranks {
    words: Vec<(u32, u32)>,
    pub count: usize,
}

impl Ranks {
    /// The integers in `batches` that are below `limit`.
    pub fn of<B: AsRef<[u32]> + Sync>(batches: &[B], limit: u32) -> Self {
        let mark = |mut bits: Vec<u32>, ids: &B| {
            for &id in ids.as_ref().iter().filter(|&&id| id < limit) {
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
    pub fn rank(&self, number: u32) -> u32 {
        let (word, before) = self.words[number as usize / 32];
        before + (word & ((1 << (number % 32)) - 1)).count_ones()
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<u32> {
        let (word, _) = self.words.get(number as usize / 32)?;
        (word >> (number % 32) & 1 == 1).then(|| self.rank(number))
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let used = self.words.iter().zip(0..).filter(|(word, _)| word.0 != 0);
        used.flat_map(|(&(word, _), i)| {
            (0..32).filter_map(move |bit| (word >> bit & 1 == 1).then_some(32 * i + bit))
        })
    }
}
