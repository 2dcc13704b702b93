"""Usage: bench/speed/run [PART...] [INPUT...]; by default every part on every input."""

import sys

from common import print_table

from . import bases, floors, formats, genome, kinds, merging, networks, others, ranking, seeds, threads, waits
from .inputs import INPUTS, available

PARTS = {
    part.__name__.removeprefix("speed."): part.report
    for part in (seeds, waits, ranking, kinds, merging, networks, bases, others, formats, threads, genome)
}


def main() -> None:
    words = sys.argv[1:]
    if unknown := set(words) - set(PARTS) - set(INPUTS):
        sys.exit(
            f"no {', '.join(unknown)}; the parts are {', '.join(PARTS)}, and the inputs {', '.join(INPUTS)}"
        )
    inputs = available([name for name in INPUTS if name in words] or list(INPUTS))
    print_table(["Floors rest on", "A second"], floors.rates())
    for part in [name for name in PARTS if name in words] or PARTS:
        PARTS[part](inputs)


main()
