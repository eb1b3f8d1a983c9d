"""The bundled solvers, and the proofs that take one run, against other people's programs."""

import itertools
from pathlib import Path

from .tools import Job, Options, repacked, shell, times_heading, versus, write

RUST_FLAGS = (
    "--edition=2021 -Copt-level=3 -Ccodegen-units=1 -Ctarget-feature=+crt-static"
    " -Crelocation-model=static -Cstrip=symbols"
)


def write_every_board() -> None:
    boards = itertools.permutations("12345678x")
    write("every-board", "".join(" ".join(board) + "\n" for board in boards))


def against_rivals(options: Options) -> None:
    shell("$J init bundled >/dev/null; $J gen poj1077 --depth 31 --seed 1 >depth-31")
    shell("$J gen hdu1043 --queries 10000 --seed 1 >boards")
    shell("$J gen hdu1430 --queries 10000 --seed 1 >pairs")
    write_every_board()
    times_heading("CPU")
    for solver, stdin, name, rival in [
        ("poj1077/forward_bfs", "depth-31", "depth 31", options.forward_bfs),
        ("poj1077/ida_star", "depth-31", "depth 31", options.forward_bfs),
        ("hdu1043/reverse_table", "boards", "10,000 boards", options.reverse_table),
        ("hdu1043/reverse_table", "every-board", "all 362,880 boards", options.reverse_table),
        ("hdu1430/relabelled_table", "pairs", "10,000 queries", options.relabelled_table),
    ]:
        if not rival:
            print(f"Skipped {solver}: no program to compare it with was given.")
            continue
        source = f"problems/{solver.replace('/', '/solutions/')}.rs"
        shell(f"rustc {RUST_FLAGS} bundled/{source} -o solver")
        ours, theirs = Job(repacked("solver", "ours"), stdin), Job(repacked(rival, "rival"), stdin)
        work = f"`{Path(source).name}`, {name} ({ours.wall_and_peak()[1]:.1f} MiB)"
        versus(work, ours, f"`{Path(rival).name}`", theirs, options.scaled(30), cpu=True)


def table_proofs(options: Options) -> None:
    if not options.reverse_table:
        print("Skipped: it needs --reverse-table.")
        return
    write_every_board()
    shell(f"{options.reverse_table} <every-board >every-answer")
    rival = Job(options.reverse_table, "every-board")
    name = f"`{Path(options.reverse_table).name}`, all boards"
    times_heading()
    for command in (
        "check hdu1043 every-board every-answer",
        "verify hdu1043 reverse_table",
        "verify hdu1430 relabelled_table",
    ):
        versus(f"`{command}`", Job(f"judge {command}"), name, rival, options.scaled(5))
