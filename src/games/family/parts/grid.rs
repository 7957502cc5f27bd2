//! Geometry: the cells of a flat, cylindrical or cubic board, and its lines.

use std::collections::HashSet;

/// A cell's number: along x, then y, then z.
pub type Cell = u32;
/// A line's number. A line is a run of cells just long enough to win.
pub type LineId = u32;
/// A cell's x, y and z, or the board's length along each.
pub type Coordinates = [usize; 3];
/// For each cell, where it goes.
pub type Permutation = Vec<Cell>;

pub struct Grid {
    pub sides: Coordinates,
    /// The cells in a line.
    pub row: usize,
    /// Whether the left and right edges are joined.
    pub wraps: bool,
    /// The cells of every line, end to end.
    lines: Vec<Cell>,
    /// The lines through each cell.
    through: Vec<Vec<LineId>>,
}

impl Grid {
    pub fn flat(width: usize, height: usize, row: usize) -> Self {
        Self::new([width, height, 1], row, false)
    }

    pub fn new(sides: Coordinates, row: usize, wraps: bool) -> Self {
        let through = vec![Vec::new(); sides.iter().product()];
        let mut grid = Self {
            sides,
            row,
            wraps,
            lines: Vec::new(),
            through,
        };
        // Of the 27 steps to a neighbour, those after standing still point one way along each line.
        let steps: Vec<[isize; 3]> = (14..27)
            .map(|n| [n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1])
            .collect();
        let mut seen = HashSet::new();
        let mut cells = Vec::new();
        for start in grid.cells() {
            for &step in &steps {
                cells.clear();
                cells.extend(
                    std::iter::successors(Some(start), |&cell| grid.step(cell, step)).take(row),
                );
                cells.sort_unstable();
                cells.dedup();
                // Round a narrow cylinder, several starts and steps give the same cells.
                if cells.len() == row && (!wraps && row > 1 || seen.insert(cells.clone())) {
                    let line = grid.line_count() as LineId;
                    cells
                        .iter()
                        .for_each(|&cell| grid.through[cell as usize].push(line));
                    grid.lines.extend(&cells);
                }
            }
        }
        grid
    }

    pub fn area(&self) -> usize {
        self.through.len()
    }

    pub fn cells(&self) -> std::ops::Range<Cell> {
        0..self.area() as Cell
    }

    /// The cell at these coordinates, if it is on the board.
    pub fn cell(&self, [x, y, z]: Coordinates) -> Option<Cell> {
        let [width, height, layers] = self.sides;
        (x < width && y < height && z < layers).then(|| ((z * height + y) * width + x) as Cell)
    }

    pub fn coordinates(&self, cell: Cell) -> Coordinates {
        let cell = cell as usize;
        let [width, height, _] = self.sides;
        [cell % width, cell / width % height, cell / width / height]
    }

    pub fn step(&self, from: Cell, [dx, dy, dz]: [isize; 3]) -> Option<Cell> {
        let [x, y, z] = self.coordinates(from);
        let x = if self.wraps {
            (x + self.sides[0]).wrapping_add_signed(dx) % self.sides[0]
        } else {
            x.wrapping_add_signed(dx)
        };
        self.cell([x, y.wrapping_add_signed(dy), z.wrapping_add_signed(dz)])
    }

    pub fn line_count(&self) -> usize {
        self.lines.len() / self.row
    }

    pub fn line(&self, line: LineId) -> &[Cell] {
        &self.lines[line as usize * self.row..][..self.row]
    }

    pub fn through(&self, cell: Cell) -> &[LineId] {
        &self.through[cell as usize]
    }
}
