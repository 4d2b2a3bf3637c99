//! How close two nodes are when the edge between them is ignored.
//!
//! Real edges mostly join nodes that are close anyway, and planted ones do not. Closeness is the sum,
//! over the shortest detours, of the product of 1/degree along each: one through a hub says little.

use std::hint::select_unpredictable;

use rayon::prelude::*;

use super::probe::Probe;
use super::tuning::*;
use crate::graph::{Edge, Graph, Node};
use crate::{Result, Stop};

/// A pair's class: grades of closeness from the closest, then `FAR` and `BRIDGE`.
pub type PairClass = u8;

/// The grades below this one are for pairs with a common neighbour. Each later grade has two classes,
/// for detours of odd and of even length: in a network with two sides, no natural edge has the second.
pub const DETOUR: PairClass = 8;
/// No detour was found within the budget.
pub const FAR: PairClass = 32;
/// No detour exists.
pub const BRIDGE: PairClass = 33;
pub const PAIR_CLASSES: usize = 34;
pub const ROUGH_CLASSES: usize = 5;

/// A common neighbour, a close detour, a less close one, hardly any, or a bridge.
pub fn rough(class: PairClass) -> usize {
    let [less_close, faint] = ROUGH_DETOURS.map(|grade| DETOUR + 2 * grade);
    [DETOUR, less_close, faint, BRIDGE].partition_point(|&cut| cut <= class)
}

/// The edge visits that one side of a search may take: the most that the graph can afford.
const BUDGETS: [usize; 4] = [150, 75, 40, 20];
/// All edges together may take this many, or in a large graph so many each.
const ALL_VISITS: usize = 50_000_000;
const VISITS_PER_EDGE: usize = 30;
/// So many edges tell what a budget costs.
const SAMPLE: usize = 2_000;

/// Classifies the pairs of one graph.
#[derive(Clone, Copy)]
pub struct Closeness {
    pub budget: usize,
}

impl Closeness {
    /// Where most edges have a short detour, searches end early, and the others can go far.
    pub fn new(graph: &Graph, stop: &Stop) -> Result<Self> {
        let affordable = (ALL_VISITS / graph.edge_count().max(1)).max(VISITS_PER_EDGE);
        let stride = graph.edge_count().div_ceil(SAMPLE).max(1);
        let sampled = |node: Node| {
            let half_edges = graph.half_edges(node);
            let half_edges =
                (half_edges.start.next_multiple_of(2 * stride)..half_edges.end).step_by(2 * stride);
            half_edges.map(move |e| centre_first(graph, [node, graph.target(e)]))
        };
        let sample: Vec<Edge> = graph.nodes().flat_map(sampled).collect();
        for &budget in &BUDGETS[..BUDGETS.len() - 1] {
            let mut probe = Probe::new(graph, budget);
            if 2 * budget > affordable {
                probe.classify_all(&sample, stop)?;
            }
            if probe.spent <= affordable * sample.len() {
                return Ok(Self { budget });
            }
        }
        let budget = BUDGETS[BUDGETS.len() - 1];
        Ok(Self { budget })
    }

    /// The class of every half-edge.
    pub fn of_edges(&self, graph: &Graph, stop: &Stop) -> Result<Vec<PairClass>> {
        let runs: Vec<_> = graph.runs().collect();
        let from_centres = self.in_blocks(graph, &runs, |probe, runs| {
            let is_from_centre = |pair| centre_first(graph, pair) == pair;
            let mut all = Vec::new();
            for nodes in runs {
                let pairs = graph.pairs_from(nodes.clone(), is_from_centre);
                let classes = probe.classify_all(&pairs, stop)?;
                let mut done = 0;
                let class = |(half_edge, node)| {
                    let is_next = pairs.get(done) == Some(&[node, graph.target(half_edge)]);
                    done += usize::from(is_next);
                    if is_next { classes[done - 1] } else { 0 }
                };
                all.extend(graph.half_edges_from(nodes.clone()).map(class));
            }
            Ok(all)
        });
        let from_centres = from_centres?;
        let twins = graph.reverse().par_iter().zip(&from_centres);
        Ok(twins
            .map(|(&twin, &class)| class.max(from_centres[twin as usize]))
            .collect())
    }

    /// The class of each pair. Those with the same centre should follow one another.
    pub fn of_pairs(&self, graph: &Graph, pairs: &[Edge], stop: &Stop) -> Result<Vec<PairClass>> {
        self.in_blocks(graph, pairs, |probe, pairs| probe.classify_all(pairs, stop))
    }

    fn in_blocks<T: Sync>(
        &self,
        graph: &Graph,
        items: &[T],
        classify: impl Fn(&mut Probe, &[T]) -> Result<Vec<PairClass>> + Sync + Send,
    ) -> Result<Vec<PairClass>> {
        // A probe is as large as the graph, so there are only a few.
        const BLOCKS_PER_THREAD: usize = 32;
        let blocks = BLOCKS_PER_THREAD * rayon::current_num_threads();
        let blocks = items.par_chunks(items.len().div_ceil(blocks).max(1));
        let classes = blocks.map_init(|| Probe::new(graph, self.budget), classify);
        Ok(classes.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The pair with its centre first: the end with more neighbours.
#[inline]
pub fn centre_first(graph: &Graph, [u, v]: Edge) -> Edge {
    let rank = |node| (graph.degree(node) as u64) << 32 | u64::from(node);
    select_unpredictable(rank(u) > rank(v), [u, v], [v, u])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Components;
    use crate::sample::gnp_edges;

    const THOROUGH: Closeness = Closeness { budget: BUDGETS[0] };

    #[test]
    fn classes_agree_with_the_graph_without_the_edge() {
        let stop = &Stop::default();
        let mut seen = [0; 3];
        for seed in 0..300 {
            // So small that no search runs out of steps.
            let edges = gnp_edges(30, 0.08, seed, stop).unwrap().concat();
            let graph = Graph::from_edges(30, &edges);
            let classes = THOROUGH.of_edges(&graph, stop).unwrap();
            for &[u, v] in &edges {
                let others: Vec<Edge> = edges
                    .iter()
                    .copied()
                    .filter(|&edge| edge != [u, v])
                    .collect();
                let rest = Graph::from_edges(30, &others);
                let components = Components::new(&rest);
                let in_triangle = rest
                    .neighbors(u)
                    .iter()
                    .any(|&w| rest.half_edge(v, w).is_some());
                let (kind, expected) = match components.root(u) == components.root(v) {
                    true if in_triangle => (0, 0..DETOUR),
                    true => (1, DETOUR..FAR),
                    false => (2, BRIDGE..BRIDGE + 1),
                };
                seen[kind] += 1;
                let class = classes[graph.half_edge(u, v).unwrap()];
                assert!(expected.contains(&class));
                assert_eq!(class, classes[graph.half_edge(v, u).unwrap()]);
                // An edge gets the class that its pair would have as a random one.
                assert_eq!(
                    THOROUGH
                        .of_pairs(&rest, &[centre_first(&graph, [u, v])], stop)
                        .unwrap(),
                    [class]
                );
            }
        }
        assert!(seen.iter().all(|&count| count > 100));
    }

    #[test]
    fn a_longer_ring_is_less_close_until_the_search_gives_up() {
        let class = |size: Node| {
            let ring: Vec<Edge> = (0..size).map(|node| [node, (node + 1) % size]).collect();
            THOROUGH
                .of_edges(&Graph::from_edges(size as usize, &ring), &Stop::default())
                .unwrap()[0]
        };
        let classes = [3, 4, 8, 16, 1000].map(class);
        assert!(classes.is_sorted_by(|a, b| a < b));
        assert_eq!(classes[4], FAR);
    }
}
