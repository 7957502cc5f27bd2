//! Renju's 26 openings: the ways to play three stones in the centre.

use crate::rules::{Point, Size, Symmetry};

/// Each name with its third move, in the usual order. The second move is h9 or i9.
const DIRECT: [(&str, &str); 13] = [
    ("kansei", "h10"),
    ("keigetsu", "i10"),
    ("sosei", "j10"),
    ("kagetsu", "i9"),
    ("zangetsu", "j9"),
    ("ugetsu", "i8"),
    ("kinsei", "j8"),
    ("shogetsu", "h7"),
    ("kyugetsu", "i7"),
    ("shingetsu", "j7"),
    ("zuisei", "h6"),
    ("sangetsu", "i6"),
    ("yusei", "j6"),
];
const INDIRECT: [(&str, &str); 13] = [
    ("chosei", "j10"),
    ("kyogetsu", "j9"),
    ("kosei", "j8"),
    ("suigetsu", "j7"),
    ("ryusei", "j6"),
    ("ungetsu", "i8"),
    ("hogetsu", "i7"),
    ("rangetsu", "i6"),
    ("gingetsu", "h7"),
    ("myojo", "h6"),
    ("shagetsu", "g7"),
    ("meigetsu", "g6"),
    ("suisei", "f6"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedOpening {
    pub name: &'static str,
    pub stones: [Point; 3],
}

impl NamedOpening {
    /// The direct openings, and then the indirect.
    pub fn all() -> impl Iterator<Item = Self> {
        let direct = DIRECT.map(|opening| ("h9", opening));
        let indirect = INDIRECT.map(|opening| ("i9", opening));
        let all = direct.into_iter().chain(indirect);
        all.map(|(second, (name, third))| Self {
            name,
            stones: ["h8", second, third].map(|cell| cell.parse().expect("it is a cell")),
        })
    }

    /// The one that a game begins with, turned or mirrored in any way.
    pub fn of(size: Size, moves: &[Point]) -> Option<Self> {
        let start = moves.first_chunk().filter(|_| size == Size::STANDARD)?;
        Self::all().find(|opening| {
            Symmetry::all(size)
                .any(|symmetry| opening.stones.map(|at| symmetry.apply(at)) == *start)
        })
    }
}
