"""`judge run`: its speed against doing the same by hand, and the accuracy of its readings."""

import json
import statistics
import time
from pathlib import Path

from .tools import (
    SUM,
    Job,
    Options,
    build,
    duration,
    heading,
    large_output,
    medians,
    repacked,
    row,
    shell,
    times_heading,
    tiny_cases,
    versus,
    write,
)

SUM_C = '#include <stdio.h>\nint main(){long a,b;scanf("%ld%ld",&a,&b);printf("%ld\\n",a+b);}\n'
# It fails on purpose, so that the record keeps its stderr.
SELF_MEASURING = """#include <stdio.h>
#include <time.h>
volatile char a[(MIB<<20)+1];int main(){for(long i=0;i<sizeof a;i+=4096)a[i]=1;
while(clock()<MS*1000);char line[99];int kib;FILE*status=fopen("/proc/self/status","r");
while(fgets(line,99,status))sscanf(line,"VmHWM: %d",&kib);
fprintf(stderr,"%d %f",kib,clock()/1000.0);return 1;}"""
# Its stdin lists programs, each with an input. Two processes start them, and check nothing.
SPAWN_LOOP = """#include <cstdio>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
char w[20000][256];int main(){int n=0;while(n<20000&&scanf("%255s",w[n])==1)n++;
int other=fork();for(int i=other?0:2;i<n;i+=4){int child=vfork();if(!child){
dup2(open(w[i+1],O_RDONLY),0);dup2(open("/dev/null",O_WRONLY),1);execl(w[i],w[i],NULL);_exit(1);}
waitpid(child,0,0);}if(other)wait(0);}"""


def spawn_loop(runs: list[tuple[str, str]]) -> Job:
    build("loop", SPAWN_LOOP)
    write("runs", "".join(f"{program} {stdin}\n" for program, stdin in runs))
    return Job("./loop", "runs")


def edit(path: str, source: str) -> None:
    write(path, f"{source}//{time.time()}\n")


def many_tiny_cases(options: Options) -> None:
    count, runs = options.scaled(1000), options.scaled(7)
    build("plain", SUM, "")
    build("static", SUM)
    tiny_cases("many", count)
    work, ours = f"{count:,} tiny cases, 2 jobs", Job("judge run many plain.cpp -j 2")
    times_heading()
    for kind in ("plain", "static"):
        loop = spawn_loop([(f"./{kind}", f"cases/many/{case}.in") for case in range(count)])
        versus(work, ours, f"spawn loop, {kind} build", loop, runs)
    if options.toster:
        peer = Job(f"{options.toster} --io cases/many plain")
        versus(work, ours, "toster, plain build", peer, runs)


def edit_to_verdict(options: Options) -> None:
    tiny_cases("single", 1)
    edited = Job("judge run single a.cpp", prepare=lambda: edit("a.cpp", SUM))
    times_heading()
    versus("Edit, then a verdict", edited, "`g++ -O2`", Job("g++ -O2 a.cpp"), options.scaled(3))
    unchanged, bare = Job("judge run single a.cpp"), Job("./a.out", "cases/single/0.in")
    versus("One case, nothing changed", unchanged, "the program alone", bare, options.scaled(99))


def long_output(options: Options) -> None:
    megabytes = options.scaled(50)
    large_output("long", megabytes)
    by_hand = Job(
        "sh -c './lines <cases/long/1.in >printed; cmp printed cases/long/1.ans'",
        prepare=lambda: shell("rm -f printed"),
    )
    ours = Job("judge run long lines.cpp")
    ours.run()
    work = f"{megabytes} MB of output ({ours.wall_and_peak()[1]:.1f} MiB)"
    times_heading()
    versus(work, ours, "redirect and `cmp`", by_hand, options.scaled(9))


def one_changed(options: Options) -> None:
    count = options.scaled(500)
    for number in range(count):
        tiny_cases(f"p{number}", 20)
        write(f"problems/p{number}/solutions/a.c", f"{SUM_C}int problem={number};\n")
    changed, alone = (
        Job(command, prepare=lambda: edit("problems/p0/solutions/a.c", SUM_C))
        for command in ("judge run --changed -q -j 2", "judge run p0 -q -j 2")
    )
    ours, theirs = medians(changed, alone, options.scaled(5))
    heading("Work", "Wall time", "That solution alone", "More by")
    work = f"`--changed`, {count} problems of 20 cases, one edit"
    row(work, duration(ours), duration(theirs), duration(ours - theirs))


def whole_class(options: Options) -> None:
    people, problems = options.scaled(100), ["pa", "pb", "pc", "pd"]
    write("sum.c", SUM_C)
    shell("gcc -O2 -w -static -s sum.c -o sum")
    runs = []
    for problem in problems:
        tiny_cases(problem, 20)
        for person in range(people):
            # Each source is built apart, though all give the same program.
            write(f"class/{person}/{problem}.c", f"{SUM_C}// {person} {problem}\n")
            program = repacked("sum", f"{problem}-{person}")
            runs += [(program, f"cases/{problem}/{case}.in") for case in range(20)]
    ours = Job("judge run 'p[a-d]' class -j 2")
    times_heading()
    work = f"{people} people, 4 problems of 20 cases"
    versus(work, ours, "spawn loop", spawn_loop(runs), options.scaled(2))


def accuracy(options: Options) -> None:
    tiny_cases("single", 1)
    heading("The program", "CPU time over its own reading", "Memory over its own reading")
    for mib, ms in ((0, 100), (50, 100)):
        write("own.c", f"#define MIB {mib}\n#define MS {ms}\n{SELF_MEASURING}")
        gaps = []
        for _ in range(options.scaled(7)):
            Job("judge run single own.c --json own.json", status=1).run()
            result = json.loads(Path("own.json").read_text())["results"][0]
            own_kib, own_ms = map(float, result["detail"]["stderr"].split())
            gaps.append((result["cpu_ms"] - own_ms, (result["memory_kib"] - own_kib) / 1024))
        cpu, memory = (statistics.median(gap) for gap in zip(*gaps))
        row(f"Touches {mib} MiB, runs for {ms} ms", f"{cpu:+.2f} ms", f"{memory:+.2f} MiB")
