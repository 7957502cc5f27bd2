//! A position as bytes, the same under every symmetry of the board.
//!
//! ```text
//! rule  width  height  stones  blacks  to move  black's cells, then white's, each ascending
//!  u8    u8     u8      u16     u16     u8      u8 each, or u16 on a board of over 256 cells
//! ```
//!
//! Numbers are big-endian, so the keys of one rule and size sort by their number of stones.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::params::MAX_STONES;
use crate::rules::{Board, Colour, Point, Rule, Size};

const HEADER: usize = 8;

/// The rule and the size of a position. A book may hold many kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Kind {
    pub rule: Rule,
    pub size: Size,
}

impl Kind {
    pub fn of(board: &Board) -> Self {
        let (rule, size) = (board.rule(), board.size());
        Self { rule, size }
    }

    /// What all of its keys begin with.
    pub(super) fn prefix(self) -> [u8; 3] {
        let (width, height) = (self.size.width() as u8, self.size.height() as u8);
        [self.rule.code(), width, height]
    }

    fn cell_bytes(self) -> usize {
        if self.size.area() <= 256 { 1 } else { 2 }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.rule, self.size)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub(super) Box<[u8]>);

impl Key {
    pub(super) fn kind(&self) -> Option<Kind> {
        let &[rule, width, height] = self.0.first_chunk()?;
        Some(Kind {
            rule: Rule::from_code(rule)?,
            size: Size::new(width.into(), height.into()).ok()?,
        })
    }

    /// The position, the way round that it is stored.
    pub(super) fn board(&self) -> Result<Board> {
        let decode = || {
            let (kind, (header, cells)) = (self.kind()?, self.0.split_at_checked(HEADER)?);
            let number = |bytes: &[u8]| bytes.iter().fold(0, |n, &byte| n << 8 | usize::from(byte));
            let point = |cell: usize| {
                let width = kind.size.width();
                kind.size
                    .point((cell % width) as i64, (cell / width) as i64)
            };
            let points = cells.chunks(kind.cell_bytes()).map(number).map(point);
            let points: Vec<Point> = points.collect::<Option<_>>()?;
            let (black, white) = points.split_at_checked(number(&header[5..7]))?;
            let to_move = *Colour::BOTH.get(usize::from(header[7]))?;
            Board::with_stones(kind.size, kind.rule, black, white, to_move).ok()
        };
        decode().context("the book is damaged: a key is no position")
    }
}

/// One of [`Size::reflect`]'s rotations and reflections.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    size: Size,
    number: usize,
}

impl Symmetry {
    pub fn apply(self, point: Point) -> Point {
        self.size.reflect(point, self.number)
    }

    pub fn inverse(self) -> Self {
        let number = self.size.inverse(self.number);
        Self { number, ..self }
    }

    /// A number that sorts stones by colour, and then by where this symmetry puts them.
    fn code(self, colour: Colour, point: Point) -> u16 {
        (colour.index() * self.size.area() + self.size.index(self.apply(point))) as u16
    }
}

/// Where a position is stored, and what turns it the way that it is stored.
#[derive(Clone, Debug)]
pub struct Address {
    pub key: Key,
    pub symmetry: Symmetry,
}

/// A position's stones under each symmetry of its board.
#[derive(Clone)]
pub struct Images {
    kind: Kind,
    /// By symmetry, the stones' codes in order.
    codes: Vec<Vec<u16>>,
}

impl Images {
    pub fn of(board: &Board) -> Result<Self> {
        let mut images = Self {
            kind: Kind::of(board),
            codes: vec![Vec::new(); board.size().symmetries()],
        };
        for &point in board.moves() {
            let colour = board.stone_at(point);
            images.add(colour.context("a book holds no dead cells")?, point)?;
        }
        Ok(images)
    }

    pub fn add(&mut self, colour: Colour, point: Point) -> Result<()> {
        ensure!(
            self.codes[0].len() < MAX_STONES,
            "a book holds no position of over {MAX_STONES} stones"
        );
        let size = self.kind.size;
        for (number, codes) in self.codes.iter_mut().enumerate() {
            let code = Symmetry { size, number }.code(colour, point);
            codes.insert(codes.partition_point(|&other| other < code), code);
        }
        Ok(())
    }

    fn each(&self) -> impl Iterator<Item = (Symmetry, &[u16])> {
        let size = self.kind.size;
        let codes = self.codes.iter().enumerate();
        codes.map(move |(number, codes)| (Symmetry { size, number }, &codes[..]))
    }

    /// The address of the position, or of its neighbour in which one stone is added or taken off.
    pub fn address(&self, toggled: Option<(Colour, Point)>, to_move: Colour) -> Address {
        let images = self.each().map(|(symmetry, codes)| {
            let code = toggled.map(|(colour, point)| symmetry.code(colour, point));
            let (before, added, after) = match code.map(|code| codes.binary_search(&code)) {
                None => (codes, None, &[][..]),
                Some(Ok(at)) => (&codes[..at], None, &codes[at + 1..]),
                Some(Err(at)) => (&codes[..at], code, &codes[at..]),
            };
            let image = before.iter().copied().chain(added);
            (symmetry, image.chain(after.iter().copied()))
        });
        let least = images.min_by(|(_, one), (_, other)| one.clone().cmp(other.clone()));
        let (symmetry, codes) = least.expect("every board has symmetries");

        let (area, cell_bytes) = (self.kind.size.area() as u16, self.kind.cell_bytes());
        let stones = codes.clone().count();
        let blacks = codes.clone().filter(|&code| code < area).count();
        let mut key = Vec::with_capacity(HEADER + stones * cell_bytes);
        key.extend(self.kind.prefix());
        key.extend((stones as u16).to_be_bytes());
        key.extend((blacks as u16).to_be_bytes());
        key.push(to_move.index() as u8);
        for code in codes {
            let cell = if code < area { code } else { code - area };
            key.extend(&cell.to_be_bytes()[2 - cell_bytes..]);
        }
        let key = Key(key.into());
        Address { key, symmetry }
    }

    /// The images of `point` under the symmetries that leave the position as it is.
    pub fn twins(&self, point: Point) -> impl Iterator<Item = Point> {
        self.each()
            .filter(|&(_, codes)| codes == self.codes[0])
            .map(move |(symmetry, _)| symmetry.apply(point))
    }

    /// As [`Images::address`], with a hash for a key: far quicker, and seldom the same for two
    /// positions of one kind.
    pub fn fingerprints(&self) -> impl Fn(Option<(Colour, Point)>, Colour) -> u64 + use<> {
        let hash_of = |codes: &[u16]| codes.iter().fold(0, |hash, &code| hash ^ mix(code));
        let images = self.each().map(|(turn, codes)| (turn, hash_of(codes)));
        let images: Vec<(Symmetry, u64)> = images.collect();
        move |toggled, to_move| {
            let hashes = images.iter().map(|&(symmetry, hash)| {
                hash ^ toggled.map_or(0, |(colour, point)| mix(symmetry.code(colour, point)))
            });
            hashes.min().unwrap_or_default() ^ mix(u16::MAX - to_move.index() as u16)
        }
    }
}

/// SplitMix64's output for this place in its sequence.
fn mix(code: u16) -> u64 {
    let hash = (u64::from(code) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let hash = (hash ^ hash >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let hash = (hash ^ hash >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    hash ^ hash >> 31
}
