//! A fast look for a win by fours and threes, for the leaves of alpha-beta.
//!
//! It pencils each threat and its blocks into a [`Sketch`], where a search would make them. So it
//! can afford every four that follows from the last, and finds nearly every win by fours.
//!
//! ```text
//!   . . . . . c .      After the four on a, which b blocks, it tries:
//!   . . . . X . .
//!   . . . X . . .        c, a new threat, on a line that the stone on a has strengthened
//!   . . a . d . .        d, if that was a threat already, since the two could be in one five
//!   . . b . . . .
//! ```
//!
//! A three is met by all of its blocks at once, as in Allis's threat-space search, so the attack
//! never branches. The defender's own fours are looked at only once it has got through.
//!
//! No proof rests on a scout. Its wins by fours are played out by [`super::vcf`], and those with
//! threes only raise an evaluation.

mod counter_attack;
#[cfg(test)]
mod tests;

use super::params::scout::*;
use crate::{
    patterns::{Cell, FollowUps, Neighbours, Position, Sketch, Threat},
    rules::Colour,
    support::{control::NodeCounter, few::Few},
};

/// The moves of a win, the first one last, each with the number of moves before it. In caro a four
/// may have several blocks, and then several moves have the same number.
pub type Plan = Few<(Cell, u8), 32>;

/// How far to look.
#[derive(Clone, Copy)]
pub struct Range {
    /// The most threats in a row. A closing double three counts as two, which it comes to.
    pub threats: i32,
    /// How many of them may be single threes.
    pub threes: i32,
    /// The most moves to look at in all.
    pub tries: u32,
}

/// What seems to win for the side to move, who has no quick win. With no `threes` in its range, a
/// plan ends with a double three only if the defender is left without a four.
#[inline]
pub fn scout(position: &mut Position, counter: &mut NodeCounter, range: Range) -> Option<Plan> {
    if range.threes > 0 {
        Scout::<true>::run(position, counter, range)
    } else {
        Scout::<false>::run(position, counter, range)
    }
}

/// The first move of a win with up to so many `threats`, and `threes` among them, if the side to
/// move seems to have one. Neither side may have a quick win or a five to block.
#[inline]
pub fn likely_win(
    position: &mut Position,
    counter: &mut NodeCounter,
    threats: i32,
    threes: i32,
) -> Option<Cell> {
    let range = Range {
        threats,
        threes,
        tries: LEAF_TRIES,
    };
    scout(position, counter, range)?
        .last()
        .map(|&(cell, _)| cell)
}

/// The lists of cells hold those of the start, and those that the current line has added. Some
/// have since been filled or spoilt.
struct Scout<'a, 'm, const WITH_THREES: bool> {
    sketch: Sketch<'a>,
    counter: &'a mut NodeCounter<'m>,
    us: Colour,
    range: Range,
    fours: Few<Cell, 48>,
    threes: Few<Cell, 48>,
    their_fours: Few<Cell, 32>,
    plan: Plan,
    /// The cells that the plan's moves and their blocks take, from its end backwards.
    zone: Few<Cell, 48>,
}

/// What is known on coming to one of our turns.
#[derive(Clone, Copy)]
struct Turn {
    threats_before: u8,
    /// How many more single threes may be played.
    threes_left: u8,
    /// Whether every threat so far was a four.
    is_by_fours: bool,
    /// Whether a three, single or double, is still worth a look on this line. It is too slow once
    /// a block has made a three, and for a proof once one has made room for a four.
    tries_threes: bool,
}

/// The moves worth a look after a threat, among its neighbours.
#[derive(Clone, Copy)]
struct Next {
    /// Those that make two threats at once.
    doubles: Neighbours,
    singles: Neighbours,
    /// Fours that the last threat has hardly touched. Only a line of fours goes on by these.
    loose_fours: Neighbours,
}

impl<const WITH_THREES: bool> Scout<'_, '_, WITH_THREES> {
    #[inline(always)]
    fn run(position: &mut Position, counter: &mut NodeCounter, range: Range) -> Option<Plan> {
        let mut scout = Scout::<WITH_THREES> {
            us: position.to_move(),
            sketch: Sketch::new(position),
            counter,
            range,
            fours: Few::default(),
            threes: Few::default(),
            their_fours: Few::default(),
            plan: Few::default(),
            zone: Few::default(),
        };
        scout.begin().then_some(scout.plan)
    }

    #[inline(always)]
    fn begin(&mut self) -> bool {
        let (position, us) = (self.sketch.beneath(), self.us);
        let their_fours = Threat::FOURS.map(|threat| position.count(!us, threat));
        let turn = Turn {
            threats_before: 0,
            threes_left: self.range.threes as u8,
            is_by_fours: true,
            tries_threes: WITH_THREES
                || !position.rule().has_fouls(us)
                    && their_fours.iter().sum::<usize>() <= MOST_FOURS_TO_SPOIL,
        };
        self.fours.extend(position.cells(us, Threat::FourThree));
        self.fours.extend(position.cells(us, Threat::Four));
        if turn.tries_threes {
            self.threes.extend(position.cells(us, Threat::DoubleThree));
            self.threes.extend(position.cells(us, Threat::Three));
            self.their_fours.extend(position.fours(!us));
        }
        let forced = position.cells(!us, Threat::Five).next();
        match forced {
            Some(cell) => self.wins(cell, turn),
            None => {
                (0..self.fours.len()).any(|i| self.wins(self.fours[i], turn))
                    || WITH_THREES
                        && (0..self.threes.len()).any(|i| self.wins(self.threes[i], turn))
            }
        }
    }

    /// Whether the empty `cell` makes a threat that wins. If so, the plan has it and all that
    /// follows.
    fn wins(&mut self, cell: Cell, turn: Turn) -> bool {
        self.range.tries = self.range.tries.saturating_sub(1);
        let (planned, zoned) = (self.plan.len(), self.zone.len());
        let open = self.sketch.follow_ups(cell, self.us);
        let is_win = if open.fives().is_empty() {
            turn.tries_threes && self.three_wins(cell, open, turn)
        } else {
            self.four_wins(cell, open, turn)
        };
        if is_win && !self.sketch.is_foul(cell, self.us) {
            self.plan.extend([(cell, turn.threats_before)]);
            self.zone.extend([cell]);
            return true;
        }
        self.plan.truncate(planned);
        self.zone.truncate(zoned);
        false
    }

    #[inline(always)]
    fn four_wins(&mut self, cell: Cell, open: FollowUps, turn: Turn) -> bool {
        let us = self.us;
        let is_win = self.sketch.blocks(cell, us, open.fives()).all(|block| {
            let left = self.sketch.after_block(cell, us, open, block);
            self.sketch.is_foul_block(cell, block, us)
                || self.wins_after(cell, Neighbours::from_iter([block]), left, turn)
        });
        if is_win {
            self.zone
                .extend(self.sketch.geometry().cells(cell, open.fives()));
        }
        is_win
    }

    #[inline(always)]
    fn three_wins(&mut self, cell: Cell, open: FollowUps, mut turn: Turn) -> bool {
        let blocks = open.three_blocks();
        let zoned = self.zone.len();
        let gets_through = match blocks.line() {
            _ if blocks.is_empty() => false,
            Some(direction) => {
                let Some(threes_left) = turn.threes_left.checked_sub(1) else {
                    return false;
                };
                (turn.threes_left, turn.is_by_fours) = (threes_left, false);
                WITH_THREES && self.wins_after(cell, blocks, open.without_line(direction), turn)
            }
            // One stone cannot stop threes on two lines.
            None => self.threats_left(turn) >= 2,
        };
        if !gets_through {
            return false;
        }
        self.zone.extend(self.sketch.geometry().cells(cell, blocks));
        self.sketch.toggle(cell, self.us);
        let (sketch, them) = (&mut self.sketch, !self.us);
        let is_stopped = if WITH_THREES {
            counter_attack::disturbs(sketch, them, &self.their_fours, &self.zone[zoned..])
        } else {
            (self.their_fours.iter()).any(|&four| sketch.is_four(four, them))
        };
        self.sketch.toggle(cell, self.us);
        !is_stopped
    }

    /// Whether the threat on `cell` wins against all these `blocks` together, which leave it these
    /// follow-ups.
    #[inline(always)]
    fn wins_after(&mut self, cell: Cell, blocks: Neighbours, left: FollowUps, turn: Turn) -> bool {
        let (us, position) = (self.us, self.sketch.beneath());
        let old_fours = position.geometry().among(cell, &self.fours);
        let old_threes = position.geometry().among(cell, &self.threes);
        let next = self.next(left, old_fours, old_threes, turn);
        let may_lead_on = !(next.doubles | next.singles | next.loose_fours).is_empty()
            || turn.is_by_fours
                && (turn.tries_threes && position.has(us, Threat::DoubleThree)
                    || position.rule().has_fouls(!us));
        if !may_lead_on
            || self.threats_left(turn) <= 1
            || self.range.tries == 0
            || self.counter.is_stopped()
            || self.sketch.is_foul(cell, us)
        {
            return false;
        }

        self.counter.count();
        let known = [self.fours.len(), self.threes.len(), self.their_fours.len()];
        let geometry = self.sketch.geometry();
        (self.fours).extend(geometry.cells(cell, left.fours().without(old_fours)));
        if WITH_THREES {
            (self.threes).extend(geometry.cells(cell, left.open_threes().without(old_threes)));
        }
        self.sketch.toggle(cell, us);
        let is_win = self.wins_against(cell, blocks, next, turn);
        self.sketch.toggle(cell, us);
        self.fours.truncate(known[0]);
        self.threes.truncate(known[1]);
        self.their_fours.truncate(known[2]);
        is_win
    }

    /// Chooses among a threat's follow-ups, knowing which were fours or threes before it.
    #[inline(always)]
    fn next(&self, left: FollowUps, fours: Neighbours, threes: Neighbours, turn: Turn) -> Next {
        let only_if = |is_wanted, cells| if is_wanted { cells } else { Neighbours::NONE };
        let old = fours | only_if(turn.tries_threes, threes);
        let is_first = turn.threats_before == 0;
        let may_add_three = WITH_THREES && turn.tries_threes && turn.threes_left > 0;
        let doubles = old & (left.fours() | left.open_threes());
        let singles = left.fours()
            | only_if(may_add_three, left.open_threes())
            | only_if(may_add_three && is_first, old & left.partners());
        let loose_fours = only_if(turn.is_by_fours, fours & left.partners());
        Next {
            doubles,
            singles: singles.without(doubles),
            loose_fours: loose_fours.without(doubles | singles),
        }
    }

    /// Pencils in the `blocks` of the threat on `last`, and tries what may come `next`.
    #[inline(always)]
    fn wins_against(&mut self, last: Cell, blocks: Neighbours, next: Next, mut turn: Turn) -> bool {
        let them = !self.us;
        turn.threats_before += 1;
        // The blocks are read before any is pencilled in, since the defender will play only one.
        let mut counter_fours = Few::<Cell, 2>::default();
        let mut foul_suspects = Neighbours::NONE;
        let geometry = self.sketch.geometry();
        for block in geometry.cells(last, blocks) {
            let theirs = self.sketch.follow_ups(block, them);
            counter_fours.extend(geometry.cells(block, theirs.fives()));
            foul_suspects = theirs.fours() | theirs.open_threes();
            if WITH_THREES {
                self.their_fours
                    .extend(geometry.cells(block, theirs.fours()));
                turn.tries_threes &= theirs.three_blocks().is_empty();
            } else {
                turn.tries_threes &= theirs.fours().is_empty();
            }
        }
        self.sketch.toggle_all(last, blocks, them);
        let is_win = match *counter_fours {
            [] => {
                self.goes_on(last, next, turn)
                    || self.forces_foul(last, blocks, foul_suspects, turn)
            }
            [forced] => !blocks.has_several() && self.wins(forced, turn),
            _ => false,
        };
        self.sketch.toggle_all(last, blocks, them);
        is_win
    }

    fn threats_left(&self, turn: Turn) -> i32 {
        self.range.threats - i32::from(turn.threats_before)
    }

    /// Whether one of the `next` moves wins, or a double three that the defender's fours held back.
    #[inline(always)]
    fn goes_on(&mut self, last: Cell, next: Next, turn: Turn) -> bool {
        let mut any_wins = |mut cells: Neighbours, turn| {
            cells.any(|it| self.wins(self.sketch.geometry().neighbour(last, it), turn))
        };
        let no_single_threes = Turn {
            threes_left: 0,
            ..turn
        };
        let is_win = if WITH_THREES {
            any_wins(next.doubles, turn)
                || any_wins(next.singles, turn)
                || any_wins(next.loose_fours, no_single_threes)
        } else {
            any_wins(next.doubles | next.singles | next.loose_fours, turn)
        };
        // The double threes of the start are the first of the threes.
        let held_back = self.sketch.beneath().count(self.us, Threat::DoubleThree);
        let held_back = held_back.min(self.threes.len());
        let is_freed = |i: usize| {
            let cell = self.threes[i];
            self.sketch.is_empty(cell) && self.wins(cell, no_single_threes)
        };
        is_win || turn.tries_threes && turn.is_by_fours && (0..held_back).any(is_freed)
    }

    /// In renju: whether black's one block has made a foul of a cell that blocks another four.
    #[inline(always)]
    fn forces_foul(
        &mut self,
        last: Cell,
        blocks: Neighbours,
        suspects: Neighbours,
        turn: Turn,
    ) -> bool {
        let us = self.us;
        if !self.sketch.beneath().rule().has_fouls(!us) || blocks.has_several() {
            return false;
        }
        let block = self
            .sketch
            .geometry()
            .cells(last, blocks)
            .next()
            .unwrap_or(last);
        // A four and its block can change places, so the block is among our fours.
        (suspects & self.sketch.geometry().among(block, &self.fours)).any(|suspect| {
            let suspect = self.sketch.geometry().neighbour(block, suspect);
            self.sketch.is_foul(suspect, !us)
                && (self.sketch.follow_ups(suspect, us).fives())
                    .any(|four| self.wins(self.sketch.geometry().neighbour(suspect, four), turn))
        })
    }
}
