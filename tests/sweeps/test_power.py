"""`power`: its numbers, its search for the limit, and that they survive any way of running."""

import json
import math
import random
import signal
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
from cluster import wait_until
from scipy import stats

import treefind as tf
from treefind.results.power import Point, PowerRow
from treefind.runtime.replicates import replicate_seed
from treefind.sweeps.allocation import first_found, next_replicates

CONTACTS = Path(__file__).parents[2] / "fixtures" / "contacts.edgelist"
TREEFIND = [sys.executable, "-m", "treefind"]


@pytest.fixture
def run(run):
    """Its folder holds `clean.txt`."""
    run("sample planted --nodes 2000 --mean-degree 0.5 --output clean.txt")
    return run


def journal(output):
    path = Path(f"{output}.replicates")
    return path.read_text().splitlines() if path.exists() else []


@pytest.mark.parametrize(("null", "shape", "size"), [("er", "path", 15), ("fitted", "tree", 15)])
def test_the_numbers_are_those_of_plant_and_plain_detect(null, shape, size):
    graph = tf.sample_planted(2000, 0.5).graph
    if null == "fitted":
        planted = {line.split()[0] for line in CONTACTS.with_name("contacts-truth.tsv").open()}
        graph = tf.read_graph(CONTACTS, ignore_nodes=sorted(planted - {"node"}))
    sweep = tf.power(graph, size=size, replicates=8, seed=5)
    row = next(row for row in sweep.rows if row.shape == shape)
    overlaps = []
    for index in range(8):
        seed = replicate_seed(5, Point(shape, size, row.arity).key, index)
        host, truth = tf.plant(graph, shape, size=size, seed=seed)
        report = tf.detect(host, seed=seed)
        # Under the fitted null, a replicate has only the test of its own shape and placement.
        own = next(test for test in report.tests if test.shape == shape)
        if report.detected if null == "er" else own.detected:
            named = tf.reconstruct(host, seed=seed) if null == "er" else own
            overlaps.append(tf.overlap(named, truth))
    assert sweep.null == null
    assert 0 < row.found == len(overlaps) < 8
    assert row.overlap == pytest.approx(
        statistics.mean(overlaps), abs=0.03 * (null == "fitted") + 1e-9
    )


def test_a_finding_that_is_there_already_is_not_credited_to_the_plant():
    sweep = tf.power(CONTACTS, "path", size=[3, 60], replicates=3)
    assert [row.power for row in sweep.rows] == [0, 1]
    assert "without any plant (path)" in sweep.note


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (2, 7), (16, 20), (20, 20)])
def test_the_intervals_are_those_of_scipy(hits, trials):
    overlaps = [0.5 + 0.01 * index for index in range(hits)]
    row = PowerRow.of(Point("path", 9), overlaps + [None] * (trials - hits))
    wilson = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert (row.power_low, row.power_high) == pytest.approx(tuple(wilson))
    student = tuple(stats.ttest_1samp(overlaps, 0).confidence_interval()) if hits else (None, None)
    assert (row.overlap_low, row.overlap_high) == pytest.approx(student)


def searched(chance, seed):
    """The search on a made-up curve: the size that it settles on, and all its outcomes."""
    curve, outcomes = [Point("path", round(3 * 1.2**step) + step) for step in range(35)], {}
    draw = random.Random(seed).random
    while due := next_replicates(curve, outcomes, 20):
        for point, count in due.items():
            drawn = [1.0 if draw() < chance(point.size) else None for _ in range(count)]
            outcomes.setdefault(point, []).extend(drawn)
    return first_found(curve, outcomes), outcomes


@pytest.mark.parametrize("middle", [8, 35, 400])
def test_the_search_finds_the_limit_and_spends_its_replicates_there(middle):
    def chance(size):
        return 1 / (1 + (middle / size) ** 6)

    powers, near, spent = [], 0, 0
    for seed in range(200):
        point, outcomes = searched(chance, seed)
        assert len(outcomes[point]) == 20
        powers.append(chance(point.size))
        spent += sum(map(len, outcomes.values()))
        near += sum(len(own) for p, own in outcomes.items() if 0.2 < chance(p.size) < 0.98)
    assert 0.8 < statistics.mean(powers) < 0.92
    assert near > 0.7 * spent
    assert spent / 200 < 65


def test_the_search_ends_where_all_or_nothing_is_found():
    assert searched(lambda _: 1, 0)[0].size == 3
    assert searched(lambda _: 0.05, 0)[0] is None


def test_the_limit_of_a_model_is_near_the_theory():
    sweep = tf.power(nodes=5000, mean_degree=0.5, shape="path")
    theory = tf.threshold_path(5000, 0.5).smallest_detectable
    assert theory - 4 <= sweep.smallest_detectable["path"] <= theory + 1


def test_a_grid_measures_every_cell_and_heights_mean_trees():
    sweep = tf.power(nodes=1000, mean_degree=[1, 0.5], height=[1, 5], replicates=3)
    cells = [(row.shape, row.mean_degree, row.size, row.power) for row in sweep.rows]
    assert cells == [
        ("tree", 0.5, 3, 0),
        ("tree", 0.5, 63, 1),
        ("tree", 1, 3, 0),
        ("tree", 1, 63, 1),
    ]
    assert sweep.smallest_detectable == {"tree": 63}


def test_a_pattern_is_planted_and_sought(cluster):
    spider = [(0, leg) for leg in range(1, 9)] + [(leg, leg + 8) for leg in range(1, 9)]
    sweep = tf.power(nodes=1000, mean_degree=0.5, pattern=spider, executor=cluster.address)
    assert sweep.smallest_detectable == {"pattern": 17}


def test_the_same_numbers_on_one_thread_on_all_and_on_a_cluster(run, cluster):
    alone = run("power clean.txt --json --threads 1").stdout
    assert run("power clean.txt --json").stdout == alone
    assert run(f"power clean.txt --json --scheduler {cluster.address}").stdout == alone
    assert json.loads(alone)["smallest_detectable"].keys() == {"path", "star", "tree"}
    assert tf.power("clean.txt", "star", seed=1).rows != tf.power("clean.txt", "star").rows


LONG = "power clean.txt --shape path --size 14,16 --replicates 150"


def test_the_same_numbers_when_a_worker_is_ended_mid_run(run, cluster):
    words = [*LONG.split(), "--scheduler", cluster.address, "--output", "sweep.json"]
    with subprocess.Popen([*TREEFIND, *words]) as sweep:
        wait_until(lambda: len(journal("sweep.json")) >= 20)
        cluster.workers[0].kill()
        cluster.workers[0].wait()
        assert len(journal("sweep.json")) < 250
        assert sweep.wait(120) == 0
    cluster.fill(2)
    assert Path("sweep.json").read_text() == run(f"{LONG} --json").stdout


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_sweep_resumes_and_repeats_no_replicate(run, ending, status):
    with subprocess.Popen([*TREEFIND, *LONG.split(), "--output", "sweep.json"]) as sweep:
        wait_until(lambda: len(journal("sweep.json")) >= 10)
        sweep.send_signal(ending)
        assert sweep.wait(60) == status
    finished = journal("sweep.json")
    assert len(finished) < 300
    assert not Path("sweep.json").exists()
    assert f"took {len(finished)} replicates" in run(f"{LONG} --output sweep.json").stderr
    assert len(journal("sweep.json")) == 300
    assert Path("sweep.json").read_text() == run(f"{LONG} --json").stdout


def test_a_search_resumes_from_a_torn_journal(run):
    run("power clean.txt --shape star --output sweep.tsv")
    whole, table = journal("sweep.tsv"), Path("sweep.tsv").read_text()
    Path("sweep.tsv.replicates").write_text("\n".join([*whole[:9], whole[9][:30]]))
    assert "took 9 replicates" in run("power clean.txt --shape star --output sweep.tsv").stderr
    assert Path("sweep.tsv").read_text() == table
    assert f"took {len(whole)} " in run("power clean.txt --shape star --output sweep.tsv").stderr


def test_a_journal_serves_only_its_own_sweep(run):
    sweep = "power {} --shape star --size 8 --output sweep.csv --replicates {}"
    run("sample planted --nodes 2000 --mean-degree 0.5 --seed 1 --output other.txt")
    run(sweep.format("clean.txt", 4))
    for other in (
        "other.txt",
        "clean.txt --alpha 0.05",
        "clean.txt --seed 1",
        "clean.txt --known-size",
    ):
        assert "took" not in run(sweep.format(other, 4)).stderr
    assert "took 4 replicates" in run(sweep.format("clean.txt --threads 1", 6)).stderr


def test_a_journal_of_the_first_release_resumes(run):
    Path("sweep.json.replicates").write_text(
        '{"schema": 1, "version": "0.0.9", "sweep": "dc432b4213041d47", "point": "star 3 1.0", '
        '"replicate": 0, "overlap": 0.25}\n'
    )
    command = "power --nodes 99 --mean-degree 1 --shape star --size 3 --replicates 1 -o sweep.json"
    assert "made by treefind 0.0.9" in run(command).stderr
    assert json.loads(Path("sweep.json").read_text())["rows"][0]["overlap"] == 0.25
    Path("sweep.json.replicates").write_text('{"schema": 2}\n')
    assert "later treefind" in run(command, status=2).stderr


@pytest.mark.parametrize("flags", ["", "--shape star --alpha 0.05", "--height 4 --nodes 2500"])
def test_a_negative_detect_points_to_a_power_that_runs(run, flags):
    lines = run(f"detect clean.txt {flags}").stdout.splitlines()
    pointer = next(line for line in lines if "treefind power" in line).split("treefind ")[1]
    assert "found 80% of the time" in run(f"{pointer} --replicates 2").stdout
    assert ("--shape communities" in lines[-1]) == ("--shape" not in flags)


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "clean.txt --size 3000",
        "clean.txt --size 10,x",
        "clean.txt --shape tree --size 10",
        "clean.txt --shape tree --size 40,31",
        "clean.txt --size 7 --height 2",
        "clean.txt --scheduler no-such-scheme://127.0.0.1:0",
        "clean.txt --scheduler tcp://127.0.0.1:port",
        "clean.txt --replicates 0",
        "clean.txt --output clean.txt",
        "clean.txt --output sweep.graphml",
        "clean.txt --plot power.jpg",
        "clean.txt --shape path --signal 2",
        "clean.txt --mean-degree 1,2",
        "--nodes 100 --mean-degree nan",
        "--nodes 100 --placement degree",
        "--nodes 100 --source from",
        "--nodes 100 --shape communities",
        "--nodes 100 --mean-degree 3 --signal 9",
        "--nodes 100 --mean-degree 3 --epsilon 0",
    ],
)
def test_bad_input_gets_one_line(run, flags):
    result = run(f"power {flags}", status=2)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)


def test_each_signal_is_the_models_and_F_passes_one_with_it():
    model = {"mean_degree": [4, 6], "features": 60, "rho": 0.8, "method": "walks"}
    sweep = tf.power(nodes=120, signal=[0.5, 1, 2], replicates=1, alpha=0.05, **model)
    joint = sweep.rows_of(sweep.limits[0])
    assert [limit.channel for limit in sweep.limits[1:]] == ["covariates", "layer 1", "layer 2"]
    assert joint[0].F < 1 < joint[2].F
    assert math.isclose(joint[1].F, 1)
    assert all(row.signal > row.F for row in sweep.rows[3:])


def test_a_baseline_lowers_the_limit_and_gives_the_same_numbers_on_a_cluster(run, cluster):
    draw = random.Random(0)
    habits = [(f"pc{pc}", f"pc{draw.randrange(400)}") for pc in range(400) for _ in range(3)]
    for day in range(3):
        tf.write_graph(tf.Graph(draw.sample(habits, 900)), f"day{day}.txt")
    flags = "day2.txt --shape path --baseline day0.txt --baseline day1.txt"
    assert f"treefind power {flags}" in run(f"detect {flags}").stdout
    command = f"power {flags} --size 40 --replicates 4 --json"
    sweep = run(command).stdout
    assert run(f"{command} --scheduler {cluster.address}").stdout == sweep
    assert json.loads(sweep)["null"] == "history"
    assert json.loads(sweep)["smallest_detectable"] == {"path": 40}
    assert tf.power("day2.txt", "path", size=40, replicates=4).smallest_detectable == {"path": None}


def test_a_negative_test_for_communities_points_to_the_model_at_the_same_sizes(run, cluster):
    run("sample planted --nodes 200 --mean-degree 8 --output dense.txt")
    pointer = run("detect dense.txt --shape communities").stdout.split("treefind ")[-1].strip()
    assert pointer == "power dense.txt --shape communities"
    command = f"{pointer} --signal 0.2,6 --replicates 2 --json"
    sweep = run(f"{command} --threads 1").stdout
    assert run(f"{command} --scheduler {cluster.address}").stdout == sweep
    faint, strong = json.loads(sweep)["rows"]
    assert (faint["power"], strong["power"]) == (0, 1)
    assert strong["overlap"] > 0.9
