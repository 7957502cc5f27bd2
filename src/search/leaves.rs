//! What alpha-beta learns of a position without trying its moves: the evaluation, and whether
//! threats alone win it. This is the quiescence search.

use super::{
    ProofCost,
    score::win_in,
    searcher::Searcher,
    transposition::{Bound, TtEntry},
};
use crate::{
    eval::{Estimate, Evaluator, MAX_EVALUATION, Score},
    patterns::Cell,
    prover::{scout, vcf},
};

pub enum Scouted {
    /// Proved, by fours.
    Win(Score),
    /// An attack with threes seems to win. The entry has its first move, and a raised evaluation.
    LikelyWin(TtEntry),
    Nothing,
}

impl<E: Evaluator> Searcher<'_, E> {
    #[inline(always)]
    pub(super) fn estimate(&mut self) -> Estimate {
        let mut estimate = self.worker.estimate();
        if self.proof_cost.is_some() {
            estimate.score = ProofCost::of_evaluation(estimate.score);
        }
        estimate
    }

    /// The `evaluation` once corrected, and once tempered too. The table keeps neither, since
    /// the correction changes.
    #[inline(always)]
    pub(super) fn adjusted(&self, evaluation: Score, expected: Option<Score>) -> [Score; 2] {
        let corrected = (self.worker.corrections).apply(&self.worker.position, evaluation);
        [corrected, self.params.tempered(corrected, expected)]
    }

    /// Looks for a win in a position whose evaluation is `shortfall` below beta. The look with
    /// threes takes in the one by fours, which is then needed only to prove what it has found.
    #[inline(always)]
    pub(super) fn scout(&mut self, mut estimate: Estimate, shortfall: Score) -> Scouted {
        let position = &mut self.worker.position;
        let mut first_move = None;
        // Trying threes under a threat too lost 11 ± 6 Elo in 10,902 games.
        if shortfall <= self.params.likely_win_bonus && !position.is_threatened() {
            let (threats, threes) = (self.params.leaf_fours, self.params.leaf_threes);
            first_move = scout::likely_win(position, &mut self.counter, threats, threes);
            if first_move.is_none() {
                return Scouted::Nothing;
            }
        }
        if let Some(score) = self.win_by_fours(estimate) {
            return Scouted::Win(score);
        }
        let Some(best) = first_move else {
            return Scouted::Nothing;
        };
        let most = match self.proof_cost {
            Some(_) => ProofCost::CEILING - 1,
            None => MAX_EVALUATION,
        };
        estimate.score = (estimate.score + self.params.likely_win_bonus).min(most);
        self.store(best, estimate.score, Bound::Lower, estimate, 0);
        Scouted::LikelyWin(TtEntry {
            best,
            score: estimate.score,
            bound: Bound::Lower,
            estimate,
            depth: 0,
            is_threatened: self.worker.position.is_threatened(),
        })
    }

    /// The score of a win by fours for the mover, if the quick search finds one.
    #[inline]
    pub(super) fn win_by_fours(&mut self, estimate: Estimate) -> Option<Score> {
        let fours = self.params.leaf_fours;
        let win = vcf::find(&mut self.worker.position, &mut self.counter, fours)?;
        let score = win_in(self.ply() + win.plies);
        self.store(win.cell, score, Bound::Lower, estimate, 0);
        Some(score)
    }

    /// Keeps the evaluation of a position whose moves are not tried, unless the `known` entry says
    /// as much. Until the position is scouted, that is only a lower bound.
    #[inline(always)]
    pub(super) fn store_leaf(
        &self,
        known: Option<TtEntry>,
        estimate: Estimate,
        score: Score,
        is_scouted: bool,
    ) {
        let is_news = known.is_none_or(|entry| is_scouted && !entry.was_scouted());
        if is_news && !self.counter.is_stopped() {
            let bound = if is_scouted {
                Bound::Exact
            } else {
                Bound::Lower
            };
            self.store(Cell::NONE, score, bound, estimate, 0);
        }
    }
}
