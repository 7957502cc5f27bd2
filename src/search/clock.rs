//! How much of the clock a move may use.

use std::time::Duration;

use super::{Params, params::clock::*};

/// The limits that a manager has set. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub turn: Option<Duration>,
    pub left: Option<Duration>,
    pub increment: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// What an ordinary move should take. `None` when time saved is of no use later.
    pub usual: Option<Duration>,
    /// When the search is cut off, whatever it is doing.
    pub most: Duration,
}

impl Clock {
    pub fn per_move(turn: Duration) -> Self {
        Self {
            turn: Some(turn),
            ..Self::default()
        }
    }

    pub fn budget(&self, params: &Params) -> Option<Budget> {
        let turn = self.turn.map(|turn| {
            if turn.is_zero() {
                INSTANT
            } else {
                turn - (MARGIN + turn / MARGIN_DIVISOR).min(turn / 2)
            }
        });
        let Some(left) = self.left else {
            return turn.map(|most| Budget { usual: None, most });
        };
        let spare = left.saturating_sub(MARGIN + RESERVE + left / MARGIN_DIVISOR);
        let usual =
            spare / params.moves_ahead as u32 + self.increment.min(spare) * INCREMENT_PERCENT / 100;
        let most = (usual * params.stretch as u32 / 100)
            .min(spare / 2)
            .min(turn.unwrap_or(Duration::MAX));
        Some(Budget {
            usual: (usual < most).then_some(usual),
            most,
        })
    }
}

impl Budget {
    /// What the move is likely to take.
    pub fn expected(&self) -> Duration {
        self.usual.unwrap_or(self.most)
    }

    /// Whether to stop rather than begin another iteration. A move is hard when the best move is
    /// new, when it took only a small `share` of the nodes, or when the score has `dropped`.
    pub fn is_spent(
        &self,
        elapsed: Duration,
        stable_iterations: u32,
        share: f64,
        dropped: i32,
    ) -> bool {
        let stability = BY_STABILITY[(stable_iterations as usize).min(BY_STABILITY.len() - 1)];
        let worry =
            (1.0 + f64::from(dropped) / DROP_TO_DOUBLE).clamp(LEAST_DROP_FACTOR, MOST_DROP_FACTOR);
        self.usual.is_some_and(|usual| {
            elapsed >= usual.mul_f64(EARLY * stability * worry * (NODE_SHARE_BASE - share))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MS: Duration = Duration::from_millis(1);

    proptest! {
        #![proptest_config(crate::testing::cases(500))]

        #[test]
        fn a_budget_leaves_a_margin_on_both_limits(turn in 1..400_000u32, left in 0..2_000_000u32, increment in 0..100_000u32) {
            let clock = Clock { turn: Some(turn * MS), left: Some(left * MS), increment: increment * MS };
            let budget = clock.budget(&Params::default()).unwrap();
            prop_assert!(budget.most + MARGIN.min(turn * MS / 2) <= turn * MS);
            prop_assert!(budget.most.is_zero() || budget.most + MARGIN < left * MS);
            prop_assert!(budget.expected() <= budget.most);
        }
    }

    #[test]
    fn a_game_of_hard_moves_never_empties_the_clock() {
        let mut left = 1000 * MS;
        for _ in 0..200 {
            let most = Clock {
                left: Some(left),
                ..Clock::default()
            }
            .budget(&Params::default())
            .unwrap()
            .most;
            left -= most + MS / 5;
        }
        assert!(left >= MARGIN, "{left:?}");
    }

    #[test]
    fn hard_moves_get_more_time() {
        let budget = Budget {
            usual: Some(100 * MS),
            most: 400 * MS,
        };
        assert!(budget.is_spent(60 * MS, 8, 0.9, 0));
        assert!(!budget.is_spent(150 * MS, 0, 0.4, 100));
    }
}
