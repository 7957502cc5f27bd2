//! What a player does in an opening: one thing at a time, or a whole turn.

use std::{fmt, str::FromStr};

use super::Detour;
use crate::rules::{ParsePointError, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Places, offers or keeps this cell, whichever is due.
    Cell(Point),
    Swap,
    Declare(usize),
    Take(Detour),
}

/// All that one player does before the other acts, as the protocol gives it. A swap has nothing
/// in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub cells: Vec<Point>,
    pub declared: Option<usize>,
}

impl Turn {
    pub fn is_swap(&self) -> bool {
        *self == Self::default()
    }
}

impl From<&[Action]> for Turn {
    fn from(actions: &[Action]) -> Self {
        let mut turn = Self::default();
        for &action in actions {
            match action {
                Action::Cell(point) => turn.cells.push(point),
                Action::Declare(offers) => turn.declared = Some(offers),
                Action::Swap | Action::Take(_) => (),
            }
        }
        turn
    }
}

/// As a person types it.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cell(point) => point.fmt(f),
            Self::Swap => f.write_str("swap"),
            Self::Declare(offers) => offers.fmt(f),
            Self::Take(Detour::AddTwo) => f.write_str("add"),
            Self::Take(Detour::OfferTen) => f.write_str("offer"),
        }
    }
}

impl FromStr for Action {
    type Err = ParsePointError;

    fn from_str(word: &str) -> Result<Self, ParsePointError> {
        match word.to_ascii_lowercase().as_str() {
            "swap" => Ok(Self::Swap),
            "add" => Ok(Self::Take(Detour::AddTwo)),
            "offer" => Ok(Self::Take(Detour::OfferTen)),
            _ => match word.parse() {
                Ok(offers) => Ok(Self::Declare(offers)),
                Err(_) => word.parse().map(Self::Cell),
            },
        }
    }
}

/// The actions separated by spaces.
pub fn actions_text(actions: &[Action]) -> String {
    let words: Vec<String> = actions.iter().map(Action::to_string).collect();
    words.join(" ")
}
