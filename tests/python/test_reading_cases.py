"""Small files that were once misread or refused, each with its right result."""

import io
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
import scipy.stats
import stratawalk

CASES = Path(__file__).parents[1] / "read" / "cases"
GENES = ["ALP1", "BET2", "GAM3", "DEL4", "EPS5", "ZET6", "ETA7"]
PAIRS = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (4, 5), (3, 5), (5, 6)]


def edges(names, pairs=PAIRS):
    return {frozenset((names[one], names[other])) for one, other in pairs}


@pytest.fixture
def run(tmp_path):
    def in_case(case, words):
        for folder in ("common", case):
            shutil.copytree(CASES / folder, tmp_path, dirs_exist_ok=True)
        done = subprocess.run(["stratawalk", *words.split()], cwd=tmp_path, capture_output=True, text=True)
        if done.returncode == 0 and not words.startswith("info"):
            done.table = pd.read_csv(io.StringIO(done.stdout), sep="\t", dtype={"source": str, "target": str})
        return done

    return in_case


def edges_in(table):
    return set(map(frozenset, zip(table["source"], table["target"], strict=True)))


ACCESSIONS = [f"Q0000{number}" for number in range(7)]
PATH = [(0, 1), (1, 2)]
TRIANGLE = [*PATH, (0, 2)]
RATINGS = [(1, 3), (1, 4), (1, 5), (1, 6), (2, 3), (2, 6), (2, 7), (2, 8)]
NETWORKS = [
    # The case, its files, its edges, its least and largest weight, and its layers.
    ("gexf-name-attribute", "n.gexf", edges(GENES, PATH), None, 1),
    ("graphml-encoding-1252", "n.graphml", edges(GENES), (0.1, 0.8), 1),
    ("graphml-encoding-utf8", "n.graphml", edges(GENES), (0.1, 0.8), 1),
    ("graphml-score-attribute", "n.graphml", edges(GENES, TRIANGLE), (0.1, 0.3), 1),
    ("graphml-yed-labels", "n.graphml", edges(GENES, PATH), None, 1),
    ("konect-timestamps", "out.ratings", edges("012345678", RATINGS), (1, 5), 1),
    ("map-gene-info", "net.tsv --map x.gene_info", edges(GENES), None, 1),
    ("map-group-id-column", "net.tsv --map genes.txt", edges([*GENES[:3], "104"], [*PATH, (2, 3)]), None, 1),
    ("map-several-ids-in-cell", "net.tsv --map hgnc.txt", edges(GENES, PATH), None, 1),
    ("mitab-bare-id", "m.txt", edges(["DIP-1N", "DIP-2N", "DIP-3N"], TRIANGLE), None, 1),
    ("mitab-negative", "m.txt", edges(ACCESSIONS[1:], PATH), None, 1),
    ("python-matrix-nan", "matrix.csv", edges("abcd", [*PATH, (2, 3)]), (0.2, 0.7), 1),
    ("sif-is-edge-list", "n.sif", edges(GENES), (0.1, 0.8), 1),
    ("sif-with-weights", "n.sif", edges(GENES), (0.1, 0.8), 1),
    ("table-dorothea", "d.csv", edges(GENES), None, 1),
    ("table-enzyme-substrate", "enz.tsv", edges(GENES), None, 1),
    ("table-hippie", "hippie.txt", edges([f"{gene}_HUMAN" for gene in GENES]), (0.61, 0.82), 1),
    ("table-id-as-weight", "tf.tsv", edges(ACCESSIONS), None, 1),
    ("table-node-count-line", "graph", edges("1234", [*PATH, (2, 3)]), None, 1),
    ("table-pubmed-as-weight", "g.txt", edges(GENES), None, 2),
    ("table-pubmed-lists", "regulation.tsv", edges(GENES), None, 2),
    ("table-reactome-interactors", "r.txt", edges(ACCESSIONS), None, 1),
    ("table-second-section", "pc.txt", edges(GENES), None, 2),
    ("table-visant", "g.txt", edges(GENES), (0.13, 0.83), 1),
]


@pytest.mark.parametrize(("case", "files", "pairs", "weights", "layers"), NETWORKS)
def test_networks(run, case, files, pairs, weights, layers):
    table = run(case, f"convert {files}").table
    assert edges_in(table) == pairs and len(table) == len(pairs)
    assert ("weight" in table) == (weights is not None)
    if weights:
        assert (table["weight"].min(), table["weight"].max()) == pytest.approx(weights)
    assert (table["layer"].nunique() if "layer" in table else 1) == layers


@pytest.mark.parametrize(
    ("case", "words", "code", "said"),
    [
        ("gml-missing-weight", "convert n.gml", 2, "a weight is missing"),
        ("lgl-whole-weights", "convert n.lgl", 2, "LGL is not read"),
        ("networkx-spaces-below", "convert e.txt", 2, "line 4: a node's name holds the separator"),
        ("networkx-spaces-top", "convert e.txt", 2, "line 1: a node's name holds the separator"),
        ("networkx-tuple-nodes", "convert e.txt", 2, "line 1: a node's name holds the separator"),
        ("konect-bipartite", "convert out.sample", 0, "read 7 nodes, 6 edges"),
        (
            "map-aliases-no-symbol",
            "convert links.txt --map aliases.txt",
            0,
            "1 name mapped, 0 merged, 2 did not",
        ),
        ("pajek-unlisted-vertex", "local n.net --seed 5", 0, "a community of 1"),
        ("pajek-unlisted-vertex", "info n.net", 0, "also 3 nodes without an edge"),
        ("enrich-results-table", "convert genes.csv", 2, "no network, but DESeq2's results"),
        ("enrich-letter-case", "enrich genes.txt --sets sets.gmt --background all.txt", 0, "GNA from Gna"),
        (
            "enrich-list-one-name-with-spaces",
            "enrich genes.txt --sets sets.gmt",
            0,
            "warning: genes.txt: line 7",
        ),
    ],
)
def test_messages(run, case, words, code, said):
    done = run(case, words)
    assert done.returncode == code and said in done.stderr + done.stdout


ENRICHMENTS = [
    # The case, its files, and for each row the community, the set, their overlap and their sizes.
    ("enrich-list-one-name-with-spaces", "genes.txt sets.gmt", [("genes", "SET_A", 6, 8, 8)]),
    ("enrich-r-row-numbers", "genes.csv sets.gmt", [("genes", "SET_A", 4, 6, 8)]),
    ("enrich-repeated-genes", "genes.txt sets.gmt", [("genes", "SET_A", 4, 6, 8)]),
    ("enrich-results-table", "genes.csv sets.gmt", [("genes", "SET_A", 4, 6, 8)]),
    (
        "found-hidef-nodes",
        "h.nodes sets.gmt",
        [("Cluster1-0", "SET_A", 4, 4, 8), ("Cluster1-1", "SET_B", 3, 3, 10)],
    ),
    ("modules-r-module-color", "m.csv sets.gmt", [("blue", "SET_A", 4, 4, 8), ("red", "SET_B", 3, 3, 10)]),
    ("modules-wgcna-nodes", "m.txt sets.gmt", [("blue", "SET_A", 4, 4, 8), ("red", "SET_B", 3, 3, 10)]),
    (
        "sets-corum-same-name",
        "genes.txt corum.txt",
        [("genes", "Ring complex", 3, 6, 3), ("genes", "Ring complex (2)", 1, 6, 3)],
    ),
    ("sets-gaf", "genes.txt a.gaf", [("genes", "GO:0000001", 4, 6, 8)]),
    ("sets-gene-disease-table", "genes.txt g2d.txt", [("genes", "OMIM:000001", 4, 6, 8)]),
    ("sets-gmt-gene-weights", "genes.txt sets.gmt", [("genes", "SET_A", 4, 6, 8)]),
    ("sets-gmt-named-txt", "genes.txt sets.txt", [("genes", "SET_A", 4, 6, 8)]),
    ("sets-gmx", "genes.txt sets.gmx", [("genes", "SET_A", 4, 6, 8)]),
    ("sets-name-first", "genes.txt sets.txt", [("genes", "First disease", 4, 6, 8)]),
]


@pytest.mark.parametrize(("case", "files", "rows"), ENRICHMENTS)
def test_enrichments(run, case, files, rows):
    found, sets = files.split()
    done = run(case, f"enrich {found} --sets {sets} --max-q 1 --background all.txt")
    counts = done.table[["community", "set", "overlap", "community_size", "set_size"]]
    assert list(counts.itertuples(index=False, name=None)) == rows
    chances = [scipy.stats.hypergeom.sf(overlap - 1, 40, *sizes) for _, _, overlap, *sizes in rows]
    assert done.table["p"].tolist() == pytest.approx(chances)
    assert "not in the background" not in done.stderr


@pytest.mark.parametrize(
    ("path", "sets"),
    [
        (
            "sets-complex-portal/cp.tsv",
            {"Ring complex": "Q00001 Q00002 Q00003", "Rod complex": "Q00004 Q00005 Q00006"},
        ),
        ("sets-list-in-cell/groups.tsv", {"First group": "GN1 GN2 GN3 GN4", "Second group": "GN5 GN6 GN7"}),
        ("sets-omnipath-complexes/complexes.tsv", {"Ring": "GN1 GN2 GN3", "1": "GN4 GN5"}),
    ],
)
def test_sets(path, sets):
    assert stratawalk.read_sets(CASES / path) == {name: genes.split() for name, genes in sets.items()}


@pytest.mark.parametrize(
    ("case", "file", "names"),
    [
        ("expression-bed", "m.bed", GENES),
        ("expression-corner-sample", "m.tsv", GENES),
        ("expression-id-columns", "m.csv", [f"PR{number}" for number in range(6)]),
        ("expression-numbered-samples", "m.tsv", GENES),
        ("expression-two-headers", "m.tsv", [f"{gene}|{100 + at}" for at, gene in enumerate(GENES)]),
        ("python-coexpress-length", "counts.tsv", GENES),
    ],
)
def test_matrices(run, case, file, names):
    done = run(case, f"coexpress {file}")
    assert edges_in(done.table) == edges(names[:3], TRIANGLE) | edges(names[3:], TRIANGLE)
    assert "10 genes in rows, 14 samples" in done.stderr


def test_tables_in_memory_read_as_their_files():
    counts = pd.read_csv(CASES / "python-coexpress-length/counts.tsv", sep="\t", index_col=0)
    assert len(stratawalk.coexpress(counts)) == len(stratawalk.coexpress(counts.reset_index())) == 6
    matrix = pd.read_csv(CASES / "python-matrix-nan/matrix.csv", index_col=0)
    assert [stratawalk.from_scipy(matrix, weights=use).edge_count for use in ("use", "ignore")] == [3, 3]
    for case, file, pairs, weights, layers in NETWORKS:
        if case.startswith("table-") and case not in ("table-node-count-line", "table-second-section"):
            header = 0 if case.split("-")[1] in ("dorothea", "enzyme", "id", "reactome") else None
            table = pd.read_csv(CASES / case / file, sep=None, engine="python", header=header)
            network = stratawalk.from_pandas(table)
            assert edges_in(network.to_pandas()) == pairs and len(network.layers) == layers, case
            assert network.to_pandas()["weight"].max() == pytest.approx(weights[1] if weights else 1), case


def test_a_gap_in_a_list_is_no_gene():
    gaps = [float("nan"), None, pd.NA]
    background = [f"g{number}" for number in range(20)] + gaps
    sets = {"A": ["g1", "g2", "g3", *gaps], "B": ["g4", "g5"]}
    row = stratawalk.enrich(["g1", "g2", *gaps], sets, background, max_q=1).to_pandas().iloc[0]
    assert row[["community_size", "set_size", "background"]].tolist() == [2, 3, 20]
