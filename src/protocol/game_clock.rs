//! The game clock: what the manager says of it, and what the engine can tell from that.

use std::time::Duration;

use crate::{engine::overhead, search::Clock};

/// The time left in the game. `None` is no limit.
#[derive(Clone, Copy, Default)]
enum TimeLeft {
    /// Nothing has been said or used yet.
    #[default]
    WholeGame,
    /// The manager has just said so.
    Told(Option<Duration>),
    /// By the engine's own count since.
    Counted(Option<Duration>),
}

#[derive(Default)]
pub struct GameClock {
    pub turn: Option<Duration>,
    pub increment: Duration,
    pub game_time: Option<Duration>,
    left: TimeLeft,
    /// The most time that has been left in this game. It may be less than `game_time`, since a
    /// game can be taken up half way.
    most_left: Duration,
    /// What the latest `moves` have cost beyond their budgets, in all. It outlasts the game, as
    /// the manager and the machine do.
    overhead: Duration,
    /// The greatest of those costs. It is left out of their sum, so that one slow start is not
    /// expected of every move to come.
    stall: Duration,
    moves: u32,
}

impl GameClock {
    pub fn clock(&self) -> Clock {
        Clock {
            turn: self.turn,
            left: self.left(),
            increment: self.increment,
            whole: self.most_left.max(self.left().unwrap_or_default()),
            overhead: self.overhead / self.moves.saturating_sub(1).max(1),
            stall: self.stall,
        }
    }

    fn left(&self) -> Option<Duration> {
        match self.left {
            TimeLeft::WholeGame => self.game_time,
            TimeLeft::Told(left) => left,
            TimeLeft::Counted(left) => left.or(self.game_time),
        }
    }

    /// Takes the manager's word. Whatever it has charged beyond the engine's own count is overhead.
    pub fn tell(&mut self, left: Option<Duration>) {
        let counted = match self.left {
            TimeLeft::Counted(counted) => counted,
            _ => None,
        };
        let missing = |from: Option<Duration>| {
            let both = from.zip(left);
            both.map_or(Duration::ZERO, |(from, left)| from.saturating_sub(left))
        };
        if missing(self.left()) > overhead::MOST {
            self.most_left = Duration::ZERO;
        } else {
            self.add_overhead(missing(counted));
        }
        self.left = TimeLeft::Told(left);
    }

    /// Counts a move that took `used`, for managers that never say what is left.
    pub fn charge(&mut self, used: Duration) {
        self.most_left = self.clock().whole;
        if self.moves < overhead::MOST_MOVES {
            self.moves += 1;
        } else {
            self.overhead -= self.overhead / self.moves;
            self.stall -= self.stall / overhead::STALL_FADE_DIVISOR;
        }
        let left = self.left();
        self.left = TimeLeft::Counted(left.map(|left| left.saturating_sub(used) + self.increment));
    }

    /// Notes a search that took `time` for `nodes`, and was to take `most`. An overrun is seldom
    /// seen until moves are short, and it is then too late to save for them. But the load that
    /// causes it shows from the first move, as a low speed.
    pub fn note_search(&mut self, time: Duration, nodes: u64, most: Duration) {
        let hasty_moves = u32::try_from(nodes / u64::from(overhead::HASTY_NODES));
        let hasty = time / hasty_moves.unwrap_or(u32::MAX).max(1);
        let delay = hasty.saturating_sub(overhead::HASTY_USUAL);
        self.add_overhead(time.saturating_sub(most).max(delay));
    }

    fn add_overhead(&mut self, time: Duration) {
        let time = time.min(overhead::MOST);
        self.overhead += time.min(self.stall);
        self.stall = time.max(self.stall);
    }

    /// Winds the clock back to the whole game's time. A `time_left` sent since the last move is
    /// kept, because some managers send it before the START that goes with each request. With
    /// `may_go_on` the game may be the same one.
    pub fn restart(&mut self, may_go_on: bool) {
        if let TimeLeft::Counted(_) = self.left {
            self.left = TimeLeft::WholeGame;
        }
        if !may_go_on {
            self.most_left = Duration::ZERO;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn the_overhead_is_learned_from_the_time_left() {
        let mut clock = GameClock::default();
        let mut left = 5000 * MS;
        for _ in 0..30 {
            clock.tell(Some(left));
            clock.charge(40 * MS);
            left -= 50 * MS;
        }
        clock.tell(Some(left));
        assert_eq!(clock.clock().overhead, 10 * MS);
        assert_eq!(clock.clock().whole, 5000 * MS);
    }

    #[test]
    fn one_slow_move_is_a_stall_and_is_forgotten_in_time() {
        let mut clock = GameClock::default();
        clock.tell(Some(2000 * MS));
        clock.charge(40 * MS);
        clock.tell(Some(1900 * MS));
        let told = clock.clock();
        assert_eq!((told.overhead, told.stall), (Duration::ZERO, 60 * MS));
        (0..2000).for_each(|_| clock.charge(Duration::ZERO));
        assert!(clock.clock().stall < MS);
    }

    #[test]
    fn a_shared_processor_is_noticed_before_any_overrun() {
        let overhead_at = |nodes| {
            let mut clock = GameClock::default();
            for _ in 0..3 {
                clock.note_search(100 * MS, nodes, 400 * MS);
                clock.charge(100 * MS);
            }
            clock.clock().overhead
        };
        assert_eq!(overhead_at(100_000), Duration::ZERO);
        assert!(overhead_at(12_000) > 5 * MS);
    }

    #[test]
    fn a_clock_that_is_set_anew_is_a_whole_game_s() {
        let mut clock = GameClock::default();
        clock.tell(Some(180_000 * MS));
        clock.charge(40 * MS);
        clock.tell(Some(3000 * MS));
        let told = clock.clock();
        assert_eq!((told.whole, told.overhead), (3000 * MS, Duration::ZERO));
    }
}
