//! The root's candidate moves.

use super::{
    Limits,
    score::{loss_in, win_in},
    worker::Worker,
};
use crate::{
    eval::{Evaluator, Rated, Score},
    patterns::{Cell, Position, Threat},
};

/// The gap given to cells far from every stone, which are searched only if all the others lose.
const FAR: i32 = 1 << 14;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub cell: Cell,
    /// How far the move is rated below the best.
    pub gap: i32,
    /// Exact for the best lines, and an upper bound for the rest.
    pub score: Score,
    /// The best play after it.
    pub replies: Vec<Cell>,
    pub nodes: u64,
}

impl Candidate {
    pub fn new(cell: Cell, gap: i32) -> Self {
        Self {
            cell,
            gap,
            score: 0,
            replies: Vec::new(),
            nodes: 0,
        }
    }
}

/// Every move that is not proved to lose at once, best rated first. A quick win, the centre of an
/// empty board, or the best try in a lost position stands alone. Until they are searched, the
/// others have the position's static evaluation.
pub fn list<E: Evaluator>(worker: &mut Worker<E>, limits: &Limits) -> Vec<Candidate> {
    let Worker {
        position,
        evaluator,
        ..
    } = worker;
    let us = position.to_move();
    let size = position.geometry().size();
    let blocked: Vec<Cell> = limits
        .blocked
        .iter()
        .filter(|&&point| size.contains(point))
        .map(|&point| position.geometry().cell(point))
        .chain(limits.barred.at(position).iter().copied())
        .collect();
    let only = |cell, score| {
        vec![Candidate {
            score,
            ..Candidate::new(cell, 0)
        }]
    };
    let win = position.quick_win_among(|cell| !blocked.contains(&cell));
    if let Some(win) = win.filter(|win| limits.lines == 1 || win.plies == 1) {
        return only(win.cell, win_in(win.plies));
    }
    let evaluation = evaluator.evaluate(position);
    let centre = position.geometry().cell(size.centre());
    if position.empty_count() == size.area() && limits.lines == 1 && !blocked.contains(&centre) {
        return only(centre, evaluation);
    }

    let (mut cells, others_lose_in) = playable(position);
    let is_open = |cell| !blocked.contains(&cell);
    if limits.blocks_are_strict {
        cells.retain(|&cell| is_open(cell));
    }
    prefer(&mut cells, is_open);
    if let Some(&five) = cells
        .iter()
        .find(|&&cell| position.threat(cell, us) == Threat::Five)
    {
        return only(five, win_in(1));
    }
    let lost = cells.is_empty();
    if lost {
        cells = position.empty_cells().collect();
        prefer(&mut cells, |cell| position.is_legal(cell));
        prefer(&mut cells, is_open);
    }
    let mut moves: Vec<Rated> = cells.iter().map(|&cell| Rated::new(cell, 0)).collect();
    evaluator.rate(position, &mut moves);
    evaluator.refine(position, &mut moves);
    moves.sort_unstable_by(|a, b| b.cmp(a));
    if lost {
        // The opponent may not have seen the rest.
        let cell = position.most_threatened(moves.iter().map(|rated| rated.cell()));
        return only(
            cell.expect("the board has an empty cell"),
            loss_in(others_lose_in),
        );
    }

    position.mark_candidates();
    let near: Vec<Cell> = position.candidates().collect();
    let candidate = |rated: &Rated| {
        let is_far = !near.is_empty() && near.binary_search(&rated.cell()).is_err();
        let gap = if is_far {
            FAR
        } else {
            moves[0].rating() - rated.rating()
        };
        Candidate {
            score: evaluation,
            ..Candidate::new(rated.cell(), gap)
        }
    };
    let mut candidates: Vec<Candidate> = moves.iter().map(candidate).collect();
    candidates.sort_by_key(|candidate| candidate.gap);
    candidates
}

/// The legal moves that answer the opponent's threat, if it has one, and the plies in which the others lose.
fn playable(position: &mut Position) -> (Vec<Cell>, i32) {
    let us = position.to_move();
    let (mut cells, plies) = if position.has(!us, Threat::Five) {
        (position.five_blocks().to_vec(), 2)
    } else if let Some(defences) = position.defences().filter(|defences| defences.complete) {
        (
            defences.moves(position).collect(),
            position.plies_if_ignored(),
        )
    } else {
        (position.empty_cells().collect(), 2)
    };
    cells.extend(position.cells(us, Threat::Five));
    cells.retain(|&cell| position.is_legal(cell));
    (cells, plies)
}

/// Keeps only the wanted cells, unless there are none.
fn prefer(cells: &mut Vec<Cell>, mut is_wanted: impl FnMut(Cell) -> bool) {
    if cells.iter().any(|&cell| is_wanted(cell)) {
        cells.retain(|&cell| is_wanted(cell));
    }
}
