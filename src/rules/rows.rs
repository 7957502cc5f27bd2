//! Which way the rows are numbered.
//!
//! A [`Point`] is a cell's name: its `y` is the row's number less one, whichever way the rows run.
//! The rules are the same upside down, so nothing that plays or prints moves needs to know. Only
//! pictures do, and the files that hold a picture rather than names.

use std::{fmt, str::FromStr};

use serde::Serialize;

use super::{Point, Size};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rows {
    /// Row 1 is at the top, as Piskvork draws it.
    Down,
    /// Row 1 is at the bottom, as players have it.
    #[default]
    Up,
}

impl Rows {
    /// Turns a row counted from row 1 into one counted from the top, and back.
    pub fn flip_row(self, size: Size, y: usize) -> usize {
        match self {
            Self::Down => y,
            Self::Up => size.height() - 1 - y,
        }
    }

    /// Turns the name of a point on the board into its place in the picture, and back.
    pub fn flip(self, size: Size, point: Point) -> Point {
        Point::new(point.x, self.flip_row(size, point.y.into()) as u8)
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["down", "up"][*self as usize])
    }
}

impl FromStr for Rows {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::Down, Self::Up]
            .into_iter()
            .find(|rows| text.eq_ignore_ascii_case(&rows.to_string()))
            .ok_or("rows run up, from row 1 at the bottom, or down")
    }
}
