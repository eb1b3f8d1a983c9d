//! `judge verify`: a solution on every state of a puzzle.

use std::{
    fs,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};

use super::{Chase, Target, batches::Batches};
use crate::{
    build::cache,
    check::Input,
    files,
    judge::Harness,
    locked,
    model::{Body, Event, Proof, Record, Shard, words},
};

/// How much work a kill can lose.
const BOOKMARK_INTERVAL: Duration = Duration::from_secs(2);

pub fn verify(
    harness: &Harness<'_>,
    target: &Target<'_>,
    shard: Option<Shard>,
    restart: bool,
) -> Result<Record> {
    let mut record = harness.record(Body::Verify(Proof::default()));
    record.shards.extend(shard);
    let outcome = prove(harness, target, shard.unwrap_or(Shard::WHOLE), restart, &mut record);
    harness.conclude(record, outcome)
}

fn prove(
    harness: &Harness<'_>,
    target: &Target<'_>,
    shard: Shard,
    restart: bool,
    record: &mut Record,
) -> Result<()> {
    let task = harness.task(harness.workspace.problem(target.problem)?)?;
    let id = &task.info.id;
    let puzzle = task.puzzle().with_context(|| {
        format!("only a replay problem can be verified, and {id} is not one; try `judge stress`")
    })?;
    let (mut queries, covers) = puzzle
        .every_query()
        .map_err(|cause| anyhow!("{id} is too large to verify: {cause}; try `judge stress`"))?;
    record.body = Body::Verify(Proof { states: queries.len() as u64, covers, ..Proof::default() });
    let mut places = 0..;
    queries.retain(|_| places.next().is_some_and(|place| shard.holds(place)));
    let Some(chase) = Chase::begin(harness, &task, target, record)? else { return Ok(()) };
    harness.prepare(&chase.entrant, queries.len() / puzzle.most_queries());

    let info = &chase.entrant.info;
    let proof = (&task.info.hash, &info.source_hash, &chase.entrant.build_key, info.limits, shard);
    let bookmark = harness.builder.cache.note_path(&cache::key(proof));
    let saved = fs::read_to_string(&bookmark).ok().and_then(|text| text.parse().ok());
    let resumed = saved.filter(|&passed: &usize| !restart && passed <= queries.len()).unwrap_or(0);
    if resumed > 0 {
        record.notes.push(format!(
            "resumed after the {} that had passed before; --restart begins again",
            words::counted(resumed, "query")
        ));
        locked(&chase.score).checked = resumed as u64;
    }
    (harness.listener)(Event::Stage {
        unit: "queries",
        done: resumed as u64,
        total: Some(queries.len() as u64),
    });
    let batches = Mutex::new(Batches::new(
        resumed..queries.len(),
        puzzle.typical_queries(),
        puzzle.most_queries(),
        info.limits.time_ms,
    ));
    // Losing the bookmark only costs time, so a failure to write it does not stop the proof.
    let save =
        || _ = files::replace(&bookmark, locked(&batches).passed_up_to.to_string().as_bytes());
    let last_saved = Mutex::new(Instant::now());
    let outcome = harness.on_workers(usize::MAX, |worker| {
        while let Some(batch) = { locked(&batches).take() } {
            let input = Input::of_queries(puzzle, queries[batch.range.clone()].to_vec());
            let result = match batch.patience_ms {
                Some(patience_ms) => {
                    harness.probe(chase.trial(&input).hurried(patience_ms), worker)?
                }
                None => harness.judge(chase.trial(&input), worker)?,
            };
            let cpu_ms = result.cpu_ms.unwrap_or_default();
            if batch.patience_ms.is_some() && result.verdict.is_over_limit() {
                locked(&batches).too_large(batch.range);
            } else if chase.note(batch.range.start, input, result) {
                (harness.listener)(Event::Advanced(batch.range.len() as u64));
                locked(&batches).passed(batch.range, cpu_ms);
            } else {
                worker.cancel.cancel();
                break;
            }
            let mut last_saved = locked(&last_saved);
            if last_saved.elapsed() > BOOKMARK_INTERVAL {
                *last_saved = Instant::now();
                save();
            }
        }
        Ok(())
    });
    if outcome.is_err() {
        save();
        record.notes.push("run the same command again to go on from here".into());
    } else {
        let _ = fs::remove_file(&bookmark);
    }
    chase.finish(record, |catch| chase.shrink_queries(puzzle, catch))?;
    outcome
}
