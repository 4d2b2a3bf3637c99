//! The half-edges of all layers in one array, cut into the pieces that a sweep works on.

use std::ops::Range;

use rayon::prelude::*;

use crate::{Error, Graph, Node, Result, Stop};

/// A sweep has at least this many blocks, so that most messages are read after their update.
const FEWEST_BLOCKS: usize = 16;
/// More blocks would each read too few messages of a chunk.
const MOST_BLOCKS: usize = 64;
const CHUNKS_IN_BLOCK: usize = 16;
/// Half-edges and rows in a chunk.
const CHUNK_WORK: usize = 4096;

/// Row `node * layers + layer` lists the half-edges that leave a node in a layer.
#[derive(Debug)]
pub struct Wiring {
    pub(super) nodes: usize,
    pub(super) layers: usize,
    offsets: Vec<u32>,
    /// Where each half-edge's message is kept. Those of a chunk lie together, in the
    /// order of their readers, so that a block reads whole cache lines and not single messages.
    pub(super) slots: Vec<u32>,
    /// For each half-edge, where the reply to it is kept.
    pub(super) replies: Vec<u32>,
    /// The nodes of each chunk by rising degree, which makes the loops' lengths predictable.
    pub(super) order: Vec<Node>,
    /// Blocks are updated one after another, and the chunks of a block at the same time.
    pub(super) blocks: Vec<Vec<Range<usize>>>,
}

impl Wiring {
    pub fn new(nodes: usize, graphs: &[&Graph], stop: &Stop) -> Result<Self> {
        let layers = graphs.len();
        let half_edges: usize = graphs.iter().map(|graph| 2 * graph.edge_count()).sum();
        if half_edges.max(nodes * layers) > u32::MAX as usize {
            return Err(Error::Input(format!(
                "{nodes} nodes in {layers} layers are too many for communities: take fewer layers"
            )));
        }
        let mut offsets = Vec::with_capacity(nodes * layers + 1);
        offsets.push(0);
        let mut end = 0;
        for node in 0..nodes as Node {
            for graph in graphs {
                end += graph.degree(node) as u32;
                offsets.push(end);
            }
        }
        // Rows are sorted, so the twins at a node come up in the order in which they are stored.
        let (mut next, mut twins) = (offsets.clone(), Vec::with_capacity(half_edges));
        for node in 0..nodes as Node {
            stop.check()?;
            for (layer, graph) in graphs.iter().enumerate() {
                twins.extend(graph.neighbors(node).iter().map(|&other| {
                    let slot = &mut next[other as usize * layers + layer];
                    *slot += 1;
                    *slot - 1
                }));
            }
        }
        let mut wiring = Self {
            nodes,
            layers,
            offsets,
            slots: Vec::new(),
            replies: Vec::new(),
            order: Vec::new(),
            blocks: Vec::new(),
        };
        wiring.cut();
        stop.check()?;
        wiring.place(twins);
        Ok(wiring)
    }

    fn cut(&mut self) {
        let work =
            |nodes: &Range<usize>| self.leaving(nodes).len() + nodes.len() * self.layers.max(1);
        let wanted = (work(&(0..self.nodes)) / FEWEST_BLOCKS).clamp(1, CHUNK_WORK);
        let (mut chunks, mut start) = (Vec::new(), 0);
        for end in 1..=self.nodes {
            if end == self.nodes || work(&(start..end)) >= wanted {
                chunks.push(start..end);
                start = end;
            }
        }
        let by_degree = |chunk: &Range<usize>| {
            let mut nodes: Vec<Node> = (chunk.start as Node..chunk.end as Node).collect();
            nodes.sort_by_key(|&node| self.leaving(&(node as usize..node as usize + 1)).len());
            nodes
        };
        let order = chunks.par_iter().flat_map_iter(by_degree).collect();
        let in_block = (chunks.len() / FEWEST_BLOCKS).clamp(1, CHUNKS_IN_BLOCK);
        let in_block = in_block.max(chunks.len() / MOST_BLOCKS);
        self.blocks = chunks.chunks(in_block).map(<[_]>::to_vec).collect();
        self.order = order;
    }

    fn place(&mut self, mut twins: Vec<u32>) {
        let shift = (twins.len() / (2 * MOST_BLOCKS) + 1)
            .next_power_of_two()
            .ilog2();
        let mut slots = vec![0; twins.len()];
        let mut rest = &mut slots[..];
        let split = |nodes| {
            let half_edges = self.leaving(nodes);
            (
                rest.split_off_mut(..half_edges.len())
                    .expect("chunks cover the half-edges"),
                half_edges,
            )
        };
        let mut chunks: Vec<_> = self.blocks.iter().flatten().map(split).collect();
        chunks.par_iter_mut().for_each(|(slots, half_edges)| {
            let readers = twins[half_edges.clone()]
                .iter()
                .map(|twin| (twin >> shift) as usize);
            let mut next = [0; 2 * MOST_BLOCKS + 2];
            readers.clone().for_each(|reader| next[reader + 1] += 1);
            next[0] = half_edges.start as u32;
            (1..next.len()).for_each(|reader| next[reader] += next[reader - 1]);
            for (slot, reader) in slots.iter_mut().zip(readers) {
                *slot = next[reader];
                next[reader] += 1;
            }
        });
        twins
            .par_iter_mut()
            .with_min_len(CHUNK_WORK)
            .for_each(|twin| *twin = slots[*twin as usize]);
        (self.slots, self.replies) = (slots, twins);
    }

    #[inline(always)]
    pub(super) fn row(&self, node: usize, layer: usize) -> Range<usize> {
        let row = node * self.layers + layer;
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    /// The half-edges of these nodes, in all layers.
    #[inline(always)]
    pub(super) fn leaving(&self, nodes: &Range<usize>) -> Range<usize> {
        let [start, end] = [nodes.start, nodes.end].map(|node| self.offsets[node * self.layers]);
        start as usize..end as usize
    }
}
