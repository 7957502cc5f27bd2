//! The weights in the checkpoint of a version 1 network, which is no longer trained.
//!
//! Its parameters are those of a linear model, and then a run for each block of the network. In
//! renju each block has a run for each colour.

use super::sharing::LinearSharing;
use crate::{
    eval::layout::{
        linear,
        network::{self, CELL, HIDDEN, JOINED, MATRIX_ONE, ONE, REGION_OUT, WIDTH, head},
    },
    patterns::{Class, Shape},
    rules::{Colour, Rule},
};

/// Weights that were trained alike.
struct Block {
    /// Where it begins in the network, for each colour.
    starts: [usize; 2],
    len: usize,
    /// The stored integer that stands for 1.
    unit: i32,
}

/// The numbers of a weights file, or nothing if these are not the parameters of such a network.
pub fn network_in_checkpoint(rule: Rule, parameters: &[f32]) -> Option<Vec<i16>> {
    let sharing = LinearSharing::new(rule);
    let (of_linear, mut rest) = parameters.split_at_checked(sharing.len())?;
    let mut model = vec![0.0; linear::LEN];
    sharing.expand(of_linear, &mut model);

    let mut numbers = vec![0; network::LEN];
    for Block { starts, len, unit } in blocks() {
        let black = rest.split_off(..len)?;
        let white = if rule == Rule::Renju {
            rest.split_off(..len)?
        } else {
            black
        };
        for (start, run) in starts.into_iter().zip([black, white]) {
            for (number, parameter) in numbers[start..].iter_mut().zip(run) {
                *number = (parameter * unit as f32).round() as i16;
            }
        }
    }
    rest.is_empty()
        .then(|| [sharing.export(&model), numbers].concat())
}

/// In the order of the checkpoint.
fn blocks() -> Vec<Block> {
    let block = |start: &dyn Fn(Colour) -> usize, len, unit| Block {
        starts: Colour::BOTH.map(start),
        len,
        unit,
    };
    let in_head = |offset, len, unit| block(&|colour| network::head(colour) + offset, len, unit);
    let mut blocks = vec![
        block(
            &|colour| network::segment(colour, 0),
            Shape::SEGMENTS * WIDTH,
            ONE,
        ),
        block(
            &|colour| network::pair(colour, [Class::Dead; 2]),
            Class::COUNT * Class::COUNT * WIDTH,
            ONE,
        ),
        block(&network::cell_bias, WIDTH, ONE),
    ];
    let regions = (0..3).map(|kind| (head::REGION + kind * head::REGION_LEN, CELL, REGION_OUT));
    for (offset, inputs, outputs) in regions.chain([(head::HIDDEN_LAYER, JOINED, HIDDEN)]) {
        blocks.push(in_head(offset, inputs * outputs, MATRIX_ONE));
        blocks.push(in_head(offset + inputs * outputs, outputs, ONE));
    }
    blocks.push(in_head(head::OUTPUT, HIDDEN, MATRIX_ONE));
    blocks.push(in_head(head::POLICY, linear::SITUATIONS * CELL, MATRIX_ONE));
    blocks
}
