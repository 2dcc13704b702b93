"""Evaluation, validation, enrichment, co-expression and the generators give what their commands give."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import stratawalk
from helpers import assert_same_table, flags


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("multiplex", dict(nodes=300, layers=2, degree_exponent=2.5, random_seed=4)),
        ("modular", dict(modules=4, inside=0.5, size_exponent=1.5)),
        ("hidden", {}),
    ],
)
def test_generators(command, written, tmp_path, kind, options):
    network, truth = getattr(stratawalk.generate, kind)(**options)
    assert written(network) == command("generate", kind, *flags(**options), "--truth", tmp_path / "truth.gmt")
    assert truth == stratawalk.read_sets(tmp_path / "truth.gmt")


def test_strata_and_simulated_layers(network, edges, command, written):
    planted = stratawalk.generate.hidden(nodes=60, strata=[[(30, 0.2), (10, 0.5)], [(20, 0.3)]])
    strata = ["--stratum=30:0.2,10:0.5", "--stratum=20:0.3"]
    assert written(planted.network) == command("generate", "hidden", "--nodes=60", *strata)
    simulated = stratawalk.generate.layers(network, layers=2, keep=0.3)
    assert written(simulated) == command("generate", "layers", edges, "--layers=2", "--keep=0.3")


def test_evaluate(network, edges, truth, command, written, tmp_path):
    for found, protocol in [(network.scan(walkers=16), "seeds"), (network.complexes(top=30), "sets")]:
        found.write(tmp_path / "found.gmt")
        words = ["evaluate", tmp_path / "found.gmt", "--reference", truth, "--network", edges, "--min-size=4"]
        for given in (found, found.to_dict(), tmp_path / "found.gmt"):
            scores = stratawalk.evaluate(given, stratawalk.read_sets(truth), network, min_size=4)
            assert written(scores) == command(*words) and scores.protocol == protocol
        assert_same_table(scores.to_pandas(), command(*words))
        assert_same_table(scores.to_pandas(per_set=True), command(*words, "--per-set"))


def test_numbered_nodes_do_not_make_lists_into_seeds():
    sets = [[1, 2, 3], [2, 4, 5]]
    scores = stratawalk.evaluate(sets, sets)
    assert scores.protocol == "sets" and scores["f1"] == 1


def test_validate(network, edges, truth, command, written, tmp_path):
    module = next(iter(stratawalk.read_sets(truth).values()))
    (tmp_path / "seeds.txt").write_text("\n".join(module))
    found = stratawalk.validate(network, module, folds=3, top=[5, 20], restart=0.3)
    expected = command(
        "validate", edges, "--seeds", tmp_path / "seeds.txt", "--folds=3", "--top=5,20", "--restart=0.3"
    )
    assert written(found) == expected and found.verdict
    assert_same_table(found.to_pandas(), expected)
    assert written(stratawalk.validate(network, truth, by_layer=False)) == command(
        "validate", edges, "--seeds", truth, "--no-layers"
    )


def test_enrich(network, edges, truth, command, written, tmp_path):
    found = network.complexes(top=20)
    found.write(tmp_path / "found.gmt")
    tested = stratawalk.enrich(found, truth, top=2)
    expected = command("enrich", tmp_path / "found.gmt", "--sets", truth, "--network", edges, "--top=2")
    assert written(tested) == expected
    assert_same_table(tested.to_pandas(), expected, separator=",")
    other = tmp_path / "found.gmt"
    assert written(stratawalk.enrich(found, [truth, other])) == command(
        "enrich", other, "--sets", truth, "--sets", other, "--network", edges
    )
    table = stratawalk.enrich(range(5), {"set": [0, 1, 2, 50]}, background=range(100)).to_pandas()
    assert table["p"][0] == pytest.approx(scipy.stats.hypergeom.sf(2, 100, 4, 5))
    empty = stratawalk.enrich(range(5), {"set": [0, *range(50, 90)]}, background=range(100)).to_pandas()
    assert empty.empty and list(empty.columns) == list(table.columns)


@pytest.mark.filterwarnings("ignore")
def test_coexpress(command, written, tmp_path):
    random = np.random.default_rng(0)
    samples = [f"s{number}" for number in range(30)]
    sheet = pd.DataFrame({"batch": ["a", "b"] * 15}, index=samples)
    values = random.normal(size=(8, 30)).repeat(10, axis=0) * random.choice([-1, 1], (80, 1))
    values += 0.4 * random.normal(size=(80, 30))
    matrix = pd.DataFrame(values, index=[f"gene{number}" for number in range(80)], columns=samples)
    matrix.to_csv(tmp_path / "matrix.csv")
    sheet.to_csv(tmp_path / "sheet.csv")
    expected = command(
        "coexpress", tmp_path / "matrix.csv", "--covariates", tmp_path / "sheet.csv", "--top=4"
    )
    for found in (
        stratawalk.coexpress(tmp_path / "matrix.csv", covariates=tmp_path / "sheet.csv", top=4),
        stratawalk.coexpress(matrix, covariates=sheet[::-1], covariate="batch", top=4),
        stratawalk.coexpress(
            matrix.T, genes_in="columns", covariates=sheet.reset_index(names="sample"), top=4
        ),
    ):
        assert written(found) == expected
    assert_same_table(found.to_pandas(), expected)
    assert found.network.to_pandas()["weight"].tolist() == pytest.approx(found.to_pandas()["weight"].tolist())
    plain = stratawalk.coexpress(matrix)
    source, target, correlation = plain.edges[0]
    assert correlation == pytest.approx(matrix.loc[plain.genes[source]].corr(matrix.loc[plain.genes[target]]))
    assert written(stratawalk.coexpress(matrix.T)) == written(plain)
    with pytest.raises(stratawalk.InputError, match="genes_in"):
        stratawalk.coexpress(matrix.T.add_prefix("probe_"))
