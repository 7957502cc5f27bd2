//! How much of the clock a move may use.
//!
//! ```text
//! |<------------------------------- the time left ------------------------------->|
//! | spare: a share of it      | set aside: for a stall, and the  | untouched, and |
//! | goes to this move         | least time and overhead of each  | the margin     |
//! |                           | move up to a full board          |                |
//! ```

use std::time::Duration;

use super::{Params, params::clock::*};
use crate::{
    eval::{SCORE_PER_LOGIT, Score},
    rules::{Board, Rule},
};

/// The limits that a manager has set. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub turn: Option<Duration>,
    pub left: Option<Duration>,
    pub increment: Duration,
    /// What `left` was when the game began, or zero if that is not known.
    pub whole: Duration,
    /// What a move has been costing beyond its budget: in the pipe, the manager and the scheduler.
    pub overhead: Duration,
    /// The most that one recent move has cost beyond its budget.
    pub stall: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// What an ordinary move should take. `None` when time saved is of no use later.
    pub usual: Option<Duration>,
    /// When the search is cut off, whatever it is doing.
    pub most: Duration,
}

/// What the iterations so far say about how hard a move is.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub score: Score,
    /// How far the score is below that of the last few iterations.
    pub dropped: Score,
    /// The iterations for which the best move has stood.
    pub stable_iterations: u32,
    /// The best move's part of the nodes.
    pub share: f64,
}

impl Clock {
    pub fn per_move(turn: Duration) -> Self {
        Self {
            turn: Some(turn),
            ..Self::default()
        }
    }

    /// The budget for the next move on `board`, unless there is no limit.
    pub fn budget(&self, params: &Params, board: &Board) -> Option<Budget> {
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
        let stones = board.moves().len() as u32;
        let empties = board.size().area() as u32 - stones;
        let usable = left.saturating_sub(MARGIN + self.whole * UNTOUCHED_PER_MILLE / 1000);
        let for_moves = (LEAST_MOVE + OVERHEAD_FACTOR * self.overhead)
            .saturating_sub(self.increment)
            * empties.div_ceil(2).min(MOST_MOVES_TO_COME);
        let for_stalls = (STALL_FACTOR * self.stall).min(self.whole / STALLS_DIVISOR);
        let spare = usable.saturating_sub(for_moves + for_stalls);

        let to_the_draw = match board.rule() {
            Rule::Renju => empties.saturating_sub(RENJU_CELLS_LEFT),
            _ => empties,
        };
        // The growth is added after the draw limit, so the last moves of a long game do not use
        // up the clock: they seldom matter, and a stall there cannot be made good.
        let moves_ahead = (params.moves_ahead as u32)
            .min(to_the_draw / 2)
            .max(FEWEST_MOVES_AHEAD)
            + params.moves_ahead_growth as u32 * stones.min(GROWTH_STONES).pow(2) / 10_000;
        let usual = spare / moves_ahead + self.increment.min(spare) * INCREMENT_PERCENT / 100;
        let most = (usual * params.stretch as u32 / 100)
            .min(spare / 2)
            .max(LEAST_MOVE.min(usable / 2))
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

    /// Whether to stop rather than begin another iteration.
    pub fn is_spent(&self, elapsed: Duration, outlook: Outlook) -> bool {
        self.usual
            .is_some_and(|usual| elapsed >= usual.mul_f64(outlook.factor()))
    }
}

impl Outlook {
    /// The part of the usual time that the move deserves.
    fn factor(self) -> f64 {
        let stable = f64::from(self.stable_iterations.min(MOST_STABLE));
        let dropped = f64::from(self.dropped.clamp(0, MOST_DROP));
        let lead = f64::from(self.score.abs().min(MOST_LEAD)) / f64::from(SCORE_PER_LOGIT);
        let by_node_share = (NODE_SHARE_BASE - self.share).powf(NODE_SHARE_POWER);
        EARLY * by_node_share * (PER_DROP * dropped + PER_LEAD * lead - PER_STABLE * stable).exp()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{Content, Size};

    const MS: Duration = Duration::from_millis(1);

    proptest! {
        #![proptest_config(crate::testing::cases(500))]

        #[test]
        fn a_budget_leaves_a_margin_on_both_limits(turn in 1..400_000u32, left in 0..2_000_000u32, increment in 0..100_000u32) {
            let clock = Clock { turn: Some(turn * MS), left: Some(left * MS), increment: increment * MS, ..Clock::default() };
            let board = Board::new(Size::STANDARD, Rule::Freestyle);
            let budget = clock.budget(&Params::default(), &board).unwrap();
            prop_assert!(budget.most + MARGIN.min(turn * MS / 2) <= turn * MS);
            prop_assert!(budget.most.is_zero() || budget.most + MARGIN < left * MS);
            prop_assert!(budget.expected() <= budget.most);
        }
    }

    /// The budget of each move of a game that fills the board, and the time left at its end.
    /// Every move takes what `spent` picks from its budget, and the overhead.
    fn full_game(
        mut board: Board,
        whole: Duration,
        overhead: Duration,
        spent: fn(&Budget) -> Duration,
    ) -> (Vec<Budget>, Duration) {
        let mut budgets = Vec::new();
        let mut left = whole;
        for (ply, point) in board.size().points().enumerate() {
            if ply % 2 == 0 {
                let clock = Clock {
                    left: Some(left),
                    whole,
                    overhead,
                    ..Clock::default()
                };
                let budget = clock.budget(&Params::default(), &board).unwrap();
                left -= spent(&budget) + overhead;
                budgets.push(budget);
            }
            board.place(point, Content::Wall).unwrap();
        }
        (budgets, left)
    }

    #[test]
    fn a_full_board_of_hard_moves_leaves_a_twentieth_of_the_clock() {
        for (rule, side) in [(Rule::Renju, 15), (Rule::Caro, 15), (Rule::Freestyle, 20)] {
            for (whole, overhead) in [(1000, 0), (2000, 5), (5000, 15), (1_000_000, 100)] {
                let board = Board::new(Size::new(side, side).unwrap(), rule);
                let (budgets, left) = full_game(board, whole * MS, overhead * MS, |it| it.most);
                assert!(left >= whole * MS / 20, "{rule} {whole}: {left:?}");
                assert!(budgets.iter().all(|budget| budget.most >= LEAST_MOVE));
            }
        }
    }

    #[test]
    fn late_moves_still_have_time_to_search() {
        let board = Board::new(Size::STANDARD, Rule::Caro);
        // Most moves stop at about half of the usual time.
        let (budgets, _) = full_game(board, 180_000 * MS, MS, |it| it.expected() / 2);
        assert!(budgets[99].expected() > 100 * MS, "{:?}", budgets[99]);
    }

    #[test]
    fn a_stall_is_provided_for_but_cannot_take_the_whole_clock() {
        let board = Board::new(Size::STANDARD, Rule::Caro);
        let most = |left: u32, stall: u32| {
            let clock = Clock {
                left: Some(left * MS),
                whole: 2000 * MS,
                stall: stall * MS,
                ..Clock::default()
            };
            clock.budget(&Params::default(), &board).unwrap().most
        };
        assert!(most(300, 0) > 10 * MS);
        assert_eq!(most(300, 80), LEAST_MOVE);
        assert!(most(1000, 900) > 100 * MS);
    }

    #[test]
    fn hard_moves_get_more_time() {
        let budget = Budget {
            usual: Some(100 * MS),
            most: 400 * MS,
        };
        let plain = Outlook {
            score: 0,
            dropped: 0,
            stable_iterations: 4,
            share: 0.5,
        };
        assert!(!budget.is_spent(30 * MS, plain));
        assert!(budget.is_spent(
            30 * MS,
            Outlook {
                share: 0.95,
                ..plain
            }
        ));
        assert!(budget.is_spent(50 * MS, plain));
        for hard in [
            Outlook {
                stable_iterations: 0,
                ..plain
            },
            Outlook {
                dropped: 60,
                ..plain
            },
            Outlook {
                share: 0.1,
                ..plain
            },
            Outlook {
                score: -400,
                ..plain
            },
        ] {
            assert!(!budget.is_spent(50 * MS, hard), "{hard:?}");
        }
    }
}
