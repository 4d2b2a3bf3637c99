//! Connected components, by union-find.

use std::collections::HashMap;

use crate::graph::{Graph, Node};

pub struct Components {
    /// The parent of each node, or at a root the negated size of its component.
    links: Vec<i32>,
    /// One end of each edge that closed a cycle.
    closing: Vec<Node>,
}

impl Components {
    pub fn new(graph: &Graph) -> Self {
        let mut components = Self {
            links: vec![-1; graph.node_count()],
            closing: Vec::new(),
        };
        graph.edges().for_each(|[u, v]| {
            let (mut large, mut small) = (components.root(u), components.root(v));
            let links = &mut components.links;
            if large != small {
                if links[large] > links[small] {
                    (large, small) = (small, large);
                }
                links[large] += links[small];
                links[small] = large as i32;
            } else {
                components.closing.push(u);
            }
        });
        components
    }

    /// One node that stands for the whole component. Union by size keeps it O(log n) steps away.
    pub fn root(&self, node: Node) -> usize {
        let mut at = node as usize;
        while self.links[at] >= 0 {
            at = self.links[at] as usize;
        }
        at
    }

    pub fn size_at(&self, node: Node) -> usize {
        -self.links[self.root(node)] as usize
    }

    /// The number of independent cycles, by root, for the components that have any.
    pub fn cycles(&self) -> HashMap<usize, usize> {
        let roots: Vec<usize> = self.closing.iter().map(|&node| self.root(node)).collect();
        let mut cycles = HashMap::new();
        for same in roots.chunk_by(|a, b| a == b) {
            *cycles.entry(same[0]).or_default() += same.len();
        }
        cycles
    }

    /// For each node, the size of the component that it is the root of, or 0.
    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.links.iter().map(|&link| (-link).max(0) as usize)
    }
}
