//! Files that the page opens and saves. They come and go as bytes, and no path is ever used.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{position::Standing, study::Study};
use crate::{
    games::family,
    proof::Proof,
    rules::Rows,
    study::record::{
        Collection, Contents, Filter, Format, Reading, Record, SavedGame, Shared, Summary, Tree,
        Writer, rule_assumption,
    },
    support::{stop::Stop, text},
};

/// So many of a file's games are offered at once. A player's name finds the others.
const MOST_LISTED: usize = 200;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "holds", rename_all = "lowercase")]
pub enum Opened {
    One {
        study: Box<Study>,
        /// Something that may not have been read as it was meant.
        doubt: Option<String>,
        /// Whether some text was not in the encoding that it was read in.
        is_garbled: bool,
    },
    Several {
        games: usize,
        listed: Vec<ListedGame>,
    },
    /// Only its position, since it is not verified yet. Its lines are game 1.
    Proof { study: Box<Study> },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedGame {
    index: usize,
    /// Its players, event, date and length, or why it cannot be read.
    text: String,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum SaveFormat {
    Sgf,
    Lib,
    Psq,
    Pos,
    /// For the games of the family, which no other can hold.
    Json,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved {
    base64: String,
    /// What the format has no place for, or nothing.
    losses: String,
}

pub fn read(name: &str, bytes: &[u8], encoding: Option<&str>) -> Result<Contents> {
    let reading = Reading {
        encoding: encoding.map(text::encoding).transpose()?,
        ..Reading::default()
    };
    Contents::read(bytes, name, reading)
}

pub fn open_proof(bytes: &[u8]) -> Result<Opened> {
    let tree = Tree::of(&Record::of_proof(&Proof::from_bytes(bytes)?)?)?;
    let study = Box::new(Study::of_tree(&tree)?);
    Ok(Opened::Proof { study })
}

pub fn open(
    contents: Contents,
    index: Option<usize>,
    player: Option<&str>,
    stop: &Stop,
) -> Result<Opened> {
    let (study, doubt, is_garbled) = match contents {
        Contents::Games(games) if games.games() > 1 && index.is_none() => {
            return list(&games, player);
        }
        Contents::Games(games) => {
            let tree = games.game_until(index.unwrap_or(1), stop)?;
            let assumed = tree.is_rule_assumed.then(|| rule_assumption(tree.rule));
            let doubt = games.doubt.or(tree.doubt.clone()).or(assumed);
            (Study::of_tree(&tree)?, doubt, tree.is_garbled())
        }
        Contents::Saved(saved) => {
            let mut game = family::start(&saved.game, &saved.flags)?;
            game.play_all(&saved.moves)?;
            (Study::of_game(&game), None, false)
        }
    };
    study.main_line().stand()?;
    Ok(Opened::One {
        study: Box::new(study),
        doubt,
        is_garbled,
    })
}

fn list(games: &Collection, player: Option<&str>) -> Result<Opened> {
    let filter = Filter {
        player: player.map(String::from),
        ..Filter::default()
    };
    let kept = (1..=games.games()).filter_map(|index| {
        let summary = |tree| filter.apply(&tree).map(|_| Summary::of(index, tree, None));
        Some((index, games.game(index).map(summary).transpose()?))
    });
    let listed = kept.map(|(index, summary)| {
        let text = match summary {
            Ok(it) => {
                let names = [it.black, it.white];
                let are_named = names.iter().any(|name| !name.is_empty());
                let names = names.join(" – ");
                let parts = are_named.then_some(names).into_iter();
                let parts = parts.chain([it.event, it.date, format!("{} moves", it.plies)]);
                let parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
                parts.join(", ")
            }
            Err(error) => format!("cannot be read: {error:#}"),
        };
        ListedGame { index, text }
    });
    Ok(Opened::Several {
        games: games.games(),
        listed: listed.take(MOST_LISTED).collect(),
    })
}

pub fn save(study: &Study, format: SaveFormat) -> Result<Saved> {
    let format = match format {
        SaveFormat::Sgf => Some(Format::Sgf),
        SaveFormat::Lib => Some(Format::Lib),
        SaveFormat::Psq => Some(Format::Psq),
        SaveFormat::Pos => Some(Format::Pos),
        SaveFormat::Json => None,
    };
    let (bytes, losses) = if study.game.is_gomoku() {
        let format = format.context("that format is for the other games")?;
        let written = Writer::one(&study.to_tree()?, format, Rows::Up)?;
        (written.bytes, written.losses.to_string())
    } else {
        ensure!(format.is_none(), "that format holds only gomoku");
        let saved = saved_game(&study.main_line().stand()?).to_json();
        let losses = (!study.is_bare()).then_some("variations and comments");
        (saved.into_bytes(), losses.unwrap_or_default().into())
    };
    Ok(Saved {
        base64: BASE64_STANDARD.encode(bytes),
        losses,
    })
}

pub fn link(standing: &Standing) -> String {
    let shared = match standing.game.position.record() {
        Some(record) => Shared::Gomoku(record.clone()),
        None => Shared::Family(saved_game(standing)),
    };
    shared.fragment()
}

fn saved_game(Standing { game, .. }: &Standing) -> SavedGame {
    SavedGame::new(game.name, game.variant().clone(), game.moves().to_vec())
}
