//! Stress with a format that is guessed from the samples or from a generator's output.

use crate::common::Folder;

/// The greatest sum of a run of the array, where `{}` is the best before any value is read.
const BEST_RUN: &str = r#"#include <stdio.h>
int main() { long n, a, run = 0, best = {}; scanf("%ld", &n);
  while (n--) { scanf("%ld", &a); run = (run > 0 ? run : 0) + a; if (run > best) best = run; }
  printf("%ld\n", best); }"#;

fn best_run() -> Folder {
    let folder = Folder::new();
    folder.write("a.c", BEST_RUN.replace("{}", "0"));
    folder.write("right.c", BEST_RUN.replace("{}", "-2e18"));
    folder
}

#[test]
fn the_samples_alone_lead_to_the_least_counterexample() {
    let folder = best_run();
    folder.write("1.in", "5\n1 -2 3 0 3\n").write("1.out", "6\n");
    folder.write("2.in", "3\r\n-7 9 9\r\n").write("2.out", "18\r\n");
    let record = folder.record("stress a.c right.c --seed 1", 1);
    assert_eq!(record["input_format"], "n=1..10; a[n]=-7..9");
    assert_eq!(record["counterexample"]["input"], "1\n-1\n");
    assert_eq!(record["counterexample"]["guessed"], true);
    assert!(record["counterexample"]["path"].is_null());
}

#[test]
fn a_generator_of_one_size_still_shrinks_to_the_least_counterexample() {
    let folder = best_run();
    let generator = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int count, char **words) { srand(atoi(words[1])); puts("50");
          for (int i = 0; i < 50; i++) printf("%d ", rand() % 1000 - 980); }"#;
    folder.write("gen.c", generator);
    let record = folder.record("stress a.c right.c --gen gen.c --seed 1", 1);
    assert_eq!(record["counterexample"]["input"], "1\n-1\n");
    assert_eq!(record["counterexample"]["guessed"], true);
}

#[test]
fn a_guess_of_few_inputs_is_widened_after_those_are_tried() {
    let folder = Folder::new();
    for n in [3, 4, 8] {
        folder.write(&format!("{n}.in"), format!("{n}\n"));
        folder.write(&format!("{n}.out"), format!("{n}\n"));
    }
    let printing = |answer: &str| {
        format!(
            r#"#include <stdio.h>
            int main() {{ int n; scanf("%d", &n); printf("%d\n", {answer}); }}"#
        )
    };
    folder.write("right.c", printing("n"));
    // A failure within the samples' range comes first, and is not shrunk out of it.
    for (wrong_if, least) in [("n > 20", "21\n"), ("n < 3", "1\n"), ("n < 3 || n >= 7", "7\n")] {
        folder.write("a.c", printing(&format!("{wrong_if} ? 0 : n")));
        let record = folder.record("stress a.c right.c --seed 1", 1);
        assert_eq!(record["input_format"], "a=1..100");
        assert_eq!(record["counterexample"]["input"], least);
    }
}

#[test]
fn samples_that_no_format_fits_are_refused_with_the_reason() {
    let folder = best_run();
    folder.write("1.in", "2 3\nS.#\n...\n").write("1.out", "1\n");
    folder.write("2.in", "2 2\n..\nS#\n").write("2.out", "1\n");
    folder.judge("stress a.c right.c").exits(2).says("the same number of `S`").says("--gen");
}
