//! [`Lanes`] in two 128-bit registers.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Lanes, Vector, WideSums};

/// Proof that the processor has NEON: [`Neon::detect`] is the only way to get one.
#[derive(Clone, Copy)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    /// Applies an intrinsic to both halves.
    #[inline(always)]
    fn halves(
        self,
        intrinsic: unsafe fn(int16x8_t, int16x8_t) -> int16x8_t,
        a: Vector,
        b: Vector,
    ) -> Vector {
        let (a, b): ([int16x8_t; 2], [int16x8_t; 2]) = (cast(a), cast(b));
        // SAFETY: `self` proves NEON, which is all that this file's register-only intrinsics need.
        cast(unsafe { [intrinsic(a[0], b[0]), intrinsic(a[1], b[1])] })
    }
}

impl Lanes for Neon {
    #[inline(always)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        self.halves(vaddq_s16, a, b)
    }

    #[inline(always)]
    fn add_saturating(self, a: Vector, b: Vector) -> Vector {
        self.halves(vqaddq_s16, a, b)
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        self.halves(vsubq_s16, a, b)
    }

    #[inline(always)]
    fn clip(self, a: Vector, top: i16) -> Vector {
        self.halves(vminq_s16, self.halves(vmaxq_s16, a, [0; 16]), [top; 16])
    }

    #[inline(always)]
    fn multiply_high(self, a: Vector, b: Vector) -> Vector {
        self.halves(vqrdmulhq_s16, a, b)
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Vector {
        cast([cast::<_, i32>(pair); 8])
    }

    #[inline(always)]
    fn multiply_add(self, sums: WideSums, a: Vector, b: Vector) -> WideSums {
        let (a, b): ([int16x8_t; 2], [int16x8_t; 2]) = (cast(a), cast(b));
        let mut sums: [int32x4_t; 2] = cast(sums);
        for half in 0..2 {
            // SAFETY: as in `halves`.
            sums[half] = unsafe {
                let low = vmull_s16(vget_low_s16(a[half]), vget_low_s16(b[half]));
                vaddq_s32(
                    sums[half],
                    vpaddq_s32(low, vmull_high_s16(a[half], b[half])),
                )
            };
        }
        cast(sums)
    }

    #[inline(always)]
    fn narrow<const SHIFT: i32>(self, low: WideSums, high: WideSums) -> Vector {
        let [a, b, c, d]: [int32x4_t; 4] = cast([low, high]);
        // SAFETY: as in `halves`.
        cast(unsafe {
            [
                vqshrn_high_n_s32::<SHIFT>(vqshrn_n_s32::<SHIFT>(a), b),
                vqshrn_high_n_s32::<SHIFT>(vqshrn_n_s32::<SHIFT>(c), d),
            ]
        })
    }

    #[inline(always)]
    fn total(self, sums: WideSums) -> i32 {
        let [low, high]: [int32x4_t; 2] = cast(sums);
        // SAFETY: as in `halves`.
        unsafe { vaddvq_s32(vaddq_s32(low, high)) }
    }
}
