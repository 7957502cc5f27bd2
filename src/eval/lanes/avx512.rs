//! [`Lanes`] with a [`Double`] in one 512-bit register. A single vector is left to AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Double, Lanes, Square, Vector, WideSums, avx2::Avx2};

/// Proof that the processor has AVX-512 with VNNI: [`Avx512::detect`] is the only way to get one.
/// VNNI also rules out the first such processors, which slow their clock for 512-bit work.
#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        Avx2::detect().filter(|_| is_there).map(Self)
    }
}

impl Lanes for Avx512 {
    #[inline(always)]
    fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512bw,avx512vl,avx512vnni,bmi1,bmi2")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves these features.
        unsafe { with_avx512(work) }
    }

    #[inline(always)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        self.0.add(a, b)
    }

    #[inline(always)]
    fn add_saturating(self, a: Vector, b: Vector) -> Vector {
        self.0.add_saturating(a, b)
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        self.0.subtract(a, b)
    }

    #[inline(always)]
    fn clip(self, a: Vector, top: i16) -> Vector {
        self.0.clip(a, top)
    }

    #[inline(always)]
    fn multiply_high(self, a: Vector, b: Vector) -> Vector {
        self.0.multiply_high(a, b)
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Vector {
        self.0.repeat_pair(pair)
    }

    #[inline(always)]
    fn multiply_add(self, sums: WideSums, a: Vector, b: Vector) -> WideSums {
        self.0.multiply_add(sums, a, b)
    }

    #[inline(always)]
    fn narrow<const SHIFT: i32>(self, low: WideSums, high: WideSums) -> Vector {
        self.0.narrow::<SHIFT>(low, high)
    }

    #[inline(always)]
    fn total(self, sums: WideSums) -> i32 {
        self.0.total(sums)
    }

    #[inline(always)]
    fn add_double(self, a: Double, b: Double) -> Double {
        // SAFETY: `self` proves the features, which are all that register-only intrinsics need.
        cast(unsafe { _mm512_add_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn add_double_saturating(self, a: Double, b: Double) -> Double {
        // SAFETY: as in `add_double`.
        cast(unsafe { _mm512_adds_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn subtract_double(self, a: Double, b: Double) -> Double {
        // SAFETY: as in `add_double`.
        cast(unsafe { _mm512_sub_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn clip_double(self, a: Double, top: i16) -> Double {
        // SAFETY: as in `add_double`.
        cast(unsafe {
            let positive = _mm512_max_epi16(cast(a), _mm512_setzero_si512());
            _mm512_min_epi16(positive, _mm512_set1_epi16(top))
        })
    }

    #[inline(always)]
    fn multiply_double_high(self, a: Double, b: Double) -> Double {
        // SAFETY: as in `add_double`.
        cast(unsafe { _mm512_mulhrs_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn transform<const SHIFT: i32, const N: usize>(
        self,
        matrix: &[Square; N],
        inputs: &[Double; N],
    ) -> Double {
        // SAFETY: as in `add_double`.
        unsafe {
            // Each step waits for the last in its chain, so odd and even pairs have their own.
            let half = _mm512_set1_epi32(1 << (SHIFT - 1));
            let mut chains = [[half; 2], [_mm512_setzero_si512(); 2]];
            for (square, input) in matrix.iter().zip(inputs) {
                let pairs: [i32; 16] = cast(*input);
                for i in 0..16 {
                    let pair = _mm512_set1_epi32(pairs[i]);
                    let sums = &mut chains[i % 2];
                    let weights: [__m512i; 2] = cast(square[i]);
                    sums[0] = _mm512_dpwssd_epi32(sums[0], pair, weights[0]);
                    sums[1] = _mm512_dpwssd_epi32(sums[1], pair, weights[1]);
                }
            }
            let [a, b] = chains;
            let shift = _mm_cvtsi32_si128(SHIFT);
            let low = _mm512_sra_epi32(_mm512_add_epi32(a[0], b[0]), shift);
            let high = _mm512_sra_epi32(_mm512_add_epi32(a[1], b[1]), shift);
            // Packing works on 128-bit quarters, so it interleaves the two.
            let order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
            cast(_mm512_permutexvar_epi64(
                order,
                _mm512_packs_epi32(low, high),
            ))
        }
    }
}
