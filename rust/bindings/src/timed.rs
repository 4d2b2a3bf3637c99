use std::num::NonZero;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use treefind_core::Node;
use treefind_core::timed::{self, NEVER};

use crate::saving::{restored, saved};

/// What the timed test remembers of earlier windows.
#[pyclass(module = "treefind._core")]
pub struct TimedMemory(pub timed::Memory);

#[pyclass(frozen, module = "treefind._core")]
pub struct Attack(pub timed::Attack);

/// Whether it runs against its row, its log ratio, its kind of contact, and the times of
/// [`timed::Event::before`].
type Hop = (bool, f32, String, [Option<i64>; 3]);

#[pymethods]
impl TimedMemory {
    #[new]
    fn new(window: i64, length: NonZero<usize>) -> Self {
        Self(timed::Memory::new(window, length.get()))
    }

    fn saved(&self) -> Vec<u8> {
        saved(&self.0)
    }

    #[staticmethod]
    fn restored(saved: &[u8]) -> PyResult<Self> {
        restored(saved).map(Self)
    }

    /// The window and the number of each row that a later attack may go on from.
    fn carried(&self) -> Vec<(i64, u32)> {
        self.0
            .carried()
            .map(|step| (step.event.window, step.event.row))
            .collect()
    }
}

#[pymethods]
impl Attack {
    #[getter]
    fn form(&self) -> String {
        format!("{:?}", self.0.form).to_lowercase()
    }

    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    /// The window and the row of each hop.
    fn rows(&self) -> Vec<(i64, u32)> {
        let events = self.0.hops.iter().map(|hop| hop.0.event);
        events.map(|event| (event.window, event.row)).collect()
    }

    /// For a sweep or a flood: its centre and then its leaves, and the row of each hop.
    fn star(&self) -> (Vec<Node>, Vec<u32>) {
        let events = || self.0.hops.iter().map(|hop| hop.0.event);
        let inner = usize::from(self.0.form == timed::Form::Flood);
        let centre = events().take(1).map(|event| event.ends[inner]);
        let nodes = centre.chain(events().map(|event| event.ends[1 - inner]));
        (nodes.collect(), events().map(|event| event.row).collect())
    }

    fn hop(&self, at: usize) -> PyResult<Hop> {
        let no_hop = || PyIndexError::new_err(format!("the attack has no hop {at}"));
        let &(timed::Step { event, .. }, ln_ratio) = self.0.hops.get(at).ok_or_else(no_hop)?;
        let contact = format!("{:?}", event.contact).to_lowercase();
        let before = event.before.map(|time| (time != NEVER).then_some(time));
        Ok((event.is_flipped, ln_ratio, contact, before))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Attack>()?;
    module.add_class::<TimedMemory>()
}
