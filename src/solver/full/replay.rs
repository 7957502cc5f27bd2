//! Tries a strategy of threats in a position that it was not made for. That is far quicker than a
//! search, and most replies to a quiet move fall to one of a few strategies.

use std::collections::HashSet;

use crate::{
    patterns::{Cell, Class, MAX_PLY, Position, Threat},
    proof::{Step, StepId, Steps},
    prover::FourTree,
    rules::Colour,
    support::control::NodeCounter,
};

pub struct Replay<'a, 'c> {
    position: &'a mut Position,
    counter: &'a mut NodeCounter<'c>,
    steps: &'a Steps,
    seen: HashSet<(u64, StepId)>,
    /// The cells on which one more stone of the defender's could matter, if they are wanted.
    zone: Option<Vec<bool>>,
}

impl<'a, 'c> Replay<'a, 'c> {
    pub fn new(
        position: &'a mut Position,
        counter: &'a mut NodeCounter<'c>,
        steps: &'a Steps,
    ) -> Self {
        Self {
            position,
            counter,
            steps,
            seen: HashSet::new(),
            zone: None,
        }
    }

    /// Whether the step, exactly as it stands, wins for the side to move.
    pub fn wins(mut self, id: StepId) -> bool {
        self.attack(id)
    }

    /// If the step wins after a pass: for each cell, whether a stone there might do better. Such a
    /// stone must take a cell of the attacker's, or help to make a four. So it stands where the
    /// defender, at some time, could have three in a row of five. In caro it may also shut a five.
    /// Play that turns on a foul has no zone, for the reasons in `proof/zone.rs`.
    pub fn zone(mut self, id: StepId) -> Option<Vec<bool>> {
        let position = &*self.position;
        let defender = self.position.to_move();
        let mut zone = vec![false; position.geometry().size().area()];
        for cell in position.empty_cells() {
            zone[cell.index()] = makes_three(position, cell, defender);
        }
        self.zone = Some(zone);
        self.position.pass();
        let wins = self.attack(id);
        self.position.undo();
        self.zone.filter(|_| wins)
    }

    fn attack(&mut self, id: StepId) -> bool {
        let Some(cell) = self.move_of(id) else {
            return false;
        };
        if self.ends_it(cell) {
            return true;
        }
        self.play(cell);
        let wins = self.defences(id).is_some_and(|replies| {
            let step = self.steps.get(id);
            (replies.into_iter()).all(|reply| self.after(step, reply, Self::attack) == Some(true))
        });
        self.position.undo();
        wins
    }

    /// The replies to a step's move that must be played out, unless it has already failed.
    fn defences(&mut self, id: StepId) -> Option<Vec<Cell>> {
        let step = self.steps.get(id);
        let defender = self.position.to_move();
        if self.position.has(defender, Threat::Five) || self.position.is_full() {
            return None;
        }
        if self.position.has(!defender, Threat::Five) {
            return Some(self.blocks());
        }
        if !self.seen.insert((self.position.hash(), id)) {
            return Some(Vec::new());
        }
        let mut replies = match step.otherwise {
            Some(threat) => {
                self.position.pass();
                let threat = self.four_tree(threat);
                self.position.undo();
                threat?.zone(self.position)
            }
            None => self.position.empty_cells().collect(),
        };
        let position = &mut *self.position;
        let listed = step.replies.iter().map(|it| position.geometry().cell(it.0));
        replies.extend(position.fours(defender).chain(listed));
        replies.sort_unstable();
        replies.dedup();
        replies.retain(|&cell| position.is_empty(cell));
        let with_fouls = replies.len();
        replies.retain(|&cell| position.is_legal(cell));
        self.zone.take_if(|_| replies.len() < with_fouls);
        Some(replies)
    }

    /// The step as a win by fours, if it is one.
    fn four_tree(&mut self, id: StepId) -> Option<FourTree> {
        let cell = self.move_of(id)?;
        let attacker = self.position.to_move();
        let mut blocks = Some(Vec::new());
        if !self.ends_it(cell) {
            self.play(cell);
            let is_four = self.position.has(attacker, Threat::Five)
                && !self.position.has(!attacker, Threat::Five);
            let step = self.steps.get(id);
            blocks = is_four.then(|| self.blocks()).and_then(|blocks| {
                let go_on = |block| Some((block, self.after(step, block, Self::four_tree)??));
                blocks.into_iter().map(go_on).collect()
            });
            self.position.undo();
        }
        blocks.map(|blocks| FourTree { cell, blocks })
    }

    /// Whether a move wins without being played out. A zone needs the cells of an open four's
    /// fives, so there only a five does.
    fn ends_it(&self, cell: Cell) -> bool {
        match self.zone {
            Some(_) => self.position.threat(cell, self.position.to_move()) == Threat::Five,
            None => self.position.is_unstoppable(cell),
        }
    }

    /// The step's move, if it can be played.
    fn move_of(&mut self, id: StepId) -> Option<Cell> {
        let cell = self.position.geometry().cell(self.steps.get(id).play?);
        self.reserve(cell, self.position.to_move());
        let has_room = self.position.ply() + 4 < MAX_PLY && !self.counter.is_stopped();
        (has_room && self.position.is_empty(cell) && self.position.is_legal(cell)).then_some(cell)
    }

    fn blocks(&mut self) -> Vec<Cell> {
        if self.zone.is_some() {
            let attacker = !self.position.to_move();
            for five in Vec::from_iter(self.position.cells(attacker, Threat::Five)) {
                self.reserve(five, attacker);
                self.zone.take_if(|_| !self.position.is_legal(five));
            }
        }
        self.position.five_blocks().to_vec()
    }

    /// The attacker plays on `cell`, or threatens five there.
    fn reserve(&mut self, cell: Cell, attacker: Colour) {
        let Some(zone) = &mut self.zone else { return };
        zone[cell.index()] = true;
        let position = &*self.position;
        if position.rule().is_caro() {
            position.for_gaps(cell, attacker, Class::Five, |gap| zone[gap.index()] = true);
        } else if position.rule().has_fouls(attacker) {
            let classes = position.spot(cell).classes[attacker.index()].all();
            let threes = classes.iter().filter(|it| it.is_open_three()).count();
            self.zone.take_if(|_| threes >= 2);
        }
    }

    /// Goes on with the step's answer to `reply`, if it has one.
    fn after<T>(
        &mut self,
        step: &Step,
        reply: Cell,
        go_on: fn(&mut Self, StepId) -> T,
    ) -> Option<T> {
        let answer = step.answer(self.position.geometry().point(reply))?;
        let defender = self.position.to_move();
        let mut gaps = Vec::new();
        if self.zone.is_some() {
            (self.position).for_gaps(reply, defender, Class::ClosedTwo, |gap| gaps.push(gap));
        }
        self.play(reply);
        if let Some(zone) = &mut self.zone {
            for gap in gaps {
                zone[gap.index()] |= makes_three(self.position, gap, defender);
            }
        }
        let result = go_on(self, answer);
        self.position.undo();
        Some(result)
    }

    fn play(&mut self, cell: Cell) {
        self.position.make(cell);
        self.counter.count();
    }
}

fn makes_three(position: &Position, cell: Cell, colour: Colour) -> bool {
    position.spot(cell).classes[colour.index()].count_at_least(Class::ClosedThree) > 0
}
