//! The version 1 evaluators again in floating point, with the gradient of their loss.
//!
//! A model is one flat array: the linear layout, then for a network its own layout, then a row
//! of merged vectors for each [`Shape`](crate::patterns::Shape). Values and ratings are in logits.
//! The inputs are so sparse that a tensor library would spend its time gathering, so the backward
//! pass is written out, and a test holds it equal to numerical differences.

use std::array::from_fn;

use crate::{
    eval::{
        lanes::{Lanes, Simd},
        layout::{
            linear, network,
            network::{
                CELL, CLIP, HIDDEN, JOINED, ONE, REGION_KINDS, REGION_OUT, REGIONS, WIDTH, head,
            },
        },
    },
    lab::learn::{
        model::{Loss, Miss},
        samples::Target,
    },
    patterns::{Cell, Position},
    rules::{Colour, Size},
};

pub const NETWORK: usize = linear::LEN;
pub const LINES: usize = NETWORK + network::LEN;
const TOP: f32 = CLIP as f32 / ONE as f32;
/// The weight of the policy's loss beside the value's. They compete for the network's channels.
const POLICY_WEIGHT: f32 = 0.15;

type FloatChannels = [f32; CELL];

/// One thread's sums over its part of a batch.
pub struct V1Learner {
    pub gradient: Vec<f32>,
    pub loss: Loss,
    has_network: bool,
    /// By cell: its channels after clipping, black's view first, and the gradient of its rating.
    channels: Vec<FloatChannels>,
    rating_gradients: Vec<f32>,
    regions: (Option<Size>, Vec<u8>),
    near: Vec<Cell>,
    moves: Vec<(Cell, [usize; 4], f32)>,
}

/// What the backward pass needs from the head's forward pass.
struct Activations {
    regions: [FloatChannels; REGIONS],
    region_outputs: [[f32; REGION_OUT]; REGIONS],
    joined: [f32; JOINED],
    hidden: [f32; HIDDEN],
}

impl V1Learner {
    pub fn new(len: usize) -> Self {
        Self {
            gradient: vec![0.0; len],
            loss: Loss::default(),
            has_network: len > NETWORK,
            channels: vec![[0.0; CELL]; Size::MAX_AREA],
            rating_gradients: vec![0.0; Size::MAX_AREA],
            regions: (None, Vec::new()),
            near: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// Adds one position's loss and its gradient. Returns the model's value of the position.
    pub fn learn(&mut self, model: &[f32], position: &mut Position, target: Target) -> f32 {
        match Simd::detect() {
            // The same code, which the compiler may then vectorise twice as wide.
            Some(simd) => simd.enabled(
                #[inline(always)]
                || self.learn_plainly(model, position, target),
            ),
            None => self.learn_plainly(model, position, target),
        }
    }

    #[inline(always)]
    fn learn_plainly(&mut self, model: &[f32], position: &mut Position, target: Target) -> f32 {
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
        let mut logit: f32 = value_terms().map(|term| model[term]).sum();
        let mut activations = None;
        if self.has_network {
            let head = &model[NETWORK + network::head(us)..];
            let forward =
                activations.insert(head_forward(head, self.cells_forward(model, position)));
            logit += dot(&forward.hidden, array(&head[head::OUTPUT..]));
        }

        let Miss { loss, slope: error } = Miss::new(logit, target.value);
        self.loss.value += f64::from(loss);
        self.loss.values += 1;
        value_terms().for_each(|term| self.gradient[term] += error);

        if let Some(&(best, _)) = target.moves.first() {
            self.learn_policy(model, position, best);
        }
        if let Some(activations) = &activations {
            let at = NETWORK + network::head(us);
            let regions = head_backward(&model[at..], &mut self.gradient[at..], activations, error);
            self.cells_backward(model, position, &regions);
        }
        self.moves
            .drain(..)
            .for_each(|(cell, ..)| self.rating_gradients[cell.index()] = 0.0);
        logit
    }

    /// Softmax over the moves that the search would list.
    #[inline(always)]
    fn learn_policy(&mut self, model: &[f32], position: &Position, best: Cell) {
        let (us, situation) = (position.to_move(), linear::situation(position));
        let policy = self
            .has_network
            .then(|| facing(us, *array(&model[policy_vector(position)..])));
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
            let network = policy
                .as_ref()
                .map_or(0.0, |policy| dot(&self.channels[cell.index()], policy));
            self.moves.push((
                cell,
                terms,
                terms.iter().map(|&term| model[term]).sum::<f32>() + network,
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
            self.rating_gradients[cell.index()] = error;
        }
    }

    /// Fills in the channels of the cells near stones, and returns the regions' sums, mover's view first.
    #[inline(always)]
    fn cells_forward(&mut self, model: &[f32], position: &Position) -> [FloatChannels; REGIONS] {
        let size = position.geometry().size();
        if self.regions.0 != Some(size) {
            self.regions = (Some(size), network::regions(size).collect());
        }
        let bias: &FloatChannels = array(&model[NETWORK + network::CELL_BIAS..]);
        let lines: &[FloatChannels] = model[LINES..].as_chunks().0;
        let mut regions = [[0.0; CELL]; REGIONS];
        // Every other cell has no stone on its lines, and so adds nothing.
        for &cell in &self.near {
            let [a, b, c, d] = position
                .spot(cell)
                .shapes
                .map(|shape| &lines[shape.index()]);
            let mut channels = [0.0; CELL];
            for i in 0..CELL {
                channels[i] = clip(bias[i] + a[i] + b[i] + c[i] + d[i]);
            }
            let region = &mut regions[usize::from(self.regions.1[cell.index()])];
            *region = from_fn(|i| region[i] + channels[i] - clip(bias[i]));
            self.channels[cell.index()] = channels;
        }
        regions.map(|region| facing(position.to_move(), region))
    }

    #[inline(always)]
    fn cells_backward(
        &mut self,
        model: &[f32],
        position: &Position,
        regions: &[FloatChannels; REGIONS],
    ) {
        let us = position.to_move();
        let regions = regions.map(|region| facing(us, region));
        let policy = facing(us, *array(&model[policy_vector(position)..]));
        let bias: &FloatChannels = array(&model[NETWORK + network::CELL_BIAS..]);
        let (mut to_policy, mut to_bias, mut to_blank) = ([0.0; CELL], [0.0; CELL], [0.0; CELL]);
        let lines: &mut [FloatChannels] = self.gradient[LINES..].as_chunks_mut().0;
        for &cell in &self.near {
            let (channels, rating) = (
                self.channels[cell.index()],
                self.rating_gradients[cell.index()],
            );
            let region = &regions[usize::from(self.regions.1[cell.index()])];
            let mut to_sum = [0.0; CELL];
            for i in 0..CELL {
                to_sum[i] = if is_unclipped(channels[i]) {
                    region[i] + rating * policy[i]
                } else {
                    0.0
                };
            }
            add_scaled(&mut to_policy, rating, &channels);
            add_scaled(&mut to_bias, 1.0, &to_sum);
            add_scaled(&mut to_blank, 1.0, region);
            for shape in position.spot(cell).shapes {
                add_scaled(&mut lines[shape.index()], 1.0, &to_sum);
            }
        }
        let to_bias: FloatChannels = from_fn(|i| {
            to_bias[i]
                - if is_unclipped(bias[i]) {
                    to_blank[i]
                } else {
                    0.0
                }
        });
        add_scaled(
            array_mut(&mut self.gradient[NETWORK + network::CELL_BIAS..]),
            1.0,
            &to_bias,
        );
        add_scaled(
            array_mut(&mut self.gradient[policy_vector(position)..]),
            1.0,
            &facing(us, to_policy),
        );
    }
}

fn policy_vector(position: &Position) -> usize {
    NETWORK + network::head(position.to_move()) + head::POLICY + linear::situation(position) * CELL
}

#[inline(always)]
fn head_forward(head: &[f32], regions: [FloatChannels; REGIONS]) -> Activations {
    let mut forward = Activations {
        regions,
        region_outputs: [[0.0; REGION_OUT]; REGIONS],
        joined: [0.0; JOINED],
        hidden: [0.0; HIDDEN],
    };
    for (i, kind) in REGION_KINDS.into_iter().enumerate() {
        forward.region_outputs[i] =
            layer_forward(&head[head::REGION + kind * head::REGION_LEN..], &regions[i]);
        add_scaled(
            array_mut(&mut forward.joined),
            1.0,
            &forward.region_outputs[i],
        );
        add_scaled(
            array_mut(&mut forward.joined[REGION_OUT..]),
            1.0,
            &regions[i],
        );
    }
    forward.hidden = layer_forward(&head[head::HIDDEN_LAYER..], &forward.joined);
    forward
}

/// Returns the gradient of the regions' sums.
#[inline(always)]
fn head_backward(
    head: &[f32],
    gradient: &mut [f32],
    forward: &Activations,
    error: f32,
) -> [FloatChannels; REGIONS] {
    add_scaled(
        array_mut(&mut gradient[head::OUTPUT..]),
        error,
        &forward.hidden,
    );
    let to_hidden = array::<HIDDEN>(&head[head::OUTPUT..]).map(|weight| weight * error);
    let at = head::HIDDEN_LAYER;
    let to_joined = layer_backward(
        &head[at..],
        &mut gradient[at..],
        &forward.joined,
        &forward.hidden,
        &to_hidden,
    );
    let mut to_regions = [*array(&to_joined[REGION_OUT..]); REGIONS];
    for (i, kind) in REGION_KINDS.into_iter().enumerate() {
        let (at, outputs) = (
            head::REGION + kind * head::REGION_LEN,
            &forward.region_outputs[i],
        );
        let through = layer_backward(
            &head[at..],
            &mut gradient[at..],
            &forward.regions[i],
            outputs,
            array(&to_joined),
        );
        add_scaled(&mut to_regions[i], 1.0, &through);
    }
    to_regions
}

#[inline(always)]
fn layer_forward<const IN: usize, const OUT: usize>(
    weights: &[f32],
    inputs: &[f32; IN],
) -> [f32; OUT] {
    let rows = &weights.as_chunks().0[..=IN];
    let mut outputs = rows[IN];
    for (row, &input) in rows.iter().zip(inputs) {
        add_scaled(&mut outputs, input, row);
    }
    outputs.map(|output| output.max(0.0))
}

#[inline(always)]
fn layer_backward<const IN: usize, const OUT: usize>(
    weights: &[f32],
    gradient: &mut [f32],
    inputs: &[f32; IN],
    outputs: &[f32; OUT],
    to_outputs: &[f32; OUT],
) -> [f32; IN] {
    let to_sums: [f32; OUT] = from_fn(|i| if outputs[i] > 0.0 { to_outputs[i] } else { 0.0 });
    let (rows, to_rows) = (
        &weights.as_chunks().0[..IN],
        &mut gradient.as_chunks_mut().0[..=IN],
    );
    let mut to_inputs = [0.0; IN];
    for i in 0..IN {
        add_scaled(&mut to_rows[i], inputs[i], &to_sums);
        to_inputs[i] = dot(&rows[i], &to_sums);
    }
    add_scaled(&mut to_rows[IN], 1.0, &to_sums);
    to_inputs
}

/// Turns black's view first into the mover's view first, and back.
#[inline(always)]
fn facing(mover: Colour, channels: FloatChannels) -> FloatChannels {
    if mover == Colour::Black {
        channels
    } else {
        from_fn(|i| channels[(i + WIDTH) % CELL])
    }
}

#[inline(always)]
fn clip(x: f32) -> f32 {
    x.clamp(0.0, TOP)
}

#[inline(always)]
fn is_unclipped(x: f32) -> bool {
    (x > 0.0) & (x < TOP)
}

#[inline(always)]
fn array<const N: usize>(numbers: &[f32]) -> &[f32; N] {
    numbers.first_chunk().expect("the layout has room")
}

#[inline(always)]
fn array_mut<const N: usize>(numbers: &mut [f32]) -> &mut [f32; N] {
    numbers.first_chunk_mut().expect("the layout has room")
}

#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f32; N], scale: f32, terms: &[f32; N]) {
    let mut result = *sum;
    for i in 0..N {
        result[i] += scale * terms[i];
    }
    *sum = result;
}

/// Summed in eight lanes, since the compiler may not reorder floating-point additions itself.
#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for i in 0..8 {
            lanes[i] += a[i] * b[i];
        }
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6]))
        + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::Rng;

    use super::*;
    use crate::{
        eval::{Evaluator, NetworkV1, NetworkV1Weights, SCORE_PER_LOGIT},
        lab::learn::v1::sharing::V1Sharing,
        rules::{Board, Rule, parse_points},
        support::jobs,
    };

    fn position(rule: Rule, moves: &str) -> Position {
        Position::new(
            &Board::with_moves(Size::STANDARD, rule, &parse_points(moves).unwrap()).unwrap(),
        )
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        for (rule, moves) in [
            (Rule::Freestyle, "h8 i9 g9 j7 e4 f10"),
            (Rule::Renju, "c3 d5 d3 m12 e3"),
        ] {
            let (mut position, mut rng) = (position(rule, moves), jobs::rng(1, 0));
            let sharing = V1Sharing::new(rule, true);
            let raw = sharing.initial(&mut rng);
            let target = Target {
                value: 0.8,
                drawn: false,
                moves: &[(position.geometry().cell("f3".parse().unwrap()), 1.0)],
            };
            let mut measure = |raw: &[f32]| {
                let (mut learner, mut model) = (
                    V1Learner::new(sharing.model_len()),
                    vec![0.0; sharing.model_len()],
                );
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
            let sharing = V1Sharing::new(rule, true);
            let mut model = vec![0.0; sharing.model_len()];
            sharing.expand(&sharing.initial(&mut jobs::rng(1, 0)), &mut model);
            let stored = sharing.export(&model);
            sharing.expand(&sharing.import(&stored), &mut model);
            assert_eq!(sharing.export(&model), stored);

            let weights = Arc::new(NetworkV1Weights::new(rule, &stored));
            for moves in ["h8 i9 g9 j7 e4 f10", "c3 d5 d3 m12 e4", "o1 n2 m2"] {
                let mut position = position(rule, moves);
                let mut network = NetworkV1::new(weights.clone(), Size::STANDARD);
                network.load(&position);
                let target = Target {
                    value: 0.5,
                    drawn: false,
                    moves: &[],
                };
                let logit = V1Learner::new(model.len()).learn(&model, &mut position, target);
                let float = logit * SCORE_PER_LOGIT as f32;
                let integer = network.evaluate(&mut position) as f32;
                assert!(
                    (float - integer).abs() < 12.0,
                    "{rule} {moves}: {float} {integer}"
                );
            }
        }
    }
}
