"""Usage: bench/quality/run [PART...]; by default every part."""

import sys

from common import require_data

from . import coexpress, compare, complexes, fit, hidden, links, modules, ranking, screen, seeds
from .cases import FOLDER

PARTS = {
    "seeds": seeds.report,
    "trust": seeds.report_trust,
    "fit": fit.report,
    "rank": ranking.report,
    "links": links.report,
    "random-lists": ranking.report_chance,
    "modules": modules.report,
    "random-modules": modules.report_chance,
    "compare": compare.report,
    "hidden": hidden.report,
    "complexes": complexes.report,
    "chance": complexes.report_chance,
    "ablation": complexes.report_ablation,
    "screen": screen.report,
    "coexpress": coexpress.report,
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"no {', '.join(unknown)}; the parts are {', '.join(PARTS)}")
require_data()
FOLDER.mkdir(parents=True, exist_ok=True)
for part in sys.argv[1:] or PARTS:
    PARTS[part]()
