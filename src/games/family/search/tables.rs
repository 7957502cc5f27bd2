//! What the searches remember, in the engine's lock-free tables.
//!
//! A position's hash holds its ply, so plies and scores are stored as they are.

use crate::{
    eval::Score,
    games::family::{parts::Ply, rules::Move},
    search::Bound,
    support::table::{Entry, HashTable},
};

pub struct SearchTables {
    pub findings: HashTable<Finding>,
    pub entries: HashTable<SearchEntry>,
}

impl SearchTables {
    pub fn new(bytes: usize) -> Self {
        Self {
            findings: HashTable::new(bytes),
            entries: HashTable::new(bytes / 4),
        }
    }
}

/// What is proved about one player's chances in a position, and what has been tried in vain.
#[derive(Clone, Copy, Default)]
pub struct Finding {
    /// It can force a win by this ply.
    pub won_by: Option<Ply>,
    /// It cannot force one by this ply.
    pub held_until: Ply,
    /// The largest budget for forcing moves, and effort for quiet ones, that found nothing.
    pub failed_budget: u8,
    pub failed_effort: u8,
    /// The logarithm of the nodes that this took.
    pub work: u8,
}

impl Entry for Finding {
    fn pack(self) -> u64 {
        u64::from(self.won_by.unwrap_or(0))
            | u64::from(self.held_until) << 16
            | u64::from(self.failed_budget) << 32
            | u64::from(self.failed_effort) << 40
            | u64::from(self.work) << 48
    }

    fn unpack(bits: u64) -> Self {
        Self {
            won_by: Some(bits as Ply).filter(|&ply| ply > 0),
            held_until: (bits >> 16) as Ply,
            failed_budget: (bits >> 32) as u8,
            failed_effort: (bits >> 40) as u8,
            work: (bits >> 48) as u8,
        }
    }

    fn priority(self) -> i32 {
        self.work.into()
    }
}

/// What alpha-beta remembers of a position.
#[derive(Clone, Copy)]
pub struct SearchEntry {
    pub best: Move,
    pub score: Score,
    pub bound: Bound,
    pub depth: u8,
}

impl Entry for SearchEntry {
    fn pack(self) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.depth) << 16
            | u64::from(self.best.tag) << 24
            | (self.bound as u64) << 32
            | u64::from(self.best.cell) << 34
    }

    fn unpack(bits: u64) -> Self {
        Self {
            score: (bits as i16).into(),
            depth: (bits >> 16) as u8,
            best: Move {
                tag: (bits >> 24) as u8,
                cell: (bits >> 34) as u32 & ((1 << 22) - 1),
            },
            bound: [Bound::Upper, Bound::Lower, Bound::Exact, Bound::Exact]
                [(bits >> 32) as usize & 3],
        }
    }

    fn priority(self) -> i32 {
        self.depth.into()
    }
}
