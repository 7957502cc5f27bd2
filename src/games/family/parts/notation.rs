//! How cells are written: `b2`, `b2/1` in a cube, and a column alone where stones fall.

use anyhow::{Context, Result, ensure};

use super::{Grid, State, gravity::Edge, grid::Cell};
use crate::{rules::Point, support::text::quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Cells,
    /// A column's letter.
    Letters,
    /// A column's number, the middle one being 0.
    Numbers,
}

impl Notation {
    pub fn write(self, grid: &Grid, cell: Cell) -> String {
        let [x, y, z] = grid.coordinates(cell);
        match self {
            Self::Cells if grid.sides[2] > 1 => {
                format!("{}/{}", Point::new(x as u8, y as u8), z + 1)
            }
            Self::Cells => Point::new(x as u8, y as u8).to_string(),
            Self::Letters => char::from(b'a' + x as u8).into(),
            Self::Numbers => (x as i64 - grid.sides[0] as i64 / 2).to_string(),
        }
    }

    /// The cell that some lower-case text names. It need not be empty.
    pub fn read(self, state: &State, text: &str) -> Result<Cell> {
        let width = state.grid().sides[0];
        let quoted = quote(text);
        let column = match self {
            Self::Cells => return read_cell(state.grid(), text),
            Self::Letters => {
                let &[letter @ b'a'..=b'z'] = text.as_bytes() else {
                    anyhow::bail!(
                        "{quoted} is not a column: stones fall, so write only a letter, like d"
                    )
                };
                ensure!(
                    usize::from(letter - b'a') < width,
                    "column {text} is off the board"
                );
                usize::from(letter - b'a')
            }
            Self::Numbers => {
                let number: i64 = text
                    .parse()
                    .ok()
                    .with_context(|| format!("{quoted} is not a column: write a number like -2"))?;
                let reach = width as i64 / 2;
                ensure!(
                    (-reach..=reach).contains(&number),
                    "column {number} is too far out: the limits are -{reach} and {reach}"
                );
                (number + reach) as usize
            }
        };
        Edge::FirstRow
            .landing(state, column)
            .with_context(|| format!("column {text} is full"))
    }
}

fn read_cell(grid: &Grid, text: &str) -> Result<Cell> {
    let [width, height, layers] = grid.sides;
    let (point, layer): (Point, usize) = if layers == 1 {
        (text.parse()?, 0)
    } else {
        let parts = text.split_once('/');
        let parts = parts.and_then(|(point, layer)| {
            Some((
                point.parse().ok()?,
                layer.parse::<usize>().ok()?.wrapping_sub(1),
            ))
        });
        parts.with_context(|| {
            format!(
                "{} is not a cell of the cube: write one like b2/1",
                quote(text)
            )
        })?
    };
    let depth = if layers == 1 {
        String::new()
    } else {
        format!("x{layers}")
    };
    grid.cell([point.x.into(), point.y.into(), layer])
        .with_context(|| format!("{text} is off the {width}x{height}{depth} board"))
}
