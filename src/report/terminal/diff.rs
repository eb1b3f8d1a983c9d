//! The lines around the first difference between the answer and the output.

use similar::{ChangeTag, TextDiff};

use crate::{
    model::Diff,
    report::page::{BAD, DIM, FIELD_INDENT, GOOD, Page},
};

pub fn draw(page: &mut Page, excerpt: &Diff) {
    let [expected, actual] = [&excerpt.expected, &excerpt.actual]
        .map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let difference = TextDiff::from_slices(&expected, &actual);
    page.label("diff").put(GOOD, "- answer").pad(2).put(BAD, "+ output").end();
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
