//! A side's rows, read where they lie in the file. A copy would not fit in the least memory.

use super::{
    layout::{Block, WIDTH},
    row::Row,
};

#[derive(Clone, Copy)]
pub struct Side<'a>(&'a [[[u8; 2]; WIDTH]]);

impl<'a> Side<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0.as_chunks().0)
    }

    pub fn numbers(self, row: usize) -> [i16; WIDTH] {
        self.0[row].map(i16::from_le_bytes)
    }

    pub fn row(self, row: usize) -> Row {
        Row::new(self.numbers(row))
    }

    pub fn rows<const N: usize>(self, block: Block) -> [Row; N] {
        std::array::from_fn(|row| self.row(block.start + row))
    }

    pub fn matrix(self, block: Block) -> Vec<[i16; WIDTH]> {
        block.rows().map(|row| self.numbers(row)).collect()
    }
}
