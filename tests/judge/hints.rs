//! The hints that need more than one output: all of a solution's cases, more runs, or a run that
//! did not end well. Those that one output gives are tested beside the checker.

use serde_json::Value;

use crate::common::{puzzles::eight, *};

#[track_caller]
fn assert_every_failure_says(record: &Value, words: &str) {
    let results = column(record, "verdict").into_iter().zip(column(record, "hint"));
    let hints =
        Vec::from_iter(results.filter(|&(verdict, _)| verdict != "AC").map(|(_, hint)| hint));
    assert!(!hints.is_empty() && hints.iter().all(|hint| hint.contains(words)), "{hints:?}");
}

#[test]
fn a_kind_of_board_is_named_from_all_the_cases() {
    needs!("gcc");
    let folder = Folder::new();
    for (mistake, hint) in [
        ("CRASH_IF_UNSOLVABLE", "an unsolvable one fails"),
        ("BLANK_IN_PARITY", "blank is counted"),
    ] {
        let record = folder.write("my.c", eight(&[mistake])).record("run poj1077 my.c", 1);
        assert_every_failure_says(&record, hint);
    }
}

#[test]
fn a_counterexample_on_the_solved_board_is_probed() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("my.c", eight(&["WRONG_ON \"12345678x\""]));
    assert_every_failure_says(&folder.record("stress poj1077 my.c", 1), "the solved board fails");
}

#[test]
fn a_loop_that_misses_the_end_of_the_input_is_named() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("my.c", eight(&["MISSES_END"]));
    let record = folder.record("run hdu1043 my.c --case sample --time-limit 500ms", 1);
    assert_every_failure_says(&record, "end of the input");
}

#[test]
fn assumed_limits_leave_room_for_python() {
    needs!("python3");
    let source = "target = tuple(input().split())
paths, queue = {tuple('12345678'): ''}, [tuple('12345678')]
for board in queue:
    for letter, result in zip('ABC', ['87654321', '41236785', '17245368']):
        moved = tuple(board[int(cell) - 1] for cell in result)
        if moved not in paths:
            paths[moved] = paths[board] + letter
            queue.append(moved)
print(len(paths[target]), paths[target], sep='\\n')";
    Folder::new().write("my.py", source).judge("run usaco-msquare my.py --case sample").exits(0);
}
