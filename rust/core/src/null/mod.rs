//! What a graph is compared with: the weights that a null gives, and the counts that choose one.

mod components;
pub mod fitted;
mod profile;
mod weights;

pub use components::Components;
pub use profile::{Profile, degree_counts};
pub use weights::Weights;
