//! Planted bugs shrink to their least input from every seed, through valid inputs only.
//! `--nocapture` shows the median number of runs for each.

use std::collections::{BTreeMap, HashSet};

use super::{FORMATS, format, text};
use crate::{format::Format, random::Random};

/// A name, a format, the least failing input with `/` for a line's end, and what fails.
type Bug = (&'static str, &'static str, &'static str, fn(&Input) -> bool);

struct Input<'a> {
    lines: Vec<&'a str>,
    rows: Vec<Vec<i64>>,
}

impl<'a> Input<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let lines: Vec<_> = text(bytes).lines().collect();
        let row = |line: &&str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
        Self { rows: lines.iter().map(row).collect(), lines }
    }

    /// The array of each test, after `t` and its `n`.
    fn arrays(&self) -> impl DoubleEndedIterator<Item = &Vec<i64>> {
        self.rows.iter().skip(2).step_by(2)
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows[1..].iter().map(|row| (row[0] as usize - 1, row[1] as usize - 1))
    }

    fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); self.rows[0][0] as usize];
        for (a, b) in self.edges() {
            all[a].push(b);
            all[b].push(a);
        }
        all
    }

    /// In edges. Unreachable vertices are left out.
    fn distances(&self, from: usize) -> BTreeMap<usize, usize> {
        let (neighbours, mut queue) = (self.neighbours(), vec![from]);
        let mut found = BTreeMap::from([(from, 0)]);
        for index in 0.. {
            let Some(&vertex) = queue.get(index) else { break };
            for &next in &neighbours[vertex] {
                let distance = found[&vertex] + 1;
                found.entry(next).or_insert_with(|| (queue.push(next), distance).1);
            }
        }
        found
    }
}

const ARRAY: &str = "n=1..2e5; a[n]=-1e9..1e9";
const POSITIVE: &str = "n=1..2e5; a[n]=1..1e9";
const TESTS: &str = "t=1..1e4; t*(n=1..2e5; a[n]=-1e9..1e9); sum(n)<=2e5";
const PERMUTATION: &str = "n=1..1e5; p[n]=1..n distinct";
const WORD: &str = "s=[a-z]{1,1e5}";
const TREE: &str = "n=1..1e5; tree(n)";
const GRAPH: &str = "n=1..1e5 m=0..1e5; graph(n,m) simple";

/// The passes were chosen and tuned with these.
const TUNED: &[Bug] = &[
    ("array: all negative", ARRAY, "1/-1", |i| i.rows[1].iter().all(|&a| a < 0)),
    ("word: twenty letters", WORD, "abcdefghijklmnopqrst", |i| {
        i.lines[0].bytes().collect::<HashSet<_>>().len() >= 20
    }),
    ("array: not sorted", ARRAY, "2/0 -1", |i| !i.rows[1].is_sorted()),
    ("array: three distinct", ARRAY, "3/0 1 -1", |i| {
        i.rows[1].iter().collect::<HashSet<_>>().len() > 2
    }),
    ("array: sum overflows", POSITIVE, "3/147483648 1000000000 1000000000", |i| {
        i.rows[1].iter().sum::<i64>() > i32::MAX.into()
    }),
    ("array: product overflows", POSITIVE, "2/3 715827883", |i| {
        i.rows[1].windows(2).any(|w| w[0] * w[1] > i32::MAX.into())
    }),
    ("array: large equal pair", POSITIVE, "2/1000 1000", |i| {
        i.rows[1].windows(2).any(|w| w[0] == w[1] && w[0] >= 1000)
    }),
    (
        "array: a range's peak",
        "n=1..1e5 q=1..1e5; a[n]=1..1e9; q*(l=1..n r=l..n)",
        "3 1/1 2 1/1 3",
        |i| {
            i.rows[2..].iter().any(|q| {
                let part = &i.rows[1][q[0] as usize - 1..q[1] as usize];
                part.iter().any(|&a| a > part[0].max(part[part.len() - 1]))
            })
        },
    ),
    ("tests: all negative", TESTS, "1/1/-1", |i| i.arrays().any(|a| a.iter().all(|&a| a < 0))),
    ("tests: stale array", TESTS, "2/2/0 1/1/0", |i| {
        i.arrays().zip(i.arrays().skip(1)).any(|(a, b)| a.get(b.len()).is_some_and(|&a| a != 0))
    }),
    ("permutation: long cycle", PERMUTATION, "3/2 3 1", |i| {
        let p = &i.rows[1];
        (0..p.len()).any(|at| p[p[at] as usize - 1] != at as i64 + 1)
    }),
    ("permutation: two descents in a row", PERMUTATION, "3/3 2 1", |i| {
        i.rows[1].windows(3).any(|w| w[0] > w[1] && w[1] > w[2])
    }),
    ("word: aba", WORD, "aba", |i| {
        i.lines[0].as_bytes().windows(3).any(|w| w[0] == w[2] && w[0] != w[1])
    }),
    ("word: z before its end", WORD, "za", |i| i.lines[0][..i.lines[0].len() - 1].contains('z')),
    ("tree: degree 3", TREE, "4/1 2/1 3/1 4", |i| i.neighbours().iter().any(|n| n.len() > 2)),
    ("tree: depth 3", TREE, "4/1 2/2 3/3 4", |i| i.distances(0).values().any(|&d| d > 2)),
    ("graph: triangle", GRAPH, "3 3/1 2/1 3/2 3", |i| {
        let all = i.neighbours();
        i.edges().any(|(a, b)| all[a].iter().any(|c| all[b].contains(c)))
    }),
    ("graph: a far vertex", GRAPH, "3 2/1 2/2 3", |i| i.distances(0).values().any(|&d| d > 1)),
];

/// A second set, to show that the passes are not made only for the first.
const OTHERS: &[Bug] = &[
    ("array: 132 pattern", POSITIVE, "3/1 3 2", |i| {
        i.rows[1].windows(3).any(|w| w[0] < w[2] && w[2] < w[1])
    }),
    ("array: maximum twice, not first", POSITIVE, "3/1 2 2", |i| {
        let (a, most) = (&i.rows[1], i.rows[1].iter().max().unwrap());
        a[0] < *most && a.iter().filter(|&a| a == most).count() > 1
    }),
    ("array: negative odd value", ARRAY, "1/-1", |i| i.rows[1].iter().any(|a| a % 2 == -1)),
    ("array: over 8 values", POSITIVE, "9/1 1 1 1 1 1 1 1 1", |i| i.rows[1].len() > 8),
    ("array: neighbours sum to k", "n=1..1e5 k=1..1e9; a[n]=1..1e9", "2 2/1 1", |i| {
        i.rows[1].windows(2).any(|w| w[0] + w[1] == i.rows[0][1])
    }),
    ("array: greedy coins", "n=1..10 k=1..100; c[n]=1..100 distinct sorted", "2 4/2 3", |i| {
        let (k, coins) = (i.rows[0][1], &i.rows[1]);
        coins.iter().any(|c| k % c == 0) && coins.iter().rev().fold(k, |left, c| left % c) > 0
    }),
    ("tests: total not reset", TESTS, "2/1/1/1/0", |i| {
        i.arrays().rev().skip(1).any(|a| a.iter().sum::<i64>() != 0)
    }),
    ("tests: one spans over 2^30", TESTS, "1/2/73741825 -1000000000", |i| {
        i.arrays().any(|a| a.iter().max().unwrap() - a.iter().min().unwrap() > 1 << 30)
    }),
    ("permutation: two swaps", PERMUTATION, "4/2 1 4 3", |i| {
        let p = &i.rows[1];
        (0..p.len())
            .filter(|&at| p[at] as usize > at + 1 && p[p[at] as usize - 1] as usize == at + 1)
            .count()
            > 1
    }),
    ("permutation: n before 1, inside", PERMUTATION, "4/2 4 1 3", |i| {
        let p = &i.rows[1];
        let at = |value| p.iter().position(|&p| p == value).unwrap();
        0 < at(p.len() as i64) && at(p.len() as i64) < at(1) && at(1) < p.len() - 1
    }),
    ("word: overlapping matches", "s=[a-z]{1,1000}; t=[a-z]{1,1000}", "aaa/aa", |i| {
        let (s, t) = (i.lines[0], i.lines[1]);
        s.matches(t).count() < (0..s.len()).filter(|&at| s[at..].starts_with(t)).count()
    }),
    ("word: brackets balance only in number", "n=1..1e5; s=[()]{n}", "2/)(", |i| {
        let s = i.lines[1];
        s.matches('(').count() * 2 == s.len()
            && (0..s.len()).any(|at| s[..at].matches(')').count() * 2 > at)
    }),
    ("grid: a walled-in cell", "n=1..50 m=1..50; n*(s=[.#]{m})", "2 2/.#/#.", |i| {
        let grid = &i.lines[1..];
        grid.len() > 1 && grid[0].starts_with(".#") && grid[1].starts_with('#')
    }),
    ("tree: diameter 4", TREE, "5/1 2/1 3/2 4/3 5", |i| {
        let far = i.distances(0).into_iter().max_by_key(|&(_, d)| d).unwrap().0;
        i.distances(far).values().any(|&d| d > 3)
    }),
    ("tree: child written first", TREE, "2/2 1", |i| {
        let depth = i.distances(0);
        i.edges().any(|(a, b)| depth[&a] > depth[&b])
    }),
    ("tree: heavy edge below the root", "n=2..1e5; tree(n) w=1..1e9", "3/1 2 1/2 3 1000", |i| {
        i.rows[1..].iter().any(|edge| edge[0] > 1 && edge[1] > 1 && edge[2] >= 1000)
    }),
    ("graph: cycle away from 1", GRAPH, "4 3/2 3/2 4/3 4", |i| {
        let (near, all) = (i.distances(0), i.neighbours());
        (0..all.len()).filter(|v| !near.contains_key(v)).any(|v| {
            let part = i.distances(v);
            part.keys().map(|&u| all[u].len()).sum::<usize>() >= 2 * part.len()
        })
    }),
    (
        "graph: lighter repeated edge",
        "n=1..1e5 m=0..1e5; graph(n,m) connected w=1..1e9",
        "1 2/1 1 2/1 1 1",
        |i| {
            let edges = &i.rows[1..];
            (0..edges.len())
                .any(|b| edges[..b].iter().any(|a| a[..2] == edges[b][..2] && a[2] > edges[b][2]))
        },
    ),
];

/// Shrinks, and checks all that is offered. Gives the least input and the number of runs.
fn shrunk(format: &Format, start: &[u8], mut fails: impl FnMut(&[u8]) -> bool) -> (Vec<u8>, usize) {
    let (mut least, mut offered) = (start.to_vec(), HashSet::from([start.to_vec()]));
    let mut check = |input: &[u8]| {
        let tests =
            |input| format.validate(input).unwrap_or_else(|e| panic!("{e}\n{}", text(input))).tests;
        assert!(input.len() > 1000 || tests(input) <= tests(&least));
        assert!(offered.insert(input.to_vec()), "offered twice: {}", text(input));
        let has_failed = fails(input);
        if has_failed {
            least = input.to_vec();
        }
        Ok(has_failed)
    };
    format.shrink(start, &mut check).unwrap();
    (least, offered.len() - 1)
}

/// Starts late in a hunt, where inputs are no longer tiny.
fn check_bugs(bugs: &[Bug]) {
    const SEEDS: u64 = 25;
    let (mut all, mut wrong) = (Vec::new(), Vec::new());
    for &(name, written, least, bug) in bugs {
        let (format, fails) = (format(written), |input: &[u8]| bug(&Input::new(input)));
        let (mut runs, mut ends) = (Vec::new(), BTreeMap::<String, u64>::new());
        for seed in 0..SEEDS {
            let start =
                (1000..20_000).map(|index| format.sample(seed, index)).find(|input| fails(input));
            let (end, count) = shrunk(&format, &start.expect(name), fails);
            *ends.entry(text(&end).trim_end().replace('\n', "/")).or_default() += 1;
            runs.push(count);
        }
        runs.sort_unstable();
        let hits = ends.remove(least).unwrap_or(0);
        println!(
            "{name}: median {}, most {}, least input {hits} of {SEEDS}",
            runs[runs.len() / 2],
            runs[runs.len() - 1]
        );
        wrong.extend(ends.iter().map(|(end, times)| format!("{name}: {end} ({times} times)")));
        all.extend(runs);
    }
    all.sort_unstable();
    println!("all: median {}", all[all.len() / 2]);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(all[all.len() / 2] <= 150);
}

#[test]
fn planted_bugs_shrink_to_their_least_input() {
    check_bugs(TUNED);
}

#[test]
fn other_planted_bugs_shrink_to_their_least_input() {
    check_bugs(OTHERS);
}

#[test]
fn only_valid_inputs_are_offered_whatever_fails() {
    for written in FORMATS {
        let format = format(written);
        for seed in 0..6 {
            let mut random = Random::new(seed);
            let start = format.sample(seed, 40);
            shrunk(&format, &start, |_| random.below(1 << seed) == 0);
        }
    }
}

#[test]
fn a_long_input_shrinks_in_few_runs() {
    let format = format(ARRAY);
    let start = format.generate(Some(200_000), 1).unwrap();
    let values = Input::new(&start).rows.remove(1);
    let culprits = [values[777], values[150_000]].map(|value| value.to_string());
    let (least, runs) = shrunk(&format, &start, |input| {
        culprits.iter().all(|c| text(input).split_whitespace().any(|word| word == c))
    });
    assert_eq!(text(&least).split_whitespace().count(), 3);
    assert!(runs < 300, "{runs}");
}

#[test]
fn an_error_stops_shrinking() {
    let mut runs = 0;
    let stopped = format(ARRAY).shrink(b"3\n5 6 7\n", &mut |_| {
        runs += 1;
        anyhow::bail!("out of time")
    });
    assert_eq!((stopped.unwrap_err().to_string().as_str(), runs), ("out of time", 1));
}
