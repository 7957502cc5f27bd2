//! How much memory the engine may take, and the hash tables that get most of it.

use super::{Options, params::memory::*};
use crate::{
    prover::ProofNumbers,
    rules::Size,
    search::{Budget, Limits, TtEntry, worker_memory},
    support::table::HashTable,
};

const MB: usize = 1 << 20;
/// The program, its pattern tables, weights and buffers: everything but threads and hash tables.
const FIXED_MEMORY: usize = 13 * MB;
/// A search thread's stack. The deepest line uses a small part of it.
pub const STACK: usize = 2 * MB;
/// The hash tables' limit when nothing else sets one.
const DEFAULT_TABLES: usize = 256 * MB;
const SMALLEST_TABLES: usize = MB / 8;

/// All that a search for a proof with quiet moves may take, when nothing else sets a limit.
const DEFAULT_FOR_PROOFS: usize = 2000 * MB;

/// How such a search divides its memory: the bytes for the hash tables, and those for the proof.
pub fn for_proofs(options: &Options, for_threads: usize) -> (usize, usize) {
    let all = options.max_memory.unwrap_or(DEFAULT_FOR_PROOFS);
    let spare = all.saturating_sub(FIXED_MEMORY + for_threads);
    let tables = (spare / 8).min(DEFAULT_TABLES);
    (tables, spare - tables)
}

/// The most that a proof with quiet moves can be given on a board of this size.
pub fn most_for_proof(options: &Options, size: Size) -> usize {
    for_proofs(options, thread_memory(size)).1
}

pub fn thread_memory(size: Size) -> usize {
    worker_memory(size) + STACK / 8
}

/// The threads that were asked for, or as many as fit in half of the spare memory.
pub fn affordable_threads(options: &Options, size: Size) -> usize {
    let affordable = options.max_memory.map_or(usize::MAX, |max| {
        max.saturating_sub(FIXED_MEMORY) / 2 / thread_memory(size)
    });
    options.threads.min(affordable).max(1)
}

/// What the tables are for, which decides the prover's part of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Playing,
    Solving,
    /// With quiet moves, which takes both searches.
    SolvingFully,
}

/// The size of both tables together, in bytes.
#[derive(Clone, Copy)]
pub struct TableSize {
    wanted: usize,
    most: usize,
}

impl TableSize {
    /// `for_threads` is the memory that must be left to the `threads`.
    pub fn new(
        options: &Options,
        threads: usize,
        for_threads: usize,
        limits: &Limits,
        budget: Option<Budget>,
    ) -> Self {
        let spare = options
            .max_memory
            .map(|max| max.saturating_sub(FIXED_MEMORY + for_threads) / 8 * 7);
        let most = match (spare, options.hash_size) {
            (Some(spare), Some(asked)) => spare.min(asked),
            (spare, asked) => spare.or(asked).unwrap_or(DEFAULT_TABLES),
        };
        let most = most.min(options.table_limit.unwrap_or(usize::MAX));
        let by_nodes = limits.nodes.map(|nodes| {
            usize::try_from(nodes)
                .unwrap_or(usize::MAX)
                .saturating_mul(TABLE_BYTES_PER_NODE)
        });
        let by_depth = limits
            .depth
            .map(|depth| SMALLEST_TABLES << (depth / 2).min(12));
        let by_time = budget.map(|budget| {
            (budget.most.as_millis() as usize).saturating_mul(TABLE_BYTES_PER_MS * threads)
        });
        let useful = options
            .hash_size
            .or([by_nodes, by_depth, by_time].into_iter().flatten().min())
            .unwrap_or(usize::MAX);
        Self {
            wanted: useful.min(most).max(SMALLEST_TABLES),
            most: most.max(SMALLEST_TABLES),
        }
    }

    pub fn at_most(self, bytes: usize) -> Self {
        let bytes = bytes.max(SMALLEST_TABLES);
        Self {
            wanted: self.wanted.min(bytes),
            most: self.most.min(bytes),
        }
    }
}

pub struct HashTables {
    pub transpositions: HashTable<TtEntry>,
    pub proofs: HashTable<ProofNumbers>,
    /// The bytes that are left to the workers, for their rated move lists.
    pub for_lists: usize,
    /// The size that was asked for.
    bytes: usize,
    purpose: Purpose,
}

impl HashTables {
    /// Makes the tables in `slot` ready for a search. With `fresh` they are empty, and exactly of
    /// the size wanted.
    pub fn prepare(
        slot: &mut Option<Self>,
        size: TableSize,
        purpose: Purpose,
        fresh: bool,
    ) -> &Self {
        // Resizing forgets everything, so a table of roughly the right size is kept.
        let suits = |bytes: usize| {
            if fresh {
                bytes == size.wanted
            } else {
                bytes <= size.most && bytes > size.wanted / 4
            }
        };
        slot.take_if(|tables| !suits(tables.bytes) || tables.purpose != purpose);
        match slot {
            Some(tables) if fresh => {
                tables.transpositions.clear();
                tables.proofs.clear();
            }
            Some(tables) => {
                tables.transpositions.next_search();
                tables.proofs.next_search();
            }
            None => (),
        }
        slot.get_or_insert_with(|| Self::new(size.wanted, purpose))
    }

    fn new(bytes: usize, purpose: Purpose) -> Self {
        let for_proofs = bytes / 8
            * match purpose {
                Purpose::Playing => PROVER_EIGHTHS,
                Purpose::Solving => 8,
                Purpose::SolvingFully => 4,
            };
        let for_lists = (bytes - for_proofs) / LISTS_DIVISOR;
        let transpositions = HashTable::new(bytes - for_proofs - for_lists);
        let proofs = HashTable::new(for_proofs);
        log::debug!(
            "hash tables of {} KB",
            (transpositions.bytes() + proofs.bytes()) >> 10
        );
        Self {
            transpositions,
            proofs,
            for_lists,
            bytes,
            purpose,
        }
    }
}
