"""`complexes` beside its rivals, in random graphs, and without each part of its method."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from common import BIN, STRATAWALK, print_table, run

from .cases import (
    BIOGRID,
    BIOPLEX,
    COESSENTIAL,
    CORUM,
    CYC,
    FOLDER,
    KROGAN,
    MIPS,
    PPI,
    RECENT_CORUM,
    YEAST,
    YEASTNET,
    scorer,
)

INGREDIENTS = ["neighbours", "scales", "support", "density", "cohesion", "boundary", "novelty"]


@dataclass
class Case:
    name: str
    network: Path
    reference: Path
    count: int
    rival: str


def score(found: Path, reference: Path, network: Path) -> dict[str, float]:
    within = scorer().sets(reference, scorer().nodes_of(network))
    return dict(scorer().complexes(scorer().sets(found), within))


def pair(scores: dict[str, float]) -> str:
    return f"{scores['mmr_jaccard']:.3f} / {scores['precision']:.3f}"


def write_edges(path: Path, edges: dict[tuple[str, str], float]) -> Path:
    path.write_text("".join(f"{a}\t{b}\t{weight:.3f}\n" for (a, b), weight in edges.items()))
    return path


def derive_from_biogrid() -> tuple[Path, Path]:
    """A dense, weighted network (its edges of highest cosine) and a sparse one (3 edges in 10)."""
    edges = [(a, b) for a, b in map(str.split, BIOGRID.read_text().splitlines())]
    around: dict[str, set[str]] = {}
    for edge in edges:
        for node in edge:
            around.setdefault(node, set()).update(edge)
    cosine = {(a, b): len(around[a] & around[b]) / (len(around[a]) * len(around[b])) ** 0.5 for a, b in edges}
    best = dict(sorted(cosine.items(), key=lambda item: -item[1])[:12000])
    draw = random.Random(1)
    sparse = FOLDER / "sparse.tsv"
    sparse.write_text("".join(f"{a}\t{b}\n" for a, b in edges if draw.random() < 0.3))
    return write_edges(FOLDER / "dense.tsv", best), sparse


def plant() -> tuple[Path, Path]:
    """400 overlapping complexes among 3,000 proteins, in 90,000 weaker edges that favour sticky proteins."""
    draw = np.random.default_rng(1)
    stickiness = draw.lognormal(0, 0.8, 3000)
    ends = draw.choice(3000, (90000, 2), p=stickiness / stickiness.sum())
    edges = {(f"p{a}", f"p{b}"): 0.01 + draw.beta(1.5, 6) for a, b in np.sort(ends) if a != b}
    sizes = np.minimum(3 * (1 + draw.pareto(1.8, 400)), 60).astype(int)
    sets = [[f"p{node}" for node in np.sort(draw.choice(3000, size, replace=False))] for size in sizes]
    for members in sets:
        pairs = [(a, b) for at, a in enumerate(members) for b in members[at + 1 :]]
        edges.update({edge: draw.beta(5, 2.5) for edge in pairs if draw.random() < 0.75})
    truth = FOLDER / "planted.txt"
    truth.write_text("".join(" ".join(members) + "\n" for members in sets))
    return write_edges(FOLDER / "planted.tsv", edges), truth


@cache
def cases() -> list[Case]:
    found = []
    for name in ("biogrid_cyc", "biogrid_mips", "krogan_cyc", "krogan_mips"):
        network, reference, published = (
            YEAST / "paper" / f"{name}.{part}" for part in ("edges.tsv", "reference.txt", "published.txt")
        )
        scores = score(published, reference, network)
        found.append(Case(name, network, reference, int(scores["found"]), f"HirHide {pair(scores)}"))
    found += [
        Case("BioGRID, CYC", BIOGRID, CYC, 473, "ClusterONE 0.351 / 0.317"),
        Case("BioGRID, MIPS", BIOGRID, MIPS, 473, "ClusterONE 0.252 / 0.180"),
        Case("Krogan, CYC", KROGAN, CYC, 522, "ClusterONE 0.507 / 0.297"),
        Case("Krogan, MIPS", KROGAN, MIPS, 522, "ClusterONE 0.328 / 0.155"),
        Case("human, CORUM", PPI, CORUM, 3425, "ClusterONE 0.121 / 0.078"),
    ]
    dense, sparse = derive_from_biogrid()
    for name, network, reference in (
        ("dense BioGRID, CYC", dense, CYC),
        ("sparse BioGRID, CYC", sparse, CYC),
        ("YeastNet, CYC", YEASTNET, CYC),
        ("YeastNet, MIPS", YEASTNET, MIPS),
        ("co-essentiality, CORUM", COESSENTIAL, CORUM),
        ("BioPlex, CORUM", BIOPLEX, RECENT_CORUM),
        ("planted", *plant()),
    ):
        clusters = FOLDER / "rival.txt"
        clusters.write_text(run(BIN / "bench_clusterone", network).output)
        scores = score(clusters, reference, network)
        found.append(Case(name, network, reference, int(scores["found"]), f"rewritten {pair(scores)}"))
    return found


def predict(case: Case, *flags: object) -> dict[str, float]:
    run(STRATAWALK, "complexes", case.network, "-o", FOLDER / "found.gmt", *flags)
    return score(FOLDER / "found.gmt", case.reference, case.network)


def report() -> None:
    rows = []
    for case in cases():
        ours, default = predict(case, "--top", case.count), predict(case)
        rows.append([case.name, case.count, case.rival, pair(ours), f"{default['found']}: {pair(default)}"])
    print_table(["Case", "N", "Rival", "stratawalk", "Default list"], rows)


def report_ablation() -> None:
    def ratios(flags_for: Any) -> np.ndarray:
        return np.array([predict(c, "--top", c.count, *flags_for(c))["mmr_jaccard"] for c in cases()])

    def sets_from(*command: object) -> Any:
        def flags_for(case: Case) -> list[object]:
            run(STRATAWALK, command[0], case.network, *command[1:], "-o", FOLDER / "more.gmt")
            return ["--candidates", FOLDER / "more.gmt"]

        return flags_for

    hirhide = ("hidden", "--rounds", 1, "--split-size", 5, "--repeats", 0, "--strata")
    changes: dict[str, Any] = {
        f"without {name}": lambda _, name=name: ["--without", name] for name in INGREDIENTS
    }
    changes["with one stratum's communities"] = sets_from(*hirhide, 1)
    changes["with three strata's communities"] = sets_from(*hirhide, 3)
    changes["with seed communities"] = sets_from("scan", "--cascades", 4)
    whole = ratios(lambda _: [])
    rows = []
    for name, flags_for in changes.items():
        change = ratios(flags_for) / whole - 1
        rows.append([name, *(f"{value:+.1%}" for value in (change.mean(), change.min(), change.max()))])
    print_table(["Change", "Mean", "Worst case", "Best case"], rows)


def count_in_random_graph(nodes: int, degree: int, seed: int) -> int:
    """Odd seeds draw ends evenly, and even seeds by a skewed popularity, with random weights."""
    draw = np.random.default_rng(seed)
    popularity = np.ones(nodes) if seed % 2 else draw.lognormal(0, 1, nodes)
    ends = draw.choice(nodes, (nodes * degree // 2, 2), p=popularity / popularity.sum())
    edges = {(f"p{a}", f"p{b}"): 1 if seed % 2 else 0.01 + draw.random() for a, b in np.sort(ends)}
    return len(
        run(
            STRATAWALK, "complexes", write_edges(FOLDER / "random.tsv", edges), "--format", "gmt"
        ).output.splitlines()
    )


def report_chance() -> None:
    degrees = (2, 6, 20)
    rows = (
        [
            f"{nodes:,}",
            *(
                max(count_in_random_graph(nodes, degree, seed) for seed in range(graphs))
                for degree in degrees
            ),
            graphs,
        ]
        for nodes, graphs in ((30, 20), (100, 20), (1000, 20), (10_000, 6), (100_000, 2))
    )
    print_table(["Nodes", *(f"Most at degree {degree}" for degree in degrees), "Graphs of each"], rows)
