"""HirHide on yeast and on generated networks, beside its base algorithms and HiCode."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from . import authors, generated, peers, published
from .product import Case, evaluate, find, members_in, named_sets
from .report import COLOURS, Report, bars, panels

NETWORKS = {"BioGRID": "biogrid.tsv", "Krogan": "krogan_core.tsv", "YeastNet": "yeastnet.tsv"}
BASES = {"louvain": "Louvain", "infomap": "Infomap", "link": "Link"}
REPEATS = range(1, 6)
Cases = dict[str, Case]


def forms(strata: int = 2) -> dict[str, tuple[object, ...]]:
    return {
        "plain": ("--strata", 1, "--levels", 1),
        "HiCode": ("--strata", strata, "--levels", 1),
        "HirHide": ("--strata", strata),
    }


@cache
def hidden(network: Path, seed: int, *flags: object) -> str:
    return find("hidden", network, "--repeats", 0, "--random-seed", seed, *flags)


@cache
def scores(case: Case, base: str, *flags: object) -> list[Any]:
    seeds = REPEATS[:1] if base == "link" else REPEATS  # Link Communities draws no random numbers.
    return [evaluate(hidden(case.network, seed, "--base", base, *flags), case, "--per-set") for seed in seeds]


def average(runs: Sequence[Any], measure: str = "mmr_jaccard") -> float:
    return float(mean(run[measure] for run in runs))


def cell(runs: Sequence[Any]) -> str:
    return f"{average(runs):.3f} ({average(runs, 'found'):.0f})"


def whole_networks(data: Path) -> Cases:
    return {
        f"{name} {reference}": Case(data / "yeast" / file, data / "yeast" / f"{reference.lower()}.txt")
        for name, file in NETWORKS.items()
        for reference in ("CYC", "MIPS")
    }


def cut_down(name: str, whole: Case, work: Path) -> Case:
    """The paper's own files; for YeastNet, the edges among the reference's proteins."""
    if not name.startswith("YeastNet"):
        stem = whole.network.parent / "paper" / name.lower().replace(" ", "_")
        return Case(stem.with_suffix(".edges.tsv"), stem.with_suffix(".reference.txt"))
    known = {node for members in members_in(whole.reference) for node in members}
    lines = whole.network.read_text().splitlines(keepends=True)
    (work / f"{name}.tsv").write_text("".join(line for line in lines if known.issuperset(line.split()[:2])))
    return Case(work / f"{name}.tsv", whole.reference)


def published_row(base: str, form: str) -> list[str]:
    return ["*published*", *(f"*{value:.2f}*" for value in published.HIRHIDE_MMR[base, form])]


def grid(report: Report, title: str, cases: Cases, with_published: bool) -> None:
    rows = []
    for base, label in BASES.items():
        for form, flags in forms().items():
            rows.append([f"{label}, {form}", *(cell(scores(case, base, *flags)) for case in cases.values())])
            if with_published and (base, form) in published.HIRHIDE_MMR:
                rows.append(published_row(base, form))
    best = [
        max(
            ([evaluate(peers.mcl(c.network, inflation), c)] for inflation in (1.6, 2, 2.5, 3, 4)), key=average
        )
        for c in cases.values()
    ]
    ranked = [
        [evaluate(find("complexes", case.network, "--top", runs[0]["found"]), case)]
        for case, runs in zip(cases.values(), best, strict=True)
    ]
    rows += [["MCL, best inflation", *map(cell, best)], ["`complexes`, MCL's count", *map(cell, ranked)]]
    report.table(title, ["MMR (count)", *cases], rows)


def plot_grids(report: Report, cut: Cases, whole: Cases) -> None:
    figure, axes = panels(2, 3, 5)
    for row, (kind, cases) in enumerate((("cut down", cut), ("whole", whole))):
        for panel, (base, label) in zip(axes[3 * row :], BASES.items(), strict=False):
            series = {
                f: [average(scores(c, base, *flags)) for c in cases.values()] for f, flags in forms().items()
            }
            marks = {form: values for (b, form), values in published.HIRHIDE_MMR.items() if b == base}
            bars(panel, [name.replace(" ", "\n") for name in cases], series, marks if cases is cut else {})
            panel.tick_params(axis="x", labelsize=6.5)
            panel.set_title(f"{label}, {kind}")
        axes[3 * row].set_ylabel("Matching ratio")
    report.plot("hirhide-yeast", figure)


def explain_bases(report: Report, cases: Cases) -> None:
    ways: dict[str, tuple[str, Callable[[Path], str]]] = {
        "louvain": ("Louvain, every pass", authors.louvain_passes),
        "infomap": ("Multilevel Infomap, top level", authors.infomap_top_modules),
        "link": ("Link, unweighted, cut at 0.1", authors.link_communities_at_a_tenth),
    }
    rows = []
    for base, (label, method) in ways.items():
        rows.append([label, *(cell([evaluate(method(case.network), case)]) for case in cases.values())])
        rows.append(published_row(base, "plain"))
    report.table("The authors' base algorithms", ["MMR (count)", *cases], rows)


def equal_counts(report: Report, cut: Cases) -> None:
    """Against the authors' own output, where that is published."""
    columns = {}
    for name, case in cut.items():
        output = case.network.with_name(case.network.name.replace("edges.tsv", "published.txt"))
        if output == case.network:
            continue
        theirs = evaluate(output.read_text(), case)
        count = theirs["found"]
        sizes = (round(9 * 1.1**step) for step in range(50))
        coarser = (scores(case, "louvain", "--strata", 2, "--split-size", size) for size in sizes)
        one = ("--base", "louvain", "--strata", 1)
        pooled = [
            hidden(case.network, s, *one) + hidden(case.network, s + len(REPEATS), *one) for s in REPEATS
        ]
        columns[name] = {
            "*The authors' output*": [theirs],
            "HirHide, `--split-size` raised to that count": next(
                r for r in coarser if average(r, "found") <= count
            ),
            "HirHide, so many of the most reproducible": [
                evaluate(by_reproducibility(case.network, seed), case, "--top", count) for seed in REPEATS
            ],
            "`complexes`, that count": [evaluate(find("complexes", case.network, "--top", count), case)],
            "HirHide, one stratum": scores(case, "louvain", "--strata", 1),
            "HirHide, two strata": scores(case, "louvain", "--strata", 2),
            "Two runs of one stratum, pooled": [evaluate(distinct(found), case) for found in pooled],
        }
    labels = next(iter(columns.values()))
    rows = [[label, *(cell(column[label]) for column in columns.values())] for label in labels]
    report.table("Equal counts", ["MMR (count)", *columns], rows)


def by_reproducibility(network: Path, seed: int) -> str:
    """Distinct communities, with those that independent runs find again first."""
    lines = distinct(
        find("hidden", network, "--strata", 2, "--repeats", 3, "--keep", "all", "--random-seed", seed)
    ).splitlines(True)
    return "".join(
        sorted(lines, key=lambda line: -float(line.split("\t")[1].rpartition("reproducibility=")[2]))
    )


def distinct(found: str) -> str:
    return "".join({line.split("\t", 2)[2]: line for line in found.splitlines(keepends=True)}.values())


def against_hiddenness(report: Report, cases: Cases) -> None:
    # Hiddenness is all but twice the share of a complex's nodes that a stronger one holds.
    bins = {"0": 0, "to 0.67": 0.67, "to 1.33": 1.33, "to 2": 9}

    def binned(base: str, flags: Sequence[object], runs: int | None = None) -> list[list[float]]:
        recalls: dict[str, list[float]] = {name: [] for name in bins}
        for case in cases.values():
            for row in (row for run in scores(case, base, *flags)[:runs] for row in run["per_set"]):
                recalls[next(name for name, top in bins.items() if row["hiddenness"] <= top)].append(
                    row["jaccard"]
                )
        return list(recalls.values())

    counts = [len(each) for each in binned("louvain", forms()["plain"], 1)]
    figure, axes = panels(1, 3, 3)
    rows = []
    for panel, (base, label) in zip(axes, BASES.items(), strict=True):
        for colour, (form, flags) in zip(
            COLOURS, (forms() | {"one stratum": ("--strata", 1)}).items(), strict=False
        ):
            recalls = [mean(each) for each in binned(base, flags)]
            panel.plot(list(bins), recalls, "o-", color=colour, label=form, ms=4)
            rows.append([f"{label}, {form}", *(f"{recall:.2f}" for recall in recalls)])
        panel.set(title=label, xlabel="Hiddenness", ylim=(0, 0.85))
    axes[0].set_ylabel("Recall")
    report.plot("hirhide-hiddenness", figure)
    report.table("Recall by hiddenness", ["Hiddenness", *bins], [["Complexes", *counts], *rows])


def planted(data: Path, work: Path) -> dict[str, list[Case]]:
    cases = {
        name: [generated.hierarchy(work, name, seed) for seed in REPEATS] for name in generated.HIERARCHIES
    }
    strata = (members_in(data / "hicode" / f"layer{stratum}.txt") for stratum in (1, 2, 3))
    truth = {f"S{s}.L1.C{c}": members for s, sets in enumerate(strata, 1) for c, members in enumerate(sets)}
    (work / "hicode.gmt").write_text(named_sets(truth))
    return cases | {"HiCode's": [Case(data / "hicode/edges.tsv", work / "hicode.gmt")] * len(REPEATS)}


def planted_recalls(name: str, cases: list[Case], base: str, form: str, *flags: object) -> list[list[float]]:
    """By run and level."""
    flags = ("--base", base, *forms(3 if name == "HiCode's" else 2)[form], *flags)
    runs = zip(REPEATS[:1] if base == "link" else REPEATS, cases, strict=False)
    return [generated.recall_by_level(hidden(case.network, seed, *flags), case) for seed, case in runs]


def synthetic(report: Report, networks: dict[str, list[Case]]) -> None:
    figure, axes = panels(1, 3, 3)
    rows = []
    for panel, (base, label) in zip(axes, BASES.items(), strict=True):
        series: dict[str, list[float]] = {form: [] for form in forms()}
        for name, cases in networks.items():
            rows.append([name, label])
            for form in forms():
                levels = [
                    mean(level) for level in zip(*planted_recalls(name, cases, base, form), strict=True)
                ]
                rows[-1].append(" ".join(f"{level:.2f}" for level in levels))
                series[form].append(mean(levels))
        bars(panel, [name.replace(" ", "\n") for name in networks], series, {})
        panel.tick_params(axis="x", labelsize=7.5)
        panel.set_title(label)
    axes[0].set_ylabel("Recall, mean over levels")
    report.plot("hirhide-generated", figure)
    report.table("Generated hierarchies", ["Recall by level", "Base", *forms()], rows)


def choices(report: Report, cut: Cases, networks: dict[str, list[Case]]) -> None:
    variants = {
        "Default": (),
        "Weaken leaves": ("--weaken-at", "leaves"),
        "Subdivide the original": ("--subdivide-on", "original"),
        "Subdivide the weakened": ("--subdivide-on", "weakened"),
    }
    values: dict[str, list[list[float]]] = {}
    for name, case in cut.items():
        runs = (scores(case, "louvain", "--strata", 2, *flags) for flags in variants.values())
        values[name] = [[run["mmr_jaccard"] for run in each] for each in runs]
    for name, cases in networks.items():
        recalls = (planted_recalls(name, cases, "louvain", "HirHide", *flags) for flags in variants.values())
        values[name] = [[mean(levels) for levels in each] for each in recalls]
    rows = [[name, *(f"{mean(v):.3f} ± {stdev(v):.3f}" for v in each)] for name, each in values.items()]
    report.table("Roots and leaves, original and weakened", ["", *variants], rows)
    figure, (axes,) = panels(1, 1, 2.8)
    series = {label: [mean(each[at]) for each in values.values()] for at, label in enumerate(variants)}
    bars(axes, [name.replace(" ", "\n") for name in values], series, {})
    axes.set_ylabel("Matching ratio; recall")
    report.plot("hirhide-choices", figure)


def reproduce(report: Report, data: Path, work: Path) -> None:
    whole = whole_networks(data)
    cut = {name: cut_down(name, case, work) for name, case in whole.items()}
    grid(report, "Cut-down networks", cut, True)
    explain_bases(report, cut)
    equal_counts(report, cut)
    against_hiddenness(report, cut)
    grid(report, "Whole networks", whole, False)
    plot_grids(report, cut, whole)
    networks = planted(data, work)
    synthetic(report, networks)
    choices(report, cut, networks)
