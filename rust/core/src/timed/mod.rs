//! Attacks in a log, from the direction of its rows and the gaps between them.
//!
//! Nature is a point process. A node makes contacts at a rate that depends on how long ago it last
//! sent and received, and on how much it does of each. An attack adds hops: each follows the one
//! that reached its source after an exponential gap, and goes to a node drawn at random. A hop
//! weighs the ratio of those two rates, and an attack the product over its hops.

mod chains;
mod exposure;
mod fans;
mod habits;
mod memory;
mod rates;
mod recall;
mod replay;
mod thinning;
mod tracing;
mod tuning;

pub use chains::Step;
pub use habits::{Contact, NEVER};
pub use memory::{Memory, Seen};
pub use recall::Recalled;
pub use replay::{Event, Rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Chain,
    Tree,
    /// One source, with many targets that are new to it.
    Sweep,
    /// One target, with many sources that are new to it.
    Flood,
}

#[derive(Debug, Clone)]
pub struct Attack {
    pub form: Form,
    /// The log likelihood ratio of the part that was searched for.
    pub score: f32,
    /// The earliest first, each with its own log ratio.
    pub hops: Vec<(Step, f32)>,
}
