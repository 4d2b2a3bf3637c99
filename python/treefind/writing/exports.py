"""What every result can be turned into. The methods import what they need when called."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from treefind.extras import require_extra
from treefind.writing.files import PAGES, PICTURES, check_view, replacing

if TYPE_CHECKING:
    from treefind.graph import Graph
    from treefind.pictures.canvas import Picture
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


class Pictured(ABC):
    """A result that can be drawn."""

    @abstractmethod
    def _draw(self) -> Picture: ...

    def plot(self, path: PathLike | None = None) -> Picture:
        """The result as a matplotlib figure, which is also saved if `path` names a file.

        It takes .png, .svg and .pdf, and needs the extra `plot`.
        """
        require_extra("plot")
        if path is None:
            return self._draw()
        kind, picture = check_view(path, PICTURES, _files_read(self)), self._draw()
        with replacing(path) as file:
            file.write(picture.encoded(kind))
        return picture


class Reported(Pictured):
    """A result that can be written as a page."""

    @abstractmethod
    def _page(self, command: str | None) -> str: ...

    def report(self, path: PathLike, command: str | None = None) -> None:
        """Save one self-contained HTML page. It shows `command` as what made the result."""
        check_view(path, PAGES, _files_read(self))
        with replacing(path) as file:
            file.write(self._page(command).encode())


def _files_read(result: object) -> list[str]:
    return [reading.file for reading in getattr(getattr(result, "network", result), "readings", ())]
