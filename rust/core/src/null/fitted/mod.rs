//! The null that is fitted to the network itself.
//!
//! A plant joins random nodes, so its edges are of a sort that real networks seldom have. The weight
//! of an embedding is the chance that a plant looks like it, over the number of embeddings that do
//! so by chance. Summed over all embeddings, this is the likelihood ratio.

mod classes;
mod closeness;
mod degrees;
mod dependence;
mod detour;
mod hubs;
mod levels;
mod logistic;
mod probe;
mod rates;
mod scatter;
mod stars;
mod tuning;
mod update;

use std::collections::BTreeMap;
use std::iter::once;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use self::classes::Classes;
use self::closeness::{BRIDGE, Closeness, PairClass};
use self::dependence::{CopyNode, Dependence, Excess, Group};
use self::levels::LevelCounts;
use self::rates::RandomPairs;
use self::tuning::*;
use crate::graph::{Components, Edge, Graph, Node};
use crate::null::credit::credit;
use crate::tree::{
    Embedding, Fitter, MAX_TREE_DEGREE, Null, Placement, Prior, ScoredEmbedding, Term, Weights,
};
use crate::{Result, Stop};

pub struct Fitted {
    closeness: Closeness,
    classes: Classes,
    random: RandomPairs,
    placements: &'static [(Placement, f64)],
    /// The class of each half-edge.
    pairs: Vec<PairClass>,
    /// The log weight of each half-edge.
    edges: Arc<Vec<f32>>,
    /// For each node class, the log of the mean weight of its half-edges.
    mean_weights: Vec<f64>,
    /// The level of oddness of each half-edge.
    levels: Vec<u8>,
    groups: Vec<Group>,
    group_of: Arc<Vec<u32>>,
    credit: f64,
    /// By the number of edges that meet.
    dependences: [OnceLock<Dependence>; MAX_TREE_DEGREE + 1],
    /// The strongest star of any size, which the search for a one-way star asks for again.
    star: OnceLock<Option<ScoredEmbedding>>,
}

impl Fitted {
    /// Fits the null to a graph with at least one edge. Every method takes that same graph.
    ///
    /// # Complexity
    /// O(edges): each gets a search of bounded length.
    pub fn new(graph: &Graph, seed: u64, stop: &Stop) -> Result<Self> {
        let closeness = Closeness::new(graph, stop)?;
        // The twins take a pass of one thread, which the other need not wait for.
        let (_, pairs) = rayon::join(|| graph.reverse(), || closeness.of_edges(graph, stop));
        let pairs = pairs?;
        let classes = Classes::new(graph, &pairs);
        let random = rates::random_pairs(graph, closeness, &classes, seed, stop)?;
        Ok(Self::from_pairs(
            graph, closeness, pairs, classes, random, seed,
        ))
    }

    fn from_pairs(
        graph: &Graph,
        closeness: Closeness,
        pairs: Vec<PairClass>,
        classes: Classes,
        random: RandomPairs,
        seed: u64,
    ) -> Self {
        let weights = || rates::edge_weights(graph, &classes, &pairs, &random, seed);
        let (edges, components) = rayon::join(weights, || Components::new(graph));
        let reference = rates::reference_law(&classes);
        let halves = classes.sum(|degree| degree as f64);
        let mean_weights: Vec<f64> = reference
            .iter()
            .zip(halves)
            .map(|(mass, halves)| (mass / halves).ln())
            .collect();
        let levels_at = |node: Node| {
            let mean = mean_weights[usize::from(classes.of[node as usize])] as f32;
            let (edges, pairs) = (&edges, &pairs);
            let level = move |e: usize| levels::level(edges[e] - mean, pairs[e] == BRIDGE);
            graph.half_edges(node).map(level)
        };
        let levels: Vec<u8> = graph
            .nodes()
            .into_par_iter()
            .flat_map_iter(levels_at)
            .collect();
        let grouped = || group_nodes(graph, &classes, &levels, &components);
        let ((groups, group_of), credit) =
            rayon::join(grouped, || credit(graph, edges.iter().copied()));
        let dependences = [const { OnceLock::new() }; _];
        Self {
            closeness,
            classes,
            random,
            placements: &PLACEMENTS,
            pairs,
            edges: edges.into(),
            mean_weights,
            levels,
            groups,
            group_of: group_of.into(),
            credit,
            dependences,
            star: OnceLock::new(),
        }
    }

    /// For each class, the log factor of a node where `tree_degree` edges meet, were they independent.
    fn factors(&self, placement: Placement, tree_degree: usize) -> Vec<f64> {
        let tuples = self.classes.sum(|degree| {
            (0..tree_degree)
                .map(|taken| degree.saturating_sub(taken) as f64)
                .product()
        });
        let landing = self.classes.landing(placement, tree_degree);
        let factor = |class: usize| match tuples[class] {
            0.0 => f64::NEG_INFINITY,
            tuples => {
                (landing[class] / tuples).ln() - tree_degree as f64 * self.mean_weights[class]
            }
        };
        (0..self.classes.count).map(factor).collect()
    }

    fn group(&self, node: Node) -> &Group {
        &self.groups[self.group_of[node as usize] as usize]
    }

    fn mean_weight(&self, node: Node) -> f64 {
        self.mean_weights[usize::from(self.group(node).class)]
    }

    /// For each node of a copy, its log factor were its edges independent, and their log excess.
    fn node_factors(&self, placement: Placement, members: &[CopyNode]) -> Vec<[f64; 2]> {
        let mut by_tree_degree = BTreeMap::new();
        let fit = |&tree_degree: &usize| {
            let excess = self.excess(members, tree_degree, 0.0);
            (self.factors(placement, tree_degree), excess)
        };
        let factors = |member: &CopyNode| {
            let CopyNode { group, used } = member;
            let (factors, excess) = by_tree_degree
                .entry(member.tree_degree())
                .or_insert_with_key(fit);
            [factors[usize::from(group.class)], excess.of(group, used)]
        };
        members.iter().map(factors).collect()
    }

    /// Each node of a copy, with the levels of the copy's half-edges there.
    fn members(&self, graph: &Graph, copy: &Embedding) -> Vec<CopyNode<'_>> {
        let member = |&node: &Node| CopyNode {
            group: self.group(node),
            used: LevelCounts::default(),
        };
        let mut members: Vec<CopyNode> = copy.nodes.iter().map(member).collect();
        for (child, down) in (1..).zip(copy.half_edges(graph)) {
            let [near, far] =
                [down, graph.reverse()[down] as usize].map(|e| usize::from(self.levels[e]));
            members[copy.parents[child] as usize].used[near] += 1;
            members[child].used[far] += 1;
        }
        members
    }

    fn excess(&self, members: &[CopyNode], tree_degree: usize, unseen: f64) -> Excess<'_> {
        let alike: Vec<CopyNode> = members
            .iter()
            .filter(|member| member.tree_degree() == tree_degree)
            .copied()
            .collect();
        let counts = self.dependences[tree_degree]
            .get_or_init(|| Dependence::new(&self.groups, tree_degree));
        let inner = members.iter().filter(|member| member.tree_degree() > 1);
        counts.refitted(&alike, inner.count(), unseen)
    }
}

impl Null for Fitted {
    fn prior(&self, _: &Graph) -> Prior {
        Prior {
            placements: self.placements,
            size: MEDIAN_SIZE,
            credit: Some(self.credit),
        }
    }

    fn fitter(&self) -> Option<Fitter> {
        Some(|graph, seed, stop| Ok(Box::new(Self::new(graph, seed, stop)?)))
    }

    /// A node's factor is that of its oddest edges, which a heavy copy is likely to take.
    fn weights(
        &self,
        graph: &Graph,
        placement: Placement,
        tree_degrees: &[usize],
        copy: &Embedding,
        unseen: f64,
    ) -> Weights {
        let members = self.members(graph, copy);
        let most = tree_degrees.iter().copied().max().unwrap_or(0);
        let mut factors = vec![vec![f32::NEG_INFINITY; most + 1]; self.groups.len()];
        for &tree_degree in tree_degrees {
            let independent = self.factors(placement, tree_degree);
            let excess = self.excess(&members, tree_degree, unseen);
            for (row, group) in factors.iter_mut().zip(&self.groups) {
                row[tree_degree] =
                    (independent[usize::from(group.class)] - excess.of_oddest(group)) as f32;
            }
        }
        Weights::Classed {
            edges: self.edges.clone(),
            classes: self.group_of.clone(),
            factors,
        }
    }

    fn rescore(&self, graph: &Graph, placement: Placement, copy: &Embedding) -> Vec<f64> {
        let edges = copy.half_edges(graph).map(|e| f64::from(self.edges[e]));
        let factors = self.node_factors(placement, &self.members(graph, copy));
        let score = |(edge, [factor, excess]): (f64, [f64; 2])| edge + factor - excess;
        once(0.0).chain(edges).zip(factors).map(score).collect()
    }

    fn gains_together(
        &self,
        graph: &Graph,
        placement: Placement,
        copies: &[&Embedding],
    ) -> Vec<f64> {
        let members: Vec<Vec<CopyNode>> = copies
            .iter()
            .map(|copy| self.members(graph, copy))
            .collect();
        let mut together = self.node_factors(placement, &members.concat()).into_iter();
        let gain = |members: &Vec<CopyNode>| {
            let both = self
                .node_factors(placement, members)
                .into_iter()
                .zip(&mut together);
            both.map(|([_, alone], [_, together])| alone - together)
                .sum()
        };
        members.iter().map(gain).collect()
    }

    /// An edge is compared with the edges that the degrees of its ends would give by chance.
    fn explain(&self, graph: &Graph, copy: &Embedding) -> Vec<Vec<Term>> {
        let structure = |(edge, e): (Edge, usize)| {
            let by_chance =
                self.mean_weight(edge[0]) + self.mean_weight(edge[1]) + ln_volume(graph);
            let oddness = f64::from(self.edges[e]) - by_chance;
            let reason = detour::described(graph, edge, copy.size());
            vec![Term::new("structure", oddness, reason)]
        };
        copy.edges()
            .zip(copy.half_edges(graph))
            .map(structure)
            .collect()
    }

    fn explain_nodes(
        &self,
        graph: &Graph,
        placement: Placement,
        copy: &Embedding,
    ) -> Vec<Vec<Term>> {
        let factors = self.node_factors(placement, &self.members(graph, copy));
        let terms = |(position, tree_degree): (usize, usize)| {
            let (node, [factor, excess]) = (copy.nodes[position], factors[position]);
            // What `explain` has taken off the edges.
            let volume = f64::from(position > 0) * ln_volume(graph);
            let factor = factor + tree_degree as f64 * self.mean_weight(node) + volume;
            let (degree, odd) = (
                graph.degree(node),
                levels::odd_count(&self.group(node).tally),
            );
            vec![
                Term::new(
                    "degree",
                    factor,
                    format!("reaches a node of degree {degree}"),
                ),
                Term::new(
                    "dependence",
                    -excess,
                    format!("unusual edges at that node: {odd} of {degree}"),
                ),
            ]
        };
        copy.tree_degrees()
            .into_iter()
            .enumerate()
            .map(terms)
            .collect()
    }

    fn bunching_penalty(
        &self,
        graph: &Graph,
        placement: Placement,
        copy: &Embedding,
        stop: &Stop,
    ) -> Result<f64> {
        let bunching = scatter::bunching(graph, &self.pairs, placement, copy, stop)?;
        Ok(BUNCHING_POWER * (bunching - BUNCHING_BY_CHANCE).max(0.0))
    }

    fn star(
        &self,
        graph: &Graph,
        size: Option<usize>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<ScoredEmbedding>> {
        if let (None, Some(star)) = (size, self.star.get()) {
            return Ok(star.clone());
        }
        let star = self.strongest_star(graph, size, seed, stop)?;
        if size.is_none() {
            self.star.get_or_init(|| star.clone());
        }
        Ok(star)
    }
}

fn ln_volume(graph: &Graph) -> f64 {
    (2.0 * graph.edge_count() as f64).ln()
}

/// The distinct pairs of a class and a tally, sorted, and the place of each node's among them.
fn group_nodes(
    graph: &Graph,
    classes: &Classes,
    levels: &[u8],
    components: &Components,
) -> (Vec<Group>, Vec<u32>) {
    let keyed = |node: Node| {
        let tally = levels::tally(&levels[graph.half_edges(node)]);
        ((classes.of[node as usize], tally), node)
    };
    let mut nodes: Vec<_> = graph.nodes().into_par_iter().map(keyed).collect();
    nodes.par_sort_unstable_by_key(|node| node.0);
    let is_on_island = |member: &&(_, Node)| components.size_at(member.1) <= ISLAND_NODES;
    let (mut groups, mut group_of) = (Vec::new(), vec![0; graph.node_count()]);
    for members in nodes.chunk_by(|a, b| a.0 == b.0) {
        members
            .iter()
            .for_each(|&(_, node)| group_of[node as usize] = groups.len() as u32);
        let (class, tally) = members[0].0;
        groups.push(Group {
            class,
            tally,
            nodes: members.len() as f64,
            on_islands: members.iter().filter(is_on_island).count() as f64,
        });
    }
    (groups, group_of)
}
