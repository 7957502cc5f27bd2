//! The many games that a page has brought, to explore, review or mine.
//!
//! They are too large to come with each request, so the back end keeps them under a name that the
//! page gives. It may drop them at any time. The page still has the files, and then sends them again.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    errors::in_words,
    files,
    position::{GameChoice, Position},
    study::Study,
};
use crate::{
    rules::{Colour, Rows},
    study::{
        explorer::{self, Explored, ExploredGame},
        record::{Collection, Contents, Details, Fate, Filter, Winner, rule_assumption},
    },
    support::{stop::Stop, text::Undecodable},
};

const MOST_SHELVES: usize = 2;
/// They take some 700 bytes each, with their text.
const MOST_GAMES: usize = 1_000_000;
/// So many of a position's games are listed, the latest first.
const MOST_LISTED: usize = 500;
const MOST_DOUBTS: usize = 10;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SentFile {
    name: String,
    base64: String,
}

/// A [`Filter`] as the page's fields have it. An empty text keeps every game.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FilterFields {
    player: String,
    colour: Option<Colour>,
    result: Option<Fate>,
    since: String,
    until: String,
}

/// What a shelf holds so far.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Shelved {
    games: usize,
    left_out: usize,
    /// Each board size with its usual rule, the commonest first.
    boards: Vec<GameChoice>,
    /// Why games were left out, and what may not have been read as it was meant.
    doubts: Vec<String>,
    is_garbled: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exploration {
    explored: Explored<()>,
    latest: Vec<ShelvedGame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShelvedGame {
    number: usize,
    /// Its file's name, and its number there unless it is alone.
    place: String,
    details: Details,
    winner: Option<Winner>,
    /// By colour: whether that is the player whom the filter names.
    sides: [bool; 2],
}

struct Source {
    /// On the shelf, from 0.
    number: usize,
    file: usize,
    /// In the file, from 1.
    index: usize,
    details: Details,
}

#[derive(Default)]
pub struct Shelf {
    files: Vec<(String, Collection)>,
    games: Vec<ExploredGame<Source>>,
    left_out: usize,
    doubts: IndexSet<String>,
    is_garbled: bool,
    /// The last filter, with the games that it keeps. Every step of an exploration has the same.
    kept: Option<(Filter, Vec<usize>)>,
}

/// The one that was used last is last.
#[derive(Default)]
pub struct Shelves(Mutex<IndexMap<String, Shelf>>);

impl Shelves {
    /// Nothing if there is no such shelf, unless it `is_new`.
    pub fn with<T>(
        &self,
        name: &str,
        is_new: bool,
        work: impl FnOnce(&mut Shelf) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut shelves = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let old = shelves.shift_remove(name);
        let Some(shelf) = is_new.then(Shelf::default).or(old) else {
            return Ok(None);
        };
        if shelves.len() == MOST_SHELVES {
            shelves.shift_remove_index(0);
        }
        work(shelves.entry(name.into()).or_insert(shelf)).map(Some)
    }
}

impl Shelf {
    /// A file or a game that cannot be read is left out.
    pub fn add(&mut self, files: &[SentFile], encoding: Option<&str>) -> Result<Shelved> {
        self.kept = None;
        let read = |file: &SentFile| match files::read(
            &file.name,
            &BASE64_STANDARD.decode(&file.base64)?,
            encoding,
        )? {
            Contents::Games(games) => Ok(games),
            Contents::Saved(_) => anyhow::bail!("it is not five in a row"),
        };
        let collections: Vec<_> = files.par_iter().map(read).collect();
        for (file, games) in files.iter().zip(collections) {
            match games {
                Ok(games) => self.add_games(&file.name, games)?,
                Err(fault) => self.leave_out(&file.name, &fault),
            }
        }
        let boards = explorer::boards(&self.games).into_iter();
        Ok(Shelved {
            games: self.games.len(),
            left_out: self.left_out,
            boards: Vec::from_iter(boards.map(|(size, rule)| GameChoice::gomoku(rule, size))),
            doubts: self.doubts.iter().cloned().collect(),
            is_garbled: self.is_garbled,
        })
    }

    fn add_games(&mut self, name: &str, mut games: Collection) -> Result<()> {
        ensure!(
            self.games.len() + games.games() <= MOST_GAMES,
            "the page holds at most {MOST_GAMES} games; `ainthu explore` takes more"
        );
        let file = self.files.len();
        let read = |index| {
            let mut tree = games.game(index)?;
            let assumed = tree.is_rule_assumed.then(|| rule_assumption(tree.rule));
            let doubt = tree.doubt.take().or(assumed);
            let source = Source {
                number: 0,
                file,
                index,
                details: tree.details.clone(),
            };
            let game = ExploredGame::of(&tree, Rows::Up, source)?;
            anyhow::Ok((game, doubt, tree.is_garbled()))
        };
        let all: Vec<_> = (1..=games.games()).into_par_iter().map(read).collect();
        let mut first_doubt = games.doubt.take();
        for (index, game) in (1..).zip(all) {
            match game {
                Ok((mut game, doubt, is_garbled)) => {
                    game.source.number = self.games.len();
                    self.games.push(game);
                    self.is_garbled |= is_garbled;
                    first_doubt = first_doubt.or(doubt);
                }
                Err(fault) => self.leave_out(&place(name, &games, index), &fault),
            }
        }
        if let Some(doubt) = first_doubt {
            self.doubt(doubt);
        }
        self.files.push((name.into(), games));
        Ok(())
    }

    fn leave_out(&mut self, place: &str, fault: &anyhow::Error) {
        self.left_out += 1;
        self.is_garbled |= fault.is::<Undecodable>();
        self.doubt(format!("{place}: {}", in_words(fault)));
    }

    fn doubt(&mut self, doubt: String) {
        if self.doubts.len() < MOST_DOUBTS {
            self.doubts.insert(doubt);
        }
    }

    pub fn explore(&mut self, fields: &FilterFields, position: &Position) -> Result<Exploration> {
        let filter = fields.filter()?;
        let sides =
            |game: &ExploredGame<Source>| filter.sides(&game.source.details, || game.winner);
        if self.kept.as_ref().is_none_or(|kept| kept.0 != filter) {
            let kept = self.games.par_iter().filter(|it| sides(it).is_some());
            self.kept = Some((filter.clone(), kept.map(|it| it.source.number).collect()));
        }
        let kept = self.kept.iter().flat_map(|kept| &kept.1);
        let kept = kept.map(|&number| &self.games[number]);

        let standing = position.stand()?;
        let record = standing.record()?;
        let (explored, games) =
            explorer::explore(kept, record.size, &record.moves, |_| Vec::new())?;
        let listed = |game: &ExploredGame<Source>| {
            let (name, games) = &self.files[game.source.file];
            ShelvedGame {
                number: game.source.number,
                place: place(name, games, game.source.index),
                details: game.source.details.clone(),
                winner: game.winner,
                sides: sides(game).unwrap_or_default(),
            }
        };
        let latest = explorer::latest(&games, MOST_LISTED).map(listed).collect();
        Ok(Exploration { explored, latest })
    }

    pub fn take(&self, number: usize, stop: &Stop) -> Result<Study> {
        let source = &self
            .games
            .get(number)
            .context("there is no such game")?
            .source;
        Study::of_tree(&self.files[source.file].1.game_until(source.index, stop)?)
    }
}

fn place(name: &str, games: &Collection, index: usize) -> String {
    match games.games() {
        1 => name.into(),
        _ => format!("{name} #{index}"),
    }
}

impl FilterFields {
    fn filter(&self) -> Result<Filter> {
        fn given(text: &str) -> Option<&str> {
            Some(text.trim()).filter(|it| !it.is_empty())
        }
        let filter = Filter {
            player: given(&self.player).map(String::from),
            colour: self.colour,
            result: self.result,
            since: given(&self.since).map(str::parse).transpose()?,
            until: given(&self.until).map(str::parse).transpose()?,
            reaching: None,
        };
        ensure!(
            filter.says_whose_result(),
            "name a player or a colour, to say whose result it is"
        );
        Ok(filter)
    }
}
