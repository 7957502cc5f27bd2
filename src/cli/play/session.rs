//! The commands that a person types during any game.

use std::{fmt::Display, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};

use crate::{
    engine::{FULL_STRENGTH, Options},
    render::sheet::Sheet,
    rules::Colour,
    search::{Clock, Limits},
    stop::Stop,
};

/// A game between a person and the engine. Whatever is refused changes nothing.
pub trait Game: Send {
    fn title(&self) -> String;
    /// How a move is written.
    fn example(&self) -> &str;
    fn moves(&self) -> Vec<String>;
    /// The person's colour, once it is settled.
    fn human(&self) -> Option<Colour>;
    fn sheet(&self, hint: Option<&str>) -> Sheet;
    fn options(&mut self) -> &mut Options;
    fn is_over(&self) -> bool;
    fn is_engine_s_turn(&self) -> bool;
    /// What the person is to do, or how the game has ended.
    fn prompt(&self) -> String;
    /// Lets the engine do one thing, and says what: "plays h8".
    fn engine_acts(&mut self, limits: &Limits) -> Result<String>;
    /// Starts again, in a way that can be undone.
    fn restart(&mut self);
    /// Carries out the person's move, given in lower case, and says what it was.
    fn act(&mut self, action: &str) -> Result<String>;
    fn undo(&mut self) -> Result<()>;
    /// The best move, and what it comes to.
    fn hint(&mut self, limits: &Limits) -> Result<(String, String)>;
    /// Returns any flags that resuming the file needs.
    fn save(&self, path: &Path) -> Result<String>;
}

/// The prompt at the end of a game.
pub fn result(winner: Option<Colour>, human: Colour, reason: impl Display) -> String {
    let result = winner.map_or("A draw", |winner| {
        if winner == human {
            "You win"
        } else {
            "The engine wins"
        }
    });
    format!("{result}: {reason}.")
}

pub struct Session {
    pub game: Box<dyn Game>,
    /// What has just happened.
    pub message: String,
    hint: Option<String>,
    time: Duration,
}

impl Session {
    pub fn new(game: Box<dyn Game>, time: Duration) -> Self {
        let mut session = Self {
            game,
            message: String::new(),
            hint: None,
            time,
        };
        session.message = session.help();
        session
    }

    pub fn help(&self) -> String {
        format!(
            "Type a move such as {}, or hint, undo, save FILE, level 0-100, new or quit.",
            self.game.example()
        )
    }

    pub fn title(&mut self) -> String {
        format!(
            "Ainthu, {}, level {}",
            self.game.title(),
            self.game.options().strength
        )
    }

    pub fn sheet(&self) -> Sheet {
        self.game.sheet(self.hint.as_deref())
    }

    pub fn prompt(&self) -> String {
        if self.game.is_engine_s_turn() {
            "The engine is thinking...".into()
        } else {
            self.game.prompt()
        }
    }

    fn limits(&self, stop: &Stop) -> Limits {
        Limits {
            clock: Clock::per_move(self.time),
            stop: stop.clone(),
            ..Limits::default()
        }
    }

    /// Lets the engine act until it is the person's turn.
    pub fn let_engine_play(&mut self, stop: &Stop) -> Result<()> {
        let mut deeds = Vec::new();
        while self.game.is_engine_s_turn() {
            deeds.push(self.game.engine_acts(&self.limits(stop))?);
        }
        if !deeds.is_empty() {
            self.message = format!("The engine {}.", deeds.join(" and "));
        }
        Ok(())
    }

    /// Carries out a typed command, or says why not. Returns false for quit.
    pub fn obey(&mut self, line: &str, stop: &Stop) -> bool {
        let (word, rest) = line
            .trim()
            .split_once(' ')
            .map_or((line.trim(), ""), |(word, rest)| (word, rest.trim()));
        self.hint = None;
        let done = match word.to_lowercase().as_str() {
            "quit" | "exit" | "q" => return false,
            "help" => Ok(self.help()),
            "hint" | "?" => self.give_hint(stop),
            "undo" | "u" => self.game.undo().map(|()| "Taken back.".into()),
            "save" => self.save(rest),
            "level" => self.set_level(rest),
            "new" => {
                let seed = &mut self.game.options().seed;
                *seed = seed.wrapping_add(1);
                self.game.restart();
                Ok("A new game. Undo brings the last one back.".into())
            }
            _ => self
                .check_ongoing()
                .and_then(|()| self.game.act(&line.trim().to_lowercase())),
        };
        self.message = done.unwrap_or_else(|error| format!("No: {error:#}."));
        true
    }

    fn check_ongoing(&self) -> Result<()> {
        ensure!(
            !self.game.is_over(),
            "the game is over; type undo, new, save or quit"
        );
        Ok(())
    }

    fn give_hint(&mut self, stop: &Stop) -> Result<String> {
        self.check_ongoing()?;
        let strength = std::mem::replace(&mut self.game.options().strength, FULL_STRENGTH);
        let found = self.game.hint(&Limits {
            analysis: true,
            ..self.limits(stop)
        });
        self.game.options().strength = strength;
        let (best, outlook) = found?;
        Ok(format!("Try {}: {outlook}.", self.hint.insert(best)))
    }

    fn save(&mut self, name: &str) -> Result<String> {
        ensure!(
            !name.is_empty(),
            "name a file, such as game.sgf for gomoku, or game.json for the other games"
        );
        let flags = self.game.save(Path::new(name))?;
        let name = shlex::try_quote(name).unwrap_or_default();
        Ok(format!(
            "Saved. Resume with: ainthu play {name} --strength {}{flags}",
            self.game.options().strength
        ))
    }

    fn set_level(&mut self, level: &str) -> Result<String> {
        self.game.options().strength = level
            .parse()
            .ok()
            .filter(|&level| level <= FULL_STRENGTH)
            .context("the levels are 0 to 100")?;
        Ok(format!("The level is now {level}."))
    }
}
