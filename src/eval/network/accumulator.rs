//! Each empty cell's features and each tile's sum of them, kept in step with the search.

use super::{cells::CellLayer, layout::Tiling, row::Row};
use crate::{
    eval::lanes::Lanes,
    patterns::{Cell, MAX_CHANGES, MAX_PLY, Position},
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
    /// The first `changed` of these cells had those features before it.
    changed: usize,
    cells: [Cell; MAX_CHANGES],
    features: [Row; MAX_CHANGES],
    tiles: [[Row; 3]; 3],
}

pub struct Accumulator {
    tiling: Tiling,
    /// By tile: the top left of the 3x3 tiles around it, moved to lie on the board.
    corners: Vec<u16>,
    /// By cell. A filled cell keeps what it had, ready for when the move is taken back.
    features: Vec<Row>,
    sums: Vec<Row>,
    /// The first `plies` of these led from the loaded board to `features` and `sums`. There are
    /// as many as the longest line has needed.
    undos: Vec<Undo>,
    plies: usize,
}

impl Accumulator {
    /// The bytes that it can come to use, given that evaluated lines are seldom half the longest.
    pub fn bytes(size: Size) -> usize {
        size.area() * size_of::<Row>() + MAX_PLY / 2 * size_of::<Undo>()
    }

    pub fn new(size: Size) -> Self {
        let tiling = Tiling::new(size);
        let (columns, rows) = (tiling.columns, tiling.rows);
        let first = |band: usize, bands: usize| band.clamp(1, bands - 2) - 1;
        let corner = |tile| first(tile / columns, rows) * columns + first(tile % columns, columns);
        Self {
            corners: (0..tiling.count()).map(|i| corner(i) as u16).collect(),
            features: vec![Row::ZERO; size.area()],
            sums: vec![Row::ZERO; tiling.count()],
            undos: Vec::with_capacity(MAX_PLY),
            plies: 0,
            tiling,
        }
    }

    /// By cell, as of the last [`Accumulator::catch_up`].
    pub fn features(&self) -> &[Row] {
        &self.features
    }

    #[inline(always)]
    pub fn load(&mut self, lanes: impl Lanes, cells: &CellLayer, position: &Position) {
        self.plies = 0;
        self.sums.fill(Row::ZERO);
        for cell in position.empty_cells() {
            let features = cells.features(lanes, &position.spot(cell).shapes);
            self.features[cell.index()] = features;
            let sum = &mut self.sums[usize::from(self.tiling.tiles[cell.index()])];
            *sum = sum.add(lanes, features);
        }
    }

    /// Goes back to the last ply that `position` shares, and forward along its line. Returns the
    /// tiles' sums.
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
        let (undo, features) = (&self.undos[self.plies], &mut self.features[..]);
        for (row, saved) in undo.tiles.iter().enumerate() {
            self.sums[undo.corner + row * self.tiling.columns..][..3].copy_from_slice(saved);
        }
        for (cell, saved) in undo.cells[..undo.changed].iter().zip(&undo.features) {
            features[cell.index()] = *saved;
        }
    }

    #[inline(always)]
    fn advance(&mut self, lanes: impl Lanes, cells: &CellLayer, position: &Position) {
        if self.undos.len() == self.plies {
            self.undos.push(bytemuck::Zeroable::zeroed());
        }
        let undo = &mut self.undos[self.plies];
        self.plies += 1;
        let (played, changes) = position.changes_at(self.plies);
        let (features, sums) = (&mut self.features[..], &mut self.sums[..]);
        let tiles = &self.tiling.tiles[..features.len()];
        // A pass changes nothing, so any tiles will do.
        let tile = usize::from(tiles.get(played.index()).copied().unwrap_or(0));
        (undo.hash, undo.changed) = (position.hash_at(self.plies), changes.len());
        undo.corner = self.corners[tile].into();
        for (row, saved) in undo.tiles.iter_mut().enumerate() {
            saved.copy_from_slice(&sums[undo.corner + row * self.tiling.columns..][..3]);
        }
        if played == Cell::NONE {
            return;
        }
        sums[tile] = sums[tile].subtract(lanes, features[played.index()]);
        let saved = undo.cells.iter_mut().zip(&mut undo.features);
        for (change, (saved_cell, saved_features)) in changes.iter().zip(saved) {
            let cell = change.cell.index();
            let (old, new) = (
                features[cell],
                cells.features(lanes, &change.shapes_after()),
            );
            (*saved_cell, *saved_features, features[cell]) = (change.cell, old, new);
            let sum = &mut sums[usize::from(tiles[cell])];
            *sum = sum.add(lanes, new.subtract(lanes, old));
        }
    }
}
