//! What a tree weighs if its shape is not given.

use crate::graph::{Graph, Node};
use crate::tree::{Embedding, Weights};

/// The children of a node have a negative binomial law of mean 1 with this shape. It lies between
/// that in a uniformly random tree, which is Poisson, and that in a worm's, which is geometric.
const OFFSPRING_SHAPE: f64 = 3.0;
/// Hardly one node in a thousand of such a tree has more edges.
pub const MOST_EDGES: usize = 8;

/// A prior on trees, as a product over their nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Paths,
    /// A branching process that has grown to the size in hand.
    Trees,
}

impl Family {
    pub fn tree_degrees(self) -> Vec<usize> {
        (1..self.ln_factors().len()).collect()
    }

    /// For each number of edges at a node, the log of the chance of its children times their orders.
    fn ln_factors(self) -> Vec<f64> {
        let (shape, mut factors) = (OFFSPRING_SHAPE, vec![f64::NEG_INFINITY, 0.0, 0.0]);
        if self == Self::Trees {
            factors = vec![f64::NEG_INFINITY, shape * (shape / (shape + 1.0)).ln()];
            for edges in 1..MOST_EDGES {
                factors.push(factors[edges] + ((shape + edges as f64 - 1.0) / (shape + 1.0)).ln());
            }
        }
        factors
    }

    /// With the factors of its nodes, the embeddings of a copy of this size times the chance of its shape.
    pub fn ln_ways(self, size: f64, is_one_way: bool) -> f64 {
        let variance = 1.0 + 1.0 / OFFSPRING_SHAPE;
        let (from_one_root, roots) = match self {
            Self::Paths => (1.0, 2.0),
            Self::Trees => (
                (size - 1.0) * (std::f64::consts::TAU * size * variance).sqrt(),
                size,
            ),
        };
        (from_one_root * if is_one_way { 1.0 } else { roots }).ln()
    }
}

/// A null's weights together with the factors of a family.
pub struct Scale<'a> {
    pub graph: &'a Graph,
    pub weights: Weights,
    /// Whether edges can be taken only in their own direction, so that the root is no matter of choice.
    pub is_one_way: bool,
    factors: Vec<f64>,
    /// With the null's own, for each class of nodes.
    by_class: Vec<NodeFactors>,
}

impl<'a> Scale<'a> {
    pub fn new(graph: &'a Graph, weights: Weights, family: Family, is_one_way: bool) -> Self {
        Self::of(graph, weights, family.ln_factors(), is_one_way)
    }

    /// `factors` has the log factor of a node for each number of edges, from 0.
    pub fn of(graph: &'a Graph, weights: Weights, factors: Vec<f64>, is_one_way: bool) -> Self {
        let of_class = |class| NodeFactors {
            by_edges: std::array::from_fn(|edges| {
                let factor = factors.get(edges).unwrap_or(&f64::NEG_INFINITY);
                (factor + weights.of_class(class, edges)) as f32
            }),
            most_at_root: factors.len() - 2 + usize::from(!is_one_way),
        };
        Self {
            by_class: (0..weights.class_count()).map(of_class).collect(),
            graph,
            weights,
            is_one_way,
            factors,
        }
    }

    /// Under its parent, a node has up to this many children.
    pub fn most_children(&self) -> usize {
        self.factors.len() - 2
    }

    /// The log factor of a node with this many children.
    pub fn node(&self, node: Node, has_parent: bool, children: usize) -> f64 {
        if children > self.most_children() + usize::from(!has_parent && !self.is_one_way) {
            return f64::NEG_INFINITY;
        }
        let tree_degree = children + usize::from(has_parent);
        self.factors[tree_degree] + self.weights.node(node, tree_degree)
    }

    pub fn of_copy(&self, copy: &Embedding) -> f64 {
        let factors = copy
            .tree_degrees()
            .into_iter()
            .map(|edges| self.factors[edges]);
        self.weights.of_copy(self.graph, copy) + factors.sum::<f64>()
    }

    #[inline]
    pub fn factors_of(&self, node: Node) -> &NodeFactors {
        &self.by_class[self.weights.class_of(node) as usize]
    }
}

/// The log factors of one node.
pub struct NodeFactors {
    by_edges: [f32; MOST_EDGES + 2],
    most_at_root: usize,
}

impl NodeFactors {
    /// The most that the node weighs with up to so many `children`: without each of `branches`, which
    /// descend, and last with them all.
    #[inline]
    pub fn without_each(
        &self,
        has_parent: bool,
        children: usize,
        branches: &[(f32, usize)],
    ) -> [f32; MOST_EDGES + 2] {
        let factors = &self.by_edges[usize::from(has_parent)..][..=children.min(self.most_at_root)];
        let factor = |children: usize| factors.get(children).copied().unwrap_or(f32::NEG_INFINITY);
        let (mut sums, mut most) = ([0.0; MOST_EDGES + 2], [factor(0); MOST_EDGES + 2]);
        for (taken, branch) in (1..).zip(branches) {
            sums[taken] = sums[taken - 1] + branch.0;
            most[taken] = most[taken - 1].max(sums[taken] + factor(taken));
        }
        // A choice that reaches past a branch takes one more in its place.
        let mut further = f32::NEG_INFINITY;
        for skipped in (0..branches.len().saturating_sub(1)).rev() {
            further = further.max(sums[skipped + 2] + factor(skipped + 1));
            most[skipped] = most[skipped].max(further - branches[skipped].0);
        }
        most
    }

    /// The most that the node weighs along with the first few of `branches`, and how many those are.
    #[inline]
    pub fn best_use(&self, has_parent: bool, branches: impl Iterator<Item = f32>) -> (f32, usize) {
        let factors = &self.by_edges[usize::from(has_parent)..];
        let (mut best, mut sum) = ((factors[0], 0), 0.0);
        for (children, branch) in (1..=self.most_at_root).zip(branches) {
            sum += branch;
            if sum + factors[children] > best.0 {
                best = (sum + factors[children], children);
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::util::random::stream;

    #[test]
    fn leaving_out_each_branch_is_the_best_use_of_the_others() {
        let random = &mut stream(0, "test", 0);
        for case in 0..2000 {
            let factors = NodeFactors {
                by_edges: std::array::from_fn(|_| random.random_range(-3.0..3.0)),
                most_at_root: MOST_EDGES,
            };
            let (has_parent, children) = (case % 2 == 0, random.random_range(1..MOST_EDGES));
            let count = random.random_range(0..=children + 2);
            let mut branches =
                Vec::from_iter((0..count).map(|_| (random.random_range(-3.0..3.0f32), 0)));
            branches.sort_by(|a, b| b.0.total_cmp(&a.0));
            let each = factors.without_each(has_parent, children, &branches);
            for (skipped, weight) in each.iter().enumerate().take(count + 1) {
                let others = (0..count)
                    .filter(|&at| at != skipped)
                    .map(|at| branches[at].0);
                assert!(
                    (weight - factors.best_use(has_parent, others.take(children)).0).abs() < 1e-4
                );
            }
        }
    }
}
