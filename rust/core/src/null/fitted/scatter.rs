//! Whether a copy's nodes are scattered over the graph, as a plant's are.
//!
//! Rates that are right on average can be wrong in one region: the ordinary chains of a sparse
//! network look planted beside a dense one. Such a copy stays in its region, and pays for it here.

use std::collections::{BTreeSet, BinaryHeap, HashMap};

use rayon::prelude::*;

use super::closeness::{DETOUR, PairClass};
use super::tuning::*;
use crate::graph::{Components, Edge, Graph, Node};
use crate::tree::{Embedding, Placement};
use crate::{Result, Stop};

/// More than the bins of any share of triangles.
const TRIANGLE_BINS: usize = (1.0 / TRIANGLE_WIDTH) as usize + 2;

/// The log Bayes factor for the copy's nodes being bunched, in the graph without the copy's edges.
///
/// It is the largest over two ways to cut that graph into regions: by the size of a component, and
/// by the density and share of triangles around a node. Natural copies also branch at hubs, and in a
/// network with two sides they cross from one to the other.
pub fn bunching(
    graph: &Graph,
    pairs: &[PairClass],
    placement: Placement,
    copy: &Embedding,
    stop: &Stop,
) -> Result<f64> {
    let rest = &copy.removed_from(graph);
    let appeal = |node| placement.appeal(rest.degree(node));
    let by_texture = || {
        Ok(urn(
            &textures(graph, pairs, rest, stop)?,
            appeal,
            &copy.nodes,
        ))
    };
    let by_the_others = || {
        let components = Components::new(rest);
        let bin = |node| {
            components
                .size_at(node)
                .next_power_of_two()
                .ilog2()
                .div_ceil(COMPONENT_GROWTH.ilog2()) as usize
        };
        urn(&Vec::from_iter(rest.nodes().map(bin)), appeal, &copy.nodes)
            .max(keeping_to_sides(rest, pairs, &components, copy))
            .max(leaning_to_hubs(rest, appeal, copy))
    };
    let (by_texture, by_the_others): (Result<f64>, f64) = rayon::join(by_texture, by_the_others);
    Ok(by_texture?.max(by_the_others))
}

/// The log likelihood ratio that the copy's edges all but always join the two sides of the network.
///
/// If it has two, its own edges do, while about half of a plant's stay on one side.
fn keeping_to_sides(
    rest: &Graph,
    pairs: &[PairClass],
    components: &Components,
    copy: &Embedding,
) -> f64 {
    let in_triangles = pairs.iter().filter(|&&class| class < DETOUR).count();
    if in_triangles as f64 > TWO_SIDED_TRIANGLES * pairs.len() as f64 {
        return f64::NEG_INFINITY;
    }
    let sides = sides(rest, &copy.nodes);
    let ratio = |[u, v]: Edge| match sides[u as usize] == sides[v as usize] {
        true => (2.0 * ONE_SIDED).ln(),
        false => (2.0 * (1.0 - ONE_SIDED)).ln(),
    };
    let edges = copy
        .edges()
        .filter(|&[u, v]| components.root(u) == components.root(v));
    edges.map(ratio).sum()
}

/// For each node that is joined to one of `starts`, 1 or −1: the opposite of most of its neighbours.
///
/// The node with the clearest vote goes first, so that one stray edge does not mislead all beyond it.
fn sides(graph: &Graph, starts: &[Node]) -> Vec<i8> {
    let (mut sides, mut votes) = (
        vec![0i8; graph.node_count()],
        vec![0i32; graph.node_count()],
    );
    let mut waiting = BinaryHeap::from_iter(starts.iter().map(|&start| (0, start)));
    while let Some((_, node)) = waiting.pop() {
        if sides[node as usize] == 0 {
            let side = if votes[node as usize] > 0 { -1 } else { 1 };
            sides[node as usize] = side;
            for &next in graph
                .neighbors(node)
                .iter()
                .filter(|&&next| sides[next as usize] == 0)
            {
                votes[next as usize] += i32::from(side);
                waiting.push((1 + votes[next as usize].abs(), next));
            }
        }
    }
    sides
}

/// The log likelihood ratio that the inner nodes were drawn with favour to the root of their degree.
fn leaning_to_hubs(rest: &Graph, appeal: impl Fn(Node) -> f64, copy: &Embedding) -> f64 {
    let favour = |node: Node| (rest.degree(node).max(1) as f64).sqrt();
    let total: f64 = rest.nodes().map(&appeal).sum();
    let favoured: f64 = rest.nodes().map(|node| appeal(node) * favour(node)).sum();
    let inner: BTreeSet<Node> = copy.edges().map(|[parent, _]| parent).collect();
    let ratio = |node: Node| (favour(node) * total / favoured).ln();
    inner.into_iter().map(ratio).sum()
}

/// For each node, a bin of the log degree and of the share of edges in triangles, averaged far and wide.
fn textures(graph: &Graph, pairs: &[PairClass], rest: &Graph, stop: &Stop) -> Result<Vec<usize>> {
    let texture = |node| {
        let degree = rest.degree(node).max(1) as f32;
        let in_triangles = pairs[graph.half_edges(node)]
            .iter()
            .filter(|&&class| class < DETOUR)
            .count();
        [
            degree.ln() / DENSITY_WIDTH,
            (in_triangles as f32 / degree).min(1.0) / TRIANGLE_WIDTH,
        ]
    };
    let mut field: Vec<[f32; 2]> = rest.nodes().into_par_iter().map(texture).collect();
    for _ in 0..SMOOTHING_ROUNDS {
        stop.check()?;
        let mean = |node: Node| {
            let around = rest
                .neighbors(node)
                .iter()
                .map(|&other| field[other as usize]);
            let sum = around.fold(field[node as usize], |a, b| [a[0] + b[0], a[1] + b[1]]);
            sum.map(|sum| sum / (rest.degree(node) + 1) as f32)
        };
        field = rest.nodes().into_par_iter().map(mean).collect();
    }
    Ok(field
        .iter()
        .map(|&[density, triangles]| density as usize * TRIANGLE_BINS + triangles as usize)
        .collect())
}

/// The log likelihood ratio of a Pólya urn, which returns to regions it has drawn, against fair draws.
fn urn(regions: &[usize], appeal: impl Fn(Node) -> f64, nodes: &[Node]) -> f64 {
    let mut masses = vec![0.0; regions.iter().max().map_or(0, |last| last + 1)];
    (0..)
        .zip(regions)
        .for_each(|(node, &region)| masses[region] += appeal(node).max(LEAST_APPEAL));
    let total: f64 = masses.iter().sum();
    let ratio = |concentration: f64| {
        let mut drawn: HashMap<usize, f64> = HashMap::new();
        let draw = |(earlier, &node): (usize, &Node)| {
            let region = regions[node as usize];
            let (share, repeats) = (masses[region] / total, drawn.entry(region).or_default());
            let chance = (concentration * share + *repeats) / (concentration + earlier as f64);
            *repeats += 1.0;
            (chance / ((1.0 - STRAYS) * share + STRAYS * chance)).ln()
        };
        nodes.iter().enumerate().map(draw).sum::<f64>()
    };
    URN_CONCENTRATIONS
        .map(ratio)
        .into_iter()
        .fold(f64::MIN, f64::max)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::util::random::stream;

    #[test]
    fn a_few_stray_edges_do_not_blur_the_two_sides() {
        let random = &mut stream(0, "test", 0);
        let mut draw = |side: Node| 2 * random.random_range(0..1000) + side;
        let crossing = Vec::from_iter((0..8000).map(|_| [draw(0), draw(1)]));
        let strays = (0..200).map(|_| [draw(0), draw(0)]);
        let strays = Vec::from_iter(strays.filter(|[u, v]| u != v));
        let graph = Graph::from_edges(2000, &[&crossing[..], &strays].concat());
        let sides = sides(&graph, &crossing[0]);
        let is_blurred = |[u, v]: &&Edge| sides[*u as usize] == sides[*v as usize];
        assert!(crossing.iter().filter(is_blurred).count() < 80);
    }
}
