//! One window of a log against the timed memory and the history null, which work side by side.

use rayon::prelude::*;

use crate::graph::EdgeTable;
use crate::null::history::{Compared, History, Part};
use crate::search::weighted::WeightedSearch;
use crate::timed::{Form, Memory, Rows, Seen};
use crate::tree::{ScoredEmbedding, Target};
use crate::{Result, Stop};

/// What to seek in a window.
pub struct Wanted<'a> {
    pub targets: &'a [Target<'a>],
    pub forms: &'a [Form],
    /// Whether a copy of a target counts only if it can be followed in time.
    pub is_ordered: bool,
}

pub struct Sight {
    pub seen: Seen,
    pub compared: Compared,
    /// The best copy of each target, if the search came upon any.
    pub copies: Vec<Option<ScoredEmbedding>>,
}

/// Both memories have learned the same windows, and only the timed one keeps their pairs.
pub fn look(
    memory: &Memory,
    history: &History,
    rows: Rows,
    wanted: &Wanted,
    stop: &Stop,
) -> Result<Sight> {
    let (recalled, novel) = memory.recall(rows);
    let shapes = || {
        let have_met = |keys: &[u64]| memory.have_met(keys);
        let null = history.compare_given(rows.graph, rows.hashes, &novel, have_met, stop)?;
        let copies = strongest(&null, rows, wanted, history.seed, stop)?;
        Ok((null, copies))
    };
    let (seen, shapes) = rayon::join(|| memory.look(rows, recalled, wanted.forms, stop), shapes);
    let (compared, copies) = shapes?;
    Ok(Sight {
        seen: seen?,
        compared,
        copies,
    })
}

/// A path or a tree of any size is sought only where it can be heavy. One of a given size may have
/// to take any edge, and a star's search is quick as it is.
fn strongest(
    null: &Compared,
    rows: Rows,
    wanted: &Wanted,
    seed: u64,
    stop: &Stop,
) -> Result<Vec<Option<ScoredEmbedding>>> {
    let is_free = |target: &Target| matches!(target, Target::Path(None) | Target::CompleteTree(_));
    let whole = WeightedSearch {
        graph: rows.graph,
        null,
        times: wanted.is_ordered.then_some(rows.table),
        seed,
    };
    let part = wanted
        .targets
        .iter()
        .any(is_free)
        .then(|| null.part(rows.graph))
        .flatten();
    let times = part
        .as_ref()
        .zip(whole.times)
        .map(|(part, table)| EdgeTable::joined([(table, &part.numbers[..])]));
    let in_part = |part: &Part, target: &Target| {
        let search = WeightedSearch {
            graph: &part.graph,
            null: &part.null,
            times: times.as_ref(),
            seed,
        };
        let mut best = search.strongest(target, stop)?;
        for node in best.iter_mut().flat_map(|best| &mut best.copy.nodes) {
            *node = part.nodes[*node as usize];
        }
        Ok(best)
    };
    let best = |target: &Target| match &part {
        Some(part) if is_free(target) => in_part(part, target),
        _ => whole.strongest(target, stop),
    };
    wanted.targets.par_iter().map(best).collect()
}
