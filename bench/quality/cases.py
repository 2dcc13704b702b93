"""Networks with known communities, and the independent scorer. Files are kept in build/bench-quality."""

import importlib.util
import io
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import DATA, HUMAN, ROOT, SCORE, STRATAWALK, run
from multiplex import Multiplex
from numpy.typing import NDArray

FOLDER = ROOT / "build" / "bench-quality"
YEAST = DATA / "yeast"
CYC, MIPS, CORUM = YEAST / "cyc.txt", YEAST / "mips.txt", DATA / "human" / "corum.txt"
BIOGRID, KROGAN, PPI = YEAST / "biogrid.tsv", YEAST / "krogan_core.tsv", HUMAN[0]
YEASTNET, BIOPLEX = YEAST / "yeastnet.tsv", DATA / "human" / "bioplex.tsv.gz"
COESSENTIAL = DATA / "human" / "multiome" / "co-essential.tsv.gz"
RECENT_CORUM = DATA / "human" / "corum_recent.gmt"


@cache
def scorer() -> Any:
    spec = importlib.util.spec_from_file_location("score", SCORE)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def communities(*arguments: object) -> dict[str, list[str]]:
    """Those of a scan, by seed, with their members in order."""
    lines = run(STRATAWALK, "scan", *arguments, "--format", "gmt").output.splitlines()
    return {row[0]: row[2:] for row in (line.split("\t") for line in lines)}


@dataclass
class Case:
    name: str
    paths: list[Path]
    reference: Path

    @cached_property
    def network(self) -> Multiplex:
        return Multiplex(self.paths)

    @cached_property
    def truths(self) -> dict[str, list[set[str]]]:
        """The reference sets that hold each node."""
        holding = defaultdict(list)
        for truth in scorer().sets(self.reference, set(self.network.names)):
            for node in truth:
                holding[node].append(truth)
        return dict(holding)

    def scan(self, *flags: object, seeds: list[str] | None = None) -> dict[str, list[str]]:
        """By default from the nodes that are in a reference set."""
        (FOLDER / "seeds.txt").write_text("\n".join(seeds or self.truths) + "\n")
        return communities(*self.paths, "--seeds", FOLDER / "seeds.txt", *flags)

    def rankings(self, count: int) -> dict[str, tuple[list[str], NDArray[np.float64]]]:
        """Each of those seeds first, and then its best nodes, with their scores."""
        (FOLDER / "seeds.txt").write_text("\n".join(self.truths) + "\n")
        text = run(
            STRATAWALK, "scan", *self.paths, "--seeds", FOLDER / "seeds.txt", "--cut", f"top:{count}"
        ).output
        table = pd.read_csv(io.StringIO(text), sep="\t", na_filter=False, dtype={"seed": str, "node": str})
        by_seed = table.sort_values("is_seed", ascending=False, kind="stable").groupby("seed")
        return {seed: (rows.node.tolist(), rows.score.to_numpy()) for seed, rows in by_seed}

    def f1(self, seed: str, members: list[str]) -> float:
        return max(
            2 * len(truth.intersection(members)) / (len(truth) + len(members)) for truth in self.truths[seed]
        )

    def mean_f1(self, *flags: object) -> float:
        """Modules are slow to find in the largest networks, so there they are scored on a sample."""
        seeds = sorted(self.truths)
        found = self.scan(
            *flags, seeds=seeds[::8] if "module" in flags and self.network.nodes > 10_000 else seeds
        )
        return sum(self.f1(seed, members) for seed, members in found.items()) / len(found)


def planted(name: str, *flags: object) -> Case:
    network, truth = FOLDER / f"{name}.tsv", FOLDER / f"{name}.gmt"
    run(STRATAWALK, "generate", "multiplex", "--nodes", 10_000, *flags, "-o", network, "--truth", truth)
    return Case(f"Planted, {name}", [network], truth)


@cache
def broad_cases() -> list[Case]:
    """Their references divide the whole network."""
    challenge = DATA / "graph-challenge"
    return [
        Case("AUCS", [DATA / "aucs/edges.tsv"], DATA / "aucs/groups.txt"),
        Case("Challenge 100", [challenge / "multiplex100.tsv"], challenge / "blocks100.txt"),
        Case("Challenge 1000", [challenge / "multiplex1000.tsv"], challenge / "blocks1000.txt"),
        Case("email", [DATA / "email/edges.txt"], DATA / "email/departments.txt"),
        planted("sparse", "--layers", 1, "--degree", 8),
        planted("skewed", "--degree-exponent", 2.5, "--size-exponent", 1.5, "--mixing", 0.5, "--degree", 10),
    ]


@cache
def complex_cases() -> list[Case]:
    """Their references are protein complexes."""
    return [
        Case("yeast, CYC", [BIOGRID, KROGAN], CYC),
        Case("Krogan, MIPS", [KROGAN], MIPS),
        Case("YeastNet, CYC", [YEASTNET], CYC),
        Case("human, CORUM", HUMAN, CORUM),
        Case("human interactome, CORUM", [PPI], CORUM),
        Case("BioPlex, CORUM", [BIOPLEX], RECENT_CORUM),
        Case("multiome, CORUM", sorted(DATA.glob("human/multiome/*")), CORUM),
    ]
