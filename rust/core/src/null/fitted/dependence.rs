//! How much more often odd edges meet at one node than chance would have it.
//!
//! Edge weights alone would count two odd edges at a node as two surprises, though in a real
//! network a node with one tends to have more. So the subsets of half-edges at a node are counted,
//! by the node's degree, the sum of their grades, their bridges, and the half-edges left over.

use super::classes::{NodeClass, degree_bin};
use super::levels::{
    GRADES, LEVELS, LevelCounts, coarsened, each_choice, each_subset, grade_sum, odd_count, oddest,
    on_cycles,
};

use super::tuning::*;
use crate::null::log_bin;

/// Bins for the odd half-edges left over: 0, 1, 2, up to 4, up to 8, and more. The last is for a
/// node that its chosen half-edges alone put on a cycle. A plant makes such nodes only on islands,
/// while in a network with few cycles they are the rule.
const LEFTOVERS: usize = 7;
const CUT_OFF: usize = LEFTOVERS - 1;
/// Of the chosen half-edges none is on a cycle, one is, or more are.
const MIXES: usize = 3;

/// The nodes that have one class and one tally.
pub struct Group {
    pub class: u16,
    pub tally: LevelCounts,
    pub nodes: f64,
    /// Those of them in small components.
    pub on_islands: f64,
}

/// A node of a copy, with the tally of the copy's own half-edges there.
#[derive(Clone, Copy)]
pub struct CopyNode<'a> {
    pub group: &'a Group,
    pub used: LevelCounts,
}

impl CopyNode<'_> {
    pub fn tree_degree(&self) -> usize {
        self.used.iter().sum::<u32>() as usize
    }
}

#[derive(Clone, Copy, Default)]
struct SubsetCount {
    seen: f64,
    /// If levels were independent, and the leftovers those of a node before any plant.
    expected: f64,
    /// This cell's part of `PRIOR_SUBSETS`.
    prior: f64,
}

/// The counts for subsets of one size.
pub struct Dependence {
    tree_degree: usize,
    /// The most that the refit may give a node that is cut off.
    cut_off_gain: f64,
    /// Whether many nodes are on islands.
    is_scattered: bool,
    cells: Vec<SubsetCount>,
}

fn mix(chosen: &LevelCounts) -> usize {
    (on_cycles(chosen) as usize).min(MIXES - 1)
}

fn leftover_bin(odd: u32) -> usize {
    log_bin(odd as usize, EXACT_LEFTOVERS, LEFTOVER_GROWTH).min(CUT_OFF - 1)
}

fn degree_of(group: &Group) -> usize {
    NodeClass::from_index(group.class.into()).degree
}

impl Dependence {
    /// `groups` are sorted by class.
    pub fn new(groups: &[Group], tree_degree: usize) -> Self {
        let degrees = groups.last().map_or(0, |last| degree_of(last) + 1);
        let total = |count: fn(&Group) -> f64| groups.iter().map(count).sum::<f64>();
        let on_islands = total(|group| group.on_islands) / total(|group| group.nodes);
        let mut this = Self {
            is_scattered: on_islands > SCATTERED,
            cut_off_gain: CUT_OFF_GAIN.min(-on_islands.ln()),
            tree_degree,
            cells: vec![SubsetCount::default(); degrees * tree_degree * GRADES * 2 * LEFTOVERS],
        };
        let leftover_laws = leftover_laws(groups, tree_degree, degrees);
        for class in groups.chunk_by(|a, b| a.class == b.class) {
            let (mut halves, mut subsets) = ([0.0; LEVELS], 0.0);
            for group in class {
                let tally = coarsened(&group.tally, tree_degree);
                each_subset(&tally, tree_degree, &mut |chosen, ways| {
                    let cell = this.cell(group, chosen);
                    this.cells[cell].seen += group.nodes * ways;
                    subsets += group.nodes * ways;
                });
                (0..LEVELS)
                    .for_each(|level| halves[level] += group.nodes * f64::from(tally[level]));
            }
            if subsets == 0.0 {
                continue;
            }
            let (degree, total) = (degree_of(&class[0]), halves.iter().sum::<f64>());
            let orders: f64 = (1..=tree_degree).map(|factor| factor as f64).product();
            each_choice(
                tree_degree,
                &|level, _| halves[level] / total,
                &mut |chosen, chance| {
                    let [plain, turning] = leftover_laws[degree][mix(chosen)];
                    let odd_share = f64::from(odd_count(chosen)) / tree_degree as f64;
                    for leftover in 0..LEFTOVERS {
                        let share =
                            plain[leftover] + odd_share * (turning[leftover] - plain[leftover]);
                        let cell = this.index(degree, chosen, leftover);
                        this.cells[cell].expected += subsets * orders * chance * share;
                        this.cells[cell].prior = PRIOR_SUBSETS * share;
                    }
                },
            );
        }
        this
    }

    fn index(&self, degree: usize, chosen: &LevelCounts, leftover: usize) -> usize {
        let row = degree * self.tree_degree * GRADES + grade_sum(chosen);
        (2 * row + usize::from(on_cycles(chosen) > 1)) * LEFTOVERS + leftover
    }

    fn cell(&self, group: &Group, chosen: &LevelCounts) -> usize {
        let chosen = &coarsened(chosen, self.tree_degree);
        let leftover = match on_cycles(chosen) {
            cyclic @ 2.. if cyclic == on_cycles(&group.tally) => CUT_OFF,
            _ => leftover_bin(odd_count(&group.tally) - odd_count(chosen)),
        };
        self.index(degree_of(group), chosen, leftover)
    }

    /// The most that a node in this cell may gain from the refit.
    fn most_gain(&self, index: usize, inner: usize) -> f64 {
        let grades = index / LEFTOVERS / 2 % (self.tree_degree * GRADES);
        let is_plain = (grades as f64) < REFITTED_GRADE * self.tree_degree as f64;
        match index % LEFTOVERS {
            _ if is_plain && self.is_scattered && inner > LONG_COPY => 0.0,
            CUT_OFF => self.cut_off_gain,
            leftover => MOST_GAIN * GAIN_FADING.powi(leftover.saturating_sub(1) as i32),
        }
    }

    /// The log excesses, once a copy with these members is partly taken out of the counts.
    ///
    /// Each cell is taken to hold `unseen` more of the copy's subsets, which a search has yet to find.
    /// `inner` counts all nodes of the copy that are no leaves.
    pub fn refitted(&self, members: &[CopyNode], inner: usize, unseen: f64) -> Excess<'_> {
        let mut in_copy = vec![unseen; self.cells.len()];
        for CopyNode { group, used } in members {
            let rest = std::array::from_fn(|level| group.tally[level] - used[level]);
            for (tally, sign) in [(group.tally, 1.0), (rest, -1.0)] {
                let mut add = |chosen: &LevelCounts, ways: f64| {
                    in_copy[self.cell(group, chosen)] += sign * ways
                };
                each_subset(
                    &coarsened(&tally, self.tree_degree),
                    self.tree_degree,
                    &mut add,
                );
            }
        }
        let nodes = inner as f64 + unseen;
        let trust = nodes / (nodes + FEW_NODES);
        let excess = |(index, in_copy): (usize, f64)| {
            let SubsetCount {
                seen,
                expected,
                prior,
            } = self.cells[index];
            let in_full = (seen / expected).ln();
            let refitted = seen - (1.0 - KEPT_SHARE) * in_copy.min(seen);
            let gain = in_full - ((refitted + prior) / (expected + prior)).ln();
            let most = self.most_gain(index, inner);
            in_full - trust * gain.clamp(0.0, most)
        };
        Excess {
            counts: self,
            values: in_copy.into_iter().enumerate().map(excess).collect(),
        }
    }
}

/// The log of how much more often each sort of subset occurs than independence would have it.
///
/// Counted in full, a plant would hide itself. Not counted at all, the best copy in a clean graph
/// would stand out. So a share of the copy's own subsets is kept, as a Pólya urn would keep it.
pub struct Excess<'a> {
    counts: &'a Dependence,
    values: Vec<f64>,
}

impl Excess<'_> {
    pub fn of(&self, group: &Group, chosen: &LevelCounts) -> f64 {
        self.values[self.counts.cell(group, chosen)]
    }

    /// Of the group's oddest subset, or 0 if it has too few half-edges.
    pub fn of_oddest(&self, group: &Group) -> f64 {
        oddest(&group.tally, self.counts.tree_degree).map_or(0.0, |chosen| self.of(group, &chosen))
    }
}

/// By the degree that `tree_degree` planted edges would give them, the laws of the nodes' leftovers.
///
/// There is a pair for each mix of planted edges, whose second law holds if those are odd.
fn leftover_laws(
    groups: &[Group],
    tree_degree: usize,
    degrees: usize,
) -> Vec<[[[f64; LEFTOVERS]; 2]; MIXES]> {
    let fallback: [f64; LEFTOVERS] = std::array::from_fn(|leftover| {
        (1.0 - LEFTOVER_DECAY) * LEFTOVER_DECAY.powi(leftover as i32)
    });
    let mut laws = vec![[fallback; 3]; degrees];
    if let Some([_, plain, turning]) = laws.get_mut(degree_bin(tree_degree)) {
        let unlisted = UNLISTED * groups.iter().map(|group| group.nodes).sum::<f64>();
        plain[CUT_OFF] += unlisted;
        turning[CUT_OFF] += unlisted;
    }
    for group in groups {
        let (degree, odd) = (
            group.tally.iter().sum::<u32>() as usize,
            odd_count(&group.tally),
        );
        let Some([apart, plain, turning]) = laws.get_mut(degree_bin(degree + tree_degree)) else {
            continue;
        };
        let is_dead_end = f64::from(on_cycles(&group.tally) == 0);
        let cut_off = is_dead_end * group.on_islands;
        let linked = group.nodes - cut_off;
        let turned = linked * TURNED_SHARE * is_dead_end.max(1.0 / degree.max(1) as f64);
        apart[leftover_bin(odd)] += group.nodes;
        plain[CUT_OFF] += cut_off;
        plain[leftover_bin(odd)] += linked;
        turning[CUT_OFF] += cut_off;
        turning[leftover_bin(odd)] += linked - turned;
        turning[leftover_bin(odd + 1)] += turned;
    }
    let smoothed = |law: [f64; LEFTOVERS]| {
        let total: f64 = law.iter().sum();
        let counted = law.map(|nodes| (1.0 - LEFTOVER_SMOOTHING) * nodes / total);
        std::array::from_fn(|bin| counted[bin] + LEFTOVER_SMOOTHING * fallback[bin])
    };
    let linked = |mut law: [f64; LEFTOVERS]| {
        law[CUT_OFF] = 0.0;
        law
    };
    let by_mix = |[apart, plain, turning]: [[f64; LEFTOVERS]; 3]| {
        let laws = [[apart; 2], [plain, turning].map(linked), [plain, turning]];
        laws.map(|pair| pair.map(smoothed))
    };
    laws.into_iter().map(by_mix).collect()
}
