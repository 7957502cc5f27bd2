//! Principal-variation search.
//!
//! Most cuts here are heuristic, but none can produce a decided score: moves are pruned only once
//! some move is known not to lose, and a node is lost only when every empty cell has been tried or
//! is proved useless. So a win that this search reports holds against every defence.

use super::{
    leaves::Scouted,
    node::{Node, NodeType},
    params::{Depth, PLY, alphabeta::*},
    picker::MoveList,
    pruning::StaticEval,
    score,
    score::{is_decided, is_loss, loss_in, win_in},
    searcher::Searcher,
    transposition::{Bound, TtEntry},
    worker::Worker,
};
use crate::{
    eval::{Estimate, Evaluator, Rated, Score},
    patterns::{Cell, CellList, MAX_PLY, Threat},
};

impl<E: Evaluator> Searcher<'_, E> {
    /// The parent's evaluation, if it has one, comes as the score `expected` here.
    fn search(
        &mut self,
        alpha: Score,
        beta: Score,
        mut depth: Depth,
        kind: NodeType,
        expected: Option<Score>,
    ) -> Score {
        let ply = self.ply();
        let is_pv = kind == NodeType::Pv;
        if is_pv {
            self.worker.pv.clear(ply as usize);
        }

        // Positions that need no search, or leave no choice.
        let position = &self.worker.position;
        if let Some(win) = position.quick_win() {
            return win_in(ply + win.plies);
        }
        if position.is_full() || position.ply() >= MAX_PLY || self.counter.is_stopped() {
            return 0;
        }
        if position.has(!position.to_move(), Threat::Five) {
            return self.block_five(Node::new(alpha, beta, depth, kind));
        }
        // Mate-distance pruning: no line from here can beat a win already found.
        if win_in(ply + 3) <= alpha {
            return win_in(ply + 3);
        }
        if loss_in(ply + 2) >= beta {
            return loss_in(ply + 2);
        }

        let mut entry = self.probe();
        if let Some(proof) = entry.filter(TtEntry::is_proof) {
            return self.shorten(proof, Node::new(alpha, beta, depth, kind));
        }
        if let Some(entry) = entry.filter(|entry| !is_pv && entry.settles(alpha, beta))
            && entry.depth >= depth
        {
            return entry.score;
        }
        let mut estimate = match entry {
            Some(entry) => {
                // Its move is the first that will be looked up.
                self.prefetch_after(entry.best);
                entry.estimate
            }
            None => self.estimate(),
        };
        let [mut corrected, mut tempered] = self.adjusted(estimate.score, expected);

        // A position that would fail low is scouted for a win first. Not doing so when far below
        // alpha lost 40 ± 12 Elo in 2,782 games.
        let was_scouted = entry.is_some_and(|entry| entry.was_scouted());
        let is_scouted = was_scouted || tempered < beta;
        if is_scouted && !was_scouted {
            match self.scout(estimate, beta - tempered) {
                Scouted::Win(score) => return score,
                Scouted::LikelyWin(raised) => {
                    (entry, estimate) = (Some(raised), raised.estimate);
                    [corrected, tempered] = self.adjusted(estimate.score, expected);
                }
                Scouted::Nothing => {}
            }
        }
        let guess = entry.map_or(tempered, |entry| entry.improve(tempered));
        let shift = if is_pv || is_decided(beta) {
            0
        } else {
            self.params.depth_shift(guess >= beta, estimate.swing)
        };
        depth += shift;
        if depth <= 0 {
            self.store_leaf(entry, estimate, tempered, is_scouted);
            return tempered;
        }

        let hash = self.worker.position.hash();
        self.worker.rated_lists.prefetch(hash);

        // Reverse futility pruning and razoring: positions so far from the window that no move
        // is likely to bring them back.
        let is_threatened = self.worker.position.is_threatened();
        let mut below_alpha = 0;
        if !is_pv && !is_decided(beta) {
            let eval = StaticEval {
                guess,
                swing: estimate.swing,
                is_threatened,
            };
            if let Some(score) = self.params.futile_score(eval, beta, depth, kind) {
                self.store_leaf(entry, estimate, tempered, is_scouted);
                return score;
            }
            if guess + self.params.razor_margin(depth, estimate.swing) <= alpha {
                self.store_leaf(entry, estimate, tempered, is_scouted);
                return guess;
            }
            below_alpha = (alpha - guess).clamp(-MOST_BELOW_ALPHA, MOST_BELOW_ALPHA);
        }

        // Pruning may drop the first four of a win, so a new node looks for one as a leaf does.
        // It gained 7 ± 15 Elo in 1,632 games.
        if !is_scouted && let Some(score) = self.win_by_fours(estimate) {
            return score;
        }

        // The hash move goes first, and often saves listing the others. Without one, the node
        // gets an internal iterative reduction.
        let hash_move = entry
            .map(|entry| entry.best)
            .filter(|&cell| self.is_playable(cell));
        if hash_move.is_none() && depth > IIR_DEPTH {
            depth -= self.params.iir_reduction;
        }
        let mut node = Node {
            below_alpha,
            is_threatened,
            has_hash_move: hash_move.is_some(),
            expected_next: Some(-corrected),
            ..Node::new(alpha, beta, depth, kind)
        };
        if let (Some(cell), Some(entry)) = (hash_move, entry) {
            let mut extension = 0;
            if let Some((bar, best_other)) = self.singular_search(&node, &entry) {
                if best_other < bar {
                    extension = self.params.singular_extension;
                } else if bar >= beta && !is_pv {
                    // Multi-cut: two moves are good enough, so one of them will hold up.
                    return bar;
                }
            }
            self.try_move(&mut node, cell, 0, extension);
        }
        if !node.is_cut_off() {
            self.try_others(&mut node, hash_move.unwrap_or(Cell::NONE));
        }
        if self.counter.is_stopped() {
            return 0;
        }

        let bound = Bound::of(node.best, alpha, beta);
        if bound.settles(node.best, tempered, tempered) {
            let Worker {
                position,
                corrections,
                ..
            } = &mut *self.worker;
            corrections.learn(position, node.best - estimate.score, depth);
        }
        let best_cell = if bound == Bound::Upper {
            hash_move.unwrap_or(Cell::NONE)
        } else {
            node.best_cell
        };
        // The table answers for the depth that was asked for, since it is probed before the shift.
        self.store(best_cell, node.best, bound, estimate, depth - shift);
        node.best
    }

    /// A position that is proved won or lost. All that a search can add is a quicker end, and it
    /// must not lose sight of the proof while it looks for one.
    fn shorten(&mut self, proof: TtEntry, mut node: Node) -> Score {
        let is_won = proof.score > 0;
        if is_won {
            (node.alpha, node.best) = (node.alpha.max(proof.score), proof.score);
        } else {
            node.beta = node.beta.min(proof.score);
        }
        let (alpha, beta) = (node.alpha, node.beta);
        let was_searched = proof.bound == Bound::Exact && proof.depth >= node.depth;
        if alpha >= beta || node.depth <= 0 || was_searched {
            return proof.score;
        }
        let hash_move = Some(proof.best).filter(|&cell| self.is_playable(cell));
        if let Some(cell) = hash_move {
            self.try_move(&mut node, cell, 0, 0);
        }
        if !node.is_cut_off() {
            self.try_others(&mut node, hash_move.unwrap_or(Cell::NONE));
        }
        if self.counter.is_stopped() {
            return 0;
        }
        let is_quicker = if is_won {
            node.best > alpha
        } else {
            node.best < beta
        };
        let (cell, score, bound) = if is_quicker {
            (node.best_cell, node.best, Bound::of(node.best, alpha, beta))
        } else {
            self.worker.pv.clear(self.worker.position.ply());
            (proof.best, proof.score, Bound::Exact)
        };
        self.store(cell, score, bound, proof.estimate, node.depth);
        score
    }

    /// The opponent threatens five. Blocking costs no depth, so no line ends on a four.
    fn block_five(&mut self, mut node: Node) -> Score {
        node.best = loss_in(self.ply() + 2);
        let depth = if node.depth > -self.params.block_extension {
            node.depth + self.params.block_extension
        } else {
            0
        };
        let alpha = node.alpha;
        let blocks = self.worker.position.five_blocks();
        for &cell in blocks.iter() {
            self.make(cell);
            let score = -self.search(-node.beta, -node.alpha, depth, node.kind.child(), None);
            self.worker.position.undo();
            self.record_score(&mut node, cell, score);
            if node.is_cut_off() {
                break;
            }
        }
        // Caro gives a choice of blocks. A later turn may have too few nodes to find again which
        // one wins, so that is stored. Nothing reads this entry's estimate.
        let is_won = node.best > alpha && score::is_win(node.best);
        if blocks.len() > 1 && is_won && !self.counter.is_stopped() {
            let estimate = Estimate::default();
            self.store(node.best_cell, node.best, Bound::Lower, estimate, depth);
        }
        node.best
    }

    /// Tests whether the hash move is singular: returns a bar a little under its score, and
    /// what the other moves make of that bar in a shallow search.
    fn singular_search(&mut self, node: &Node, entry: &TtEntry) -> Option<(Score, Score)> {
        let trusted = entry.bound != Bound::Upper
            && entry.depth >= node.depth - SINGULAR_ENTRY_SLACK
            && !is_decided(entry.score);
        if node.depth < self.params.singular_depth || !trusted {
            return None;
        }
        let bar = entry.score - self.params.singular_margin * node.depth / (16 * PLY);
        let mut others = Node::new(
            bar - 1,
            bar,
            node.depth / SINGULAR_DEPTH_DIVISOR,
            NodeType::All,
        );
        // Only the comparison with the bar matters, so no loss need be proved.
        others.best = bar - 1;
        others.expected_next = node.expected_next;
        self.try_others(&mut others, entry.best);
        Some((bar, others.best))
    }

    /// Tries every move but `skip`, best rated first, until one cuts off or the rest are pruned.
    fn try_others(&mut self, node: &mut Node, skip: Cell) {
        let mark = self.worker.moves.mark();
        // Better ratings save as much at every depth, but nearly all the cost is near the leaves.
        let list = self
            .worker
            .list_moves(node.depth >= self.params.refine_depth);
        self.try_list(node, &list, skip);
        if is_loss(node.best) && !node.is_cut_off() && !self.counter.is_stopped() {
            if list.complete {
                node.best = node.best.max(loss_in(
                    self.ply() + self.worker.position.plies_if_ignored(),
                ));
            } else {
                let rest = self.worker.list_remainder(list);
                self.try_list(node, &rest, skip);
            }
        }
        // Every empty cell is a foul, and black must play one.
        node.best = node.best.max(loss_in(self.ply() + 2));
        self.worker.moves.release(mark);
    }

    fn try_list(&mut self, node: &mut Node, list: &MoveList, skip: Cell) {
        let Worker {
            position,
            history,
            moves,
            ..
        } = &mut *self.worker;
        let us = position.to_move();
        history.add_bonuses(us, self.params.history_weight, moves.moves(list));
        self.barred.demote(position, moves.moves(list));

        let mut failed = CellList::default();
        let mut next = self.worker.moves.pick(list, 0, Rated::ABOVE_ALL);
        let top_rating = next.map_or(0, Rated::rating);
        if let Some(first) = next.filter(|first| first.cell() != skip) {
            self.prefetch_after(first.cell());
        }
        for rank in 1.. {
            let Some(rated) = next else {
                break;
            };
            let cell = rated.cell();
            let gap = top_rating - rated.rating();
            if !is_loss(node.best) && self.params.is_pruned(node, gap) || self.counter.is_stopped()
            {
                break;
            }
            // A move is picked one early, so that its hash entry has arrived by the time that it is
            // tried. Fetching an entry is dear, so that is spared if the move looks like being pruned.
            next = self.worker.moves.pick(list, rank, rated);
            if let Some(next) = next
                && !self.params.is_pruned(node, top_rating - next.rating())
            {
                self.prefetch_after(next.cell());
            }
            if cell == skip || !self.worker.position.is_legal(cell) {
                continue;
            }
            self.try_move(node, cell, gap, 0);
            if node.is_cut_off() {
                let bonus = self.params.history_per_ply * node.depth / PLY;
                self.worker.history.reward(us, cell, bonus);
                for &cell in failed.iter() {
                    self.worker.history.reward(us, cell, -bonus);
                }
                break;
            }
            if failed.len() < CellList::CAPACITY {
                failed.push(cell);
            }
        }
    }

    #[inline(always)]
    fn prefetch_after(&self, cell: Cell) {
        self.table.prefetch(self.worker.position.hash_after(cell));
    }

    /// Searches one move, rated `gap` below the best, and notes its score in `node`.
    pub fn try_move(&mut self, node: &mut Node, cell: Cell, gap: i32, extension: Depth) -> Score {
        let position = &self.worker.position;
        let threat = position.threat(cell, position.to_move());
        let defends = position.is_threatened() && threat < Threat::Four;

        let extension = (extension
            + if defends {
                self.params.defence_extension
            } else {
                0
            })
        .min(PLY - LEAST_MOVE_COST);
        let depth = node.depth - PLY + extension;
        // Late move reductions: later moves need only be shown to be no better, and at less
        // depth unless they object.
        let reduced = match node.tried {
            0 => depth,
            _ => (depth - self.params.reduction(node, threat, gap)).max(depth.min(1)),
        };
        let toll = (self.proof_cost).map_or(0, |cost| cost.toll(position, threat));
        // Play takes no toll, and should not pay for a copy of the node.
        let before_toll = if toll == 0 {
            &*node
        } else {
            &node.without(toll)
        };
        let score = match self.known_refutation(before_toll, cell, reduced) {
            Some(score) => {
                self.counter.count();
                score
            }
            None => self.search_move(before_toll, cell, depth, reduced),
        };
        let score = score::raised(score, toll);
        node.tried += 1;
        self.record_score(node, cell, score);
        score
    }

    /// The score of a move, if the table shows that a search of it to `depth` would fail low at
    /// once. That is so for three moves in ten, which then need not be made.
    #[inline(always)]
    fn known_refutation(&self, node: &Node, cell: Cell, depth: Depth) -> Option<Score> {
        if node.kind == NodeType::Pv && node.tried == 0 || is_decided(node.alpha) {
            return None;
        }
        let position = &self.worker.position;
        let entry = self.table.get(position.hash_after(cell))?;
        // From here on, scores are the opponent's.
        let beta = -node.alpha;
        if is_decided(entry.score) {
            return None;
        }
        if entry.depth >= depth && entry.settles(beta - 1, beta) {
            return (entry.score >= beta).then_some(-entry.score);
        }
        let moves = [cell, position.last_moves()[0]];
        let corrections = &self.worker.corrections;
        let corrected = corrections.apply_after(moves, !position.to_move(), entry.estimate.score);
        let tempered = self.params.tempered(corrected, node.expected_next);
        let eval = StaticEval {
            guess: entry.improve(tempered),
            swing: entry.estimate.swing,
            is_threatened: entry.is_threatened,
        };
        let depth = depth + self.params.depth_shift(eval.guess >= beta, eval.swing);
        if depth <= 0 {
            return (tempered >= beta).then_some(-tempered);
        }
        let kind = match node.tried {
            0 => node.kind.child(),
            _ => NodeType::Cut,
        };
        let futile = self.params.futile_score(eval, beta, depth, kind);
        futile.map(|score| -score)
    }

    /// Makes a move and searches it: a later one first to the `reduced` depth, in a null window.
    #[inline(always)]
    fn search_move(&mut self, node: &Node, cell: Cell, depth: Depth, reduced: Depth) -> Score {
        let alpha = node.alpha;
        let expected = node.expected_next;
        self.make(cell);
        let mut score;
        if node.tried == 0 {
            score = -self.search(-node.beta, -alpha, depth, node.kind.child(), expected);
        } else {
            score = -self.search(-alpha - 1, -alpha, reduced, NodeType::Cut, expected);
            if score > alpha && reduced < depth && !is_decided(score) {
                let kind = if node.kind == NodeType::Cut {
                    NodeType::All
                } else {
                    NodeType::Cut
                };
                score = -self.search(-alpha - 1, -alpha, depth, kind, expected);
            }
            if node.kind == NodeType::Pv && score > alpha {
                score = -self.search(-node.beta, -alpha, depth, NodeType::Pv, expected);
            }
        }
        self.worker.position.undo();
        score
    }

    #[inline(always)]
    fn make(&mut self, cell: Cell) {
        self.prefetch_after(cell);
        self.worker.position.make(cell);
        self.counter.count();
    }

    fn record_score(&mut self, node: &mut Node, cell: Cell, score: Score) {
        node.best = node.best.max(score);
        if score > node.alpha {
            (node.alpha, node.best_cell) = (score, cell);
            if node.kind == NodeType::Pv {
                self.worker.pv.extend(self.worker.position.ply(), cell);
            }
        }
    }

    fn is_playable(&mut self, cell: Cell) -> bool {
        let position = &mut self.worker.position;
        position.is_empty(cell)
            && position.is_legal(cell)
            && !self.barred.at(position).contains(&cell)
    }
}
