"""Reads logs, which are tables of edges with a column of times, and cuts them into windows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from treefind import _core
from treefind.errors import InputError, ParameterError
from treefind.io.options import ReadOptions, check_one_stdin, is_stdin
from treefind.io.read.clocks import make_clock, refuse_steps, sample_times
from treefind.io.read.parsed import is_frame, library_of
from treefind.io.read.placeholders import placeholder_doubt, refuse_placeholders
from treefind.io.read.tables import Plan, plan_json_lines, plan_table
from treefind.io.read.tallies import Tally, account_for, left_out, skipped
from treefind.io.sniff.columns import Columns
from treefind.io.sniff.formats import find_format
from treefind.io.source import Row, Source, is_file, opened
from treefind.model.graph import Graph, Reading
from treefind.model.lazy import Lazy
from treefind.model.names import lookalike_notes
from treefind.model.text import counted, some
from treefind.model.times import Cut, LogRow, Place
from treefind.runtime.progress import as_steps, hiding_progress, progress

NOT_FOR_LOGS = (
    *("layer_column", "layers", "nodes", "node_list", "covariates", "categorical"),
    *("weight", "unweighted"),
)

Events = tuple[_core.Names, _core.EdgeTable]


@dataclass(frozen=True)
class Cutting:
    """How logs are cut into windows. Lengths are in microseconds."""

    window: int
    step: int
    grace: int


class _Origin(NamedTuple):
    """One log. `fields` takes a row's line and its text. The columns `used` have a role."""

    file: str | None
    fields: Callable[[int, bytes], dict[str, str]]
    used: list[str]
    reread: Callable[[Sequence[int]], list[bytes]] | None = None
    """Gives the texts of some lines, where the rows have not kept them."""

    def place(self, line: int, text: bytes) -> Place:
        fields = self.fields(line, text).items()
        return Place(self.file, line, {k: v for k, v in fields if k not in self.used})


@dataclass
class Logs:
    """The windows of some logs, and the way back from a window's row to its line.

    A lone `-` is read as it arrives. `readings` and `notes` say how the logs were read.
    """

    cutting: Cutting
    time_format: str | None
    options: ReadOptions
    windows: _core.Windows = field(init=False)
    readings: list[Reading] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _origins: list[_Origin] = field(default_factory=list)
    _times: list[str] = field(default_factory=list)
    _saved_rows: list[LogRow] = field(default_factory=list)

    def open(self, logs: list[Any], may_be_empty: bool) -> None:
        options = self.options
        if given := [name for name in NOT_FOR_LOGS if getattr(options, name)]:
            raise ParameterError(f"a log is read without `{given[0]}`: leave it out")
        check_one_stdin(*logs, options.ignore_nodes)
        is_live = len(logs) == 1 and is_stdin(logs[0])
        with hiding_progress(is_live), progress("Reading"):
            steps = as_steps("Reading files", logs)
            read = [events for log in steps if (events := self._read(log, is_live))]
        self._refuse_doubts(read)
        if hasattr(self, "windows"):
            return
        names = read[0][0] if len(read) == 1 else _core.Names.union([names for names, _ in read])
        if not (names or may_be_empty):
            skips = [note for note in self.notes if note.startswith("skipped")]
            raise InputError("; ".join(["the log is empty, or holds no edges", *skips]))
        self.notes += lookalike_notes(names)
        ignored = self._start(names)
        if unknown := ignored.without(names):
            count = counted(len(unknown), "name")
            self.notes.append(f"the log lacks {count} of `ignore_nodes`: {some(unknown.all())}")
        self.windows.load(read, names)

    def resume(self, start: int, rows: list[LogRow]) -> None:
        """Go on from an earlier run, whose windows from `start` on hold these rows."""
        import numpy as np

        self._saved_rows = rows
        pairs = _core.Pairs.from_names([end for row in rows for end in row[:2]])
        times, is_directed = np.array([row.time for row in rows], np.int64), self.is_directed
        self.windows.resume(
            start, *pairs.log(is_directed, times, len(self._origins), np.arange(len(rows)))
        )

    @property
    def is_directed(self) -> bool:
        return self.options.is_directed(True)

    def cuts(self, tell: Callable[[str], None]) -> Iterator[tuple[Cut, Graph]]:
        """Each window as it closes, with its graph.

        What a stream leaves out is told as it happens.
        """
        told, late_rows = [0] * 5, 0
        while True:
            try:
                cut = self.windows.next()
            except InputError as error:  # only a stream is still being read
                raise InputError(f"standard input: {error}") from None
            if tally := self.windows.tally():
                counts = [tally["bad_rows"], tally["rows_without_node"], *self.windows.odd_rows]
                for note in _stream_notes(
                    [a - b for a, b in zip(counts, told, strict=True)], tally
                ):
                    tell(note)
                told = counts
            if cut is not None:
                start, is_tile, is_step, is_new, built = cut
                late = self.windows.odd_rows[0] - late_rows if is_step else 0
                late_rows += late
                graph = Graph.built(built, lists_isolated=False)
                if tally and (doubt := placeholder_doubt(graph.name_set, graph.core, self.options)):
                    tell(doubt)
                yield Cut(start, is_tile, is_step, is_new, late), graph
            elif self.windows.has_ended:
                return

    def places(self, table: _core.EdgeTable, rows: Sequence[int]) -> Sequence[Place]:
        """Where these rows of a window's table stand. A file is read again now for their texts."""
        files, lines, texts = table.places(rows)
        by_line = sorted(range(len(rows)), key=lines.__getitem__)
        for number, group in groupby(sorted(by_line, key=files.__getitem__), files.__getitem__):
            if number < len(self._origins) and (reread := self._origins[number].reread):
                own = list(group)
                for at, text in zip(own, reread([lines[at] for at in own]), strict=True):
                    texts[at] = text

        def place(at: int) -> Place:
            if files[at] == len(self._origins):
                return Place(*self._saved_rows[lines[at]][3:])
            return self._origins[files[at]].place(lines[at], texts[at])

        return Lazy(place, len(rows))

    def unended(self, rows: Sequence[LogRow]) -> dict[int, str]:
        """By their places among `rows`, the texts of those that may be half written."""
        last = {row.file: at for at, row in sorted(enumerate(rows), key=lambda pair: pair[1].line)}
        texts = {at: self._text(rows[at]) for at in last.values()}
        return {at: text for at, text in texts.items() if text[-1:] not in "\r\n"}

    def has_grown(self, row: LogRow, text: str) -> bool:
        """Whether the line of an `unended` row now goes on."""
        now = self._text(row).rstrip("\r\n")
        return now != text and now.startswith(text)

    def _text(self, row: LogRow) -> str:
        readers = (origin.reread for origin in self._origins if origin.file == row.file)
        reread = next(readers, None)
        return reread([row.line])[0].decode(errors="replace") if reread else ""

    def _start(self, names: _core.Names, is_live: bool = False) -> _core.Names:
        """Make the windows, and return the nodes to ignore. `names` are some of the log's."""
        ignored = _core.Names([])
        if (given := self.options.ignore_nodes) is not None:
            from treefind.io.read.node_lists import read_node_list

            listed = read_node_list(given, Graph([]).with_nodes(names), self.options)
            # A stream may yet show that the header was a name.
            titles = [listed.title] if listed.title and is_live else []
            ignored = _core.Names(listed.names + titles)
        self.windows = _core.Windows(self.cutting.window, self.cutting.step, ignored)
        return ignored

    def _read(self, log: Any, is_live: bool) -> Events | None:
        if not is_file(log):
            return self._read_object(log)
        with opened(log, self.options.encoding, is_live, self.options.sheet) as source:
            if not source.head.strip():  # as a log is that has just been rotated
                self.notes.append(f"{source.name} is empty")
                return None
            kind = find_format(source, self.options.format)
            if kind == "parquet":
                from treefind.io.read.parquet import ParquetTable

                table = ParquetTable(source, self.options, timed=True)
                self.readings.append(table.reading)
                return self._read_frame(table.frame, table.columns, source.name, table.fields)
            if kind == "json":
                from treefind.io.read.json_tables import as_table

                kind = as_table(source) or kind
            if kind not in ("table", "jsonl"):
                raise InputError(
                    f"is in the format {kind}, which has no column of times: a log is a table, "
                    "JSON Lines or Parquet"
                )
            plan = (plan_table if kind == "table" else plan_json_lines)(source, self.options, True)
            self.notes += plan.notes
            self.readings.append(plan.reading(source))
            if not is_live or source.origin:
                return self._read_text(source, plan)
            self._follow(source, plan)
            return None

    def _read_text(self, source: Source, plan: Plan) -> Events:
        layout = plan.full_layout(self.options, is_directed=True)
        clock = self._clock(plan.rows, plan.columns)
        names, table, tally, rows = source.core.events(layout, clock, len(self._origins))
        self.notes += account_for(tally, layout["skips_bad_rows"])
        self._add_text(source, plan, rows.rows, lambda: tally)
        return names, table

    def _follow(self, source: Source, plan: Plan) -> None:
        ends = plan.columns.source, plan.columns.target
        pairs = [[cells[at] for at in ends] for _, cells in plan.rows if len(cells) > max(ends)]
        unset = set(self.options.missing_marks("-")) | {""}
        first = Graph([pair for pair in pairs if unset.isdisjoint(pair)])
        refuse_placeholders(first.name_set, first.core, self.options)
        self._start(first.name_set, is_live=True)
        layout = plan.full_layout(self.options, is_directed=True, skips_bad_rows=True)
        clock = self._clock(plan.rows, plan.columns)
        if self._times and not any(time is not None for time in clock.read(self._times)):
            raise InputError(clock.complaint(self._times[0]))
        self.windows.follow(source.core, layout, clock, self.cutting.grace)
        self._add_text(source, plan, None, self.windows.tally)

    def _add_text(
        self,
        source: Source,
        plan: Plan,
        reread: Callable[[Sequence[int]], list[bytes]] | None,
        tally: Callable[[], Any],
    ) -> None:
        def fields(line: int, text: bytes) -> dict[str, str]:
            headers = [header for at, header in tally()["declared_headers"] if at < line]
            return plan.fields(text, headers[-1] if headers else None)

        self._origins.append(_Origin(source.name, fields, plan.columns.names(plan.header), reread))

    def _read_object(self, log: Any) -> Events:
        from treefind.io.read import frames

        if is_frame(log):
            frame = frames.Frame.of(log)
            return self._read_frame(frame, frame.choose(self.options, True), None, frame.fields)
        if not isinstance(log, Iterable) or library_of(log):
            raise InputError(
                f"cannot take a {type(log).__name__} as a log: pass a path, a data frame, or "
                "triples of two names and a time"
            )
        self._origins.append(_Origin(None, lambda *_: {}, []))
        return frames.triples_log(log, self.time_format, len(self._origins) - 1, self.options)

    def _read_frame(
        self,
        frame: Any,
        columns: Columns,
        file: str | None,
        fields: Callable[[int], dict[str, str]],
    ) -> Events:
        from treefind.io.read.frames import read_events

        clock, number = self._clock(frame.sample, columns), len(self._origins)
        used = columns.names(frame.header)
        self._origins.append(_Origin(file, lambda line, _: fields(line - 1), used))
        return read_events(frame, columns, clock, number, self.options, self.notes)

    def _clock(self, rows: list[Row], columns: Columns) -> _core.Clock:
        self._times = sample_times(rows, columns.time) or self._times
        return make_clock(self._times, self.time_format)

    def _refuse_doubts(self, read: list[Events]) -> None:
        """What shows only in all the rows together. Those of a stream are never all `read`."""
        for names, table in read:
            refuse_placeholders(names, table, self.options)
        spans = [time for _, table in read for time in table.time_span() or ()]
        if self.time_format is None:
            span = (min(spans), max(spans)) if spans else None
            refuse_steps(self._times, span, self.cutting.window)


def _stream_notes(counts: list[int], tally: Tally) -> Iterator[str]:
    bad, without_node, late, early, dropped = counts
    if bad:
        yield skipped(bad, tally)
    yield from left_out(without_node)
    if late:
        yield f"left out {counted(late, 'late row')}, whose window had closed"
    if early:
        yield f"{counted(early, 'row')} came well ahead of the others, and will count in due time"
    if dropped:
        yield f"left out {counted(dropped, 'row')} from the far future"
