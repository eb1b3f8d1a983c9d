//! The characters of a format: pasted punctuation made plain, and a place among them.

/// What is wrong with a format, and at which byte of it.
#[derive(Debug)]
pub struct Mistake {
    pub offset: usize,
    pub cause: String,
}

pub type Parsed<T> = Result<T, Mistake>;

pub fn mistake<T>(offset: usize, cause: impl Into<String>) -> Parsed<T> {
    Err(Mistake { offset, cause: cause.into() })
}

impl Mistake {
    /// The cause, then the line with a caret under the place.
    pub fn show(&self, text: &str) -> String {
        const CONTEXT: usize = 60;
        let (before, after) = text.split_at(self.offset);
        let number = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let before: String =
            before.chars().skip(before.chars().count().saturating_sub(CONTEXT)).collect();
        let after: String = after.chars().take_while(|&c| c != '\n').take(CONTEXT).collect();
        let indent = " ".repeat(unicode_width::UnicodeWidthStr::width(before.as_str()));
        let place =
            if text.contains('\n') { format!(" (line {number} of the format)") } else { "".into() };
        format!("{}{place}\n  {before}{after}\n  {indent}^", self.cause)
    }
}

/// Spells what people paste from a statement, or type on a Chinese keyboard, in ASCII.
pub fn plain(text: &str) -> String {
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    let mut plain = String::new();
    let mut was_raised = false;
    for c in text.replace("\r\n", "\n").chars() {
        let raised = RAISED.chars().position(|digit| digit == c);
        match (c, raised) {
            (_, Some(digit)) => plain += &format!("{}{digit}", if was_raised { "" } else { "^" }),
            ('\u{feff}' | '\u{200b}', _) => {}
            ('\n' | '\r', _) => plain.push('\n'),
            ('≤' | '⩽' | '≦', _) => plain += "<=",
            ('≥' | '⩾' | '≧', _) => plain += ">=",
            ('≠', _) => plain += "!=",
            ('…' | '‥', _) => plain += "..",
            ('。', _) => plain.push('.'),
            ('、', _) => plain.push(','),
            ('×' | '·' | '⋅' | '∗', _) => plain.push('*'),
            ('−' | '–' | '—', _) => plain.push('-'),
            ('“' | '”', _) => plain.push('"'),
            ('【', _) => plain.push('['),
            ('】', _) => plain.push(']'),
            ('！'..='～', _) => plain.push(char::from((u32::from(c) - 0xfee0) as u8)),
            _ if c.is_whitespace() => plain.push(' '),
            _ if c.is_control() => plain.push(char::REPLACEMENT_CHARACTER),
            _ => plain.push(c),
        }
        was_raised = raised.is_some();
    }
    plain.trim().to_owned()
}

/// The same format with `;` in place of its line ends.
pub fn with_semicolons(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if joined.ends_with(';') {
            joined.push(' ');
        } else if !(joined.is_empty() || joined.ends_with('(') || line.starts_with(')')) {
            joined += "; ";
        }
        joined += line;
    }
    joined
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.text[start..self.offset].trim()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.offset += taken.len();
        taken
    }

    /// Moves past spaces, and says where that is.
    pub fn skip_spaces(&mut self) -> usize {
        self.take_while(|c| c == ' ');
        self.offset
    }

    pub fn sees(&self, token: &str) -> bool {
        self.rest().trim_start_matches(' ').starts_with(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.offset = self.skip_spaces() + token.len();
        }
        seen
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.fail(format!("`{token}` is missing here")) }
    }

    pub fn fail<T>(&mut self, cause: impl Into<String>) -> Parsed<T> {
        mistake(self.skip_spaces(), cause)
    }

    pub fn name(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        ahead.skip_spaces();
        let name = ahead.take_while(|c| c.is_alphanumeric() || c == '_');
        name.chars().next().filter(|c| !c.is_numeric())?;
        *self = ahead;
        Some(name)
    }

    /// Takes a word of the language, unless it is being used as a name.
    pub fn keyword(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let seen = ahead.name() == Some(word) && !ahead.sees("=") && !ahead.sees("[");
        if seen {
            *self = ahead;
        }
        seen
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.rest().trim_start_matches(' ').chars().next(), None | Some(';' | '\n' | ')'))
    }

    pub fn quoted(&mut self) -> Parsed<&'a str> {
        self.expect("\"")?;
        let text = self.take_while(|c| c != '"' && c != '\n');
        self.expect("\"")?;
        Ok(text)
    }

    /// What stands between the bracket that comes next and its partner.
    pub fn bracketed(&self) -> Option<&'a str> {
        let inside = self.rest().trim_start_matches(' ').strip_prefix('(')?;
        let mut depth = 1;
        let end = inside.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        Some(&inside[..end.unwrap_or(inside.len())])
    }

    /// Whether `*(` comes next and holds lines, as opposed to a factor such as `(n-1)`.
    pub fn sees_repeated_lines(&self) -> bool {
        let mut ahead = *self;
        ahead.eat("*")
            && ahead.bracketed().is_some_and(|inside| {
                inside.contains(['=', '"', '[', ';', '\n'])
                    || ["tree(", "graph("].iter().any(|word| inside.contains(word))
            })
    }
}
