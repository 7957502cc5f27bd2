//! Each tile's sum of its empty cells' features, kept in step with the search.

use super::{cells::CellLayer, layout::Tiling, row::Row};
use crate::{
    eval::lanes::{Lanes, Portable},
    patterns::{Cell, MAX_PLY, Position},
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
}

pub struct Accumulator {
    tiling: Tiling,
    /// By tile: the top left of the 3x3 tiles around it, moved to lie on the board.
    corners: Vec<u16>,
    sums: Vec<Row>,
    /// The first `plies` of these led from the loaded board to `sums`.
    undos: Box<[Undo]>,
    plies: usize,
}

impl Accumulator {
    pub fn new(size: Size) -> Self {
        let tiling = Tiling::new(size);
        let (columns, rows) = (tiling.columns, tiling.rows);
        let first = |band: usize, bands: usize| band.clamp(1, bands - 2) - 1;
        let corner = |tile| first(tile / columns, rows) * columns + first(tile % columns, columns);
        Self {
            corners: (0..tiling.count()).map(|i| corner(i) as u16).collect(),
            sums: vec![Row::ZERO; tiling.count()],
            undos: bytemuck::zeroed_slice_box(MAX_PLY + 1),
            plies: 0,
            tiling,
        }
    }

    pub fn load(&mut self, cells: &CellLayer, position: &Position) {
        self.plies = 0;
        self.sums.fill(Row::ZERO);
        for cell in position.empty_cells() {
            let sum = self.sum_at(cell);
            *sum = sum.add(
                Portable,
                cells.features(Portable, &position.spot(cell).shapes),
            );
        }
    }

    /// Goes back to the last ply that `position` shares, and forward along its line.
    #[inline(always)]
    pub fn catch_up(
        &mut self,
        lanes: impl Lanes,
        cells: &CellLayer,
        position: &Position,
    ) -> &[Row] {
        while self.plies > position.ply()
            || self.plies > 0 && self.undos[self.plies - 1].hash != position.hash_at(self.plies)
        {
            self.retreat();
        }
        while self.plies < position.ply() {
            self.advance(lanes, cells, position);
        }
        &self.sums
    }

    #[inline(always)]
    fn retreat(&mut self) {
        self.plies -= 1;
        let undo = &self.undos[self.plies];
        for (row, saved) in undo.saved.iter().enumerate() {
            self.sums[undo.corner + row * self.tiling.columns..][..3].copy_from_slice(saved);
        }
    }

    #[inline(always)]
    fn advance(&mut self, lanes: impl Lanes, cells: &CellLayer, position: &Position) {
        let undo = &mut self.undos[self.plies];
        self.plies += 1;
        let (played, changes) = position.changes_at(self.plies);
        // A pass changes nothing, so any tiles will do.
        let tile = self.tiling.tiles.get(played.index()).copied().unwrap_or(0);
        undo.hash = position.hash_at(self.plies);
        undo.corner = self.corners[usize::from(tile)].into();
        for (row, saved) in undo.saved.iter_mut().enumerate() {
            saved.copy_from_slice(&self.sums[undo.corner + row * self.tiling.columns..][..3]);
        }
        if played == Cell::NONE {
            return;
        }
        let sum = self.sum_at(played);
        *sum = sum.subtract(lanes, cells.features(lanes, &position.spot(played).shapes));
        for change in changes {
            let sum = self.sum_at(change.cell);
            *sum = sum.add(
                lanes,
                cells.gain(lanes, &change.before.shapes, change.shapes),
            );
        }
    }

    #[inline(always)]
    fn sum_at(&mut self, cell: Cell) -> &mut Row {
        &mut self.sums[usize::from(self.tiling.tiles[cell.index()])]
    }
}
