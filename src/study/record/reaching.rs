//! Finds a position in a tree, by any order of moves and under any symmetry of the board.

use serde::Serialize;

use super::{Note, Tree, tree::Visit};
use crate::rules::{Colour, Move, Point, Size, Symmetry};

/// Where a game first reaches the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Reached {
    pub line: usize,
    pub ply: usize,
}

/// A board that knows how far it is from each image of a position.
struct Comparison {
    size: Size,
    cells: Vec<Option<Colour>>,
    /// By cell and colour: the symmetries whose image has that stone there, a bit for each.
    wanted: Vec<[u8; 2]>,
    /// By symmetry: how many stones are missing, and how many are there that should not be.
    differences: Vec<usize>,
}

impl Comparison {
    fn new(size: Size, moves: &[Move]) -> Option<Self> {
        let (mut wanted, mut stones) = (vec![[0; 2]; size.area()], 0);
        for (ply, played) in moves.iter().enumerate() {
            if let Some(point) = played.point() {
                let point = size.contains(point).then_some(point)?;
                for symmetry in Symmetry::all(size) {
                    wanted[size.index(symmetry.apply(point))][ply % 2] |= 1 << symmetry.number();
                }
                stones += 1;
            }
        }
        Some(Self {
            size,
            cells: vec![None; size.area()],
            wanted,
            differences: vec![stones; Symmetry::all(size).len()],
        })
    }

    /// Returns what was there.
    fn set(&mut self, point: Point, content: Option<Colour>) -> Option<Colour> {
        let cell = self.size.index(point);
        let old = std::mem::replace(&mut self.cells[cell], content);
        for (stone, comes) in [(old, false), (content, true)] {
            let Some(colour) = stone else { continue };
            let wanted = self.wanted[cell][colour.index()];
            for (symmetry, count) in self.differences.iter_mut().enumerate() {
                let is_closer = (wanted >> symmetry & 1 == 1) == comes;
                *count = if is_closer { *count - 1 } else { *count + 1 };
            }
        }
        old
    }
}

/// The first node, in the order of the lines, with the stones that `moves` leave.
pub fn reached(tree: &Tree, moves: &[Move]) -> Option<Reached> {
    let mut board = Comparison::new(tree.size, moves)?;
    // What each change replaced, and for each node on the path how many changes came before it.
    let mut changes = Vec::new();
    let mut path = Vec::new();
    let mut now = Reached { line: 1, ply: 0 };
    for visit in tree.walk() {
        match visit {
            Visit::Enter(id) => {
                path.push(changes.len());
                now.ply += usize::from(tree.play(id).is_some());
                if let Some((colour, Move::Stone(point))) = tree.play(id) {
                    changes.push((point, board.set(point, Some(colour))));
                }
                for note in tree.notes(id) {
                    if let Note::Setup(content, cells) = *note {
                        changes.extend(cells.points().map(|at| (at, board.set(at, content))));
                    }
                }
                if board.differences.contains(&0) {
                    return Some(now);
                }
            }
            Visit::Leave(id) => {
                now.line += usize::from(tree.is_leaf(id));
                now.ply -= usize::from(tree.play(id).is_some());
                for (point, old) in changes.drain(path.pop()?..).rev() {
                    board.set(point, old);
                }
            }
        }
    }
    None
}
