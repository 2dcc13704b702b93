"""Networks from other libraries' objects. Each becomes columns of edges, which the engine reads as a file."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _core
from ._network import Network
from ._reading import ReadKeywords, SelectKeywords, read_settings, table_input

if TYPE_CHECKING:
    import igraph
    import networkx
    import pandas as pd
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

# As many as tell the roles of a file's columns.
TOP_ROWS = 400


@dataclass
class Edges:
    kind: str
    nodes: Sequence[Hashable]
    sources: ArrayLike = ()
    targets: ArrayLike = ()
    weights: Any = ()
    layer_names: Sequence[object] = ()
    layers: ArrayLike = ()
    directed: bool = False
    undirected: bool = False  # The order of an edge's ends means nothing.
    lists_nodes: bool = True
    text: str | None = None  # The whole table, where the engine must parse its cells.
    columns: str | None = None

    def table(self, name: str) -> _core.EdgeTable:
        import numpy as np

        table = _core.EdgeTable()
        table.name, table.kind, table.text = name, self.kind, self.text
        table.directed, table.undirected, table.lists_nodes = self.directed, self.undirected, self.lists_nodes
        table.node_names = [str(node) for node in self.nodes]
        table.layer_names = [str(layer) for layer in self.layer_names]
        try:
            weights = np.ascontiguousarray(self.weights, np.float64)
        except (TypeError, ValueError) as error:
            raise _core.InputError(
                f"{name}: the weights are not all numbers ({error}); use weight=False"
            ) from None
        sources, targets, layers = (
            np.ascontiguousarray(column, np.uint32) for column in (self.sources, self.targets, self.layers)
        )
        table.view(sources, targets, weights, layers)
        return table


def build(given: Any, edges_of: Callable[[Any], Edges], options: Mapping[str, Any]) -> Network:
    settings, parameters = read_settings(options, SelectKeywords)
    # SciPy's dictionary of keys is a matrix, though also a dict.
    by_name = given if isinstance(given, Mapping) and not hasattr(given, "shape") else {"network": given}
    layers = {str(name): edges_of(one) for name, one in by_name.items()}
    tables = [edges.table(name) for name, edges in layers.items()]
    for name, edges in layers.items():
        if edges.columns:
            settings.add_columns(name, edges.columns)
    labels: dict[str, Hashable] = {}
    if any(
        edges.lists_nodes or any(type(node) is not str for node in edges.nodes) for edges in layers.values()
    ):
        for edges in layers.values():
            labels.update((str(node), node) for node in edges.nodes)
    return Network._of(_core.read_tables(tables, settings), settings.maps, parameters, labels)


def numbered(layers: Iterable[Hashable]) -> tuple[list[Hashable], list[int]]:
    """Edges' layers as names and numbers. There are none if no edge has one."""
    numbers: dict[Hashable, int] = {}
    codes = [numbers.setdefault(layer, len(numbers)) for layer in layers]
    if None not in numbers:
        return list(numbers), codes
    if len(numbers) > 1:
        raise _core.InputError("only some edges have a layer; give all one, or use layer=False")
    return [], []


def attribute(role: str, given: str | bool | None, present: Iterable[object]) -> str | None:
    """The edge attribute for a role: the one that is given, or else the one with a usual name."""
    names = sorted(name for name in present if isinstance(name, str))
    if given is False:
        return None
    if isinstance(given, str):
        if given not in names:
            raise _core.InputError(f"{role}={given!r}: the edges' attributes are {names}")
        return given
    usual = _core.usual_attribute(names, role == "layer")
    return None if usual is None else names[usual]


def from_pandas(
    edges: pd.DataFrame | Mapping[str, pd.DataFrame],
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    layer: Hashable = None,
    *,
    columns: str | None = None,
    **options: Unpack[SelectKeywords],
) -> Network:
    """A network from a table with a row for each edge, or from a dict of those by layer.

    Columns are found as in files, unless they are named here or by `columns`, as for `read`.
    `weight=False` and `layer=False` use none.
    `options` are those of `read`, but for `where` and `input_format`.
    """
    import pandas as pd

    def roles_in(header: list[Hashable]) -> str | None:
        given = {"source": source, "target": target, "weight": weight, "layer": layer}
        if any(
            column is not None and column is not False and column not in header for column in given.values()
        ):
            raise _core.InputError(f"name source=, target=, weight= and layer= among the columns {header}")
        roles = [
            f"{role}={'-' if column is False else header.index(column) + 1}"
            for role, column in given.items()
            if column is not None
        ]
        return ",".join(roles + ([columns] if columns else [])) or None

    def edges_of(table: pd.DataFrame) -> Edges:
        if not isinstance(table, pd.DataFrame):
            raise TypeError(f"edges must be a DataFrame, or a dict of those, not {type(table).__name__}")
        if (
            len(table.columns) > 1
            and table.index.equals(table.columns)
            and not isinstance(table.index, pd.RangeIndex)
        ):
            raise _core.InputError("this table is a matrix; use from_scipy(table)")
        roles = roles_in(list(table.columns))
        top = table_input("edges", table.head(TOP_ROWS), with_index=False)
        found_at = _core.edge_columns(top, read_settings({"columns": roles}, ReadKeywords)[0])
        if not found_at.suffice:
            whole = table_input("edges", table, with_index=False)
            numbers = table.iloc[:, [found_at.source, found_at.target][: len(table.columns)]].select_dtypes(
                "integer"
            )
            return Edges(
                "table",
                pd.unique(numbers.to_numpy().ravel()).tolist(),
                lists_nodes=False,
                text=whole.text,
                columns=roles,
            )
        sources, targets, weights, layers = (
            None if at is None else table.iloc[:, at]
            for at in (found_at.source, found_at.target, found_at.weight, found_at.layer)
        )
        for column in (sources, targets, layers):
            if column is not None and column.isna().any():
                raise _core.InputError(
                    f"row {column.isna().idxmax()} has no {column.name}; drop it, or if pandas took "
                    "a name such as NA for a gap, read the table with keep_default_na=False"
                )
        ends, nodes = pd.factorize(pd.concat([sources, targets], ignore_index=True))
        # A column that once had a gap holds its whole numbers as floats.
        labels = [
            int(node) if isinstance(node, float) and node.is_integer() else node for node in nodes.tolist()
        ]
        found = Edges("table", labels, ends[: len(table)], ends[len(table) :], lists_nodes=False)
        if weights is not None:
            found.weights = weights
        if layers is not None:
            found.layers, found.layer_names = pd.factorize(layers)
        return found

    return build(edges, edges_of, options)


def from_scipy(
    matrix: Any, names: Iterable[Hashable] | None = None, **options: Unpack[SelectKeywords]
) -> Network:
    """A network from a square matrix of weights, or from a dict of those by layer.

    The matrix is SciPy's, NumPy's or a DataFrame. Its nodes are `names`, or else the DataFrame's labels,
    or else numbers from 0.
    `options` are those of `read`, but for `where` and `input_format`.
    """
    import scipy.sparse

    given = None if names is None else list(names)

    def edges_of(square: Any) -> Edges:
        nodes: Sequence[Hashable] | None = given
        if hasattr(square, "columns"):
            columns = {str(label): label for label in square.columns}
            if len(square.index) != len(square.columns) or set(columns) != set(map(str, square.index)):
                raise _core.InputError("the matrix's rows and columns differ; to name both, give its values")
            in_order = [columns[str(label)] for label in square.index]
            nodes, square = given or square.index.tolist(), square[in_order].to_numpy(float, na_value=0)
        rows = scipy.sparse.csr_array(square, copy=True)
        rows.sum_duplicates()
        nodes = range(rows.shape[0]) if nodes is None else nodes
        if rows.shape != (len(nodes), len(nodes)):
            raise _core.InputError(f"the matrix has the shape {rows.shape}, but there are {len(nodes)} nodes")
        rows.data[rows.data != rows.data] = 0  # As `NA` in a file, NaN is no edge.
        rows.eliminate_zeros()
        entries = rows.tocoo()
        return Edges(
            "matrix", nodes, entries.row, entries.col, entries.data, directed=(rows != rows.T).nnz > 0
        )

    return build(matrix, edges_of, options)


def from_networkx(
    graph: networkx.Graph | Mapping[str, networkx.Graph],
    weight: str | bool | None = None,
    layer: str | bool | None = None,
    **options: Unpack[SelectKeywords],
) -> Network:
    """A network from any kind of NetworkX graph, or from a dict of those by layer. Nodes stay as they are.

    `weight` and `layer` name edge attributes; by default those with usual names, and with False none. An edge
    without a weight weighs 1.
    `options` are those of `read`, but for `where` and `input_format`.
    """

    def edges_of(one: networkx.Graph) -> Edges:
        number = {node: index for index, node in enumerate(one)}
        edges = list(one.edges(data=True))
        present = set().union(*(data for _, _, data in edges))
        sources, targets = ([number[edge[end]] for edge in edges] for end in (0, 1))
        found = Edges(
            "NetworkX graph",
            list(one),
            sources,
            targets,
            directed=one.is_directed(),
            undirected=not one.is_directed(),
        )
        if name := attribute("weight", weight, present):
            found.weights = [data.get(name, 1) for _, _, data in edges]
        if name := attribute("layer", layer, present):
            found.layer_names, found.layers = numbered(data.get(name) for _, _, data in edges)
        return found

    return build(graph, edges_of, options)


def from_igraph(
    graph: igraph.Graph | Mapping[str, igraph.Graph],
    weight: str | bool | None = None,
    layer: str | bool | None = None,
    **options: Unpack[SelectKeywords],
) -> Network:
    """A network from an igraph graph, or from a dict of those by layer. Nodes go by `name`, or by index.

    `weight` and `layer` name edge attributes; by default those with usual names, and with False none.
    `options` are those of `read`, but for `where` and `input_format`.
    """
    import numpy as np

    def edges_of(one: igraph.Graph) -> Edges:
        nodes = one.vs["name"] if "name" in one.vertex_attributes() else range(one.vcount())
        ends = np.array(one.get_edgelist(), np.uint32).reshape(-1, 2)
        found = Edges(
            "igraph graph",
            nodes,
            ends[:, 0],
            ends[:, 1],
            directed=one.is_directed(),
            undirected=not one.is_directed(),
        )
        if name := attribute("weight", weight, one.edge_attributes()):
            found.weights = one.es[name]
        if name := attribute("layer", layer, one.edge_attributes()):
            found.layer_names, found.layers = numbered(one.es[name])
        return found

    return build(graph, edges_of, options)
