//! The lock-free hash table that threads share.
//!
//! A slot is two words, the data and the data XOR the key. If two threads write at once, the torn
//! slot matches no key and reads as a miss, so relaxed atomics are enough.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;

use super::params::Depth;
use crate::{eval::Score, patterns::Cell};

/// What a table keeps in 56 bits.
pub trait Entry: Copy {
    fn pack(self) -> u64;
    fn unpack(bits: u64) -> Self;
    /// Entries of less worth are replaced first. Each search that passes takes [`AGE_COST`] off.
    fn worth(self) -> i32;
}

const AGE_COST: i32 = 256;
const AGE_SHIFT: u32 = 56;

/// One cache line.
type Bucket = [[AtomicU64; 2]; 4];

pub struct Table<T> {
    /// Fresh pages from the system: they are zero, and cost nothing until they are touched.
    memory: MmapMut,
    buckets: *const [Bucket],
    age: u8,
    entries: std::marker::PhantomData<T>,
}

// SAFETY: `buckets` points into `memory`, which the table owns, and only at atomics.
unsafe impl<T> Send for Table<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Table<T> {}

impl<T: Entry> Table<T> {
    /// A table of about `bytes` bytes, or a smaller one if the system refuses so much.
    pub fn new(bytes: usize) -> Self {
        let mut count = (bytes / size_of::<Bucket>()).max(1);
        let mut memory = loop {
            match MmapMut::map_anon(count * size_of::<Bucket>()) {
                Ok(memory) => break memory,
                Err(error) if count == 1 => panic!("no memory for a hash table: {error}"),
                Err(_) => count = count.div_ceil(4),
            }
        };
        // Probes are random, so with small pages nearly every one would miss the TLB.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let buckets =
            std::ptr::slice_from_raw_parts(memory.as_mut_ptr().cast_const().cast(), count);
        Self {
            memory,
            buckets,
            age: 0,
            entries: std::marker::PhantomData,
        }
    }

    pub fn bytes(&self) -> usize {
        self.memory.len()
    }

    /// The part of the slots in use, judged by a sample.
    pub fn fullness(&self) -> f64 {
        let sample = self.buckets()[..self.buckets().len().min(1000)].as_flattened();
        sample
            .iter()
            .filter(|[check, _]| check.load(Relaxed) != 0)
            .count() as f64
            / sample.len() as f64
    }

    /// Makes every entry older, which is far cheaper than clearing them.
    pub fn next_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    pub fn clear(&mut self) {
        self.buckets()
            .as_flattened()
            .as_flattened()
            .iter()
            .for_each(|word| word.store(0, Relaxed));
        self.age = 0;
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is page-aligned, as long as the slice, and lives as long as `self`.
        // Any bytes are valid atomics, and nothing reads or writes it except through them.
        unsafe { &*self.buckets }
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    /// Starts fetching the key's bucket, so that it arrives while the move is being made.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let _bucket = self.bucket(key);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch changes no memory, and every x86-64 processor has the instruction.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
                _bucket.as_ptr().cast(),
            );
        }
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<T> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key).then(|| T::unpack(data))
        })
    }

    #[inline]
    pub fn put(&self, key: u64, entry: T) {
        let slot = self.bucket(key).iter().min_by_key(|[check, data]| {
            let data = data.load(Relaxed);
            let age = self.age.wrapping_sub((data >> AGE_SHIFT) as u8);
            match check.load(Relaxed) ^ data {
                same if same == key => i32::MIN,
                0 => i32::MIN + 1,
                _ => T::unpack(data).worth() - AGE_COST * i32::from(age),
            }
        });
        let [check, data] = slot.expect("a bucket has slots");
        let bits = entry.pack() | u64::from(self.age) << AGE_SHIFT;
        check.store(key ^ bits, Relaxed);
        data.store(bits, Relaxed);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is at most this.
    Upper,
    /// The true score is at least this.
    Lower,
    Exact,
}

impl Bound {
    /// What a search of this window has shown by returning `score`.
    pub fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match score {
            _ if score >= beta => Self::Lower,
            _ if score > alpha => Self::Exact,
            _ => Self::Upper,
        }
    }

    /// Whether such a score alone answers a search of this window.
    pub fn settles(self, score: Score, alpha: Score, beta: Score) -> bool {
        match self {
            Self::Upper => score <= alpha,
            Self::Lower => score >= beta,
            Self::Exact => true,
        }
    }
}

/// What alpha-beta remembers of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memo {
    pub best: Cell,
    /// Wins and losses are counted from this position, not from the root.
    pub score: Score,
    pub bound: Bound,
    pub evaluation: Score,
    /// Kept to the quarter ply, rounded up.
    pub depth: Depth,
}

impl Memo {
    const DEPTH_STEP: Depth = super::params::PLY / 4;
    /// Evaluations are kept in 14 bits.
    const EVALUATION_ZERO: Score = 1 << 13;

    pub fn settles(&self, alpha: Score, beta: Score) -> bool {
        self.bound.settles(self.score, alpha, beta)
    }
}

impl Entry for Memo {
    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.best.0) << 16
            | (self.bound as u64) << 30
            | ((self.evaluation + Self::EVALUATION_ZERO) as u64) << 32
            | (((self.depth + Self::DEPTH_STEP - 1) / Self::DEPTH_STEP).clamp(0, 1023) as u64) << 46
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self {
            score: (bits as i16).into(),
            best: Cell((bits >> 16) as u16 & 0x3FFF),
            bound: [Bound::Upper, Bound::Lower, Bound::Exact, Bound::Exact]
                [(bits >> 30) as usize & 3],
            evaluation: ((bits >> 32) as Score & 0x3FFF) - Self::EVALUATION_ZERO,
            depth: ((bits >> 46) as Depth & 1023) * Self::DEPTH_STEP,
        }
    }

    fn worth(self) -> i32 {
        self.depth
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::{eval::MAX_EVALUATION, patterns::mix, search::params::PLY};

    fn memo_for(key: u64) -> Memo {
        Memo {
            best: if key.is_multiple_of(7) {
                Cell::NONE
            } else {
                Cell((key % 10_000) as u16)
            },
            score: (key % 60_001) as Score - 30_000,
            bound: [Bound::Upper, Bound::Lower, Bound::Exact][key as usize % 3],
            evaluation: (key % (2 * MAX_EVALUATION as u64 + 1)) as Score - MAX_EVALUATION,
            depth: (key % 200) as Depth * PLY,
        }
    }

    #[test]
    fn racing_threads_read_what_was_written_or_nothing() {
        let table = Table::<Memo>::new(256);
        let hits = (0..400_000u64).into_par_iter().filter(|i| {
            table.put(mix(i % 40), memo_for(mix(i % 40)));
            let other = mix(i * 7 % 40);
            table
                .get(other)
                .inspect(|&memo| assert_eq!(memo, memo_for(other)))
                .is_some()
        });
        assert!(hits.count() > 0);
    }

    #[test]
    fn shallow_and_old_entries_make_way() {
        let mut table = Table::<Memo>::new(64);
        let put = |table: &Table<Memo>, key, plies| {
            table.put(
                key,
                Memo {
                    depth: plies * PLY,
                    ..memo_for(key)
                },
            )
        };
        [(1, 9), (2, 3), (3, 8), (4, 7), (5, 6)]
            .into_iter()
            .for_each(|(key, plies)| put(&table, key, plies));
        assert_eq!(
            [1, 2, 3, 4, 5].map(|key| table.get(key).is_some()),
            [true, false, true, true, true]
        );
        (0..3).for_each(|_| table.next_search());
        (6..10).for_each(|key| put(&table, key, 1));
        assert!((6..10).all(|key| table.get(key).is_some()));
    }
}
