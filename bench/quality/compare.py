"""`compare`: whether genes that were moved come first, and whether samples of one network are told apart."""

import io
import random
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, STRATAWALK, print_table, run

from .cases import BIOPLEX, FOLDER, PPI, Case, planted

MOVED, KEPT = 50, 0.8
HEART = DATA / "human/multiome/coex_HRV.tsv.gz"


def compared(first: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    paths = [FOLDER / "first.tsv", FOLDER / "other.tsv"]
    for edges, path in zip((first, other), paths, strict=True):
        edges.to_csv(path, sep="\t", index=False)
    text = run(STRATAWALK, "compare", paths[0], "--against", paths[1]).output
    return pd.read_csv(io.StringIO(text), sep="\t", dtype={"node": str})


def edges_of(path: Path) -> pd.DataFrame:
    text = run(STRATAWALK, "convert", path, "--weights", "ignore").output
    return pd.read_csv(io.StringIO(text), sep="\t", dtype=str, na_filter=False)


def moved_row(case: Case) -> list[object]:
    """Pairs of genes from different modules change places, and a fifth of all edges is then lost."""
    edges, draw = edges_of(case.paths[0]), random.Random(1)
    swaps: dict[str, str] = {}
    while len(swaps) < MOVED:
        one, other = draw.sample(sorted(case.truths.keys() - swaps.keys()), 2)
        if case.truths[one] != case.truths[other]:
            swaps |= {one: other, other: one}
    table = compared(edges, edges.replace(swaps).sample(frac=KEPT, random_state=1))
    is_moved, is_called = table.node.isin(swaps), table.q <= 0.05
    return [case.name, is_moved[:MOVED].sum(), (is_moved & is_called).sum(), (~is_moved & is_called).sum()]


def sampled_row(name: str, path: Path) -> list[object]:
    edges = edges_of(path)
    first, other = (edges.sample(frac=KEPT, random_state=seed) for seed in (1, 2))
    draw = np.random.default_rng(1)
    nodes = pd.unique(edges[["source", "target"]].to_numpy().ravel())
    seen = pd.Series(draw.uniform(0.3, 1, len(nodes)), nodes)
    uneven = edges[draw.random(len(edges)) < seen[edges.source].to_numpy() * seen[edges.target].to_numpy()]
    return [name, *((compared(*pair).q <= 0.05).sum() for pair in ((first, other), (edges, uneven)))]


def report() -> None:
    cases = [
        planted("default"),
        planted("one layer", "--layers", 1),
        planted("sparse", "--layers", 1, "--degree", 8),
    ]
    print_table(
        ["Network", f"Moved, of the first {MOVED}", "Moved, at q ≤ 0.05", "Others, at q ≤ 0.05"],
        map(moved_row, cases),
    )
    paths = {cases[0].name: cases[0].paths[0], "BioPlex": BIOPLEX, "human interactome": PPI, "heart": HEART}
    print_table(
        ["At q ≤ 0.05", "Two samples of four fifths", "Each gene losing its own share"],
        (sampled_row(*one) for one in paths.items()),
    )
