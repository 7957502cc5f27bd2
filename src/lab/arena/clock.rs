//! An engine's time in one game.

use std::time::Duration;

use super::{player::Player, settings::Conditions};

/// The `time_left` that means no limit.
const UNLIMITED_MS: u128 = i32::MAX as u128;

/// As in Gomocup, an overdraft on the game's time adds up, so that tolerance is granted once a
/// game. That on the time for a move is granted each move.
pub struct Clock {
    turn: Option<Duration>,
    /// The game's time with the increments so far.
    granted: Option<Duration>,
    increment: Duration,
    tolerance: Duration,
    pub used: Duration,
    pub requests: u32,
}

impl Clock {
    pub fn new(player: &Player, conditions: Conditions) -> Self {
        let patience = Some(conditions.patience_ms).filter(|_| player.clock_ms.is_none());
        Self {
            turn: player.turn_ms.or(patience).map(Duration::from_millis),
            granted: player.clock_ms.map(Duration::from_millis),
            increment: Duration::from_millis(player.increment_ms),
            tolerance: Duration::from_millis(conditions.tolerance_ms),
            used: Duration::ZERO,
            requests: 0,
        }
    }

    /// What the engine is told.
    pub fn left_ms(&self) -> u128 {
        self.granted.map_or(UNLIMITED_MS, |granted| {
            granted.saturating_sub(self.used).as_millis()
        })
    }

    /// The longest that the next reply may take.
    pub fn allowance(&self) -> Duration {
        let turn = self.turn.map(|turn| turn + self.tolerance);
        let game = self
            .granted
            .map(|granted| (granted + self.tolerance).saturating_sub(self.used));
        turn.into_iter().chain(game).min().unwrap_or_default()
    }

    /// Charges a reply, and says by how much it was late if it was.
    pub fn charge(&mut self, time: Duration) -> Result<(), String> {
        self.used += time;
        self.requests += 1;
        for (used, limit, of) in [(time, self.turn, "move"), (self.used, self.granted, "game")] {
            if let Some(limit) = limit.filter(|&limit| used > limit + self.tolerance) {
                let [used, limit] = [used, limit].map(|time| time.as_millis());
                return Err(format!("took {used} ms of {limit} for the {of}"));
            }
        }
        self.granted = self.granted.map(|granted| granted + self.increment);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn clock(turn: Option<u64>, game: Option<u64>, increment: u64) -> Clock {
        Clock {
            turn: turn.map(ms),
            granted: game.map(ms),
            increment: ms(increment),
            tolerance: ms(100),
            used: Duration::ZERO,
            requests: 0,
        }
    }

    #[test]
    fn an_overdraft_adds_up_and_increments_repay_it() {
        let mut clock = clock(None, Some(100), 10);
        assert_eq!(clock.charge(ms(160)), Ok(()));
        assert_eq!((clock.left_ms(), clock.allowance()), (0, ms(50)));
        assert_eq!(clock.charge(ms(5)), Ok(()));
        assert_eq!(clock.allowance(), ms(55));
        assert_eq!(
            clock.charge(ms(56)).unwrap_err(),
            "took 221 ms of 120 for the game"
        );
    }

    #[test]
    fn the_time_for_a_move_is_tolerated_afresh() {
        let mut clock = clock(Some(50), None, 0);
        for _ in 0..3 {
            assert_eq!(clock.charge(ms(150)), Ok(()));
        }
        assert_eq!(
            clock.charge(ms(151)).unwrap_err(),
            "took 151 ms of 50 for the move"
        );
    }
}
