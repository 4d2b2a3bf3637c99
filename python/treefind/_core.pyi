from typing import Self, final

import numpy as np
from numpy.typing import NDArray

__version__: str

def swap_threads(threads: int | None) -> int | None: ...

# graph

@final
class Graph:
    def __new__(cls, nodes: int, edges: NDArray[np.uint32]) -> Self: ...
    @property
    def node_count(self) -> int: ...
    @property
    def edge_count(self) -> int: ...
    def edges(self) -> NDArray[np.uint32]: ...
    def degrees(self) -> NDArray[np.uint32]: ...

# trees

@final
class Found:
    @property
    def nodes(self) -> list[int]: ...
    @property
    def parents(self) -> list[int]: ...
