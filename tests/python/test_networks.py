"""Networks from files and from other libraries."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import stratawalk
from stratawalk import InputError

NAMES = ["007", "1e5", "NA", "SEPT7", "IL-1β", "heat shock 70", "=A1"]


@pytest.fixture
def table():
    random = np.random.default_rng(1)
    names = NAMES + [f"g{number}" for number in range(30)]
    pairs = [(a, b) for a in names for b in names if a < b]
    rows = [
        (*pair, random.integers(1, 100) / 8, layer)
        for layer in "xy"
        for pair in pairs
        if random.random() < 0.2
    ]
    return pd.DataFrame(rows, columns=["source", "target", "weight", "layer"])


def test_every_library_gives_the_files_result(table, tmp_path, command, written):
    table.to_csv(tmp_path / "edges.csv", index=False)
    graph = nx.from_pandas_edgelist(table, edge_attr=True, create_using=nx.MultiGraph)
    layers = {
        name: nx.from_pandas_edgelist(rows, edge_attr="weight") for name, rows in table.groupby("layer")
    }
    for one in layers.values():
        one.add_nodes_from(graph)
    for options in ({}, {"weights": "ignore"}, {"min_weight": 4}):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        expected = command("scan", tmp_path / "edges.csv", "--walkers=8", *flags)
        for network in (
            stratawalk.read(tmp_path / "edges.csv", **options),
            stratawalk.from_pandas(table.sample(frac=1, random_state=1), **options),
            stratawalk.from_pandas(table.set_axis(list("pqrs"), axis=1), "p", "q", "r", "s", **options),
            stratawalk.from_pandas(dict(list(table.groupby("layer"))), layer=False, **options),
            stratawalk.from_networkx(graph, **options),
            stratawalk.from_networkx(layers, **options),
            stratawalk.from_igraph(igraph.Graph.DataFrame(table, directed=False, use_vids=False), **options),
            stratawalk.from_scipy(
                {name: nx.to_pandas_adjacency(one) for name, one in layers.items()}, **options
            ),
            stratawalk.from_scipy(
                {name: nx.to_scipy_sparse_array(one, list(graph)) for name, one in layers.items()},
                graph,
                **options,
            ),
        ):
            assert written(network.scan(walkers=8)) == expected
            assert set(NAMES) <= set(network.nodes)


def test_edges_come_back(table, tmp_path, command):
    network = stratawalk.from_pandas(table)
    back = network.to_pandas().sort_values(["layer", "source", "target"], ignore_index=True)
    pd.testing.assert_frame_equal(back, table.sort_values(["layer", "source", "target"], ignore_index=True))
    table.to_csv(tmp_path / "edges.csv", index=False)
    network.write(tmp_path / "ours.tsv")
    assert (tmp_path / "ours.tsv").read_text() == command("convert", tmp_path / "edges.csv")


def test_nodes_keep_their_type_and_order():
    graph = nx.karate_club_graph()
    graph.add_node(99)
    for network in (
        stratawalk.from_networkx(graph),
        stratawalk.from_scipy(nx.to_scipy_sparse_array(graph), graph),
    ):
        assert network.nodes.tolist() == list(graph)
        assert network.degrees.tolist() == [degree for _, degree in graph.degree]
        found = network.scan(cut="top:3", walkers=8)
        assert found[5].members[0] == 5 and found.to_pandas()["node"].dtype == np.int64
        assert found.to_scipy().tocsr()[found.seeds.index(12)].argmax() in (0, 3, 12)
        assert network.local(np.int64(99)).members == [99]
    grid = stratawalk.from_networkx(nx.grid_2d_graph(3, 3))
    assert grid.local((1, 1)).to_pandas()["node"][0] == (1, 1)
    assert grid.scan([(0, 0), (2, 1)], walkers=8).seeds == [(0, 0), (2, 1)]
    assert stratawalk.from_igraph(igraph.Graph.Ring(12)).nodes.tolist() == list(range(12))


def test_a_matrix_means_what_scipy_says():
    matrix = scipy.sparse.coo_array(([1.0, 1.0, 4.0, 0.0], ([0, 0, 1, 2], [1, 1, 2, 0])), shape=(3, 3))
    for form in (matrix, matrix.todok(), matrix.toarray(), scipy.sparse.csc_matrix(matrix)):
        network = stratawalk.from_scipy(form)
        assert network.to_pandas()["weight"].tolist() == [2, 4]
        assert "read as undirected" in network.info


def test_reading_keywords_are_the_flags(tmp_path, command, written):
    one, two, names = (tmp_path / name for name in ("one.tsv", "two.tsv", "names.tsv"))
    one.write_text("p\tq\tr\ttaxon\na\tb\t-5\t1\nb\tc\t2\t1\nc\td\t9\t2\nd\ta\t9\t3\n")
    two.write_text("a\tc\t0.1\nb\td\t0.9\n")
    names.write_text("a\tA\n")
    network = stratawalk.read(
        one,
        two,
        columns={"one": "source=p,target=q,weight=r"},
        weights="abs",
        min_weight={one: 3, "two.tsv": 0.5},
        where={"one": {"taxon": [1, 2]}},
        map=names,
        layers=["one", "two"],
        input_format="table",
    )
    flags = "--columns=one:source=p,target=q,weight=r --weights=abs --min-weight=one:3 --min-weight=two:0.5"
    flags += " --where=one:taxon=1 --where=one:taxon=2"
    assert written(network) == command("convert", one, two, *flags.split(), "--map", names)
    assert (network.node_count, network.edge_count, network.layers) == (4, 3, ["one", "two"])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"from": ["a", None], "to": ["b", "c"]}, "row 1 has no from"),
        ({"from": ["a"], "to": ["b"], "weight": [-1]}, 'from "a" to "b" has the weight -1; use weights'),
        ({"from": ["a", "b"], "to": ["b", "c"], "weight": [1, np.nan]}, "weight nan"),
        ({"from": ["a"], "to": ["b"], "weight": ["high"]}, "not all numbers"),
        ({0: ["a", "b"], 1: ["b", "c"], 2: [1, 2]}, "may be layers, weights or neither"),
        ({"from": ["a\tb"], "to": ["b"]}, "holds a tab"),
        ({"from": [1], "to": ["1"]}, "two nodes are named"),
        ({"from": ["a"], "to": ["a"]}, "no edges"),
        ({"from": [], "to": []}, "no edges"),
        ({"gene": ["a"]}, "two columns of nodes"),
    ],
)
def test_a_wrong_table_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        stratawalk.from_pandas(pd.DataFrame(columns))


def test_columns_without_usual_headings_go_by_their_values():
    ends = {0: ["a", "b"], 1: ["b", "c"]}
    assert stratawalk.from_pandas(pd.DataFrame({**ends, 2: [0.5, 2]})).to_pandas()["weight"].tolist() == [
        0.5,
        2,
    ]
    assert stratawalk.from_pandas(pd.DataFrame({**ends, 2: ["x", "y"]})).layers == ["x", "y"]
    biogrid = pd.DataFrame({**ends, "Score": ["-", 3], "Experimental System Type": ["physical", "genetic"]})
    assert stratawalk.from_pandas(biogrid).layers == ["genetic", "physical"]


def test_other_wrong_networks_are_refused():
    with pytest.raises(InputError, match="share no node name"):
        stratawalk.from_networkx({"a": nx.path_graph("xy"), "b": nx.path_graph("pq")})
    with pytest.raises(InputError, match="shape"):
        stratawalk.from_scipy(np.ones((2, 3)))
    with pytest.raises(InputError, match="attributes are"):
        stratawalk.from_networkx(nx.karate_club_graph(), weight="cor")
    with pytest.raises(InputError, match="is a matrix"):
        stratawalk.from_pandas(nx.to_pandas_adjacency(nx.path_graph("abcd")))


def test_whole_numbers_in_a_column_of_floats_are_one_node():
    network = stratawalk.from_pandas(pd.DataFrame({"from": [1, 2], "to": [2.0, 3.0]}))
    assert network.nodes.tolist() == [1, 2, 3] and 2 in network.local(2)
