//! Teaches a finished network how far its searches stray from it.
//!
//! The rise and the fall are each a Poisson regression on the network's last two layers: the
//! logarithm of the mean is a weighted sum of them. That is a small, convex problem, which a few
//! steps of Newton's method solve. It changes no other weight.

use std::{f64::consts::LN_2, sync::Arc};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    dataset::{Dataset, Subset},
    params::swings::*,
    samples::{Replayer, Selection},
};
use crate::{
    eval::{
        Evaluator, Network, NetworkWeights, SCORE_PER_LOGIT, Score, Swing, Weights,
        network::layout::{MATRIX_ONE, ONE, SWING_INPUTS},
    },
    patterns::{Geometry, Position},
    rules::Board,
    support::stop::Stop,
};

type Vector = [f64; SWING_INPUTS];

struct Sample {
    inputs: [i16; SWING_INPUTS],
    /// How far the search came out above the evaluation.
    error: Score,
}

/// `weights`, with swings fitted to those of the games that are of their rule. Gives nothing if it
/// was stopped.
pub fn fit(
    weights: &Weights,
    dataset: &Dataset,
    rng: &mut ChaCha8Rng,
    stop: &Stop,
) -> Result<Option<Weights>> {
    let sides = samples(weights, dataset, rng, stop)?;
    if stop.is_raised() {
        return Ok(None);
    }
    let fitted = sides
        .par_iter()
        .map(|samples| rayon::join(|| regress(samples, 1), || regress(samples, -1)).into());
    Ok(Some(weights.with_swings(&fitted.collect::<Vec<_>>())))
}

/// Positions of the games, for each side of the network.
fn samples(
    weights: &Weights,
    dataset: &Dataset,
    rng: &mut ChaCha8Rng,
    stop: &Stop,
) -> Result<Vec<Vec<Sample>>> {
    let rule = weights.rule();
    let unpacked = weights.network(rule);
    let unpacked = Arc::new(unpacked.context("these weights have no network with swings")?);
    let mut sides: Vec<Vec<Sample>> = (0..weights.sides()).map(|_| Vec::new()).collect();
    let mut networks = IndexMap::new();
    let mut count = 0;
    // No later turn is blended in, so that each target is its own search's score.
    let mut replayer = Replayer::new(0.0, Selection::Searched);
    dataset.for_each_batch(Subset::Training, BATCH, rng, stop, |batch| {
        if count >= MOST_SAMPLES || weights.check_rule(batch.rule).is_err() {
            return;
        }
        for &replay in batch.replays {
            let size = replay.game.size;
            let network = networks
                .entry((size.width(), size.height()))
                .or_insert_with(|| empty_network(&unpacked, &Board::new(size, rule)));
            replayer.replay(rule, replay, |position, target| {
                let side = position.to_move().index() % sides.len();
                sides[side].push(Sample {
                    inputs: network.swing_inputs(position),
                    error: error(network.evaluate(position), target.value),
                });
                count += 1;
            });
        }
    })?;
    Ok(sides)
}

fn empty_network(weights: &Arc<NetworkWeights>, board: &Board) -> Network {
    let mut network = Network::new(weights.clone(), board.size());
    network.load(&Position::sharing(
        board,
        Arc::new(Geometry::new(board.size())),
    ));
    network
}

/// How far a search that expects this share of the `points` is above the `evaluation`.
fn error(evaluation: Score, points: f32) -> Score {
    let score = (SCORE_PER_LOGIT as f32 * (points / (1.0 - points)).ln()) as Score;
    let [score, evaluation] = [score, evaluation].map(|it| it.clamp(-MOST_SCORE, MOST_SCORE));
    (score - evaluation).clamp(-MOST_ERROR, MOST_ERROR)
}

/// The stored weights that foretell the errors in one direction: 1 for up, and -1 for down.
fn regress(samples: &[Sample], direction: Score) -> [i16; SWING_INPUTS] {
    let dot = |a: &Vector, b: &Vector| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut weights = [0.0; SWING_INPUTS];
    for _ in 0..STEPS {
        let mut slopes = weights.map(|weight| -PRIOR * weight);
        let mut curvature = [[0.0; SWING_INPUTS]; SWING_INPUTS];
        for sample in samples {
            let inputs = sample.inputs.map(|it| f64::from(it) / f64::from(ONE));
            let seen = f64::from((direction * sample.error).max(0)) / f64::from(Swing::USUAL);
            let expected = dot(&weights, &inputs).min(MOST_LOGARITHM).exp();
            for (i, &input) in inputs.iter().enumerate().filter(|(_, it)| **it != 0.0) {
                slopes[i] += (seen - expected) * input;
                for (sum, other) in curvature[i].iter_mut().zip(&inputs) {
                    *sum += expected * input * other;
                }
            }
        }
        // Newton's step solves curvature x step = slopes, here by Gauss-Seidel.
        let mut step = [0.0; SWING_INPUTS];
        for i in (0..SWING_INPUTS).cycle().take(SWEEPS * SWING_INPUTS) {
            let left = slopes[i] - dot(&curvature[i], &step) - PRIOR * step[i];
            step[i] += left / (curvature[i][i] + PRIOR);
        }
        weights = std::array::from_fn(|i| weights[i] + DAMPING * step[i]);
    }
    let stored_per_unit = f64::from(MATRIX_ONE * Swing::LEVELS_PER_DOUBLING) / LN_2;
    weights.map(|weight| (weight * stored_per_unit).round() as i16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_that_doubles_the_rise_is_worth_two_levels() {
        let sample = |i: usize| {
            let (mut inputs, is_sharp) = ([0; SWING_INPUTS], i % 4 < 2);
            (inputs[5], inputs[SWING_INPUTS - 1]) = (ONE as i16 * i16::from(is_sharp), ONE as i16);
            // Half go up, and half down. So a mean is half of these.
            let error = match i % 2 {
                0 => Swing::USUAL * if is_sharp { 4 } else { 2 },
                _ => -Swing::USUAL,
            };
            Sample { inputs, error }
        };
        let samples: Vec<Sample> = (0..20_000).map(sample).collect();
        let tenths = |direction| {
            let weights = regress(&samples, direction);
            [5, SWING_INPUTS - 1, 0]
                .map(|i| (10.0 * f32::from(weights[i]) / MATRIX_ONE as f32).round() as i32)
        };
        assert_eq!([tenths(1), tenths(-1)], [[20, 0, 0], [0, -20, 0]]);
    }

    #[test]
    fn no_samples_give_the_usual_swing() {
        assert_eq!(regress(&[], 1), [0; SWING_INPUTS]);
    }

    #[test]
    fn a_win_counts_as_a_bounded_error_and_as_none_where_it_was_expected() {
        assert_eq!(error(30, 0.5), -30);
        assert_eq!([error(0, 1.0), error(0, 0.0)], [MOST_ERROR, -MOST_ERROR]);
        assert_eq!(error(MOST_SCORE + 1, 1.0), 0);
    }
}
