"""`rank` with p-values, from files: one set and many, and beside NetColoc's z-scores on one layer."""

import time
from collections.abc import Iterator

import networkx
import numpy as np
import pandas as pd
import stratawalk
from common import DATA, HUMAN, print_table
from multiplex import Multiplex

from .inputs import FOLDER, Input
from .timing import CPU, OUT, ours, seconds_of, shown, times

GROUPS = DATA / "disease/groups.seeds.gmt"
RANDOM_SETS = 1000
MANY_SETS = 130
COMPARED = ("Rare genetic vascular disease/1", "Rare genetic bone disease/5")


def own_times(case: Input) -> Iterator[list[str]]:
    is_human = DATA in case.paths[0].parents
    lines = (GROUPS if is_human else case.paths[0].with_suffix(".gmt")).read_text().splitlines(True)
    seeds = FOLDER / "ranked.gmt"
    for sets in (lines[:1], lines[:MANY_SETS]):
        seeds.write_text("".join(sets))
        done = ours("rank", *case.paths, "--seeds", seeds, "--device", "cpu")
        python = seconds_of(lambda: stratawalk.read(*case.paths).rank(seeds, **CPU).write(OUT))
        yield [case.name, str(len(sets)), shown(done.seconds), shown(python), f"{done.megabytes:.0f}"]


def beside_netcoloc() -> Iterator[list[str]]:
    """NetColoc inverts a dense matrix once for a network, and then draws random sets for each real one."""
    from netcoloc import netprop, netprop_zscore

    started = time.perf_counter()
    graph = networkx.from_pandas_edgelist(Multiplex(HUMAN[:1]).edges)
    heats = netprop.get_individual_heats_matrix(netprop.get_normalized_adjacency_matrix(graph))
    inverting = time.perf_counter() - started
    groups = stratawalk.read_sets(GROUPS)
    for name in COMPARED:
        seeds = [gene for gene in groups[name] if gene in graph]
        (FOLDER / "ranked.txt").write_text("\n".join(seeds))
        started = time.perf_counter()
        z = netprop_zscore.calculate_heat_zscores(heats, list(graph), dict(graph.degree), seeds, RANDOM_SETS)[
            0
        ]
        drawing = time.perf_counter() - started
        own = ours(
            "rank", HUMAN[0], "--seeds", FOLDER / "ranked.txt", "--top", "all", "--device", "cpu"
        ).seconds
        p = pd.read_csv(OUT, sep="\t", index_col="node", na_filter=False).p
        agreement = (-np.log(p)).corr(z, method="spearman")
        leads = times((inverting + drawing) / own), times(drawing / own)
        yield [
            name,
            str(len(seeds)),
            shown(own),
            shown(inverting),
            shown(drawing),
            *leads,
            f"{agreement:.2f}",
        ]


def report(inputs: list[Input]) -> None:
    print_table(
        ["Input", "Sets", "Command", "Python", "MB"], (row for case in inputs for row in own_times(case))
    )
    if any(case.name == "human" for case in inputs):
        columns = [
            "Set",
            "Seeds",
            "`rank`",
            "NetColoc inverts",
            "And draws",
            "Lead",
            "Over its draws",
            "Spearman",
        ]
        print_table(columns, beside_netcoloc())
