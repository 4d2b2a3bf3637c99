use std::sync::Arc;

use pyo3::prelude::*;
use treefind_core::Node;
use treefind_core::graph::EdgeTable;
use treefind_core::null::fitted::Fitted;
use treefind_core::null::one_way::OneWay;
use treefind_core::posterior::posterior_around;
use treefind_core::search::{exact, weighted};
use treefind_core::tree::{self, MAX_TREE_DEGREE, Null, Placement};

use crate::graph::Graph;
use crate::posterior::Posterior;
use crate::run::run;
use crate::tree::{Embedding, Target};

/// A null with the one graph that it is for.
#[pyclass(frozen, module = "treefind._core")]
pub struct WeightedSearch {
    pub graph: Py<Graph>,
    pub null: Arc<dyn Null>,
    pub times: Option<Arc<EdgeTable>>,
    pub seed: u64,
}

/// A graph in which plants are tried, with its fitted null.
#[pyclass(frozen, module = "treefind._core")]
struct Host {
    graph: Py<Graph>,
    null: Fitted,
}

#[pymethods]
impl Host {
    #[new]
    fn new(py: Python<'_>, graph: Py<Graph>, seed: u64) -> PyResult<Self> {
        let null = run(py, |stop| Fitted::new(&graph.get().0, seed, stop))?;
        Ok(Self { graph, null })
    }

    /// The search in `graph`, which must be the host and a plant, for plants that are placed like it.
    fn search(
        &self,
        py: Python<'_>,
        graph: Py<Graph>,
        by_degree: bool,
        seed: u64,
    ) -> PyResult<WeightedSearch> {
        let placement = if by_degree {
            Placement::Degree
        } else {
            Placement::Uniform
        };
        let (host, planted) = (&self.graph.get().0, &graph.get().0);
        let null = run(py, |stop| {
            self.null.with_plant(host, planted, placement, seed, stop)
        })?;
        Ok(WeightedSearch {
            graph,
            null: Arc::new(null),
            times: None,
            seed,
        })
    }
}

/// The best copy of a target, and the evidence for it.
#[pyclass(frozen, module = "treefind._core")]
pub struct ScoredEmbedding {
    scored: tree::ScoredEmbedding,
    #[pyo3(get)]
    found: Py<Embedding>,
}

/// A name, a log weight and a reason.
type Term = (&'static str, f64, String);

#[pymethods]
impl ScoredEmbedding {
    #[getter]
    fn ln_ratio(&self) -> f64 {
        self.scored.ln_ratio
    }

    #[getter]
    fn strength(&self) -> f64 {
        self.scored.strength()
    }

    #[getter]
    fn spans_overlay(&self) -> bool {
        self.scored.opened.is_some()
    }

    #[getter]
    fn by_degree(&self) -> bool {
        self.scored.placement == Placement::Degree
    }
}

impl WeightedSearch {
    pub fn verified(
        &self,
        py: Python<'_>,
        scored: tree::ScoredEmbedding,
    ) -> PyResult<ScoredEmbedding> {
        let search = self.core();
        let found = Embedding::verified(search.reported(&scored), search.graph);
        let found = Py::new(py, found)?;
        Ok(ScoredEmbedding { scored, found })
    }

    pub fn core(&self) -> weighted::WeightedSearch<'_> {
        weighted::WeightedSearch {
            graph: &self.graph.get().0,
            null: &*self.null,
            times: self.times.as_deref(),
            seed: self.seed,
        }
    }
}

#[pymethods]
impl WeightedSearch {
    #[staticmethod]
    fn fitted(py: Python<'_>, graph: Py<Graph>, seed: u64) -> PyResult<Self> {
        let null = Arc::new(run(py, |stop| Fitted::new(&graph.get().0, seed, stop))?);
        Ok(Self {
            graph,
            null,
            times: None,
            seed,
        })
    }

    #[getter]
    fn is_one_way(&self) -> bool {
        self.null.is_one_way()
    }

    /// The same search for plants that lead away from their root, if direction is evidence.
    fn one_way(&self, py: Python<'_>) -> PyResult<Option<Self>> {
        let null = run(py, |_| {
            Ok(OneWay::new(&self.graph.get().0, self.null.clone()))
        })?;
        Ok(null.map(|null| Self {
            graph: self.graph.clone_ref(py),
            null: Arc::new(null),
            times: self.times.clone(),
            seed: self.seed,
        }))
    }

    /// The best copy of each target, if the search comes upon any. `ln_prior` is added to its ratio.
    fn strongest(
        &self,
        py: Python<'_>,
        targets: Vec<Py<Target>>,
        ln_prior: f64,
    ) -> PyResult<Vec<Option<ScoredEmbedding>>> {
        let search = self.core();
        let targets: Vec<_> = targets.iter().map(|target| target.get().core()).collect();
        let best = run(py, |stop| search.strongest_of_each(&targets, stop))?;
        let verified = |mut scored: tree::ScoredEmbedding| {
            scored.ln_ratio += ln_prior;
            self.verified(py, scored)
        };
        best.into_iter()
            .map(|scored| scored.map(verified).transpose())
            .collect()
    }

    /// The terms of each edge of `scored.found`, in the order of the nodes that they reach.
    fn explain(&self, py: Python<'_>, scored: &ScoredEmbedding) -> PyResult<Vec<Vec<Term>>> {
        let edges = run(py, |_| Ok(self.core().explain(&scored.scored)))?;
        let tuple = |term: tree::Term| (term.name, term.ln_weight, term.reason);
        let tuples = |terms: Vec<_>| terms.into_iter().map(tuple).collect();
        Ok(edges.into_iter().map(tuples).collect())
    }

    /// The probability of each node, if the plant is at or near the copy with this `chance`.
    fn posterior(
        &self,
        py: Python<'_>,
        scored: &ScoredEmbedding,
        target: &Target,
        chance: f64,
    ) -> PyResult<Posterior> {
        run(py, |stop| {
            let nearby = posterior_around(&self.core(), &scored.scored, &target.core(), stop)?;
            Ok(Posterior(nearby.scaled(chance)))
        })
    }
}

/// The path, and whether it is proved the longest.
#[pyfunction]
fn longest_path(py: Python<'_>, graph: &Graph, budget: u64) -> PyResult<(Embedding, bool)> {
    run(py, |stop| {
        let longest = exact::longest_path(&graph.0, budget, stop)?;
        Ok((Embedding::verified(longest.found, &graph.0), longest.exact))
    })
}

/// The tree, its height, and an upper bound on the height.
#[pyfunction]
fn tallest_tree(
    py: Python<'_>,
    graph: &Graph,
    arity: usize,
    limit: usize,
    seed: u64,
) -> PyResult<(Embedding, usize, usize)> {
    run(py, |stop| {
        let tallest = exact::tallest_tree(&graph.0, arity, limit, seed, stop)?;
        let found = Embedding::verified(tallest.found, &graph.0);
        Ok((found, tallest.height, tallest.bound))
    })
}

#[pyfunction]
fn height_bound(py: Python<'_>, graph: &Graph, arity: usize, limit: usize) -> PyResult<usize> {
    run(py, |stop| exact::height_bound(&graph.0, arity, limit, stop))
}

#[pyfunction]
fn largest_star(py: Python<'_>, graph: &Graph) -> PyResult<Embedding> {
    run(py, |_| {
        Ok(Embedding::verified(exact::largest_star(&graph.0), &graph.0))
    })
}

#[pyfunction]
fn peeled_path(
    py: Python<'_>,
    graph: &Graph,
    longest: &Embedding,
    size: usize,
) -> PyResult<Vec<Node>> {
    run(py, |_| Ok(exact::peeled_path(&graph.0, &longest.0, size)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_TREE_DEGREE", MAX_TREE_DEGREE)?;
    module.add_class::<Host>()?;
    module.add_class::<ScoredEmbedding>()?;
    module.add_class::<WeightedSearch>()?;
    module.add_function(wrap_pyfunction!(height_bound, module)?)?;
    module.add_function(wrap_pyfunction!(largest_star, module)?)?;
    module.add_function(wrap_pyfunction!(longest_path, module)?)?;
    module.add_function(wrap_pyfunction!(peeled_path, module)?)?;
    module.add_function(wrap_pyfunction!(tallest_tree, module)?)
}
