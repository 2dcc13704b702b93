"""What a user without stratawalk would run for seeds: batched SciPy and MultiXrank."""

import io
import itertools
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import STRATAWALK, fastest_call, run
from multiplex import Multiplex
from numpy.typing import NDArray
from scipy import sparse

RESTART = 0.5
LAYER_CHANGE = 0.5
CANDIDATES = 300
Seeds = NDArray[np.intp]


def normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(1 / matrix.sum(axis=1)) @ matrix)


def masked_square(matrix: sparse.csr_array) -> sparse.csr_array:
    """Its square at its own entries. Blocks of rows keep the full product from filling memory."""
    blocks = (matrix[first : first + 4096] for first in range(0, matrix.shape[0], 4096))
    return sparse.vstack([block @ matrix * block.sign() for block in blocks], format="csr")


class BatchedScipy:
    """The same model and series as `--method exact`, in float32, over the states that exist."""

    def __init__(self, layers: Sequence[sparse.csr_array]) -> None:
        self.restart = RESTART
        degrees = np.array([np.diff(layer.indptr) for layer in layers])
        exists = np.flatnonzero(degrees.ravel())
        ones = [sparse.csr_array(layer > 0, dtype=np.float32) for layer in layers]
        held = sparse.csr_array(sum(ones)).sqrt()
        pulls = [(masked_square(a) + a) * (1 / (d + 1)) for a, d in zip(ones, degrees, strict=True)]
        state_weight = np.sqrt(np.concatenate([pull.sum(axis=1) for pull in pulls])[exists])
        moves = [pull * layer * held for pull, layer in zip(pulls, layers, strict=True)]
        move = normalised(sparse.block_diag(moves, format="csr")[exists][:, exists])
        node = exists % degrees.shape[1]
        at_node = sparse.csr_array(
            (np.ones(len(node)), (node, np.arange(len(node)))), (degrees.shape[1], len(node))
        )

        arcs = sparse.vstack(layers, format="csr")[exists].tocoo()
        tie = pd.factorize(node[arcs.row] * degrees.shape[1] + arcs.col)[0]
        holds = sparse.csr_array((np.ones(len(tie)), (arcs.row, tie)))
        pull = (holds @ holds.T + at_node.T @ at_node).tocoo()
        pull.data /= degrees.ravel()[exists][pull.row] + degrees.ravel()[exists][pull.col] - pull.data + 2
        pull.data *= state_weight[pull.col]
        change = LAYER_CHANGE * normalised(pull.tocsr()) + (1 - LAYER_CHANGE) * sparse.eye_array(len(exists))

        self.move, self.change, self.at_node, self.first_hops = (
            sparse.csr_array(matrix, dtype=np.float32)
            for matrix in (
                move.T,
                (1 - RESTART) * change.T,
                at_node,
                normalised(at_node * state_weight) @ move,
            )
        )
        self.move_rows, self.change_rows = self.move.T.tocsr(), self.change.T.tocsr()

    def set_restart(self, restart: float) -> None:
        for matrix in (self.change, self.change_rows):
            matrix.data *= (1 - restart) / (1 - self.restart)
        self.restart = restart

    def passes_for(self, tolerance: float) -> int:
        return int(np.ceil(np.log(tolerance * (1 + self.restart)) / np.log(1 - self.restart)))

    def scores(self, seeds: Seeds, passes: int, sparse_passes: int = 1) -> NDArray[np.float32]:
        """A row a seed. The first passes reach few states, and multiply sparse rows."""
        hops = [self.first_hops[seeds]]
        while len(hops) < min(sparse_passes, passes - 1):
            hops.append(hops[-1] @ self.change_rows @ self.move_rows)
        arrived = hops.pop().T.toarray(order="C")
        visits = np.ascontiguousarray(later_visits(self, arrived, passes - 1 - len(hops)).T)
        for hop in hops:
            early = (hop @ self.at_node.T).tocoo()
            visits[early.coords] += early.data
        visits[np.arange(len(seeds)), seeds] += 1
        visits *= self.restart / (1 + self.restart)
        return visits

    def best_nodes(self, seeds: Seeds, passes: int, sparse_passes: int) -> Seeds:
        return np.argpartition(self.scores(seeds, passes, sparse_passes), -CANDIDATES)[:, -CANDIDATES:]

    def seconds_a_seed(self, seeds: Seeds, passes: int, repeats: int = 3) -> float:
        """To the best nodes but not their cut, on one thread, at the fastest settings."""
        return min(
            fastest_call(partial(self.best_nodes, seeds[:width], passes, sparse_passes), repeats)
            / len(seeds[:width])
            for width, sparse_passes in itertools.product((16, 32, 64), (1, 2))
        )

    def passes_to_match(self, seeds: Seeds, scores: NDArray[Any]) -> tuple[int, float, float]:
        """The fewest passes that err at most a quarter more than `scores`, with both errors."""
        exact = self.scores(seeds, self.passes_for(1e-5))
        allowed = total_variation(scores, exact)
        errors = (
            (passes, total_variation(self.scores(seeds, passes), exact)) for passes in itertools.count(2)
        )
        return next((passes, error, allowed) for passes, error in errors if error <= 1.25 * allowed)


def later_visits(model: Any, arrived: Any, passes: int) -> Any:
    """By node, from `arrived` on, with any library's matrices. The last pass stands in for all after it."""
    visits = model.at_node @ arrived
    for number in range(1, passes + 1):
        leaving = model.change @ arrived
        if number == passes:
            leaving *= 1 / model.restart
        arrived = model.move @ leaving
        visits += model.at_node @ arrived
    return visits


def total_variation(first: NDArray[Any], second: NDArray[Any]) -> float:
    return float(np.abs(first - second).sum(axis=1).mean() / 2)


def some_seeds(network: Multiplex, count: int) -> Seeds:
    return np.random.default_rng(0).permutation(network.nodes)[:count]


def seed_file(network: Multiplex, seeds: Seeds, folder: Path) -> Path:
    (folder / "seeds.txt").write_text("\n".join(network.names[seeds]) + "\n")
    return folder / "seeds.txt"


def our_scores(network: Multiplex, seeds: Seeds, folder: Path, *arguments: object) -> NDArray[np.float64]:
    flags = ("--seeds", seed_file(network, seeds, folder), "--cut", "none", "--quiet")
    text = run(STRATAWALK, "scan", *arguments, *flags).output
    table = pd.read_csv(io.StringIO(text), sep="\t", na_filter=False, dtype={"seed": str, "node": str})
    scores = np.zeros((len(seeds), network.nodes))
    scores[network.names[seeds].get_indexer(table.seed), network.names.get_indexer(table.node)] = table.score
    return scores


def multixrank_command(multiplex: Multiplex, seed: str, folder: Path) -> list[str]:
    """Writes MultiXrank's inputs, uncompressed as it needs them, and returns the command that ranks."""
    names = [f"layer{index}.tsv" for index in range(len(multiplex.layers))]
    for name, (_, table) in zip(names, multiplex.edges.groupby("layer"), strict=True):
        table[["source", "target"]].to_csv(folder / name, sep="\t", header=False, index=False)
    (folder / "seed.txt").write_text(seed + "\n")
    (folder / "config.yml").write_text(
        f"multiplex: {{1: {{layers: {names}}}}}\nseed: seed.txt\nr: {RESTART}\n"
    )
    program = (
        "import multixrank, sys; job = multixrank.Multixrank(sys.argv[1] + '/config.yml', sys.argv[1]);"
        "job.write_ranking(job.random_walk_rank(), sys.argv[1] + '/ranks', top=100)"
    )
    return [sys.executable, "-c", program, str(folder)]
