//! From the stream of records to a graph and its layers.

use rayon::prelude::*;

use super::{Layout, Record, Sink, Source, Tally, stream};
use crate::graph::{Edge, Graph, Interner, Named, Pending};
use crate::{Error, Result, Stop};

pub const MAX_LAYERS: usize = 1000;

pub struct Edges {
    /// The union of all layers.
    pub named: Named,
    /// With a layer column, the name and the edges of each layer, on the nodes of the union.
    pub layers: Vec<(String, Graph)>,
    pub tally: Tally,
}

pub fn read_edges(source: &mut Source, layout: &Layout, stop: &Stop) -> Result<Edges> {
    let (nodes, layers) = (Interner::default(), Interner::default());
    let new_sink = || Collector {
        interners: [&nodes, &nodes, &layers],
        pending: Default::default(),
        two_sides: layout.two_sides,
    };
    let (blocks, tally) = stream(source, layout, new_sink, stop)?;
    let (mut ends, mut isolated, mut layer_ids) = (Vec::new(), Vec::new(), Vec::new());
    for block in blocks {
        let lists = [&mut ends, &mut isolated, &mut layer_ids];
        lists
            .into_iter()
            .zip(block)
            .for_each(|(list, ids)| list.push(ids));
    }
    ends.append(&mut isolated);
    let names = nodes.finish(&mut ends)?;
    ends.truncate(layer_ids.len());
    stop.check()?;

    let layer_names = layers.finish(&mut layer_ids)?;
    if layer_names.len() > MAX_LAYERS {
        return Err(Error::Input(format!(
            "--layer-column has {} different values, and the limit is {MAX_LAYERS} layers",
            layer_names.len()
        )));
    }
    let mut by_layer: Vec<Vec<Edge>> = vec![Vec::new(); layer_names.len()];
    for (ends, layers) in ends.iter().zip(&layer_ids) {
        for (&edge, &layer) in ends.as_chunks().0.iter().zip(layers) {
            by_layer[layer as usize].push(edge);
        }
    }
    let graphs = by_layer
        .into_par_iter()
        .map(|edges| Graph::from_edges(names.len(), &edges));
    let graphs: Vec<Graph> = graphs.collect();
    Ok(Edges {
        layers: layer_names
            .iter()
            .map(|name| name.to_string())
            .zip(graphs)
            .collect(),
        named: Named::new(names, ends),
        tally,
    })
}

const ENDS: usize = 0;
const ISOLATED: usize = 1;
const LAYERS: usize = 2;

struct Collector<'a> {
    interners: [&'a Interner; 3],
    pending: [Pending; 3],
    two_sides: bool,
}

impl Sink for Collector<'_> {
    type Block = [Vec<u32>; 3];

    #[inline]
    fn record(&mut self, record: Record<'_>) -> std::result::Result<(), String> {
        let ends = &mut self.pending[ENDS];
        if self.two_sides {
            ends.push(&[b"left:", record.source].concat());
            ends.push(&[b"right:", record.target].concat());
        } else {
            ends.push(record.source);
            ends.push(record.target);
        }
        if let Some(layer) = record.layer {
            self.pending[LAYERS].push(layer);
        }
        Ok(())
    }

    fn isolated(&mut self, name: &[u8]) {
        self.pending[ISOLATED].push(name);
    }

    fn end_block(&mut self) -> Result<Self::Block> {
        let mut resolve = |i: usize| self.interners[i].resolve(&mut self.pending[i]);
        Ok([resolve(ENDS)?, resolve(ISOLATED)?, resolve(LAYERS)?])
    }
}
