//! [`Lanes`] in two of WebAssembly's 128-bit vectors.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Lanes, Vector, WideSums};

/// WebAssembly cannot ask what it runs on, so this is compiled only where SIMD is switched on.
#[derive(Clone, Copy)]
pub struct Simd128;

impl Simd128 {
    pub fn detect() -> Option<Self> {
        Some(Self)
    }
}

/// Applies an intrinsic to both halves. It is a macro because an intrinsic is not an `Fn`.
macro_rules! halves {
    ($intrinsic:ident, $a:expr, $b:expr) => {{
        let (a, b): ([v128; 2], [v128; 2]) = (cast($a), cast($b));
        cast([$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])])
    }};
}

impl Lanes for Simd128 {
    #[inline(always)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        halves!(i16x8_add, a, b)
    }

    #[inline(always)]
    fn add_saturating(self, a: Vector, b: Vector) -> Vector {
        halves!(i16x8_add_sat, a, b)
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        halves!(i16x8_sub, a, b)
    }

    #[inline(always)]
    fn clip(self, a: Vector, top: i16) -> Vector {
        halves!(i16x8_min, self.relu(a), [top; 16])
    }

    #[inline(always)]
    fn relu(self, a: Vector) -> Vector {
        halves!(i16x8_max, a, [0_i16; 16])
    }

    #[inline(always)]
    fn multiply_high(self, a: Vector, b: Vector) -> Vector {
        halves!(i16x8_q15mulr_sat, a, b)
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Vector {
        cast([i32x4_splat(cast(pair)); 2])
    }

    #[inline(always)]
    fn multiply_add(self, sums: WideSums, a: Vector, b: Vector) -> WideSums {
        let products: WideSums = halves!(i32x4_dot_i16x8, a, b);
        halves!(i32x4_add, sums, products)
    }

    #[inline(always)]
    fn narrow<const SHIFT: i32>(self, low: WideSums, high: WideSums) -> Vector {
        let [a, b, c, d]: [v128; 4] = cast([low, high]);
        let shifted = |sums| i32x4_shr(sums, SHIFT as u32);
        cast([
            i16x8_narrow_i32x4(shifted(a), shifted(b)),
            i16x8_narrow_i32x4(shifted(c), shifted(d)),
        ])
    }

    #[inline(always)]
    fn total(self, sums: WideSums) -> i32 {
        let [low, high]: [v128; 2] = cast(sums);
        let sums: [i32; 4] = cast(i32x4_add(low, high));
        sums.into_iter().fold(0, i32::wrapping_add)
    }
}
