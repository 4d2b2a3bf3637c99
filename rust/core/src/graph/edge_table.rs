//! The rows behind a graph's edges, with what a simple undirected graph forgets.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{ABSENT, BATCH_EDGES, Edge, Graph, Node};
use crate::util::register::Register;
use crate::{Result, Stop};

/// One row for each row of the input. A column that was not asked for is empty.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct EdgeTable {
    /// Whether the order of a row's ends is evidence. It is kept in any case.
    pub is_directed: bool,
    /// The source and the target of each row.
    pub ends: Vec<Edge>,
    /// In microseconds since 1970, UTC.
    pub times: Vec<i64>,
    pub weights: Vec<f64>,
    pub places: Vec<Place>,
    /// Each row as it was written, where the input cannot be read again. Others are empty or absent.
    pub texts: Vec<Arc<[u8]>>,
    #[serde(skip)]
    by_edge: OnceLock<Vec<u32>>,
    #[serde(skip)]
    pairs: OnceLock<TablePairs>,
}

/// The pairs that the rows join, in either direction, in the order of their first rows.
#[derive(Debug, Clone)]
pub struct TablePairs {
    pub ends: Vec<Edge>,
    /// The number of each row's pair.
    pub of_row: Vec<u32>,
}

/// A file, counted from 0 among those that were read together, and a line of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place(u64);

impl Place {
    const LINE_BITS: u32 = 42;

    pub fn new(file: usize, line: usize) -> Self {
        Self((file as u64) << Self::LINE_BITS | line as u64)
    }

    pub fn file(self) -> usize {
        (self.0 >> Self::LINE_BITS) as usize
    }

    pub fn line(self) -> usize {
        (self.0 & ((1 << Self::LINE_BITS) - 1)) as usize
    }
}

impl EdgeTable {
    pub fn new(ends: Vec<Edge>, is_directed: bool, weights: Vec<f64>) -> Self {
        Self {
            is_directed,
            ends,
            weights,
            ..Self::default()
        }
    }

    /// The table of these events, in the order of their times.
    pub fn from_events(events: impl IntoIterator<Item = (Edge, i64)>) -> Self {
        let mut events: Vec<_> = events.into_iter().collect();
        events.sort_unstable_by_key(|&(edge, time)| (time, edge));
        let mut table = Self::default();
        (table.ends, table.times) = events.into_iter().unzip();
        table
    }

    /// The rows that join two nodes, in either direction, in ascending order.
    ///
    /// # Complexity
    /// O(log rows), after one sort on the first call.
    pub fn rows_of(&self, edge: Edge) -> &[u32] {
        let pair = |[u, v]: Edge| [u.min(v), u.max(v)];
        let pair_of = |row: u32| pair(self.ends[row as usize]);
        let rows = self.by_edge.get_or_init(|| {
            let mut rows: Vec<u32> = (0..self.ends.len() as u32).collect();
            rows.sort_by_cached_key(|&row| pair_of(row));
            rows
        });
        let rows = &rows[rows.partition_point(|&row| pair_of(row) < pair(edge))..];
        &rows[..rows.partition_point(|&row| pair_of(row) == pair(edge))]
    }

    /// Computed on first use.
    pub fn pairs(&self) -> &TablePairs {
        self.pairs.get_or_init(|| {
            let mut pairs = Register::with_capacity(self.ends.len());
            let number = |edge: &Edge| pairs.enter(unordered(edge), *edge);
            let of_row = self.ends.iter().map(number).collect();
            let ends = (0..pairs.len() as u32).map(|at| pairs[at]).collect();
            TablePairs { ends, of_row }
        })
    }

    /// The first use of an edge that is not before `time`, and that goes its way if direction counts.
    /// The rows must be in the order of time.
    pub fn next_use(&self, edge: Edge, time: i64) -> Option<i64> {
        let (rows, time_of) = (self.rows_of(edge), |&row: &u32| self.times[row as usize]);
        let later = &rows[rows.partition_point(|row| time_of(row) < time)..];
        let goes_along = |&&row: &&u32| !self.is_directed || self.ends[row as usize] == edge;
        later.iter().find(goes_along).map(time_of)
    }

    /// The rows that join none of these pairs, in either direction.
    pub fn without(&self, pairs: &[Edge]) -> Self {
        let pairs: HashSet<u64> = pairs.iter().map(unordered).collect();
        self.select(
            (0..self.ends.len()).filter(|&row| !pairs.contains(&unordered(&self.ends[row]))),
        )
    }

    /// Adds these rows of `other`, whose node `i` is `number(i)` here.
    /// A row at a node whose number is [`ABSENT`] is left out.
    pub fn extend(
        &mut self,
        other: &Self,
        rows: impl Iterator<Item = usize>,
        number: impl Fn(Node) -> Node,
    ) {
        (self.by_edge, self.pairs) = Default::default();
        self.is_directed = other.is_directed && (self.is_directed || self.ends.is_empty());
        if !other.weights.is_empty() {
            self.weights.resize(self.ends.len(), 1.0);
        }
        if !other.texts.is_empty() {
            self.texts.resize(self.ends.len(), Arc::default());
        }
        let room = |column_length: usize| rows.size_hint().0.min(column_length);
        self.ends.reserve(room(other.ends.len()));
        self.times.reserve(room(other.times.len()));
        self.places.reserve(room(other.places.len()));
        for row in rows {
            let edge = other.ends[row].map(&number);
            if !edge.contains(&ABSENT) {
                self.ends.push(edge);
                self.times.extend(other.times.get(row));
                self.weights.extend(other.weights.get(row));
                self.places.extend(other.places.get(row));
                self.texts.extend(other.texts.get(row).cloned());
            }
        }
        if !self.weights.is_empty() {
            self.weights.resize(self.ends.len(), 1.0);
        }
        // A time or a place cannot be made up, so it is kept only if all rows have one.
        if self.times.len() < self.ends.len() {
            (self.times, self.places) = Default::default();
        }
    }

    /// The rows of all `tables`, each under its own new numbers.
    pub fn joined<'a>(tables: impl IntoIterator<Item = (&'a Self, &'a [Node])>) -> Self {
        let mut all = Self::default();
        for (table, numbers) in tables {
            all.extend(table, 0..table.ends.len(), |end| numbers[end as usize]);
        }
        all
    }

    /// These rows alone.
    pub fn select(&self, rows: impl Iterator<Item = usize>) -> Self {
        let mut table = Self::default();
        table.extend(self, rows, |end| end);
        table
    }

    /// The graph of all rows, on the nodes `0..nodes`. It keeps the rows that are no loops, if
    /// they tell more than its edges do.
    pub fn into_graph(mut self, nodes: usize, stop: &Stop) -> Result<Graph> {
        let mut graph = Graph::build(nodes, self.ends.chunks(BATCH_EDGES).collect(), stop)?;
        if self.is_directed || !self.weights.is_empty() || !self.times.is_empty() {
            let is_loop = |&[u, v]: &Edge| u == v;
            if self.ends.iter().any(is_loop) {
                self = self.select((0..self.ends.len()).filter(|&row| !is_loop(&self.ends[row])));
            }
            graph.table = Some(Arc::new(self));
        }
        Ok(graph)
    }
}

/// The same number for both directions of a pair.
fn unordered(&[u, v]: &Edge) -> u64 {
    u64::from(u.min(v)) << 32 | u64::from(u.max(v))
}

impl Graph {
    /// The rows behind the edges, if they have a direction, a weight or a time.
    pub fn table(&self) -> Option<&Arc<EdgeTable>> {
        self.table.as_ref()
    }

    /// If direction is evidence, for each half-edge whether a row leads that way.
    pub fn arcs(&self) -> Option<Vec<bool>> {
        let table = self.table().filter(|table| table.is_directed)?;
        let mut is_arc = vec![false; 2 * self.edge_count()];
        for half_edge in table.ends.iter().filter_map(|&[u, v]| self.half_edge(u, v)) {
            is_arc[half_edge] = true;
        }
        Some(is_arc)
    }

    /// The edges of all `graphs` with their rows, each under its own new numbers, on `0..nodes`.
    pub fn joined(nodes: usize, graphs: &[(&Self, &[Node])], stop: &Stop) -> Result<Self> {
        if graphs.iter().all(|(graph, _)| graph.table.is_none()) {
            return match graphs {
                [(graph, numbers)] => Ok(graph.renumbered(nodes, numbers)),
                _ => Self::union(nodes, graphs, stop),
            };
        }
        let plain = |graph: &Self| EdgeTable::new(graph.edges().collect(), false, Vec::new());
        let tables: Vec<_> = (graphs.iter())
            .filter(|(graph, _)| graph.edge_count() > 0 || graph.table.is_some())
            .map(|&(graph, numbers)| {
                let table = graph.table.clone();
                (table.unwrap_or_else(|| plain(graph).into()), numbers)
            })
            .collect();
        let tables = tables.iter().map(|(table, numbers)| (&**table, *numbers));
        EdgeTable::joined(tables).into_graph(nodes, stop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::mix;

    #[test]
    fn an_edge_has_the_rows_that_a_scan_of_the_table_finds() {
        let draw = |i: u64| (mix(i) % 9) as Node;
        let event = |i: u64| ([draw(3 * i), draw(3 * i + 1)], i64::from(draw(3 * i + 2)));
        let table = EdgeTable::from_events((0..120).map(event));
        for [u, v] in (0..100).map(|pair| [pair / 10, pair % 10]) {
            let joins = |&row: &u32| [[u, v], [v, u]].contains(&table.ends[row as usize]);
            let rows: Vec<u32> = (0..120).filter(joins).collect();
            assert_eq!(table.rows_of([u, v]), rows);
            let times = rows.iter().map(|&row| table.times[row as usize]);
            assert_eq!(table.next_use([u, v], 4), times.filter(|&t| t >= 4).min());
        }
    }
}
