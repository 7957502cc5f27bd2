//! The fourth moves of renju's 26 openings that were analysed beforehand, with their best fifths.
//!
//! To open well, a player must weigh hundreds of positions, and the opponent then needs to judge
//! only one. No turn is long enough for that, so the engine carries the answers. `ainthu fifths`
//! makes the file. A line has four stones, and then each fifth move with black's score.

use std::{fmt, str::FromStr, sync::LazyLock};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Fifth {
    #[serde(rename = "move")]
    pub point: Point,
    /// For black.
    pub score: Score,
}

/// An opening with a fourth move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fourth {
    pub stones: [Point; 4],
    /// The best [`Fourth::FIFTHS`], best first, no two of them symmetric.
    pub fifths: Vec<Fifth>,
}

impl Fourth {
    /// As many as Taraguchi-10 asks for.
    pub const FIFTHS: usize = 10;

    /// The built-in ones that begin with `stones`, in every orientation in which they do.
    pub fn after(stones: &[Point]) -> Vec<Self> {
        let turned = Symmetry::all(Size::STANDARD).flat_map(|symmetry| {
            let fits = move |fourth: &&Self| {
                let turn = |point| symmetry.apply(point);
                fourth.stones.map(turn).starts_with(stones)
            };
            let fitting = BUILT_IN.iter().filter(fits);
            fitting.map(move |fourth| fourth.turned(symmetry))
        });
        turned.collect()
    }

    /// Black's score if it must offer so many fifth moves, since white keeps the worst. Past
    /// [`Fourth::FIFTHS`] this is only an upper bound.
    pub fn value(&self, offers: usize) -> Score {
        self.fifths[offers.clamp(1, Self::FIFTHS) - 1].score
    }

    fn turned(&self, symmetry: Symmetry) -> Self {
        let turn = |point| symmetry.apply(point);
        let fifths = self.fifths.iter().map(|fifth| Fifth {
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
        fifths.try_for_each(|Fifth { point, score }| write!(f, ", {point} {score:+}"))
    }
}

impl FromStr for Fourth {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        let mut fields = line.split(", ");
        let stones = parse_points(fields.next().unwrap_or_default())?;
        let fifth = |field: &str| {
            let (point, score) = field.split_once(' ').context("a score is missing")?;
            anyhow::Ok(Fifth {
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
