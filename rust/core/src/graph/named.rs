//! A graph built from pairs of names.

use rayon::prelude::*;

use super::{Edge, Graph, Interner, MAX_EDGES, Names, Pending};
use crate::{Error, Result};

const BATCH_NAMES: usize = 1 << 17;

pub struct Named {
    pub graph: Graph,
    pub names: Names,
    /// The pairs given, loops and repeats included.
    pub listed: usize,
    pub loops: usize,
}

/// Lends a batch of consecutive ends as edges.
struct Ends(Vec<u32>);

impl AsRef<[Edge]> for Ends {
    fn as_ref(&self) -> &[Edge] {
        self.0.as_chunks().0
    }
}

impl Named {
    /// Each batch of `ends` holds the two ends of one edge after another, numbered as in `names`.
    pub fn new(names: Names, ends: Vec<Vec<u32>>) -> Self {
        let batches: Vec<Ends> = ends.into_iter().map(Ends).collect();
        let loops = |batch: &Ends| batch.as_ref().iter().filter(|[u, v]| u == v).count();
        Self {
            listed: batches.iter().map(|batch| batch.as_ref().len()).sum(),
            loops: batches.par_iter().map(loops).sum(),
            graph: Graph::from_batches(names.len(), batches),
            names,
        }
    }

    /// From edges whose ends are named by integers.
    pub fn from_numbers(ends: &[i64]) -> Result<Self> {
        check_listed(ends.len() / 2)?;
        let (names, ends) = number(ends, |batch, &end| batch.push_number(end))?;
        Ok(Self::new(names, ends))
    }

    /// From edges whose ends are positions in `names`. Every name becomes a node.
    pub fn from_positions(names: &[&str], ends: &[u32]) -> Result<Self> {
        check_listed(ends.len() / 2)?;
        let (names, numbers) = number(names, |batch, name| batch.push(name.as_bytes()))?;
        let numbers = numbers.concat();
        let renumber = |ends: &[u32]| ends.iter().map(|&end| numbers[end as usize]).collect();
        let ends = ends.par_chunks(BATCH_NAMES).map(renumber).collect();
        Ok(Self::new(names, ends))
    }

    /// From edges whose ends are named by text.
    pub fn from_names(ends: &[&str]) -> Result<Self> {
        check_listed(ends.len() / 2)?;
        let (names, ends) = number(ends, |batch, name| batch.push(name.as_bytes()))?;
        Ok(Self::new(names, ends))
    }
}

pub(crate) fn check_listed(edges: usize) -> Result<()> {
    if edges > MAX_EDGES {
        return Err(Error::Input(format!(
            "too many edges: treefind takes up to {MAX_EDGES}, repeats included"
        )));
    }
    Ok(())
}

fn number<T: Sync>(
    items: &[T],
    push: impl Fn(&mut Pending, &T) + Sync,
) -> Result<(Names, Vec<Vec<u32>>)> {
    let interner = Interner::default();
    let resolve = |batch: &mut Pending, items: &[T]| {
        items.iter().for_each(|item| push(batch, item));
        interner.resolve(batch)
    };
    let batches = items
        .par_chunks(BATCH_NAMES)
        .map_init(Pending::default, resolve);
    let mut ids = batches.collect::<Result<Vec<_>>>()?;
    Ok((interner.finish(&mut ids)?, ids))
}
