"""The tests of some shapes on one graph under one null, adjusted for their number."""

from __future__ import annotations

import math
import sys
from dataclasses import replace

from treefind.model.graph import Graph
from treefind.model.requests import TreeRequest
from treefind.model.shapes import CONNECTED, Shape
from treefind.nulls.protocol import Evidence, Null, SharesWork
from treefind.results.trees import named_copy
from treefind.results.verdicts import ShapeTest, Status, p_value_of
from treefind.runtime.caching import cached_property
from treefind.runtime.progress import as_steps


class Trial:
    """`evidence` and `tests` have an entry for each shape, and are computed on first use."""

    def __init__(self, graph: Graph, request: TreeRequest, null: Null) -> None:
        self.graph, self.request, self.null = graph, request, null

    @cached_property
    def evidence(self) -> list[Evidence]:
        shapes = self.request.shapes
        if isinstance(self.null, SharesWork):
            self.null.search(shapes)
        evidence = list(map(self.null.test, as_steps("Testing shapes", shapes)))
        if any(shape.kind == CONNECTED.kind for shape in shapes):
            return evidence
        return list(map(self._or_any_large_tree, shapes, evidence))

    @cached_property
    def tests(self) -> list[ShapeTest]:
        return list(map(self._judged, self.request.shapes, self.evidence))

    @property
    def is_in_doubt(self) -> bool:
        return any(map(self._doubt, self.evidence))

    def by_strength(self) -> list[int]:
        """The places of the tests, from the one that best explains the graph."""
        return sorted(range(len(self.evidence)), key=lambda at: -strength(self.evidence[at]))

    def _or_any_large_tree(self, shape: Shape, evidence: Evidence) -> Evidence:
        """A shape that has no test of its own here may be large enough to show in the degrees."""
        falls_short = evidence.found is not None and evidence.found.size < (shape.size or 0)
        if evidence.ln_p is not None or falls_short:
            return evidence
        if (
            general := self.null.test(CONNECTED.sized(shape.size))
        ).ln_p is None or general.found is not None:
            return evidence
        note = f"{evidence.note}; tried as any large tree instead: {general.note}"
        return replace(general, found=evidence.found, note=note, conclusive=False)

    def _adjusted(self, ln_p: float) -> tuple[float, Status]:
        tried = sum(evidence.ln_p is not None for evidence in self.evidence)
        ln_p = min(ln_p + math.log(tried), 0.0)
        return ln_p, Status.of(ln_p, math.log(self.request.alpha))

    def _doubt(self, evidence: Evidence) -> str | None:
        """The reason for it, if it would have been a finding."""
        doubt = evidence.doubt
        return doubt.reason if doubt and self._adjusted(doubt.ln_p)[1].detected else None

    def _judged(self, shape: Shape, evidence: Evidence) -> ShapeTest:
        ln_p, status, note = evidence.ln_p, evidence.status, evidence.note
        if ln_p is not None:
            ln_p, status = self._adjusted(ln_p)
        if status is Status.CLEAR and ((doubt := self._doubt(evidence)) or not evidence.conclusive):
            ln_p, status, note = None, Status.UNDECIDED, f"{note}; {doubt}" if doubt else note
        found = shape.sized(evidence.found.size if evidence.found else None)
        nodes, edges = named_copy(self.graph, evidence.found)
        return evidence.make_test(
            shape=shape.kind,
            status=status,
            p_value=None if ln_p is None else p_value_of(ln_p),
            ln_p_value=None if ln_p is None else max(ln_p, -sys.float_info.max),
            size=found.size,
            arity=found.arity,
            height=found.height,
            nodes=nodes,
            edges=edges,
            note=f"{status}: " * (status is Status.UNDECIDED) + note,
        )


def strength(evidence: Evidence) -> float:
    if evidence.ln_p is None:
        return -math.inf
    return -evidence.ln_p if evidence.strength is None else evidence.strength
