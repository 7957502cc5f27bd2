//! Learning unattended: each round plays games with the best weights, fits the floats to them,
//! and keeps the result if it beats the best beyond chance.
//!
//! The floats go on whether or not they won, so gains that are too small for one test to show add
//! up until one does. The first shard does all of this. The others only add games to the round.

mod folder;
mod trial;

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
pub use folder::RoundResult;
use folder::{Elo, RunFolder, read_weights};
use trial::Trial;

use super::{
    dataset::Dataset,
    fit::{Fit, Recipe, RecipeChanges},
    games,
    model::Model,
    network::NetworkModel,
    optimiser::{Epoch, Optimiser},
    selfplay::SelfPlay,
    swings,
};
use crate::{
    eval::{EvaluatorKind, StoredNetwork, Weights},
    patterns::mix,
    rules::{Rule, Size},
    support::{jobs, jobs::Shard, stats::Tally, stop::Stop},
};

/// How long a shard waits between looks for a folder that the first has not yet made.
const POLL: Duration = Duration::from_millis(200);

pub struct Rounds {
    pub folder: PathBuf,
    pub rules: Vec<Rule>,
    /// A folder with `RULE.bin` for each rule, in place of the built-in weights.
    pub from: Option<PathBuf>,
    /// Fit the network from nothing. The starting weights still play until they are beaten.
    pub afresh: bool,
    /// Files or folders of other games, which count as those of round 0.
    pub seed_games: Vec<PathBuf>,
    /// The round after which to end.
    pub rounds: usize,
    /// When to end. A fit or a test that has begun is finished.
    pub deadline: Option<Instant>,
    /// For each rule in each round. Freestyle, which is played on two boards, gets twice as many.
    pub games: u32,
    pub nodes: u64,
    /// How many of the latest rounds' games each fit is on.
    pub recent_rounds: usize,
    pub changes: RecipeChanges,
    /// For each rule.
    pub test_games: usize,
    pub test_nodes: u64,
    pub seed: u64,
    pub shard: Shard,
    pub threads: usize,
}

#[derive(Clone, Copy)]
pub enum Stage {
    Playing(Rule),
    Fitting,
    Testing(Rule),
}

pub enum RoundEvent<'a> {
    /// `done` is the part of the stage that is done.
    Progress {
        round: usize,
        stage: Stage,
        done: f32,
    },
    Finished(&'a RoundResult),
}

pub struct RoundsSummary {
    pub results: Vec<RoundResult>,
    /// The folder of the best weights.
    pub best: PathBuf,
}

type Listener<'a> = &'a (dyn Fn(RoundEvent) + Sync);

impl Rounds {
    pub fn run(&self, stop: &Stop, listener: Listener) -> Result<RoundsSummary> {
        for (i, rule) in self.rules.iter().enumerate() {
            ensure!(!self.rules[..i].contains(rule), "{rule} is named twice");
        }
        let folder = match self.shard.number {
            1 => self.lead()?,
            _ => self.follow(stop)?,
        };
        let mut results = folder.results()?;
        while results.len() < self.rounds && !self.is_over(stop) {
            let round = Round {
                settings: self,
                folder: &folder,
                number: results.len() + 1,
                best: folder.best(&results)?,
                stop,
                listener,
            };
            match self.shard.number {
                1 => round.lead()?,
                _ => round.follow()?,
            }
            results = folder.results()?;
        }
        let best = folder.best_folder();
        Ok(RoundsSummary { results, best })
    }

    fn is_over(&self, stop: &Stop) -> bool {
        stop.is_raised() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn lead(&self) -> Result<RunFolder> {
        // A mistyped path must not show only after the first round's games.
        self.seed_files()?;
        let start = match &self.from {
            Some(from) => read_weights(from, &self.rules)?,
            None => self.rules.iter().copied().map(Weights::built_in).collect(),
        };
        let folder = RunFolder::lead(&self.folder, &self.rules, self.afresh, &start)?;
        let checksums = |all: &[Weights]| all.iter().map(Weights::checksum).collect::<Vec<_>>();
        ensure!(
            self.from.is_none() || checksums(&folder.start()?) == checksums(&start),
            "{} holds a run that began from other weights",
            self.folder.display()
        );
        Ok(folder)
    }

    fn follow(&self, stop: &Stop) -> Result<RunFolder> {
        loop {
            if let Some(folder) = RunFolder::follow(&self.folder, &self.rules, self.afresh)? {
                return Ok(folder);
            }
            ensure!(
                !self.is_over(stop),
                "shard 1 has not started in {}",
                self.folder.display()
            );
            std::thread::sleep(POLL);
        }
    }

    fn seed_files(&self) -> Result<Vec<PathBuf>> {
        let files = self.seed_games.iter().map(|path| games::files(path));
        Ok(files.collect::<Result<Vec<_>>>()?.concat())
    }
}

struct Round<'a> {
    settings: &'a Rounds,
    folder: &'a RunFolder,
    number: usize,
    /// By rule, as are all lists of weights here.
    best: Vec<Weights>,
    stop: &'a Stop,
    listener: Listener<'a>,
}

struct Fitted {
    weights: Vec<Weights>,
    epoch: Epoch,
}

impl Round<'_> {
    /// Plays, fits and tests. It leaves the round unfinished if it is stopped.
    fn lead(&self) -> Result<()> {
        self.play(self.settings.games)?;
        if self.settings.is_over(self.stop) {
            return Ok(());
        }
        let dataset = self.dataset()?;
        let Some(fitted) = self.fit(&dataset)? else {
            return Ok(());
        };
        let (total, rules) = self.test(&fitted.weights)?;
        if self.stop.is_raised() {
            return Ok(());
        }
        let result = RoundResult {
            round: self.number,
            games: dataset.count().games,
            positions: dataset.count().positions,
            fit: fitted.epoch,
            test_games: total.count(),
            test: elo(&total),
            rules,
            kept: is_gain(&total),
        };
        self.folder.finish(&result, &fitted.weights)?;
        (self.listener)(RoundEvent::Finished(&result));
        Ok(())
    }

    /// Plays on past its share until the round is finished, so that no machine waits for another.
    fn follow(&self) -> Result<()> {
        let mut games = 0u32;
        let step = self.settings.games.max(1);
        while self.goes_on() {
            games = games.saturating_add(step);
            self.play(games)?;
        }
        Ok(())
    }

    fn goes_on(&self) -> bool {
        !self.settings.is_over(self.stop) && !self.folder.is_finished(self.number)
    }

    fn report(&self, stage: Stage, done: f32) {
        let round = self.number;
        (self.listener)(RoundEvent::Progress { round, stage, done });
    }

    /// Runs from other weights have other games, even with the same seed.
    fn seed(&self, weights: &Weights) -> u64 {
        let run = mix(self.settings.seed) ^ u64::from(weights.checksum());
        mix(mix(run) ^ self.number as u64) >> 16
    }

    fn play(&self, games: u32) -> Result<()> {
        let settings = self.settings;
        for (&rule, weights) in settings.rules.iter().zip(&self.best) {
            let games = match rule {
                Rule::Freestyle => games.saturating_mul(2),
                _ => games,
            };
            let selfplay = SelfPlay {
                rule,
                sizes: sizes(rule)?,
                nodes: settings.nodes,
                seed: self.seed(weights),
                evaluator: EvaluatorKind::Network,
                weights: Arc::new(weights.clone()),
                games,
                shard: settings.shard,
                workers: settings.threads,
            };
            let share = selfplay.numbers().count() as f32;
            selfplay.run(&self.folder.games(self.number, rule), self.stop, |count| {
                self.report(Stage::Playing(rule), count.games as f32 / share.max(1.0));
                self.goes_on()
            })?;
        }
        Ok(())
    }

    fn dataset(&self) -> Result<Dataset> {
        let mut files = Vec::new();
        let settings = self.settings;
        for round in (self.number + 1).saturating_sub(settings.recent_rounds)..=self.number {
            files.extend(match round {
                0 => settings.seed_files()?,
                _ => self.folder.game_files(round)?,
            });
        }
        let dataset = Dataset::open(&files)?;
        for file in &dataset.files {
            let rule = file.settings.rule;
            ensure!(
                settings.rules.contains(&rule),
                "{} holds {rule} games, and that is not among the rules",
                file.path.display()
            );
        }
        Ok(dataset)
    }

    fn fit(&self, dataset: &Dataset) -> Result<Option<Fitted>> {
        let settings = self.settings;
        let start = self.folder.start()?;
        let is_current = |it: &Weights| matches!(it.stored_network(), Some(StoredNetwork::V3(_)));
        let carries_on = !settings.afresh && start.iter().all(is_current);
        let usual = if carries_on || self.number > 1 {
            Recipe::CARRYING_ON
        } else {
            Recipe::FROM_NOTHING
        };
        let recipe = usual.with(settings.changes);
        let from = Rule::ALL.map(|rule| {
            let index = settings.rules.iter().position(|&named| named == rule);
            start[index.unwrap_or(0)].clone()
        });
        let mut model = NetworkModel::new(from, carries_on, recipe.lambda, settings.threads);
        let parameters = model.first_parameters(&mut jobs::rng(settings.seed, 0));
        let mut optimiser = Optimiser::new(model.version(), "rounds".into(), parameters);
        if self.number > 1 {
            optimiser.resume(&self.folder.floats(self.number - 1))?;
        }

        let fit = Fit::new(dataset, recipe, self.seed(&start[0]), settings.threads)?;
        let progress = |done| self.report(Stage::Fitting, done);
        let mut last = None;
        for number in 1..=recipe.epochs {
            last = fit.epoch(number, &mut model, &mut optimiser, self.stop, &progress)?;
        }
        let Some(epoch) = last else { return Ok(None) };
        optimiser.save(&self.folder.floats(self.number))?;
        let weights = settings.rules.iter().map(|&rule| {
            let weights = model.weights(&optimiser.parameters, rule);
            swings::fit(
                &weights,
                dataset,
                &mut jobs::rng(settings.seed, 0),
                self.stop,
            )
        });
        let weights: Option<_> = weights.collect::<Result<_>>()?;
        Ok(weights.map(|weights| Fitted { weights, epoch }))
    }

    /// The rules share a trunk, so they are kept or not together, on four times the evidence.
    fn test(&self, fitted: &[Weights]) -> Result<(Tally, BTreeMap<String, Elo>)> {
        let settings = self.settings;
        let mut total = Tally::default();
        let mut rules = BTreeMap::new();
        for (i, &rule) in settings.rules.iter().enumerate() {
            self.report(Stage::Testing(rule), i as f32 / fitted.len() as f32);
            let trial = Trial {
                rule,
                sizes: sizes(rule)?,
                pairs: settings.test_games.div_ceil(2),
                nodes: settings.test_nodes,
                seed: self.seed(&self.best[i]),
                workers: settings.threads,
            };
            let mut tally = Tally::default();
            for pair in trial.run(&fitted[i], &self.best[i], self.stop)? {
                tally.add(pair.map(Some));
                total.add(pair.map(Some));
            }
            rules.insert(rule.to_string(), elo(&tally));
        }
        Ok((total, rules))
    }
}

/// The boards that a rule is played and tested on, in turn: those of Gomocup's leagues.
fn sizes(rule: Rule) -> Result<Vec<Size>> {
    Ok(match rule {
        Rule::Freestyle => vec![Size::STANDARD, Size::STANDARD, Size::new(20, 20)?],
        _ => vec![Size::STANDARD],
    })
}

/// Whether the whole 95% interval is above zero. A bare majority would let the best weights drift
/// downwards, since slightly worse ones get it nearly half the time.
fn is_gain(tally: &Tally) -> bool {
    let (elo, error) = tally.elo();
    elo > error
}

fn elo(tally: &Tally) -> Elo {
    let (elo, error) = tally.elo();
    Elo { elo, error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_is_a_gain_only_once_there_are_games_enough_to_show_it() {
        let tally = |won: usize, lost: usize| {
            let mut tally = Tally::default();
            (0..won).for_each(|_| tally.add([Some(2); 2]));
            (0..lost).for_each(|_| tally.add([Some(0); 2]));
            tally
        };
        assert!(!is_gain(&tally(55, 45)));
        assert!(is_gain(&tally(550, 450)));
        assert!(!is_gain(&tally(450, 550)));
    }
}
