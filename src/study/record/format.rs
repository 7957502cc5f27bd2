//! Tells a file's format from its start.

use anyhow::{Result, bail};

use super::{link, log, numbered, pos, psq, rec, rif, sav, sgf, span::Excerpt};

/// The formats that are text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextFormat {
    /// A proof, or a saved game of the family.
    Json,
    Link,
    Log,
    Numbered,
    Pos,
    Psq,
    Rec,
    Rif,
    Sav,
    Sgf,
}

impl TextFormat {
    pub fn of(start: &str) -> Option<Self> {
        let mut lines = Excerpt::whole(start).lines();
        let first = lines.find(|line| !line.starts_with('#'));
        let Some(first) = first else {
            return Some(Self::Pos);
        };
        // From the surest sign to the least sure.
        let signs = [
            (Self::Json, first.starts_with('{')),
            (Self::Psq, psq::is_header(first)),
            (Self::Log, log::is_entry(first)),
            (Self::Rif, rif::is_database(start)),
            (Self::Sgf, sgf::is_sgf(start)),
            (Self::Numbered, numbered::starts_game(first)),
            (Self::Link, link::is_link(first)),
            (Self::Sav, sav::is_sav(start)),
            (Self::Rec, rec::is_rec(start)),
            (Self::Pos, pos::starts_with_move(first)),
        ];
        let found = signs.into_iter().find(|&(_, is_there)| is_there);
        found.map(|(format, _)| format)
    }
}

/// Says what is known of a file in none of the formats. Here alone its name is a clue.
pub fn refuse<T>(start: &str, file_name: &str) -> Result<T> {
    let is_binary =
        start.contains(|c: char| c.is_control() && !c.is_whitespace() || c == '\u{FFFD}');
    let name = file_name.to_lowercase();
    if name.ends_with(".bdt") || name.ends_with(".pos") && is_binary {
        bail!(
            "unknown format: if it is RenLib's binary .pos or .bdt, which does not say which way \
             up its board is, open it in RenLib and save it as .lib"
        );
    }
    bail!(
        "unknown format: it is not SGF, .psq, pos text, RenLib's .lib, a RIF database, a numbered \
         list, a link, .sav, .rec, a proof or the engine's log"
    )
}
