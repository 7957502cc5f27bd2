//! The few vector operations that the network needs, in plain Rust and in AVX2.

use crate::eval::layout::network::MATRIX_SHIFT;

pub type Vector = [i16; 16];

/// Arithmetic wraps unless it says otherwise, so no weights file can make it panic.
pub trait Lanes: Copy {
    fn add(self, a: Vector, b: Vector) -> Vector;
    fn add_saturating(self, a: Vector, b: Vector) -> Vector;
    fn subtract(self, a: Vector, b: Vector) -> Vector;
    /// Clamps to `0..=top`.
    fn clip(self, a: Vector, top: i16) -> Vector;
    fn repeat_pair(self, pair: [i16; 2]) -> Vector;
    /// Adds to each sum the two neighbouring products of `a` and `b`.
    fn multiply_add(self, sums: [i32; 8], a: Vector, b: Vector) -> [i32; 8];
    /// Scales a matrix product back down and clamps it to `0..=i16::MAX`.
    fn rectify(self, low: [i32; 8], high: [i32; 8]) -> Vector;
    fn total(self, sums: [i32; 8]) -> i32;
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    fn add(self, a: Vector, b: Vector) -> Vector {
        std::array::from_fn(|i| a[i].wrapping_add(b[i]))
    }

    fn add_saturating(self, a: Vector, b: Vector) -> Vector {
        std::array::from_fn(|i| a[i].saturating_add(b[i]))
    }

    fn subtract(self, a: Vector, b: Vector) -> Vector {
        std::array::from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    fn clip(self, a: Vector, top: i16) -> Vector {
        a.map(|lane| lane.max(0).min(top))
    }

    fn repeat_pair(self, pair: [i16; 2]) -> Vector {
        std::array::from_fn(|i| pair[i % 2])
    }

    fn multiply_add(self, sums: [i32; 8], a: Vector, b: Vector) -> [i32; 8] {
        let product = |i: usize| i32::from(a[i]) * i32::from(b[i]);
        std::array::from_fn(|i| {
            sums[i]
                .wrapping_add(product(2 * i))
                .wrapping_add(product(2 * i + 1))
        })
    }

    fn rectify(self, low: [i32; 8], high: [i32; 8]) -> Vector {
        std::array::from_fn(|i| {
            ([low, high][i / 8][i % 8] >> MATRIX_SHIFT).clamp(0, i16::MAX.into()) as i16
        })
    }

    fn total(self, sums: [i32; 8]) -> i32 {
        sums.into_iter().fold(0, i32::wrapping_add)
    }
}

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Lanes, MATRIX_SHIFT, Vector};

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
                _mm256_min_epi16(
                    _mm256_max_epi16(cast(a), _mm256_setzero_si256()),
                    _mm256_set1_epi16(top),
                )
            })
        }

        #[inline(always)]
        fn repeat_pair(self, pair: [i16; 2]) -> Vector {
            // SAFETY: as in `add`.
            cast(unsafe { _mm256_set1_epi32(cast(pair)) })
        }

        #[inline(always)]
        fn multiply_add(self, sums: [i32; 8], a: Vector, b: Vector) -> [i32; 8] {
            // SAFETY: as in `add`.
            cast(unsafe { _mm256_add_epi32(cast(sums), _mm256_madd_epi16(cast(a), cast(b))) })
        }

        #[inline(always)]
        fn rectify(self, low: [i32; 8], high: [i32; 8]) -> Vector {
            // SAFETY: as in `add`.
            cast(unsafe {
                let (low, high) = (
                    _mm256_srai_epi32::<MATRIX_SHIFT>(cast(low)),
                    _mm256_srai_epi32::<MATRIX_SHIFT>(cast(high)),
                );
                // Packing works on 128-bit halves, so the middle quarters come out swapped.
                let packed =
                    _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high));
                _mm256_max_epi16(packed, _mm256_setzero_si256())
            })
        }

        #[inline(always)]
        fn total(self, sums: [i32; 8]) -> i32 {
            let [low, high]: [__m128i; 2] = cast(sums);
            // SAFETY: as in `add`.
            unsafe {
                let four = _mm_add_epi32(low, high);
                let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
                _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two)))
            }
        }
    }
}
