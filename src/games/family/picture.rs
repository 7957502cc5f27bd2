//! Lays a position out as suits its game: cubes in layers, and falling stones on their floor.

use std::ops::Range;

use super::{
    parts::{Cell, Notation, State},
    rules::Rules,
};
use crate::{
    rules::column_name,
    study::render::{Look, Picture, Spot},
};

/// A board with sides this long gets stones rather than X and O.
const LEAST_SIDE_FOR_STONES: usize = 13;

/// An endless floor is drawn with `margin` empty cells around its stones.
pub fn picture(rules: &dyn Rules, state: &State, hint: Option<Cell>, margin: usize) -> Picture {
    let parts = rules.parts();
    let [width, height, layers] = parts.grid.sides;
    let falls = parts.notation != Notation::Cells;
    let is_endless = parts.notation == Notation::Numbers;
    let look = if !parts.gravity.floors.is_empty() {
        Look::Discs
    } else if width.min(height) >= LEAST_SIDE_FOR_STONES {
        Look::Stones
    } else {
        Look::Marks
    };
    let [xs, ys] = if is_endless {
        in_use(state, hint, margin)
    } else {
        [0..width, 0..height]
    };

    let landings = if look == Look::Discs && state.outcome().is_none() {
        rules.moves(state)
    } else {
        Vec::new()
    };
    let winning = winning_cells(state);
    let spot = |cell: Cell| Spot {
        name: rules.pointed(state, cell),
        stone: state.at(cell),
        is_open: state.is_empty(cell) && (look != Look::Discs || landings.contains(&cell.into())),
        is_last: state.last_placed() == Some(cell),
        is_winning: winning.contains(&cell),
        is_hint: hint == Some(cell),
        ..Spot::default()
    };
    let mut spots = Vec::new();
    for z in 0..layers {
        for y in ys.clone().rev() {
            spots.extend(
                xs.clone()
                    .filter_map(|x| parts.grid.cell([x, y, z]))
                    .map(spot),
            );
        }
    }
    let column_label = |x| {
        if falls {
            parts.name(x as Cell)
        } else {
            column_name(x as u8).to_string()
        }
    };
    Picture {
        look,
        columns: xs.map(column_label).collect(),
        rows: ys.rev().map(|y| (y + 1).to_string()).collect(),
        layers,
        spots,
        falls,
        is_endless,
        caption: None,
    }
}

/// The full lines through the stone that ended the game.
fn winning_cells(state: &State) -> Vec<Cell> {
    let last = state.last_placed().filter(|_| state.outcome().is_some());
    let Some((last, mark)) = last.and_then(|cell| Some((cell, state.at(cell)?))) else {
        return Vec::new();
    };
    let lines = state.lines(mark, 0).iter().map(|&it| state.grid().line(it));
    let lines = lines.filter(|line| line.contains(&last));
    lines.flatten().copied().collect()
}

/// The columns and rows of an endless floor that are worth drawing.
fn in_use(state: &State, hint: Option<Cell>, margin: usize) -> [Range<usize>; 2] {
    let grid = state.grid();
    let used: Vec<_> = grid
        .cells()
        .filter(|&cell| !state.is_empty(cell))
        .chain(hint)
        .map(|cell| grid.coordinates(cell))
        .collect();
    [(0, grid.sides[0] / 2), (1, 0)].map(|(axis, start)| {
        let along = || used.iter().map(|at| at[axis]);
        let least = along().min().unwrap_or(start);
        let most = along().max().unwrap_or(start);
        least.saturating_sub(margin)..(most + margin + 1).min(grid.sides[axis])
    })
}
