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
    games::game::{Description, Ending, Playable},
    study::record::Variant,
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
    connect4: CONNECT4;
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
    /// Its name for people.
    pub title: &'static str,
    /// Its rules for a player, in a sentence or two and without its flags.
    pub summary: &'static str,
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
            title,
            summary,
            flags,
            example,
            rules,
            ..
        } = *self;
        Description {
            name,
            title,
            summary,
            flags,
            example,
            rules,
        }
    }
}
