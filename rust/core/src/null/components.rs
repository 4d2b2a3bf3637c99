//! Connected components, by union-find.

use crate::graph::{Graph, Node};

pub struct Components {
    /// The parent of each node, or at a root the negated size of its component.
    links: Vec<i32>,
}

impl Components {
    pub fn new(graph: &Graph) -> Self {
        let mut components = Self {
            links: vec![-1; graph.node_count()],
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

    /// The size and root of each component.
    pub fn all(&self) -> impl Iterator<Item = (usize, usize)> {
        let roots = self.links.iter().zip(0..).filter(|(link, _)| **link < 0);
        roots.map(|(link, root)| (-link as usize, root))
    }
}
