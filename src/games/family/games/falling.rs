//! The games in which stones fall down a column.

use anyhow::{Result, ensure};

use super::{
    Ending, Goal, Gravity, Grid, Listing, MOVE_LIMIT, Move, Notation, Parts, Rules, State, Variant,
    bounded, moves_at,
};
use crate::games::game::Playable;

/// How far from column 0 a stone may be dropped. No pile can outgrow the move limit, so there is no
/// ceiling.
const REACH: usize = 100;

pub const FALLING: Listing = Listing {
    name: "falling",
    title: "Endless floor",
    summary: "Drop discs onto a floor with no walls and no ceiling. Five in a row wins.",
    flags: &[],
    example: "-2",
    rules: "Five in a row on a floor with no walls or ceiling. A stone falls onto the floor or onto a stone. \
            A move is a column, from -100 to 100. Drawn after 400 moves.",
    start: |_| {
        let parts = Parts::new(
            Grid::flat(2 * REACH + 1, MOVE_LIMIT.into(), 5),
            Gravity::DOWN,
            Goal::Make,
        );
        bounded(Parts {
            notation: Notation::Numbers,
            last_ply: MOVE_LIMIT,
            ..parts
        })
    },
};

pub const FALLING8: Listing = Listing {
    name: "falling8",
    title: "Falling four",
    summary: "Drop discs into eight columns. Four in a row wins.",
    flags: &["misere"],
    example: "d",
    rules: "8x8, four in a row, and stones fall towards row 1. With --misere, making four loses, and a stone may \
            not go directly on the opponent's last stone unless there is no other move.",
    start: |flags| eight_by_eight(Gravity::DOWN, flags),
};

pub const LINETRIS: Listing = Listing {
    name: "linetris",
    title: "Linetris",
    summary: "Drop discs, and four in a row wins. When the bottom row is full it vanishes, and \
            everything falls.",
    flags: &["misere"],
    example: "d",
    rules: "As falling8, but when row 1 is full it vanishes and everything drops one row. A four counts first. \
            Drawn after 400 moves.",
    start: |flags| {
        eight_by_eight(
            Gravity {
                vanishes: true,
                ..Gravity::DOWN
            },
            flags,
        )
    },
};

fn eight_by_eight(gravity: Gravity, flags: &Variant) -> Result<Box<dyn Playable>> {
    let parts = Parts::new(Grid::flat(8, 8, 4), gravity, Goal::of(flags.misere));
    if flags.misere {
        bounded(NoEcho(parts))
    } else {
        bounded(parts)
    }
}

/// Without this rule the second player of the misère game could just play on top of every stone.
struct NoEcho(Parts);

impl Rules for NoEcho {
    fn parts(&self) -> &Parts {
        &self.0
    }

    fn moves(&self, state: &State) -> Vec<Move> {
        let mut cells = self.0.gravity.playable(state);
        if cells.len() > 1 {
            cells.retain(|&cell| Some(cell) != state.notes.barred);
        }
        moves_at(cells)
    }

    fn apply(&self, state: &mut State, play: Move) -> Option<Ending> {
        let outcome = self.0.place(state, play.cell, state.mover());
        // A stone that fills the floor vanishes with it.
        state.notes.barred = state
            .at(play.cell)
            .and(self.0.grid.step(play.cell, [0, 1, 0]));
        outcome
    }

    fn read(&self, state: &State, text: &str) -> Result<Move> {
        let play = self.0.read(state, text)?;
        ensure!(
            self.moves(state).contains(&play),
            "a stone may not go directly on the opponent's last stone, in column {text}, while another column is open"
        );
        Ok(play)
    }
}
