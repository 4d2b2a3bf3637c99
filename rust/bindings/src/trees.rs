use pyo3::prelude::*;
use treefind_core::{Node, trees};

/// A copy of a tree. It can only be made by checking it against its graph.
#[pyclass(frozen, module = "treefind._core")]
pub struct Found(trees::Found);

impl Found {
    pub fn verified(found: trees::Found, graph: &treefind_core::Graph) -> Self {
        assert!(
            found.is_in(graph),
            "a search returned a copy that is not in the graph"
        );
        Self(found)
    }
}

#[pymethods]
impl Found {
    #[getter]
    fn nodes(&self) -> Vec<Node> {
        self.0.nodes.clone()
    }

    #[getter]
    fn parents(&self) -> Vec<u32> {
        self.0.parents.clone()
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Found>()
}
