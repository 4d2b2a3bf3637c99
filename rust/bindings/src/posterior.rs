use std::collections::HashMap;

use pyo3::prelude::*;
use treefind_core::Node;
use treefind_core::posterior::{self, Count, PathSize};
use treefind_core::search::exact::Outcome;

use crate::graph::Graph;
use crate::run::run;

use crate::tree::{Embedding, Pattern};

/// Probabilities of nodes, the highest first.
#[pyclass(frozen, module = "treefind._core")]
pub struct Posterior(pub posterior::Posterior);

#[pymethods]
impl Posterior {
    #[new]
    fn new(probabilities: Vec<(Node, f64)>) -> Self {
        Self(posterior::Posterior::new(probabilities, false))
    }

    #[getter]
    fn exact(&self) -> bool {
        self.0.exact
    }

    #[getter]
    fn expected_size(&self) -> f64 {
        self.0.expected_size()
    }

    /// The probability of each of `nodes`.
    fn of(&self, nodes: Vec<Node>) -> Vec<f64> {
        let known: HashMap<Node, f64> = self.0.ranked.iter().copied().collect();
        nodes
            .iter()
            .map(|node| known.get(node).copied().unwrap_or(0.0))
            .collect()
    }

    fn top(&self, count: usize) -> Vec<(Node, f64)> {
        self.0.ranked.iter().take(count).copied().collect()
    }
}

/// The components of a graph that have at least `least` nodes.
#[pyclass(frozen, module = "treefind._core")]
struct LargeComponents {
    components: posterior::LargeComponents,
    whole: Py<Graph>,
}

/// The log likelihood ratios, the copy, and whether its absence is proved.
type Evidence = (Vec<f64>, Option<Embedding>, bool);

impl LargeComponents {
    fn verified(&self, outcome: Outcome) -> Option<Embedding> {
        match outcome {
            Outcome::Found(found) => Some(Embedding::verified(found, &self.whole.get().0)),
            Outcome::Absent | Outcome::Undecided => None,
        }
    }
}

#[pymethods]
impl LargeComponents {
    #[new]
    fn new(py: Python<'_>, graph: Py<Graph>, least: usize) -> PyResult<Self> {
        let components = run(py, |_| {
            Ok(posterior::LargeComponents::new(&graph.get().0, least))
        })?;
        Ok(Self {
            components,
            whole: graph,
        })
    }

    #[staticmethod]
    fn for_trees(py: Python<'_>, graph: Py<Graph>, arity: usize, height: usize) -> PyResult<Self> {
        let components = run(py, |stop| {
            posterior::LargeComponents::for_trees(&graph.get().0, arity, height, stop)
        })?;
        Ok(Self {
            components,
            whole: graph,
        })
    }

    fn evidence(
        &self,
        py: Python<'_>,
        patterns: Vec<(Py<Pattern>, f64)>,
        favoured_only: bool,
        seed: u64,
    ) -> PyResult<Option<Evidence>> {
        let patterns: Vec<_> = patterns
            .iter()
            .map(|(pattern, ln)| (&pattern.get().0, *ln))
            .collect();
        let evidence = run(py, |stop| {
            self.components
                .evidence(&patterns, favoured_only, seed, stop)
        })?;
        Ok(evidence.map(|(ratios, outcome)| {
            let absent = outcome == Outcome::Absent;
            (ratios, self.verified(outcome), absent)
        }))
    }

    fn posterior(
        &self,
        py: Python<'_>,
        pattern: &Pattern,
        seed: u64,
    ) -> PyResult<Option<(Posterior, Option<Embedding>)>> {
        let located = run(py, |stop| self.components.posterior(&pattern.0, seed, stop))?;
        Ok(located.map(|(posterior, outcome)| (Posterior(posterior), self.verified(outcome))))
    }

    /// `size` is the path's size if `known`, and otherwise the least to consider.
    fn path_posterior(
        &self,
        py: Python<'_>,
        ln_edge: f64,
        size: usize,
        known: bool,
        longest: Option<&Embedding>,
        seed: u64,
    ) -> PyResult<Option<Posterior>> {
        let size = if known {
            PathSize::Known(size)
        } else {
            PathSize::AtLeast(size)
        };
        let longest = longest.map(|path| &path.0);
        let posterior = run(py, |stop| {
            self.components
                .path_posterior(ln_edge, size, longest, seed, stop)
        })?;
        Ok(posterior.map(Posterior))
    }

    fn path_beliefs(&self, py: Python<'_>, edge: f64, size: Option<usize>) -> PyResult<Posterior> {
        run(py, |stop| {
            self.components
                .path_beliefs(edge, size, stop)
                .map(Posterior)
        })
    }

    fn posterior_by_degree(&self, py: Python<'_>, probabilities: Vec<f64>) -> PyResult<Posterior> {
        run(py, |_| {
            Ok(Posterior(
                self.components.posterior_by_degree(&probabilities),
            ))
        })
    }

    /// The number of copies, its logarithm, and the relative error unless it is exact.
    fn count(
        &self,
        py: Python<'_>,
        pattern: &Pattern,
        seed: u64,
    ) -> PyResult<Option<(f64, f64, Option<f64>)>> {
        let count = run(py, |stop| self.components.count(&pattern.0, seed, stop))?;
        Ok(count.map(|count| match count {
            Count::Exact(copies) => (copies, copies.ln(), None),
            Count::Estimated(total) => {
                (total.ln_weight.exp(), total.ln_weight, total.relative_error)
            }
        }))
    }
}

#[pyfunction]
fn star_posterior(
    py: Python<'_>,
    graph: &Graph,
    ln_edge: f64,
    size: Option<usize>,
) -> PyResult<Posterior> {
    run(py, |_| {
        Ok(Posterior(posterior::star_posterior(
            &graph.0, ln_edge, size,
        )))
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<LargeComponents>()?;
    module.add_class::<Posterior>()?;
    module.add_function(wrap_pyfunction!(star_posterior, module)?)
}
