//! Renju fouls from the line tables.

use super::{Cell, Class, Position, Threat, code::Classes};
use crate::rules::Colour::{self, Black};

impl Position {
    /// Whether the side to move may play on the empty `cell`.
    #[inline]
    pub fn is_legal(&mut self, cell: Cell) -> bool {
        !self.rule().has_fouls(self.to_move())
            || !self.is_foul(cell, self.spot(cell).classes[Black.index()])
    }

    /// Adds the cells on which a stone of `colour` would spoil the attacker's use of `cell`: a
    /// white one by making black's move there a foul, a black one by lifting the foul from black's
    /// block.
    pub fn foul_changers(&mut self, cell: Cell, colour: Colour, cells: &mut Vec<Cell>) {
        let classes = self.spot(cell).classes[Black.index()];
        // A white stone adds nothing to black's lines, so it can only make a false three real.
        let may_change = self.rule().has_fouls(Black)
            && match colour {
                Black => self.is_foul(cell, classes),
                Colour::White => {
                    self.to_move() == Black
                        && classes
                            .all()
                            .iter()
                            .filter(|class| class.is_open_three())
                            .count()
                            >= 2
                }
            };
        if !may_change {
            return;
        }
        for other in self
            .empty_cells()
            .filter(|&other| other != cell)
            .collect::<Vec<_>>()
        {
            self.toggle_stone(other, colour);
            if self.is_foul(cell, self.read_spot(cell).classes[Black.index()]) != (colour == Black)
            {
                cells.push(other);
            }
            self.toggle_stone(other, colour);
        }
    }

    pub(super) fn is_foul(&mut self, cell: Cell, classes: Classes) -> bool {
        match self.tables().code(classes, Black).threat() {
            Threat::Foul => true,
            Threat::DoubleThree | Threat::Four if classes.count_at_least(Class::OpenThree) >= 2 => {
                // Only the tape changes during the recursion, so spots must not be trusted below.
                self.toggle_stone(cell, Black);
                let threes = (0..4).filter(|&direction| classes.get(direction).is_open_three());
                let foul = threes
                    .filter(|&direction| self.is_real_three(cell, direction))
                    .take(2)
                    .count()
                    == 2;
                self.toggle_stone(cell, Black);
                foul
            }
            _ => false,
        }
    }

    /// Whether the three through the stone on `cell` can become an open four by a move that is
    /// neither a five nor a foul.
    fn is_real_three(&mut self, cell: Cell, direction: usize) -> bool {
        let strip = self.strip(cell, direction);
        strip.gaps().any(|gap| {
            if self.tables().class(strip.with(gap, Black), Black) != Class::OpenFour {
                return false;
            }
            let extension = self.geometry().along(cell, direction, gap);
            let classes = self.read_spot(extension).classes[Black.index()];
            self.tables().code(classes, Black).threat() != Threat::Five
                && !self.is_foul(extension, classes)
        })
    }
}
