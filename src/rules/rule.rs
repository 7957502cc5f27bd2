//! The two colours, and what counts as a winning line.

use std::{fmt, ops::Not, str::FromStr};

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

/// Black moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Whose turn it is once `stones` stones have been played.
    pub fn after(stones: usize) -> Self {
        Self::BOTH[stones % 2]
    }

    pub fn index(self) -> usize {
        self as usize
    }

    /// The player's place in the order of turns.
    pub fn seat(self) -> &'static str {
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    pub const ALL: [Self; 5] = [
        Self::Freestyle,
        Self::Standard,
        Self::Renju,
        Self::Caro,
        Self::CaroExact,
    ];

    /// Whether a run of `length` stones wins. It is `shut` when an opponent's stone stands
    /// directly at each end; the board's edge shuts nothing.
    pub fn wins(self, colour: Colour, length: usize, shut: bool) -> bool {
        match self {
            Self::Freestyle => length >= 5,
            Self::Standard => length == 5,
            Self::Renju => length == 5 || length > 5 && colour == Colour::White,
            Self::Caro => length == 5 && !shut || length > 5,
            Self::CaroExact => length == 5 && !shut,
        }
    }

    pub fn has_fouls(self, colour: Colour) -> bool {
        self == Self::Renju && colour == Colour::Black
    }

    pub fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::CaroExact)
    }

    /// The value of `INFO rule`.
    pub fn code(self) -> u8 {
        [0, 1, 4, 8, 9][self as usize]
    }

    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.code() == code)
    }

    pub fn name(self) -> &'static str {
        ["freestyle", "standard", "renju", "caro", "caro-exact"][self as usize]
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = anyhow::Error;

    /// A rule's name, or its protocol value.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let named = Self::ALL
            .into_iter()
            .find(|rule| rule.name().eq_ignore_ascii_case(text));
        named
            .or_else(|| Self::from_code(text.parse().ok()?))
            .ok_or_else(|| anyhow!("the rules are freestyle, standard, renju, caro and caro-exact"))
    }
}
