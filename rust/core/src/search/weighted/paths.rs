//! Heavy simple paths: beams from the most promising nodes, then regrowth from wrong turns.

use std::collections::HashSet;

use super::beam::{Beam, WeightedPath, rank};
use super::lookahead::Lookahead;
use crate::graph::{Graph, Node};
use crate::tree::{Embedding, Slot, Weights};
use crate::{Result, Stop};

/// A path shorter than this is never evidence.
pub const SHORTEST: usize = 4;
/// How many steps a beam sees beyond its tips.
const LOOKAHEAD: u32 = 3;
const WIDTH: usize = 24;
/// Beams start from this many nodes, unless they use up their steps first.
const SEEDS: usize = 16;
const SEED_STEPS: usize = 150_000;
/// The seeds are taken from this many roots, most of which lie on a path that is already found.
const ROOTS: usize = 4096;
/// Regrowth may take these steps, and more for each unit of log weight up to a limit: only a path
/// that is heavy already is worth much work.
const REGROWTH_STEPS: usize = 30_000;
const STEPS_PER_WEIGHT: usize = 10_000;
const HEAVY: f32 = 200.0;
/// A smaller gain may be rounding.
const LEAST_GAIN: f32 = 1e-3;
/// A path is cut at this many places, and at one more for so many of its nodes.
const TURNS: usize = 24;
const NODES_PER_TURN: usize = 8;

/// A beam that follows the half-edges' weights, and if those differ by direction, one that goes against them.
struct Beams<'a>(Vec<Beam<'a>>);

impl<'a> Beams<'a> {
    fn of(&mut self, is_reversed: bool) -> &mut Beam<'a> {
        let last = self.0.len() - 1;
        &mut self.0[last.min(is_reversed.into())]
    }

    fn steps(&self) -> usize {
        self.0.iter().map(|beam| beam.steps).sum()
    }

    /// Extends the first `kept` nodes of `path`, but not to the next of them.
    fn extend(&mut self, path: &WeightedPath, kept: usize, width: usize) -> WeightedPath {
        let (prefix, shunned) = (&path.nodes[..kept], path.nodes.get(kept).copied());
        let grown = self.of(path.is_reversed).extend(prefix, shunned, width);
        WeightedPath {
            is_reversed: !path.is_reversed,
            ..grown
        }
    }

    fn extend_whole(&mut self, path: &WeightedPath, width: usize) -> WeightedPath {
        self.extend(path, path.nodes.len(), width)
    }

    fn embedding(&self, mut path: WeightedPath) -> Embedding {
        if path.is_reversed && self.0.len() > 1 {
            path.nodes.reverse();
        }
        Embedding::path(path.nodes)
    }
}

fn start_at(nodes: &[Node], is_reversed: bool) -> WeightedPath {
    WeightedPath {
        weight: f32::NEG_INFINITY,
        nodes: nodes.to_vec(),
        is_reversed,
    }
}

/// With the nodes that are the most promising to start from: inside a path, or if `is_one_way` at its start.
fn look_ahead<'a>(
    graph: &'a Graph,
    weights: &'a Weights,
    is_one_way: bool,
    stop: &Stop,
) -> Result<(Lookahead<'a>, Vec<Node>)> {
    let (mut ahead, mut seeds) = (Lookahead::new(graph, weights), None);
    for class in 0..LOOKAHEAD + 2 * u32::from(is_one_way) {
        let finds_starts = class == LOOKAHEAD;
        ahead.add_class(&[Slot { class, count: 1 }], !finds_starts, stop)?;
        seeds = seeds.or(finds_starts.then(|| ahead.roots(ROOTS)));
    }
    let seeds = seeds.unwrap_or_else(|| ahead.roots(ROOTS));
    Ok((ahead, seeds))
}

/// Heavy paths that have few nodes in common, or the best one that grows out of `start`.
pub fn heavy_paths(
    graph: &Graph,
    weights: &Weights,
    is_one_way: bool,
    size: Option<usize>,
    start: Option<&Embedding>,
    stop: &Stop,
) -> Result<Vec<Embedding>> {
    let (ahead, seeds) = look_ahead(graph, weights, is_one_way, stop)?;
    let reversed = is_one_way.then(|| weights.reversed(graph));
    let behind = reversed
        .as_ref()
        .map(|weights| look_ahead(graph, weights, false, stop))
        .transpose()?;
    let sizes = size.map_or(SHORTEST..=usize::MAX, |size| size..=size);
    let aheads = std::iter::once(&ahead).chain(behind.as_ref().map(|behind| &behind.0));
    let beams = &mut Beams(
        aheads
            .map(|ahead| Beam::new(ahead, sizes.clone()))
            .collect(),
    );
    if let Some(start) = start {
        let path = beams.extend_whole(&start_at(&start.nodes, false), WIDTH);
        let path = regrow(beams, path, stop)?;
        return Ok(vec![beams.embedding(path)]);
    }
    let mut seen = HashSet::new();
    let mut paths: Vec<WeightedPath> = Vec::new();
    for seed in seeds {
        stop.check()?;
        if paths.len() == SEEDS || beams.steps() > SEED_STEPS {
            break;
        }
        if seen.insert(seed) {
            // A seed lies inside its path, so the first beam only looks for an end.
            let out = beams.extend_whole(&start_at(&[seed], false), WIDTH);
            let back = beams.extend_whole(&start_at(&out.nodes[..1], true), WIDTH);
            let whole = beams.extend_whole(&back, WIDTH);
            seen.extend(out.nodes.iter().chain(&whole.nodes));
            paths.push(if out.weight > whole.weight {
                out
            } else {
                whole
            });
        }
    }
    paths.retain(|path| path.weight.is_finite());
    paths.sort_by_key(|path| -rank(path.weight));
    let (mut kept, mut covered) = (Vec::new(), HashSet::new());
    for mut path in paths {
        let shared = path.nodes.iter().filter(|&node| covered.contains(node));
        if 2 * shared.count() > path.nodes.len() {
            continue;
        }
        if kept.is_empty() {
            path = regrow(beams, path, stop)?;
        }
        covered.extend(path.nodes.iter().copied());
        kept.push(beams.embedding(path));
    }
    Ok(kept)
}

/// Cuts the path where another way on looks best, and regrows it from there, for as long as that gains.
fn regrow(beams: &mut Beams, mut best: WeightedPath, stop: &Stop) -> Result<WeightedPath> {
    let start = beams.steps();
    let mut tried = HashSet::new();
    'gained: loop {
        let budget = REGROWTH_STEPS + STEPS_PER_WEIGHT * best.weight.clamp(0.0, HEAVY) as usize;
        let reversed: Vec<Node> = best.nodes.iter().rev().copied().collect();
        let directions = [best.clone(), start_at(&reversed, !best.is_reversed)];
        for (direction, kept) in turns(beams, &directions) {
            stop.check()?;
            if beams.steps() - start > budget {
                break;
            }
            let nodes = &directions[direction].nodes;
            if tried.insert((
                nodes[kept.saturating_sub(2)],
                nodes[kept - 1],
                nodes.get(kept).copied(),
            )) {
                let grown = beams.extend(&directions[direction], kept, WIDTH / 2);
                if grown.weight > best.weight + LEAST_GAIN {
                    best = beams.extend_whole(&grown, WIDTH / 2);
                    continue 'gained;
                }
            }
        }
        return Ok(best);
    }
}

/// Where to cut, as a direction and the number of nodes kept: the ends, then the best ways off the path.
fn turns(beams: &mut Beams, directions: &[WeightedPath; 2]) -> Vec<(usize, usize)> {
    let on_path: HashSet<Node> = directions[0].nodes.iter().copied().collect();
    let mut turns = Vec::new();
    for (direction, path) in directions.iter().enumerate() {
        let (beam, nodes) = (beams.of(path.is_reversed), &path.nodes);
        let Lookahead { graph, weights, .. } = *beam.ahead;
        turns.push((i64::MAX, direction, nodes.len()));
        for (kept, &node) in (1..nodes.len()).zip(nodes) {
            let off_path = beam
                .choices(node)
                .iter()
                .find(|branch| !on_path.contains(&graph.target(branch.half_edge as usize)));
            turns.extend(off_path.map(|branch| {
                (
                    rank(branch.weight + weights.node(node, 2) as f32),
                    direction,
                    kept,
                )
            }));
        }
    }
    beams.of(false).steps += on_path.len();
    turns.sort_by_key(|turn| std::cmp::Reverse(turn.0));
    turns.truncate(TURNS + on_path.len() / NODES_PER_TURN);
    turns
        .into_iter()
        .map(|(_, direction, kept)| (direction, kept))
        .collect()
}
