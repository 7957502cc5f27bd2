//! Tic-tac-toe in three dimensions. The 4-cube is also known as Qubic.

use anyhow::ensure;

use super::{Goal, Gravity, Grid, Listing, Parts, bounded};

pub const CUBE: Listing = Listing {
    name: "cube",
    title: "Cube",
    summary: "Tic-tac-toe in three dimensions. A straight line right through the cube wins, in \
            one layer or through them all.",
    flags: &["size", "misere"],
    example: "b2/1",
    rules: "N in a row in an N x N x N cube, where N is --size: 3, 4 (the default) or 5. Layers count from 1. \
            With --misere, making a line loses.",
    start: |flags| {
        let [side, other] = flags.sides(3..=5)?.unwrap_or([4, 4]);
        ensure!(side == other, "a cube's size is one number: 3, 4 or 5");
        bounded(Parts::new(
            Grid::new([side; 3], side, false),
            Gravity::NONE,
            Goal::of(flags.misere),
        ))
    },
};
