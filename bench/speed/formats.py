"""Reading each format, at two sizes."""

from pathlib import Path

import numpy as np
from common import print_table

from .inputs import FOLDER, Input
from .timing import ours, shown, times

SIZES = (200_000, 2_000_000)
# What comes first, each node, what follows the nodes, each edge, and the end. {0} and {1} are the
# counts of nodes and edges at the top, and later nodes from 1; {2} is from 150 to 999.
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


def written(name: str, edges: int) -> Path:
    top, node, middle, edge, end = FORMATS[name]
    nodes, draw = edges // 10, np.random.default_rng(1)
    columns = [*draw.integers(1, nodes + 1, (2, edges)).tolist(), draw.integers(150, 1000, edges).tolist()]
    parts = [
        top.format(nodes, edges),
        *map(node.format, range(1, nodes + 1)),
        middle,
        *map(edge.format, *columns),
        end,
    ]
    (FOLDER / name).write_text("".join(parts))
    return FOLDER / name


def row_of(name: str) -> list[str]:
    small, large = (ours("info", written(name, edges)).seconds for edges in SIZES)
    return [f"`{name}`", shown(small), shown(large), times(large / small)]


def report(_: list[Input]) -> None:
    print_table(["Format", *(f"{edges:,} edges" for edges in SIZES), "Growth"], map(row_of, FORMATS))
