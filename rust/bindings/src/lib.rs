//! `treefind._core`: converts values, releases the GIL and maps errors. No logic of its own.

mod decorated;
mod fitted;
mod graph;
mod multilayer;
mod named;
mod names;
mod part;
mod profile;
mod read;
mod run;
mod sample;
mod trees;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    decorated::register(module)?;
    fitted::register(module)?;
    graph::register(module)?;
    multilayer::register(module)?;
    part::register(module)?;
    profile::register(module)?;
    named::register(module)?;
    names::register(module)?;
    read::register(module)?;
    run::register(module)?;
    sample::register(module)?;
    trees::register(module)?;
    Ok(())
}
