//! Iterative deepening over the root's candidate moves, as one thread does it.

use std::cmp::Reverse;

use super::{
    candidates::Candidate,
    node::{Node, NodeType},
    params::{
        PLY,
        root::{ASPIRATION_GROWTH, FIRST_ASPIRATION_DEPTH, POLICY_MARGIN_FACTOR},
    },
    pv::LONGEST,
    score::{INFINITE, is_decided, is_loss, is_win},
    searcher::Searcher,
};
use crate::{
    eval::{Evaluator, MAX_EVALUATION, Score},
    patterns::{Cell, Threat},
};

impl<E: Evaluator> Searcher<'_, E> {
    /// Searches to `depth` plies and brings the best `lines` candidates to the front, in order.
    /// If it is stopped half way, the front still holds the best that is known.
    pub fn iterate(&mut self, candidates: &mut [Candidate], depth: u32, lines: usize) {
        let lines = lines.min(candidates.len());
        let finished = (lines > 1).then(|| candidates.to_vec());
        for line in 0..lines {
            self.aspiration_search(&mut candidates[line..], depth);
        }
        if let Some(finished) = finished.filter(|_| self.counter.is_stopped()) {
            fall_back(candidates, finished);
        }
        candidates[..lines].sort_by_key(|candidate| Reverse(candidate.score));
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
        let guess = candidates[0].score;
        let mut width = self.params.aspiration;
        if is_win(guess) {
            // Only a quicker win is of interest.
            let node = Node::new(guess, INFINITE, depth as i32 * PLY, NodeType::Pv);
            self.search_root(candidates, node);
            return;
        }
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
                // The score is unlikely to come back to the top of the window.
                if ![best, alpha, beta].into_iter().any(is_decided) {
                    beta = (alpha + beta) / 2;
                }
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
            let alpha = node.alpha;
            let nodes = self.counter.nodes();
            let gap = candidate.gap * self.params.root_gap / 64;
            let score = self.try_move(&mut node, candidate.cell, gap, 0);
            candidate.nodes += self.counter.nodes() - nodes;
            if self.counter.is_stopped() {
                break;
            }
            // An old proof outlives a search that has lost sight of it.
            if is_win(candidate.score) && (score < candidate.score || score <= alpha) {
                let proved = candidate.score;
                (node.alpha, node.best) = (alpha.max(proved), node.best.max(proved));
                if proved > alpha {
                    candidates[..=i].rotate_right(1);
                }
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
                if score < node.beta {
                    candidate.replies.extend(self.worker.pv.line(1));
                } else if !is_decided(score) {
                    // Every reply failed low, so none is on record as the best.
                    self.follow_hash_moves(candidate.cell, &mut candidate.replies);
                }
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

    /// Lists the play after `cell` that the table and the forced blocks suggest.
    fn follow_hash_moves(&mut self, cell: Cell, replies: &mut Vec<Cell>) {
        let position = &mut self.worker.position;
        position.make(cell);
        while replies.len() + 1 < LONGEST && position.quick_win().is_none() {
            let next = if position.has(!position.to_move(), Threat::Five) {
                position.five_blocks().first().copied()
            } else {
                self.table.get(position.hash()).map(|entry| entry.best)
            };
            let is_playable = |&cell: &Cell| position.is_empty(cell) && position.is_legal(cell);
            let Some(next) = next.filter(is_playable) else {
                break;
            };
            position.make(next);
            replies.push(next);
        }
        for _ in 0..=replies.len() {
            position.undo();
        }
    }

    /// The root prunes by rating alone, and far more gently than other nodes.
    fn is_pruned_at_root(&self, node: &Node, gap: i32) -> bool {
        gap > POLICY_MARGIN_FACTOR * self.params.most_gap(node.depth)
    }
}

/// Half an iteration leaves scores of two depths, and bounds among them, which cannot be ranked.
/// So several lines go back to the last finished one, and keep only what has been proved since.
fn fall_back(candidates: &mut [Candidate], mut finished: Vec<Candidate>) {
    for proved in candidates.iter().filter(|it| is_decided(it.score)) {
        if let Some(old) = finished.iter_mut().find(|old| old.cell == proved.cell) {
            old.clone_from(proved);
        }
    }
    finished.sort_by_key(|candidate| !is_win(candidate.score));
    candidates.clone_from_slice(&finished);
}
