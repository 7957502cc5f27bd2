//! Whether the defender's fours can spoil an attack that has left it a free move.

use crate::{
    patterns::{Cell, Sketch},
    prover::params::scout::COUNTER_FOURS,
    rules::Colour,
};

/// Whether the `defender`, starting on one of its `fours`, can win by fours or play one in the
/// attack's `zone`.
pub fn disturbs(sketch: &mut Sketch, defender: Colour, fours: &[Cell], zone: &[Cell]) -> bool {
    let attack = CounterAttack {
        defender,
        fours,
        zone,
    };
    (fours.iter()).any(|&cell| attack.disturbs(sketch, cell, COUNTER_FOURS))
}

struct CounterAttack<'a> {
    defender: Colour,
    fours: &'a [Cell],
    zone: &'a [Cell],
}

impl CounterAttack<'_> {
    fn disturbs(&self, sketch: &mut Sketch, cell: Cell, fours_left: u32) -> bool {
        let defender = self.defender;
        let open = sketch.follow_ups(cell, defender);
        if open.fives().is_empty() || !sketch.is_empty(cell) {
            return false;
        }
        let Some(block) = sketch.blocks(cell, defender, open.fives()).next() else {
            return true;
        };
        if self.zone.contains(&cell) {
            return true;
        }
        let left = sketch.after_block(cell, defender, open, block);
        let mut next = left.fours() | left.threes() & sketch.geometry().among(cell, self.fours);
        let block = sketch.geometry().neighbour(cell, block);
        // A block that is a four takes the lead back.
        if next.is_empty() || fours_left <= 1 || sketch.is_four(block, !defender) {
            return false;
        }
        sketch.toggle(cell, defender);
        sketch.toggle(block, !defender);
        let disturbs = next.any(|four| {
            let four = sketch.geometry().neighbour(cell, four);
            self.disturbs(sketch, four, fours_left - 1)
        });
        sketch.toggle(block, !defender);
        sketch.toggle(cell, defender);
        disturbs
    }
}
