//! Which games are wanted.

use std::{collections::HashSet, str::FromStr};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::{
    Contents, Given, Reading, Tree,
    details::{Details, Winner},
    reaching::{Reached, reached},
};
use crate::rules::{Colour, Move, MoveError, Size, parse_moves};

/// The default keeps every game.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    /// Parts of one player's name, in any letter case.
    pub player: Option<String>,
    /// That of the player.
    pub colour: Option<Colour>,
    /// For the player.
    pub result: Option<Fate>,
    pub since: Option<Period>,
    pub until: Option<Period>,
    /// The moves to a position, which may be reached in any order and under any symmetry. A
    /// mirror is one, so it does not matter which way their rows run.
    pub reaching: Option<Vec<Move>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Win,
    Loss,
    Draw,
}

/// What a filter has found in a game that it keeps.
pub struct Match {
    /// By colour: whether that is the player. A player may have met itself.
    pub sides: [bool; 2],
    pub reached: Option<Reached>,
}

impl Filter {
    pub fn apply(&self, tree: &Tree) -> Option<Match> {
        let sides = self.sides(&tree.details, || tree.winner())?;
        let reached = match &self.reaching {
            Some(moves) => Some(reached(tree, moves)?),
            None => None,
        };
        Some(Match { sides, reached })
    }

    /// A win or a loss must be somebody's.
    pub fn says_whose_result(&self) -> bool {
        self.player.is_some()
            || self.colour.is_some()
            || matches!(self.result, None | Some(Fate::Draw))
    }

    /// [`Match::sides`] of a game that is kept, whatever its moves.
    pub fn sides(
        &self,
        details: &Details,
        winner: impl FnOnce() -> Option<Winner>,
    ) -> Option<[bool; 2]> {
        let words = self.player.as_deref().unwrap_or_default().to_lowercase();
        let winner = self.result.and_then(|_| winner());
        let sides = Colour::BOTH.map(|colour| {
            self.colour.is_none_or(|it| it == colour)
                && (words.is_empty() || details.is_player(colour, &words))
                && self
                    .result
                    .is_none_or(|it| winner == Some(it.winner_for(colour)))
        });
        // A game is kept only if it is sure to be within the dates.
        let played = || Period::within(&details.date);
        let is_kept = sides.contains(&true)
            && (self.since).is_none_or(|since| played().is_some_and(|it| it.first >= since.first))
            && (self.until).is_none_or(|until| played().is_some_and(|it| it.last <= until.last));
        is_kept.then_some(sides)
    }
}

impl Fate {
    fn winner_for(self, colour: Colour) -> Winner {
        match self {
            Self::Win => Winner::of(colour),
            Self::Loss => Winner::of(!colour),
            Self::Draw => Winner::Draw,
        }
    }
}

/// The moves of a position on a board of any size: bare cells, a numbered list or a link.
pub fn typed_moves(text: &str) -> Result<Vec<Move>> {
    let reading = Reading {
        given: Given::default().or(None, Some(Size::new(100, 100)?)),
        ..Reading::default()
    };
    let moves = match Contents::typed(text, reading)? {
        Some(games) => games.game(1)?.record(games.rows)?.moves,
        None => parse_moves(text)?,
    };
    let mut seen = HashSet::new();
    match moves
        .iter()
        .filter_map(|it| it.point())
        .find(|&it| !seen.insert(it))
    {
        Some(point) => bail!(MoveError::Taken(point)),
        None => Ok(moves),
    }
}

/// A year, a month or a day. Its ends are numbers such as 20240531.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    first: u32,
    last: u32,
}

impl Period {
    fn new(year: u32, month: Option<u32>, day: Option<u32>) -> Self {
        let end = |usual_month, usual_day| {
            year * 10_000 + month.unwrap_or(usual_month) * 100 + day.unwrap_or(usual_day)
        };
        Self {
            first: end(1, 1),
            last: end(12, 31),
        }
    }

    /// As much as a record's date is sure to mean. Where its year is not first, the order of the
    /// day and the month is not known.
    pub fn within(date: &str) -> Option<Self> {
        let runs = date.split(|c: char| !c.is_ascii_digit() && c != '?');
        let runs: Vec<&str> = runs.filter(|it| !it.is_empty()).collect();
        let parts = match runs[..] {
            [whole, ..] if whole.len() == 8 => vec![&whole[..4], &whole[4..6], &whole[6..]],
            [year, ..] if year.len() == 4 => runs,
            _ => vec![runs.into_iter().find(|it| it.len() == 4)?],
        };
        let number = |at: usize, most| {
            parts
                .get(at)?
                .parse()
                .ok()
                .filter(|it| (1..=most).contains(it))
        };
        let month = number(1, 12);
        Some(Self::new(number(0, 9999)?, month, month.and(number(2, 31))))
    }
}

impl FromStr for Period {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_as_written = |period: &Self| {
            let Self { first, last } = *period;
            let written = format!(
                "{:04}-{:02}-{:02}",
                first / 10_000,
                first / 100 % 100,
                first % 100
            );
            let length = match last - first {
                0 => 10,
                30 => 7,
                _ => 4,
            };
            text == &written[..length]
        };
        (Self::within(text).filter(is_as_written))
            .context("write a date like 2024, 2024-05 or 2024-05-31")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_s_date_means_no_more_than_it_is_sure_to() {
        for (date, meant) in [
            ("2024-05-03", "2024-05-03"),
            ("2024.5.3 12:00", "2024-05-03"),
            ("20240503", "2024-05-03"),
            ("2024年5月3日", "2024-05-03"),
            ("2024-05-03,04", "2024-05-03"),
            ("2024.??.03", "2024"),
            ("2024-05-00", "2024-05"),
            ("03/05/2024", "2024"),
        ] {
            assert_eq!(Period::within(date), Some(meant.parse().unwrap()), "{date}");
        }
        assert_eq!(["", "May", "????.??.??"].map(Period::within), [None; 3]);
        for typed in ["2024-13", "24", "03/05/2024", "2024-05-32"] {
            assert!(typed.parse::<Period>().is_err(), "{typed}");
        }
    }
}
