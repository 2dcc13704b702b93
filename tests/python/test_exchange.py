"""Communities for other programs: CX2, as the ndex2 package reads it, and NetworkX's and igraph's graphs."""

import json
from pathlib import Path

import networkx as nx
import pytest
import stratawalk
from dense_walk import Case
from ndex2.cx2 import CX2Network, RawCX2NetworkFactory
from stratawalk import InputError

SAMPLES = Path(__file__).parents[1] / "fuzz/samples/json"


def opened(text):
    return RawCX2NetworkFactory().get_cx2network(json.loads(text))


def edges_of(table):
    return sorted((*sorted(row[:2]), row[3]) for row in table.to_numpy())


def test_cx2_has_scores_positions_a_style_and_enrichment(edges, network, truth, command, tmp_path):
    seeds = list(network.nodes[:3])
    scan = network.scan(seeds)
    scan.write(tmp_path / "scan.cx2", sets=truth)
    (tmp_path / "seeds.txt").write_text("\n".join(seeds))
    drawn = opened(
        command("scan", edges, "--seeds", tmp_path / "seeds.txt", "--format", "cx2", "--sets", truth)
    )
    nodes = drawn.get_nodes()
    assert nodes == opened((tmp_path / "scan.cx2").read_text()).get_nodes()
    table = scan.to_pandas()
    assert [(one["v"]["community"], one["v"]["name"]) for one in nodes.values()] == list(
        zip(table.seed, table.node, strict=True)
    )
    assert [one["v"]["score"] for one in nodes.values()] == pytest.approx(table.score.tolist())
    assert len({(one["x"], one["y"]) for one in nodes.values()}) == len(nodes)
    best = stratawalk.enrich(scan, truth, background=network, top=1).to_pandas().set_index("community").set
    assert {one["v"]["community"]: one["v"]["best_set"] for one in nodes.values()} == best.to_dict()
    assert len(drawn.get_edges()) == sum(one.to_networkx().number_of_edges() for one in scan)
    style = drawn.get_visual_properties()
    for kind in ("node", "edge"):
        declared = drawn.get_attribute_declarations()[f"{kind}s"]
        for mapping in style[f"{kind}Mapping"].values():
            assert declared[mapping["definition"]["attribute"]]["d"] == mapping["definition"]["type"]


def test_a_hierarchy_is_a_tree_of_communities(network, written):
    found = network.hidden(strata=1, keep="all", split_size=4)
    tree = opened(written(found, "cx2"))
    nodes = {at: one["v"] for at, one in tree.get_nodes().items()}
    assert {one["name"]: one["members"] for one in nodes.values()} == found.to_dict()
    parents = {nodes[edge["t"]]["name"]: nodes[edge["s"]]["name"] for edge in tree.get_edges().values()}
    assert parents == found.summary().set_index("community").parent.dropna().to_dict() != {}
    assert len({(one["x"], one["y"]) for one in tree.get_nodes().values()}) == len(nodes)
    in_graphml = nx.parse_graphml(written(found, "graphml")).nodes.values()
    assert {one["community"]: one["parent"] for one in in_graphml if "parent" in one} == parents


def test_every_result_opens_and_odd_names_stay_text(network, written, tmp_path):
    for result in (
        network.complexes(top=5),
        network.modules(top=5),
        Case.drawn(1).network().scan(nested=True),
    ):
        assert len(opened(written(result, "cx2")).get_nodes()) == len(result.nodes)
    names = ['a":null', "null", "=SUM(1)", "é\\"]
    odd = stratawalk.from_networkx(nx.complete_graph(names))
    odd.scan(cut="none").write(tmp_path / "odd.cx2")
    assert edges_of(stratawalk.read(tmp_path / "odd.cx2").to_pandas()) == edges_of(odd.to_pandas())
    with pytest.raises(InputError, match="cannot be joined"):
        odd.scan(output=tmp_path / "part.cx2", shard="1/2")


def test_cx2_and_cyjs_are_read(tmp_path):
    for name in ("small.cx2", "small.cyjs"):
        table = stratawalk.read(SAMPLES / name).to_pandas()
        assert edges_of(table) == [("ATM", "TP53", "phosphorylates"), ("MDM2", "TP53", "binds")]
        assert sorted(table.weight) == [0.5, 2]
    graph = nx.karate_club_graph()
    theirs = CX2Network()
    for node in graph:
        theirs.add_node(node, {"name": f"n{node}"})
    for source, target in graph.edges:
        theirs.add_edge(source=source, target=target)
    theirs.write_as_raw_cx2(str(tmp_path / "theirs.cx2"))
    (tmp_path / "theirs.cyjs").write_text(json.dumps(nx.cytoscape_data(graph)))
    for name in ("theirs.cx2", "theirs.cyjs"):
        assert stratawalk.read(tmp_path / name).edge_count == graph.number_of_edges()
    (tmp_path / "cut.cx2").write_text((SAMPLES / "small.cx2").read_text()[:-30])
    with pytest.raises(InputError, match="cut short"):
        stratawalk.read(tmp_path / "cut.cx2")


@pytest.mark.parametrize("directed", [False, True])
def test_a_community_becomes_the_subgraph_of_its_members(directed):
    graph = nx.gnm_random_graph(30, 120, seed=1, directed=directed)
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 4 for edge in graph.edges}, "weight")
    found = stratawalk.from_networkx(graph, directed=directed).local(3, cut="top:9")
    for ours in (found.to_networkx(), found.to_igraph().to_networkx(vertex_attr_hashable="name")):
        assert dict(ours.nodes(data="score")) == pytest.approx(dict(zip(found, found.scores, strict=True)))
        expected = graph.subgraph(found.members)
        assert ours.is_directed() == directed and ours.number_of_edges() == expected.number_of_edges()
        assert all(
            expected[one][other]["weight"] == weight for one, other, weight in ours.edges(data="weight")
        )
