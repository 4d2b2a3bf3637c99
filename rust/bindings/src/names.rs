use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use treefind_core::Node;
use treefind_core::graph::{self, ABSENT, Name};

use crate::run::run;

/// A sorted set of node names.
#[pyclass(frozen, eq, module = "treefind._core")]
#[derive(PartialEq)]
pub struct Names(pub graph::Names);

#[pymethods]
impl Names {
    #[new]
    fn new(py: Python<'_>, names: Vec<PyBackedStr>) -> PyResult<Self> {
        let names = names.iter().map(|name| Name::new(name)).collect();
        run(py, |_| Ok(Self(graph::Names::new(names))))
    }

    #[staticmethod]
    fn numbered(nodes: usize) -> Self {
        Self(graph::Names::numbered(nodes))
    }

    #[staticmethod]
    fn union(py: Python<'_>, sets: Vec<Py<Self>>) -> PyResult<Self> {
        let names = sets.iter().flat_map(|set| set.get().0.iter());
        run(py, |_| Ok(Self(graph::Names::new(names.collect()))))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getnewargs__(&self) -> (Vec<String>,) {
        (self.all(),)
    }

    fn all(&self) -> Vec<String> {
        self.0.iter().map(|name| name.to_string()).collect()
    }

    fn pick(&self, numbers: Vec<Node>) -> PyResult<Vec<String>> {
        let name = |number: Node| match (number as usize) < self.0.len() {
            true => Ok(self.0.get(number).to_string()),
            false => Err(PyIndexError::new_err(format!("there is no node {number}"))),
        };
        numbers.into_iter().map(name).collect()
    }

    fn positions(&self, names: Vec<PyBackedStr>) -> Vec<Option<Node>> {
        let positions = names.iter().map(|name| self.0.position(Name::new(name)));
        positions.map(|at| (at != ABSENT).then_some(at)).collect()
    }

    fn without(&self, other: &Self) -> Self {
        Self(self.0.without(&other.0))
    }

    fn padded(&self, nodes: usize) -> Self {
        Self(self.0.padded(nodes))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Names>()
}
