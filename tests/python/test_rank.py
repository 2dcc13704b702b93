"""`rank`, through the package and the command."""

import io
import json
import random
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import stratawalk
from helpers import assert_same_table
from stratawalk import InputError


@pytest.fixture(scope="module")
def modules(truth):
    return stratawalk.read_sets(truth)


@pytest.fixture(scope="module")
def module(modules):
    return max(modules.values(), key=len)


@pytest.fixture(scope="module")
def with_noise(network):
    """The first layer, beside a copy of it whose names are shuffled."""
    table = network.to_pandas()
    signal = table[table.layer == table.layer[0]][["source", "target"]]
    shuffled = dict(
        zip(network.nodes, random.Random(1).sample(list(network.nodes), len(network.nodes)), strict=True)
    )
    return stratawalk.from_pandas({"signal": signal, "noise": signal.map(shuffled.get)})


def test_the_rest_of_a_module_comes_first_and_stands_out(network, module):
    seeds, rest = module[::2], module[1::2]
    result = network.rank(seeds, top="all")
    table = result.to_pandas()
    assert sorted(table.node) == sorted(set(network.nodes) - set(seeds))
    assert table["rank"].tolist() == list(range(1, len(table) + 1)) and table.score.is_monotonic_decreasing
    assert len(set(table.node[: len(rest)]) & set(rest)) >= len(rest) - 1
    assert (table.q[: len(rest) - 1] < 0.05).all() and (table.q < 0.05).mean() < 0.1
    assert table.best_seed.isin(seeds).all()
    assert result.summary().set_p[0] == network.local(seeds).set_p == 0.001
    assert network.local(seeds[0]).set_p is None


def test_q_is_over_the_candidates(network, module):
    from scipy.stats import false_discovery_control

    whole = network.rank(module[:4], top="all").to_pandas().set_index("node")
    listed = [*module[3:6], *network.nodes[:20], "absent"]
    with pytest.warns(UserWarning) as warned:
        some = network.rank(module[:4], candidates=listed).to_pandas().set_index("node")
    assert "absent" in str(warned[0].message) and module[3] in str(warned[1].message)
    assert set(some.index) == set(listed) - {*module[:4], "absent"}
    pd.testing.assert_frame_equal(some[["score", "p"]], whole.loc[some.index, ["score", "p"]])
    for table in (whole, some):
        np.testing.assert_allclose(table.q, false_discovery_control(table.p))


def test_layers_earn_their_weight_unless_it_is_given(with_noise, modules):
    seeds = [node for members in list(modules.values())[:3] for node in members[::2]]

    def weights(**options):
        return with_noise.rank(seeds, **options).layers.set_index("layer").weight.to_dict()

    assert weights()["signal"] > 0.65
    assert weights(layer_weight={"noise": 3}) == pytest.approx({"noise": 0.75, "signal": 0.25}, abs=1e-3)
    assert weights(layer_weight={"signal": 0}) == {"noise": 1, "signal": 0}
    assert (with_noise.rank(seeds, top=10).to_pandas().best_layer == "signal").all()


def test_a_set_does_not_depend_on_others_or_on_threads(network, modules):
    sets = {name: members[:5] for name, members in list(modules.items())[:20]}
    together = network.rank(sets, threads=3).to_pandas()
    name = list(sets)[17]
    alone = network.rank({name: sets[name][::-1]}, threads=1).to_pandas()
    pd.testing.assert_frame_equal(together[together.seed == name].reset_index(drop=True), alone)


def test_reasons_add_up_and_agree_with_the_rows(network, module):
    edges = network.to_pandas()
    joined = {(*sorted(pair), layer) for *pair, layer in edges[["source", "target", "layer"]].values}
    weights = {node: 1 + at for at, node in enumerate(module[:6])}
    table = network.rank(weights, top=30).to_pandas()
    reasons = network.rank(weights, explain=table.node).reasons
    for row in table.itertuples():
        own = dict(tuple(reasons[reasons.node == row.node].groupby("reason")))
        assert own["seed"].share.sum() == pytest.approx(1) == own["layer"].share.sum()
        assert (own["seed"].from_seed.iloc[0], own["layer"].layer.iloc[0]) == (row.best_seed, row.best_layer)
        for path in own["path"].itertuples():
            stops = [path.from_seed, *([] if pd.isna(path.via) else [path.via]), row.node]
            assert all((*sorted(pair), path.layer) in joined for pair in nx.utils.pairwise(stops))
    with pytest.raises(InputError, match="it is a seed"):
        network.rank(weights, explain=module[0])


def test_on_a_path_nearer_is_better_and_the_far_end_has_no_reason():
    result = stratawalk.from_networkx(nx.path_graph(9)).rank([0], explain=4)
    table = result.to_pandas()
    assert sorted(table.node[:2]) == [1, 2] and table.node[2:4].tolist() == [3, 4]
    assert table.best_seed[:4].tolist() == [0] * 4 and table.best_seed[4:].isna().all()
    assert table.p[2:].tolist() == [1] * 6 and table.p[table.node == 1].item() <= 2 / 8
    assert result.reasons.reason.tolist() == ["distant"]


def test_the_report_is_written_with_its_sets(network, module, truth, tmp_path):
    network.rank(module[:4]).write_report(tmp_path / "page.html", truth)
    page = (tmp_path / "page.html").read_text()
    assert '"kind":"rank"' in page and '"enriched":[[' in page


def test_the_command_gives_the_same(network, edges, truth, command, written):
    result = network.rank(truth, top=7)
    text = command("rank", edges, "--seeds", truth, "--top", 7)
    assert written(result) == text
    assert_same_table(result.to_pandas(), text)
    found = json.loads(command("rank", edges, "--seeds", truth, "--top", 7, "--format", "json"))
    assert len(found["layers"]) == 3 * len(found["sets"]) and len(found["candidates"]) == 7 * len(
        found["sets"]
    )
    gene = result.to_pandas().node[0]
    assert_same_table(
        network.rank(truth, explain=gene).reasons, command("rank", edges, "--seeds", truth, "--explain", gene)
    )


@pytest.mark.parametrize("method", ["exact", "walk"])
def test_a_walk_from_weighted_seeds_is_the_weighted_mean(network, modules, method):
    one, other = (members[0] for members in list(modules.values())[:2])

    def scores(seeds, method="exact"):
        return network.local(seeds, cut="none", method=method).to_scipy().toarray()[0]

    mean = 0.8 * scores(one) + 0.2 * scores(other)
    for weights in ({one: -4, other: 1}, pd.Series({one: 2.0, other: 0.5, network.nodes[7]: np.nan})):
        np.testing.assert_allclose(scores(weights, method), mean, atol=1e-5 if method == "exact" else 2e-3)
    scanned = network.scan({"S": {one: 4, other: 1}, "T": [one]}, cut="none", method="exact")
    np.testing.assert_allclose(scanned.to_scipy().toarray()[0], mean, atol=1e-5)


def test_a_series_of_numbered_nodes_is_no_series_of_weights():
    network = stratawalk.from_networkx(nx.path_graph(9))
    assert network.local(pd.Series([5, 6], index=[1, 2])).name == "5+6"
    assert network.local(pd.Series([0.5, 6], index=[1, 2])).name == "1+2"


@pytest.fixture
def results(network, module, tmp_path):
    table = pd.DataFrame({"baseMean": 50.5, "log2FoldChange": 0.1, "padj": 0.9}, index=network.nodes)
    table.loc[module[:5], ["log2FoldChange", "padj"]] = [[fold, 0.01] for fold in (3, -2, 1.5, 1, -0.5)]
    table.loc[module[5], "padj"] = np.nan
    table.to_csv(tmp_path / "results.csv", na_rep="NA")
    return tmp_path / "results.csv"


def test_a_table_of_tests_is_picked_or_weighed_or_refused(network, module, results, edges, command):
    def ranked(seeds, **options):
        return network.rank(seeds, **options).to_pandas().drop(columns="seed")

    with pytest.raises(
        InputError, match="table of tests.*seeds_where.*padj<0.05.*seed_weight.*log2FoldChange"
    ):
        network.rank(results)
    with pytest.warns(UserWarning, match="all 600 rows are used"):
        network.local(results)
    with pytest.warns(UserWarning, match="all 5 rows are taken as equal seeds"):
        network.rank(pd.read_csv(results, index_col=0).query("padj < 0.05"))
    assert ranked(results, seeds_where="padj<0.05").equals(ranked(module[:5]))
    for where in ("padj <= .01 & abs(log2FoldChange) > 1", ["PADJ==0.01", "|log2foldchange|>=1.5"]):
        assert ranked(results, seeds_where=where).equals(ranked(module[:3]))
    weights = dict(zip(module, (3, 2, 1.5, 1, 0.5), strict=False))
    weighed = ranked(results, seeds_where="padj<0.05", seed_weight="log2FoldChange")
    assert weighed.equals(ranked(weights)) and not weighed.equals(ranked(module[:5]))
    assert weighed.equals(ranked(pd.DataFrame({"Gene": weights.keys(), "Weight": weights.values()})))
    flags = ["--seeds", results, "--seeds-where", "padj<0.05", "--seed-weight", "log2FoldChange"]
    assert_same_table(network.rank(weights).to_pandas(), command("rank", edges, *flags))
    assert_same_table(stratawalk.validate(network, weights).to_pandas(), command("validate", edges, *flags))
    assert json.loads(command("local", edges, *flags, "--format", "json"))["set_p"] <= 0.01


@pytest.mark.parametrize(
    ("header", "column"), [("", "2"), ("gene\tevidence\n", "evidence"), ("gene\tweight\n", None)]
)
def test_weights_that_recur_name_no_sets(network, module, tmp_path, header, column):
    weights = {gene: 1 + at % 2 for at, gene in enumerate(module[:6])}
    (tmp_path / "seeds.tsv").write_text(
        header + "".join(f"{gene}\t{weight}\n" for gene, weight in weights.items())
    )
    found = network.rank(tmp_path / "seeds.tsv", seed_weight=column)
    assert found.to_pandas().equals(network.rank(weights).to_pandas())


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--seeds-where", "fdr<0.05"], 'column "fdr", but the file has only these'),
        (["--seeds-where", "padj"], "compare a column with a value"),
        (["--seeds-where", "padj<0.05|baseMean>3"], "compare a column with a value"),
        (["--seeds-where", "padj<0"], "no seed is left, 0 of 600 rows picked"),
        (["--seed-weight", "padj"], "least significant genes the heaviest"),
        (["--seed-weight", "1"], "which is no number"),
        (["--seeds-where", "padj<0.05", "--top", "0"], "--top must be from 1"),
        (["--seeds-where", "padj<0.05", "--explain", "absent"], "the gene absent is not in the network"),
    ],
)
def test_a_wrong_flag_is_refused_with_its_cause(edges, results, flags, said):
    done = subprocess.run(
        ["stratawalk", "rank", edges, "--seeds", results, *flags], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


def test_validation_is_that_of_ranking_each_fold(with_noise, modules):
    seeds = list(modules.values())[0][:6] + [list(modules.values())[1][0]]
    ranks = []
    for held in seeds:
        table = with_noise.rank(set(seeds) - {held}, top="all").to_pandas()
        ranks.append(table["rank"][table.node == held].item())
    row = stratawalk.validate(with_noise, seeds, folds=7, top=[10]).to_pandas().query("ranking == 'rank'")
    assert row.average_precision.item() == pytest.approx(np.mean(1 / np.array(ranks)), rel=0.01)
    assert row.recall_at_10.item() == pytest.approx(np.mean(np.array(ranks) <= 10))


def test_tied_nodes_have_the_mean_precision_of_their_orders(tmp_path, command):
    nx.write_edgelist(nx.cycle_graph(8), tmp_path / "ring.txt", data=False)
    (tmp_path / "seeds.txt").write_text("0\n1\n2\n3\n")
    text = command("validate", tmp_path / "ring.txt", "--seeds", tmp_path / "seeds.txt", "--folds", 2)
    by_degree = pd.read_csv(io.StringIO(text), sep="\t").query("ranking == 'degree'")
    places = [(first, second) for second in range(1, 7) for first in range(1, second)]
    expected = np.mean([(1 / first + 2 / second) / 2 for first, second in places])
    assert by_degree.average_precision.item() == pytest.approx(expected, rel=1e-5)
