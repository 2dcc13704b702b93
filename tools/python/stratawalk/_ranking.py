"""The result of `Network.rank`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._network_data import NetworkData
from ._options import FilePath, Record
from ._results import Scores
from ._sets import Sets

if TYPE_CHECKING:
    import pandas as pd


class Ranking(Scores):
    """Candidates for each set of seeds, best first."""

    def __init__(self, network: NetworkData, found: _core.RankResult, record: Record) -> None:
        super().__init__(found, record)
        self.network: Any = network
        self.device = found.device

    def to_pandas(self) -> pd.DataFrame:
        """A row for each candidate, with the columns of TSV output."""
        return self._frame(self._found.table().rows)

    def summary(self) -> pd.DataFrame:
        """A row for each set: its seeds, the p of their closeness, and its candidates at q ≤ 0.05."""
        return self._frame(self._found.explanations().annex("sets"))

    @property
    def layers(self) -> pd.DataFrame:
        """The weight that each layer earned, or was given, for each set."""
        return self._frame(self._found.explanations().annex("layers"))

    @property
    def reasons(self) -> pd.DataFrame:
        """The shares of seeds, layers and paths in the scores of the nodes that `explain` named."""
        return self._frame(self._found.explanations().rows)

    @property
    def verdict(self) -> str:
        """Whether the seeds are close, how many candidates stand out, and which layers earned most."""
        return str(self._found.verdict())

    def write_report(self, path: FilePath, sets: Sets | None = None) -> None:
        """Writes the web page of `--report`, with the enrichment of `sets` if they are given."""
        self._write_page(path, sets, self.network, self._found.page)

    def _frame(self, columns: dict[str, Any]) -> pd.DataFrame:
        import pandas as pd

        if self.network._labels:
            for name in columns.keys() & {"node", "best_seed", "from_seed", "via"}:
                columns[name] = [self.network._labels.get(node, node) for node in columns[name]]
        return pd.DataFrame(columns)

    def _write(self, output: _core.Output) -> None:
        self._found.write(output)

    def __repr__(self) -> str:
        return f"<Ranking: {self.verdict}>"
