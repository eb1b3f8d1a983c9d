//! The layout of an answer, such as `Case {case}: {length}` and then `{moves}`, and reading
//! output by it.

use std::borrow::Cow;

#[derive(Clone, PartialEq)]
enum Part {
    Text(Vec<u8>),
    Case,
    Length,
    Moves,
}

type Line = Vec<Part>;

#[derive(Clone)]
pub struct AnswerLayout {
    lines: Vec<Line>,
    unsolvable: Option<Line>,
    wrap: Option<usize>,
    /// Lines of moves may break anywhere.
    loose: bool,
}

#[derive(Clone, Default)]
pub struct Answer<'a> {
    pub unsolvable: bool,
    pub length: Option<usize>,
    pub moves: Option<Cow<'a, [u8]>>,
    /// Where the answer begins in the output, and where its moves do.
    pub offset: usize,
    pub moves_offset: usize,
}

#[derive(Debug)]
pub struct LayoutFault {
    pub offset: usize,
    pub expected: String,
}

impl AnswerLayout {
    pub fn new(
        template: &str,
        unsolvable: Option<&str>,
        wrap: Option<usize>,
    ) -> Result<Self, String> {
        let lines = template.trim().lines().map(parse_line).collect::<Result<Vec<_>, _>>()?;
        let parts = lines.concat();
        let count = |part: Part| parts.iter().filter(|&other| *other == part).count();
        let (moves, lengths) = (count(Part::Moves), count(Part::Length));
        if moves + lengths == 0 || moves > 1 || lengths > 1 {
            return Err("`answer` holds {moves}, {length} or both, once each".into());
        }
        if (moves == 1 && parts.last() != Some(&Part::Moves)) || lines.iter().any(Vec::is_empty) {
            return Err("`answer` has no blank line, and nothing after {moves}".into());
        }
        if wrap.is_some_and(|width| width == 0 || moves + lengths != 2) {
            return Err(
                "`wrap` is at least 1, and needs both {length} and {moves} in `answer`".into()
            );
        }
        let unsolvable = unsolvable.map(|text| parse_line(text.trim())).transpose()?;
        let is_plain = |part: &Part| matches!(part, Part::Text(_) | Part::Case);
        if unsolvable.as_ref().is_some_and(|line| line.is_empty() || !line.iter().all(is_plain)) {
            return Err("`unsolvable` is one line of text, which may hold {case}".into());
        }
        Ok(Self { lines, unsolvable, wrap, loose: false })
    }

    /// Refuses a layout in which, with these move letters, one output could be read two ways.
    pub fn check_against(&self, letters: &[u8]) -> Result<(), String> {
        let may_start_with_digit = |part: &Part| match part {
            Part::Text(text) => text[0].is_ascii_digit(),
            Part::Moves => letters.iter().any(u8::is_ascii_digit),
            Part::Case | Part::Length => true,
        };
        let runs_on = |pair: &[Part]| {
            matches!(pair[0], Part::Case | Part::Length) && may_start_with_digit(&pair[1])
        };
        if self.lines.iter().chain(&self.unsolvable).any(|line| line.windows(2).any(runs_on)) {
            return Err(
                "in `answer` and `unsolvable`, a number cannot be followed by a digit".into()
            );
        }
        let (refusal, mut answer) = (self.write(1, None), Answer::default());
        if self.has_unsolvable()
            && matching(&self.lines[0], refusal.as_bytes(), 1, &mut answer).is_ok()
            && answer.moves.is_none_or(|moves| moves.iter().all(|letter| letters.contains(letter)))
        {
            return Err(format!(
                "`unsolvable: {refusal}` could also begin the answer to a solvable query"
            ));
        }
        Ok(())
    }

    pub fn has_moves(&self) -> bool {
        self.lines.iter().flatten().any(|part| *part == Part::Moves)
    }

    pub fn has_unsolvable(&self) -> bool {
        self.unsolvable.is_some()
    }

    /// Whether an answer with no moves is just an empty line.
    pub fn is_bare(&self) -> bool {
        self.lines == [[Part::Moves]]
    }

    /// This layout for output from which the spaces were taken.
    pub fn squeezed(&self) -> Self {
        let mut layout = Self { loose: true, ..self.clone() };
        for part in layout.lines.iter_mut().chain(&mut layout.unsolvable).flatten() {
            if let Part::Text(text) = part {
                text.retain(|&byte| byte > b' ');
            }
        }
        layout
    }

    pub fn is_only_length(&self) -> bool {
        self.lines == [[Part::Length]]
    }

    /// The answer to query number `case`, from 1. No path means that there is no solution.
    pub fn write(&self, case: usize, path: Option<&[u8]>) -> String {
        let lines = if path.is_some() { &self.lines[..] } else { self.unsolvable.as_slice() };
        let path = path.unwrap_or_default();
        let spell = |part: &Part| match part {
            Part::Text(text) => String::from_utf8_lossy(text).into_owned(),
            Part::Case => case.to_string(),
            Part::Length => path.len().to_string(),
            Part::Moves => {
                let rows =
                    path.chunks(self.wrap.unwrap_or(usize::MAX)).map(String::from_utf8_lossy);
                rows.collect::<Vec<_>>().join("\n")
            }
        };
        let lines: Vec<String> =
            lines.iter().map(|line| line.iter().map(spell).collect()).collect();
        lines.join("\n")
    }
}

fn parse_line(mut template: &str) -> Result<Line, String> {
    let mut parts = Vec::new();
    template = template.trim_end();
    if template.contains(|character: char| character.is_control() && character != '\t') {
        return Err("`answer` is plain text, and `unsolvable` one line of it".into());
    }
    while !template.is_empty() {
        let text_end = template.find('{').unwrap_or(template.len());
        if text_end > 0 {
            parts.push(Part::Text(template.as_bytes()[..text_end].to_vec()));
            template = &template[text_end..];
            continue;
        }
        let (name, rest) =
            template.split_at(template.find('}').map_or(template.len(), |end| end + 1));
        parts.push(match name {
            "{case}" => Part::Case,
            "{length}" => Part::Length,
            "{moves}" => Part::Moves,
            _ => {
                return Err(format!(
                    "unknown `{name}`, expected one of {{case}}, {{length}}, {{moves}}"
                ));
            }
        });
        template = rest;
    }
    Ok(parts)
}

/// Reads answers one by one. Past the end of the output, every line is empty.
#[derive(Clone)]
pub struct AnswerReader<'a> {
    layout: &'a AnswerLayout,
    output: &'a [u8],
    offset: usize,
    /// Blank lines inside an answer are passed over.
    skips_blanks: bool,
}

impl<'a> AnswerReader<'a> {
    pub fn new(layout: &'a AnswerLayout, output: &'a [u8], skips_blanks: bool) -> Self {
        Self { layout, output: trim_end(output), offset: 0, skips_blanks }
    }

    pub fn offset(&self) -> usize {
        self.offset.min(self.output.len())
    }

    pub fn at_end(&self) -> bool {
        self.offset >= self.output.len()
    }

    /// Returns how many there were.
    pub fn skip_blank_lines(&mut self) -> usize {
        let mut skipped = 0;
        while !self.at_end() && self.clone().line().is_empty() {
            self.line();
            skipped += 1;
        }
        skipped
    }

    /// Reads the answer to query number `case`, from 1.
    pub fn read(&mut self, case: usize) -> Result<Answer<'a>, LayoutFault> {
        let mut answer =
            Answer { offset: self.offset(), moves_offset: self.offset(), ..Answer::default() };
        for (index, parts) in self.layout.lines.iter().enumerate() {
            if self.skips_blanks && index > 0 {
                self.skip_blank_lines();
                if answer.length == Some(0) && parts == &[Part::Moves] {
                    answer.moves = Some(Cow::default());
                    break;
                }
            }
            let offset = self.offset();
            let line = self.line();
            if index == 0
                && let Some(refusal) = &self.layout.unsolvable
                && matching(refusal, line, case, &mut Answer::default()).is_ok()
            {
                return Ok(Answer { unsolvable: true, ..answer });
            }
            matching(parts, line, case, &mut answer).map_err(|(column, part)| LayoutFault {
                offset: offset + column,
                expected: describe(part, case),
            })?;
            if let Some(moves) = &answer.moves {
                answer.moves_offset = offset + line.len() - moves.len();
            }
        }
        self.read_wrapped_moves(&mut answer)?;
        Ok(answer)
    }

    fn read_wrapped_moves(&mut self, answer: &mut Answer<'a>) -> Result<(), LayoutFault> {
        let (Some(width), Some(length), Some(moves)) =
            (self.layout.wrap, answer.length, &mut answer.moves)
        else {
            return Ok(());
        };
        let (mut offset, mut row) = (answer.moves_offset, moves.len());
        loop {
            if row > width && !self.layout.loose {
                return Err(LayoutFault {
                    offset: offset + width,
                    expected: format!("a line break after {width} moves"),
                });
            }
            if moves.len() >= length || self.at_end() || (row < width && !self.layout.loose) {
                return Ok(());
            }
            offset = self.offset();
            let line = self.line();
            row = line.len();
            moves.to_mut().extend_from_slice(line);
        }
    }

    fn line(&mut self) -> &'a [u8] {
        let rest = &self.output[self.offset()..];
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.offset = self.offset() + length + 1;
        trim_end(&rest[..length])
    }
}

fn trim_end(bytes: &[u8]) -> &[u8] {
    let last = bytes.iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
    &bytes[..last.map_or(0, |last| last + 1)]
}

/// Fills in the answer, or gives the column where the line goes wrong and the part that was
/// due there; no part if the line should have ended.
fn matching<'a, 'p>(
    parts: &'p [Part],
    line: &'a [u8],
    case: usize,
    answer: &mut Answer<'a>,
) -> Result<(), (usize, Option<&'p Part>)> {
    let mut column = 0;
    for part in parts {
        let rest = &line[column..];
        match part {
            Part::Text(text) => {
                let same =
                    text.iter().zip(rest).take_while(|(wanted, found)| wanted == found).count();
                column += same;
                // Spaces before an empty path were trimmed with the end of the line.
                if same < text.len() && !(same == rest.len() && trim_end(&text[same..]).is_empty())
                {
                    return Err((column, Some(part)));
                }
            }
            Part::Case | Part::Length => {
                let digits = &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()];
                let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
                let padded = digits.len() > 1 && digits[0] == b'0';
                if padded || number.is_none() || (*part == Part::Case && number != Some(case)) {
                    return Err((column, Some(part)));
                }
                if *part == Part::Length {
                    answer.length = number;
                }
                column += digits.len();
            }
            Part::Moves => {
                answer.moves = Some(rest.into());
                column = line.len();
            }
        }
    }
    if column < line.len() { Err((column, None)) } else { Ok(()) }
}

fn describe(part: Option<&Part>, case: usize) -> String {
    match part {
        Some(Part::Text(text)) => format!("`{}`", String::from_utf8_lossy(text)),
        Some(Part::Case) => format!("the case number {case}"),
        Some(Part::Length) => "the number of moves".into(),
        Some(Part::Moves) | None => "the end of the line".into(),
    }
}
