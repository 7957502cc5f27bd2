//! Finds a game's position in a proof, and so the winner's next move.
//!
//! A manager may give the stones in any order, and the game may be a mirror image of the proof. So
//! this looks for any way through the proof that places exactly the game's stones. The verifier has
//! been along every such way, so whichever is found wins.

use std::collections::HashSet;

use super::{Proof, effort::OnChecked, oriented::OrientedStep};
use crate::{
    rules::{Board, Colour, Content, Point, Symmetry},
    support::stop::Stop,
};

/// The winner's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guidance {
    pub point: Point,
    /// To the five, at most.
    pub plies: usize,
}

/// A proof that has been verified.
pub struct Guide {
    proof: Proof,
    start: Board,
    heights: Vec<u16>,
}

impl Guide {
    pub fn new(proof: Proof, stop: &Stop, progress: OnChecked) -> Result<Self, super::ProofError> {
        proof.check(stop, progress)?;
        Ok(Self {
            start: proof.board()?,
            heights: proof.heights(),
            proof,
        })
    }

    /// The quickest win that the proof has for the side to move, unless the game is not in it.
    pub fn guidance(&self, game: &Board) -> Option<Guidance> {
        let proof = &self.proof;
        let size = game.size();
        // Only renju tells the colours apart, and a manager does not say which is which.
        let is_winner = game.to_move() == proof.winner || !proof.rule.has_fouls(Colour::Black);
        let has_walls = (game.moves().iter()).any(|&point| game.at(point) == Content::Wall);
        if (game.rule(), size) != (proof.rule, proof.size) || !is_winner || has_walls {
            return None;
        }
        let mut cells = game.empty_points();
        if let Some(point) = cells.find(|&point| game.makes_five(point, game.to_move())) {
            return Some(Guidance { point, plies: 1 });
        }
        let in_image = |symmetry: Symmetry| {
            let oriented = self.next_step(game, symmetry)?;
            Some(Guidance {
                point: symmetry.apply(oriented.play()?),
                plies: oriented.plies(&self.heights),
            })
        };
        let found = Symmetry::all(size).filter_map(in_image);
        found.min_by_key(|guidance| guidance.plies)
    }

    /// The lowest step that is due, if the game is the proof under `symmetry`.
    fn next_step(&self, game: &Board, symmetry: Symmetry) -> Option<OrientedStep<'_>> {
        let winner = self.proof.winner;
        // The game's stone on a point of the proof, in the proof's colours.
        let stone_at = |point| {
            let stone = game.stone_at(symmetry.apply(point))?;
            Some(if stone == game.to_move() {
                winner
            } else {
                !winner
            })
        };
        let mut first = self.start.moves().iter();
        if !first.all(|&point| stone_at(point) == self.start.stone_at(point)) {
            return None;
        }
        let mut waiting = vec![(self.start.clone(), self.proof.first_step())];
        let mut seen = HashSet::new();
        let mut due = Vec::new();
        while let Some((board, oriented)) = waiting.pop() {
            let mut stones = board.moves().to_vec();
            stones.sort_unstable();
            if !seen.insert((stones, oriented.id, oriented.symmetry)) {
                continue;
            }
            let mut go_on = |point: Point, next: Option<_>| {
                let mut after = board.clone();
                if stone_at(point) == Some(board.to_move()) && after.play(point) == Ok(None) {
                    waiting.extend(next.map(|next| (after, next)));
                }
            };
            if board.to_move() != winner {
                for reply in board.empty_points().filter(|&it| stone_at(it).is_some()) {
                    go_on(reply, oriented.answer(reply));
                }
            } else if !self.proof.fives(&board).is_empty() {
                // The verifier stops at a five that is there for the taking, and so must this.
            } else if board.moves().len() == game.moves().len() {
                due.push(oriented);
            } else if let Some(attack) = oriented.play() {
                go_on(attack, Some(oriented));
            }
        }
        due.into_iter()
            .min_by_key(|oriented| oriented.plies(&self.heights))
    }
}

#[cfg(test)]
mod tests {
    use rand::{
        Rng,
        seq::{IndexedRandom, SliceRandom},
    };

    use super::*;
    use crate::{Engine, Limits, Rule, Size, WinKind, parse_points, support::jobs};

    fn guide(rule: Rule, moves: &[Point]) -> Guide {
        let start = Board::with_moves(Size::STANDARD, rule, moves).unwrap();
        let limits = Limits::default().with_nodes(5_000_000);
        let solved = Engine::default().prove(&start, &limits, WinKind::Vct);
        Guide::new(solved.unwrap().proof.unwrap(), &Stop::default(), &|_| ()).unwrap()
    }

    #[test]
    fn it_wins_on_time_in_every_mirror_with_the_stones_in_any_order() {
        let size = Size::STANDARD;
        let moves = parse_points("g8 a1 h8 o1 g9 a15").unwrap();
        for rule in Rule::ALL {
            let guide = guide(rule, &moves);
            for seed in 0..16 {
                let mut rng = jobs::rng(seed, 0);
                let image = moves
                    .iter()
                    .map(|&it| Symmetry::cycling(size, seed as usize).apply(it));
                let mut board = Board::with_moves(size, rule, &image.collect::<Vec<_>>()).unwrap();
                let mut promised = usize::MAX;
                loop {
                    let [black, white] = Colour::BOTH.map(|colour| {
                        let mut stones: Vec<Point> = board.stones(colour).collect();
                        stones.shuffle(&mut rng);
                        stones
                    });
                    let given = Board::with_stones(size, rule, &black, &white, Colour::Black);
                    let Guidance { point, plies } = guide.guidance(&given.unwrap()).unwrap();
                    assert!(plies <= promised - 2);
                    promised = plies;
                    if let Some(outcome) = board.play(point).unwrap() {
                        assert_eq!(outcome.winner(), Some(Colour::Black));
                        break;
                    }
                    let limits = Limits::default().with_nodes(300);
                    let reply = if rng.random_bool(0.8) {
                        Engine::default().search(&board, &limits).unwrap().best()
                    } else {
                        *Vec::from_iter(board.empty_points())
                            .choose(&mut rng)
                            .unwrap()
                    };
                    assert_eq!(board.play(reply), Ok(None));
                }
            }
        }
    }

    #[test]
    fn it_says_nothing_of_a_position_that_is_not_in_it() {
        let guide = guide(Rule::Renju, &parse_points("g8 a1 h8 o1 g9 a15").unwrap());
        for (rule, moves) in [
            (Rule::Standard, "g8 a1 h8 o1 g9 a15"),
            (Rule::Renju, "g8 a1 h8 o1"),
            (Rule::Renju, "g8 a1 h8 o1 g9 h9"),
            (Rule::Renju, "g8 a1 h8 o1 g9 a15 o15"),
            (Rule::Renju, "g8 a1 h8 o1 g9 a15 o15 h9"),
        ] {
            let board = Board::with_moves(Size::STANDARD, rule, &parse_points(moves).unwrap());
            assert_eq!(guide.guidance(&board.unwrap()), None, "{moves}");
        }
    }
}
