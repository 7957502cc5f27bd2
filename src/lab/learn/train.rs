//! One fit of one evaluator, from files of games to a weights file.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::{
    dataset::Dataset,
    fit::{Fit, Recipe, RecipeChanges},
    games,
    linear::{self, LinearModel},
    model::Model,
    network::NetworkModel,
    optimiser::{Epoch, Optimiser},
    plot,
    selfplay::GameTotals,
    swings,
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

pub enum Trained {
    Fitted {
        count: GameTotals,
        last: Epoch,
    },
    /// The weights were only marked as being for another rule.
    CarriedOver,
    /// The checkpoint was of a version 1 network, and its weights were written as they stood.
    Recovered,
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
            return Ok(Trained::CarriedOver);
        }
        let dataset = self.dataset()?;
        let count = dataset.count();
        let checkpoint = self.checkpoint();
        let stored = checkpoint
            .exists()
            .then(|| Optimiser::read(&checkpoint))
            .transpose()?;
        if let Some(weights) = stored
            .as_ref()
            .and_then(|it| self.version_1_network(it, count))
        {
            files::write_atomically(&self.out, weights.bytes())?;
            std::fs::remove_file(&checkpoint)?;
            return Ok(Trained::Recovered);
        }
        let recipe = self.recipe(count, stored.as_ref());
        drop(stored);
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
            files::write_atomically(&self.plot(), picture.as_bytes())?;
            report(TrainingEvent::Epoch(number, epoch));
        }
        let mut weights = model.weights(&optimiser.parameters, self.rule);
        if self.evaluator == EvaluatorKind::Network {
            let fitted = swings::fit(&weights, &dataset, &mut jobs::rng(self.seed, 0), stop)?;
            weights = fitted.context("interrupted: the same command resumes")?;
        }
        files::write_atomically(&self.out, weights.bytes())?;
        std::fs::remove_file(&checkpoint)?;
        let last = *optimiser
            .progress
            .epochs
            .last()
            .context("no pass was made")?;
        Ok(Trained::Fitted { count, last })
    }

    pub fn plot(&self) -> PathBuf {
        self.out.with_added_extension("svg")
    }

    fn checkpoint(&self) -> PathBuf {
        self.out.with_added_extension("checkpoint")
    }

    fn dataset(&self) -> Result<Dataset> {
        let files = self.games.iter().map(|path| games::files(path));
        let dataset = Dataset::open(&files.collect::<Result<Vec<_>>>()?.concat())?;
        for file in &dataset.files {
            let theirs = file.settings.rule;
            let ours = self.rule;
            ensure!(
                theirs == ours || theirs.is_caro() && ours.is_caro(),
                "{} holds {theirs} games, and the rule is {ours}",
                file.path.display()
            );
        }
        Ok(dataset)
    }

    /// The weights that this evaluator carries on from. A version 1 network has another shape, so
    /// the fit that replaces it is from nothing.
    fn start(&self) -> Option<&Weights> {
        let has_evaluator =
            |from: &&Weights| self.evaluator == EvaluatorKind::Linear || from.version() > 1;
        let from = self.from.as_ref().filter(|_| !self.afresh);
        from.filter(has_evaluator)
    }

    fn recipe(&self, count: GameTotals, stored: Option<&Optimiser>) -> Recipe {
        // A run that was stopped under earlier defaults goes on under them.
        let is_stored =
            |recipe: &Recipe| stored.is_some_and(|it| it.run() == self.run_name(*recipe, count));
        let earlier = Recipe::EARLIER.map(|recipe| recipe.with(self.changes));
        if let Some(recipe) = earlier.into_iter().find(is_stored) {
            return recipe;
        }
        let usual = if self.start().is_some() {
            Recipe::CARRYING_ON
        } else {
            Recipe::FROM_NOTHING
        };
        usual.with(self.changes)
    }

    /// The weights in the checkpoint, if it is this run's and of a version 1 network.
    fn version_1_network(&self, stored: &Optimiser, count: GameTotals) -> Option<Weights> {
        let recipes = [&Recipe::EARLIER[..], &[Recipe::FROM_NOTHING]].concat();
        let is_this_run =
            |recipe: &Recipe| stored.is_of(1, &self.run_name(recipe.with(self.changes), count));
        if !recipes.iter().any(is_this_run) {
            return None;
        }
        let network = StoredNetwork::V1(linear::network_in_checkpoint(
            self.rule,
            &stored.parameters,
        )?);
        Some(Weights::new(
            self.rule,
            &self.first_weights().linear_numbers(),
            Some(network),
        ))
    }

    fn first_weights(&self) -> Weights {
        self.from
            .clone()
            .unwrap_or_else(|| Weights::untrained(self.rule))
    }

    fn model(&self, Recipe { lambda, .. }: Recipe) -> Box<dyn Model> {
        let from = self.first_weights();
        let carries_on = self.start().is_some();
        if self.evaluator == EvaluatorKind::Linear {
            Box::new(LinearModel::new(
                self.rule,
                from,
                carries_on,
                lambda,
                self.threads,
            ))
        } else {
            let from = Rule::ALL.map(|_| from.clone());
            Box::new(NetworkModel::new(from, carries_on, lambda, self.threads))
        }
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
