//! Every run as a few small numbers, which point into lists that the runs share.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::{failures::Failures, table};
use crate::{
    model::{CaseResult, Record, words},
    report::{
        failures::can_rerun,
        scores,
        section::{self, Section},
        table::Tone,
        tables,
    },
};

/// An amount, and how it reads.
type Figure = (f64, String);

fn time(ms: f64) -> Figure {
    (ms, words::time(ms))
}

fn memory(kib: u64) -> Figure {
    (kib as f64, words::memory(kib))
}

/// What reads the same shares an entry, so these do not grow with the runs.
#[derive(Default)]
struct Shared {
    figures: IndexMap<String, f64>,
    verdicts: IndexMap<(String, Option<String>), Tone>,
}

impl Shared {
    fn figure(&mut self, figure: Option<Figure>) -> i64 {
        let Some((amount, text)) = figure else { return -1 };
        let entry = self.figures.entry(text);
        let place = entry.index();
        entry.or_insert(amount);
        place as i64
    }

    fn verdict(&mut self, result: &CaseResult) -> i64 {
        let share = result.score.map(|share| format!("{}%", words::points(share * 100.0)));
        let marks: Vec<_> =
            share.into_iter().chain(result.reused.then(|| "reused".into())).collect();
        let mark = (!marks.is_empty()).then(|| marks.join(", "));
        self.verdicts.insert_full((result.verdict.to_string(), mark), Tone::of(result.verdict)).0
            as i64
    }
}

pub fn view(record: &Record, sections: &[Section<'_>], failures: &Failures) -> Value {
    let summary = tables::verdicts(record, section::solutions(sections));
    let mut rows = summary.rows.iter().enumerate();
    let (mut shared, mut problems) = (Shared::default(), Vec::new());
    for section in sections {
        let (mut cases, mut solutions) = (IndexSet::new(), Vec::new());
        for (tally, (solution, row)) in section.tallies.iter().zip(&mut rows) {
            let (mut runs, mut previous_case) = (Vec::new(), 0);
            for (run, result) in tally.results.iter().enumerate() {
                let case = cases.insert_full(result.case.as_deref()).0 as i64;
                runs.extend([
                    case - std::mem::replace(&mut previous_case, case),
                    shared.verdict(result),
                    shared.figure(result.cpu_ms.map(time)),
                    shared.figure(result.wall_ms.map(time)),
                    shared.figure(result.memory_kib.map(memory)),
                    failures.place_of((solution, run)),
                ]);
            }
            let info = tally.info;
            solutions.push(json!({
                "name": tally.solution,
                "summary": row,
                "expected": tally.expected(),
                "timeLimit": info.map(|info| time(info.limits.time_ms)),
                "memoryLimit": info.map(|info| memory(info.limits.memory_kib)),
                "compiler": info.map(|info| &info.compiler),
                "notes": Vec::from_iter(section::remarks(tally).chain(record.shortfall(tally))),
                "warnings": info.map_or(&[][..], |info| &info.warnings),
                "rerun": if can_rerun(record, tally) { info.map(|info| &info.rerun) } else { None },
                "runs": runs,
            }));
        }
        let mut problem = json!({
            "id": section.id,
            "title": section.title(),
            "puzzle": section.puzzle().map(|it| json!({ "rows": it.rows, "blank": it.blank })),
            "groups": table::view(scores::table(section, &section.best_first())),
            "cases": cases,
            "quotedCases": quoted_cases(&cases),
        });
        // Moved in, where the macro would copy.
        problem["solutions"] = solutions.into();
        problems.push(problem);
    }
    let figures = shared.figures.iter().map(|(text, amount)| json!([amount, text]));
    let verdicts = shared.verdicts.iter();
    let verdicts =
        verdicts.map(|((text, mark), tone)| json!({ "text": text, "tone": tone, "mark": mark }));
    let mut matrix = json!({
        "columns": summary.columns,
        "figures": Vec::from_iter(figures),
        "verdicts": Vec::from_iter(verdicts),
    });
    matrix["problems"] = problems.into();
    matrix
}

/// By their place, the names that a shell needs in another form.
fn quoted_cases(names: &IndexSet<Option<&str>>) -> BTreeMap<usize, String> {
    let quoted = |(place, &name): (usize, &Option<&str>)| {
        let word = words::shell_word(name?);
        (word != name?).then_some((place, word))
    };
    names.iter().enumerate().filter_map(quoted).collect()
}
