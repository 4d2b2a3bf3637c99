//! Levels of oddness for half-edges, and the ways to choose some of them at one node.

use super::tuning::*;

pub const GRADES: usize = LEVEL_CUTS.len() + 1;
/// Each grade of oddness has a level for bridges, and then one for the half-edges on a cycle.
pub const LEVELS: usize = 2 * GRADES;
/// The choices of more half-edges than this would take too long to list at every level.
const MOST_LISTED: usize = 5;

/// How many half-edges are at each level.
pub type LevelCounts = [u32; LEVELS];

pub fn level(ln_ratio: f32, is_bridge: bool) -> u8 {
    2 * LEVEL_CUTS
        .iter()
        .filter(|&&cut| cut.ln() <= ln_ratio)
        .count() as u8
        + u8::from(!is_bridge)
}

pub fn tally(levels: &[u8]) -> LevelCounts {
    let mut tally = LevelCounts::default();
    levels
        .iter()
        .for_each(|&level| tally[usize::from(level)] += 1);
    tally
}

pub fn odd_count(tally: &LevelCounts) -> u32 {
    tally[2 * ODD_GRADE..].iter().sum()
}

/// The half-edges that are no bridges.
pub fn on_cycles(tally: &LevelCounts) -> u32 {
    tally.iter().skip(1).step_by(2).sum()
}

pub fn grade_sum(tally: &LevelCounts) -> usize {
    tally
        .iter()
        .enumerate()
        .map(|(level, &count)| level / 2 * count as usize)
        .sum()
}

/// If `count` half-edges are too many to list, merges the grades and takes all for bridges.
pub fn coarsened(tally: &LevelCounts, count: usize) -> LevelCounts {
    if count <= MOST_LISTED {
        return *tally;
    }
    let mut merged = LevelCounts::default();
    (0..LEVELS).for_each(|level| merged[2 * MERGED_GRADES[level / 2]] += tally[level]);
    merged
}

/// The `count` oddest half-edges, if there are as many.
pub fn oddest(tally: &LevelCounts, count: usize) -> Option<LevelCounts> {
    let (mut chosen, mut left) = (LevelCounts::default(), count as u32);
    for level in (0..LEVELS).rev() {
        chosen[level] = tally[level].min(left);
        left -= chosen[level];
    }
    (left == 0).then_some(chosen)
}

/// Visits every tally of `count` half-edges, with its weight.
///
/// The weight is a product, in which `step(level, taken)` is the factor for taking one more at a level.
pub fn each_choice(
    count: usize,
    step: &impl Fn(usize, u32) -> f64,
    visit: &mut impl FnMut(&LevelCounts, f64),
) {
    fn fill(
        chosen: &mut LevelCounts,
        from: usize,
        left: usize,
        weight: f64,
        step: &impl Fn(usize, u32) -> f64,
        visit: &mut impl FnMut(&LevelCounts, f64),
    ) {
        if left == 0 {
            return visit(chosen, weight);
        }
        for level in from..LEVELS {
            let factor = step(level, chosen[level]) / f64::from(chosen[level] + 1);
            if factor > 0.0 {
                chosen[level] += 1;
                fill(chosen, level, left - 1, weight * factor, step, visit);
                chosen[level] -= 1;
            }
        }
    }
    fill(&mut LevelCounts::default(), 0, count, 1.0, step, visit);
}

/// Visits every tally of `count` half-edges out of `available`, with its number of subsets.
pub fn each_subset(
    available: &LevelCounts,
    count: usize,
    visit: &mut impl FnMut(&LevelCounts, f64),
) {
    each_choice(
        count,
        &|level, taken| f64::from(available[level] - taken),
        visit,
    );
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::RngExt;

    use super::*;
    use crate::util::random::stream;

    #[test]
    fn subsets_are_counted_as_by_listing_them() {
        let random = &mut stream(0, "test", 0);
        for _ in 0..300 {
            let degree = random.random_range(1..10);
            let levels: Vec<u8> = (0..degree)
                .map(|_| random.random_range(0..LEVELS as u8))
                .collect();
            let count = random.random_range(1..=degree);
            let mut listed = BTreeMap::new();
            for mask in (0..1u32 << degree).filter(|mask| mask.count_ones() as usize == count) {
                let chosen: Vec<u8> = (0..degree)
                    .filter(|i| mask >> i & 1 == 1)
                    .map(|i| levels[i])
                    .collect();
                *listed.entry(tally(&chosen)).or_insert(0.0) += 1.0;
            }
            let mut counted = BTreeMap::new();
            each_subset(&tally(&levels), count, &mut |chosen, ways| {
                assert!(counted.insert(*chosen, ways.round()).is_none())
            });
            assert_eq!(counted, listed);
            assert_eq!(
                oddest(&tally(&levels), count),
                listed.into_keys().max_by_key(|tally| (0..)
                    .zip(tally)
                    .map(|(level, count)| level * count)
                    .sum::<u32>())
            );
        }
    }
}
