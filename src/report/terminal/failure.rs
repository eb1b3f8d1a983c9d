//! One screen for each way in which a solution failed.

use similar::{ChangeTag, TextDiff};

use crate::{
    model::{
        CaseResult, Command, Counterexample, Diff, PuzzleView, Record, Replay, Tally, Verdict,
        words,
    },
    report::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, WARNING, verdict_style, width},
};

/// Further kinds of failure get a line each.
const KINDS_SHOWN: usize = 2;
const CASES_NAMED: usize = 4;
const INPUT_LINES: usize = 10;
const FIELD_INDENT: usize = 10;

pub fn failures(page: &mut Page, record: &Record, tally: &Tally<'_>, verbose: bool) {
    let puzzle = record
        .problems
        .iter()
        .find(|problem| problem.id == tally.problem)
        .and_then(|problem| problem.puzzle.as_ref());
    for (number, kind) in tally.kinds().iter().enumerate() {
        let result = kind[0];
        page.gap().put(verdict_style(result.verdict), result.verdict.to_string()).pad(2);
        page.put(BOLD, tally.solution).put(DIM, " on ").put(PLAIN, tally.problem);
        if let Some(case) = &result.case {
            page.put(DIM, ", case ").put(PLAIN, case);
        }
        page.end().lines(2, PLAIN, result.message.as_deref().unwrap_or_default());
        if verbose || number < KINDS_SHOWN {
            evidence(page, result, puzzle);
        }
        if let Some(counterexample) =
            record.hunt().and_then(|hunt| hunt.counterexample.as_ref()).filter(|_| number == 0)
        {
            input(page, counterexample, result);
        }
        if kind.len() > 1 {
            let names: Vec<&str> = kind[1..]
                .iter()
                .take(CASES_NAMED)
                .filter_map(|other| other.case.as_deref())
                .collect();
            let more = if kind.len() - 1 > names.len() { ", …" } else { "" };
            page.field(
                "also",
                PLAIN,
                &format!(
                    "{} in the same way: {}{more}",
                    words::counted(kind.len() - 1, "more case"),
                    names.join(", ")
                ),
            );
        }
        if let (Some(info), Some(case)) =
            (tally.info, result.case.as_ref().filter(|_| record.command() != Command::Bench))
        {
            let glue = if case.starts_with('-') { '=' } else { ' ' };
            page.field(
                "rerun",
                PLAIN,
                &format!("{} --case{glue}{}", info.rerun, words::shell_word(case)),
            );
        }
    }
}

fn evidence(page: &mut Page, result: &CaseResult, puzzle: Option<&PuzzleView>) {
    if let Some(detail) = &result.detail {
        if let (Some(replay), Some(puzzle)) = (&detail.replay, puzzle) {
            if result.verdict != Verdict::PE {
                boards(page, replay, puzzle);
            }
            output(page, replay);
        }
        detail.diff.iter().for_each(|excerpt| diff(page, excerpt));
        detail
            .transcript
            .iter()
            .filter(|text| !text.is_empty())
            .for_each(|text| _ = page.field("talk", PLAIN, text));
        detail.stderr.iter().for_each(|text| _ = page.field("stderr", DIM, text));
    }
    result.hint.iter().for_each(|hint| _ = page.field("hint", WARNING, hint));
}

fn boards(page: &mut Page, replay: &Replay, puzzle: &PuzzleView) {
    let played = (replay.skipped_moves.saturating_add(replay.moves.chars().count()))
        .saturating_sub(usize::from(replay.illegal));
    let first = if replay.skipped_moves == 0 {
        "start".to_owned()
    } else {
        format!("after move {}", replay.skipped_moves)
    };
    let mut panels = vec![(first, &replay.start)];
    panels.extend((played > 0).then(|| (format!("after move {played}"), &replay.reached)));
    panels.push(("target".to_owned(), &replay.target));
    let tile_width = replay.target.split(' ').map(width).max().unwrap_or(1);
    let board_width = puzzle.rows.first().map_or(0, Vec::len) * (tile_width + 1);
    let panel_width = |title: &str| board_width.max(title.len() + 1) + 3;
    page.pad(FIELD_INDENT);
    panels
        .iter()
        .for_each(|(title, _)| _ = page.put(DIM, title).pad(panel_width(title) - title.len()));
    page.end();
    for row in &puzzle.rows {
        page.pad(FIELD_INDENT);
        for (title, board) in &panels {
            for &place in row {
                let tile = board.split(' ').nth(place).unwrap_or_default();
                let style =
                    if Some(tile) == puzzle.blank.as_deref() { WARNING.bold() } else { PLAIN };
                page.pad(tile_width.saturating_sub(width(tile))).put(style, tile).pad(1);
            }
            page.pad(panel_width(title) - board_width);
        }
        page.end();
    }
}

fn output(page: &mut Page, replay: &Replay) {
    let [before, fault, after] = &replay.output;
    if replay.output.iter().all(String::is_empty) {
        page.field("output", DIM, "(empty)");
    } else {
        page.pad(2)
            .put(DIM, "output")
            .pad(2)
            .put(PLAIN, before)
            .put(BAD.bold().underline(), fault)
            .put(PLAIN, after)
            .end();
    }
    if !fault.is_empty() {
        page.pad(FIELD_INDENT + width(before))
            .put(BAD.bold(), "^".repeat(width(fault).max(1)))
            .end();
    }
    match replay.right_answer.as_deref() {
        Some("") => _ = page.field("right", DIM, "(an empty line)"),
        Some(answer) => _ = page.field("right", GOOD, answer),
        None => {}
    }
}

fn diff(page: &mut Page, excerpt: &Diff) {
    let [expected, actual] = [&excerpt.expected, &excerpt.actual]
        .map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let difference = TextDiff::from_slices(&expected, &actual);
    page.pad(FIELD_INDENT).put(GOOD, "- answer").pad(2).put(BAD, "+ output").end();
    for change in difference.iter_all_inline_changes() {
        let (sign, style) = match change.tag() {
            ChangeTag::Delete => ("-", GOOD),
            ChangeTag::Insert => ("+", BAD),
            ChangeTag::Equal => (" ", DIM),
        };
        let number = change
            .new_index()
            .map(|index| (index, 1))
            .or(change.old_index().map(|index| (index, 0)));
        let number =
            number.map_or(0, |(index, side)| excerpt.first_lines[side].saturating_add(index));
        page.put(DIM, format!("{number:>width$} ", width = FIELD_INDENT - 1))
            .put(style, sign)
            .pad(1);
        let line: String = change.values().iter().map(|&(_, text)| text).collect();
        let mut visible = line.trim_end_matches([' ', '\n']).len();
        for &(differs, text) in change.values() {
            // Spaces that differ, or that end the line, would not be seen.
            let (inner, trailing) = text.split_at(visible.min(text.len()));
            visible -= inner.len();
            let inner = if differs && inner.trim().is_empty() {
                inner.replace(' ', "·")
            } else {
                inner.to_owned()
            };
            page.put(
                if differs { style.bold().underline() } else { style },
                inner + &trailing.replace(' ', "·").replace('\n', ""),
            );
        }
        if !line.ends_with('\n') && !line.ends_with('…') && change.tag() != ChangeTag::Equal {
            page.put(DIM, "  (no line break)");
        }
        page.end();
    }
}

fn input(page: &mut Page, counterexample: &Counterexample, result: &CaseResult) {
    let lines = words::lines(counterexample.input.as_bytes());
    let mut shown = words::clipped_lines(lines.clone().take(INPUT_LINES));
    if let hidden @ 1.. = lines.count().saturating_sub(INPUT_LINES) {
        shown += &format!("\n… and {}", words::counted(hidden, "more line"));
    }
    page.field("input", PLAIN, &shown);
    if counterexample.flaky {
        page.field("flaky", WARNING, "the failure did not repeat, so the input is whole; look for uninitialised memory, time or randomness");
    }
    match (&counterexample.path, &result.case) {
        (Some(path), _) => _ = page.field("saved", PLAIN, path),
        (None, Some(case)) => {
            _ = page.field("saved", PLAIN, &format!("it is the bundled case {case} already"))
        }
        (None, None) => {}
    }
}
