//! Reads a proved position's main line, or its whole proof, back out of the prover's table.
//!
//! Whatever the table has lost is searched again, so its size limits only the speed.

use std::collections::HashMap;

use super::{Child, INFINITY, Prover, QUICK_FOURS, Reach, threat::FourTree};
use crate::{
    patterns::{Cell, MAX_PLY, Threat},
    proof::{Step, StepId, Steps},
};

#[derive(Default)]
struct Extraction {
    steps: Steps,
    /// The step for each position already met with the attacker to move.
    by_position: HashMap<u64, StepId>,
}

impl Prover<'_> {
    /// The fastest attack against the slowest defence, as far as the search lets it be followed.
    /// It ends with the five, or with the four that black may not block.
    pub fn main_line(&mut self) -> Vec<Cell> {
        let mut line = Vec::new();
        while self.position.ply() < MAX_PLY
            && let Some(cell) = if self.is_attacking() {
                self.winning_move()
            } else {
                self.longest_defence()
            }
        {
            let is_five = self.position.threat(cell, self.position.to_move()) == Threat::Five;
            line.push(cell);
            self.position.make(cell);
            if is_five {
                break;
            }
        }
        for _ in &line {
            self.position.undo();
        }
        line
    }

    /// The steps of the proof. It gives nothing if the search is stopped first.
    pub fn proof(&mut self) -> Option<Vec<Step>> {
        let mut extraction = Extraction::default();
        let first = if self.is_attacking() {
            self.attack_step(&mut extraction)?
        } else {
            self.defence_step(None, &mut extraction)?
        };
        Some(extraction.steps.finish(first))
    }

    /// The children of a position that is proved, searching again if need be.
    fn proved_children(&mut self) -> Option<Vec<Child>> {
        self.node_limit = u64::MAX;
        let numbers = self
            .expand()
            .unwrap_or_else(|| self.work(0, INFINITY, INFINITY));
        let children = self
            .children
            .drain(..)
            .filter(|child| child.numbers.proof == 0)
            .collect();
        numbers.win().map(|_| children)
    }

    fn winning_move(&mut self) -> Option<Cell> {
        match self.easy_win(QUICK_FOURS) {
            Some(long) => Some(
                (1..long.plies / 2)
                    .find_map(|fours| self.easy_win(fours))
                    .unwrap_or(long)
                    .cell,
            ),
            None => self
                .proved_children()?
                .into_iter()
                .min_by_key(|child| child.numbers.plies)
                .map(|child| child.cell),
        }
    }

    fn longest_defence(&mut self) -> Option<Cell> {
        let listed = self
            .proved_children()
            .unwrap_or_default()
            .into_iter()
            .max_by_key(|child| child.numbers.plies);
        listed.map(|child| child.cell).or_else(|| {
            let cells = self.position.legal_cells();
            // If every block of a four is a foul, the line ends with the four.
            let faces_four = self.position.has(self.attacker, Threat::Five);
            let blocks = |&cell: &Cell| self.position.threat(cell, self.attacker) == Threat::Five;
            self.position
                .most_threatened(cells.into_iter())
                .filter(|cell| !faces_four || blocks(cell))
        })
    }

    fn attack_step(&mut self, extraction: &mut Extraction) -> Option<StepId> {
        let hash = self.position.hash();
        if let Some(&id) = extraction.by_position.get(&hash) {
            return Some(id);
        }
        let cell = self.winning_move()?;
        let id = if self.position.is_unstoppable(cell) {
            Some(extraction.steps.add(Step {
                play: Some(self.position.geometry().point(cell)),
                ..Step::default()
            }))
        } else {
            self.play(cell);
            let id = self.defence_step(Some(cell), extraction);
            self.position.undo();
            id
        }?;
        extraction.by_position.insert(hash, id);
        Some(id)
    }

    /// The step that plays `played`, which is already on the board, and answers every reply.
    fn defence_step(
        &mut self,
        played: Option<Cell>,
        extraction: &mut Extraction,
    ) -> Option<StepId> {
        let mut step = Step {
            play: played.map(|cell| self.position.geometry().point(cell)),
            ..Step::default()
        };
        let replies = if self.position.has(self.attacker, Threat::Five) {
            self.position.five_blocks().to_vec()
        } else if (self.reach > Reach::Fours || played.is_none())
            && let Some(threat) = self.quiet_threat()
        {
            step.otherwise = Some(self.four_steps(&threat, &mut extraction.steps));
            [
                threat.zone(self.position),
                self.position.fours(!self.attacker).collect(),
            ]
            .concat()
        } else {
            self.position.empty_cells().collect()
        };
        let mut answers = Vec::new();
        for reply in replies {
            if self.position.is_legal(reply) {
                self.play(reply);
                let next = self.attack_step(extraction);
                self.position.undo();
                answers.push((self.position.geometry().point(reply), next?));
            }
        }
        step.replies = answers.into_iter().collect();
        Some(extraction.steps.add(step))
    }

    fn four_steps(&self, tree: &FourTree, steps: &mut Steps) -> StepId {
        let point = |cell| self.position.geometry().point(cell);
        let replies = tree
            .blocks
            .iter()
            .map(|(block, next)| (point(*block), self.four_steps(next, steps)))
            .collect();
        steps.add(Step {
            play: Some(point(tree.cell)),
            replies,
            ..Step::default()
        })
    }
}
