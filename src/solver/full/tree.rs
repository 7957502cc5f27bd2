//! The AND/OR tree that is being worked on: attacks, each with its defences, each with an attack.

use crate::{
    eval::Score,
    proof::StepId,
    rules::{Move, Point},
};

/// A position with the attacker to move.
#[derive(Default)]
pub struct Attack {
    pub trials: Vec<Trial>,
    /// The most that a move not yet tried can be worth, once the position has been looked at.
    pub rest: Option<Score>,
    /// The nodes that the engine has been given to choose here.
    pub effort: u64,
}

pub struct Trial {
    pub point: Point,
    pub value: Score,
    /// Whether a defence has shown the engine's score to be too high.
    pub has_fallen: bool,
    pub work: u64,
    pub defence: Option<Defence>,
}

/// A position with the defender to move.
pub struct Defence {
    pub answers: Vec<(Move, StepId)>,
    /// The replies that are still to be proved, strongest first.
    pub open: Vec<(Move, Attack)>,
    /// Mirror images of those, which need no work of their own.
    pub twins: Vec<Twin>,
    pub hard_replies: usize,
    /// What the attacker pays for letting the defender have this turn.
    pub toll: Score,
}

pub struct Twin {
    pub reply: Move,
    /// The reply that is proved in its stead.
    pub of: Move,
}
