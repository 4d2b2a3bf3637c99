//! Graphs together with their names: building, joining and writing them.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use treefind_core::Node;
use treefind_core::graph::{EdgeList, MAX_EDGES, MAX_NODES, Named};

use crate::graph::Graph;
use crate::names::Names;
use crate::run::run;

const NODES_PER_WRITE: Node = 1 << 16;

/// The graph, its names, and the counts of loops and repeats that were dropped.
pub type Built = (Graph, Names, usize, usize);

pub fn built(named: Named) -> Built {
    let repeats = named.listed - named.loops - named.graph.edge_count();
    (Graph(named.graph), Names(named.names), named.loops, repeats)
}

#[pyfunction]
fn from_numbers(py: Python<'_>, ends: PyReadonlyArray1<'_, i64>) -> PyResult<Built> {
    let ends = ends.as_slice()?;
    run(py, |stop| Named::from_numbers(ends, stop).map(built))
}

#[pyfunction]
fn from_names(py: Python<'_>, ends: Vec<PyBackedStr>) -> PyResult<Built> {
    run(py, |stop| {
        Named::from_names(ends.len() / 2, |at| &ends[at], stop).map(built)
    })
}

/// A column of names as Arrow holds it: their text, and the byte offsets between them.
type Packed<'py> = (PyBackedStr, PyReadonlyArray1<'py, i64>);

#[pyfunction]
fn from_packed(py: Python<'_>, sources: Packed<'_>, targets: Packed<'_>) -> PyResult<Built> {
    let starts = [sources.1.as_slice()?, targets.1.as_slice()?];
    let texts = [&*sources.0, &*targets.0];
    let end = |at: usize| {
        let (side, row) = (at % 2, at / 2);
        &texts[side][starts[side][row] as usize..starts[side][row + 1] as usize]
    };
    run(py, |stop| {
        Named::from_names(starts[0].len() - 1, end, stop).map(built)
    })
}

#[pyfunction]
fn from_positions(
    py: Python<'_>,
    names: Vec<PyBackedStr>,
    ends: PyReadonlyArray1<'_, u32>,
) -> PyResult<Built> {
    let ends = ends.as_slice()?;
    run(py, |stop| {
        Named::from_positions(&names, ends, stop).map(built)
    })
}

/// The edges of all `parts` on the nodes `names`. A lone part may lose nodes, with their edges.
#[pyfunction]
fn join(py: Python<'_>, parts: Vec<(Py<Graph>, Py<Names>)>, names: &Names) -> PyResult<Graph> {
    run(py, |stop| {
        let numbers = parts
            .iter()
            .map(|(_, own)| own.get().0.positions_in(&names.0));
        let numbers: Vec<Vec<Node>> = numbers.collect();
        let graphs = parts.iter().map(|(graph, _)| &graph.get().0);
        let graphs: Vec<_> = graphs.zip(numbers.iter().map(Vec::as_slice)).collect();
        Ok(Graph(match graphs[..] {
            [(graph, numbers)] => graph.renumbered(names.0.len(), numbers),
            _ => treefind_core::Graph::union(names.0.len(), &graphs, stop)?,
        }))
    })
}

#[pyfunction]
fn write_edge_list(
    graph: &Graph,
    names: &Names,
    lists_isolated: bool,
    delimiter: Option<char>,
    write: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let py = write.py();
    let emit = |text: Vec<u8>| write.call1((PyBytes::new(py, &text),)).map(drop);
    let list = EdgeList::new(
        &graph.0,
        &names.0,
        lists_isolated,
        delimiter.map(|mark| mark as u8),
    );
    emit(list.opening())?;
    let nodes = graph.0.nodes();
    for start in nodes.clone().step_by(NODES_PER_WRITE as usize) {
        let end = nodes.end.min(start + NODES_PER_WRITE);
        emit(run(py, |_| Ok(list.edges(start..end)))?)?;
    }
    emit(list.closing())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_NODES", MAX_NODES)?;
    module.add("MAX_EDGES", MAX_EDGES)?;
    module.add_function(wrap_pyfunction!(from_numbers, module)?)?;
    module.add_function(wrap_pyfunction!(from_names, module)?)?;
    module.add_function(wrap_pyfunction!(from_packed, module)?)?;
    module.add_function(wrap_pyfunction!(from_positions, module)?)?;
    module.add_function(wrap_pyfunction!(join, module)?)?;
    module.add_function(wrap_pyfunction!(write_edge_list, module)?)
}
