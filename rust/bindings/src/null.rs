use std::num::NonZero;
use std::sync::Arc;

use pyo3::prelude::*;
use rayon::prelude::*;
use treefind_core::graph::EdgeTable;
use treefind_core::null::{self, history};
use treefind_core::search::weighted;

use crate::graph::Graph;
use crate::names::Names;
use crate::run::run;
use crate::saving::{restored, saved};
use crate::search::WeightedSearch;
use crate::tree::{Embedding, Target};

/// What is remembered of earlier windows.
#[pyclass(module = "treefind._core")]
pub struct History(pub history::History);

/// One window, seen against its history.
#[pyclass(frozen, module = "treefind._core")]
pub struct Compared {
    pub null: Arc<history::Compared>,
    names: Py<Names>,
    #[pyo3(get)]
    pub search: Py<WeightedSearch>,
}

#[pymethods]
impl History {
    #[new]
    fn new(length: NonZero<u32>, seed: u64) -> Self {
        Self(history::History::new(length.get(), seed))
    }

    fn saved(&self) -> Vec<u8> {
        saved(&self.0)
    }

    #[staticmethod]
    fn restored(saved: &[u8]) -> PyResult<Self> {
        restored(saved).map(Self)
    }

    fn forget_pairs(&mut self) {
        self.0.forget_pairs();
    }

    fn compare(&self, py: Python<'_>, graph: Py<Graph>, names: Py<Names>) -> PyResult<Compared> {
        let null = run(py, |stop| {
            self.0.compare(&graph.get().0, names.get().0.hashes(), stop)
        })?;
        Compared::new(py, null, graph, names, None, self.0.seed)
    }

    /// `window` must have been compared since the last one was learned.
    fn learn(&mut self, py: Python<'_>, window: &Compared) -> PyResult<()> {
        let (graph, names) = (&window.search.get().graph.get().0, &window.names.get().0);
        run(py, |stop| {
            self.0.learn(graph, names.hashes(), &window.null, stop)
        })
    }
}

impl Compared {
    /// With `times`, only copies that can be followed in time count.
    pub fn new(
        py: Python<'_>,
        null: history::Compared,
        graph: Py<Graph>,
        names: Py<Names>,
        times: Option<Arc<EdgeTable>>,
        seed: u64,
    ) -> PyResult<Self> {
        let null = Arc::new(null);
        let search = WeightedSearch {
            graph,
            null: null.clone(),
            times,
            seed,
        };
        Ok(Self {
            null,
            names,
            search: Py::new(py, search)?,
        })
    }
}

#[pymethods]
impl Compared {
    /// The log ratio for `target` in each of `count` windows drawn from the null, if it has a copy.
    fn simulated(
        &self,
        py: Python<'_>,
        target: &Target,
        suspect: &Embedding,
        count: usize,
    ) -> PyResult<Vec<Option<f64>>> {
        let weighted::WeightedSearch { graph, seed, .. } = self.search.get().core();
        run(py, |stop| {
            let score = |draw: usize| {
                let (graph, null) = &self.null.simulated(graph, &suspect.0, seed, draw);
                let search = weighted::WeightedSearch {
                    graph,
                    null,
                    times: None,
                    seed,
                };
                let best = search.strongest(&target.core(), stop)?;
                Ok(best.map(|best| best.ln_ratio))
            };
            (0..count).into_par_iter().map(score).collect()
        })
    }
}

/// The counts that tell whether a graph could be G(n, p).
#[pyclass(frozen, get_all, module = "treefind._core")]
struct Profile {
    small_components: [usize; 3],
    largest_components: [usize; 2],
    degrees_in_largest: Vec<usize>,
    degree_products: u128,
    short_cycles: [u64; 2],
    sampled_share: f64,
}

#[pymethods]
impl Profile {
    #[new]
    fn new(py: Python<'_>, graph: &Graph) -> PyResult<Self> {
        let profile = run(py, |_| Ok(null::Profile::new(&graph.0)))?;
        Ok(Self {
            small_components: profile.small_components,
            largest_components: profile.largest_components,
            degrees_in_largest: profile.degrees_in_largest,
            degree_products: profile.degree_products,
            short_cycles: profile.short_cycles,
            sampled_share: profile.sampled_share,
        })
    }
}

#[pyfunction]
fn degree_counts(py: Python<'_>, graph: &Graph) -> PyResult<Vec<usize>> {
    run(py, |_| Ok(treefind_core::graph::degree_counts(&graph.0)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Compared>()?;
    module.add_class::<History>()?;
    module.add_class::<Profile>()?;
    module.add_function(wrap_pyfunction!(degree_counts, module)?)
}
