"""A co-expression layer from an expression matrix."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._network import Network
from ._network_data import Origin
from ._options import FilePath, Job, Record, takes, warn
from ._reading import listed
from ._sets import existing, files_among

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from . import _keywords

    class CoexpressKeywords(
        _keywords.ExpressionOptions, _keywords.CoexpressOptions, _keywords.RunOptions
    ): ...


class Coexpression:
    """The pairs of genes that correlate."""

    def __init__(self, found: _core.CoexpressResult, inputs: list[str]) -> None:
        self._found = found
        self._inputs = inputs

    @property
    def genes(self) -> list[str]:
        """Those that passed the filters."""
        return self._found.genes

    @property
    def notes(self) -> list[str]:
        """What each step did."""
        return [_core.with_keywords(note) for note in self._found.notes]

    @property
    def edges(self) -> NDArray[Any]:
        """A read-only view of `source` and `target`, as positions in `genes`, and `correlation`."""
        return self._found.edge_bytes.view([("source", "u4"), ("target", "u4"), ("correlation", "f8")])

    @cached_property
    def network(self) -> Network:
        """One layer, weighted by the size of the correlations."""
        largest = [float(abs(self.edges["correlation"]).max(initial=0))]
        return Network(self._found.network("coexpression"), Origin("", self._inputs, [], largest))

    def to_pandas(self) -> pd.DataFrame:
        """A row for each edge: `source`, `target`, `weight` (the size of the correlation) and `sign`."""
        import numpy as np
        import pandas as pd

        genes, edges = pd.Index(self.genes), self.edges
        table = pd.DataFrame({end: genes.take(edges[end]) for end in ("source", "target")})
        return table.assign(weight=abs(edges["correlation"]), sign=np.where(edges["correlation"] < 0, -1, 1))

    def write(self, path: FilePath) -> None:
        """Writes the edge list that the command writes: CSV for a `.csv` file, and otherwise TSV."""
        self._found.write(Record("coexpress", self._inputs, []).output(path))

    def __len__(self) -> int:
        return len(self.edges)

    def __repr__(self) -> str:
        return f"<Coexpression: {len(self)} edges among {len(self.genes)} genes>"

    def _repr_html_(self) -> str:
        return str(self.to_pandas()._repr_html_())


def matrix_of(table: pd.DataFrame, reading: _core.ExpressionOptions) -> _core.ExpressionMatrix:
    import numpy as np

    if not hasattr(table, "columns"):
        raise TypeError("the matrix must be a file, or a DataFrame whose labels name the genes")
    if reading.gene_column:
        table = table.set_index(reading.gene_column)
    if reading.genes_in == "columns":
        table = table.T
    elif reading.genes_in == "auto" and len(table.columns) > len(table):
        raise _core.InputError("the table has more columns than rows; say genes_in='rows' or 'columns'")
    try:
        values = np.ascontiguousarray(table.to_numpy(np.float64, na_value=np.nan))
    except (TypeError, ValueError) as error:
        raise _core.InputError(f"the table must hold only numbers ({error}); see gene_column") from None
    genes = ["" if gap else str(gene) for gene, gap in zip(table.index, table.index.isna(), strict=True)]
    return _core.ExpressionMatrix(genes, [str(sample) for sample in table.columns], values)


@takes(_core.ExpressionOptions, _core.CoexpressOptions, _core.RunOptions)
def coexpress(
    matrix: FilePath | pd.DataFrame,
    *,
    covariates: FilePath | pd.DataFrame | None = None,
    covariate: str | Iterable[str] = (),
    map: FilePath | Iterable[FilePath] = (),
    **options: Unpack[CoexpressKeywords],
) -> Coexpression:
    """Joins the genes whose expression correlates.

    Args:
        matrix: Genes by samples: a file, or a DataFrame with the genes as its index.
        covariates: A table of samples, whose columns are regressed out.
        covariate: Only these of its columns; each may end in `:groups` or `:number`.
        map: Files that give genes other names.
    """
    reading, chosen = _core.ExpressionOptions(), _core.CoexpressOptions()
    columns = listed(covariate)
    if columns and covariates is None:
        raise _core.InputError("covariate names columns of a table of samples; add covariates=")
    maps = [existing(path) for path in listed(map)]
    with Job(options, reading, chosen) as run, tempfile.TemporaryDirectory() as folder:
        if isinstance(matrix, str | os.PathLike):
            values = _core.read_expression(existing(matrix), reading, run)
        else:
            values = matrix_of(matrix, reading)
        sheet = ""
        if isinstance(covariates, str | os.PathLike):
            sheet = existing(covariates)
        elif covariates is not None:
            # As a file, so that samples are matched, and groups told from numbers, by the same rules.
            sheet = str(Path(folder, "covariates"))
            labelled = list(covariates.index) != list(range(len(covariates)))
            covariates.to_csv(sheet, sep="\t", index=labelled, index_label="sample")
        found = _core.coexpress(values, chosen, maps, sheet, columns, run)
    for warning in found.warnings:
        warn(warning)
    return Coexpression(found, files_among([matrix, covariates]) + maps)
