#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, and prints them as Markdown tables.

Every ratio compares commands that ran in turn. Needs Linux, g++, javac and GNU time.
"""

import argparse
import contextlib
import os
import tempfile
from collections.abc import Callable

from measure import commands, hunts, runs, solvers
from measure.tools import Options

MEASUREMENTS: dict[str, Callable[[Options], None]] = {
    "solvers": solvers.against_rivals,
    "table-proofs": solvers.table_proofs,
    "tiny-cases": runs.many_tiny_cases,
    "edit": runs.edit_to_verdict,
    "large-output": runs.long_output,
    "changed": runs.one_changed,
    "class": runs.whole_class,
    "accuracy": runs.accuracy,
    "stress-python": hunts.python_helpers,
    "stress-format": hunts.declared_format,
    "stress-java": hunts.java_solution,
    "values": hunts.million_values,
    "commands": commands.by_size,
    "proof-table": hunts.table_proof,
    "proof-ida": hunts.ida_proof,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names",
        nargs="+",
        choices=[*MEASUREMENTS, "all"],
        help="`all` leaves out proof-table and proof-ida, which take minutes",
    )
    for option, meaning in [
        ("forward-bfs", "a built poj1077 solution to compare with"),
        ("reverse-table", "a built hdu1043 solution to compare with"),
        ("relabelled-table", "a built hdu1430 solution to compare with"),
        ("table-source", "a poj1077 source that builds a table before it reads, for proof-table"),
        ("toster", "the toster binary"),
    ]:
        parser.add_argument(f"--{option}", type=os.path.abspath, help=meaning)
    parser.add_argument("--scale", type=float, default=1.0, help="0.01 makes a quick trial")
    given = vars(parser.parse_args())
    names, options = given.pop("names"), Options(**given)
    for name, measure in MEASUREMENTS.items():
        if name in names or ("all" in names and not name.startswith("proof-")):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                os.environ["JUDGE_CACHE_DIR"] = f"{folder}/.cache"
                os.mkdir("cases")
                print(f"\n## {name}")
                measure(options)


if __name__ == "__main__":
    main()
