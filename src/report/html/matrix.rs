//! Every run as a few small numbers, which point into lists that the runs share.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use serde_json::{Value, json};

use super::{failures::Failures, table};
use crate::{
    model::{Command, Record, Tally, words},
    report::{page::verdict_style, tables},
};

/// Values listed once each, in the order in which they came.
struct Pool<Key> {
    places: HashMap<Key, i64>,
    values: Vec<Value>,
}

impl<Key: Eq + Hash> Pool<Key> {
    fn new() -> Self {
        Self { places: HashMap::new(), values: Vec::new() }
    }

    fn place(&mut self, key: Key, value: impl FnOnce(&Key) -> Value) -> i64 {
        *self.places.entry(key).or_insert_with_key(|key| {
            self.values.push(value(key));
            self.values.len() as i64 - 1
        })
    }
}

/// Figures that read the same share an entry, so their number does not grow with the runs.
fn figure(figures: &mut Pool<String>, amount: Option<(f64, String)>) -> i64 {
    amount.map_or(-1, |(amount, text)| figures.place(text, |text| json!([amount, text])))
}

pub fn view(record: &Record, tallies: &[Tally<'_>], failures: &Failures) -> Value {
    let time = |ms: f64| (ms, words::time(ms));
    let memory = |kib: u64| (kib as f64, words::memory(kib));
    let infos: HashMap<_, _> = record.problems.iter().map(|info| (&*info.id, info)).collect();
    let (mut figures, mut verdicts) = (Pool::new(), Pool::new());
    let mut problems = Vec::new();
    for group in tallies.chunk_by(|first, second| first.problem == second.problem) {
        let summary = tables::verdicts(record, group.iter());
        let mut cases = Pool::new();
        let mut solutions = Vec::new();
        for (tally, row) in group.iter().zip(&summary.rows) {
            let (mut runs, mut previous_case) = (Vec::new(), 0);
            for result in &tally.results {
                let case = cases.place(result.case.as_deref(), |name| json!(name));
                runs.extend([
                    case - std::mem::replace(&mut previous_case, case),
                    verdicts.place(result.verdict, |&verdict| {
                        json!([verdict, table::tone(verdict_style(verdict))])
                    }),
                    figure(&mut figures, result.cpu_ms.map(time)),
                    figure(&mut figures, result.wall_ms.map(time)),
                    figure(&mut figures, result.memory_kib.map(memory)),
                    failures.place_of(result),
                ]);
            }
            let rerunnable = tally.info.filter(|_| record.command() != Command::Bench);
            solutions.push(json!({
                "name": tally.solution,
                "summary": table::row(row),
                "expected": tally.expected(),
                "timeLimit": tally.info.map(|info| time(info.limits.time_ms)),
                "memoryLimit": tally.info.map(|info| memory(info.limits.memory_kib)),
                "compiler": tally.info.map(|info| &info.compiler),
                "notes": tally.info.map_or(&[][..], |info| &info.notes),
                "rerun": rerunnable.map(|info| &info.rerun),
                "runs": runs,
            }));
        }
        let info = infos.get(group[0].problem);
        let mut problem = json!({
            "id": group[0].problem,
            "title": info.and_then(|info| info.title.as_ref()),
            "puzzle": info.and_then(|info| info.puzzle.as_ref()),
            "headings": summary.headings,
            "quotedCases": quoted_cases(&cases.values),
        });
        (problem["cases"], problem["solutions"]) = (cases.values.into(), solutions.into());
        problems.push(problem);
    }
    let mut matrix = json!({ "figures": figures.values, "verdicts": verdicts.values });
    matrix["problems"] = problems.into();
    matrix
}

/// By their place, the names that a shell needs in another form.
fn quoted_cases(names: &[Value]) -> BTreeMap<usize, String> {
    let quoted = |(place, name): (usize, &Value)| {
        let name = name.as_str()?;
        Some((place, words::shell_word(name))).filter(|(_, word)| word != name)
    };
    names.iter().enumerate().filter_map(quoted).collect()
}
