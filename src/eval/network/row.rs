//! Rows of integers, and the matrices that turn one into another.

use bytemuck::{Pod, Zeroable};

use super::layout::{CLIP, MATRIX_SHIFT, WIDTH};
use crate::eval::lanes::{Double, Lanes, Square};

/// [`WIDTH`] numbers. It fills a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub Double);

impl Row {
    pub const ZERO: Self = Self([[0; 16]; 2]);

    pub fn new(numbers: [i16; WIDTH]) -> Self {
        Self(bytemuck::cast(numbers))
    }

    #[inline(always)]
    pub fn add(self, lanes: impl Lanes, other: Self) -> Self {
        Self(lanes.add_double(self.0, other.0))
    }

    #[inline(always)]
    pub fn add_saturating(self, lanes: impl Lanes, other: Self) -> Self {
        Self(lanes.add_double_saturating(self.0, other.0))
    }

    #[inline(always)]
    pub fn subtract(self, lanes: impl Lanes, other: Self) -> Self {
        Self(lanes.subtract_double(self.0, other.0))
    }

    #[inline(always)]
    pub fn relu(self, lanes: impl Lanes) -> Self {
        Self(lanes.clip_double(self.0, i16::MAX))
    }

    /// Clips both rows, and multiplies one by the other.
    #[inline(always)]
    pub fn clipped_product(self, lanes: impl Lanes, other: Self) -> Self {
        let a = lanes.clip_double(self.0, CLIP);
        let b = lanes.clip_double(other.0, CLIP);
        Self(lanes.multiply_double_high(a, b))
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

/// A matrix from `INPUTS` rows to one.
#[repr(align(64))]
pub struct Matrix<const INPUTS: usize>([Square; INPUTS]);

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
        let inputs = bytemuck::cast_slice(inputs).try_into();
        Row(lanes.transform::<MATRIX_SHIFT, INPUTS>(&self.0, inputs.expect("a row is a double")))
    }
}
