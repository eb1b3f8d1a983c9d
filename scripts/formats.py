#!/usr/bin/env python3
"""Measures written and guessed input formats on real contest data.

  formats.py JUDGE atcoder DATA       DATA is test_data/ from kyuridenamida/atcoder-tools
  formats.py JUDGE prepare DATA WORK  DATA is a checkout of codeflaws/codeflaws; needs gcc
  formats.py JUDGE written WORK       Stress with the formats of formats.txt
  formats.py JUDGE guessed WORK       Stress with nothing but the three samples

A hash of its name puts each problem in the tuning part or in the held-out part.
"""

import argparse
import difflib
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

SAMPLES = 3
# Codeforces does not mind how an answer is spaced.
TOKENS = ["--checker", "tokens"]
Test = tuple[bytes, bytes]
# What happened to one problem: the figures that it counts for, and a line to show.
Result = tuple[list[str], str]


def digest(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()


def chosen(paths: Sequence[Path], part: str) -> list[Path]:
    """The problems of one part, in an order that makes any first few a fair sample."""
    inside = [path for path in paths if digest(path.name)[0] % 2 == (part == "held-out")]
    return sorted(inside, key=lambda path: digest(path.name)[1:])


def run(command: Sequence[str | Path], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, capture_output=True, errors="replace", timeout=120, check=False
    )


# Choosing the programs


def portable(source: Path) -> bytes:
    """Codeforces ran on Windows, where `%I64d` is what `%lld` is here."""
    return re.sub(rb"(%\d*)I64", rb"\1ll", source.read_bytes())


def passes(source: Path, tests: Sequence[Test]) -> int:
    """How many of the first tests a C program passes, one after another."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.c").write_bytes(portable(source))
        if run(["gcc", "-O2", "-w", "a.c", "-o", "a", "-lm"], Path(folder)).returncode:
            return 0
        # The limits keep a program that never stops printing from filling the memory or the disk.
        command = ["sh", "-c", "ulimit -t 1; ulimit -f 4096; ulimit -v 1048576; exec ./a >out"]
        for number, (given, answer) in enumerate(tests):
            done = subprocess.run(
                command, cwd=folder, input=given, capture_output=True, check=False
            )
            if done.returncode or Path(folder, "out").read_bytes().split() != answer.split():
                return number
    return len(tests)


def full_tests(pair: Path) -> list[Test]:
    """The tests that Codeforces shows whole. There are none if a sample is cut short."""
    tests = []
    for number in range(1, len(list(pair.glob("heldout-input-pos*"))) + 1):
        files = [pair / f"heldout-{side}-pos{number}" for side in ("input", "output")]
        test = [file.read_bytes().strip() if file.exists() else b"..." for file in files]
        if not any(text.endswith(b"...") and (len(text) > 200 or text == b"...") for text in test):
            tests.append((test[0] + b"\n", test[1] + b"\n"))
        elif number <= SAMPLES:
            return []
    return tests


def prepare(pairs: dict[str, list[Path]], folder: Path) -> Result:
    """Stores a problem's samples, two right programs, and a wrong one that passes the samples."""
    tests = max((full_tests(pair) for pair in pairs[folder.name]), key=len)
    own = pairs[folder.name]
    wrongs, rights = (
        [path for pair in own for path in pair.glob(f"*-{pair.name.split('-')[place]}.c")]
        for place in (3, 4)
    )
    passed = partial(passes, tests=tests)
    right = next((path for path in rights if passed(path) == len(tests)), None)
    if right is None or len(tests) <= SAMPLES:
        return [], "no right program or too few tests"
    # The data names no authors, so a program that is mostly other text stands for another's.
    words = partial(re.findall, rb"\w+|\S")
    unlike = (
        path
        for path in rights
        if difflib.SequenceMatcher(
            None, words(path.read_bytes()), words(right.read_bytes())
        ).ratio()
        < 0.7
    )
    other = next((path for path in unlike if passed(path) == len(tests)), None)
    wrong = other and next((path for path in wrongs if SAMPLES <= passed(path) < len(tests)), None)
    if other is None or wrong is None:
        return [], "no second right program, or no wrong one that passes the samples"
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in [("wrong.c", wrong), ("right.c", right), ("other.c", other)]:
        (folder / name).write_bytes(portable(source))
    for number, (given, answer) in enumerate(tests[:SAMPLES], 1):
        (folder / f"{number}.in").write_bytes(given)
        (folder / f"{number}.out").write_bytes(answer)
    return ["prepared"], wrong.parent.name


# Stress


def stress(judge: str, folder: Path, source: str, written: str | None) -> tuple[str, str | None]:
    """The format that was used, and an input on which `source` differs from right.c."""
    command = [judge, "stress", source, "right.c", "--time", "1s", "--seed", "1", "-j", "1"]
    command += ["--shrink-time", "2s", "--json", "-", *TOKENS]
    command += ["--input", written] if written else []
    done = run(command, folder)
    if done.returncode > 1:
        return " ".join(done.stderr.split())[-200:], None
    record = json.loads(done.stdout)
    return record["input_format"], (record["counterexample"] or {}).get("input")


def rights_agree(judge: str, folder: Path, given: str) -> bool:
    """Whether other.c passes on this input, with the answer of right.c."""
    for case in [*folder.rglob("*.in"), *folder.rglob("*.out"), *folder.rglob("*.ans")]:
        case.unlink()
    (folder / "given.txt").write_text(given)
    added = run([judge, "add", "other.c", "given.txt", "--reference", "right.c"], folder)
    return added.returncode == 0 and run([judge, "other.c", *TOKENS], folder).returncode == 0


def hunt(judge: str, formats: dict[str, str], problem: Path) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(problem, Path(scratch, problem.name)))
        text, bug = stress(judge, folder, "wrong.c", formats.get(problem.name))
        _, alarm = stress(judge, folder, "other.c", formats.get(problem.name))
        figures = {
            "found": bug is not None and rights_agree(judge, folder, bug),
            "right programs differ": alarm is not None,
        }
    inputs = [given and given[:60] for given in (bug, alarm)]
    return [figure for figure, counts in figures.items() if counts], f"{text}\t{inputs}"


def written_formats() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith("#"))


# Shapes

VALUES = r"""(?:\[(?:\\.|[^]])*]|"(?:\\.|[^"])*"|(?:min|max|len)\((?:[^()]|\(\w+\))*\)|[^\s;()])+"""
ITEM = re.compile(rf'"(?:\\.|[^"])*"|\b(\w+)(\[[^]]*])?=(?!=)({VALUES})')
ANY_INTEGER = "-9e18..9e18"


def shape_of(guess: str) -> str:
    """A guess with its lines, counts and fixed words, and with only the type of each value."""
    guess = re.sub(r"; (\w+!=\w+|\w+%2==\d|sum\(\w+\)<=\w+)| (distinct|sorted)\b", "", guess)
    guess = re.sub(r" (connected|simple)\b", "", guess)

    def loosen(item: re.Match[str]) -> str:
        name, count, values = item.groups(default="")
        if not name:
            return item[0]
        is_word = re.match(r'["[]|[A-Za-z]+(\||$)|-?\d+\.\d', values)
        first = " " if " " in values else "!"
        return f"{name}{count}=" + (f"[{first}-~]{{1,1e6}}" if is_word else ANY_INTEGER)

    shape = ITEM.sub(loosen, guess)
    edge = f"from={ANY_INTEGER} to={ANY_INTEGER}"
    shape = re.sub(r"tree\((\w+)\)([^;)]*)", rf"(\1-1)*({edge}\2)", shape)
    shape = re.sub(r"graph\(\w+,([^)]+)\)([^;)]*)", rf"(\1)*({edge}\2)", shape)
    shape = re.sub(r"([(\[][01]\.\.)\w+", r"\g<1>1e6", shape)
    for count in re.findall(r"\[[^]]*]=|\w+\*\(|\([^()]*\)\*\(", shape):
        for name in re.findall(r"\b[a-z]\w*", count):
            shape = re.sub(rf"\b{name}={ANY_INTEGER}", f"{name}=0..1e6", shape)
    return shape


def samples(problem: Path) -> list[Path]:
    return sorted(problem.glob("ex_*.txt"), key=lambda path: (path.stat().st_size, path.name))


def read_longest(judge: str, problem: Path) -> Result:
    """Guesses from all samples but the longest, and tries the guess on that one."""
    *others, longest = samples(problem)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "a.c").write_text("int main() {}\n")
        (folder / "answer.txt").write_text("0\n")
        for number, sample in enumerate(others):
            shutil.copy(sample, folder / f"{number}.in")
            shutil.copy(folder / "answer.txt", folder / f"{number}.out")
        printed = run([judge, "gen", "a.c", "--seed", "1"], folder).stderr
        found = re.search(r"^guessed --input (.*)", printed, re.MULTILINE)
        if not found:
            return ["no guess"], " ".join(printed.split())[:200]
        guess = shlex.split(found[1])[0]
        figures = []
        for figure, text in [("its shape reads it", shape_of(guess)), ("it accepts it", guess)]:
            (folder / "problem.yaml").write_text(f"input: {json.dumps(text)}\n")
            if (
                run([judge, "add", "a.c", longest, "--answer", "answer.txt"], folder).returncode
                == 0
            ):
                figures.append(figure)
                (folder / "problem.yaml").unlink()
                for case in folder.rglob(f"{longest.stem}.*"):
                    case.unlink()
    return figures, guess


def report(work: Callable[[Path], Result], problems: Sequence[Path], jobs: int) -> None:
    figures: Counter[str] = Counter()
    with ThreadPoolExecutor(jobs) as pool:
        for problem, (counted, line) in zip(problems, pool.map(work, problems), strict=True):
            print(f"{problem.name}\t{', '.join(counted) or '-'}\t{line}", flush=True)
            figures.update(counted)
    for figure, count in sorted(figures.items()):
        print(f"{figure}: {count} of {len(problems)} ({count / len(problems):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("judge", type=os.path.abspath)
    parser.add_argument("job", choices=["atcoder", "prepare", "written", "guessed"])
    parser.add_argument("paths", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--part", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--first", type=int, help="measure only this many problems")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="problems at a time")
    args = parser.parse_args()
    data = args.paths[0]
    if args.job == "prepare":
        pairs = defaultdict(list)
        # Odd contests are kept for acceptance.
        for pair in sorted(data.glob("*-bug-*")):
            if int(pair.name.split("-")[0]) % 2 == 0:
                pairs[pair.name.split("-bug-")[0]].append(pair)
        problems = [args.paths[1] / name for name, found in pairs.items() if len(found) > 1]
        work = partial(prepare, pairs)
    elif args.job == "atcoder":
        problems = [problem for problem in data.iterdir() if len(samples(problem)) > 1]
        work = partial(read_longest, args.judge)
    else:
        formats = written_formats() if args.job == "written" else {}
        problems = [path for path in data.iterdir() if not formats or path.name in formats]
        work = partial(hunt, args.judge, formats)
    report(work, chosen(problems, args.part)[: args.first], args.jobs)


if __name__ == "__main__":
    main()
