//! How selective alpha-beta is: the margins past which it gives up on a node or a move, and the
//! depth that it takes off late moves.

use super::{
    Params,
    node::{Node, NodeType},
    params::{Depth, PLY, alphabeta::*},
};
use crate::{
    eval::{RATING_PER_LOGIT, Score, Swing},
    patterns::Threat,
};

/// What is known of a node before any of its moves is tried.
#[derive(Clone, Copy)]
pub struct StaticEval {
    pub guess: Score,
    pub swing: Swing,
    pub is_threatened: bool,
}

impl Params {
    /// Evaluation damping. An evaluation below the `expected` one says that the last move did better than its player
    /// had hoped. The search picks out just such errors, so only part of that is believed.
    /// With the deficit below and narrower aspiration windows, it gained 4 ± 7 Elo in 4,500 games,
    /// and a close variant 10 ± 8 in 4,200.
    #[inline]
    pub(super) fn tempered(&self, evaluation: Score, expected: Option<Score>) -> Score {
        let surprise = expected.map_or(0, |it| (it - evaluation).clamp(0, MOST_SURPRISE));
        evaluation + surprise * self.surprise_discount / 64
    }

    /// Volatility extension: the depth that a node gains for being likely to cross the window, or
    /// loses for being calm.
    /// At the leaves this makes a quiescence search of the network's own choosing.
    /// With the margins below that follow the swing, it gained 52 ± 18 Elo in 800 games.
    #[inline]
    pub(super) fn depth_shift(&self, is_above: bool, Swing { rise, fall }: Swing) -> Depth {
        let shift = if is_above {
            self.above_base + self.above_rise * rise + self.above_fall * fall
        } else {
            self.below_base + self.below_rise * rise + self.below_fall * fall
        };
        shift.min(MOST_SHIFT)
    }

    /// Reverse futility pruning: the score of a node whose `guess` is so far above beta that no
    /// search to `depth` is likely to bring it back.
    #[inline]
    pub(super) fn futile_score(
        &self,
        eval: StaticEval,
        beta: Score,
        depth: Depth,
        kind: NodeType,
    ) -> Option<Score> {
        let StaticEval {
            guess,
            swing,
            is_threatened,
        } = eval;
        let curve = depth * (depth - CURVE_START).min(CURVE_LENGTH);
        let margin = self.futility_base
            + self.futility_per_ply * depth / PLY
            + self.futility_curve * curve / (8 * PLY * PLY)
            + self.futility_threatened * i32::from(is_threatened)
            + self.futility_unexpected * i32::from(kind == NodeType::All);
        let lead = beta.abs().min(MOST_LEAD) - USUAL_LEAD;
        let margin = margin.max(0) * (128 + self.futility_lead * lead / LEAD_UNIT) / 128;
        let margin = doubled(
            margin,
            self.futility_rise * swing.rise + self.futility_fall * swing.fall,
        );
        (guess - margin >= beta).then(|| beta + (guess - beta) / FUTILE_EXCESS_DIVISOR)
    }

    pub(super) fn razor_margin(&self, depth: Depth, swing: Swing) -> Score {
        doubled(
            self.razor_base + self.razor_per_ply * depth / PLY,
            self.razor_rise * swing.rise + self.razor_fall * swing.fall,
        )
    }

    /// How far below the best a move may be rated, and still be searched to `depth`.
    pub(super) fn most_gap(&self, depth: Depth) -> i32 {
        self.gap_base + self.gap_per_ply * depth / PLY
    }

    /// Late move pruning and policy pruning: whether a move this late, or rated this far below the best,
    /// is not worth a look.
    #[inline]
    pub(super) fn is_pruned(&self, node: &Node, gap: i32) -> bool {
        let (deficit, pv_gap) = match node.kind {
            NodeType::Pv => (0, self.gap_pv),
            _ => (self.deficit(node), 0),
        };
        16 * node.tried + self.lmp_deficit * deficit / RATING_PER_LOGIT
            >= self.lmp_base + self.lmp_per_ply * node.depth / PLY
            || gap + deficit > self.most_gap(node.depth) + pv_gap
    }

    /// How unlikely any further move is to raise alpha, as a rating: the more so the further that
    /// the evaluation, and the best move so far, have fallen short of it.
    #[inline]
    fn deficit(&self, node: &Node) -> i32 {
        let shortfall = (node.alpha - node.best).clamp(0, MOST_SHORTFALL) + SHORTFALL_NOISE;
        self.deficit_eval * node.below_alpha / 128
            + self.deficit_best * (log2(shortfall) - log2(USUAL_SHORTFALL)) / 16
    }

    /// The late move reduction for a move that makes `threat`, and is rated `gap` below the best.
    #[inline]
    pub(super) fn reduction(&self, node: &Node, threat: Threat, gap: i32) -> Depth {
        let late = self.lmr_log * log2(node.depth / PLY + 1) * log2(node.tried + 1) / (2 * 16 * 16);
        let deeper = node.depth.min(MOST_DECAY_DEPTH) - USUAL_GAP_DEPTH;
        let by_rating = self.lmr_gap * gap / RATING_PER_LOGIT
            - self.lmr_gap_decay * gap.min(MOST_DECAYED_GAP) * deeper
                / (RATING_PER_LOGIT * 4 * PLY);
        let by_kind = match node.kind {
            NodeType::Pv => -self.lmr_less_pv,
            NodeType::Cut => self.lmr_cut_node,
            NodeType::All => 0,
        };
        let by_node = self.lmr_below_alpha * node.below_alpha / 128
            - self.lmr_less_defence * i32::from(node.is_threatened)
            - self.lmr_less_hash_move * i32::from(node.has_hash_move);
        let for_threat = match threat {
            Threat::Quiet | Threat::Foul => 0,
            Threat::Three | Threat::DoubleThree => self.lmr_less_three,
            _ => self.lmr_less_four,
        };
        (self.lmr_base + late + by_rating + by_kind + by_node - for_threat).max(0)
    }
}

/// `margin`, doubled so many 64ths of a time, and straight between whole doublings.
#[inline]
fn doubled(margin: Score, times: i32) -> Score {
    let times = 64 * MOST_DOUBLINGS + times.clamp(-64 * MOST_DOUBLINGS, 64 * MOST_DOUBLINGS);
    ((margin * (64 + times % 64) / 64) << (times / 64)) >> MOST_DOUBLINGS
}

/// Sixteen times the logarithm, straight between powers of two. It is exact on every platform.
fn log2(n: i32) -> i32 {
    let whole = n.max(1).ilog2();
    16 * whole as i32 + (n.max(1) << 4 >> whole) - 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_doubles_and_halves_up_to_a_limit() {
        let margins = [-999, -64, 0, 32, 64, 999].map(|times| doubled(80, times));
        assert_eq!(margins, [10, 40, 80, 120, 160, 640]);
    }

    #[test]
    fn only_a_move_that_seems_better_than_hoped_is_tempered() {
        let params = Params::default();
        assert!((-99..0).contains(&params.tempered(-100, Some(0))));
        assert_eq!(params.tempered(100, Some(0)), 100);
        assert_eq!(params.tempered(-100, None), -100);
    }

    #[test]
    fn a_node_far_below_alpha_gives_up_sooner() {
        let moves_tried = |below_alpha: Score, kind| {
            let node = |tried| Node {
                tried,
                below_alpha,
                best: -below_alpha,
                ..Node::new(0, 1, 4 * PLY, kind)
            };
            (1..).find(|&tried| Params::default().is_pruned(&node(tried), 0))
        };
        assert!(moves_tried(300, NodeType::All) < moves_tried(0, NodeType::All));
        assert_eq!(moves_tried(300, NodeType::Pv), moves_tried(0, NodeType::Pv));
    }

    #[test]
    fn a_line_of_the_sharpest_defences_still_loses_depth() {
        assert!(Params::default().defence_extension + MOST_SHIFT < PLY);
    }
}
