//! Trying stones out on the tape alone, which takes a small part of the time of making moves.

use super::{
    Cell, FollowUps, Geometry, Neighbour, Neighbours, Position, code::Classes,
    follow_ups::LineFollowUps,
};
use crate::rules::Colour;

/// A position with some stones pencilled in, which must all be rubbed out before it is dropped.
/// Nothing is kept up to date, so each question is answered from the tape.
pub struct Sketch<'a>(&'a mut Position);

impl<'a> Sketch<'a> {
    pub fn new(position: &'a mut Position) -> Self {
        Self(position)
    }

    /// The position, whose threats and cells are those without the pencilled stones.
    #[inline(always)]
    pub fn beneath(&self) -> &Position {
        self.0
    }

    #[inline(always)]
    pub fn geometry(&self) -> &Geometry {
        self.0.geometry()
    }

    /// Pencils a stone in on an empty cell, or rubs it out again.
    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell, colour: Colour) {
        self.0.toggle_stone(cell, colour);
    }

    /// The same for some `neighbours` of a `stone`.
    #[inline(always)]
    pub fn toggle_all(&mut self, stone: Cell, neighbours: Neighbours, colour: Colour) {
        for neighbour in neighbours {
            self.toggle(self.geometry().neighbour(stone, neighbour), colour);
        }
    }

    #[inline(always)]
    pub fn is_empty(&self, cell: Cell) -> bool {
        self.0.strip(cell, 0).is_centre_empty()
    }

    /// Those of a stone of `colour` on `cell`, whether or not it is there yet.
    #[inline(always)]
    pub fn follow_ups(&self, cell: Cell, colour: Colour) -> FollowUps {
        let table = self.0.tables().follow_ups(colour);
        let line = |direction| *table.line(self.0.strip(cell, direction));
        FollowUps([line(0), line(1), line(2), line(3)])
    }

    /// What is left of such a stone's `follow_ups` once the other colour has played on `block`.
    #[inline(always)]
    pub fn after_block(
        &self,
        cell: Cell,
        colour: Colour,
        mut follow_ups: FollowUps,
        block: Neighbour,
    ) -> FollowUps {
        follow_ups.0[block.direction()] = *self.blocked_line(cell, colour, block);
        follow_ups
    }

    #[inline(always)]
    fn blocked_line(&self, cell: Cell, colour: Colour, block: Neighbour) -> &LineFollowUps {
        let strip = self.0.strip(cell, block.direction());
        let table = self.0.tables().follow_ups(colour);
        table.line(strip.with(block.offset(), !colour))
    }

    /// The cells that stop the four of `colour` on `cell`, which has these `fives`. Some may be fouls.
    #[inline(always)]
    pub fn blocks(&self, cell: Cell, colour: Colour, fives: Neighbours) -> Neighbours {
        if self.0.rule().is_caro() {
            self.caro_blocks(cell, colour, fives)
        } else if fives.has_several() {
            Neighbours::NONE
        } else {
            fives
        }
    }

    /// A five can also be spoilt by shutting its far end.
    fn caro_blocks(&self, cell: Cell, colour: Colour, fives: Neighbours) -> Neighbours {
        let Some(direction) = fives.line() else {
            return Neighbours::NONE;
        };
        let gaps = self.0.strip(cell, direction).gaps();
        gaps.map(|gap| Neighbour::new(direction, gap))
            .filter(|&gap| self.blocked_line(cell, colour, gap).fives == 0)
            .collect()
    }

    /// Whether `cell` is empty, and `colour` would make a four there.
    #[inline(always)]
    pub fn is_four(&self, cell: Cell, colour: Colour) -> bool {
        self.is_empty(cell) && !self.follow_ups(cell, colour).fives().is_empty()
    }

    #[inline(always)]
    pub fn is_foul(&mut self, cell: Cell, colour: Colour) -> bool {
        self.0.rule().has_fouls(colour) && self.0.is_foul(cell, self.classes(cell, colour))
    }

    /// Whether the `attacker`'s four on `cell`, which is not pencilled in, must be met by a foul.
    #[inline(always)]
    pub fn is_foul_block(&mut self, cell: Cell, block: Neighbour, attacker: Colour) -> bool {
        let block = self.geometry().neighbour(cell, block);
        // The four's stone seldom makes a foul, and reading the tape just after writing it is slow.
        self.is_foul(block, !attacker) && {
            self.toggle(cell, attacker);
            let is_foul = self.is_foul(block, !attacker);
            self.toggle(cell, attacker);
            is_foul
        }
    }

    #[inline(always)]
    fn classes(&self, cell: Cell, colour: Colour) -> Classes {
        let class = |direction| self.0.tables().class(self.0.strip(cell, direction), colour);
        Classes::new([class(0), class(1), class(2), class(3)])
    }
}
