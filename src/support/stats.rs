//! Elo with its interval, and the sequential test.
//!
//! The two games of a pair share an opening, so their results are not independent: a lopsided
//! opening gives one win each. The pair is therefore the unit of every variance here.

use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// How many deviations hold 95% of a normal distribution.
const Z95: f64 = 1.959_964;

/// One side's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Losses, draws and wins, repeats included. All else is of the games that are evidence.
    pub games: [u64; 3],
    /// Pairs, by the half points that they gave.
    pub pairs: [u64; 5],
    /// Games whose other half is missing.
    lone: [u64; 3],
}

impl Tally {
    /// Adds the half points of the games that a pair has so far.
    pub fn add(&mut self, pair: [Option<u8>; 2]) {
        self.add_repeat(pair);
        match pair {
            [Some(a), Some(b)] => self.pairs[usize::from(a + b)] += 1,
            [Some(points), None] | [None, Some(points)] => self.lone[usize::from(points)] += 1,
            [None, None] => (),
        }
    }

    /// Adds a pair that is the same as another, and so says nothing new.
    pub fn add_repeat(&mut self, pair: [Option<u8>; 2]) {
        for points in pair.into_iter().flatten() {
            self.games[usize::from(points)] += 1;
        }
    }

    /// The games that are evidence, and their half points.
    fn evidence(&self) -> (u64, u64) {
        let half_points = |counts: &[u64]| {
            (0..)
                .zip(counts)
                .map(|(half, count)| half * count)
                .sum::<u64>()
        };
        let games = 2 * self.pairs.iter().sum::<u64>() + self.lone.iter().sum::<u64>();
        (games, half_points(&self.pairs) + half_points(&self.lone))
    }

    pub fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    /// The share of the points, and the variance of that share. Half a lost pair and half a won
    /// one are added to the variance, so that a few equal results do not pass for certainty.
    fn score(&self) -> (f64, f64) {
        let (count, half_points) = self.evidence();
        let games = count.max(1) as f64;
        let mean = if count == 0 {
            0.5
        } else {
            half_points as f64 / 2.0 / games
        };
        let squares = |counts: &[u64], size: f64| -> f64 {
            counts
                .iter()
                .enumerate()
                .map(|(half, &count)| count as f64 * (half as f64 / 2.0 - size * mean).powi(2))
                .sum()
        };
        let prior = squares(&[1, 0, 0, 0, 1], 2.0) / 2.0;
        (
            mean,
            (squares(&self.pairs, 2.0) + squares(&self.lone, 1.0) + prior) / (games * games),
        )
    }

    /// The Elo difference and half the width of its 95% interval. A perfect score counts as if
    /// a quarter of a point had been dropped, which keeps both finite.
    pub fn elo(&self) -> (f64, f64) {
        let (mean, variance) = self.score();
        let edge = 0.25 / self.evidence().0.max(1) as f64;
        let elo = |score: f64| -400.0 * (1.0 / score.clamp(edge, 1.0 - edge) - 1.0).log10();
        let error = Z95 * variance.sqrt();
        // Adding zero turns a negative zero into a plain one.
        (
            elo(mean) + 0.0,
            (elo(mean + error) - elo(mean - error)) / 2.0,
        )
    }
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// A sequential probability ratio test of "the difference is `elo1`" against "it is `elo0`".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of passing when the difference is `elo0`.
    #[serde(default)]
    pub alpha: ErrorRate,
    /// The chance of failing when it is `elo1`.
    #[serde(default)]
    pub beta: ErrorRate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorRate(f64);

impl Default for ErrorRate {
    fn default() -> Self {
        Self(0.05)
    }
}

impl FromStr for ErrorRate {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let rate = text.parse().ok().filter(|&rate| 0.0 < rate && rate < 0.5);
        rate.map(Self)
            .context("write a chance above 0 and below 0.5, like 0.05")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SprtVerdict {
    /// `elo1` is accepted.
    Passed,
    /// `elo0` is accepted.
    Failed,
    Undecided,
}

impl Sprt {
    /// The log-likelihood ratios at which the test fails, and at which it passes.
    pub fn bounds(&self) -> [f64; 2] {
        let ErrorRate(alpha) = self.alpha;
        let ErrorRate(beta) = self.beta;
        [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()]
    }

    /// Goes through whole pairs in order until one decides the test. Returns the ratio there.
    pub fn judge(&self, pairs: impl Iterator<Item = [u8; 2]>) -> (SprtVerdict, f64) {
        let mut tally = Tally::default();
        let mut ratio = 0.0;
        let low = expected_score(self.elo0);
        let high = expected_score(self.elo1);
        let [fails_at, passes_at] = self.bounds();
        for pair in pairs {
            tally.add(pair.map(Some));
            let (mean, variance) = tally.score();
            ratio = (high - low) * (2.0 * mean - low - high) / (2.0 * variance);
            if ratio >= passes_at {
                return (SprtVerdict::Passed, ratio);
            }
            if ratio <= fails_at {
                return (SprtVerdict::Failed, ratio);
            }
        }
        (SprtVerdict::Undecided, ratio)
    }
}

impl FromStr for Sprt {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let sprt = text.split_once(',').and_then(|(a, b)| {
            Some(Self {
                elo0: a.trim().parse().ok()?,
                elo1: b.trim().parse().ok()?,
                alpha: ErrorRate::default(),
                beta: ErrorRate::default(),
            })
        });
        sprt.filter(|sprt| -1000.0 <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= 1000.0)
            .context("write two Elo differences within 1000 of zero, the lower first, like 0,15")
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::support::jobs;

    /// Endless pairs for a side that is truly `elo` better, from openings that give black `bias`
    /// more of the points. A tenth of the games are drawn.
    fn pairs(elo: f64, bias: f64, seed: u64) -> impl Iterator<Item = [u8; 2]> {
        let mut rng = jobs::rng(seed, elo as u64);
        let score = expected_score(elo);
        std::iter::repeat_with(move || {
            [score + bias, score - bias].map(|score| match rng.random::<f64>() {
                luck if luck < score - 0.05 => 2,
                luck if luck < score + 0.05 => 1,
                _ => 0,
            })
        })
    }

    fn tally(pairs: impl Iterator<Item = [u8; 2]>) -> Tally {
        let mut tally = Tally::default();
        pairs.for_each(|pair| tally.add(pair.map(Some)));
        tally
    }

    #[test]
    fn the_interval_holds_the_true_elo_95_times_in_100() {
        for (elo, bias, games) in [
            (0.0, 0.0, 400),
            (0.0, 0.35, 1000),
            (50.0, 0.2, 200),
            (250.0, 0.0, 200),
            (30.0, 0.1, 60),
        ] {
            let covers = |&seed: &u64| {
                let (found, error) = tally(pairs(elo, bias, seed).take(games / 2)).elo();
                (found - elo).abs() <= error
            };
            let coverage = (0..4000).filter(covers).count() as f64 / 4000.0;
            println!("Elo {elo}, bias {bias}, {games} games: coverage {coverage}");
            assert!((0.938..0.972).contains(&coverage));
        }
    }

    fn error_rate(sprt: Sprt, truth: f64, bias: f64, wrong: SprtVerdict) -> f64 {
        let errs = |&seed: &u64| sprt.judge(pairs(truth, bias, seed)).0 == wrong;
        (0..2000).filter(errs).count() as f64 / 2000.0
    }

    #[test]
    fn alpha_and_beta_are_each_the_rate_of_their_own_error() {
        let sprt = Sprt {
            elo0: 0.0,
            elo1: 30.0,
            alpha: ErrorRate(0.01),
            beta: ErrorRate(0.2),
        };
        let alpha = error_rate(sprt, 0.0, 0.1, SprtVerdict::Passed);
        let beta = error_rate(sprt, 30.0, 0.1, SprtVerdict::Failed);
        println!("alpha 0.01 and beta 0.2: error rates {alpha} and {beta}");
        assert!((0.003..0.018).contains(&alpha) && (0.16..0.22).contains(&beta));
    }

    #[test]
    fn the_sequential_test_errs_5_times_in_100() {
        for (elo0, elo1, bias) in [(0.0, 15.0, 0.0), (0.0, 30.0, 0.3), (0.0, 100.0, 0.1)] {
            for (truth, wrong) in [(elo0, SprtVerdict::Passed), (elo1, SprtVerdict::Failed)] {
                let rate = error_rate(
                    format!("{elo0},{elo1}").parse().unwrap(),
                    truth,
                    bias,
                    wrong,
                );
                println!("{elo0},{elo1} with true Elo {truth}: error rate {rate}");
                assert!((0.02..0.063).contains(&rate));
            }
        }
    }

    #[test]
    fn known_scores_give_known_elo() {
        let three_quarters = tally([[2, 2], [2, 0]].into_iter().cycle().take(100));
        assert!((three_quarters.elo().0 - 190.85).abs() < 0.01);
        let (elo, error) = tally(std::iter::repeat_n([2, 2], 10)).elo();
        assert!(elo > 700.0 && elo.is_finite() && error.is_finite());
        // Pairs that always split are far stronger evidence of equality than pairs that never do.
        let split = tally(std::iter::repeat_n([2, 0], 100));
        let swept = tally([[2, 2], [0, 0]].into_iter().cycle().take(100));
        assert!(split.games == swept.games && split.elo().1 < swept.elo().1 / 5.0);
    }
}
