//! Damages valid files at random and feeds them to the parsers, which must never panic.
//! `JUDGE_FUZZ_ROUNDS` sets how long.

use cantor_judge::{
    check::{replay, text},
    files::Content,
    puzzle::{Puzzle, Recipe},
    random::Random,
    report::{
        self, csv, html, json, junit, markdown,
        page::Screen,
        terminal::{self, Verbosity},
    },
    workspace::{Config, bundled},
    yaml,
};

const SNIPPETS: &[&str] = &[
    "\n",
    " ",
    "\r",
    "\t",
    "\0",
    "0",
    "1",
    "9",
    "-",
    "x",
    "u",
    "A",
    "{",
    "}",
    "[",
    "]",
    "\"",
    ":",
    ",",
    "&a ",
    "*a",
    "é",
    "\u{feff}",
    "null",
    "1e308",
    "-1",
    "18446744073709551615",
    "99999999999999999999",
    "{moves}",
    "{length}",
    "{case}",
    "\n    wrap: 1",
    "\n    given: target",
    "\n    max_depth: 3",
    "\n    require: least",
    "\n    unsolvable: no",
    "\n    max_moves: 0",
    "\n    given: start_and_target",
];

fn rounds(share: usize) -> usize {
    std::env::var("JUDGE_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap()) / share
}

fn damaged(sample: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..=random.below(3) {
        let (at, from) = (random.below(bytes.len() + 1), random.below(bytes.len() + 1));
        let digits =
            bytes[at..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
        let removed = random.pick(&[0, 1, 4, digits, digits]);
        let inserted = match random.below(6) {
            0 => Vec::new(),
            1 => vec![random.word() as u8],
            2 => bytes[from..bytes.len().min(from + random.below(40))].to_vec(),
            _ => random.pick(SNIPPETS).into(),
        };
        bytes.splice(at..bytes.len().min(at + removed), inserted);
    }
    bytes
}

fn definitions() -> Vec<Vec<u8>> {
    let mut all: Vec<Vec<u8>> =
        bundled::ids().map(|id| bundled::config(&id).unwrap().read().unwrap()).collect();
    let replay = |keys: &str| {
        format!("checker:\n  replay:\n    {}\n", keys.replace("; ", "\n    ")).into_bytes()
    };
    all.push(replay("goal: a b c x; grid: 2x2; blank: x; slide: {u: up, d: down, l: left, r: right}; queries: counted"));
    all.push(replay(
        "goal: abcd; permute: {1: bacd, 2: abdc}; queries: until_eof; answer: '{length} {moves}'",
    ));
    all
}

fn read_config(text: Vec<u8>) -> Option<Config> {
    yaml::read(&Content::from(text), "problem.yaml").ok()
}

/// Generated queries, their case, and right answers to them if they can be had.
fn exercise(
    puzzle: &Puzzle,
    random: &mut Random,
) -> Option<(Vec<cantor_judge::puzzle::Query>, Vec<u8>, Vec<u8>)> {
    let unsolvable = puzzle.has_unsolvable_queries().then_some(0.3);
    let recipe =
        Recipe { queries: puzzle.most_queries().min(3), depth: Some(random.below(5)), unsolvable };
    let queries = puzzle.generate(recipe, random).ok()?;
    let answers = queries
        .iter()
        .zip(1..)
        .map(|(&query, case)| puzzle.answers.write(case, puzzle.solve(query).as_deref()) + "\n");
    Some((queries.clone(), puzzle.write_case(&queries), answers.collect::<String>().into_bytes()))
}

#[test]
fn a_definition_that_is_accepted_works() {
    let (samples, mut random) = (definitions(), Random::new(1));
    let mut accepted = 0;
    for _ in 0..rounds(20) {
        let text = damaged(&samples[random.below(samples.len())], &mut random);
        let Some(config) = read_config(text.clone()) else { continue };
        let Some(puzzle) = config
            .puzzle()
            .filter(|puzzle| puzzle.view().rows.concat().len() != 9 || random.below(20) == 0)
        else {
            continue;
        };
        let text = String::from_utf8_lossy(&text);
        for queries in puzzle.edge_cases(&mut random) {
            assert_eq!(
                puzzle.read_case(&puzzle.write_case(&queries)).map(|case| case.0),
                Ok(queries),
                "{text}"
            );
        }
        let Some((queries, _, answers)) = exercise(puzzle, &mut random) else { continue };
        assert_eq!(replay::check(puzzle, &queries, &answers, true).message, None, "{text}");
        accepted += 1;
    }
    assert!(accepted > 0);
}

#[test]
fn cases_and_outputs_get_an_error_or_a_verdict() {
    let configs: Vec<Config> = definitions().into_iter().filter_map(read_config).collect();
    let mut random = Random::new(2);
    for _ in 0..rounds(1) {
        let puzzle = configs[random.below(configs.len())].puzzle().unwrap();
        let Some((queries, case, answers)) = exercise(puzzle, &mut random) else { continue };
        if let Ok((read, clean)) =
            puzzle.read_case(&Content::from(damaged(&case, &mut random)).read().unwrap())
        {
            assert_eq!(puzzle.read_case(&clean), Ok((read, clean.clone())));
        }
        let output = damaged(&answers, &mut random);
        let rule =
            text::Rule { absolute: (random.below(2) == 0).then_some(0.5), ..Default::default() };
        for finding in [
            replay::check(puzzle, &queries, &output, true),
            text::check(&rule, || Ok((&answers[..], &output[..]))).unwrap(),
        ] {
            assert!(!finding.message.unwrap_or_default().contains(char::is_control));
        }
    }
}

#[test]
fn saved_results_are_refused_or_rendered() {
    let samples = [
        &include_bytes!("../saved/run.json")[..],
        include_bytes!("../saved/verify.json"),
        include_bytes!("../saved/bench.json"),
    ];
    let mut random = Random::new(3);
    let mut rendered = 0;
    for _ in 0..rounds(2) {
        let sample = random.pick(&samples);
        let Ok(record) = json::read(&damaged(sample, &mut random)) else { continue };
        let original = json::read(sample).unwrap();
        let merged =
            report::merge(vec![("a".into(), record.clone()), ("b".into(), original.clone())]);
        for record in merged.into_iter().chain([report::compare(original, &record), record]) {
            assert!(
                terminal::lay_out(&record, Verbosity::Verbose, Screen { columns: 40, rows: 24 })
                    .body
                    .len()
                    < 1 << 20
            );
            for write in [json::write, junit::write, html::write, markdown::write, csv::write] {
                write(&record, &mut std::io::sink()).unwrap();
            }
            rendered += 1;
        }
    }
    assert!(rendered > 0);
}
