//! The trait that every game of the family stands behind.

use anyhow::Result;

use super::parts::{Cell, Goal, Parts, Ply, State};
use crate::{eval::Score, games::game::Ending, rules::Colour};

/// The cell that a stone goes to, and a tag that a game may use for anything else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub cell: Cell,
    pub tag: u8,
}

impl From<Cell> for Move {
    fn from(cell: Cell) -> Self {
        Self { cell, tag: 0 }
    }
}

pub fn moves_at(cells: impl IntoIterator<Item = Cell>) -> Vec<Move> {
    cells.into_iter().map(Move::from).collect()
}

/// A game is its [`Parts`], and whatever it does otherwise. By default the players take turns to
/// place one stone of their own.
pub trait Rules: Send + Sync {
    fn parts(&self) -> &Parts;

    // The rules.

    /// Whose turn it is after this many moves.
    fn mover(&self, ply: Ply) -> Colour {
        Colour::after(ply.into())
    }

    /// Every legal move. Until the game is over there is one.
    fn moves(&self, state: &State) -> Vec<Move> {
        moves_at(self.parts().gravity.playable(state))
    }

    /// Makes a legal move, and says whether it ends the game.
    fn apply(&self, state: &mut State, play: Move) -> Option<Ending> {
        self.parts().place(state, play.cell, state.mover())
    }

    /// Each player's points, in a game that has them.
    fn points(&self, _state: &State) -> Option<[u32; 2]> {
        None
    }

    /// The stones that each player has yet to place, in a game where they run out.
    fn stones_left(&self, _state: &State) -> Option<[u32; 2]> {
        None
    }

    // Notation.

    /// The legal move that some lower-case text names, or the rule that it breaks.
    fn read(&self, state: &State, text: &str) -> Result<Move> {
        let cell = self.parts().notation.read(state, text)?;
        self.parts().check(state, cell)?;
        Ok(cell.into())
    }

    fn write(&self, play: Move) -> String {
        self.parts().name(play.cell)
    }

    /// Whether the first player places X and the second O.
    fn has_own_marks(&self) -> bool {
        true
    }

    /// What pointing at a cell types. After a closing `-` or `=`, the move is still to be finished.
    fn pointed(&self, _state: &State, cell: Cell) -> String {
        self.parts().name(cell)
    }

    // Shortcuts. Proofs rest on these two, so they must be exactly right.

    /// Moves of which one is sure to be best, when a win is at hand for either side. Otherwise
    /// none.
    fn forced(&self, state: &State) -> Vec<Move> {
        moves_at(self.parts().forced(state))
    }

    /// False only if `player` cannot force a win within `plies` moves.
    fn may_win(&self, state: &State, player: Colour, plies: usize) -> bool {
        self.parts().may_win(state, player, plies)
    }

    // Judgement. These may be wrong at no cost but strength.

    /// Moves that may leave the opponent [`Rules::forced`]. Some may come twice.
    fn threats(&self, state: &State) -> Vec<Move> {
        let parts = self.parts();
        if parts.goal == Goal::Make {
            moves_at(parts.gaps(state, state.mover(), 2))
        } else {
            Vec::new()
        }
    }

    /// How good the position is for the mover.
    fn evaluate(&self, state: &State) -> Score {
        self.parts().goal.evaluate(state, &self.parts().worths)
    }

    /// How promising a move is.
    fn rate(&self, state: &State, play: Move) -> Score {
        self.parts()
            .goal
            .gain(state, &self.parts().worths, play.cell, state.mover())
    }
}

impl Rules for Parts {
    fn parts(&self) -> &Parts {
        self
    }
}

impl dyn Rules + '_ {
    pub fn start(&self) -> State {
        State::new(self.parts().grid.clone())
    }

    /// Plays a legal move. [`State::undo`] takes it back.
    pub fn play(&self, state: &mut State, play: Move) {
        state.advance(self.mover(state.ply() + 1), |state| self.apply(state, play));
    }
}
