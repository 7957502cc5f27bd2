//! A small board as text, with a box around each square.
//!
//! ```text
//!       a   b   c
//!     +---+---+---+
//!   1 | X |(O)|[ ]|
//!     +---+---+---+
//! ```

use super::{
    diagram::{Diagram, Place, Symbol, Window},
    text::Paint,
};

/// The columns and lines of text that a square takes, with one side of its box each way.
pub(super) const PITCH: Place = [4, 2];
/// A larger grid would not fit a terminal of 24 lines.
const LONGEST_SIDE: usize = 8;

impl Diagram {
    /// A cube's layers lie side by side, and are too wide for boxes.
    pub fn with_grid_if_small(self) -> Self {
        let is_small = self.sides().iter().all(|&side| side <= LONGEST_SIDE);
        Self {
            is_grid: is_small && self.titles.is_empty(),
            ..self
        }
    }

    pub(super) fn grid_lines(
        &self,
        [xs, ys]: Window,
        cursor: Option<Place>,
        paint: Paint,
    ) -> Vec<String> {
        let width = self.margins()[0] - 1;
        let line = |label: &str, rest: String| format!("{label:>width$} {rest}");
        let border = |dashes: &str| line("", format!("+{dashes}").repeat(xs.len()) + "+");
        let labels = xs.clone().map(|x| format!(" {:^3}", self.columns[x]));
        let mut lines = vec![line("", labels.collect())];
        for y in ys {
            let boxed = |x| {
                let square = self.at([x, y]);
                let [open, close] = self.brackets([x, y], cursor).unwrap_or([" "; 2]);
                match square.symbol {
                    Symbol::Empty => format!("|{open} {close}"),
                    symbol => format!("|{open}{}{close}", paint(symbol)),
                }
            };
            let squares: String = xs.clone().map(boxed).collect();
            lines.extend([border("---"), line(&self.rows[y], squares + "|")]);
        }
        lines.push(border(if self.has_floor { "===" } else { "---" }));
        lines
    }
}
