"""Cross-validates the screen of `complexes --known`: how often new predictions match held-out sets."""

import json
import random
from pathlib import Path

from common import STRATAWALK, print_table, run

from .cases import BIOGRID, CORUM, CYC, FOLDER, KROGAN, MIPS, PPI, YEASTNET, scorer

FOLDS = 5
CASES = [
    ("BioGRID, CYC", BIOGRID, CYC),
    ("BioGRID, MIPS", BIOGRID, MIPS),
    ("Krogan, CYC", KROGAN, CYC),
    ("Krogan, MIPS", KROGAN, MIPS),
    ("YeastNet, CYC", YEASTNET, CYC),
    ("human, CORUM", PPI, CORUM),
]


def matches(a: set[str], b: set[str]) -> bool:
    return len(a & b) ** 2 > 0.25 * len(a) * len(b)


def cross_validate(network: Path, reference: Path, known: Path) -> list[str]:
    sets = scorer().sets(reference, scorer().nodes_of(network))
    random.Random(1).shuffle(sets)
    lists: list[list[bool]] = [[], [], []]
    for fold in range(FOLDS):
        held_out = sets[fold::FOLDS]
        # Whatever matches a held-out complex is a near-copy of it, and stays out of training too.
        training = [one for one in sets if not any(matches(one, test) for test in held_out)]
        known.write_text(
            "".join(f"{at}\t-\t" + "\t".join(sorted(one)) + "\n" for at, one in enumerate(training))
        )
        found = json.loads(run(STRATAWALK, "complexes", network, "--known", known, "--format", "json").output)
        new = [one for one in found["complexes"] if one["status"] == "new"]
        hits = [
            any(matches(members, test) for test in held_out)
            for members in (set(one["members"]) for one in new)
        ]
        screened = [hit for hit, one in zip(hits, new, strict=True) if one["screen"] == "pass"]
        for pooled, more in zip(lists, (hits, screened, hits[: len(screened)]), strict=True):
            pooled += more
    return [f"{sum(hits) / max(len(hits), 1):.3f} of {len(hits) // FOLDS}" for hits in lists]


def report() -> None:
    rows = ([name, *cross_validate(network, sets, FOLDER / "known.gmt")] for name, network, sets in CASES)
    print_table(["Case", "All new", "Screened", "Ranking, cut to that length"], rows)
