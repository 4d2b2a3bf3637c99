"""The fitted null for a replicate of `power`, which knows how its plant was put."""

from __future__ import annotations

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.requests import Settings
from treefind.nulls.fitted.null import FittedNull


class PlantedNull(FittedNull):
    """It updates the fit of the `host`, and tries only the plant's own placement."""

    def __init__(self, graph: Graph, settings: Settings, host: _core.Host, placement: str) -> None:
        super().__init__(graph, settings)
        self._host, self._by_degree = host, placement == "degree"

    def _fit(self) -> _core.WeightedSearch:
        return self._host.search(self._graph.core, self._by_degree, self._seed)
