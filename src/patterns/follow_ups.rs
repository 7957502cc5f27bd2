//! A table from the cells around a stone to the cells with which it could make five.

use super::{
    Neighbours, Strip,
    class::{Arm, Classifier},
    strip::{HalfLine, half_of_strip},
};
use crate::rules::{Colour, Rule};

/// The empty cells on which a second stone would work with the first, by what the two would make.
#[derive(Clone, Copy)]
pub struct FollowUps(pub(super) [LineFollowUps; 4]);

/// Those of one line, as a bit for each cell of the strip.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct LineFollowUps {
    pub fives: u16,
    fours: u16,
    threes: u16,
    open_threes: u16,
    partners: u16,
    three_blocks: u16,
}

impl FollowUps {
    #[inline(always)]
    fn gather(&self, cells: fn(&LineFollowUps) -> u16) -> Neighbours {
        let [a, b, c, d] = &self.0;
        Neighbours::new([cells(a), cells(b), cells(c), cells(d)])
    }

    #[inline(always)]
    pub fn fives(&self) -> Neighbours {
        self.gather(|line| line.fives)
    }

    #[inline(always)]
    pub fn fours(&self) -> Neighbours {
        self.gather(|line| line.fours)
    }

    /// Open or closed.
    #[inline(always)]
    pub fn threes(&self) -> Neighbours {
        self.gather(|line| line.threes)
    }

    #[inline(always)]
    pub fn open_threes(&self) -> Neighbours {
        self.gather(|line| line.open_threes)
    }

    /// Whatever they make: every cell that could be in one five with the stone.
    #[inline(always)]
    pub fn partners(&self) -> Neighbours {
        self.gather(|line| line.partners)
    }

    /// If the stone makes an open three by itself, the cells on which the other colour stops that.
    #[inline(always)]
    pub fn three_blocks(&self) -> Neighbours {
        self.gather(|line| line.three_blocks)
    }

    #[inline(always)]
    pub fn without_line(mut self, direction: usize) -> Self {
        self.0[direction % 4] = LineFollowUps::default();
        self
    }
}

/// One colour's table under one rule. It goes by [`Arm`]s, of which there are few, since nothing
/// counts past an opposing stone. So it stays in the nearest cache, as the table of shapes cannot.
pub(super) struct FollowUpTable {
    /// From the five cells below the centre, and those above it, to two terms of an index into
    /// `lines`.
    below: [u16; 1024],
    above: [u8; 1024],
    lines: Vec<LineFollowUps>,
}

impl FollowUpTable {
    pub fn new(rule: Rule, colour: Colour, reach: u32) -> Self {
        let mut arms: Vec<Arm> = Vec::new();
        let mut number = |side: HalfLine| {
            let arm = side.arm(colour).under(rule);
            arms.iter().position(|&it| it == arm).unwrap_or_else(|| {
                arms.push(arm);
                arms.len() - 1
            })
        };
        let [below, above]: [[usize; 1024]; 2] =
            [0, 1].map(|half| std::array::from_fn(|bits| number(half_of_strip(half, bits, reach))));
        let mut classifier = Classifier::new(rule, colour);
        let pairs = arms.iter().flat_map(|&a| arms.iter().map(move |&b| [a, b]));
        let line = |arms| with_open_threes(by_windows(rule, colour, arms), &mut classifier, arms);
        Self {
            below: below.map(|number| (number * arms.len()) as u16),
            above: above.map(|number| number as u8),
            lines: pairs.map(line).collect(),
        }
    }

    #[inline(always)]
    pub fn line(&self, strip: Strip) -> &LineFollowUps {
        let [below, above] = strip.halves();
        &self.lines[usize::from(self.below[below]) + usize::from(self.above[above])]
    }
}

/// The bit for a gap in the arm below the centre (0), or in the one above it (1).
fn bit(arm: usize, gap: u32) -> u16 {
    let centre = Strip::REACH as u32;
    1 << [centre - 1 - gap, centre + 1 + gap][arm]
}

/// Goes through each five cells in a row that hold the centre, and that would win if they were
/// filled. The fewer of them are empty, the more a stone on one of those makes.
fn by_windows(rule: Rule, colour: Colour, arms: [Arm; 2]) -> LineFollowUps {
    let mut line = LineFollowUps::default();
    for lengths in (0..5).map(|below| [below, 4 - below]) {
        let filled = arms[0].filled(lengths[0]).zip(arms[1].filled(lengths[1]));
        if !filled.is_some_and(|arms| Arm::make_five(arms.into(), rule, colour)) {
            continue;
        }
        let empties_of = |arm: usize| -> u16 {
            let gaps = arms[arm].gaps().filter(|&gap| gap < lengths[arm]);
            gaps.map(|gap| bit(arm, gap)).sum()
        };
        let empties = empties_of(0) | empties_of(1);
        line.partners |= empties;
        match empties.count_ones() {
            1 => line.fives |= empties,
            2 => line.fours |= empties,
            3 => line.threes |= empties,
            _ => {}
        }
    }
    line
}

/// Adds what depends on a three's being open, which takes more than one window to tell.
fn with_open_threes(
    mut line: LineFollowUps,
    classifier: &mut Classifier,
    arms: [Arm; 2],
) -> LineFollowUps {
    let is_three = classifier.class(arms).is_open_three();
    for (arm, gap) in (0..2).flat_map(|arm| arms[arm].gaps().map(move |gap| (arm, gap))) {
        let mut is_three_with = |play: fn(Arm, u32) -> Arm| {
            let mut arms = arms;
            arms[arm] = play(arms[arm], gap);
            classifier.class(arms).is_open_three()
        };
        if is_three && !is_three_with(Arm::with_enemy) {
            line.three_blocks |= bit(arm, gap);
        } else if !is_three && is_three_with(Arm::with_own) {
            line.open_threes |= bit(arm, gap);
        }
    }
    line
}
