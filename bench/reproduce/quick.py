"""The part of the reproduction that CI runs: generated networks, with nothing but Python's own library.

Each floor is a little under the figure measured when it was set, and the run fails below one.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from common import print_table

from . import generated
from .product import evaluate, find, stratawalk

SEEDS = (1, 2, 3)
Figures = Iterator[tuple[str, float, float]]


def figures(work: Path, seed: int) -> Figures:
    """What is measured, its value and the floor of its mean."""
    same_seed = ("--random-seed", seed)
    even = generated.modular(work / "even", seed)
    skewed = generated.modular(work / "skewed", seed, *generated.SKEW)
    sparse = ("--nodes", 1000, "--degree", 6, "--module-size", 12, "--mixing", 0.5, *generated.SKEW)
    noisy = generated.generate(work / "noisy", "multiplex", seed, *sparse)
    for name, case, cut, floor in (
        ("modular graph", even, "refined", 0.99),
        ("modular graph", even, "zscore", 0.79),
        ("skewed modular graph", skewed, "refined", 0.91),
        ("noisy multiplex", noisy, "refined", 0.62),
    ):
        found = find("scan", case.network, "--cut", cut, "--cascades", 8, *same_seed)
        yield f"F1 of `scan --cut {cut}`, {name}", evaluate(found, case)["f1"], floor

    ranked = evaluate(find("complexes", noisy.network, "--top", 100, *same_seed), noisy)
    yield "Matching ratio of `complexes`, noisy multiplex", ranked["mmr_jaccard"], 0.65
    held_out = stratawalk("validate", noisy.network, "--seeds", noisy.reference, "--no-layers", "--json")
    yield "AUROC of `validate`, noisy multiplex", json.loads(held_out)["recoveries"][0]["auroc"], 0.99

    g360 = generated.hierarchy(work, "G360", seed)
    for keep, floors in (("reproducible", (0.99, 0.97, 0.99)), ("all", (0.99, 0.97, 0.99, 0.63))):
        recalls = generated.recall_by_level(find("hidden", g360.network, "--keep", keep, *same_seed), g360)
        for level, recall, floor in zip(("1.1", "1.2", "2.1", "2.2"), recalls, floors, strict=False):
            yield f"Recall of `hidden --keep {keep}`, G360, level {level}", recall, floor


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        runs = [list(figures(Path(work), seed)) for seed in SEEDS]
    rows = [(each[0][0], mean(row[1] for row in each), each[0][2]) for each in zip(*runs, strict=True)]
    print_table(["What", "Mean", "Floor"], [(what, f"{value:.3f}", floor) for what, value, floor in rows])
    if slipped := [what for what, value, floor in rows if value < floor]:
        sys.exit("quality has slipped: " + "; ".join(slipped))


if __name__ == "__main__":
    main()
