//! Silverman's games, in which the first player wants a line of either mark.

use super::{Ending, Goal, Gravity, Grid, LineId, Listing, Move, Parts, Rules, State, bounded};
use crate::rules::Colour;

pub const SILVERMAN: Listing = Listing {
    name: "silverman",
    title: "Silverman",
    summary: "The first player places X, and wins if four X or four O stand in a row. The second \
            places O, and wins if the board fills without that.",
    flags: &[],
    example: "b2",
    rules: "4x4. The first player places X and the second O. The first wins when four X or four O stand in line. \
            The second wins on a full board without that.",
    start: |_| bounded(parts()),
};

pub const SILVERMAN_HARD: Listing = Listing {
    name: "silverman-hard",
    title: "Hard Silverman",
    summary: "The first player places X, and wins if four X or four O stand in a row, though a \
            diagonal of X does not count. The second places O, and wins if the board fills \
            without that.",
    flags: &[],
    example: "b2",
    rules: "As silverman, but a diagonal of X does not count. One of O still does.",
    start: |_| bounded(Hard(parts())),
};

fn parts() -> Parts {
    Parts::new(Grid::flat(4, 4, 4), Gravity::NONE, Goal::Order)
}

struct Hard(Parts);

impl Hard {
    fn is_diagonal(&self, line: LineId) -> bool {
        let [[x0, y0, _], [x1, y1, _]] =
            [0, 1].map(|i| self.0.grid.coordinates(self.0.grid.line(line)[i]));
        x0 != x1 && y0 != y1
    }
}

impl Rules for Hard {
    fn parts(&self) -> &Parts {
        &self.0
    }

    fn apply(&self, state: &mut State, play: Move) -> Option<Ending> {
        let outcome = self.0.place(state, play.cell, state.mover());
        let counts = state.mover() == Colour::White
            || state
                .lines(Colour::Black, 0)
                .iter()
                .any(|&line| !self.is_diagonal(line));
        if counts {
            outcome
        } else {
            self.0.exhausted(state)
        }
    }
}
