"""The default scan beside the paper's model and cut, and what makes its answers trustworthy."""

from statistics import mean

from common import DATA, HUMAN, print_table

from .cases import broad_cases, communities, complex_cases, scorer

SETTINGS = {
    "Default": (),
    "`--model plcdm`": ("--model", "plcdm"),
    "With `--cut zscore` too": ("--model", "plcdm", "--cut", "zscore"),
    "`--scale core`": ("--scale", "core"),
    "`--scale module`": ("--scale", "module"),
}
LARGE_COMMUNITY = 10


def report() -> None:
    cases = broad_cases() + complex_cases()
    print_table(
        ["Network", *SETTINGS],
        ([case.name, *(f"{case.mean_f1(*flags):.3f}" for flags in SETTINGS.values())] for case in cases),
    )


def share_alike(first: dict[str, list[str]], second: dict[str, list[str]]) -> str:
    pairs = ((set(first[seed]), set(second[seed])) for seed in first)
    return f"{mean(2 * len(one & other) >= len(one | other) for one, other in pairs):.1%}"


def held_out_over_ranking() -> str:
    seeds = DATA / "disease/diseases.seeds.gmt"
    given, held = (dict(scorer().named_sets(path)) for path in (seeds, seeds.with_name("diseases.held.gmt")))
    found = communities(*HUMAN, "--seeds", seeds)
    rankings = communities(*HUMAN, "--seeds", seeds, "--cut", f"top:{max(map(len, found.values()))}")
    ours = plain = 0
    for name, members in found.items():
        others = [gene for gene in rankings[name] if gene not in given[name]]
        ours += len(held[name].intersection(members))
        plain += len(held[name].intersection(others[: len(set(members) - given[name])]))
    return f"{ours} and {plain}: {ours / plain:.3f}×"


def report_trust() -> None:
    found, best = communities(*HUMAN), communities(*HUMAN, "--cut", "top:1")
    large = [seed for seed, members in found.items() if len(members) > LARGE_COMMUNITY]
    rows = [
        (
            f"Communities of over {LARGE_COMMUNITY} that hold their best-ranked gene",
            f"{mean(set(best[seed]) <= set(found[seed]) for seed in large):.1%}",
        ),
        (
            "Seeds that keep a Jaccard of 0.5 under another random seed",
            share_alike(found, communities(*HUMAN, "--random-seed", 2)),
        ),
        ("The same against exact scores", share_alike(found, communities(*HUMAN, "--method", "exact"))),
        ("Held-out disease genes found, and by the ranking cut to the same sizes", held_out_over_ranking()),
    ]
    print_table(["On human", "Measured"], rows)
