"""A co-expression layer from an expression matrix."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _core
from ._network import Network
from ._network_data import Origin
from ._options import FilePath, Job, Record, takes, warn
from ._reading import Columns, ReadKeywords, existing, is_table, listed, read_settings, table_input
from ._sets import files_among

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from . import _keywords

    class CoexpressKeywords(
        _keywords.ExpressionOptions, _keywords.CoexpressOptions, _keywords.RunOptions
    ): ...


FEWEST_TOP_ROWS, MOST_TOP_CELLS = 4, 5000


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


def read_matrix(
    matrix: Any, reading: _core.ExpressionOptions, settings: _core.ReadSettings, run: _core.RunOptions
) -> _core.ExpressionMatrix:
    import numpy as np

    if isinstance(matrix, str | os.PathLike):
        return _core.read_expression(_core.Input(existing(matrix)), reading, settings, run, None)
    if not is_table(matrix):
        raise TypeError("the matrix must be a file, or a DataFrame whose labels name the genes")

    def take(name_column: int, value_columns: Sequence[int]) -> _core.ExpressionMatrix:
        names = matrix.index if name_column == 0 else matrix.iloc[:, name_column - 1]
        try:
            values = matrix.iloc[:, [column - 1 for column in value_columns]].to_numpy(
                np.float64, na_value=np.nan
            )
        except (TypeError, ValueError) as error:
            raise _core.InputError(f"a sample's column must hold only numbers ({error})") from None
        genes = ["" if gap else str(gene) for gene, gap in zip(names, names.isna(), strict=True)]
        return _core.ExpressionMatrix(genes, np.ascontiguousarray(values))

    # The engine tells the columns' roles from the first rows, and the values need never become text.
    top = matrix.head(max(FEWEST_TOP_ROWS, MOST_TOP_CELLS // max(1, len(matrix.columns))))
    return _core.read_expression(table_input("matrix", top, with_index=True), reading, settings, run, take)


@takes(_core.ExpressionOptions, _core.CoexpressOptions, _core.RunOptions)
def coexpress(
    matrix: FilePath | pd.DataFrame,
    *,
    covariates: FilePath | pd.DataFrame | None = None,
    covariate: str | Iterable[str] = (),
    map: FilePath | Iterable[FilePath] = (),
    columns: Columns = None,
    **options: Unpack[CoexpressKeywords],
) -> Coexpression:
    """Joins the genes whose expression correlates.

    Args:
        matrix: Genes by samples: a file, or a DataFrame with the genes as its index.
        covariates: A table of samples, whose columns are regressed out.
        covariate: Only these of its columns; each may end in `:groups` or `:number`.
        map: Files that give genes other names.
        columns: The roles of the matrix's columns, as in `"gene=symbol,skip=length"`; the index is the first.
    """
    reading, chosen = _core.ExpressionOptions(), _core.CoexpressOptions()
    if listed(covariate) and covariates is None:
        raise _core.InputError("covariate names columns of a table of samples; add covariates=")
    settings, _ = read_settings({"map": map, "columns": columns}, ReadKeywords)
    sheet = None
    if isinstance(covariates, str | os.PathLike):
        sheet = _core.Input(existing(covariates))
    elif covariates is not None:
        sheet = table_input("covariates", covariates)
    with Job(options, reading, chosen) as run:
        values = read_matrix(matrix, reading, settings, run)
        found = _core.coexpress(values, chosen, settings, sheet, listed(covariate), run)
    for warning in found.warnings:
        warn(warning)
    return Coexpression(found, files_among([matrix, covariates]) + settings.maps)
