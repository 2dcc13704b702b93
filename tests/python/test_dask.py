"""Scans on a real cluster of processes, on this machine's loopback."""

import os
import signal

import distributed
import pytest
import stratawalk
from dense_walk import Case
from stratawalk import InputError

OPTIONS = dict(walkers=64, nested=True, random_seed=3, layer_change=0.3)


@pytest.fixture(scope="module")
def client():
    unserved = dict(
        dashboard_address=None, scheduler_kwargs=dict(dashboard=False, dashboard_address="127.0.0.1:0")
    )
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **unserved) as cluster,
        distributed.Client(cluster, timeout=120) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        yield client


@pytest.fixture(scope="module")
def whole(network):
    return network.scan(**OPTIONS)


def kept_scans(dask_worker):
    return [name for name in dask_worker.plugins if name.startswith("stratawalk")]


def test_workers_keep_direction_and_types(client, written):
    network, options = Case.drawn(3).network(), {"type_jump": 0.2, "type_restart": {"drug": 0.9}}
    seeds = {"one": ["d1", "g1"], "other": ["d2", "g2", "g3"]}
    assert written(network.scan(seeds, client=client, **options)) == written(network.scan(seeds, **options))


def test_it_gives_the_single_runs_result(network, client, whole, written, tmp_path):
    assert written(network.scan(client=client, **OPTIONS), "json") == written(whole, "json")
    for format in ("tsv", "gmt", "json", "graphml"):
        report = network.scan(client=client, output=tmp_path / f"all.{format}", partitions=3, **OPTIONS)
        assert (tmp_path / f"all.{format}").read_text() == written(whole, format)
    assert (report.searched, report.communities) == (network.node_count, len(whole))
    assert not list(tmp_path.glob("*.parts")) and not any(client.run(kept_scans).values())


def test_each_worker_gets_the_network_once(network, client):
    def count_arrivals(dask_worker):
        from stratawalk._dask import KeptScan

        setup = KeptScan.setup
        dask_worker.arrivals = []
        KeptScan.setup = lambda self, worker: worker.arrivals.append(1) or setup(self, worker)

    client.run(count_arrivals)
    network.scan(client=client, partitions=20, **OPTIONS)
    assert list(client.run(lambda dask_worker: len(dask_worker.arrivals)).values()) == [1, 1]


def test_partitions_are_written_as_they_finish_and_resume(network, client, whole, written, tmp_path):
    def stop_halfway(done, total, _):
        if 2 * done > total:
            raise KeyboardInterrupt

    scan = dict(client=client, output=tmp_path / "all.gmt", partitions=10, resume=True)
    with pytest.raises(KeyboardInterrupt):
        network.scan(progress=stop_halfway, **scan, **OPTIONS)
    assert len(list(tmp_path.glob("all.gmt.parts/part-*"))) in (5, 6) and not (tmp_path / "all.gmt").exists()
    with pytest.raises(InputError, match="restart changed"):
        network.scan(restart=0.3, **scan, **OPTIONS)
    report = network.scan(**scan, **OPTIONS)
    assert report.resumed > report.searched > 0
    assert (tmp_path / "all.gmt").read_text() == written(whole, "gmt")


def test_a_workers_error_is_raised_here(network, client):
    with pytest.raises(stratawalk.InputError, match="gpus"):
        network.scan(client=client, gpus=[999])


def test_it_survives_killed_workers(network, client, whole, written, tmp_path):
    """Both of the cluster's own workers die, so the scan can only end on their replacements."""
    victims = list(client.run(os.getpid).values())
    first = set(victims)

    def kill_one(done, total, _):
        if victims and done > total * (3 - len(victims)) / 5:
            os.kill(victims.pop(), signal.SIGKILL)

    network.scan(client=client, output=tmp_path / "all.tsv", partitions=30, progress=kill_one, **OPTIONS)
    assert (tmp_path / "all.tsv").read_text() == written(whole)
    assert not victims and first.isdisjoint(client.run(os.getpid).values())
