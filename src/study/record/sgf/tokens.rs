//! SGF's brackets and properties, and where its games begin and end.

use anyhow::{Context, Result, bail, ensure};

use crate::{
    rules::Size,
    study::record::{
        span,
        span::{Excerpt, Span},
    },
};

/// Some programs open a variation at every move, so this is the longest game.
const MAX_NESTING: usize = Size::MAX_AREA;
const MAX_NAME: usize = 64;
/// Names as old files write them in full, where no capitals are left to tell the short one by.
const LONG_NAMES: [(&str, &str); 7] = [
    ("BLACK", "B"),
    ("WHITE", "W"),
    ("SIZE", "SZ"),
    ("ADDBLACK", "AB"),
    ("ADDWHITE", "AW"),
    ("ADDEMPTY", "AE"),
    ("PLAYER", "PL"),
];

pub enum Token<'a> {
    Open,
    Close,
    Node,
    /// One value as it is written, and the name that it follows.
    Value(&'a str, &'a str),
    /// A `]` that closes nothing.
    Stray,
}

/// Whatever else stands between the tokens is skipped.
#[derive(Clone)]
pub struct Tokens<'a> {
    game: Excerpt<'a>,
    /// How much of the text has been read.
    at: usize,
    name: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(game: Excerpt<'a>) -> Self {
        Self {
            game,
            at: 0,
            name: "",
        }
    }

    pub fn place(&self) -> String {
        self.game.place_at(self.at)
    }

    pub fn next(&mut self) -> Result<Option<Token<'a>>> {
        let text = self.game.text;
        let bytes = self.game.text.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            let start = self.at;
            self.at += 1;
            let token = match byte {
                b'(' => Token::Open,
                b')' => Token::Close,
                b';' => Token::Node,
                b']' => Token::Stray,
                b'[' => {
                    let end = value_end(bytes, self.at)
                        .with_context(|| format!("{}: a '[' is never closed", self.place()))?;
                    self.at = end + 1;
                    return Ok(Some(Token::Value(self.name, &text[start + 1..end])));
                }
                _ if byte.is_ascii_alphabetic() => {
                    let rest = bytes[self.at..].iter();
                    self.at += rest.take_while(|byte| byte.is_ascii_alphabetic()).count();
                    self.name = &text[start..self.at.min(start + MAX_NAME)];
                    continue;
                }
                _ => continue,
            };
            self.name = "";
            return Ok(Some(token));
        }
        Ok(None)
    }
}

fn value_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        match bytes.get(at)? {
            b']' => return Some(at),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// A property's name in capitals. Old files spell it out around them, as in `SiZe` and `Black`.
pub fn short_name(name: &str) -> std::borrow::Cow<'_, str> {
    let has = |test: fn(&u8) -> bool| name.as_bytes().iter().any(test);
    let long = LONG_NAMES
        .iter()
        .find(|(long, _)| long.eq_ignore_ascii_case(name));
    match long {
        Some(&(_, short)) => short.into(),
        None if !has(u8::is_ascii_lowercase) => name.into(),
        None if name.len() <= 2 || !has(u8::is_ascii_uppercase) => name.to_ascii_uppercase().into(),
        None => name.replace(|c: char| c.is_ascii_lowercase(), "").into(),
    }
}

/// Where the next tree opens. Outside the trees there may be any text, brackets and all.
fn next_tree(text: &str) -> Option<usize> {
    let mut opens = text.match_indices('(').map(|(at, _)| at);
    opens.find(|&at| text[at + 1..].trim_start().starts_with(';'))
}

fn starts_with_property(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    rest.len() < text.len() && rest.trim_start().starts_with('[')
}

pub fn is_sgf(start: &str) -> bool {
    next_tree(start).is_some_and(|at| {
        let before = &start[..at];
        before.trim().is_empty() || !before.contains('\0') && starts_with_property(&start[at + 1..])
    })
}

pub fn split(text: &str) -> Result<Vec<Span>> {
    let file = Excerpt::whole(text);
    let mut games = Vec::new();
    let mut tokens = Tokens::new(file);
    loop {
        let rest = &text[tokens.at..];
        let next = next_tree(rest);
        // After a game, a move means that a bracket too many has closed it early.
        let mut outside = rest[..next.unwrap_or(rest.len())].split(';').skip(1);
        if let Some(node) = outside.find(|node| !games.is_empty() && starts_with_property(node)) {
            bail!(
                "{}: the game goes on after a ')' has closed it",
                file.place(node)
            );
        }
        let Some(start) = next.map(|at| tokens.at + at) else {
            return Ok(games);
        };
        tokens.at = start + 1;
        let mut depth = 1;
        while depth > 0 {
            match tokens.next()? {
                Some(Token::Open) => depth += 1,
                Some(Token::Close) => depth -= 1,
                Some(_) => (),
                None => bail!(
                    "{}: the file ends before the game does",
                    file.place_at(text.trim_end().len())
                ),
            }
            ensure!(
                depth <= MAX_NESTING,
                "{}: variations are nested more than {MAX_NESTING} deep",
                tokens.place()
            );
        }
        span::push_span(&mut games, text, start..tokens.at)?;
    }
}
