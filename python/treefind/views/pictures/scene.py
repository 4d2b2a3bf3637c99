"""A found tree and its neighbourhood, placed in the plane."""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from treefind.model.graph import Graph
from treefind.views.pictures import layouts
from treefind.views.pictures.layouts import Places

MOST_WITH_NEIGHBOURS = 300
MOST_NEIGHBOURS = 5
MOST_BY_FORCES = 1000
_REACH = 0.4
_FAN_STEP = 0.45


@dataclass(frozen=True)
class Scene:
    """`nodes` are those of the finding, which the pairs of `copy` and `others` index.

    `outward` points from each node to where there is room. `neighbours` has a row for each node
    outside the finding that is shown: the place of the one it is joined to, and its own.
    """

    nodes: list[int]
    places: Places
    outward: Places
    copy: NDArray[np.intp]
    others: NDArray[np.intp]
    neighbours: Places
    is_path: bool
    set_apart: int
    """How many nodes stand in rows below the rest."""
    ways: NDArray[np.intp]
    """For each pair of `copy`: 1 if its edge leads only to the second, -1 to the first, else 0."""

    @cached_property
    def spacing(self) -> NDArray[np.float64]:
        return layouts.spacing(self.places)

    @staticmethod
    def of(graph: Graph, copy: Sequence[tuple[int, int]], listed: Mapping[int, float]) -> Scene:
        """`copy` has edges as (parent, child), parents first. `listed` has probabilities."""
        ends = graph.edge_array().T
        links = csr_array((np.ones(graph.edges, bool), tuple(ends)), (graph.nodes,) * 2)
        links = links + links.T
        line = _line(copy)
        parents = {node: node for node in line or [parent for parent, _ in copy[:1]]}
        if not line:
            # The leaves of a star are placed in this order.
            is_star = all(parent == copy[0][0] for parent, _ in copy)
            ranked = sorted(copy, key=lambda edge: -listed.get(edge[1], 0)) if is_star else copy
            parents |= {child: parent for parent, child in ranked}
        if len(line) <= MOST_WITH_NEIGHBOURS:
            _attach(parents, listed, links)
        strays = [node for node in listed if node not in parents]
        nodes = [*parents, *strays]
        index = {node: at for at, node in enumerate(nodes)}
        inside = links[nodes][:, nodes].tocoo()
        pairs = np.column_stack([inside.row, inside.col])[inside.row < inside.col]
        above = [index[parent] for parent in parents.values()]
        if not copy and len(nodes) > MOST_BY_FORCES:
            strays, pairs, places = [], pairs[:0], layouts.disc(len(nodes))
        elif len(nodes) <= MOST_BY_FORCES and 4 * len(strays) > len(nodes):
            line, strays, places = [], [], layouts.by_forces(len(nodes), pairs)
        else:
            places = _along(len(line), above) if line else layouts.radial(above)
            places = np.concatenate([places, _underneath(places, len(strays))])
        copy_edges = {tuple(sorted((index[parent], index[child]))) for parent, child in copy}
        in_copy = np.array([tuple(pair) in copy_edges for pair in pairs.tolist()], bool)
        outward = _outward(places, pairs[in_copy] if copy_edges else pairs, is_path=bool(line))
        neighbours = _neighbours(links, index, places, outward)
        edges = pairs[in_copy], pairs[~in_copy]
        ways = _ways(graph, np.array(nodes)[edges[0]])
        return Scene(nodes, places, outward, *edges, neighbours, bool(line), len(strays), ways)


def _ways(graph: Graph, pairs: NDArray[np.intp]) -> NDArray[np.intp]:
    if not graph.directed:
        return np.zeros(len(pairs), np.intp)
    rows = graph.edge_rows()
    given = set(map(tuple, rows[np.isin(rows, pairs).all(axis=1)].tolist()))
    return np.array([((a, b) in given) - ((b, a) in given) for a, b in pairs.tolist()], np.intp)


def _adjacent(links: Any, node: int) -> list[int]:
    return list(links.indices[links.indptr[node] : links.indptr[node + 1]].tolist())


def _line(copy: Sequence[tuple[int, int]]) -> list[int]:
    """The nodes of the copy from one end to the other, if it is a path."""
    adjacent: dict[int, list[int]] = {}
    for one, other in copy:
        adjacent.setdefault(one, []).append(other)
        adjacent.setdefault(other, []).append(one)
    if not copy or max(map(len, adjacent.values())) > 2:
        return []
    line = [next(node for node, near in adjacent.items() if len(near) == 1)]
    while len(line) < len(adjacent):
        line += [node for node in adjacent[line[-1]] if node not in line[-2:]]
    return line


def _attach(parents: dict[int, int], listed: Mapping[int, float], links: Any) -> None:
    """Hang the listed nodes that are not in the copy on the nearest that are."""
    queue = list(parents)
    for node in queue:
        reached = [
            near for near in _adjacent(links, node) if near in listed and near not in parents
        ]
        parents |= dict.fromkeys(reached, node)
        queue += reached


def _along(length: int, parents: Sequence[int]) -> Places:
    """A path of this length in rows, with the nodes that hang on it between the rows."""
    places = list(layouts.serpentine(length))
    children = [0] * len(parents)
    for parent in parents[length:]:
        step = 0.45 + 0.55j if parent < length else 0.6
        places.append(places[parent] + step * cmath.rect(1, 1.4 * children[parent]))
        children[parent] += 1
    return np.array(places)


def _underneath(places: Places, count: int) -> Places:
    """Rows below the rest, for the nodes that no edge joins to it."""
    step = max(float(np.median(layouts.spacing(places))), np.ptp(places.real) / 80)
    row, column = np.divmod(np.arange(count), int(np.ptp(places.real) / step) + 1)
    corner = places.real.min() + 1j * places.imag.min()
    return np.asarray(corner + step * (column - 1j * (row + 1.5 + count**0.2)))


def _outward(places: Places, pairs: NDArray[np.intp], is_path: bool) -> Places:
    """The middle of the widest gap between a node's edges. Below a path stand the names."""
    angles: list[list[float]] = [[-0.5, -1.6, -2.6] * is_path for _ in places]
    points = places.tolist()
    for one, other in pairs.tolist():
        angles[one].append(cmath.phase(points[other] - points[one]))
        angles[other].append(cmath.phase(points[one] - points[other]))

    def widest(taken_angles: list[float]) -> complex:
        taken_angles = sorted(taken_angles) or [-math.pi / 2]
        gaps = pairwise([*taken_angles, taken_angles[0] + 2 * math.pi])
        start, end = max(gaps, key=lambda gap: gap[1] - gap[0])
        return cmath.rect(1, start + (end - start) / 2)

    return np.array(list(map(widest, angles)))


def _neighbours(links: Any, index: dict[int, int], places: Places, outward: Places) -> Places:
    rows: list[tuple[complex, complex]] = []
    reaches = _REACH * np.minimum(room := layouts.spacing(places), 2 * np.median(room))
    for node, at in index.items() if len(index) <= MOST_WITH_NEIGHBOURS else ():
        outside = (near for near in _adjacent(links, node) if near not in index)
        count = len(list(islice(outside, MOST_NEIGHBOURS)))
        turns = np.exp(1j * _FAN_STEP * (np.arange(count) - (count - 1) / 2))
        rows += [(places[at], places[at] + reaches[at] * outward[at] * turn) for turn in turns]
    return np.array(rows, complex).reshape(-1, 2)
