//! [`Lanes`] in one 256-bit register.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Lanes, Vector, WideSums};

/// Proof that the processor has AVX2: [`Avx2::detect`] is the only way to get one.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves AVX2.
        unsafe { with_avx2(work) }
    }

    #[inline(always)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX2, which is all that these register-only intrinsics need.
        cast(unsafe { _mm256_add_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn add_saturating(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: as in `add`.
        cast(unsafe { _mm256_adds_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: as in `add`.
        cast(unsafe { _mm256_sub_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn clip(self, a: Vector, top: i16) -> Vector {
        // SAFETY: as in `add`.
        cast(unsafe {
            let positive = _mm256_max_epi16(cast(a), _mm256_setzero_si256());
            _mm256_min_epi16(positive, _mm256_set1_epi16(top))
        })
    }

    #[inline(always)]
    fn multiply_high(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: as in `add`.
        cast(unsafe { _mm256_mulhrs_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Vector {
        // SAFETY: as in `add`.
        cast(unsafe { _mm256_set1_epi32(cast(pair)) })
    }

    #[inline(always)]
    fn multiply_add(self, sums: WideSums, a: Vector, b: Vector) -> WideSums {
        // SAFETY: as in `add`.
        cast(unsafe { _mm256_add_epi32(cast(sums), _mm256_madd_epi16(cast(a), cast(b))) })
    }

    #[inline(always)]
    fn narrow<const SHIFT: i32>(self, low: WideSums, high: WideSums) -> Vector {
        // SAFETY: as in `add`.
        cast(unsafe {
            let low = _mm256_srai_epi32::<SHIFT>(cast(low));
            let high = _mm256_srai_epi32::<SHIFT>(cast(high));
            // Packing works on 128-bit halves, so the middle quarters come out swapped.
            _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high))
        })
    }

    #[inline(always)]
    fn total(self, sums: WideSums) -> i32 {
        let [low, high]: [__m128i; 2] = cast(sums);
        // SAFETY: as in `add`.
        unsafe {
            let four = _mm_add_epi32(low, high);
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two)))
        }
    }
}
