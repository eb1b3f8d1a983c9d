//! An example as lines of tokens.

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its value, if it is written as a format writes an integer. `007` is a word.
    pub number: Option<i64>,
}

impl<'a> Token<'a> {
    fn new(text: &'a str) -> Self {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let plain = text == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
        Self { text, number: if plain { text.parse().ok() } else { None } }
    }

    /// Whether it is more than a sign, digits and a point.
    pub fn is_wordy(&self) -> bool {
        let numeric = |byte: u8| byte.is_ascii_digit() || byte == b'.' || byte == b'-';
        self.number.is_none()
            && !(self.text.bytes().all(numeric)
                && self.text.ends_with(|c: char| c.is_ascii_digit()))
    }
}

pub struct Line<'a> {
    /// The line from its first token to its last.
    pub whole: Token<'a>,
    pub tokens: Vec<Token<'a>>,
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let line = |text| Line {
        whole: Token { text: str::trim_ascii(text), number: None },
        tokens: text.split_ascii_whitespace().map(Token::new).collect(),
    };
    text.trim_ascii_end().lines().map(line).collect()
}
