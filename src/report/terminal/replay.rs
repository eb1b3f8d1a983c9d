//! A puzzle's boards, and the line of output at fault.

use crate::{
    model::{PuzzleView, Replay},
    report::page::{BAD, DIM, FIELD_INDENT, GOOD, PLAIN, Page, WARNING, width},
};

pub fn boards(page: &mut Page, replay: &Replay, puzzle: &PuzzleView) {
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

pub fn output(page: &mut Page, replay: &Replay) {
    let [before, fault, after] = &replay.output;
    if replay.missing {
        page.field("output", DIM, "(no answer)");
    } else if replay.output.iter().all(String::is_empty) {
        page.field("output", DIM, "(empty)");
    } else {
        page.label("output")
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
        Some(answer) => _ = page.listing("right", GOOD, answer),
        None => {}
    }
}
