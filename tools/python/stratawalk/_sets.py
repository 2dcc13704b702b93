"""Seeds and reference sets, from files or from Python's collections."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._network_data import NetworkData
from ._options import FilePath, warn

Sets: TypeAlias = (
    "FilePath | Iterable[FilePath] | Mapping[Any, Iterable[Hashable]] | Iterable[Iterable[Hashable]]"
)
Seeds: TypeAlias = "Sets | Hashable | Iterable[Hashable]"


class FoundSet:
    """One community of a result. It iterates over its members."""

    @property
    def name(self) -> str:
        raise NotImplementedError


class FoundSets:
    """The communities of a result."""

    def _named_sets(self) -> list[_core.NamedSet]:
        raise NotImplementedError


def existing(path: FilePath) -> str:
    """The path as the engine takes it. Raises Python's own error where there is no such file."""
    if path != "-":
        os.stat(path)
    return os.fspath(path)


def read_sets(path: FilePath, network: NetworkData | None = None) -> dict[str, list[str]]:
    """Reads one set a line, GMT, `node label` pairs or a long table, as members by the name of their set.

    Where a table names its members in several ways, the one that `network` uses is taken. Sets that share a
    name are told apart as `NAME (2)`.
    """
    sets: dict[str, list[str]] = {}
    uses: dict[str, int] = {}
    for found in named_sets(path, network):
        name = found.name
        while name in sets:
            uses[found.name] = uses.get(found.name, 1) + 1
            name = f"{found.name} ({uses[found.name]})"
        sets[name] = found.members
    return sets


def named_set(name: object, members: Iterable[Hashable]) -> _core.NamedSet:
    if isinstance(members, str):
        raise TypeError(f"the set {name} must be a collection of nodes, not the text {members!r}")
    refuse_table(members)
    return _core.NamedSet(str(name), list(dict.fromkeys(map(str, members))))


def refuse_table(given: object) -> None:
    if hasattr(given, "columns"):
        raise TypeError(
            "give one column of the table, or sets as table.groupby(SET)[NODE].agg(list).to_dict()"
        )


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


def named_sets(
    sets: Sets | FoundSets, network: NetworkData | None, unnamed: str = "{}"
) -> list[_core.NamedSet]:
    if isinstance(sets, FoundSets):
        return sets._named_sets()
    if paths := files_in(sets):
        return _core.read_set_files([existing(path) for path in paths], network._engine if network else None)
    given: Any = [sets] if isinstance(sets, FoundSet) else sets
    refuse_table(given)
    if isinstance(given, Mapping):
        return [named_set(name, members) for name, members in given.items()]
    return [
        named_set(members.name if isinstance(members, FoundSet) else unnamed.format(number), members)
        for number, members in enumerate(given, 1)
    ]


def is_node(given: object, network: NetworkData) -> bool:
    """Whether this is meant as one node. A tuple is, if the network has it."""
    if isinstance(given, tuple | frozenset):
        return given in network
    return isinstance(given, str) or not isinstance(given, Iterable)


def each_seed(seeds: Any, network: NetworkData) -> _core.Seeds:
    """A set of seeds for each name or collection. Unknown names are left out, with a warning."""
    if seeds is None:
        return _core.every_seed(network._engine)
    source = "seeds"
    if network._is_file(seeds):
        source = existing(seeds)
        sets = _core.read_seeds(source, network._engine)
    elif is_node(seeds, network):
        return _core.seed_set(network._engine, [str(seeds)])
    elif isinstance(seeds, Mapping | FoundSets):
        sets = named_sets(seeds, network)
    else:
        refuse_table(seeds)
        sets, singles = [], set()
        for number, seed in enumerate(seeds, 1):
            if not is_node(seed, network):
                sets.append(named_set(number, seed))
            elif seed not in singles:
                singles.add(seed)
                sets.append(named_set(seed, [seed]))
    matched, missing = _core.match_seeds(network._engine, sets, source)
    if missing:
        warn(missing)
    return matched


def one_seed_set(seeds: Any, network: NetworkData) -> _core.Seeds:
    """One set of all the seeds. An unknown name is an error, unless it comes from a file."""
    if network._is_file(seeds):
        return each_seed(seeds, network).joined(network._engine, os.fspath(seeds))
    refuse_table(seeds)
    names = [str(seed) for seed in ([seeds] if is_node(seeds, network) else seeds)]
    if not names:
        raise _core.InputError("no seed; give a node, or use scan() for every node")
    return _core.seed_set(network._engine, names)
