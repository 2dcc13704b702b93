"""Whether `coexpress` gives NumPy's edges, in double precision, on real counts."""

import numpy as np
import pandas as pd
from common import DATA, STRATAWALK, print_table, run
from numpy.typing import NDArray
from scipy.stats import rankdata

from .cases import FOLDER

Matrix = NDArray[np.float64]
THRESHOLD = 0.8


def expected_pairs(values: Matrix, top: int) -> tuple[NDArray[np.intp], Matrix]:
    """Each edge as source * genes + target, and its correlation."""
    correlation = np.asarray(np.corrcoef(values)).round(12)
    np.fill_diagonal(correlation, 0)
    kept = np.abs(correlation) >= THRESHOLD
    if top:
        best = np.zeros_like(kept)
        for gene, row in enumerate(correlation):
            partners = np.flatnonzero(kept[gene])
            best[gene, partners[np.argsort(-np.abs(row[partners]), kind="stable")[:top]]] = True
        kept = best & best.T
    pairs = np.flatnonzero(np.triu(kept))
    return pairs, correlation.ravel()[pairs]


def report() -> None:
    path = DATA / "human" / "counts.tsv.gz"
    counts = pd.read_csv(path, sep="\t", index_col=0).sort_index()
    logs = np.log2(counts / counts.sum() * 1e6 + 1).to_numpy()
    sheet = pd.DataFrame({"status": counts.columns.str.rsplit("-").str[-1]}, index=counts.columns)
    sheet.to_csv(FOLDER / "samples.csv")
    design = pd.get_dummies(sheet).to_numpy(float)
    residuals = logs - (design @ np.linalg.lstsq(design, logs.T)[0]).T
    rows = []
    for label, flags, values, top in (
        ("Defaults", [], logs, 50),
        ("No limit on partners", [], logs, 0),
        ("Spearman", ["--method", "spearman"], rankdata(logs, axis=1), 50),
        ("Infection regressed out", ["--covariates", str(FOLDER / "samples.csv")], residuals, 50),
    ):
        run(STRATAWALK, "coexpress", path, "--top", top, *flags, "-o", FOLDER / "out.tsv")
        ours = pd.read_csv(FOLDER / "out.tsv", sep="\t")
        found = counts.index.get_indexer(ours.source) * len(counts) + counts.index.get_indexer(ours.target)
        pairs, correlations = expected_pairs(values, top)
        differing = len(np.setxor1d(found, pairs))
        error = np.nan if differing else np.abs(ours.weight * ours.sign - correlations).max()
        rows.append((label, len(ours), differing, f"{error:.0e}"))
    print_table(("Real counts", "Edges", "That differ from NumPy's", "Largest error"), rows)
