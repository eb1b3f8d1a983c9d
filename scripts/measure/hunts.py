"""`stress` and `verify` against shell loops and fresh processes, and the speed of formats."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .tools import Job, Options, build, duration, heading, medians, row, shell, write

FRESH = "env JUDGE_NO_PARKING=1 "
BOARDS = 362_880
# The problem is the greatest sum of neighbouring values.
GENERATOR = """import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(5, 20)
print(n)
print(*(random.randint(-100, 100) for _ in range(n)))
"""
BRUTE_FORCE = """n = int(input())
a = list(map(int, input().split()))
print(max(sum(a[i:j + 1]) for j in range(n) for i in range(j + 1)))
"""
SOLUTION = """#include <iostream>
int main(){long n,a,sum=0,best=-1e18;std::cin>>n;
while(std::cin>>a){sum=std::max(sum,0L)+a;best=std::max(best,sum);}std::cout<<best<<'\\n';}"""
QUADRATIC = """#include <iostream>
int main(){long n,a[20],best=-1e18;std::cin>>n;for(int j=0;j<n;j++){std::cin>>a[j];
for(long i=j,sum=0;i>=0;i--)best=std::max(best,sum+=a[i]);}std::cout<<best<<'\\n';}"""
JAVA = """public class Main { public static void main(String[] args) {
java.util.Scanner in = new java.util.Scanner(System.in); long sum = 0, best = Long.MIN_VALUE;
for (int n = in.nextInt(); n > 0; n--) {
sum = Math.max(sum, 0) + in.nextLong(); best = Math.max(best, sum); }
System.out.println(best); } }"""
# Arguments: Python, the solution's command, and the inputs for each of the two loops.
SHELL_LOOPS = """for side in 1 2; do for seed in $(seq "$3"); do
  "$1" gen.py "$side$seed" >in$side; $2 <in$side >out$side; "$1" brute.py <in$side >ans$side
  cmp out$side ans$side
done & done; wait"""

# Does some work, and returns inputs a second.
Rate = Callable[[], float]


def hunt_rate(command: str) -> Rate:
    def rate() -> float:
        wall, _ = Job(f"{command} -j 2 --json hunt.json").run()
        checked: int = json.loads(Path("hunt.json").read_text())["checked"]
        return checked / wall * 1000

    return rate


def loops_rate(solution: str, each: int) -> Rate:
    write("loops.sh", SHELL_LOOPS)
    job = Job(f"bash loops.sh {sys.executable} '{solution}' {each}")
    return lambda: 2 * each / job.run()[0] * 1000


def stress_rate(arguments: str, options: Options, prefix: str = "") -> Rate:
    command = f"{prefix}judge stress {arguments}"
    Job(f"{command} --time 500ms").run()  # It builds.
    return hunt_rate(f"{command} --time {max(500, options.scaled(3000))}ms")


def compare(work: str, ours: Rate, name: str, theirs: Rate, runs: int) -> None:
    samples = [(ours(), theirs()) for _ in range(runs)]
    mine, other = (statistics.median(side) for side in zip(*samples))
    heading("Work, 2 jobs", "Inputs a second", "Against", "Its inputs a second", "Speed-up")
    row(work, f"{mine:,.0f}", name, f"{other:,.0f}", f"{mine / other:.3g}×")


def with_python_helpers(work: str, source: str, command: str, each: int, options: Options) -> None:
    write("gen.py", GENERATOR)
    write("brute.py", BRUTE_FORCE)
    ours = stress_rate(f"{source} brute.py --gen gen.py", options)
    loops = loops_rate(command, options.scaled(each))
    compare(work, ours, "two shell loops", loops, options.scaled(2))


def python_helpers(options: Options) -> None:
    build("a", SOLUTION, "")
    with_python_helpers("`stress`: C++, with Python helpers", "a.cpp", "./a", 40, options)


def java_solution(options: Options) -> None:
    write("Main.java", JAVA)
    shell("javac Main.java")
    with_python_helpers(
        "`stress`: Java, with Python helpers", "Main.java", "java Main", 10, options
    )


def declared_format(options: Options) -> None:
    write("a.cpp", SOLUTION)
    write("b.cpp", QUADRATIC)
    arguments = "a.cpp b.cpp --input 'n=1..20; a[n]=-1e9..1e9'"
    parked, fresh = (stress_rate(arguments, options, prefix) for prefix in ("", FRESH))
    work = "`stress`: two C++ programs and a format"
    compare(work, parked, "fresh processes", fresh, options.scaled(2))


def proof(solution: str, fresh_shards: int, options: Options) -> None:
    """The whole proof, against one of so many shards of it in fresh processes."""
    command = f"judge verify poj1077 {solution} --restart --shard 1/"
    Job(f"judge run poj1077 {solution}").run()  # It builds.
    parked = hunt_rate(f"{command}{round(1 / options.scale)}")()
    fresh = hunt_rate(f"{FRESH}{command}{max(fresh_shards, round(10 / options.scale))}")()
    heading("Work, 2 jobs", "Wall time", "Fresh processes, from one shard", "Speed-up")
    times = (duration(BOARDS / rate * 1000) for rate in (parked, fresh))
    row(f"`verify poj1077 {Path(solution).name}`", *times, f"{parked / fresh:.3g}×")


def table_proof(options: Options) -> None:
    if options.table_source:
        proof(options.table_source, 2000, options)
    else:
        print("Skipped: it needs --table-source.")


def ida_proof(options: Options) -> None:
    proof("ida_star", 20, options)


def write_new_format(line: str) -> None:
    """An approval is remembered, so each run gets a slightly wider range."""
    write("problems/checked/problem.yaml", f"input: '{line}+{time.time_ns() % 10**9}'\n")


def million_values(options: Options) -> None:
    write("nothing.c", "int main(){}")
    heading("Values", "`gen`", "`shuf`", "`run`, validating", "`run` without a format")
    for count in (options.scaled(1_000_000), options.scaled(10_000_000)):
        line = f"n=1..{count}; a[n]=1..1e9"
        for problem in ("checked", "plain"):
            write(f"cases/{problem}/1.ans", "")
            shell(f"$J gen --input '{line}' --size max --seed 1 >cases/{problem}/1.in")
        generate = Job(f"judge gen --input '{line}' --size max --seed 1")
        validate = Job("judge run checked nothing.c", prepare=partial(write_new_format, line))
        plain = Job("judge run plain nothing.c")
        times = (
            *medians(generate, Job(f"shuf -r -n {count} -i 1-1000000000"), options.scaled(3)),
            *medians(validate, plain, options.scaled(3)),
        )
        row(f"{count:,}", *map(duration, times))
