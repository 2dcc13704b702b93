"""`validate`, `evaluate`, `enrich`, `coexpress` and `generate`, from file to file, small and large."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import stratawalk
from common import STRATAWALK, fastest_call, print_table, run
from local_peers import BatchedScipy, some_seeds

from . import floors, peers
from .inputs import FOLDER, Input, expression_matrix, overlapping_sets
from .timing import BESIDE, CPU, OUT, beside, ours, read_table, seconds_of

Rows = Iterator[list[str]]
FOLDS = 5


def validation(case: Input) -> Rows:
    """SciPy builds each model, with every layer and without each, and scores one vector a fold."""
    network, seeds = case.network, FOLDER / "set.gmt"
    seeds.write_text(case.paths[0].with_suffix(".gmt").read_text().splitlines()[0] + "\n")

    def by_scipy() -> None:
        read_table(case.plain)
        for left_out in range(len(network.layers) + 1):
            layers = network.layers[:left_out] + network.layers[left_out + 1 :]
            present = np.flatnonzero(sum(np.diff(layer.indptr) for layer in layers))
            model = BatchedScipy([layer[present][:, present] for layer in layers])
            np.argsort(model.scores(some_seeds(network, FOLDS) % len(present), model.passes_for(1e-6)))

    floor = floors.read(network, case.plain) + (len(network.layers) + 1) * (
        floors.model(network) + floors.exact(network, 20)
    )
    yield [
        case.name,
        "`validate`",
        *beside(
            ours("validate", *case.paths, "--seeds", seeds, "--device", "cpu").seconds,
            seconds_of(lambda: stratawalk.validate(stratawalk.read(*case.paths), seeds, **CPU).write(OUT)),
            {"SciPy": seconds_of(by_scipy)},
            floor,
        ),
    ]


def overlaps(first: Path, second: Path) -> float:
    """The floor of reading two files of sets, and counting each member that a pair of them shares."""
    counts = [pd.Series(path.read_text().split()).value_counts() for path in (first, second)]
    return floors.streaming(floors.file_bytes(first, second)) + floors.lookups(
        (counts[0] * counts[1]).sum() + sum(map(sum, counts))
    )


def enrichment(case: Input) -> Rows:
    found, sets = FOLDER / "scan.gmt", case.paths[0].with_suffix(".gmt")
    run(STRATAWALK, "scan", *case.paths, "-o", found)
    yield [
        case.name,
        "`enrich`",
        *beside(
            ours("enrich", found, "--sets", sets, "--network", *case.paths).seconds,
            seconds_of(lambda: stratawalk.enrich(found, sets, stratawalk.read(*case.paths)).write(OUT)),
            {"SciPy": peers.enrichment_seconds(found, sets)},
            overlaps(found, sets),
        ),
    ]


def evaluation(mean_size: int, stickiness: float) -> Rows:
    found, reference = overlapping_sets(mean_size, stickiness)
    scores = json.loads(run(STRATAWALK, "evaluate", found, "--reference", reference, "--json").output)
    assert np.allclose(
        peers.matching_ratios(found, reference), [scores["mmr_jaccard"], scores["mmr_overlap"]], atol=1e-6
    )
    yield [
        f"sets of {mean_size}",
        "`evaluate`",
        *beside(
            ours("evaluate", found, "--reference", reference).seconds,
            seconds_of(lambda: stratawalk.evaluate(found, reference).write(OUT)),
            {"SciPy": seconds_of(lambda: peers.matching_ratios(found, reference))},
            overlaps(found, reference),
        ),
    ]


def coexpression(genes: int, samples: int) -> Rows:
    matrix = expression_matrix(genes, samples)
    square = np.ones((4096, 4096), np.float32)
    products_a_second = 4096**3 / fastest_call(lambda: square @ square.copy())

    def by_numpy() -> None:
        peers.coexpressed_pairs(pd.read_csv(matrix, sep="\t", index_col=0, engine="pyarrow").to_numpy())

    yield [
        f"{genes:,} × {samples}",
        "`coexpress`",
        *beside(
            ours("coexpress", matrix, "--device", "cpu").seconds,
            seconds_of(lambda: stratawalk.coexpress(matrix, **CPU).write(OUT)),
            {"NumPy": seconds_of(by_numpy)},
            floors.streaming(floors.file_bytes(matrix)) + genes**2 / 2 * samples / products_a_second,
        ),
    ]


def generation(nodes: int) -> Rows:
    modules = nodes // 500
    options = {"nodes": nodes, "modules": modules, "inside": 30 / 499, "between": 10 / nodes}
    chances = np.where(np.eye(modules), options["inside"], options["between"]).tolist()
    whole = ours(
        "generate", "modular", *(part for name, value in options.items() for part in (f"--{name}", value))
    ).seconds
    floor = floors.streaming(floors.file_bytes(OUT)) + floors.lookups(40 * nodes)
    yield [
        f"{20 * nodes:,} edges",
        "`generate`",
        *beside(
            whole,
            seconds_of(lambda: stratawalk.generate.modular(**options).network.write(OUT)),
            {
                "igraph": seconds_of(
                    lambda: igraph.Graph.SBM(pref_matrix=chances, block_sizes=[500] * modules).write_edgelist(
                        str(OUT)
                    )
                )
            },
            floor,
        ),
    ]


def report(inputs: list[Input]) -> None:
    planted = [case for case in inputs if case.name in ("small", "weighted")]
    jobs: list[Callable[[], Rows]] = [
        partial(job, case) for job in (validation, enrichment) for case in planted
    ]
    jobs += [partial(evaluation, 10, 0.5), partial(evaluation, 40, 1)]
    jobs += [partial(coexpression, 3000, 60), partial(coexpression, 30_000, 300)]
    jobs += [partial(generation, 5000), partial(generation, 500_000)]
    print_table(["Input", "Job", *BESIDE], (row for job in jobs for row in job()))
