"""Seeds and their weights, from files or from Python's collections."""

from __future__ import annotations

import csv
import io
import numbers
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._network_data import NetworkData
from ._options import warn
from ._reading import Columns, is_table
from ._sets import (
    FoundSets,
    Sets,
    Source,
    is_collection,
    is_gap,
    named_set,
    set_reader,
    sources_of,
    without_gaps,
)

Seeds: TypeAlias = "Sets | Hashable | Iterable[Hashable] | Mapping[Any, float]"


def is_node(given: object, network: NetworkData) -> bool:
    """Whether this is meant as one node. A tuple is, if the network has it."""
    if isinstance(given, tuple | frozenset):
        return given in network
    return not is_collection(given)


def are_weights(given: Any, network: NetworkData) -> bool:
    """Whether this is a dict or a Series of numbers by node, and no Series of numbered nodes."""
    if not hasattr(given, "items") or is_table(given):
        return False
    pairs = [(key, value) for key, value in given.items() if not is_gap(value)]
    if not pairs or not all(isinstance(value, numbers.Real) for _, value in pairs):
        return False
    if isinstance(given, Mapping) or not all(float(value).is_integer() for _, value in pairs):
        return True
    if all(isinstance(key, numbers.Integral) for key, _ in pairs):
        return False
    return sum(key in network for key, _ in pairs) >= sum(str(int(value)) in network for _, value in pairs)


def weight_table(seeds: Any, network: NetworkData) -> tuple[_core.Input, str] | None:
    """Weighted seeds, or a dict of sets with some, as a table and the roles of its columns."""
    if are_weights(seeds, network):
        sets, roles = {"": seeds}, "gene=2"
    elif isinstance(seeds, Mapping) and any(are_weights(one, network) for one in seeds.values()):
        sets, roles = dict(seeds), "set=1,gene=2"
    else:
        return None
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(["set", "gene", "weight"])
    for name, one in sets.items():
        pairs = (
            one.items() if are_weights(one, network) else ((node, 1) for node in named_set(name, one).members)
        )
        writer.writerows((name, node, "" if is_gap(weight) else float(weight)) for node, weight in pairs)
    return _core.Input("seeds", text.getvalue()), roles


def source_of(seeds: Any, network: NetworkData) -> Source:
    if network._is_file(seeds) or isinstance(seeds, Mapping | FoundSets) or is_table(seeds):
        (source,) = sources_of(seeds, "seeds")
        return source
    given = without_gaps([seeds] if is_node(seeds, network) else seeds)
    if not given:
        raise _core.InputError("no seed; give a node, or use scan() for every node")
    return [
        _core.NamedSet(str(seed), [str(seed)]) if is_node(seed, network) else named_set(number, seed)
        for number, seed in enumerate(given, 1)
    ]


def each_seed(
    seeds: Any,
    network: NetworkData,
    columns: Columns,
    options: _core.SeedOptions,
    whole_tests: _core.WholeTests,
) -> _core.Seeds:
    """A set of seeds for each name or collection. Of several, unknown names are left out, with a warning."""
    if seeds is None:
        if options.used():
            raise _core.InputError("seed_weight and seeds_where need a table of seeds")
        return _core.every_seed(network._engine)
    source, roles = weight_table(seeds, network) or (source_of(seeds, network), columns)
    sets = set_reader(network, [source], roles).read_seeds(source, options, whole_tests)
    if is_node(seeds, network) and not network._is_file(seeds):
        matched, missing = _core.seed_set(network._engine, sets[0].members), ""
    else:
        matched, missing = _core.match_seeds(network._engine, sets, source_name(seeds, network))
    for warning in filter(None, (missing, matched.shared_name_warning(network._engine))):
        warn(warning)
    return matched


def source_name(seeds: Any, network: NetworkData) -> str:
    return os.fspath(seeds) if network._is_file(seeds) else "seeds"


def one_seed_set(
    seeds: Any, network: NetworkData, columns: Columns, options: _core.SeedOptions
) -> _core.Seeds:
    """One set of all the seeds."""
    if (
        isinstance(seeds, Mapping)
        and not are_weights(seeds, network)
        and not any(map(is_collection, seeds.values()))
    ):
        seeds = list(seeds)
    sets = each_seed(() if seeds is None else seeds, network, columns, options, _core.WholeTests.warn)
    return sets.joined(network._engine, source_name(seeds, network))
