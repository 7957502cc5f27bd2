//! Threat-space search: proves wins by consecutive threats, with depth-first proof numbers.
//!
//! Attacks may be pruned; defences never are. The defender gets every move that is not proved to
//! lose to the threat, counter-fours included. Stones only accumulate, so there are no cycles.

mod extract;
mod numbers;
mod parallel;
mod threat;

pub use numbers::{Child, Numbers};
use numbers::{ENDLESS, combine, patience};
pub use parallel::{Job, Need};
use threat::FourSearch;

use super::{alphabeta::Worker, control::Meter, table::Table, vcf};
use crate::{
    eval::{Evaluator, RATING_PER_LOGIT},
    patterns::{Cell, Class, MAX_PLY, Position, QuickWin, Threat, mix},
    rules::Colour,
};

/// How many fours the quick search tries at each node before the proof numbers take over.
const QUICK_FOURS: i32 = 8;
/// The first proof number of a three, a quiet move and a four. A four is cheap to try, but most
/// only use themselves up.
const FIRST_PROOF: [u32; 3] = [1, 2, 3];
/// What each logit that a move is rated below the best adds: to an attack's proof number, and to a
/// defence's disproof number.
const ATTACK_PER_LOGIT: u32 = 2;
const DEFENCE_PER_LOGIT: u32 = 1;

/// Which moves the attacker may try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Every four. A disproof shows that there is no win by fours (VCF).
    Fours,
    /// Threes as well. This is what the engine uses in play.
    Threes,
    /// Also the quiet moves that build on a line and threaten a simple win by fours.
    Builders,
    /// Every move that threatens any win by fours. A disproof shows that there is no win by threats (VCT).
    All,
}

pub struct Prover<'a, E> {
    worker: &'a mut Worker<E>,
    table: &'a Table<Numbers>,
    meter: Meter<'a>,
    attacker: Colour,
    reach: Reach,
    /// The children of every node on the current line.
    children: Vec<Child>,
    node_limit: u64,
}

/// Room for the children of a long line. A line that would need more is given up.
const CHILDREN: usize = 1 << 14;
pub const MEMORY: usize = CHILDREN * size_of::<Child>();

impl<'a, E: Evaluator> Prover<'a, E> {
    pub fn new(
        worker: &'a mut Worker<E>,
        table: &'a Table<Numbers>,
        meter: Meter<'a>,
        attacker: Colour,
        reach: Reach,
    ) -> Self {
        Self {
            worker,
            table,
            meter,
            attacker,
            reach,
            children: Vec::with_capacity(CHILDREN),
            node_limit: u64::MAX,
        }
    }

    /// The moves to work on from the current position, or its numbers if it needs no work.
    pub fn first_moves(&mut self) -> Result<Vec<Child>, Numbers> {
        self.expand()
            .map_or_else(|| Ok(self.children.drain(..).collect()), Err)
    }

    /// Works on the position after `cell`, or after a pass for [`Cell::NONE`], until its proof
    /// number reaches `limit` or about `nodes` are spent. A later call carries on from the table.
    fn after(&mut self, cell: Cell, limit: u32, nodes: u64) -> Numbers {
        self.node_limit = self.meter.nodes().saturating_add(nodes);
        self.play(cell);
        let known = self
            .table
            .get(self.key(self.worker.position.hash()))
            .filter(|numbers| numbers.is_settled());
        let (own, other) = if self.is_attacking() {
            (limit, ENDLESS)
        } else {
            (ENDLESS, limit)
        };
        let numbers = known.unwrap_or_else(|| self.search(own, other));
        self.worker.position.undo();
        numbers
    }

    fn is_attacking(&self) -> bool {
        self.worker.position.to_move() == self.attacker
    }

    fn play(&mut self, cell: Cell) {
        if cell == Cell::NONE {
            self.worker.position.pass()
        } else {
            self.worker.position.make(cell)
        }
        self.meter.count();
    }

    fn key(&self, hash: u64) -> u64 {
        hash ^ mix(2 * self.reach as u64 + self.attacker as u64)
    }

    /// Searches until the mover's number reaches `own_limit`, or the opponent's `other_limit`.
    fn search(&mut self, own_limit: u32, other_limit: u32) -> Numbers {
        let start = self.children.len();
        let numbers = self
            .expand()
            .unwrap_or_else(|| self.work(start, own_limit, other_limit));
        self.children.truncate(start);
        // A stopped search for fours finds nothing, which must not be taken for a disproof.
        if self.meter.is_stopped() && numbers.proof != 0 {
            return Numbers::open(1, 1);
        }
        self.table
            .put(self.key(self.worker.position.hash()), numbers);
        numbers
    }

    /// Keeps going down the most promising of the children from `start` on.
    fn work(&mut self, start: usize, own_limit: u32, other_limit: u32) -> Numbers {
        let attacking = self.is_attacking();
        loop {
            let (numbers, best, rival) = combine(&self.children[start..], attacking);
            let (own, other) = numbers.for_mover(attacking);
            let spent = self.meter.is_stopped() || self.meter.nodes() >= self.node_limit;
            if numbers.is_settled() || own >= own_limit || other >= other_limit || spent {
                return numbers;
            }
            let child = self.children[start + best];
            let child_own_limit = other_limit - other + child.numbers.for_mover(attacking).1;
            self.play(child.cell);
            self.children[start + best].numbers =
                self.search(child_own_limit, own_limit.min(patience(rival)));
            self.worker.position.undo();
        }
    }

    /// A win for the side to move that takes next to no search.
    fn easy_win(&mut self, fours: i32) -> Option<QuickWin> {
        let (position, by_fours) = (&mut self.worker.position, self.reach == Reach::Fours);
        let us = position.to_move();
        match position.quick_win() {
            Some(win) => {
                Some(win).filter(|win| !by_fours || position.threat(win.cell, us) >= Threat::Four)
            }
            None if by_fours || position.has(!us, Threat::Five) => None,
            None => vcf::find(position, &mut self.meter, fours),
        }
    }

    /// Settles the position outright, or pushes its children.
    fn expand(&mut self) -> Option<Numbers> {
        let (attacking, start) = (self.is_attacking(), self.children.len());
        if let Some(win) = self.easy_win(QUICK_FOURS) {
            return Some(if attacking {
                Numbers::proved(win.plies as u32)
            } else {
                Numbers::DISPROVED
            });
        }
        let position = &self.worker.position;
        if position.is_full() {
            return Some(Numbers::DISPROVED);
        }
        if position.ply() + 2 > MAX_PLY || start + position.empty_count() > CHILDREN {
            self.meter.give_up();
            return Some(Numbers::DISPROVED);
        }
        if position.has(!position.to_move(), Threat::Five) {
            let blocks = self.worker.position.five_blocks();
            let is_four = |position: &Position, cell| {
                position.threat(cell, position.to_move()) >= Threat::Four
            };
            let any_block = !attacking || self.reach > Reach::Fours;
            self.push(|position, push| {
                blocks
                    .iter()
                    .copied()
                    .filter(|&cell| any_block || is_four(position, cell))
                    .for_each(push)
            });
            return (self.children.len() == start).then(|| {
                if attacking {
                    Numbers::DISPROVED
                } else {
                    Numbers::proved(2)
                }
            });
        }
        if attacking {
            self.push_attacks();
            return (self.children.len() == start).then_some(Numbers::DISPROVED);
        }
        match self.push_defences() {
            None => Some(Numbers::DISPROVED),
            Some(plies) => (self.children.len() == start).then(|| Numbers::proved(plies)),
        }
    }

    fn push_attacks(&mut self) {
        let (us, reach) = (self.attacker, self.reach);
        if reach == Reach::Builders {
            self.worker.position.mark_candidates();
        }
        self.push(|position, push| {
            let is_tried = |&cell: &Cell| match reach {
                Reach::Fours => position.threat(cell, us) >= Threat::Four,
                Reach::Threes => position.threat(cell, us) >= Threat::Three,
                Reach::Builders => builds(position, cell),
                Reach::All => true,
            };
            let threes = || {
                position
                    .cells(us, Threat::DoubleThree)
                    .chain(position.cells(us, Threat::Three))
            };
            match (
                reach,
                position.defences().filter(|defences| defences.complete),
            ) {
                (Reach::Fours, _) => position.fours(us).for_each(push),
                (_, Some(defences)) => defences.moves(position).filter(is_tried).for_each(push),
                (Reach::Threes, None) => position.fours(us).chain(threes()).for_each(push),
                (Reach::Builders, None) => position.candidates().filter(is_tried).for_each(push),
                (Reach::All, None) => position.empty_cells().for_each(push),
            }
        });
    }

    /// Returns the plies in which every other move loses, or nothing if there is no threat.
    fn push_defences(&mut self) -> Option<u32> {
        let (position, us) = (&self.worker.position, !self.attacker);
        if let Some(defences) = position.defences().filter(|defences| defences.complete) {
            let plies = position.plies_if_ignored() as u32;
            self.push(|position, push| defences.moves(position).for_each(push));
            return Some(plies);
        }
        if self.reach < Reach::Builders {
            return None;
        }
        let threat = self.four_search().threat()?;
        let zone = threat.zone(&mut self.worker.position);
        self.push(|position, push| {
            zone.into_iter()
                .filter(|&cell| position.threat(cell, us) < Threat::Four)
                .chain(position.fours(us))
                .for_each(push);
        });
        Some(threat.plies() + 1)
    }

    fn four_search(&mut self) -> FourSearch<'_, 'a> {
        let thorough = self.reach == Reach::All;
        FourSearch {
            position: &mut self.worker.position,
            meter: &mut self.meter,
            table: self.table,
            thorough,
        }
    }

    /// Pushes the legal ones of the moves that `list` gives. One not yet in the table starts with
    /// numbers from the evaluator's ratings, so that likely moves are tried first.
    fn push(&mut self, list: impl FnOnce(&Position, &mut dyn FnMut(Cell))) {
        let (mark, attacking, salt) = (self.worker.moves.mark(), self.is_attacking(), self.key(0));
        let Worker {
            position,
            evaluator,
            moves,
            ..
        } = &mut *self.worker;
        list(position, &mut |cell| {
            self.table.prefetch(position.hash_after(cell) ^ salt);
            moves.push(cell);
        });
        let rated = moves.since(mark);
        if rated.len() > 1 {
            evaluator.rate(position, rated, |_| 0);
        }
        let best = rated.iter().max().map_or(0, |best| best.rating());
        for rated in rated.iter() {
            let (cell, gap) = (rated.cell(), (best - rated.rating()) as u32);
            if position.is_legal(cell) {
                let per = |weight: u32| weight * gap / RATING_PER_LOGIT as u32;
                let guess = match position.threat(cell, position.to_move()) {
                    _ if !attacking => Numbers::open(1, 1 + per(DEFENCE_PER_LOGIT)),
                    threat if threat >= Threat::Four => {
                        Numbers::open(FIRST_PROOF[2] + per(ATTACK_PER_LOGIT), 1)
                    }
                    threat if threat >= Threat::Three => {
                        Numbers::open(FIRST_PROOF[0] + per(ATTACK_PER_LOGIT), 1)
                    }
                    _ => Numbers::open(FIRST_PROOF[1] + per(ATTACK_PER_LOGIT), 1),
                };
                self.children.push(Child {
                    cell,
                    numbers: self
                        .table
                        .get(position.hash_after(cell) ^ salt)
                        .unwrap_or(guess),
                });
            }
        }
        moves.release(mark);
    }
}

/// Whether a move adds enough to the mover's lines that it could well threaten something.
fn builds(position: &Position, cell: Cell) -> bool {
    position.spot(cell).classes[position.to_move().index()].count_at_least(Class::ClosedTwo) > 0
}
