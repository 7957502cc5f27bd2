//! The fourth moves of renju's 26 openings that were analysed beforehand, with their best fifths.
//!
//! To open well, a player must weigh hundreds of positions, and the opponent then needs to judge
//! only one. No turn is long enough for that, so the engine carries the answers. `ainthu fifths`
//! makes the file from a book. A line has four stones, and then each fifth move with black's score.

use std::{fmt, str::FromStr, sync::LazyLock};

use anyhow::{Context, Result, ensure};

use crate::{
    eval::Score,
    rules::{Point, Size, Symmetry, parse_points, pos_text},
};

static BUILT_IN: LazyLock<Vec<Fourth>> = LazyLock::new(|| {
    let lines = include_str!("../../../openings/renju-fifths.txt").lines();
    lines
        .map(|line| line.parse().expect("a test reads the file"))
        .collect()
});

/// A move, with its score for its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scored {
    pub point: Point,
    pub score: Score,
}

/// An opening with a fourth move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fourth {
    pub stones: [Point; 4],
    /// The best [`Fourth::FIFTHS`], best first, no two of them symmetric.
    pub fifths: Vec<Scored>,
}

impl Fourth {
    /// As many as Taraguchi-10 asks for.
    pub const FIFTHS: usize = 10;

    /// The built-in ones that begin with `stones`, in every orientation in which they do.
    pub fn after(stones: &[Point]) -> Vec<Self> {
        let turned = Self::fitting(stones).map(|(fourth, symmetry)| fourth.turned(symmetry));
        turned.collect()
    }

    pub fn any_after(stones: &[Point]) -> bool {
        Self::fitting(stones).next().is_some()
    }

    fn fitting(stones: &[Point]) -> impl Iterator<Item = (&'static Self, Symmetry)> {
        Symmetry::all(Size::STANDARD).flat_map(move |symmetry| {
            let fits = move |fourth: &&Self| {
                let mut pairs = fourth.stones.iter().zip(stones);
                stones.len() <= 4 && pairs.all(|(&own, &it)| symmetry.apply(own) == it)
            };
            BUILT_IN.iter().filter(fits).map(move |it| (it, symmetry))
        })
    }

    /// Black's score if it must offer so many fifth moves, since white keeps the worst. Past
    /// [`Fourth::FIFTHS`] this is only an upper bound.
    pub fn value(&self, offers: usize) -> Score {
        self.fifths[offers.clamp(1, Self::FIFTHS) - 1].score
    }

    fn turned(&self, symmetry: Symmetry) -> Self {
        let turn = |point| symmetry.apply(point);
        let fifths = self.fifths.iter().map(|fifth| Scored {
            point: turn(fifth.point),
            score: fifth.score,
        });
        Self {
            stones: self.stones.map(turn),
            fifths: fifths.collect(),
        }
    }
}

impl fmt::Display for Fourth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", pos_text(&self.stones))?;
        let mut fifths = self.fifths.iter();
        fifths.try_for_each(|Scored { point, score }| write!(f, ", {point} {score:+}"))
    }
}

impl FromStr for Fourth {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        let mut fields = line.split(", ");
        let stones = parse_points(fields.next().unwrap_or_default())?;
        let fifth = |field: &str| {
            let (point, score) = field.split_once(' ').context("a score is missing")?;
            anyhow::Ok(Scored {
                point: point.parse()?,
                score: score.parse()?,
            })
        };
        let fifths = fields.map(fifth).collect::<Result<Vec<_>>>()?;
        ensure!(fifths.len() == Self::FIFTHS, "a fifth move is missing");
        Ok(Self {
            stones: stones.as_slice().try_into()?,
            fifths,
        })
    }
}
