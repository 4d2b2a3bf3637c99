//! The time that nodes spend in each state while nothing happens to them.
//!
//! After a row, one of a node's two ages runs through many classes. Only the two ends of that run
//! are noted, and the classes between them are filled in once, for all nodes together.

use super::habits::{AGES, Clock, Habits, NEVER, STATES, State};
use super::tuning::AGE_LIMITS;

/// The runs that end in one state, less those that begin in it.
#[derive(Clone, Copy, Default)]
struct Ends {
    /// The sum of their running ages.
    spans: i128,
    /// Their number, by the role whose age runs.
    runs: [i64; 2],
}

pub struct Exposure {
    clock: Clock,
    ends: Vec<Ends>,
}

impl Exposure {
    pub fn new(clock: Clock) -> Self {
        let ends = vec![Ends::default(); STATES];
        Self { clock, ends }
    }

    /// Adds so many `copies` of a node that rests between two times.
    #[inline(always)]
    pub fn add(&mut self, node: &Habits, mut from: i64, to: i64, copies: i64) {
        if node.last_seen() == NEVER {
            return;
        }
        let (clock, role) = (&self.clock, usize::from(node.last[1] > node.last[0]));
        let (latest, earlier) = (node.last_seen(), node.last[0].min(node.last[1]));
        let (mut running, mut other) = (clock.age(latest, from), clock.age(earlier, from));
        let youngest = State::new([0; 2], node.levels()).0 as usize;
        let strides = [State::AGE_STRIDES[role], State::AGE_STRIDES[1 - role]];
        let mut note = |running: usize, other: usize, time: i64, copies: i64| {
            let ends = &mut self.ends[youngest + running * strides[0] + other * strides[1]];
            ends.spans += i128::from(time - latest) * i128::from(copies);
            ends.runs[role] += copies;
        };
        while from < to {
            let limit = clock.limits.get(other);
            let until = limit.map_or(to, |limit| to.min(earlier + limit));
            note(running, other, from, -copies);
            running = clock.age(latest, until);
            note(running, other, until, copies);
            (from, other) = (until, other + 1);
        }
    }

    pub fn plus(mut self, other: &Self) -> Self {
        for (ends, more) in self.ends.iter_mut().zip(&other.ends) {
            ends.spans += more.spans;
            ends.runs = [0, 1].map(|role| ends.runs[role] + more.runs[role]);
        }
        self
    }

    /// The windows spent in each state.
    pub fn windows(mut self) -> impl Iterator<Item = f64> {
        // A run that ends above a limit has reached it in the class below, and begun anew there.
        for state in (0..STATES).rev() {
            for (role, age) in State(state as u16).ages().into_iter().enumerate() {
                let runs = self.ends[state].runs[role];
                if runs != 0 && (1..AGES - 1).contains(&age) {
                    let limit = self.clock.limits[age.min(AGE_LIMITS) - 1];
                    let spans = i128::from(limit) * i128::from(runs);
                    self.ends[state].spans -= spans;
                    let below = &mut self.ends[state - State::AGE_STRIDES[role]];
                    below.spans += spans;
                    below.runs[role] += runs;
                }
            }
        }
        let window = self.clock.window as f64;
        let spans = |ends: Ends| {
            i64::try_from(ends.spans).map_or_else(|_| wide(ends.spans), |spans| spans as f64)
        };
        self.ends.into_iter().map(move |ends| spans(ends) / window)
    }
}

/// This conversion is slow, and inlined it would be made for every state.
#[cold]
#[inline(never)]
fn wide(spans: i128) -> f64 {
    spans as f64
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::util::random::stream;

    #[test]
    fn each_state_gets_the_moments_that_a_node_is_in_it() {
        let random = &mut stream(0, "exposure", 0);
        for window in [1, 37, 1000, 70_000] {
            let clock = Clock::new(window);
            let (mut exposure, mut moments) = (Exposure::new(clock), vec![0; STATES]);
            for at in 0..300 {
                let mut span =
                    |most: i64| random.random_range(0..=most) >> random.random_range(0..12);
                let mut node = Habits {
                    last: [-span(100 * window), -span(100 * window)],
                    contacts: [span(99) as f32, span(99) as f32],
                    peaks: [0; 2],
                };
                if at % 5 < 2 {
                    node.last[at % 5] = NEVER;
                }
                let (to, copies) = (span(window), 1 + span(3));
                exposure.add(&node, 0, to, copies);
                for time in 0..to {
                    let age = |then: i64| {
                        let passed = clock.limits.iter().filter(|&&limit| limit <= time - then);
                        passed.count() + usize::from(then == NEVER)
                    };
                    let state = State::new(node.last.map(age), node.levels());
                    assert_eq!(clock.state(&node, time), state);
                    moments[state.0 as usize] += copies;
                }
            }
            let expected = moments.iter().map(|&moments| clock.windows(moments));
            assert!(exposure.windows().eq(expected));
        }
    }
}
