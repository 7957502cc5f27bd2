//! The linear evaluator: a learned weight for each cell's combination of four line classes.

use std::sync::Arc;

use super::{AccumulatorStack, Evaluator, MAX_EVALUATION, Rated, Score, layout::linear as layout};
use crate::{
    patterns::{Cell, Change, Class, Code, Position, RetracedMove, Tables, Threat},
    rules::{Colour, Rule},
};

#[derive(Clone, PartialEq, Eq)]
pub struct LinearWeights {
    flat: Box<[i16; layout::LEN]>,
    /// By colour and code: what the cell adds with black and with white to move.
    values: Box<[[Sums; Code::LIMIT]; 2]>,
}

/// The board's value with black to move plus 2^32 times its value with white to move, so that one
/// addition updates both.
pub(super) type Sums = i64;

impl LinearWeights {
    pub fn new(flat: &[i16]) -> Self {
        let mut weights = Self {
            flat: bytemuck::zeroed_box(),
            values: bytemuck::zeroed_box(),
        };
        weights.flat.copy_from_slice(flat);
        for colour in Colour::BOTH {
            for (code, sums) in weights.values[colour.index()].iter_mut().enumerate() {
                let [black, white] =
                    Colour::BOTH.map(|mover| flat[layout::value(colour, code, mover != colour)]);
                *sums = i64::from(black) + (i64::from(white) << 32);
            }
        }
        weights
    }

    /// Rough weights that know only that longer lines are better. The first games are played with them.
    pub fn untrained(rule: Rule) -> Self {
        const LINE_WORTH: [i16; Class::COUNT] =
            [0, 0, 1, 2, 5, 6, 7, 8, 9, 18, 22, 16, 60, 0, 0, 100];
        let mut flat = vec![0; layout::LEN];
        for (code, classes) in Code::combinations().enumerate() {
            for colour in Colour::BOTH {
                let lines = classes.map(|class| LINE_WORTH[class as usize]);
                // Two lines that cross are worth more than their sum.
                let crossing = lines[2].min(lines[3]);
                let foul = Threat::of(classes, rule.has_fouls(colour)) == Threat::Foul;
                let worth = if foul {
                    0
                } else {
                    lines.iter().sum::<i16>() + 2 * crossing
                };
                flat[layout::value(colour, code, false)] = 8 * worth;
                flat[layout::value(colour, code, true)] = -6 * worth;
                for situation in 0..layout::SITUATIONS {
                    flat[layout::policy(situation, colour, false) + code] = 8 * worth;
                    flat[layout::policy(situation, !colour, true) + code] = 6 * worth;
                }
            }
        }
        Self::new(&flat)
    }

    pub fn flat(&self) -> &[i16] {
        &self.flat[..]
    }

    #[inline(always)]
    pub(super) fn cell(&self, codes: [Code; 2]) -> Sums {
        self.values[0][codes[0].index()] + self.values[1][codes[1].index()]
    }

    #[inline(always)]
    pub(super) fn change(&self, tables: &Tables, change: &Change) -> Sums {
        self.cell(tables.codes(change.after.classes))
            - self.cell(tables.codes(change.before.classes))
    }

    /// What the cell of a move added until it was filled.
    #[inline(always)]
    pub(super) fn played(&self, step: RetracedMove) -> Sums {
        self.cell(step.tables().codes(step.spot(step.played()).classes))
    }

    pub(super) fn sums(&self, position: &Position) -> Sums {
        position
            .empty_cells()
            .map(|cell| self.cell(position.codes(cell)))
            .sum()
    }

    #[inline(always)]
    pub(super) fn score(&self, position: &Position, sums: Sums) -> Score {
        let black = sums as i32;
        let cells = if position.to_move() == Colour::Black {
            black
        } else {
            ((sums - i64::from(black)) >> 32) as i32
        };
        (cells + i32::from(self.flat[layout::standing(position)])) / layout::VALUE_PARTS
    }

    /// A function that rates the moves of `position`.
    #[inline(always)]
    pub(super) fn rater<'a>(&'a self, position: &'a Position) -> impl Fn(Cell) -> i32 + 'a {
        let us = position.to_move();
        let situation = layout::situation(position);
        let by_code = |defence| &self.flat[layout::policy(situation, us, defence)..][..Code::LIMIT];
        let attack = by_code(false);
        let defence = by_code(true);
        let recency = [0, 1].map(|back| &self.flat[layout::recency(situation, back)..]);
        let offsets = position
            .last_moves()
            .map(|cell| position.geometry().offset_kind(cell));
        #[inline(always)]
        move |cell| {
            let codes = position.codes(cell);
            i32::from(attack[codes[us.index()].index()])
                + i32::from(defence[codes[(!us).index()].index()])
                + i32::from(recency[0][offsets[0](cell)])
                + i32::from(recency[1][offsets[1](cell)])
        }
    }
}

pub struct Linear {
    weights: Arc<LinearWeights>,
    stack: AccumulatorStack<Sums>,
}

impl Linear {
    pub fn new(weights: Arc<LinearWeights>) -> Self {
        Self {
            weights,
            stack: AccumulatorStack::new(),
        }
    }
}

impl Evaluator for Linear {
    fn load(&mut self, position: &Position) {
        self.stack.load(self.weights.sums(position));
    }

    fn evaluate(&mut self, position: &mut Position) -> Score {
        let weights = &*self.weights;
        let sums = *self.stack.catch_up(position, |sums, step| {
            let changes = step.changes().map(|it| weights.change(step.tables(), &it));
            *sums += changes.sum::<Sums>() - weights.played(step);
        });
        weights
            .score(position, sums)
            .clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    fn rate(&mut self, position: &mut Position, moves: &mut [Rated]) {
        let rate = self.weights.rater(position);
        moves
            .iter_mut()
            .for_each(|rated| *rated = Rated::new(rated.cell(), rate(rated.cell())));
    }
}
