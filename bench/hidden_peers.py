"""The peers of `stratawalk hidden`, each on a graph that is already in its memory."""

from collections.abc import Sequence
from pathlib import Path

import igraph
import infomap
import networkit
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Labels = NDArray[np.int64]
Weights = NDArray[np.float64]


class Aggregate:
    """The sum of unweighted layers, one a file."""

    def __init__(self, paths: Sequence[Path], headed: Sequence[bool]) -> None:
        tables = [
            pd.read_csv(path, sep="\t", header=None, skiprows=int(skip), dtype=str, na_filter=False)
            for path, skip in zip(paths, headed, strict=True)
        ]
        names = pd.Index(sorted({name for table in tables for end in (0, 1) for name in table[end].unique()}))
        self.nodes = len(names)
        keys = []
        for table in tables:
            a, b = names.get_indexer(table[0]), names.get_indexer(table[1])
            keys.append(np.unique((np.minimum(a, b) * self.nodes + np.maximum(a, b))[a != b]))
        pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
        self.a, self.b = np.divmod(pairs, self.nodes)
        self.weights: Weights = counts.astype(float)
        self.weighted = len(paths) > 1

    def for_networkit(self) -> networkit.Graph:
        ends = (self.a.astype(np.uint64), self.b.astype(np.uint64))
        return networkit.GraphFromCoo((self.weights, ends), n=self.nodes, weighted=self.weighted)

    def for_igraph(self) -> igraph.Graph:
        return igraph.Graph(n=self.nodes, edges=np.column_stack([self.a, self.b]))

    def for_infomap(self) -> infomap.Infomap:
        peer = infomap.Infomap(two_level=True, silent=True)
        peer.add_links(zip(self.a.tolist(), self.b.tolist(), self.weights.tolist(), strict=True))
        return peer


class IgraphHirHide:
    """One HirHide run: igraph's Louvain, with weakening in NumPy and one try at each split."""

    def __init__(self, network: Aggregate) -> None:
        self.network = network
        self.graph = network.for_igraph()

    def weaken(self, weights: Weights, labels: Labels) -> Weights:
        a, b = labels[self.network.a], labels[self.network.b]
        size = np.bincount(labels)
        inner = np.bincount(a, weights * (a == b), len(size))
        outer = np.bincount(a, weights, len(size)) + np.bincount(b, weights, len(size)) - 2 * inner
        with np.errstate(divide="ignore", invalid="ignore"):
            factor = np.fmin(1, outer / (len(labels) - size) / (2 * inner / (size - 1)))
        return np.where(a == b, weights * np.maximum(factor[a], 1e-9), weights)

    def detect(self, others: list[Labels]) -> Labels:
        weights = self.network.weights
        for labels in others:
            weights = self.weaken(weights, labels)
        return np.array(self.graph.community_multilevel(weights=weights.tolist()).membership)

    def descendants(self, graph: igraph.Graph, labels: Sequence[int]) -> int:
        count = 0
        for members in igraph.VertexClustering(graph, labels):
            count += len(members) >= 3
            if 9 <= len(members) < graph.vcount():
                part = graph.induced_subgraph(members)
                count += self.descendants(part, part.community_multilevel(weights="weight").membership)
        return count

    def run(self, count: int, rounds: int) -> int:
        """Returns the number of communities."""
        self.graph.es["weight"] = self.network.weights.tolist()
        strata: list[Labels] = []
        for _ in range(count):
            strata.append(self.detect(strata))
        candidates = [list(strata)]
        for _ in range(rounds):
            for index in range(count):
                strata[index] = self.detect(strata[:index] + strata[index + 1 :])
            candidates.append(list(strata))
        best = max(
            candidates, key=lambda found: sum(self.graph.modularity(s.tolist(), "weight") for s in found)
        )
        return sum(self.descendants(self.graph, labels.tolist()) for labels in best)
