"""Walks with direction and types, and the classic walk, against dense solves and NetworkX."""

import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import stratawalk
from dense_walk import Case, dense_scores


def scores_of(community, like):
    table = community.to_pandas()
    keys = zip(table.node, table["type"] if "type" in table else ["gene"] * len(table), strict=True)
    return pd.Series(table.score.to_numpy(), pd.MultiIndex.from_tuples(keys)).reindex(
        like.index, fill_value=0
    )


@pytest.mark.parametrize("model", ["refined", "plcdm", "rwr"])
@pytest.mark.parametrize("number", range(16))
def test_exact_scores_are_a_dense_solve_and_walks_come_near(model, number):
    case, draw = Case.drawn(number, with_types=number % 4 > 0), random.Random(number)
    network, nodes = case.network(), case.flows()[0]
    seeds = draw.sample(nodes, draw.choice([1, 1, 4]))
    types = [kind for _, kind in seeds]
    chances = {
        "restart": draw.choice([0.1, 0.5, 0.9]),
        "layer_change": draw.choice([0, 0.3, 1]),
        "type_jump": draw.choice([0, 0.2, 0.5, 1]),
    }
    expected = dense_scores(
        case, {seed: 1 / types.count(seed[1]) / len(set(types)) for seed in seeds}, model, **chances
    )
    names = [f"{kind}:{name}" if case.has_types else name for name, kind in seeds]
    exact = network.local(names, model=model, cut="none", **chances)
    np.testing.assert_allclose(scores_of(exact, expected), expected, atol=3e-6)
    walked = scores_of(network.local(names, model=model, cut="none", method="walk", **chances), expected)
    assert (walked - expected).abs().sum() / 2 < 2e-3
    assert (walked[expected < 1e-12] == 0).all()

    # The standard scores and the paper's cut go by type.
    by_type = expected.groupby(level=1)
    z = ((expected - by_type.transform("mean")) / by_type.transform("std", ddof=0)).fillna(0)
    table = network.local(names, model=model, cut="zscore", **chances).to_pandas()
    keys = list(zip(table.node, table["type"] if case.has_types else ["gene"] * len(table), strict=True))
    assert set(z.index[z > 1e-3]) <= set(keys) <= set(z.index[z > -1e-3]) | set(seeds)
    np.testing.assert_allclose(table.z, z[keys], atol=2e-3)


@pytest.mark.parametrize("directed", [False, True])
def test_the_classic_walk_is_personalised_pagerank(directed):
    graph = nx.gnm_random_graph(60, 130, seed=2, directed=directed)
    for at, edge in enumerate(graph.edges):
        graph.edges[edge]["weight"] = 1 + at % 5
    seeds = {3: 1, 8: 4}
    expected = nx.pagerank(graph, alpha=0.7, personalization=seeds, tol=1e-13, max_iter=1000)
    found = stratawalk.from_networkx(graph, directed=directed).local(
        seeds, model="rwr", restart=0.3, cut="none"
    )
    scores = dict(zip(found.members, found.scores, strict=True))
    np.testing.assert_allclose([scores.get(node, 0) for node in graph], list(expected.values()), atol=2e-6)


def test_types_share_the_restarts_as_told():
    case = Case.drawn(1)
    seeds = {("g1", "gene"): 0.05, ("g2", "gene"): 0.15, ("d1", "drug"): 0.8}
    expected = dense_scores(case, seeds, "refined", 0.5, 0.5, 0.5)
    found = case.network().local({"g1": 1, "g2": 3, "d1": 1}, type_restart={"drug": 0.8}, cut="none")
    np.testing.assert_allclose(scores_of(found, expected), expected, atol=3e-6)
    for wrong, cause in ({"drug": 0.8, "gene": 0.8}, "sum to 1.6"), ({"drugs": 0.5}, "the types are"):
        with pytest.raises(stratawalk.InputError, match=cause):
            case.network().local("g1", type_restart=wrong)


def test_a_layer_of_weight_zero_is_as_if_absent():
    case = Case.drawn(5)
    found = case.network().local("g1", layer_weight={"causes": 0}, cut="none")
    del case.tables["causes"], case.kinds["causes"]
    expected = dense_scores(case, {("g1", "gene"): 1}, "refined", 0.5, 0.5, 0.5)
    np.testing.assert_allclose(scores_of(found, expected), expected, atol=3e-6)


@pytest.mark.parametrize("number", range(6))
def test_cuts_go_by_type_and_stay_joined_to_the_seed(number):
    case = Case.drawn(number)
    network, (nodes, flows) = case.network(), case.flows()
    graph = nx.relabel_nodes(nx.from_numpy_array(flows.sum(0)), dict(enumerate(nodes)))
    everything = network.scan(cut="none", method="exact").to_pandas()
    others = everything[~everything.is_seed]
    top = network.scan(cut="top:2", method="exact").to_pandas()
    assert (
        top[~top.is_seed].to_numpy().tolist() == others.groupby(["seed", "type"]).head(2).to_numpy().tolist()
    )

    def members(community):
        return set(map(tuple, community.to_pandas()[["node", "type"]].to_numpy()))

    last = set()
    for level in network.scan(nested=True):
        assert nx.is_connected(graph.subgraph(members(level)))
        assert level.info["level"] == 1 or members(level) < last
        last = members(level)


def test_results_do_not_depend_on_order_threads_or_company(written):
    case = Case.drawn(7)
    whole = case.network().scan(threads=1)
    case.tables = {
        name: table.sample(frac=1, random_state=1) for name, table in reversed(case.tables.items())
    }
    assert written(case.network().scan(threads=3)) == written(whole)
    assert case.network().scan(["d2"])[0].to_pandas().equals(whole["d2"].to_pandas())
