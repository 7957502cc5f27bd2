//! A file's games. Opening it finds where each lies, and a game is read only when it is asked for.

use anyhow::{Result, ensure};

use super::{
    Given, Reading, Record, Tree,
    format::TextFormat,
    link, log, numbered, pos, proof, psq, rec, renlib, rif, sav, sgf,
    span::{self, Excerpt, Span},
};
use crate::{rules::Rows, support::stop::Stop};

/// Reads the game at a place in the file, from 0.
type ReadGame = Box<dyn Fn(usize, &Stop) -> Result<Tree> + Send + Sync>;

pub struct Collection {
    /// Which way the rows run, as the user said.
    pub rows: Rows,
    /// Something in the file that may not have been read as it was meant.
    pub doubt: Option<String>,
    /// Whether it is RenLib's, in which some labels are verdicts.
    pub is_library: bool,
    /// Whether its lines were played, and are not a library's or a book's.
    pub has_games: bool,
    games: usize,
    read_game: ReadGame,
}

impl Collection {
    pub(super) fn library(bytes: Vec<u8>, reading: Reading) -> Self {
        Self {
            rows: reading.rows,
            doubt: None,
            is_library: true,
            has_games: false,
            games: 1,
            read_game: Box::new(move |_, _| renlib::read(&bytes, reading)),
        }
    }

    pub(super) fn index(
        text: String,
        format: TextFormat,
        file_name: &str,
        reading: Reading,
    ) -> Result<Self> {
        let given = reading.given;
        let name = file_name.to_string();
        let rows = reading.rows;
        let mut doubt = None;
        let mut has_games = true;
        let (games, read_game): (usize, ReadGame) = match format {
            TextFormat::Sgf => each(sgf::split(&text)?, text, move |_, game| {
                sgf::read(game, given)
            }),
            TextFormat::Psq => each(
                span::split(&text, psq::splitter())?,
                text,
                move |_, game| psq::read(game, &name, given, rows),
            ),
            TextFormat::Numbered => {
                let games = span::split(&text, numbered::splitter())?;
                each(games, text, move |_, game| {
                    numbered::read(game, given, rows)
                })
            }
            TextFormat::Link => {
                let games = span::split(&text, |line| !line.starts_with('#'))?;
                each(games, text, move |_, game| link::read(game, given, rows))
            }
            TextFormat::Pos => {
                let index = pos::index(&text, given)?;
                doubt = index.doubt;
                has_games = !index.is_study;
                each(index.games, text, move |at, game| {
                    pos::read(game, index.stated[at], rows)
                })
            }
            TextFormat::Rif => {
                let (games, tables) = rif::index(&text)?;
                each(games, text, move |_, game| tables.read(game, given, rows))
            }
            TextFormat::Log => from_log(&text, given, rows)?,
            TextFormat::Sav => (1, Box::new(move |_, _| sav::read(&text, given))),
            TextFormat::Rec => (1, Box::new(move |_, _| rec::read(&text, &name, given))),
            TextFormat::Json => (
                1,
                Box::new(move |_, stop| proof::read(&text, given, rows, stop)),
            ),
        };
        ensure!(games > 0, "there is no game in it");
        Ok(Self {
            rows,
            doubt,
            is_library: false,
            has_games,
            games,
            read_game,
        })
    }

    /// How many games it holds: at least one.
    pub fn games(&self) -> usize {
        self.games
    }

    /// The game with this number, from 1. A fault in it does not spoil the others.
    pub fn game(&self, number: usize) -> Result<Tree> {
        self.game_until(number, &Stop::default())
    }

    /// The same, where `stop` can cut short the verifying of a proof.
    pub fn game_until(&self, number: usize, stop: &Stop) -> Result<Tree> {
        ensure!(
            (1..=self.games).contains(&number),
            "it holds {} games, so there is no game {number}",
            self.games
        );
        (self.read_game)(number - 1, stop)
    }
}

fn each(
    games: Vec<Span>,
    text: String,
    read: impl Fn(usize, Excerpt) -> Result<Tree> + Send + Sync + 'static,
) -> (usize, ReadGame) {
    let count = games.len();
    let read = move |at, _: &Stop| read(at, Excerpt::new(&text, &games[at]));
    (count, Box::new(read))
}

/// A log's games are spread over its lines, so they are all gathered at once.
fn from_log(text: &str, given: Given, rows: Rows) -> Result<(usize, ReadGame)> {
    let games = log::read(text, given)?;
    let count = games.len();
    let read = move |at: usize, _: &Stop| match &games[at] {
        Ok(record) => Tree::of(&Record {
            rows,
            ..record.clone()
        }),
        Err(error) => anyhow::bail!("{error:#}"),
    };
    Ok((count, Box::new(read)))
}
