//! Every loop of treefind over nodes or edges. No Python, no printing.
//!
//! Results depend on the graph and the seed alone, never on the number of threads.

pub mod communities;
pub mod cycles;
pub mod decorated;
pub mod error;
pub mod graph;
pub mod log;
pub mod null;
mod prefetch;
pub mod random;
pub mod read;
pub mod sample;
mod select;
pub mod stop;
pub mod trees;
mod wide;

pub use error::{Error, Result};
pub use graph::{Graph, Node};
pub use stop::Stop;
