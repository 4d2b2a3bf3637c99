//! The terms of the Möbius inversion: which nodes of a walk coincide, and which features.

use std::collections::BTreeMap;

use super::{Form, Layout};
use crate::decorated::{Model, falling};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Any colour, as an n × n matrix with an empty diagonal.
    Whole,
    /// An edge of any layer.
    Edge,
    /// The centring of any layer, which joins all pairs alike.
    Jump,
    /// Through the feature of this number.
    Feature(u8),
}

/// Step `i` leaves the vertex `slots[i]`. Vertices and features are numbered as they first occur.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub slots: Vec<u8>,
    pub steps: Vec<Step>,
}

impl Term {
    pub fn ends(&self, step: usize) -> [u8; 2] {
        [self.slots[step], self.slots[(step + 1) % self.slots.len()]]
    }

    /// The vertices between two jumps. They touch no data, so the weight has counted them.
    pub fn idle(&self) -> impl Iterator<Item = u8> {
        let length = self.steps.len();
        let is_jump = move |step: usize| self.steps[step % length] == Step::Jump;
        (self.slots.len() - length..length)
            .filter(move |&slot| is_jump(slot + length - 1) && is_jump(slot))
            .map(|slot| self.slots[slot])
    }

    fn is_needed(&self, form: Form) -> bool {
        let is_empty_loop = |step: usize| {
            let [from, to] = self.ends(step);
            from == to && matches!(self.steps[step], Step::Whole | Step::Edge)
        };
        let is_alone = |vertex| self.slots.iter().filter(|&&v| v == vertex).count() == 1;
        let is_diagonal = form == Form::Paths && self.slots.last() == Some(&0);
        !is_diagonal && !(0..self.steps.len()).any(is_empty_loop) && self.idle().all(is_alone)
    }

    /// The least of the terms that have the same value, or its transpose.
    fn canonical(&self, form: Form) -> Self {
        let turns = if form == Form::Cycles {
            self.steps.len()
        } else {
            1
        };
        let mut reversed = self.clone();
        reversed.slots[usize::from(form == Form::Cycles)..].reverse();
        reversed.steps.reverse();
        let views = [self, &reversed];
        let views = &views[..if form == Form::PathsTimesVector { 1 } else { 2 }];
        let turned = views
            .iter()
            .flat_map(|view| (0..turns).map(|by| view.turned(by)));
        turned.min().expect("there is a view")
    }

    fn turned(&self, by: usize) -> Self {
        let mut term = self.clone();
        term.slots.rotate_left(by);
        term.steps.rotate_left(by);
        renumber(term.slots.iter_mut());
        renumber(term.steps.iter_mut().filter_map(|step| match step {
            Step::Feature(feature) => Some(feature),
            _ => None,
        }));
        term
    }
}

pub fn terms(model: &Model, form: Form, length: usize, layout: Layout) -> BTreeMap<Term, f64> {
    let count = length + usize::from(form != Form::Cycles);
    let words = words(model, length, layout);
    let mut terms = BTreeMap::new();
    for slots in partitions(count) {
        for (steps, weight) in &words {
            let (slots, steps) = (slots.clone(), steps.clone());
            let term = Term { slots, steps };
            if term.is_needed(form) {
                let idle = term.idle().count();
                let places = falling((model.nodes + idle).saturating_sub(count), idle);
                *terms.entry(term.canonical(form)).or_default() +=
                    weight * moebius(&term.slots) * places;
            }
        }
    }
    terms
}

/// Each choice of steps, with the coefficient of its coinciding features.
fn words(model: &Model, length: usize, layout: Layout) -> Vec<(Vec<Step>, f64)> {
    let mut alone = match layout {
        Layout::Whole => vec![Some(Step::Whole)],
        Layout::Split if model.epsilons.is_empty() => vec![],
        Layout::Split => vec![Some(Step::Edge), Some(Step::Jump)],
    };
    if layout == Layout::Split && model.features > 0 {
        alone.push(None);
    }
    let mut all = Vec::new();
    for blocks in partitions(length) {
        let mut words = vec![Vec::new()];
        for &block in &blocks {
            let is_shared = blocks.iter().filter(|&&other| other == block).count() > 1;
            let choices = match is_shared {
                true => &[None][..model.first_layer()],
                false => &alone[..],
            };
            let choices = choices
                .iter()
                .map(|step| step.unwrap_or(Step::Feature(block)));
            words = choices
                .flat_map(|step| words.iter().map(move |word| [word, &[step][..]].concat()))
                .collect();
        }
        all.extend(words.into_iter().map(|word| (word, moebius(&blocks))));
    }
    all
}

/// The partitions of `count` things, each as the block of every thing.
fn partitions(count: usize) -> Vec<Vec<u8>> {
    let extended = |blocks: Vec<u8>| {
        let new = blocks.iter().max().map_or(0, |last| last + 1);
        (0..=new).map(move |block| [&blocks[..], &[block]].concat())
    };
    (0..count).fold(vec![vec![]], |all, _| {
        all.into_iter().flat_map(extended).collect()
    })
}

/// The product over the blocks of (−1)^(size − 1) (size − 1)!.
fn moebius(blocks: &[u8]) -> f64 {
    let earlier = |at: usize| blocks[..at].iter().filter(|&&b| b == blocks[at]).count();
    let joining = (0..blocks.len()).map(earlier).filter(|&count| count > 0);
    joining.map(|count| -(count as f64)).product()
}

fn renumber<'a>(numbers: impl Iterator<Item = &'a mut u8>) {
    let mut seen = Vec::new();
    for number in numbers {
        let known = seen.iter().position(|old| old == number);
        if known.is_none() {
            seen.push(*number);
        }
        *number = known.unwrap_or(seen.len() - 1) as u8;
    }
}
