"""`modules`: how well its list matches known sets, and whether it is empty for a random graph."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import igraph
from common import DATA, STRATAWALK, print_table, run
from multiplex import Multiplex

from .cases import (
    BIOGRID,
    BIOPLEX,
    CORUM,
    CYC,
    FOLDER,
    KROGAN,
    PPI,
    RECENT_CORUM,
    Case,
    broad_cases,
    planted,
    scorer,
)

HIDEF = DATA / "human/bioplex.hidef.txt"
RANDOM_GRAPHS = [(100, 6), (100, 20), (1000, 2), (1000, 4), (1000, 10), (1000, 30), (10_000, 10)]
REPEATS = 10


def listed(paths: Sequence[Path], *flags: object) -> list[set[str]]:
    text = run(STRATAWALK, "modules", *paths, "--format", "gmt", *flags).output
    return [set(line.split("\t")[2:]) for line in text.splitlines()]


def matched(case: Case, found: list[set[str]], top: int | None) -> list[object]:
    reference = scorer().sets(case.reference, set(case.network.names))
    ratio = scorer().complexes(found[:top], reference)["mmr_jaccard"] if found else 0
    return [len(found), top or "all", len(reference), f"{ratio:.3f}"]


def random_graphs() -> Iterator[tuple[str, igraph.Graph]]:
    for nodes, degree in RANDOM_GRAPHS:
        yield "Even degrees", igraph.Graph.Erdos_Renyi(nodes, m=nodes * degree // 2)
    yield "Preferential attachment", igraph.Graph.Barabasi(3000, 4)
    rewired = igraph.Graph.TupleList(Multiplex([BIOPLEX]).edges[["source", "target"]].to_numpy()).simplify()
    rewired.rewire(10 * rewired.ecount())
    yield "BioPlex, rewired", rewired


def report() -> None:
    bioplex = Case("BioPlex, CORUM", [BIOPLEX], RECENT_CORUM)
    cases = [
        *((case, None) for case in [planted("default"), *broad_cases()]),
        (Case("BioGRID, CYC", [BIOGRID], CYC), 200),
        (Case("Krogan, CYC", [KROGAN], CYC), 200),
        (Case("human interactome, CORUM", [PPI], CORUM), 491),
        (bioplex, 491),
    ]
    rows = [[case.name, *matched(case, listed(case.paths), top)] for case, top in cases]
    rows.append(["The same, HiDeF's", *matched(bioplex, scorer().sets(HIDEF), 491)])
    print_table(["Network, reference", "Listed", "Scored", "Known", "MMR"], rows)


def report_chance() -> None:
    random.seed(1)  # igraph draws from Python's generator.
    counts: dict[str, list[int]] = {}
    for _ in range(REPEATS):
        for kind, graph in random_graphs():
            graph.write_edgelist(str(FOLDER / "random.txt"))
            for scale in ("core", "module"):
                counts.setdefault(f"{kind}, {scale}s", []).append(
                    len(listed([FOLDER / "random.txt"], "--scale", scale))
                )
    rows = ([name, len(found), sum(map(bool, found)), max(found)] for name, found in counts.items())
    print_table(["Random graphs", "Runs", "With any module", "The most"], rows)
