//! Searches in which every edge counts alike, and which can prove that there is no larger copy.

mod embed;
mod exhaust;
mod longest;
mod peeling;
mod tallest;

pub use embed::Outcome;
pub(crate) use embed::embed;
pub(crate) use exhaust::each_copy;
pub use longest::{Longest, longest_path};
pub use peeling::peeled_path;
pub use tallest::{Tallest, height_bound, largest_star, tallest_tree, tree_holders};
