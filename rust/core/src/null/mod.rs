//! What a graph is compared with: the weights that a null gives, and the counts that choose one.

mod components;
pub mod fitted;
pub mod history;
mod model;
mod profile;
mod weights;

pub use components::Components;
pub use model::{LARGE_PLANT, MAX_MEETING, Model, Prior, Star};
pub use profile::{Profile, degree_counts};
pub use weights::Weights;
