"""A scan on a Dask cluster. Each task is a shard, so the parts join into the result of a single run."""

from __future__ import annotations

import contextlib
import itertools
import os
import threading
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import distributed

from . import _core
from ._network_data import NetworkData, Origin
from ._options import FilePath, Search
from ._reading import Columns
from ._results import ScanReport, SeedCommunities
from ._seeds import Seeds, each_seed

MOST_PARTITIONS = 256
LEAST_SEEDS_IN_PARTITION = 64
# Only a worker knows its GPUs, and only the client shows progress.
WORKERS_KEYWORDS = {"gpus"}
CLIENTS_KEYWORDS = {"progress", "quiet"}

Part = tuple[_core.Rows, ScanReport]


class KeptScan(distributed.WorkerPlugin):
    """The scheduler sends a plugin once to each worker, also to one that starts later or is restarted."""

    def __init__(self, engine: _core.Network, seeds: _core.Seeds, keywords: Mapping[str, Any]) -> None:
        self.engine, self.seeds, self.keywords = engine, seeds, keywords

    def setup(self, worker: distributed.Worker) -> None:
        self.network = NetworkData(self.engine, Origin())
        self.stopped = threading.Event()

    def teardown(self, worker: distributed.Worker) -> None:
        self.stopped.set()

    def stop_if_asked(self, *_: object) -> None:
        if self.stopped.is_set():
            raise InterruptedError("the scan was stopped")

    def scan(self, shard: str, threads: int) -> Part:
        search = Search({**self.keywords, "progress": self.stop_if_asked})
        search.job.run.threads = search.job.run.threads or threads
        with self.network._model(search.model) as model, search.job as run:
            rows, report = model.scan(self.seeds.shard(shard), search.options, run)
        return rows, ScanReport._of(report)


def scan_partition(plugin: str, shard: str) -> Part:
    worker = distributed.get_worker()
    kept = worker.plugins[plugin]
    assert isinstance(kept, KeptScan)
    return kept.scan(shard, worker.state.nthreads)


class ClusterScan:
    def __init__(
        self,
        network: NetworkData,
        seeds: Seeds | None,
        columns: Columns,
        keywords: Mapping[str, Any],
        client: distributed.Client,
        partitions: int | None,
    ) -> None:
        self.network = network
        self.client: Any = client
        self.search = Search(
            {name: value for name, value in keywords.items() if name not in WORKERS_KEYWORDS}
        )
        self.keywords = {name: value for name, value in keywords.items() if name not in CLIENTS_KEYWORDS}
        self.seeds = each_seed(seeds, network, columns, self.search.seeds, _core.WholeTests.accept)
        self.record = network._search_record("scan", seeds, self.search)
        # The default ignores the cluster's size, so that a scan resumes on another cluster.
        if partitions is None:
            partitions = min(MOST_PARTITIONS, -(-len(self.seeds) // LEAST_SEEDS_IN_PARTITION))
        if partitions < 1:
            raise _core.InputError(f"partitions must be 1 or more, not {partitions}")
        count = min(partitions, len(self.seeds))
        self.shards = [f"{index}/{count}" for index in range(1, count + 1)]

    def to_memory(self) -> SeedCommunities:
        parts: dict[str, _core.Rows] = {}
        report = self._run(self.shards, parts.__setitem__)
        rows = _core.concatenate([parts[shard] for shard in self.shards])
        return SeedCommunities(self.network, rows, self.record, report)

    def to_file(self, path: FilePath, format: str | None, resume: bool) -> ScanReport:
        """The client writes each partition as it finishes, so workers need no shared file system."""
        whole = self.record.output(path, format)
        whole.check()
        engine, search = self.network._engine, self.search
        scan = _core.identify_scan(
            engine, self.seeds, search.model, search.options, search.job.run.random_seed
        )
        folder = Path(f"{os.fspath(path)}.parts")
        folder.mkdir(exist_ok=True)
        files = {shard: folder / f"part-{index:05}" for index, shard in enumerate(self.shards, 1)}
        outputs = {shard: self.record.output(file, whole.format) for shard, file in files.items()}

        def write(shard: str, rows: _core.Rows) -> None:
            scan.write(shard, outputs[shard], rows, engine, search.options.nested)

        report = self._run([s for s in self.shards if not (resume and scan.holds(s, outputs[s]))], write)
        _core.join_shards([str(file) for file in files.values()], path)
        for file in [
            *folder.glob("part-[0-9]*"),
            *folder.glob(".part-*.shard"),
            *folder.glob(".stratawalk-*"),
        ]:
            file.unlink()
        if not any(folder.iterdir()):
            folder.rmdir()
        return report

    def _run(self, shards: list[str], keep: Callable[[str, _core.Rows], None]) -> ScanReport:
        """Keeps two tasks in hand for each worker: none waits, none hoards, and few results pile up."""
        report = ScanReport(resumed=len(self.seeds) - sum(len(self.seeds.shard(shard)) for shard in shards))
        waiting = iter(shards)
        running: dict[Any, str] = {}
        finished: Any = distributed.as_completed(loop=self.client.loop)  # type: ignore[no-untyped-call]
        devices = set()
        plugin = f"stratawalk-{uuid.uuid4().hex}"

        def submit() -> None:
            room = 2 * max(1, len(self.client.nthreads())) - len(running)
            for shard in itertools.islice(waiting, max(0, room)):
                task = self.client.submit(scan_partition, plugin, shard, pure=False)
                running[task] = shard
                finished.add(task)

        try:
            self.client.register_plugin(
                KeptScan(self.network._engine, self.seeds, self.keywords), name=plugin
            )
            with self.search.job as run:
                submit()
                for task in finished:
                    rows, part = task.result()
                    shard = running.pop(task)
                    task.release()
                    submit()
                    keep(shard, rows)
                    devices.add(part.device)
                    for name in ("searched", "communities", "members", "model_seconds", "search_seconds"):
                        vars(report)[name] += vars(part)[name]
                    if callable(run.progress):
                        run.progress(report.resumed + report.searched, len(self.seeds), "seeds")
        finally:
            if self.client.status == "running":
                self.client.cancel(list(running))
                with contextlib.suppress(OSError):  # A worker that dies just now costs nothing.
                    self.client.unregister_worker_plugin(plugin)
        report.device = f"Dask workers: {', '.join(sorted(devices))}"
        return report
