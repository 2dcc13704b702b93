"""What `hidden` reports by default, on planted strata, on flat modules and on noise."""

import json
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from common import DATA, HUMAN, STRATAWALK, print_table, run

from .cases import BIOGRID, BIOPLEX, CORUM, CYC, FOLDER, RECENT_CORUM, scorer

SEEDS = range(1, 4)
Planted = tuple[Path, list[list[set[str]]]]


def find(*arguments: object) -> tuple[Any, list[set[str]]]:
    result = json.loads(run(STRATAWALK, "hidden", *arguments, "--format", "json").output)
    return result, [set(community["members"]) for community in result["communities"]]


def generated(*flags: object, levels: tuple[str, ...] = ()) -> Callable[[int], Planted]:
    """A network for each random seed, with its true communities whose names start with each of `levels`."""

    def make(seed: int) -> Planted:
        network, truth = FOLDER / "planted.tsv", FOLDER / "truth.gmt"
        run(STRATAWALK, "generate", *flags, "--random-seed", seed, "-o", network, "--truth", truth)
        named = scorer().named_sets(truth)
        return network, [[members for name, members in named if name.startswith(level)] for level in levels]

    return make


def random_graph(nodes: int, degree: int) -> Callable[[int], Planted]:
    return generated("hidden", "--nodes", nodes, "--stratum", f"{nodes}:{degree / nodes}")


CASES: dict[str, Callable[[int], Planted]] = {
    "HiCode's, by stratum": lambda _: (
        DATA / "hicode/edges.tsv",
        [scorer().sets(path) for path in sorted(DATA.glob("hicode/layer*.txt"))],
    ),
    "G360, by level": generated("hidden", levels=("S1.L1", "S1.L2", "S2.L1", "S2.L2")),
    "About 400 flat modules": generated("multiplex", levels=("",)),
    "The same, sparse and skewed": generated(
        "multiplex",
        "--layers",
        1,
        "--degree",
        12,
        "--degree-exponent",
        2.5,
        "--size-exponent",
        1.5,
        levels=("",),
    ),
    "Random, 50 nodes of degree 6": random_graph(50, 6),
    "Random, 1,000 of degree 15": random_graph(1000, 15),
    "Random, 10,000 of degree 2": random_graph(10_000, 2),
}


def planted_row(name: str) -> list[object]:
    strata, counts, recalls = set(), [], []
    for seed in SEEDS:
        network, references = CASES[name](seed)
        result, found = find(network, "--random-seed", seed)
        strata.add(len(result["strata"]))
        counts.append(len(found))
        recalls.append([scorer().complexes(found, reference)["recall"] for reference in references])
    recall = ", ".join(f"{mean(level):.2f}" for level in zip(*recalls, strict=True))
    return [
        name,
        " or ".join(map(str, sorted(strata))),
        f"{min(counts)} to {max(counts)}",
        sum(map(len, references)),
        recall,
    ]


def public_row(name: str, paths: list[Path], reference: Path) -> list[object]:
    cells: list[object] = [name]
    for keep in ("reproducible", "all"):
        found = find(*paths, "--keep", keep)[1]
        scores = scorer().complexes(found, scorer().sets(reference))
        cells.append(f"{len(found):,}: {scores['precision']:.2f}, {scores['recall']:.2f}")
    return cells


def report() -> None:
    print_table(["Network", "Strata", "Communities", "Planted", "Recall"], map(planted_row, CASES))
    public = [
        ("BioGRID, CYC", [BIOGRID], CYC),
        ("BioPlex, CORUM", [BIOPLEX], RECENT_CORUM),
        ("human, CORUM", HUMAN, CORUM),
    ]
    print_table(
        ["Count: precision, recall", "Default", "`--keep all`"], (public_row(*case) for case in public)
    )
