//! The stream of records, as a reader of logs would use it.

use treefind_core::read::{Columns, Dialect, Layout, Origin, Record, Sink, Source, stream};
use treefind_core::{Result, Stop};

#[derive(Default)]
struct Times(Vec<u32>);

impl Sink for Times {
    type Block = Vec<u32>;

    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String> {
        assert_eq!((record.source, record.target), (&b"a"[..], &b"b"[..]));
        assert_eq!(record.layer, Some(&b"ssh"[..]));
        let time = String::from_utf8_lossy(record.time.unwrap()).parse();
        self.0.push(time.map_err(|_| "no time")?);
        Ok(())
    }

    fn isolated(&mut self, _: &[u8]) {}

    fn end_block(&mut self) -> Result<Vec<u32>> {
        Ok(std::mem::take(&mut self.0))
    }
}

fn times(log: String) -> Result<Vec<u32>> {
    let layout = Layout {
        dialect: Dialect {
            delimiter: Some(b','),
            comments: Vec::new(),
        },
        columns: Columns {
            source: 2,
            target: 1,
            time: Some(0),
            layer: Some(3),
        },
        skip: 1,
        header: None,
        width: None,
        many_targets: false,
        two_sides: false,
        keys: Vec::new(),
    };
    let mut source = Source::open(Origin::Memory(log.into_bytes()), None)?;
    let (blocks, _) = stream(&mut source, &layout, Times::default, &Stop::default())?;
    Ok(blocks.concat())
}

#[test]
fn records_come_in_file_order_and_a_sinks_complaint_gets_its_line() {
    let rows = (0..200_000).map(|time| format!("{time},b,a,ssh\n"));
    let log = "time,to,from,kind\n".to_owned() + &rows.collect::<String>();
    assert!(times(log.clone()).unwrap().into_iter().eq(0..200_000));
    let error = times(log + "noon,b,a,ssh\n").unwrap_err();
    assert_eq!(error.to_string(), "line 200002: no time");
}
