//! Wins that need no search, and the complete answers to an opponent's threats.
//!
//! Nothing here analyses cases. A cell is a defence if the tables say that a stone on it would
//! spoil the threat, so broken shapes, overlines and caro's extra blocks need no code of their own.

use std::cmp::Reverse;

use super::{Cell, Class, Position, Threat};
use crate::{rules::Colour, support::few::Few};

/// A few cells, on the stack. It has room for the strips of two cells.
pub type CellList = Few<Cell, 84>;

/// A move that wins against every defence, and the plies up to and including the five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuickWin {
    pub cell: Cell,
    pub plies: i32,
}

/// The moves that answer a threat, besides the defender's own fours. Some may be fouls.
pub struct Defences {
    pub cells: CellList,
    /// Whether every other move is proved to lose. Otherwise that is only likely.
    pub complete: bool,
}

impl Defences {
    /// The defences and the defender's fours, each once.
    #[inline(always)]
    pub fn moves<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Cell> + 'a {
        let us = position.to_move();
        self.cells
            .iter()
            .copied()
            .filter(move |&cell| position.threat(cell, us) < Threat::Four)
            .chain(position.fours(us))
    }
}

impl Position {
    /// A win for the side to move that can be read off the threat sets. It is sound under every
    /// rule.
    #[inline]
    pub fn quick_win(&self) -> Option<QuickWin> {
        self.quick_win_among(|_| true)
    }

    /// The same, beginning with an allowed move. If a faster win is barred, `plies` may be too
    /// high.
    #[inline]
    pub fn quick_win_among(&self, is_allowed: impl Fn(Cell) -> bool) -> Option<QuickWin> {
        let us = self.to_move();
        let them = !self.to_move();
        let allowed = |threat| self.cells(us, threat).filter(|&cell| is_allowed(cell));
        let first = |threat, plies| allowed(threat).next().map(|cell| QuickWin { cell, plies });
        if self.has(us, Threat::Five)
            && let Some(win) = first(Threat::Five, 1)
        {
            return Some(win);
        }
        if self.has(them, Threat::Five) {
            return None;
        }
        if self.has(us, Threat::OpenFour)
            && let Some(win) = first(Threat::OpenFour, 3)
        {
            return Some(win);
        }
        if self.has(us, Threat::FourThree) && self.four_three_is_exact(us) {
            let wins = |&cell: &Cell| self.harmless_block(cell, us).is_some();
            if let Some(cell) = allowed(Threat::FourThree).find(wins) {
                return Some(QuickWin { cell, plies: 5 });
            }
        }
        // One stone cannot stop threes on two lines, and without a four it cannot gain time.
        if self.has(us, Threat::DoubleThree)
            && !self.rule().has_fouls(us)
            && !self.has_fours(them)
            && !self.has(them, Threat::Foul)
        {
            return first(Threat::DoubleThree, 5);
        }
        None
    }

    /// Whether the mover makes five on `cell`, or an open four with no five to fear.
    #[inline]
    pub fn is_unstoppable(&self, cell: Cell) -> bool {
        match self.threat(cell, self.to_move()) {
            Threat::Five => true,
            Threat::OpenFour => !self.has(!self.to_move(), Threat::Five),
            _ => false,
        }
    }

    /// Every legal move, in reading order.
    pub fn legal_cells(&mut self) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.empty_cells().collect();
        cells.retain(|&cell| self.is_legal(cell));
        cells
    }

    /// Every legal move that leaves the opponent no five. The opponent must be threatening one.
    pub fn five_blocks(&mut self) -> CellList {
        let them = !self.to_move();
        let mut blocks = if self.rule().is_caro() {
            // A five can also be spoilt by shutting its far end.
            self.spoilers(them, Threat::Five, Class::Five)
        } else {
            let mut fives = self.cells(them, Threat::Five);
            let mut blocks = CellList::default();
            if let (Some(only), None) = (fives.next(), fives.next()) {
                blocks.push(only);
            }
            blocks
        };
        blocks.retain(|cell| self.is_legal(cell));
        blocks
    }

    /// The answers to the opponent's open three or coming four-three, if there is one.
    /// Neither side may be threatening five.
    pub fn defences(&self) -> Option<Defences> {
        let them = !self.to_move();
        if self.has(them, Threat::OpenFour) {
            return Some(Defences {
                cells: self.spoilers(them, Threat::OpenFour, Class::Four),
                complete: true,
            });
        }
        let mut threats = self
            .cells(them, Threat::FourThree)
            .filter_map(|cell| Some((cell, self.harmless_block(cell, them)?)));
        let (cell, block) = threats.next()?;
        let mut cells = CellList::default();
        cells.push(cell);
        self.for_gaps(cell, them, Class::OpenThree, |gap| cells.push(gap));
        self.for_gaps(block, !them, Class::ClosedThree, |gap| {
            if !cells.contains(&gap) {
                cells.push(gap);
            }
        });
        for (cell, block) in [(cell, block)].into_iter().chain(threats) {
            // Spoil the four or the three, or see to it that the forced block makes a four of our
            // own.
            cells.retain(|defence| {
                self.threat_with(cell, them, defence) < Threat::FourThree
                    || self.threat_with(block, !them, defence).may_be_four()
            });
        }
        Some(Defences {
            cells,
            complete: self.four_three_is_exact(them),
        })
    }

    /// Whether the opponent threatens an open four or a four-three.
    pub fn is_threatened(&self) -> bool {
        self.has(!self.to_move(), Threat::OpenFour) | self.has(!self.to_move(), Threat::FourThree)
    }

    /// The plies to the opponent's five after a move that is not among the [`Position::defences`].
    pub fn plies_if_ignored(&self) -> i32 {
        if self.has(!self.to_move(), Threat::OpenFour) {
            4
        } else {
            6
        }
    }

    /// The first of `cells` on which the opponent would make the most. When nothing saves the
    /// game, this at least stands in the way of the worst.
    pub fn most_threatened(&self, cells: impl Iterator<Item = Cell>) -> Option<Cell> {
        cells.min_by_key(|&cell| Reverse(self.threat(cell, !self.to_move())))
    }

    /// In caro a four may have several blocks, and in renju black's three may be false.
    fn four_three_is_exact(&self, attacker: Colour) -> bool {
        !self.rule().is_caro() && !self.rule().has_fouls(attacker)
    }

    /// Where `attacker`'s four on `cell` must be blocked, unless that block could make a four.
    fn harmless_block(&self, cell: Cell, attacker: Colour) -> Option<Cell> {
        self.block_of_four(cell, attacker)
            .filter(|&block| !self.threat(block, !attacker).may_be_four())
    }

    /// The five-cell of the simple four that `attacker` would make on `cell`.
    pub fn block_of_four(&self, cell: Cell, attacker: Colour) -> Option<Cell> {
        let classes = self.spot(cell).classes[attacker.index()];
        let direction = (0..4).find(|&direction| classes.get(direction) == Class::Four)?;
        let strip = self.strip(cell, direction);
        let gap = strip
            .gaps()
            .find(|&gap| self.tables().class(strip.with(gap, attacker), attacker) == Class::Five)?;
        Some(self.geometry().along(cell, direction, gap))
    }

    /// The cells on which the mover's stone would spoil the opponent's open four on `cell`.
    pub fn spoilers_of_open_four(&self, cell: Cell) -> CellList {
        self.spoilers_among(
            [cell].into_iter(),
            !self.to_move(),
            Threat::OpenFour,
            Class::Four,
        )
    }

    /// The cells on which the mover's stone would leave `attacker` no cell of `threat`, a threat
    /// made of lines of at least `class`.
    fn spoilers(&self, attacker: Colour, threat: Threat, class: Class) -> CellList {
        self.spoilers_among(self.cells(attacker, threat), attacker, threat, class)
    }

    fn spoilers_among(
        &self,
        targets: impl Iterator<Item = Cell>,
        attacker: Colour,
        threat: Threat,
        class: Class,
    ) -> CellList {
        let mut cells = CellList::default();
        for (i, target) in targets.enumerate() {
            if i == 0 {
                cells.push(target);
                self.for_gaps(target, attacker, class, |gap| cells.push(gap));
            }
            cells.retain(|defence| self.threat_with(target, attacker, defence) < threat);
        }
        cells
    }

    /// Adds the cells on which a second stone of the mover's would strengthen a line through
    /// `cell` into a four or more.
    pub fn four_makers(&self, cell: Cell, cells: &mut Vec<Cell>) {
        let us = self.to_move();
        for (direction, class) in self.spot(cell).classes[us.index()]
            .all()
            .into_iter()
            .enumerate()
        {
            let strip = self.strip(cell, direction);
            let matters = |&gap: &i32| {
                let stronger = self.tables().class(strip.with(gap, us), us);
                stronger != class && stronger >= Class::Four
            };
            cells.extend(
                strip
                    .gaps()
                    .filter(matters)
                    .map(|gap| self.geometry().along(cell, direction, gap)),
            );
        }
    }

    /// Visits the empty cells on those strips of `cell` where `colour` has at least `class`.
    #[inline(always)]
    pub fn for_gaps(&self, cell: Cell, colour: Colour, class: Class, mut visit: impl FnMut(Cell)) {
        let classes = self.spot(cell).classes[colour.index()];
        for direction in (0..4).filter(|&direction| classes.get(direction) >= class) {
            self.strip(cell, direction)
                .gaps()
                .for_each(|gap| visit(self.geometry().along(cell, direction, gap)));
        }
    }

    /// `colour`'s threat on `cell` if the mover played on `stone` first.
    #[inline]
    fn threat_with(&self, cell: Cell, colour: Colour, stone: Cell) -> Threat {
        match self.geometry().line_between(cell, stone) {
            None => self.threat(cell, colour),
            Some((_, 0)) => Threat::Quiet,
            Some((direction, offset)) => {
                let class = self.tables().class(
                    self.strip(cell, direction).with(offset, self.to_move()),
                    colour,
                );
                self.tables()
                    .code(
                        self.spot(cell).classes[colour.index()].with(direction, class),
                        colour,
                    )
                    .threat()
            }
        }
    }
}
