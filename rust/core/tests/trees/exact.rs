use rand::RngExt;
use treefind_core::search::exact::{largest_star, longest_path, tallest_tree, tree_holders};
use treefind_core::tree::Pattern;
use treefind_core::util::random::stream;
use treefind_core::{Graph, Node, Stop};

use crate::brute::{drawn, each_embedding, embeddings, random_graph, random_pattern};

#[test]
fn automorphisms_are_the_embeddings_of_a_pattern_in_itself() {
    let random = &mut stream(0, "test", 0);
    for _ in 0..2000 {
        let pattern = random_pattern(random.random_range(1..10), random);
        let expected = embeddings(&drawn(&pattern), &pattern) as f64;
        assert!((pattern.ln_automorphisms() - expected.ln()).abs() < 1e-9);
    }
}

#[test]
fn a_pattern_is_connected() {
    let triangle_and_node = Graph::from_edges(4, &[[0, 1], [1, 2], [2, 0]]);
    assert!(Pattern::drawn(&triangle_and_node).is_err());
    let centred = Pattern::drawn(&drawn(&Pattern::path(5))).unwrap();
    assert_eq!(centred.parents(), [0, 0, 0, 1, 2]);
    assert!(centred.chords().is_empty());
    let triangle = Pattern::drawn(&Graph::from_edges(3, &[[0, 1], [1, 2], [2, 0]])).unwrap();
    assert_eq!(triangle.chords(), [[1, 2]]);
}

#[test]
fn the_longest_path_matches_enumeration() {
    let random = &mut stream(1, "test", 0);
    for _ in 0..5000 {
        let nodes = random.random_range(1..60);
        let densest = if nodes > 14 { 1.7 } else { 3.5 };
        let graph = random_graph(nodes, random.random_range(0.5..densest), random);
        let longest = longest_path(&graph, u64::MAX / 2, &Stop::default()).unwrap();
        assert!(longest.exact && longest.found.is_in(&graph));
        assert_eq!(
            embeddings(&graph, &Pattern::path(longest.found.size() + 1)),
            0
        );
    }
}

#[test]
fn the_longest_path_of_many_pieces_is_that_of_one_piece_as_paths_are_taken_out() {
    let random = &mut stream(3, "test", 0);
    let longest = |graph: &Graph| longest_path(graph, u64::MAX / 2, &Stop::default()).unwrap();
    for mean_degree in [0.2, 0.6, 0.9] {
        let pieces: Vec<_> = (0..12)
            .map(|_| random_graph(1000, mean_degree, random))
            .collect();
        let shifted = (pieces.iter().zip(0..)).flat_map(|(piece, at)| {
            piece
                .edges()
                .map(move |edge| edge.map(|end| 1000 * at + end))
        });
        let mut graph = Graph::from_edges(12_000, &Vec::from_iter(shifted));
        for _ in 0..20 {
            let piece = |at: Node| graph.induced(&Vec::from_iter(1000 * at..1000 * (at + 1)));
            let expected = (0..12).map(|at| longest(&piece(at)).found.size()).max();
            let found = longest(&graph).found;
            assert!(found.is_in(&graph) && Some(found.size()) == expected);
            graph = found.removed_from(&graph);
        }
    }
}

#[test]
fn the_holders_of_trees_have_every_copy_that_is_tall_enough() {
    let (random, mut held, mut left_out) = (&mut stream(4, "test", 0), 0, 0);
    for _ in 0..200 {
        let graph = random_graph(40, random.random_range(1.0..2.0), random);
        let holders = tree_holders(&graph, 2, 2, &Stop::default()).unwrap();
        left_out += graph.nodes_by_degree(|degree| degree > 0).len() - holders.len();
        for height in [2, 3] {
            each_embedding(&graph, &Pattern::complete(2, height), &mut |nodes| {
                assert!(nodes.iter().all(|node| holders.binary_search(node).is_ok()));
                held += 1;
            });
        }
    }
    assert!(held > 1000 && left_out > 1000, "{held}, {left_out}");
}

#[test]
fn a_spent_budget_gives_a_lower_bound() {
    let graph = random_graph(3000, 2.0, &mut stream(2, "test", 0));
    let longest = longest_path(&graph, 1000, &Stop::default()).unwrap();
    assert!(!longest.exact && longest.found.is_in(&graph));
    assert!(longest.found.size() > 500);
}

#[test]
fn a_long_ring_needs_no_deep_stack() {
    let ring: Vec<_> = (0..300_000)
        .map(|node: Node| [node, (node + 1) % 300_000])
        .collect();
    let longest = longest_path(&Graph::from_edges(300_000, &ring), 0, &Stop::default()).unwrap();
    assert!(longest.exact && longest.found.size() == 300_000);
}

#[test]
fn the_tallest_tree_matches_enumeration() {
    let random = &mut stream(3, "test", 0);
    for case in 0..3000 {
        let arity = 2 + case % 2;
        let graph = random_graph(
            random.random_range(1..22),
            random.random_range(1.0..3.2),
            random,
        );
        let tallest = tallest_tree(&graph, arity, 99, 0, &Stop::default()).unwrap();
        assert!(tallest.found.is_in(&graph) && tallest.height <= tallest.bound);
        assert_eq!(
            tallest.found.parents,
            Pattern::complete(arity, tallest.height).parents()
        );
        let taller = Pattern::complete(arity, tallest.height + 1);
        assert!(taller.size() > graph.node_count() || embeddings(&graph, &taller) == 0);
    }
}

#[test]
fn the_largest_star_takes_every_neighbour() {
    let graph = Graph::from_edges(5, &[[0, 1], [3, 1], [3, 2], [3, 4]]);
    let star = largest_star(&graph);
    assert_eq!((star.nodes, star.parents), (vec![3, 1, 2, 4], vec![0; 4]));
}
