//! A hash table's memory, zeroed by the system.

use std::sync::atomic::AtomicU64;

#[cfg(target_family = "wasm")]
pub use boxed::Memory;
#[cfg(not(target_family = "wasm"))]
pub use mapped::Memory;

/// One cache line: four slots of two words.
pub type Bucket = [[AtomicU64; 2]; 4];

#[cfg(not(target_family = "wasm"))]
mod mapped {
    use memmap2::MmapMut;

    use super::Bucket;

    pub struct Memory {
        /// Fresh pages from the system: they are zero, and cost nothing until they are touched.
        _pages: MmapMut,
        buckets: *const [Bucket],
    }

    // SAFETY: `buckets` points into the pages, which this owns, and only at atomics.
    unsafe impl Send for Memory {}
    // SAFETY: as for `Send`.
    unsafe impl Sync for Memory {}

    impl Memory {
        pub fn zeroed(count: usize) -> Option<Self> {
            let mut pages = MmapMut::map_anon(count * size_of::<Bucket>()).ok()?;
            // Probes are random, so with small pages nearly every one would miss the TLB.
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            let buckets =
                std::ptr::slice_from_raw_parts(pages.as_mut_ptr().cast_const().cast(), count);
            Some(Self {
                _pages: pages,
                buckets,
            })
        }

        #[inline(always)]
        pub fn buckets(&self) -> &[Bucket] {
            // SAFETY: the mapping is page-aligned, as long as the slice, and lives as long as
            // `self`. Any bytes are valid atomics, and nothing touches it except through them.
            unsafe { &*self.buckets }
        }
    }
}

/// WebAssembly has no pages to map.
#[cfg(target_family = "wasm")]
mod boxed {
    use super::Bucket;

    pub struct Memory(Box<[Bucket]>);

    impl Memory {
        pub fn zeroed(count: usize) -> Option<Self> {
            let mut buckets = Vec::new();
            buckets.try_reserve_exact(count).ok()?;
            buckets.resize_with(count, Bucket::default);
            Some(Self(buckets.into()))
        }

        #[inline(always)]
        pub fn buckets(&self) -> &[Bucket] {
            &self.0
        }
    }
}
