//! Lookup tables from the cells around a point to its classes, built once for each rule.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytemuck::{Pod, Zeroable};

use super::{
    Strip,
    class::{Arm, Class, Classifier},
    code::{Classes, Code, Threat},
    follow_ups::FollowUpTable,
    strip::{HalfLine, half_of_strip},
};
use crate::rules::{Colour, Rule};

/// Names everything that an evaluator may know of one line: the four cells on each side, and the
/// classes, which under most rules depend on a fifth. See [`Tables::shapes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Shape(u16);

impl Shape {
    const SIDES: usize = HalfLine::count(4);
    /// How many nine-cell segments there are, mirror images counted once.
    pub const SEGMENTS: usize = Self::SIDES * (Self::SIDES + 1) / 2;

    /// The two sides of each segment in turn. A side is its cells up to a wall, nearest first:
    /// 0 for an empty one, 1 for an own stone and 2 for an opposing one.
    pub fn segment_sides() -> impl Iterator<Item = [Vec<usize>; 2]> {
        HalfLine::all(4).flat_map(|left| {
            let rights = HalfLine::all(4).take(left.number() + 1);
            rights.map(move |right| [left, right].map(|side| side.cells().collect()))
        })
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What a [`Shape`] stands for.
#[derive(Clone, Copy)]
pub struct ShapeFacts {
    /// The nine-cell segment as each colour sees it (own and opposing stones), below
    /// [`Shape::SEGMENTS`].
    pub segments: [u16; 2],
    pub classes: [Class; 2],
    pub has_stones: bool,
}

/// What the tables know of a cell on one line.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(4))]
pub(super) struct LineFacts {
    pub shape: Shape,
    pub classes: [Class; 2],
}

impl LineFacts {
    /// Whether a cell could have other threats with the `other` line in place of this one.
    #[inline(always)]
    pub fn threats_may_differ(self, other: Self) -> bool {
        let differs = |colour: usize| {
            self.classes[colour].threat_term() != other.classes[colour].threat_term()
        };
        differs(0) | differs(1)
    }
}

/// A rule's lookup tables. Five cells have 1,024 bit patterns but only 364 meanings, since nothing
/// past a wall counts, so each half of a strip is numbered first and the large table stays small.
///
/// ```text
/// strip bits 0-9   -> below --+
///                             +-- sum -> lines -> shape, and a class for each colour
/// strip bits 12-21 -> above --+
/// a cell's four classes -> codes -> code, with its threat
/// ```
pub struct Tables {
    /// From the five cells below the centre, and those above it, to two terms of an index into
    /// `lines`.
    below: [u32; 1024],
    above: [u16; 1024],
    lines: Vec<LineFacts>,
    shapes: Vec<ShapeFacts>,
    codes: [&'static CodeTable; 2],
    /// By colour, and the sum of a cell's [`Class::threat_term`]s.
    threats: [[Threat; THREAT_SUMS]; 2],
    follow_ups: [FollowUpTable; 2],
}

type CodeTable = [Code; 1 << 16];
/// Above the greatest such sum, and a power of two so that a mask stands in for a bounds check.
const THREAT_SUMS: usize = (4 * Class::Five.threat_term()).next_power_of_two();

/// The tables that have been built, by rule.
static BUILT: Mutex<[Option<Arc<Tables>>; Rule::ALL.len()]> =
    Mutex::new([const { None }; Rule::ALL.len()]);

impl Tables {
    pub fn of(rule: Rule) -> Arc<Self> {
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        let tables = built[rule as usize].get_or_insert_with(|| Arc::new(Self::build(rule)));
        tables.clone()
    }

    /// Frees the tables of other rules, once nothing uses them. Each takes over half a megabyte.
    pub fn keep_only(rule: Rule) {
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        for other in Rule::ALL.into_iter().filter(|&other| other != rule) {
            built[other as usize] = None;
        }
    }

    /// The meaning of each [`Shape`], by its index.
    pub fn shapes(&self) -> &[ShapeFacts] {
        &self.shapes
    }

    #[inline(always)]
    pub(super) fn line(&self, strip: Strip) -> LineFacts {
        let [below, above] = strip.halves();
        self.lines[self.below[below] as usize + usize::from(self.above[above])]
    }

    #[inline(always)]
    pub(super) fn class(&self, strip: Strip, colour: Colour) -> Class {
        self.line(strip).classes[colour.index()]
    }

    #[inline(always)]
    pub(super) fn code(&self, classes: Classes, colour: Colour) -> Code {
        self.codes[colour.index()][usize::from(classes.0)]
    }

    #[inline(always)]
    pub(super) fn follow_ups(&self, colour: Colour) -> &FollowUpTable {
        &self.follow_ups[colour.index()]
    }

    /// The code of each colour's classes.
    #[inline(always)]
    pub fn codes(&self, classes: [Classes; 2]) -> [Code; 2] {
        [
            self.code(classes[0], Colour::Black),
            self.code(classes[1], Colour::White),
        ]
    }

    /// Each colour's threat on a cell with these lines. It is that of its code, from a table so
    /// much smaller that it stays in the cache.
    #[inline(always)]
    pub(super) fn threats(&self, lines: [LineFacts; 4]) -> [Threat; 2] {
        let threat = |colour: usize| {
            let terms = lines.iter().map(|line| line.classes[colour].threat_term());
            self.threats[colour][terms.sum::<usize>() % THREAT_SUMS]
        };
        [threat(0), threat(1)]
    }

    fn build(rule: Rule) -> Self {
        // The fifth cell counts only where the cell past a five matters.
        let reach = if rule == Rule::Freestyle { 4 } else { 5 };
        let sides = HalfLine::count(reach);
        let number = |half, bits| half_of_strip(half, bits, reach).number();
        let (lines, shapes) = classify_lines(rule, reach);
        Self {
            below: std::array::from_fn(|bits| (number(0, bits) * sides) as u32),
            above: std::array::from_fn(|bits| number(1, bits) as u16),
            lines,
            shapes,
            codes: Colour::BOTH.map(|colour| code_table(rule.has_fouls(colour))),
            threats: Colour::BOTH.map(|colour| threat_table(rule.has_fouls(colour))),
            follow_ups: Colour::BOTH.map(|colour| FollowUpTable::new(rule, colour, reach)),
        }
    }
}

/// A side of up to four cells, which is as far as an evaluator's segment sees.
struct InnerHalf {
    has_stones: bool,
    /// Its number with the colours swapped.
    swapped: usize,
    /// The numbers of the sides that begin with it, its own among them.
    completions: Vec<usize>,
}

/// Classifies every pair of sides, giving mirror images one shape.
fn classify_lines(rule: Rule, reach: u32) -> (Vec<LineFacts>, Vec<ShapeFacts>) {
    let mut classifiers = Colour::BOTH.map(|colour| Classifier::new(rule, colour));
    let arms: Vec<[Arm; 2]> = HalfLine::all(reach)
        .map(|side| Colour::BOTH.map(|colour| side.arm(colour)))
        .collect();

    let inner: Vec<InnerHalf> = HalfLine::all(4)
        .map(|side| {
            let longer = (0..3)
                .filter(|_| side.length == 4 && reach == 5)
                .map(|digit| side.extended(digit));
            InnerHalf {
                has_stones: side.digits > 0,
                swapped: side.with_colours_swapped().number(),
                completions: longer.chain([side]).map(HalfLine::number).collect(),
            }
        })
        .collect();
    // An unordered pair's place in a triangular table.
    let segment = |a: usize, b: usize| (a.max(b) * (a.max(b) + 1) / 2 + a.min(b)) as u16;

    let mut lines = vec![
        LineFacts {
            shape: Shape(0),
            classes: [Class::Dead; 2]
        };
        arms.len() * arms.len()
    ];
    let mut shapes: Vec<ShapeFacts> = Vec::new();
    for (i, left) in inner.iter().enumerate() {
        for (j, right) in inner[..=i].iter().enumerate() {
            let segments = [segment(i, j), segment(left.swapped, right.swapped)];
            let first = shapes.len();
            for (&a, &b) in left
                .completions
                .iter()
                .flat_map(|a| right.completions.iter().map(move |b| (a, b)))
            {
                let classes = [0, 1]
                    .map(|colour| classifiers[colour].class([arms[a][colour], arms[b][colour]]));
                let index = (first..shapes.len())
                    .find(|&k| shapes[k].classes == classes)
                    .unwrap_or_else(|| {
                        shapes.push(ShapeFacts {
                            segments,
                            classes,
                            has_stones: left.has_stones || right.has_stones,
                        });
                        shapes.len() - 1
                    });
                let line = LineFacts {
                    shape: Shape(index as u16),
                    classes,
                };
                lines[a * arms.len() + b] = line;
                lines[b * arms.len() + a] = line;
            }
        }
    }
    assert!(shapes.len() <= 1 << 16);
    (lines, shapes)
}

fn code_table(fouls: bool) -> &'static CodeTable {
    static TABLES: [OnceLock<Box<CodeTable>>; 2] = [const { OnceLock::new() }; 2];
    TABLES[usize::from(fouls)].get_or_init(|| {
        let mut table: Box<CodeTable> = bytemuck::zeroed_box();
        let orders: Vec<[usize; 4]> = (0..256usize)
            .map(|bits| [0, 2, 4, 6].map(|shift| bits >> shift & 3))
            .filter(|order| (0..4).all(|direction| order.contains(&direction)))
            .collect();
        for classes in Code::combinations() {
            let code = Code::new(classes, fouls);
            for order in &orders {
                let packed = (0..4).fold(Classes(0), |packed, i| packed.with(order[i], classes[i]));
                table[usize::from(packed.0)] = code;
            }
        }
        table
    })
}

fn threat_table(fouls: bool) -> [Threat; THREAT_SUMS] {
    let mut table = [Threat::Quiet; THREAT_SUMS];
    for classes in Code::combinations() {
        let sum: usize = classes.iter().map(|class| class.threat_term()).sum();
        table[sum] = Threat::of(classes, fouls);
    }
    table
}
