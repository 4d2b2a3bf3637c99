//! The counts that tell whether a graph could be G(n, p).

use rayon::prelude::*;

use crate::graph::{Graph, Node, histogram};
use crate::tree::Embedding;
use crate::util::random::mix;

/// Short cycles are counted on a sample of the nodes once there are more wedges than this.
const WEDGES_VISITED: u64 = 200_000;

#[derive(Debug, Clone)]
pub struct Profile {
    /// How many components have 1, 2 and 3 nodes.
    pub small_components: [usize; 3],
    /// The sizes of the two largest components.
    pub largest_components: [usize; 2],
    /// How many nodes of the largest component have each degree.
    pub degrees_in_largest: Vec<usize>,
    /// The sum over the edges of (d − 1)(d′ − 1), for the degrees at their ends.
    pub degree_products: u128,
    /// The cycles of lengths 3 and 4 whose smallest node is in the sample.
    pub short_cycles: [u64; 2],
    /// The share of the nodes in that sample.
    pub sampled_share: f64,
}

impl Profile {
    /// # Complexity
    /// O(edges), near enough.
    pub fn new(graph: &Graph) -> Self {
        let at_inner_nodes = || {
            let inner = graph.nodes_by_degree(|degree| degree > 1);
            (degree_products(graph, &inner), stride(graph, &inner), inner)
        };
        let (_, (degree_products, stride, inner)) =
            rayon::join(|| graph.components(), at_inner_nodes);
        let ((small_components, largest_components, inside), short_cycles) =
            rayon::join(|| components(graph), || short_cycles(graph, &inner, stride));
        Self {
            small_components,
            largest_components,
            degrees_in_largest: histogram(inside.iter().map(|&node| graph.degree(node))),
            degree_products,
            short_cycles,
            sampled_share: 1.0 / stride as f64,
        }
    }
}

/// The numbers of small components, the two largest sizes, and the nodes of the largest.
fn components(graph: &Graph) -> ([usize; 3], [usize; 2], Vec<Node>) {
    let components = graph.components();
    let mut counts = [0; 5];
    let (mut largest, mut second) = ((0, 0), 0);
    for (root, size) in graph.nodes().zip(components.sizes()) {
        counts[size.min(4)] += 1;
        if size > second {
            second = size.min(largest.0);
            largest = largest.max((size, root));
        }
    }
    let inside = if 8 * largest.0 < graph.node_count() {
        Embedding::breadth_first(graph, largest.1).nodes
    } else {
        let nodes = graph.nodes().into_par_iter();
        nodes
            .filter(|&node| components.root(node) == largest.1 as usize)
            .collect()
    };
    (
        [counts[1], counts[2], counts[3]],
        [largest.0, second],
        inside,
    )
}

fn later_neighbors(graph: &Graph, node: Node, after: Node) -> impl Iterator<Item = Node> {
    graph
        .neighbors(node)
        .iter()
        .rev()
        .copied()
        .take_while(move |&next| next > after)
}

fn degree_products(graph: &Graph, inner: &[Node]) -> u128 {
    let onward = |node| graph.degree(node) as u128 - 1;
    let at = |u| onward(u) * later_neighbors(graph, u, u).map(onward).sum::<u128>();
    inner.par_iter().copied().map(at).sum()
}

fn pairs(count: usize) -> u64 {
    (count * (count - 1) / 2) as u64
}

/// The sample has one node in so many.
fn stride(graph: &Graph, inner: &[Node]) -> u64 {
    let wedges: u64 = inner.iter().map(|&node| pairs(graph.degree(node))).sum();
    wedges.div_ceil(WEDGES_VISITED).max(1)
}

fn short_cycles(graph: &Graph, inner: &[Node], stride: u64) -> [u64; 2] {
    let components = graph.components();
    let least = components.smallest_with_cycle().unwrap_or(usize::MAX);
    let count = |ends: &mut Vec<Node>, u: Node| {
        ends.clear();
        if later_neighbors(graph, u, u).nth(1).is_some() {
            ends.extend(later_neighbors(graph, u, u).flat_map(|v| later_neighbors(graph, v, u)));
        }
        ends.sort_unstable();
        let closing = ends
            .iter()
            .filter(|&&end| graph.half_edge(u, end).is_some());
        let squares = ends.chunk_by(|a, b| a == b).map(|same| pairs(same.len()));
        [closing.count() as u64 / 2, squares.sum()]
    };
    inner
        .par_iter()
        .copied()
        .filter(|&node| stride == 1 || mix(node.into()).is_multiple_of(stride))
        .filter(|&node| components.size_at(node) >= least)
        .map_init(Vec::new, count)
        .reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]])
}
