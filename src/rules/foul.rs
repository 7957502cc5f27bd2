//! The kinds of foul in renju. `renju.rs` finds them on a board.

use std::fmt;

/// A move that black may not make in renju, unless it also makes exactly five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foul {
    /// Six or more in a row.
    Overline,
    /// Two fours at once.
    DoubleFour,
    /// Two open threes at once.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["overline", "double four", "double three"][*self as usize])
    }
}
