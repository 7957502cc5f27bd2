//! Threat-space search: proves wins by consecutive threats, with depth-first proof numbers.
//!
//! Attacks may be pruned; defences never are. The defender gets every move that is not proved to
//! lose to the threat, counter-fours included. Stones only accumulate, so there are no cycles.

mod extract;
mod numbers;
mod parallel;
mod params;
pub mod scout;
mod threat;
pub mod vcf;

pub use numbers::{Child, ProofNumbers};
use numbers::{INFINITY, Selection, combine, threshold};
pub use parallel::{Need, ProofJob, SharedJob};
pub use threat::FourTree;
use threat::ThreatSearch;

use crate::{
    eval::{Evaluator, RATING_PER_LOGIT, Rated},
    patterns::{Cell, Class, MAX_PLY, Position, QuickWin, Threat, mix},
    prover::params::*,
    rules::Colour,
    support::{control::NodeCounter, table::HashTable},
};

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

impl Reach {
    /// From the narrowest to the widest.
    pub const ALL: [Self; 4] = [Self::Fours, Self::Threes, Self::Builders, Self::All];
}

/// What a first look at a position finds.
pub enum Expansion {
    /// It needs no work.
    Settled(ProofNumbers),
    /// The moves to work on.
    Open(Vec<Child>),
}

pub struct Prover<'a> {
    position: &'a mut Position,
    /// It rates a whole list at a call, so a dynamic one costs nothing that shows.
    evaluator: &'a mut dyn Evaluator,
    table: &'a HashTable<ProofNumbers>,
    counter: NodeCounter<'a>,
    attacker: Colour,
    reach: Reach,
    /// The children of every node on the current line.
    children: Vec<Child>,
    /// The moves being rated.
    rated: Vec<Rated>,
    node_limit: u64,
}

/// Room for the children of a long line. A line that would need more is given up.
const CHILDREN: usize = 1 << 14;
pub const MEMORY: usize = CHILDREN * size_of::<Child>();

impl<'a> Prover<'a> {
    pub fn new(
        position: &'a mut Position,
        evaluator: &'a mut dyn Evaluator,
        table: &'a HashTable<ProofNumbers>,
        counter: NodeCounter<'a>,
        attacker: Colour,
        reach: Reach,
    ) -> Self {
        Self {
            position,
            evaluator,
            table,
            rated: Vec::new(),
            counter,
            attacker,
            reach,
            children: Vec::with_capacity(CHILDREN),
            node_limit: u64::MAX,
        }
    }

    pub fn expand_root(&mut self) -> Expansion {
        match self.expand() {
            Some(numbers) => Expansion::Settled(numbers),
            None => Expansion::Open(self.children.drain(..).collect()),
        }
    }

    /// Whether the attacker is proved to win within about `nodes`.
    pub fn wins_within(&mut self, nodes: u64) -> bool {
        self.node_limit = self.counter.nodes().saturating_add(nodes);
        self.search(INFINITY, INFINITY).win().is_some()
    }

    /// Works on the position after `cell`, or after a pass for [`Cell::NONE`], until its proof
    /// number reaches `limit` or about `nodes` are spent. A later call carries on from the table.
    fn after(&mut self, cell: Cell, limit: u32, nodes: u64) -> ProofNumbers {
        self.node_limit = self.counter.nodes().saturating_add(nodes);
        self.play(cell);
        let known = self
            .table
            .get(self.key(self.position.hash()))
            .filter(|numbers| numbers.is_settled());
        let (own, other) = if self.is_attacking() {
            (limit, INFINITY)
        } else {
            (INFINITY, limit)
        };
        let numbers = known.unwrap_or_else(|| self.search(own, other));
        self.position.undo();
        numbers
    }

    fn is_attacking(&self) -> bool {
        self.position.to_move() == self.attacker
    }

    fn play(&mut self, cell: Cell) {
        if cell == Cell::NONE {
            self.position.pass()
        } else {
            self.position.make(cell)
        }
        self.counter.count();
    }

    fn key(&self, hash: u64) -> u64 {
        hash ^ mix(2 * self.reach as u64 + self.attacker as u64)
    }

    /// Searches until the mover's number reaches `own_limit`, or the opponent's `other_limit`.
    fn search(&mut self, own_limit: u32, other_limit: u32) -> ProofNumbers {
        let start = self.children.len();
        let numbers = self
            .expand()
            .unwrap_or_else(|| self.work(start, own_limit, other_limit));
        self.children.truncate(start);
        // A stopped search for fours finds nothing, which must not be taken for a disproof.
        if self.counter.is_stopped() && numbers.proof != 0 {
            return ProofNumbers::open(1, 1);
        }
        self.table.put(self.key(self.position.hash()), numbers);
        numbers
    }

    /// Keeps going down the most promising of the children from `start` on.
    fn work(&mut self, start: usize, own_limit: u32, other_limit: u32) -> ProofNumbers {
        let attacking = self.is_attacking();
        loop {
            let Selection {
                numbers,
                best,
                runner_up,
            } = combine(&self.children[start..], attacking);
            let (own, other) = numbers.for_mover(attacking);
            let spent = self.counter.is_stopped() || self.counter.nodes() >= self.node_limit;
            if numbers.is_settled() || own >= own_limit || other >= other_limit || spent {
                return numbers;
            }
            let child = self.children[start + best];
            let child_own_limit = other_limit - other + child.numbers.for_mover(attacking).1;
            self.play(child.cell);
            self.children[start + best].numbers =
                self.search(child_own_limit, own_limit.min(threshold(runner_up)));
            self.position.undo();
        }
    }

    /// A win for the side to move that takes next to no search.
    fn easy_win(&mut self, fours: i32) -> Option<QuickWin> {
        let position = &mut *self.position;
        let by_fours = self.reach == Reach::Fours;
        let us = position.to_move();
        match position.quick_win() {
            Some(win) => {
                Some(win).filter(|win| !by_fours || position.threat(win.cell, us) >= Threat::Four)
            }
            None if by_fours || position.has(!us, Threat::Five) => None,
            None => vcf::find_promising(position, &mut self.counter, fours),
        }
    }

    /// Settles the position outright, or pushes its children.
    fn expand(&mut self) -> Option<ProofNumbers> {
        let attacking = self.is_attacking();
        let start = self.children.len();
        if let Some(win) = self.easy_win(QUICK_FOURS) {
            return Some(if attacking {
                ProofNumbers::proved(win.plies as u32)
            } else {
                ProofNumbers::DISPROVED
            });
        }
        let position = &*self.position;
        if position.is_full() {
            return Some(ProofNumbers::DISPROVED);
        }
        if position.ply() + 2 > MAX_PLY || start + position.empty_count() > CHILDREN {
            self.counter.give_up();
            return Some(ProofNumbers::DISPROVED);
        }
        if position.has(!position.to_move(), Threat::Five) {
            let blocks = self.position.five_blocks();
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
                    ProofNumbers::DISPROVED
                } else {
                    ProofNumbers::proved(2)
                }
            });
        }
        if attacking {
            self.push_attacks();
            return (self.children.len() == start).then_some(ProofNumbers::DISPROVED);
        }
        match self.push_defences() {
            None => Some(ProofNumbers::DISPROVED),
            Some(plies) => (self.children.len() == start).then(|| ProofNumbers::proved(plies)),
        }
    }

    fn push_attacks(&mut self) {
        let us = self.attacker;
        let reach = self.reach;
        if reach == Reach::Builders {
            self.position.mark_candidates();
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
        let position = &*self.position;
        let us = !self.attacker;
        if let Some(defences) = position.defences().filter(|defences| defences.complete) {
            let plies = position.plies_if_ignored() as u32;
            self.push(|position, push| defences.moves(position).for_each(push));
            return Some(plies);
        }
        if self.reach < Reach::Builders {
            return None;
        }
        let threat = self.quiet_threat()?;
        let zone = threat.zone(self.position);
        self.push(|position, push| {
            zone.into_iter()
                .filter(|&cell| position.threat(cell, us) < Threat::Four)
                .chain(position.fours(us))
                .for_each(push);
        });
        Some(threat.plies() + 1)
    }

    /// The win by fours that the attacker would have if the defender passed.
    fn quiet_threat(&mut self) -> Option<FourTree> {
        let search = ThreatSearch {
            table: self.table,
            thorough: self.reach == Reach::All,
        };
        search.find(self.position, &mut self.counter)
    }

    /// Pushes the legal ones of the moves that `list` gives. One not yet in the table starts with
    /// numbers from its rating, so that likely moves are tried first.
    fn push(&mut self, list: impl FnOnce(&Position, &mut dyn FnMut(Cell))) {
        let attacking = self.is_attacking();
        let salt = self.key(0);
        let Self {
            reach,
            position,
            evaluator,
            table,
            rated,
            children,
            ..
        } = self;
        rated.clear();
        list(position, &mut |cell| {
            table.prefetch(position.hash_after(cell) ^ salt);
            rated.push(Rated::new(cell, 0));
        });
        if rated.len() > 1 {
            match reach {
                Reach::Fours => rate_fours(position, rated),
                _ => evaluator.rate(position, rated),
            }
        }
        let best = rated.iter().max().map_or(0, |best| best.rating());
        for rated in rated.iter() {
            let cell = rated.cell();
            let gap = (best - rated.rating()) as u32;
            if position.is_legal(cell) {
                let guess =
                    first_numbers(position.threat(cell, position.to_move()), gap, attacking);
                let numbers = table.get(position.hash_after(cell) ^ salt).unwrap_or(guess);
                children.push(Child { cell, numbers });
            }
        }
    }
}

/// Rates fours by the twos and threes that they also make. The evaluator is slower at this, and
/// worse, since it is never taught a position that has a win by fours.
fn rate_fours(position: &Position, fours: &mut [Rated]) {
    for four in fours {
        let classes = position.spot(four.cell()).classes[position.to_move().index()];
        let steps =
            classes.count_at_least(Class::ClosedTwo) + classes.count_at_least(Class::ClosedThree);
        *four = Rated::new(four.cell(), FOUR_RATING_PER_STEP * steps as i32);
    }
}

/// A guess at the numbers after a move that makes `threat` and is rated `gap` below the best.
fn first_numbers(threat: Threat, gap: u32, attacking: bool) -> ProofNumbers {
    let by_gap = |per_logit: u32| per_logit * gap / RATING_PER_LOGIT as u32;
    if !attacking {
        return ProofNumbers::open(1, 1 + by_gap(DEFENCE_PER_LOGIT));
    }
    let proof = match threat {
        Threat::Quiet | Threat::Foul => QUIET_PROOF,
        Threat::Three | Threat::DoubleThree => THREE_PROOF,
        _ => FOUR_PROOF,
    };
    ProofNumbers::open(proof + by_gap(ATTACK_PER_LOGIT), 1)
}

/// Whether a move adds enough to the mover's lines that it could well threaten something.
fn builds(position: &Position, cell: Cell) -> bool {
    position.spot(cell).classes[position.to_move().index()].count_at_least(Class::ClosedTwo) > 0
}
