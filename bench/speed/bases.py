"""HirHide's base algorithms on a graph in memory, beside NetworKit and Infomap, with the quality of each."""

import json
import os
from collections.abc import Iterator

import networkit
from common import BIN, fastest_call, print_table, run
from hidden_peers import infomap_on

from .inputs import Input
from .timing import shown, times


def rows_of(case: Input) -> Iterator[list[str]]:
    lines = run(BIN / "bench_detect", "cpu", os.cpu_count(), 3, "louvain,leiden,infomap", *case.paths).output
    ours = {line["base"]: line for line in map(json.loads, lines.splitlines())}

    def row(base: str, seconds: float, measure: str, theirs: float) -> list[str]:
        own = ours[base]["seconds"]
        return [
            case.name,
            base,
            shown(own),
            shown(seconds),
            times(seconds / own),
            f"{ours[base][measure]:.3f}",
            f"{theirs:.3f}",
        ]

    graph = case.network.for_networkit()
    for base, peer in (
        ("louvain", networkit.community.PLM(graph)),
        ("leiden", networkit.community.ParallelLeiden(graph)),
    ):
        seconds = fastest_call(peer.run, 1)
        yield row(
            base,
            seconds,
            "modularity",
            networkit.community.Modularity().getQuality(peer.getPartition(), graph),
        )
    infomap, results = infomap_on(case.network), []
    seconds = fastest_call(lambda: results.append(infomap.run()), 1)
    yield row("infomap", seconds, "code_length", results[0].codelength)


def report(inputs: list[Input]) -> None:
    header = ["Input", "Base", "Seconds", "Peer's", "Lead", "Modularity or bits", "Peer's"]
    print_table(header, (row for case in inputs for row in rows_of(case)))
