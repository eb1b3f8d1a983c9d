//! Whatever is reused, resumed or merged gives the result of a cold, whole run, or is refused.

use cantor_judge::random::Random;
use serde_json::Value;

use crate::common::{puzzles::with_pancakes, *};

const IN_C: &str = "#include <stdio.h>\n#include \"add.h\"\n#if __has_include(\"debug.h\")\n#include \"debug.h\"\n#endif
#ifndef EXTRA\n#define EXTRA 0\n#endif
int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + SLIP + EXTRA); }";
const IN_PYTHON: &str = "import slip\nprint(sum(map(int, input().split())) + slip.SLIP)";

/// A workspace with a solution in C and one in Python, and the command that judges them.
struct Model {
    folder: Folder,
    solutions: [&'static str; 2],
    flags: &'static str,
}

impl Model {
    fn new() -> Self {
        let folder = Folder::with_sum("");
        folder.write("cases/sum/2.in", "2 2\n").write("cases/sum/2.ans", "4\n");
        folder.write("a.c", IN_C).write("lib/add.h", "#define SLIP 0\n");
        folder.write("b.py", IN_PYTHON).write("slip.py", "SLIP = 0");
        Self { folder, solutions: ["a.c", "b.py"], flags: "" }
    }

    /// Each edit makes things right or wrong, and most keep the file's size.
    fn edit(&mut self, kind: usize, slip: usize) {
        let toggle = |path: &str, text: &str| match slip {
            0 => _ = std::fs::remove_file(self.folder.path(path)),
            _ => _ = self.folder.write(path, text),
        };
        match kind {
            0 => _ = self.folder.write("a.c", IN_C.replace("EXTRA 0", &format!("EXTRA {slip}"))),
            1 => _ = self.folder.write("lib/add.h", format!("#define SLIP {slip}\n")),
            2 => toggle("add.h", "#define SLIP 1\n"),
            3 => toggle("debug.h", "#undef EXTRA\n#define EXTRA 1\n"),
            4 => _ = self.folder.write("slip.py", format!("SLIP = {slip}")),
            5 => toggle("slip/__init__.py", "SLIP = 1"),
            6 => self.flags = ["", "-D EXTRA=1"][slip],
            7 => _ = self.folder.write("cases/sum/1.in", format!("1 {}\n", 2 + slip)),
            8 => _ = self.folder.write("cases/sum/2.ans", format!("{}\n", 4 + slip)),
            9 => _ = self.folder.write("problems/sum/problem.yaml", ["", "output_limit: 1B"][slip]),
            _ => self.solutions.reverse(),
        }
    }

    fn command(&self, more: &str) -> String {
        format!("run sum {} -I lib {} {more}", self.solutions.join(" "), self.flags)
    }

    fn cold(&self) -> Vec<String> {
        let cache = tempfile::tempdir().unwrap();
        let mut command = self.folder.command(&self.command("--json -"));
        verdicts(&Ran::from(command.env("JUDGE_CACHE_DIR", cache.path()).output().unwrap()).json())
    }
}

fn verdicts(record: &Value) -> Vec<String> {
    let results = record["results"].as_array().unwrap().iter();
    let mut rows: Vec<String> = results
        .map(|row| format!("{} {} {}", row["solution"], row["case"], row["verdict"]))
        .collect();
    rows.sort();
    rows
}

#[test]
fn after_any_edit_a_cached_or_sharded_result_is_that_of_a_cold_run() {
    needs!("gcc", "python3");
    let (mut model, mut random) = (Model::new(), Random::new(10));
    let mut kinds = Vec::from_iter(0..=10);
    random.shuffle(&mut kinds);
    let (mut reused, mut merged, mut refused) = (0, 0, 0);
    for (kind, slip) in kinds.into_iter().flat_map(|kind| [(kind, 1), (kind, 0)]) {
        model.folder.judge(&model.command("--shard 1/2 --json first.json"));
        model.edit(kind, slip);
        // Now and then a second edit comes on top.
        if slip == 0 && random.below(3) == 0 {
            model.edit(10, 0);
        }
        let (cold, step) = (model.cold(), format!("edit {kind}, slip {slip}"));
        let changed = model.folder.judge(&model.command("--changed --json -")).json();
        assert_eq!(verdicts(&changed), cold, "{step}");
        reused += changed["results"].to_string().matches("\"reused\":true").count();
        model.folder.judge(&model.command("--shard 2/2 --json second.json"));
        match model.folder.judge("report first.json second.json --json -") {
            Ran { status: 2, .. } => refused += 1,
            ran => {
                assert_eq!(verdicts(&ran.json()), cold, "{step}");
                merged += 1;
            }
        }
    }
    assert!(reused >= 22 && merged == 2 && refused == 20, "{reused} {merged} {refused}");
}

#[test]
fn a_proof_starts_again_when_an_import_has_changed() {
    needs!("python3");
    let mut folder = with_pancakes("");
    let cache = folder.path("cache");
    folder.set("JUDGE_CACHE_DIR", cache);
    let solution = "import lib, time\ns = list(input())\ntime.sleep(lib.PAUSE)\nfor n in (5, 4, 3, 2):\n  for k in (s.index(str(n)) + 1, n):\n    s[:k] = s[:k][::-1]\n    print(k if k > 1 else '', end='')\nprint()";
    folder.write("a.py", solution).write("lib.py", "PAUSE = 0.05");
    let child = folder.command("verify flip a.py -j 1").spawn().unwrap();
    wait_until("there is a bookmark", || folder.cached_notes() > 0);
    signal(&child, rustix::process::Signal::INT);
    Ran::from(child.wait_with_output().unwrap()).exits(130).says("to go on");
    let ran = folder
        .write("lib.py", "PAUSE = 0.00")
        .judge("verify flip a.py")
        .exits(0)
        .says("Proof complete");
    assert!(!ran.stdout.contains("resumed"));
}

#[test]
fn a_merge_counts_the_runs() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("cases/sum/2.in", "2 2\n").write("cases/sum/2.ans", "4\n").write("a.c", SUM_C);
    folder.judge("run sum a.c --shard 1/2 --json 1.json").exits(0);
    folder.write("2.json", folder.read("1.json").replace("\"1/2\"", "\"2/2\""));
    folder.judge("report 1.json 2.json").exits(2).says("only 1 of the 2 cases");
}

#[test]
fn nothing_false_is_said_about_the_hashes_of_the_first_release() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("problems/sum/problem.yaml", "time_limit: 200ms");
    for case in 1..=3 {
        folder.write(&format!("cases/sum/{case}.in"), format!("{case} 2\n"));
        folder.write(&format!("cases/sum/{case}.ans"), format!("{}\n", case + 2));
    }
    folder.write("good.py", "print(sum(map(int,input().split())))\n");
    folder.write("old.json", include_str!("../saved/failures.json"));
    let ran = folder
        .judge("run sum good.py --time-scale 20 --against old.json")
        .exits(0)
        .says("cannot be told");
    assert!(
        !ran.text().contains("have changed") && !ran.text().contains("not compared"),
        "{}",
        ran.text()
    );
}

#[test]
fn only_a_pass_is_reused_and_bench_reuses_nothing() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("cases/sum/2.in", "2 2\n").write("cases/sum/2.ans", "5\n").write("a.c", SUM_C);
    let reused = |arguments: &str| {
        folder.judge(&format!("{arguments} --json -")).stdout.matches("\"reused\":true").count()
    };
    assert_eq!(
        [reused("sum a.c --changed"), reused("sum a.c"), reused("sum a.c --changed")],
        [0, 0, 1]
    );
    folder.judge("sum a.c --changed").exits(1).says("1 reused");
    assert_eq!(
        [reused("sum a.c --changed --time-limit 1s"), reused("bench sum a.c --case 1 --time 50ms")],
        [0, 0]
    );
}
