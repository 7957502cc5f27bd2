//! Every game by name, and the opening of one from a file or from its moves.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{
    family,
    game::{Description, GOMOKU, Game},
    record::{self, Given, Picked, Record, SavedGame, Variant},
    rules::{Colour, Rule, parse_points},
    support::text,
};

pub fn descriptions() -> impl Iterator<Item = Description> {
    [GOMOKU].into_iter().chain(family::descriptions())
}

/// What names a position: a file, some moves, or a puzzle's stones.
pub struct Source {
    pub file: Option<PathBuf>,
    /// Which of the file's games, from 1.
    pub index: Option<usize>,
    /// Keep only so many moves.
    pub ply: Option<usize>,
    pub game: Option<String>,
    pub rule: Option<Rule>,
    pub variant: Variant,
    pub moves: Option<String>,
    /// A puzzle's stones, by colour.
    pub stones: [Option<String>; 2],
    pub to_move: Option<Colour>,
}

pub struct Opened {
    pub game: Game,
    /// How many games the source holds.
    pub games: usize,
}

impl Source {
    /// The game, checked move by move.
    pub fn open(&self) -> Result<Opened> {
        match &self.file {
            Some(path) => {
                let text = text::read_at_most(path, record::MAX_BYTES)?;
                self.open_text(Some(&text))
                    .map_err(|error| error.context(path.display().to_string()))
            }
            None => self.open_text(None),
        }
    }

    fn open_text(&self, text: Option<&str>) -> Result<Opened> {
        let saved = text.map(SavedGame::read).transpose()?.flatten();
        match (saved, self.game.as_deref()) {
            (Some(saved), asked) => {
                let agrees = asked.is_none_or(|game| game.eq_ignore_ascii_case(&saved.game))
                    && [&saved.flags, &Variant::default()].contains(&&self.variant);
                ensure!(
                    agrees,
                    "it names its own game and flags, so leave those out"
                );
                self.family(&saved.game, &saved.flags, saved.moves)
            }
            (None, Some(name)) if !name.eq_ignore_ascii_case(GOMOKU.name) => {
                ensure!(
                    text.is_none_or(|text| !text.trim().is_empty()),
                    "it is empty"
                );
                let moves = words(text.or(self.moves.as_deref()).unwrap_or_default());
                self.family(name, &self.variant, moves)
            }
            (None, _) => self.gomoku(text),
        }
    }

    fn family(&self, name: &str, variant: &Variant, mut moves: Vec<String>) -> Result<Opened> {
        let mut game = family::start(name, variant)?;
        ensure!(self.rule.is_none(), "{} takes no --rule", game.name);
        ensure!(
            self.stones == [None, None] && self.to_move.is_none(),
            "only gomoku has puzzles; give {} its --moves",
            game.name
        );
        ensure!(
            self.index.is_none_or(|index| index == 1),
            "it holds one game"
        );
        self.cut(&mut moves)?;
        game.play_all(&moves)?;
        Ok(Opened { game, games: 1 })
    }

    fn gomoku(&self, text: Option<&str>) -> Result<Opened> {
        self.variant.check(GOMOKU.name, GOMOKU.flags)?;
        let given = Given {
            rule: self.rule,
            size: self.variant.size.as_deref().map(str::parse).transpose()?,
        };
        let points = |text: &Option<String>| parse_points(text.as_deref().unwrap_or_default());
        let Picked { mut record, games } = match self.file.as_deref().zip(text) {
            Some((path, text)) => record::pick(text, path, self.index.unwrap_or(1), given)?,
            None => {
                let setup = [points(&self.stones[0])?, points(&self.stones[1])?];
                let first = self.to_move.unwrap_or(Record::due_after(&setup));
                let record = Record {
                    setup,
                    first,
                    moves: points(&self.moves)?,
                    ..Record::new(given)
                };
                Picked { record, games: 1 }
            }
        };
        self.cut(&mut record.moves)?;
        Ok(Opened {
            game: Game::gomoku(record)?,
            games,
        })
    }

    fn cut<T>(&self, moves: &mut Vec<T>) -> Result<()> {
        let ply = self.ply.unwrap_or(moves.len());
        ensure!(
            ply <= moves.len(),
            "--ply is {ply}, and the game has {} moves",
            moves.len()
        );
        moves.truncate(ply);
        Ok(())
    }
}

/// The words of a text, without its commas and its `#` comments.
fn words(text: &str) -> Vec<String> {
    text.lines()
        .flat_map(|line| line.split('#').next())
        .flat_map(|line| line.split(|c: char| c == ',' || c.is_whitespace()))
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}
