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
use crate::rules::{Board, Colour, Images, Point, Rule, Size, Stone, Symmetry};

const HEADER: usize = 8;

/// The rule and the size of a position. A book may hold many kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Kind {
    pub rule: Rule,
    pub size: Size,
}

impl Kind {
    pub fn of(board: &Board) -> Self {
        let rule = board.rule();
        let size = board.size();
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

    pub(super) fn stones(&self) -> usize {
        let count = self.0.get(3..).and_then(<[u8]>::first_chunk);
        count.map_or(0, |&bytes| u16::from_be_bytes(bytes).into())
    }

    /// The position, the way round that it is stored.
    pub(super) fn board(&self) -> Result<Board> {
        let decode = || {
            let kind = self.kind()?;
            let (header, cells) = self.0.split_at_checked(HEADER)?;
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

/// Where a position is stored, and what turns it the way that it is stored.
#[derive(Clone, Debug)]
pub struct Address {
    pub key: Key,
    pub symmetry: Symmetry,
}

/// Gives the addresses of a position and of its neighbours.
#[derive(Clone)]
pub struct Locator {
    kind: Kind,
    images: Images,
}

impl Locator {
    pub fn of(board: &Board) -> Result<Self> {
        let images = Images::of(board.size(), board.coloured_stones());
        ensure!(
            images.stones() == board.moves().len(),
            "a book holds no dead cells"
        );
        check_stones(images.stones())?;
        Ok(Self {
            kind: Kind::of(board),
            images,
        })
    }

    pub fn add(&mut self, colour: Colour, point: Point) -> Result<()> {
        check_stones(self.images.stones() + 1)?;
        self.images.add((colour, point));
        Ok(())
    }

    /// The address of the position, or of its neighbour in which one stone is added or taken off.
    pub fn address(&self, toggled: Option<Stone>, to_move: Colour) -> Address {
        let (symmetry, codes) = self.images.canonical(toggled);
        let area = self.kind.size.area() as u16;
        let cell_bytes = self.kind.cell_bytes();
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
        self.images
            .own_symmetries()
            .map(move |symmetry| symmetry.apply(point))
    }

    /// As [`Locator::address`], with a hash for a key: far quicker, and seldom the same for two
    /// positions of one kind.
    pub fn fingerprints(&self) -> impl Fn(Option<Stone>, Colour) -> u64 + use<> {
        let hash_of = |codes: &[u16]| codes.iter().fold(0, |hash, &code| hash ^ mix(code));
        let images = self
            .images
            .each()
            .map(|(turn, codes)| (turn, hash_of(codes)));
        let images: Vec<(Symmetry, u64)> = images.collect();
        move |toggled, to_move| {
            let hashes = images.iter().map(|&(symmetry, hash)| {
                hash ^ toggled.map_or(0, |stone| mix(symmetry.stone_code(stone)))
            });
            hashes.min().unwrap_or_default() ^ mix(u16::MAX - to_move.index() as u16)
        }
    }
}

fn check_stones(stones: usize) -> Result<()> {
    ensure!(
        stones <= MAX_STONES,
        "a book holds no position of over {MAX_STONES} stones"
    );
    Ok(())
}

/// SplitMix64's output for this place in its sequence.
fn mix(code: u16) -> u64 {
    let hash = (u64::from(code) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let hash = (hash ^ hash >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let hash = (hash ^ hash >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    hash ^ hash >> 31
}
