"""How good communities are, and what they are made of."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any

from . import _core
from ._network import Network
from ._network_data import Origin
from ._options import FilePath, Job, Parameters, Record, Search, takes, warn
from ._results import Communities, Community, Result
from ._sets import Seeds, Sets, each_seed, existing, files_among, named_set, named_sets, refuse_table

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

    from . import _keywords

    class EvaluateKeywords(_keywords.EvaluateOptions, _keywords.RunOptions): ...

    class ValidateKeywords(
        _keywords.ValidateOptions, _keywords.ModelOptions, _keywords.LocalOptions, _keywords.RunOptions
    ): ...

    class EnrichKeywords(_keywords.EnrichOptions, _keywords.RunOptions): ...


class Scores(Result):
    """A table that the engine writes."""

    def __init__(self, found: Any, record: Record) -> None:
        self._found = found
        self._record = record
        for warning in found.warnings:
            warn(warning)

    def to_pandas(self) -> pd.DataFrame:
        """The rows and columns of TSV output."""
        import pandas as pd

        return pd.DataFrame(self._found.table().rows)

    def _write(self, output: _core.Output) -> None:
        self._found.table().write(output)

    def _repr_html_(self) -> str:
        return str(self.to_pandas()._repr_html_())


class Evaluation(Scores):
    """How well found communities agree with reference sets. `evaluation["f1"]` is one of its `measures`."""

    @property
    def measures(self) -> dict[str, float]:
        """By their names in the command's output."""
        return dict(self._found.measures())

    @property
    def protocol(self) -> str:
        """Whether they were scored as `seeds`' communities or as `sets`."""
        return str(self._found.table(False).about["protocol"][0])

    def to_pandas(self, per_set: bool = False) -> pd.DataFrame:
        """One row of the measures, or a row for each reference set."""
        import pandas as pd

        return pd.DataFrame(self._found.table(per_set).rows)

    def write(self, path: FilePath, format: str | None = None, per_set: bool = False) -> None:
        """Writes what the command writes, as tsv, csv or json."""
        self._found.table(per_set).write(self._record.output(path, format))

    def __getitem__(self, measure: str) -> float:
        return self.measures[measure]

    def __repr__(self) -> str:
        return f"<Evaluation: {', '.join(f'{name} {value:.3f}' for name, value in self.measures.items())}>"


class Validation(Scores):
    """How well walks from most of a set recover the rest of it."""

    @property
    def verdict(self) -> str:
        """A sentence or two on the walk against the degree, and on the layer that it needs most."""
        return str(self._found.verdict())

    def __repr__(self) -> str:
        return f"<Validation: {self.verdict}>"


class Enrichment(Scores):
    """The gene sets that are over-represented in each community, by rising p. Its `genes` are lists."""

    def __len__(self) -> int:
        return len(self._found)

    def __repr__(self) -> str:
        return f"<Enrichment: {len(self)} results>"


def network_of(found: object, network: Network | None) -> Network | None:
    if network is None and isinstance(found, Community | Communities):
        network = found.network
    return network


def found_sets(
    found: Sets, network: Network | None, read: Callable[[str, _core.Network | None], list[_core.NamedSet]]
) -> list[_core.NamedSet]:
    if isinstance(found, str | os.PathLike):
        return read(existing(found), network._engine if network else None)
    # A set that is named by a bare number could pass for the community of the node with that number.
    return named_sets(found, network, unnamed="set {}")


def record_of(
    command: str, job: Job, parameters: Parameters, network: Network | None, *sets: object
) -> Record:
    origin = network._origin if network else Origin()
    parameters = [("random_seed", job.run.random_seed), *origin.parameters, *parameters]
    return Record(command, files_among(sets) + origin.inputs, parameters)


@takes(_core.EvaluateOptions, _core.RunOptions)
def evaluate(
    found: Sets, reference: Sets, network: Network | None = None, **options: Unpack[EvaluateKeywords]
) -> Evaluation:
    """Scores found communities against reference sets. Each is a result, a file, a dict or a list of sets.

    The reference is first cut down to the nodes of `network`, by default the one that `found` came from.
    """
    job = Job(options, chosen := _core.EvaluateOptions())
    network = network_of(found, network)
    engine = network._engine if network else None
    scored = _core.evaluate(
        found_sets(found, network, _core.read_found), named_sets(reference, network), engine, chosen, job.run
    )
    return Evaluation(scored, record_of("evaluate", job, chosen.parameters(), network, found, reference))


@takes(_core.ValidateOptions, _core.ModelOptions, _core.LocalOptions, _core.RunOptions)
def validate(network: Network, seeds: Seeds, **options: Unpack[ValidateKeywords]) -> Validation:
    """Holds out each part of a set of seeds in turn, and measures how well the rest recover it.

    `seeds` is a list of nodes, a dict or list of such sets, or a file. Scores are exact by default, and
    all are ranked, so the options of the cut have no effect.
    """
    chosen = _core.ValidateOptions()
    search = Search(options, chosen)
    sets = each_seed(seeds, network)
    with search.job as run:
        found, parameters = _core.validate(network._engine, sets, chosen, search.model, search.options, run)
    files = files_among([seeds]) if network._is_file(seeds) else []
    return Validation(found, network._record("validate", run, parameters, files))


@takes(_core.EnrichOptions, _core.RunOptions)
def enrich(
    found: Sets | Iterable[Hashable],
    sets: Sets,
    background: Network | Iterable[Hashable] | None = None,
    **options: Unpack[EnrichKeywords],
) -> Enrichment:
    """Tests communities, or one list of genes, for over-represented gene sets.

    `background` is a network or a list of genes; by default, the network that `found` came from.
    """
    job = Job(options, chosen := _core.EnrichOptions())
    network = network_of(found, background if isinstance(background, Network) else None)
    if background is None or isinstance(background, Network):
        genes = _core.background_of(network._engine) if network else []
    elif not (genes := named_set("background", background).members):
        raise _core.InputError("the background is empty; list its genes, or leave it out")
    given: Any = found
    refuse_table(given)
    if not isinstance(given, str | os.PathLike | Community | Communities | dict):
        given = list(given)
        if all(isinstance(item, str) or not isinstance(item, Iterable) for item in given):
            given = {"genes": given}
    with job as run:
        tested = _core.enrich(
            found_sets(given, network, _core.read_communities), named_sets(sets, network), genes, chosen, run
        )
    return Enrichment(tested, record_of("enrich", job, chosen.parameters(), network, given, sets))
