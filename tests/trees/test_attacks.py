"""Attacks in a log: what `scan` finds by direction and time, and how it tells them."""

import json
import pickle
import random
from itertools import pairwise

import pandas as pd
import pytest
from click.testing import CliRunner
from made_up import DAY, HOSTS, START, attack, by_time, office, text

import treefind as tf
from treefind.cli import main

LOG = office(32)
NOON = START + 25 * DAY + DAY // 2


def findings(rows, **options):
    """By the day."""
    windows = enumerate(tf.scan(rows, window="1d", **options))
    return {day: window.findings for day, window in windows if window.detected}


def chain(hosts, start=NOON, gap=90):
    return [(f"pc{a}", f"pc{b}", start + gap * at) for at, (a, b) in enumerate(pairwise(hosts))]


def names(rows):
    return {name for row in rows for name in row[:2]}


def test_a_short_chain_is_found_by_its_order_alone():
    rows = chain([10, 80, 150, 220, 290])
    [(found,)] = findings(LOG + rows).values()
    assert (found.shape, found.nodes) == ("path", ("pc10", "pc80", "pc150", "pc220", "pc290"))
    backwards = [(a, b, 2 * NOON - time) for a, b, time in rows]
    assert all(one[0].p_value > 1e3 * found.p_value for one in findings(LOG + backwards).values())


def test_hops_within_one_second_are_followed_whatever_their_names():
    rows = chain([290, 10, 220, 80, 150, 45, 360], gap=0)
    [(found,)] = findings(LOG + rows).values()
    assert [(hop.source, hop.target) for hop in found.hops] == [row[:2] for row in rows]


def test_a_chain_may_use_familiar_pairs():
    rows = chain([10, 80, 81, 220, 221, 330, 331])
    habits = [(a, b, START + day * DAY) for a, b, _ in rows[1::2] for day in (3, 9)]
    [(found,)] = findings(LOG + habits + rows).values()
    assert set(found.nodes) == names(rows)
    assert "last in contact" in found.hops[1].reasons[0]


@pytest.mark.parametrize(("before", "days"), [(2, [26]), (6, [25, 26])])
def test_a_chain_may_cross_the_edge_of_a_window(before, days):
    rows = chain(range(5, 400, 45), START + 26 * DAY - 90 * before + 1)
    found = findings(LOG + rows)
    assert list(found) == days
    assert set(found[26][0].nodes) == names(rows)
    assert [hop.line for hop in found[26][0].hops] == list(range(len(LOG) + 1, len(LOG) + 9))


def test_a_worm_is_listed_whole():
    draw = random.Random(0)
    hosts = [f"pc{host}" for host in draw.sample(range(HOSTS), 200)]
    rows = [(draw.choice(hosts[:at]), hosts[at], NOON + 10 * at) for at in range(1, 200)]
    [(found,)] = findings(LOG + rows).values()
    assert (found.shape, found.nodes[0]) == ("connected", hosts[0])
    assert tf.overlap(found, hosts) > 0.93


@pytest.mark.parametrize("children", [12, 20])
def test_a_worm_with_many_children_at_each_host_is_one_tree(children):
    hosts = [f"pc{host}" for host in random.Random(0).sample(range(HOSTS), 157)]
    rows = [(hosts[(at - 1) // children], hosts[at], NOON + 10 * at) for at in range(1, 157)]
    [(found,)] = findings(LOG + rows).values()
    assert tf.overlap(found, hosts) > 0.9


def test_three_chains_are_three_findings():
    chains = [chain(range(first, 400, 45)) for first in (0, 15, 30)]
    [found] = findings(LOG + [row for rows in chains for row in rows]).values()
    assert sorted(sorted(one.nodes) for one in found) == sorted(sorted(names(c)) for c in chains)


@pytest.mark.parametrize(("size", "least"), [(9, 2), (22, 3)])
def test_three_paths_in_no_order_of_time_are_often_three_findings(size, least):
    """In so small an office, innocent edges now and then join two paths, or lead one astray."""
    told_apart = 0
    for seed in range(4):
        hosts = random.Random(seed).sample(range(HOSTS), 3 * size)
        paths = [chain(hosts[first::3], gap=-90) for first in range(3)]
        [found] = findings(LOG + [row for rows in paths for row in rows]).values()
        overlaps = [max(tf.overlap(one, list(names(rows))) for one in found) for rows in paths]
        told_apart += len(found) == 3 and min(overlaps) > 0.8
    assert told_apart >= least


def test_an_undirected_window_may_hold_nothing_but_a_sweep():
    rows = [("pc7", f"10.0.0.{at}", START + 40 * DAY + at) for at in range(200)]
    [(found,)] = findings([*LOG, *rows, ("pc1", "pc2", START + 41 * DAY)], directed=False).values()
    assert (found.nodes[0], found.size) == ("pc7", 201)


def test_a_plant_in_no_order_is_found_among_many_familiar_pairs():
    """Such a window is searched only in part."""
    habits = [
        (f"pc{host}", f"pc{(host + step) % HOSTS}", START + day * DAY + host)
        for day in range(27)
        for host in range(HOSTS)
        for step in (3, 4, 5)
    ]
    # Its middle edge is familiar too.
    rows = chain([*range(10, 400, 70), 70, 140, 30, 33, 100, 170, 240, 310, 50, 120, 190], gap=-90)
    [(found,)] = findings(LOG + habits + rows).values()
    assert set(found.nodes) == names(rows)


@pytest.mark.parametrize(("direction", "label"), [("out", "sweep"), ("in", "flood")])
@pytest.mark.parametrize("is_answered", [False, True])
def test_a_sweep_or_a_flood_is_named_with_its_centre(direction, label, is_answered):
    rows = [("pc7", f"10.0.0.{at}", NOON + 2 * at) for at in range(200)]
    rows = rows if direction == "out" else [(b, a, time) for a, b, time in rows]
    answers = [(b, a, time + 1) for a, b, time in rows] * is_answered
    [(found,)] = findings(LOG + rows + answers).values()
    assert (found.shape, found.direction, found.label) == ("star", direction, label)
    assert (found.nodes[0], found.size) == ("pc7", 201)


def test_a_server_that_calls_its_clients_is_a_sweep():
    clients = {a for a, b, _ in LOG if b == "srv0"}
    [(found,)] = findings(LOG + [("srv0", client, NOON) for client in clients]).values()
    assert (found.label, set(found.nodes)) == ("sweep", {"srv0", *clients})


def test_ordered_refuses_hops_that_alternate_in_direction():
    rows = chain(range(3, 400, 25))
    rows = [(b, a, time) if at % 2 else (a, b, time) for at, (a, b, time) in enumerate(rows)]
    assert findings(LOG + rows, ordered=True) == {}
    for options in ({}, {"ordered": True, "directed": False}):
        assert set(findings(LOG + rows, **options)[25][0].nodes) >= names(rows)


@pytest.mark.parametrize(
    "change",
    [
        lambda a, b, time: [(a, b, time - time % DAY)],
        lambda a, b, time: [(a, b, time - time % 3600)],
        lambda a, b, time: [(min(a, b), max(a, b), time)],
        lambda a, b, time: [(a, b, time), (b, a, time)],
    ],
    ids=["by the day", "by the hour", "sorted ends", "both ways"],
)
def test_coarse_times_and_undirected_contacts_raise_no_alarm(change):
    rows = [changed for row in office(90, seed=2) for changed in change(*row)]
    assert findings(rows) == {}


def test_a_daily_routine_is_no_part_of_an_attack():
    routine = [
        (f"pc{at}", f"srv{at % 9}", START + day * DAY + at)
        for day in range(28)
        for at in range(300)
    ]
    rows = chain(range(0, 300, 40))
    [(found,)] = findings(routine + rows).values()
    assert set(found.nodes) == names(rows)


def test_an_attack_that_returns_is_reported_each_time_under_one_id():
    found = findings(LOG + [row for day in range(22, 32) for row in attack(day)[1]])
    assert [one.seen_before for (one,) in found.values()] == [False] + [True] * 9
    assert len({one.id for (one,) in found.values()}) == 1


def test_earlier_attacks_do_not_raise_the_bar():
    weak = chain([10, 80, 150, 220, 290], NOON + 6 * DAY)
    earlier = [row for day in range(21, 30) for row in attack(day, seed=day)[1]]
    alone, after = findings(LOG + weak), findings(LOG + earlier + weak)
    assert list(after) == [*range(21, 30), 31]
    assert after[31][0].p_value < 3 * alone[31][0].p_value


def test_small_sweeps_day_after_day_are_all_found():
    rows = [
        (f"new{day}", f"{day}.{at}", START + day * DAY + at)
        for day in range(21, 32)
        for at in range(70)
    ]
    assert list(findings(LOG + rows)) == list(range(21, 32))


def test_an_attack_that_goes_further_than_before_is_new():
    short = chain(range(0, 240, 40))
    long = chain([*range(0, 240, 40), 7, 111, 222, 333, 388], NOON + DAY)
    [(first,), (second,)] = findings(LOG + short + long).values()
    assert not second.seen_before
    assert list(findings(LOG + short + long, accept=first.id)) == [26]


def test_new_findings_in_every_window_are_a_change_that_is_learned():
    rows = [row for day in range(22, 90) for row in attack(day, seed=day)[1]]
    found = findings(office(90) + rows)
    assert set(range(22, 50)) <= set(found)
    assert sum(day >= 70 for day in found) <= 1


def test_an_accepted_habit_is_learned_and_hides_no_other_attack():
    backups = [
        ("backup", f"pc{at}", NOON + day * DAY + at) for day in range(7) for at in range(150)
    ]
    nodes, rows = attack(27)
    found = findings(LOG + backups + rows)
    assert list(found) == list(range(25, 32))
    [(day, (left,))] = findings(LOG + backups + rows, accept=found[25][0].id.upper()).items()
    assert (day, set(left.nodes)) == (27, set(nodes))
    with pytest.raises(tf.ParameterError, match="id of a finding"):
        tf.scan(LOG, window="1d", accept="backup")


def test_an_accepted_id_that_no_finding_has_is_told():
    rows, notes = LOG + chain([10, 80, 150, 220, 290]), []
    [(found,)] = findings(rows).values()
    assert findings(rows, accept=[found.id, "0123abcd"], on_note=notes.append) == {}
    assert notes == ["no finding has the id '0123abcd', so `accept` did nothing for it"]


def test_a_huge_sweep_makes_the_same_hops_on_demand_without_its_file(tmp_path, monkeypatch):
    path = tmp_path / "log.csv"
    sweep = [("pc7", f"pc{at}", NOON + at) for at in range(100, 300)]
    rows = (f"{a},{b},{time},u{time % 7}\n" for a, b, time in LOG + sweep)
    path.write_text("src,dst,time,user\n" + "".join(rows))
    [(listed,)] = findings(path).values()
    monkeypatch.setattr("treefind.trees.logs.hops._LISTED_HOPS", 10)
    [(huge,)] = findings(path).values()
    path.unlink()
    assert not isinstance(huge.hops, tuple)
    assert huge.hops[-1].fields == listed.hops[-1].fields != {}
    assert pickle.loads(pickle.dumps(huge)) == huge == listed
    assert hash(huge) == hash(listed)


def test_each_hop_is_told_with_its_row(tmp_path):
    rows = by_time(LOG + chain([10, 80, 150, 220, 290, 360]))
    frame = pd.DataFrame(rows, columns=["src", "dst", "ts"])
    frame.assign(user="<b>\x1b" + frame.src, port=22).to_csv(
        log := tmp_path / "log.csv", index=False
    )
    line = rows.index(("pc80", "pc150", NOON + 90)) + 2

    def run(*flags, source=log, stdin=None):
        arguments = ["scan", source, "--window", "1d", "--detected-only", *flags]
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin).stdout

    [found] = json.loads(run("--json"))["findings"]
    hop = found["hops"][1]
    assert (hop["source"], hop["target"], hop["time"]) == ("pc80", "pc150", "2024-01-26T12:01:30Z")
    assert (hop["file"], hop["line"]) == (str(log), line)
    assert hop["fields"] == {"user": "<b>\x1bpc80", "port": "22"}
    assert hop["reasons"][:2] == ["first contact between these two", "90 s after pc80 was reached"]
    [piped] = json.loads(run("--json", source="-", stdin=log.read_text()))["findings"]
    assert piped["hops"][1] == hop | {"file": "standard input"}

    printed = run("--report", tmp_path / "report.html")
    assert "pc80 -> pc150" in printed
    assert f"log.csv:{line}" in printed
    assert "\x1b" not in printed
    page = (tmp_path / "report.html").read_text()
    assert "90 s after pc80 was reached" in page
    assert "<b>" not in page
    run("--output", tmp_path / "windows.csv")
    assert json.loads(pd.read_csv(tmp_path / "windows.csv").findings[0]) == [found]


def test_only_a_new_finding_gives_status_1(tmp_path):
    flags = ["scan", "-", "--window", "1d", "--exit-code", "--state", str(tmp_path / "state")]
    first = text(by_time(LOG + attack(31)[1]))
    assert CliRunner().invoke(main, flags, input=first).exit_code == 1
    again = CliRunner().invoke(main, flags, input=text(attack(32)[1]))
    assert (again.exit_code, "seen before" in again.stdout) == (0, True)


def test_a_provisional_finding_gives_status_1_once_and_a_quiet_run_0(tmp_path):
    log, files = tmp_path / "log.csv", ["--state", tmp_path / "s", "--report", tmp_path / "r.html"]
    flags = list(map(str, ["scan", log, "--window", "1d", "--exit-code", *files]))
    statuses = []
    for rows in (LOG + attack(31)[1], [("pc1", "srv1", START + 32 * DAY - 1)], []):
        log.write_text(text(rows))
        statuses.append(CliRunner().invoke(main, flags).exit_code)
    assert statuses == [1, 0, 0]
