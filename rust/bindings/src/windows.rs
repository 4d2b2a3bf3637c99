use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use treefind_core::graph;
use treefind_core::read::{self, Feed, Origin};
use treefind_core::windows::{self, Grid, Stream, Watermark};

use crate::edge_table::EdgeTable;
use crate::named::{Built, built};
use crate::names::Names;
use crate::read::{Clock, Source, locked};
use crate::run::{Started, run, to_python};

/// A window's start, whether it is a tile, a step and new, and its graph, which has its table.
type Window = (i64, bool, bool, bool, Built);

/// Cuts logs, or a stream, into windows.
#[pyclass(module = "treefind._core")]
struct Windows {
    windows: windows::Windows,
    stream: Mutex<Option<Stream>>,
    /// The windows of a whole log are cut one batch ahead, by a copy of `windows`.
    batch: Batch,
    ahead: Option<Started<(windows::Windows, Batch)>>,
}

type Batch = VecDeque<windows::Window>;

impl Windows {
    fn next_of_log(&mut self, py: Python<'_>) -> PyResult<Option<windows::Window>> {
        let start = |mut windows: windows::Windows| {
            Started::new(move |stop| windows.next_batch(stop).map(|batch| (windows, batch)))
        };
        if self.batch.is_empty() {
            let ahead = match &mut self.ahead {
                Some(ahead) => ahead,
                none => none.insert(start(self.windows.clone())?),
            };
            let (windows, batch) = ahead.wait(py)?;
            (*ahead, self.batch) = (start(windows)?, batch);
        }
        Ok(self.batch.pop_front())
    }
}

#[pymethods]
impl Windows {
    #[new]
    fn new(length: i64, step: i64, ignored: &Names) -> Self {
        Self {
            windows: windows::Windows::new(Grid { length, step }, ignored.0.clone()),
            stream: Mutex::default(),
            batch: Batch::new(),
            ahead: None,
        }
    }

    /// Takes the events of `logs`, whose names together are `names`.
    fn load(
        &mut self,
        py: Python<'_>,
        logs: Vec<(Py<Names>, Py<EdgeTable>)>,
        names: &Names,
    ) -> PyResult<()> {
        run(py, |_| {
            let log = match &logs[..] {
                [(_, table)] => Arc::clone(&table.get().0),
                _ => {
                    let numbers = logs.iter().map(|log| log.0.get().0.positions_in(&names.0));
                    let numbers: Vec<_> = numbers.collect();
                    let tables = logs.iter().map(|log| &*log.1.get().0);
                    graph::EdgeTable::joined(tables.zip(numbers.iter().map(Vec::as_slice))).into()
                }
            };
            self.windows.load(names.0.clone(), log);
            Ok(())
        })
    }

    /// Takes the text of `source` from now on.
    fn follow(
        &mut self,
        source: &Source,
        layout: &Bound<'_, PyAny>,
        clock: &Clock,
        grace: i64,
    ) -> PyResult<()> {
        let empty = read::Source::open(Origin::Memory(Arc::new([])), None, false);
        let source = std::mem::replace(&mut *locked(&source.0), empty.map_err(to_python)?);
        let feed = Feed::new(source, &depythonize(layout)?, clock.0.clone());
        let watermark = Watermark::new(self.windows.grid, grace);
        self.stream = Mutex::new(Some(Stream::new(feed, watermark)));
        Ok(())
    }

    fn resume(&mut self, start: i64, names: &Names, saved: &EdgeTable) {
        (self.windows).resume(start, names.0.clone(), Arc::clone(&saved.0));
    }

    fn reached(&self, now: i64) -> Option<i64> {
        self.windows.reached(now)
    }

    #[getter]
    fn has_passed_rows(&self) -> bool {
        self.windows.has_passed_rows
    }

    /// Ends a stream. Every window from `start` on is still to come.
    fn end(&mut self, start: i64) {
        if let Some(stream) = &mut *locked(&self.stream) {
            stream.end(&mut self.windows, start);
        }
    }

    /// Whether no more rows can come.
    #[getter]
    fn has_ended(&self) -> bool {
        locked(&self.stream).as_ref().is_none_or(Stream::has_ended)
    }

    /// The rows of a stream that came too late, that came early, and that found no room.
    #[getter]
    fn odd_rows(&self) -> (usize, usize, usize) {
        let stream = locked(&self.stream);
        stream.as_ref().map_or((0, 0, 0), |Stream { state, .. }| {
            let watermark = &state.watermark;
            (
                watermark.late_rows,
                watermark.early_rows,
                state.dropped_rows,
            )
        })
    }

    /// That of a stream so far.
    fn tally<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let stream = locked(&self.stream);
        Ok(pythonize(
            py,
            &stream.as_ref().map(|stream| &stream.feed.tally),
        )?)
    }

    /// The next window, or `None` if none closes for now.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Window>> {
        let window = match self
            .stream
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
        {
            Some(stream) => run(py, |stop| stream.next(&mut self.windows, stop))?,
            None => self.next_of_log(py)?,
        };
        Ok(window.map(|window| {
            (
                window.start,
                window.is_tile,
                window.is_step,
                window.is_new,
                built(window.named).0,
            )
        }))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Windows>()
}
