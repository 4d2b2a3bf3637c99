"""`scan` with a saved state: runs in pieces are one unbroken run."""

import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from itertools import pairwise

import pytest
from click.testing import CliRunner
from made_up import DAY, START, attack, by_time, office, text, without_places

import treefind as tf
from treefind.cli import main

ACROSS = [(a, b, time - 3600 - 150) for a, b, time in attack(27, 7, seed=1)[1]]
LOG = by_time(office(30) + attack(23)[1] + attack(28)[1] + ACROSS)


@pytest.fixture
def state(tmp_path):
    return tmp_path / "scan.state"


def scanned(rows, **options):
    return list(tf.scan(rows, **{"window": "1d"} | options))


def latest(windows):
    return list({keys["start"]: keys for keys in map(without_places, windows)}.values())


def pieces(*days):
    limits = [0, *(START + day * DAY for day in days), float("inf")]
    return [[row for row in LOG if a <= row[2] < b] for a, b in pairwise(limits)]


@pytest.mark.parametrize("options", [{}, {"step": "10h"}, {"grace": "30h"}, {"history": 8}])
def test_runs_in_pieces_give_the_verdicts_of_one_run(state, options):
    runs = [scanned(rows, state=state, **options) for rows in pieces(5.5, 23.045, 27, 27.5, 27.6)]
    assert latest(window for run in runs for window in run) == latest(scanned(LOG, **options))
    assert all(run[-1].provisional for run in runs)
    if not options:
        assert [sum(window.provisional for window in run) for run in runs] == [1] * 6
        assert [run[0].start[8:10] for run in runs] == ["01", "06", "24", "28", "28", "28"]


@pytest.mark.parametrize("flags", [[], ["--step", "10h"]])
def test_streams_in_pieces_do_too(state, flags):
    arguments = ["scan", "-", "--window", "1d", "--json", *flags]

    def piped(rows, *more):
        result = CliRunner().invoke(main, [*arguments, *more], input=text(rows))
        return list(map(json.loads, result.stdout.splitlines()))

    parts = pieces(23.045, 27)
    runs = [piped(rows, "--state", state) for rows in (parts[0], parts[0] + parts[1], parts[2])]
    assert latest(window for run in runs for window in run) == latest(piped(LOG))


def test_a_file_fed_again_changes_nothing_and_a_grown_one_adds_its_new_rows(state, tmp_path):
    (log := tmp_path / "log.csv").write_text(text(pieces(23.045)[0]))
    first, saved = scanned(log, state=state), state.read_bytes()
    assert (scanned(log, state=state), state.read_bytes()) == ([], saved)
    log.write_text(text(LOG))
    second = scanned(log, state=state)
    assert [window.to_dict() | {"provisional": False} for window in first[:-1] + second] == [
        window.to_dict() for window in scanned(log)
    ]


def test_a_half_written_line_is_mended_by_the_grown_file(state, tmp_path):
    whole = "ts,src,dst\n" + "".join(f"{time},{a},{b}\n" for a, b, time in LOG[:400])
    (log := tmp_path / "log.csv").write_text(whole[:-3])
    scanned(log, state=state)
    log.write_text(whole)
    assert scanned(log, state=state)[-1].network == scanned(log)[-1].network


def test_a_hop_keeps_its_line_after_its_file_is_gone(state, tmp_path):
    for number, rows in enumerate(pieces(26.9999, 27.0001)):
        (log := tmp_path / f"{number}.csv").write_text(text(rows))
        found = [finding for window in scanned(log, state=state) for finding in window.findings]
        log.unlink()
    first = found[0].hops[0]
    assert (first.file, first.line) == (str(tmp_path / "0.csv"), LOG.index(ACROSS[0]) + 2)


@pytest.mark.parametrize("count", [1, 50])
def test_wrong_dates_do_not_close_the_windows_before_them(state, count):
    early, late = pieces(22)
    scanned(early + [("a", f"b{at}", START + 36_500 * DAY) for at in range(count)], state=state)
    assert latest(scanned(late, state=state)) == latest(scanned(LOG))[22:]


def test_an_accepted_finding_stays_accepted(state):
    early, late = pieces(25)
    [found] = [finding for window in scanned(early, state=state) for finding in window.findings]
    notes = []
    assert scanned([], state=state, accept=[found.id, "0123abcd"], on_note=notes.append) == []
    assert notes == ["no finding has the id '0123abcd', so `accept` did nothing for it"]
    assert [window.start[8:10] for window in scanned(late, state=state) if window.detected] == [
        "28"
    ]


@pytest.mark.parametrize(
    "options", [{"window": "12h"}, {"alpha": 0.05}, {"shape": "path"}, {"directed": False}]
)
def test_other_options_are_refused(state, options):
    scanned(LOG[:400], state=state)
    with pytest.raises(tf.ParameterError, match=f"saved with another `{next(iter(options))}`"):
        scanned(LOG, state=state, **options)


def test_a_damaged_or_newer_file_is_refused_and_kept(state):
    scanned(LOG[:400], state=state)
    whole = state.read_bytes()
    flipped = [
        whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in (60, len(whole) // 2)
    ]
    for content in (b"", b"src,dst\n", whole[:-30], *flipped):
        state.write_bytes(content)
        with pytest.raises(tf.InputError, match="damaged"):
            scanned(LOG, state=state)
        assert state.read_bytes() == content
    with zipfile.ZipFile(state, "w") as archive:
        archive.writestr("treefind-state.json", '{"version": 3}')
    with pytest.raises(tf.InputError, match="upgrade treefind"):
        scanned(LOG, state=state)


def test_a_second_scan_is_refused_until_the_first_has_ended(state):
    first = tf.scan(LOG[:400], window="1d", state=state)
    with pytest.raises(tf.ParameterError, match="another scan"):
        scanned(LOG, state=state)
    list(first)
    assert scanned(LOG[:500], state=state)


def test_a_failure_while_saving_leaves_the_old_file(state, monkeypatch):
    scanned(LOG[:400], state=state)
    saved = state.read_bytes()
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        scanned(LOG[:800], state=state)
    assert state.read_bytes() == saved


def test_a_stream_that_is_stopped_saves_its_open_window(state):
    early, late = pieces(23.045)
    command = [sys.executable, "-m", "treefind", "scan", "-", "--window", "1d", "--state", state]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as child:
        print(text(early), end="", file=child.stdin, flush=True)
        assert [child.stdout.readline() for _ in range(24)][-1].startswith("2024-01-23")
        # The note on this row shows that the scan is waiting for the next.
        print("a,b,noon", file=child.stdin, flush=True)
        assert any("bad row" in note for note in child.stderr)
        child.terminate()
        assert "provisional" in child.stdout.read()
    assert latest(scanned(early + late, state=state)) == latest(scanned(LOG))[23:]


def test_a_state_of_the_first_format_opens(state):
    """The fixture has seen this log up to the middle of its first attack."""
    shutil.copy("fixtures/format-1.state", state)
    runs = [scanned(rows, state=state) for rows in pieces(23.045, 26)[1:]]
    assert latest(runs[0] + runs[1]) == latest(scanned(LOG))[23:]
    found = [window.findings for window in runs[0] + runs[1]]
    assert set(found[0][0].nodes) == set(attack(23)[0])
    assert [[one.seen_before for one in each] for each in found if each] == [
        [False],
        [False],
        [True],
    ]
