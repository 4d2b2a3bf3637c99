//! The types that nulls, searches and posteriors share.

mod embedding;
mod null;
mod pattern;
mod placement;
mod target;
mod weights;

pub use embedding::Embedding;
pub use null::{Fitter, LARGE_PLANT, MAX_TREE_DEGREE, Null, Opened, Prior, ScoredEmbedding};
pub use pattern::{Pattern, Slot};
pub use placement::Placement;
pub use target::Target;
pub use weights::{Term, Weights};
