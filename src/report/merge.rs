//! Joins saved records, such as the shards of one job, and refuses those that do not belong together.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use crate::model::{Command, Record, Verdict, words::natural};

/// Each record comes with the name of its file.
pub fn merge(mut records: Vec<(String, Record)>) -> Result<Record> {
    // Of two records of one shard, the finished one counts, and then the one named last.
    records.reverse();
    records.sort_by_key(|(_, record)| record.interrupted);
    let mut records = records.into_iter();
    let (first_name, mut whole) = records.next().context("no records to merge")?;
    let mut shards: HashSet<usize> = whole.shards.iter().map(|shard| shard.number).collect();
    let mut is_joined = false;
    for (name, part) in records {
        agree(&whole, &part)
            .with_context(|| format!("{name} and {first_name} do not belong together"))?;
        let repeated = part.shards.iter().filter(|shard| shards.contains(&shard.number)).count();
        if repeated > 0 || (part.shards.is_empty() && whole.command() == Command::Verify) {
            ensure!(
                repeated == part.shards.len(),
                "{name} holds some shards that another file has too, and some that none has"
            );
            whole
                .notes
                .push(format!("{name} repeats work that another file holds, and is counted once"));
            // A failure stands even if another try at the same work passed.
            if part.results.iter().all(|result| result.verdict == Verdict::AC) || !whole.ok {
                continue;
            }
        }
        shards.extend(part.shards.iter().map(|shard| shard.number));
        absorb(&mut whole, part, repeated > 0);
        is_joined = true;
    }
    if is_joined {
        put_in_order(&mut whole);
    }
    whole.is_merged = true;
    Ok(whole.settled())
}

fn agree(whole: &Record, part: &Record) -> Result<()> {
    ensure!(
        whole.command() == part.command(),
        "one is from `{}` and the other from `{}`",
        part.command(),
        whole.command()
    );
    ensure!(
        whole.command() != Command::Bench,
        "timings from separate benchmarks cannot be merged; `bench --against` compares them"
    );
    let split = |record: &Record| record.shards.first().map(|shard| shard.count);
    ensure!(split(whole) == split(part), "they are split into different numbers of shards");
    let is_one_job = split(whole).is_some() || whole.hunt().is_some();
    ensure!(
        split(whole).is_none() || whole.version == part.version,
        "their shards come from different versions of judge"
    );
    for theirs in &part.problems {
        match whole.problems.iter().find(|ours| ours.id == theirs.id) {
            Some(ours) if ours.hash != theirs.hash || ours.limits != theirs.limits => {
                bail!("the checker or the limits of {} differ", ours.id)
            }
            Some(ours) if is_one_job && ours.cases_hash != theirs.cases_hash => {
                bail!("the cases of {} differ", ours.id)
            }
            None if is_one_job => bail!("only one of them is about {}", theirs.id),
            _ => {}
        }
    }
    let sources: HashMap<_, _> = whole
        .solutions
        .iter()
        .map(|ours| ((&ours.problem, &ours.name), &ours.source_hash))
        .collect();
    for theirs in &part.solutions {
        match sources.get(&(&theirs.problem, &theirs.name)) {
            Some(&ours) if *ours != theirs.source_hash => {
                bail!("the source of {} differs", theirs.name)
            }
            None if is_one_job => bail!("only one of them judges {}", theirs.name),
            _ => {}
        }
    }
    ensure!(
        !is_one_job || part.interrupted || whole.solutions.len() == part.solutions.len(),
        "they judge different solutions"
    );
    Ok(())
}

fn absorb(whole: &mut Record, part: Record, is_repeat: bool) {
    let hunt = part.hunt().cloned();
    whole.interrupted |= part.interrupted;
    whole.partial |= part.partial;
    whole.shards.extend(part.shards.iter().filter(|_| !is_repeat));
    if whole.machine != part.machine {
        whole.notes.push("these results come from more than one kind of machine".into());
    }
    whole.notes.extend(part.notes);
    let problems: HashSet<String> = whole.problems.iter().map(|ours| ours.id.clone()).collect();
    whole
        .problems
        .extend(part.problems.into_iter().filter(|theirs| !problems.contains(&theirs.id)));
    let solutions: HashSet<_> =
        whole.solutions.iter().map(|ours| (ours.problem.clone(), ours.name.clone())).collect();
    whole.solutions.extend(
        part.solutions
            .into_iter()
            .filter(|theirs| !solutions.contains(&(theirs.problem.clone(), theirs.name.clone()))),
    );
    whole.results.extend(part.results);
    if let (Some(ours), Some(theirs)) = (whole.hunt_mut(), hunt) {
        ours.checked = ours.checked.saturating_add(if is_repeat { 0 } else { theirs.checked });
        ours.counterexample = ours.counterexample.take().or(theirs.counterexample);
    }
    if let Some(changes) = part.changes {
        whole.changes.get_or_insert_default().extend(changes);
    }
}

fn put_in_order(record: &mut Record) {
    record.shards.sort_by_key(|shard| shard.number);
    record.problems.sort_by(|first, second| natural(&first.id, &second.id));
    record.solutions.sort_by(|first, second| natural(&first.problem, &second.problem));
    let mut seen = HashSet::new();
    record.notes.retain(|note| seen.insert(note.clone()));
    if record.command() != Command::Run {
        return;
    }
    let places: HashMap<_, _> =
        record.solutions.iter().map(|info| (&info.problem, &info.name)).zip(0..).collect();
    record.results.sort_by(|first, second| {
        let [first_place, second_place] =
            [first, second].map(|result| places.get(&(&result.problem, &result.solution)));
        let [first_case, second_case] =
            [first, second].map(|result| result.case.as_deref().unwrap_or_default());
        let passed = (first.verdict == Verdict::AC).cmp(&(second.verdict == Verdict::AC));
        first_place.cmp(&second_place).then_with(|| natural(first_case, second_case)).then(passed)
    });
    record.results.dedup_by(|later, earlier| {
        (&later.problem, &later.solution, &later.case)
            == (&earlier.problem, &earlier.solution, &earlier.case)
    });
}
