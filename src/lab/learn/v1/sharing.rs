//! How the trained parameters add up to a model's weights.
//!
//! Most weights are seldom seen, so each is trained as a sum: parts shared with its relatives,
//! and a part of its own that decays. A rare code then falls back on its classes, and a rare
//! window on its pair of classes. Outside renju the two colours share everything.
//! Checkpoints of version 1 depend on the order of the parameters.

use std::ops::Range;

use rand::Rng;

use super::gradient::{LINES, NETWORK};
use crate::{
    eval::{
        RATING_PER_LOGIT, SCORE_PER_LOGIT,
        layout::{
            linear, network,
            network::{CELL, HIDDEN, JOINED, MATRIX_ONE, ONE, REGION_OUT, WIDTH, head},
        },
    },
    lab::learn::model::Group,
    patterns::{Class, Code, Geometry, Shape, Tables},
    rules::{Colour, Rule},
};

/// How one kind of parameter is trained.
#[derive(Clone, Copy)]
struct V1Kind {
    /// A factor on the learning rate.
    rate: f32,
    decay: f32,
    /// The range of its first, random, value.
    start: (f32, f32),
    /// The stored integer that stands for 1.
    unit: i32,
}

const VALUE_UNIT: i32 = SCORE_PER_LOGIT * linear::VALUE_PARTS;
const OWN_VALUE: V1Kind = V1Kind {
    rate: 1.0,
    decay: 0.5,
    start: (0.0, 0.0),
    unit: VALUE_UNIT,
};
const SHARED_VALUE: V1Kind = V1Kind {
    rate: 0.3,
    decay: 0.0,
    ..OWN_VALUE
};
const STANDING: V1Kind = V1Kind {
    rate: 2.0,
    decay: 0.05,
    ..OWN_VALUE
};
const OWN_RATING: V1Kind = V1Kind {
    rate: 2.0,
    decay: 0.2,
    start: (0.0, 0.0),
    unit: RATING_PER_LOGIT,
};
const SHARED_RATING: V1Kind = V1Kind {
    decay: 0.0,
    ..OWN_RATING
};
const WINDOW: V1Kind = V1Kind {
    rate: 1.0,
    decay: 0.3,
    start: (-0.02, 0.02),
    unit: ONE,
};
const PAIR: V1Kind = V1Kind {
    rate: 1.0,
    decay: 0.01,
    start: (-0.2, 0.2),
    unit: ONE,
};
const BIAS: V1Kind = V1Kind {
    rate: 0.5,
    decay: 0.0,
    start: (0.02, 0.08),
    unit: ONE,
};
const MATRIX: V1Kind = V1Kind {
    rate: 0.3,
    decay: 0.05,
    start: (-0.08, 0.08),
    unit: MATRIX_ONE,
};
const POLICY_VECTOR: V1Kind = V1Kind {
    rate: 1.0,
    decay: 0.02,
    start: (-0.3, 0.3),
    unit: MATRIX_ONE,
};

/// Parameters of one kind.
struct Run {
    range: Range<usize>,
    kind: V1Kind,
}

pub struct V1Sharing {
    rule: Rule,
    has_network: bool,
    runs: Vec<Run>,
    /// One for each stored weight that is in use, with the weight's unit.
    own: Vec<(Term, f32)>,
    shared: Vec<Term>,
}

/// The weight at `place` includes `scale` times this parameter.
#[derive(Clone, Copy)]
struct Term {
    place: u32,
    parameter: u32,
    scale: f32,
}

impl Term {
    fn new(place: usize, parameter: usize, scale: f32) -> Self {
        Self {
            place: place as u32,
            parameter: parameter as u32,
            scale,
        }
    }
}

/// A position has hundreds of weak lines and only a few strong ones, so the values of weak lines
/// must move in far smaller steps to move its score as much.
fn value_scale(strongest: usize) -> f32 {
    match Class::from_bits(strongest) {
        class if class < Class::ClosedTwo => 0.02,
        class if class < Class::ClosedThree => 0.15,
        _ => 1.0,
    }
}

impl V1Sharing {
    pub fn new(rule: Rule, has_network: bool) -> Self {
        let mut sharing = Self {
            rule,
            has_network,
            runs: Vec::new(),
            own: Vec::new(),
            shared: Vec::new(),
        };
        for waiting in [false, true] {
            sharing.codes(OWN_VALUE, SHARED_VALUE, value_scale, |colour, code| {
                linear::value(colour, code, waiting)
            });
        }
        sharing.block(STANDING, linear::STANDINGS, |colour| {
            linear::STANDING + colour.index() * linear::STANDINGS
        });
        for situation in 0..linear::SITUATIONS {
            for defence in [false, true] {
                sharing.codes(
                    OWN_RATING,
                    SHARED_RATING,
                    |_| 1.0,
                    |colour, code| linear::policy(situation, colour, defence) + code,
                );
            }
        }
        let recency = linear::SITUATIONS * 2 * Geometry::OFFSET_KINDS;
        let start = sharing.allot(SHARED_RATING, recency);
        (0..recency).for_each(|i| sharing.tie(linear::RECENCY + i, start + i, SHARED_RATING));
        if has_network {
            sharing.network();
        }
        sharing
    }

    fn network(&mut self) {
        self.block(WINDOW, Shape::WINDOWS * WIDTH, |colour| {
            NETWORK + network::window(colour, 0)
        });
        self.block(PAIR, Class::COUNT * Class::COUNT * WIDTH, |colour| {
            NETWORK + network::pair(colour, [Class::Dead; 2])
        });
        self.block(BIAS, WIDTH, |colour| NETWORK + network::cell_bias(colour));
        let mut part = |kind, offset, len| {
            self.block(kind, len, |colour| NETWORK + network::head(colour) + offset)
        };
        let regions = (0..3).map(|kind| (head::REGION + kind * head::REGION_LEN, CELL, REGION_OUT));
        for (offset, inputs, outputs) in regions.chain([(head::HIDDEN_LAYER, JOINED, HIDDEN)]) {
            part(MATRIX, offset, inputs * outputs);
            part(BIAS, offset + inputs * outputs, outputs);
        }
        part(MATRIX, head::OUTPUT, HIDDEN);
        part(POLICY_VECTOR, head::POLICY, linear::SITUATIONS * CELL);
    }

    /// Makes room for `len` parameters, and returns the first.
    fn allot(&mut self, kind: V1Kind, len: usize) -> usize {
        let start = self.len();
        self.runs.push(Run {
            range: start..start + len,
            kind,
        });
        start
    }

    fn allot_by_colour(&mut self, kind: V1Kind, len: usize) -> [usize; 2] {
        let black = self.allot(kind, len);
        [
            black,
            if self.rule == Rule::Renju {
                self.allot(kind, len)
            } else {
                black
            },
        ]
    }

    fn tie(&mut self, place: usize, parameter: usize, kind: V1Kind) {
        self.own
            .push((Term::new(place, parameter, 1.0), kind.unit as f32));
    }

    /// A run of weights for each colour, with one parameter each.
    fn block(&mut self, kind: V1Kind, len: usize, place: impl Fn(Colour) -> usize) {
        for (colour, start) in Colour::BOTH
            .into_iter()
            .zip(self.allot_by_colour(kind, len))
        {
            (0..len).for_each(|i| self.tie(place(colour) + i, start + i, kind));
        }
    }

    /// A weight for each code: its own part, and one for each class and each pair of classes in it.
    fn codes(
        &mut self,
        own: V1Kind,
        shared: V1Kind,
        scale: fn(usize) -> f32,
        place: impl Fn(Colour, usize) -> usize,
    ) {
        let owns = self.allot_by_colour(own, Code::LIMIT);
        let shareds = self.allot_by_colour(shared, Class::COUNT * (Class::COUNT + 1));
        for (colour, (code, classes)) in Colour::BOTH
            .into_iter()
            .flat_map(|c| Code::combinations().enumerate().map(move |x| (c, x)))
        {
            let (place, classes) = (place(colour, code), classes.map(|class| class as usize));
            self.own.push((
                Term::new(place, owns[colour.index()] + code, scale(classes[3])),
                own.unit as f32,
            ));
            let pairs = (0..4).flat_map(|i| {
                (0..i).map(move |j| ((classes[i] + 1) * Class::COUNT + classes[j], classes[i]))
            });
            let parts = pairs.chain(classes.map(|class| (class, class)));
            self.shared.extend(parts.map(|(part, strongest)| {
                Term::new(place, shareds[colour.index()] + part, scale(strongest))
            }));
        }
    }

    pub fn groups(&self) -> Vec<Group> {
        let group = |run: &Run| Group {
            range: run.range.clone(),
            rate: run.kind.rate,
            decay: run.kind.decay,
        };
        self.runs.iter().map(group).collect()
    }

    /// How many parameters there are.
    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.range.end)
    }

    fn stored_len(&self) -> usize {
        if self.has_network { LINES } else { NETWORK }
    }

    pub fn model_len(&self) -> usize {
        self.stored_len()
            + if self.has_network {
                Tables::of(self.rule).shapes().len() * CELL
            } else {
                0
            }
    }

    pub fn initial(&self, rng: &mut impl Rng) -> Vec<f32> {
        let starts = self
            .runs
            .iter()
            .flat_map(|run| run.range.clone().map(|_| run.kind.start));
        starts
            .map(|(low, high)| low + (high - low) * rng.random::<f32>())
            .collect()
    }

    /// For each view of each shape with stones: where its row lies, and its window's and its pair's vectors.
    fn rows(&self) -> impl Iterator<Item = [usize; 3]> {
        let shapes = if self.has_network {
            Tables::of(self.rule).shapes().to_vec()
        } else {
            Vec::new()
        };
        shapes
            .into_iter()
            .enumerate()
            .filter(|(_, shape)| shape.has_stones)
            .flat_map(|(index, shape)| {
                Colour::BOTH.map(|view| {
                    let window = network::window(view, shape.windows[view.index()].into());
                    [
                        index * CELL + view.index() * WIDTH,
                        NETWORK + window,
                        NETWORK + network::pair(view, shape.classes),
                    ]
                })
            })
    }

    pub fn expand(&self, parameters: &[f32], model: &mut [f32]) {
        let (stored, lines) = model.split_at_mut(self.stored_len());
        self.own.iter().for_each(|(term, _)| {
            stored[term.place as usize] = term.scale * parameters[term.parameter as usize]
        });
        self.shared.iter().for_each(|term| {
            stored[term.place as usize] += term.scale * parameters[term.parameter as usize]
        });
        for [row, window, pair] in self.rows() {
            let sums = stored[window..][..WIDTH]
                .iter()
                .zip(&stored[pair..][..WIDTH])
                .map(|(a, b)| a + b);
            lines[row..][..WIDTH]
                .iter_mut()
                .zip(sums)
                .for_each(|(line, sum)| *line = sum);
        }
    }

    /// The reverse of [`V1Sharing::expand`] for gradients: adds a model's to the parameters', and zeroes it.
    pub fn fold(&self, model: &mut [f32], parameters: &mut [f32]) {
        let (stored, lines) = model.split_at_mut(self.stored_len());
        for [row, window, pair] in self.rows() {
            for place in [window, pair] {
                stored[place..][..WIDTH]
                    .iter_mut()
                    .zip(&lines[row..][..WIDTH])
                    .for_each(|(sum, line)| *sum += line);
            }
        }
        for term in self
            .own
            .iter()
            .map(|(term, _)| term)
            .chain(&self.shared)
            .filter(|term| stored[term.place as usize] != 0.0)
        {
            parameters[term.parameter as usize] += term.scale * stored[term.place as usize];
        }
        model.fill(0.0);
    }

    /// The model as the integers of a weights file.
    pub fn export(&self, model: &[f32]) -> Vec<i16> {
        let mut stored = vec![0; self.stored_len()];
        self.own.iter().for_each(|(term, unit)| {
            stored[term.place as usize] = (model[term.place as usize] * unit).round() as i16
        });
        stored
    }

    /// Parameters that add up to the integers of a weights file.
    pub fn import(&self, stored: &[i16]) -> Vec<f32> {
        let mut parameters = vec![0.0; self.len()];
        self.own.iter().for_each(|(term, unit)| {
            parameters[term.parameter as usize] =
                f32::from(stored[term.place as usize]) / unit / term.scale
        });
        parameters
    }
}
