//! Tic-tac-toe, and the m,n,k games that it is the smallest of.

use anyhow::ensure;

use super::{Goal, Gravity, Grid, Listing, Parts, bounded};

pub const TICTACTOE: Listing = Listing {
    name: "tictactoe",
    title: "Tic-tac-toe",
    summary: "Take turns to mark a square. Three in a row wins: across, down or diagonally.",
    flags: &[],
    example: "b2",
    rules: "3x3, three in a row.",
    start: |_| bounded(Parts::new(Grid::flat(3, 3, 3), Gravity::NONE, Goal::Make)),
};

pub const MNK: Listing = Listing {
    name: "mnk",
    title: "Any size",
    summary: "Tic-tac-toe on a board of any size. A line wins, and you choose its length.",
    flags: &["size", "row", "wrap", "misere"],
    example: "b2",
    rules: "--row in a row on a board of --size WxH, up to 100 a side. The size is 4x4 unless given, and the row \
            is the longer side, up to five. --wrap joins the left and right edges into a cylinder, where a line \
            never uses a cell twice. With --misere, making a line loses.",
    start: |flags| {
        let [width, height] = flags.sides(1..=100)?.unwrap_or([4, 4]);
        let longest = width.max(height);
        let row = flags.row.unwrap_or(longest.min(5));
        ensure!(
            (1..=longest).contains(&row),
            "a line of {row} does not fit a {width}x{height} board"
        );
        bounded(Parts::new(
            Grid::new([width, height, 1], row, flags.wrap),
            Gravity::NONE,
            Goal::of(flags.misere),
        ))
    },
};
