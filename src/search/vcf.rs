//! The quick search for a win by consecutive fours that ends each alpha-beta line.
//!
//! It tries only fours that build on one another, so it misses some wins. It never invents one:
//! attacks are pruned, and defences are not.

use super::control::Meter;
use crate::patterns::{Cell, CellList, Class, MAX_PLY, Position, QuickWin, Threat};

/// A win for the side to move within `fours` fours. Neither side may have a quick win or a five to block.
pub fn find(position: &mut Position, meter: &mut Meter, fours: i32) -> Option<QuickWin> {
    attack(position, meter, fours, Cell::NONE)
}

fn attack(
    position: &mut Position,
    meter: &mut Meter,
    fours: i32,
    previous: Cell,
) -> Option<QuickWin> {
    let us = position.to_move();
    if fours == 0 || !position.has_fours(us) || position.ply() + 2 > MAX_PLY || meter.is_stopped() {
        return None;
    }
    let mut tries = CellList::new();
    let promising = position
        .fours(us)
        .filter(|&cell| is_promising(position, cell, previous));
    promising
        .take(CellList::CAPACITY)
        .for_each(|cell| tries.push(cell));
    tries
        .iter()
        .find_map(|&cell| play_four(position, meter, fours, cell))
}

/// A four is worth playing if it also makes something on another line, and follows from the last.
pub fn is_promising(position: &Position, cell: Cell, previous: Cell) -> bool {
    let us = position.to_move();
    let classes = position.spot(cell).classes[us.index()];
    let follows =
        || previous == Cell::NONE || position.geometry().line_between(previous, cell).is_some();
    let builds = if previous == Cell::NONE {
        Class::ClosedTwo
    } else {
        Class::ClosedThree
    };
    follows() && (classes.count_at_least(builds) >= 2 || may_force_foul(position, cell))
}

fn may_force_foul(position: &Position, cell: Cell) -> bool {
    let us = position.to_move();
    let suspect = |block| {
        matches!(
            position.threat(block, !us),
            Threat::Foul | Threat::DoubleThree | Threat::Four
        )
    };
    position.rule().has_fouls(!us) && position.block_of_four(cell, us).is_some_and(suspect)
}

fn play_four(
    position: &mut Position,
    meter: &mut Meter,
    fours: i32,
    cell: Cell,
) -> Option<QuickWin> {
    if !position.is_legal(cell) {
        return None;
    }
    position.make(cell);
    meter.count();
    let longest = position
        .five_blocks()
        .iter()
        .try_fold(3, |longest, &block| {
            position.make(block);
            meter.count();
            let win = resume(position, meter, fours - 1, cell);
            position.undo();
            win.map(|win| longest.max(win.plies + 2))
        });
    position.undo();
    longest.map(|plies| QuickWin { cell, plies })
}

/// The attacker's turn after a block, which may have been a four itself.
fn resume(
    position: &mut Position,
    meter: &mut Meter,
    fours: i32,
    previous: Cell,
) -> Option<QuickWin> {
    let us = position.to_move();
    if let Some(win) = position.quick_win() {
        return Some(win);
    }
    if !position.has(!us, Threat::Five) {
        return attack(position, meter, fours, previous);
    }
    if fours == 0 || position.ply() + 2 > MAX_PLY {
        return None;
    }
    position.five_blocks().iter().find_map(|&block| {
        let is_four = position.threat(block, us) >= Threat::Four;
        is_four
            .then(|| play_four(position, meter, fours, block))
            .flatten()
    })
}
