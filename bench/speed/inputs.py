"""Networks of many shapes, with skewed degrees and sizes. They are kept in build/bench-speed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, HUMAN, ROOT, STRATAWALK, run
from multiplex import Multiplex

FOLDER = ROOT / "build" / "bench-speed"
SKEWED = ("--degree-exponent", 2.5, "--size-exponent", 1.5, "--random-seed", 7)
INPUTS: dict[str, tuple[object, ...]] = {
    "small": ("--nodes", 2000),
    "one-layer": ("--nodes", 100_000, "--layers", 1),
    "300-layers": ("--nodes", 500, "--layers", 300, "--degree", 5, "--keep", 0.1),
    "weighted": ("--nodes", 30_000),
    "human": (),
    "multiome": (),
    "10M-edges": ("--nodes", 335_000),
}
PUBLIC = {"human": HUMAN, "multiome": sorted(DATA.glob("human/multiome/*"))}


@dataclass
class Input:
    name: str
    paths: list[Path]

    @cached_property
    def network(self) -> Multiplex:
        return Multiplex(self.paths)

    @cached_property
    def plain(self) -> Path:
        """One table with a header, which a peer can read with no help."""
        if len(self.paths) == 1:
            return self.paths[0]
        run(STRATAWALK, "convert", *self.paths, "-o", FOLDER / f"{self.name}.tsv")
        return FOLDER / f"{self.name}.tsv"


def generated(name: str) -> Path:
    path = FOLDER / f"{name}.tsv"
    if not path.exists():
        run(
            STRATAWALK,
            "generate",
            "multiplex",
            *INPUTS[name],
            *SKEWED,
            "-o",
            path,
            "--truth",
            path.with_suffix(".gmt"),
        )
        if name == "weighted":
            table = pd.read_csv(path, sep="\t")
            table["weight"] = np.random.default_rng(7).lognormal(0, 1, len(table)).round(4) + 0.0001
            table.to_csv(path, sep="\t", index=False, float_format="%.4f")
    return path


def overlapping_sets(mean_size: int, stickiness: float) -> tuple[Path, Path]:
    """20,000 predictions, half damaged copies of one of 5,000 references. Sticky nodes are in many."""
    draw = np.random.default_rng(1)
    shares = np.cumsum(draw.lognormal(0, stickiness, 20_000))

    def nodes(count: int) -> set[int]:
        return set(np.searchsorted(shares, draw.random(count) * shares[-1]).tolist())

    reference = [nodes(4 + draw.geometric(1 / (mean_size - 4))) for _ in range(5000)]
    found = []
    for number, at in enumerate(draw.integers(len(reference), size=20_000)):
        kept = {node for node in reference[at] if number % 2 and draw.random() < 0.6}
        found.append(kept | nodes(max(4, len(reference[at]) - len(kept))))
    paths = FOLDER / "found.gmt", FOLDER / "reference.gmt"
    for path, sets in zip(paths, (found, reference), strict=True):
        rows = (
            [f"S{number}", "na", *(f"G{node}" for node in members)] for number, members in enumerate(sets)
        )
        path.write_text("".join("\t".join(row) + "\n" for row in rows if len(row) > 4))
    return paths


def expression_matrix(genes: int, samples: int) -> Path:
    """Modules of about 100 genes that are unrelated to each other."""
    draw = np.random.default_rng(1)
    patterns = draw.normal(size=(genes // 100, samples))[draw.integers(genes // 100, size=genes)]
    values = 8 + patterns + draw.uniform(0.2, 1, (genes, 1)) * draw.normal(size=(genes, samples))
    pd.DataFrame(values.round(4)).rename(index="g{}".format).to_csv(FOLDER / "matrix.tsv", sep="\t")
    return FOLDER / "matrix.tsv"


def available(names: list[str]) -> list[Input]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    inputs = []
    for name in names:
        paths = PUBLIC[name] if name in PUBLIC else [generated(name)]
        if name not in PUBLIC or DATA.exists():
            inputs.append(Input(name, paths))
        else:
            print(f"skipped: {name} is not in {DATA}")
    return inputs
