//! A game of the family with the moves that led to it, and the file that keeps them.
//!
//! ```json
//! {"format":"ainthu-game","version":1,"game":"mnk","flags":{"size":"4x3","row":3},"moves":["b2","c2"]}
//! ```

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Contest, Flags, games, parts::quote};
use crate::{render::sheet::Sheet, rules::Colour, support::files};

const FORMAT: &str = "ainthu-game";
const VERSION: u64 = 1;

pub struct Record {
    pub name: &'static str,
    pub example: &'static str,
    pub flags: Flags,
    pub moves: Vec<String>,
    pub contest: Box<dyn Contest>,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    format: String,
    version: u64,
    pub game: String,
    #[serde(default)]
    pub flags: Flags,
    pub moves: Vec<String>,
}

impl Saved {
    /// The game in this text, if it is in our format and not one of gomoku's.
    pub fn read(text: &str) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        if !text.trim_start().starts_with('{') {
            return Ok(None);
        }
        let text = text.to_lowercase();
        let Label { format, version } =
            serde_json::from_str(&text).context("it is not a saved game")?;
        ensure!(format == FORMAT, "it is not a saved game");
        ensure!(
            version == VERSION,
            "its format is version {version}, and this program reads version {VERSION}"
        );
        Ok(Some(serde_json::from_str(&text)?))
    }
}

impl Record {
    /// A game at its start.
    pub fn new(name: &str, flags: &Flags) -> Result<Self> {
        let entry = games::ALL
            .iter()
            .find(|entry| entry.name.eq_ignore_ascii_case(name));
        let entry = entry.with_context(|| {
            format!(
                "there is no game named {}: `ainthu games` lists them",
                quote(name)
            )
        })?;
        flags.check(entry.name, entry.flags)?;
        Ok(Self {
            name: entry.name,
            example: entry.example,
            flags: flags.clone(),
            moves: Vec::new(),
            contest: (entry.start)(flags)?,
        })
    }

    pub fn play(&mut self, text: &str) -> Result<()> {
        if let Some(outcome) = self.contest.outcome() {
            bail!(
                "{} comes after the end of the game: {}",
                quote(text),
                outcome.reason
            );
        }
        self.moves.push(self.contest.play(&text.to_lowercase())?);
        Ok(())
    }

    pub fn play_all<'a>(&mut self, moves: impl IntoIterator<Item = &'a str>) -> Result<()> {
        moves.into_iter().try_for_each(|text| {
            self.play(text)
                .with_context(|| format!("move {}", self.moves.len() + 1))
        })
    }

    /// Takes back every move after the first `moves`.
    pub fn truncate(&mut self, moves: usize) {
        self.moves.drain(moves..).for_each(|_| self.contest.undo());
    }

    pub fn check_ongoing(&self) -> Result<()> {
        self.contest.outcome().map_or(Ok(()), |outcome| {
            bail!("the game is over: {}", outcome.reason)
        })
    }

    /// The game's name and flags, as they would be typed.
    pub fn title(&self) -> String {
        let flag = |(name, value): (_, Option<String>)| {
            format!(
                " --{name}{}",
                value.map(|value| format!(" {value}")).unwrap_or_default()
            )
        };
        self.name.to_string() + &self.flags.given().map(flag).collect::<String>()
    }

    /// A player as people are told of it.
    pub fn player(&self, player: Colour) -> String {
        let mark = if self.contest.has_own_marks() {
            [" (X)", " (O)"][player.index()]
        } else {
            ""
        };
        format!("{}{mark}", player.seat())
    }

    /// The board and the score.
    pub fn picture(&self, hint: Option<&str>) -> Sheet {
        let caption = self
            .contest
            .points()
            .map(|[x, o]| format!("Points: X {x}, O {o}"));
        Sheet {
            caption,
            ..self.contest.sheet(hint)
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let is_gomoku_s = path.extension().is_some_and(|ending| {
            ["sgf", "psq"]
                .iter()
                .any(|other| ending.eq_ignore_ascii_case(other))
        });
        ensure!(
            !is_gomoku_s,
            "that format holds only gomoku; name a file like game.json"
        );
        let saved = Saved {
            format: FORMAT.into(),
            version: VERSION,
            game: self.name.into(),
            flags: self.flags.clone(),
            moves: self.moves.clone(),
        };
        files::write_atomically(path, (serde_json::to_string(&saved)? + "\n").as_bytes())
    }
}
