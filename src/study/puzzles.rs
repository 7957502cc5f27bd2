//! Puzzles from games: positions in which exactly one move wins by threats.
//!
//! A move that lets the attack lapse may still win quietly, and that is rarely settled. So a puzzle
//! also needs the search to think little of every other move.

use anyhow::{Result, bail};

use super::record::{Contents, NodeId, Note, Reading, Record, Tree};
use crate::{
    engine::Engine,
    eval::Score,
    rules::{Board, Colour, Images, Move, Point, Rows},
    search::{Limits, score},
};

/// The plies that it takes to win with one. A puzzle takes more.
const OPEN_FOUR: usize = 3;
/// The most that the next best move may score, which is about two thirds of the points.
const NEXT_BEST: Score = 150;
/// Settling every move gets so many times the nodes of a search.
const SETTLING_FACTOR: u64 = 5;
/// Each position gets a glance with this part of the nodes, and only a won one gets all.
const GLANCE_DIVISOR: u64 = 10;
/// The searches of a won position have so many nodes, unless the user says otherwise.
pub const USUAL_NODES: u64 = 200_000;
/// The most effort of each grade but the last. A four takes 1, since it has only one reply to read.
const GRADES: [usize; 4] = [2, 4, 7, 12];
const EFFORT_OF_A_QUIETER_MOVE: usize = 2;

pub struct Puzzle {
    /// The game up to the position.
    pub record: Record,
    /// The shortest win that was found, against the longest defence, up to the five.
    pub solution: Vec<Point>,
}

impl Puzzle {
    pub fn mover(&self) -> Colour {
        self.record.mover(self.record.moves.len())
    }

    /// The same for a position's mirror images, and for no other position.
    pub fn key(&self) -> Result<String> {
        let board = self.record.replay()?;
        let stones = |colour| board.stones(colour).map(move |point| (colour, point));
        let stones: Vec<_> = Colour::BOTH.into_iter().flat_map(stones).collect();
        let form: Vec<u16> = Images::of(board.size(), stones.into_iter())
            .canonical(None)
            .1
            .collect();
        Ok(format!(
            "{} {} {} {form:?}",
            board.rule(),
            board.size(),
            self.mover()
        ))
    }

    /// From 1 to 5, by how much must be read before the open four that anyone sees.
    pub fn grade(&self) -> Result<usize> {
        let mut board = self.record.replay()?;
        let mut effort = 0;
        for &point in &self.solution[..self.solution.len().saturating_sub(OPEN_FOUR)] {
            board.play(point)?;
            if board.to_move() != self.mover() {
                effort += if faces_four(&board) {
                    1
                } else {
                    EFFORT_OF_A_QUIETER_MOVE
                };
            }
        }
        Ok(1 + GRADES.partition_point(|&most| most < effort))
    }

    /// The position as stones that are set up, with the solution as its main line.
    pub fn tree(&self) -> Result<Tree> {
        let board = self.record.replay()?;
        let mut tree = Tree::of(&Record {
            setup: Colour::BOTH.map(|colour| board.stones(colour).collect()),
            first: self.mover(),
            moves: self.solution.iter().copied().map(Move::Stone).collect(),
            times: Vec::new(),
            ..self.record.clone()
        })?;
        let task = format!(
            "{} to move and win. Grade {}.",
            ["Black", "White"][self.mover().index()],
            self.grade()?
        );
        tree.annotate(NodeId::ROOT, [Note::Comment(task.into()), Note::Start]);
        Ok(tree)
    }
}

/// Those that `ainthu puzzles` has found in the engine's games against itself.
pub fn built_in() -> Result<Vec<Puzzle>> {
    let sgf = include_bytes!("../../puzzles/self-play.sgf");
    let Contents::Games(games) = Contents::read(&sgf[..], "", Reading::default())? else {
        bail!("the built-in puzzles are not SGF");
    };
    let read = |index| {
        let mut record = games.game(index)?.record(Rows::Up)?;
        let solution = record.moves.drain(..).filter_map(Move::point).collect();
        Ok(Puzzle { record, solution })
    };
    (1..=games.games()).map(read).collect()
}

/// The puzzles of a game for the colours in `sides`. A position that only carries on the solution
/// of the last is not another.
pub fn mine(
    record: &Record,
    sides: [bool; 2],
    engine: &mut Engine,
    limits: &Limits,
) -> Result<Vec<Puzzle>> {
    let mut puzzles: Vec<Puzzle> = Vec::new();
    let mut board = record.start()?;
    let mut is_solving = [false; 2];
    for ply in 0..=record.moves.len() {
        if board.outcome().is_some() || limits.stop.is_raised() {
            break;
        }
        let (side, played) = (board.to_move().index(), record.moves.get(ply).copied());
        if sides[side] {
            let glance = Limits {
                nodes: limits.nodes.map(|it| it.div_ceil(GLANCE_DIVISOR)),
                ..limits.clone()
            };
            engine.new_game();
            let is_won = score::is_win(engine.search(&board, &glance)?.score());
            if !is_won {
                is_solving[side] = false;
            } else if !is_solving[side]
                && let Some(solution) = only_win(&board, engine, limits)?
            {
                is_solving[side] = played == Some(solution[0].into());
                let record = Record {
                    moves: record.moves[..ply].into(),
                    ..record.clone()
                };
                puzzles.push(Puzzle { record, solution });
            }
        }
        played.map(|it| board.make(it)).transpose()?;
    }
    Ok(puzzles)
}

fn faces_four(board: &Board) -> bool {
    board
        .empty_points()
        .any(|it| board.makes_five(it, !board.to_move()))
}

fn only_win(board: &Board, engine: &mut Engine, limits: &Limits) -> Result<Option<Vec<Point>>> {
    // A block of a four is no puzzle, and after a pass another one would draw.
    if faces_four(board) || board.follows_pass() {
        return Ok(None);
    }
    let report = engine.search(board, &limits.clone().with_lines(2))?;
    let [best, second] = &report.lines[..] else {
        return Ok(None);
    };
    if !score::is_win(best.score) || second.score > NEXT_BEST {
        return Ok(None);
    }
    if !score::is_loss(second.score) {
        let nodes = limits.nodes.map(|it| it.saturating_mul(SETTLING_FACTOR));
        let limits = Limits {
            nodes,
            ..limits.clone()
        };
        if !engine.has_no_other_win(board, best.moves[0], &limits)? {
            return Ok(None);
        }
    }
    Ok(play_out(board, best.moves[0], engine, limits)?.filter(|line| line.len() > OPEN_FOUR))
}

/// A search's own line may be cut short, or wander once the win is sure. So each move of both sides
/// gets a search. Nothing if one of them loses sight of the win.
fn play_out(
    board: &Board,
    first: Point,
    engine: &mut Engine,
    limits: &Limits,
) -> Result<Option<Vec<Point>>> {
    let (mut after, mut line) = (board.clone(), vec![first]);
    after.play(first)?;
    while after.outcome().is_none() {
        let report = engine.search(&after, limits)?;
        if !score::is_decided(report.score()) {
            return Ok(None);
        }
        line.push(report.best());
        after.play(report.best())?;
    }
    let is_won = after.outcome().and_then(|it| it.winner()) == Some(board.to_move());
    Ok(is_won.then_some(line))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_built_in_puzzles_differ_have_every_grade_and_end_in_a_win() {
        let puzzles = built_in().unwrap();
        let keys: HashSet<String> = puzzles.iter().map(|it| it.key().unwrap()).collect();
        assert!(keys.len() == puzzles.len() && keys.len() >= 190);
        let grades: HashSet<usize> = puzzles.iter().map(|it| it.grade().unwrap()).collect();
        assert_eq!(grades, HashSet::from_iter(1..=5));
        for puzzle in puzzles {
            let mut board = puzzle.record.replay().unwrap();
            let ends = puzzle.solution.iter().map(|&it| board.play(it).unwrap());
            let winner = ends.last().flatten().and_then(|it| it.winner());
            assert_eq!(winner, Some(puzzle.mover()));
        }
    }
}
