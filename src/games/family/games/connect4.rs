//! Connect Four.

use super::{Goal, Gravity, Grid, Listing, Parts, bounded};

pub const CONNECT4: Listing = Listing {
    name: "connect4",
    title: "Connect Four",
    summary: "Take turns to drop a disc into a column. Four in a row wins: across, up or \
            diagonally.",
    flags: &[],
    example: "d",
    rules: "7x6, four in a row, and stones fall towards row 1.",
    start: |_| bounded(Parts::new(Grid::flat(7, 6, 4), Gravity::DOWN, Goal::Make)),
};
