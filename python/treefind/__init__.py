"""Find hidden paths, stars and trees in networks."""

from treefind._core import __version__
from treefind.errors import InputError, ParameterError, TreefindError
from treefind.graph import Graph

__all__ = ["Graph", "InputError", "ParameterError", "TreefindError", "__version__"]
