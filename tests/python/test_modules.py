"""`modules`: planted ones come back once, random graphs have none, and the columns are what they say."""

import json
import subprocess
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import stratawalk
from helpers import assert_same_table
from stratawalk import InputError


def jaccard(one, other):
    return len(set(one) & set(other)) / len(set(one) | set(other))


@pytest.fixture(scope="module")
def modules(network):
    return network.modules()


def test_planted_modules_come_back_once_each(modules, truth):
    planted = stratawalk.read_sets(truth).values()
    assert len(modules) == len(planted)
    assert np.mean([max(jaccard(one, found) for found in modules) for one in planted]) > 0.97


@pytest.mark.parametrize(
    "graph",
    [
        nx.gnm_random_graph(1500, 1500, seed=1),
        nx.gnm_random_graph(1000, 5000, seed=2),
        nx.gnm_random_graph(100, 1000, seed=3),
        nx.barabasi_albert_graph(1000, 3, seed=4),
        nx.path_graph(200),
    ],
)
def test_a_graph_without_modules_has_none_even_if_its_layers_repeat(graph):
    assert len(stratawalk.from_networkx(graph).modules()) == 0
    assert len(stratawalk.from_networkx(dict.fromkeys("abc", graph)).modules(scale="module")) == 0


def test_chance_alone_keeps_the_list_of_a_random_graph_empty():
    assert len(stratawalk.from_networkx(nx.gnm_random_graph(1000, 2000, seed=2)).modules(fdr=1)) > 20


def test_support_shares_and_layers_are_those_of_the_scan(network, modules):
    scan, edges = network.scan().to_dict(), network.to_pandas()
    assert modules.summary().score.is_monotonic_decreasing
    for module in modules[:8]:
        seeds = [seed for seed, found in scan.items() if jaccard(found, module) >= 0.3]
        assert modules.seeds_of(module.name) == seeds and module.info["support"] == len(seeds)
        holders = Counter(node for seed in seeds for node in scan[seed])
        np.testing.assert_allclose(
            module.to_pandas().share, [holders[node] / len(seeds) for node in module], rtol=1e-6
        )
        inner = edges[edges.source.isin(module.members) & edges.target.isin(module.members)]
        counts = inner.layer.value_counts(normalize=True)
        assert set(module.info["layers"]) == set(counts.index[counts >= 0.1])
        assert module.info["density"] == pytest.approx(nx.density(nx.from_pandas_edgelist(inner)))


def test_a_tight_core_is_listed_inside_its_module():
    graph = nx.planted_partition_graph(10, 60, 0.15, 0.002, seed=1)
    graph.add_edges_from(nx.complete_graph(12).edges)
    found = stratawalk.from_networkx(graph).modules(nested=True)
    core, whole = (max(found, key=lambda one, size=size: jaccard(one, range(size))) for size in (12, 60))
    assert (
        jaccard(core, range(12)) > 0.8 and core.info["parent"] == whole.name and whole.info["parent"] is None
    )
    assert len(found) == 11


def test_a_complete_graph_has_modules_by_its_weights():
    noise, blocks = (
        np.random.default_rng(1).uniform(0, 0.1, (200, 200)),
        np.kron(np.eye(10), np.ones((20, 20))),
    )
    found = stratawalk.from_scipy(noise + noise.T + blocks).modules()
    assert sorted(map(sorted, found)) == np.arange(200).reshape(10, 20).tolist()
    assert len(stratawalk.from_scipy(noise + noise.T).modules()) == 0


@pytest.mark.parametrize(("name", "flags"), [("scan.gmt", []), ("scan.tsv", ["--nested"]), ("scan.json", [])])
def test_a_saved_scan_gives_the_same_list(edges, network, command, tmp_path, name, flags):
    command("scan", edges, *flags, "-o", tmp_path / name)
    text = command("modules", edges, *flags, "--threads", 1)
    assert command("modules", edges, "--scan", tmp_path / name) == text
    assert_same_table(network.modules(tmp_path / name).to_pandas(), text)


def test_python_gives_the_commands_list(edges, network, modules, command, written):
    assert written(modules, "gmt") == written(network.modules(network.scan()), "gmt")
    assert written(modules, "gmt") == command("modules", edges, "--format", "gmt")
    first = json.loads(command("modules", edges, "--format", "json", "--top", 2))["modules"]
    assert [one["seeds"] for one in first] == [modules.seeds_of(0), modules.seeds_of("M2")]
    pd.testing.assert_frame_equal(network.modules(top=2).summary(), modules.summary()[:2], check_dtype=False)


def test_what_is_no_whole_scan_of_the_network_is_pointed_out(edges, network, truth):
    with pytest.warns(UserWarning, match="modules elsewhere are missed"):
        network.modules(network.scan(list(network.nodes[:300])))
    with pytest.raises(InputError, match="no scan of single seeds"):
        network.modules(truth)
    with pytest.raises(InputError, match="not in the network"):
        network.modules(stratawalk.from_networkx(nx.path_graph(5)).scan())
    with pytest.raises(TypeError, match="restart"):
        network.modules(network.scan(), restart=0.2)
    refused = subprocess.run(
        ["stratawalk", "modules", edges, "--scan", truth, "--nested"], capture_output=True
    )
    assert refused.returncode == 2 and b"excludes" in refused.stderr
