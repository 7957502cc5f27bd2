//! The first layer, forward and backward. The mover's view comes first throughout.

use bytemuck::{Zeroable, cast};

use super::row::FloatRow;
use crate::{
    eval::network::layout::{CLIP, LINE_ONE, WIDTH},
    patterns::{Cell, Position, Shape},
    rules::Size,
};

pub const TOP: f32 = CLIP as f32 / LINE_ONE as f32;
pub const HALF: usize = WIDTH / 2;

type Half = [f32; HALF];
type FloatViews = [FloatRow; 2];

/// Where the first layer's rows lie in the model, for the colour to move and for the other.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub weights: &'a [FloatRow],
    /// By view and shape.
    pub rows: [&'a [u32]; 2],
    pub biases: [usize; 2],
}

impl Lines<'_> {
    #[inline(always)]
    fn row(&self, view: usize, shape: Shape) -> usize {
        self.rows[view][shape.index()] as usize
    }

    #[inline(always)]
    fn bias(&self) -> FloatViews {
        [self.weights[self.biases[0]], self.weights[self.biases[1]]]
    }
}

#[derive(Clone, Copy, Zeroable)]
pub struct CellState {
    sums: FloatViews,
    to_sums: FloatViews,
    /// Less those of a blank cell.
    pub features: FloatRow,
    pub to_features: FloatRow,
    is_active: bool,
}

/// The cells that one position's loss depends on.
pub struct ActiveCells {
    states: Box<[CellState]>,
    active: Vec<Cell>,
    blank: FloatRow,
    to_blank: FloatRow,
}

impl ActiveCells {
    pub fn new() -> Self {
        Self {
            states: bytemuck::zeroed_slice_box(Size::MAX_AREA),
            active: Vec::new(),
            blank: FloatRow::ZERO,
            to_blank: FloatRow::ZERO,
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, lines: Lines) {
        (self.blank, self.to_blank) = (activate(&lines.bias()), FloatRow::ZERO);
    }

    /// Works an empty cell out, unless that has been done since [`ActiveCells::begin`].
    #[inline(always)]
    pub fn get(&mut self, lines: Lines, position: &Position, cell: Cell) -> &mut CellState {
        let state = &mut self.states[cell.index()];
        if !state.is_active {
            let mut sums = lines.bias();
            for (view, sum) in sums.iter_mut().enumerate() {
                for shape in position.spot(cell).shapes {
                    *sum += &lines.weights[lines.row(view, shape)];
                }
            }
            (state.sums, state.features) = (sums, activate(&sums));
            state.features -= &self.blank;
            (state.to_sums, state.to_features) = ([FloatRow::ZERO; 2], FloatRow::ZERO);
            state.is_active = true;
            self.active.push(cell);
        }
        state
    }

    /// What a stone on `cell` would add to the features of the cells on its lines.
    #[inline(always)]
    pub fn gain(&mut self, lines: Lines, position: &Position, cell: Cell) -> FloatRow {
        let mut gain = FloatRow::ZERO;
        let blank = self.blank;
        for direction in 0..4 {
            for (other, new) in position.preview(cell, direction) {
                let old = position.spot(other).shapes[direction];
                let state = self.get(lines, position, other);
                gain += &activate(&with_line(lines, state.sums, old, new));
                gain -= &blank;
                gain -= &state.features;
            }
        }
        gain
    }

    #[inline(always)]
    pub fn gain_backward(
        &mut self,
        lines: Lines,
        position: &Position,
        cell: Cell,
        to_gain: &FloatRow,
        slopes: &mut [FloatRow],
    ) {
        for direction in 0..4 {
            for (other, new) in position.preview(cell, direction) {
                let old = position.spot(other).shapes[direction];
                let state = &mut self.states[other.index()];
                let to_after = activate_backward(&with_line(lines, state.sums, old, new), to_gain);
                for (view, to_after) in to_after.iter().enumerate() {
                    state.to_sums[view] += to_after;
                    slopes[lines.row(view, old)] -= to_after;
                    slopes[lines.row(view, new)] += to_after;
                }
                state.to_features -= to_gain;
                self.to_blank -= to_gain;
            }
        }
    }

    /// Takes every cell's slopes back to its lines, and forgets the position.
    #[inline(always)]
    pub fn backward(&mut self, lines: Lines, position: &Position, slopes: &mut [FloatRow]) {
        let mut to_bias = [FloatRow::ZERO; 2];
        for cell in self.active.drain(..) {
            let state = &mut self.states[cell.index()];
            state.is_active = false;
            self.to_blank -= &state.to_features;
            let to_sums = activate_backward(&state.sums, &state.to_features);
            for (view, mut to_sum) in to_sums.into_iter().enumerate() {
                to_sum += &state.to_sums[view];
                to_bias[view] += &to_sum;
                for shape in position.spot(cell).shapes {
                    slopes[lines.row(view, shape)] += &to_sum;
                }
            }
        }
        let through_blank = activate_backward(&lines.bias(), &self.to_blank);
        for view in 0..2 {
            slopes[lines.biases[view]] += &to_bias[view];
            slopes[lines.biases[view]] += &through_blank[view];
        }
    }
}

#[inline(always)]
fn with_line(lines: Lines, mut sums: FloatViews, old: Shape, new: Shape) -> FloatViews {
    for (view, sum) in sums.iter_mut().enumerate() {
        *sum -= &lines.weights[lines.row(view, old)];
        *sum += &lines.weights[lines.row(view, new)];
    }
    sums
}

#[inline(always)]
fn activate(sums: &FloatViews) -> FloatRow {
    let [own_a, own_b] = halves(&sums[0]);
    let [other_a, other_b] = halves(&sums[1]);
    cast([
        times(clip(own_a), clip(own_b)),
        times(clip(other_a), clip(other_b)),
    ])
}

#[inline(always)]
fn activate_backward(sums: &FloatViews, to_features: &FloatRow) -> FloatViews {
    let mut to_sums = [FloatRow::ZERO; 2];
    for (view, slope) in halves(to_features).into_iter().enumerate() {
        let [a, b] = halves(&sums[view]);
        to_sums[view] = cast([
            unless_clipped(a, times(slope, clip(b))),
            unless_clipped(b, times(slope, clip(a))),
        ]);
    }
    to_sums
}

#[inline(always)]
fn halves(row: &FloatRow) -> [Half; 2] {
    cast(*row)
}

#[inline(always)]
fn times(mut a: Half, b: Half) -> Half {
    for i in 0..HALF {
        a[i] *= b[i];
    }
    a
}

#[inline(always)]
fn clip(mut half: Half) -> Half {
    for number in &mut half {
        *number = number.clamp(0.0, TOP);
    }
    half
}

/// It masks bits, since the compiler would turn a choice into a branch for some lanes.
#[inline(always)]
fn unless_clipped(sum: Half, mut slope: Half) -> Half {
    for i in 0..HALF {
        let is_inside = (sum[i] > 0.0) & (sum[i] < TOP);
        slope[i] = f32::from_bits(slope[i].to_bits() & u32::from(is_inside).wrapping_neg());
    }
    slope
}
