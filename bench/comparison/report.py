"""The rounds of every case, as medians and as Markdown."""

import statistics
from collections.abc import Iterator

from cases import HOLDFAST
from loads import Figures

# By the title of the case, and then by contender.
Rounds = dict[str, dict[str, list[Figures]]]
Medians = dict[str, dict[str, Figures]]


def median_of(runs: list[Figures]) -> Figures:
    middle = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    if "connections" in middle:  # A count between two others may never have been tried.
        middle["connections"] = statistics.median_low(run["connections"] for run in runs)
    return middle


def medians_of(rounds: Rounds) -> Medians:
    return {title: {name: median_of(runs) for name, runs in case.items()} for title, case in rounds.items()}


def having(figure: str, medians: Medians) -> Medians:
    return {title: case for title, case in medians.items() if figure in case[HOLDFAST]}


def label(name: str, figures: Figures) -> str:
    if "round_trips" in figures:
        return f"{name}, waits {figures['round_trips']:.1f} round trips"
    return f"{name}, best at {figures['connections']:.0f} conn." if "connections" in figures else name


def rounded(rate: float) -> str:
    """Three digits, which is more than rounds agree on."""
    return f"{float(f'{rate:.3g}'):,.0f}"


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [heads, *rows]]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]]) if rows else ""


def rate_rows(rounds: Rounds, medians: Medians) -> Iterator[list[str]]:
    for title, case in having("rate", medians).items():
        for name, figures in case.items():
            rates = [run["rate"] for run in rounds[title][name]]
            is_ours = name == HOLDFAST
            p99 = f"{figures['p99_ms']:.1f} ms" if "p99_ms" in figures else ""
            yield [title if is_ours else "", label(name, figures), rounded(figures["rate"]),
                   f"{rounded(min(rates))} to {rounded(max(rates))}", p99,
                   "" if is_ours else f"{case[HOLDFAST]['rate'] / figures['rate']:.2f}×"]


def wins_of_peers(medians: Medians) -> Iterator[str]:
    lower_is_better = {"p99_ms": "p99", "round_trips": "median wait",
                       "core_percent": "share of a core", "resident_mb": "memory"}
    for title, case in medians.items():
        ours = case[HOLDFAST]
        for name, theirs in case.items():
            wins = ["rate"] if theirs.get("rate", 0) > ours.get("rate", 0) else []
            wins += [word for figure, word in lower_is_better.items()
                     if figure in theirs and theirs[figure] < ours[figure]]
            if wins:
                yield f"- {title}: {label(name, theirs)} ({' and '.join(wins)})"


def markdown(setting: dict[str, str], rounds: Rounds) -> str:
    medians = medians_of(rounds)
    idle_rows = [[name, f"{figures['core_percent']:.1f}%", f"{figures['resident_mb']:.0f} MB"]
                 for case in having("resident_mb", medians).values() for name, figures in case.items()]
    wins = "\n".join(wins_of_peers(medians))
    parts = [
        table(["Work", "Server", "Rate/s", "Slowest and fastest round", "p99", "Holdfast's rate to it"],
              list(rate_rows(rounds, medians))),
        table(["Idle and empty", "Share of a core", "Resident memory"], idle_rows),
        f"Where a peer wins:\n\n{wins}" if wins else "No peer wins on any of these figures.",
        "Each figure is the median of the rounds. A rate counts orders, or reads of stock.",
        "\n".join(f"- {name}: {value}" for name, value in setting.items()),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
