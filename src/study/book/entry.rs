//! What is known of one position, and which of two pieces of knowledge prevails.
//!
//! These types are stored as they are, by `postcard`, so any change to their fields makes a new
//! version of the file.

use serde::{Deserialize, Serialize};

use super::{
    key::Key,
    params::{MAX_CELL_TEXT, MAX_COMMENT, MAX_TEXTS_ON_CELL},
};
use crate::{
    eval::{MAX_EVALUATION, Score},
    rules::{Point, Symmetry},
    search::score,
};

/// What a score says of the true one. They are numbered as in Yixin-Board's protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    #[default]
    None,
    Upper,
    Lower,
    Exact,
}

impl Bound {
    pub(super) const ALL: [Self; 4] = [Self::None, Self::Upper, Self::Lower, Self::Exact];

    fn for_opponent(self) -> Self {
        match self {
            Self::Upper => Self::Lower,
            Self::Lower => Self::Upper,
            same => same,
        }
    }
}

/// What a position is worth to the side to move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    pub score: Score,
    pub bound: Bound,
    pub depth: u32,
    /// The best play from here, as far as it is known.
    pub line: Vec<Point>,
}

impl Value {
    pub fn exact(score: Score, depth: u32, line: Vec<Point>) -> Self {
        Self {
            score,
            bound: Bound::Exact,
            depth,
            line,
        }
    }

    pub fn is_decided(&self) -> bool {
        score::is_decided(self.score)
    }

    /// The value of the move that leads here, for its player.
    pub(super) fn before(&self, played: Option<Point>) -> Self {
        Self {
            score: -score::shifted(self.score, 1),
            bound: self.bound.for_opponent(),
            depth: self.depth + 1,
            line: played.iter().chain(&self.line).copied().collect(),
        }
    }

    /// The value after the line's first move, for the opponent.
    pub(super) fn after(&self) -> Self {
        Self {
            score: -score::shifted(self.score, -1),
            bound: self.bound.for_opponent(),
            depth: self.depth.saturating_sub(1),
            line: self.line.iter().skip(1).copied().collect(),
        }
    }

    /// Of two values the one of higher rank prevails: the shorter win, or else the deeper search.
    pub(super) fn rank(&self) -> (Option<Score>, u32, bool) {
        let shortness = self.is_decided().then_some(self.score.abs());
        (shortness, self.depth, self.bound == Bound::Exact)
    }
}

/// A result of this engine's own. If it is decided, it is proved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub value: Value,
    /// It is `grow`'s first look, and gives way as soon as the position is expanded.
    pub is_provisional: bool,
}

/// `grow` has searched the position for its best moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expansion {
    /// The moves that had values of their own by then.
    pub moves: Vec<Point>,
    /// No other move was better than this. If it is a loss, that is proved for all of them.
    pub rest: Score,
    /// The best of the children's values. This and the next are kept up by `backup.rs`. Its depth
    /// stays that of the search here, however long its line grows: no other has seen every move.
    pub backed: Value,
    /// How far it is to the nearest search that is left to do, if there is one.
    pub cost: Option<Score>,
}

/// A character that another program or a person has put on the move that leads to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label(u8);

impl Label {
    pub const WIN: Self = Self(b'w');
    pub const LOSS: Self = Self(b'l');
    pub const DRAW: Self = Self(b'd');
    pub const BEST: Self = Self(b'!');
    pub const BARRED: Self = Self(b'x');

    /// Any printable ASCII character. The letters that have a meaning are kept in lower case.
    pub fn new(code: i64) -> Option<Self> {
        let code = u8::try_from(code).ok().filter(u8::is_ascii_graphic)?;
        Some(Self(match code {
            b'W' | b'L' | b'D' | b'X' => code.to_ascii_lowercase(),
            _ => code,
        }))
    }

    pub fn code(self) -> u8 {
        self.0
    }
}

/// The games that reached a position, and how those ended that say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub games: u32,
    pub black_wins: u32,
    pub white_wins: u32,
    pub draws: u32,
}

pub type GameId = [u8; 16];

/// A game that the book has counted.
#[derive(Serialize, Deserialize)]
pub struct PlayedGame {
    pub start: Key,
    /// Turned as `start` is stored. `None` is a pass.
    pub moves: Vec<Option<Point>>,
    pub tally: Tally,
}

impl Tally {
    pub(super) fn combine(self, other: Self, by: fn(u32, u32) -> u32) -> Self {
        Self {
            games: by(self.games, other.games),
            black_wins: by(self.black_wins, other.black_wins),
            white_wins: by(self.white_wins, other.white_wins),
            draws: by(self.draws, other.draws),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub(super) found: Option<Finding>,
    pub(super) expansion: Option<Box<Expansion>>,
    /// What another program or a person says. However decided, it proves nothing.
    pub(super) given: Option<Value>,
    pub label: Option<Label>,
    pub comment: String,
    /// Text on cells, stored on one of each set of twins.
    pub(super) texts: Vec<(Point, String)>,
    pub(super) games: Tally,
}

const PARAGRAPH_BREAK: &str = "\n\n";

fn paragraphs(comment: &str) -> impl Iterator<Item = &str> {
    comment
        .split(PARAGRAPH_BREAK)
        .filter(|_| !comment.is_empty())
}

impl Entry {
    /// What this engine makes of the position.
    pub(super) fn own(&self) -> Option<&Value> {
        let backed = self.expansion.as_ref().map(|it| &it.backed);
        let prevails = |found: &&Finding| {
            let is_deeper = |backed: &Value| found.value.depth > backed.depth;
            found.value.is_decided()
                || backed.is_none_or(|backed| !found.is_provisional && is_deeper(backed))
        };
        let found = self.found.as_ref().filter(prevails);
        found.map(|found| &found.value).or(backed)
    }

    pub fn proof(&self) -> Option<&Value> {
        self.own().filter(|value| value.is_decided())
    }

    pub(super) fn learn(&mut self, value: Value, is_provisional: bool) {
        let merit = |value: &Value, is_provisional: bool| (value.rank(), !is_provisional);
        let old = self.found.as_ref();
        if old.is_none_or(|old| {
            merit(&value, is_provisional) >= merit(&old.value, old.is_provisional)
        }) {
            self.found = Some(Finding {
                value,
                is_provisional,
            });
        }
    }

    /// Sets the score or the depth by hand, in place of any estimate.
    pub fn overrule(&mut self, score: Option<Score>, depth: Option<u32>) {
        let shown = self.shown().value.unwrap_or_default();
        let score = score.unwrap_or(shown.score);
        let depth = depth.unwrap_or(shown.depth);
        self.given = Some(Value::exact(score, depth, Vec::new()));
        if self.proof().is_none() {
            (self.found, self.expansion) = (None, None);
        }
    }

    /// Adds what another source knows. Returns how many of its texts there was no room for.
    pub(super) fn absorb(&mut self, other: Self) -> usize {
        if let Some(found) = other.found {
            self.learn(found.value, found.is_provisional);
        }
        let breadth = |expansion: &Option<Box<Expansion>>| {
            let expansion = expansion.as_ref();
            expansion.map(|it| (score::is_loss(it.rest), it.moves.len()))
        };
        if breadth(&other.expansion) > breadth(&self.expansion) {
            self.expansion = other.expansion;
        }
        let rank = |given: &Option<Value>| given.as_ref().map(Value::rank);
        if rank(&other.given) > rank(&self.given) {
            // A label goes with the score that gives its distance.
            self.label = other.label.or(self.label);
            self.given = other.given;
        }
        self.label = self.label.or(other.label);
        self.games = self.games.combine(other.games, u32::saturating_add);

        let mut dropped = usize::from(!self.add_comment(&other.comment));
        for text in other.texts {
            let is_known = self.texts.contains(&text);
            let on_cell = self.texts.iter().filter(|(own, _)| *own == text.0).count();
            let fits = text.1.len() <= MAX_CELL_TEXT && on_cell < MAX_TEXTS_ON_CELL;
            dropped += usize::from(!is_known && !fits);
            self.texts.extend((!is_known && fits).then_some(text));
        }
        dropped
    }

    /// Adds the paragraphs that are not there already. Returns false if they do not fit.
    fn add_comment(&mut self, other: &str) -> bool {
        let own: Vec<&str> = paragraphs(&self.comment).collect();
        let new = paragraphs(other).filter(|paragraph| !own.contains(paragraph));
        let joined = own
            .iter()
            .copied()
            .chain(new)
            .collect::<Vec<_>>()
            .join(PARAGRAPH_BREAK);
        let fits = joined.len() <= MAX_COMMENT;
        if fits {
            self.comment = joined;
        }
        fits
    }

    /// Its comment's paragraphs, and its texts on cells.
    pub(super) fn all_text(&self) -> impl Iterator<Item = &str> {
        paragraphs(&self.comment).chain(self.texts.iter().map(|(_, text)| text.as_str()))
    }

    /// Drops the paragraphs and the texts on cells that pass `test`, and returns how many.
    pub(super) fn drop_text(&mut self, test: impl Fn(&str) -> bool) -> usize {
        let count = self.all_text().filter(|text| test(text)).count();
        if count > 0 {
            let kept: Vec<&str> = paragraphs(&self.comment).filter(|it| !test(it)).collect();
            self.comment = kept.join(PARAGRAPH_BREAK);
            self.texts.retain(|(_, text)| !test(text));
        }
        count
    }

    /// The same entry, for the position's image under `symmetry`.
    pub(super) fn turned(mut self, symmetry: Symmetry) -> Self {
        let found = self.found.iter_mut().flat_map(|it| &mut it.value.line);
        let expansion = self.expansion.as_deref_mut().into_iter();
        let expanded = expansion.flat_map(|it| it.moves.iter_mut().chain(&mut it.backed.line));
        let texts = self.texts.iter_mut().map(|(point, _)| point);
        for point in found.chain(expanded).chain(texts) {
            *point = symmetry.apply(*point);
        }
        self
    }

    /// A proof goes before all else, and then a claimed win, and then the deeper estimate.
    pub fn shown(&self) -> Shown {
        if let Some(proof) = self.proof() {
            let has_won = score::is_loss(proof.score);
            return Shown {
                label: Some(if has_won { Label::WIN } else { Label::LOSS }),
                value: Some(proof.clone()),
                is_proved: true,
            };
        }
        let values = self.given.iter().chain(self.own());
        Shown {
            label: self.label,
            value: values.max_by_key(|value| value.rank()).cloned(),
            is_proved: false,
        }
    }
}

/// The label and the value that stand for a position. The label is for the player who has just
/// moved, and the value for the player to move.
pub struct Shown {
    pub label: Option<Label>,
    pub value: Option<Value>,
    pub is_proved: bool,
}

impl Shown {
    pub fn is_decided(&self) -> bool {
        matches!(self.label, Some(Label::WIN | Label::LOSS))
    }

    /// For a win or a loss, the plies from before the last move to the five, if they are known.
    pub fn plies(&self) -> Option<i32> {
        let score = self.value.as_ref()?.score;
        let agrees = match self.label? {
            Label::WIN => score::is_loss(score),
            Label::LOSS => score::is_win(score),
            _ => false,
        };
        // Other programs give this score to a win whose length they do not know.
        const OF_UNKNOWN_LENGTH: Score = score::WIN - 500;
        (agrees && score.abs() > OF_UNKNOWN_LENGTH).then(|| score::plies(score).max(0) + 1)
    }

    /// The label as it is written: `w7`, `l*` or `x`.
    pub fn label_text(&self) -> Option<String> {
        let letter = char::from(self.label?.code());
        Some(match self.plies() {
            Some(plies) => format!("{letter}{plies}"),
            None if self.is_decided() => format!("{letter}*"),
            None => letter.into(),
        })
    }

    /// The value as this engine's output has it, where only a proof has the score of a win.
    pub(super) fn honest_value(&self) -> Option<Value> {
        let mut value = self.value.clone()?;
        if !self.is_proved {
            value.score = value.score.clamp(-MAX_EVALUATION, MAX_EVALUATION);
        }
        Some(value)
    }
}
