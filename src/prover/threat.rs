//! Quiet threats: the win by fours that the attacker would have after a pass, and the cells on
//! which the defender could disturb it.

use super::numbers::ProofNumbers;
use crate::{
    patterns::{Cell, Class, MAX_PLY, Position, Threat, mix},
    prover::{
        params::THREAT_FOURS,
        vcf,
        vcf::{Mode, Vcf},
    },
    support::{control::NodeCounter, table::HashTable},
};

/// A four or a five, with the way to go on after each block. With no block left, the game is won.
pub struct FourTree {
    pub cell: Cell,
    pub blocks: Vec<(Cell, FourTree)>,
}

/// The search for fours that keeps the whole tree of a win.
pub struct ThreatSearch<'a> {
    /// Remembers where nothing was found.
    pub table: &'a HashTable<ProofNumbers>,
    /// Try every four, so that finding nothing proves that there is nothing.
    pub thorough: bool,
}

impl ThreatSearch<'_> {
    /// The opponent's shortest win by fours if the mover passed. The shorter it is, the fewer
    /// defences there are to try.
    pub fn find(self, position: &mut Position, counter: &mut NodeCounter) -> Option<FourTree> {
        let most = if self.thorough {
            MAX_PLY as i32
        } else {
            THREAT_FOURS
        };
        position.pass();
        let mut search = Vcf {
            position,
            counter,
            mode: self,
        };
        let shortest = search.attack(most, Cell::NONE).map(|long| {
            (1..long.fours().min(THREAT_FOURS))
                .find_map(|fours| search.attack(fours, Cell::NONE))
                .unwrap_or(long)
        });
        position.undo();
        shortest
    }

    /// What the narrow search tries depends on the last four, so that is part of the position.
    fn key(&self, position: &Position, previous: Cell) -> u64 {
        position.hash()
            ^ mix(if self.thorough {
                u64::MAX - 1
            } else {
                1 << 40 | u64::from(previous.0)
            })
    }
}

impl Mode for ThreatSearch<'_> {
    type Win = FourTree;
    type Fours = Vec<Cell>;

    fn immediate_win(&self, position: &Position) -> Option<FourTree> {
        position
            .cells(position.to_move(), Threat::Five)
            .next()
            .map(Self::four)
    }

    fn four(cell: Cell) -> FourTree {
        FourTree {
            cell,
            blocks: Vec::new(),
        }
    }

    fn add_block(win: &mut FourTree, block: Cell, next: FourTree) {
        win.blocks.push((block, next));
    }

    fn is_tried(&self, position: &Position, cell: Cell, previous: Cell) -> bool {
        self.thorough
            || position.threat(cell, position.to_move()) == Threat::OpenFour
            || vcf::is_promising(position, cell, previous)
    }

    fn has_failed(&self, position: &Position, previous: Cell, fours: i32) -> bool {
        self.table
            .get(self.key(position, previous))
            .is_some_and(|searched| searched.plies >= fours as u32)
    }

    /// A disproof has no length, so its `plies` hold the fours that were allowed.
    fn note_failure(&self, position: &Position, previous: Cell, fours: i32) {
        self.table.put(
            self.key(position, previous),
            ProofNumbers {
                plies: fours as u32,
                ..ProofNumbers::DISPROVED
            },
        );
    }

    fn note_too_long(&self, counter: &NodeCounter) {
        counter.give_up();
    }
}

impl FourTree {
    fn fours(&self) -> i32 {
        1 + self
            .blocks
            .iter()
            .map(|(_, next)| next.fours())
            .max()
            .unwrap_or(0)
    }

    pub fn plies(&self) -> u32 {
        2 * self.fours() as u32 + 1
    }

    /// Every cell on which a move now, other than a four, could stop this threat from being played
    /// out exactly as it stands. It may hold more.
    pub fn zone(&self, position: &mut Position) -> Vec<Cell> {
        if position.threat(self.cell, !position.to_move()) == Threat::OpenFour {
            return position.spoilers_of_open_four(self.cell).to_vec();
        }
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
