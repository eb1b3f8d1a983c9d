#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, and prints them as Markdown tables.

Every ratio compares commands that ran turn and turn about. Needs Linux, g++ and GNU time.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

JUDGE = os.path.abspath(shutil.which(os.environ.get("JUDGE", "judge")) or "target/release/judge")
SUM = "#include <bits/stdc++.h>\nint main(){long a,b;std::cin>>a>>b;std::cout<<a+b<<'\\n';}\n"
COPY = (
    "#include <unistd.h>\nchar b[65536];int main(){for(long n;(n=read(0,b,65536))>0;)write(1,b,n);}"
)
LINES = """#include <cstdio>
int main(){long n;scanf("%ld",&n);static char b[1000000];
for(int i=0;i<1000000;i++)b[i]=i%10==9?10:48+i%7;while(n--)fwrite(b,1,1000000,stdout);}"""
# It fails on purpose, so that the record keeps its stderr.
SELF_MEASURING = """#include <stdio.h>
#include <time.h>
volatile char a[(MIB<<20)+1];int main(){for(long i=0;i<sizeof a;i+=4096)a[i]=1;
while(clock()<MS*1000);char line[99];int kib;FILE*status=fopen("/proc/self/status","r");
while(fgets(line,99,status))sscanf(line,"VmHWM: %d",&kib);
fprintf(stderr,"%d %f",kib,clock()/1000.0);return 1;}"""
# Arguments: a program, its input, and how often each of two processes starts it.
SPAWN_LOOP = """#include <cstdlib>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int,char**v){int other=fork();for(int n=atoi(v[3]);n--;){int child=vfork();if(!child){
dup2(open(v[2],O_RDONLY),0);dup2(open("/dev/null",O_WRONLY),1);execl(v[1],v[1],NULL);_exit(1);}
waitpid(child,0,0);}if(other)wait(0);}"""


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
        words = [*wrapper, *(JUDGE if word == "judge" else word for word in self.command.split())]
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

    def peak_mib(self) -> float:
        """Of the largest process in the command."""
        self.run(("time", "-f", "%M", "-o", "peak"))
        return int(Path("peak").read_text().split()[-1]) / 1024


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
    return f"{ms / 1000:.3g} s" if ms >= 999.5 else f"{ms:.3g} ms"


def versus(work: str, ours: Job, name: str, theirs: Job, runs: int, cpu: bool = False) -> None:
    samples = [(ours.run()[cpu], theirs.run()[cpu]) for _ in range(runs + 1)][1:]
    mine, other = (statistics.median(side) for side in zip(*samples))
    row(work, duration(mine), name, duration(other), f"{other / mine:.3g}×")


def tiny_cases(problem: str, count: int) -> None:
    for case in range(count):
        write(f"cases/{problem}/{case}.in", f"{case} 7\n")
        write(f"cases/{problem}/{case}.out", f"{case + 7}\n")


def large_output(problem: str, megabytes: int) -> None:
    write(f"problems/{problem}/problem.yaml", "output_limit: 1GiB\ntime_limit: 20s\n")
    write(f"cases/{problem}/1.in", f"{megabytes}\n")
    shell(f"./lines <cases/{problem}/1.in >cases/{problem}/1.ans")


def solvers(forward_bfs: str, reverse_table: str, relabelled_table: str) -> None:
    flags = "-Copt-level=3 -Ccodegen-units=1 -Ctarget-feature=+crt-static -Crelocation-model=static"
    heading("Solver and input", "CPU time", "Against", "Its CPU time", "Speed-up")
    for solver, stdin, name, rival in [
        ("poj1077/forward_bfs", "depth-31", "depth 31", forward_bfs),
        ("poj1077/ida_star", "depth-31", "depth 31", forward_bfs),
        ("hdu1043/reverse_table", "boards-10000", "10,000 boards", reverse_table),
        ("hdu1043/reverse_table", "every-board", "all 362,880 boards", reverse_table),
        ("hdu1430/relabelled_table", "pairs-10000", "10,000 queries", relabelled_table),
    ]:
        source = f"problems/{solver.replace('/', '/solutions/')}.rs"
        shell(f"rustc --edition=2021 {flags} -Cstrip=symbols bundled/{source} -o solver")
        ours, theirs = Job(repacked("solver", "ours"), stdin), Job(repacked(rival, "rival"), stdin)
        work = f"`{Path(source).name}`, {name} ({ours.peak_mib():.1f} MiB)"
        versus(work, ours, f"`{Path(rival).name}`", theirs, 100, cpu=True)


def harness(reverse_table: str | None, toster: str | None) -> None:
    build("plain", SUM, "")
    build("static", SUM)
    build("loop", SPAWN_LOOP)
    tiny_cases("thousand", 1000)
    tiny_cases("single", 1)
    large_output("fifty", 50)
    heading("Work", "Wall time", "Against", "Its wall time", "Speed-up")
    thousand, single = Job("judge run thousand plain.cpp -j 2"), Job("judge run single plain.cpp")
    for kind in ("plain", "static"):
        loop = Job(f"./loop ./{kind} cases/single/0.in 500")
        versus("1,000 tiny cases, 2 jobs", thousand, f"spawn loop, {kind} build", loop, 15)
    if toster:
        peer = Job(f"{toster} --io cases/thousand plain")
        versus("1,000 tiny cases, 2 jobs", thousand, "toster, plain build", peer, 9)
        peer = Job(f"{toster} --io cases/single static")
        versus("One case, nothing changed", single, "toster, static build", peer, 300)
    edited = Job(
        "judge run single edit.cpp", prepare=lambda: write("edit.cpp", f"{SUM}//{time.time()}")
    )
    versus("Edit, then a verdict", edited, "`g++ -O2`", Job("g++ -O2 edit.cpp"), 9)
    write("cmp.sh", "./lines <cases/fifty/1.in >printed; cmp printed cases/fifty/1.ans")
    large = Job("judge run fifty lines.cpp")
    large.run()
    work = f"50 MB of output ({large.peak_mib():.1f} MiB)"
    versus(
        work,
        large,
        "redirect and `cmp`",
        Job("sh cmp.sh", prepare=lambda: shell("rm -f printed")),
        15,
    )
    if reverse_table:
        shell(f"{reverse_table} <every-board >every-answer")
        rival = (f"`{Path(reverse_table).name}`, all boards", Job(reverse_table, "every-board"))
        for command in (
            "check hdu1043 every-board every-answer",
            "verify hdu1043 reverse_table",
            "verify hdu1430 relabelled_table",
        ):
            versus(f"`{command}`", Job(f"judge {command}"), *rival, 15)
    # The loop gives each of its runs one board of the average cost, and the proof gives them all.
    shell(
        "$J bundle poj1077/ida_star.rs >one.rs 2>/dev/null; $J gen poj1077 --depth 16 --seed 1 >board"
    )
    shell(
        "rustc -Awarnings -O --edition=2021 -Ctarget-feature=+crt-static -Crelocation-model=static one.rs"
    )
    proof = Job("judge verify poj1077 ida_star -j 2 --shard 1/40")
    versus(
        "`verify poj1077 ida_star`, 9,072 boards",
        proof,
        "spawn loop",
        Job(f"./loop {repacked('one', 'ours')} board 4536"),
        5,
    )


def accuracy() -> None:
    tiny_cases("single", 1)
    heading("The program", "CPU time over its own reading", "Memory over its own reading")
    for mib, ms in ((0, 0), (0, 100), (50, 100)):
        write("own.c", f"#define MIB {mib}\n#define MS {ms}\n{SELF_MEASURING}")
        gaps = []
        for _ in range(15):
            Job("judge run single own.c --json own.json", status=1).run()
            result = json.loads(Path("own.json").read_text())["results"][0]
            own_kib, own_ms = map(float, result["detail"]["stderr"].split())
            gaps.append((result["cpu_ms"] - own_ms, (result["memory_kib"] - own_kib) / 1024))
        cpu, memory = (statistics.median(gap) for gap in zip(*gaps))
        row(f"Touches {mib} MiB, runs for {ms} ms", f"{cpu:+.2f} ms", f"{memory:+.2f} MiB")


def commands() -> None:
    write("plain.cpp", SUM)
    shell(
        "$J bundle hdu1043/reverse_table.rs >table.rs 2>/dev/null; rustc -Awarnings -O --edition=2021 table.rs"
    )
    write("solved", "1 2 3 4 5 6 7 8 x\n")
    sizes = {"small": 1, "large": 10_000, "tenfold": 100_000}
    for name, size in sizes.items():
        queries = 1 if size == 1 else size * 10
        tiny_cases(name, size)
        large_output(f"{name}-output", max(1, size // 200))
        write(f"{name}.moves", "lr" * (queries // 2) + "\n")
        shell(
            f"$J gen hdu1043 --queries {queries} --seed 5 >{name}.in; ./table <{name}.in >{name}.txt"
        )
        write(f"cases/hdu1043/{name}.in", Path(f"{name}.in").read_text())
        for problem in range(max(1, size // 500)):
            write(f"{name}/problems/p{problem}/solutions/a.cpp", COPY)
            write(f"{name}/cases/p{problem}/1.in", "1\n")
            write(f"{name}/cases/p{problem}/1.ans", "1\n")

    def fresh() -> None:
        shell("rm -rf fresh; mkdir -p fresh/cases")

    os.sync()  # Or writing those files out would slow the first rows.
    heading("Command", "Small", "Large", "Ten times that")
    for work, command in [
        ("`run`: 1, 10,000, 100,000 cases", "judge run NAME plain.cpp --json NAME.json"),
        ("`run --case` among them", "judge run NAME plain.cpp --case 0"),
        ("`list` of them", "judge list NAME"),
        ("`import` of them", "env -C fresh judge import ../cases/NAME"),
        ("`report` of them", "judge report NAME.json"),
        ("`report --json`", "judge report NAME.json --json -"),
        ("`report --junit`", "judge report NAME.json --junit -"),
        ("`report --html`", "judge report NAME.json --html -"),
        ("`report --markdown`", "judge report NAME.json --markdown -"),
        ("`run`: 1, 20, 200 problems", "env -C NAME judge"),
        ("`list` of them", "env -C NAME judge list"),
        ("`run`: 1, 50, 500 MB of output", "judge run NAME-output lines.cpp"),
        ("`gen`: 1, 100,000, 1,000,000 queries", "judge gen hdu1043 --queries QUERIES --seed 6"),
        ("`add` of as many", "env -C fresh judge add hdu1043 ../NAME.in"),
        ("`run` of as many", "judge run hdu1043 reverse_table --case NAME"),
        ("`check` of as many", "judge check hdu1043 NAME.in NAME.txt"),
        ("`check`: as many moves in one answer", "judge check poj1077 solved NAME.moves"),
    ]:
        cells = []
        for name, size in sizes.items():
            text = command.replace("NAME", name).replace(
                "QUERIES", str(1 if size == 1 else size * 10)
            )
            job = Job(text, prepare=fresh if "fresh" in text else lambda: None)
            is_slow = job.run()[0] > 1000
            wall = statistics.median(job.run()[0] for _ in range(1 if is_slow else 9))
            cells.append(f"{duration(wall)}, {job.peak_mib():.0f} MiB")
        row(work, *cells)
    shell("mkdir -p empty/cases")
    heading("Command", "Wall time and memory")
    for command in (
        "--version",
        "run",
        "bundle hdu1043/reverse_table.rs",
        "stress hdu1043 reverse_table --time 1s",
        "verify hdu3567 relabelled_tables --shard 1/20",
        "bench hdu1043",
    ):
        job = Job(f"env -C empty judge {command}")
        peak = job.peak_mib() if job.run() else 0
        row(f"`judge {command}`", f"{duration(job.run()[0])}, {peak:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=["solvers", "harness", "commands"])
    for rival, problem in [
        ("forward-bfs", "poj1077"),
        ("reverse-table", "hdu1043"),
        ("relabelled-table", "hdu1430"),
    ]:
        parser.add_argument(
            f"--{rival}", type=os.path.abspath, help=f"a built {problem} solution to compare with"
        )
    parser.add_argument("--toster", type=os.path.abspath, help="the toster binary")
    given = parser.parse_args()
    if "solvers" in given.tables and not (
        given.forward_bfs and given.reverse_table and given.relabelled_table
    ):
        parser.error("the solvers table needs all three programs to compare with")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["JUDGE_CACHE_DIR"] = f"{folder}/cache"
        shell(
            "mkdir cases; $J init bundled >/dev/null; $J gen poj1077 --depth 31 --seed 1 >depth-31"
        )
        shell(
            "$J gen hdu1043 --queries 10000 >boards-10000 2>/dev/null; $J gen hdu1430 --queries 10000 >pairs-10000 2>/dev/null"
        )
        write(
            "every-board",
            "".join(" ".join(board) + "\n" for board in itertools.permutations("12345678x")),
        )
        build("lines", LINES)
        if "solvers" in given.tables:
            solvers(given.forward_bfs, given.reverse_table, given.relabelled_table)
        if "harness" in given.tables:
            harness(given.reverse_table, given.toster)
            accuracy()
        if "commands" in given.tables:
            commands()


if __name__ == "__main__":
    main()
