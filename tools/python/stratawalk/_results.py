"""Results: views of the engine's arrays, which convert themselves and write the command's files."""

from __future__ import annotations

import html
import math
import operator
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from . import _core
from ._graphs import igraph_of, networkx_of
from ._network_data import NetworkData
from ._options import FilePath, Record, Search, warn
from ._sets import FoundSet, FoundSets, Sets, files_among, named_sets

if TYPE_CHECKING:
    import igraph
    import networkx
    import numpy as np
    import pandas as pd
    import scipy.sparse
    from numpy.typing import NDArray

# A notebook stores what it shows, so it is shown only so much.
MOST_DRAWN_SEEDS = 100
MOST_DRAWN_MEMBERS = 100_000


def framed(page: str) -> str:
    """The page in a frame that keeps its scripts and styles apart from the notebook's."""
    frame = 'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 760px; border: 0"'
    return f'<iframe {frame} srcdoc="{html.escape(page)}"></iframe>'


def row_of(columns: Mapping[str, Any], index: int) -> dict[str, Any]:
    """In Python's own types, with None for a number that is missing."""
    values = (
        column[index] if isinstance(column, list) else column[index].item() for column in columns.values()
    )
    return {
        name: None if isinstance(value, float) and math.isnan(value) else value
        for name, value in zip(columns, values, strict=True)
    }


@dataclass
class ScanReport:
    """What a scan did: the seeds answered now and by an earlier run, what it found, and its times."""

    device: str = ""
    searched: int = 0
    resumed: int = 0
    communities: int = 0
    members: int = 0
    drawn_moves: int = 0
    model_seconds: float = 0
    search_seconds: float = 0

    @classmethod
    def _of(cls, report: _core.ScanReport) -> ScanReport:
        return cls(*(getattr(report, name) for name in cls.__annotations__))


class Result:
    """What every result can do."""

    _record: Record

    def write(self, path: FilePath, format: str | None = None) -> None:
        """Writes the file that the command writes, whole or not at all.

        `format` is tsv, csv, gmt, json, graphml or cx2, by default as the extension says. `.gz` compresses.
        """
        self._write(self._record.output(path, format))

    def _write(self, output: _core.Output) -> None:
        raise NotImplementedError

    def _write_page(
        self,
        path: FilePath,
        sets: Sets | None,
        network: NetworkData,
        page: Callable[[list[_core.NamedSet], _core.Output], str],
    ) -> None:
        output = replace(self._record, inputs=self._record.inputs + files_among([sets])).output(path, None)
        output.write(page([] if sets is None else named_sets(sets, network), output))


class Scores(Result):
    """A table that the engine writes."""

    def __init__(self, found: Any, record: Record) -> None:
        self._found = found
        self._record = record
        for warning in found.warnings:
            warn(warning)

    def to_pandas(self) -> pd.DataFrame:
        """The rows and columns of TSV output."""
        import pandas as pd

        return pd.DataFrame(self._found.table().rows)

    def _write(self, output: _core.Output) -> None:
        self._found.table().write(output)

    def _repr_html_(self) -> str:
        return str(self.to_pandas()._repr_html_())


class Comparison(Scores):
    """The nodes of two networks, those whose surroundings differ most first."""

    def __init__(self, network: NetworkData, found: _core.Comparison, record: Record) -> None:
        super().__init__(found, record)
        self.network: Any = network

    def write_report(self, path: FilePath) -> None:
        """Writes the web page of `--report`."""
        output = self._record.output(path)
        output.write(self._found.page(self.network._engine, output))

    @property
    def verdict(self) -> str:
        """How many nodes differ."""
        return str(self._found.verdict())

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"


class Community(FoundSet):
    """One community: a collection of nodes, with a name."""

    def __init__(self, among: Communities[Any], index: int) -> None:
        self._among = among
        self._index = index
        self._rows = slice(*among.offsets[index : index + 2])

    @property
    def name(self) -> str:
        """As in GMT output."""
        return self._among.names[self._index]

    @property
    def network(self) -> Any:
        """The `Network` that it was found in."""
        return self._among.network

    @property
    def nodes(self) -> NDArray[np.int32]:
        """The members, as positions in `network.nodes`."""
        return self._among.nodes[self._rows]

    @property
    def members(self) -> list[Any]:
        """The members, by their names."""
        return list(self.network.nodes[self.nodes])

    @property
    def info(self) -> dict[str, Any]:
        """Its row of `summary()`."""
        return self._among._info(self._index)

    def to_pandas(self) -> pd.DataFrame:
        """A row for each member, with the columns of TSV output."""
        return self._among._table(self._rows)

    def to_networkx(self) -> networkx.MultiGraph:
        """Its members with their columns, and the edges among them with `layer` and `weight`.

        It is a MultiDiGraph, with undirected edges both ways, if the network is directed.
        """
        return networkx_of(self.network, self.nodes, self.to_pandas())

    def to_igraph(self) -> igraph.Graph:
        """The same for igraph. Members are its vertices' `name`."""
        return igraph_of(self.network, self.nodes, self.to_pandas())

    def _repr_html_(self) -> str:
        return str(self.to_pandas()._repr_html_())

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members)

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self.members[:8])) + (", ..." if len(self) > 8 else "")
        return f"<community {self.name} of {len(self)}: {shown}>"


One = TypeVar("One", bound=Community)


class Communities(Result, FoundSets, Generic[One]):
    """A sequence of communities, which can also be looked up by name.

    Its arrays are read-only views of the engine's memory, with an entry for each row of `to_pandas()`.
    """

    _one: type[One]
    _name_column: str

    def __init__(self, network: NetworkData, rows: _core.Rows, record: Record, device: str) -> None:
        self.network: Any = network
        self.device = device
        self._rows = rows
        self._record = record

    @cached_property
    def names(self) -> list[str]:
        """Of the communities, as in GMT output."""
        return [self._info(index)[self._name_column] for index in range(len(self))]

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """Community i has the rows from `offsets[i]` up to `offsets[i + 1]`."""
        return self._rows.offsets

    @property
    def community(self) -> NDArray[np.int32]:
        """Each row's community, as a position in `names`."""
        return self._rows.community

    @cached_property
    def nodes(self) -> NDArray[np.int32]:
        """Each row's member, as a position in `network.nodes`."""
        positions: NDArray[np.int32] = self.network._positions_of(self._rows.node)
        return positions

    def to_pandas(self) -> pd.DataFrame:
        """A row for each member, with the columns of TSV output."""
        return self._table(slice(None))

    def summary(self) -> pd.DataFrame:
        """A row for each community."""
        import pandas as pd

        rows = [self._info(index) for index in range(len(self))]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=[self._name_column, "size"])

    def to_scipy(self) -> scipy.sparse.coo_array:
        """Communities by `network.nodes`, holding scores for seeds' communities and True for others.

        It shares the read-only arrays here; `.tocsr()` makes a copy that can be sliced and changed.
        """
        import scipy.sparse

        shape = (len(self), len(self.network.nodes))
        return scipy.sparse.coo_array((self._values(), (self.community, self.nodes)), shape=shape, copy=False)

    def to_dict(self) -> dict[str, list[Any]]:
        """The members of each community, by its name."""
        return {community.name: community.members for community in self}

    def write(self, path: FilePath, format: str | None = None, sets: Sets | None = None) -> None:
        """Writes the file that the command writes, whole or not at all.

        `format` is tsv, csv, gmt, json, graphml or cx2, by default as the extension says. `.gz` compresses.
        CX2 also shows which of `sets` each community is most enriched for.
        """
        output = replace(self._record, inputs=self._record.inputs + files_among([sets])).output(path, format)
        if sets is not None:
            if output.format != "cx2":
                raise _core.InputError("only CX2 and write_report() show sets; use enrich() for a table")
            _core.show_enrichment(output, named_sets(sets, self.network), self.network._engine)
        self._write(output)

    def write_report(self, path: FilePath, sets: Sets | None = None) -> None:
        """Writes the web page of `--report`, with the enrichment of `sets` if they are given."""
        self._write_page(path, sets, self.network, partial(self._page, len(self)))

    def _repr_html_(self) -> str:
        drawn = self._drawn()
        if drawn == 0 or self.offsets[drawn] > MOST_DRAWN_MEMBERS:
            return str(self.summary()._repr_html_())
        note = f"<p>The first {drawn} of {len(self)}; <code>write_report()</code> draws all.</p>"
        return note * (drawn < len(self)) + framed(self._page(drawn, [], self._record.output("", None)))

    def _named_sets(self) -> list[_core.NamedSet]:
        return self._rows.named_sets(self.network._engine, self.names)

    def _drawn(self) -> int:
        return len(self)

    def _page(self, most: int, sets: list[_core.NamedSet], output: _core.Output) -> str:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[One]:
        return (self._one(self, index) for index in range(len(self)))

    def __contains__(self, name: object) -> bool:
        return str(name) in self._index_of

    @overload
    def __getitem__(self, key: slice) -> list[One]: ...  # type: ignore[overload-overlap,unused-ignore]
    @overload
    def __getitem__(self, key: Hashable) -> One: ...
    def __getitem__(self, key: Any) -> One | list[One]:
        if isinstance(key, slice):
            return [self._one(self, index) for index in range(len(self))[key]]
        if self._is_position(key):
            return self._one(self, range(len(self))[operator.index(key)])
        return self._one(self, self._index_of[str(key)])

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {len(self)} communities, {self.offsets[-1]} members, on {self.device}>"
        )

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {name: index for index, name in reversed(list(enumerate(self.names)))}

    def _is_position(self, key: object) -> bool:
        return hasattr(key, "__index__")

    def _info(self, index: int) -> dict[str, Any]:
        raise NotImplementedError

    def _values(self) -> NDArray[Any]:
        import numpy as np

        return np.ones(len(self.nodes), bool)

    @cached_property
    def _summary(self) -> pd.DataFrame:
        return self.summary()

    def _table(self, rows: slice) -> pd.DataFrame:
        table = self._summary.take(self.community[rows]).reset_index(drop=True)
        table.insert(1, "node", self.network._index.take(self.nodes[rows]))
        return self._with_types(table, rows)

    def _with_types(self, table: pd.DataFrame, rows: slice) -> pd.DataFrame:
        if self.network.types is not None:
            table.insert(2, "type", self.network.types[self.nodes[rows]])
        return table


class SeedCommunity(Community):
    """The community around a seed, or a set of seeds. Members come by falling score."""

    _among: SeedCommunities

    @property
    def scores(self) -> NDArray[np.float32]:
        """Each member's share of all visits."""
        return self._among.scores[self._rows]

    @property
    def z(self) -> NDArray[np.float32]:
        """Each score's standard score among the nodes of its type that have an edge."""
        return self._among.z[self._rows]

    @property
    def set_p(self) -> float | None:
        """Of `local` with several seeds: the chance that random genes of their degrees are as close."""
        return self._among._set_p

    def to_scipy(self) -> scipy.sparse.coo_array:
        """Its scores, as one row over `network.nodes`."""
        return self._alone().to_scipy()

    def write(self, path: FilePath, format: str | None = None, sets: Sets | None = None) -> None:
        """Writes the file that `stratawalk local` writes."""
        self._alone().write(path, format, sets)

    def write_report(self, path: FilePath, sets: Sets | None = None) -> None:
        """Writes the web page of `--report`, with the enrichment of `sets` if they are given."""
        self._alone().write_report(path, sets)

    def _repr_html_(self) -> str:
        return self._alone()._repr_html_()

    def _alone(self) -> SeedCommunities:
        among = self._among
        if len(among) == 1:
            return among
        return SeedCommunities(
            among.network, among._rows.one(self._index), among._record, among.report, among._keywords
        )


class SeedCommunities(Communities[SeedCommunity]):
    """The result of a scan: a community for each seed, or with `nested`, for each of its levels.

    `result["HMMR"]` looks up a seed and `result[0]` a position; where nodes are numbers, a number is a seed.
    """

    _one = SeedCommunity
    _name_column = "seed"

    def __init__(
        self,
        network: NetworkData,
        rows: _core.Rows,
        record: Record,
        report: ScanReport,
        keywords: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(network, rows, record, report.device)
        self.report = report
        self._keywords = keywords  # Those of the search, if the model that made it is at hand.
        self._closeness: tuple[_core.Seeds, dict[str, float], int] | None = None
        self._nested = ("nested", True) in record.parameters

    @cached_property
    def seeds(self) -> list[Any]:
        """Each community's seed, or the name of its set of seeds."""
        return [self.network._labels.get(name, name) for name in self._rows.name]

    @cached_property
    def names(self) -> list[str]:
        """Of the communities, as in GMT output: the seed, or `SEED/LEVEL`."""
        if not self._nested:
            return self._rows.name
        return [f"{seed}/{level}" for seed, level in zip(self._rows.name, self._rows.level, strict=True)]

    @property
    def scores(self) -> NDArray[np.float32]:
        """Each row's share of all visits."""
        return self._rows.score

    @property
    def z(self) -> NDArray[np.float32]:
        """Each row's standard score among the nodes of its type that have an edge."""
        return self._rows.z

    @property
    def is_seed(self) -> NDArray[np.bool_]:
        """Whether each row's member is a seed of its community."""
        return self._rows.is_seed

    def _is_position(self, key: object) -> bool:
        return super()._is_position(key) and not self.network._has_numbered_nodes

    def _values(self) -> NDArray[Any]:
        return self.scores

    def _levels(self, communities: Any) -> dict[str, Any]:
        if not self._nested:
            return {}
        return {"level": self._rows.level[communities], "sharpness": self._rows.sharpness[communities]}

    def _info(self, index: int) -> dict[str, Any]:
        size = int(self.offsets[index + 1] - self.offsets[index])
        return {"seed": self.seeds[index], "size": size, **self._levels(index)}

    def _table(self, rows: slice) -> pd.DataFrame:
        import pandas as pd

        communities = self.community[rows]
        table = pd.DataFrame(
            {
                "seed": self._seed_index.take(communities),
                "node": self.network._index.take(self.nodes[rows]),
                "score": self.scores[rows],
                "z": self.z[rows],
                "degree": self.network.degrees[self.nodes[rows]],
                "is_seed": self.is_seed[rows],
                **self._levels(communities),
            }
        )
        return self._with_types(table, rows)

    @cached_property
    def _seed_index(self) -> pd.Index:
        import pandas as pd

        return pd.Index(self.seeds, tupleize_cols=False)

    def _drawn(self) -> int:
        return min(len(self), MOST_DRAWN_SEEDS)

    def _page(self, most: int, sets: list[_core.NamedSet], output: _core.Output) -> str:
        if self._keywords is None:
            return self._rows.page(most, self.network._engine, sets, output)
        search = Search(self._keywords)
        with self.network._model(search.model) as model:
            return self._rows.page_with_curves(most, model, search.options, search.job.run, sets, output)

    @cached_property
    def _set_p(self) -> float | None:
        return _core.closeness_p(self.network._engine, *self._closeness) if self._closeness else None

    def _write(self, output: _core.Output) -> None:
        if output.format == "json" and self._set_p is not None:
            output.add_finding("set_p", self._set_p)
        self._rows.write(self.network._engine, self._nested, output)


class Detected(Communities[Community]):
    """Communities of a whole network, whose fields the engine keeps."""

    _one = Community

    def __init__(self, network: NetworkData, found: Any, record: Record) -> None:
        super().__init__(network, found.rows(), record, found.device)
        self._found = found

    def summary(self) -> pd.DataFrame:
        """A row for each community."""
        import pandas as pd

        return pd.DataFrame(self._columns)

    @cached_property
    def _results(self) -> _core.Table:
        table: _core.Table = self._found.table(self.network._engine)
        return table

    @cached_property
    def _columns(self) -> dict[str, Any]:
        return self._results.rows

    def _info(self, index: int) -> dict[str, Any]:
        return row_of(self._columns, index)

    def _page(self, most: int, sets: list[_core.NamedSet], output: _core.Output) -> str:
        page: str = self._found.page(self.network._engine, sets, output)
        return page

    def _write(self, output: _core.Output) -> None:
        self._results.write(output)


class HiddenCommunities(Detected):
    """HirHide's communities, by stratum and level, with names such as `S2.L1.C3`."""

    _name_column = "community"

    @property
    def strata(self) -> list[dict[str, Any]]:
        """Each stratum's modularity, and its agreement with an independent run."""
        strata = self._results.annex("strata")
        return [row_of(strata, index) for index in range(len(strata["stratum"]))]

    @property
    def choice(self) -> str | None:
        """How many strata were chosen, and why. None if their number was given."""
        choice: str | None = self._results.about["choice"][0]
        return choice


class Complexes(Detected):
    """Predicted protein complexes, best first, with names such as `C1`."""

    _name_column = "complex"


def join(shards: Iterable[FilePath], output: FilePath) -> None:
    """Joins all the files that `scan(shard=..., output=...)` wrote into the one that a single run writes."""
    if warning := _core.join_shards([os.fspath(shard) for shard in shards], output):
        warn(warning)
