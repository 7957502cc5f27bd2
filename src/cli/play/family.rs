//! A game of the family between a person and the engine.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::session::{Game, result};
use crate::{
    engine::Options,
    family::{Record, commands::outlook},
    render::sheet::Sheet,
    rules::Colour,
    search::Limits,
};

pub struct Family {
    record: Record,
    human: Colour,
    options: Options,
    start: Vec<String>,
    /// The moves as they stood before each of the person's actions.
    earlier: Vec<Vec<String>>,
}

impl Family {
    pub fn new(record: Record, human: Option<Colour>, options: Options) -> Self {
        Self {
            human: human.unwrap_or(record.contest.mover()),
            start: record.moves.clone(),
            earlier: Vec::new(),
            record,
            options,
        }
    }

    fn go_to(&mut self, moves: &[String]) {
        let shared = self
            .record
            .moves
            .iter()
            .zip(moves)
            .take_while(|(own, other)| own == other)
            .count();
        self.record.truncate(shared);
        self.record
            .play_all(moves[shared..].iter().map(String::as_str))
            .expect("these moves have been played before");
    }
}

impl Game for Family {
    fn title(&self) -> String {
        self.record.title()
    }

    fn example(&self) -> &str {
        self.record.example
    }

    fn moves(&self) -> Vec<String> {
        self.record.moves.clone()
    }

    fn human(&self) -> Option<Colour> {
        Some(self.human)
    }

    fn sheet(&self, hint: Option<&str>) -> Sheet {
        self.record.picture(hint)
    }

    fn options(&mut self) -> &mut Options {
        &mut self.options
    }

    fn is_over(&self) -> bool {
        self.record.contest.outcome().is_some()
    }

    fn is_engine_s_turn(&self) -> bool {
        !self.is_over() && self.record.contest.mover() != self.human
    }

    fn prompt(&self) -> String {
        match self.record.contest.outcome() {
            Some(outcome) => result(outcome.winner, self.human, outcome.reason),
            None => format!("Your move, {}.", self.record.player(self.human)),
        }
    }

    fn engine_acts(&mut self, limits: &Limits) -> Result<String> {
        let analysis = self.record.contest.analyze(&self.options, limits)?;
        let best = &analysis.lines[0].line[0];
        self.record.play(best)?;
        Ok(format!("plays {best}"))
    }

    fn restart(&mut self) {
        self.earlier.push(self.moves());
        self.go_to(&self.start.clone());
    }

    /// Both stones of a Connect6 turn may be typed at once.
    fn act(&mut self, action: &str) -> Result<String> {
        let before = self.moves();
        ensure!(
            action.contains(|c| c != ' ' && c != ','),
            "type a move such as {}",
            self.example()
        );
        let played = action
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .try_for_each(|word| {
                ensure!(
                    self.record.contest.mover() == self.human,
                    "that is more than one turn"
                );
                self.record.play(word)
            });
        played.inspect_err(|_| self.record.truncate(before.len()))?;
        let message = format!("You play {}.", self.record.moves[before.len()..].join(" "));
        self.earlier.push(before);
        Ok(message)
    }

    fn undo(&mut self) -> Result<()> {
        // A resumed game has no earlier states, but it has its moves.
        let resumed = |game: &mut Self| {
            let all = game.moves();
            let kept = (0..all.len()).rfind(|&moves| {
                game.record.truncate(moves);
                game.record.contest.mover() == game.human
            });
            game.go_to(&all);
            kept.map(|moves| all[..moves].to_vec())
        };
        let moves = self
            .earlier
            .pop()
            .or_else(|| resumed(self))
            .context("there is nothing to undo")?;
        self.go_to(&moves);
        Ok(())
    }

    fn hint(&mut self, limits: &Limits) -> Result<(String, String)> {
        let analysis = self.record.contest.analyze(&self.options, limits)?;
        Ok((
            analysis.lines[0].line[0].clone(),
            format!("it {}", outlook(&analysis.lines[0])),
        ))
    }

    fn save(&self, path: &Path) -> Result<String> {
        self.record.save(path).map(|()| String::new())
    }
}
