//! The decisions of the swap and swap2 openings.

use anyhow::{Result, bail};
use rand::{Rng, seq::IteratorRandom};

use crate::{
    engine::{Balancer, Engine, params::balance::EVEN},
    rules::{Board, Point, Rule, Size, Symmetry, parse_points},
    search::Limits,
};

#[derive(Debug, PartialEq, Eq)]
pub enum Decision {
    /// Take black.
    Swap,
    Place(Vec<Point>),
}

impl Engine {
    /// Makes the stones up to three or five, evenly, or decides about a board that has three or five.
    /// `may_add` allows swap2's answer of two more stones.
    pub fn open(
        &mut self,
        board: &Board,
        may_add: bool,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Decision> {
        let limits = &limits.running();
        let stones = board.moves().len();
        let around = Balancer::usual_place(board, rng);
        if let Some(prepared) = prepared(board, rng) {
            return Ok(Decision::Place(prepared));
        }
        match stones {
            0..3 | 4 => {
                let count = if stones < 3 { 3 - stones } else { 1 };
                let mut balancer = Balancer::within(self, limits, board);
                Ok(Decision::Place(
                    balancer.add_stones(board, count, around, rng)?.0,
                ))
            }
            3 | 5 => {
                // Half of the time is kept for balancing, where that may follow.
                let may_add = may_add && stones == 3;
                let judging = if may_add {
                    self.first_half(limits, board)
                } else {
                    limits.clone()
                };
                let report = self.play_on(board, &judging.for_analysis(), &mut |_| ())?;
                if may_add && report.score().abs() < EVEN {
                    let (moves, score) =
                        Balancer::within(self, limits, board).add_stones(board, 2, around, rng)?;
                    // The opponent will take the better side, so only a very even position will do.
                    if score.saturating_abs() < EVEN {
                        return Ok(Decision::Place(moves));
                    }
                }
                Ok(if report.score() < 0 {
                    Decision::Swap
                } else {
                    Decision::Place(vec![report.best()])
                })
            }
            _ => bail!("there is nothing to decide with {stones} stones"),
        }
    }
}

/// Three stones for an empty board that were balanced beforehand. The opponent has a whole move's
/// time to judge one opening, so stones balanced in that same time give it the better side too
/// often.
fn prepared(board: &Board, rng: &mut impl Rng) -> Option<Vec<Point>> {
    let size = board.size();
    let book = book(board.rule(), size).filter(|_| board.moves().is_empty())?;
    let stones = parse_points(book.lines().choose(rng)?).ok()?;
    let symmetry = Symmetry::all(size).choose(rng)?;
    Some(
        stones
            .into_iter()
            .map(|point| symmetry.apply(point))
            .collect(),
    )
}

/// Openings of three stones, one to a line.
fn book(rule: Rule, size: Size) -> Option<&'static str> {
    Some(match (rule, size.width(), size.height()) {
        (Rule::Freestyle, 15, 15) => include_str!("../../../openings/swap2-freestyle15.txt"),
        (Rule::Freestyle, 20, 20) => include_str!("../../../openings/swap2-freestyle20.txt"),
        (Rule::Standard, 15, 15) => include_str!("../../../openings/swap2-standard15.txt"),
        (Rule::Renju, 15, 15) => include_str!("../../../openings/swap2-renju15.txt"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_prepared_openings_are_three_stones_and_vary() {
        for (rule, side) in [
            (Rule::Freestyle, 15),
            (Rule::Freestyle, 20),
            (Rule::Standard, 15),
            (Rule::Renju, 15),
        ] {
            let size = Size::new(side, side).unwrap();
            let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
            let openings: std::collections::HashSet<_> = (0..200)
                .map(|_| prepared(&Board::new(size, rule), &mut rng).unwrap())
                .collect();
            assert!(openings.len() > 50);
            assert!(
                openings.iter().all(
                    |stones| stones.len() == 3 && Board::with_moves(size, rule, stones).is_ok()
                )
            );
        }
    }
}
