//! One thread's search, and how it reads and writes the hash table. Its iterations are in
//! `deepening.rs`, its tree in `alphabeta.rs`, and its leaves in `leaves.rs`.

use super::{
    Barred, Params, ProofCost,
    params::Depth,
    score,
    transposition::{Bound, TtEntry},
    worker::Worker,
};
use crate::{
    eval::{Estimate, Score},
    patterns::Cell,
    support::{control::NodeCounter, table::HashTable},
};

pub struct Searcher<'a, E> {
    pub worker: &'a mut Worker<E>,
    pub table: &'a HashTable<TtEntry>,
    pub barred: &'a Barred,
    pub proof_cost: Option<ProofCost>,
    pub params: Params,
    pub counter: NodeCounter<'a>,
}

impl<E> Searcher<'_, E> {
    pub(super) fn ply(&self) -> i32 {
        self.worker.position.ply() as i32
    }

    #[inline(always)]
    pub(super) fn probe(&self) -> Option<TtEntry> {
        let entry = self.table.get(self.worker.position.hash())?;
        Some(TtEntry {
            score: score::shifted(entry.score, self.ply()),
            ..entry
        })
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        best: Cell,
        score: Score,
        bound: Bound,
        estimate: Estimate,
        depth: Depth,
    ) {
        let score = score::shifted(score, -self.ply());
        self.table.put(
            self.worker.position.hash(),
            TtEntry {
                best,
                score,
                bound,
                estimate,
                depth,
                is_threatened: self.worker.position.is_threatened(),
            },
        );
    }
}
