//! How often a node in each state makes and gets each kind of contact.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::exposure::Exposure;
use super::habits::{AGES, CONTACTS, Clock, Contact, STATES, State};
use super::replay::Event;
use super::tuning::*;

/// One number for each kind of contact: as the source, and then as the target.
type ByContact = [f32; 2 * CONTACTS];

/// The windows that nodes have spent in one state, and the contacts that they had in it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Cell {
    exposure: f64,
    contacts: ByContact,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tally(Vec<Cell>);

impl Default for Tally {
    fn default() -> Self {
        Self(vec![Cell::default(); STATES])
    }
}

impl Tally {
    pub fn expose(&mut self, exposure: Exposure) {
        for (cell, windows) in self.0.iter_mut().zip(exposure.windows()) {
            cell.exposure += windows;
        }
        self.0[State::UNSEEN.0 as usize].exposure += 1.0;
    }

    #[inline]
    pub fn count(&mut self, states: [State; 2], contact: Contact) {
        for (role, state) in states.into_iter().enumerate() {
            self.0[state.0 as usize].contacts[role * CONTACTS + contact as usize] += 1.0;
        }
    }

    pub fn fade_and_add(&mut self, latest: &Self) {
        for (cell, new) in self.0.iter_mut().zip(&latest.0) {
            cell.exposure = cell.exposure * f64::from(KEPT_SHARE) + new.exposure;
            cell.contacts = from_fn(|at| cell.contacts[at] * KEPT_SHARE + new.contacts[at]);
        }
    }

    /// The states that known nodes have been in, with the windows and the contacts in each.
    fn known(&self) -> impl Iterator<Item = (State, f32, &ByContact)> {
        let cells = (0..).map(State).zip(&self.0);
        let known = cells.filter(|(state, cell)| cell.exposure > 0.0 && *state != State::UNSEEN);
        known.map(|(state, cell)| (state, cell.exposure as f32, &cell.contacts))
    }
}

const COARSE_VIEWS: usize = 5;
const VIEWS: usize = 8;

/// A rate is a product with one factor for each view of the state, the coarse views first.
fn views(state: State) -> [usize; VIEWS] {
    let ([sent, got], [made, received]) = (state.ages(), state.levels());
    let last = sent.min(got);
    [
        last,
        made,
        received,
        sent,
        got,
        sent * AGES + got,
        made * AGES + sent,
        received * AGES + got,
    ]
}

fn sum(a: &ByContact, b: &ByContact) -> ByContact {
    from_fn(|at| a[at] + b[at])
}

fn product(a: &ByContact, b: &ByContact) -> ByContact {
    from_fn(|at| a[at] * b[at])
}

fn in_role(contacts: &ByContact, role: usize) -> f32 {
    contacts[role * CONTACTS..][..CONTACTS].iter().sum()
}

/// The contacts that were counted over those expected. A rare kind leans on the ratio of all kinds.
fn ratio(counted: &ByContact, expected: &ByContact, prior: f32) -> ByContact {
    let common =
        [0, 1].map(|role| (in_role(counted, role) + prior) / (in_role(expected, role) + prior));
    from_fn(|at| (counted[at] + prior) / (expected[at] + prior / common[at / CONTACTS]))
}

/// Contacts for each node and window.
pub struct Rates {
    overall: ByContact,
    factors: Vec<Vec<ByContact>>,
    /// For all nodes that have never been seen, together.
    unseen: ByContact,
}

impl Rates {
    /// Each factor in turn mends what those before it got wrong.
    pub fn fit(past: &Tally) -> Self {
        let per_window = |contacts: ByContact, windows: f32| {
            contacts.map(|count| (count + PRIOR_COARSE) / (windows + 1.0))
        };
        let (mut all, mut windows) = (ByContact::default(), 0.0);
        for (_, exposure, contacts) in past.known() {
            (all, windows) = (sum(&all, contacts), windows + exposure);
        }
        let overall = per_window(all, windows);
        let mut cells: Vec<_> = (past.known())
            .map(|(state, exposure, counted)| {
                (views(state), counted, overall.map(|rate| rate * exposure))
            })
            .collect();
        let fit = |view: usize| {
            let mut sums = vec![[ByContact::default(); 2]; views(State::LAST)[view] + 1];
            for (views, counted, expected) in &cells {
                let [all_counted, all_expected] = &mut sums[views[view]];
                (*all_counted, *all_expected) =
                    (sum(all_counted, counted), sum(all_expected, expected));
            }
            let prior = if view < COARSE_VIEWS {
                PRIOR_COARSE
            } else {
                PRIOR_FINE
            };
            let factors: Vec<_> = sums
                .iter()
                .map(|[counted, expected]| ratio(counted, expected, prior))
                .collect();
            for (views, _, expected) in &mut cells {
                *expected = product(expected, &factors[views[view]]);
            }
            factors
        };
        let unseen = past.0[State::UNSEEN.0 as usize];
        Self {
            overall,
            factors: (0..VIEWS).map(fit).collect(),
            unseen: per_window(unseen.contacts, unseen.exposure as f32),
        }
    }

    fn of(&self, state: State) -> ByContact {
        if state == State::UNSEEN {
            return self.unseen;
        }
        let factors = self.factors.iter().zip(views(state));
        factors.fold(self.overall, |rate, (factors, at)| {
            product(&rate, &factors[at])
        })
    }
}

/// The log ratios of one contact between an attack and nature, for each style of attack.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Odds {
    /// If the attack has reached the source, and makes one hop in each window.
    pub hop: [f32; STYLES.len()],
    /// That it starts at the source.
    pub start: [f32; STYLES.len()],
}

/// The rates of the past, for the nodes and the traffic of one window.
pub struct Scales {
    rates: Rates,
    /// For each state that the window has, where `by_state` holds its rates and whether it is active.
    places: Vec<u16>,
    by_state: Vec<(ByContact, bool)>,
    /// How many times the expected contacts the window has.
    rush: ByContact,
    /// The contacts from strangers that all known nodes are expected to get.
    strangers: f32,
    /// The log chance that an attack picks a given quiet node, and a given active one.
    ln_picks: [[f32; STYLES.len()]; 2],
    ln_contacts: [[f32; STYLES.len()]; CONTACTS],
    clock: Clock,
}

impl Scales {
    pub fn new(rates: Rates, present: &Tally, clock: Clock) -> Self {
        let (mut known, mut active) = (1.0, 1.0);
        let (mut counted, mut expected) = (ByContact::default(), [f32::MIN_POSITIVE; 2 * CONTACTS]);
        let (mut places, mut by_state) = (vec![u16::MAX; STATES], Vec::new());
        for (state, exposure, contacts) in present.known() {
            let (is_active, of_state) = (clock.is_active(state), rates.of(state));
            known += exposure;
            active += exposure * f32::from(is_active);
            counted = sum(&counted, contacts);
            expected = sum(&expected, &of_state.map(|rate| rate * exposure));
            places[state.0 as usize] = by_state.len() as u16;
            by_state.push((of_state, is_active));
        }
        // A quiet window does not make a node any slower to answer.
        let rush = ratio(&counted, &expected, PRIOR_VOLUME).map(|rush| rush.max(1.0));
        let pick = |style: &Style, is_active: f32| {
            (1.0 - style.active) / known + is_active * style.active / active
        };
        Self {
            rates,
            places,
            by_state,
            rush,
            strangers: expected[CONTACTS + Contact::Stranger as usize],
            ln_picks: [0.0, 1.0]
                .map(|is_active| STYLES.each_ref().map(|style| pick(style, is_active).ln())),
            ln_contacts: from_fn(|kind| STYLES.each_ref().map(|style| style.contacts[kind].ln())),
            clock,
        }
    }

    /// One rate of a state, and the log chance that an attack picks a given node in it.
    #[inline]
    fn of(&self, state: State, rate: usize) -> (f32, [f32; STYLES.len()]) {
        let (rate, is_active) = match self.by_state.get(self.places[state.0 as usize] as usize) {
            Some((rates, is_active)) => (rates[rate], *is_active),
            None => (self.rates.of(state)[rate], self.clock.is_active(state)),
        };
        (rate, self.ln_picks[usize::from(is_active)])
    }

    #[inline]
    pub fn odds(&self, event: &Event) -> Odds {
        let Event {
            states: [source, target],
            contact,
            ..
        } = *event;
        let kind = contact as usize;
        let (usual, ln_start) = self.of(source, kind);
        let mut rate = usual * self.rush[kind];
        let mut hop = self.ln_contacts[kind];
        // A node that has made many first contacts in this window will make more.
        if event.is_first {
            rate = rate.max(event.earlier_firsts as f32 - USUAL_FIRSTS);
        }
        // A pair that was used so long ago is used about that often, whatever state its source is in.
        if matches!(contact, Contact::Stale | Contact::Recent) {
            let age = self.clock.windows(event.time - event.before[0]);
            rate = rate.max(1.0 / age.max(REPEAT) as f32);
        }
        // Among newcomers, or among its own contacts, an attack picks as nature does.
        if contact == Contact::Stranger {
            let (received, ln_pick) = self.of(target, CONTACTS + kind);
            rate *= received / self.strangers;
            hop = from_fn(|style| hop[style] + ln_pick[style]);
        }
        let ln_rate = rate.max(f32::MIN_POSITIVE).ln();
        let start = match source {
            State::UNSEEN => [UNSEEN_START.ln(); STYLES.len()],
            _ => ln_start,
        };
        Odds {
            hop: hop.map(|hop| hop - ln_rate),
            start,
        }
    }
}
