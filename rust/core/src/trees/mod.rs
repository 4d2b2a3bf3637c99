//! Tree patterns, the searches for their copies, and posteriors.

mod found;

pub use found::Found;
