"""The rates behind the estimate for 10^8 edges and 10^6 seeds. Needs 3 GB of disk and 8 GB of memory."""

from common import STRATAWALK, print_table, run

from .inputs import FOLDER, Input
from .timing import phase

NODES, SHARDS = 1_000_000, 50


def report(_: list[Input]) -> None:
    network, shard = FOLDER / "genome.tsv", FOLDER / "shard.gmt"
    run(STRATAWALK, "generate", "multiplex", "--nodes", NODES, "--layers", 5, "--degree", 40, "-o", network)
    done = run(STRATAWALK, "scan", network, "--shard", f"1/{SHARDS}", "-o", shard)
    model, search, seeds = phase(done, "model"), phase(done, "search"), NODES / SHARDS
    rows = [
        (
            f"Reading {network.stat().st_size / 1e9:.1f} GB, and all else",
            f"{done.seconds - model - search:.0f} s",
        ),
        ("Building the model", f"{model:.0f} s"),
        ("A seed", f"{1000 * search / seeds:.2f} ms"),
        ("Peak memory", f"{done.megabytes / 1024:.1f} GB"),
        ("A community", f"{shard.stat().st_size / seeds:.0f} bytes of GMT"),
    ]
    network.unlink()
    print_table(["Step", "Measured"], rows)
