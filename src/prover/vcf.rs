//! The search for a victory by consecutive fours (VCF).
//!
//! It never invents a win: attacks may be pruned, and defences are not. A [`Mode`] says which
//! fours are tried and how much is kept of a win. The quick mode here ends each alpha-beta line,
//! and the prover has another for finding what a quiet move threatens.

use std::ops::Deref;

use crate::{
    patterns::{Cell, CellList, Class, MAX_PLY, Position, QuickWin, Threat},
    support::control::NodeCounter,
};

/// Which fours the quick search tries.
#[derive(Clone, Copy)]
pub enum Width {
    /// Only [promising](is_promising) ones. The prover comes to the others by itself.
    Narrow,
    /// Any that could [lead on](leads_on) to a win. This is for alpha-beta.
    Wide,
    /// Any as the first, and later those too that make even a closed two on another line. It takes
    /// in both of the others, so it finds again whatever they have found.
    Widest,
}

/// A win for the side to move within `fours` fours. After the first it tries only fours that build
/// on the last, so it misses some. Neither side may have a quick win or a five to block.
pub fn find(
    position: &mut Position,
    counter: &mut NodeCounter,
    fours: i32,
    width: Width,
) -> Option<QuickWin> {
    Vcf {
        position,
        counter,
        mode: Quick {
            last_ply: i32::MAX,
            width,
        },
    }
    .try_fours(fours, Cell::NONE)
}

/// The shortest of the wins that [`find`] can find, if it takes fewer plies than `to_beat`.
/// The side to move may have a five to block, but no quick win.
pub fn shortest(
    position: &mut Position,
    counter: &mut NodeCounter,
    mut to_beat: i32,
) -> Option<QuickWin> {
    let mut best = None;
    loop {
        let plies = to_beat - 1;
        let last_ply = position.ply() as i32 + plies;
        let mut search = Vcf {
            position: &mut *position,
            counter: &mut *counter,
            mode: Quick {
                last_ply,
                width: Width::Widest,
            },
        };
        let Some(win) = search.try_fours((plies - 1) / 2, Cell::NONE) else {
            return best;
        };
        (best, to_beat) = (Some(win), win.plies);
    }
}

pub trait Mode {
    /// What is kept of a win.
    type Win;
    /// Holds the fours of one node.
    type Fours: Default + Extend<Cell> + Deref<Target = [Cell]>;

    /// A win for the side to move that needs no search.
    fn immediate_win(&self, position: &Position) -> Option<Self::Win>;

    /// A win by a four on `cell`, before any block is known.
    fn four(cell: Cell) -> Self::Win;

    /// Adds to `win` a block of its four, and the win that follows that block.
    fn add_block(win: &mut Self::Win, block: Cell, next: Self::Win);

    /// Whether to try a four on `cell`, the last having been on `previous`.
    fn is_tried(&self, position: &Position, cell: Cell, previous: Cell) -> bool;

    /// Whether this search is already known to find nothing.
    fn has_failed(&self, _position: &Position, _previous: Cell, _fours: i32) -> bool {
        false
    }

    fn note_failure(&self, _position: &Position, _previous: Cell, _fours: i32) {}

    /// Hears that a line was left out for being too long.
    fn note_too_long(&self, _meter: &NodeCounter) {}
}

pub struct Vcf<'a, 'm, M> {
    pub position: &'a mut Position,
    pub counter: &'a mut NodeCounter<'m>,
    pub mode: M,
}

impl<M: Mode> Vcf<'_, '_, M> {
    /// A win for the side to move within `fours` fours, its last having been on `previous`.
    #[inline]
    pub fn attack(&mut self, fours: i32, previous: Cell) -> Option<M::Win> {
        let immediate = self.mode.immediate_win(self.position);
        immediate.or_else(|| self.try_fours(fours, previous))
    }

    #[inline]
    fn try_fours(&mut self, fours: i32, previous: Cell) -> Option<M::Win> {
        let us = self.position.to_move();
        if fours <= 0 || !self.position.has_fours(us) || self.counter.is_stopped() {
            return None;
        }
        if self.position.ply() + 2 > MAX_PLY {
            self.mode.note_too_long(self.counter);
            return None;
        }
        if self.mode.has_failed(self.position, previous, fours) {
            return None;
        }
        let mut tries = M::Fours::default();
        if self.position.has(!us, Threat::Five) {
            // The last block was a four itself, so the attack goes on only if ours is one too.
            let blocks = self.position.five_blocks();
            let is_four = |&cell: &Cell| self.position.threat(cell, us) >= Threat::Four;
            tries.extend(blocks.iter().copied().filter(is_four));
        } else {
            let is_tried = |&cell: &Cell| self.mode.is_tried(self.position, cell, previous);
            tries.extend(self.position.fours(us).filter(is_tried));
        }
        let win = tries.iter().find_map(|&cell| self.play_four(fours, cell));
        if win.is_none() && !tries.is_empty() && !self.counter.is_stopped() {
            self.mode.note_failure(self.position, previous, fours);
        }
        win
    }

    fn play_four(&mut self, fours: i32, cell: Cell) -> Option<M::Win> {
        if !self.position.is_legal(cell) {
            return None;
        }
        self.position.make(cell);
        self.counter.count();
        let blocks = self.position.five_blocks();
        let win = blocks.iter().try_fold(M::four(cell), |mut win, &block| {
            self.position.make(block);
            self.counter.count();
            let next = self.attack(fours - 1, cell);
            self.position.undo();
            M::add_block(&mut win, block, next?);
            Some(win)
        });
        self.position.undo();
        win
    }
}

/// Keeps only a win's first move and its length, and allocates nothing.
struct Quick {
    /// The ply by which the five must stand.
    last_ply: i32,
    width: Width,
}

impl Mode for Quick {
    type Win = QuickWin;
    type Fours = CellList;

    #[inline]
    fn immediate_win(&self, position: &Position) -> Option<QuickWin> {
        let is_in_time = |win: &QuickWin| position.ply() as i32 + win.plies <= self.last_ply;
        position.quick_win().filter(is_in_time)
    }

    fn four(cell: Cell) -> QuickWin {
        QuickWin { cell, plies: 3 }
    }

    fn add_block(win: &mut QuickWin, _: Cell, next: QuickWin) {
        win.plies = win.plies.max(next.plies + 2);
    }

    #[inline]
    fn is_tried(&self, position: &Position, cell: Cell, previous: Cell) -> bool {
        match self.width {
            Width::Narrow => is_promising(position, cell, previous),
            Width::Wide => follows(position, cell, previous) && leads_on(position, cell),
            Width::Widest => {
                previous == Cell::NONE
                    || builds_on(position, cell, previous, Class::ClosedTwo)
                    || follows(position, cell, previous) && leads_on(position, cell)
            }
        }
    }
}

/// A four is worth playing if it also makes something on another line, and follows from the last.
pub fn is_promising(position: &Position, cell: Cell, previous: Cell) -> bool {
    let builds = if previous == Cell::NONE {
        Class::ClosedTwo
    } else {
        Class::ClosedThree
    };
    builds_on(position, cell, previous, builds)
}

/// Whether a four follows the last, and makes at least `class` on another line.
fn builds_on(position: &Position, cell: Cell, previous: Cell, class: Class) -> bool {
    let classes = position.spot(cell).classes[position.to_move().index()];
    follows(position, cell, previous)
        && (classes.count_at_least(class) >= 2 || may_force_foul(position, cell))
}

/// Whether a four is the first, or in line with the last.
fn follows(position: &Position, cell: Cell, previous: Cell) -> bool {
    previous == Cell::NONE || position.geometry().line_between(previous, cell).is_some()
}

/// Whether a four could bring a win nearer, in one of these ways:
///
/// - It makes room for a new four on another line.
/// - It strengthens a four that is there, or makes a three into a double three.
/// - The opponent's fours hold back a double three or a four-three, and it stands in their way.
/// - Its block may be a foul.
///
/// Trying every four that [`follows`] finds a sixth more wins, for seven times the nodes.
#[inline]
fn leads_on(position: &Position, cell: Cell) -> bool {
    let us = position.to_move();
    let classes = position.spot(cell).classes;
    let [own, opposing] = [classes[us.index()], classes[(!us).index()]];
    let may_play_double_three = !position.rule().has_fouls(us);
    // Whether the two could be in one five, on a line where the four makes at least this class.
    let joins = |other: Cell, least: Class| {
        let line = position.geometry().line_between(cell, other);
        line.is_some_and(|(direction, steps)| {
            (1..=4).contains(&steps.abs()) && (least..Class::Four).contains(&own.get(direction))
        })
    };
    let strengthens_four = || position.fours(us).any(|four| joins(four, Class::ClosedTwo));
    let doubles_three = || {
        let mut threes = position.cells(us, Threat::Three);
        may_play_double_three && threes.any(|three| joins(three, Class::OpenTwo))
    };
    let is_held_back = position.has(us, Threat::FourThree)
        || may_play_double_three && position.has(us, Threat::DoubleThree);
    own.count_at_least(Class::ClosedThree) >= 2
        || own.count_at_least(Class::ClosedTwo) >= 2 && strengthens_four()
        || own.count_at_least(Class::OpenTwo) >= 2 && doubles_three()
        || is_held_back && opposing.count_at_least(Class::ClosedThree) > 0
        || may_force_foul(position, cell)
}

fn may_force_foul(position: &Position, cell: Cell) -> bool {
    let us = position.to_move();
    let suspect = |block| {
        matches!(
            position.threat(block, !us),
            Threat::Foul | Threat::DoubleThree | Threat::Four
        )
    };
    position.rule().has_fouls(!us) && position.block_of_four(cell, us).is_some_and(suspect)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        rules::{Board, Rule, Size, Symmetry, parse_points},
        support::{control::Control, stop::Stop},
        testing::{boards, cases},
    };

    /// The plies of the win that is found, under each symmetry of the board.
    fn wins(board: &Board, width: Width) -> Vec<Option<i32>> {
        let control = Control::new(Stop::default(), None, None, board.size().area());
        let win = |symmetry| {
            let mut position = Position::new(&board.reflected(symmetry));
            find(&mut position, &mut NodeCounter::new(&control), 4, width).map(|win| win.plies)
        };
        Symmetry::all(board.size()).map(win).collect()
    }

    fn after(moves: &str) -> Board {
        let moves = parse_points(moves).unwrap();
        let board = Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves).unwrap();
        assert_eq!(Position::new(&board).quick_win(), None);
        board
    }

    #[test]
    fn a_four_that_makes_a_three_into_a_double_three_is_tried() {
        // h8, and then h10.
        let board = after("e8 d8 f8 a1 g8 o1 h11 a15 j10 o15 k10 c2");
        assert_eq!(wins(&board, Width::Wide), [Some(7); 8]);
    }

    #[test]
    fn a_four_that_takes_away_the_defender_s_fours_is_tried() {
        // White's four on h8 holds back the double three on e12.
        let board = after("e8 d8 f8 h5 g8 h6 h4 h7 c12 a1 d12 o1 e13 o15 e14 m2");
        assert_eq!(wins(&board, Width::Wide), [Some(7); 8]);
    }

    proptest! {
        #![proptest_config(cases(60))]

        #[test]
        fn no_direction_is_favoured_and_the_widest_search_loses_no_win(board in boards(&[(9, 9), (15, 15)], true)) {
            let position = Position::new(&board);
            if position.quick_win().is_none() && !position.has(!board.to_move(), Threat::Five) {
                let found: Vec<bool> = wins(&board, Width::Wide).iter().map(Option::is_some).collect();
                prop_assert!(found.iter().all(|&it| it == found[0]));
                prop_assert!(!found[0] || wins(&board, Width::Widest).iter().all(Option::is_some));
            }
        }
    }
}
