use std::num::NonZero;

use pyo3::prelude::*;
use treefind_core::Node;
use treefind_core::null::fitted::{self, MAX_MEETING};
use treefind_core::sample::Placement;
use treefind_core::trees;
use treefind_core::trees::heaviest::{self, Evidence, Target};

use crate::graph::Graph;
use crate::run::run;
use crate::trees::{Found, Pattern, Posterior};

/// The null fitted to one graph, which it keeps.
#[pyclass(frozen, module = "treefind._core")]
struct Fitted {
    graph: Py<Graph>,
    null: fitted::Fitted,
    seed: u64,
}

/// The best copy of a shape, and the evidence for it.
#[pyclass(frozen, module = "treefind._core")]
struct Weighed {
    evidence: Evidence,
    /// For a star, the chance of each leaf.
    leaves: Option<Vec<(Node, f64)>>,
    #[pyo3(get)]
    found: Py<Found>,
}

#[pymethods]
impl Weighed {
    #[getter]
    fn ln_ratio(&self) -> f64 {
        self.evidence.ln_ratio
    }

    #[getter]
    fn by_degree(&self) -> bool {
        self.evidence.placement == Placement::Degree
    }
}

impl Fitted {
    fn graph(&self) -> &treefind_core::Graph {
        &self.graph.get().0
    }

    fn weighed(
        &self,
        py: Python<'_>,
        evidence: Evidence,
        leaves: Option<Vec<(Node, f64)>>,
    ) -> PyResult<Weighed> {
        let found = Py::new(py, Found::verified(evidence.copy.clone(), self.graph()))?;
        Ok(Weighed {
            evidence,
            leaves,
            found,
        })
    }

    fn strongest(&self, py: Python<'_>, target: Target) -> PyResult<Option<Weighed>> {
        let evidence = run(py, |stop| {
            heaviest::strongest(self.graph(), &self.null, &target, stop)
        })?;
        evidence
            .map(|evidence| self.weighed(py, evidence, None))
            .transpose()
    }
}

#[pymethods]
impl Fitted {
    #[new]
    fn new(py: Python<'_>, graph: Py<Graph>, seed: u64) -> PyResult<Self> {
        let null = run(py, |stop| fitted::Fitted::new(&graph.get().0, seed, stop))?;
        Ok(Self { graph, null, seed })
    }

    fn path(&self, py: Python<'_>, size: Option<usize>) -> PyResult<Option<Weighed>> {
        self.strongest(py, Target::Path(size))
    }

    fn tree(&self, py: Python<'_>, arity: NonZero<usize>) -> PyResult<Option<Weighed>> {
        self.strongest(py, Target::Tree(arity.get()))
    }

    fn pattern(&self, py: Python<'_>, pattern: &Pattern) -> PyResult<Option<Weighed>> {
        self.strongest(py, Target::Pattern(&pattern.0))
    }

    fn star(&self, py: Python<'_>, size: Option<usize>) -> PyResult<Option<Weighed>> {
        let star = run(py, |stop| {
            self.null.star(self.graph(), size, self.seed, stop)
        })?;
        let weighed = |fitted::Star {
                           ln_ratio,
                           copy,
                           leaves,
                       }| {
            self.weighed(
                py,
                Evidence {
                    ln_ratio,
                    copy,
                    placement: Placement::Uniform,
                },
                Some(leaves),
            )
        };
        star.map(weighed).transpose()
    }

    /// The probability of each node, if the plant is at or near the copy with this `chance`.
    fn posterior(
        &self,
        py: Python<'_>,
        weighed: &Weighed,
        any_size: bool,
        chance: f64,
    ) -> PyResult<Posterior> {
        let Weighed {
            evidence, leaves, ..
        } = weighed;
        run(py, |stop| {
            let nearby = match leaves {
                Some(leaves) => [&[(evidence.copy.nodes[0], 1.0)], &leaves[..]].concat(),
                None => {
                    heaviest::posterior(
                        self.graph(),
                        &self.null,
                        evidence,
                        any_size,
                        self.seed,
                        stop,
                    )?
                    .ranked
                }
            };
            let scaled = nearby
                .into_iter()
                .map(|(node, probability)| (node, chance * probability));
            Ok(Posterior(trees::Posterior::new(scaled, false)))
        })
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_MEETING", MAX_MEETING)?;
    module.add_class::<Fitted>()?;
    module.add_class::<Weighed>()
}
