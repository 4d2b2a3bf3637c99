//! Tree patterns, the searches for their copies, and posteriors.

mod embed;
mod exhaust;
mod found;
pub mod heaviest;
mod longest;
mod ordered;
mod part;
mod pattern;
mod peeling;
pub mod posterior;
mod tallest;

pub use embed::Outcome;
pub use found::Found;
pub use longest::{Longest, longest_path};
pub use ordered::EdgeTimes;
pub use part::{Count, Part};
pub use pattern::{Pattern, Slot};
pub use peeling::peeled_path;
pub use posterior::Posterior;
pub use tallest::{Tallest, height_bound, largest_star, tallest_tree};
