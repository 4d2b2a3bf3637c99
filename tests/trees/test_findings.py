"""Several plants in one graph, and plants that run one way."""

import random
from pathlib import Path

import igraph as ig
import numpy as np
import pytest

import treefind as tf


@pytest.fixture(scope="module")
def roads():
    random.seed(0)
    return tf.Graph(ig.Graph.GRG(2500, 0.035).get_edgelist())


@pytest.fixture(scope="module")
def clients():
    """Well mixed, so that only direction tells a plant: most nodes only send, and a few receive."""
    rng = np.random.default_rng(0)
    return np.column_stack([rng.integers(300, 1500, 6000), rng.integers(300, size=6000)])


def with_plants(graph, *plants):
    truths = []
    for seed, (shape, size) in enumerate(plants, 1):
        graph, truth = tf.plant(graph, shape, size=size, seed=seed)
        truths.append(truth)
    return graph, truths


def assert_one_finding_each(findings, truths):
    assert len(findings) == len(truths)
    for truth in truths:
        best = max(findings, key=lambda finding: tf.overlap(finding, truth))
        assert (best.shape, tf.overlap(best, truth) > 0.7) == (truth.shape, True)
        assert len(best.hops) == best.size - 1


@pytest.mark.parametrize(
    "plants", [[("star", 60)] * 2, [("path", 60)] * 3, [("path", 60), ("star", 40), ("tree", 63)]]
)
def test_plants_in_a_random_graph_do_not_hide_each_other(plants):
    graph, truths = with_plants(tf.sample_planted(20_000, 0.4).graph, *plants)
    report = tf.detect(graph)
    assert report.null == "er"
    assert_one_finding_each(report.findings, truths)


def test_stars_in_a_network_do_not_hide_each_other(roads):
    graph, truths = with_plants(roads, *[("star", 80)] * 3)
    assert_one_finding_each(tf.detect(graph).findings, truths)
    assert len(tf.detect(graph, max_findings=2).findings) == 2


def test_a_tree_that_takes_edges_from_a_server_makes_no_star_of_the_others():
    contacts = Path(__file__).parents[2] / "fixtures" / "contacts.edgelist"
    office = tf.read_graph(contacts, ignore_nodes=tf.detect(contacts).findings[0].nodes)
    for seed in range(8):
        graph, _ = tf.plant(office, "tree", size=15, seed=seed)
        assert "star" not in [one.shape for one in tf.detect(graph, ["star", "connected"]).findings]


def test_most_of_several_paths_are_findings_of_their_own():
    alone = 0
    for seed in range(4):
        random.seed(seed)
        host = tf.Graph(ig.Graph.GRG(5000, 0.025).get_edgelist())
        graph, truths = with_plants(host, *[("path", 30)] * 3)
        findings = tf.detect(graph, "path").findings
        alone += sum(tf.overlap(one, truth) > 0.65 for one in findings for truth in truths)
    assert alone >= 6


def test_a_path_beside_a_tree_is_often_a_finding_of_its_own(roads):
    """Natural edges join the two, so that one large tree would also explain both."""
    apart = 0
    for seed in range(16, 36, 2):
        host = tf.Graph(roads.edge_array(), directed=True)
        graph, path = tf.plant(host, "path", size=30, seed=seed)
        graph, _ = tf.plant(graph, "connected", size=40, seed=seed + 1)
        paths = (one for one in tf.detect(graph).findings if one.shape == "path")
        apart += any(tf.overlap(one, path) > 0.8 for one in paths)
    assert apart >= 4


@pytest.mark.parametrize("directed", [False, True])
def test_an_overlay_hides_no_smaller_tree(roads, directed):
    random.seed(1)
    bots = np.random.default_rng(1).choice(roads.nodes, 60, replace=False)
    overlay = bots[np.array(ig.Graph.K_Regular(60, 4).get_edgelist())]
    host = tf.Graph(np.vstack([roads.edge_array(), overlay]), directed=directed)
    graph, tree = tf.plant(host, "connected", size=30, seed=11)
    first, second = tf.detect(graph).findings
    assert tf.overlap(first.nodes, list(map(str, bots))) > 0.9
    assert tf.overlap(second, tree) > 0.8


def test_plants_beside_a_baseline_are_each_a_finding(roads):
    graph, truths = with_plants(roads, ("star", 40), ("connected", 30))
    assert_one_finding_each(tf.detect(graph, baseline=[roads] * 4).findings, truths)


def test_all_findings_are_listed_unless_a_size_is_given(roads, run):
    graph, truths = with_plants(roads, ("star", 80), ("path", 40))
    tf.write_graph(graph, "graph.txt")
    header, *rows = (line.split("\t") for line in run("reconstruct graph.txt").stdout.splitlines())
    assert header[-1] == "finding"
    for number in "12":
        listed = {row[0] for row in rows if row[-1] == number}
        assert max(tf.overlap(listed, truth) for truth in truths) > 0.8
    names = run("detect graph.txt --names-only").stdout.split()
    assert tf.overlap(names, {*truths[0], *truths[1]}) > 0.8
    assert "Finding 2: " in run("detect graph.txt").stdout
    assert len(tf.reconstruct(graph, "path", size=40).nodes) == 40


@pytest.mark.parametrize(
    "options",
    [
        {"shape": "path", "size": 30},
        {"shape": "tree", "size": 31},
        {"shape": "connected", "size": 40},
        {"pattern": [(max(node - 5, 0), node) for node in range(1, 36)]},
    ],
)
def test_direction_shows_a_plant_that_is_hidden_without_it(clients, options):
    graph, truth = tf.plant(tf.Graph(clients, directed=True), **options)
    asked = {"pattern": options.get("pattern")}
    finding = tf.detect(graph, **asked).findings[0]
    assert tf.overlap(finding, truth) > 0.6
    arcs = {tuple(graph.names(row)) for row in graph.edge_rows().tolist()}
    assert {(hop.source, hop.target) for hop in finding.hops} | set(truth.edges) <= arcs
    assert any("only this way" in reason for reason in finding.hops[0].reasons)
    assert tf.overlap(tf.reconstruct(graph, **options), truth) > 0.6
    assert not tf.detect(graph, **asked, directed=False).detected


def test_direction_counts_in_a_random_graph_too():
    rng = np.random.default_rng(0)
    rows = rng.permuted(tf.sample_planted(5000, 1.2).graph.edge_array(), axis=1)
    clean = tf.Graph(rows, nodes=5000, directed=True)
    assert (tf.detect(clean).null, tf.detect(clean).detected) == ("er", False)
    graph, truth = tf.plant(clean, "path", size=80)
    assert tf.detect(graph).null == "er"
    assert tf.overlap(tf.detect(graph).findings[0], truth) > 0.5
    assert tf.overlap(tf.reconstruct(graph), truth) > 0.5
    assert not tf.detect(graph, directed=False).detected


def test_a_one_way_path_goes_on_where_an_edge_is_returned(clients):
    graph, truth = tf.plant(tf.Graph(clients, directed=True), "path", size=60)
    rows = [graph.names(row) for row in graph.edge_rows().tolist()]
    finding = tf.detect(tf.Graph([*rows, truth.edges[30][::-1]], directed=True)).findings[0]
    assert tf.overlap(finding, truth) > 0.8
    assert sum("leads both ways" in hop.reasons for hop in finding.hops) == 1


@pytest.mark.parametrize("file", ["graph.json", "graph.graphml", "graph.gml", "graph.txt"])
def test_a_written_graph_keeps_its_direction(file, tmp_path):
    arcs = {("b", "a"), ("b", "c"), ("c", "b")}
    tf.write_graph(tf.Graph(sorted(arcs), directed=True), tmp_path / file)
    graph = tf.read_graph(tmp_path / file)
    assert graph.directed
    assert {tuple(graph.names(row)) for row in graph.edge_rows().tolist()} == arcs


def test_a_plant_against_the_direction_is_still_found(roads):
    graph, truth = tf.plant(roads, "path", size=40)
    report = tf.detect(tf.Graph(graph.edge_array(), directed=True))
    assert report.findings[0].size >= 0.8 * len(truth)


def test_an_arbitrary_direction_raises_no_alarm(roads, clients):
    rng = np.random.default_rng(0)
    tree = np.array(ig.Graph.Tree(2000, 3).get_edgelist())
    for edges in roads.edge_array(), clients, tree:
        for rows in edges, edges[:, ::-1], rng.permuted(edges, axis=1):
            assert tf.detect(tf.Graph(rows, directed=True), null="fitted").detected is False


def test_a_planted_edge_list_stays_directed_through_a_pipe(clients, run):
    np.savetxt("graph.txt", clients, fmt="%d")
    assert "--directed" in run("detect graph.txt").stdout
    run("plant graph.txt --directed --shape path --size 30 -o planted.txt")
    assert "one way" in run("detect planted.txt --exit-code", 1).stdout
