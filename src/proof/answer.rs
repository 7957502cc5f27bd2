//! Playing from a proof: the winner's move after whatever the loser tries.

use anyhow::{Context, Result, ensure};

use super::{Proof, verify::fives_among};
use crate::rules::{Board, Point};

const UNANSWERED: &str = "the proof has no answer to that";

/// The game after some defences, with the loser to move unless it is over.
pub struct Attack {
    /// Both sides' moves from the proof's position.
    pub line: Vec<Point>,
    /// The replies that the proof has an answer of their own for. The rest defend nothing.
    pub defences: Vec<Point>,
}

impl Proof {
    /// Plays the winner's side of a verified proof against the loser's `tries`, one a turn.
    pub(crate) fn attack(&self, tries: &[Point]) -> Result<Attack> {
        let mut board = self.board()?;
        let start = board.moves().len();
        let mut tries = tries.iter();
        self.well_formed()?;
        let mut oriented = Some(self.first_step());
        while board.outcome().is_none() {
            if board.to_move() == self.winner {
                let attack = match self.fives(&board).first() {
                    Some(&five) => five,
                    None => oriented
                        .context(UNANSWERED)?
                        .play()
                        .context("the proof has no move here")?,
                };
                board.play(attack)?;
            } else if let Some(&reply) = tries.next() {
                board.play(reply)?;
                oriented = oriented.context(UNANSWERED)?.answer(reply);
            } else {
                break;
            }
        }
        ensure!(tries.next().is_none(), "the game is over");
        let listed = match oriented.filter(|_| board.outcome().is_none()) {
            Some(oriented) => self.defences(&board, oriented, &self.fives(&board)),
            None => Vec::new(),
        };
        Ok(Attack {
            line: board.moves()[start..].to_vec(),
            defences: listed.iter().filter_map(|(it, _)| it.point()).collect(),
        })
    }

    pub(super) fn fives(&self, board: &Board) -> Vec<Point> {
        let everywhere: Vec<Point> = board.empty_points().collect();
        fives_among(board, &everywhere, self.winner)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, seq::IndexedRandom};

    use crate::{Board, Engine, Limits, Point, Rule, Size, WinKind, parse_points, support::jobs};

    #[test]
    fn a_proof_beats_every_way_of_defending() {
        // In the second position the loser is to move.
        for moves in ["h8 a1 i8 o1 h9 a15", "h8 a1 i8 o1 h9 a15 i9"] {
            for rule in [Rule::Freestyle, Rule::Renju, Rule::Caro] {
                let moves = parse_points(moves).unwrap();
                let start = Board::with_moves(Size::STANDARD, rule, &moves).unwrap();
                let limits = Limits::default().with_nodes(5_000_000);
                let solved = Engine::default().prove(&start, &limits, WinKind::Vct);
                let proof = solved.unwrap().proof.unwrap();
                for seed in 0..20 {
                    let mut rng = jobs::rng(seed, 0);
                    let mut tries = Vec::new();
                    let outcome = loop {
                        let attack = proof.attack(&tries).unwrap();
                        let mut board = start.clone();
                        for &point in &attack.line {
                            board.play(point).unwrap();
                        }
                        if let Some(outcome) = board.outcome() {
                            break outcome;
                        }
                        let any: Vec<Point> = board.empty_points().collect();
                        let stubborn = attack.defences.choose(&mut rng);
                        let stubborn = stubborn.filter(|_| rng.random_bool(0.8));
                        tries.push(*stubborn.or(any.choose(&mut rng)).unwrap());
                    };
                    assert_eq!(outcome.winner(), Some(proof.winner()));
                }
            }
        }
    }
}
