//! Lays a position out as suits its game: cubes in layers, and falling stones on their floor.

use std::ops::Range;

use super::{
    parts::{Cell, Notation, State},
    rules::Rules,
};
use crate::render::{Diagram, Square, Symbol, labels};

/// The empty columns between a cube's layers.
const BETWEEN_LAYERS: usize = 2;
/// The empty cells that are drawn beside and above the stones on an endless floor.
const MARGIN: usize = 4;

pub fn diagram(rules: &dyn Rules, state: &State, hint: Option<Cell>) -> Diagram {
    let parts = rules.parts();
    let (grid, falls) = (&parts.grid, parts.notation != Notation::Cells);
    let [width, height, layers] = grid.sides;
    let [xs, ys] = if parts.notation == Notation::Numbers {
        in_use(state, hint)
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

/// The columns and rows of an endless floor that are worth drawing.
fn in_use(state: &State, hint: Option<Cell>) -> [Range<usize>; 2] {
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
        least.saturating_sub(MARGIN)..(most + MARGIN + 1).min(grid.sides[axis])
    })
}
