"""`compare`: moved genes come first, sampling and degree count for nothing, and p is what it says."""

import itertools
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import stratawalk
from helpers import assert_same_table
from stratawalk import InputError


@pytest.fixture(scope="module")
def planted():
    return nx.to_pandas_edgelist(nx.planted_partition_graph(20, 30, 0.6, 0.005, seed=1))


def compared(first, other, **options):
    return stratawalk.from_pandas(first).compare(stratawalk.from_pandas(other), **options).to_pandas()


def test_moved_genes_come_first_with_their_new_and_old_modules(planted):
    swaps = {30 * at: 30 * (at ^ 1) for at in range(20)}
    table = compared(planted, planted.replace(swaps).sample(frac=0.8, random_state=1))
    assert set(table.node[:20].astype(int)) == swaps.keys() and (table.q[:20] <= 0.05).all()
    assert (table.q[20:] <= 0.05).sum() <= 2
    for row in table[:20].itertuples():
        for names, home in (row.lost, int(row.node)), (row.gained, swaps[int(row.node)]):
            assert np.mean([int(name) // 30 == home // 30 for name in names]) > 0.7


def test_samples_and_a_change_of_degree_are_no_difference(planted):
    for first, other in (0.7, 0.7), (1, 0.3):
        table = compared(
            planted.sample(frac=first, random_state=1), planted.sample(frac=other, random_state=2)
        )
        assert not (table.q <= 0.05).any() and 0.02 < (table.p <= 0.05).mean() < 0.08
    assert (compared(planted, planted).p == 1).all()


def test_p_is_the_share_of_all_deals():
    cliques = [pair for names in ("abcd", "wxyz") for pair in itertools.combinations(names, 2)]
    first, other = (pd.DataFrame(cliques + [("v", name) for name in names]) for names in ("abcd", "wxyz"))
    rows = [compared(first, other, random_seed=seed).set_index("node").loc["v"] for seed in range(40)]
    # Of the 70 ways to deal eight partners, two keep the cliques apart.
    assert np.median([row.p for row in rows]) == pytest.approx(2 / 70, rel=0.3)
    assert (rows[0].degree, rows[0].other_degree, rows[0].shared) == (4, 4, 0)


def test_the_command_gives_the_same_and_each_file_keeps_its_settings(planted, tmp_path, command):
    first, other = planted[planted.source > 0], planted.sample(frac=0.8, random_state=1)
    first.to_csv(tmp_path / "first.csv", index=False)
    pd.concat([other.assign(weight=1), planted.assign(weight=0.1)]).to_csv(
        tmp_path / "other.csv", index=False
    )
    flags = ["--min-weight", "other.csv:0.5", "--threads", 1, "--against", tmp_path / "other.csv"]
    table = compared(first, other)
    assert table.node.iloc[-1] == "0" and np.isnan(table.p.iloc[-1]) and table.gained.iloc[-1]
    assert_same_table(table.astype({"node": int}), command("compare", tmp_path / "first.csv", *flags))
    assert compared(first, other, top=5).equals(table[:5])
    missing = subprocess.run(["stratawalk", "compare", tmp_path / "first.csv"], capture_output=True)
    assert missing.returncode == 2 and b"--against" in missing.stderr


def test_networks_with_other_names_are_refused(planted):
    with pytest.raises(InputError, match="share no node"):
        compared(planted, planted + 1000)
