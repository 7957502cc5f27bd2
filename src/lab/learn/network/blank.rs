//! Quantisation-aware rounding of the first layer's bias.
//!
//! A *blank* cell has no stone on its lines. The engine subtracts a blank cell's features, rounded
//! to integers, from those of every cell near a stone. So one rounding error would be made a
//! hundred times over, always in the same direction. Moving the bias until those features are whole
//! numbers halves the cross-entropy between the engine's values and the floats'.

use super::{
    cells::{HALF, TOP},
    row::FloatRow,
};
use crate::eval::network::layout::{LINE_ONE, ONE};

/// Storing the factors as integers may move their product by this much of a step. Leaving such a
/// miss alone lets stored weights come through unchanged.
const NEAR_ENOUGH: f32 = 0.125;

/// Moves each pair of factors in the cells' `bias` the shortest way to a whole product.
pub fn make_whole(bias: &mut FloatRow) {
    let (firsts, seconds) = bias.0.split_at_mut(HALF);
    for (first, second) in firsts.iter_mut().zip(seconds) {
        // Judged as floats, a miss could be near enough now, and no longer so once stored.
        let a = as_stored(*first);
        let b = as_stored(*second);
        let steps = a * b * ONE as f32;
        let miss = steps.round() - steps;
        let is_unclipped = [a, b].iter().all(|factor| (0.0..TOP).contains(factor));
        // To reach zero, a factor would have to move by all of itself.
        if is_unclipped && steps >= 0.5 && miss.abs() > NEAR_ENOUGH {
            let length = miss / ONE as f32 / (a * a + b * b);
            (*first, *second) = (a + length * b, b + length * a);
        }
    }
}

fn as_stored(factor: f32) -> f32 {
    (factor * LINE_ONE as f32).round() / LINE_ONE as f32
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::{eval::network::layout::WIDTH, support::jobs};

    #[test]
    fn products_become_whole_by_small_moves() {
        let before = FloatRow(std::array::from_fn(|i| 0.2 + 0.037 * i as f32));
        let worst_miss = |bias: &FloatRow| {
            let steps = (0..HALF).map(|i| bias.0[i] * bias.0[i + HALF] * ONE as f32);
            steps.fold(0.0, |worst: f32, it| worst.max((it - it.round()).abs()))
        };
        let mut after = before;
        make_whole(&mut after);
        assert!(worst_miss(&before) > NEAR_ENOUGH);
        assert!(worst_miss(&FloatRow(after.0.map(as_stored))) <= NEAR_ENOUGH);
        assert!((0..WIDTH).all(|i| (after.0[i] - before.0[i]).abs() < 0.01));
    }

    #[test]
    fn a_stored_bias_comes_through_unchanged() {
        let store = |mut bias: FloatRow| {
            make_whole(&mut bias);
            FloatRow(bias.0.map(as_stored))
        };
        let mut rng = jobs::rng(0, 0);
        for _ in 0..1000 {
            let stored = store(FloatRow(std::array::from_fn(|_| {
                rng.random_range(0.0..TOP)
            })));
            assert_eq!(store(stored).0, stored.0);
        }
    }
}
