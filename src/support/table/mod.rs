//! The lock-free hash table that threads share.
//!
//! A slot is two words, the data and the data XOR the key. If two threads write at once, the torn
//! slot matches no key and reads as a miss, so relaxed atomics are enough.

mod memory;

use std::{
    hint::select_unpredictable,
    marker::PhantomData,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use memory::{Bucket, Memory};

/// What a table keeps in 59 bits.
pub trait Entry: Copy {
    fn pack(self) -> u64;
    fn unpack(bits: u64) -> Self;
    /// Entries of low priority are replaced first. Each search that passes takes [`AGE_COST`] off.
    fn priority(self) -> i32;
    /// Whether it stays, when `newer` is stored for the same position.
    fn outlasts(self, _newer: Self) -> bool {
        false
    }
}

/// The replacement priority that an entry loses with each search.
const AGE_COST: i32 = 256;
const AGE_SHIFT: u32 = 59;
/// Ages wrap. By then an entry has long been the first to be replaced.
const AGES: u8 = 1 << (u64::BITS - AGE_SHIFT);

pub struct HashTable<T> {
    memory: Memory,
    age: AtomicU8,
    entries: PhantomData<T>,
}

impl<T: Entry> HashTable<T> {
    /// A table of about `bytes` bytes, or a smaller one if the system refuses so much.
    pub fn new(bytes: usize) -> Self {
        let mut count = (bytes / size_of::<Bucket>()).max(1);
        let memory = loop {
            match Memory::zeroed(count) {
                Some(memory) => break memory,
                None if count == 1 => panic!("no memory for a hash table"),
                None => count = count.div_ceil(4),
            }
        };
        Self {
            memory,
            age: AtomicU8::new(0),
            entries: PhantomData,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.buckets())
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
    pub fn next_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    pub fn clear(&mut self) {
        for word in self.buckets().as_flattened().as_flattened() {
            word.store(0, Relaxed);
        }
        self.age.store(0, Relaxed);
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        self.memory.buckets()
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    /// Starts fetching the key's bucket, so that it arrives while the move is being made.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<T> {
        // Which slot holds the key cannot be predicted, so no branch asks.
        let (mut found, mut is_found) = (0, false);
        for [check, data] in self.bucket(key).iter().rev() {
            let data = data.load(Relaxed);
            let is_match = check.load(Relaxed) ^ data == key;
            found = select_unpredictable(is_match, data, found);
            is_found |= is_match;
        }
        is_found.then(|| T::unpack(found))
    }

    #[inline]
    pub fn put(&self, key: u64, entry: T) {
        let now = self.age.load(Relaxed);
        let bucket = self.bucket(key);
        // Each slot's worth, above its place in the low two bits.
        let mut least = i64::MAX;
        for (place, [check, data]) in (0..).zip(bucket) {
            let data = data.load(Relaxed);
            let age = now.wrapping_sub((data >> AGE_SHIFT) as u8) % AGES;
            let held = check.load(Relaxed) ^ data;
            let worth = T::unpack(data).priority() - AGE_COST * i32::from(age);
            let worth = select_unpredictable(held == 0, i32::MIN + 1, worth);
            let worth = select_unpredictable(held == key, i32::MIN, worth);
            least = least.min(i64::from(worth) << 2 | place);
        }
        let [check, data] = &bucket[(least & 3) as usize];
        let old = data.load(Relaxed);
        let stays = check.load(Relaxed) ^ old == key && T::unpack(old).outlasts(entry);
        let kept = if stays { T::unpack(old) } else { entry };
        let bits = kept.pack() | u64::from(now) << AGE_SHIFT;
        check.store(key ^ bits, Relaxed);
        data.store(bits, Relaxed);
    }

    /// Every entry, with its key.
    pub fn entries(&self) -> impl Iterator<Item = (u64, T)> {
        let slots = self.buckets().as_flattened().iter();
        slots.filter_map(|[check, data]| {
            let data = data.load(Relaxed);
            let key = check.load(Relaxed) ^ data;
            (key != 0).then(|| (key, T::unpack(data)))
        })
    }
}

/// Starts fetching `_item` into the cache, on the processors that Rust can ask to.
#[inline(always)]
pub fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no memory, and every x86-64 processor has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_item).cast());
    }
}
