//! What the user said about how to read a file.

use encoding_rs::Encoding;

use super::Given;
use crate::rules::Rows;

#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub given: Given,
    pub rows: Rows,
    /// It overrules what the file declares, though not a byte-order mark.
    pub encoding: Option<&'static Encoding>,
}
