"""Communities in biological networks, on a GPU or the CPU.

import stratawalk

network = stratawalk.read("ppi.tsv.gz", "pathways.tsv.gz")
network.local("HMMR").members
network.scan().to_pandas()
"""

from . import _core, generate
from ._coexpress import Coexpression, coexpress
from ._convert import from_igraph, from_networkx, from_pandas, from_scipy
from ._core import InputError
from ._modules import Modules
from ._multixrank import MultixrankResult, multixrank
from ._network import Network, read
from ._ranking import Ranking
from ._results import (
    Communities,
    Community,
    Comparison,
    Complexes,
    HiddenCommunities,
    ScanReport,
    SeedCommunities,
    SeedCommunity,
    join,
)
from ._scores import Enrichment, Evaluation, Validation, enrich, evaluate, validate
from ._sets import read_sets

__version__ = _core.version()
__all__ = [
    "Coexpression",
    "Communities",
    "Community",
    "Comparison",
    "Complexes",
    "Enrichment",
    "Evaluation",
    "HiddenCommunities",
    "InputError",
    "Modules",
    "MultixrankResult",
    "Network",
    "Ranking",
    "ScanReport",
    "SeedCommunities",
    "SeedCommunity",
    "Validation",
    "coexpress",
    "enrich",
    "evaluate",
    "from_igraph",
    "from_networkx",
    "from_pandas",
    "from_scipy",
    "generate",
    "join",
    "multixrank",
    "read",
    "read_sets",
    "validate",
]
