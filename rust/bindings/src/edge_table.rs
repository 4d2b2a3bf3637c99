use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods, ToPyArray};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use treefind_core::{Node, graph};

use crate::graph::Graph;
use crate::run::run;
use crate::saving;

/// The rows behind a graph's edges, or those of a whole log.
#[pyclass(frozen, module = "treefind._core")]
pub struct EdgeTable(pub Arc<graph::EdgeTable>);

type Places<'py> = (Vec<usize>, Vec<usize>, Vec<Bound<'py, PyBytes>>);

#[pymethods]
impl EdgeTable {
    /// The table that gave these bytes to `saved`.
    #[new]
    fn new(saved: &[u8]) -> PyResult<Self> {
        saving::restored(saved).map(Self)
    }

    fn saved(&self) -> Vec<u8> {
        saving::saved(&self.0)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.saved(),)
    }

    fn __len__(&self) -> usize {
        self.0.ends.len()
    }

    #[getter]
    fn is_directed(&self) -> bool {
        self.0.is_directed
    }

    #[getter]
    fn is_weighted(&self) -> bool {
        !self.0.weights.is_empty()
    }

    fn ends<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u32>>> {
        (self.0.ends.as_flattened().to_pyarray(py)).reshape([self.0.ends.len(), 2])
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        self.0.weights.to_pyarray(py)
    }

    /// The earliest and the latest time, if there are any.
    fn time_span(&self) -> Option<(i64, i64)> {
        let spans = self.0.times.iter().map(|&time| (time, time));
        spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The rows that join two nodes, in either direction.
    fn rows_of(&self, one: Node, other: Node) -> Vec<u32> {
        self.0.rows_of([one, other]).to_vec()
    }

    /// The source, the target and the time of a log's row.
    fn event(&self, row: usize) -> PyResult<(Node, Node, i64)> {
        let time = *self.0.times.get(row).ok_or_else(|| no_row(row))?;
        Ok((self.0.ends[row][0], self.0.ends[row][1], time))
    }

    /// The files and the lines of some rows of a log, and their texts if those were kept.
    fn places<'py>(&self, py: Python<'py>, rows: Vec<usize>) -> PyResult<Places<'py>> {
        let place = |row: usize| {
            let place = self.0.places.get(row).ok_or_else(|| no_row(row))?;
            let text = self.0.texts.get(row).map_or(&[][..], |text| text);
            Ok((place.file(), place.line(), PyBytes::new(py, text)))
        };
        rows.into_iter().map(place).collect()
    }

    /// The rows that join none of some pairs, of which `ends` has one after the other.
    fn without(&self, ends: Vec<Option<Node>>) -> Self {
        let ends: Vec<Node> = ends
            .iter()
            .map(|end| end.unwrap_or(graph::ABSENT))
            .collect();
        Self(self.0.without(ends.as_chunks().0).into())
    }

    fn graph(&self, py: Python<'_>, nodes: usize) -> PyResult<Graph> {
        run(py, |stop| {
            (*self.0).clone().into_graph(nodes, stop).map(Graph)
        })
    }
}

fn no_row(row: usize) -> PyErr {
    PyIndexError::new_err(format!("the table has no event {row}"))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<EdgeTable>()
}
