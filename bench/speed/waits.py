"""What someone at the keyboard waits for: one gene, cold and warm, and the page of a whole scan."""

import json
import re
from collections.abc import Iterator
from functools import partial

import stratawalk
from common import STRATAWALK, print_table, run
from local_peers import multixrank_command, some_seeds

from .inputs import FOLDER, Input
from .timing import CPU, ours, seconds_of, shown

# Each step ends by asking for the page's height, which makes the browser lay it out.
STEPS = """<script type="module">
const one = (selector) => document.querySelector(selector);
const times = { "Load, and draw the first community": document.body.offsetHeight && performance.now() };
function time(name, step) {
  const started = performance.now();
  step();
  times[name] = document.body.offsetHeight && performance.now() - started;
}
const search = (value) => Object.assign(one("input"), { value }).dispatchEvent(new Event("input"));
const sort = (column) => document.querySelectorAll("#list th button")[column].click();
time("Search for a gene", () => search("GENE"));
time("Open its community", () => one("#list tr.row").click());
search("");
time("Sort by size", () => sort(1));
time("Open the largest community", () => one("#list tr.row").click());
document.documentElement.replaceChildren(JSON.stringify(times));
</script>"""


def rows_of(case: Input) -> Iterator[tuple[str, float]]:
    number = int(some_seeds(case.network, 1)[0])
    seed, network = case.network.names[number], stratawalk.read(*case.paths)
    yield "`local`, from files to answer", ours("local", *case.paths, "--seed", seed).seconds
    yield "MultiXrank, the same", run(*multixrank_command(case.network, seed, FOLDER)).seconds
    network.local(seed, method="walk", **CPU)
    for method in ("exact", "walk"):
        yield (
            f"`network.local`, {method}, warm",
            seconds_of(partial(network.local, seed, method=method, **CPU)),
        )
    pagerank = case.network.for_igraph().personalized_pagerank
    yield "igraph's PageRank, warm", seconds_of(partial(pagerank, damping=0.5, reset_vertices=number))

    page = FOLDER / "scan.html"
    run(STRATAWALK, "scan", *case.paths, "-o", FOLDER / "scan.gmt", "--report", page)
    megabytes = page.stat().st_size / 1e6
    page.write_text(page.read_text() + STEPS.replace("GENE", seed))
    browser = ("chromium", "--headless", "--no-sandbox", f"--user-data-dir={FOLDER}/profile")
    document = run(*browser, "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom", page).output
    for step, milliseconds in json.loads(re.findall("{.*}", document)[0]).items():
        yield f"Page of {megabytes:.0f} MB: {step.lower()}", milliseconds / 1000


def report(inputs: list[Input]) -> None:
    cases = (case for case in inputs if case.name in ("small", "human"))
    print_table(
        ["Input", "Wait", "Seconds"],
        ([case.name, wait, shown(seconds)] for case in cases for wait, seconds in rows_of(case)),
    )
