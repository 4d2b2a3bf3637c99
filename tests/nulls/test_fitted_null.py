import random
from functools import partial
from pathlib import Path

import igraph as ig
import numpy as np
import pytest

import treefind as tf
from treefind import _core

SPIDER = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 5), (5, 6), (6, 7), (7, 8), (0, 9), (9, 10), (10, 11)]
SPIDER += [(11, 12), (4, 13), (4, 14), (8, 15), (8, 16), (12, 17), (17, 18), (18, 19), (19, 20)]


def drawn(model, *arguments, seed=0):
    # igraph draws from Python's own generator.
    random.seed(seed)
    return tf.Graph(model(*arguments).get_edgelist())


@pytest.fixture(scope="module")
def host():
    """Clustered and heavy-tailed, as social networks are."""
    return drawn(ig.Graph.Forest_Fire, 4000, 0.33, 0.8)


def assert_is_in(test, graph):
    edges = {frozenset(graph.names(edge)) for edge in graph.edge_array().tolist()}
    assert len(set(test.nodes)) == len(test.edges) + 1 == test.size
    assert all(frozenset(edge) in edges for edge in test.edges)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ("path", {"size": 60}),
        ("star", {"size": 400}),
        ("tree", {"arity": 2, "height": 5}),
        ("tree", {"arity": 3, "height": 3}),
    ],
)
def test_a_plant_is_found_and_named_without_a_parameter(host, shape, options):
    graph, truth = tf.plant(host, shape, **options)
    report = tf.detect(graph)
    best = report.tests[report.strongest]
    assert (report.null, best.shape, best.arity) == ("fitted", shape, options.get("arity"))
    assert_is_in(best, graph)
    assert tf.overlap(best, truth) > 0.8
    found = tf.reconstruct(graph)
    assert found.shape == shape
    assert tf.overlap(found, truth) > 0.8


@pytest.mark.parametrize(
    "options",
    [
        {"shape": "path", "size": 50},
        {"shape": "star", "size": 300},
        {"arity": 2, "height": 4},
        {"arity": 7, "height": 2},
        {"pattern": SPIDER},
    ],
)
def test_a_given_shape_is_listed_at_its_size(host, options):
    graph, truth = tf.plant(host, **options)
    found = tf.reconstruct(graph, **options)
    assert found.detected
    assert len(found.nodes) == len(truth)
    assert tf.overlap(found, truth) > 0.8
    assert not tf.detect(host, **options).detected


def test_a_tree_of_high_arity_is_found_at_an_unknown_height(host):
    graph, truth = tf.plant(host, arity=5, height=3)
    (test,) = tf.detect(graph, arity=5).tests
    assert (test.detected, test.height) == (True, 3)
    assert tf.overlap(test, truth) > 0.8


def test_a_plant_on_well_connected_nodes_is_found():
    graph, truth = tf.plant(drawn(ig.Graph.GRG, 4000, 0.025), "path", size=60, placement="degree")
    assert tf.overlap(tf.reconstruct(graph), truth) > 0.85


def test_a_larger_plant_is_still_found(host):
    assert all(tf.detect(tf.plant(host, "path", size=size).graph).detected for size in (150, 500))


def test_p_values_are_not_too_small_without_a_plant():
    models = [
        (ig.Graph.Barabasi, 500, 2),
        (ig.Graph.Forest_Fire, 500, 0.3, 0.8),
        (ig.Graph.Watts_Strogatz, 1, 500, 2, 0.1),
        (ig.Graph.GRG, 500, 0.06),
        (ig.Graph.Tree_Game, 500),
        (ig.Graph.Erdos_Renyi, 500, 0.003),
    ]
    graphs = [drawn(*model, seed=seed) for model in models for seed in range(10)]
    p_values = np.array([tf.detect(graph, null="fitted").p_value for graph in graphs])
    assert p_values.min() > 0.01
    assert np.mean(p_values <= 0.2) <= 0.2


@pytest.mark.parametrize("links", [0, 5])
def test_a_sparse_network_beside_a_dense_one_raises_no_alarm(links):
    dense = drawn(ig.Graph.GRG, 4000, 0.03).edge_array()
    sparse = drawn(ig.Graph.Barabasi, 1500, 2).edge_array() + 4000
    between = np.arange(links)[:, None] * [700, 200] + [0, 4100]
    report = tf.detect(tf.Graph(np.vstack([dense, sparse, between])))
    assert (report.null, report.detected) == ("fitted", False)


def test_a_server_whose_clients_talk_to_no_one_else_is_no_planted_star(host):
    clients = [(0, host.nodes + client) for client in range(3000)]
    assert tf.detect(tf.Graph(np.vstack([host.edge_array(), clients]))).detected is False


def test_the_result_depends_on_neither_order_nor_threads(host):
    graph = tf.plant(host, "path", size=60).graph
    shuffled = tf.Graph(np.random.default_rng(0).permutation(graph.edge_array())[:, ::-1])
    assert tf.detect(graph, threads=1).tests == tf.detect(shuffled, threads=3).tests
    assert tf.reconstruct(graph, threads=1).nodes == tf.reconstruct(shuffled, threads=3).nodes


def test_without_a_plant_no_node_is_probable(host):
    assert tf.reconstruct(host).nodes == ()
    found = tf.reconstruct(host, "path", size=30, assume_present=True)
    assert len(found.nodes) == 30
    assert max(row.probability for row in found.nodes) < 0.1


@pytest.mark.parametrize(
    "graph",
    [ig.Graph.Full(30), ig.Graph.Star(40), ig.Graph.Ring(50), ig.Graph.Full_Bipartite(14, 30)],
    ids=["complete", "star", "ring", "bipartite"],
)
def test_plain_graphs_have_no_plant(graph):
    edges = tf.Graph(graph.get_edgelist())
    assert tf.detect(edges, null="fitted").detected is False
    found = tf.reconstruct(edges, null="fitted", assume_present=True)
    assert all(0 <= row.probability <= 1 for row in found.nodes)


def test_tiny_graphs_get_an_answer_and_no_alarm():
    rng = np.random.default_rng(0)
    for _ in range(150):
        nodes = rng.integers(2, 12)
        edges = np.vstack([[0, 1], rng.integers(nodes, size=(rng.integers(20), 2))])
        found = tf.reconstruct(tf.Graph(edges, nodes=nodes), null="fitted", assume_present=True)
        assert not found.detected
        assert all(0 <= row.probability <= 1 for row in found.nodes)


def test_a_copy_that_fills_the_graph_is_certain():
    edges = [("h", "a"), ("h", "b"), ("h", "c"), ("a", "b")]
    found = tf.reconstruct(edges, "star", size=4, null="fitted", assume_present=True)
    assert [row.probability for row in found.nodes] == pytest.approx([1] * 4)


def test_a_short_edge_list_with_a_hub_is_not_taken_for_a_random_graph():
    pairs = [(node, node + 1) for node in range(100, 160, 2)]
    report = tf.detect([(0, leaf) for leaf in range(1, 12)] + pairs)
    assert (report.null, report.detected) == ("fitted", False)


def test_what_cannot_be_tested_says_so(host):
    assert tf.detect(tf.Graph([], nodes=5), null="fitted").detected is None
    (test,) = tf.detect(host, arity=60).tests
    assert (test.detected, test.p_value) == (None, None)


@pytest.mark.parametrize("options", [{"method": "paper"}, {"mean_degree": 3}])
def test_options_of_the_random_graph_are_refused(host, options):
    with pytest.raises(tf.ParameterError, match="`null='er'`"):
        tf.detect(host, **options)


def test_no_public_network_raises_an_alarm(public_data):
    reports = {path.name: tf.detect(path) for path in (public_data / "networks").iterdir()}
    assert {report.null for report in reports.values()} == {"fitted"}
    assert [name for name, report in reports.items() if report.detected is not False] == []


def test_the_demo_finds_its_chain_and_takes_no_server_for_a_star():
    fixtures = Path(__file__).parents[2] / "fixtures"
    truth = [row.split()[0] for row in (fixtures / "contacts-truth.tsv").read_text().splitlines()]
    (finding,) = tf.detect(fixtures / "contacts.edgelist").findings
    assert finding.shape == "path"
    assert tf.overlap(finding, truth[1:]) > 0.8


@pytest.mark.parametrize(
    ("model", "least"),
    [
        ((ig.Graph.Forest_Fire, 3000, 0.33, 0.8), 6),
        ((ig.Graph.Watts_Strogatz, 1, 3000, 3, 0.02), 7),
        ((ig.Graph.GRG, 3000, 0.03), 7),
    ],
    ids=["forest fire", "small world", "geometric"],
)
@pytest.mark.parametrize(("shape", "size"), [("path", 40), ("tree", 31)])
def test_most_plants_are_found_in_generated_networks(model, least, shape, size):
    found = 0
    for seed in range(8):
        graph, truth = tf.plant(drawn(*model, seed=seed), shape, size=size, seed=seed)
        found += any(tf.overlap(finding, truth) > 0.7 for finding in tf.detect(graph).findings)
    assert found >= least


def test_a_finding_tells_why_each_of_its_edges_stands_out(host):
    graph, truth = tf.plant(host, "path", size=60)
    report = tf.detect(graph)
    (finding,) = report.findings
    assert tuple((hop.source, hop.target) for hop in finding.hops) == report.tests[0].edges
    planted = [hop for hop in finding.hops if {hop.source, hop.target} <= set(truth)]
    assert sum(hop.evidence for hop in planted) > -0.9 * report.tests[0].ln_p_value
    assert sum("no shared neighbour" in " ".join(hop.reasons) for hop in planted) > 45


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_of_any_shape_is_found_with_honest_probabilities(seed):
    graph, truth = tf.plant(drawn(ig.Graph.GRG, 3000, 0.03), "connected", size=50, seed=seed)
    report = tf.detect(graph)
    assert all(test.detected is not None for test in report.tests)
    assert {finding.shape for finding in report.findings} == {"connected"}
    assert_is_in(report.tests[report.strongest], graph)
    assert tf.overlap(report.located, truth) > 0.7
    sure = [row.node in truth.nodes for row in report.located.nodes if row.probability > 0.9]
    assert len(sure) > 25
    assert np.mean(sure) > 0.85


@pytest.mark.parametrize("peers", [3, 4])
def test_an_overlay_is_found_although_its_edges_are_each_others_detours(peers):
    host = drawn(ig.Graph.GRG, 3000, 0.03)
    bots = np.random.default_rng(peers).choice(3000, 60, replace=False)
    overlay = bots[drawn(ig.Graph.K_Regular, 60, peers).edge_array()]
    graph = tf.Graph(
        np.vstack([np.array(host.names(range(host.nodes)), int)[host.edge_array()], overlay])
    )
    report = tf.detect(graph)
    (finding,), test = report.findings, report.tests[report.strongest]
    assert (finding.shape, "overlay" in test.note) == ("connected", True)
    assert_is_in(test, graph)
    assert all("overlay" in hop.reasons[-2] for hop in finding.hops)
    assert tf.overlap(finding.nodes, list(map(str, bots))) > 0.9
    assert tf.overlap(report.located, list(map(str, bots))) > 0.8


@pytest.mark.parametrize("nodes", [100, 1000])
def test_the_core_of_a_small_network_is_no_overlay(nodes):
    graphs = (tf.sample_planted(100, 3, seed=seed).graph.edge_array() for seed in range(45))
    assert not any(
        tf.detect(tf.Graph(edges, nodes=nodes), null="fitted").detected for edges in graphs
    )


@pytest.mark.parametrize("degree", [1.1, 1.3])
def test_the_few_cycles_of_a_sparse_network_are_no_plant(degree):
    assert tf.detect(tf.sample_planted(20_000, degree).graph, null="fitted").detected is False


def test_a_plant_in_a_tree_is_told_from_the_cycles_that_it_closes():
    graph, truth = tf.plant(drawn(partial(ig.Graph.Barabasi, power=0.5), 3000, 1), "path", size=40)
    sure = [row.node for row in tf.reconstruct(graph).nodes if row.probability > 0.9]
    assert tf.overlap(sure, truth) > 0.7


@pytest.mark.parametrize("edges", [8000, 15_000])
def test_a_network_with_two_sides_raises_no_alarm(edges):
    rng = np.random.default_rng(0)
    ends = np.column_stack([rng.zipf(1.5, edges) % 600, 600 + rng.integers(6000, size=edges)])
    assert tf.detect(tf.Graph(ends)).detected is False


@pytest.mark.parametrize(
    ("nodes", "parents"),
    [([0, 2], [0, 0]), ([0, 1, 0], [0, 0, 1]), ([0, 9], [0, 0]), ([0, 1], [0, 1]), ([0, 1], [0])],
)
def test_a_copy_must_be_in_its_graph(nodes, parents):
    graph = tf.Graph([(0, 1), (1, 2)]).core
    assert _core.Embedding(graph, [1, 0, 2], [0, 0, 0]).size == 3
    with pytest.raises(tf.ParameterError, match="no copy in the graph"):
        _core.Embedding(graph, nodes, parents)
