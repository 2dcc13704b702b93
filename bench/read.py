"""Reading speed and memory: against pandas and NetworKit, on a STRING-sized file, and by format and size.

Usage: bench/read.py [peers] [string] [human] [scaling]; all by default. Inputs are kept in build/bench-read.
"""

import gzip
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import numpy.typing as npt
from common import HUMAN, ROOT, STRATAWALK, fastest_call, fastest_run, print_table, require_data

FOLDER = ROOT / "build" / "bench-read"
THREADS = 2
Numbers = npt.NDArray[np.int64]


def cached(name: str, text: Callable[[], Iterable[str]]) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        with gzip.open(draft, "wt", compresslevel=4) if path.suffix == ".gz" else draft.open("w") as file:
            file.writelines(text())
        draft.rename(path)
    return path


def lines(pattern: str, *columns: Numbers) -> Iterator[str]:
    for start in range(0, len(columns[0]), 1 << 18):
        yield "".join(
            map(pattern.format, *(column[start : start + (1 << 18)].tolist() for column in columns))
        )


def random_edges(pattern: str, nodes: int, edges: int) -> Iterator[str]:
    """In `pattern`, {0} and {1} are nodes from 1, and {2} is from 150 to 999."""
    random = np.random.default_rng(1)
    source, target = random.integers(1, nodes + 1, (2, edges))
    return lines(pattern, source, target, random.integers(150, 1000, edges))


def info(*arguments: object) -> tuple[float, float]:
    finished = fastest_run(STRATAWALK, "info", "--threads", THREADS, *arguments)
    return finished.seconds, finished.megabytes


def peers() -> None:
    """The peers stop at numbered ends, or a graph with repeats; stratawalk also sorts and merges."""
    import networkit
    import pandas

    edges = 10**7
    networkit.setNumberOfThreads(THREADS)

    def with_pandas(path: Path, engine: str) -> None:
        table = pandas.read_csv(path, sep="\t", header=None, engine=engine)
        pandas.factorize(pandas.concat([table[0], table[1]]))

    def with_networkit(path: Path) -> None:
        networkit.graphio.EdgeListReader("\t", 1, continuous=True, directed=False).read(str(path))

    def against_pandas(path: Path) -> tuple[str, float]:
        times = {f"pandas ({e})": fastest_call(partial(with_pandas, path, e), 1) for e in engines}
        return min(times.items(), key=lambda item: item[1])

    engines = ["c", "pyarrow"] if find_spec("pyarrow") else ["c"]
    rows = []
    for title, nodes, pattern in [
        ("text", 10**6, "ENSG{0:011}\tENSG{1:011}\n"),
        ("text, weighted", 10**6, "ENSG{0:011}\tENSG{1:011}\t0.{2}\n"),
        ("text", 20_000, "GENE{0}\tGENE{1}\n"),
        ("numbers", 10**6, "{0}\t{1}\n"),
    ]:
        path = cached(f"{title}-{nodes}.tsv", partial(random_edges, pattern, nodes, edges))
        seconds, megabytes = info(path)
        numeric = title == "numbers"
        peer, theirs = (
            ("NetworKit", fastest_call(partial(with_networkit, path), 1)) if numeric else against_pandas(path)
        )
        per_edge = megabytes * 2**20 / edges
        rows.append(
            [
                title,
                nodes,
                f"{seconds:.2f}",
                peer,
                f"{theirs:.2f}",
                f"{theirs / seconds:.1f}x",
                f"{per_edge:.0f}",
            ]
        )
    print_table(["10M edges", "Nodes", "Seconds", "Peer", "Its seconds", "Ratio", "Peak bytes an edge"], rows)


def string_lines() -> Iterator[str]:
    random = np.random.default_rng(1)
    popularity = random.lognormal(0, 0.7, 20_000)
    a, b = random.choice(20_000, (2, 6_500_000), p=popularity / popularity.sum())
    scores = np.minimum(999, 150 + random.exponential(130, len(a)).astype(np.int64))
    source, target = np.concatenate([a, b]), np.concatenate([b, a])
    order = np.argsort(source, kind="stable")
    yield "protein1 protein2 combined_score\n"
    yield from lines(
        "9606.ENSP{:011} 9606.ENSP{:011} {}\n", source[order], target[order], np.tile(scores, 2)[order]
    )


def string() -> None:
    path = cached("string.txt.gz", string_lines)
    rows = []
    for command in (["info"], ["local", "--seed", "9606.ENSP00000000007"]):
        for flags in ([], ["--min-weight", "700"]):
            finished = fastest_run(
                STRATAWALK, *command, "--device", "cpu", "--threads", THREADS, *flags, path, repeats=2
            )
            rows.append(
                [" ".join([command[0], *flags]), f"{finished.seconds:.2f}", f"{finished.megabytes:.0f}"]
            )
    print_table(["STRING's shape: 13M gzipped lines", "Seconds", "Peak MB"], rows)


def human() -> None:
    require_data()
    finished = fastest_run(STRATAWALK, "info", "--threads", THREADS, *HUMAN, repeats=10)
    print_table(
        ["Input", "Milliseconds", "Peak MB"],
        [["human, 3 gzipped layers", f"{1000 * finished.seconds:.0f}", f"{finished.megabytes:.0f}"]],
    )


# What comes first, each node, what follows the nodes, each edge, and the end.
FORMATS = {
    "table.csv": ('"","from","to","weight"\n', "", "", '"{2}","G{0}","G{1}",0.{2}\n', ""),
    "biogrid.txt": (
        "#ID\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System Type\n",
        "",
        "",
        "{2}\tG{0}\tG{1}\tphysical\n",
        "",
    ),
    "psi.mitab": ("", "", "", "uniprotkb:P{0}\tuniprotkb:P{1}" + "\t-" * 13 + "\n", ""),
    "cytoscape.sif": ("", "", "", "G{0} pp G{1}\n", ""),
    "muxviz.edges": ("", "", "", "1 {0} {1} {2}\n", ""),
    "market.mtx": (
        "%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n",
        "",
        "",
        "{0} {1} {2}\n",
        "",
    ),
    "pajek.net": ("*Vertices {0}\n", '{0} "G{0}"\n', "*Edges\n", "{0} {1} {2}\n", ""),
    "multinet.mpx": ("#TYPE multiplex\n#EDGES\n", "", "", "G{0},G{1},ppi\n", ""),
    "graph.gml": (
        "graph [\n",
        'node [ id {0} label "G{0}" ]\n',
        "",
        "edge [ source {0} target {1} value {2} ]\n",
        "]\n",
    ),
    "graph.graphml": (
        "<graphml><graph>\n",
        '<node id="G{0}"/>\n',
        "",
        '<edge source="G{0}" target="G{1}"><data key="weight">{2}</data></edge>\n',
        "</graph></graphml>\n",
    ),
}


def formatted(name: str, edges: int) -> Iterator[str]:
    if name == "matrix.tsv":
        size = round(edges**0.5)
        yield "".join(f"\tG{node}" for node in range(size)) + "\n"
        for node, row in enumerate(np.random.default_rng(1).integers(1, 1000, (size, size))):
            yield f"G{node}" + "".join(f"\t0.{cell}" for cell in row.tolist()) + "\n"
        return
    top, node_pattern, middle, edge_pattern, end = FORMATS[name]
    nodes = edges // 10
    yield top.format(nodes, edges)
    yield from lines(node_pattern, np.arange(1, nodes + 1))
    yield middle
    yield from random_edges(edge_pattern, nodes, edges)
    yield end


def scaling() -> None:
    rows = []
    for name in [*FORMATS, "matrix.tsv"]:
        small, large = (
            info(cached(f"{edges}-{name}", partial(formatted, name, edges)))[0]
            for edges in (200_000, 2_000_000)
        )
        rows.append([name, f"{1000 * small:.0f}", f"{1000 * large:.0f}", f"{large / small:.1f}x"])
    print_table(["Format", "200,000 edges, ms", "2,000,000 edges, ms", "Ratio"], rows)


if __name__ == "__main__":
    sections = {section.__name__: section for section in (peers, string, human, scaling)}
    for wanted in sys.argv[1:] or sections:
        sections[wanted]()
