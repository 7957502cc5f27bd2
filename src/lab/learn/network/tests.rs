use std::{collections::BTreeSet, sync::Arc};

use rand::Rng;

use super::{learner::Outputs, *};
use crate::{
    eval::{
        Evaluator, Network, RATING_PER_LOGIT, Rated, SCORE_PER_LOGIT, lanes::Instructions,
        network::layout::REFINED_MOVES,
    },
    lab::learn::samples::Target,
    patterns::Position,
    rules::{Board, Size, parse_points},
    support::jobs,
};

fn position(rule: Rule, moves: &str) -> Position {
    let moves = parse_points(moves).unwrap();
    Position::new(&Board::with_moves(Size::STANDARD, rule, &moves).unwrap())
}

fn built_in(carries_on: bool) -> (NetworkModel, Vec<f32>) {
    let model = NetworkModel::new(Rule::ALL.map(Weights::built_in), carries_on, 0.8, 1);
    let parameters = model.first_parameters(&mut jobs::rng(1, 0));
    (model, parameters)
}

/// Teaches one position, with f3 and g4 as its good moves.
fn learn(model: &mut NetworkModel, parameters: &[f32], position: &mut Position) -> Outputs {
    let cell = |name: &str| position.geometry().cell(name.parse().unwrap());
    let target = Target {
        value: 0.8,
        drawn: true,
        moves: &[(cell("f3"), 1.0), (cell("g4"), 0.5)],
    };
    model.expand(parameters, position.rule());
    model.threads[0].1.learn(&model.expanded, position, target)
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    for (rule, moves) in [
        (Rule::Freestyle, "h8 i9 g9 j7 e4 f10"),
        (Rule::Renju, "c3 d5 d3 m12 e4"),
    ] {
        let (mut model, mut parameters) = built_in(false);
        let mut position = position(rule, moves);
        let mut rng = jobs::rng(2, 0);
        // Equal ratings would let rounding choose which moves are refined.
        for parameter in &mut parameters {
            *parameter += rng.random_range(-0.02..0.02);
        }
        learn(&mut model, &parameters, &mut position);
        let gradient = model.gradient();
        assert_eq!(gradient.loss.policies, 1);
        let groups = gradient.groups.to_vec();
        let slopes = gradient.slopes.to_vec();

        // Within each group, a step uphill in a random half of the parameters.
        for Group { range, .. } in groups {
            let slopes = &slopes[range.clone()];
            let direction = |slope: &f32| slope.signum() * f32::from(rng.random::<bool>());
            let direction: Vec<f32> = slopes.iter().map(direction).collect();
            let predicted: f32 = slopes.iter().zip(&direction).map(|(a, b)| a * b).sum();
            let mut moved = |length: f32| {
                let mut parameters = parameters.clone();
                for (parameter, sense) in parameters[range.clone()].iter_mut().zip(&direction) {
                    *parameter += length * sense;
                }
                let objective = learn(&mut model, &parameters, &mut position).objective;
                let refined = &model.threads[0].1.policy.moves[..REFINED_MOVES];
                let refined: BTreeSet<_> = refined.iter().map(|listed| listed.cell).collect();
                (objective, refined)
            };
            // The loss jumps where the refined moves change, so the step must stop short of that.
            let mut length = (1e-3 / predicted).min(1e-3);
            let rise = loop {
                let up = moved(length);
                let down = moved(-length);
                if up.1 == down.1 {
                    break (up.0 - down.0) / 2.0;
                }
                length /= 2.0;
            };
            let predicted = predicted * length;
            assert!(
                (rise - predicted).abs() < 0.03 * predicted + 1e-6,
                "{rule} {range:?}: {rise} {predicted}"
            );
        }
    }
}

#[test]
fn simd_gives_the_same_gradient_as_plain_code() {
    let slopes = |instructions| {
        let (mut model, parameters) = built_in(true);
        model.threads[0].1.instructions = instructions;
        let mut position = position(Rule::Renju, "c3 d5 d3 m12 e4");
        learn(&mut model, &parameters, &mut position);
        model.gradient().slopes.to_vec()
    };
    let plain = slopes(Instructions::Portable);
    assert!(plain.iter().any(|&slope| slope != 0.0));
    assert!(Instructions::all().all(|instructions| slopes(instructions) == plain));
}

#[test]
fn the_engine_s_integers_agree_with_the_floats() {
    let (mut model, parameters) = built_in(true);
    for rule in Rule::ALL {
        let weights = Weights::built_in(rule);
        assert!(model.weights(&parameters, rule).stored_network() == weights.stored_network());
        let unpacked = weights.network(rule).unwrap();
        let mut network = Network::new(Arc::new(unpacked), Size::STANDARD);
        for moves in ["h8 i9 g9 j7 e4 f10", "c3 d5 d3 m12 e4", "f1 g2 e2"] {
            let mut position = position(rule, moves);
            let floats = learn(&mut model, &parameters, &mut position);
            network.load(&position);
            let value = network.evaluate(&mut position) as f32 / SCORE_PER_LOGIT as f32;
            assert!((value - floats.value_logit).abs() < 0.2, "{rule} {moves}");
            let draw = 1.0 / (1.0 + (-floats.draw_logit).exp());
            assert!((network.draw_chance(&mut position).unwrap() - draw).abs() < 0.02);

            // The refined moves come first. Only those are given, so that both refine the same.
            let listed = &model.threads[0].1.policy.moves[..REFINED_MOVES];
            let mut rated: Vec<Rated> = listed.iter().map(|m| Rated::new(m.cell, 0)).collect();
            network.rate(&mut position, &mut rated);
            for stage in 0..2 {
                for listed in listed {
                    let integer = rated.iter().find(|r| r.cell() == listed.cell).unwrap();
                    let integer = integer.rating() as f32 / RATING_PER_LOGIT as f32;
                    assert!(
                        (integer - listed.ratings[stage]).abs() < 0.4,
                        "{rule} {moves}"
                    );
                }
                network.refine(&mut position, &mut rated);
            }
        }
    }
}
