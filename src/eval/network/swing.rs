//! From the last two layers to the swing.

use super::{
    layout::{MATRIX_ONE, ONE, SWING_INPUTS, SwingWeights, WIDTH},
    row::Row,
};
use crate::eval::{Swing, lanes::Lanes};

/// A weighted sum, in levels times this.
const LEVEL: i32 = ONE * MATRIX_ONE;

/// One for the rise, and one for the fall.
pub struct SwingHead([Sum; 2]);

struct Sum {
    weights: [Row; 2],
    bias: i32,
}

impl SwingHead {
    /// Weights of zero give the usual swing everywhere.
    pub fn new(stored: &SwingWeights) -> Self {
        Self(stored.map(|weights| {
            let rows = weights.as_chunks::<WIDTH>().0;
            Sum {
                weights: [Row::new(rows[0]), Row::new(rows[1])],
                bias: ONE * i32::from(weights[SWING_INPUTS - 1]),
            }
        }))
    }

    #[inline(always)]
    pub fn swing(&self, lanes: impl Lanes, layers: [Row; 2]) -> Swing {
        Swing {
            rise: self.0[0].level(lanes, layers),
            fall: self.0[1].level(lanes, layers),
        }
    }
}

impl Sum {
    #[inline(always)]
    fn level(&self, lanes: impl Lanes, layers: [Row; 2]) -> i32 {
        let sum = super::value::output(lanes, layers, &self.weights);
        let nearest = sum.wrapping_add(self.bias + LEVEL / 2).div_euclid(LEVEL);
        nearest.clamp(*Swing::LEVELS.start(), *Swing::LEVELS.end())
    }
}
