//! Random graphs and plants.

mod gnp;
mod plant;

pub use gnp::gnp_edges;
pub use plant::{Placement, plant, sample_planted};
