"""Find hidden paths, stars, trees and communities in networks.

A name is imported when it is first used, so that the command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treefind import decorated as decorated
    from treefind._core import __version__ as __version__
    from treefind.community_results import Communities as Communities
    from treefind.counting import Copies as Copies
    from treefind.counting import count_copies as count_copies
    from treefind.cycles import count_cycles as count_cycles
    from treefind.decorated.counting import count_decorated as count_decorated
    from treefind.decorated.model import MultilayerModel as MultilayerModel
    from treefind.decorated.sampling import sample_multilayer as sample_multilayer
    from treefind.decorated.threshold import threshold_communities as threshold_communities
    from treefind.description import Info as Info
    from treefind.description import info as info
    from treefind.detection import detect as detect
    from treefind.detection import reconstruct as reconstruct
    from treefind.errors import InputError as InputError
    from treefind.errors import ParameterError as ParameterError
    from treefind.errors import TreefindError as TreefindError
    from treefind.graph import Graph as Graph
    from treefind.inputs import read_graph as read_graph
    from treefind.multilayer import Multilayer as Multilayer
    from treefind.results import Detection as Detection
    from treefind.results import Reconstruction as Reconstruction
    from treefind.sampling import Planted as Planted
    from treefind.sampling import Truth as Truth
    from treefind.sampling import plant as plant
    from treefind.sampling import sample_planted as sample_planted
    from treefind.scanning import Scan as Scan
    from treefind.scanning import Window as Window
    from treefind.scanning import scan as scan
    from treefind.scoring import overlap as overlap
    from treefind.sweeps.power import power as power
    from treefind.sweeps.results import Power as Power
    from treefind.thresholds import threshold_path as threshold_path
    from treefind.thresholds import threshold_star as threshold_star
    from treefind.thresholds import threshold_tree as threshold_tree
    from treefind.timelines import Timeline as Timeline
    from treefind.writing.graphs import write_graph as write_graph

# A module must not share its name with a function: importing it would hide the function.
_EXPORTS = {
    "_core": ["__version__"],
    "community_results": ["Communities"],
    "counting": ["Copies", "count_copies"],
    "cycles": ["count_cycles"],
    "decorated.counting": ["count_decorated"],
    "decorated.model": ["MultilayerModel"],
    "decorated.sampling": ["sample_multilayer"],
    "decorated.threshold": ["threshold_communities"],
    "description": ["Info", "info"],
    "detection": ["detect", "reconstruct"],
    "errors": ["InputError", "ParameterError", "TreefindError"],
    "graph": ["Graph"],
    "inputs": ["read_graph"],
    "multilayer": ["Multilayer"],
    "results": ["Detection", "Reconstruction"],
    "sampling": ["Planted", "Truth", "plant", "sample_planted"],
    "scanning": ["Scan", "Window", "scan"],
    "scoring": ["overlap"],
    "sweeps.power": ["power"],
    "sweeps.results": ["Power"],
    "thresholds": ["threshold_path", "threshold_star", "threshold_tree"],
    "timelines": ["Timeline"],
    "writing.graphs": ["write_graph"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "decorated":
        return import_module("treefind.decorated")
    if name not in _MODULES:
        raise AttributeError(f"module 'treefind' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"treefind.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
