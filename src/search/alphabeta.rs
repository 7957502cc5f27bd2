//! Principal-variation search.
//!
//! Most cuts here are heuristic, but none can produce a decided score: moves are pruned only once
//! some move is known not to lose, and a node is lost only when every empty cell has been tried or
//! is proved useless. So a win that this search reports holds against every defence.

use super::{
    Params,
    control::Meter,
    history::History,
    params::{Depth, PLY},
    picker::{MoveList, MoveStack},
    score::{self, INFINITE, is_decided, is_loss, loss_in, win_in},
    table::{Bound, Memo, Table},
    vcf,
};
use crate::{
    eval::{Evaluator, RATING_PER_LOGIT, Score},
    patterns::{Cell, CellList, MAX_PLY, Position, Threat},
};

/// Principal variations are kept to this length.
const PV_LIMIT: usize = 48;

/// One thread's state, which lasts from move to move.
pub struct Worker<E> {
    pub position: Position,
    pub evaluator: E,
    pub history: History,
    pub moves: MoveStack,
    /// The best line from each ply, ended by [`Cell::NONE`].
    lines: Vec<[Cell; PV_LIMIT]>,
}

impl<E: Evaluator> Worker<E> {
    pub fn new(position: Position, evaluator: E) -> Self {
        let moves = MoveStack::new(position.geometry().size().area());
        Self {
            position,
            evaluator,
            history: History::new(),
            moves,
            lines: vec![[Cell::NONE; PV_LIMIT]; MAX_PLY + 2],
        }
    }

    /// The best line found from `ply`.
    pub fn line(&self, ply: usize) -> impl Iterator<Item = Cell> + '_ {
        self.lines[ply]
            .iter()
            .copied()
            .take_while(|&cell| cell != Cell::NONE)
    }
}

/// What the parent expects of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    /// An exact score: the node is on the principal variation.
    Exact,
    /// That one move will be good enough.
    Cut,
    /// That no move will.
    All,
}

impl Expect {
    /// What is expected of the first child.
    fn child(self) -> Self {
        match self {
            Self::Exact => Self::Exact,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

/// A node whose moves are being tried.
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub expect: Expect,
    pub best: Score,
    pub best_cell: Cell,
    /// How many moves have been searched.
    pub tried: i32,
}

impl Node {
    pub fn new(alpha: Score, beta: Score, depth: Depth, expect: Expect) -> Self {
        Self {
            alpha,
            beta,
            depth,
            expect,
            best: -INFINITE,
            best_cell: Cell::NONE,
            tried: 0,
        }
    }

    fn is_cut_off(&self) -> bool {
        self.best >= self.beta
    }
}

pub struct Searcher<'a, E> {
    pub worker: &'a mut Worker<E>,
    pub table: &'a Table<Memo>,
    pub params: Params,
    pub meter: Meter<'a>,
}

impl<E: Evaluator> Searcher<'_, E> {
    fn ply(&self) -> i32 {
        self.worker.position.ply() as i32
    }

    fn search(&mut self, alpha: Score, beta: Score, mut depth: Depth, expect: Expect) -> Score {
        let (ply, exact) = (self.ply(), expect == Expect::Exact);
        if exact {
            self.worker.lines[ply as usize][0] = Cell::NONE;
        }

        // Positions that need no search, or leave no choice.
        let position = &self.worker.position;
        if let Some(win) = position.quick_win() {
            return win_in(ply + win.plies);
        }
        if position.is_full() || position.ply() >= MAX_PLY || self.meter.is_stopped() {
            return 0;
        }
        if position.has(!position.to_move(), Threat::Five) {
            return self.block_five(Node::new(alpha, beta, depth, expect));
        }
        // No line from here can beat a win already found.
        if win_in(ply + 3) <= alpha {
            return win_in(ply + 3);
        }
        if loss_in(ply + 2) >= beta {
            return loss_in(ply + 2);
        }

        let memo = self.recall();
        if let Some(memo) = memo.filter(|memo| !exact && memo.settles(alpha, beta))
            && (memo.depth >= depth || is_proof(&memo))
        {
            return memo.score;
        }
        let evaluation = match memo {
            Some(memo) => memo.evaluation,
            None => self.worker.evaluator.evaluate(&mut self.worker.position),
        };
        if depth <= 0 {
            return self.leaf(beta, evaluation, memo);
        }

        // Positions so far from the window that no move is likely to bring them back.
        if !exact && !is_decided(beta) {
            let guess =
                memo.filter(|memo| !is_decided(memo.score) && memo.settles(evaluation, evaluation));
            let guess = guess.map_or(evaluation, |memo| memo.score);
            if guess - self.futility_margin(depth) >= beta {
                if memo.is_none() {
                    self.remember(Cell::NONE, evaluation, Bound::Lower, evaluation, 0);
                }
                return (guess + beta) / 2;
            }
            if guess + self.razor_margin(depth) <= alpha {
                let score = self.leaf(beta, evaluation, memo);
                return if score::is_win(score) { score } else { guess };
            }
        }

        // The remembered move goes first, and often saves listing the others.
        let first = memo
            .map(|memo| memo.best)
            .filter(|&cell| self.is_playable(cell));
        if first.is_none() && depth > 2 * PLY {
            depth -= self.params.unknown_reduction;
        }
        let mut node = Node::new(alpha, beta, depth, expect);
        if let (Some(cell), Some(memo)) = (first, memo) {
            let mut extension = 0;
            if let Some((bar, rival)) = self.best_rival(&node, &memo) {
                if rival < bar {
                    extension = self.params.singular_extension;
                } else if bar >= beta && !exact {
                    // Two moves are good enough, so one of them will hold up.
                    return bar;
                }
            }
            self.try_move(&mut node, cell, 0, extension);
        }
        if !node.is_cut_off() {
            self.try_others(&mut node, first.unwrap_or(Cell::NONE));
        }
        if self.meter.is_stopped() {
            return 0;
        }

        let bound = Bound::of(node.best, alpha, beta);
        let best_cell = if bound == Bound::Upper {
            first.unwrap_or(Cell::NONE)
        } else {
            node.best_cell
        };
        self.remember(best_cell, node.best, bound, evaluation, depth);
        node.best
    }

    /// The opponent threatens five. Blocking costs no depth, so no line ends on a four.
    fn block_five(&mut self, mut node: Node) -> Score {
        node.best = loss_in(self.ply() + 2);
        let depth = if node.depth > -self.params.block_refund {
            node.depth + self.params.block_refund
        } else {
            0
        };
        for &cell in self.worker.position.five_blocks().iter() {
            self.make(cell);
            let score = -self.search(-node.beta, -node.alpha, depth, node.expect.child());
            self.worker.position.undo();
            self.note(&mut node, cell, score);
            if node.is_cut_off() {
                break;
            }
        }
        node.best
    }

    /// The end of a line: the evaluation, unless the mover wins by fours.
    fn leaf(&mut self, beta: Score, evaluation: Score, memo: Option<Memo>) -> Score {
        // Any entry but a lower bound was made after looking for such a win.
        let looked = memo.is_some_and(|memo| memo.bound != Bound::Lower && !is_decided(memo.score));
        if evaluation < beta
            && !looked
            && let Some(win) = vcf::find(
                &mut self.worker.position,
                &mut self.meter,
                self.params.leaf_fours,
            )
        {
            let score = win_in(self.ply() + win.plies);
            self.remember(win.cell, score, Bound::Lower, evaluation, 0);
            return score;
        }
        if memo.is_none() && !self.meter.is_stopped() {
            let bound = if evaluation < beta {
                Bound::Exact
            } else {
                Bound::Lower
            };
            self.remember(Cell::NONE, evaluation, bound, evaluation, 0);
        }
        evaluation
    }

    /// Tests whether the remembered move stands alone: returns a bar a little under its score, and
    /// what the other moves make of that bar in a shallow search.
    fn best_rival(&mut self, node: &Node, memo: &Memo) -> Option<(Score, Score)> {
        let trusted = memo.bound != Bound::Upper
            && memo.depth >= node.depth - 3 * PLY
            && !is_decided(memo.score);
        if node.depth < self.params.singular_depth || !trusted {
            return None;
        }
        let bar = memo.score - self.params.singular_margin * node.depth / (16 * PLY);
        let mut rivals = Node::new(bar - 1, bar, node.depth / 2, Expect::All);
        // Only the comparison with the bar matters, so no loss need be proved.
        rivals.best = bar - 1;
        self.try_others(&mut rivals, memo.best);
        Some((bar, rivals.best))
    }

    /// Tries every move but `skip`, best rated first, until one cuts off or the rest are pruned.
    fn try_others(&mut self, node: &mut Node, skip: Cell) {
        let mark = self.worker.moves.mark();
        let list = self.worker.moves.generate(&mut self.worker.position);
        self.try_list(node, &list, skip);
        if is_loss(node.best) && !node.is_cut_off() && !self.meter.is_stopped() {
            if list.complete {
                node.best = node.best.max(loss_in(
                    self.ply() + self.worker.position.plies_if_ignored(),
                ));
            } else {
                let rest = self.worker.moves.remainder(&self.worker.position, list);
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
            evaluator,
            history,
            moves,
            ..
        } = &mut *self.worker;
        let us = position.to_move();
        evaluator.rate(
            position,
            moves.moves(list),
            history.bonus(us, self.params.history_weight),
        );

        let mut failed = CellList::new();
        let mut top_rating = None;
        for rank in 0.. {
            let Some(rated) = self.worker.moves.pick(list, rank) else {
                break;
            };
            let (cell, gap) = (
                rated.cell(),
                *top_rating.get_or_insert(rated.rating()) - rated.rating(),
            );
            if !is_loss(node.best) && self.is_hopeless(node, gap) || self.meter.is_stopped() {
                break;
            }
            if cell == skip || !self.worker.position.is_legal(cell) {
                continue;
            }
            self.try_move(node, cell, gap, 0);
            if node.is_cut_off() {
                let bonus = self.params.history_per_ply * node.depth / PLY;
                self.worker.history.reward(us, cell, bonus);
                failed
                    .iter()
                    .for_each(|&cell| self.worker.history.reward(us, cell, -bonus));
                break;
            }
            if failed.len() < CellList::CAPACITY {
                failed.push(cell);
            }
        }
    }

    /// Searches one move, rated `gap` below the best, and notes its score in `node`.
    pub fn try_move(&mut self, node: &mut Node, cell: Cell, gap: i32, extension: Depth) -> Score {
        let position = &self.worker.position;
        let threat = position.threat(cell, position.to_move());
        let defends = position.is_threatened() && threat < Threat::Four;
        // No line may grow without end, so a move never gets back all of its ply.
        let refund = (extension
            + if defends {
                self.params.defence_refund
            } else {
                0
            })
        .min(PLY - 4);
        let depth = node.depth - PLY + refund;
        let (alpha, exact) = (node.alpha, node.expect == Expect::Exact);

        self.make(cell);
        let mut score;
        if node.tried == 0 {
            score = -self.search(-node.beta, -alpha, depth, node.expect.child());
        } else {
            // Later moves need only be shown to be no better, and at less depth unless they object.
            let reduced = (depth - self.reduction(node, threat, gap)).max(depth.min(1));
            score = -self.search(-alpha - 1, -alpha, reduced, Expect::Cut);
            if score > alpha && reduced < depth && !is_decided(score) {
                let expect = if node.expect == Expect::Cut {
                    Expect::All
                } else {
                    Expect::Cut
                };
                score = -self.search(-alpha - 1, -alpha, depth, expect);
            }
            if exact && score > alpha {
                score = -self.search(-node.beta, -alpha, depth, Expect::Exact);
            }
        }
        self.worker.position.undo();
        node.tried += 1;
        self.note(node, cell, score);
        score
    }

    #[inline(always)]
    fn make(&mut self, cell: Cell) {
        self.table.prefetch(self.worker.position.hash_after(cell));
        self.worker.position.make(cell);
        self.meter.count();
    }

    fn note(&mut self, node: &mut Node, cell: Cell, score: Score) {
        node.best = node.best.max(score);
        if score > node.alpha {
            (node.alpha, node.best_cell) = (score, cell);
            if node.expect == Expect::Exact {
                let ply = self.worker.position.ply();
                let rest = self.worker.lines[ply + 1];
                self.worker.lines[ply][0] = cell;
                self.worker.lines[ply][1..].copy_from_slice(&rest[..PV_LIMIT - 1]);
            }
        }
    }

    fn futility_margin(&self, depth: Depth) -> Score {
        let threatened = if self.worker.position.is_threatened() {
            self.params.futility_threatened
        } else {
            0
        };
        self.params.futility_base + self.params.futility_per_ply * depth / PLY + threatened
    }

    fn razor_margin(&self, depth: Depth) -> Score {
        self.params.razor_base + self.params.razor_per_ply * depth / PLY
    }

    /// Whether a move this late, or rated this far below the best, is not worth a look.
    fn is_hopeless(&self, node: &Node, gap: i32) -> bool {
        let params = &self.params;
        16 * node.tried >= params.count_base + params.count_per_ply * node.depth / PLY
            || gap > params.gap_base + params.gap_per_ply * node.depth / PLY
    }

    fn reduction(&self, node: &Node, threat: Threat, gap: i32) -> Depth {
        let params = &self.params;
        let late = params.late_reduction * log2(node.depth / PLY + 1) * log2(node.tried + 1)
            / (2 * 16 * 16);
        let by_node = match node.expect {
            Expect::Exact => -params.pv_relief,
            Expect::Cut => params.cut_reduction,
            Expect::All => 0,
        };
        let relief = match threat {
            Threat::Quiet | Threat::Foul => 0,
            Threat::Three | Threat::DoubleThree => params.three_relief,
            _ => params.four_relief,
        };
        (params.base_reduction + late + params.gap_reduction * gap / RATING_PER_LOGIT + by_node
            - relief)
            .max(0)
    }

    fn is_playable(&mut self, cell: Cell) -> bool {
        self.worker.position.is_empty(cell) && self.worker.position.is_legal(cell)
    }

    #[inline(always)]
    fn recall(&self) -> Option<Memo> {
        let memo = self.table.get(self.worker.position.hash())?;
        Some(Memo {
            score: score::shifted(memo.score, self.ply()),
            ..memo
        })
    }

    #[inline(always)]
    fn remember(&self, best: Cell, score: Score, bound: Bound, evaluation: Score, depth: Depth) {
        let score = score::shifted(score, -self.ply());
        self.table.put(
            self.worker.position.hash(),
            Memo {
                best,
                score,
                bound,
                evaluation,
                depth,
            },
        );
    }
}

/// A proved win or loss holds at any depth.
fn is_proof(memo: &Memo) -> bool {
    score::is_win(memo.score) && memo.bound != Bound::Upper
        || is_loss(memo.score) && memo.bound != Bound::Lower
}

/// Sixteen times the logarithm, straight between powers of two. It is exact on every platform.
fn log2(n: i32) -> i32 {
    let whole = n.max(1).ilog2();
    16 * whole as i32 + (n.max(1) << 4 >> whole) - 16
}
