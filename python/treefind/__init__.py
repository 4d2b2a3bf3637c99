"""Find hidden paths, stars and trees in networks.

A name is imported when it is first used, so that the command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treefind._core import __version__ as __version__
    from treefind.description import Info as Info
    from treefind.description import info as info
    from treefind.errors import InputError as InputError
    from treefind.errors import ParameterError as ParameterError
    from treefind.errors import TreefindError as TreefindError
    from treefind.graph import Graph as Graph
    from treefind.inputs import read_graph as read_graph
    from treefind.multilayer import Multilayer as Multilayer
    from treefind.writing.graphs import write_graph as write_graph

# A module must not share its name with a function: importing it would hide the function.
_EXPORTS = {
    "_core": ["__version__"],
    "description": ["Info", "info"],
    "errors": ["InputError", "ParameterError", "TreefindError"],
    "graph": ["Graph"],
    "inputs": ["read_graph"],
    "multilayer": ["Multilayer"],
    "writing.graphs": ["write_graph"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'treefind' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"treefind.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
