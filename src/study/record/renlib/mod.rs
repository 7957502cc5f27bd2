//! RenLib's libraries: a tree of renju moves on 15x15.
//!
//! After the header come the nodes, depth first. Each is a cell, a byte of flags, and whatever
//! those announce. A cell is 16y + x + 1, and 0 is a pass or, at the very start, the root. Text
//! declares no encoding, and is padded to an even length.
//!
//! A node's label stands on its own cell before it is played, so in our tree it is its parent's.

mod merge;
mod read;
mod write;

pub use merge::merge;
pub use read::{is_library, read};
pub use write::write;

const SIGNATURE: &[u8] = b"\xFFRenLib\xFF";
const VERSION: [u8; 2] = [3, 4];
const HEADER: usize = 20;
/// Over twice what the board has room for, even with a pass before each stone.
const MAX_PLIES: usize = 1000;
/// In a comment, between its title and its body.
const BODY: char = '\u{8}';

/// A sibling follows this node's subtree.
const SIBLING: u8 = 0x80;
const LEAF: u8 = 0x40;
const OLD_COMMENT: u8 = 0x20;
const MARK: u8 = 0x10;
const COMMENT: u8 = 0x08;
const START: u8 = 0x04;
/// The node only carries a label.
const NO_MOVE: u8 = 0x02;
/// Two more bytes of flags follow, and the second may have [`LABEL`].
const EXTENDED: u8 = 0x01;
const LABEL: u8 = 0x01;
