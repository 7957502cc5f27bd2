//! Four in a row with a floor on every side.

use super::{Goal, Gravity, Grid, Listing, Parts, bounded};

pub const CIRCULAR: Listing = Listing {
    name: "circular",
    title: "Four floors",
    summary: "Four in a row wins. Every side is a floor, so a disc must rest on a side, or on a \
            pile that reaches one.",
    flags: &[],
    example: "a4",
    rules: "8x8, four in a row. All four sides are floors: a cell can be played once every cell between it and \
            some side, along its row or column, is filled.",
    start: |_| {
        bounded(Parts::new(
            Grid::flat(8, 8, 4),
            Gravity::ALL_ROUND,
            Goal::Make,
        ))
    },
};

pub const CIRCULAR_LINETRIS: Listing = Listing {
    name: "circular-linetris",
    title: "Four-floor Linetris",
    summary: "Four in a row wins, and every side is a floor. A full side vanishes, and every \
            disc shifts towards it.",
    flags: &[],
    example: "a4",
    rules: "As circular, but a full edge vanishes and every stone shifts one step towards it. A four counts first. \
            After each shift the edges are checked afresh: row 1, row 8, column a, column h. Drawn after 400 moves.",
    start: |_| {
        bounded(Parts::new(
            Grid::flat(8, 8, 4),
            Gravity {
                vanishes: true,
                ..Gravity::ALL_ROUND
            },
            Goal::Make,
        ))
    },
};
