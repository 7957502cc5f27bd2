//! Games on their way into a file.
//!
//! What a format has no place for is left out and counted among the [`Losses`], unless that would
//! change the game. Then the game is refused.

use anyhow::{Result, ensure};
use encoding_rs::Encoding;

use super::{Format, Given, Loss, Losses, Note, Record, Tree, link, pos, psq, renlib, sgf};
use crate::{
    rules::{Move, Rows, Rule, Size},
    support::text::{self, Undecodable},
};

const SET_UP: &str = "only SGF can hold a position that was set up rather than played";

pub struct Writer {
    format: Format,
    /// For the formats that hold names.
    rows: Rows,
    text: String,
    /// The lines of play in `text`.
    lines: usize,
    /// The rule and the board of the last game in `text`.
    last: (Rule, Size),
    /// A library is one tree, so its games are merged here.
    library: Tree,
    losses: Losses,
}

pub struct Written {
    pub bytes: Vec<u8>,
    pub losses: Losses,
}

impl Writer {
    pub fn new(format: Format, rows: Rows) -> Self {
        Self {
            format,
            rows,
            text: String::new(),
            lines: 0,
            last: (Rule::Freestyle, Size::STANDARD),
            library: Tree::new(Given::default()),
            losses: Losses::default(),
        }
    }

    /// A file of one game.
    pub fn one(tree: &Tree, format: Format, rows: Rows) -> Result<Written> {
        let mut writer = Self::new(format, rows);
        writer.add(tree)?;
        writer.finish(None)
    }

    /// A game that is refused leaves the others as they were.
    pub fn add(&mut self, tree: &Tree) -> Result<()> {
        check_decoded(tree, self.format)?;
        let text = match self.format {
            Format::Sgf => sgf::write(tree)?,
            Format::Psq => psq::write(
                &self.stones_only(tree, "a .psq")?,
                &tree.details.opening_rule,
                0,
            ),
            Format::Link => link::write(&self.stones_only(tree, "a link")?)?,
            Format::Pos => pos::write(&played(tree, self.rows)?, self.last),
            Format::Lib => {
                played(tree, self.rows)?;
                let is_whole = renlib::merge(&mut self.library, tree)?;
                self.losses.add_if(Loss::IrregularVariations, !is_whole);
                String::new()
            }
        };
        self.text = match std::mem::take(&mut self.text) {
            before if before.is_empty() => text,
            before => before + &text,
        };
        self.lines += if self.format == Format::Sgf {
            tree.lines()
        } else {
            1
        };
        self.last = (tree.rule, tree.size);
        self.losses.add_of(tree, self.format);
        Ok(())
    }

    /// How many lines of play the file has.
    pub fn lines(&self) -> usize {
        match self.format {
            Format::Lib => self.library.lines(),
            _ => self.lines,
        }
    }

    /// All is UTF-8, except that a library, which cannot say, may be given another encoding.
    pub fn finish(self, encoding: Option<&'static Encoding>) -> Result<Written> {
        let bytes = if self.format == Format::Lib {
            renlib::write(&self.library, encoding)?
        } else {
            self.text.into_bytes()
        };
        Ok(Written {
            bytes,
            losses: self.losses,
        })
    }

    fn stones_only(&mut self, tree: &Tree, format: &str) -> Result<Record> {
        let mut record = played(tree, self.rows)?;
        if let Some(ply) = record.moves.iter().position(|&it| it == Move::Pass) {
            ensure!(
                record.moves[ply..].iter().all(|&it| it == Move::Pass),
                "move {} is a pass, which {format} cannot hold; SGF, .lib and pos text can",
                ply + 1
            );
            record.moves.truncate(ply);
            self.losses.add_if(Loss::Passes, true);
        }
        Ok(record)
    }
}

/// Refuses a game if any of the text that the format would hold of it is garbled.
fn check_decoded(tree: &Tree, format: Format) -> Result<(), Undecodable> {
    let details = &tree.details;
    match format {
        Format::Sgf if tree.is_garbled() => Err(Undecodable),
        Format::Lib => tree.all_notes().try_for_each(|note| match note {
            Note::Comment(text) | Note::Label(_, text) => text::check_decoded(text),
            _ => Ok(()),
        }),
        Format::Psq => text::check_decoded(&(details.names.concat() + &details.opening_rule)),
        Format::Sgf | Format::Pos | Format::Link => Ok(()),
    }
}

/// The main line, which must start on an empty board.
fn played(tree: &Tree, rows: Rows) -> Result<Record> {
    let record = tree.record(rows)?;
    let mut notes = tree.main_line().flat_map(|id| tree.notes(id));
    ensure!(
        !record.is_set_up() && !notes.any(|note| matches!(note, Note::Setup(..))),
        SET_UP
    );
    Ok(record)
}
