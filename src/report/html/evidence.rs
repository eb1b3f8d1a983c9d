//! What one run has to show for its verdict.

use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::{clipped, frames};
use crate::{
    model::{CaseResult, Diff, Excerpt, PuzzleView, Replay},
    report::failures,
};

const MOST_DIFF_LINES: usize = 40;

pub fn full(result: &CaseResult, puzzle: Option<&PuzzleView>) -> Value {
    let detail = result.detail.as_deref().cloned().unwrap_or_default();
    let replay = |replay: Replay| {
        json!({
            "tracks": puzzle.map_or(Vec::new(), |it| frames::tracks(it, &replay, result.verdict)),
            "query": replay.query,
            "start": replay.start,
            "target": replay.target,
            "output": (!replay.missing).then_some(replay.output),
            "right": replay.right_answer,
        })
    };
    let excerpt = |part: Excerpt| json!({ "text": part.text, "extent": failures::extent(&part) });
    without_nulls(json!({
        "message": result.message,
        "hint": result.hint,
        "crash": detail.crash,
        "input": detail.input.map(excerpt),
        "output": detail.output.map(excerpt),
        "replay": detail.replay.map(replay),
        "diff": detail.diff.as_ref().map(diff),
        "stderr": detail.stderr,
        "transcript": detail.transcript,
    }))
}

pub fn brief(result: &CaseResult, _: Option<&PuzzleView>) -> Value {
    without_nulls(json!({ "message": result.message, "brief": true }))
}

fn without_nulls(mut evidence: Value) -> Value {
    if let Some(fields) = evidence.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    evidence
}

fn diff(excerpt: &Diff) -> Vec<Value> {
    let sides = [&excerpt.expected, &excerpt.actual]
        .map(|lines| Vec::from_iter(lines.iter().take(MOST_DIFF_LINES).map(|line| clipped(line))));
    let [expected, actual] =
        sides.each_ref().map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    let difference = TextDiff::from_slices(&expected, &actual);
    let number =
        |side: usize, index: Option<usize>| Some(excerpt.first_lines[side].saturating_add(index?));
    let lines = difference.iter_all_inline_changes().map(|change| {
        let side = match change.tag() {
            ChangeTag::Delete => "answer",
            ChangeTag::Insert => "output",
            ChangeTag::Equal => "both",
        };
        let line = number(1, change.new_index()).or(number(0, change.old_index()));
        json!({ "side": side, "number": line, "spans": change.values() })
    });
    lines.collect()
}
