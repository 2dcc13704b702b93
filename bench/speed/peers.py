"""What a user without stratawalk would run for `enrich`, `evaluate` and `coexpress`."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

SAMPLED_COMMUNITIES = 100
THRESHOLD = 0.8
TILE_ROWS = 512


def incidences(*files: Path) -> list[sparse.csr_array]:
    """For each GMT file, a row for each set, over the names of all the files."""
    sets = [[line.split("\t")[2:] for line in path.read_text().splitlines()] for path in files]
    numbers, names = pd.factorize(np.array([name for each in sets for row in each for name in row], object))
    ends = np.cumsum([0, *(len(row) for each in sets for row in each)])
    rows = sparse.csr_array((np.ones(ends[-1], int), numbers, ends), (len(ends) - 1, len(names)))
    bounds = np.cumsum([0, *map(len, sets)])
    return [rows[first:last] for first, last in zip(bounds, bounds[1:], strict=False)]


def enrichment_seconds(scan: Path, library: Path) -> float:
    """Tests a sample of a scan's communities, and scales the time to all."""
    communities, known = incidences(scan, library)
    found = communities[:: communities.shape[0] // SAMPLED_COMMUNITIES]
    started = time.perf_counter()
    overlaps = (found @ known.T).tocoo()
    sizes = (known.shape[1], known.sum(axis=1)[overlaps.col], found.sum(axis=1)[overlaps.row])
    p = np.ones(overlaps.shape)
    p[overlaps.coords] = stats.hypergeom.sf(overlaps.data - 1, *sizes)
    stats.false_discovery_control(p, axis=1)
    return float((time.perf_counter() - started) * communities.shape[0] / found.shape[0])


def matching_ratios(found: Path, reference: Path) -> list[float]:
    """By Jaccard similarity and by overlap, from a sparse product and SciPy's sparse matching."""
    rows, columns = incidences(reference, found)
    ratios = []
    both = (rows @ columns.T).tocoo()
    a, b = rows.sum(axis=1)[both.row], columns.sum(axis=1)[both.col]
    overlap = both.data**2 / (a * b)
    for weights in (both.data / (a + b - both.data), overlap * (overlap > 0.25)):
        kept = weights > 0
        costs = sparse.csr_array((2 - weights[kept], (both.row[kept], both.col[kept])), both.shape)
        # Each row has a column of its own, for staying single.
        costs = sparse.hstack([costs, 2 * sparse.eye_array(both.shape[0])], format="csr")
        ratios.append(2 - costs[min_weight_full_bipartite_matching(costs)].mean())
    return ratios


def coexpressed_pairs(values: NDArray[np.float64]) -> int:
    """By tiles in single precision, which is about three times as fast as `numpy.corrcoef`."""
    rows = values.astype(np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    edges = 0
    for start in range(0, len(rows), TILE_ROWS):
        size = rows[start : start + TILE_ROWS] @ rows[start:].T
        np.abs(size, out=size)
        first, second = np.divmod(np.flatnonzero(size >= THRESHOLD), size.shape[1])
        edges += int((first < second).sum())
    return edges
