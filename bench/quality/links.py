"""`rank` across types: how early a disease's or a drug's held-out genes come, beside MultiXrank."""

import gzip
import random
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import DATA, STRATAWALK, print_table, run

from .cases import FOLDER, scorer

LEUKEMIA = DATA / "multixrank/leukemia"
GENE_LAYERS = sorted(LEUKEMIA.glob("multiplex/1/*"))
FOLDS, LISTED, SEEDS_AT_ONCE = 5, 100, 256
PASSES = 20

Link = tuple[str, str]
Rankings = Mapping[str, Sequence[str]]


@dataclass
class Case:
    layers: list[Path]
    """Those among the seeds' own type."""
    links: list[Link]
    """From a seed to a gene."""


def pairs_in(path: Path) -> list[Link]:
    return [(row[0], row[1]) for row in map(str.split, path.read_text().splitlines())]


def write_pairs(path: Path, pairs: Iterable[Sequence[str]]) -> Path:
    path.write_text("".join("\t".join(pair) + "\n" for pair in pairs))
    return path


def diseases() -> Case:
    similarity = FOLDER / "similarity.tsv"
    similarity.write_bytes(gzip.decompress((DATA / "disease/disease_similarity.tsv.gz").read_bytes()))
    return Case(
        [similarity], [(disease, gene) for gene, disease in pairs_in(DATA / "disease/gene_disease.tsv")]
    )


def drugs() -> Case:
    return Case(sorted(LEUKEMIA.glob("multiplex/2/*")), pairs_in(LEUKEMIA / "bipartite/2_1.tsv"))


def rare_diseases() -> Case:
    parts = (scorer().named_sets(DATA / f"disease/diseases.{part}.gmt") for part in ("seeds", "held"))
    return Case([], [(disease, gene) for part in parts for disease, genes in part for gene in genes])


def regulators() -> Case:
    lines = scorer().lines(DATA / "human/tf_target.tsv.gz")
    return Case([], [(f"TF.{regulator}", gene) for regulator, gene in map(str.split, lines)])


def names_in(layers: Iterable[Path]) -> set[str]:
    return {name for path in layers for pair in pairs_in(path) if pair[0] != pair[1] for name in pair}


def by_rank(case: Case, kept: Path, seeds: Sequence[str], top: int) -> Rankings:
    seed_file = write_pairs(FOLDER / "seeds.gmt", ((seed, "", seed) for seed in seeds))
    flags = ["--node-type", f"gene={','.join(path.stem for path in GENE_LAYERS)}"]
    flags += [word for path in case.layers for word in ("--node-type", f"seed={path.stem}")]
    flags += ["--bipartite", f"{kept.stem}=seed,gene"]
    done = run(
        STRATAWALK,
        "rank",
        *GENE_LAYERS,
        *case.layers,
        kept,
        *flags,
        "--seeds",
        seed_file,
        "--type",
        "gene",
        "--top",
        top,
    )
    rankings = defaultdict(list)
    for row in map(str.split, done.output.splitlines()[1:]):
        rankings[row[0]].append(row[2])
    return rankings


def by_multixrank(case: Case, kept: Path, seeds: Sequence[str], top: int) -> Rankings:
    """The package builds its matrix, with its defaults, and here that is iterated for many seeds at once."""
    import multixrank

    # It knows only the nodes of some layer, and loops give it those.
    layers = case.layers or [write_pairs(FOLDER / "loops.tsv", {(seed, seed) for seed, _ in case.links})]
    config = FOLDER / "config.yml"
    config.write_text(
        f"seed: {write_pairs(FOLDER / 'seed.txt', [seeds[:1]])}\n"
        f"multiplex:\n  gene: {{layers: {list(map(str, GENE_LAYERS))}}}\n"
        f"  seed: {{layers: {list(map(str, layers))}}}\n"
        f"bipartite:\n  {kept}: {{source: seed, target: gene}}\n"
    )
    with warnings.catch_warnings(action="ignore"):
        job = multixrank.Multixrank(str(config), str(FOLDER))
        built = multixrank.TransitionMatrix(
            job.multiplexall_obj, job.bipartiteall_obj.bipartite_matrix, job.lamb
        )
        matrix = built.transition_matrixcoo.tocsr().astype(np.float32)
    genes, others = map(np.array, job.multiplexall_node_list2d)
    gene_states = len(genes) * len(GENE_LAYERS)
    rankings: dict[str, list[str]] = {}
    for first in range(0, len(seeds), SEEDS_AT_ONCE):
        some = seeds[first : first + SEEDS_AT_ONCE]
        start = np.zeros((matrix.shape[0], len(some)), np.float32)
        for layer in range(len(layers)):
            start[gene_states + layer * len(others) + np.searchsorted(others, some), range(len(some))] = 1
        scores = start
        for _ in range(PASSES):
            scores = (1 - job.r) * (matrix @ scores) + job.r * start
        with np.errstate(divide="ignore"):
            logs = np.log(scores[:gene_states]).reshape(len(GENE_LAYERS), len(genes), -1).sum(0)
        rankings.update(zip(some, genes[np.argsort(-logs, 0, kind="stable")[:top]].T, strict=True))
    return rankings


def recalls(rankings: Rankings, known: set[Link], held: Iterable[Link]) -> np.ndarray:
    """At 20 and at 100, once a seed's known genes are struck from its list."""
    wanted = defaultdict(list)
    for seed, gene in held:
        wanted[seed].append(gene)
    rows = [(seed, gene) for seed, genes in rankings.items() for gene in genes if (seed, gene) not in known]
    scored = scorer().ranking(
        write_pairs(FOLDER / "ranks.tsv", [("seed", "node"), *rows]),
        write_pairs(FOLDER / "held.gmt", ((seed, "", *genes) for seed, genes in wanted.items())),
    )
    return np.array([scored["recall_at_20"], scored["recall_at_100"]])


def folds_of(case: Case) -> Iterator[tuple[list[Link], list[Link]]]:
    """The links that are kept, and those held out that MultiXrank could find: both ends have a layer."""
    links, genes, seeds = sorted(set(case.links)), names_in(GENE_LAYERS), names_in(case.layers)
    random.Random(1).shuffle(links)
    for fold in range(FOLDS):
        kept = [link for at, link in enumerate(links) if at % FOLDS != fold]
        seeds = seeds if case.layers else {seed for seed, _ in kept}
        yield kept, [(seed, gene) for seed, gene in links[fold::FOLDS] if seed in seeds and gene in genes]


def measured(case: Case) -> np.ndarray:
    """By fold, ranker, all links or those to genes that have no other, and depth."""
    results = []
    for kept, held in folds_of(case):
        seeds, linked = sorted({seed for seed, _ in held}), {gene for _, gene in kept}
        top = LISTED + max(np.unique([seed for seed, _ in kept], return_counts=True)[1])
        novel = [link for link in held if link[1] not in linked]
        both = [
            ranker(case, write_pairs(FOLDER / "kept.tsv", kept), seeds, top)
            for ranker in (by_rank, by_multixrank)
        ]
        results.append([[recalls(one, set(kept), links) for links in (held, novel)] for one in both])
    return np.array(results)


def report() -> None:
    cases = {
        "Diseases": diseases,
        "Drugs": drugs,
        "Rare diseases": rare_diseases,
        "Regulators (left out)": regulators,
    }

    def row(name: str) -> list[str]:
        means = measured(cases[name]()).mean(0)
        cells = [f"{at_20:.3f}; {at_100:.3f}" for links in (0, 1) for at_20, at_100 in means[:, links]]
        return [name, *cells[:2], f"{means[0, 0, 0] / means[1, 0, 0]:.2f}", *cells[2:]]

    print_table(
        ["Seeds", "`rank`", "MultiXrank", "Ratio at 20", "New genes: `rank`", "MultiXrank"], map(row, cases)
    )
