//! Goals: what a finished line means, and so what an unfinished one is worth.

use super::{State, grid::Cell};
use crate::{eval::Score, rules::Colour};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Making a line wins.
    Make,
    /// Making a line loses.
    Avoid,
    /// A line of either mark wins for the first player, and a full board for the second.
    Order,
    /// The game judges its lines itself.
    Own,
}

/// What a line that holds only one mark is worth, by the stones that it lacks. The last serves for
/// any more.
pub type Worths = [Score; 6];
pub const WORTHS: Worths = [4000, 256, 48, 10, 3, 1];

/// The rating of a move that copies the opponent's in a misère game: above any other.
const COPYING: Score = 2000;

impl Goal {
    pub fn of(misere: bool) -> Self {
        if misere { Self::Avoid } else { Self::Make }
    }

    /// Who gains by a line of this mark.
    pub fn gainer(self, mark: Colour) -> Colour {
        match self {
            Self::Make | Self::Own => mark,
            Self::Avoid => !mark,
            Self::Order => Colour::Black,
        }
    }

    /// The worth of all open lines to the mover, whose own count a little more for coming first.
    pub fn evaluate(self, state: &State, worths: &Worths) -> Score {
        let of_mark = |mark| {
            let lines = (1..state.grid().row)
                .map(|lack| state.lines(mark, lack).len() as Score * priority(worths, lack));
            lines.sum::<Score>()
                * if self.gainer(mark) == state.mover() {
                    5
                } else {
                    -4
                }
        };
        (of_mark(Colour::Black) + of_mark(Colour::White)) / 4
    }

    /// What the mover gains by putting `mark` on `cell`: by the lines that it builds, and those
    /// that it spoils.
    pub fn gain(self, state: &State, worths: &Worths, cell: Cell, mark: Colour) -> Score {
        let row = state.grid().row;
        let mut built = 0;
        let mut spoiled = 0;
        for &line in state.grid().through(cell) {
            match (state.count(line, mark), state.count(line, !mark)) {
                (own, 0) => built += priority(worths, row - own - 1),
                // Spoiling a line denies the opponent its next stone, which is half as urgent as
                // one's own.
                (0, other) => spoiled += priority(worths, row - other - 1) / 2,
                _ => (),
            }
        }
        let sign = |mark| {
            if self.gainer(mark) == state.mover() {
                1
            } else {
                -1
            }
        };
        // Whoever takes the centre, and then copies the opponent through it, is never the first to
        // make a line.
        let opposite = state.grid().area() as Cell - 1 - cell;
        let copies = self == Self::Avoid
            && state.grid().area() % 2 == 1
            && (opposite == cell || state.at(opposite) == Some(!mark));
        if copies && built < worths[0] {
            COPYING
        } else {
            sign(mark) * built - sign(!mark) * spoiled
        }
    }
}

fn priority(worths: &Worths, lack: usize) -> Score {
    worths[lack.min(worths.len() - 1)]
}

/// Whether `mark` can never make a line against good blocking, when turns are single stones placed
/// anywhere.
///
/// This is the theorem of Erdős and Selfridge. Give each open line the chance that coin tosses
/// would complete it. The blocker can always take away as much of their sum as the maker's next
/// stone adds, and a finished line alone would make it 1.
pub fn is_blockable(state: &State, mark: Colour) -> bool {
    let row = state.grid().row;
    let chances = (1..row).map(|lack| (state.lines(mark, lack).len() as u128) << (row - lack));
    let sum = chances.sum::<u128>() + state.blank_lines() as u128;
    // The maker's stone at most doubles the sum.
    sum << usize::from(state.mover() == mark) < 1 << row
}
