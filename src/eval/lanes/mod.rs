//! The few vector operations that the networks need, once in plain Rust and once for each
//! processor. Code written over [`Lanes`] gives the same bits on all of them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

pub type Vector = [i16; 16];
pub type WideSums = [i32; 8];
/// Two vectors side by side, which the widest registers hold as one.
pub type Double = [Vector; 2];
/// A matrix from one [`Double`] to another: for each pair of inputs and each eight outputs, the two
/// weights of each output side by side.
pub type Square = [[Vector; 4]; 16];

/// Arithmetic wraps unless it says otherwise, so no weights file can make it panic.
pub trait Lanes: Copy {
    /// Runs `work` with these lanes' instructions enabled. Only what is inlined into it gets them,
    /// so the closure and all that it calls must be `#[inline(always)]`.
    #[inline(always)]
    fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn add(self, a: Vector, b: Vector) -> Vector;
    fn add_saturating(self, a: Vector, b: Vector) -> Vector;
    fn subtract(self, a: Vector, b: Vector) -> Vector;
    /// Clamps to `0..=top`.
    fn clip(self, a: Vector, top: i16) -> Vector;
    /// The products divided by 2^15 and rounded. No lane may be negative.
    fn multiply_high(self, a: Vector, b: Vector) -> Vector;
    fn repeat_pair(self, pair: [i16; 2]) -> Vector;
    /// Adds to each sum the two neighbouring products of `a` and `b`.
    fn multiply_add(self, sums: WideSums, a: Vector, b: Vector) -> WideSums;
    /// Shifts sums right, and saturates them to 16 bits.
    fn narrow<const SHIFT: i32>(self, low: WideSums, high: WideSums) -> Vector;
    fn total(self, sums: WideSums) -> i32;

    #[inline(always)]
    fn relu(self, a: Vector) -> Vector {
        self.clip(a, i16::MAX)
    }

    #[inline(always)]
    fn dot<const N: usize>(self, a: &[Vector; N], b: &[Vector; N]) -> i32 {
        let mut sums = [0; 8];
        for i in 0..N {
            sums = self.multiply_add(sums, a[i], b[i]);
        }
        self.total(sums)
    }

    #[inline(always)]
    fn add_double(self, a: Double, b: Double) -> Double {
        [self.add(a[0], b[0]), self.add(a[1], b[1])]
    }

    #[inline(always)]
    fn add_double_saturating(self, a: Double, b: Double) -> Double {
        [
            self.add_saturating(a[0], b[0]),
            self.add_saturating(a[1], b[1]),
        ]
    }

    #[inline(always)]
    fn subtract_double(self, a: Double, b: Double) -> Double {
        [self.subtract(a[0], b[0]), self.subtract(a[1], b[1])]
    }

    #[inline(always)]
    fn clip_double(self, a: Double, top: i16) -> Double {
        [self.clip(a[0], top), self.clip(a[1], top)]
    }

    #[inline(always)]
    fn multiply_double_high(self, a: Double, b: Double) -> Double {
        [
            self.multiply_high(a[0], b[0]),
            self.multiply_high(a[1], b[1]),
        ]
    }

    /// Each input times its square, summed, shifted right with rounding, and saturated.
    #[inline(always)]
    fn transform<const SHIFT: i32, const N: usize>(
        self,
        matrix: &[Square; N],
        inputs: &[Double; N],
    ) -> Double {
        let mut sums = [[1 << (SHIFT - 1); 8]; 4];
        for (square, input) in matrix.iter().zip(inputs) {
            let pairs: &[[i16; 2]; 16] = bytemuck::cast_ref(input);
            for (weights, &pair) in square.iter().zip(pairs) {
                let pair = self.repeat_pair(pair);
                for eight in 0..4 {
                    sums[eight] = self.multiply_add(sums[eight], pair, weights[eight]);
                }
            }
        }
        [
            self.narrow::<SHIFT>(sums[0], sums[1]),
            self.narrow::<SHIFT>(sums[2], sums[3]),
        ]
    }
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

    fn multiply_high(self, a: Vector, b: Vector) -> Vector {
        std::array::from_fn(|i| ((i32::from(a[i]) * i32::from(b[i]) + (1 << 14)) >> 15) as i16)
    }

    fn repeat_pair(self, pair: [i16; 2]) -> Vector {
        std::array::from_fn(|i| pair[i % 2])
    }

    fn multiply_add(self, sums: WideSums, a: Vector, b: Vector) -> WideSums {
        let product = |i: usize| i32::from(a[i]) * i32::from(b[i]);
        std::array::from_fn(|i| {
            sums[i]
                .wrapping_add(product(2 * i))
                .wrapping_add(product(2 * i + 1))
        })
    }

    fn narrow<const SHIFT: i32>(self, low: WideSums, high: WideSums) -> Vector {
        let saturated = |sum: i32| sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        std::array::from_fn(|i| saturated([low, high][i / 8][i % 8] >> SHIFT))
    }

    fn total(self, sums: WideSums) -> i32 {
        sums.into_iter().fold(0, i32::wrapping_add)
    }
}

/// The SIMD lanes of the processors that this was compiled for.
#[cfg(target_arch = "x86_64")]
pub type Simd = avx2::Avx2;
#[cfg(target_arch = "aarch64")]
pub type Simd = neon::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub type Simd = wasm::Simd128;
#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
)))]
pub type Simd = Portable;

#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
)))]
impl Portable {
    pub fn detect() -> Option<Self> {
        None
    }
}

/// A choice of lanes that this processor can run.
#[derive(Clone, Copy)]
pub enum Instructions {
    Portable,
    Simd(Simd),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl Instructions {
    /// Every choice, the slowest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let found = [
            Some(Self::Portable),
            Simd::detect().map(Self::Simd),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
        ];
        found.into_iter().flatten()
    }

    pub fn fastest() -> Self {
        Self::all().last().unwrap_or(Self::Portable)
    }
}

/// Evaluates `$work` with `$lanes` bound to the lanes of these [`Instructions`].
macro_rules! with_lanes {
    ($instructions:expr, $lanes:ident => $work:expr) => {
        match $instructions {
            $crate::eval::lanes::Instructions::Portable => {
                let $lanes = $crate::eval::lanes::Portable;
                $work
            }
            $crate::eval::lanes::Instructions::Simd($lanes) => $lanes.enabled(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::eval::lanes::Instructions::Avx512($lanes) => $lanes.enabled(
                #[inline(always)]
                || $work,
            ),
        }
    };
}
pub(crate) use with_lanes;
