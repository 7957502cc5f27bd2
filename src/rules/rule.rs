//! The two colours, and what counts as a winning line.

use std::{fmt, ops::Not, str::FromStr};

use serde::{Deserialize, Serialize};

/// A player, and its stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Colour {
    pub(crate) const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Whose turn it is once `stones` stones have been played.
    pub(crate) fn after(stones: usize) -> Self {
        Self::BOTH[stones % 2]
    }

    pub(crate) fn index(self) -> usize {
        self as usize
    }

    /// The player's place in the order of turns.
    pub(crate) fn seat(self) -> &'static str {
        ["first", "second"][self.index()]
    }
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["black", "white"][self.index()])
    }
}

/// What counts as a winning line. It is written, and parsed, as its name in lower case.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Five or more.
    #[default]
    Freestyle,
    /// Exactly five.
    Standard,
    /// Black needs exactly five and loses by a foul; white needs five or more.
    Renju,
    /// Five not shut in at both ends by the opponent, or any six or more.
    Caro,
    /// Exactly five, not shut in at both ends.
    CaroExact,
}

impl Rule {
    pub(crate) const ALL: [Self; 5] = [
        Self::Freestyle,
        Self::Standard,
        Self::Renju,
        Self::Caro,
        Self::CaroExact,
    ];

    /// Whether a run of `length` stones wins. It is `shut` when an opponent's stone stands
    /// directly at each end; the board's edge shuts nothing.
    pub(crate) fn wins(self, colour: Colour, length: usize, shut: bool) -> bool {
        match self {
            Self::Freestyle => length >= 5,
            Self::Standard => length == 5,
            Self::Renju => length == 5 || length > 5 && colour == Colour::White,
            Self::Caro => length == 5 && !shut || length > 5,
            Self::CaroExact => length == 5 && !shut,
        }
    }

    pub(crate) fn has_fouls(self, colour: Colour) -> bool {
        self == Self::Renju && colour == Colour::Black
    }

    pub(crate) fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::CaroExact)
    }

    /// The value of `INFO rule`.
    pub(crate) fn code(self) -> u8 {
        [0, 1, 4, 8, 9][self as usize]
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.code() == code)
    }

    pub(crate) fn name(self) -> &'static str {
        ["freestyle", "standard", "renju", "caro", "caro-exact"][self as usize]
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Text that names no rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules are freestyle, standard, renju, caro and caro-exact")]
#[non_exhaustive]
pub struct ParseRuleError;

impl FromStr for Rule {
    type Err = ParseRuleError;

    /// A rule's name, or its protocol value.
    fn from_str(text: &str) -> Result<Self, ParseRuleError> {
        let named = Self::ALL
            .into_iter()
            .find(|rule| rule.name().eq_ignore_ascii_case(text));
        named
            .or_else(|| Self::from_code(text.parse().ok()?))
            .ok_or(ParseRuleError)
    }
}
