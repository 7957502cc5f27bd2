//! Searching for the win that is cheapest to prove, rather than for the likeliest.
//!
//! A proof grows by some factor at each of the defender's turns: hardly at all after a four, a
//! little after a three, and severalfold after a quiet move. So a score here stands for the
//! logarithm of a proof's size, negated, and each such turn takes a *toll* from it. A toll is added
//! to the score of the defender's move, so a position's score does not depend on the way to it.
//!
//! Proved wins and losses are left as they are.

use super::params::proof_cost::*;
use crate::{
    eval::Score,
    patterns::{Position, Threat},
    rules::Colour,
};

#[derive(Clone, Copy, Debug)]
pub struct ProofCost {
    /// Who pays the tolls. With nobody, the search only finds out who is ahead.
    pub attacker: Option<Colour>,
}

impl ProofCost {
    /// Above every score but a proved win's.
    pub const CEILING: Score = CEILING;

    pub fn for_attacker(attacker: Colour) -> Self {
        Self {
            attacker: Some(attacker),
        }
    }

    /// An evaluation on this scale. Among sure wins the network's scores differ by thousands, and
    /// that means far less than it would in an open game.
    #[inline]
    pub fn of_evaluation(evaluation: Score) -> Score {
        evaluation * CEILING / (evaluation.abs() + CEILING)
    }

    /// The toll for a move that makes `threat` in this position.
    #[inline]
    pub fn toll(self, position: &Position, threat: Threat) -> Score {
        let opponent = !position.to_move();
        let faces = |threat| position.has(opponent, threat);
        if self.attacker != Some(opponent) || faces(Threat::Five) {
            0
        } else if threat >= Threat::Four {
            COUNTER_FOUR_TOLL
        } else if faces(Threat::OpenFour) {
            THREE_TOLL
        } else if faces(Threat::FourThree) {
            FOUR_THREE_TOLL
        } else {
            QUIET_TOLL
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::{Engine, Options},
        rules::{Board, Rule, Size, parse_points},
        search::{Limits, score},
    };

    fn after(moves: &str) -> Board {
        let moves = parse_points(moves).unwrap();
        Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves).unwrap()
    }

    fn score_of(moves: &str, attacker: Option<Colour>) -> Score {
        let limits = Limits {
            proof_cost: Some(ProofCost { attacker }),
            ..Limits::default().with_depth(6).for_analysis()
        };
        let mut engine = Engine::new(Options::default());
        engine.search(&after(moves), &limits).unwrap().score()
    }

    #[test]
    fn the_more_a_move_forces_the_less_it_pays() {
        let toll = |moves, attacker| {
            ProofCost::for_attacker(attacker).toll(&Position::new(&after(moves)), Threat::Quiet)
        };
        let four = "h8 g8 i8 a1 j8 o1 k8";
        let three = "h8 a1 i8 o1 j8";
        let quiet = "h8 a1 i8";
        let tolls = [four, three, quiet].map(|moves| toll(moves, Colour::Black));
        assert_eq!(tolls, [0, THREE_TOLL, QUIET_TOLL]);
        assert_eq!(toll(quiet, Colour::White), 0);
    }

    #[test]
    fn tolls_count_against_the_attacker_and_leave_a_proved_win_as_it_is() {
        let attackers = [Some(Colour::Black), None, Some(Colour::White)];
        let [paying, even, paid] = attackers.map(|it| score_of("h8 h9 j10 i9", it));
        assert!(paying < even && even < paid, "{paying} {even} {paid}");
        let won = attackers.map(|it| score_of("h8 a1 i8 o1 h9 a15 i9 o15", it));
        assert_eq!(won, [score::win_in(7); 3]);
    }
}
