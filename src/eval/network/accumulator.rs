//! Each empty cell's features, and each tile's sum of them, kept in step with the search.

use super::{cells::CellLayer, layout::Tiling, row::Row};
use crate::{
    eval::lanes::{Lanes, Portable},
    patterns::{Cell, MAX_PLY, Position, RetracedMove},
    rules::Size,
};

/// What takes one ply back. Only the 3x3 tiles around a move are saved, so a ply costs the same
/// on a board of any size.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Undo {
    /// The position after the ply.
    hash: u64,
    /// The top left of the saved tiles.
    corner: usize,
    saved: [[Row; 3]; 3],
    /// Where its part of the log begins.
    first: usize,
}

pub struct Accumulator {
    tiling: Tiling,
    /// By tile: the top left of the 3x3 tiles around it, moved to lie on the board.
    corners: Vec<u16>,
    sums: Vec<Row>,
    /// The first `plies` of these led from the loaded board to `sums`.
    undos: Box<[Undo]>,
    plies: usize,
    /// By cell. A filled cell keeps what it had, ready for undo.
    features: Vec<Row>,
    /// For each cell that those plies changed, the features that it had before.
    log: Log,
    /// Whether the last ply has yet to reach `features`. Its part of the log then holds the new
    /// features. Most positions are leaves, which want only the sums.
    is_pending: bool,
}

/// Cells and rows apart, since a row fills a cache line. It grows with the longest line, as room
/// for the worst would not fit in the least memory.
#[derive(Default)]
struct Log {
    cells: Vec<Cell>,
    rows: Vec<Row>,
    len: usize,
}

impl Log {
    #[cold]
    fn grow_to(&mut self, len: usize) {
        self.cells.resize(len, Cell::NONE);
        self.rows.resize(len, Row::ZERO);
    }
}

impl Accumulator {
    pub fn new(size: Size) -> Self {
        let tiling = Tiling::new(size);
        let columns = tiling.columns;
        let rows = tiling.rows;
        let first = |band: usize, bands: usize| band.clamp(1, bands - 2) - 1;
        let corner = |tile| first(tile / columns, rows) * columns + first(tile % columns, columns);
        Self {
            corners: (0..tiling.count()).map(|i| corner(i) as u16).collect(),
            sums: vec![Row::ZERO; tiling.count()],
            undos: bytemuck::zeroed_slice_box(MAX_PLY + 1),
            plies: 0,
            features: vec![Row::ZERO; size.area()],
            log: Log::default(),
            is_pending: false,
            tiling,
        }
    }

    pub fn load(&mut self, cells: &CellLayer, position: &Position) {
        (self.plies, self.log.len, self.is_pending) = (0, 0, false);
        self.sums.fill(Row::ZERO);
        let features_of = cells.features(Portable);
        for cell in position.empty_cells() {
            let features = features_of(position.spot(cell).shapes);
            self.features[cell.index()] = features;
            let sum = &mut self.sums[usize::from(self.tiling.tiles[cell.index()])];
            *sum = sum.add(Portable, features);
        }
    }

    /// The features of each empty cell, in the position last caught up with.
    #[inline(always)]
    pub fn features(&mut self) -> &[Row] {
        if std::mem::take(&mut self.is_pending) {
            let part = self.undos[self.plies - 1].first..self.log.len;
            let rows = &mut self.log.rows[part.clone()];
            for (cell, row) in self.log.cells[part].iter().zip(rows) {
                (self.features[cell.index()], *row) = (*row, self.features[cell.index()]);
            }
        }
        &self.features
    }

    /// Goes back to the last ply that `position` shares, and forward along its line.
    #[inline(always)]
    pub fn catch_up(
        &mut self,
        lanes: impl Lanes,
        cells: &CellLayer,
        position: &mut Position,
    ) -> &[Row] {
        while self.plies > position.ply()
            || self.plies > 0 && self.undos[self.plies - 1].hash != position.hash_at(self.plies)
        {
            self.retreat();
        }
        position.retrace(
            self.plies,
            #[inline(always)]
            |step| self.advance(lanes, cells, step),
        );
        &self.sums
    }

    #[inline(always)]
    fn retreat(&mut self) {
        self.plies -= 1;
        let undo = &self.undos[self.plies];
        for (row, saved) in undo.saved.iter().enumerate() {
            self.sums[undo.corner + row * self.tiling.columns..][..3].copy_from_slice(saved);
        }
        let part = undo.first..std::mem::replace(&mut self.log.len, undo.first);
        if !std::mem::take(&mut self.is_pending) {
            let rows = &self.log.rows[part.clone()];
            for (cell, row) in self.log.cells[part].iter().zip(rows) {
                self.features[cell.index()] = *row;
            }
        }
    }

    #[inline(always)]
    fn advance(&mut self, lanes: impl Lanes, cells: &CellLayer, step: RetracedMove) {
        self.features();
        let undo = &mut self.undos[self.plies];
        undo.first = self.log.len;
        self.plies += 1;
        let played = step.played();
        // A pass changes nothing, so any tiles will do.
        let tile = self.tiling.tiles.get(played.index()).copied().unwrap_or(0);
        undo.hash = step.hash();
        undo.corner = self.corners[usize::from(tile)].into();
        for (row, saved) in undo.saved.iter_mut().enumerate() {
            saved.copy_from_slice(&self.sums[undo.corner + row * self.tiling.columns..][..3]);
        }
        if played == Cell::NONE {
            return;
        }
        let sums = &mut self.sums[..];
        let tiles = &self.tiling.tiles[..self.features.len()];
        let features = &self.features[..];
        let sum = &mut sums[usize::from(tile)];
        *sum = sum.subtract(lanes, features[played.index()]);
        let part = self.log.len..self.log.len + step.change_count();
        if self.log.rows.len() < part.end {
            self.log.grow_to(part.end);
        }
        (self.log.len, self.is_pending) = (part.end, true);
        let logged_cells = &mut self.log.cells[part.clone()];
        let logged_rows = &mut self.log.rows[part];
        let features_of = cells.features(lanes);
        for (i, cell) in step.changed_cells().enumerate() {
            let new = features_of(step.spot(cell).shapes);
            let sum = &mut sums[usize::from(tiles[cell.index()])];
            *sum = sum.add(lanes, new.subtract(lanes, features[cell.index()]));
            (logged_cells[i], logged_rows[i]) = (cell, new);
        }
    }
}
