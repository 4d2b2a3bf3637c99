use std::collections::{HashMap, HashSet};

use rand::RngExt;
use treefind_core::graph::{Edge, Names};
use treefind_core::null::history::{Compared, History};
use treefind_core::sample::plant;
use treefind_core::search::weighted::WeightedSearch;
use treefind_core::tree::{Embedding, Null, Pattern, Placement, ScoredEmbedding, Target};
use treefind_core::util::random::{Random, stream};
use treefind_core::{Graph, Node, Stop};

use crate::brute::{assert_terms_add_up, random_graph, summed_ratio};

const HOSTS: Node = 600;

fn compared(history: &History, graph: &Graph) -> Compared {
    let names = Names::numbered(graph.node_count());
    history
        .compare(graph, names.hashes(), &Stop::default())
        .unwrap()
}

fn learn(history: &mut History, graph: &Graph) {
    let (names, null) = (
        Names::numbered(graph.node_count()),
        compared(history, graph),
    );
    history
        .learn(graph, names.hashes(), &null, &Stop::default())
        .unwrap();
}

fn reason(null: &Compared, graph: &Graph, edge: Edge) -> String {
    let copy = Embedding::level_by_level(edge.to_vec(), 1);
    null.explain(graph, &copy).remove(0).remove(0).reason
}

/// Each host calls some of its three usual contacts, and a few call a stranger.
fn office_day(random: &mut Random) -> Graph {
    let usual = (0..HOSTS).flat_map(|u| [1, 2, 3].map(|step| [u, (u + step) % HOSTS]));
    let mut edges: Vec<Edge> = usual.filter(|_| random.random_bool(0.6)).collect();
    edges.extend((0..40).map(|_| [0; 2].map(|_| random.random_range(0..HOSTS))));
    Graph::from_edges(HOSTS as usize, &edges)
}

fn office_history(random: &mut Random) -> History {
    let mut history = History::new(100, 0);
    (0..25).for_each(|_| learn(&mut history, &office_day(random)));
    history
}

fn strongest(history: &History, graph: &Graph, target: &Target) -> Option<ScoredEmbedding> {
    let null = &compared(history, graph);
    let search = WeightedSearch {
        graph,
        null,
        times: None,
        seed: 0,
    };
    search.strongest(target, &Stop::default()).unwrap()
}

#[test]
fn pairs_and_nodes_are_classed_as_by_a_plain_list_of_the_past() {
    let (random, mut seen) = (&mut stream(0, "test", 0), HashSet::new());
    for length in [1, 3, 8, 30] {
        let mut history = History::new(length, 0);
        let mut pairs: HashMap<Edge, u32> = HashMap::new();
        let mut nodes: HashMap<Node, (u32, HashSet<Node>)> = HashMap::new();
        for now in 0..60 {
            pairs.retain(|_, last| now - *last <= length);
            nodes.retain(|_, (last, _)| now - *last <= length);
            // Windows shrink at random, so the later nodes are away for a while.
            let graph = random_graph(random.random_range(4..30), 0.7, random);
            let null = compared(&history, &graph);
            for [u, v] in graph.edges() {
                let expected = match (nodes.get(&u), nodes.get(&v)) {
                    _ if pairs.contains_key(&[u, v]) => "these two have been in contact before",
                    (Some(a), Some(b)) if !a.1.is_disjoint(&b.1) => {
                        "first contact between these two, who share a contact"
                    }
                    _ => "first contact between these two",
                };
                assert_eq!(reason(&null, &graph, [u, v]), expected);
                let past = match nodes.get(&v).map(|(last, _)| now - last) {
                    None => "is not in the history",
                    Some(1) => "was active in the window before",
                    Some(2..=4) => "was quiet for 1 or more windows",
                    Some(5..=21) => "was quiet for 4 or more windows",
                    Some(_) => "was quiet for 21 or more windows",
                };
                let is_novel = |&&w: &&Node| !pairs.contains_key(&[v.min(w), v.max(w)]);
                let novel = graph.neighbors(v).iter().filter(is_novel).count();
                let copy = Embedding::level_by_level(vec![u, v], 1);
                assert_eq!(
                    null.explain_nodes(&graph, Placement::Uniform, &copy)[1][0].reason,
                    format!(
                        "reaches a node that {past}; new contacts there: {novel} of {}",
                        graph.degree(v)
                    )
                );
                seen.extend([expected, past]);
            }
            learn(&mut history, &graph);
            pairs.extend(graph.edges().map(|edge| (edge, now)));
            for node in graph.nodes().filter(|&node| graph.degree(node) > 0) {
                let (last, contacts) = nodes.entry(node).or_default();
                *last = now;
                contacts.extend(graph.neighbors(node));
            }
        }
    }
    assert!(seen.len() >= 7, "{seen:?}");
}

/// A likelihood ratio has mean 1 under the null.
#[test]
fn the_weights_of_all_embeddings_average_about_one() {
    let random = &mut stream(1, "test", 0);
    let history = office_history(random);
    for pattern in [Pattern::path(2), Pattern::path(3)] {
        let ratio = |_| {
            let graph = office_day(random);
            summed_ratio(
                &graph,
                &compared(&history, &graph),
                Placement::Uniform,
                &pattern,
            )
        };
        let mean = (0..30).map(ratio).sum::<f64>() / 30.0;
        assert!((0.5..1.3).contains(&mean), "{mean}");
    }
}

#[test]
fn plants_stand_out_and_clean_windows_do_not() {
    let random = &mut stream(2, "test", 0);
    let history = office_history(random);
    let cases = [
        (Target::Path(None), Pattern::path(15)),
        (Target::CompleteTree(2), Pattern::complete(2, 3)),
        (Target::Star(None), Pattern::level_by_level(15, 15)),
    ];
    for (target, pattern) in &cases {
        let clean = (0..20).filter_map(|_| strongest(&history, &office_day(random), target));
        let usual = clean.map(|best| best.ln_ratio).fold(0.0, f64::max);
        assert!(usual < 100f64.ln(), "{usual}");
        for seed in 0..10 {
            let day = office_day(random);
            let (day, truth) =
                plant(&day, pattern, Placement::Uniform, seed, &Stop::default()).unwrap();
            let best = strongest(&history, &day, target).unwrap();
            let found = best
                .copy
                .nodes
                .iter()
                .filter(|node| truth.nodes.contains(node))
                .count();
            assert!(
                best.ln_ratio > usual + 2.0 && found >= 12,
                "{found} nodes at {}",
                best.ln_ratio
            );
        }
    }
}

#[test]
fn a_part_has_the_plant_and_weighs_a_copy_as_the_whole_does() {
    let (random, stop) = (&mut stream(5, "test", 0), &Stop::default());
    let (history, tree) = (office_history(random), Pattern::complete(2, 3));
    for seed in 0..10 {
        let (graph, _) =
            &plant(&office_day(random), &tree, Placement::Uniform, seed, stop).unwrap();
        let whole = compared(&history, graph);
        let part = whole.part(graph).unwrap();
        assert!(part.graph.edge_count() < graph.edge_count() / 4);
        let search = WeightedSearch {
            graph: &part.graph,
            null: &part.null,
            times: None,
            seed: 0,
        };
        for target in [Target::Path(None), Target::CompleteTree(2)] {
            let best = search.strongest(&target, stop).unwrap().unwrap();
            let mut copy = best.copy.clone();
            (copy.nodes.iter_mut()).for_each(|node| *node = part.nodes[*node as usize]);
            let scores = part.null.rescore(&part.graph, best.placement, &best.copy);
            assert_eq!(scores, whole.rescore(graph, best.placement, &copy));
            let in_whole = strongest(&history, graph, &target).unwrap().ln_ratio;
            assert!(
                best.ln_ratio > in_whole - 1.0,
                "{} {in_whole}",
                best.ln_ratio
            );
        }
    }
}

#[test]
fn the_terms_add_up() {
    let (random, stop) = (&mut stream(3, "test", 0), &Stop::default());
    let (history, tree) = (office_history(random), Pattern::complete(2, 3));
    let (graph, _) = &plant(&office_day(random), &tree, Placement::Uniform, 0, stop).unwrap();
    let null = &compared(&history, graph);
    assert_terms_add_up(&WeightedSearch {
        graph,
        null,
        times: None,
        seed: 0,
    });
}

#[test]
fn a_simulated_window_keeps_the_familiar_edges_and_scatters_the_suspect() {
    let (random, stop) = (&mut stream(4, "test", 0), &Stop::default());
    let (history, star) = (office_history(random), Pattern::level_by_level(40, 40));
    let (graph, suspect) = plant(&office_day(random), &star, Placement::Uniform, 0, stop).unwrap();
    let null = compared(&history, &graph);
    let (drawn, _) = null.simulated(&graph, &suspect, 0, 0);
    for [u, v] in graph.edges().filter(|&[u, v]| v - u <= 3) {
        assert!(drawn.half_edge(u, v).is_some());
    }
    assert!(drawn.nodes().all(|node| drawn.degree(node) < 20));
    assert!(graph.edge_count().abs_diff(drawn.edge_count()) < 10);
}
