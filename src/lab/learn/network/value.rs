//! From the tiles to the value and the chance of a draw, forward and backward.

use super::row::{FloatRow, Layers};
use crate::{
    eval::network::layout::{
        self, CONTEXT, DRAW, HIDDEN, SECOND, SECOND_BIAS, TILE, TILE_BIAS, VALUE, WIDTH,
    },
    patterns::Position,
};

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Tile {
    pub sum: FloatRow,
    pub to_sum: FloatRow,
    output: FloatRow,
    /// Whether it has a cell near a stone. The others add nothing.
    pub is_active: bool,
}

/// What the backward pass needs from the forward one.
pub struct ValuePass {
    /// The hidden layer's two inputs: the sum of the tiles' outputs, and the sum of the cells.
    inputs: [FloatRow; 2],
    context: [usize; 3],
    pub hidden: FloatRow,
    second: FloatRow,
    pub value_logit: f32,
    pub draw_logit: f32,
}

impl ValuePass {
    #[inline(always)]
    pub fn forward(layers: &Layers, tiles: &mut [Tile], position: &Position) -> Self {
        let weights = layers.weights;
        let (mut inputs, blank) = ([FloatRow::ZERO; 2], weights[TILE_BIAS.start].relu());
        for tile in tiles.iter_mut().filter(|tile| tile.is_active) {
            let mut output = weights[TILE_BIAS.start];
            layers.forward(TILE.start, &tile.sum, &mut output);
            tile.output = output.relu();
            inputs[0] += &tile.output;
            inputs[0] -= &blank;
            inputs[1] += &tile.sum;
        }
        let mut hidden = FloatRow::ZERO;
        let context = layout::context(position);
        for (i, input) in inputs.iter().enumerate() {
            layers.forward(HIDDEN.start + i * WIDTH, input, &mut hidden);
        }
        for row in context {
            hidden += &weights[CONTEXT.start + row];
        }
        let hidden = hidden.relu();
        let mut second = weights[SECOND_BIAS.start];
        layers.forward(SECOND.start, &hidden, &mut second);
        let second = second.relu();
        let logit = |row: usize| hidden.dot(&weights[row]) + second.dot(&weights[row + 1]);
        Self {
            inputs,
            context,
            hidden,
            second,
            value_logit: logit(VALUE.start),
            draw_logit: logit(DRAW.start),
        }
    }

    /// `to_hidden` is the policy's part of the hidden layer's slope.
    #[inline(always)]
    pub fn backward(
        &self,
        layers: &mut Layers,
        tiles: &mut [Tile],
        [to_value, to_draw]: [f32; 2],
        mut to_hidden: FloatRow,
    ) {
        let mut to_second = FloatRow::ZERO;
        for (row, slope) in [(VALUE.start, to_value), (DRAW.start, to_draw)] {
            layers.backward_dot(row, &self.hidden, slope, &mut to_hidden);
            layers.backward_dot(row + 1, &self.second, slope, &mut to_second);
        }
        let to_second = to_second.where_positive(&self.second);
        layers.slopes[SECOND_BIAS.start] += &to_second;
        layers.backward(SECOND.start, &self.hidden, to_second, &mut to_hidden);

        let (to_hidden, mut to_inputs) =
            (to_hidden.where_positive(&self.hidden), [FloatRow::ZERO; 2]);
        for row in self.context {
            layers.slopes[CONTEXT.start + row] += &to_hidden;
        }
        for (i, to_input) in to_inputs.iter_mut().enumerate() {
            layers.backward(
                HIDDEN.start + i * WIDTH,
                &self.inputs[i],
                to_hidden,
                to_input,
            );
        }
        let to_blank = to_inputs[0].where_positive(&layers.weights[TILE_BIAS.start]);
        for tile in tiles.iter_mut().filter(|tile| tile.is_active) {
            let to_output = to_inputs[0].where_positive(&tile.output);
            layers.slopes[TILE_BIAS.start] += &to_output;
            layers.slopes[TILE_BIAS.start] -= &to_blank;
            tile.to_sum = to_inputs[1];
            layers.backward(TILE.start, &tile.sum, to_output, &mut tile.to_sum);
        }
    }
}
