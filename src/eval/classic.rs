//! The classic evaluator: a short fixed table of line patterns, for attack and for defence.
//!
//! Each line through a cell counts the heaviest pattern that a stone there would be part of.
//! The patterns are the same under every rule; the search knows the differences.

use std::sync::OnceLock;

use super::{Evaluator, MAX_EVALUATION, Rated, Score};
use crate::{
    patterns::{Cell, Position, Strip, mix},
    rules::Colour,
};

/// `x` is an own stone and `_` an empty cell. Mirror images count too.
const PATTERNS: [(&str, i32); 11] = [
    ("xxxxx", 99_999),
    ("_xxxx_", 7000),
    ("_xxxx", 4000),
    ("_xxx_", 3000),
    ("_x_xxx", 2000),
    ("_xx_xx", 2000),
    ("_xxx_x", 2000),
    ("_xxx", 1500),
    ("_xx_x", 800),
    ("_x_xx", 800),
    ("_xx_", 200),
];
/// Every candidate move also gets a random weight from 1 to this.
const MAX_NOISE: u64 = 25;
/// The table's weights to one point of score, and to one point of rating.
const WEIGHT_PER_SCORE: i32 = 64;
const WEIGHT_PER_RATING: i32 = 8;
const MAX_RATING: i32 = 20_000;
/// The side to move is usually a move behind on the board, and about to catch up.
const TEMPO: Score = 40;

pub struct Classic {
    seed: u64,
    /// The weight of a line, by its two sides as [`side`] numbers them.
    lines: &'static [[i32; SIDES]; SIDES],
}

const SIDES: usize = 64;

/// Numbers the five cells on one side of a strip: a bit for each own stone, nearest first, under a
/// marker bit at the first cell that is neither own nor empty.
fn side(own: u32, empty: u32, cells: [u32; 5]) -> usize {
    let gather = |mask: u32| {
        cells
            .iter()
            .enumerate()
            .fold(0, |bits, (i, cell)| bits | (mask >> (2 * cell) & 1) << i)
    };
    let marker = 1 << gather(own | empty).trailing_ones();
    (gather(own) & (marker - 1) | marker) as usize
}

fn line_table() -> Box<[[i32; SIDES]; SIDES]> {
    let text = |side: usize| {
        (0..side.max(1).ilog2()).map(move |i| if side >> i & 1 == 1 { b'x' } else { b'_' })
    };
    let through_centre = |before: usize, after: usize, pattern: &str| {
        let line: Vec<u8> = text(before)
            .rev()
            .chain([b'x'])
            .chain(text(after))
            .collect();
        let centre = text(before).count();
        let mut starts = (centre + 1).saturating_sub(pattern.len())..=centre;
        starts.any(|start| line[start..].starts_with(pattern.as_bytes()))
    };
    let weight = |a, b| {
        let heaviest = PATTERNS
            .iter()
            .find(|(pattern, _)| through_centre(a, b, pattern) || through_centre(b, a, pattern));
        heaviest.map_or(0, |&(_, weight)| weight)
    };
    Box::new(std::array::from_fn(|a| {
        std::array::from_fn(|b| weight(a, b))
    }))
}

impl Classic {
    pub fn new(seed: u64) -> Self {
        static LINES: OnceLock<Box<[[i32; SIDES]; SIDES]>> = OnceLock::new();
        Self {
            seed,
            lines: LINES.get_or_init(line_table),
        }
    }

    fn line(&self, strip: Strip, colour: Colour) -> i32 {
        let (own, empty) = strip.masks(colour);
        self.lines[side(own, empty, [4, 3, 2, 1, 0])][side(own, empty, [6, 7, 8, 9, 10])]
    }

    /// The cell's weight for the mover's attack, and for defence against the opponent's.
    fn weights(&self, position: &Position, cell: Cell) -> [i32; 2] {
        let strips = [0, 1, 2, 3].map(|direction| position.strip(cell, direction));
        [position.to_move(), !position.to_move()]
            .map(|colour| strips.iter().map(|&strip| self.line(strip, colour)).sum())
    }

    fn noise(&self, position: &Position, cell: Cell) -> i32 {
        (1 + mix(mix(self.seed) ^ position.hash_after(cell)) % MAX_NOISE) as i32
    }
}

impl Evaluator for Classic {
    fn load(&mut self, _: &Position) {}

    fn evaluate(&mut self, position: &mut Position) -> Score {
        position.mark_candidates();
        let lead = position
            .candidates()
            .map(|cell| self.weights(position, cell))
            .map(|[own, other]| own - other);
        (lead.sum::<i32>() / WEIGHT_PER_SCORE + TEMPO).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    fn rate(&mut self, position: &mut Position, moves: &mut [Rated]) {
        for rated in moves {
            let [attack, defence] = self.weights(position, rated.cell());
            let weight = attack + defence + self.noise(position, rated.cell());
            *rated = Rated::new(rated.cell(), (weight / WEIGHT_PER_RATING).min(MAX_RATING));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::Rule, testing::drawn};

    fn attack(row: &str) -> i32 {
        let (board, marks) = drawn(Rule::Freestyle, row);
        let position = Position::new(&board);
        Classic::new(0).line(
            position.strip(position.geometry().cell(marks[0]), 0),
            Colour::Black,
        )
    }

    #[test]
    fn every_stone_of_every_pattern_gets_its_weight() {
        for (pattern, weight) in PATTERNS {
            for (played, _) in pattern.match_indices('x') {
                let cells = pattern.char_indices().map(|(i, c)| {
                    if i == played {
                        "*"
                    } else if c == 'x' {
                        "X"
                    } else {
                        "."
                    }
                });
                let cells: Vec<&str> = cells.collect();
                let mirrored: Vec<&str> = cells.iter().rev().copied().collect();
                for cells in [cells, mirrored] {
                    // A heavier pattern may lie inside, as `_xxx_` does in `_xxx_x`.
                    let inside = |&&(inner, _): &&(&str, i32)| {
                        [inner.to_string(), inner.chars().rev().collect()]
                            .iter()
                            .any(|inner| {
                                (0..=played).any(|at| {
                                    pattern[at..].starts_with(inner.as_str())
                                        && played < at + inner.len()
                                })
                            })
                    };
                    let expected = PATTERNS.iter().find(inside).unwrap().1;
                    assert!(expected >= weight);
                    assert_eq!(
                        attack(&format!("O {} O", cells.join(" "))),
                        expected,
                        "{pattern} at {played}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_weights_are_those_of_the_table() {
        let rows = [
            "X X * X X",
            ". X X * X .",
            "X X * X .",
            ". X * X .",
            "O . * . X X X O",
            "X * X . O",
            ". * X .",
        ];
        assert_eq!(
            rows.map(attack),
            [99_999, 7000, 4000, 3000, 2000, 1500, 200]
        );
        assert_eq!(
            ["O . X X . * O", "O * X . .", "O X X * X O"].map(attack),
            [800, 0, 0]
        );
    }

    #[test]
    fn noise_runs_from_1_to_25_and_follows_the_seed() {
        let position = Position::new(&drawn(Rule::Freestyle, "X").0);
        let all = |seed| {
            position
                .empty_cells()
                .map(|cell| Classic::new(seed).noise(&position, cell))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (all(1).into_iter().min(), all(1).into_iter().max()),
            (Some(1), Some(25))
        );
        assert_eq!(all(1), all(1));
        assert_ne!(all(1), all(2));
    }
}
