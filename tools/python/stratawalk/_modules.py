"""The result of `Network.modules`."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._results import Detected

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


class Modules(Detected):
    """The modules of a scan, best first, with names such as `M1`."""

    _name_column = "module"

    @cached_property
    def shares(self) -> NDArray[np.float32]:
        """For each row, the share of its module's supporting communities that hold the member."""
        shares: NDArray[np.float32] = self._results.members["share"]
        return shares

    def seeds_of(self, module: Hashable) -> list[Any]:
        """The support of a module, given by its name or position: the seeds that found it."""
        import numpy as np

        seeds = np.array(self._found.seeds_of(self[module]._index), np.int32)
        return list(self.network.nodes[self.network._positions_of(seeds)])

    def _values(self) -> NDArray[Any]:
        return self.shares

    def _table(self, rows: slice) -> pd.DataFrame:
        table = super()._table(rows)
        table.insert(table.columns.get_loc("rank"), "share", self.shares[rows])
        return table
