//! The probability that each node is planted.

use crate::graph::Node;

/// The nodes that may be planted, the most probable first.
#[derive(Debug, Clone, Default)]
pub struct Posterior {
    pub ranked: Vec<(Node, f64)>,
    /// Whether the probabilities were summed over all copies, not sampled or approximated.
    pub exact: bool,
}

impl Posterior {
    /// Takes each node at most once, in any order.
    pub fn new(probabilities: impl IntoIterator<Item = (Node, f64)>, exact: bool) -> Self {
        let possible = probabilities.into_iter().filter(|&(_, p)| p > 0.0);
        let mut ranked: Vec<_> = possible.map(|(node, p)| (node, p.min(1.0))).collect();
        ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        Self { ranked, exact }
    }

    /// The same probabilities, for a graph in which node `i` is called `nodes[i]`.
    pub fn renumbered(mut self, nodes: &[Node]) -> Self {
        for (node, _) in &mut self.ranked {
            *node = nodes[*node as usize];
        }
        self
    }

    pub fn expected_size(&self) -> f64 {
        self.ranked
            .iter()
            .map(|&(_, probability)| probability)
            .sum()
    }
}
