use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use treefind_core::read::{self, Columns, Dialect, Origin, Row};

use crate::graph::Graph;
use crate::named::{Built, built};
use crate::run::{run, to_python};

/// The fields of `treefind.reading.tables.Layout` that the reader needs.
#[derive(FromPyObject)]
pub struct Layout {
    delimiter: Option<char>,
    comments: Vec<String>,
    #[pyo3(from_py_with = columns)]
    columns: Columns,
    two_sides: bool,
    skip: usize,
    repeated_header: Option<[String; 2]>,
    width: Option<usize>,
    many_targets: bool,
    keys: Vec<String>,
}

fn columns(columns: &Bound<'_, PyAny>) -> PyResult<Columns> {
    Ok(Columns {
        source: columns.getattr("source")?.extract()?,
        target: columns.getattr("target")?.extract()?,
        time: columns.getattr("time")?.extract()?,
        layer: columns.getattr("layer")?.extract()?,
    })
}

fn dialect(delimiter: Option<char>, comments: Vec<String>) -> Dialect {
    let delimiter = delimiter.map(|delimiter| delimiter as u8);
    Dialect {
        delimiter,
        comments,
    }
}

impl From<Layout> for read::Layout {
    fn from(layout: Layout) -> Self {
        Self {
            dialect: dialect(layout.delimiter, layout.comments),
            columns: layout.columns,
            two_sides: layout.two_sides,
            skip: layout.skip,
            header: layout.repeated_header,
            width: layout.width,
            many_targets: layout.many_targets,
            keys: layout.keys,
        }
    }
}

#[pyclass(frozen, get_all, module = "treefind._core")]
struct Tally {
    comments: usize,
    record_like_comments: usize,
    declared_nodes: Option<(usize, bool)>,
}

/// The text of a path, of bytes, or with `None` of standard input.
#[pyclass(frozen, module = "treefind._core")]
pub struct Source(Mutex<read::Source>);

impl Source {
    pub fn lock(&self) -> MutexGuard<'_, read::Source> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

type Layers = Vec<(String, Graph)>;

#[pymethods]
impl Source {
    #[new]
    fn new(
        origin: Option<&Bound<'_, PyAny>>,
        encoding: Option<&str>,
        live: bool,
    ) -> PyResult<Self> {
        let origin = match origin.map(|origin| (origin, origin.cast::<PyBytes>())) {
            None => Origin::Stdin,
            Some((_, Ok(bytes))) => Origin::Memory(bytes.as_bytes().to_vec()),
            Some((path, Err(_))) => Origin::Path(path.extract::<PathBuf>()?),
        };
        let open = if live {
            read::Source::follow
        } else {
            read::Source::open
        };
        let source = open(origin, encoding).map_err(to_python)?;
        Ok(Self(Mutex::new(source)))
    }

    #[getter]
    fn compression(&self) -> Option<&'static str> {
        self.lock().compression()
    }

    fn head(&self, py: Python<'_>, length: usize) -> PyResult<Vec<u8>> {
        run(py, |stop| Ok(self.lock().head(length, stop)?.to_vec()))
    }

    fn head_so_far(&self, py: Python<'_>, length: usize) -> PyResult<(Vec<u8>, bool)> {
        run(py, |_| {
            self.lock()
                .head_so_far(length)
                .map(|(head, is_whole)| (head.to_vec(), is_whole))
        })
    }

    fn edges(&self, py: Python<'_>, layout: Layout) -> PyResult<(Built, Layers, Tally)> {
        let layout = layout.into();
        let edges = run(py, |stop| read::read_edges(&mut self.lock(), &layout, stop))?;
        let layers = edges
            .layers
            .into_iter()
            .map(|(name, graph)| (name, Graph(graph)));
        let tally = Tally {
            comments: edges.tally.comments,
            record_like_comments: edges.tally.record_like_comments,
            declared_nodes: edges.tally.declared_nodes,
        };
        Ok((built(edges.named), layers.collect(), tally))
    }
}

#[pyfunction]
fn split_rows(
    text: &[u8],
    delimiter: Option<char>,
    comments: Vec<String>,
    limit: usize,
) -> Vec<Row> {
    dialect(delimiter, comments).rows(text, limit)
}

/// A whole table of text.
#[pyclass(frozen, module = "treefind._core")]
struct Cells(read::Cells);

#[pymethods]
impl Cells {
    #[new]
    fn new(
        py: Python<'_>,
        text: &[u8],
        delimiter: Option<char>,
        comments: Vec<String>,
        skip: usize,
    ) -> PyResult<Self> {
        let dialect = dialect(delimiter, comments);
        run(py, |stop| {
            read::Cells::new(text, &dialect, skip, stop).map(Self)
        })
    }

    fn lines(&self) -> Vec<usize> {
        self.0.lines.clone()
    }

    fn widths(&self) -> Vec<usize> {
        self.0.widths()
    }

    fn column(&self, column: usize) -> Vec<&str> {
        (0..self.0.lines.len())
            .map(|row| self.0.get(row, column))
            .collect()
    }

    fn numbers<'py>(&self, py: Python<'py>, width: usize) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(run(py, |_| Ok(self.0.numbers(width)))?.into_pyarray(py))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_LAYERS", read::MAX_LAYERS)?;
    module.add("MAX_LINE", read::MAX_LINE)?;
    module.add_class::<Cells>()?;
    module.add_class::<Source>()?;
    module.add_class::<Tally>()?;
    module.add_function(wrap_pyfunction!(split_rows, module)?)
}
