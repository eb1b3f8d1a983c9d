//! `judge stress` and `judge verify`: finding, shrinking and saving failures, and proofs.

use crate::common::{puzzles::*, *};
use serde_json::Value;

fn counterexample(record: &Value) -> &str {
    record["counterexample"]["input"].as_str().unwrap_or_else(|| panic!("{record:#}"))
}

#[test]
fn the_bundled_tables_are_right_on_every_state() {
    let folder = Folder::new();
    for (arguments, states) in [
        ("hdu1043 reverse_table", 362_880),
        ("hdu1043 reverse_table_plain", 362_880),
        ("hdu1430 relabelled_table", 80_640),
    ] {
        let record = folder.record(&format!("verify {arguments}"), 0);
        assert_eq!((&record["checked"], &record["complete"]), (&states.into(), &true.into()));
        assert!(record.get("counterexample").unwrap().is_null());
    }
    folder.judge("verify uva10181 ida_star").exits(2).says("too large to verify");
}

#[test]
fn stress_works_on_every_bundled_problem() {
    let folder = Folder::new();
    folder.write("mute.rs", "fn main() { println!(\"?\"); }");
    for problem in folder.judge("list --json").json()["problems"].as_array().unwrap() {
        let (id, solution) =
            (problem["id"].as_str().unwrap(), problem["solutions"][0]["name"].as_str().unwrap());
        let passed = folder.record(&format!("stress {id} {solution} --time 300ms --seed 1"), 0);
        assert!(passed["checked"].as_u64() > Some(0) && passed["seed"] == 1);
        assert_result(
            &folder.record(&format!("stress {id} mute.rs"), 1)["results"][0],
            "WA",
            "query 1",
        );
    }
}

#[test]
fn one_bad_board_is_found_and_saved_alone_whatever_it_does() {
    needs!("gcc");
    for (define, verdict) in [("WRONG_ON", "WA"), ("CRASH_ON", "RE"), ("HANG_ON", "TLE")] {
        let folder = Folder::new();
        folder.write("my.c", eight(&[&format!("{define} \"4x7615823\"")]));
        folder.judge("run hdu1043 my.c").exits(0);
        let record = folder.record("verify hdu1043 my.c --time-limit 1s --shrink-time 5m", 1);
        assert_eq!(
            (counterexample(&record), &record["complete"]),
            ("4 x 7 6 1 5 8 2 3\n", &false.into())
        );
        assert_eq!(
            folder.read(record["counterexample"]["path"].as_str().unwrap()),
            counterexample(&record)
        );
        assert_eq!(column(&record, "verdict"), [verdict]);
        folder.judge("run hdu1043 my.c --time-limit 1s").exits(1).says("case verify-");
    }
}

#[test]
fn a_failure_moves_to_the_shallowest_board() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("my.c", eight(&["WRONG_FROM_DEPTH 5"]));
    for problem in ["hdu1043", "poj1077"] {
        let record = folder.record(&format!("stress {problem} my.c --seed 3 --shrink-time 5m"), 1);
        assert_eq!(counterexample(&record).lines().count(), 1);
        assert_eq!(
            record["results"][0]["detail"]["replay"]["right_answer"].as_str().unwrap().len(),
            5
        );
    }
}

#[test]
fn leaked_state_keeps_two_queries_and_hints_survive_shrinking() {
    needs!("gcc");
    let folder = Folder::new();
    let record = folder.write("my.c", eight(&["STALE_FLAG"])).record("verify hdu1043 my.c", 1);
    assert_eq!(counterexample(&record), "2 1 3 4 5 6 7 8 x\n1 2 3 4 5 6 7 8 x\n");
    let record =
        folder.write("my.c", eight(&["BACKWARDS", "INVERTED"])).record("stress poj1077 my.c", 1);
    assert!(column(&record, "hint")[0].contains("backwards and its letters"), "{record:#}");
    let record = folder.write("my.c", magic(&["NO_RELABELLING"])).record("verify hdu1430 my.c", 1);
    assert!(
        column(&record, "hint")[0].contains("not relabelled")
            && counterexample(&record).lines().count() == 2
    );
}

#[test]
fn stress_never_makes_an_empty_input() {
    needs!("gcc");
    let folder = Folder::new();
    let keys = "goal: ab, permute: {A: ba}, queries: until_eof, typical_queries: 1";
    folder.write("problems/swap/problem.yaml", format!("checker: {{replay: {{{keys}}}}}"));
    let source = "#include <stdio.h>\nint main(){char s[3];int n=0;for(;scanf(\"%2s\",s)==1;n++)puts(*s=='a'?\"\":\"A\");return !n;}";
    folder.write("a.c", source).judge("stress swap a.c --time 500ms").exits(0);
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    needs!("gcc");
    // Without guards it can remember, in a file, that it has failed once.
    let mut folder = with_pancakes("if (!unlink(MARK)) return 1;");
    let source = format!("#define MARK {:?}\n{}", folder.path("mark"), folder.read("flip.c"));
    folder.set("JUDGE_PORTABLE", "1").write("flip.c", source).write("mark", "");
    let record = folder.judge("stress flip flip.c --json -").exits(1).says("flaky").json();
    assert!(record["counterexample"]["flaky"] == true && folder.list("cases/flip").len() == 1);
}

#[test]
fn an_interrupted_proof_goes_on_unless_the_source_has_changed() {
    needs!("gcc");
    let folder = with_pancakes("usleep(30000);");
    let interrupt = || {
        let bookmarks = || folder.cached_notes();
        let before = bookmarks();
        let child = folder
            .command("verify flip flip.c -j 1 --json -")
            .env("JUDGE_CACHE_DIR", folder.path("cache"))
            .spawn()
            .unwrap();
        wait_until("there is a bookmark", || bookmarks() > before);
        signal(&child, rustix::process::Signal::INT);
        Ran::from(child.wait_with_output().unwrap()).exits(130).json()
    };
    let partial = interrupt();
    assert!(partial["complete"] == false && partial["checked"].as_u64() < Some(120));
    let finish = || {
        Ran::from(
            folder
                .command("verify flip flip.c -j 8")
                .env("JUDGE_CACHE_DIR", folder.path("cache"))
                .output()
                .unwrap(),
        )
        .exits(0)
        .says("all 120 boards (120 queries)")
    };
    let source = folder.read("flip.c");
    folder.write("flip.c", source.clone() + "// edited");
    assert!(!finish().stdout.contains("resumed"));
    folder.write("flip.c", source);
    finish().says(&format!("resumed after the {} queries", partial["checked"]));
}

#[test]
fn a_proof_is_complete_only_with_every_shard_of_one_source() {
    needs!("gcc");
    let folder = with_pancakes("");
    for shard in 1..=3 {
        folder
            .judge(&format!("verify flip flip.c --shard {shard}/3 --json {shard}.json"))
            .exits(0)
            .says("40 of 120");
    }
    let whole = folder.record("report 3.json 1.json 2.json 1.json", 0);
    assert_eq!((&whole["complete"], &whole["checked"]), (&true.into(), &120.into()));
    let partial = folder
        .judge("report 1.json 1.json 3.json --json -")
        .exits(1)
        .says("Missing shards: 2/3")
        .json();
    assert_eq!((&partial["complete"], &partial["checked"]), (&false.into(), &80.into()));
    folder
        .write("flip.c", folder.read("flip.c") + "// edited")
        .judge("verify flip flip.c --shard 2/3 --json 2.json")
        .exits(0);
    folder.judge("report 1.json 2.json 3.json").exits(2).says("the source of flip.c differs");
}

#[test]
fn the_shard_script_retries_a_killed_shard_and_resumes() {
    needs!("gcc", "parallel", "bash");
    let folder = with_pancakes("");
    let wrapper = format!(
        "#!/bin/sh\necho \"$*\" >>calls\ncase \"$*\" in *2/4*) mkdir killed 2>/dev/null && kill -9 $$;; esac\nexec {:?} \"$@\"\n",
        binary()
    );
    folder.write("wrapper", wrapper).write("my dir/it's {}.c", folder.read("flip.c"));
    assert!(folder.program("install").args(["wrapper", "judge"]).status().unwrap().success());
    let sharded = || {
        let mut script = folder.program("bash");
        script.args(["-c", include_str!("../../scripts/shards.sh"), "script", "4", "out"]);
        script.args(["verify", "flip", "my dir/it's {}.c"]);
        script.env("JUDGE", "./judge").env("HOME", folder.path("")).env("PARALLEL", "-j2");
        Ran::from(script.output().unwrap())
    };
    for _ in 0..2 {
        sharded().exits(0).says("Proof complete");
        assert_eq!(folder.read("calls").matches("--shard").count(), 5);
    }
    folder.write("my dir/it's {}.c", "int main(){}");
    sharded().exits(1).says("WA");
}

const GENERATOR: &str = "import random, sys\nrandom.seed(int(sys.argv[1]))\nprint(*(random.randint(1, 50) for _ in range(random.randint(5, 9))), sep='\\n')";
const TOTAL: &str = "print(sum(map(int, open(0))))";

fn with_generator(config: &str) -> Folder {
    let folder = Folder::with_sum(&format!(
        "generator: gen.py\nreference: ref.py\nvalidator: valid.py\n{config}"
    ));
    folder.write("problems/sum/gen.py", GENERATOR).write("problems/sum/ref.py", TOTAL);
    folder
        .write("problems/sum/valid.py", "assert open(0).read().split()")
        .write("cases/sum/1.in", "3");
    folder
}

#[test]
fn other_problems_are_stressed_through_their_generator() {
    needs!("python3");
    let folder = with_generator("");
    folder.write("my.py", "print(sum(min(int(line), 45) for line in open(0)))");
    let record = folder.record("stress sum my.py --seed 1 --time 5m --shrink-time 30s", 1);
    let input = counterexample(&record);
    assert!(input.trim().parse::<u32>().unwrap() > 45);
    assert_eq!(
        folder.read(&record["counterexample"]["path"].as_str().unwrap().replace(".in", ".ans")),
        input
    );
    folder.judge("run sum my.py").exits(1).says("1/2");
    assert_eq!(
        folder.judge("gen sum --seed 4").exits(0).stdout,
        folder.judge("gen sum --seed 4").stdout
    );
}

#[test]
fn another_right_answer_is_no_counterexample_and_helpers_take_their_own_blame() {
    needs!("python3");
    let folder = with_generator("checker: {float: 0.001}");
    folder
        .write("my.py", format!("{}; print()", TOTAL.replace("int,", "float,")))
        .judge("stress sum my.py --time 500ms")
        .exits(0)
        .says("seed");
    folder
        .write("problems/sum/ref.py", "1 / 0")
        .judge("stress sum my.py")
        .exits(2)
        .says("reference ref.py failed")
        .says("ZeroDivisionError");
    folder
        .write("problems/sum/gen.py", "")
        .judge("stress sum my.py")
        .exits(2)
        .says("generator gen.py made an invalid input");
    folder
        .write("problems/sum/gen.py", "exit(3)")
        .judge("stress sum my.py")
        .exits(2)
        .says("generator gen.py failed: exit status 3");
    assert_eq!(folder.list("cases/sum").len(), 2);
}

#[test]
fn a_proof_needs_the_stored_cases_and_every_batch_of_a_legal_size() {
    needs!("gcc");
    let folder = with_pancakes("");
    let settings = "checker: {replay: {goal: 'a b', permute: {A: 'b a'}}}";
    folder.write("problems/swap/problem.yaml", settings);
    folder.write("a.c", "#include <stdio.h>\nchar s[9];\nint main() { fgets(s, 9, stdin); puts(s[2] == 'b' ? \"\" : \"A\"); }");
    folder.judge("verify swap a.c").exits(0);
    folder.write("cases/swap/spaced.in", "a  b\n").judge("verify swap a.c").exits(1);

    // It keeps memory for each new board, and a random input has many repeats.
    let settings = folder.read("problems/flip/problem.yaml");
    let settings = settings.replace("{goal", "{queries: until_eof, max_queries: 60, goal");
    folder.write("problems/flip/problem.yaml", settings + "memory_limit: 56MiB");
    let keep = "while (scanf(\"%5s\", s) == 1) { static char *volatile seen[54322];
        if (!seen[atoi(s)]) memset(seen[atoi(s)] = malloc(1 << 20), 1, 1 << 20);";
    let source = folder.read("flip.c").replace("scanf(\"%5s\", s);", keep);
    folder.write("flip.c", format!("#include <stdlib.h>\n{source}}}"));
    assert_eq!(column(&folder.record("verify flip flip.c -j1", 1), "verdict"), ["MLE"]);
}
