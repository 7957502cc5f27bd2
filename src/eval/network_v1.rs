//! The network of version 1 weights files: line-pattern vectors on top of a linear model of its own.
//!
//! [`layout::network`](super::layout::network) draws the architecture. It must go on giving the
//! same numbers, since those files were trained for them.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::{
    AccumulatorStack, Evaluator, MAX_EVALUATION, RATING_PER_LOGIT, Rated, SCORE_PER_LOGIT, Score,
    lanes::{Instructions, Lanes, Portable, Vector, with_lanes},
    layout::{
        linear::{SITUATIONS, situation},
        network::{
            self as layout, CELL, CLIP, HIDDEN, JOINED, MATRIX_ONE, MATRIX_SHIFT, ONE, REGION_OUT,
            REGIONS, WIDTH,
        },
    },
    linear::{self, LinearWeights},
};
use crate::{
    patterns::{Position, Shape, Tables},
    rules::{Board, Colour, Rule, Size},
};

/// How many vectors hold one colour's view.
const VIEW: usize = WIDTH / 16;

/// A number for each channel, black's view first. It fills whole cache lines.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Channels([Vector; 2 * VIEW]);

impl Channels {
    fn from_fn(mut value: impl FnMut(Colour, usize) -> i16) -> Self {
        let mut channel = |i: usize| value(Colour::BOTH[i / WIDTH], i % WIDTH);
        Self(std::array::from_fn(|v| {
            std::array::from_fn(|i| channel(v * 16 + i))
        }))
    }
}

/// A matrix with its biases, arranged for [`Lanes::multiply_add`]: for each pair of inputs and each
/// eight outputs, the two weights of each output side by side.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
struct Layer<const PAIRS: usize, const EIGHTS: usize> {
    weights: [[Vector; EIGHTS]; PAIRS],
    biases: [[i32; 8]; EIGHTS],
}

impl<const PAIRS: usize, const EIGHTS: usize> Layer<PAIRS, EIGHTS> {
    /// `source` says which stored input each of the layer's inputs is.
    fn new(stored: &[i16], source: impl Fn(usize) -> usize) -> Self {
        use std::array::from_fn;
        let at = |input: usize, output: usize| stored[input * EIGHTS * 8 + output];
        Self {
            weights: from_fn(|pair| {
                from_fn(|eight| from_fn(|i| at(source(2 * pair + i % 2), eight * 8 + i / 2)))
            }),
            biases: from_fn(|eight| {
                from_fn(|i| i32::from(at(2 * PAIRS, eight * 8 + i)) << MATRIX_SHIFT)
            }),
        }
    }

    #[inline(always)]
    fn apply<L: Lanes>(&self, lanes: L, inputs: &[i16]) -> [[i32; 8]; EIGHTS] {
        let mut sums = self.biases;
        for (weights, pair) in self
            .weights
            .iter()
            .zip(inputs[..2 * PAIRS].as_chunks::<2>().0)
        {
            let pair = lanes.repeat_pair(*pair);
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = lanes.multiply_add(*sum, pair, *weights);
            }
        }
        sums
    }
}

/// The layers for one colour to move, with their inputs reordered to black's view first.
#[derive(Clone, Copy, Zeroable)]
struct Head {
    regions: [Layer<{ CELL / 2 }, { REGION_OUT / 8 }>; 3],
    hidden: Layer<{ JOINED / 2 }, { HIDDEN / 8 }>,
    output: [Vector; HIDDEN / 16],
    policy: [Channels; SITUATIONS],
}

impl Head {
    fn new(stored: &[i16], mover: Colour) -> Self {
        use layout::head::*;
        let channel = |input: usize| (input + mover.index() * WIDTH) % CELL;
        let joined = |input: usize| {
            input
                .checked_sub(REGION_OUT)
                .map_or(input, |input| REGION_OUT + channel(input))
        };
        Self {
            regions: std::array::from_fn(|kind| {
                Layer::new(&stored[REGION + kind * REGION_LEN..], channel)
            }),
            hidden: Layer::new(&stored[HIDDEN_LAYER..], joined),
            output: std::array::from_fn(|v| std::array::from_fn(|i| stored[OUTPUT + v * 16 + i])),
            policy: std::array::from_fn(|situation| {
                Channels::from_fn(|view, i| {
                    stored[POLICY + situation * CELL + channel(view.index() * WIDTH + i)]
                })
            }),
        }
    }
}

/// A network unpacked for one rule.
pub struct NetworkV1Weights {
    linear: LinearWeights,
    /// By [`Shape`]. Lines without a stone are zero, so open space adds nothing on a board of any size.
    lines: Vec<Channels>,
    bias: Channels,
    heads: Box<[Head; 2]>,
}

impl NetworkV1Weights {
    /// `stored` is its linear model followed by the rest of it.
    pub fn new(rule: Rule, stored: &[i16]) -> Self {
        let (linear, stored) = stored.split_at(super::layout::linear::LEN);
        let tables = Tables::of(rule);
        let lines = tables.shapes().iter().map(|shape| {
            let mut line = Channels::zeroed();
            for view in Colour::BOTH.into_iter().filter(|_| shape.has_stones) {
                let segment =
                    &stored[layout::segment(view, shape.segments[view.index()].into())..][..WIDTH];
                let pair = &stored[layout::pair(view, shape.classes)..][..WIDTH];
                let channels = &mut line.0.as_flattened_mut()[view.index() * WIDTH..][..WIDTH];
                (0..WIDTH).for_each(|i| channels[i] = segment[i].wrapping_add(pair[i]));
            }
            line
        });
        Self {
            linear: LinearWeights::new(linear),
            lines: lines.collect(),
            bias: Channels::from_fn(|view, i| stored[layout::cell_bias(view) + i]),
            heads: Box::new(
                Colour::BOTH.map(|mover| Head::new(&stored[layout::head(mover)..], mover)),
            ),
        }
    }

    #[inline(always)]
    fn line(&self, shape: Shape) -> Channels {
        self.lines[shape.index()]
    }

    /// A cell's channels before clipping.
    #[inline(always)]
    fn cell<L: Lanes>(&self, lanes: L, shapes: &[Shape; 4]) -> Channels {
        let mut sum = self.bias;
        for &shape in shapes {
            sum = add(lanes, sum, self.line(shape));
        }
        sum
    }
}

// Plain loops, because closures do not inherit AVX2 from the function that they are inlined into.

#[inline(always)]
fn add<L: Lanes>(lanes: L, mut a: Channels, b: Channels) -> Channels {
    for i in 0..2 * VIEW {
        a.0[i] = lanes.add(a.0[i], b.0[i]);
    }
    a
}

#[inline(always)]
fn subtract<L: Lanes>(lanes: L, mut a: Channels, b: Channels) -> Channels {
    for i in 0..2 * VIEW {
        a.0[i] = lanes.subtract(a.0[i], b.0[i]);
    }
    a
}

#[inline(always)]
fn clip<L: Lanes>(lanes: L, mut a: Channels) -> Channels {
    for i in 0..2 * VIEW {
        a.0[i] = lanes.clip(a.0[i], CLIP);
    }
    a
}

#[derive(Clone, Copy, Zeroable)]
struct BoardSums {
    regions: [Channels; REGIONS],
    linear: linear::Sums,
}

pub struct NetworkV1 {
    weights: Arc<NetworkV1Weights>,
    stack: AccumulatorStack<BoardSums>,
    /// The region of each cell.
    regions: Vec<u8>,
    instructions: Instructions,
}

impl NetworkV1 {
    /// Whether the regions' sums keep to 16 bits on this board. Up to a side of 33 they must. Past
    /// it they do in any ordinary game, since only cells near stones add to them, and a sum that
    /// wrapped would cost no more than a misjudgement.
    pub fn suits(board: &Board) -> bool {
        const SAFE_SIDE: usize = 33;
        const MOST_STONES: usize = 150;
        board.size().width().max(board.size().height()) <= SAFE_SIDE
            || board.moves().len() <= MOST_STONES
    }

    pub fn new(weights: Arc<NetworkV1Weights>, size: Size) -> Self {
        Self {
            weights,
            stack: AccumulatorStack::new(),
            regions: layout::regions(size).collect(),
            instructions: Instructions::fastest(),
        }
    }

    #[cfg(test)]
    pub fn using(self, instructions: Instructions) -> Self {
        Self {
            instructions,
            ..self
        }
    }

    #[inline(always)]
    fn evaluate_with<L: Lanes>(&mut self, lanes: L, position: &mut Position) -> Score {
        let weights = &*self.weights;
        let blank = clip(lanes, weights.bias);
        let sums = self.stack.catch_up(
            position,
            #[inline(always)]
            |sums, step| {
                let played = step.played();
                let spot = step.spot(step.played());
                let region = &mut sums.regions[usize::from(self.regions[played.index()])];
                *region = subtract(
                    lanes,
                    add(lanes, *region, blank),
                    clip(lanes, weights.cell(lanes, &spot.shapes)),
                );
                let mut linear = sums.linear - weights.linear.played(step);
                for change in step.changes() {
                    let before = weights.cell(lanes, &change.before.shapes);
                    let after = weights.cell(lanes, &change.after.shapes);
                    let region = &mut sums.regions[usize::from(self.regions[change.cell.index()])];
                    *region = add(
                        lanes,
                        *region,
                        subtract(lanes, clip(lanes, after), clip(lanes, before)),
                    );
                    linear += weights.linear.change(step.tables(), &change);
                }
                sums.linear = linear;
            },
        );
        let correction = value(
            lanes,
            &weights.heads[position.to_move().index()],
            &sums.regions,
        );
        (weights.linear.score(position, sums.linear) + correction)
            .clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    #[inline(always)]
    fn rate_with<L: Lanes>(&self, lanes: L, position: &Position, moves: &mut [Rated]) {
        const SHIFT: u32 = (ONE * MATRIX_ONE / RATING_PER_LOGIT).ilog2();
        let weights = &*self.weights;
        let policy = weights.heads[position.to_move().index()].policy[situation(position)];
        let linear = weights.linear.rater(position);
        for rated in moves {
            let channels = clip(
                lanes,
                weights.cell(lanes, &position.spot(rated.cell()).shapes),
            );
            let rating = linear(rated.cell()) + (lanes.dot(&channels.0, &policy.0) >> SHIFT);
            *rated = Rated::new(rated.cell(), rating);
        }
    }
}

/// Scales a matrix product back down, and applies a relu.
#[inline(always)]
fn rectify<L: Lanes>(lanes: L, low: [i32; 8], high: [i32; 8]) -> Vector {
    lanes.relu(lanes.narrow::<MATRIX_SHIFT>(low, high))
}

#[inline(always)]
fn value<L: Lanes>(lanes: L, head: &Head, regions: &[Channels; REGIONS]) -> Score {
    let mut joined = [[0; 16]; JOINED / 16];
    for (region, kind) in regions.iter().zip(layout::REGION_KINDS) {
        let outputs = head.regions[kind].apply(lanes, region.0.as_flattened());
        for i in 0..REGION_OUT / 16 {
            joined[i] = lanes.add_saturating(
                joined[i],
                rectify(lanes, outputs[2 * i], outputs[2 * i + 1]),
            );
        }
        for i in 0..CELL / 16 {
            joined[REGION_OUT / 16 + i] =
                lanes.add_saturating(joined[REGION_OUT / 16 + i], region.0[i]);
        }
    }
    let outputs = head.hidden.apply(lanes, joined.as_flattened());
    let mut hidden = [[0; 16]; HIDDEN / 16];
    for i in 0..HIDDEN / 16 {
        hidden[i] = rectify(lanes, outputs[2 * i], outputs[2 * i + 1]);
    }
    (i64::from(lanes.dot(&hidden, &head.output)) * i64::from(SCORE_PER_LOGIT)
        / i64::from(ONE * MATRIX_ONE)) as Score
}

impl Evaluator for NetworkV1 {
    fn load(&mut self, position: &Position) {
        let weights = &*self.weights;
        let mut sums = BoardSums {
            linear: weights.linear.sums(position),
            ..Zeroable::zeroed()
        };
        let blank = clip(Portable, weights.bias);
        for cell in position.empty_cells() {
            let channels = clip(
                Portable,
                weights.cell(Portable, &position.spot(cell).shapes),
            );
            let region = &mut sums.regions[usize::from(self.regions[cell.index()])];
            *region = add(Portable, *region, subtract(Portable, channels, blank));
        }
        self.stack.load(sums);
    }

    fn evaluate(&mut self, position: &mut Position) -> Score {
        with_lanes!(self.instructions, lanes => self.evaluate_with(lanes, position))
    }

    fn rate(&mut self, position: &mut Position, moves: &mut [Rated]) {
        with_lanes!(self.instructions, lanes => self.rate_with(lanes, position, moves));
    }
}
