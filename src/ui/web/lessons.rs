//! What the page draws from one game of many: where its player lost points, and its puzzles.

use anyhow::Result;
use serde::Serialize;

use super::{
    position::{GameChoice, PathItem},
    study::Study,
};
use crate::{
    engine::Engine,
    rules::{Point, Rows},
    search::Limits,
    study::{
        analysis::review::{
            self,
            sums::{GameLosses, Sums},
        },
        puzzles::{self, Puzzle},
    },
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tallied {
    game: GameLosses,
    /// With this game added.
    sums: Sums,
}

pub fn tally(
    study: &Study,
    sides: [bool; 2],
    mut sums: Sums,
    engine: &mut Engine,
    limits: &Limits,
) -> Result<Tallied> {
    let record = study.to_tree()?.record(Rows::Up)?;
    let opening = review::opening_moves(&record, None, &study.details.opening_rule);
    let reviews = match record.moves[..] {
        [] => Vec::new(),
        _ => review::review(&record, opening, engine, limits, || ())?,
    };
    let game = sums.add_game(&record, sides, &reviews);
    Ok(Tallied { game, sums })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PagePuzzle {
    /// The same for its mirror images.
    id: u32,
    game: GameChoice,
    path: Vec<PathItem>,
    solution: Vec<Point>,
    grade: usize,
}

impl PagePuzzle {
    fn of(puzzle: &Puzzle) -> Result<Self> {
        let record = &puzzle.record;
        let moves = record.moves.iter().map(PathItem::of_move);
        Ok(Self {
            id: crc32fast::hash(puzzle.key()?.as_bytes()),
            game: GameChoice::gomoku(record.rule, record.size),
            path: [PathItem::start_of(record)]
                .into_iter()
                .chain(moves)
                .collect(),
            solution: puzzle.solution.clone(),
            grade: puzzle.grade()?,
        })
    }
}

pub fn built_in_puzzles() -> Result<Vec<PagePuzzle>> {
    puzzles::built_in()?.iter().map(PagePuzzle::of).collect()
}

pub fn mine(
    study: &Study,
    sides: [bool; 2],
    engine: &mut Engine,
    limits: &Limits,
) -> Result<Vec<PagePuzzle>> {
    let record = study.to_tree()?.record(Rows::Up)?;
    let mined = puzzles::mine(&record, sides, engine, limits)?;
    mined.iter().map(PagePuzzle::of).collect()
}
