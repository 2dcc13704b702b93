"""What `modules` and `compare` cost beside the scan that they are built from."""

from common import print_table

from .inputs import Input
from .timing import ours, shown

MOST_BYTES = 50_000_000


def row(case: Input) -> list[str]:
    jobs = (["scan", "--format", "gmt"], ["modules"], ["compare", "--against", *map(str, case.paths)])
    scan, modules, compare = (ours(job[0], *case.paths, *job[1:], "--device", "cpu").seconds for job in jobs)
    return [case.name, shown(scan), shown(modules), f"{modules / scan - 1:.0%}", shown(compare)]


def report(inputs: list[Input]) -> None:
    light = [case for case in inputs if sum(path.stat().st_size for path in case.paths) < MOST_BYTES]
    print_table(["Input", "`scan`", "`modules`", "On top", "`compare` with itself"], map(row, light))
