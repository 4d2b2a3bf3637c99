//! What the fuzz targets share. The first bytes of an input choose how the rest is read.

use treefind_core::read::{Columns, Dialect, Layout, Origin, Source};

const DELIMITERS: [Option<u8>; 4] = [None, Some(b','), Some(b'\t'), Some(b';')];

pub fn layout([shape, flags]: [u8; 2], time: Option<usize>) -> Layout {
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let words = |words: &[&str]| words.iter().map(ToString::to_string).collect();
    Layout {
        dialect: Dialect {
            delimiter: DELIMITERS[usize::from(shape & 3)],
            comments: words(if flag(0) { &[] } else { &["#", "%"] }),
        },
        columns: Columns {
            source: 0,
            target: [1, 1, 2, 0][usize::from(shape >> 2 & 3)],
            time,
            layer: (flag(1) && time.is_none()).then_some(2),
        },
        skip: usize::from(shape >> 4 & 3),
        header: flag(2).then(|| ["a".into(), "b".into()]),
        width: flag(3).then_some(3),
        many_targets: flag(4),
        two_sides: flag(5),
        keys: words(if flag(6) { &["a", "b.c", "t"] } else { &[] }),
    }
}

pub fn source(text: &[u8]) -> Source {
    Source::open(Origin::Memory(text.to_vec()), None).expect("no encoding is named")
}
