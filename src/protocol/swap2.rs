//! The three decisions of the swap2 opening.

use anyhow::{Result, bail};
use rand::Rng;

use crate::{
    eval::Score,
    rules::{Board, Point},
    search::{Balancer, Engine, Limits},
};

/// After three stones, a score nearer to even than this gives no reason to pick a colour, so the
/// engine adds two stones and leaves the choice to the opponent.
const EVEN: Score = 25;

#[derive(Debug, PartialEq, Eq)]
pub enum Decision {
    /// Take black.
    Swap,
    Place(Vec<Point>),
}

/// Decides for the player facing `board`, which holds none, three or five stones.
pub fn decide(engine: &mut Engine, board: &Board, limits: &Limits, rng: &mut impl Rng) -> Result<Decision> {
    match board.moves().len() {
        0 => {
            let size = board.size();
            let around =
                Point::new(rng.random_range(0..size.width()) as u8, rng.random_range(0..size.height()) as u8);
            Ok(Decision::Place(Balancer::within(engine, limits).add_stones(board, 3, around, rng)?.0))
        }
        stones @ (3 | 5) => {
            // Half of the time is kept for balancing, which may follow.
            let half = |time| if stones == 3 { time / 2 } else { time };
            let deadline =
                limits.clock.budget(&engine.options.params).map(|budget| limits.started + half(budget.most));
            let report = engine.search(board, &Limits { deadline, analysis: true, ..limits.clone() })?;
            if stones == 3 && report.score().abs() < EVEN {
                let (moves, score) =
                    Balancer::within(engine, limits).add_stones(board, 2, board.moves()[2], rng)?;
                // The opponent will take the better side, so only a very even position will do.
                if score.abs() < EVEN {
                    return Ok(Decision::Place(moves));
                }
            }
            Ok(if report.score() < 0 { Decision::Swap } else { Decision::Place(vec![report.best()]) })
        }
        stones => bail!("expected 0, 3 or 5 stones but got {stones}"),
    }
}
