//! An overlay, in which each node has a few peers, as in a botnet.
//!
//! Its edges are each other's detours, so they pass for natural. But they are still among the oddest,
//! and few natural ones of those close many cycles. So the search proposes such a set of edges, takes
//! out all but a spanning tree, and asks a null that is fitted afresh what it makes of that tree.

use std::sync::Arc;

use foldhash::HashMap;
use libm::lgamma;

use super::WeightedSearch;
use super::placed::PlacedSearch;
use super::scale::{Family, MOST_EDGES, Scale};
use super::shortlist::Shortlist;
use super::through::{Rivals, Through};
use crate::Result;
use crate::graph::{Components, Edge, Graph, Node};
use crate::tree::{Embedding, LARGE_PLANT, Opened, ScoredEmbedding, Weights};
use crate::util::select::first_by;

/// The chance that a node has one peer, two, and so on.
const PEERS: [f64; MOST_EDGES] = [0.02, 0.15, 0.45, 0.18, 0.08, 0.05, 0.04, 0.03];
/// The proposal is chosen from so many edges.
const CANDIDATES: usize = 1_000;
/// What an edge costs a proposal. The more of it, the fewer are left. The true cost is the log of
/// twice the edges, but where detours are rare the weights of an overlay's edges are far too low.
const PRICES: [f64; 6] = [2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
const RANKING_PRICE: f64 = 4.0;
/// A node gains the log of the number of places that it could take.
const USUAL_NODES: f64 = 50.0;
const STEPS: usize = 10;
/// An overlay has no leaves to grow from, so its nodes need a head start.
const OVERLAYS: Rivals = Rivals {
    bonus: 0.0,
    head_start: 5.0,
};
/// Real networks have smaller knots of odd edges, and an overlay with fewer edges shows as a tree.
const FEWEST_NODES: usize = 16;
const FEWEST_EDGES_PER_NODE: f64 = 1.2;
/// An overlay holds at most one node in so many. A larger one may be the network's own core, and
/// without its cycles the new fit has too little left to compare it with.
const NODES_PER_MEMBER: usize = 15;
/// A proposal is worth a new fit if its log ratio lacks less than this for each node.
const LOST_TO_DETOURS: f64 = 1.5;

impl PlacedSearch<'_> {
    /// A spanning tree of the likeliest overlay, scored without the other edges among its nodes.
    pub fn overlay(&self) -> Result<Option<ScoredEmbedding>> {
        let WeightedSearch { graph, seed, .. } = *self.search;
        let Some(fit) = self.search.null.fitter() else {
            return Ok(None);
        };
        let Some(tree) = self.proposal()? else {
            return Ok(None);
        };
        let graph = graph.without(chords(graph, &tree).into_iter());
        let null = fit(&graph, seed, self.stop)?;
        let opened = Arc::new(Opened { graph, null });
        let search = self.search.within(&opened);
        let prior = &opened.null.prior(&opened.graph);
        let placed = PlacedSearch {
            ln_prior: self.ln_prior,
            ..search.placed(prior, self.placement, self.stop)
        };
        let alone = |placed: &PlacedSearch| Ok(vec![placed.alone(Family::Trees, tree.clone())]);
        let scored = search.best(&[placed], &alone, self.stop)?;
        Ok(scored.map(|scored| ScoredEmbedding {
            opened: Some(opened.clone()),
            ..scored
        }))
    }

    /// Belief propagation keeps the edges that pay their price, and the price rises until none do.
    fn proposal(&self) -> Result<Option<Embedding>> {
        let peers = Vec::from_iter(1..=MOST_EDGES);
        let weights = self.weights(&peers, &Embedding::default(), LARGE_PLANT);
        let mut edges = oddest(&priced(self.graph(), weights.clone(), RANKING_PRICE));
        let with_edge = self.search.graph.nodes_by_degree(|degree| degree > 0).len();
        let mut best = (0.0, None);
        for price in PRICES {
            let part = Shortlist::of_edges(self.graph(), &edges);
            let scale = &priced(&part.graph, part.restricted(weights.clone()), price);
            let ranked =
                Through::new(scale, STEPS, Some(OVERLAYS), self.stop)?.heaviest(edges.len());
            let paying = ranked.iter().filter(|edge| edge.weight > 0.0);
            edges = paying
                .map(|edge| edge.ends.map(|end| part.in_whole(end)))
                .collect();
            let core = Shortlist::of_edges(self.graph(), &without_leaves(edges.clone()));
            for (promise, tree) in knots(&core.graph, &core.restricted(weights.clone())) {
                if promise > best.0 && NODES_PER_MEMBER * tree.size() <= with_edge {
                    best = (promise, Some(self.lifted(&core.lifted(tree))));
                }
            }
        }
        Ok(best.1)
    }
}

fn priced(graph: &Graph, weights: Weights, price: f64) -> Scale<'_> {
    let factor = |peers| ln_factor(peers) + USUAL_NODES.ln() - price * peers as f64 / 2.0;
    Scale::of(
        graph,
        weights,
        (0..=MOST_EDGES).map(factor).collect(),
        false,
    )
}

/// The edges that weigh most, each with its share of the best factors that its ends can have.
fn oddest(scale: &Scale) -> Vec<Edge> {
    let Scale { graph, weights, .. } = scale;
    let share = |node: Node| {
        let shares = (2..=graph.degree(node).min(MOST_EDGES))
            .map(|peers| scale.node(node, false, peers) / peers as f64);
        shares.fold(f64::NEG_INFINITY, f64::max)
    };
    let shares: Vec<f64> = graph.nodes().map(share).collect();
    let weighed = |(e, u): (usize, Node)| {
        let v = graph.target(e);
        let weight = weights.edge(e) + shares[u as usize] + shares[v as usize];
        (u < v && weight.is_finite()).then_some((weight, [u, v]))
    };
    let edges = graph.half_edges_from(graph.nodes()).filter_map(weighed);
    let oddest = first_by(edges, CANDIDATES, |a, b| {
        b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
    });
    oddest.into_iter().map(|edge| edge.1).collect()
}

fn without_leaves(mut edges: Vec<Edge>) -> Vec<Edge> {
    loop {
        let mut degrees: HashMap<Node, usize> = HashMap::default();
        (edges.as_flattened().iter()).for_each(|&end| *degrees.entry(end).or_default() += 1);
        let count = edges.len();
        edges.retain(|edge| edge.iter().all(|end| degrees[end] > 1));
        if edges.len() == count {
            return edges;
        }
    }
}

/// The log chance of so many peers, times their orders.
fn ln_factor(peers: usize) -> f64 {
    let chance = PEERS.get(peers.wrapping_sub(1)).copied().unwrap_or(0.0);
    chance.ln() + lgamma(peers as f64 + 1.0)
}

/// A spanning tree of each component that could be an overlay, with its promise: above 0 is enough.
fn knots(graph: &Graph, weights: &Weights) -> Vec<(f64, Embedding)> {
    let components = Components::new(graph);
    let roots = graph.nodes().zip(components.sizes());
    let knot = |(root, _): (Node, usize)| {
        let tree = Embedding::breadth_first(graph, root);
        let at_node = |&node: &Node| {
            let edges: f64 = graph.half_edges(node).map(|e| weights.edge(e)).sum();
            let peers = graph.degree(node);
            edges / 2.0 + weights.node(node, peers) + ln_factor(peers)
        };
        let ends: usize = tree.nodes.iter().map(|&node| graph.degree(node)).sum();
        let (nodes, edges) = (tree.size() as f64, ends as f64 / 2.0);
        // The orders of the nodes, over the ways to pair the ends of the edges.
        let pairings = lgamma(2.0 * edges + 1.0) - lgamma(edges + 1.0) - edges * 2f64.ln();
        let ln_ratio = tree.nodes.iter().map(at_node).sum::<f64>() + lgamma(nodes + 1.0) - pairings;
        (edges >= FEWEST_EDGES_PER_NODE * nodes)
            .then_some((ln_ratio + LOST_TO_DETOURS * nodes.min(USUAL_NODES), tree))
    };
    roots
        .filter(|root| root.1 >= FEWEST_NODES)
        .filter_map(knot)
        .collect()
}

/// The other edges among the nodes of a tree.
fn chords(graph: &Graph, tree: &Embedding) -> Vec<Edge> {
    let (mut nodes, own) = (tree.nodes.clone(), tree.edge_set());
    nodes.sort_unstable();
    let among = graph.induced(&nodes);
    let edges = among
        .edges()
        .map(|edge| edge.map(|end| nodes[end as usize]));
    edges.filter(|edge| !own.contains(edge)).collect()
}
