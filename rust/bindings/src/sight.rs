//! One window of a scan, against both of its memories at once.

use pyo3::prelude::*;
use treefind_core::scan;
use treefind_core::timed::{Form, Rows};

use crate::edge_table::EdgeTable;
use crate::graph::Graph;
use crate::names::Names;
use crate::null::{Compared, History};
use crate::run::run;
use crate::search::ScoredEmbedding;
use crate::timed::{Attack, TimedMemory};
use crate::tree::Target;

/// It holds only until its memories learn another window.
#[pyclass(frozen, module = "treefind._core")]
struct Sight {
    memories: (Py<TimedMemory>, Py<History>),
    start: i64,
    names: Py<Names>,
    table: Py<EdgeTable>,
    seen: treefind_core::timed::Seen,
    #[pyo3(get)]
    compared: Py<Compared>,
    /// The best copy of each target, if the search came upon any.
    #[pyo3(get)]
    copies: Vec<Option<Py<ScoredEmbedding>>>,
}

impl Sight {
    fn rows(&self) -> Rows<'_> {
        Rows {
            start: self.start,
            hashes: self.names.get().0.hashes(),
            table: &self.table.get().0,
            graph: &self.compared.get().search.get().graph.get().0,
        }
    }
}

#[pymethods]
impl Sight {
    /// It seeks the `targets`, and so many `forms` of attack: chains, and then trees.
    #[new]
    fn new(
        py: Python<'_>,
        memories: (Py<TimedMemory>, Py<History>),
        start: i64,
        window: (Py<Graph>, Py<Names>, Py<EdgeTable>),
        targets: Vec<Py<Target>>,
        forms: usize,
        is_ordered: bool,
    ) -> PyResult<Self> {
        let (graph, names, table) = window;
        let (memory, history) = (memories.0.try_borrow(py)?, memories.1.try_borrow(py)?);
        let (memory, history) = (&memory.0, &history.0);
        let targets: Vec<_> = targets.iter().map(|target| target.get().core()).collect();
        let wanted = scan::Wanted {
            targets: &targets,
            forms: &[Form::Chain, Form::Tree][..forms.min(2)],
            is_ordered,
        };
        let sight = run(py, |stop| {
            let rows = Rows {
                start,
                hashes: names.get().0.hashes(),
                table: &table.get().0,
                graph: &graph.get().0,
            };
            scan::look(memory, history, rows, &wanted, stop)
        })?;
        let times = is_ordered.then(|| table.get().0.clone());
        let compared = Compared::new(
            py,
            sight.compared,
            graph,
            names.clone_ref(py),
            times,
            history.seed,
        )?;
        let verified = |scored| Py::new(py, compared.search.get().verified(py, scored)?);
        let copies = sight
            .copies
            .into_iter()
            .map(|copy| copy.map(verified).transpose());
        Ok(Self {
            memories: (memories.0.clone_ref(py), memories.1.clone_ref(py)),
            start,
            names,
            table,
            seen: sight.seen,
            copies: copies.collect::<PyResult<_>>()?,
            compared: Py::new(py, compared)?,
        })
    }

    /// Those of the best chain or tree, and of the best sweep or flood. Without any it is −∞.
    fn scores(&self) -> (f32, f32) {
        let is_directed = self.table.get().0.is_directed;
        (self.seen.chain_score(), self.seen.fan_score(is_directed))
    }

    /// The best chain or tree, and all others that score at least `least`.
    fn attacks(&self, py: Python<'_>, least: f32) -> PyResult<Vec<Attack>> {
        let memory = &self.memories.0.try_borrow(py)?.0;
        let attacks = run(py, |stop| {
            memory.attacks(self.rows(), &self.seen, least, stop)
        })?;
        Ok(attacks.into_iter().map(Attack).collect())
    }

    /// The best sweep or flood, and all others that score at least `least`.
    fn fans(&self, least: f32) -> Vec<Attack> {
        let fans = self.seen.fans(self.table.get().0.is_directed, least);
        fans.into_iter().map(Attack).collect()
    }

    /// Adds the window to both memories. Later attacks may go on from the rows of `open`.
    fn learn(&self, py: Python<'_>, open: &Self) -> PyResult<()> {
        let memory = &mut self.memories.0.try_borrow_mut(py)?.0;
        let history = &mut self.memories.1.try_borrow_mut(py)?.0;
        let (Rows { graph, hashes, .. }, null) = (self.rows(), &self.compared.get().null);
        run(py, |stop| {
            let timed = || memory.learn(&self.seen, &open.seen);
            rayon::join(|| history.learn_nodes(graph, hashes, null, stop), timed).0
        })
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Sight>()
}
