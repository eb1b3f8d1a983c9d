//! Joins saved records, such as the shards of one job, and refuses those that do not belong together.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};

use crate::model::{Body, Command, Fingerprint, Record, Verdict, words::natural};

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
            if part.results.iter().all(|result| result.verdict == Verdict::AC) {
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
    require_every_run(&whole)?;
    if let Body::Verify(proof) = &whole.body {
        proof.require_valid_input()?;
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
    let is_comparable = whole.fingerprint_scheme == part.fingerprint_scheme;
    ensure!(
        is_comparable || !is_one_job,
        "they come from versions of judge whose hashes cannot be compared"
    );
    // Shards must be known to be alike. The first release had no way to say that it did not know.
    let needs_proof = split(whole).is_some() && whole.fingerprint_scheme > 0;
    let require = |ours: &Fingerprint, theirs: &Fingerprint, what: String, verb: &str| {
        ensure!(!(is_comparable && ours.differs(theirs)), "{what} {verb}");
        ensure!(
            !needs_proof || ours.matches(theirs),
            "it cannot be known that {what} stayed the same, since a program loads files as it runs; judge it without --shard"
        );
        Ok(())
    };
    let problems: HashMap<_, _> = whole.problems.iter().map(|ours| (&ours.id, ours)).collect();
    for theirs in &part.problems {
        let id = &theirs.id;
        let Some(ours) = problems.get(id) else {
            ensure!(!is_one_job, "only one of them is about {id}");
            continue;
        };
        let rules = format!("the checker or the limits of {id}");
        ensure!(ours.limits == theirs.limits, "{rules} differ");
        ensure!(ours.groups == theirs.groups, "the groups of {id} differ");
        require(&ours.hash, &theirs.hash, rules, "differ")?;
        if is_one_job {
            let what = if whole.hunt().is_some() { "inputs or the reference" } else { "cases" };
            require(&ours.cases_hash, &theirs.cases_hash, format!("the {what} of {id}"), "differ")?;
        }
    }
    if is_comparable && whole.command() == Command::Run {
        agree_on_cases(whole, part)?;
    }
    let solutions: HashMap<_, _> =
        whole.solutions.iter().map(|ours| ((&ours.problem, &ours.name), ours)).collect();
    for theirs in &part.solutions {
        let name = &theirs.name;
        let Some(ours) = solutions.get(&(&theirs.problem, name)) else {
            ensure!(!is_one_job, "only one of them judges {name}");
            continue;
        };
        ensure!(
            !(is_comparable && ours.source_hash.differs(&theirs.source_hash)),
            "the source of {name} differs"
        );
        let build = format!("the build of {name} (its compiler, flags or libraries)");
        require(&ours.program_hash, &theirs.program_hash, build, "differs")?;
        ensure!(
            (ours.limits, &ours.expected, &ours.site)
                == (theirs.limits, &theirs.expected, &theirs.site),
            "the limits, the site or the expected verdict of {name} differ"
        );
    }
    ensure!(
        !is_one_job || part.interrupted || whole.solutions.len() == part.solutions.len(),
        "they judge different solutions"
    );
    Ok(())
}

/// Runs of different solutions may share only some cases, but those must be the same.
fn agree_on_cases(whole: &Record, part: &Record) -> Result<()> {
    let ours: HashMap<_, _> =
        whole.results.iter().map(|row| ((&row.problem, &row.case), row)).collect();
    for theirs in &part.results {
        let (Some(case), Some(ours)) = (&theirs.case, ours.get(&(&theirs.problem, &theirs.case)))
        else {
            continue;
        };
        let hashes =
            [(&ours.input_hash, &theirs.input_hash), (&ours.answer_hash, &theirs.answer_hash)];
        let differs = hashes.iter().any(|pair| matches!(pair, (Some(a), Some(b)) if a.differs(b)));
        ensure!(!differs, "case {case} of {} differs", theirs.problem);
    }
    Ok(())
}

/// With every shard there, each solution has each case, unless a failure ended its runs early.
fn require_every_run(whole: &Record) -> Result<()> {
    if whole.command() != Command::Run
        || whole.shards.is_empty()
        || whole.interrupted
        || !whole.missing_shards().is_empty()
    {
        return Ok(());
    }
    let tallies = whole.tallies();
    if whole.partial && tallies.iter().any(|tally| tally.unexpected().next().is_some()) {
        return Ok(());
    }
    let counts: HashMap<_, _> =
        whole.problems.iter().map(|problem| (&*problem.id, problem.cases)).collect();
    for tally in tallies
        .iter()
        .filter(|tally| tally.results.iter().all(|result| result.verdict != Verdict::CE))
    {
        let judged: HashSet<_> =
            tally.results.iter().filter_map(|result| result.case.as_ref()).collect();
        let wanted = counts.get(tally.problem).copied().unwrap_or_default();
        ensure!(
            judged.len() >= wanted,
            "the shards hold only {} of the {wanted} cases of {} on {}, so they were not cut from one job; run them again",
            judged.len(),
            tally.solution,
            tally.problem
        );
    }
    Ok(())
}

fn absorb(whole: &mut Record, part: Record, is_repeat: bool) {
    let hunt = part.hunt().cloned();
    whole.interrupted |= part.interrupted;
    whole.partial |= part.partial;
    if !is_repeat {
        whole.shards.extend(&part.shards);
    }
    if whole.machine != part.machine {
        whole.notes.push("these results come from more than one kind of machine".into());
    }
    whole.notes.extend(part.notes);
    whole.errors.extend(part.errors);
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
    if let (Body::Verify(ours), Body::Verify(theirs), false) =
        (&mut whole.body, &part.body, is_repeat)
    {
        ours.ruled_out = ours.ruled_out.saturating_add(theirs.ruled_out);
    }
    if let (Some(ours), Some(theirs)) = (whole.hunt_mut(), hunt) {
        // One seed gives the same inputs again.
        let is_same_hunt = ours.seed.is_some() && ours.seed == theirs.seed;
        let joined = |ours: u64, theirs: u64| match (is_repeat, is_same_hunt) {
            (true, _) => ours,
            (_, true) => ours.max(theirs),
            _ => ours.saturating_add(theirs),
        };
        ours.checked = joined(ours.checked, theirs.checked);
        ours.unanswered = joined(ours.unanswered, theirs.unanswered);
        ours.answers_unchecked |= theirs.answers_unchecked;
        for found in theirs.counterexamples() {
            if ours.counterexample_of(&found.solution).is_none() {
                ours.add(found.clone());
            }
        }
    }
    if let Some(changes) = part.changes {
        whole.changes.get_or_insert_default().extend(changes);
    }
}

fn put_in_order(record: &mut Record) {
    record.shards.sort_by_key(|shard| shard.number);
    record.problems.sort_by(|first, second| natural(&first.id, &second.id));
    record.solutions.sort_by(|first, second| natural(&first.problem, &second.problem));
    for lines in [&mut record.notes, &mut record.errors] {
        let mut seen = HashSet::new();
        lines.retain(|line| seen.insert(line.clone()));
    }
    if record.command() != Command::Run {
        // Several shards may shrink their failures to one case.
        let mut seen = HashSet::new();
        record.results.retain(|row| {
            row.case.is_none() || seen.insert((row.solution.clone(), row.case.clone()))
        });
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
