//! Rows of integers, and the matrices that turn one into another.

use bytemuck::{Pod, Zeroable};

use super::layout::{CLIP, MATRIX_SHIFT, WIDTH};
use crate::eval::lanes::{Lanes, Vector};

/// [`WIDTH`] numbers. It fills a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [Vector; 2]);

impl Row {
    pub const ZERO: Self = Self([[0; 16]; 2]);

    pub fn new(numbers: [i16; WIDTH]) -> Self {
        Self(bytemuck::cast(numbers))
    }

    #[inline(always)]
    pub fn add(self, lanes: impl Lanes, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        Self([lanes.add(a, c), lanes.add(b, d)])
    }

    #[inline(always)]
    pub fn add_saturating(self, lanes: impl Lanes, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        Self([lanes.add_saturating(a, c), lanes.add_saturating(b, d)])
    }

    #[inline(always)]
    pub fn subtract(self, lanes: impl Lanes, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        Self([lanes.subtract(a, c), lanes.subtract(b, d)])
    }

    #[inline(always)]
    pub fn relu(self, lanes: impl Lanes) -> Self {
        Self([lanes.relu(self.0[0]), lanes.relu(self.0[1])])
    }

    /// Clips both halves, and multiplies one by the other.
    #[inline(always)]
    pub fn product_of_halves(self, lanes: impl Lanes) -> Vector {
        lanes.multiply_high(lanes.clip(self.0[0], CLIP), lanes.clip(self.0[1], CLIP))
    }

    #[inline(always)]
    pub fn dot(self, lanes: impl Lanes, other: Self) -> i32 {
        lanes.dot(&self.0, &other.0)
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        let words: [u64; 8] = bytemuck::cast(self.0);
        words.iter().fold(0, |any, word| any | word) == 0
    }
}

/// A matrix from `INPUTS` rows to one, arranged for [`Lanes::multiply_add`]: for each pair of
/// inputs and each eight outputs, the two weights of each output side by side.
#[repr(align(64))]
pub struct Matrix<const INPUTS: usize>([[[Vector; 4]; WIDTH / 2]; INPUTS]);

impl<const INPUTS: usize> Matrix<INPUTS> {
    /// `stored` has a row for each input.
    pub fn new(stored: &[[i16; WIDTH]]) -> Self {
        use std::array::from_fn;
        let weights = |input: usize, eight: usize| {
            from_fn(|lane| stored[input + lane % 2][8 * eight + lane / 2])
        };
        Self(from_fn(|row| {
            from_fn(|pair| from_fn(|eight| weights(row * WIDTH + 2 * pair, eight)))
        }))
    }

    #[inline(always)]
    pub fn times(&self, lanes: impl Lanes, inputs: &[Row; INPUTS]) -> Row {
        const HALF: i32 = 1 << (MATRIX_SHIFT - 1);
        let mut sums = [[HALF; 8]; 4];
        for (weights, input) in self.0.iter().zip(inputs) {
            let pairs: &[[i16; 2]; WIDTH / 2] = bytemuck::cast_ref(&input.0);
            for (weights, &pair) in weights.iter().zip(pairs) {
                let pair = lanes.repeat_pair(pair);
                for eight in 0..4 {
                    sums[eight] = lanes.multiply_add(sums[eight], pair, weights[eight]);
                }
            }
        }
        Row([
            lanes.narrow::<MATRIX_SHIFT>(sums[0], sums[1]),
            lanes.narrow::<MATRIX_SHIFT>(sums[2], sums[3]),
        ])
    }
}
