//! The stream of records, as a reader of logs would use it.

use std::sync::Arc;

use treefind_core::read::{Columns, Dialect, Layout, Origin, Record, Sink, Source, Tally, stream};
use treefind_core::{Result, Stop};

#[derive(Default)]
struct Times(Vec<u32>);

impl Sink for Times {
    type Block = Vec<u32>;

    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String> {
        assert_eq!((record.source, record.target), (&b"a"[..], &b"b"[..]));
        assert_eq!(record.layer, Some(&b"ssh"[..]));
        let time = String::from_utf8_lossy(record.time).parse();
        self.0.push(time.map_err(|_| "no time")?);
        Ok(())
    }

    fn end_block(&mut self) -> Result<Vec<u32>> {
        Ok(std::mem::take(&mut self.0))
    }
}

fn times(log: String) -> Result<(Vec<u32>, Tally)> {
    let layout = Layout {
        dialect: Dialect {
            delimiter: Some(','),
            ..Dialect::default()
        },
        columns: Columns {
            source: 2,
            target: 1,
            time: vec![0],
            layer: Some(3),
            weight: None,
        },
        skip: 1,
        ..Layout::default()
    };
    let mut source = Source::open(Origin::Memory(Arc::new(log)), None, false)?;
    let mut times = Vec::new();
    let gather = |block| times.extend(block);
    let tally = stream(
        &mut source,
        &layout,
        Times::default,
        gather,
        &Stop::default(),
    )?;
    Ok((times, tally))
}

#[test]
fn records_come_in_file_order_and_a_sinks_complaint_gets_its_line() {
    let rows = (0..200_000).map(|time| format!("{time},b,a,ssh\n"));
    let log = "time,to,from,kind\n".to_owned() + &rows.collect::<String>();
    assert!(times(log.clone()).unwrap().0.into_iter().eq(0..200_000));
    let (_, tally) = times(log + "noon,b,a,ssh\n").unwrap();
    let (line, _, cause) = tally.fault.unwrap();
    assert_eq!((line, &*cause), (200_002, "no time"));
}
