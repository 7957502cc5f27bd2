//! Rows of floats. Each loop is over a fixed length, so that the compiler vectorises it.

use std::{
    ops::{AddAssign, SubAssign},
    sync::atomic::{Ordering, compiler_fence},
};

use bytemuck::{Pod, Zeroable};

use crate::eval::network::layout::WIDTH;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct FloatRow(pub [f32; WIDTH]);

impl FloatRow {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn add_scaled(&mut self, scale: f32, terms: &Self) {
        let mut sum = *self;
        for i in 0..WIDTH {
            sum.0[i] += scale * terms.0[i];
        }
        *self = sum;
    }

    /// Summed in eight lanes, since the compiler may not reorder floating-point additions itself.
    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        let mut lanes = [0.0; 8];
        for eight in 0..WIDTH / 8 {
            for (i, lane) in lanes.iter_mut().enumerate() {
                *lane += self.0[8 * eight + i] * other.0[8 * eight + i];
            }
        }
        let [a, b, c, d, e, f, g, h] = lanes;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    #[inline(always)]
    pub fn relu(self) -> Self {
        self.where_positive(&self)
    }

    /// Zero in every lane where `gate` is not positive. This takes a slope back through a relu.
    #[inline(always)]
    pub fn where_positive(mut self, gate: &Self) -> Self {
        for i in 0..WIDTH {
            self.0[i] = if gate.0[i] > 0.0 { self.0[i] } else { 0.0 };
        }
        self
    }

    /// Adds `input` times a matrix, which has a row for each of its numbers.
    #[inline(always)]
    pub fn add_product(&mut self, input: &Self, matrix: &[Self]) {
        let mut sum = *self;
        for (&number, row) in input.0.iter().zip(&matrix[..WIDTH]) {
            sum.add_scaled(number, row);
            keep_rows_apart();
        }
        *self = sum;
    }
}

/// Keeps the compiler from vectorising a loop across its rows, which it would do with gathers that
/// are several times slower than working along each row. It makes no instruction.
#[inline(always)]
fn keep_rows_apart() {
    compiler_fence(Ordering::SeqCst);
}

impl AddAssign<&FloatRow> for FloatRow {
    #[inline(always)]
    fn add_assign(&mut self, other: &FloatRow) {
        self.add_scaled(1.0, other);
    }
}

impl SubAssign<&FloatRow> for FloatRow {
    #[inline(always)]
    fn sub_assign(&mut self, other: &FloatRow) {
        let mut difference = *self;
        for i in 0..WIDTH {
            difference.0[i] -= other.0[i];
        }
        *self = difference;
    }
}

/// The layers after the first, for the colour to move, with the slopes that they are gathering.
/// All three are indexed as the layout says.
pub struct Layers<'a> {
    pub weights: &'a [FloatRow],
    /// Each matrix transposed, in its own place.
    pub transposed: &'a [FloatRow],
    pub slopes: &'a mut [FloatRow],
}

impl Layers<'_> {
    /// Adds to `output` the product of `input` and the matrix that begins at row `matrix`.
    #[inline(always)]
    pub fn forward(&self, matrix: usize, input: &FloatRow, output: &mut FloatRow) {
        output.add_product(input, &self.weights[matrix..]);
    }

    /// The reverse: adds to the matrix's slopes, and to the input's.
    #[inline(always)]
    pub fn backward(
        &mut self,
        matrix: usize,
        input: &FloatRow,
        to_output: FloatRow,
        to_input: &mut FloatRow,
    ) {
        for (&number, slope) in input.0.iter().zip(&mut self.slopes[matrix..][..WIDTH]) {
            slope.add_scaled(number, &to_output);
            keep_rows_apart();
        }
        to_input.add_product(&to_output, &self.transposed[matrix..]);
    }

    /// Takes `slope` back through the dot product of `input` and the weights in `row`.
    #[inline(always)]
    pub fn backward_dot(
        &mut self,
        row: usize,
        input: &FloatRow,
        slope: f32,
        to_input: &mut FloatRow,
    ) {
        self.slopes[row].add_scaled(slope, input);
        to_input.add_scaled(slope, &self.weights[row]);
    }
}
