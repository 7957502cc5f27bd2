//! A step as a game meets it, which may be in a mirror.

use super::{Proof, Step, StepId};
use crate::rules::{Point, Symmetry};

/// A step that is not itself a mirror. Its methods take and give the game's points.
#[derive(Clone, Copy)]
pub struct OrientedStep<'a> {
    proof: &'a Proof,
    pub id: StepId,
    /// Takes the game's points to the step's.
    pub symmetry: Symmetry,
}

impl Proof {
    /// The step that play begins with. The proof must be well formed.
    pub(super) fn first_step(&self) -> OrientedStep<'_> {
        self.oriented(
            self.steps.len() as StepId - 1,
            Symmetry::identity(self.size),
        )
    }

    fn oriented(&self, id: StepId, symmetry: Symmetry) -> OrientedStep<'_> {
        match self.mirror_of(id) {
            Some((mirror, id)) => self.oriented(id, symmetry.then(mirror)),
            None => OrientedStep {
                proof: self,
                id,
                symmetry,
            },
        }
    }
}

impl<'a> OrientedStep<'a> {
    pub fn play(self) -> Option<Point> {
        self.step().play.map(|point| self.in_game(point))
    }

    pub fn answer(self, reply: Point) -> Option<Self> {
        let reply = self.symmetry.apply(reply);
        self.step().answer(reply).map(|next| self.then(next))
    }

    pub fn otherwise(self) -> Option<Self> {
        self.step().otherwise.map(|next| self.then(next))
    }

    /// The replies that have an answer of their own.
    pub fn listed(self) -> impl Iterator<Item = (Point, Self)> + 'a {
        (self.step().replies.iter())
            .map(move |(reply, next)| (self.in_game(reply), self.then(next)))
    }

    /// The most plies from before its move to the five, given the proof's `heights`. The last step
    /// may be the move before the five.
    pub fn plies(self, heights: &[u16]) -> usize {
        2 * usize::from(heights[self.id as usize]) + 3
    }

    fn step(self) -> &'a Step {
        self.proof.step(self.id)
    }

    fn then(self, next: StepId) -> Self {
        self.proof.oriented(next, self.symmetry)
    }

    fn in_game(self, point: Point) -> Point {
        self.symmetry.inverse().apply(point)
    }
}
