//! Lays a position out as suits its game: cubes in layers, and falling stones on their floor.

use std::ops::Range;

use super::{
    parts::{Cell, Notation, State},
    rules::Rules,
};
use crate::study::render::{Diagram, Look, Picture, Square, Symbol, labels};

/// The empty columns between a cube's layers.
const BETWEEN_LAYERS: usize = 2;
/// The empty cells that are drawn around the stones of an endless board: in a terminal, and in a
/// browser, which can pan.
pub const MARGIN: usize = 4;
pub const PANNED_MARGIN: usize = 20;
/// A board with sides this long gets stones rather than X and O.
const LEAST_SIDE_FOR_STONES: usize = 13;

pub fn picture(rules: &dyn Rules, state: &State) -> Picture {
    let parts = rules.parts();
    let [width, height, _] = parts.grid.sides;
    let look = if !parts.gravity.floors.is_empty() {
        Look::Discs
    } else if width.min(height) >= LEAST_SIDE_FOR_STONES {
        Look::Stones
    } else {
        Look::Marks
    };
    Picture {
        is_endless: parts.notation == Notation::Numbers,
        ..Picture::of(&diagram(rules, state, None, PANNED_MARGIN), look)
    }
}

pub fn diagram(rules: &dyn Rules, state: &State, hint: Option<Cell>, margin: usize) -> Diagram {
    let parts = rules.parts();
    let (grid, falls) = (&parts.grid, parts.notation != Notation::Cells);
    let [width, height, layers] = grid.sides;
    let [xs, ys] = if parts.notation == Notation::Numbers {
        in_use(state, hint, margin)
    } else {
        [0..width, 0..height]
    };

    // The x and z of each column, or nothing between layers.
    let layer = |z| {
        xs.clone()
            .map(move |x| Some((x, z)))
            .chain([None; BETWEEN_LAYERS])
    };
    let columns: Vec<_> = (0..layers)
        .flat_map(layer)
        .take(layers * (xs.len() + BETWEEN_LAYERS) - BETWEEN_LAYERS)
        .collect();
    let rows: Vec<usize> = if falls {
        ys.rev().collect()
    } else {
        ys.collect()
    };

    let playable = if parts.gravity.floors.is_empty() || state.outcome().is_some() {
        Vec::new()
    } else {
        rules.moves(state)
    };
    let winning = winning_cells(state);
    let square = |cell| {
        let symbol = match state.at(cell) {
            Some(mark) => Symbol::Stone(mark),
            None if hint == Some(cell) => Symbol::Hint,
            None if playable.contains(&cell.into()) => Symbol::Playable,
            None => Symbol::Empty,
        };
        Square {
            symbol,
            name: rules.pointed(state, cell),
            is_last: state.last_placed() == Some(cell),
            is_winning: winning.contains(&cell),
        }
    };
    let squares = rows.iter().flat_map(|&y| {
        columns
            .iter()
            .map(move |column| column.and_then(|(x, z)| grid.cell([x, y, z])))
    });
    let column_label = |column: &Option<(usize, usize)>| match *column {
        Some((x, _)) if falls => parts.name(x as Cell),
        Some((x, _)) => labels(width, x, 0)[0].clone(),
        None => String::new(),
    };
    let row_label = |&y: &usize| {
        if falls {
            (y + 1).to_string()
        } else {
            labels(width, 0, y)[1].clone()
        }
    };
    let titles = (0..layers)
        .filter(|_| layers > 1)
        .map(|z| (z * (width + BETWEEN_LAYERS), format!("layer {}", z + 1)));
    Diagram {
        titles: titles.collect(),
        has_floor: falls,
        ..Diagram::new(
            columns.iter().map(column_label).collect(),
            rows.iter().map(row_label).collect(),
            squares
                .map(|cell| cell.map(square).unwrap_or_default())
                .collect(),
        )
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
        let (least, most) = (
            along().min().unwrap_or(start),
            along().max().unwrap_or(start),
        );
        least.saturating_sub(margin)..(most + margin + 1).min(grid.sides[axis])
    })
}
