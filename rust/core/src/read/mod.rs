//! Tables of edges, streamed: bytes → text → fields → records → a graph.
//!
//! Nothing is guessed here. The caller looks at the head of a [`Source`] and states its [`Layout`].

mod cells;
mod edges;
mod fields;
mod json;
mod log;
mod records;
mod rows;
mod source;
mod times;

pub use cells::Cells;
pub use edges::{Edges, MAX_LAYERS, read_edges};
pub use fields::{Dialect, Row};
pub use log::{Feed, Rows, read_log};
pub use records::{Columns, Layout, Record, Sink, Tally, stream};
pub use source::{MAX_LINE, Origin, Source};
pub use times::Clock;
