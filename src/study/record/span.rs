//! Where each game of a text lies, so that one can be read without the others.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::MAX_GAMES;

#[derive(Clone)]
pub struct Span {
    bytes: Range<usize>,
    /// How many lines come before it.
    lines_before: usize,
}

/// Some of a file's text.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    lines_before: usize,
}

impl<'a> Excerpt<'a> {
    pub fn new(file: &'a str, span: &Span) -> Self {
        Self {
            text: &file[span.bytes.clone()],
            lines_before: span.lines_before,
        }
    }

    pub fn whole(text: &'a str) -> Self {
        Self {
            text,
            lines_before: 0,
        }
    }

    /// Where a slice of the text starts in it.
    pub fn offset(self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The line of the file on which a slice of the text starts, for a message.
    pub fn place(self, part: &str) -> String {
        self.place_at(self.offset(part))
    }

    pub fn place_at(self, offset: usize) -> String {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        format!("line {}", self.lines_before + line_ends(before) + 1)
    }

    /// Those that are not blank, trimmed.
    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        let lines = self.text.lines().map(str::trim);
        lines.filter(|line| !line.is_empty())
    }
}

pub fn line_ends(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

/// Adds the game at `bytes` of a text to those before it.
pub fn push_span(games: &mut Vec<Span>, text: &str, bytes: Range<usize>) -> Result<()> {
    let last = games.last();
    let (from, lines) = last.map_or((0, 0), |last| (last.bytes.start, last.lines_before));
    let lines_before = lines + line_ends(&text.as_bytes()[from..bytes.start]);
    push(
        games,
        Span {
            bytes,
            lines_before,
        },
    )
}

/// Adds a game to a file's, unless they are too many.
pub fn push<T>(games: &mut Vec<T>, game: T) -> Result<()> {
    ensure!(
        games.len() < MAX_GAMES,
        "it holds more than {MAX_GAMES} games"
    );
    games.push(game);
    Ok(())
}

/// Cuts a text before each line that starts a game. What comes before the first belongs to it.
pub fn split<'a>(text: &'a str, mut starts_game: impl FnMut(&'a str) -> bool) -> Result<Vec<Span>> {
    let file = Excerpt::whole(text);
    let mut games = Vec::<Span>::new();
    for line in file.lines().filter(|line| starts_game(line)) {
        let start = games.last_mut().map_or(0, |last| {
            last.bytes.end = file.offset(line);
            last.bytes.end
        });
        push_span(&mut games, text, start..text.len())?;
    }
    Ok(games)
}
