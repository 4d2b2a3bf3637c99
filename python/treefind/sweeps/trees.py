"""Plants paths, stars and trees in a user's graph or in G(n, λ/n), and looks for them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, takewhile
from typing import Any

from treefind import _core
from treefind.api.baselines import as_past
from treefind.api.detection import detect
from treefind.api.sampling import plant, sample_planted
from treefind.api.scoring import overlap
from treefind.errors import ParameterError
from treefind.model.checks import whole_number
from treefind.model.graph import Graph
from treefind.model.requests import Settings, TreeRequest
from treefind.model.shapes import (
    DEFAULT_ARITIES,
    MAX_SIZE,
    Shape,
    named_shapes,
    one_shape,
    requested_shapes,
    tree_size,
)
from treefind.nulls.fitted.null import FittedNull
from treefind.nulls.fitted.planted import PlantedNull
from treefind.nulls.history.model import Past
from treefind.results.detection import Detection
from treefind.results.power import Outcome, Point
from treefind.results.samples import Truth
from treefind.results.verdicts import Edges, ShapeTest, Status, no_verdict
from treefind.stats.limits import critical_mean_degree
from treefind.sweeps.experiment import Plan
from treefind.trees.trials import Trial

_STEPS = (10, 12, 14, 16, 18, 20, 25, 30, 35, 40, 50, 60, 70, 80)
_SHARES_OF_CRITICAL = (0.2, 0.35, 0.5, 0.65, 0.8, 0.95, 1.1, 1.3, 1.6, 2)
_LARGEST_GRID_STAR = 30
_BYTES_PER_ITEM = 300


@dataclass(frozen=True)
class TreeSweep:
    """The shapes as the user named them, and the other options of `detect` in `search`."""

    kinds: list[str]
    sizes: list[int]
    arity: int | None
    heights: list[int]
    pattern: Graph | None
    known_size: bool
    search: dict[str, Any]

    def options(self, size: int | None) -> dict[str, Any]:
        """What `detect` is told, of a plant of this size."""
        kinds = self.kinds or (["tree"] if self.heights else [])
        size = size if self.known_size and self.pattern is None else None
        named = {"shape": kinds or None, "arity": self.arity, "pattern": self.pattern}
        return {**named, "size": size, **self.search}

    def ladders(self, room: int, is_coarse: bool = False) -> list[list[Shape]]:
        """For each kind of plant, its sizes in ascending order. `room` counts the nodes to hand."""
        if self.pattern is not None and (self.sizes or self.heights):
            raise ParameterError("`pattern` fixes the tree: leave out `size` and `height`")
        if self.sizes and self.heights:
            raise ParameterError("`size` and `height` each give the sizes: give one of them")
        arity, kinds = self.arity or DEFAULT_ARITIES[0], dict[str, list[Shape]]()
        if "tree" in self.kinds and self.sizes:
            arity = one_shape("tree", self.sizes[0], self.arity).arity or arity
        asked: list[tuple[int | None, int | None]] = [(size, None) for size in self.sizes]
        asked += [(None, height) for height in self.heights]
        for size, height in asked or [(None, None)]:
            for shape in self._shapes(size, arity, height):
                ladder = [shape] if shape.size else _ladder(shape, room, is_coarse)
                kinds.setdefault(shape.kind, []).extend(ladder)
        ladders = [
            sorted(set(ladder), key=lambda s: s.size or 0) for ladder in kinds.values() if ladder
        ]
        if not ladders or any((ladder[-1].size or 0) > room for ladder in ladders):
            raise ParameterError(f"the plant does not fit in {room} nodes: choose a smaller one")
        return ladders

    def _shapes(self, size: int | None, arity: int, height: int | None) -> list[Shape]:
        is_named = "tree" in self.kinds and self.pattern is None
        shapes = named_shapes(
            self.kinds, size, arity if is_named else self.arity, height, self.pattern
        )
        wanted = (shape for shape in shapes if shape.kind != "connected" or self.kinds)
        return [shape for shape in wanted if shape.arity in (None, arity)]

    def shape_options(self, point: Point) -> dict[str, Any]:
        """What `plant` is told."""
        if point.shape == "pattern":
            return {"pattern": self.pattern}
        return {"shape": point.shape, "size": point.size, "arity": point.arity}

    def identity(self) -> dict[str, Any]:
        return {**self.options(None), "known_size": self.known_size}


@dataclass(frozen=True)
class _InGraph:
    """`seed` is that of the search without a plant."""

    request: TreeSweep
    graph: Graph
    baseline: list[Graph]
    placement: str
    seed: int

    @cached_property
    def host(self) -> Graph:
        """A plant may take any node that was ever seen."""
        if not self.baseline:
            return self.graph
        return self.graph.on(
            _core.Names.union([graph.name_set for graph in (self.graph, *self.baseline)])
        )

    @cached_property
    def past(self) -> Past | None:
        return as_past(self.baseline, self.graph, self.seed, {})

    @cached_property
    def before(self) -> Detection:
        return detect(
            self.graph,
            **self.request.options(None),
            max_findings=1,
            baseline=self.past,
            seed=self.seed,
        )

    @cached_property
    def fitted(self) -> _core.Host:
        return _core.Host(self.graph.core, self.seed)

    def __getstate__(self) -> dict[str, Any]:
        # These do not pickle, so each worker makes its own.
        return {name: value for name, value in vars(self).items() if name not in ("past", "fitted")}

    def outcome(self, point: Point, seed: int) -> Outcome:
        shape = self.request.shape_options(point)
        graph, truth = plant(self.host, **shape, placement=self.placement, seed=seed)
        if self.baseline:
            graph = graph.on(_core.Names.union([self.graph.name_set, _core.Names(truth.nodes)]))
        if self.before.null == FittedNull.name and self._tried and self.request.pattern is None:
            return self._by_own_test(graph, truth, point, seed)
        options = self.request.options(point.size)
        report = detect(graph, **options, max_findings=1, baseline=self.past, seed=seed)
        return _outcome(report, truth, self.before.tests)

    @property
    def _tried(self) -> int:
        return sum(test.p_value is not None for test in self.before.tests)

    def _by_own_test(self, graph: Graph, truth: Truth, point: Point, seed: int) -> Outcome:
        """The slow searches for other shapes are left out, but their share of alpha is not."""
        options, settings = self.request.options(point.size), Settings(seed)
        shapes = requested_shapes(point.shape, options["size"], point.arity)
        request = TreeRequest(shapes, FittedNull.name, options["alpha"] / self._tried, settings)
        null = PlantedNull(graph, settings, self.fitted, self.placement)
        (test,) = Trial(graph, request, null).tests
        if _is_new(test, self.before.tests, truth):
            return overlap(test, truth)
        return Status.UNTESTED if test.status is Status.UNTESTED else None

    def identity(self) -> dict[str, Any]:
        graphs = {"graph": self.graph, "baseline": self.baseline or None}
        return {**self.request.identity(), **graphs, "placement": self.placement}


@dataclass(frozen=True)
class _InModel:
    request: TreeSweep
    nodes: int

    def outcome(self, point: Point, seed: int) -> Outcome:
        shape = self.request.shape_options(point)
        planted = sample_planted(self.nodes, point.mean_degree or 0, **shape, seed=seed)
        report = detect(
            planted.graph, **self.request.options(point.size), max_findings=1, seed=seed
        )
        return _outcome(report, planted.truth, ())

    def identity(self) -> dict[str, Any]:
        return {**self.request.identity(), "nodes": self.nodes}


def plan_in_graph(
    request: TreeSweep, graph: Graph, baseline: list[Graph], placement: str, seed: int
) -> Plan:
    experiment = _InGraph(request, graph, baseline, placement, seed)
    host = experiment.host
    isolated = _core.degree_counts(host.core)[0] if placement == "degree" else 0
    ladders, before = request.ladders(host.nodes - isolated), experiment.before
    note = ""
    if shown := [test.label for test in before.tests if test.detected]:
        note = (
            f"the graph shows a finding without any plant ({', '.join(shown)}), so a plant counts "
            "only where the copy found is the plant"
        )
    elif before.detected is None:
        why = next(test.note for test in before.tests if test.status is before.status)
        note = f"without a plant, {no_verdict(before.status)} ({why})"
    return Plan(
        experiment,
        curves=[_curve(ladder, None) for ladder in ladders],
        every_point=bool(request.sizes or request.heights or request.pattern),
        nodes=graph.nodes,
        null=before.null,
        bytes_each=_BYTES_PER_ITEM * (graph.nodes + graph.edges),
        note=note,
    )


def plan_in_model(request: TreeSweep, nodes: int, mean_degrees: Sequence[float]) -> Plan:
    """One mean degree gets a search for the limit. Several, or by default ten, get a grid."""
    nodes = whole_number("nodes", nodes, 3, _core.MAX_NODES)
    if wrong := [degree for degree in mean_degrees if not 0 < degree < nodes]:
        raise ParameterError(f"`mean_degree` must be above 0 and below {nodes}, not {wrong[0]}")
    is_grid = len(set(mean_degrees)) != 1
    curves = [
        _curve(ladder, float(degree))
        for ladder in request.ladders(nodes, is_coarse=is_grid)
        for degree in sorted(set(mean_degrees)) or _mean_degrees(ladder[0], nodes)
    ]
    edges = nodes * max(curve[0].mean_degree or 0 for curve in curves) / 2
    return Plan(
        _InModel(request, nodes),
        curves,
        every_point=is_grid or bool(request.sizes or request.heights or request.pattern),
        nodes=nodes,
        null=request.search["null"],
        bytes_each=_BYTES_PER_ITEM * (nodes + edges),
    )


def _curve(ladder: Iterable[Shape], mean_degree: float | None) -> list[Point]:
    return [Point(shape.kind, shape.size, shape.arity, mean_degree) for shape in ladder]


def _mean_degrees(shape: Shape, nodes: int) -> list[float]:
    """Both sides of the critical one, in round numbers."""
    critical = critical_mean_degree(shape.arity) if shape.arity else 1
    degrees = (float(f"{share * critical:.2g}") for share in _SHARES_OF_CRITICAL)
    return [degree for degree in degrees if degree < nodes]


def _ladder(shape: Shape, room: int, is_coarse: bool) -> list[Shape]:
    """Round sizes, up to a share of the nodes. Only a star can stand out by taking them all."""
    most = min(room if shape.kind == "star" else room // (4 if is_coarse else 2), MAX_SIZE)
    sizes: Iterable[int]
    if shape.arity:
        sizes = (tree_size(shape.arity, height) for height in count(1))
    elif is_coarse and shape.kind != "star":
        sizes = (step * 10**power for power in count() for step in (7, 10, 14, 20, 30, 50))
    else:
        sizes = [*range(3, 10), *(step * 10**power for power in range(8) for step in _STEPS)]
        most = min(most, _LARGEST_GRID_STAR) if is_coarse else most
    return [replace(shape, size=size) for size in takewhile(lambda size: size <= most, sizes)]


def _outcome(report: Detection, truth: Truth, before: Sequence[ShapeTest]) -> Outcome:
    """`before` has the tests without the plant."""
    findings = [test for test in report.tests if _is_new(test, before, truth)]
    if not findings:
        return Status.UNTESTED if report.status is Status.UNTESTED else None
    if (strongest := report.tests[report.strongest or 0]) not in findings:
        return max(overlap(test, truth) for test in findings)
    # In a random graph the copy is one of many, if there is any. Elsewhere it is as good, and free.
    return overlap((report.located or ()) if report.null == "er" else strongest, truth)


def _is_new(test: ShapeTest, earlier: Sequence[ShapeTest], truth: Truth) -> bool:
    """Whether `test` detects the plant, and not what the graph held already."""
    before = next((other for other in earlier if other.label == test.label), None)
    if not test.detected or before is None:
        return bool(test.detected)
    edges = _undirected(test.edges)
    planted, old = (len(edges & _undirected(other.edges)) for other in (truth, before))
    return planted > old if before.detected else planted >= old


def _undirected(edges: Edges) -> set[frozenset[str]]:
    return set(map(frozenset, edges))
