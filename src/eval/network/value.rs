//! From the tiles to the hidden layer, and on to the value and the chance of a draw.

use super::{
    layout::{self, MATRIX_ONE, ONE, WIDTH},
    row::{Matrix, Row},
    side::Side,
};
use crate::{
    eval::{MAX_EVALUATION, SCORE_PER_LOGIT, Score, lanes::Lanes},
    patterns::Position,
    rules::Colour,
};

/// Outputs are in logits times this.
const OUTPUT_ONE: i32 = ONE * MATRIX_ONE;

pub struct ValueHead {
    tile: Matrix<1>,
    tile_bias: Row,
    hidden: Matrix<2>,
    context: [Row; layout::CONTEXT.len],
    second: Matrix<1>,
    second_bias: Row,
    value: [Row; 2],
    draw: [Row; 2],
}

impl ValueHead {
    pub fn new(side: Side, mover: Colour) -> Self {
        // The stored matrices take the mover's view first, and cells have black's first.
        let mut tile = side.matrix(layout::TILE);
        let mut hidden = side.matrix(layout::HIDDEN);
        for from_cells in [&mut tile[..], &mut hidden[WIDTH..]] {
            from_cells.rotate_left(mover.index() * WIDTH / 2);
        }
        Self {
            tile: Matrix::new(&tile),
            tile_bias: side.row(layout::TILE_BIAS.start),
            hidden: Matrix::new(&hidden),
            context: side.rows(layout::CONTEXT),
            second: Matrix::new(&side.matrix(layout::SECOND)),
            second_bias: side.row(layout::SECOND_BIAS.start),
            value: side.rows(layout::VALUE),
            draw: side.rows(layout::DRAW),
        }
    }

    /// What the network makes of the whole board. The policy uses it too.
    #[inline(always)]
    pub fn hidden(&self, lanes: impl Lanes, tiles: &[Row], position: &Position) -> Row {
        let blank = self.tile_bias.relu(lanes);
        let mut outputs = Row::ZERO;
        let mut cells = Row::ZERO;
        for tile in tiles {
            // An empty tile would add nothing, and a large board has hundreds.
            if tile.is_zero() {
                continue;
            }
            let output = self.tile.times(lanes, std::array::from_ref(tile));
            let output = output.add_saturating(lanes, self.tile_bias).relu(lanes);
            outputs = outputs.add_saturating(lanes, output.subtract(lanes, blank));
            cells = cells.add_saturating(lanes, *tile);
        }
        let mut hidden = self.hidden.times(lanes, &[outputs, cells]);
        for row in layout::context(position) {
            hidden = hidden.add_saturating(lanes, self.context[row]);
        }
        hidden.relu(lanes)
    }

    /// The hidden layer and the second, of which every output is a weighted sum.
    #[inline(always)]
    pub fn layers(&self, lanes: impl Lanes, hidden: Row) -> [Row; 2] {
        let second = self.second.times(lanes, &[hidden]);
        let second = second.add_saturating(lanes, self.second_bias).relu(lanes);
        [hidden, second]
    }

    #[inline(always)]
    pub fn score(&self, lanes: impl Lanes, layers: [Row; 2]) -> Score {
        let output = i64::from(output(lanes, layers, &self.value));
        let score = (output * i64::from(SCORE_PER_LOGIT) / i64::from(OUTPUT_ONE)) as Score;
        score.clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    #[inline(always)]
    pub fn draw_logit(&self, lanes: impl Lanes, layers: [Row; 2]) -> f32 {
        output(lanes, layers, &self.draw) as f32 / OUTPUT_ONE as f32
    }
}

#[inline(always)]
pub fn output(lanes: impl Lanes, [hidden, second]: [Row; 2], weights: &[Row; 2]) -> i32 {
    let direct = hidden.dot(lanes, weights[0]);
    direct.wrapping_add(second.dot(lanes, weights[1]))
}
