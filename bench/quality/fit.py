"""The refined cut's constants, each time chosen without the network that they are then scored on.

Cores and the survey are worked out here from their definitions, so that other constants need no other build.
"""

import itertools
from collections.abc import Sequence

import numpy as np
from common import print_table
from local_peers import CANDIDATES, masked_square
from multiplex import Multiplex
from numpy.typing import NDArray
from scipy import sparse

from .cases import Case, broad_cases, complex_cases

CORE_GRID = list(itertools.product((0.1, 0.2, 0.3, 0.4), (0.6, 0.7, 0.8, 0.9)))
FAVOURITE = 0.5
MODULE_GRID = [(0.025,), (0.05,), (0.075,), (0.1,), (0.15,)]
SURVEY_GRID = list(itertools.product((0.02, 0.03, 0.04), (0.3, 0.4, 0.5, 0.6)))
POLLED = 256


def ties_of(network: Multiplex) -> sparse.csr_array:
    layers = len(network.layers)
    closed = sum(layer.sign() for layer in network.layers) / layers + sparse.eye_array(network.nodes)
    norms = np.sqrt((closed * closed).sum(axis=1))
    return sparse.csr_array(masked_square(closed) * (network.summed / layers).sqrt() / norms[:, None] / norms)


def core_scores(case: Case) -> list[float]:
    ties = ties_of(case.network)
    volume, total = ties.sum(axis=1), np.zeros(len(CORE_GRID))
    for seed, (names, scores) in case.rankings(CANDIDATES).items():
        order = case.network.names.get_indexer(names)
        volumes = np.cumsum(volume[order])
        cohesion = (
            2 * np.cumsum(sparse.tril(ties[order][:, order]).sum(axis=1)) / volumes - volumes / volume.sum()
        )
        sizes = []
        for least, resolution in CORE_GRID:
            shortest, longest = (
                1 + int((scores[1:] >= share * scores[1]).sum()) for share in (FAVOURITE, least)
            )
            merit = np.maximum(cohesion, 0) / np.arange(1, len(order) + 1) ** resolution
            sizes.append(shortest + int(merit[shortest - 1 : longest].argmax()))
        f1 = {size: case.f1(seed, names[:size]) for size in set(sizes)}
        total += [f1[size] for size in sizes]
    return list(total / len(case.truths))


def poll(case: Case, ties: sparse.csr_array, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each node drawn that has a vote: its module's share of all nodes, and the share of its members'
    ties that stay inside, which counts as 0 if the seed or an outsider blurs the boundary."""
    names, volume = case.network.names, ties.sum(axis=1)
    drawn = names[np.random.default_rng(1).choice(len(names), POLLED, p=weights / weights.sum())]
    cores, modules, candidates = (
        case.scan(*flags, seeds=sorted(set(drawn)))
        for flags in (("--scale", "core"), ("--scale", "module"), ("--cut", f"top:{CANDIDATES}"))
    )
    votes = []
    for seed in drawn:
        considered = names.isin(candidates[seed])
        inside = names.isin(modules[seed]) & considered
        link = ties @ inside
        share = link / volume
        is_clear = share[names.get_loc(seed)] > 0.5 > share[considered & ~inside].max(initial=0)
        if len(cores[seed]) < 0.8 * inside.sum():
            votes.append((inside.mean(), is_clear * link[inside].sum() / volume[inside].sum()))
    return np.array(votes)


def survey_scores(case: Case) -> list[float]:
    ties = ties_of(case.network)
    size = np.median(poll(case, ties, np.ones(case.network.nodes))[:, 0])
    kept = np.median(poll(case, ties, ties.sum(axis=1))[:, 1])
    core, module = (case.mean_f1("--scale", scale) for scale in ("core", "module"))
    return [module if size > main_part or kept > least else core for main_part, least in SURVEY_GRID]


def leave_each_out(constants: str, grid: Sequence[tuple[float, ...]], scores: dict[str, list[float]]) -> None:
    """Each network counts by its F1 over its own best. Of equal constants, the middle ones are taken."""
    relative = {name: np.array(row) / max(row) for name, row in scores.items()}

    def best_without(left_out: str) -> int:
        summed = np.sum([row for name, row in relative.items() if name != left_out], axis=0)
        best = np.flatnonzero(summed == summed.max())
        return int(best[len(best) // 2])

    rows = [
        [name, str(grid[best_without(name)]), f"{row[best_without(name)]:.3f}"]
        for name, row in scores.items()
    ]
    print_table(["Left out", constants, "Its F1"], [*rows, ["None", str(grid[best_without("")]), ""]])


def report() -> None:
    broad, tight = broad_cases(), complex_cases()
    leave_each_out("Core: least score, γ", CORE_GRID, {case.name: core_scores(case) for case in tight})
    leave_each_out(
        "Module: γ",
        MODULE_GRID,
        {case.name: [case.mean_f1("--resolution", value) for (value,) in MODULE_GRID] for case in broad},
    )
    leave_each_out(
        "Survey: main part, members' share",
        SURVEY_GRID,
        {case.name: survey_scores(case) for case in broad + tight},
    )
