"""How good communities are, and what they are made of."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from . import _core
from ._network import Network
from ._network_data import Origin
from ._options import FilePath, Job, Parameters, Record, Search, takes
from ._reading import Columns, Maps
from ._results import Communities, Community, Scores
from ._seeds import Seeds, each_seed
from ._sets import Sets, Source, as_sets, files_among, set_reader, sources_of

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

    from . import _keywords

    class EvaluateKeywords(_keywords.EvaluateOptions, _keywords.RunOptions): ...

    class ValidateKeywords(
        _keywords.ValidateOptions,
        _keywords.ModelOptions,
        _keywords.LocalOptions,
        _keywords.SeedOptions,
        _keywords.RunOptions,
    ): ...

    class EnrichKeywords(_keywords.EnrichOptions, _keywords.RunOptions): ...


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
    """How well walks and `rank` from most of a set recover the rest of it."""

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


def found_source(found: Any, name: str) -> Source:
    # A set that is named by a bare number could pass for the community of the node with that number.
    first, *others = sources_of(found, name, unnamed="set {}")
    if others:
        raise TypeError("give one file of communities")
    return first


def record_of(
    command: str, job: Job, parameters: Parameters, network: Network | None, *sets: object
) -> Record:
    origin = network._origin if network else Origin()
    parameters = [("random_seed", job.run.random_seed), *origin.parameters, *parameters]
    return Record(command, files_among(sets) + origin.inputs, parameters)


@takes(_core.EvaluateOptions, _core.RunOptions)
def evaluate(
    found: Sets,
    reference: Sets,
    network: Network | None = None,
    *,
    columns: Columns = None,
    map: Maps = None,
    **options: Unpack[EvaluateKeywords],
) -> Evaluation:
    """Scores found communities against reference sets. Each is a result, a file, a table, a dict or a list.

    The reference is first cut down to the nodes of `network`, by default the one that `found` came from.
    `columns` and `map` are as for `read_sets`.
    """
    job = Job(options, chosen := _core.EvaluateOptions())
    network = network_of(found, network)
    source, references = found_source(found, "found"), sources_of(reference, "reference")
    reader = set_reader(network, [source, *references], columns, map)
    sets = reader.read_compared(source, _core.SetUse.found, references, [])
    scored = _core.evaluate(sets, network._engine if network else None, chosen, job.run)
    return Evaluation(scored, record_of("evaluate", job, chosen.parameters(), network, found, reference))


@takes(_core.ValidateOptions, _core.ModelOptions, _core.LocalOptions, _core.SeedOptions, _core.RunOptions)
def validate(
    network: Network, seeds: Seeds, *, columns: Columns = None, **options: Unpack[ValidateKeywords]
) -> Validation:
    """Holds out each part of a set of seeds in turn, and measures how well the rest recover it.

    `seeds` is a list of nodes, a dict or list of such sets, a file or a table. Scores are exact by default,
    and all are ranked, so the options of the cut have no effect.
    """
    chosen = _core.ValidateOptions()
    search = Search(options, chosen)
    sets = each_seed(seeds, network, columns, search.seeds, _core.WholeTests.warn)
    with search.job as run:
        found, parameters = _core.validate(network._engine, sets, chosen, search.model, search.options, run)
    files = files_among([seeds]) if network._is_file(seeds) else []
    return Validation(found, network._record("validate", run, parameters + search.seeds.used(), files))


@takes(_core.EnrichOptions, _core.RunOptions)
def enrich(
    found: Sets | Iterable[Hashable],
    sets: Sets,
    background: Network | FilePath | Iterable[Hashable] | None = None,
    *,
    columns: Columns = None,
    map: Maps = None,
    **options: Unpack[EnrichKeywords],
) -> Enrichment:
    """Tests communities, or one list of genes, for over-represented gene sets.

    `background` is a network, or a list, file or table of genes; by default, the network that `found` came
    from. `columns` and `map` are as for `read_sets`.
    """
    job = Job(options, chosen := _core.EnrichOptions())
    network = network_of(found, background if isinstance(background, Network) else None)
    given = as_sets(found)
    source, references = found_source(given, "genes"), sources_of(sets)
    genes = (
        []
        if background is None or isinstance(background, Network)
        else sources_of(as_sets(background), "background")
    )
    reader = set_reader(network, [source, *references, *genes], columns, map)
    compared = reader.read_compared(source, _core.SetUse.communities, references, genes)
    if genes and not compared.background:
        raise _core.InputError("the background is empty; list its genes, or leave it out")
    if network and not genes:
        _core.take_background(compared, network._engine)
    with job as run:
        tested = _core.enrich(compared, chosen, run)
    files = (given, sets, background if isinstance(background, str | os.PathLike) else None)
    return Enrichment(tested, record_of("enrich", job, chosen.parameters(), network, *files))
