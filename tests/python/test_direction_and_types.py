"""Direction and types as users meet them: reading, advice, communities, ranks and stored scans."""

import io
import json
import pickle
import random
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import stratawalk
from helpers import assert_same_table
from stratawalk import InputError

MODULES, SIZE = 12, 12
TYPES = {"node_type": {"gene": "ppi", "drug": "like"}, "bipartite": {"hits": ("drug", "gene")}}
FLAGS = ["--node-type", "gene=ppi", "--node-type", "drug=like", "--bipartite", "hits=drug,gene"]


def attempt(*words):
    return subprocess.run(["stratawalk", *map(str, words)], capture_output=True, text=True)


def table_of(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Modules of genes, each with four like drugs. The first drug of each has no known target."""
    folder, draw = tmp_path_factory.mktemp("types"), random.Random(1)
    genes = nx.planted_partition_graph(MODULES, SIZE, 0.7, 0.01, seed=1)
    drugs = nx.planted_partition_graph(MODULES, 4, 1, 0.005, seed=1)
    rows = {
        "ppi": [(f"G{a}", f"G{b}") for a, b in genes.edges],
        "like": [(f"D{a}", f"D{b}") for a, b in drugs.edges],
        "hits": [
            (f"D{d}", f"G{d // 4 * SIZE + g}") for d in drugs if d % 4 for g in draw.sample(range(6), 2)
        ],
    }
    for name, pairs in rows.items():
        (folder / f"{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs))
    return [folder / f"{name}.tsv" for name in rows]


@pytest.fixture(scope="module")
def typed(files):
    return stratawalk.read(files, **TYPES)


def module_of(name):
    return int(name[1:]) // (SIZE if name[0] == "G" else 4)


@pytest.fixture
def chain(tmp_path):
    (tmp_path / "chain.tsv").write_text("TF\ttarget\nA\tB\nB\tC\nC\tD\nE\tC\nD\tC\n")
    return tmp_path / "chain.tsv"


def test_walks_and_ranks_go_downstream_or_turned_round(chain, command):
    def nodes(*words):
        return set(table_of(command(*words, chain, "--seed", "B")).query("score > 0").node)

    assert nodes("local", "--cut", "none", "--directed", "chain") == set("BCD")
    assert nodes("local", "--directed", "all", "--reverse") == set("AB")
    ranked = stratawalk.read(chain, directed=True).rank("B", explain="D")
    table = ranked.to_pandas().set_index("node")
    assert list(table.index[:2]) == ["C", "D"] and table.best_seed.isna().tolist() == [
        False,
        False,
        True,
        True,
    ]
    assert (table.p[["A", "E"]] == 1).all()
    assert ranked.reasons.query("reason == 'path'").via.tolist() == ["C"]
    assert stratawalk.read(chain, directed=True, reverse=True).rank("B").to_pandas().node[0] == "A"
    assert stratawalk.read(chain, directed=True, reverse=True).local("A").members == ["A"]
    for job, code in ("local", 0), ("rank", 2):
        dead_end = attempt(job, chain, "--seed", "A", "--directed", "all", "--reverse")
        assert dead_end.returncode == code and "--reverse turns the edges round" in dead_end.stderr


def test_p_is_the_share_of_other_seeds_that_are_as_near():
    graph = nx.gnm_random_graph(30, 60, seed=3, directed=True)
    nx.add_cycle(graph, range(30))
    network = stratawalk.from_networkx(graph, directed=True)
    table = network.rank(list(graph), each=True, top="all").to_pandas()
    # So few nodes are one bin of degrees, so by its definition each candidate's p-values are their own ranks.
    for _, rows in table.groupby("node"):
        np.testing.assert_allclose(rows.p, rows.p.rank(method="max") / len(rows))
    assert table.p.nunique() > 10


def test_direction_that_is_not_used_is_pointed_out(chain, tmp_path):
    said = attempt("local", chain, "--seed", "B").stderr
    assert "direction of chain is not used" in said and "--directed chain" in said
    assert "not used" not in attempt("local", chain, "--seed", "B", "--directed", "chain").stderr
    assert "does not use direction" in attempt("hidden", chain, "--directed", "chain").stderr
    for make in (
        lambda **how: stratawalk.read(chain, **how),
        lambda **how: stratawalk.from_networkx(nx.DiGraph([(1, 2)]), **how),
    ):
        with pytest.warns(UserWarning, match="directed="):
            make()
        make(directed=False), make(directed=True)
    (tmp_path / "plain.tsv").write_text("source\ttarget\nA\tB\nB\tC\n")
    assert "direct" not in attempt("local", tmp_path / "plain.tsv", "--seed", "B").stderr


def test_edges_that_are_declared_undirected_are_never_followed_one_way(tmp_path):
    both = {"plain": nx.path_graph(3), "arrows": nx.DiGraph([(2, 3)])}
    assert set(stratawalk.from_networkx(both, directed=True).local(2, cut="none")) == {0, 1, 2, 3}
    with pytest.raises(InputError, match="declared undirected"):
        stratawalk.from_networkx(both, directed="plain")
    (tmp_path / "mixed.net").write_text("*Vertices 3\n*Edges\n1 2\n*Arcs\n2 3\n")
    with pytest.raises(InputError, match="some edges are declared undirected"):
        stratawalk.read(tmp_path / "mixed.net", directed=True)


def test_directed_edges_are_counted_and_written_as_they_point(tmp_path, command, written):
    rows = [("B", "A", 2.0), ("A", "B", 4.0), ("C", "A", 1.0)]
    frame = pd.DataFrame([*rows, ("C", "A", 0.5)], columns=["source", "target", "weight"])
    network = pickle.loads(pickle.dumps(stratawalk.from_pandas(frame, directed=True)))
    assert network.edge_count == 3
    assert sorted(map(tuple, network.to_pandas().to_numpy()[:, :3])) == sorted(rows)
    network.write(tmp_path / "back.tsv")
    assert stratawalk.read(tmp_path / "back.tsv", directed=True).to_pandas().weight.tolist() == [4, 2, 1]
    info = json.loads(command("info", tmp_path / "back.tsv", "--directed", "all", "--json"))
    assert (info["edges"], info["by_layer"][0]["edges"], info["by_layer"][0]["directed"]) == (3, 3, True)
    drawn = nx.parse_graphml(written(network.local("C", cut="none"), "graphml"))
    assert sorted(data["weight"] for *_, data in drawn.edges(data=True) if data["directed"]) == [0.25, 0.5, 1]


def test_a_drugs_community_has_its_targets_and_its_like(typed, files, command):
    targets = pd.read_csv(files[2], sep="\t", header=None).groupby(0)[1].agg(set)
    for drug in ("D1", "D6", "D47"):
        found = typed.local(drug)
        assert targets[drug] < set(found) and sum(name[0] == "D" for name in found) > 1
        assert np.mean([module_of(name) == module_of(drug) for name in found]) > 0.8
    assert_same_table(found.to_pandas(), command("local", *files, *FLAGS, "--seed", drug))
    assert found.to_pandas()["type"].tolist() == ["gene" if name[0] == "G" else "drug" for name in found]


def test_a_drug_without_targets_gets_those_of_its_like(typed, files, command):
    drugs = [f"D{at}" for at in range(0, 4 * MODULES, 4)]
    result = typed.rank(drugs, each=True, type="gene", top=8)
    table = result.to_pandas()
    assert (table.seed.map(module_of) == table.node.map(module_of)).mean() > 0.9
    assert not table.is_linked.any() and (table.best_seed == table.seed).all()
    (files[0].parent / "drugs.gmt").write_text("".join(f"{drug}\t\t{drug}\n" for drug in drugs))
    flags = ["--seeds", files[0].parent / "drugs.gmt", "--type", "Gene", "--top", 8]
    assert_same_table(table, command("rank", *files, *FLAGS, *flags))
    assert typed.rank({drug: [drug] for drug in drugs}, type="gene", top=8).to_pandas().equals(table)
    assert typed.rank(drugs, type="gene").to_pandas().seed.nunique() == 1


def test_known_targets_come_first_and_leave_the_other_scores_their_scale(typed):
    table = typed.rank("D1", type="gene", top="all").to_pandas()
    assert table.is_linked[:3].tolist() == [True, True, False]
    assert np.exp(table.score[~table.is_linked]).mean() == pytest.approx(1, rel=1e-4)


def test_each_type_has_its_own_ranks_q_and_reasons(typed):
    from scipy.stats import false_discovery_control

    seeds = ["D1", "D2", "G7", "G8", "D9"]
    table = typed.rank(seeds, top="all").to_pandas()
    assert len(table) == typed.node_count - len(seeds)
    for kind, rows in table.groupby("type"):
        assert rows["rank"].tolist() == list(range(1, len(rows) + 1)) and rows.score.is_monotonic_decreasing
        np.testing.assert_allclose(rows.q, false_discovery_control(rows.p))
        assert rows.reset_index(drop=True).equals(typed.rank(seeds, top="all", type=kind).to_pandas())
    edges = nx.from_pandas_edgelist(typed.to_pandas())
    assert set(table.node[table.is_linked]) == nx.node_boundary(edges, seeds)

    reasons = typed.rank(["D0", "D9"], explain=["G2", "G10", "G25"]).reasons
    np.testing.assert_allclose(reasons.query("reason == 'layer'").groupby("node").share.sum(), 1)
    for path in reasons.query("reason in ('path', 'chain')").itertuples():
        last = path.from_seed if pd.isna(path.via) else path.via
        assert edges.has_edge(last, path.node)
        assert (path.reason == "chain") == (nx.shortest_path_length(edges, path.from_seed, last) > 1)
    firsts = reasons.query("reason == 'seed'").groupby("node").from_seed.first()
    assert firsts.to_dict() == {"G2": "D0", "G10": "D0", "G25": "D9"}


def test_random_drugs_give_p_values_that_hold(typed):
    draw = random.Random(1)
    drugs = [name for name in typed.nodes if name[0] == "D"]
    table = typed.rank({at: draw.sample(drugs, 6) for at in range(200)}, type="gene", top="all").to_pandas()
    assert 0.015 < (table.p <= 0.05).mean() < 0.06


def test_validation_sets_a_seed_against_its_own_type(typed):
    rows = (
        stratawalk.validate(typed, {"one": ["D4", "D5", "D6", "D7"]}, top=[1])
        .to_pandas()
        .set_index("ranking")
    )
    assert rows.loc["walk", "recall_at_1"] == rows.loc["rank", "recall_at_1"] == 1


def test_enrichment_leaves_other_types_out_of_the_background(typed):
    with pytest.warns(UserWarning, match="not in the background"):
        found = stratawalk.enrich(
            typed.local("D1"), {"first": [f"G{at}" for at in range(SIZE)]}, background=typed
        )
    row = found.to_pandas().iloc[0]
    assert row.fold == pytest.approx(row.overlap * MODULES / row.community_size)


def test_one_name_in_two_types_is_two_nodes():
    tables = {
        "ppi": pd.DataFrame({"source": ["X", "Y"], "target": ["Y", "Z"]}),
        "codes": pd.DataFrame({"source": ["X", "Y"], "target": ["X", "Y"]}),
    }
    network = stratawalk.from_pandas(
        tables, node_type={"protein": "ppi"}, bipartite={"codes": ("gene", "protein")}
    )
    assert (network.node_count, network.edge_count) == (5, 4)
    assert network.scan().names == ["gene:X", "protein:X", "gene:Y", "protein:Y", "Z"]
    assert network.local("Gene:x").to_pandas().query("is_seed")["type"].tolist() == ["gene"]
    with pytest.warns(UserWarning, match="write gene:X or protein:X"):
        assert network.local("X").to_pandas().is_seed.sum() == 2


def test_a_graphs_bipartite_edges_may_stand_either_way_round():
    graphs = {"ppi": nx.Graph([("a", "b")]), "hits": nx.Graph([("a", "x"), ("x", "b")])}
    network = stratawalk.from_networkx(
        graphs, node_type={"gene": "ppi"}, bipartite={"hits": ("drug", "gene")}
    )
    assert dict(zip(network.nodes, network.types, strict=True)) == {"a": "gene", "b": "gene", "x": "drug"}


def test_a_layers_type_may_follow_from_its_names(files, typed, written):
    inferred = stratawalk.read(files, bipartite=TYPES["bipartite"])
    assert written(inferred.local("D1")) == written(typed.local("D1")) and "by its names" in inferred.info


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([*FLAGS[:5], "hits=gene,drug"], "hits=drug,gene"),
        ([*FLAGS[:5], "hits=drug,genes"], "no layer joins the types"),
        ([*FLAGS[:5], "hits=drug,Gene"], "another letter case"),
        ([*FLAGS[:5], "hits=drug"], "give LAYER=TYPE,TYPE"),
        ([*FLAGS[:5], "hit=drug,gene"], "but the layers are"),
        (FLAGS[:2], "has no type"),
        ([*FLAGS, "--node-type", "drug=ppi"], "given types twice"),
        ([*FLAGS, "--type", "disease"], "the types are drug, gene"),
        (["--type", "gene"], "--node-type"),
        (["--directed", "hit"], "but the layers are"),
        (["--reverse"], "--directed"),
    ],
)
def test_wrong_flags_are_refused_with_the_remedy(files, flags, cause):
    done = attempt("rank", *files, "--seed", "D1", *flags)
    assert done.returncode == 2 and cause in done.stderr


def test_layers_that_share_no_names_get_advice_on_types(files):
    apart = attempt("info", *files[:2])
    assert apart.returncode == 2 and "--map" in apart.stderr and "--node-type" in apart.stderr
    assert "--bipartite hits=TYPE,TYPE" in attempt("local", *files, "--seed", "D1").stderr


def test_shards_join_and_know_direction_and_types_apart(files, command, tmp_path):
    def shard(number, *flags):
        command("scan", *files, *flags, "--shard", f"{number}/2", "-o", tmp_path / f"{number}.tsv")
        return tmp_path / f"{number}.tsv"

    flags = [*FLAGS, "--directed", "like"]
    assert command("join", shard(1, *flags), shard(2, *flags)) == command("scan", *files, *flags)
    for other in (FLAGS, [*flags, "--reverse"], flags[-2:], [*flags, "--type-jump", 0.3]):
        assert attempt("join", tmp_path / "1.tsv", shard(2, *other)).returncode == 2


def test_a_stopped_scans_checkpoint_keeps_the_types(typed, tmp_path):
    def stop(done, total, unit):
        if done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        typed.scan(output=tmp_path / "scan.tsv", resume=True, progress=stop)
    with pytest.warns(UserWarning, match="are missing"):
        stratawalk.join([tmp_path / "scan.tsv.resume"], tmp_path / "part.tsv")
    part = pd.read_csv(tmp_path / "part.tsv", sep="\t")
    assert len(part) > 0 and (part["type"].str[0].str.upper() == part.node.str[0]).all()


def test_other_commands_keep_the_types(typed):
    for result in (typed.hidden(strata=1), typed.complexes()):
        table = result.to_pandas()
        assert len(table) > 0 and (table["type"].str[0].str.upper() == table.node.str[0]).all()
