"""What a user without stratawalk would run: igraph, batched SciPy and MultiXrank."""

import sys
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

RESTART = 0.5
LAYER_CHANGE = 0.5


class Multiplex:
    """Layers as 0/1 matrices over shared names, from two-column edge lists."""

    def __init__(self, paths: list[Path]) -> None:
        tables = [pd.read_csv(path, sep="\t", header=None, dtype=str, na_filter=False) for path in paths]
        self.tables = [t[(t[0] != t[1]) & ~((t[0] == "A") & (t[1] == "B"))] for t in tables]
        self.names = pd.Index(sorted({name for table in self.tables for name in table.to_numpy().ravel()}))
        self.layers = [self.adjacency(table) for table in self.tables]

    def adjacency(self, table: pd.DataFrame) -> sparse.csr_array:
        ends = tuple(self.names.get_indexer(table[column]) for column in (0, 1))
        listed = sparse.csr_array((np.ones(len(table)), ends), shape=(len(self.names),) * 2)
        return ((listed + listed.T) > 0).astype(float)

    def aggregate(self) -> igraph.Graph:
        """Unweighted, which is igraph's faster case."""
        upper = sparse.triu(sum(self.layers)).tocoo()
        return igraph.Graph(len(self.names), np.column_stack([upper.row, upper.col]).tolist())


class BatchedScipy:
    """The same model and series as `--method exact`, in float32, over the states that exist."""

    def __init__(self, multiplex: Multiplex, tolerance: float) -> None:
        layers = multiplex.layers
        degrees = np.array([layer.sum(axis=1) for layer in layers])
        held = sum(layers)
        moves = [(a @ a * a + a) * held * (1 / (d + 1)) for a, d in zip(layers, degrees, strict=True)]
        pulls = [[self.similarity(a, b) for b in layers] for a in layers]
        exists = np.flatnonzero(degrees.ravel())
        move = self.normalised(sparse.block_diag(moves, format="csr")[exists][:, exists])
        change = self.normalised(sparse.block_array(pulls, format="csr")[exists][:, exists])
        change = LAYER_CHANGE * change + (1 - LAYER_CHANGE) * sparse.eye_array(len(exists))
        at_node = sparse.hstack([sparse.eye_array(degrees.shape[1])] * len(layers), format="csr")[:, exists]
        self.move, self.change, self.at_node, self.starts = (
            sparse.csr_array(matrix, dtype=np.float32)
            for matrix in (move.T, (1 - RESTART) * change.T, at_node, self.normalised(at_node))
        )
        self.passes = int(np.ceil(np.log(tolerance * (1 + RESTART)) / np.log(1 - RESTART)))

    @staticmethod
    def similarity(a: sparse.csr_array, b: sparse.csr_array) -> sparse.dia_array:
        both = (a * b).sum(axis=1)
        return sparse.diags_array((both + 1) / (a.sum(axis=1) + b.sum(axis=1) - both + 1))

    @staticmethod
    def normalised(matrix: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array(sparse.diags_array(1 / matrix.sum(axis=1)) @ matrix)

    def scores(self, seeds: NDArray[np.intp]) -> NDArray[np.float32]:
        leaving = np.ascontiguousarray(self.starts[seeds].T.toarray())
        visits = leaving.copy()
        for _ in range(self.passes - 1):
            arrived = self.move @ leaving
            visits += arrived
            leaving = self.change @ arrived
        visits += self.move @ leaving / RESTART
        return np.asarray(self.at_node @ visits * (RESTART / (1 + RESTART)), dtype=np.float32)


def multixrank_command(multiplex: Multiplex, seed: str, folder: Path) -> list[str]:
    """Writes MultiXrank's inputs, uncompressed as it needs them, and returns the command that ranks."""
    names = [f"layer{index}.tsv" for index in range(len(multiplex.tables))]
    for name, table in zip(names, multiplex.tables, strict=True):
        table.to_csv(folder / name, sep="\t", header=False, index=False)
    (folder / "seed.txt").write_text(seed + "\n")
    (folder / "config.yml").write_text(
        f"multiplex: {{1: {{layers: {names}}}}}\nseed: seed.txt\nr: {RESTART}\n"
    )
    program = (
        "import multixrank, sys; job = multixrank.Multixrank(sys.argv[1] + '/config.yml', sys.argv[1]);"
        "job.write_ranking(job.random_walk_rank(), sys.argv[1] + '/ranks', top=100)"
    )
    return [sys.executable, "-c", program, str(folder)]
