//! One thread's walk through the tree, and how it shares a node's moves with the others.

use std::{
    cmp::Reverse,
    collections::HashSet,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{params::searcher::*, tables::SearchTables};
use crate::{
    games::family::{
        parts::{Ply, State},
        rules::{Move, Rules},
    },
    support::control::{Control, NodeCounter},
};

const KILLER_PLIES: usize = 64;

/// A node whose moves are being tried in parallel.
struct Split<'a> {
    /// Once this is set, the work on the other moves is of no use.
    found: OnceLock<Move>,
    outer: Option<&'a Split<'a>>,
}

/// Forcing moves and quiet ones succeed for different reasons, so each kind has its own killers.
#[derive(Clone, Copy)]
pub enum Pace {
    Forcing,
    Quiet,
}

pub struct FamilySearcher<'a> {
    pub rules: &'a dyn Rules,
    pub tables: &'a SearchTables,
    pub state: State,
    /// The ply whose move is wanted. No table answers for it.
    pub root: Ply,
    /// The move that settled the last search at the root.
    pub choice: Option<Move>,
    /// The nodes of this searcher and its helpers.
    pub work: u64,
    /// The move that last settled a node at each ply, which is likely to settle the next.
    killers: [[Move; KILLER_PLIES]; 2],
    control: &'a Control,
    counter: NodeCounter<'a>,
    split: Option<&'a Split<'a>>,
}

impl<'a> FamilySearcher<'a> {
    pub fn new(
        rules: &'a dyn Rules,
        tables: &'a SearchTables,
        state: State,
        control: &'a Control,
    ) -> Self {
        let (root, counter, killers) = (
            state.ply(),
            NodeCounter::new(control),
            [[Move::default(); KILLER_PLIES]; 2],
        );
        Self {
            rules,
            tables,
            state,
            root,
            choice: None,
            work: 0,
            killers,
            control,
            counter,
            split: None,
        }
    }

    /// Once this is true, every result on the way back up is meaningless.
    pub fn is_stopped(&self) -> bool {
        self.counter.is_stopped()
            || std::iter::successors(self.split, |split| split.outer)
                .any(|split| split.found.get().is_some())
    }

    pub fn is_at_root(&self) -> bool {
        self.state.ply() == self.root
    }

    /// What `look` makes of the position after a move.
    pub fn after<T>(&mut self, play: Move, look: impl FnOnce(&mut Self) -> T) -> T {
        self.rules.play(&mut self.state, play);
        self.counter.count();
        self.work += 1;
        let seen = look(self);
        self.state.undo();
        seen
    }

    /// A move that passes `test`, which is given the position after it and its place in the list.
    pub fn find(
        &mut self,
        moves: &[Move],
        test: impl Fn(&mut FamilySearcher, usize) -> bool + Sync,
    ) -> Option<Move> {
        let before = self.work;
        for (rank, &play) in moves.iter().enumerate() {
            if self.work - before >= SPLIT_NODES
                && rank + 1 < moves.len()
                && rayon::current_num_threads() > 1
            {
                return self.find_in_parallel(moves, rank, &test);
            }
            let passes = self.after(play, |searcher| test(searcher, rank));
            if self.is_stopped() {
                break;
            }
            if passes {
                return Some(play);
            }
        }
        None
    }

    /// Every free thread takes the next move from `first` on, so the best rated still go first.
    #[cold]
    fn find_in_parallel(
        &mut self,
        moves: &[Move],
        first: usize,
        test: &(dyn Fn(&mut FamilySearcher, usize) -> bool + Sync),
    ) -> Option<Move> {
        let split = Split {
            found: OnceLock::new(),
            outer: self.split,
        };
        let next = AtomicUsize::new(first);
        let help = |_| {
            if next.load(Relaxed) >= moves.len() || split.found.get().is_some() {
                return 0;
            }
            let fresh =
                FamilySearcher::new(self.rules, self.tables, self.state.clone(), self.control);
            let mut helper = FamilySearcher {
                root: self.root,
                killers: self.killers,
                split: Some(&split),
                ..fresh
            };
            while !helper.is_stopped() {
                let rank = next.fetch_add(1, Relaxed);
                let Some(&play) = moves.get(rank) else { break };
                if helper.after(play, |searcher| test(searcher, rank)) && !helper.is_stopped() {
                    split.found.get_or_init(|| play);
                }
            }
            helper.work
        };
        self.work += (0..rayon::current_num_threads())
            .into_par_iter()
            .with_max_len(1)
            .map(help)
            .sum::<u64>();
        // A new counter sees at once whether a limit stopped the helpers.
        self.counter = NodeCounter::new(self.control);
        split.found.into_inner()
    }

    /// These moves without repeats, the most promising first.
    pub fn ranked(&self, moves: Vec<Move>) -> Vec<Move> {
        let mut rated: Vec<_> = moves
            .into_iter()
            .map(|play| (Reverse(self.rules.rate(&self.state, play)), play))
            .collect();
        rated.sort_unstable();
        rated.dedup();
        rated.into_iter().map(|(_, play)| play).collect()
    }

    /// The forced moves if there are any, and otherwise every move, the most promising first.
    pub fn choices(&self) -> Vec<Move> {
        let forced = self.rules.forced(&self.state);
        if forced.is_empty() {
            self.ranked(self.rules.moves(&self.state))
        } else {
            forced
        }
    }

    /// Drops each move that is an image of an earlier one. Only the first few moves of a game have
    /// any.
    pub fn drop_images(&mut self, moves: &mut Vec<Move>) {
        if self.state.ply() <= SYMMETRIC_PLIES {
            let mut seen = HashSet::new();
            moves.retain(|&play| {
                seen.insert(self.after(play, |searcher| searcher.symmetric_hash()))
            });
        }
    }

    pub fn symmetric_hash(&self) -> u64 {
        self.state.symmetric_hash(&self.rules.parts().symmetries)
    }

    pub fn killer(&mut self, pace: Pace) -> &mut Move {
        &mut self.killers[pace as usize][usize::from(self.state.ply()) % KILLER_PLIES]
    }

    /// The line that `choose` plays for both sides, until it has no move or the game is over.
    pub fn trace(&mut self, mut choose: impl FnMut(&mut Self) -> Option<Move>) -> Vec<Move> {
        let mut line = Vec::new();
        let root = self.root;
        while self.state.outcome().is_none() {
            (self.root, self.choice) = (self.state.ply(), None);
            let Some(play) = choose(self).filter(|_| !self.is_stopped()) else {
                break;
            };
            self.rules.play(&mut self.state, play);
            line.push(play);
        }
        for _ in &line {
            self.state.undo();
        }
        self.root = root;
        line
    }
}

/// Moves `first` to the front, if it is on the list.
pub fn promote(moves: &mut [Move], first: Move) {
    if let Some(place) = moves.iter().position(|&play| play == first) {
        moves[..=place].rotate_right(1);
    }
}
