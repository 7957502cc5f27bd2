//! What alpha-beta knows of one node.

use super::{
    params::Depth,
    score::{INFINITE, raised},
};
use crate::{eval::Score, patterns::Cell};

/// What the parent expects of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeType {
    /// An exact score: the node is on the principal variation.
    Pv,
    /// That one move will be good enough.
    Cut,
    /// That no move will.
    All,
}

impl NodeType {
    /// What is expected of the first child.
    pub fn child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

/// A node whose moves are being tried.
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub kind: NodeType,
    pub best: Score,
    pub best_cell: Cell,
    /// How many moves have been searched.
    pub tried: i32,
    /// How far its evaluation is below alpha. This and the rest only sway how selective the search
    /// is, and are left unset where they are not known.
    pub below_alpha: Score,
    pub is_threatened: bool,
    pub has_hash_move: bool,
    /// Its evaluation, as the opponent would see it after the best move.
    pub expected_next: Option<Score>,
}

impl Node {
    pub fn new(alpha: Score, beta: Score, depth: Depth, kind: NodeType) -> Self {
        Self {
            alpha,
            beta,
            depth,
            kind,
            best: -INFINITE,
            best_cell: Cell::NONE,
            tried: 0,
            below_alpha: 0,
            is_threatened: false,
            has_hash_move: false,
            expected_next: None,
        }
    }

    /// The node as a move's search must see it, if `gain` is to be added to that search's score.
    #[inline(always)]
    pub fn without(&self, gain: Score) -> Self {
        Self {
            alpha: raised(self.alpha, -gain),
            beta: raised(self.beta, -gain),
            expected_next: self.expected_next.map(|it| it + gain),
            ..*self
        }
    }

    pub fn is_cut_off(&self) -> bool {
        self.best >= self.beta
    }
}
