"""What a network holds, and the model that it keeps. Results need only this; `Network` adds the questions."""

from __future__ import annotations

import os
import threading
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _core
from ._options import FilePath, Parameters, Record, Search, values_of

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


@dataclass
class Origin:
    """How a network was made."""

    report: str = ""
    inputs: list[str] = field(default_factory=list)
    parameters: Parameters = field(default_factory=list)
    largest_weights: list[float] = field(default_factory=list)
    names: _core.NameMap = field(default_factory=_core.NameMap)


class KeptModel:
    """The last model that was asked for, since a model is large. Threads take turns at it."""

    def __init__(self) -> None:
        self.process = os.getpid()
        self.lock = threading.RLock()
        self.is_in_use = False
        self.options: dict[str, Any] | None = None
        self.model: _core.Model


class NetworkData:
    def __init__(
        self, engine: _core.Network, origin: Origin, labels: Mapping[str, Hashable] | None = None
    ) -> None:
        self._engine = engine
        self._origin = origin
        self._labels = labels or {}  # The user's own objects for nodes, in the user's order, by their names.
        self._kept = KeptModel()

    @cached_property
    def nodes(self) -> NDArray[Any]:
        """Every node, with or without an edge: in the order of a matrix or a graph, and otherwise by name."""
        import numpy as np

        names = self._engine.node_names
        nodes = np.empty(len(names), object)
        nodes[self._positions] = np.fromiter((self._labels.get(name, name) for name in names), object)
        nodes.flags.writeable = False
        return nodes

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        """The edges at each of `nodes`, summed over layers."""
        import numpy as np

        degrees = np.empty(len(self._positions), np.int64)
        degrees[self._positions] = np.diff(self._engine.state_arcs[self._engine.node_states])
        degrees.flags.writeable = False
        return degrees

    @cached_property
    def types(self) -> NDArray[Any] | None:
        """The type of each of `nodes`, if they have types."""
        import numpy as np

        if not self._engine.type_names:
            return None
        types = np.empty(len(self._positions), object)
        types[self._positions] = np.array(self._engine.type_names, object)[self._engine.node_type]
        types.flags.writeable = False
        return types

    @property
    def layers(self) -> list[str]:
        """The layers' names."""
        return self._engine.layer_names

    @property
    def node_count(self) -> int:
        """Nodes that have an edge."""
        return self._engine.node_count

    @property
    def edge_count(self) -> int:
        """Edges, summed over layers."""
        return self._engine.edge_count

    @property
    def info(self) -> str:
        """How it was read and what was dropped, as `stratawalk info` says it."""
        return _core.with_keywords(self._origin.report) or repr(self)

    def to_pandas(self) -> pd.DataFrame:
        """A row for each edge: `source`, `target`, `weight` on the input's scale, and `layer`."""
        import numpy as np
        import pandas as pd

        engine = self._engine
        arcs = np.diff(engine.state_arcs)
        source = np.repeat(np.repeat(np.arange(len(self.nodes)), np.diff(engine.node_states)), arcs)
        once = np.frombuffer(engine.listed_arcs(), bool)
        shares = engine.arc_flow if len(engine.arc_flow) else engine.arc_weight
        layer = np.repeat(engine.state_layer, arcs)[once]
        largest = np.array(self._origin.largest_weights or [1.0] * len(self.layers))
        return pd.DataFrame(
            {
                "source": self._index.take(self._positions[source[once]]),
                "target": self._index.take(self._positions[engine.arc_target[once]]),
                "weight": largest[layer] * (shares[once] if len(shares) else 1),
                "layer": pd.Index(self.layers).take(layer),
            }
        )

    def write(self, path: FilePath) -> None:
        """Writes the edge list that `stratawalk convert` writes: CSV for a `.csv` file, and otherwise TSV."""
        output = Record("convert", self._origin.inputs, []).output(path)
        _core.write_edge_list(self._engine, self._origin.largest_weights, output)

    def __contains__(self, node: object) -> bool:
        return self._engine.has_node(str(node))

    def __repr__(self) -> str:
        layers = ", ".join(self.layers[:8]) + (", ..." if len(self.layers) > 8 else "")
        return f"<Network: {self.node_count} nodes, {self.edge_count} edges, layers {layers}>"

    @cached_property
    def _positions(self) -> NDArray[np.int32]:
        """Where each of the engine's nodes, which are in order of name, stands in `nodes`."""
        import numpy as np

        if not self._labels:
            return np.arange(len(self._engine.node_states) - 1, dtype=np.int32)
        given = {name: position for position, name in enumerate(self._labels)}
        order = np.argsort([given.get(name, len(given)) for name in self._engine.node_names], kind="stable")
        return np.argsort(order).astype(np.int32)

    def _positions_of(self, nodes: NDArray[np.int32]) -> NDArray[np.int32]:
        if not self._labels:
            return nodes
        positions = self._positions[nodes]
        positions.flags.writeable = False
        return positions

    @cached_property
    def _index(self) -> pd.Index:
        import pandas as pd

        return pd.Index(self.nodes.tolist(), tupleize_cols=False)

    @cached_property
    def _has_numbered_nodes(self) -> bool:
        return any(hasattr(label, "__index__") for label in self._labels.values())

    @contextmanager
    def _model(self, options: _core.ModelOptions) -> Iterator[_core.Model]:
        """The model for these options, for one thread."""
        if self._kept.process != os.getpid():
            # A fork lacks the thread that may have held the lock, and been halfway through a query.
            was_idle, self._kept.process = not self._kept.is_in_use, os.getpid()
            self._kept.lock = threading.RLock()
            self._kept = self._kept if was_idle else KeptModel()
        with (kept := self._kept).lock:
            if kept.is_in_use:  # This is a progress callback, within a query of this thread.
                yield _core.Model(self._engine, options)
                return
            kept.is_in_use = True
            try:
                if kept.options != (wanted := values_of(options)):
                    kept.model = _core.Model(self._engine, options)
                    kept.options = wanted
                yield kept.model
            finally:
                kept.is_in_use = False

    def _record(
        self, command: str, run: _core.RunOptions, parameters: Parameters, files: list[str]
    ) -> Record:
        parameters = [("random_seed", run.random_seed), *self._origin.parameters, *parameters]
        return Record(command, self._origin.inputs + files, parameters)

    def _is_file(self, seeds: object) -> bool:
        return isinstance(seeds, os.PathLike) or (
            isinstance(seeds, str) and seeds not in self and os.path.isfile(seeds)
        )

    def _search_record(self, command: str, seeds: Any, search: Search) -> Record:
        files = [os.fspath(seeds)] if self._is_file(seeds) else []
        parameters = search.parameters + [("seeds", file) for file in files]
        return self._record(command, search.job.run, parameters, files)
