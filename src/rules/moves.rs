//! A turn: a stone, or a pass.

use std::{fmt, str::FromStr};

use serde::Serialize;

use super::{ParsePointError, Point, parse_points};

const PASS: &str = "pass";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub enum Move {
    Stone(Point),
    Pass,
}

impl Move {
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Stone(point) => Some(point),
            Self::Pass => None,
        }
    }

    /// The same move with its stone, if it has one, put elsewhere.
    pub fn map(self, to: impl FnOnce(Point) -> Point) -> Self {
        self.point().map(to).map_or(Self::Pass, Self::Stone)
    }
}

impl From<Point> for Move {
    fn from(point: Point) -> Self {
        Self::Stone(point)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stone(point) => point.fmt(f),
            Self::Pass => f.write_str(PASS),
        }
    }
}

impl FromStr for Move {
    type Err = ParsePointError;

    fn from_str(text: &str) -> Result<Self, ParsePointError> {
        if text.eq_ignore_ascii_case(PASS) {
            Ok(Self::Pass)
        } else {
            text.parse().map(Self::Stone)
        }
    }
}

impl Serialize for Move {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// As [`parse_points`], with `pass` among the cells.
pub fn parse_moves(text: &str) -> Result<Vec<Move>, ParsePointError> {
    let mut moves = Vec::new();
    for cells in text.to_ascii_lowercase().split(PASS) {
        moves.extend(parse_points(cells)?.into_iter().map(Move::Stone));
        moves.push(Move::Pass);
    }
    moves.pop();
    Ok(moves)
}

/// The moves separated by spaces, as [`parse_moves`] reads them.
pub fn moves_text(moves: &[Move]) -> String {
    let words: Vec<String> = moves.iter().map(Move::to_string).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_is_read_apart_or_run_together() {
        for text in ["p1 pass s2 pass", "P1,PASS, S2 Pass", "p1passs2pass"] {
            assert_eq!(moves_text(&parse_moves(text).unwrap()), "p1 pass s2 pass");
        }
        assert!(parse_moves("h8 passes").is_err());
    }
}
