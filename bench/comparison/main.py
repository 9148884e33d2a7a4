"""Runs Holdfast and its peers in turn on loopback, and writes a table and a chart to build/compare."""

import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import redis

import chart
import on_holdfast
import on_postgres
import report
from cases import Case, all_cases, redis_programs
from processes import Failure, run, stop_on_signals

RESULTS = Path(__file__).resolve().parents[2] / "build" / "compare"


def parse_options() -> argparse.Namespace:
    names = list(all_cases(1))
    parser = argparse.ArgumentParser("bench/compare", description=__doc__,
                                     epilog="The servers keep their data under TMPDIR.")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="runs of each server (default: 3)")
    parser.add_argument("--size", type=float, default=1, metavar="FACTOR",
                        help="scales the orders and the seconds of each run (default: 1)")
    parser.add_argument("--cases", nargs="+", choices=names, default=names, metavar="CASE",
                        help=f"any of {', '.join(names)} (default: all)")
    options = parser.parse_args()
    if options.rounds < 1 or not 0 < options.size <= 100:
        parser.error("--rounds must be at least 1, and --size above 0 and at most 100")
    return options


def describe_setting() -> dict[str, str]:
    def version(program: object) -> str:
        return str(re.findall(r"\d+(?:\.\d+)+", run(program, "--version"))[0])

    programs = {"Holdfast": on_holdfast.program(), **redis_programs(),
                "PostgreSQL": on_postgres.tool("postgres")}
    models = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    disk = run("findmnt", "--noheadings", "--output=FSTYPE", "--target", tempfile.gettempdir()).split()[-1]
    if disk in ("tmpfs", "ramfs"):
        raise Failure(f"{tempfile.gettempdir()} is in memory, where a sync is free. Set TMPDIR to a disk.")
    return {
        "Command": f"`{' '.join(['bench/compare', *sys.argv[1:]])}`",
        "Machine": f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else os.uname().machine}, "
                   f"shared with the load; data on {disk}",
        "Versions": ", ".join(f"{name} {version(program)}" for name, program in programs.items()),
    }


def measure(cases: list[Case], count: int) -> report.Rounds:
    rounds: report.Rounds = {case.title: {name: [] for name in case.contenders} for case in cases}
    for number in range(count):
        for case in cases:
            names = list(case.contenders)
            first = number % len(names)  # So that none always runs in the wake of the same other.
            for name in names[first:] + names[:first]:
                print(f"Round {number + 1} of {count}. {case.title}: {name}", file=sys.stderr)
                os.sync()  # Or this run's syncs would wait for the last one's writes.
                rounds[case.title][name].append(case.contenders[name]())
    return rounds


def main() -> None:
    options = parse_options()
    stop_on_signals()
    setting = describe_setting()
    cases = [case for name, case in all_cases(options.size).items() if name in options.cases]
    rounds = measure(cases, options.rounds)
    medians = report.medians_of(rounds)
    text = report.markdown(setting, rounds)
    print(text, end="")

    RESULTS.mkdir(parents=True, exist_ok=True)
    (RESULTS / "table.md").write_text(text)
    everything = {"setting": setting, "medians": medians, "rounds": rounds}
    (RESULTS / "figures.json").write_text(json.dumps(everything, indent=2) + "\n")
    (RESULTS / "chart.svg").unlink(missing_ok=True)
    if rates := report.having("rate", medians):
        chart.draw(rates, RESULTS / "chart.svg")
    print(f"\nThe results are in {RESULTS}.", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError, redis.RedisError) as failure:
        sys.exit(f"bench/compare: {failure}")
