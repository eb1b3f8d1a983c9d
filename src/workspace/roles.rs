//! Tells from a file's name alone whether it is an input or an answer, and of which case.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Answer,
}

/// Where in a name a word says what the file is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Anywhere,
    /// Only after a dot, as in `01.a`, because the word has other meanings.
    Ending,
    /// Only as in USACO's old `I.1` and `O.1`.
    Initial,
}

use Place::{Anywhere, Ending, Initial};
use Role::{Answer, Input};

/// An earlier word is preferred. `out` comes late, as it is also what a solution leaves behind.
const WORDS: [(&str, Role, Place); 22] = [
    ("in", Input, Anywhere),
    ("input", Input, Anywhere),
    ("inputs", Input, Anywhere),
    ("inp", Input, Anywhere),
    ("i", Input, Initial),
    ("ans", Answer, Anywhere),
    ("answer", Answer, Anywhere),
    ("answers", Answer, Anywhere),
    ("expected", Answer, Anywhere),
    ("correct", Answer, Anywhere),
    ("exp", Answer, Anywhere),
    ("a", Answer, Ending),
    ("ok", Answer, Ending),
    ("std", Answer, Ending),
    ("out", Answer, Anywhere),
    ("output", Answer, Anywhere),
    ("outputs", Answer, Anywhere),
    ("ou", Answer, Ending),
    ("sol", Answer, Ending),
    ("res", Answer, Ending),
    ("cor", Answer, Ending),
    ("o", Answer, Initial),
];
/// Each with a word of [`WORDS`] that has as many bytes.
const CHINESE_WORDS: [(&str, &str); 3] =
    [("输入", "inputs"), ("输出", "output"), ("答案", "answer")];
/// Endings that say nothing. Notepad adds the first.
const PLAIN_ENDINGS: [&str; 2] = [".txt", ".dat"];

#[derive(Debug)]
pub struct Reading {
    pub role: Role,
    /// The path without its ending. `{name}.ans` always answers an input.
    pub name: String,
    /// What an input and its answer share: `*/*1` for `input/in1.txt` and `output/out1.txt`.
    pub shape: String,
    /// Of two files for one place, the lesser is taken.
    pub rank: (usize, usize),
    /// The name leaves no doubt. Another file counts only as one of a pair.
    pub is_sure: bool,
}

impl Reading {
    /// It ends in `.in` or the like, so it is an input and nothing else.
    pub fn has_input_ending(&self) -> bool {
        self.rank.0 == 0
    }
}

/// Whether a folder of this name holds only inputs, or only answers.
pub fn is_role_folder(name: &str) -> bool {
    folder_word(&in_english(name)).is_some()
}

/// In lower case. Every byte keeps its place, so places in it are places in the name.
fn in_english(name: &str) -> String {
    let lowered = name.to_ascii_lowercase();
    if name.is_ascii() {
        return lowered;
    }
    CHINESE_WORDS.iter().fold(lowered, |text, (word, english)| text.replace(word, english))
}

fn folder_word(name: &str) -> Option<usize> {
    WORDS.iter().position(|&(word, _, place)| word == name && place == Anywhere)
}

/// Reads a relative path, with `/` between its parts. None if it can be no part of a case.
pub fn read(path: &str) -> Option<Reading> {
    let lowered = in_english(path);
    let plain = PLAIN_ENDINGS.iter().find_map(|ending| lowered.strip_suffix(ending));
    let bare = plain.unwrap_or(&lowered);
    let (folders, file) = bare.split_at(bare.rfind('/').map_or(0, |slash| slash + 1));
    let words = role_words(file);
    let extension = file.rfind('.').map(|dot| dot + 1);
    let is_known = |start: usize| {
        starts_with_digit(&file[start..]) || words.iter().any(|(at, _)| at.start == start)
    };
    if plain.is_none() && !extension.is_none_or(is_known) {
        return None;
    }
    let has_digit = file.contains(|letter: char| letter.is_ascii_digit());
    let mut name = bare.len();
    let (word, is_sure) = match words.last() {
        Some((at, word)) if Some(at.start) == extension && at.end == file.len() => {
            name -= at.len() + 1;
            (Some(*word), WORDS[*word].2 == Anywhere || has_digit)
        }
        Some((at, word)) => {
            let tail = file[at.end..].trim_start_matches(is_separator);
            (Some(*word), tail.is_empty() || starts_with_digit(tail))
        }
        None => match folders.rsplit('/').find_map(folder_word) {
            Some(word) => (Some(word), has_digit),
            // Polygon's `01`, or any text beside an answer of its name.
            None if plain.is_some() || has_digit => {
                (None, plain.is_none() && file.bytes().all(|byte| byte.is_ascii_digit()))
            }
            None => return None,
        },
    };
    let role = word.map_or(Input, |word| WORDS[word].1);
    let order = match word {
        Some(word) if role == Answer || name < bare.len() => word,
        Some(word) => WORDS.len() + word,
        None => 2 * WORDS.len(),
    };
    let oddness = 2 * usize::from(plain.is_some()) + usize::from(path[name..] != lowered[name..]);
    Some(Reading {
        role,
        name: path[..name].to_owned(),
        shape: shape(folders, file, &words),
        rank: (order, oddness),
        is_sure,
    })
}

pub fn is_separator(letter: char) -> bool {
    matches!(letter, '.' | '_' | '-' | ' ')
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}

/// The places of a file name's role words, each with its row in [`WORDS`].
fn role_words(file: &str) -> Vec<(Range<usize>, usize)> {
    let mut found: Vec<(Range<usize>, usize)> = Vec::new();
    let mut end = 0;
    for run in file.as_bytes().chunk_by(|a, b| a.is_ascii_lowercase() == b.is_ascii_lowercase()) {
        let at = end..end + run.len();
        end = at.end;
        let fits = |place| match place {
            Anywhere => true,
            Ending => file[..at.start].ends_with('.'),
            Initial => {
                at.start == 0 && file[at.end..].strip_prefix('.').is_some_and(starts_with_digit)
            }
        };
        let Some(word) =
            WORDS.iter().position(|&(word, _, place)| word.as_bytes() == run && fits(place))
        else {
            continue;
        };
        match found.last_mut() {
            // `expected_output` is one word.
            Some((last, first))
                if matches!(&file[last.end..at.start], "_" | "-" | " ")
                    && [*first, word].iter().all(|&word| WORDS[word].1 == Answer) =>
            {
                last.end = at.end;
            }
            _ => found.push((at, word)),
        }
    }
    found
}

fn shape(folders: &str, file: &str, words: &[(Range<usize>, usize)]) -> String {
    let mut shape = String::with_capacity(folders.len() + file.len());
    for folder in folders.split_terminator('/') {
        shape.push_str(if folder_word(folder).is_some() { "*" } else { folder });
        shape.push('/');
    }
    let mut done = 0;
    for (at, _) in words {
        shape.extend([&file[done..at.start], "*"]);
        done = at.end;
    }
    shape.push_str(&file[done..]);
    shape.truncate(shape.strip_suffix(".*").unwrap_or(&shape).len());
    shape
}
