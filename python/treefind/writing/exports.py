"""What every result can be turned into. The methods import what they need when called."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from treefind.graph import Graph
    from treefind.reading.options import PathLike
    from treefind.writing.libraries import Marked
    from treefind.writing.tables import Table

Marks: TypeAlias = tuple[Mapping[str, Mapping[str, Any]], Iterable[tuple[str, str]]]
"""For each attribute its values by node, and the edges of the copy."""


class Tabular(ABC):
    """A result that is a table: by default, one row of its plain values."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def table(self) -> Table:
        from treefind.writing.tables import single_row

        return single_row(self.to_dict())

    def to_pandas(self) -> Any:
        """The result as a frame."""
        from treefind.writing.libraries import optional

        columns, rows = self.table()
        return optional("pandas").DataFrame(rows, columns=columns)

    def _repr_html_(self) -> str:
        from treefind.writing.notebook import result_html

        return result_html(type(self).__name__, self.to_dict(), self.table())


class Located(Tabular):
    """A result that points at nodes and edges of a graph.

    Its methods take `graph` where the result does not keep one, as a `Truth` does not. Without
    any graph, they give the nodes and edges that the result names.
    """

    @abstractmethod
    def marks(self) -> Marks: ...

    def marked(self, graph: Graph | None = None) -> Marked:
        from treefind.writing.libraries import Marked

        return Marked.of(graph or getattr(self, "network", None), *self.marks())

    def to_igraph(self, graph: Graph | None = None) -> Any:
        """An `igraph.Graph` with the result as attributes of its nodes and edges."""
        return self.marked(graph).to_igraph()

    def to_networkx(self, graph: Graph | None = None) -> Any:
        """A `networkx.Graph` with the result as attributes of its nodes and edges."""
        return self.marked(graph).to_networkx()

    def write(self, path: PathLike, graph: Graph | None = None) -> None:
        """Save the result in the format that the extension names: TSV if it names none."""
        from treefind.writing.results import write_result

        write_result(self, path, graph)
