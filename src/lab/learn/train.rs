//! One fit of one evaluator, from files of games to a weights file.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::{
    dataset::Dataset,
    fit::{Fit, Recipe, RecipeChanges},
    games,
    model::Model,
    network::NetworkModel,
    optimiser::{Epoch, Optimiser},
    plot,
    selfplay::GameTotals,
    swings,
    v1::{self, ModelV1},
};
use crate::{
    eval::{EvaluatorKind, StoredNetwork, Weights},
    rules::Rule,
    support::{files, jobs, stop::Stop},
};

pub struct Training {
    /// Files of games, or folders of them.
    pub games: Vec<PathBuf>,
    pub rule: Rule,
    pub evaluator: EvaluatorKind,
    /// The other evaluator is copied from these, and this one carries on from them unless `afresh`.
    pub from: Option<Weights>,
    pub afresh: bool,
    pub changes: RecipeChanges,
    pub seed: u64,
    pub threads: usize,
    pub out: PathBuf,
}

pub enum TrainingEvent {
    /// The part of the fit that is done.
    Progress(f32),
    /// An epoch and its number, from 1, once its checkpoint is saved.
    Epoch(usize, Epoch),
}

#[derive(Default)]
pub struct Trained {
    pub count: GameTotals,
    /// Nothing if the weights were only carried over to another rule.
    pub last: Option<Epoch>,
}

impl Training {
    pub fn run(&self, stop: &Stop, report: &(dyn Fn(TrainingEvent) + Sync)) -> Result<Trained> {
        if self.evaluator == EvaluatorKind::Classic {
            bail!("the classic evaluator's weights are fixed");
        }
        if self.changes.epochs == Some(0) {
            let from = self.from.as_ref().context("--epochs 0 needs --from")?;
            let carried = from.for_rule(self.rule);
            files::write_atomically(&self.out, carried.bytes())?;
            return Ok(Trained::default());
        }
        let dataset = self.dataset()?;
        let (count, checkpoint) = (dataset.count(), self.checkpoint());
        let recipe = self.recipe(count);
        let fit = Fit::new(&dataset, recipe, self.seed, self.threads)?;
        let mut model = self.model(recipe);
        let parameters = model.first_parameters(&mut jobs::rng(self.seed, 0));
        let mut optimiser =
            Optimiser::new(model.version(), self.run_name(recipe, count), parameters);
        if checkpoint.exists() {
            optimiser.resume(&checkpoint)?;
        }
        // Better to learn now than in an hour that the folder cannot be written to.
        optimiser.save(&checkpoint)?;

        let progress = |done| report(TrainingEvent::Progress(done));
        for number in optimiser.progress.epochs.len() + 1..=recipe.epochs {
            let epoch = fit.epoch(number, &mut *model, &mut optimiser, stop, &progress)?;
            let epoch = epoch.with_context(|| {
                format!("interrupted: the same command resumes at epoch {number}")
            })?;
            optimiser.progress.epochs.push(epoch);
            optimiser.save(&checkpoint)?;
            let picture = plot::svg(&optimiser.progress.epochs)?;
            files::write_atomically(&self.out.with_added_extension("svg"), picture.as_bytes())?;
            report(TrainingEvent::Epoch(number, epoch));
        }
        let mut weights = model.weights(&optimiser.parameters, self.rule);
        if model.version() > 1 {
            weights = self.with_swings(&weights, &dataset, stop)?;
        }
        files::write_atomically(&self.out, weights.bytes())?;
        std::fs::remove_file(&checkpoint)?;
        let last = optimiser.progress.epochs.last().copied();
        Ok(Trained { count, last })
    }

    /// Fits only the swings of the network in `from`.
    pub fn fit_swings(&self, stop: &Stop) -> Result<GameTotals> {
        let from = self.from.as_ref().context("--swings needs --from")?;
        let (from, dataset) = (from.for_rule(self.rule), self.dataset()?);
        dataset.ensure_games()?;
        let weights = self.with_swings(&from, &dataset, stop)?;
        files::write_atomically(&self.out, weights.bytes())?;
        Ok(dataset.count())
    }

    fn with_swings(&self, weights: &Weights, dataset: &Dataset, stop: &Stop) -> Result<Weights> {
        let fitted = swings::fit(weights, dataset, &mut jobs::rng(self.seed, 0), stop)?;
        fitted.context("interrupted: the same command resumes")
    }

    fn checkpoint(&self) -> PathBuf {
        self.out.with_added_extension("checkpoint")
    }

    fn dataset(&self) -> Result<Dataset> {
        let files = self.games.iter().map(|path| games::files(path));
        let dataset = Dataset::open(&files.collect::<Result<Vec<_>>>()?.concat())?;
        for file in &dataset.files {
            let (theirs, ours) = (file.settings.rule, self.rule);
            ensure!(
                theirs == ours || theirs.is_caro() && ours.is_caro(),
                "{} holds {theirs} games, and the rule is {ours}",
                file.path.display()
            );
        }
        Ok(dataset)
    }

    /// The weights that this evaluator carries on from.
    fn start(&self) -> Option<&Weights> {
        let has_evaluator =
            |from: &&Weights| self.evaluator == EvaluatorKind::Linear || from.has_network();
        let from = self.from.as_ref().filter(|_| !self.afresh);
        from.filter(has_evaluator)
    }

    fn recipe(&self, count: GameTotals) -> Recipe {
        let chosen = |usual: Recipe| usual.with(self.changes);
        // A run that was stopped under the first defaults goes on under them.
        let first = chosen(v1::FIRST_DEFAULTS);
        let stored = Optimiser::stored(&self.checkpoint());
        if stored.is_some_and(|(_, run)| run == self.run_name(first, count)) {
            return first;
        }
        chosen(match self.start() {
            Some(_) => Recipe::CARRYING_ON,
            None => Recipe::FROM_NOTHING,
        })
    }

    /// A network is of version 1 only if it carries on from one, or from the checkpoint of one.
    fn model(&self, recipe: Recipe) -> Box<dyn Model> {
        let from = self.from.clone();
        let from = from.unwrap_or_else(|| Weights::untrained(self.rule));
        let (carries_on, lambda) = (self.start().is_some(), recipe.lambda);
        let is_v1 = self.evaluator == EvaluatorKind::Linear
            || carries_on && matches!(from.stored_network(), Some(StoredNetwork::V1(_)))
            || matches!(Optimiser::stored(&self.checkpoint()), Some((1, _)));
        if is_v1 {
            let start = v1::V1Start {
                rule: self.rule,
                has_network: self.evaluator == EvaluatorKind::Network,
                from,
                carries_on,
            };
            return Box::new(ModelV1::new(start, lambda, self.threads));
        }
        let from = Rule::ALL.map(|_| from.clone());
        Box::new(NetworkModel::new(from, carries_on, lambda, self.threads))
    }

    /// Names the run in its checkpoint. Stored checkpoints depend on this exact text.
    fn run_name(&self, recipe: Recipe, count: GameTotals) -> String {
        let from = self.from.as_ref().map(Weights::checksum);
        let run = json!([
            self.rule,
            self.evaluator,
            count.games,
            count.positions,
            recipe.epochs,
            recipe.rate,
            recipe.lambda,
            (from, self.afresh, self.seed)
        ]);
        run.to_string()
    }
}
