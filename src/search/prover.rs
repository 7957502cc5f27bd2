//! Threat-space search: proves wins by consecutive threats with depth-first proof numbers.
//!
//! The attacker plays only fours and threes. The defender gets every move that is not proved to
//! lose at once, counter-fours included. Stones only accumulate, so there are no cycles.

use super::{
    control::Meter,
    table::{Entry, Table},
};
use crate::{
    patterns::{Cell, CellList, Class, MAX_PLY, Position, Threat},
    rules::Colour,
};

/// How far a position is from being proved a win for the attacker, and from being disproved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    proof: u32,
    disproof: u32,
    /// Once it is proved, the plies to the five.
    plies: u32,
}

const ENDLESS: u32 = (1 << 23) - 1;

impl Numbers {
    const DISPROVED: Self = Self { proof: ENDLESS, disproof: 0, plies: 0 };

    fn proved(plies: u32) -> Self {
        Self { proof: 0, disproof: ENDLESS, plies: plies.min(1023) }
    }

    /// The plies to the five, if the attacker is proved to win.
    pub fn win(self) -> Option<i32> {
        (self.proof == 0).then_some(self.plies as i32)
    }

    pub fn is_settled(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }

    /// The mover's number and the opponent's. The mover needs one child, the opponent all.
    fn for_mover(self, attacking: bool) -> (u32, u32) {
        if attacking { (self.proof, self.disproof) } else { (self.disproof, self.proof) }
    }
}

impl Entry for Numbers {
    fn pack(self) -> u64 {
        u64::from(self.proof) | u64::from(self.disproof) << 23 | u64::from(self.plies) << 46
    }

    fn unpack(bits: u64) -> Self {
        Self {
            proof: bits as u32 & ENDLESS,
            disproof: (bits >> 23) as u32 & ENDLESS,
            plies: (bits >> 46) as u32 & 1023,
        }
    }

    /// Proofs are kept longest, since the game may be following one.
    fn worth(self) -> i32 {
        match (self.proof, self.disproof) {
            (0, _) => 1024 + self.plies as i32,
            (_, 0) => 4,
            (proof, disproof) => (proof + disproof).min(512) as i32,
        }
    }
}

#[derive(Clone, Copy)]
struct Child {
    cell: Cell,
    numbers: Numbers,
}

pub struct Prover<'a> {
    position: &'a mut Position,
    table: &'a Table<Numbers>,
    meter: Meter<'a>,
    attacker: Colour,
    /// The children of every node on the current line.
    children: Vec<Child>,
    node_limit: u64,
}

impl<'a> Prover<'a> {
    /// Room for the children of a long line. A line that would need more is given up.
    const CHILDREN: usize = 1 << 14;
    pub const MEMORY: usize = Self::CHILDREN * size_of::<Child>();

    pub fn new(
        position: &'a mut Position,
        table: &'a Table<Numbers>,
        meter: Meter<'a>,
        attacker: Colour,
    ) -> Self {
        Self { position, table, meter, attacker, children: Vec::with_capacity(Self::CHILDREN), node_limit: 0 }
    }

    /// Works on the position after `cell`, or after a pass for [`Cell::NONE`], for about `nodes`
    /// nodes. The table keeps the work, so a later call carries on from it.
    pub fn after(&mut self, cell: Cell, nodes: u64) -> Numbers {
        self.node_limit = self.meter.nodes().saturating_add(nodes);
        self.play(cell);
        let known = self.table.get(self.key(self.position.hash())).filter(|numbers| numbers.is_settled());
        let numbers = known.unwrap_or_else(|| self.search(ENDLESS, ENDLESS));
        self.position.undo();
        numbers
    }

    /// The main line of the proof after `cell`, as far as the table still holds it.
    pub fn line_after(&mut self, cell: Cell) -> Vec<Cell> {
        let (ply, mut line) = (self.position.ply(), Vec::new());
        self.position.make(cell);
        while self.expand().is_none() {
            let proved = self.children.drain(..).filter(|child| child.numbers.proof == 0);
            let next = match self.position.to_move() == self.attacker {
                true => proved.min_by_key(|child| child.numbers.plies),
                false => proved.max_by_key(|child| child.numbers.plies),
            };
            let Some(next) = next else { break };
            line.push(next.cell);
            self.position.make(next.cell);
        }
        self.children.clear();
        (ply..self.position.ply()).for_each(|_| self.position.undo());
        line
    }

    fn play(&mut self, cell: Cell) {
        if cell == Cell::NONE {
            self.position.pass()
        } else {
            self.position.make(cell)
        }
        self.meter.count();
    }

    fn key(&self, hash: u64) -> u64 {
        if self.attacker == Colour::Black { hash } else { !hash }
    }

    /// Searches until the mover's number reaches `own_limit`, or the opponent's `other_limit`.
    fn search(&mut self, own_limit: u32, other_limit: u32) -> Numbers {
        let (start, attacking) = (self.children.len(), self.position.to_move() == self.attacker);
        let numbers = self.expand().unwrap_or_else(|| {
            loop {
                let (numbers, best, second) = combine(&self.children[start..], attacking);
                let (own, other) = numbers.for_mover(attacking);
                let spent = self.meter.is_stopped() || self.meter.nodes() >= self.node_limit;
                if numbers.is_settled() || own >= own_limit || other >= other_limit || spent {
                    break numbers;
                }
                let child = self.children[start + best];
                // Staying with a child a little past its rival saves switching back and forth.
                let child_other_limit = own_limit.min(second + second / 4 + 1);
                let child_own_limit = other_limit - other + child.numbers.for_mover(attacking).1;
                self.play(child.cell);
                self.children[start + best].numbers = self.search(child_own_limit, child_other_limit);
                self.position.undo();
            }
        });
        self.children.truncate(start);
        self.table.put(self.key(self.position.hash()), numbers);
        numbers
    }

    /// Settles the position outright, or pushes its children.
    fn expand(&mut self) -> Option<Numbers> {
        let (us, start) = (self.position.to_move(), self.children.len());
        let attacking = us == self.attacker;
        if let Some(win) = self.position.quick_win() {
            return Some(if attacking { Numbers::proved(win.plies as u32) } else { Numbers::DISPROVED });
        }
        if self.position.ply() >= MAX_PLY {
            return Some(Numbers::DISPROVED);
        }
        let facing_five = self.position.has(!us, Threat::Five);
        let listed = match (facing_five, attacking) {
            (true, _) => {
                let blocks = self.position.five_blocks();
                self.push(|_| blocks.iter().copied().collect::<Moves>())
            }
            (false, true) => self.push(attacks),
            (false, false) => match self.position.defences().filter(|defences| defences.complete) {
                Some(defences) => self.push(|position| defences.moves(position).collect()),
                None => false,
            },
        };
        if !listed {
            return Some(Numbers::DISPROVED);
        }
        let open_four = self.position.has(!us, Threat::OpenFour);
        let lost_in = if facing_five {
            2
        } else if open_four {
            4
        } else {
            6
        };
        (self.children.len() == start)
            .then(|| if attacking { Numbers::DISPROVED } else { Numbers::proved(lost_in) })
    }

    /// Pushes the legal ones of some moves, and says whether there was room for them all.
    fn push(&mut self, moves: impl FnOnce(&Position) -> Moves) -> bool {
        let moves = moves(self.position);
        if moves.overflowed || self.children.len() + moves.cells.len() > Self::CHILDREN {
            return false;
        }
        let us = self.position.to_move();
        moves.cells.iter().for_each(|&cell| self.table.prefetch(self.key(self.position.hash_after(cell))));
        for &cell in moves.cells.iter() {
            if self.position.is_legal(cell) {
                let known = self.table.get(self.key(self.position.hash_after(cell)));
                let numbers = known.unwrap_or_else(|| first_guess(self.position, cell, us == self.attacker));
                self.children.push(Child { cell, numbers });
            }
        }
        true
    }
}

/// The moves of one node. A node with more than fit is given up, which can only lose a proof.
struct Moves {
    cells: CellList,
    overflowed: bool,
}

impl FromIterator<Cell> for Moves {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut moves = Self { cells: CellList::new(), overflowed: false };
        cells.into_iter().for_each(|cell| match moves.cells.len() < CellList::CAPACITY {
            true => moves.cells.push(cell),
            false => moves.overflowed = true,
        });
        moves
    }
}

/// The mover's fours, and those threes that do not leave the opponent an open four.
pub fn attacking_moves(position: &Position) -> impl Iterator<Item = Cell> + '_ {
    let us = position.to_move();
    let defences = position.has(!us, Threat::OpenFour).then(|| position.defences()).flatten();
    let threes = position.cells(us, Threat::DoubleThree).chain(position.cells(us, Threat::Three));
    position
        .fours(us)
        .chain(threes.filter(move |cell| defences.as_ref().is_none_or(|only| only.cells.contains(cell))))
}

fn attacks(position: &Position) -> Moves {
    attacking_moves(position).take(CellList::CAPACITY).collect()
}

/// The numbers of a move not yet tried. Attacks that build on several lines come first.
fn first_guess(position: &Position, cell: Cell, attacking: bool) -> Numbers {
    let classes = position.spot(cell).classes[position.to_move().index()];
    let lines = classes.count_at_least(Class::OpenTwo) + classes.count_at_least(Class::ClosedThree);
    let proof = if attacking { [8, 8, 8, 4, 2, 1, 1, 1, 1][lines] } else { 1 };
    Numbers { proof, disproof: 1, plies: 0 }
}

/// A node's numbers from its children's, with the child to try next and the mover's number for the runner-up.
fn combine(children: &[Child], attacking: bool) -> (Numbers, usize, u32) {
    let (mut best, mut own, mut second, mut largest, mut open) = (0, ENDLESS, ENDLESS, 0, 0);
    for (i, child) in children.iter().enumerate() {
        let (child_own, child_other) = child.numbers.for_mover(attacking);
        if child_own < own {
            (best, second, own) = (i, own, child_own);
        } else {
            second = second.min(child_own);
        }
        largest = largest.max(child_other);
        open += u32::from(child_other > 0);
    }
    // The largest plus one for each other child, rather than the sum, which would count the
    // many transpositions again and again.
    let other = if own == 0 { ENDLESS } else { (largest + open.saturating_sub(1)).min(ENDLESS - 1) };
    let (proof, disproof) = if attacking { (own, other) } else { (other, own) };
    let numbers = if proof == 0 {
        let plies =
            children.iter().filter(|child| child.numbers.proof == 0).map(|child| child.numbers.plies + 1);
        Numbers::proved(if attacking { plies.min() } else { plies.max() }.unwrap_or(0))
    } else if disproof == 0 {
        Numbers::DISPROVED
    } else {
        Numbers { proof, disproof, plies: 0 }
    };
    (numbers, best, second)
}
