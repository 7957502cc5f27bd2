//! How the trained parameters add up to a model's weights.
//!
//! Most weights are seldom seen, so each is trained as a sum: parts shared with its relatives,
//! and a part of its own that decays. A rare code then falls back on its classes. Outside
//! renju the two colours share everything. Checkpoints depend on the order of the parameters.

use std::ops::Range;

use crate::{
    eval::{RATING_PER_LOGIT, SCORE_PER_LOGIT, layout::linear},
    lab::learn::model::Group,
    patterns::{Class, Code, Geometry},
    rules::{Colour, Rule},
};

/// How one kind of parameter is trained.
#[derive(Clone, Copy)]
struct Kind {
    /// A factor on the learning rate.
    rate: f32,
    decay: f32,
    /// The stored integer that stands for 1.
    unit: i32,
}

const VALUE_UNIT: i32 = SCORE_PER_LOGIT * linear::VALUE_PARTS;
const OWN_VALUE: Kind = Kind {
    rate: 1.0,
    decay: 0.5,
    unit: VALUE_UNIT,
};
const SHARED_VALUE: Kind = Kind {
    rate: 0.3,
    decay: 0.0,
    ..OWN_VALUE
};
const STANDING: Kind = Kind {
    rate: 2.0,
    decay: 0.05,
    ..OWN_VALUE
};
const OWN_RATING: Kind = Kind {
    rate: 2.0,
    decay: 0.2,
    unit: RATING_PER_LOGIT,
};
const SHARED_RATING: Kind = Kind {
    decay: 0.0,
    ..OWN_RATING
};

/// Parameters of one kind.
struct Run {
    range: Range<usize>,
    kind: Kind,
}

pub struct LinearSharing {
    rule: Rule,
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

impl LinearSharing {
    pub fn new(rule: Rule) -> Self {
        let mut sharing = Self {
            rule,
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
        sharing
    }

    /// Makes room for `len` parameters, and returns the first.
    fn allot(&mut self, kind: Kind, len: usize) -> usize {
        let start = self.len();
        self.runs.push(Run {
            range: start..start + len,
            kind,
        });
        start
    }

    fn allot_by_colour(&mut self, kind: Kind, len: usize) -> [usize; 2] {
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

    fn tie(&mut self, place: usize, parameter: usize, kind: Kind) {
        self.own
            .push((Term::new(place, parameter, 1.0), kind.unit as f32));
    }

    /// A run of weights for each colour, with one parameter each.
    fn block(&mut self, kind: Kind, len: usize, place: impl Fn(Colour) -> usize) {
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
        own: Kind,
        shared: Kind,
        scale: fn(usize) -> f32,
        place: impl Fn(Colour, usize) -> usize,
    ) {
        let owns = self.allot_by_colour(own, Code::LIMIT);
        let shareds = self.allot_by_colour(shared, Class::COUNT * (Class::COUNT + 1));
        for (colour, (code, classes)) in Colour::BOTH
            .into_iter()
            .flat_map(|c| Code::combinations().enumerate().map(move |x| (c, x)))
        {
            let place = place(colour, code);
            let classes = classes.map(|class| class as usize);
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

    pub fn expand(&self, parameters: &[f32], stored: &mut [f32]) {
        self.own.iter().for_each(|(term, _)| {
            stored[term.place as usize] = term.scale * parameters[term.parameter as usize]
        });
        self.shared.iter().for_each(|term| {
            stored[term.place as usize] += term.scale * parameters[term.parameter as usize]
        });
    }

    /// The reverse of [`LinearSharing::expand`] for gradients: adds a model's to the parameters', and zeroes it.
    pub fn fold(&self, stored: &mut [f32], parameters: &mut [f32]) {
        for term in self
            .own
            .iter()
            .map(|(term, _)| term)
            .chain(&self.shared)
            .filter(|term| stored[term.place as usize] != 0.0)
        {
            parameters[term.parameter as usize] += term.scale * stored[term.place as usize];
        }
        stored.fill(0.0);
    }

    /// The model as the integers of a weights file.
    pub fn export(&self, model: &[f32]) -> Vec<i16> {
        let mut stored = vec![0; linear::LEN];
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
