//! Iterative deepening over the root's candidate moves, as one thread does it.

use std::cmp::Reverse;

use super::{
    alphabeta::{Node, NodeType, Searcher},
    candidates::Candidate,
    params::{
        PLY,
        root::{ASPIRATION_GROWTH, FIRST_ASPIRATION_DEPTH, POLICY_MARGIN_FACTOR},
    },
    score::{INFINITE, is_decided, is_loss, is_win},
};
use crate::eval::{Evaluator, MAX_EVALUATION, Score};

impl<E: Evaluator> Searcher<'_, E> {
    /// Searches to `depth` plies and brings the best `lines` candidates to the front, in order.
    /// If it is stopped half way, the front still holds the best that is known.
    pub fn iterate(&mut self, candidates: &mut [Candidate], depth: u32, lines: usize) {
        let lines = lines.min(candidates.len());
        for line in 0..lines {
            self.aspiration_search(&mut candidates[line..], depth);
        }
        if !self.counter.is_stopped() {
            candidates[..lines].sort_by_key(|candidate| Reverse(candidate.score));
        }
        // Time may run out just after the favourite is refuted. Any other move is then better.
        if is_loss(candidates[0].score) {
            let hope = candidates
                .iter()
                .position(|candidate| !is_loss(candidate.score));
            candidates[..=hope.unwrap_or(0)].rotate_right(1);
        }
    }

    /// Finds the best candidate, looking first in a narrow window around the last score.
    fn aspiration_search(&mut self, candidates: &mut [Candidate], depth: u32) {
        let (guess, mut width) = (candidates[0].score, self.params.aspiration);
        let narrow = depth >= FIRST_ASPIRATION_DEPTH && !is_decided(guess);
        let (mut alpha, mut beta) = if narrow {
            (guess - width, guess + width)
        } else {
            (-INFINITE, INFINITE)
        };
        while !self.counter.is_stopped() {
            let best = self.search_root(
                candidates,
                Node::new(alpha, beta, depth as i32 * PLY, NodeType::Pv),
            );
            width = (width * ASPIRATION_GROWTH).min(INFINITE);
            if best <= alpha {
                alpha = if is_decided(best) {
                    -INFINITE
                } else {
                    (best - width).max(-INFINITE)
                };
            } else if best >= beta {
                beta = if is_decided(best) {
                    INFINITE
                } else {
                    (best + width).min(INFINITE)
                };
            } else {
                break;
            }
        }
    }

    fn search_root(&mut self, candidates: &mut [Candidate], mut node: Node) -> Score {
        for i in 0..candidates.len() {
            let candidate = &mut candidates[i];
            // A proved loss stays one, and matters only if everything else loses too.
            if is_loss(candidate.score) && i > 0 && candidate.score <= node.best {
                continue;
            }
            if !is_loss(node.best) && i > 0 && self.is_pruned_at_root(&node, candidate.gap) {
                continue;
            }
            let (alpha, nodes) = (node.alpha, self.counter.nodes());
            let score = self.try_move(&mut node, candidate.cell, candidate.gap, 0);
            candidate.nodes += self.counter.nodes() - nodes;
            if self.counter.is_stopped() {
                break;
            }
            // An old proof outlives a search that has lost sight of it.
            if is_win(candidate.score) && score < candidate.score {
                (node.alpha, node.best) = (
                    node.alpha.max(candidate.score),
                    node.best.max(candidate.score),
                );
                continue;
            }
            if is_decided(score) || !is_decided(candidate.score) {
                // An upper bound must not be mistaken for a proof.
                candidate.score = if score > alpha {
                    score
                } else {
                    score.min(MAX_EVALUATION)
                };
            }
            if score > alpha {
                candidate.replies.clear();
                candidate.replies.extend(self.worker.pv.line(1));
            }
            // A move that fails low is still better than one proved to lose.
            if score > alpha || is_loss(candidates[0].score) && score > candidates[0].score {
                candidates[..=i].rotate_right(1);
            }
            if score >= node.beta {
                break;
            }
        }
        node.best
    }

    /// The root prunes by rating alone, and far more gently than other nodes.
    fn is_pruned_at_root(&self, node: &Node, gap: i32) -> bool {
        gap > POLICY_MARGIN_FACTOR
            * (self.params.gap_base + self.params.gap_per_ply * node.depth / PLY)
    }
}
