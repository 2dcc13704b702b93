"""Quality and ablation of `stratawalk complexes`. Usage: complexes.py [quality] [ablation]"""

import importlib.util
import random
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import BIN, DATA, SCORE, STRATAWALK, print_table, require_data, run

YEAST = DATA / "yeast"
CYC, MIPS, CORUM = YEAST / "cyc.txt", YEAST / "mips.txt", DATA / "human" / "corum.txt"
BIOGRID, KROGAN, PPI = YEAST / "biogrid.tsv", YEAST / "krogan_core.tsv", DATA / "human" / "ppi.tsv.gz"
INGREDIENTS = ["neighbours", "scales", "support", "density", "cohesion", "boundary", "novelty"]


@dataclass
class Case:
    name: str
    network: Path
    reference: Path
    count: int
    rival: str


def load_scorer() -> Any:
    spec = importlib.util.spec_from_file_location("score", SCORE)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def score(found: Path, reference: Path, network: Path) -> dict[str, float]:
    scorer = load_scorer()
    within = scorer.sets(reference, scorer.nodes_of(network))
    return dict(scorer.complexes(scorer.sets(found), within))


def pair(scores: dict[str, float]) -> str:
    return f"{scores['mmr_jaccard']:.3f} / {scores['precision']:.3f}"


def write_edges(path: Path, edges: dict[tuple[str, str], float]) -> Path:
    path.write_text("".join(f"{a}\t{b}\t{weight:.3f}\n" for (a, b), weight in edges.items()))
    return path


def derive_from_biogrid(work: Path) -> tuple[Path, Path]:
    """A dense, weighted network (its edges of highest cosine) and a sparse one (3 edges in 10)."""
    edges = [(a, b) for a, b in map(str.split, BIOGRID.read_text().splitlines())]
    around: dict[str, set[str]] = {}
    for edge in edges:
        for node in edge:
            around.setdefault(node, set()).update(edge)
    cosine = {(a, b): len(around[a] & around[b]) / (len(around[a]) * len(around[b])) ** 0.5 for a, b in edges}
    best = dict(sorted(cosine.items(), key=lambda item: -item[1])[:12000])
    draw = random.Random(1)
    sparse = work / "sparse.tsv"
    sparse.write_text("".join(f"{a}\t{b}\n" for a, b in edges if draw.random() < 0.3))
    return write_edges(work / "dense.tsv", best), sparse


def plant(work: Path) -> tuple[Path, Path]:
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
    truth = work / "planted.txt"
    truth.write_text("".join(" ".join(members) + "\n" for members in sets))
    return write_edges(work / "planted.tsv", edges), truth


def cases(work: Path) -> list[Case]:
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
    dense, sparse = derive_from_biogrid(work)
    for name, network, reference in (
        ("dense BioGRID, CYC", dense, CYC),
        ("sparse BioGRID, CYC", sparse, CYC),
        ("YeastNet, CYC", YEAST / "yeastnet.tsv", CYC),
        ("YeastNet, MIPS", YEAST / "yeastnet.tsv", MIPS),
        ("co-essentiality, CORUM", DATA / "human" / "multiome" / "co-essential.tsv.gz", CORUM),
        ("planted", *plant(work)),
    ):
        clusters = work / "rival.txt"
        clusters.write_text(run(BIN / "bench_clusterone", network).output)
        scores = score(clusters, reference, network)
        found.append(Case(name, network, reference, int(scores["found"]), f"rewritten {pair(scores)}"))
    return found


def predict(case: Case, work: Path, *flags: object) -> dict[str, float]:
    run(STRATAWALK, "complexes", case.network, "-o", work / "found.gmt", *flags)
    return score(work / "found.gmt", case.reference, case.network)


def quality(all_cases: list[Case], work: Path) -> None:
    rows = []
    for case in all_cases:
        ours, default = predict(case, work, "--top", case.count), predict(case, work)
        rows.append([case.name, case.count, case.rival, pair(ours), f"{default['found']}: {pair(default)}"])
    print_table(["Case", "N", "Rival", "stratawalk", "Default list"], rows)


def ablation(all_cases: list[Case], work: Path) -> None:
    def ratios(flags_for: Any) -> np.ndarray:
        return np.array([predict(c, work, "--top", c.count, *flags_for(c))["mmr_jaccard"] for c in all_cases])

    def sets_from(*command: object) -> Any:
        def flags_for(case: Case) -> list[object]:
            run(STRATAWALK, command[0], case.network, *command[1:], "-o", work / "more.gmt")
            return ["--candidates", work / "more.gmt"]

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


def main() -> None:
    require_data()
    parts = sys.argv[1:] or ["quality", "ablation"]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        all_cases = cases(work)
        if "quality" in parts:
            quality(all_cases, work)
        if "ablation" in parts:
            ablation(all_cases, work)


if __name__ == "__main__":
    main()
