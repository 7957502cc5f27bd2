//! Quiet threats: the win by fours that the attacker would have after a pass, and the cells on
//! which the defender could disturb it.

use super::numbers::Numbers;
use crate::{
    patterns::{Cell, Class, MAX_PLY, Position, Threat, mix},
    search::{control::Meter, table::Table, vcf},
};

/// The longest threat that is looked for, in fours, unless the search must be thorough.
const USUAL_FOURS: u32 = 12;

/// A four or a five, with the way to go on after each block. With no block left, the game is won.
pub struct FourTree {
    pub cell: Cell,
    pub blocks: Vec<(Cell, FourTree)>,
}

pub struct FourSearch<'a, 'm> {
    pub position: &'a mut Position,
    pub meter: &'a mut Meter<'m>,
    /// Remembers where nothing was found.
    pub table: &'a Table<Numbers>,
    /// Try every four, so that finding nothing proves that there is nothing.
    pub thorough: bool,
}

impl FourSearch<'_, '_> {
    /// The opponent's shortest win by fours if the mover passed. The shorter it is, the fewer
    /// defences there are to try.
    pub fn threat(&mut self) -> Option<FourTree> {
        self.position.pass();
        let found = self.attack(
            if self.thorough {
                MAX_PLY as u32
            } else {
                USUAL_FOURS
            },
            Cell::NONE,
        );
        let shortest = found.map(|long| {
            (1..long.fours().min(USUAL_FOURS))
                .find_map(|fours| self.attack(fours, Cell::NONE))
                .unwrap_or(long)
        });
        self.position.undo();
        shortest
    }

    fn attack(&mut self, fours: u32, previous: Cell) -> Option<FourTree> {
        let us = self.position.to_move();
        if let Some(cell) = self.position.cells(us, Threat::Five).next() {
            return Some(FourTree {
                cell,
                blocks: Vec::new(),
            });
        }
        if fours == 0 || !self.position.has_fours(us) || self.meter.is_stopped() {
            return None;
        }
        if self.position.ply() + 2 > MAX_PLY {
            self.meter.give_up();
            return None;
        }
        // What the narrow search tries depends on the last four, so that is part of the position.
        let key = self.position.hash()
            ^ mix(if self.thorough {
                u64::MAX - 1
            } else {
                1 << 40 | u64::from(previous.0)
            });
        if self
            .table
            .get(key)
            .is_some_and(|searched| searched.plies >= fours)
        {
            return None;
        }
        let tries: Vec<Cell> = if self.position.has(!us, Threat::Five) {
            self.position
                .five_blocks()
                .iter()
                .copied()
                .filter(|&cell| self.position.threat(cell, us) >= Threat::Four)
                .collect()
        } else {
            let is_open = |cell| self.position.threat(cell, us) == Threat::OpenFour;
            let is_tried = |&cell: &Cell| {
                self.thorough || is_open(cell) || vcf::is_promising(self.position, cell, previous)
            };
            self.position.fours(us).filter(is_tried).collect()
        };
        let found = tries.iter().find_map(|&cell| self.play_four(fours, cell));
        if found.is_none() && !tries.is_empty() && !self.meter.is_stopped() {
            self.table.put(
                key,
                Numbers {
                    plies: fours,
                    ..Numbers::DISPROVED
                },
            );
        }
        found
    }

    fn play_four(&mut self, fours: u32, cell: Cell) -> Option<FourTree> {
        if !self.position.is_legal(cell) {
            return None;
        }
        self.position.make(cell);
        self.meter.count();
        let blocks = self.position.five_blocks();
        let answered = blocks.iter().map(|&block| {
            self.position.make(block);
            self.meter.count();
            let next = self.attack(fours - 1, cell);
            self.position.undo();
            next.map(|next| (block, next))
        });
        let blocks = answered.collect::<Option<_>>();
        self.position.undo();
        blocks.map(|blocks| FourTree { cell, blocks })
    }
}

impl FourTree {
    fn fours(&self) -> u32 {
        1 + self
            .blocks
            .iter()
            .map(|(_, next)| next.fours())
            .max()
            .unwrap_or(0)
    }

    pub fn plies(&self) -> u32 {
        2 * self.fours() + 1
    }

    /// Every cell on which a move now, other than a four, could stop this threat from being played
    /// out exactly as it stands. It may hold more.
    pub fn zone(&self, position: &mut Position) -> Vec<Cell> {
        let mut zone = Vec::new();
        position.pass();
        self.mark(position, &mut zone);
        position.undo();
        zone.sort_unstable();
        zone.dedup();
        zone
    }

    /// A defender's stone matters if it takes a cell of the line, makes a block into a four, or
    /// changes what is a foul. In caro it may also shut a five in.
    fn mark(&self, position: &mut Position, zone: &mut Vec<Cell>) {
        let attacker = position.to_move();
        zone.push(self.cell);
        position.foul_changers(self.cell, !attacker, zone);
        position.make(self.cell);
        let fives: Vec<Cell> = position.cells(attacker, Threat::Five).collect();
        for &five in &fives {
            if position.rule().is_caro() {
                position.for_gaps(five, attacker, Class::Five, |gap| zone.push(gap));
            }
            position.foul_changers(five, !attacker, zone);
        }
        for block in fives
            .into_iter()
            .chain(self.blocks.iter().map(|&(block, _)| block))
        {
            zone.push(block);
            position.four_makers(block, zone);
        }
        for (block, next) in &self.blocks {
            position.make(*block);
            next.mark(position, zone);
            position.undo();
        }
        position.undo();
    }
}
