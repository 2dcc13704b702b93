"""Direction and types: MultiXrank's leukemia job, a ranking for each drug, and what they cost in a scan."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import stratawalk
from common import DATA, STRATAWALK, fastest_run, print_table, run

from .inputs import FOLDER, Input
from .timing import CPU, OUT, ours, seconds_of, shown, times

LEUKEMIA = DATA / "multixrank/leukemia"
CONFIG = LEUKEMIA / "config_full.yml"
LAYERS = [*sorted(LEUKEMIA.glob("multiplex/*/*")), LEUKEMIA / "bipartite/2_1.tsv"]
TYPES = ["--bipartite", "2_1=drug,gene"]
SCANNED = 2000
THEIR_JOB = """
import sys, time, multixrank
started = time.perf_counter()
job = multixrank.Multixrank(sys.argv[1], sys.argv[2])
job.write_ranking(job.random_walk_rank(), sys.argv[3])
print(time.perf_counter() - started)
"""


def on_leukemia() -> Iterator[list[str]]:
    """MultiXrank's time leaves out its imports."""
    folder, drugs = FOLDER / "multixrank", FOLDER / "drugs.txt"
    theirs = run(sys.executable, "-c", THEIR_JOB, CONFIG, LEUKEMIA, folder)
    yield ["MultiXrank", "", shown(float(theirs.output)), f"{theirs.megabytes:.0f}", ""]
    done = fastest_run(STRATAWALK, "multixrank", CONFIG, "-o", folder)
    python = seconds_of(lambda: stratawalk.multixrank(CONFIG).write(folder))
    lead = times(float(theirs.output) / done.seconds)
    yield ["`multixrank`", shown(done.seconds), shown(python), f"{done.megabytes:.0f}", lead]

    names = [line.split()[1] for line in (folder / "multiplex_2.tsv").read_text().splitlines()[1:]]
    drugs.write_text("\n".join(names))

    def network() -> stratawalk.Network:
        return stratawalk.read(LAYERS, bipartite={"2_1": ("drug", "gene")})

    jobs: dict[str, tuple[list[str | Path], Callable[[], None]]] = {
        "`rank --type gene`, one drug": (
            ["rank", "--type", "gene", "--seed", names[0]],
            lambda: network().rank(names[0], type="gene", **CPU).write(OUT),
        ),
        f"The same for each of {len(names):,}": (
            ["rank", "--type", "gene", "--seeds", drugs, "--each"],
            lambda: network().rank(drugs, type="gene", each=True, **CPU).write(OUT),
        ),
        "`scan` of those": (["scan", "--seeds", drugs], lambda: network().scan(drugs, **CPU).write(OUT)),
    }
    for name, (words, twin) in jobs.items():
        done = ours(words[0], *LAYERS, *TYPES, *words[1:], "--device", "cpu")
        yield [name, shown(done.seconds), shown(seconds_of(twin)), f"{done.megabytes:.0f}", ""]


def scans(case: Input) -> list[str]:
    seeds = FOLDER / "scanned.txt"
    seeds.write_text("\n".join(stratawalk.read(*case.paths).nodes[:SCANNED]))
    runs = [
        ours("scan", *case.paths, "--seeds", seeds, "--scale", "core", "--device", "cpu", *flags)
        for flags in ([], ["--directed", "all"], ["--model", "rwr"])
    ]
    return [case.name, *(f"{shown(done.seconds)}; {done.megabytes:.0f} MB" for done in runs)]


def report(inputs: list[Input]) -> None:
    if LEUKEMIA.exists():
        print_table(["Leukemia", "Command", "Python", "MB", "Lead"], on_leukemia())
    print_table(["Scan", "Default", "`--directed all`", "`--model rwr`"], map(scans, inputs))
