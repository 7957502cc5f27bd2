//! The parts that games are built from. Together they are the whole of most games.

mod goal;
mod gravity;
mod grid;
mod notation;
mod state;
mod symmetry;

use std::sync::Arc;

use anyhow::{Result, ensure};
pub use goal::{Goal, WORTHS, Worths};
pub use gravity::Gravity;
pub use grid::{Cell, Grid, LineId, Permutation};
pub use notation::Notation;
pub use state::{Ply, State};

use crate::{games::game::Ending, rules::Colour};

/// Games that could go on for ever stop after this many moves.
pub const MOVE_LIMIT: Ply = 400;

pub struct Parts {
    pub grid: Arc<Grid>,
    pub gravity: Gravity,
    pub goal: Goal,
    pub notation: Notation,
    pub worths: Worths,
    /// No game lasts longer than this.
    pub last_ply: Ply,
    pub symmetries: Vec<Permutation>,
}

impl Parts {
    pub fn new(grid: Grid, gravity: Gravity, goal: Goal) -> Self {
        Self {
            gravity,
            goal,
            notation: if gravity.floors.len() == 1 {
                Notation::Letters
            } else {
                Notation::Cells
            },
            worths: WORTHS,
            last_ply: if gravity.vanishes {
                MOVE_LIMIT
            } else {
                grid.area().try_into().unwrap_or(Ply::MAX)
            },
            symmetries: symmetry::all(&grid, gravity),
            grid: Arc::new(grid),
        }
    }

    pub fn name(&self, cell: Cell) -> String {
        self.notation.write(&self.grid, cell)
    }

    /// Refuses a cell on which no stone can be placed.
    pub fn check(&self, state: &State, cell: Cell) -> Result<()> {
        ensure!(state.is_empty(cell), "{} is already taken", self.name(cell));
        ensure!(
            self.gravity.supports(state, cell),
            "{} has nothing to rest on: every cell between it and some side must be filled",
            self.name(cell)
        );
        Ok(())
    }

    /// Places a mark, and says whether that ends the game. A line counts before its floor vanishes.
    pub fn place(&self, state: &mut State, cell: Cell, mark: Colour) -> Option<Ending> {
        state.put(cell, Some(mark));
        if !state.lines(mark, 0).is_empty() {
            let reason = ["X has made a line", "O has made a line"][mark.index()];
            return Some(Ending {
                winner: Some(self.goal.gainer(mark)),
                reason,
            });
        }
        self.gravity.settle(state);
        self.exhausted(state)
    }

    /// The outcome if play has run out without a line.
    pub fn exhausted(&self, state: &State) -> Option<Ending> {
        (state.ply() == self.last_ply).then(|| Ending {
            winner: (self.goal == Goal::Order).then_some(Colour::White),
            reason: if state.empty_count() == 0 {
                "the board is full"
            } else {
                "the move limit is reached"
            },
        })
    }

    /// The playable cells of the lines in which `mark` lacks this many stones. Some may come twice.
    pub fn gaps<'a>(
        &self,
        state: &'a State,
        mark: Colour,
        lack: usize,
    ) -> impl Iterator<Item = Cell> + use<'a> {
        let gravity = self.gravity;
        let cells = state
            .lines(mark, lack)
            .iter()
            .flat_map(|&line| state.gaps(line));
        cells.filter(move |&cell| gravity.supports(state, cell))
    }

    /// With one stone a turn: a cell that wins, or else the only cells that can stop the opponent's
    /// win.
    pub fn forced(&self, state: &State) -> Vec<Cell> {
        if self.goal != Goal::Make {
            return Vec::new();
        }
        if let Some(win) = self.gaps(state, state.mover(), 1).min() {
            return vec![win];
        }
        let Some(block) = self.gaps(state, !state.mover(), 1).min() else {
            return Vec::new();
        };
        // A vanishing floor may take the threat with it.
        let mut cells = vec![block];
        cells.extend(self.gravity.triggers(state).filter(|&cell| cell != block));
        cells.dedup();
        cells
    }

    /// With one stone a turn: false only if `player` cannot force a win within `plies` moves.
    pub fn may_win(&self, state: &State, player: Colour, plies: usize) -> bool {
        let lacks_at_most =
            |mark, stones| state.least_lack(mark).is_some_and(|lack| lack <= stones);
        let can_fill = |mark| lacks_at_most(mark, (plies + usize::from(state.mover() == mark)) / 2);
        match self.goal {
            // Lines that look spoiled can open again when the stones shift.
            _ if self.gravity.vanishes => true,
            Goal::Make => {
                can_fill(player)
                    && !(self.gravity.floors.is_empty() && goal::is_blockable(state, player))
            }
            Goal::Avoid => can_fill(!player),
            Goal::Order if player == Colour::Black => Colour::BOTH
                .into_iter()
                .any(|mark| lacks_at_most(mark, plies)),
            Goal::Order => plies >= state.empty_count(),
            Goal::Own => true,
        }
    }
}
