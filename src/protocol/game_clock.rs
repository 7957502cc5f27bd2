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
    moves: u32,
}

impl GameClock {
    pub fn clock(&self) -> Clock {
        Clock {
            turn: self.turn,
            left: self.left(),
            increment: self.increment,
            whole: self.most_left.max(self.left().unwrap_or_default()),
            overhead: self.overhead / self.moves.max(overhead::FEWEST_MOVES),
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
        }
        let left = self.left();
        self.left = TimeLeft::Counted(left.map(|left| left.saturating_sub(used) + self.increment));
    }

    /// Notes time that the latest move cost beyond its budget.
    pub fn add_overhead(&mut self, time: Duration) {
        self.overhead += time.min(overhead::MOST);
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
        let (mut clock, mut left) = (GameClock::default(), 5000 * MS);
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
    fn a_clock_that_is_set_anew_is_a_whole_game_s() {
        let mut clock = GameClock::default();
        clock.tell(Some(180_000 * MS));
        clock.charge(40 * MS);
        clock.tell(Some(3000 * MS));
        let told = clock.clock();
        assert_eq!((told.whole, told.overhead), (3000 * MS, Duration::ZERO));
    }
}
