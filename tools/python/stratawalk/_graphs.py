"""A community as another library's graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._network_data import NetworkData

if TYPE_CHECKING:
    import igraph
    import networkx
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


def edges_among(network: NetworkData, nodes: NDArray[np.int32]) -> list[tuple[int, int, dict[str, Any]]]:
    """Their ends are positions in `nodes`, and their weights are on the input's scale."""
    import numpy as np

    in_engine = np.argsort(network._positions)[nodes].tolist() if network._labels else nodes.tolist()
    place = {node: at for at, node in enumerate(in_engine)}
    names = network.layers
    largest = network._origin.largest_weights or [1.0] * len(names)
    return [
        (place[source], place[target], {"layer": names[layer], "weight": share * largest[layer]})
        for source, target, layer, share in _core.edges_among(network._engine, sorted(in_engine))
    ]


def networkx_of(network: NetworkData, nodes: NDArray[np.int32], table: pd.DataFrame) -> networkx.MultiGraph:
    import networkx

    names = table.pop("node").tolist()
    if len(set(names)) < len(names):
        names = [f"{kind}:{name}" for kind, name in zip(table["type"], names, strict=True)]
    graph = networkx.MultiDiGraph() if len(network._engine.arc_flow) else networkx.MultiGraph()
    graph.add_nodes_from(zip(names, table.to_dict("records"), strict=True))
    graph.add_edges_from((names[one], names[other], data) for one, other, data in edges_among(network, nodes))
    return graph


def igraph_of(network: NetworkData, nodes: NDArray[np.int32], table: pd.DataFrame) -> igraph.Graph:
    import igraph

    edges = edges_among(network, nodes)
    return igraph.Graph(
        len(nodes),
        [edge[:2] for edge in edges],
        directed=len(network._engine.arc_flow) > 0,
        vertex_attrs=table.rename(columns={"node": "name"}).to_dict("list"),
        edge_attrs={key: [data[key] for _, _, data in edges] for key in ("layer", "weight")},
    )
