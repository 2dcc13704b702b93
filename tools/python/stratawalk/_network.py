"""A network, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, overload

from . import _core
from ._modules import Modules
from ._network_data import NetworkData, Origin
from ._options import FilePath, Job, Parameters, Record, Search, takes, warn
from ._ranking import Ranking
from ._reading import Columns, ReadKeywords, existing, listed, read_settings
from ._results import Comparison, Complexes, HiddenCommunities, ScanReport, SeedCommunities, SeedCommunity
from ._seeds import Seeds, each_seed, one_seed_set
from ._sets import Sets, as_sets, files_in, set_reader, sources_of

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack

    from . import _keywords

    class LocalKeywords(
        _keywords.ModelOptions, _keywords.LocalOptions, _keywords.SeedOptions, _keywords.RunOptions
    ): ...

    class ModuleKeywords(
        _keywords.ModuleOptions, _keywords.ModelOptions, _keywords.LocalOptions, _keywords.RunOptions
    ): ...

    class CompareKeywords(
        _keywords.CompareOptions, _keywords.ModelOptions, _keywords.LocalOptions, _keywords.RunOptions
    ): ...

    class RankKeywords(_keywords.RankOptions, _keywords.SeedOptions, _keywords.RunOptions): ...

    class HiddenKeywords(_keywords.HiddenOptions, _keywords.RunOptions): ...

    class ComplexKeywords(_keywords.ComplexOptions, _keywords.RunOptions): ...


class Network(NetworkData):
    """A network of one or more layers. It never changes.

    Make one with `read`, `from_pandas`, `from_scipy`, `from_networkx` or `from_igraph`.
    The model that `local` and `scan` need is built on first use and kept; threads take turns at it.
    """

    @classmethod
    def _of(
        cls,
        reading: _core.Reading,
        inputs: list[str],
        parameters: Parameters,
        labels: Mapping[str, Hashable] | None = None,
    ) -> Network:
        for warning in reading.warnings:
            warn(warning)
        if reading.advice_on_direction and all(name != "directed" for name, _ in parameters):
            warn(f"{reading.advice_on_direction}; directed=False says that this is meant")
        origin = Origin(reading.text, inputs, parameters, reading.largest_weights, reading.names)
        return cls(reading.network, origin, labels)

    @takes(_core.ModelOptions, _core.LocalOptions, _core.SeedOptions, _core.RunOptions)
    def local(self, seed: Seeds, *, columns: Columns = None, **options: Unpack[LocalKeywords]) -> Any:
        """The `SeedCommunity` around a node, a collection of nodes, or those in a file or a table.

        A dict or a Series of numbers by node weighs the seeds, by absolute value.

        With `nested=True`, its levels from the broadest inwards, as `SeedCommunities`. `columns` says
        where a table has its genes, as in `"gene=symbol"`.
        """
        search = Search({**options, "method": options.get("method") or "exact"})
        seeds = one_seed_set(seed, self, columns, search.seeds)
        found = self._search(seeds, search, self._search_record("local", seed, search))
        found._closeness = seeds, search.model.layer_weight, search.job.run.random_seed
        return found if search.options.nested else SeedCommunity(found, 0)

    @overload
    def scan(
        self,
        seeds: Seeds | None = None,
        *,
        output: None = None,
        shard: str | None = None,
        client: Client | None = None,
        partitions: int | None = None,
        columns: Columns = None,
        **options: Unpack[LocalKeywords],
    ) -> SeedCommunities: ...
    @overload
    def scan(
        self,
        seeds: Seeds | None = None,
        *,
        output: FilePath,
        format: str | None = None,
        resume: bool = False,
        shard: str | None = None,
        client: Client | None = None,
        partitions: int | None = None,
        columns: Columns = None,
        **options: Unpack[LocalKeywords],
    ) -> ScanReport: ...
    @takes(_core.ModelOptions, _core.LocalOptions, _core.SeedOptions, _core.RunOptions)
    def scan(
        self,
        seeds: Seeds | None = None,
        *,
        output: FilePath | None = None,
        format: str | None = None,
        resume: bool = False,
        shard: str | None = None,
        client: Client | None = None,
        partitions: int | None = None,
        columns: Columns = None,
        **options: Unpack[LocalKeywords],
    ) -> SeedCommunities | ScanReport:
        """A community for every node with an edge, or for each of `seeds`.

        Args:
            seeds: Nodes, collections of nodes, a dict of those by name, a file or a table.
            output: Streams the communities to this file, keeps none, and returns only a report.
            format: Of `output`; by default from its extension.
            resume: Goes on from where a scan to the same `output` was stopped.
            shard: Scans only part `"I/N"`; `stratawalk.join` makes the whole file.
            client: Runs on this Dask cluster.
            partitions: The number of Dask's tasks; by default up to 256.
            columns: Where a file or a table has its genes and sets, as in `"gene=symbol,set=cluster"`.
        """
        if output is None and (resume or format):
            raise _core.InputError("resume and format need an output file; add output=")
        if client is None and partitions is not None:
            raise _core.InputError("partitions are Dask's; add client=, or use shard=")
        if client is not None:
            if shard:
                raise _core.InputError("Dask makes its own shards; leave out shard or client")
            from ._dask import ClusterScan

            scan = ClusterScan(self, seeds, columns, options, client, partitions)
            return scan.to_memory() if output is None else scan.to_file(output, format, resume)
        search = Search(options)
        sets = each_seed(seeds, self, columns, search.seeds, _core.WholeTests.accept)
        record = self._search_record("scan", seeds, search)
        if output is None:
            return self._search(sets.shard(shard) if shard else sets, search, record)
        with self._model(search.model) as model, search.job as run:
            report = model.scan_to(sets, search.options, run, record.output(output, format), shard, resume)
        return ScanReport._of(report)

    @takes(_core.ModuleOptions, _core.ModelOptions, _core.LocalOptions, _core.RunOptions)
    def modules(
        self, scan: FilePath | SeedCommunities | None = None, **options: Unpack[ModuleKeywords]
    ) -> Modules:
        """A scan of every node, merged into a ranked list of distinct modules.

        Args:
            scan: A scan of this network, or its file, to merge in place of a new one.
        """
        chosen = _core.ModuleOptions()
        if scan is None:
            search = Search(options, chosen)
            with self._model(search.model) as model, search.job as run:
                found = _core.find_modules(model, search.options, chosen, run)
            parameters = search.parameters
        else:
            (source,) = sources_of(scan, "scan")
            with Job(options, chosen) as run:
                found = _core.merge_scan(self._engine, set_reader(self, [source]), source, chosen, run)
            parameters = [("scan", path) for path in files_in(scan)]
        for warning in found.warnings:
            warn(warning)
        return Modules(
            self, found, self._record("modules", run, chosen.parameters() + parameters, files_in(scan))
        )

    @takes(_core.CompareOptions, _core.ModelOptions, _core.LocalOptions, _core.RunOptions)
    def compare(self, against: Network, **options: Unpack[CompareKeywords]) -> Comparison:
        """Nodes by how much their surroundings differ in another network, with what they gain and lose."""
        if not isinstance(against, Network):
            raise TypeError(f"against must be a Network, as from read(), not {type(against).__name__}")
        search = Search(options, chosen := _core.CompareOptions())
        with search.job as run:
            found = _core.compare(self._engine, against._engine, chosen, search.model, search.options, run)
        parameters = chosen.parameters() + search.parameters
        return Comparison(self, found, self._record("compare", run, parameters, against._origin.inputs))

    @takes(_core.RankOptions, _core.SeedOptions, _core.RunOptions)
    def rank(
        self,
        seeds: Seeds,
        *,
        candidates: FilePath | Iterable[Hashable] | None = None,
        explain: Hashable | Iterable[Hashable] | None = None,
        columns: Columns = None,
        **options: Unpack[RankKeywords],
    ) -> Ranking:
        """Candidates for a set of seeds, or for each of several, best first, with p-values and reasons.

        Args:
            seeds: Nodes, a dict or a Series of their weights, a dict of such sets, a file or a table.
            candidates: Ranks only these nodes, with q over them: a collection, a file or a table.
            explain: Nodes whose seeds, layers and paths go into the result's `reasons`.
            columns: Where a file or a table of seeds has its genes and sets, as in `"gene=symbol"`.
        """
        job = Job(options, chosen := _core.RankOptions(), of_seeds := _core.SeedOptions())
        sets = each_seed(() if seeds is None else seeds, self, columns, of_seeds, _core.WholeTests.refuse)
        if candidates is not None:
            source = sources_of(as_sets(candidates), "candidates")[0]
            chosen.choose_candidates(set_reader(self, [source]), source)
        if explain is not None:
            chosen.choose_explained(set_reader(self, []), [str(node) for node in listed(explain)])
        with job as run:
            found = _core.rank(self._engine, sets, chosen, run)
        files = [path for given in (seeds, candidates) if self._is_file(given) for path in files_in(given)]
        return Ranking(self, found, self._record("rank", run, chosen.parameters() + of_seeds.used(), files))

    @takes(_core.HiddenOptions, _core.RunOptions)
    def hidden(self, **options: Unpack[HiddenKeywords]) -> HiddenCommunities:
        """HirHide's strata of communities, and the levels inside each, on the sum of the layers."""
        self._warn_of_direction("hidden")
        chosen = _core.HiddenOptions()
        with Job(options, chosen) as run:
            found = _core.find_hidden(self._engine, chosen, run)
        return HiddenCommunities(self, found, self._record("hidden", run, chosen.parameters(), []))

    @takes(_core.ComplexOptions, _core.RunOptions)
    def complexes(
        self,
        *,
        known: Sets | None = None,
        candidates: Sets | None = None,
        genetic: bool = False,
        columns: Columns = None,
        **options: Unpack[ComplexKeywords],
    ) -> Complexes:
        """Overlapping, non-redundant protein complexes, best first, on the sum of the layers.

        Args:
            known: Complexes to mark, and to train a screen for new ones: a file, a dict or a list of sets.
            candidates: Sets to rank as well.
            genetic: Keeps layers of genetic interactions.
            columns: Where files or tables of sets have their genes and sets.
        """
        self._warn_of_direction("complexes")
        chosen = _core.ComplexOptions()
        job = Job(options, chosen)
        network = self
        keeps_all = genetic or any(name == "layers" for name, _ in self._origin.parameters)
        if not keeps_all and (physical := _core.without_genetic_layers(self._engine)):
            network = Network(physical, Origin(names=self._origin.names), self._labels)
        sources = [[] if sets is None else sources_of(sets) for sets in (known, candidates)]
        known_sets, more = map(set_reader(network, sources[0] + sources[1], columns).read_references, sources)
        with job as run:
            found = _core.find_complexes(network._engine, chosen, known_sets, more, run)
        files = {"known": files_in(known), "candidates": files_in(candidates)}
        parameters = [*chosen.parameters(), ("genetic", genetic)]
        parameters += [(name, "; ".join(paths)) for name, paths in files.items()]
        record = self._record("complexes", run, parameters, files["known"] + files["candidates"])
        result = Complexes(network, found, record)
        if known is not None and len(result) > 0 and found.trained_on == 0:
            warn("new complexes are not screened: that needs ten known ones, connected in the network")
        return result

    def __reduce__(self) -> tuple[type[Network], tuple[object, ...]]:
        return Network, (self._engine, self._origin, self._labels)

    def _warn_of_direction(self, call: str) -> None:
        if len(self._engine.arc_flow):
            warn(f"{call}() does not use direction")

    def _search(self, seeds: _core.Seeds, search: Search, record: Record) -> SeedCommunities:
        with self._model(search.model) as model, search.job as run:
            rows, report = model.scan(seeds, search.options, run)
        return SeedCommunities(
            self, rows, record, ScanReport._of(report), None if seeds.are_weighted else search.keywords
        )


def read(*paths: FilePath | Iterable[FilePath], **options: Unpack[ReadKeywords]) -> Network:
    """Reads files in any format that the command reads. Each is a layer, unless it names layers itself.

    `min_weight`, `weights`, `lost_names`, `columns` and `input_format` take one value, or a dict by file.

    Options:
        min_weight: Drops lighter edges, on the file's own scale.
        weights: use, ignore or abs.
        where: Keeps such rows, as in `{"organism": 9606}`; a value may be a list, or such a dict for a file.
        layers: Keeps only these layers.
        map: Files that give nodes other names. They apply to later seeds and sets too.
        lost_names: refuse, drop or keep a node such as NA or 1-Mar that joins many gene symbols.
        columns: Roles in order, as `"source,target,-,layer"`, or by name, as `"weight=cor"`.
        input_format: Where it cannot be told from the content.
        directed: The layers whose edges walks follow from source to target; True for all.
        reverse: Turns those edges round, to find what is upstream.
        node_type: The layers that join nodes of each type, as in `{"gene": ["ppi", "pathways"]}`.
        bipartite: The types that a layer joins, in its columns' order, as in `{"targets": ("drug", "gene")}`.
        threads: 0 for every core.
    """
    settings, parameters = read_settings(options, ReadKeywords)
    files = [existing(path) for given in paths for path in listed(given)]
    inputs = files + [beside for file in files for beside in _core.files_beside(file)] + settings.maps
    return Network._of(_core.read_network(files, settings), inputs, parameters)
