//! The verifier's one short cut: the replies that a checked line of play cannot notice.
//!
//! Most replies to a threat are no better than a pass. So the answer is checked once after a pass,
//! and each cell is given a *need*: the fewest further stones of the loser's with which one on that
//! cell could matter. A *span* is five cells in a line with no stone of the winner's.
//!
//! | Need | Cell |
//! |---|---|
//! | 1 | The winner plays there or threatens five there, or a span through it has three of the loser's stones |
//! | 2 | A span through it has two |
//! | 3 | Any other |
//!
//! Call a set of further stones *idle* if, for each k, fewer than k of them have a need of k or
//! less. **What was checked still holds with an idle set added**, by induction from the five:
//!
//! 1. The winner's moves and fives are on cells of need 1, which stay empty, so the board does not
//!    fill. In freestyle and standard the loser's stones elsewhere do not change what they make.
//! 2. For a five of its own the loser must have four stones in a span. If that had three it takes
//!    one more of need 1; if two, two of need 2 or less; if fewer, three. No idle set has those.
//! 3. A reply that was played out added its needs to these, so the set is idle there too.
//! 4. A reply that was spared has a need over 1 in the zone of a pass. That zone is added with each
//!    need lowered by one, so the set and the reply together are idle in it.
//!
//! A single stone with a need over 1 is an idle set, which is why it may be spared. Step 1 fails in
//! caro, where a stone can shut a five, and in renju, where it can make or lift a foul. There every
//! reply is played out.

use crate::rules::{Board, Colour, Content, DIRECTIONS, Point, Rule, Size};

pub fn spares_replies(rule: Rule) -> bool {
    matches!(rule, Rule::Freestyle | Rule::Standard)
}

pub struct Zone {
    size: Size,
    needs: Vec<u8>,
}

impl Zone {
    pub fn new(size: Size) -> Self {
        let needs = vec![3; size.area()];
        Self { size, needs }
    }

    /// The winner plays on `point`, or threatens five there.
    pub fn reserve(&mut self, point: Point) {
        self.lower(point, 1);
    }

    /// For play that was checked without keeping its zone.
    pub fn reserve_all(&mut self) {
        self.needs.fill(1);
    }

    /// Notes the spans through one of the loser's stones.
    pub fn add_stone(&mut self, board: &Board, stone: Point, loser: Colour) {
        for_gaps(board, stone, loser, 2, |gap, stones| {
            self.lower(gap, if stones == 2 { 2 } else { 1 });
        });
    }

    /// Adds the zone of what follows a pass.
    pub fn add_pass(&mut self, after: &Self) {
        for (need, &later) in self.needs.iter_mut().zip(&after.needs) {
            *need = (*need).min(later - 1).max(1);
        }
    }

    pub fn is_idle(&self, point: Point) -> bool {
        self.needs[self.size.index(point)] > 1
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
