"""Sets of genes, from files or from Python's collections."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._network_data import NetworkData
from ._options import FilePath
from ._reading import Columns, Maps, ReadKeywords, existing, is_table, read_settings, table_input

Sets: TypeAlias = (
    "FilePath | Iterable[FilePath] | Mapping[Any, Iterable[Hashable]] | Iterable[Iterable[Hashable]]"
)
Source: TypeAlias = "_core.Input | list[_core.NamedSet]"


class FoundSet:
    """One community of a result. It iterates over its members."""

    @property
    def name(self) -> str:
        raise NotImplementedError


class FoundSets:
    """The communities of a result."""

    def _named_sets(self) -> list[_core.NamedSet]:
        raise NotImplementedError


def read_sets(
    path: FilePath, network: NetworkData | None = None, *, columns: Columns = None, map: Maps = None
) -> dict[str, list[str]]:
    """Reads a file or a DataFrame of sets, in any layout, as members by the name of their set.

    Where a table names its members in several ways, the one that `network` uses is taken, and its map
    applies. Sets that share a name are told apart as `NAME (2)`.

    Args:
        columns: The roles of its columns, as in `"gene=symbol,set=pathway"`.
        map: Files that give genes other names, where there is no network.
    """
    sources = sources_of(path)
    return {
        one.name: one.members for one in set_reader(network, sources, columns, map).read_references(sources)
    }


def set_reader(
    network: NetworkData | None, sources: Iterable[Source], columns: Columns = None, map: Maps = None
) -> _core.SetReader:
    settings, _ = read_settings({"columns": columns, "map": map}, ReadKeywords)
    names = network._origin.names if network and not settings.maps else _core.NameMap(settings)
    files = [source.path for source in sources if isinstance(source, _core.Input)]
    return _core.SetReader(network._engine if network else None, names, settings, files)


def is_gap(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value) or str(value) == "<NA>"


def without_gaps(nodes: Iterable[Any]) -> list[Any]:
    given = list(nodes)
    kept = [node for node in given if type(node) is str or not is_gap(node)]
    if len(kept) == len(given):
        return kept
    # Beside a gap, pandas holds whole numbers as floats.
    return [int(node) if isinstance(node, float) and node.is_integer() else node for node in kept]


def named_set(name: object, members: Iterable[Hashable]) -> _core.NamedSet:
    if isinstance(members, str) or is_table(members):
        raise TypeError(f"the set {name} must be a collection of nodes, not {type(members).__name__}")
    named = _core.NamedSet(str(name), [str(member) for member in without_gaps(members)])
    named.stands_alone = True
    return named


def files_in(given: object) -> list[str]:
    """The paths, if this is one or a list of them."""
    paths: Any = given if isinstance(given, list | tuple) else [given]
    return (
        [os.fspath(path) for path in paths]
        if all(isinstance(path, str | os.PathLike) for path in paths)
        else []
    )


def files_among(given: Iterable[object]) -> list[str]:
    return [path for one in given for path in files_in(one)]


def sources_of(sets: Sets | FoundSets, name: str = "sets", unnamed: str = "{}") -> list[Source]:
    """One for each file, or else one for all."""
    if isinstance(sets, FoundSets):
        return [sets._named_sets()]
    if is_table(sets):
        return [table_input(name, sets)]
    if paths := files_in(sets):
        return [_core.Input(existing(path)) for path in paths]
    given: Any = [sets] if isinstance(sets, FoundSet) else sets
    if isinstance(given, Mapping):
        return [[named_set(key, members) for key, members in given.items()]]
    return [
        [
            named_set(members.name if isinstance(members, FoundSet) else unnamed.format(number), members)
            for number, members in enumerate(given, 1)
        ]
    ]


def named_sets(sets: Sets | FoundSets, network: NetworkData) -> list[_core.NamedSet]:
    sources = sources_of(sets)
    return set_reader(network, sources).read_references(sources)


def as_sets(given: Any) -> Any:
    """A plain list of genes is one set."""
    if isinstance(given, str | os.PathLike | FoundSet | FoundSets | dict) or is_table(given):
        return given
    items = list(given)
    return items if any(is_collection(item) for item in items) else {"genes": items}


def is_collection(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)
