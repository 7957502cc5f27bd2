//! Points, board sizes, and how people write them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// The steps (dx, dy) along a row, a column and the two diagonals.
pub const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// A column and a row, counted from 0. Shown as `h8`. After column z come aa, ab and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Point {
    /// The column, 0 being a.
    pub x: u8,
    /// The row, 0 being row 1.
    pub y: u8,
}

impl Point {
    /// The point in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The number of king's moves to `other`.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", column_name(self.x), u32::from(self.y) + 1)
    }
}

/// The letters of a column, as in a spreadsheet.
pub fn column_name(x: u8) -> impl fmt::Display {
    struct Letters(u8);
    impl fmt::Display for Letters {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            let first = (self.0 / 26).checked_sub(1);
            let mut letters = first.into_iter().chain([self.0 % 26]);
            letters.try_for_each(|letter| write!(f, "{}", char::from(b'a' + letter)))
        }
    }
    Letters(x)
}

fn column_named(letters: &[u8]) -> Option<u8> {
    let number = |letter: u8| letter.to_ascii_lowercase() - b'a';
    match *letters {
        [only] => Some(number(only)),
        [first, second] => (number(first) + 1)
            .checked_mul(26)?
            .checked_add(number(second))
            .filter(|&x| i64::from(x) < Size::MAX_SIDE),
        _ => None,
    }
}

impl Serialize for Point {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

/// Text that names no point.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("'{0}' is not a cell: write one like h8 or 7:7")]
pub struct ParsePointError(String);

impl FromStr for Point {
    type Err = ParsePointError;

    fn from_str(text: &str) -> Result<Self, ParsePointError> {
        let point = || match text.split_once(':') {
            Some((x, y)) => Some(Self::new(x.parse().ok()?, y.parse().ok()?)),
            None => {
                let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
                let (column, row) = text.split_at(letters);
                Some(Self::new(
                    column_named(column.as_bytes())?,
                    row.parse::<u8>().ok()?.checked_sub(1)?,
                ))
            }
        };
        point().ok_or_else(|| ParsePointError(text.escape_debug().take(20).collect()))
    }
}

/// Reads cells separated by spaces or commas, or run together as in `h8i7f11`.
///
/// # Errors
/// If any of them is not a cell.
pub fn parse_points(text: &str) -> Result<Vec<Point>, ParsePointError> {
    let mut points = Vec::new();
    for mut word in text.split(|c: char| c == ',' || c.is_whitespace()) {
        while !word.is_empty() {
            let after_digit = |&i: &usize| {
                word.as_bytes()[i - 1].is_ascii_digit() && word.as_bytes()[i].is_ascii_alphabetic()
            };
            let (first, rest) =
                word.split_at((1..word.len()).find(after_digit).unwrap_or(word.len()));
            points.push(first.parse()?);
            word = rest;
        }
    }
    Ok(points)
}

/// The cells separated by spaces, as [`parse_points`] reads them.
pub fn pos_text(points: &[Point]) -> String {
    points
        .iter()
        .map(Point::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A board's width and height, each from 5 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Size {
    width: u8,
    height: u8,
}

/// Why a board size was refused.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SizeError {
    /// The width or the height, given in that order, is out of range.
    #[error("a board of {0}x{1} is not supported: each side must be from {min} to {max}", min = Size::MIN_SIDE, max = Size::MAX_SIDE)]
    Unsupported(i64, i64),
    /// The text is not a size.
    #[error("write a size like 15 or 20x15")]
    Malformed,
}

impl Size {
    pub(crate) const MIN_SIDE: i64 = 5;
    pub(crate) const MAX_SIDE: i64 = 100;
    pub(crate) const MAX_AREA: usize = (Self::MAX_SIDE * Self::MAX_SIDE) as usize;
    /// 15x15.
    pub const STANDARD: Self = Self {
        width: 15,
        height: 15,
    };

    /// A board of `width` columns and `height` rows.
    ///
    /// # Errors
    /// Unless each side is from 5 to 100.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let signed = |side| i64::try_from(side).unwrap_or(i64::MAX);
        Self::from_signed(signed(width), signed(height))
    }

    pub(crate) fn from_signed(width: i64, height: i64) -> Result<Self, SizeError> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(SizeError::Unsupported(width, height));
        }
        Ok(Self {
            width: width as u8,
            height: height as u8,
        })
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    pub(crate) fn area(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn transposed(self) -> Self {
        Self {
            width: self.height,
            height: self.width,
        }
    }

    /// The middle point, or on an even side the later of the two.
    pub fn centre(self) -> Point {
        Point::new(self.width / 2, self.height / 2)
    }

    /// Whether `point` is on a board of this size.
    pub fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// The point at these coordinates, if it is on the board.
    pub(crate) fn point(self, x: i64, y: i64) -> Option<Point> {
        Some(Point::new(x.try_into().ok()?, y.try_into().ok()?))
            .filter(|&point| self.contains(point))
    }

    /// The point `times` steps from `from`, if it is on the board.
    pub(crate) fn step(self, from: Point, (dx, dy): (i32, i32), times: i32) -> Option<Point> {
        self.point(
            (i32::from(from.x) + dx * times).into(),
            (i32::from(from.y) + dy * times).into(),
        )
    }

    /// The point's place in reading order.
    pub(crate) fn index(self, point: Point) -> usize {
        usize::from(point.y) * self.width() + usize::from(point.x)
    }

    /// Every point, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point::new(x, y)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::from_signed(width, height),
            _ => Err(SizeError::Malformed),
        }
    }
}

impl TryFrom<String> for Size {
    type Error = SizeError;

    fn try_from(text: String) -> Result<Self, SizeError> {
        text.parse()
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_read_in_every_spelling() {
        let expected = [Point::new(7, 7), Point::new(8, 6), Point::new(5, 10)];
        for text in ["h8i7f11", "H8, I7  f11", "7:7 8:6,f11", "7:7i7 5:10"] {
            assert_eq!(parse_points(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn every_cell_reads_back() {
        let all: Vec<Point> = Size::new(100, 100).unwrap().points().collect();
        assert_eq!(parse_points(&pos_text(&all)).unwrap(), all);
    }

    #[test]
    fn columns_past_z_have_two_letters() {
        assert_eq!(
            pos_text(&parse_points("25:0 26:0 AB3 99:99").unwrap()),
            "z1 aa1 ab3 cv100"
        );
    }

    #[test]
    fn a_bad_cell_is_named() {
        for text in ["h0", "hh8", "8", "h", "é8", "h999", "-1:3"] {
            let error = parse_points(text).unwrap_err().to_string();
            assert!(
                error.contains(&format!("'{text}' is not a cell")),
                "{error}"
            );
        }
    }
}
