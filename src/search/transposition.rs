//! Alpha-beta's entries in the hash table.

use super::{
    params::{Depth, PLY, alphabeta::PROOF_PRIORITY},
    score::{is_decided, is_loss, is_win},
};
use crate::{
    eval::{Estimate, Score, Swing},
    patterns::Cell,
    support::table::Entry,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is at most this.
    Upper,
    /// The true score is at least this.
    Lower,
    Exact,
}

impl Bound {
    /// What a search of this window has shown by returning `score`.
    pub fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match score {
            _ if score >= beta => Self::Lower,
            _ if score > alpha => Self::Exact,
            _ => Self::Upper,
        }
    }

    /// Whether such a score alone answers a search of this window.
    pub fn settles(self, score: Score, alpha: Score, beta: Score) -> bool {
        match self {
            Self::Upper => score <= alpha,
            Self::Lower => score >= beta,
            Self::Exact => true,
        }
    }
}

/// What alpha-beta keeps of a position.
///
/// ```text
/// bit 58  56 55  53      52     51   43 42        32 31   30 29       16 15    0
///    [ fall | rise | threatened | depth | evaluation | bound | best move | score ]
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    pub best: Cell,
    /// Wins and losses are counted from this position, not from the root.
    pub score: Score,
    pub bound: Bound,
    /// Its score is kept to the nearest step.
    pub estimate: Estimate,
    /// Kept to the quarter ply, rounded up.
    pub depth: Depth,
    /// Whether the mover has a threat to answer.
    pub is_threatened: bool,
}

impl TtEntry {
    const DEPTH_STEP: Depth = PLY / 4;
    const EVALUATION_STEP: Score = 6;
    /// The stored number for an even evaluation, and for the usual swing.
    const EVEN: Score = 1 << 10;
    const USUAL: i32 = -*Swing::LEVELS.start();

    pub fn settles(&self, alpha: Score, beta: Score) -> bool {
        self.bound.settles(self.score, alpha, beta)
    }

    /// The better guess at the position's worth: the score, where its bound rules `evaluation` out.
    pub fn improve(&self, evaluation: Score) -> Score {
        if !is_decided(self.score) && self.settles(evaluation, evaluation) {
            self.score
        } else {
            evaluation
        }
    }

    /// Whether the position has been scouted for a win. It has unless its evaluation was enough.
    pub fn was_scouted(&self) -> bool {
        self.bound != Bound::Lower || self.best != Cell::NONE
    }

    /// Whether it shows a win or a loss in at most so many plies, which holds at any depth.
    pub fn is_proof(&self) -> bool {
        is_win(self.score) && self.bound != Bound::Upper
            || is_loss(self.score) && self.bound != Bound::Lower
    }
}

impl Entry for TtEntry {
    #[inline(always)]
    fn pack(self) -> u64 {
        let Estimate { score, swing } = self.estimate;
        let evaluation = score + Self::EVEN * Self::EVALUATION_STEP + Self::EVALUATION_STEP / 2;
        u64::from(self.score as u16)
            | u64::from(self.best.0) << 16
            | (self.bound as u64) << 30
            | (evaluation as u64 / Self::EVALUATION_STEP as u64) << 32
            | (((self.depth + Self::DEPTH_STEP - 1) / Self::DEPTH_STEP).clamp(0, 511) as u64) << 43
            | u64::from(self.is_threatened) << 52
            | ((swing.rise + Self::USUAL) as u64) << 53
            | ((swing.fall + Self::USUAL) as u64) << 56
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self {
            score: (bits as i16).into(),
            best: Cell((bits >> 16) as u16 & 0x3FFF),
            bound: [Bound::Upper, Bound::Lower, Bound::Exact, Bound::Exact]
                [(bits >> 30) as usize & 3],
            estimate: Estimate {
                score: (((bits >> 32) as Score & 0x7FF) - Self::EVEN) * Self::EVALUATION_STEP,
                swing: Swing {
                    rise: ((bits >> 53) as i32 & 7) - Self::USUAL,
                    fall: ((bits >> 56) as i32 & 7) - Self::USUAL,
                },
            },
            depth: ((bits >> 43) as Depth & 511) * Self::DEPTH_STEP,
            is_threatened: bits >> 52 & 1 != 0,
        }
    }

    fn priority(self) -> i32 {
        // A win by fours, at no depth, is soon found again.
        let is_dear = self.is_proof() && self.depth > 0;
        self.depth + if is_dear { PROOF_PRIORITY } else { 0 }
    }

    /// A proof gives way only to one that is as short.
    fn outlasts(self, newer: Self) -> bool {
        self.is_proof() && !(newer.is_proof() && newer.score.abs() >= self.score.abs())
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::{
        eval::MAX_EVALUATION, patterns::mix, search::score::win_in, support::table::HashTable,
    };

    fn entry_for(key: u64) -> TtEntry {
        TtEntry {
            best: if key.is_multiple_of(7) {
                Cell::NONE
            } else {
                Cell((key % 10_000) as u16)
            },
            score: (key % 60_001) as Score - 30_000,
            bound: [Bound::Upper, Bound::Lower, Bound::Exact][key as usize % 3],
            estimate: Estimate {
                score: (key % 2001) as Score * TtEntry::EVALUATION_STEP - MAX_EVALUATION,
                swing: Swing {
                    rise: (key >> 8 & 7) as i32 - 4,
                    fall: (key >> 16 & 7) as i32 - 4,
                },
            },
            depth: (key % 128) as Depth * PLY,
            is_threatened: key.is_multiple_of(5),
        }
    }

    #[test]
    fn racing_threads_read_what_was_written_or_nothing() {
        let table = HashTable::<TtEntry>::new(256);
        let hits = (0..400_000u64).into_par_iter().filter(|i| {
            table.put(mix(i % 40), entry_for(mix(i % 40)));
            let other = mix(i * 7 % 40);
            table
                .get(other)
                .inspect(|&entry| assert_eq!(entry, entry_for(other)))
                .is_some()
        });
        assert!(hits.count() > 0);
    }

    #[test]
    fn a_proof_is_replaced_only_by_one_as_short() {
        let table = HashTable::<TtEntry>::new(64);
        let score_after = |score, bound| {
            let entry = TtEntry {
                score,
                bound,
                ..entry_for(1)
            };
            table.put(1, entry);
            table.get(1).unwrap().score
        };
        assert_eq!(score_after(win_in(9), Bound::Upper), win_in(9));
        assert_eq!(score_after(win_in(15), Bound::Lower), win_in(15));
        assert_eq!(score_after(300, Bound::Exact), win_in(15));
        assert_eq!(score_after(win_in(17), Bound::Exact), win_in(15));
        assert_eq!(score_after(win_in(7), Bound::Upper), win_in(15));
        assert_eq!(score_after(win_in(13), Bound::Lower), win_in(13));
    }

    #[test]
    fn shallow_and_old_entries_make_way() {
        let table = HashTable::<TtEntry>::new(64);
        let put = |table: &HashTable<TtEntry>, key, plies| {
            table.put(
                key,
                TtEntry {
                    depth: plies * PLY,
                    score: 0,
                    ..entry_for(key)
                },
            )
        };
        [(1, 9), (2, 3), (3, 8), (4, 7), (5, 6)]
            .into_iter()
            .for_each(|(key, plies)| put(&table, key, plies));
        assert_eq!(
            [1, 2, 3, 4, 5].map(|key| table.get(key).is_some()),
            [true, false, true, true, true]
        );
        (0..3).for_each(|_| table.next_search());
        (6..10).for_each(|key| put(&table, key, 1));
        assert!((6..10).all(|key| table.get(key).is_some()));
    }
}
