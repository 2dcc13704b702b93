"""The other commands that take a network, from file to file."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import networkit
import numpy as np
import pyarrow.csv
import stratawalk
from common import fastest_call, print_table
from hidden_peers import IgraphHirHide

from . import floors
from .inputs import FOLDER, Input
from .timing import BESIDE, CPU, OUT, beside, ours, read_table, seconds_of, shown

PATIENCE = 4  # How many times as long as ours a slow peer may run.


def convert_by_arrow(path: Path) -> None:
    """Orders the edges and drops repeats, as `convert` does."""
    table, ends = read_table(path)
    keys = ends.min(axis=0).astype(np.int64) << 22 | ends.max(axis=0)
    if "layer" in table.column_names:
        keys |= table["layer"].dictionary_encode().combine_chunks().indices.to_numpy().astype(np.int64) << 44
    pyarrow.csv.write_csv(table.take(np.unique(keys, return_index=True)[1]), OUT)


def louvain_by_networkit(case: Input) -> float:
    graph = case.network.for_networkit()
    return seconds_of(case.network.for_networkit) + seconds_of(lambda: networkit.community.PLM(graph).run())


def by_mcl(case: Input, limit: float) -> dict[str, float]:
    pairs = case.network.pairs
    table = pyarrow.table({"a": pairs.row, "b": pairs.col, "weight": pairs.data})
    pyarrow.csv.write_csv(
        table, FOLDER / "mcl.tsv", pyarrow.csv.WriteOptions(include_header=False, delimiter="\t")
    )
    command = ["mcl", FOLDER / "mcl.tsv", "--abc", "-I", 3, "-te", os.cpu_count(), "-o", OUT]
    try:
        return {
            "MCL": fastest_call(
                partial(
                    subprocess.run, list(map(str, command)), capture_output=True, check=True, timeout=limit
                ),
                1,
            )
        }
    except subprocess.TimeoutExpired:
        return {"MCL, stopped": limit}


def rows_of(case: Input) -> Iterator[list[str]]:
    network = case.network
    read, peer_read = floors.read(network, case.plain), seconds_of(partial(read_table, case.plain))
    load = partial(stratawalk.read, *case.paths)
    # The peers cannot read many gzipped files, so for these two both take one table.
    yield [
        case.name,
        "`info`",
        *beside(
            ours("info", case.plain).seconds,
            seconds_of(partial(stratawalk.read, case.plain)),
            {"Arrow": peer_read},
            read,
        ),
    ]
    yield [
        case.name,
        "`convert`",
        *beside(
            ours("convert", case.plain).seconds,
            seconds_of(lambda: stratawalk.read(case.plain).write(OUT)),
            {"Arrow": seconds_of(partial(convert_by_arrow, case.plain))},
            read + floors.streaming(floors.file_bytes(case.plain)),
        ),
    ]

    def hidden(**options: int) -> tuple[float, float]:
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        return ours("hidden", *case.paths, "--device", "cpu", *flags).seconds, seconds_of(
            lambda: load().hidden(**options, **CPU).write(OUT)
        )

    yield [
        case.name,
        "Louvain",
        *beside(
            *hidden(strata=1, levels=1, repeats=0),
            {"NetworKit": peer_read + louvain_by_networkit(case)},
            read + floors.sweeps(network, 3),
        ),
    ]
    if network.pairs.nnz > 2_000_000:
        return
    loop = peer_read + fastest_call(partial(IgraphHirHide(network).run, 2, 1), 1)
    yield [
        case.name,
        "`hidden`, one round",
        *beside(
            *hidden(strata=2, rounds=1, repeats=0), {"igraph": loop}, read + floors.sweeps(network, 4 * 3 + 3)
        ),
    ]
    yield [case.name, "`hidden`", shown(ours("hidden", *case.paths, "--device", "cpu").seconds), *[""] * 4]
    whole = ours("complexes", *case.paths, "--device", "cpu").seconds
    yield [
        case.name,
        "`complexes`",
        *beside(
            whole,
            seconds_of(lambda: load().complexes(**CPU).write(OUT)),
            by_mcl(case, max(10, PATIENCE * whole)),
            read + 2 * floors.intersections(network.summed),
        ),
    ]


def report(inputs: list[Input]) -> None:
    print_table(["Input", "Job", *BESIDE], (row for case in inputs for row in rows_of(case)))
