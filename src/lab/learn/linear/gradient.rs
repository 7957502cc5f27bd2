//! The linear evaluator again in floating point, with the gradient of its loss.
//!
//! A model is one flat array in the linear layout. Values and ratings are in logits.

use crate::{
    eval::layout::linear,
    lab::learn::{
        model::{Loss, Miss},
        samples::Target,
    },
    patterns::{Cell, Position},
    rules::Colour,
};

/// The weight of the policy's loss beside the value's.
const POLICY_WEIGHT: f32 = 0.15;

/// One thread's sums over its part of a batch.
pub struct LinearLearner {
    pub gradient: Vec<f32>,
    pub loss: Loss,
    near: Vec<Cell>,
    /// Each listed move, the weights that rate it, and its rating or its odds.
    moves: Vec<(Cell, [usize; 4], f32)>,
}

impl LinearLearner {
    pub fn new() -> Self {
        Self {
            gradient: vec![0.0; linear::LEN],
            loss: Loss::default(),
            near: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// Adds one position's loss and its gradient. Returns the model's value of the position.
    pub fn learn(&mut self, model: &[f32], position: &mut Position, target: Target) -> f32 {
        position.mark_candidates();
        let (position, us) = (&*position, position.to_move());
        self.near.clear();
        self.near.extend(position.candidates());
        let value_terms = || {
            let of_cell = |cell| {
                Colour::BOTH
                    .map(|c| linear::value(c, position.codes(cell)[c.index()].index(), c != us))
            };
            position
                .empty_cells()
                .flat_map(of_cell)
                .chain([linear::standing(position)])
        };
        let logit: f32 = value_terms().map(|term| model[term]).sum();

        let Miss { loss, slope: error } = Miss::new(logit, target.value);
        self.loss.value += f64::from(loss);
        self.loss.values += 1;
        value_terms().for_each(|term| self.gradient[term] += error);

        if let Some(&(best, _)) = target.moves.first() {
            self.learn_policy(model, position, best);
        }
        self.moves.clear();
        logit
    }

    /// Softmax over the moves that the search would list.
    fn learn_policy(&mut self, model: &[f32], position: &Position, best: Cell) {
        let us = position.to_move();
        let situation = linear::situation(position);
        let offsets = position
            .last_moves()
            .map(|cell| position.geometry().offset_kind(cell));
        let defences = position
            .defences()
            .map(|defences| defences.moves(position).collect::<Vec<_>>());
        for &cell in defences.as_ref().unwrap_or(&self.near) {
            let codes = position.codes(cell);
            let terms = [
                linear::policy(situation, us, false) + codes[us.index()].index(),
                linear::policy(situation, us, true) + codes[(!us).index()].index(),
                linear::recency(situation, 0) + offsets[0](cell),
                linear::recency(situation, 1) + offsets[1](cell),
            ];
            self.moves.push((
                cell,
                terms,
                terms.iter().map(|&term| model[term]).sum::<f32>(),
            ));
        }
        let Some(&(_, _, chosen)) = self.moves.iter().find(|(cell, ..)| *cell == best) else {
            return;
        };

        let highest = self
            .moves
            .iter()
            .fold(f32::MIN, |highest, &(_, _, rating)| highest.max(rating));
        self.moves
            .iter_mut()
            .for_each(|(_, _, rating)| *rating = (*rating - highest).max(-30.0).exp());
        let total: f32 = self.moves.iter().map(|(_, _, odds)| odds).sum();
        self.loss.policy += f64::from(total.ln() + highest - chosen);
        self.loss.policies += 1;
        for &(cell, terms, odds) in &self.moves {
            let error = POLICY_WEIGHT * (odds / total - f32::from(cell == best));
            terms.iter().for_each(|&term| self.gradient[term] += error);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::Rng;

    use super::*;
    use crate::{
        eval::{Evaluator, Linear, LinearWeights, SCORE_PER_LOGIT},
        lab::learn::linear::sharing::LinearSharing,
        rules::{Board, Rule, Size, parse_points},
        support::jobs,
    };

    fn position(rule: Rule, moves: &str) -> Position {
        Position::new(
            &Board::with_moves(Size::STANDARD, rule, &parse_points(moves).unwrap()).unwrap(),
        )
    }

    fn random_parameters(sharing: &LinearSharing, rng: &mut impl Rng) -> Vec<f32> {
        (0..sharing.len())
            .map(|_| rng.random_range(-0.05..0.05))
            .collect()
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        for (rule, moves) in [
            (Rule::Freestyle, "h8 i9 g9 j7 e4 f10"),
            (Rule::Renju, "c3 d5 d3 m12 e3"),
        ] {
            let mut position = position(rule, moves);
            let mut rng = jobs::rng(1, 0);
            let sharing = LinearSharing::new(rule);
            let raw = random_parameters(&sharing, &mut rng);
            let target = Target {
                value: 0.8,
                drawn: false,
                moves: &[(position.geometry().cell("f3".parse().unwrap()), 1.0)],
            };
            let mut measure = |raw: &[f32]| {
                let (mut learner, mut model) = (LinearLearner::new(), vec![0.0; linear::LEN]);
                sharing.expand(raw, &mut model);
                learner.learn(&model, &mut position, target);
                assert_eq!(learner.loss.policies, 1);
                (
                    learner.loss.value + f64::from(POLICY_WEIGHT) * learner.loss.policy,
                    learner.gradient,
                )
            };
            let mut gradient = vec![0.0; raw.len()];
            sharing.fold(&mut measure(&raw).1, &mut gradient);

            // One random direction within each kind of parameter.
            for group in sharing.groups() {
                let step: Vec<f32> = group
                    .range
                    .clone()
                    .map(|_| if rng.random() { 1e-4 } else { -1e-4 })
                    .collect();
                let mut moved = |sense: f32| {
                    let mut raw = raw.clone();
                    raw[group.range.clone()]
                        .iter_mut()
                        .zip(&step)
                        .for_each(|(x, step)| *x += sense * step);
                    measure(&raw).0
                };
                let measured = (moved(1.0) - moved(-1.0)) / 2.0;
                let predicted: f64 = gradient[group.range.clone()]
                    .iter()
                    .zip(&step)
                    .map(|(g, s)| f64::from(g * s))
                    .sum();
                assert!(
                    (measured - predicted).abs() < 0.05 * predicted.abs() + 2e-6,
                    "{:?}: {measured} {predicted}",
                    group.range
                );
            }
        }
    }

    #[test]
    fn the_engine_s_integers_agree_with_the_floats() {
        for rule in Rule::ALL {
            let sharing = LinearSharing::new(rule);
            let mut model = vec![0.0; linear::LEN];
            sharing.expand(
                &random_parameters(&sharing, &mut jobs::rng(1, 0)),
                &mut model,
            );
            let stored = sharing.export(&model);
            sharing.expand(&sharing.import(&stored), &mut model);
            assert_eq!(sharing.export(&model), stored);

            let weights = Arc::new(LinearWeights::new(&stored));
            for moves in ["h8 i9 g9 j7 e4 f10", "c3 d5 d3 m12 e4", "o1 n2 m2"] {
                let mut position = position(rule, moves);
                let mut evaluator = Linear::new(weights.clone());
                evaluator.load(&position);
                let target = Target {
                    value: 0.5,
                    drawn: false,
                    moves: &[],
                };
                let logit = LinearLearner::new().learn(&model, &mut position, target);
                let float = logit * SCORE_PER_LOGIT as f32;
                let integer = evaluator.evaluate(&mut position) as f32;
                assert!(
                    (float - integer).abs() < 12.0,
                    "{rule} {moves}: {float} {integer}"
                );
            }
        }
    }
}
