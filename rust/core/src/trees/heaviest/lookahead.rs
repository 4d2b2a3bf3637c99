//! Non-backtracking max-product: the most that a branch can weigh, if it may reuse nodes.

use rayon::prelude::*;

use crate::graph::{Graph, Node};
use crate::null::Weights;
use crate::trees::Slot;

/// A way to go on from a node: a half-edge, and its weight with all that lies beyond it.
#[derive(Clone, Copy)]
pub struct Branch {
    pub weight: f32,
    pub half_edge: u32,
}

/// A node's best weight as a subtree's top, if its parent is `parent`.
#[derive(Clone, Copy)]
struct Entry {
    parent: Node,
    weight: f32,
}

/// For each node, an entry for each of its best children, since that child cannot be the parent
/// as well, and a last one for any other parent.
struct Table {
    stride: usize,
    entries: Vec<Entry>,
}

const ANY_PARENT: Entry = Entry {
    parent: Node::MAX,
    weight: f32::NEG_INFINITY,
};

/// One table for each class of subtrees, numbered as in a `Pattern`: 0 is the leaf.
pub struct Lookahead<'a> {
    pub graph: &'a Graph,
    pub weights: &'a Weights,
    tables: Vec<Table>,
    /// Each node's best weight as the root, with the children of the last class.
    roots: Vec<f32>,
}

impl<'a> Lookahead<'a> {
    pub fn new(graph: &'a Graph, weights: &'a Weights) -> Self {
        let leaf = |node| Entry {
            weight: weights.node(node, 1) as f32,
            ..ANY_PARENT
        };
        let leaves = Table {
            stride: 1,
            entries: graph.nodes().into_par_iter().map(leaf).collect(),
        };
        Self {
            graph,
            weights,
            tables: vec![leaves],
            roots: Vec::new(),
        }
    }

    pub fn last_class(&self) -> usize {
        self.tables.len() - 1
    }

    #[inline]
    fn branch(&self, from: Node, half_edge: usize, class: usize) -> Branch {
        let Table { stride, entries } = &self.tables[class];
        let entries = &entries[self.graph.target(half_edge) as usize * stride..][..*stride];
        // No early exit: it would wait for memory that the next half-edge need not wait for.
        let pick = |weight, entry: &Entry| {
            if entry.parent == from {
                entry.weight
            } else {
                weight
            }
        };
        let below = entries.iter().fold(entries[stride - 1].weight, pick);
        Branch {
            weight: self.weights.edge(half_edge) as f32 + below,
            half_edge: half_edge as u32,
        }
    }

    /// Adds the class with these children. With `may_end`, a node may be a leaf instead, as on a path.
    ///
    /// Where the children are of several classes, the tallest choose first.
    pub fn add_class(&mut self, slots: &[Slot], may_end: bool) {
        let (graph, weights) = (self.graph, self.weights);
        let children: usize = slots.iter().map(|slot| slot.count as usize).sum();
        let mut entries = vec![ANY_PARENT; graph.node_count() * (children + 1)];
        let fill = |top: &mut Vec<Branch>, (node, entries): (usize, &mut [Entry])| {
            let (node, mut chosen, mut sum) = (node as Node, 0, 0.0);
            for slot in slots
                .iter()
                .rev()
                .filter(|_| graph.degree(node) >= children)
            {
                let count = slot.count as usize;
                let free = graph.half_edges(node).filter(|&e| {
                    entries[..chosen]
                        .iter()
                        .all(|entry| entry.parent != graph.target(e))
                });
                keep_best(
                    top,
                    count + 1,
                    free.map(|e| self.branch(node, e, slot.class as usize)),
                );
                let spare = top
                    .get(count)
                    .map_or(f32::NEG_INFINITY, |branch| branch.weight);
                for branch in &top[..count] {
                    entries[chosen] = Entry {
                        parent: graph.target(branch.half_edge as usize),
                        weight: spare - branch.weight,
                    };
                    (chosen, sum) = (chosen + 1, sum + branch.weight);
                }
            }
            let sum = if chosen == children {
                sum
            } else {
                f32::NEG_INFINITY
            };
            let inner = sum + weights.node(node, children + 1) as f32;
            let least = if may_end {
                weights.node(node, 1) as f32
            } else {
                f32::NEG_INFINITY
            };
            entries[children].weight = 0.0;
            let onward = inner + sum + entries[0].weight;
            // `max` also turns the NaN of −∞ + ∞ into `least`.
            entries
                .iter_mut()
                .for_each(|entry| entry.weight = (inner + entry.weight).max(least));
            if may_end {
                onward
            } else {
                sum + weights.node(node, children) as f32
            }
        };
        self.roots = entries
            .par_chunks_mut(children + 1)
            .enumerate()
            .map_init(Vec::new, fill)
            .collect();
        self.tables.push(Table {
            stride: children + 1,
            entries,
        });
    }

    /// The `count` most promising roots for the last class, best first. On a path, a root lies inside.
    pub fn roots(&self, count: usize) -> Vec<Node> {
        let possible = self
            .graph
            .nodes()
            .filter(|&node| self.roots[node as usize].is_finite());
        let mut roots: Vec<Node> = possible.collect();
        let order = |&a: &Node, &b: &Node| {
            self.roots[b as usize]
                .total_cmp(&self.roots[a as usize])
                .then(a.cmp(&b))
        };
        if roots.len() > count {
            roots.select_nth_unstable_by(count, order);
            roots.truncate(count);
        }
        roots.sort_unstable_by(order);
        roots
    }

    /// The `count` best branches of a class at `node`, best first.
    pub fn choices(&self, node: Node, class: usize, count: usize) -> Vec<Branch> {
        let branches = self
            .graph
            .half_edges(node)
            .map(|e| self.branch(node, e, class));
        let mut choices = Vec::new();
        keep_best(
            &mut choices,
            count,
            branches.filter(|branch| branch.weight.is_finite()),
        );
        choices
    }
}

/// Leaves the `count` heaviest of `branches` in `top`, heaviest first.
#[inline]
fn keep_best(top: &mut Vec<Branch>, count: usize, branches: impl Iterator<Item = Branch>) {
    top.clear();
    for branch in branches {
        if top.len() < count {
            top.push(branch);
        } else if branch.weight <= top[count - 1].weight {
            continue;
        }
        let mut place = top.len() - 1;
        while place > 0 && top[place - 1].weight < branch.weight {
            top[place] = top[place - 1];
            place -= 1;
        }
        top[place] = branch;
    }
}
