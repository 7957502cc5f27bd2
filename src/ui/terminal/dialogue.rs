//! The commands that a person types during any game.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use super::human_game::HumanGame;
use crate::{
    engine::FULL_STRENGTH,
    games::catalogue::rules_in_sentences,
    rules::{Point, Rows, opening::OpeningRule},
    search::Limits,
    study::{
        record::{Format, Loss},
        render::{Diagram, Symbol},
    },
    support::{
        files, overwrite,
        overwrite::{Outputs, Product},
        stop::Stop,
    },
};

pub struct Dialogue {
    pub turns: HumanGame,
    /// What has just happened.
    pub message: String,
    /// The files that hold nothing but this game as it was, which `save` may replace.
    pub own_files: Vec<PathBuf>,
    /// Whether `save` may replace any other.
    pub overwrite: bool,
    /// The opening rule that a saved game is to name.
    pub opening_rule: Option<OpeningRule>,
    /// Until the first command, and after `help`.
    shows_rules: bool,
    hint: Option<String>,
    time: Duration,
}

impl Dialogue {
    pub fn new(turns: HumanGame, time: Duration) -> Self {
        let mut dialogue = Self {
            turns,
            message: String::new(),
            own_files: Vec::new(),
            overwrite: false,
            opening_rule: None,
            shows_rules: true,
            hint: None,
            time,
        };
        dialogue.message = dialogue.help();
        dialogue
    }

    pub fn help(&self) -> String {
        format!(
            "Type a move such as {}, or hint, undo, redo, resign, save FILE, level N, new, \
             help or quit.",
            self.examples()
        )
    }

    /// The game's rules, while they are to be shown.
    pub fn rules(&self) -> Option<String> {
        self.shows_rules
            .then(|| rules_in_sentences(&self.turns.game).join(" "))
    }

    /// How moves are typed.
    pub fn examples(&self) -> String {
        let game = &self.turns.game;
        let pass = game.position.record().map_or("", |_| ", pass");
        format!("{}{pass}", game.example)
    }

    pub fn title(&self) -> String {
        format!(
            "Ainthu, {}, level {}",
            self.turns.game.title(),
            self.turns.options.strength
        )
    }

    pub fn diagram(&self) -> Diagram {
        let mut diagram = self.turns.game.position.diagram(self.hint.as_deref());
        let offers: Vec<String> = self.turns.offers().iter().map(Point::to_string).collect();
        let squares = diagram.squares.iter_mut();
        for square in squares.filter(|square| offers.contains(&square.name)) {
            square.symbol = Symbol::Hint;
        }
        diagram.with_grid_if_small()
    }

    pub fn prompt(&self) -> String {
        if self.turns.is_engine_s_turn() {
            "The engine is thinking...".into()
        } else {
            self.turns.prompt()
        }
    }

    fn limits(&self, stop: &Stop) -> Limits {
        Limits::default()
            .with_time(self.time)
            .with_stop(stop.clone())
    }

    /// Lets the engine act until it is the person's turn.
    pub fn let_engine_play(&mut self, stop: &Stop) -> Result<()> {
        let mut deeds = Vec::new();
        while self.turns.is_engine_s_turn() {
            deeds.push(self.turns.engine_acts(&self.limits(stop))?);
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
        let word = word.to_lowercase();
        (self.hint, self.shows_rules) = (None, word == "help");
        let done = match word.as_str() {
            "quit" | "exit" | "q" => return false,
            "help" => Ok(self.help()),
            "hint" | "?" => self.give_hint(stop),
            "undo" | "u" => self.turns.undo().map(|()| "Taken back.".into()),
            "redo" => self.turns.redo().map(|()| "Put back.".into()),
            "resign" => (self.check_ongoing().and_then(|()| self.turns.resign()))
                .map(|()| "Type new for another game, or undo to play on.".into()),
            "save" => self.save(rest),
            "level" => self.set_level(rest),
            "new" => {
                self.turns.restart();
                Ok("A new game. Undo brings the last one back.".into())
            }
            _ => self
                .check_ongoing()
                .and_then(|()| self.turns.act(&line.trim().to_lowercase())),
        };
        self.message = done.unwrap_or_else(|error| format!("No: {error:#}."));
        true
    }

    fn check_ongoing(&self) -> Result<()> {
        ensure!(
            !self.turns.is_over(),
            "the game is over; type undo, new, save or quit"
        );
        Ok(())
    }

    fn give_hint(&mut self, stop: &Stop) -> Result<String> {
        self.check_ongoing()?;
        let (best, outlook) = self.turns.hint(&self.limits(stop).for_analysis())?;
        Ok(format!("Try {}: {outlook}.", self.hint.insert(best)))
    }

    fn save(&mut self, name: &str) -> Result<String> {
        ensure!(
            !name.is_empty(),
            "name a file, such as game.sgf for gomoku, or game.json for the other games"
        );
        let path = Path::new(name);
        let game = &self.turns.game;
        ensure!(
            !files::is_standard_stream(path),
            "name a file, since stdout has the game"
        );
        let is_own = self
            .own_files
            .iter()
            .any(|own| overwrite::is_same_file(path, own));
        Outputs::new(self.overwrite || is_own).claim(Some(path), Product::Work)?;
        // Only these have a place for it, and the other formats need not say so at every save.
        let has_place = matches!(Format::of(path), Ok(Format::Sgf | Format::Psq));
        let losses = game.save(path, self.opening_rule.filter(|_| has_place))?;
        self.own_files.push(path.into());
        let mut flags = self.turns.resuming_flags();
        if let Some(record) = game.position.record() {
            if record.rows != Rows::default() {
                flags += &format!(" --rows {}", record.rows);
            }
            if losses.contains(Loss::Rule) {
                flags += &format!(" --rule {}", record.rule);
            }
        }
        let without = if losses.is_empty() {
            String::new()
        } else {
            format!(", without {losses}")
        };
        let name = shlex::try_quote(name).unwrap_or_default();
        Ok(format!(
            "Saved{without}. Resume with: ainthu play {name} --strength {}{flags}",
            self.turns.options.strength
        ))
    }

    fn set_level(&mut self, level: &str) -> Result<String> {
        self.turns.options.strength = level
            .parse()
            .ok()
            .filter(|&level| level <= FULL_STRENGTH)
            .context("the levels are 0 to 100")?;
        Ok(format!("The level is now {level}."))
    }
}
