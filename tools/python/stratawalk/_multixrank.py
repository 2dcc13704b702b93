"""MultiXrank's jobs, as they stand."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _core
from ._options import FilePath, Job, configure, takes, warn
from ._reading import existing

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

    from . import _keywords


class MultixrankResult:
    """The scores of a MultiXrank job."""

    def __init__(self, found: _core.MultixrankResult, threads: int) -> None:
        self._found = found
        self._threads = threads
        for warning in found.warnings:
            warn(warning)

    @property
    def copies(self) -> pd.DataFrame:
        """A row for each node in each layer, as MultiXrank's `random_walk_rank()` gives."""
        import pandas as pd

        return pd.DataFrame(self._found.copies().rows)

    @takes(_core.MultixrankOptions)
    def to_pandas(self, **options: Unpack[_keywords.MultixrankOptions]) -> pd.DataFrame:
        """The rows of all the `multiplex_NAME.tsv` files."""
        import pandas as pd

        configure(options, chosen := _core.MultixrankOptions())
        return pd.DataFrame(self._found.ranking(chosen).rows)

    @takes(_core.MultixrankOptions)
    def write(self, folder: FilePath, **options: Unpack[_keywords.MultixrankOptions]) -> None:
        """Writes the files of `stratawalk multixrank`: `multiplex_NAME.tsv` for each, and `top.sif`."""
        configure(options, chosen := _core.MultixrankOptions())
        self._found.write(folder, chosen, self._threads)

    def __repr__(self) -> str:
        return f"<MultixrankResult: {self._found.summary()}>"


@takes(_core.RunOptions)
def multixrank(
    config: FilePath,
    wdir: FilePath | None = None,
    *,
    pr: Iterable[float] | None = None,
    **options: Unpack[_keywords.RunOptions],
) -> MultixrankResult:
    """Runs a MultiXrank configuration.

    Args:
        wdir: Where its paths start; by default its own folder, or else the current one.
        pr: In place of the seeds, a weight for each node: by multiplex as they are listed, then by name.
    """
    weights = [] if pr is None else [float(weight) for weight in pr]
    if pr is not None and not weights:
        raise _core.InputError("pr is empty; give a weight for each node, or leave it out")
    with Job(options) as run:
        return MultixrankResult(_core.multixrank(existing(config), wdir or "", weights, run), run.threads)
