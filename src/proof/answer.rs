//! Playing from a proof: the winner's move after whatever the loser tries.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};

use super::{Proof, oriented::OrientedStep, verify::fives_among};
use crate::rules::{Board, Point};

const UNANSWERED: &str = "the proof has no answer to that";
const MOST_DEFENCES: usize = 12;

/// The game after some defences, with the loser to move unless it is over.
pub struct Attack {
    /// Both sides' moves from the proof's position.
    pub line: Vec<Point>,
    /// The replies that hold out longer than most do, the longest first.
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
        let oriented = oriented.filter(|_| board.outcome().is_none());
        Ok(Attack {
            line: board.moves()[start..].to_vec(),
            defences: oriented.map_or(Vec::new(), |it| self.real_defences(&board, it)),
        })
    }

    /// A proof may list every cell, so being listed is not enough. Most cells defend nothing, and a
    /// defence is what lasts longer than those.
    fn real_defences(&self, board: &Board, oriented: OrientedStep) -> Vec<Point> {
        let (heights, fives) = (self.heights(), self.fives(board));
        let answers = board.empty_points().filter_map(|it| oriented.answer(it));
        let mut all: Vec<usize> = answers.map(|next| next.plies(&heights)).collect();
        all.sort_unstable();
        let usual = all.get(all.len() / 2).filter(|_| fives.is_empty());
        let mut listed = self.defences(board, oriented, &fives);
        listed.retain(|(_, next)| Some(&next.plies(&heights)) > usual);
        listed.sort_by_key(|(_, next)| Reverse(next.plies(&heights)));
        let cells = listed.iter().filter_map(|(reply, _)| reply.point());
        cells.take(MOST_DEFENCES).collect()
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
    fn the_defences_to_an_open_three_are_its_blocks() {
        let moves = parse_points("h8 a1 i8 o1 h9 a15 i9 o15 j8").unwrap();
        let board = Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves).unwrap();
        let limits = Limits::default().with_nodes(5_000_000);
        let solved = Engine::default().prove(&board, &limits, WinKind::Vct);
        let mut defences = solved.unwrap().proof.unwrap().attack(&[]).unwrap().defences;
        defences.sort();
        assert_eq!(defences, parse_points("g8 k8").unwrap());
    }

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
                        assert!(attack.defences.len() <= super::MOST_DEFENCES);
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
