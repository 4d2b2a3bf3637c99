//! What one window takes from the memory. Its pairs are looked up once, for all the tests.

use super::habits::NEVER;
use super::rates::Rates;
use super::replay::Rows;
use super::{Memory, Step};
use crate::graph::{Edge, pair_key};
use crate::util::register::Register;

/// The pairs of a window, as its table numbers them.
pub struct Pairs {
    pub(super) keys: Vec<u64>,
    /// Where the memory has each, if it does.
    pub(super) places: Vec<u32>,
    /// When each was last used before the window: from its lower hash, and from its higher.
    pub(super) uses: Vec<[i64; 2]>,
}

pub struct Recalled {
    pub(super) pairs: Pairs,
    pub(super) rates: Rates,
    /// Those of the window's nodes, and then of the nodes that only carried steps have.
    pub(super) hashes: Register<()>,
    /// The carried ones, with room for those of the window.
    pub(super) steps: Vec<Step>,
}

impl Memory {
    /// Also the ends of the pairs that the memory lacks.
    pub fn recall(&self, rows: Rows) -> (Recalled, Vec<Edge>) {
        let ((pairs, novel), ((hashes, steps), rates)) = rayon::join(
            || self.pairs_of(rows),
            || rayon::join(|| self.carried_into(rows), || Rates::fit(&self.tally)),
        );
        (
            Recalled {
                pairs,
                rates,
                hashes,
                steps,
            },
            novel,
        )
    }

    fn carried_into(&self, rows: Rows) -> (Register<()>, Vec<Step>) {
        let mut hashes = Register::with_capacity(rows.hashes.len() + self.carried.len());
        (rows.hashes.iter()).for_each(|&hash| _ = hashes.enter(hash, ()));
        let renumbered = |&(mut step, ends): &(Step, [u64; 2])| {
            step.event.ends = ends.map(|hash| hashes.enter(hash, ()));
            step
        };
        let mut steps = Vec::with_capacity(self.carried.len() + rows.table.ends.len());
        steps.extend(self.carried.iter().map(renumbered));
        (hashes, steps)
    }

    fn pairs_of(&self, rows: Rows) -> (Pairs, Vec<Edge>) {
        let ends = &rows.table.pairs().ends;
        let key = |&[u, v]: &Edge| pair_key(rows.hashes[u as usize], rows.hashes[v as usize]);
        let keys: Vec<u64> = ends.iter().map(key).collect();
        let (places, uses) = self.pairs.look_up(&keys, |uses| self.remembered(uses));
        let novel = ends.iter().zip(&uses).filter(|pair| *pair.1 == [NEVER; 2]);
        let novel = novel.map(|pair| *pair.0).collect();
        (Pairs { keys, uses, places }, novel)
    }

    /// Whether the pairs with these keys have been in contact.
    pub fn have_met(&self, keys: &[u64]) -> Vec<bool> {
        let has_met = |uses| self.remembered(uses) != [NEVER; 2];
        self.pairs.look_up(keys, has_met).1
    }

    #[inline]
    fn remembered(&self, uses: Option<&[i64; 2]>) -> [i64; 2] {
        let kept = |time: i64| if time < self.horizon() { NEVER } else { time };
        uses.map_or([NEVER; 2], |uses| [kept(uses[0]), kept(uses[1])])
    }
}
