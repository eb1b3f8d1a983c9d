"""Runs and times commands, makes their inputs, and prints the rows."""

import os
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

JUDGE = os.path.abspath(shutil.which(os.environ.get("JUDGE", "judge")) or "target/release/judge")
SUM = "#include <bits/stdc++.h>\nint main(){long a,b;std::cin>>a>>b;std::cout<<a+b<<'\\n';}\n"
LINES = """#include <cstdio>
int main(){long n;scanf("%ld",&n);static char b[1000000];
for(int i=0;i<1000000;i++)b[i]=i%10==9?10:48+i%7;while(n--)fwrite(b,1,1000000,stdout);}"""


@dataclass
class Options:
    forward_bfs: str | None
    reverse_table: str | None
    relabelled_table: str | None
    table_source: str | None
    toster: str | None
    scale: float

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))


@dataclass
class Job:
    """A command, its stdin, and what to do before each run."""

    command: str
    stdin: str = os.devnull
    prepare: Callable[[], object] = lambda: None
    status: int = 0

    def run(self, wrapper: tuple[str, ...] = ()) -> tuple[float, float]:
        """Returns wall and CPU time in milliseconds."""
        self.prepare()
        given = shlex.split(self.command)
        words = [*wrapper, *(JUDGE if word == "judge" else word for word in given)]
        program = shutil.which(words[0]) or words[0]
        with open(self.stdin, "rb") as stdin, open(os.memfd_create("out"), "wb") as out:
            files = [(os.POSIX_SPAWN_DUP2, f.fileno(), n) for n, f in enumerate((stdin, out, out))]
            begun = time.perf_counter()
            child = os.posix_spawn(program, words, os.environ, file_actions=files)
            _, status, used = os.wait4(child, 0)
            wall = time.perf_counter() - begun
        if os.waitstatus_to_exitcode(status) != self.status:
            raise SystemExit(f"{self.command}: exit status {os.waitstatus_to_exitcode(status)}")
        return wall * 1000, (used.ru_utime + used.ru_stime) * 1000

    def wall_and_peak(self) -> tuple[float, float]:
        """Returns milliseconds, and the MiB of the largest process in the command."""
        wall, _ = self.run(("time", "-f", "%M", "-o", "peak"))
        return wall, int(Path("peak").read_text().split()[-1]) / 1024


def shell(command: str) -> None:
    subprocess.run(["bash", "-ec", command], check=True, env={**os.environ, "J": JUDGE})


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def build(name: str, source: str, flags: str = "-static") -> None:
    write(f"{name}.cpp", source)
    shell(f"g++ -O2 -w {flags} {name}.cpp -o {name}")


def repacked(program: str, name: str) -> str:
    """A copy made in one write, which starts as quickly as what the judge builds."""
    copy = Path(name).absolute()
    copy.unlink(missing_ok=True)
    copy.write_bytes(Path(program).read_bytes())
    copy.chmod(0o755)
    return str(copy)


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*("---" for _ in cells))


def duration(ms: float) -> str:
    if ms >= 999_500:
        return f"{ms / 1000:,.0f} s"
    return f"{ms / 1000:.3g} s" if ms >= 999.5 else f"{ms:.3g} ms"


def times_heading(kind: str = "Wall") -> None:
    heading("Work", f"{kind} time", "Against", "Its time", "Speed-up")


def medians(ours: Job, theirs: Job, runs: int, cpu: bool = False) -> tuple[float, float]:
    """The first run of each fills the caches, and does not count."""
    samples = [(ours.run()[cpu], theirs.run()[cpu]) for _ in range(runs + 1)][1:]
    mine, other = (statistics.median(side) for side in zip(*samples))
    return mine, other


def versus(work: str, ours: Job, name: str, theirs: Job, runs: int, cpu: bool = False) -> None:
    mine, other = medians(ours, theirs, runs, cpu)
    row(work, duration(mine), name, duration(other), f"{other / mine:.3g}×")


def tiny_cases(problem: str, count: int) -> None:
    for case in range(count):
        write(f"cases/{problem}/{case}.in", f"{case} 7\n")
        write(f"cases/{problem}/{case}.out", f"{case + 7}\n")


def large_output(problem: str, megabytes: int) -> None:
    build("lines", LINES)
    write(f"problems/{problem}/problem.yaml", "output_limit: 1GiB\ntime_limit: 20s\n")
    write(f"cases/{problem}/1.in", f"{megabytes}\n")
    shell(f"./lines <cases/{problem}/1.in >cases/{problem}/1.ans")
