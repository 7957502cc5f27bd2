//! What can be told of a proof from its steps alone, without a board.

use super::{Proof, ProofError, Step, StepId};
use crate::rules::Symmetry;

impl Proof {
    /// Checks that the steps make sense, and returns the one that play begins with.
    pub(super) fn well_formed(&self) -> Result<StepId, ProofError> {
        for (id, step) in (0..).zip(&self.steps) {
            if let Some(fault) = self.fault_of(id, step) {
                return Err(ProofError::Malformed(format!("step {id} {fault}")));
            }
        }
        let first = (self.steps.last()).ok_or(ProofError::malformed("it has no steps"))?;
        if self.to_move != self.winner && (first.play.is_some() || first.mirror.is_some()) {
            return Err(ProofError::malformed(
                "the first step has a move, but it is not the winner's turn",
            ));
        }
        Ok(self.steps.len() as StepId - 1)
    }

    fn fault_of(&self, id: StepId, step: &Step) -> Option<&'static str> {
        if step.successors().any(|next| next >= id) {
            return Some("leads to itself or to a later step, which could make a cycle");
        }
        let mut points = (step.replies.iter().map(|(reply, _)| reply)).chain(step.play);
        if self.version > 1 && points.any(|point| !self.size.contains(point)) {
            return Some("names a cell that is off the board");
        }
        let (symmetry, next) = step.mirror?;
        if self.version == 1 {
            Some("is a mirror, which version 1 does not have")
        } else if step.play.is_some() || step.successors().count() > 1 {
            Some("is a mirror, and so can hold nothing else")
        } else if Symmetry::numbered(self.size, symmetry).is_none() {
            Some("names a symmetry that the board does not have")
        } else {
            self.step(next).mirror.map(|_| "is a mirror of a mirror")
        }
    }

    /// If the step is a mirror, its symmetry and the step that follows. The proof must be well formed.
    pub(super) fn mirror_of(&self, id: StepId) -> Option<(Symmetry, StepId)> {
        let (number, next) = self.step(id).mirror?;
        let symmetry = Symmetry::numbered(self.size, number).expect("the proof is well formed");
        Some((symmetry, next))
    }

    /// For each step, the most moves of the winner's that can follow it.
    pub(super) fn heights(&self) -> Vec<u16> {
        let mut heights: Vec<u16> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let own = u16::from(step.mirror.is_none());
            let after = step.successors().map(|next| heights[next as usize]).max();
            heights.push(after.map_or(0, |after| after.saturating_add(own)));
        }
        heights
    }

    /// For each step, whether it is or leads to a quiet move: one whose `otherwise` is more than a
    /// run of fours.
    pub(super) fn wide_steps(&self) -> Vec<bool> {
        let mut is_beyond_fours = Vec::new();
        let mut is_wide = Vec::new();
        for step in &self.steps {
            let leads_to = |flags: &[bool]| step.successors().any(|next| flags[next as usize]);
            let is_quiet = (step.otherwise).is_some_and(|next| is_beyond_fours[next as usize]);
            is_wide.push(is_quiet || leads_to(&is_wide));
            is_beyond_fours.push(step.otherwise.is_some() || leads_to(&is_beyond_fours));
        }
        is_wide
    }
}
