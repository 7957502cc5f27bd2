//! The verifier's one short cut: the replies that a checked line of play cannot notice.
//!
//! Most replies to a threat are no better than a pass. So the answer is checked once after a pass,
//! and each cell is given a *need*: the fewest further stones of the loser's with which one on that
//! cell could matter. A *span* is five cells in a line with no stone of the winner's.
//!
//! | Need | Cell |
//! |---|---|
//! | 1 | The winner plays there or threatens five there, or in caro it is an end of such a five, or a span through it has three of the loser's stones |
//! | 2 | A span through it has two |
//! | 3 | Any other |
//!
//! Call a set of further stones *idle* if, for each k, fewer than k of them have a need of k or
//! less. **What was checked still holds with an idle set added**, by induction from the five:
//!
//! 1. The winner's moves and fives are on cells of need 1, which stay empty, so the board does not
//!    fill. The loser's stones elsewhere do not change what they make: a five is shut only at its
//!    ends, and fouls are dealt with below.
//! 2. For a five of its own the loser must have four stones in a span. If that had three it takes
//!    one more of need 1; if two, two of need 2 or less; if fewer, three. No idle set has those.
//! 3. A reply that was played out added its needs to these, so the set is idle there too.
//! 4. A reply that was spared has a need over 1 in the zone of a pass. That zone is added with each
//!    need lowered by one, so the set and the reply together are idle in it.
//!
//! A single stone with a need over 1 is an idle set, which is why it may be spared.
//!
//! In renju a far stone can make or lift a foul, through a chain of threes. Rather than follow the
//! chain, every cell gets need 1 wherever the play could turn on one:
//!
//! - *Black wins.* White stones add to none of black's lines, so they make no overline, no four and
//!   no row that looks like a three. They can only make a false three real. So a legal move stays
//!   legal unless it has two rows that look like threes.
//! - *White wins.* A reply that further stones make a foul only loses sooner. What matters is a
//!   reply that lost by being one.

use crate::rules::{Board, Colour, Content, DIRECTIONS, Point, Size};

pub struct Zone {
    size: Size,
    /// By cell. It is empty once every cell has need 1.
    needs: Vec<u8>,
}

impl Zone {
    /// One that is not wanted has no idle cell, and takes no work.
    pub fn new(size: Size, is_wanted: bool) -> Self {
        let needs = vec![3; if is_wanted { size.area() } else { 0 }];
        Self { size, needs }
    }

    /// The winner is about to play on `point`, or threatens five there.
    pub fn reserve(&mut self, board: &Board, point: Point, winner: Colour) {
        if self.needs.is_empty() {
            return;
        }
        self.lower(point, 1);
        if board.rule().is_caro() {
            (board.ends_of_five(point, winner)).for_each(|end| self.lower(end, 1));
        } else if board.looks_like_double_three(point, winner) {
            self.reserve_all();
        }
    }

    /// For play that any stone might change, or that was checked without keeping its zone.
    pub fn reserve_all(&mut self) {
        self.needs.clear();
    }

    /// Notes the spans through one of the loser's stones.
    pub fn add_stone(&mut self, board: &Board, stone: Point, loser: Colour) {
        if self.needs.is_empty() {
            return;
        }
        for_gaps(board, stone, loser, 2, |gap, stones| {
            self.lower(gap, if stones == 2 { 2 } else { 1 });
        });
    }

    /// Adds the zone of what follows a pass.
    pub fn add_pass(&mut self, after: &Self) {
        if after.needs.is_empty() {
            self.reserve_all();
        }
        for (need, &later) in self.needs.iter_mut().zip(&after.needs) {
            *need = (*need).min(later - 1).max(1);
        }
    }

    pub fn is_idle(&self, point: Point) -> bool {
        self.needs.get(self.size.index(point)) > Some(&1)
    }

    fn lower(&mut self, point: Point, to: u8) {
        let need = &mut self.needs[self.size.index(point)];
        *need = to.min(*need);
    }
}

/// Visits the empty cells of each row of five through `point` that has `least` or more stones of
/// `colour` and no other, with their number.
pub fn for_gaps(
    board: &Board,
    point: Point,
    colour: Colour,
    least: usize,
    mut visit: impl FnMut(Point, usize),
) {
    for direction in DIRECTIONS {
        let along = |place: usize| board.size().step(point, direction, place as i32 - 4);
        // Bit 4 of each is for `point`.
        let mut own = 0u16;
        let mut empty = 0u16;
        for place in 0..9 {
            let content = along(place).map_or(Content::Wall, |cell| board.at(cell));
            own |= u16::from(content == Content::Stone(colour)) << place;
            empty |= u16::from(content == Content::Empty) << place;
        }
        for start in 0..5 {
            let span = 0b11111 << start;
            let stones = (own & span).count_ones() as usize;
            if (own | empty) & span == span && stones >= least {
                let gaps = (start..start + 5).filter(|place| empty >> place & 1 == 1);
                gaps.filter_map(along).for_each(|gap| visit(gap, stones));
            }
        }
    }
}
