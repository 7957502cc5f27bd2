//! The moves that the user has told the engine not to choose.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::{
    rules::{Board, Colour, Content, Point},
    search::Barred,
};

/// The most cells that all paths may hold together. Barring every reply but one on the largest
/// board that the GUI has, at the end of a game, takes a quarter of this.
const MAX_PATH_CELLS: usize = 1_000_000;

#[derive(Default)]
pub struct Blocks {
    /// Barred in whatever position is searched.
    pub points: BTreeSet<Point>,
    /// Games from the first move on. The last move of each is barred after the others.
    paths: BTreeSet<Vec<Point>>,
    path_cells: usize,
}

impl Blocks {
    /// Says whether the paths have changed, as do the next two.
    pub fn add_path(&mut self, path: Vec<Point>) -> Result<bool> {
        let cells = self.path_cells + path.len();
        ensure!(
            cells <= MAX_PATH_CELLS,
            "blocked paths may hold {MAX_PATH_CELLS} cells in all"
        );
        let is_new = !path.is_empty() && self.paths.insert(path);
        if is_new {
            self.path_cells = cells;
        }
        Ok(is_new)
    }

    pub fn remove_path(&mut self, path: &[Point]) -> bool {
        let was_there = self.paths.remove(path);
        if was_there {
            self.path_cells -= path.len();
        }
        was_there
    }

    pub fn clear_paths(&mut self) -> bool {
        self.path_cells = 0;
        !std::mem::take(&mut self.paths).is_empty()
    }

    /// The paths that a search of `root` could reach. The GUI also sends some that run off the
    /// board or onto a stone, and those bar nothing.
    pub fn barred_from(&self, root: &Board) -> Barred {
        let mut barred = Barred::default();
        for (&last, game) in self.paths.iter().filter_map(|path| path.split_last()) {
            let follows_root = |board: &Board| {
                let mut stones = root.moves().iter();
                stones.all(|&point| board.at(point) == root.at(point))
            };
            if let Some(board) = replay(root, game).filter(follows_root)
                && board.size().contains(last)
            {
                barred.add(&board, last);
            }
        }
        barred
    }
}

/// The position after `game`, under the size and rule of `like`.
fn replay(like: &Board, game: &[Point]) -> Option<Board> {
    let mut board = Board::new(like.size(), like.rule());
    for (ply, &point) in game.iter().enumerate() {
        board
            .place(point, Content::Stone(Colour::after(ply)))
            .ok()?;
    }
    board.set_to_move(Colour::after(game.len()));
    Some(board)
}
