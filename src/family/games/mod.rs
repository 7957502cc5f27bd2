//! The list of games. `docs/games.md` shows how to add one.

use anyhow::Result;
#[cfg(test)]
pub use connect6::Connect6;

use super::{
    bounded::bounded,
    parts::*,
    rules::{Move, Rules, moves_at},
};
use crate::{
    game::{Description, Ending, Playable},
    record::Variant,
    support::text::quote,
};

/// Declares each file as a module, and lists the games in it.
macro_rules! register {
    ($($file:ident: $($entry:ident),+;)*) => {
        $(mod $file;)*
        pub const ALL: &[Listing] = &[$($($file::$entry,)+)*];
    };
}

register! {
    infinite: INFINITE;
    mnk: TICTACTOE, MNK;
    connect6: CONNECT6;
    cube: CUBE;
    falling: FALLING, FALLING8, LINETRIS;
    circular: CIRCULAR, CIRCULAR_LINETRIS;
    crazy: CRAZY;
    silverman: SILVERMAN, SILVERMAN_HARD;
    gobang: GOBANG;
}

pub struct Listing {
    pub name: &'static str,
    /// The flags that it takes. Any other is refused before `start` is called.
    pub flags: &'static [&'static str],
    /// How a move is written.
    pub example: &'static str,
    pub rules: &'static str,
    pub start: fn(&Variant) -> Result<Box<dyn Playable>>,
}

impl Listing {
    pub fn description(&self) -> Description {
        let Self {
            name,
            flags,
            example,
            rules,
            ..
        } = *self;
        Description {
            name,
            flags,
            example,
            rules,
        }
    }
}
