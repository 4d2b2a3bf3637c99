//! The longest path: trees are settled by peeling, and cycles by a search of the kernel.

mod kernel;
mod peel;
mod search;

use crate::graph::{Graph, Largest};
use crate::tree::Embedding;
use crate::{Result, Stop};
use kernel::Kernel;
use peel::Peeled;

const SEARCHED_WHOLE: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Longest {
    pub found: Embedding,
    /// Whether no longer path exists. Otherwise the search ran out of budget.
    pub exact: bool,
}

/// Finds a longest path, or a long one if `budget` visits to branch nodes do not settle it.
///
/// # Complexity
/// O(edges + budget) time, 16 bytes per node.
pub fn longest_path(graph: &Graph, budget: u64, stop: &Stop) -> Result<Longest> {
    // A large graph of few edges is mostly components that are too small to hold it.
    if graph.node_count() > graph.edge_count().max(SEARCHED_WHOLE) {
        let Largest { nodes, others } = graph.largest();
        let mut longest = in_whole(&graph.induced(nodes), budget, stop)?;
        if longest.found.size() > *others {
            (longest.found.nodes.iter_mut()).for_each(|node| *node = nodes[*node as usize]);
            return Ok(longest);
        }
    }
    in_whole(graph, budget, stop)
}

fn in_whole(graph: &Graph, budget: u64, stop: &Stop) -> Result<Longest> {
    if graph.node_count() == 0 {
        let found = Embedding::default();
        return Ok(Longest { found, exact: true });
    }
    let peeled = Peeled::new(graph);
    stop.check()?;
    let kernel = Kernel::new(&peeled);
    let (spine, exact) = search::longest_spine(&kernel, budget, stop)?;
    let found = Embedding::path(peeled.extend(spine));
    Ok(Longest { found, exact })
}
