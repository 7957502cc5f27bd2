//! Gravity: which empty cells can be played, and floors that vanish when they are full.

use super::{Grid, State, grid::Cell};
use crate::games::game::Side;

/// An edge of a flat board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    FirstRow,
    LastRow,
    FirstColumn,
    LastColumn,
}

impl Edge {
    /// The cells along the edge, and the cells from it to the far side.
    fn extent(self, grid: &Grid) -> (usize, usize) {
        let [width, height, _] = grid.sides;
        if matches!(self, Self::FirstRow | Self::LastRow) {
            (width, height)
        } else {
            (height, width)
        }
    }

    /// The cells that pile up on one place of this edge, from the edge outwards.
    fn pile(self, grid: &Grid, place: usize) -> impl Iterator<Item = Cell> + use<> {
        let [width, height, _] = grid.sides;
        (0..self.extent(grid).1).map(move |level| match self {
            Self::FirstRow => level * width + place,
            Self::LastRow => (height - 1 - level) * width + place,
            Self::FirstColumn => place * width + level,
            Self::LastColumn => place * width + width - 1 - level,
        } as Cell)
    }

    /// Where a stone that is dropped towards this place comes to rest, unless the pile is full.
    pub fn landing(self, state: &State, place: usize) -> Option<Cell> {
        self.pile(state.grid(), place)
            .find(|&cell| state.is_empty(cell))
    }

    fn gaps(self, state: &State) -> impl Iterator<Item = Cell> {
        let cells = (0..self.extent(state.grid()).0)
            .flat_map(move |place| self.pile(state.grid(), place).next());
        cells.filter(|&cell| state.is_empty(cell))
    }
}

#[derive(Clone, Copy)]
pub struct Gravity {
    /// The edges that stones rest on. With none, any empty cell can be played.
    pub floors: &'static [Edge],
    /// Whether a full floor vanishes. Floors are looked at in their order.
    pub vanishes: bool,
}

impl Gravity {
    pub const NONE: Self = Self {
        floors: &[],
        vanishes: false,
    };
    pub const DOWN: Self = Self {
        floors: &[Edge::FirstRow],
        vanishes: false,
    };
    pub const ALL_ROUND: Self = Self {
        floors: &[
            Edge::FirstRow,
            Edge::LastRow,
            Edge::FirstColumn,
            Edge::LastColumn,
        ],
        vanishes: false,
    };

    /// Whether this empty cell can be played.
    pub fn supports(self, state: &State, cell: Cell) -> bool {
        self.floors.is_empty()
            || self.floors.iter().any(|&floor| {
                let [x, y, _] = state.grid().coordinates(cell);
                let place = if matches!(floor, Edge::FirstRow | Edge::LastRow) {
                    x
                } else {
                    y
                };
                floor.landing(state, place) == Some(cell)
            })
    }

    pub fn playable(self, state: &State) -> Vec<Cell> {
        if self.floors.is_empty() {
            return state
                .grid()
                .cells()
                .filter(|&cell| state.is_empty(cell))
                .collect();
        }
        let mut cells = Vec::new();
        for &floor in self.floors {
            cells.extend(
                (0..floor.extent(state.grid()).0).flat_map(|place| floor.landing(state, place)),
            );
        }
        if self.floors.len() > 1 {
            cells.sort_unstable();
            cells.dedup();
        }
        cells
    }

    /// The cells at which a stone would make a floor vanish.
    pub fn triggers(self, state: &State) -> impl Iterator<Item = Cell> {
        self.floors
            .iter()
            .filter(move |_| self.vanishes)
            .filter_map(|floor| {
                let mut gaps = floor.gaps(state);
                gaps.next().filter(|_| gaps.next().is_none())
            })
    }

    fn full_floor(self, state: &State) -> Option<Edge> {
        let mut floors = self.floors.iter().copied();
        floors.find(|floor| self.vanishes && floor.gaps(state).next().is_none())
    }

    /// The first floor that the last move made vanish.
    pub fn vanished(self, state: &State) -> Option<Side> {
        let cell = state
            .first_changed()
            .filter(|_| state.last_placed().is_none())?;
        let mut before = state.clone();
        before.undo();
        before.put(cell, Some(before.mover()));
        Some(match self.full_floor(&before)? {
            Edge::FirstRow => Side::Bottom,
            Edge::LastRow => Side::Top,
            Edge::FirstColumn => Side::Left,
            Edge::LastColumn => Side::Right,
        })
    }

    /// Takes away each full floor, and shifts every stone one step towards it.
    pub fn settle(self, state: &mut State) {
        while let Some(floor) = self.full_floor(state) {
            for place in 0..floor.extent(state.grid()).0 {
                let mut pile = floor.pile(state.grid(), place).peekable();
                while let Some(cell) = pile.next() {
                    state.put(cell, pile.peek().and_then(|&above| state.at(above)));
                }
            }
        }
    }
}
