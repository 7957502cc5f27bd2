//! Checks a proof against every legal defence. It uses the plain rules and nothing of the search.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, bail, ensure};

use super::{Proof, ProofError, StepId};
use crate::rules::{Board, Colour, Content, DIRECTIONS, Move, Point};

/// Limits that a proof by the solver does not come near, so that a crafted one cannot hang the
/// check.
const MAX_PLIES: usize = 1000;
const MAX_POSITIONS: u64 = 500_000_000;

/// What checking a proof has shown, besides that it holds against every stone.
pub struct Verified {
    pub positions: u64,
    /// Whether it also holds where the loser may pass. One that needs the loser to move does not.
    pub answers_passes: bool,
}

impl Proof {
    /// Checks the proof against every legal defence, by the plain rules and with nothing of the
    /// search. Returns how many positions that took.
    ///
    /// # Errors
    /// If it does not hold, with the line on which it fails.
    pub fn verify(&self) -> Result<u64, ProofError> {
        Ok(self.check()?.positions)
    }

    pub(crate) fn check(&self) -> Result<Verified, ProofError> {
        for (id, step) in self.steps.iter().enumerate() {
            if step
                .replies
                .values()
                .chain(&step.otherwise)
                .any(|&next| next >= id)
            {
                return Err(ProofError::Malformed(format!(
                    "step {id} leads to itself or to a later step, which could make a cycle"
                )));
            }
        }
        let board = self.board()?;
        let first = self
            .steps
            .len()
            .checked_sub(1)
            .ok_or(ProofError::malformed("it has no steps"))?;
        let mut verifier = Verifier::new(self, 0, 0);
        let everywhere: Vec<Point> = board.empty_points().collect();
        let result = if board.to_move() == self.winner {
            verifier.attack(&board, first, &everywhere, false)
        } else if self.steps[first].play.is_none() {
            verifier.defend(&board, first, &everywhere, &everywhere, false)
        } else {
            return Err(ProofError::malformed(
                "the first step has a move, but it is not the winner's turn",
            ));
        };
        match result {
            Ok(()) => Ok(Verified {
                positions: verifier.positions,
                answers_passes: verifier.answers_passes,
            }),
            // A failure leaves the line as it stood.
            Err(reason) => Err(ProofError::Refuted {
                line: verifier.line,
                reason: format!("{reason:#}"),
            }),
        }
    }
}

struct Verifier<'a> {
    proof: &'a Proof,
    line: Vec<Point>,
    /// The moves before `line`, which starts anew after a pass.
    earlier_plies: usize,
    positions: u64,
    answers_passes: bool,
    /// Steps that have been found to hold, each with the stones added to reach it.
    checked: HashSet<(StepId, Vec<(usize, Point)>)>,
}

impl<'a> Verifier<'a> {
    fn new(proof: &'a Proof, earlier_plies: usize, positions: u64) -> Self {
        Self {
            proof,
            line: Vec::new(),
            earlier_plies,
            positions,
            answers_passes: true,
            checked: HashSet::new(),
        }
    }

    /// The winner plays the step's move. The loser can have a five only on `dangers`.
    /// Below an `otherwise` every move must be a four, which keeps the work in bounds.
    fn attack(
        &mut self,
        board: &Board,
        id: StepId,
        dangers: &[Point],
        fours_only: bool,
    ) -> Result<()> {
        let point = self.proof.steps[id]
            .play
            .with_context(|| format!("step {id} has no move"))?;
        if let Some(next) = self.play(board, point)? {
            self.defend(&next, id, &lines_through(&next, point), dangers, fours_only)?;
        }
        self.line.pop();
        Ok(())
    }

    /// The loser tries every reply. The winner's fives are looked for on `chances`.
    fn defend(
        &mut self,
        board: &Board,
        id: StepId,
        chances: &[Point],
        dangers: &[Point],
        fours_only: bool,
    ) -> Result<()> {
        let (winner, step) = (self.proof.winner, &self.proof.steps[id]);
        // This is checked at every turn, and a new five must run through the loser's newest stone.
        if let Some(point) = dangers
            .iter()
            .find(|&&point| is_five(board, point, !winner))
        {
            bail!("{} wins at {point}", !winner);
        }
        let fives = fives_among(board, chances, winner);
        let replies = match fives.first() {
            // A five is stopped only on its cell or, in caro, by shutting it in along its line.
            Some(&five) if board.rule().is_caro() => {
                [vec![five], lines_through(board, five)].concat()
            }
            Some(&five) => vec![five],
            None if fours_only => bail!("that is not a four, yet it follows an 'otherwise'"),
            None => board.empty_points().collect(),
        };
        let mut added: Vec<_> = self
            .line
            .iter()
            .enumerate()
            .map(|(ply, &point)| (ply % 2, point))
            .collect();
        added.sort_unstable();
        if !fours_only && !self.checked.insert((id, added)) {
            return Ok(());
        }

        for reply in replies {
            if let Some(next) = self.play(board, reply)?
                && !fives.iter().any(|&five| is_five(&next, five, winner))
            {
                let listed = step.replies.get(&reply).copied();
                let then = listed
                    .or(step.otherwise)
                    .with_context(|| format!("step {id} has no answer to that"))?;
                self.attack(
                    &next,
                    then,
                    &lines_through(&next, reply),
                    fours_only || listed.is_none(),
                )?;
            }
            self.line.pop();
        }
        if fives.is_empty() && self.answers_passes {
            self.answers_passes = self.answers_pass(board, id);
        }
        Ok(())
    }

    /// A proof names no answer to a pass, but the answer to a stone that does nothing is one.
    fn answers_pass(&mut self, board: &Board, id: StepId) -> bool {
        let (step, mut passed) = (&self.proof.steps[id], board.clone());
        let listed: BTreeSet<StepId> = step.replies.values().copied().collect();
        let mut answers = step.otherwise.into_iter().chain(listed);
        passed.make(Move::Pass).is_ok()
            && answers.any(|answer| {
                let plies = self.earlier_plies + self.line.len() + 1;
                let mut trial = Self::new(self.proof, plies, self.positions);
                let result = trial.attack(&passed, answer, &[], Some(answer) == step.otherwise);
                self.positions = trial.positions;
                result.is_ok() && trial.answers_passes
            })
    }

    /// Adds a move to the line. Returns the new board, or nothing if the winner has now won.
    fn play(&mut self, board: &Board, point: Point) -> Result<Option<Board>> {
        self.line.push(point);
        self.positions += 1;
        ensure!(
            self.earlier_plies + self.line.len() <= MAX_PLIES,
            "the proof is more than {MAX_PLIES} plies deep"
        );
        ensure!(
            self.positions <= MAX_POSITIONS,
            "the proof has more than {MAX_POSITIONS} positions"
        );
        let mut next = board.clone();
        match next.play(point)? {
            None => Ok(Some(next)),
            Some(outcome) if outcome.winner() == Some(self.proof.winner) => Ok(None),
            Some(outcome) => bail!("the game ends: {outcome}"),
        }
    }
}

fn is_five(board: &Board, point: Point, colour: Colour) -> bool {
    board.at(point) == Content::Empty && board.makes_five(point, colour)
}

pub(super) fn fives_among(board: &Board, cells: &[Point], colour: Colour) -> Vec<Point> {
    let cells = cells.iter().copied();
    cells.filter(|&cell| is_five(board, cell, colour)).collect()
}

/// The empty cells within five steps of `point` along its lines.
pub(super) fn lines_through(board: &Board, point: Point) -> Vec<Point> {
    let steps = DIRECTIONS
        .into_iter()
        .flat_map(|direction| (-5..=5).map(move |times| (direction, times)));
    let cells = steps.filter_map(|(direction, times)| board.size().step(point, direction, times));
    cells
        .filter(|&cell| cell != point && board.at(cell) == Content::Empty)
        .collect()
}
