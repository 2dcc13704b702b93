"""`multixrank`, against a dense solve of its model, and against that tool's stored results."""

import random
import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import stratawalk
from scipy import stats

EXAMPLES = Path(__file__).parents[3] / "shared/data/multixrank"
needs_examples = pytest.mark.skipif(not EXAMPLES.exists(), reason="the public data is absent")
SMALL = "seed: seeds.txt\nmultiplex:\n  m:\n    layers: [a.tsv, b.tsv]\n"


def attempt(*words, cwd=None):
    return subprocess.run(
        ["stratawalk", "multixrank", *map(str, words)], capture_output=True, text=True, cwd=cwd
    )


def read(path):
    return pd.read_csv(path, sep="\t", dtype={"multiplex": str, "node": str})


def quietly(*given, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return stratawalk.multixrank(*given, **options)


class Job:
    """A random configuration with every key, and its model as a dense matrix."""

    def __init__(self, seed, folder):
        self.draw, self.folder = random.Random(seed), folder
        self.keeps_loops, self.r = self.draw.random() < 0.5, self.draw.choice([0.1, 0.7, 1])
        self.layers = {
            name: [self.edges(name, name) for _ in range(self.draw.randint(1, 3))] for name in "zyx"
        }
        self.nodes = {
            name: sorted(
                {
                    end
                    for _, _, rows in layers
                    for a, b, _ in rows
                    if a != b or self.keeps_loops
                    for end in (a, b)
                }
            )
            for name, layers in self.layers.items()
        }
        self.links = {pair: self.edges(*pair) for pair in ("zy", "xz", "yz")}
        self.delta = {name: self.draw.choice([0, 0.3, 1]) for name in self.layers}
        self.tau = {name: self.parts(len(layers)) for name, layers in self.layers.items()}
        self.eta, self.lamb = self.parts(3), np.array([self.parts(3) for _ in range(3)]).T
        self.seeds = self.nodes["z"][:2] + self.nodes["x"][:1]
        (folder / "seeds.txt").write_text("\n".join(self.seeds))

    def parts(self, count):
        cuts = [0, *sorted(self.draw.sample(range(1, 12), count - 1)), 12]
        return np.diff(cuts) / 12

    def edges(self, one, other):
        rows = [
            (f"{one}{self.draw.randrange(9)}", f"{other}{self.draw.randrange(9)}", self.draw.randint(1, 9))
            for _ in range(12)
        ]
        path = f"{len(list(self.folder.iterdir()))}.tsv"
        (self.folder / path).write_text("".join("{}\t{}\t{}\n".format(*row) for row in rows))
        return path, self.draw.choice(["00", "01", "10", "11"]), rows

    def config(self):
        def fractions(values):
            return f"[{', '.join(f'{round(12 * value)}/12' for value in values)}]"

        lines = [
            f"seed: seeds.txt\nr: {self.r}\nself_loops: {int(self.keeps_loops)}\neta: {fractions(self.eta)}"
        ]
        lines += ["lamb:", *(f"  - {fractions(row)}" for row in self.lamb), "multiplex:"]
        for name, layers in self.layers.items():
            paths, kinds = (", ".join(layer[at] for layer in layers) for at in (0, 1))
            lines += [f"  {name}:\n    layers: [{paths}]\n    graph_type: [{kinds}]"]
            lines += [f"    delta: {self.delta[name]}\n    tau: {fractions(self.tau[name])}"]
        lines += ["bipartite:"]
        lines += [
            f"  {path}: {{source: {a}, target: {b}, graph_type: {kind}}}"
            for (a, b), (path, kind, _) in self.links.items()
        ]
        (self.folder / "config.yml").write_text("\n".join(lines))
        return self.folder / "config.yml"

    def block(self, one, other, kind, rows):
        matrix = np.zeros((len(self.nodes[one]), len(self.nodes[other])))
        for a, b, weight in rows:
            if a != b and a in self.nodes[one] and b in self.nodes[other]:
                at = self.nodes[one].index(a), self.nodes[other].index(b)
                matrix[at] = weight if kind[1] == "1" else 1
                if one == other and kind[0] == "0":
                    matrix[at[::-1]] = matrix[at]
        return matrix

    def weights(self, one, other):
        """From the states of one multiplex, by row, to those of another."""
        count, others = len(self.layers[one]), len(self.layers[other])
        if one == other:
            delta, blocks = (
                self.delta[one] * (count > 1),
                [self.block(one, one, *layer[1:]) for layer in self.layers[one]],
            )
            coupling = delta / max(count - 1, 1) * np.eye(len(self.nodes[one]))
            return np.block(
                [
                    [(1 - delta) * blocks[a] if a == b else coupling for b in range(count)]
                    for a in range(count)
                ]
            )
        matrix = np.zeros((len(self.nodes[one]), len(self.nodes[other])))
        if one + other in self.links:
            matrix += self.block(one, other, *self.links[one + other][1:])
        if other + one in self.links and self.links[other + one][1][0] == "0":
            matrix += self.block(other, one, *self.links[other + one][1:]).T
        return np.tile(matrix, (count, others))

    def solve(self, by_node=None):
        rows, start = [], []
        for own, name in enumerate(self.layers):
            blocks = [self.weights(name, other) for other in self.layers]
            totals = np.array([block.sum(1) for block in blocks])
            chances = (totals > 0) * self.lamb[:, [own]]
            chances[own] = 0
            jumps = chances.sum(0)
            if len(self.layers[name]) == 1:
                chances /= np.where((totals[own] == 0) & (jumps > 0), jumps, 1)
            chances[own] = 1 - jumps
            rows.append(
                [
                    block * (chance / np.maximum(total, 1e-99))[:, None]
                    for block, chance, total in zip(blocks, chances, totals, strict=True)
                ]
            )
            seeded = np.isin(self.nodes[name], self.seeds)
            weights = by_node[name] if by_node else self.eta[own] * seeded / max(seeded.sum(), 1)
            start += list(np.outer(self.tau[name], weights).ravel())
        moves = np.block(rows)
        return np.linalg.solve(
            np.eye(len(moves)) - (1 - self.r) * moves.T, self.r * np.array(start) / sum(start)
        )


@pytest.mark.parametrize("seed", range(25))
def test_every_key_gives_the_dense_solve(seed, tmp_path):
    job = Job(seed, tmp_path)
    result = quietly(job.config())
    copies = result.copies
    np.testing.assert_allclose(copies.score, job.solve(), atol=2e-7)
    by_node = copies.astype({"score": float}).groupby(["multiplex", "node"]).score
    for name, mean in {"gmean": stats.gmean, "hmean": stats.hmean, "mean": np.mean, "sum": np.sum}.items():
        expected = by_node.apply(lambda scores, mean=mean: mean(scores) if scores.all() else 0)
        table = result.to_pandas(aggregation=name).set_index(["multiplex", "node"])
        np.testing.assert_allclose(table.score, expected[table.index], rtol=1e-6)
        assert table.groupby("multiplex").score.is_monotonic_decreasing.all() and len(table) == len(expected)

    weights = {name: np.arange(len(nodes)) % 3 for name, nodes in job.nodes.items()}
    spread = quietly(job.config(), pr=np.concatenate(list(weights.values())))
    np.testing.assert_allclose(spread.copies.score, job.solve(weights), atol=2e-7)


@pytest.fixture
def small(tmp_path):
    for name, text in {
        "a.tsv": "a\tb\nb\tc\n",
        "b.tsv": "c\td\n",
        "seeds.txt": "b\n",
        "config.yml": SMALL,
    }.items():
        (tmp_path / name).write_text(text)
    return tmp_path / "config.yml"


def test_a_directed_layer_is_walked_forwards_and_that_is_said(small):
    small.write_text(SMALL + "    graph_type: [10, 00]\n")
    done = attempt(small, "-o", small.parent / "out/deep", "--quiet")
    assert "walked forwards" in done.stderr
    scores = read(small.parent / "out/deep/multiplex_m.tsv").set_index("node").score
    assert scores.a == 0 < scores.c
    with pytest.warns(UserWarning, match="walked forwards"):
        stratawalk.multixrank(small).write(small.parent / "python")
    for name in ("multiplex_m.tsv", "top.sif"):
        assert (small.parent / "python" / name).read_text() == (small.parent / "out/deep" / name).read_text()


def test_paths_start_beside_the_configuration_or_here_or_where_told(small):
    folder = small.parent
    (folder / "elsewhere").mkdir()
    moved = shutil.copy(small, folder / "elsewhere")
    assert attempt(moved, "-o", "here", cwd=folder).returncode == 0
    assert attempt(moved, "-o", folder / "told", "--wdir", folder).returncode == 0
    lost = attempt(moved, "-o", folder / "lost")
    assert lost.returncode == 2 and "--wdir" in lost.stderr and not (folder / "lost").exists()


def test_keys_that_multixrank_passes_over_are_mentioned(small):
    def scores(text):
        small.write_text(text)
        return stratawalk.multixrank(small).copies.score.tolist()

    with pytest.warns(UserWarning, match="restart. is not used"):
        assert scores(SMALL + "restart: 0.1\n") == scores(SMALL)
    with pytest.warns(UserWarning, match="MultiXrank ignores it"):
        assert scores(SMALL + "delta: [0.2]\n") == scores(SMALL + "    delta: 0.2\n") != scores(SMALL)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("config.yml", SMALL + "    tau: [0.5, 0.2]\n", "sums to 0.7"),
        ("config.yml", SMALL + "    tau: [1]\n", "a list of 2"),
        ("config.yml", SMALL + "r: 0\n", "from 0.001 to 1"),
        ("config.yml", SMALL + "lamb: [[0.5]]\n", "column 1 of `lamb`"),
        ("config.yml", SMALL + "    graph_type: [0, 00]\n", "two digits"),
        ("config.yml", SMALL + "    graph_type: [01, 00]\n", "is no weight"),
        ("config.yml", SMALL + "bipartite: {a.tsv: {source: m, target: n}}\n", "no multiplex"),
        ("config.yml", SMALL + "\tr: [\n", "not valid YAML"),
        ("config.yml", SMALL.replace("  m:", "  ../m:"), "part of a file's name"),
        ("config.yml", SMALL.replace("seed: seeds.txt\n", ""), "there is no `seed`"),
        ("config.yml", "a\tb\n", "key: value"),
        ("a.tsv", "a,b\n", "a tab between them"),
        ("b.tsv", "\t\n", "b.tsv"),
        ("seeds.txt", "b\nq\n", "is in no multiplex"),
    ],
)
def test_wrong_input_is_refused_with_its_place(small, name, text, cause):
    (small.parent / name).write_text(text)
    done = attempt(small, "-o", small.parent / "out")
    assert done.returncode == 2 and cause in done.stderr and str(small.parent) in done.stderr


def test_an_input_is_never_overwritten_and_then_nothing_is_written(small):
    small.with_name("b.tsv").rename(small.with_name("top.sif"))
    small.write_text(SMALL.replace("b.tsv", "top.sif"))
    assert attempt(small, "-o", small.parent).returncode == 2
    assert (
        small.with_name("top.sif").read_text() == "c\td\n" and not small.with_name("multiplex_m.tsv").exists()
    )


def assert_as_stored(folder, stored):
    for path in stored.glob("multiplex_?.tsv"):
        ours, theirs = read(folder / path.name), read(path)
        assert list(ours.columns) == list(theirs.columns)
        np.testing.assert_allclose(ours.score, theirs.score, atol=1e-7)
        keys = [name for name in ("node", "layer") if name in ours]
        pd.testing.assert_frame_equal(
            *(one.set_index(keys).sort_index() for one in (ours, theirs)), atol=1e-9
        )


@needs_examples
@pytest.mark.parametrize(
    ("config", "stored", "flags"),
    [
        ("leukemia/config_full.yml", "leukemia/multiXrank_results", []),
        ("airport/config_full.yml", "airport/outdir_bak/ranking_default", []),
        ("airport/config_minimal.yml", "airport/outdir_bak/ranking_default_degree", ["--degree"]),
        ("airport/config_minimal_2bipartites.yml", "airport/outdir_bak/ranking_default_2bipartites", []),
        (
            "airport/config_minimal_one_multiplex_fr.yml",
            "airport/outdir_bak/ranking_default_one_multiplex_fr",
            [],
        ),
    ],
)
def test_the_stored_rankings_come_back(config, stored, flags, tmp_path):
    assert attempt(EXAMPLES / config, "-o", tmp_path, *flags).returncode == 0
    assert_as_stored(tmp_path, EXAMPLES / stored)


@needs_examples
def test_the_stored_directed_ranking_comes_back_with_the_columns_swapped(tmp_path):
    folder = shutil.copytree(EXAMPLES / "airport", tmp_path / "airport", copy_function=shutil.copyfile)
    layer = folder / "multiplex/1/FR3.tsv"
    layer.write_text("".join("{1}\t{0}\n".format(*line.split()) for line in layer.read_text().splitlines()))
    attempt(folder / "config_minimal_directed.yml", "-o", tmp_path, "--degree")
    for path in tmp_path.glob("*.tsv"):
        table = read(path)
        table[["indegree", "outdegree"]] = table[["outdegree", "indegree"]]
        table.to_csv(path, sep="\t", index=False)
    assert_as_stored(tmp_path, folder / "outdir_bak/ranking_default_directed_degree")


@needs_examples
def test_the_stored_sif_comes_back(tmp_path):
    def edges(path):
        return {
            (layer, frozenset(ends))
            for layer, *ends in (row[1:] + row[:1] for row in map(str.split, path.read_text().splitlines()))
        }

    attempt(EXAMPLES / "airport/config_minimal.yml", "-o", tmp_path, "--top", 3)
    assert edges(tmp_path / "top.sif") == edges(EXAMPLES / "airport/outdir_bak/ranking_default_top3.sif")
