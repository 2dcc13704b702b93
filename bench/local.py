"""The quality of the default scan."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import DATA, HUMAN, SCORE, STRATAWALK, print_table, require_data, run


def quality(folder: Path) -> Iterator[tuple[str, str]]:
    challenge, yeast = DATA / "graph-challenge", DATA / "yeast"
    cases: dict[str, tuple[list[Path | str], Path]] = {
        "AUCS": ([DATA / "aucs/edges.tsv"], DATA / "aucs/groups.txt"),
        "AUCS, `--cut zscore`": ([DATA / "aucs/edges.tsv", "--cut", "zscore"], DATA / "aucs/groups.txt"),
        "Challenge 100": ([challenge / "multiplex100.tsv"], challenge / "blocks100.txt"),
        "Challenge 1000": ([challenge / "multiplex1000.tsv"], challenge / "blocks1000.txt"),
        "yeast against CYC": ([yeast / "biogrid.tsv", yeast / "krogan_core.tsv"], yeast / "cyc.txt"),
        "human against CORUM": ([*HUMAN], DATA / "human/corum.txt"),
        "yeast against MIPS": ([yeast / "biogrid.tsv", yeast / "krogan_core.tsv"], yeast / "mips.txt"),
        "YeastNet against CYC": ([yeast / "yeastnet.tsv"], yeast / "cyc.txt"),
    }
    for name, (arguments, reference) in cases.items():
        run(STRATAWALK, "scan", *arguments, "-o", folder / "all.gmt")
        scores = json.loads(run(sys.executable, SCORE, "local", folder / "all.gmt", reference).output)
        yield f"Mean F1, {name}", f"{scores['f1']:.3f}"


if __name__ == "__main__":
    require_data()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(("What", "Measured"), quality(Path(scratch)))
