"""Results are the command's, and convert themselves."""

import gc
import pickle
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import stratawalk
from helpers import assert_same_table, flags


@pytest.mark.parametrize(
    "options",
    [
        dict(walkers=16),
        dict(walkers=16, nested=True, random_seed=7, layer_change=0.2, restart=0.3),
        dict(method="exact", cut="top:5", edge_weighting="entropy", tolerance=1e-4),
        dict(cascades=1, resolution=0.4, threads=1),
    ],
)
def test_a_scan_is_the_commands(network, edges, command, written, options):
    found = network.scan(**options)
    for format in ("tsv", "gmt", "json", "graphml"):
        assert written(found, format) == command("scan", edges, *flags(**options), "--format", format)
    assert_same_table(found.to_pandas(), written(found))
    lines = [line.split("\t") for line in written(found, "gmt").splitlines()]
    assert found.to_dict() == {fields[0]: fields[2:] for fields in lines}


def test_local_is_the_commands(network, edges, command, written):
    one, two = network.nodes[:2]
    layer = network.layers[0]
    found = network.local(one)
    assert written(found, "json") == command("local", edges, "--seed", one, "--format=json")
    assert_same_table(found.to_pandas(), written(found))
    assert one in found and found.name == one and len(found) == len(found.scores) == found.info["size"]
    assert written(network.local({one, two}, layer_weight={layer: 3}, nested=True)) == command(
        "local", edges, "--seed", one, two, f"--layer-weight={layer}=3", "--nested"
    )
    assert written(network.scan([two, one], method="exact")[one]) == written(found)


def test_hidden_and_complexes_are_the_commands(network, edges, truth, command, written):
    for method, options in [
        ("hidden", dict(strata=2, levels="auto", base="leiden", weaken="sample", rounds=2, random_seed=3)),
        ("complexes", dict(top=50, max_overlap=0.5, known=truth)),
    ]:
        found = getattr(network, method)(**options)
        assert written(found) == command(method, edges, *flags(**options))
        assert_same_table(found.to_pandas(), written(found))
        assert found[found.names[2]].members == found[2].members
        assert found.to_scipy().sum(axis=1).tolist() == found.summary()["size"].tolist()
        assert written(found, "json") == command(method, edges, *flags(**options), "--format=json")


def test_complexes_leave_out_genetic_layers(network):
    table = network.to_pandas().replace({"layer": {network.layers[0]: "genetic"}})
    mixed = stratawalk.from_pandas(table)
    assert mixed.complexes(top=5).network.layers == network.layers[1:]
    assert mixed.complexes(top=5, genetic=True).network is mixed


def test_an_empty_result_converts():
    found = stratawalk.from_pandas(pd.DataFrame({"from": ["a", "c"], "to": ["b", "d"]})).complexes()
    assert len(found) == len(found.to_pandas()) == found.to_scipy().nnz == 0


def test_arrays_are_views_that_outlive_the_result(edges):
    found = stratawalk.read(edges).scan(walkers=8)
    matrix, scores, table = found.to_scipy(), found.scores, found.to_pandas()
    assert np.shares_memory(matrix.data, found.scores) and np.shares_memory(found[3].scores, scores)
    assert np.shares_memory(matrix.col, found.nodes) and np.shares_memory(matrix.row, found.community)
    assert matrix.tocsr()[3, found[3].nodes[1]] == found[3].scores[1]
    assert matrix.max() == scores.max() and (matrix > 0).nnz == len(scores)
    with pytest.raises(ValueError, match="read-only"):
        scores[0] = 1
    del found, matrix
    gc.collect()
    assert scores.tolist() == table["score"].tolist()


def test_seeds_come_in_many_shapes(network, truth, written):
    a, b, c = network.nodes[:3]
    assert network.scan([b, a, b], walkers=8).names == [b, a]
    assert network.scan(pd.Series([b, a]), walkers=8).names == [b, a]
    assert network.scan(a, walkers=8).names == [a]
    assert network.scan([[a, b], (b, c)], walkers=8).names == ["1", "2"]
    from_file = written(network.scan(truth, walkers=8))
    assert written(network.scan(str(truth), walkers=8)) == from_file
    assert written(network.scan(stratawalk.read_sets(truth), walkers=8)) == from_file
    with pytest.warns(UserWarning, match="left out.*absent") as caught:
        assert network.scan([a, "absent"], walkers=8).names == [a]
    assert caught[0].filename == __file__


def test_shards_join_and_a_stopped_scan_resumes(network, tmp_path, written):
    whole = network.scan(walkers=8)
    for index in (1, 2, 3):
        network.scan(walkers=8, shard=f"{index}/3", output=tmp_path / f"part{index}.json")
    stratawalk.join(tmp_path.glob("part*"), tmp_path / "joined.json")
    assert (tmp_path / "joined.json").read_text() == written(whole, "json")
    assert network.scan(walkers=8, shard="2/3").names == whole.names[len(whole) // 3 : 2 * len(whole) // 3]

    def stop(done, *_):
        if done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        network.scan(walkers=8, output=tmp_path / "all.gmt", resume=True, progress=stop)
    assert network.scan(walkers=8, output=tmp_path / "all.gmt", resume=True).resumed > 0
    assert (tmp_path / "all.gmt").read_text() == written(whole, "gmt")


def test_networks_and_scans_pickle(network, written):
    found = network.scan(walkers=8)
    assert written(pickle.loads(pickle.dumps(network)).scan(walkers=8)) == written(found)
    assert written(pickle.loads(pickle.dumps(found))) == written(found)


def page_in(notebook_html):
    """The page that a result's one frame holds."""
    frames = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: frames.extend([dict(attributes)] * (tag == "iframe"))
    parser.feed(notebook_html)
    (frame,) = frames
    assert "allow-same-origin" not in frame["sandbox"]
    return frame["srcdoc"]


def test_results_draw_the_commands_page(network, edges, truth, command, tmp_path):
    ours, theirs = tmp_path / "ours.html", tmp_path / "theirs.html"
    seed = network.nodes[0]
    command("local", edges, "--seed", seed, "--report", theirs, "--sets", truth)
    network.local(seed).write_report(ours, sets=truth)
    assert ours.read_text() == theirs.read_text()
    for found in (network.local(seed), network.hidden(strata=1), network.complexes(top=5)):
        found.write_report(ours)
        assert page_in(found._repr_html_()) == ours.read_text()


def test_a_notebook_is_not_flooded(network, monkeypatch):
    scan = network.scan(walkers=8)
    assert "The first 100" in scan._repr_html_()
    monkeypatch.setattr(stratawalk._results, "MOST_DRAWN_MEMBERS", 100)
    assert "<table" in scan._repr_html_() and "<iframe" not in scan._repr_html_()


def test_names_stay_text_in_a_notebook():
    name = '"></iframe><script>x()</script>'
    found = stratawalk.from_pandas(pd.DataFrame({"from": [name, "b", "c"], "to": ["b", "c", name]})).local(
        name
    )
    assert "<script" not in found._repr_html_() and name not in page_in(found._repr_html_())


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], names)
    assert len(stratawalk.read_sets("all.gmt")) == 2000 and len(names["enriched"]) > 0


def test_json_records_are_the_commands(network, edges, truth, command, written):
    found = edges.with_name("found.gmt")
    network.scan(walkers=8).write(found)
    for result, words in [
        (network.scan(truth, walkers=8), ["scan", edges, "--seeds", truth, "--walkers=8"]),
        (
            stratawalk.evaluate(found, truth, network, top=9),
            ["evaluate", found, "--reference", truth, "--network", edges, "--top=9"],
        ),
        (stratawalk.enrich(found, truth, network), ["enrich", found, "--sets", truth, "--network", edges]),
        (
            stratawalk.validate(network, truth, top=[5], by_layer=False),
            ["validate", edges, "--seeds", truth, "--top=5", "--no-layers"],
        ),
    ]:
        assert written(result, "json") == command(*words, "--format=json")


def test_tables_view_the_engines_numbers(network):
    found = network.complexes(top=5)
    scores = found._columns["score"]
    assert not scores.flags.owndata
    assert any(score != float(f"{score:.6g}") for score in found.summary()["score"])
    expected = scores.copy()
    del found
    gc.collect()
    np.testing.assert_array_equal(scores, expected)


def test_no_result_replaces_what_it_was_made_from(edges):
    with pytest.raises(stratawalk.InputError, match="also an input"):
        stratawalk.generate.layers(stratawalk.read(edges)).write(edges)


@pytest.mark.parametrize("name", ["a\tb", "a\nb"])
def test_a_sets_name_cannot_shift_columns(network, name):
    with pytest.raises(stratawalk.InputError, match="tab or a line end"):
        network.scan({name: network.nodes[:1]})
