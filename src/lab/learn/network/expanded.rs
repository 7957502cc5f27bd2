//! The network in floats, unpacked for one rule as the evaluator unpacks its integers.
//!
//! Each side is the rows of the layout, followed by a *line row* for each distinct sum of a segment
//! and a class pair, so that a line costs one read and its slope one write.

use std::{collections::HashMap, ops::Range, sync::OnceLock};

use rayon::prelude::*;

use super::{cells::Lines, row::FloatRow};
use crate::{
    eval::network::layout::{
        self, CELL_BIAS, HIDDEN, POLICY, REFINE, REFINE_CONTEXT, ROWS, SECOND, TILE, WIDTH,
    },
    patterns::Tables,
    rules::{Colour, Rule},
};

/// The most line rows that any rule needs. Only those in use are ever touched.
const LINE_ROWS: usize = 1 << 14;
const SIDE: usize = ROWS + LINE_ROWS;

struct LineIndex {
    /// By colour and shape, its row in the model. Each side's first line row is for the lines
    /// without a stone, and stays zero.
    rows: [Vec<u32>; 2],
    /// For each later line row, its segment's row and its class pair's.
    parts: Vec<[usize; 2]>,
}

impl LineIndex {
    fn of(rule: Rule) -> &'static Self {
        static INDICES: [OnceLock<LineIndex>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        INDICES[rule as usize].get_or_init(|| Self::new(rule))
    }

    fn new(rule: Rule) -> Self {
        let mut known = HashMap::new();
        let mut parts = Vec::new();
        let rows = Colour::BOTH.map(|view| {
            let row = |shape| {
                let line = layout::line(shape, view);
                let number = *known.entry(line).or_insert_with(|| {
                    parts.push(line);
                    parts.len()
                });
                let number = if shape.has_stones { number } else { 0 };
                (side_of(rule, view) * SIDE + ROWS + number) as u32
            };
            Tables::of(rule).shapes().iter().map(row).collect()
        });
        assert!(parts.len() < LINE_ROWS);
        Self { rows, parts }
    }
}

/// Only renju treats the colours differently.
pub fn sides(rule: Rule) -> usize {
    1 + side_of(rule, Colour::White)
}

fn side_of(rule: Rule, colour: Colour) -> usize {
    if rule == Rule::Renju {
        colour.index()
    } else {
        0
    }
}

pub struct Expanded {
    pub rule: Rule,
    pub rows: Vec<FloatRow>,
    pub transposed: Vec<FloatRow>,
}

impl Expanded {
    pub fn new() -> Self {
        Self {
            rule: Rule::default(),
            rows: bytemuck::zeroed_vec(Self::len()),
            transposed: bytemuck::zeroed_vec(Self::len()),
        }
    }

    pub fn len() -> usize {
        2 * SIDE
    }

    /// Where the side of this colour begins.
    pub fn side(&self, colour: Colour) -> usize {
        side_of(self.rule, colour) * SIDE
    }

    #[inline(always)]
    pub fn lines(&self, mover: Colour) -> Lines<'_> {
        let index = LineIndex::of(self.rule);
        let views = [mover, !mover];
        Lines {
            weights: &self.rows,
            rows: views.map(|view| &index.rows[view.index()][..]),
            biases: views.map(|view| self.side(view) + CELL_BIAS.start),
        }
    }

    /// The rows of the layout.
    pub fn stored(&mut self, side: usize) -> &mut [FloatRow] {
        &mut self.rows[side * SIDE..][..ROWS]
    }

    /// Works out all else from a side's stored rows.
    pub fn unpack(&mut self, side: usize) {
        let (stored, lines) = self.rows[side * SIDE..].split_at_mut(ROWS);
        let parts = &LineIndex::of(self.rule).parts;
        let lines = lines[1..].par_iter_mut().zip(parts).with_min_len(1024);
        lines.for_each(|(line, &[segment, pair])| {
            *line = stored[segment];
            *line += &stored[pair];
        });
        let transposed = &mut self.transposed[side * SIDE..];
        for block in [TILE, HIDDEN, SECOND, POLICY, REFINE_CONTEXT, REFINE] {
            for matrix in block.rows().step_by(WIDTH) {
                for (i, row) in transposed[matrix..][..WIDTH].iter_mut().enumerate() {
                    row.0 = std::array::from_fn(|j| stored[matrix + j].0[i]);
                }
            }
        }
    }

    /// The rows of a side to which a learner adds slopes.
    pub fn sloped(&self, side: usize) -> Range<usize> {
        let lines = 1 + LineIndex::of(self.rule).parts.len();
        side * SIDE + CELL_BIAS.start..side * SIDE + ROWS + lines
    }

    /// The reverse of [`Expanded::unpack`]: moves a side's slopes to the rows of the layout in
    /// `stored`, and leaves them zero.
    pub fn pack_slopes(&self, side: usize, slopes: &mut [FloatRow], stored: &mut [FloatRow]) {
        let own = &slopes[side * SIDE..];
        stored[..ROWS].copy_from_slice(&own[..ROWS]);
        for (line, parts) in own[ROWS + 1..].iter().zip(&LineIndex::of(self.rule).parts) {
            for &part in parts {
                stored[part] += line;
            }
        }
        slopes[self.sloped(side)].fill(FloatRow::ZERO);
    }
}
