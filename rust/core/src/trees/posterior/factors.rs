//! A null's weights, out of their logarithms.

use crate::graph::Node;
use crate::null::Weights;
use crate::wide::Wide;

#[derive(Clone, Copy)]
pub struct Factors<'a> {
    weights: &'a Weights,
    uniform: Option<Wide>,
}

impl<'a> Factors<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        let uniform = match weights {
            Weights::Uniform(ln) => Some(Wide::from_ln(*ln)),
            Weights::Classed { .. } => None,
        };
        Self { weights, uniform }
    }

    #[inline]
    pub fn edge(self, half_edge: usize) -> Wide {
        self.uniform
            .unwrap_or_else(|| Wide::from_ln(self.weights.edge(half_edge)))
    }

    #[inline]
    pub fn node(self, node: Node, meeting: usize) -> Wide {
        match self.uniform {
            Some(_) => Wide::ONE,
            None => Wide::from_ln(self.weights.node(node, meeting)),
        }
    }
}
