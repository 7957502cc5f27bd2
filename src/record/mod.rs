//! Game records: Piskvork's `.psq`, SGF, pos text, and the engine's own log, and the saved games
//! of the family.
//!
//! A file's format is told from its content, never from its name.

mod log;
mod pos;
mod psq;
mod saved;
mod sgf;
#[cfg(test)]
mod tests;
mod variant;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
pub use pos::line as pos_line;
pub use saved::SavedGame;
pub use variant::Variant;

use crate::{
    rules::{Board, Colour, Content, Point, Rule, Size},
    support::files,
};

pub const MAX_BYTES: u64 = 32 << 20;
const MAX_GAMES: usize = 100_000;

/// What the user said on the command line, which overrules the file.
#[derive(Clone, Copy, Default)]
pub struct Given {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub rule: Rule,
    pub size: Size,
    /// Stones that stand before the first move, by colour.
    pub setup: [Vec<Point>; 2],
    /// Who makes the first move.
    pub first: Colour,
    pub moves: Vec<Point>,
    /// Milliseconds for each move, as far as they are known.
    pub times: Vec<u64>,
    /// By colour in SGF. A `.psq` keeps them in its own order.
    pub names: [String; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Psq,
    Sgf,
    Pos,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "psq" => Ok(Self::Psq),
            "sgf" => Ok(Self::Sgf),
            "pos" | "txt" => Ok(Self::Pos),
            _ => bail!("{} must end in .psq, .sgf, .pos or .txt", path.display()),
        }
    }
}

impl Record {
    pub fn new(given: Given) -> Self {
        let (rule, size) = (
            given.rule.unwrap_or_default(),
            given.size.unwrap_or(Size::STANDARD),
        );
        Self {
            rule,
            size,
            setup: Default::default(),
            first: Colour::Black,
            moves: Vec::new(),
            times: Vec::new(),
            names: Default::default(),
        }
    }

    /// Whose turn it is when only the stones are given: black's, unless it has more.
    pub fn due_after(setup: &[Vec<Point>; 2]) -> Colour {
        Colour::BOTH[usize::from(setup[0].len() > setup[1].len())]
    }

    /// The board before the first move.
    pub fn start(&self) -> Result<Board> {
        let mut board = Board::new(self.size, self.rule);
        for (colour, stones) in Colour::BOTH.into_iter().zip(&self.setup) {
            for &point in stones {
                ensure!(
                    !matches!(board.at(point), Content::Stone(_)),
                    "{point} is given twice"
                );
                board.place(point, Content::Stone(colour))?;
            }
        }
        board.set_to_move(self.first);
        Ok(board)
    }

    /// The board after the last move.
    pub fn replay(&self) -> Result<Board> {
        let mut board = self.start()?;
        let mut outcome = board.outcome();
        for (number, &point) in (1..).zip(&self.moves) {
            if let Some(outcome) = outcome {
                bail!(
                    "move {number}: {point} comes after the end of this {} game: {outcome}",
                    self.rule
                );
            }
            outcome = board
                .play(point)
                .with_context(|| format!("move {number}"))?;
        }
        Ok(board)
    }

    pub fn write(&self, format: Format) -> Result<String> {
        let is_plain = self.first == Colour::Black && self.setup.iter().all(Vec::is_empty);
        ensure!(
            is_plain || format == Format::Sgf,
            "only SGF can hold a position that was set up rather than played"
        );
        match format {
            Format::Psq => Ok(psq::write(self, 0)),
            Format::Sgf => sgf::write(self),
            Format::Pos => Ok(pos::write(self)),
        }
    }

    /// As a `.psq` that ends with Piskvork's code for how the game did.
    pub fn psq_with_status(&self, status: i32) -> String {
        psq::write(self, status)
    }

    pub fn save(&self, path: &Path, format: Format) -> Result<()> {
        files::write_atomically(path, self.write(format)?.as_bytes())
    }
}

/// The rule that some text names, such as a league's or a file's name.
fn rule_named_in(text: &str) -> Option<Rule> {
    let text = text.to_lowercase();
    Rule::ALL
        .into_iter()
        .rev()
        .find(|rule| text.contains(rule.name()))
}

/// One game of a file.
pub struct Picked {
    pub record: Record,
    /// How many the file holds.
    pub games: usize,
}

/// The game at `index`, counted from 1, in the text of the file at `path`.
pub fn pick(text: &str, path: &Path, index: usize, given: Given) -> Result<Picked> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut records = parse(text, &name, given)?;
    let games = records.len();
    ensure!(
        (1..=games).contains(&index),
        "it holds {games} games, so there is no game {index}"
    );
    Ok(Picked {
        record: records.swap_remove(index - 1)?,
        games,
    })
}

/// Every game in the text. A fault within one game spoils that game alone where the format allows
/// it.
fn parse(text: &str, file_name: &str, given: Given) -> Result<Vec<Result<Record>>> {
    let lines = || {
        (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty())
    };
    let games = match lines().next() {
        None => bail!("it is empty"),
        Some((_, first)) if psq::is_header(first) => psq::read(lines(), file_name, given),
        Some((_, first)) if log::is_entry(first) => log::read(lines(), given),
        Some(_) if sgf::is_sgf(text) => sgf::read(text, given)?,
        Some(_) => pos::read(lines(), given),
    };
    ensure!(!games.is_empty(), "there is no game in it");
    ensure!(
        games.len() <= MAX_GAMES,
        "it holds more than {MAX_GAMES} games"
    );
    Ok(games)
}
