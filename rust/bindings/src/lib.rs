//! `treefind._core`: converts values, releases the GIL and maps errors. No logic of its own.

mod graph;
mod run;
mod trees;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    graph::register(module)?;
    run::register(module)?;
    trees::register(module)?;
    Ok(())
}
