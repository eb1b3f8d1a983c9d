//! `judge bench`. The programs here burn set amounts of their own CPU clock, so that what is
//! asserted does not depend on the machine's speed.

use crate::common::{puzzles::*, *};

const BURN: &str = "#include <time.h>\nvoid burn(int ms){ clock_t end = clock() + ms * (CLOCKS_PER_SEC / 1000); while (clock() < end); }\n";

fn burning(ms: u32) -> String {
    BURN.to_owned() + &SUM_C.replace("long a", &format!("burn({ms}); long a"))
}

#[test]
fn the_faster_wins_a_copy_does_not_and_a_wrong_one_is_not_ranked() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder
        .write("quick.c", burning(5))
        .write("copy.c", burning(5))
        .write("slow.c", burning(25))
        .write("wrong.c", "int main(){}");
    let record = folder
        .judge("bench sum slow.c quick.c wrong.c --time 3s --json -")
        .exits(1)
        .says("Submit quick.c")
        .says("WA  wrong.c")
        .json();
    let (timings, comparisons) =
        (record["timings"].as_array().unwrap(), record["comparisons"].as_array().unwrap());
    assert_eq!((timings.len(), comparisons.len(), &timings[0]["case"]), (2, 1, &"1".into()));
    assert!(timings.iter().all(|row| row["low_ms"].as_f64() <= row["median_ms"].as_f64()
        && row["median_ms"].as_f64() <= row["high_ms"].as_f64()));
    assert_eq!(
        (&comparisons[0]["faster"], &comparisons[0]["slower"], &comparisons[0]["significant"]),
        (&"quick.c".into(), &"slow.c".into(), &true.into())
    );
    folder.judge("bench sum quick.c copy.c --time 1s").exits(0).says("No winner");
}

#[test]
fn a_sweep_finds_the_crossing_and_stops_at_the_limit() {
    needs!("gcc");
    let folder = Folder::new();
    let with = |setup: u32, each: u32| {
        BURN.to_owned()
            + &magic(&[])
                .replace("while (scanf", &format!("burn({setup}); while (scanf"))
                .replace("puts(", &format!("burn({each}); puts("))
    };
    folder.write("search.c", with(0, 2)).write("table.c", with(60, 0));
    let ran = folder.judge("bench hdu1430 search.c table.c --queries 1,10,100,1000,2000 --time-limit 500ms --time 8s --json -");
    let record = ran
        .exits(0)
        .says("Submit table.c")
        .says("search.c gets TLE at 1,000 queries")
        .says("limit")
        .json();
    let (crossing, search) = (&record["crossings"][0], &record["scaling"][0]);
    assert!(
        crossing["winner"] == "table.c"
            && (11..100).contains(&crossing["queries"].as_u64().unwrap()),
        "{crossing}"
    );
    assert!(
        search["measured_up_to"] == 100
            && (101..=1000).contains(&search["limit_at"].as_u64().unwrap()),
        "{search}"
    );
    folder.judge("bench poj1077 --queries 1,10").exits(2).says("--queries");
}

#[test]
fn a_significant_slowdown_is_exit_1() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("a.c", burning(15)).judge("bench sum a.c --time 2s --json old.json").exits(0);
    folder
        .write("a.c", burning(45))
        .judge("bench sum a.c --time 2s --against old.json")
        .exits(1)
        .says("× slower");
    folder
        .write("a.c", burning(3))
        .judge("bench sum a.c --time 1s --against old.json")
        .exits(0)
        .says("× faster");
}
