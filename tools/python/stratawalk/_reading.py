"""The keywords that say how to read a file, and tables in place of files."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from . import _core
from ._options import FilePath, Parameters

Columns = str | Mapping[Any, str] | None
Maps = FilePath | Iterable[FilePath] | None


class SelectKeywords(TypedDict, total=False):
    """Those that also apply to networks in memory."""

    min_weight: float | Mapping[Any, float] | None
    weights: str | Mapping[Any, str] | None
    layers: str | Iterable[str] | None
    map: Maps
    lost_names: str | Mapping[Any, str] | None
    directed: bool | str | Iterable[str] | None
    reverse: bool
    node_type: Mapping[str, str | Iterable[str]] | None
    bipartite: Mapping[str, Iterable[str]] | None
    threads: int


class ReadKeywords(SelectKeywords, total=False):
    columns: Columns
    input_format: str | Mapping[Any, str] | None
    where: Mapping[Any, object] | None


def existing(path: FilePath) -> str:
    """The path as the engine takes it. Raises Python's own error where there is no such file."""
    if path != "-":
        os.stat(path)
    return os.fspath(path)


def is_table(given: object) -> bool:
    return hasattr(given, "columns") and hasattr(given, "to_csv")


def table_input(name: str, table: Any, with_index: bool | None = None) -> _core.Input:
    """A DataFrame as the engine's readers take a file, so that both go by the same rules."""
    if with_index is None:
        with_index = table.index.name is not None or list(table.index) != list(range(len(table)))
    # A column that once had a gap holds its whole numbers as floats.
    text = table.to_csv(sep="\t", index=with_index, float_format=whole_or_exact, lineterminator="\n")
    return _core.Input(name, text)


def whole_or_exact(number: float) -> str:
    return str(number).removesuffix(".0")


def listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def by_file(given: Any) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return [(str(file), value) for file, value in given.items()]
    # Messages spell a setting for one file as the command takes it.
    named = re.fullmatch("([^=]+):(.+)", given) if isinstance(given, str) else None
    return [(named[1], named[2])] if named else [("", given)]


def add_filters(settings: _core.ReadSettings, where: Mapping[Any, object], file: str = "") -> None:
    if not isinstance(where, Mapping):
        raise TypeError("where takes values by column, as in where={'organism': 9606}")
    for key, wanted in where.items():
        if isinstance(wanted, Mapping):
            add_filters(settings, wanted, str(key))
        else:
            for value in listed(wanted):
                settings.add_filter(file, str(key), str(value))


def add_types(settings: _core.ReadSettings, keyword: str, given: Mapping[str, Any]) -> None:
    example = "{'gene': ['ppi']}" if keyword == "node_type" else "{'targets': ('drug', 'gene')}"
    if not isinstance(given, Mapping):
        raise TypeError(f"{keyword} takes a dict, as in {keyword}={example}")
    for key, value in given.items():
        names = [str(name) for name in listed(value)]
        if keyword == "node_type":
            for layer in names:
                settings.add_types(layer, str(key), str(key))
        elif len(names) == 2:
            settings.add_types(str(key), *names)
        else:
            raise _core.InputError(f"bipartite needs two types for {key}, as in bipartite={example}")


def read_settings(keywords: Mapping[str, Any], allowed: type) -> tuple[_core.ReadSettings, Parameters]:
    """The engine's settings, and what JSON output records of them."""
    settings = _core.ReadSettings()
    for_each_file: dict[str, Callable[[str, Any], None]] = {
        "min_weight": settings.add_min_weight,
        "weights": settings.add_weights,
        "columns": settings.add_columns,
        "input_format": settings.add_format,
        "lost_names": settings.add_lost_names,
    }
    parameters: Parameters = []
    for name, given in keywords.items():
        if name not in allowed.__annotations__:
            raise TypeError(
                f"unexpected keyword {name!r}; the options are {', '.join(allowed.__annotations__)}"
            )
        if given is None:
            continue
        if name == "threads":
            settings.threads = given
            continue
        if name == "layers":
            settings.layers = [str(layer) for layer in listed(given)]
        elif name == "map":
            settings.maps = [existing(path) for path in listed(given)]
        elif name == "directed":
            settings.directed = ["all"] * given if isinstance(given, bool) else list(map(str, listed(given)))
        elif name == "reverse":
            settings.reverse = given
        elif name in ("node_type", "bipartite"):
            add_types(settings, name, given)
        elif name == "where":
            add_filters(settings, given)
        else:
            for file, value in by_file(given):
                for_each_file[name](file, value)
        parameters.append((name, str(given)))
    return settings, parameters
