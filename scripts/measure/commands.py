"""Every command on a small input, a large one, and one ten times as large."""

import os
import statistics
from pathlib import Path

from .tools import (
    SUM,
    Job,
    Options,
    duration,
    heading,
    large_output,
    row,
    shell,
    tiny_cases,
    write,
)

COPY = (
    "#include <unistd.h>\nchar b[65536];int main(){for(long n;(n=read(0,b,65536))>0;)write(1,b,n);}"
)
COMMANDS = [
    ("`run` of the cases", "judge run NAME plain.cpp --json NAME.json"),
    ("`run --case` among them", "judge run NAME plain.cpp --case 0"),
    ("`list` of them", "judge list NAME"),
    ("`import` of them", "env -C fresh judge import ../cases/NAME"),
    ("`report` of them", "judge report NAME.json"),
    ("`report --json`", "judge report NAME.json --json -"),
    ("`report --junit`", "judge report NAME.json --junit -"),
    ("`report --html`", "judge report NAME.json --html -"),
    ("`report --markdown`", "judge report NAME.json --markdown -"),
    ("`run` of the problems", "env -C NAME judge"),
    ("`list` of them", "env -C NAME judge list"),
    ("`run` with the output", "judge run NAME-output lines.cpp"),
    ("`gen` of the queries", "judge gen hdu1043 --queries QUERIES --seed 6"),
    ("`add` of as many", "env -C fresh judge add hdu1043 ../NAME.in"),
    ("`run` of as many", "judge run hdu1043 reverse_table --case NAME"),
    ("`check` of as many", "judge check hdu1043 NAME.in NAME.txt"),
    ("`check`: as many moves in one answer", "judge check poj1077 solved NAME.moves"),
]


def queries(cases: int) -> int:
    return 1 if cases == 1 else 40 * cases


def problems(cases: int) -> int:
    return max(1, cases // 125)


def megabytes(cases: int) -> int:
    return max(1, cases // 50)


def describe(cases: int) -> str:
    return (
        f"Cases: {cases:,}; problems: {problems(cases)}; queries: {queries(cases):,};"
        f" output: {megabytes(cases)} MB"
    )


def write_inputs(name: str, cases: int) -> None:
    tiny_cases(name, cases)
    large_output(f"{name}-output", megabytes(cases))
    write(f"{name}.moves", "lr" * (queries(cases) // 2) + "\n")
    shell(f"$J gen hdu1043 --queries {queries(cases)} --seed 5 >{name}.in")
    shell(f"./table <{name}.in >{name}.txt")
    write(f"cases/hdu1043/{name}.in", Path(f"{name}.in").read_text())
    for problem in range(problems(cases)):
        write(f"{name}/problems/p{problem}/solutions/a.cpp", COPY)
        write(f"{name}/cases/p{problem}/1.in", "1\n")
        write(f"{name}/cases/p{problem}/1.ans", "1\n")


def cost(job: Job, is_built: bool = False) -> str:
    """Wall time and peak memory. A very slow command with nothing to build runs just once."""
    wall, peak = job.wall_and_peak()
    if wall < 6000 or not is_built:
        wall, peak = job.wall_and_peak()
    if wall < 100:
        wall = statistics.median(job.run()[0] for _ in range(5))
    return f"{duration(wall)}, {peak:.0f} MiB"


def by_size(options: Options) -> None:
    write("plain.cpp", SUM)
    shell("$J bundle hdu1043/reverse_table.rs >table.rs 2>/dev/null")
    shell("rustc -O --edition=2021 table.rs")
    write("solved", "1 2 3 4 5 6 7 8 x\n")
    large = options.scaled(2500)
    sizes = {"small": 1, "large": large, "tenfold": 10 * large}
    for name, cases in sizes.items():
        write_inputs(name, cases)

    def fresh() -> None:
        shell("rm -rf fresh; mkdir -p fresh/cases")

    os.sync()  # Or writing those files out would slow the first rows.
    heading("Command", *map(describe, sizes.values()))
    for work, command in COMMANDS:
        cells: list[str] = []
        for name, cases in sizes.items():
            text = command.replace("NAME", name).replace("QUERIES", str(queries(cases)))
            job = Job(text, prepare=fresh if "fresh" in text else lambda: None)
            cells.append(cost(job, is_built=bool(cells)))
        row(work, *cells)
    shell("mkdir -p empty/cases")
    heading("Command", "Wall time and memory")
    for command in (
        "--version",
        "run",
        "bundle hdu1043/reverse_table.rs",
        "verify hdu3567 relabelled_tables --shard 1/100",
    ):
        row(f"`judge {command}`", cost(Job(f"env -C empty judge {command}")))
