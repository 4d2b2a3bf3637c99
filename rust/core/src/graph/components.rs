//! Connected components, by union-find.

use std::collections::HashMap;
use std::hint::select_unpredictable;
use std::sync::Arc;

use rayon::prelude::*;

use crate::graph::{Edge, Graph, Node};
use crate::util::prefetch::prefetch;

/// `Largest` holds at most one node in so many.
const LARGEST_ONE_IN: usize = 16;

#[derive(Debug, Clone)]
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
        for nodes in graph.runs() {
            let edges = graph.pairs_from(nodes, |[u, v]| u < v);
            for &[_, v] in &edges {
                prefetch(&components.links, v as usize);
            }
            edges.into_iter().for_each(|edge| components.join(edge));
        }
        components
    }

    fn join(&mut self, [u, v]: Edge) {
        let (own, other, links) = (self.root(u), self.root(v), &mut self.links);
        if own == other {
            return self.closing.push(u);
        }
        let is_smaller = links[own] > links[other];
        let (large, small) = select_unpredictable(is_smaller, (other, own), (own, other));
        links[large] += links[small];
        links[small] = large as i32;
    }

    /// One node that stands for the whole component. Union by size keeps it O(log n) steps away.
    pub fn root(&self, node: Node) -> usize {
        let mut at = node as usize;
        // Most nodes are this near, and how near is a coin toss.
        for _ in 0..2 {
            at = select_unpredictable(self.links[at] < 0, at, self.links[at] as usize);
        }
        while self.links[at] >= 0 {
            at = self.links[at] as usize;
        }
        at
    }

    pub fn size_at(&self, node: Node) -> usize {
        -self.links[self.root(node)] as usize
    }

    /// The nodes whose components have this size or more, in ascending order.
    pub fn nodes_in_at_least(&self, size: usize) -> Vec<Node> {
        let nodes = (0..self.links.len() as Node).into_par_iter();
        nodes.filter(|&node| self.size_at(node) >= size).collect()
    }

    /// The size of the smallest component that is no tree.
    pub fn smallest_with_cycle(&self) -> Option<usize> {
        self.closing.iter().map(|&node| self.size_at(node)).min()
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

/// A few of a graph's nodes, among which are all components of more than `others` nodes.
/// That stays true when edges are taken out.
#[derive(Debug)]
pub struct Largest {
    /// In ascending order.
    pub nodes: Vec<Node>,
    pub others: usize,
}

impl Graph {
    /// Computed on first use.
    pub fn components(&self) -> &Components {
        self.components.get_or_init(|| Components::new(self))
    }

    /// Computed on first use, or handed down by `without`.
    pub fn largest(&self) -> &Largest {
        if self.largest.get().is_none() {
            // A thread that waits for parallel work may come here again, so none runs under the lock.
            let (components, mut held) = (self.components(), 0);
            let counts = histogram(components.sizes());
            let is_too_many = |&size: &usize| {
                held += size * counts[size];
                held > self.node_count() / LARGEST_ONE_IN
            };
            let others = (0..counts.len()).rfind(is_too_many).unwrap_or(0);
            let nodes = components.nodes_in_at_least(others + 1);
            drop(self.largest.set(Arc::new(Largest { nodes, others })));
        }
        self.largest.get().expect("it is set")
    }
}

/// How many nodes have each degree.
pub fn degree_counts(graph: &Graph) -> Vec<usize> {
    histogram(graph.nodes().map(|node| graph.degree(node)))
}

pub fn histogram(values: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = vec![0];
    for value in values {
        if value >= counts.len() {
            counts.resize(value + 1, 0);
        }
        counts[value] += 1;
    }
    counts
}
