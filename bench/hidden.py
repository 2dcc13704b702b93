"""HirHide's quality on planted strata."""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from common import DATA, SCORE, STRATAWALK, print_table, require_data, run

SEEDS = range(1, 6)
CPU = ("--device", "cpu", "--threads", 2, "--quiet")
FOLDER = tempfile.TemporaryDirectory()
WORK = Path(FOLDER.name)


def find(network: Path, seed: int, *flags: object) -> Any:
    """Runs `hidden`, and leaves its communities where `score` reads them."""
    result = json.loads(
        run(STRATAWALK, "hidden", network, *CPU, "--random-seed", seed, "--format", "json", *flags).output
    )
    (WORK / "found.txt").write_text("".join(" ".join(c["members"]) + "\n" for c in result["communities"]))
    return result


def score(reference: Path) -> Any:
    return json.loads(run(sys.executable, SCORE, "complexes", WORK / "found.txt", reference).output)


def generate(*flags: object) -> Path:
    run(STRATAWALK, "generate", "hidden", "-o", WORK / "planted.tsv", "--truth", WORK / "truth.gmt", *flags)
    return WORK / "planted.tsv"


def g360(seed: int) -> tuple[Path, list[Path]]:
    network = generate("--random-seed", seed)
    lines = (WORK / "truth.gmt").read_text().splitlines(keepends=True)
    levels = [WORK / f"{level}.gmt" for level in ("S1.L1", "S1.L2", "S2.L1", "S2.L2")]
    for level in levels:
        level.write_text("".join(line for line in lines if line.startswith(level.stem)))
    return network, levels


def spread(values: list[float]) -> str:
    return f"{mean(values):.3f} ({min(values):.3f})"


def planted() -> None:
    cases: dict[str, Callable[[int], tuple[Path, list[Path]]]] = {
        "HiCode's": lambda _: (DATA / "hicode/edges.tsv", sorted(DATA.glob("hicode/layer*.txt"))),
        "G360": g360,
        "One partition": lambda seed: (
            generate("--nodes", 1000, "--stratum", "1000:0.005,50:0.2", "--random-seed", seed),
            [],
        ),
        "Random": lambda seed: (
            generate("--nodes", 1000, "--stratum", "1000:0.015", "--random-seed", seed),
            [],
        ),
    }
    rows = []
    for name, make in cases.items():
        choices, recalls = [], []
        for seed in SEEDS:
            network, references = make(seed)
            result = find(network, seed)
            choices.append("none" if "nothing" in result["choice"] else str(len(result["strata"])))
            recalls.append([score(reference)["recall"] for reference in references])
        rows.append([name, " ".join(choices), ", ".join(spread(list(r)) for r in zip(*recalls, strict=True))])
    print_table(["Network", "Reproducible strata", "Recall: mean (least)"], rows)


if __name__ == "__main__":
    require_data()
    planted()
