//! Edge tables, JSON Lines and cells: no panic, and the graph holds just the records' edges.
#![no_main]

use std::collections::BTreeSet;

use treefind_core::read::{Cells, Record, Sink, read_edges, stream};
use treefind_core::{Result, Stop};
use treefind_fuzz::{layout, source};

/// The plainest sink: it takes no shortcut and numbers no name.
#[derive(Default)]
struct Pairs(Vec<[Vec<u8>; 2]>);

impl Sink for Pairs {
    type Block = Vec<[Vec<u8>; 2]>;

    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String> {
        let mut pair = [record.source.to_vec(), record.target.to_vec()];
        assert!(pair.iter().all(|name| str::from_utf8(name).is_ok()));
        assert!(pair.iter().all(|name| !name.is_empty()));
        pair.sort();
        self.0.push(pair);
        Ok(())
    }

    fn end_block(&mut self) -> Result<Self::Block> {
        Ok(std::mem::take(&mut self.0))
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choices, text)) = input.split_first_chunk() else {
        return;
    };
    let (layout, stop) = (layout(choices, None), &Stop::default());

    let rows = layout.dialect.rows(text, usize::MAX);
    if let Ok(cells) = Cells::new(text, &layout.dialect, 0, stop) {
        assert!(cells.lines.iter().eq(rows.iter().map(|row| &row.0)));
        cells.numbers(cells.widths().into_iter().max().unwrap_or(0));
    }

    let edges = read_edges(&mut source(text), &layout, stop);
    let mut blocks = Vec::new();
    let gather = |block| blocks.push(block);
    let tally = stream(&mut source(text), &layout, Pairs::default, gather, stop);
    match (edges, tally) {
        (Ok(edges), Ok(tally)) => {
            assert_eq!(edges.tally.records, tally.records);
            let pairs: BTreeSet<_> = blocks.iter().flatten().filter(|[u, v]| u != v).collect();
            // A read that is about to be refused keeps no edge.
            let is_comparable = !layout.two_sides && (tally.bad_rows == 0 || layout.skips_bad_rows);
            assert!(!is_comparable || edges.named.graph.edge_count() == pairs.len());
        }
        (Ok(_), Err(error)) => panic!("the shortcut took what the splitter refuses: {error}"),
        (Err(_), _) => {}
    }
});
