//! Wins that are already proved: finding them again at the next move, and writing them out.
//!
//! A search that announces a win leaves its proof in the hash table, all but the endings by fours.
//! Both are read here, without regard to the clock, so the next move is never slower to win.

use std::cmp::Reverse;

use super::{
    Limits, Params, params::root::RECALL_NODES, score, score::is_win, transposition::TtEntry,
};
use crate::{
    patterns::{Cell, MAX_PLY, Position, QuickWin, Threat},
    prover::vcf,
    support::{control::NodeCounter, table::HashTable},
};

/// The shortest win for the side to move that takes no real search.
pub fn recall(position: &mut Position, table: &HashTable<TtEntry>) -> Option<QuickWin> {
    if let Some(win) = position.quick_win() {
        return Some(win);
    }
    let stored = stored_win(position, table);
    let limits = Limits::default().with_nodes(RECALL_NODES);
    let control = limits.control(None, position.geometry().size().area());
    let to_beat = stored.map_or(MAX_PLY as i32, |win| win.plies);
    vcf::shortest(position, &mut NodeCounter::new(&control), to_beat).or(stored)
}

fn stored_win(position: &mut Position, table: &HashTable<TtEntry>) -> Option<QuickWin> {
    table
        .get(position.hash())
        .filter(|entry| entry.is_proof() && is_win(entry.score))
        .filter(|entry| position.is_empty(entry.best) && position.is_legal(entry.best))
        .map(|entry| QuickWin {
            cell: entry.best,
            plies: score::plies(entry.score),
        })
}

/// Continues a decided line to its five, as far as the table and the forced moves tell.
pub fn play_out(
    position: &mut Position,
    table: &HashTable<TtEntry>,
    line: &mut Vec<Cell>,
    plies: usize,
) {
    let mut made = 0;
    while made < plies.min(MAX_PLY - 1) {
        let us = position.to_move();
        // The winner makes the last move.
        let is_winning = (plies - made) % 2 == 1;
        let next = match line.get(made) {
            Some(&cell) => Some(cell),
            None if is_winning => recall(position, table)
                .map(|win| win.cell)
                .or_else(|| forced_block(position)),
            None => longest_defence(position, table),
        };
        let Some(cell) = next.filter(|&cell| position.is_legal(cell)) else {
            break;
        };
        if made == line.len() {
            line.push(cell);
        }
        if position.threat(cell, us) == Threat::Five {
            break;
        }
        position.make(cell);
        made += 1;
    }
    for _ in 0..made {
        position.undo();
    }
}

fn forced_block(position: &mut Position) -> Option<Cell> {
    let faces_four = position.has(!position.to_move(), Threat::Five);
    faces_four.then(|| position.five_blocks().first().copied())?
}

/// The defence after which the known win takes longest.
fn longest_defence(position: &mut Position, table: &HashTable<TtEntry>) -> Option<Cell> {
    let them = !position.to_move();
    if position.has(them, Threat::Five) {
        return forced_block(position).or_else(|| position.cells(them, Threat::Five).next());
    }
    // After a quiet move any cell may be the best defence. That is too many to search for fours
    // after each, so only the table is asked.
    let threatened = position.defences();
    let known_win = if threatened.is_some() {
        recall
    } else {
        stored_win
    };
    let mut defences: Vec<Cell> = match threatened {
        Some(defences) => defences.moves(position).collect(),
        None => position.empty_cells().collect(),
    };
    defences.retain(|&cell| position.is_legal(cell));
    let longest = defences.into_iter().filter_map(|cell| {
        let is_four = position.threat(cell, !them) >= Threat::Four;
        position.make(cell);
        let plies = known_win(position, table).map(|win| win.plies);
        position.undo();
        // A four only puts the win off by its block, which the table does not keep.
        Some((cell, plies.or(is_four.then_some(0))?))
    });
    let longest = longest.min_by_key(|&(_, plies)| Reverse(plies));
    longest
        .map(|(cell, _)| cell)
        .or_else(|| position.most_threatened(position.empty_cells()))
}

/// Whether alpha-beta's leaves would find a win here, and so have no use for an evaluation.
/// Neither side may have a quick win or a five to block.
pub fn is_found_at_leaves(position: &mut Position) -> bool {
    let control = Limits::default().control(None, position.geometry().size().area());
    let fours = Params::default().leaf_fours;
    vcf::find(position, &mut NodeCounter::new(&control), fours).is_some()
}
