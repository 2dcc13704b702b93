"""Seed scans on the CPU beside their peers: `bench/local.py [PART...]`, by default every part."""

import io
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import (
    BIN,
    DATA,
    HUMAN,
    SCORE,
    STRATAWALK,
    fastest_call,
    fastest_run,
    print_table,
    require_data,
    run,
)
from local_peers import BatchedScipy, Multiplex, multixrank_command
from numpy.typing import NDArray

Rows = Iterator[tuple[str, str]]
CPU = ("--device", "cpu", "--threads", 2, "--quiet")
MILLION = "1000000,3,20"


@cache
def human() -> Multiplex:
    return Multiplex(HUMAN)


def sample(count: int) -> NDArray[np.intp]:
    return np.sort(np.random.default_rng(0).choice(len(human().names), count, replace=False))


def seed_file(seeds: NDArray[np.intp], folder: Path) -> Path:
    (folder / "seeds.txt").write_text("\n".join(human().names[seeds]) + "\n")
    return folder / "seeds.txt"


def our_scores(seeds: NDArray[np.intp], method: str, folder: Path) -> NDArray[np.float64]:
    flags = ("--seeds", seed_file(seeds, folder), "--method", method, "--cut", "none")
    text = run(STRATAWALK, "scan", *HUMAN, *CPU, *flags).output
    table = pd.read_csv(io.StringIO(text), sep="\t", na_filter=False)
    scores = np.zeros((len(human().names), len(seeds)))
    scores[human().names.get_indexer(table.node), human().names[seeds].get_indexer(table.seed)] = table.score
    return scores


def figures(*arguments: object) -> dict[str, float]:
    lines = run("env", "OMP_NUM_THREADS=2", BIN / "bench_walk", *arguments).output.splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def versus(ours: float, theirs: float, unit: str = "ms") -> str:
    return f"{ours * 1e3:.3g} against {theirs * 1e3:.4g} {unit}: {theirs / ours:.1f}×"


def walkers(_: Path) -> Rows:
    for name, network in (("human", HUMAN), ("10⁶ nodes", [MILLION])):
        rate = figures("walkers", 100, *network)
        textbook = rate["textbook_moves_per_second"]
        for kind, ours in (("All", rate["moves_per_second"]), ("Drawn", rate["drawn_moves_per_second"])):
            figure = f"{ours / 1e6:.0f} against {textbook / 1e6:.1f} M/s: {ours / textbook:.1f}×"
            yield f"{kind} moves against a textbook walker, one thread, {name}", figure


def scan(folder: Path) -> Rows:
    ours = fastest_run(STRATAWALK, "scan", *HUMAN, *CPU, "-o", folder / "all.gmt", repeats=2)
    graph, seeds = human().aggregate(), sample(60)
    loop = fastest_call(
        lambda: [graph.personalized_pagerank(damping=0.5, reset_vertices=[s]) for s in seeds], 2
    )
    yield (
        "Whole human scan, a seed, against igraph",
        versus(ours.seconds / len(human().names), loop / len(seeds)),
    )
    yield "Its time and peak memory", f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB"


def exact(folder: Path) -> Rows:
    peer, seeds = BatchedScipy(human(), 1e-6), sample(2048)
    theirs = min(fastest_call(partial(peer.scores, seeds[:width]), 2) / width for width in (16, 32, 64, 128))
    flags = ("--device", "cpu", "--threads", 1, "--method", "exact", "--seeds", seed_file(seeds, folder))
    ours = fastest_run(STRATAWALK, "scan", *HUMAN, *flags, "-o", folder / "some.gmt", repeats=2).seconds
    yield "Exact scan, a seed, against batched SciPy, one thread", versus(ours / len(seeds), theirs)


def error(folder: Path) -> Rows:
    seeds = sample(100)
    expected = BatchedScipy(human(), 1e-7).scores(seeds)
    for method in ("walk", "exact"):
        distance = np.abs(our_scores(seeds, method, folder) - expected).sum(axis=0).mean() / 2
        yield f"Mean total variation of `{method}` from SciPy's scores", f"{distance:.2g}"


def local(folder: Path) -> Rows:
    ours = fastest_run(STRATAWALK, "local", *HUMAN, *CPU, "--seed", "HMMR", repeats=10).seconds
    theirs = fastest_run(*multixrank_command(human(), "HMMR", folder), repeats=2).seconds
    yield "`local`, files to answer, against MultiXrank", versus(ours, theirs)


def growth(folder: Path) -> Rows:
    run(STRATAWALK, "generate", "multiplex", "--nodes", 10000, "--layers", 5, "-o", folder / "five.tsv")
    whole = run(STRATAWALK, "local", folder / "five.tsv", *CPU, "--seed", "G00001", "--method", "walk")
    seconds = figures("cpu", 1, "10000,5,20")["model_seconds"]
    yield (
        "Model of 5 layers × 10⁴ nodes; the whole command's memory",
        f"{seconds:.3f} s; {whole.megabytes:.0f} MB",
    )
    small, large = (figures("cpu", 1500, shape)["seconds_per_seed"] for shape in ("100000,3,20", MILLION))
    yield "Time a seed at 10⁵ and at 10⁶ nodes", versus(small, large)


def quality(folder: Path) -> Rows:
    challenge, yeast = DATA / "graph-challenge", DATA / "yeast"
    cases: dict[str, tuple[list[Path | str], Path]] = {
        "AUCS": ([DATA / "aucs/edges.tsv"], DATA / "aucs/groups.txt"),
        "AUCS, `--cut zscore`": ([DATA / "aucs/edges.tsv", "--cut", "zscore"], DATA / "aucs/groups.txt"),
        "Challenge 100": ([challenge / "multiplex100.tsv"], challenge / "blocks100.txt"),
        "Challenge 1000": ([challenge / "multiplex1000.tsv"], challenge / "blocks1000.txt"),
        "yeast against CYC": ([yeast / "biogrid.tsv", yeast / "krogan_core.tsv"], yeast / "cyc.txt"),
        "human against CORUM": ([*HUMAN], DATA / "human/corum.txt"),
        "yeast against MIPS": ([yeast / "biogrid.tsv", yeast / "krogan_core.tsv"], yeast / "mips.txt"),
        "YeastNet against CYC": ([yeast / "yeastnet.tsv"], yeast / "cyc.txt"),
    }
    for name, (arguments, reference) in cases.items():
        run(STRATAWALK, "scan", *arguments, "-o", folder / "all.gmt")
        scores = json.loads(run(sys.executable, SCORE, "local", folder / "all.gmt", reference).output)
        yield f"Mean F1, {name}", f"{scores['f1']:.3f}"


def main() -> None:
    require_data()
    every: list[Callable[[Path], Rows]] = [walkers, scan, exact, local, growth, error, quality]
    parts = {part.__name__: part for part in every}
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for name in sys.argv[1:] or parts for row in parts[name](Path(folder))]
    print_table(("What", "Measured"), rows)


if __name__ == "__main__":
    main()
