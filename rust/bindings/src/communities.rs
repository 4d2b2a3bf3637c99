use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;
use treefind_core::communities::{self, Learning, Parameters};

use crate::graph::Graph;
use crate::run::run;

type Matrix<'py> = Bound<'py, PyArray2<f32>>;

fn matrix(py: Python<'_>, values: Vec<f32>, columns: usize) -> PyResult<Matrix<'_>> {
    let rows = values.len() / columns;
    values.into_pyarray(py).reshape([rows, columns])
}

#[pyclass(frozen, module = "treefind._core")]
struct Wiring(communities::Wiring);

#[pymethods]
impl Wiring {
    #[new]
    fn new(py: Python<'_>, nodes: usize, layers: Vec<PyRef<'_, Graph>>) -> PyResult<Self> {
        let layers: Vec<_> = layers.iter().map(|layer| &layer.0).collect();
        run(py, |stop| {
            communities::Wiring::new(nodes, &layers, stop).map(Self)
        })
    }

    /// Runs all `starts`, side by side. Each result holds the fields of the core's `Fit`.
    fn fit<'py>(
        &self,
        py: Python<'py>,
        starts: Vec<Start<'py>>,
        known: PyReadonlyArray1<'py, u32>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let known = known.as_slice()?;
        let jobs = starts
            .iter()
            .map(|start| start.job(known))
            .collect::<PyResult<Vec<_>>>()?;
        let fits: Vec<_> = run(py, |stop| {
            let fit = |(covariates, start)| communities::fit(&self.0, covariates, start, stop);
            jobs.into_par_iter().with_max_len(1).map(fit).collect()
        })?;
        fits.into_iter().map(|fit| described(py, fit)).collect()
    }
}

#[derive(FromPyObject)]
struct Start<'py> {
    covariates: Option<Bound<'py, Covariates>>,
    epsilons: Vec<f64>,
    rhos: Vec<f64>,
    shares: Vec<f64>,
    variance: f64,
    weight: f64,
    guess: PyReadonlyArray1<'py, u32>,
    most_rhos: Vec<f64>,
    weighs_hubs: bool,
    learning: String,
    most_sweeps: usize,
    tolerance: f32,
    seed: u64,
}

impl Start<'_> {
    fn job<'a>(
        &'a self,
        known: &'a [u32],
    ) -> PyResult<(Option<&'a communities::Covariates>, communities::Start<'a>)> {
        let start = communities::Start {
            parameters: Parameters {
                epsilons: self.epsilons.clone(),
                rhos: self.rhos.clone(),
                shares: self.shares.clone(),
                variance: self.variance,
                weight: self.weight,
            },
            groups: self.guess.as_slice()?,
            known,
            most_rhos: self.most_rhos.clone(),
            weighs_hubs: self.weighs_hubs,
            learning: match self.learning.as_str() {
                "all" => Learning::All,
                "scale" => Learning::Scale,
                _ => Learning::Nothing,
            },
            most_sweeps: self.most_sweeps,
            tolerance: self.tolerance,
            seed: self.seed,
        };
        Ok((
            self.covariates
                .as_ref()
                .map(|covariates| &covariates.get().0),
            start,
        ))
    }
}

fn described(py: Python<'_>, fit: communities::Fit) -> PyResult<Bound<'_, PyDict>> {
    let (fields, groups) = (PyDict::new(py), fit.parameters.shares.len());
    fields.set_item("epsilons", fit.parameters.epsilons)?;
    fields.set_item("rhos", fit.parameters.rhos)?;
    fields.set_item("shares", fit.parameters.shares)?;
    fields.set_item("variance", fit.parameters.variance)?;
    fields.set_item("beliefs", matrix(py, fit.beliefs, groups)?)?;
    fields.set_item("layer_beliefs", matrix(py, fit.layer_beliefs, groups)?)?;
    fields.set_item("centroids", matrix(py, fit.centroids, groups)?)?;
    fields.set_item("gain", fit.gain)?;
    fields.set_item("conditional_gain", fit.conditional_gain)?;
    fields.set_item("layer_gain", fit.layer_gain)?;
    fields.set_item("information", fit.information)?;
    fields.set_item("residual", fit.residual)?;
    fields.set_item("sweeps", fit.sweeps)?;
    Ok(fields)
}

#[pyclass(frozen, module = "treefind._core")]
struct Covariates(communities::Covariates);

#[derive(FromPyObject)]
enum Dense<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
}

#[pymethods]
impl Covariates {
    #[staticmethod]
    fn dense(py: Python<'_>, values: Dense<'_>) -> PyResult<Self> {
        fn scaled<T: numpy::Element + Copy + Into<f64>>(
            py: Python<'_>,
            values: &PyReadonlyArray2<'_, T>,
        ) -> PyResult<Covariates> {
            let (features, values) = (values.shape()[1], values.as_slice()?);
            run(py, |stop| {
                communities::Covariates::dense(values, features, stop).map(Covariates)
            })
        }
        match values {
            Dense::Double(values) => scaled(py, &values),
            Dense::Single(values) => scaled(py, &values),
        }
    }

    #[staticmethod]
    fn sparse(
        py: Python<'_>,
        offsets: Vec<usize>,
        columns: PyReadonlyArray1<'_, u32>,
        values: PyReadonlyArray1<'_, f32>,
        features: usize,
    ) -> PyResult<Self> {
        let entries = columns
            .as_slice()?
            .iter()
            .copied()
            .zip(values.as_slice()?.iter().copied());
        run(py, |_| {
            Ok(Self(communities::Covariates::sparse(
                offsets,
                entries.collect(),
                features,
            )))
        })
    }

    #[getter]
    fn features(&self) -> usize {
        self.0.features()
    }

    #[getter]
    fn entries(&self) -> usize {
        self.0.entries()
    }

    #[getter]
    fn varying(&self) -> usize {
        self.0.varying()
    }

    #[getter]
    fn covered(&self) -> f64 {
        self.0.covered()
    }

    fn flattened(&self, py: Python<'_>, directions: Vec<(Vec<f32>, f32)>) -> PyResult<Self> {
        run(py, |_| Ok(Self(self.0.flattened(directions))))
    }

    #[pyo3(signature = (vectors, *, transposes = false))]
    fn times<'py>(
        &self,
        py: Python<'py>,
        vectors: PyReadonlyArray2<'py, f32>,
        transposes: bool,
    ) -> PyResult<Matrix<'py>> {
        let (columns, vectors) = (vectors.shape()[1], vectors.as_slice()?);
        matrix(
            py,
            run(py, |_| self.0.product(vectors, columns, transposes))?,
            columns,
        )
    }
}

#[pyfunction]
fn adjacency_times<'py>(
    py: Python<'py>,
    layers: Vec<(PyRef<'py, Graph>, f32)>,
    vectors: PyReadonlyArray2<'py, f32>,
) -> PyResult<Matrix<'py>> {
    let layers: Vec<_> = layers
        .iter()
        .map(|(layer, weight)| (&layer.0, *weight))
        .collect();
    let (columns, vectors) = (vectors.shape()[1], vectors.as_slice()?);
    matrix(
        py,
        run(py, |_| {
            communities::adjacency_times(&layers, vectors, columns)
        })?,
        columns,
    )
}

#[pyfunction]
fn assortativity(
    py: Python<'_>,
    graph: &Graph,
    groups: PyReadonlyArray1<'_, u32>,
) -> PyResult<f64> {
    let groups = groups.as_slice()?;
    run(py, |_| Ok(communities::assortativity(&graph.0, groups)))
}

#[pyfunction]
fn clustering(py: Python<'_>, graph: &Graph) -> PyResult<f64> {
    run(py, |_| Ok(communities::clustering(&graph.0)))
}

#[pyfunction]
fn thinned(py: Python<'_>, graph: &Graph, seed: u64) -> PyResult<Graph> {
    run(py, |stop| {
        communities::thinned(&graph.0, seed, stop).map(Graph)
    })
}

#[pyclass(frozen, module = "treefind._core")]
struct HeldOut(communities::HeldOut);

#[pymethods]
impl HeldOut {
    /// Also returns what is left of each layer.
    #[staticmethod]
    fn split(
        py: Python<'_>,
        layers: Vec<PyRef<'_, Graph>>,
        seed: u64,
    ) -> PyResult<(Self, Vec<Graph>)> {
        let layers: Vec<_> = layers.iter().map(|layer| &layer.0).collect();
        let (held, rest) = run(py, |stop| communities::HeldOut::split(&layers, seed, stop))?;
        Ok((Self(held), rest.into_iter().map(Graph).collect()))
    }

    #[getter]
    fn edge_count(&self) -> usize {
        self.0.edge_count()
    }

    fn scores(
        &self,
        py: Python<'_>,
        union: &Graph,
        layer_beliefs: PyReadonlyArray2<'_, f32>,
        epsilons: Vec<f32>,
        draws: usize,
    ) -> PyResult<Vec<Vec<f64>>> {
        let (groups, beliefs) = (layer_beliefs.shape()[1], layer_beliefs.as_slice()?);
        run(py, |stop| {
            self.0
                .scores(&union.0, beliefs, groups, &epsilons, draws, stop)
        })
    }
}

#[pyfunction]
fn kmeans<'py>(
    py: Python<'py>,
    points: PyReadonlyArray2<'py, f32>,
    groups: usize,
    seed: u64,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let (columns, points) = (points.shape()[1], points.as_slice()?);
    Ok(run(py, |stop| {
        communities::kmeans(points, columns, groups, seed, stop)
    })?
    .into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_GROUPS", communities::MAX_GROUPS)?;
    module.add("UNKNOWN", communities::UNKNOWN)?;
    module.add_class::<Wiring>()?;
    module.add_class::<Covariates>()?;
    module.add_function(wrap_pyfunction!(adjacency_times, module)?)?;
    module.add_class::<HeldOut>()?;
    module.add_function(wrap_pyfunction!(assortativity, module)?)?;
    module.add_function(wrap_pyfunction!(clustering, module)?)?;
    module.add_function(wrap_pyfunction!(thinned, module)?)?;
    module.add_function(wrap_pyfunction!(kmeans, module)?)
}
