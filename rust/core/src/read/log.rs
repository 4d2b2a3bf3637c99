//! From the stream of records to events: a whole log at once, or its rows as they arrive.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::rows::read_block;
use super::{Clock, Layout, Record, Sink, Source, Tally, stream};
use crate::graph::{BATCH_EDGES, EdgeTable, Interner, Names, Numbered, Pending, Place};
use crate::{Result, Stop};

/// The rows of the `file`-th log, in their order. The layout must have a column of times.
pub fn read_log(
    source: &mut Source,
    layout: &Layout,
    clock: &Clock,
    file: usize,
    stop: &Stop,
) -> Result<(Names, EdgeTable, Tally)> {
    let interner = Interner::default();
    let new_sink = || Numbering {
        interner: &interner,
        clock: clock.clone(),
        file,
        ends: Pending::default(),
        times: Vec::new(),
        places: Vec::new(),
        last_time: None,
    };
    let mut table = EdgeTable::default();
    table.is_directed = layout.is_directed;
    let gather = |(ends, times, places): (Vec<u32>, Vec<i64>, Vec<Place>)| {
        table.ends.extend_from_slice(ends.as_chunks().0);
        table.times.extend(times);
        table.places.extend(places);
    };
    let tally = stream(source, layout, new_sink, gather, stop)?;
    let ends = table.ends.as_flattened_mut().chunks_mut(BATCH_EDGES);
    let names = interner.finish(&mut Vec::from_iter(ends))?;
    Ok((names, table, tally))
}

struct Numbering<'a> {
    interner: &'a Interner,
    clock: Clock,
    file: usize,
    ends: Pending,
    times: Vec<i64>,
    places: Vec<Place>,
    /// With its text, which in a busy log the next row has too.
    last_time: Option<(i64, Vec<u8>)>,
}

impl Sink for Numbering<'_> {
    type Block = (Vec<u32>, Vec<i64>, Vec<Place>);

    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String> {
        let place = Place::new(self.file, record.line);
        let time = match &mut self.last_time {
            Some((time, text)) if text == record.time => *time,
            last => {
                let read = self.clock.read(record.time)?;
                let (time, text) = last.get_or_insert_default();
                record.time.clone_into(text);
                *time = read;
                read
            }
        };
        self.times.push(time);
        self.places.push(place);
        self.ends.push(record.source);
        self.ends.push(record.target);
        Ok(())
    }

    fn end_block(&mut self) -> Result<Self::Block> {
        let ends = self.interner.resolve(&mut self.ends)?;
        Ok((ends, self.times.split_off(0), self.places.split_off(0)))
    }
}

/// A row of a stream with its names spelled out, so that no table of all names has to be kept.
#[derive(Debug, Clone, Copy)]
pub struct Event<'a> {
    pub time: i64,
    pub place: Place,
    pub ends: [&'a str; 2],
    pub text: &'a [u8],
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Events {
    names: String,
    texts: Vec<u8>,
    /// Each time and place, with where its two names and its text end.
    rows: Vec<(i64, Place, [usize; 3])>,
}

impl Events {
    pub fn push(&mut self, event: Event<'_>) {
        let [source, target] = event.ends.map(|name| {
            self.names.push_str(name);
            self.names.len()
        });
        self.texts.extend_from_slice(event.text);
        let ends = [source, target, self.texts.len()];
        self.rows.push((event.time, event.place, ends));
    }

    pub fn get(&self, row: usize) -> Option<Event<'_>> {
        let &(time, place, [source, target, text]) = self.rows.get(row)?;
        let before = row.checked_sub(1).map_or([0; 3], |row| self.rows[row].2);
        Some(Event {
            time,
            place,
            ends: [&self.names[before[1]..source], &self.names[source..target]],
            text: &self.texts[before[2]..text],
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Event<'_>> {
        (0..).map_while(|row| self.get(row))
    }

    /// The events before `time` as a log.
    pub fn before(&self, time: i64, stop: &Stop) -> Result<(Names, EdgeTable)> {
        let events: Vec<Event> = self.iter().filter(|event| event.time < time).collect();
        let numbered = Numbered::from_names(events.len(), |at| events[at / 2].ends[at % 2], stop)?;
        let (names, mut table) = numbered.into_table();
        table.times = events.iter().map(|event| event.time).collect();
        table.places = events.iter().map(|event| event.place).collect();
        table.texts = events.iter().map(|event| event.text.into()).collect();
        Ok((names, table))
    }
}

impl<'a> FromIterator<Event<'a>> for Events {
    fn from_iter<I: IntoIterator<Item = Event<'a>>>(events: I) -> Self {
        let mut all = Self::default();
        events.into_iter().for_each(|event| all.push(event));
        all
    }
}

/// Reads a log block by block, on one thread.
pub struct Feed {
    source: Source,
    blocks: Blocks,
    spelling: Spelling,
    /// Of all the text so far, but with the first fault of the latest block that had one.
    pub tally: Tally,
    pub has_ended: bool,
    pub is_directed: bool,
}

impl Feed {
    pub fn new(source: Source, layout: &Layout, clock: Clock) -> Self {
        Self {
            source,
            blocks: Blocks::new(layout),
            spelling: Spelling(clock, Events::default()),
            tally: Tally::default(),
            has_ended: false,
            is_directed: layout.is_directed,
        }
    }

    /// The next rows, unless the log has ended or stays silent for longer than `patience`.
    pub fn next(&mut self, patience: Duration, stop: &Stop) -> Result<Option<Events>> {
        let block = loop {
            if let Some(block) = self.blocks.at_hand(&mut self.source)? {
                break Some(block);
            }
            match self.source.fill_within(patience, stop)? {
                Some(true) => {}
                Some(false) => break self.blocks.rest(&mut self.source),
                None => return Ok(None),
            }
        };
        let Some(block) = block else {
            self.has_ended = true;
            return Ok(None);
        };
        let tally = read_block(&block, &mut self.spelling);
        self.tally.fault.take_if(|_| tally.fault.is_some());
        self.tally.add(tally);
        (self.tally.declared_headers).append(&mut self.blocks.declared);
        self.spelling.end_block().map(Some)
    }
}

struct Spelling(Clock, Events);

impl Sink for Spelling {
    type Block = Events;

    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String> {
        let name = |name| str::from_utf8(name).expect("names are checked when they are read");
        self.1.push(Event {
            time: self.0.read(record.time)?,
            place: Place::new(0, record.line),
            ends: [record.source, record.target].map(name),
            text: record.text,
        });
        Ok(())
    }

    fn end_block(&mut self) -> Result<Events> {
        Ok(std::mem::take(&mut self.1))
    }
}
