"""`rank`: how early it finds held-out genes beside the plain walk, and whether its p-values hold."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
from common import DATA, HUMAN, STRATAWALK, print_table, run
from multiplex import Multiplex

from .cases import BIOGRID, BIOPLEX, COESSENTIAL, CORUM, CYC, FOLDER, KROGAN, MIPS, PPI, YEASTNET, scorer

MULTIOME = sorted(DATA.glob("human/multiome/*"))
WITHOUT_PHENOTYPES = [path for path in MULTIOME if not path.name.startswith(("HP", "MP"))]
GROUPS, DISEASES = DATA / "disease/groups", DATA / "disease/diseases"
RANKS = FOLDER / "ranks.tsv"
MEASURES = ("average_precision", "recall_at_20", "recall_at_100")
SMALLEST_SET = 5
LISTS_OF_EACH_SIZE, LIST_SIZES = 40, (3, 10, 30, 100, 500)


def write_sets(path: Path, sets: Sequence[Sequence[str]]) -> Path:
    path.write_text("".join("\t".join([f"set{at}", "", *genes]) + "\n" for at, genes in enumerate(sets)))
    return path


def with_a_third_held_out(reference: Path) -> Path:
    """The stem of two files, as the diseases have."""
    shuffler = random.Random(1)
    sets = [
        shuffler.sample(sorted(one), len(one)) for one in scorer().sets(reference) if len(one) >= SMALLEST_SET
    ]
    stem = FOLDER / reference.stem
    write_sets(stem.with_suffix(".held.gmt"), [one[: len(one) // 3] for one in sets])
    write_sets(stem.with_suffix(".seeds.gmt"), [one[len(one) // 3 :] for one in sets])
    return stem


def scores(command: Sequence[object], layers: Sequence[Path], stem: Path) -> str:
    run(STRATAWALK, *command, *layers, "--seeds", stem.with_suffix(".seeds.gmt"), "-o", RANKS)
    scored = scorer().ranking(RANKS, stem.with_suffix(".held.gmt"))
    return "; ".join(f"{scored[measure]:.3f}" for measure in MEASURES)


def report() -> None:
    cases = {
        "Groups, multiome": (MULTIOME, GROUPS),
        "Groups, without HP and MP": (WITHOUT_PHENOTYPES, GROUPS),
        "Diseases, without HP and MP": (WITHOUT_PHENOTYPES, DISEASES),
        "Diseases, human": (HUMAN, DISEASES),
        "Diseases, interactome": ([PPI], DISEASES),
        "CORUM, BioPlex": ([BIOPLEX], with_a_third_held_out(CORUM)),
        "CYC, yeast": ([BIOGRID, KROGAN], with_a_third_held_out(CYC)),
        "MIPS, YeastNet": ([YEASTNET], with_a_third_held_out(MIPS)),
        "Diseases, co-essentiality (left out)": ([COESSENTIAL], DISEASES),
        "Groups, pathways (left out)": ([HUMAN[1]], GROUPS),
        "CYC, BioGRID (left out)": ([BIOGRID], with_a_third_held_out(CYC)),
    }
    commands = (("rank", "--top", 5000), ("scan", "--method", "exact", "--cut", "top:5000"))
    print_table(
        ["Sets, network", "`rank`", "The walk"],
        ([name, *(scores(command, *case) for command in commands)] for name, case in cases.items()),
    )


def on_random_lists(name: str, layers: Sequence[Path]) -> Iterator[list[object]]:
    genes, drawer = list(Multiplex(layers).names), random.Random(1)
    for size in LIST_SIZES:
        lists = write_sets(
            FOLDER / "random.gmt", [drawer.sample(genes, size) for _ in range(LISTS_OF_EACH_SIZE)]
        )
        run(STRATAWALK, "rank", *layers, "--seeds", lists, "--top", "all", "-o", RANKS)
        rows = pd.read_csv(RANKS, sep="\t", usecols=["seed", "p", "q", "degree", "set_p"])
        low, high = rows.degree.quantile([0.1, 0.9])
        small, by_list = rows.p < 0.01, rows.groupby("seed").min()
        shares = (small.mean(), small[rows.degree <= low].mean(), small[rows.degree >= high].mean())
        yield [
            name,
            size,
            *(f"{share:.2%}" for share in shares),
            (by_list.q <= 0.05).sum(),
            (by_list.set_p <= 0.05).sum(),
        ]


def report_chance() -> None:
    networks = {"multiome": MULTIOME, "human": HUMAN, "interactome": [PPI]}
    print_table(
        [
            "Network",
            "Seeds",
            "p < 0.01",
            "Of leaves",
            "Of hubs",
            f"Lists of {LISTS_OF_EACH_SIZE} with q ≤ 0.05",
            "With set p ≤ 0.05",
        ],
        (row for name, layers in networks.items() for row in on_random_lists(name, layers)),
    )
