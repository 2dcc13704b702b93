"""PLCDM beside its local and global rivals."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

from common import BIN

from . import authors, generated, peers, published
from .product import Case, evaluate, find, members_in, named_sets, numbered_sets, stratawalk
from .report import Report, bars, panels

REPEATS = range(1, 6)
YEAST_SEEDS = 200
BASELINES = BIN / "bench_baselines"


@dataclass(frozen=True)
class Trial:
    case: Case
    seeds: Path
    number: int


Method = Callable[[Trial], str]


def trials(cases: Sequence[Case], stem: Path, most_seeds: int | None = None) -> list[Trial]:
    """The seeds are the reference's nodes that have an edge, or a sample of them."""
    found = []
    for number, case in enumerate(cases, 1):
        nodes = set(peers.aggregate(case.network).vs["name"])
        sets = [nodes.intersection(members) for members in members_in(case.reference)]
        seeds = sorted({node for members in sets if len(members) >= 3 for node in members})
        path = Path(f"{stem}-{number}.seeds")
        path.write_text("\n".join(random.Random(1).sample(seeds, most_seeds) if most_seeds else seeds) + "\n")
        found.append(Trial(case, path, number))
    return found


def networks(data: Path, work: Path) -> dict[str, list[Trial]]:
    challenge, yeast = data / "graph-challenge", data / "yeast"
    stratawalk("convert", yeast / "biogrid.tsv", yeast / "krogan_core.tsv", "-o", work / "yeast.tsv")
    cases = {
        "AUCS": [Case(data / "aucs/edges.tsv", data / "aucs/groups.txt")] * len(REPEATS),
        "Challenge 100": [Case(challenge / "multiplex100.tsv", challenge / "blocks100.txt")] * len(REPEATS),
        "Generated": [generated.modular(work / "modular", seed) for seed in REPEATS],
        "Generated, skewed": [generated.modular(work / "skewed", seed, *generated.SKEW) for seed in REPEATS],
        "Yeast": [Case(work / "yeast.tsv", yeast / "cyc.txt")],
    }
    return {
        name: trials(each, work / name, YEAST_SEEDS if name == "Yeast" else None)
        for name, each in cases.items()
    }


def scan(*flags: object) -> Method:
    return lambda t: find("scan", t.case.network, "--seeds", t.seeds, "--random-seed", t.number, *flags)


def on_aggregate(*flags: object) -> Method:
    def method(trial: Trial) -> str:
        edges = "source\ttarget\tweight\n" + peers.edge_list(peers.aggregate(trial.case.network))
        return stratawalk("scan", "-", "--seeds", trial.seeds, "--format", "gmt", *flags, given=edges)

    return method


def local_rival(name: str, setting: object) -> Method:
    return lambda trial: peers.baseline(name, setting, trial.seeds, trial.case.network, BASELINES)


def global_rival(method: Callable[..., str], setting: float) -> Method:
    return lambda t: peers.around_seeds(method(t.case.network, setting, t.number), t.seeds)


def multixrank(trial: Trial) -> str:
    return peers.multixrank_ranking(trial.case.network, trial.seeds)


def multixrank_above_mean(trial: Trial) -> str:
    rows = (line.split("\t") for line in multixrank(trial).splitlines())
    return named_sets({row[0]: row[2 : 2 + int(row[1])] for row in rows})


def at_true_size(ranking: Method) -> Method:
    """Cuts each ranking at the size of the smallest reference set that holds its seed."""

    def method(trial: Trial) -> str:
        sets = sorted(members_in(trial.case.reference), key=len, reverse=True)
        size = {node: len(members) for members in sets if len(members) >= 3 for node in members}
        rows = (line.split("\t") for line in ranking(trial).splitlines())
        return named_sets({row[0]: {row[0], *row[2 : 2 + size[row[0]]]} for row in rows})

    return method


def program(trial: Trial) -> str:
    return authors.plcdm_program(peers.layers_of(trial.case.network), trial.number)


@cache
def measures(method: Method, *each: Trial) -> dict[str, float]:
    scores = [evaluate(method(trial), trial.case, "--as", "seeds") for trial in each]
    return {name: mean(score[name] for score in scores) for name in published.PLCDM_AUCS}


AS_PUBLISHED = ("--model", "plcdm", "--cut", "zscore")
DEFAULT, ZSCORE = scan(), scan(*AS_PUBLISHED)
# A rival's usual setting comes first.
LOCAL = {
    "stratawalk": [DEFAULT],
    "PLCDM": [ZSCORE],
    "ML-LCD": [local_rival("ml-lcd", rule) for rule in ("plain", "persistent")],
    "Expansion": [local_rival("expansion", reach) for reach in (1024, 8, 4, 2, 1)],
}
GLOBAL: dict[str, list[Method]] = {
    "stratawalk": [DEFAULT],
    "stratawalk on the aggregate": [on_aggregate()],
    "PLCDM": [ZSCORE],
    "PLCDM on the aggregate": [on_aggregate(*AS_PUBLISHED)],
    "Louvain on the aggregate": [global_rival(peers.louvain, gamma) for gamma in (1, 1.5, 2, 8, 32, 128)],
    "Generalised Louvain": [
        global_rival(peers.generalised_louvain, gamma) for gamma in (1, 1.5, 2, 8, 32, 128)
    ],
    "Multilayer Infomap": [global_rival(peers.multilayer_infomap, rate) for rate in (0.15, 0.5, 1)],
    "MCL on the aggregate": [global_rival(peers.mcl, inflation) for inflation in (2, 1.6, 2.5, 3, 4)],
    "MultiXrank, z > 0": [multixrank_above_mean],
    "MultiXrank, cut at the true size": [at_true_size(multixrank)],
    "stratawalk, cut at the true size": [at_true_size(scan("--cut", "top:300"))],
}


def compare(
    report: Report, title: str, methods: dict[str, list[Method]], cases: dict[str, list[Trial]]
) -> dict[str, list[float]]:
    """Tables F1 at the usual setting and, where it is better, at the best. Returns the best."""
    rows, best = [], {}
    for name, settings in methods.items():
        f1 = [[measures(method, *each)["f1"] for method in settings] for each in cases.values()]
        best[name] = [max(scores) for scores in f1]
        cells = [f"{s[0]:.3f}" + (f" → {max(s):.3f}" if max(s) > s[0] + 0.0005 else "") for s in f1]
        rows.append([name, *cells])
        if methods is LOCAL and name in published.PLCDM_F1:
            rows.append(["*published*", *(f"*{value:.2f}*" for value in published.PLCDM_F1[name]), "", ""])
    report.table(title, ["Mean F1", *cases], rows)
    return best


def explain_aucs(report: Report, aucs: list[Trial], work: Path) -> None:
    steps = {"stratawalk": DEFAULT, "PLCDM": ZSCORE, "The authors' walk": program}
    figures = {name: measures(method, *aucs) for name, method in steps.items()}
    groups = [members for members in members_in(aucs[0].case.reference) if len(members) >= 3]
    others = set(peers.aggregate(aucs[0].case.network).vs["name"]).difference(*groups)
    eight = Case(aucs[0].case.network, work / "eight.gmt")
    eight.reference.write_text(numbered_sets([*groups, others]))
    by_group = [row for trial in aucs for row in evaluate(program(trial), eight, "--per-set")["per_set"]]
    figures["The same, averaged over eight groups"] = {
        name: mean(row[name] for row in by_group) for name in published.PLCDM_AUCS
    }
    rows = [[name, *(f"{value:.2f}" for value in each.values())] for name, each in figures.items()]
    rows.append(["*published*", *(f"*{value:.2f}*" for value in published.PLCDM_AUCS.values())])
    report.table("AUCS", ["", *published.PLCDM_AUCS], rows)


def explain_f1(report: Report, cases: dict[str, list[Trial]], data: Path) -> None:
    arcs = [line.split() for line in (data / "graph-challenge/graph100.tsv").read_text().splitlines()]

    def directed(trial: Trial) -> str:
        draw = random.Random(trial.number)
        layers = [[(arc[0], arc[1], 1.0) for arc in arcs if draw.random() < 0.5] for _ in range(5)]
        return authors.plcdm_program(layers, trial.number, directed=True)

    short = scan(*AS_PUBLISHED, "--walkers", 1, "--cascades", 500)
    rows = [
        [name, *(f"{measures(method, *cases[network])['f1']:.3f}" for network in published.PLCDM_NETWORKS)]
        for name, method in {"PLCDM": ZSCORE, "With 1,000 steps": short, "The authors' walk": program}.items()
    ]
    rows.append(
        ["The same, on directed edges", "", f"{measures(directed, *cases['Challenge 100'])['f1']:.3f}", ""]
    )
    rows.append(["*published*", *(f"*{value:.2f}*" for value in published.PLCDM_F1["PLCDM"])])
    report.table("PLCDM's differences", ["Mean F1", *published.PLCDM_NETWORKS], rows)


def reproduce(report: Report, data: Path, work: Path) -> None:
    cases = networks(data, work)
    local = compare(report, "Local methods", LOCAL, cases)
    whole = compare(report, "Global methods", GLOBAL, cases)
    rivals = {name: whole[name] for name, settings in GLOBAL.items() if len(settings) > 1}
    for name, series, marks in (
        ("local", local, published.PLCDM_F1),
        ("global", {"stratawalk": whole["stratawalk"]} | rivals, {}),
    ):
        figure, (axes,) = panels(1, 1, 2.8)
        bars(axes, list(cases), series, marks)
        axes.set_ylabel("Mean F1")
        report.plot(f"plcdm-{name}", figure)
    explain_f1(report, cases, data)
    explain_aucs(report, cases["AUCS"], work)
