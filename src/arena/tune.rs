//! Tunes the search's numbers by SPSA.
//!
//! Each step is a pair of games between two copies of the engine, with every number perturbed
//! upwards in one and downwards in the other, at random. All numbers then move a little towards
//! the winner.

use std::{collections::BTreeMap, path::PathBuf, sync::Mutex};

use anyhow::{Context, Result, ensure};
use rand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    opening_list::OpeningList,
    player::Player,
    referee::{self, Start},
    settings::Conditions,
};
use crate::{
    rules::{Colour, Point},
    search::{Params, Tunable},
    stop::Stop,
    support::{files, jobs, text},
};

const VERSION: u32 = 1;
/// The part of the learning rate that is gone by the last step.
const RATE_DECAY: f64 = 0.8;

pub struct Tuning {
    pub player: Player,
    /// The names of the numbers to tune, or none for all.
    pub params: Vec<String>,
    pub conditions: Conditions,
    pub openings: Option<PathBuf>,
    /// For the directions of the perturbations.
    pub seed: u64,
    pub steps: usize,
    /// The part of its perturbation that a number moves for each game won, at first.
    pub rate: f64,
    pub concurrency: usize,
    /// Where the numbers are kept after each step, and resumed from.
    pub file: PathBuf,
}

pub enum TuningEvent {
    MakingOpenings { made: usize, wanted: usize },
    Started { steps_done: usize },
    Stepped,
}

pub struct Tuned {
    pub games: usize,
    pub params: Vec<TunedParam>,
}

pub struct TunedParam {
    pub name: &'static str,
    pub at_first: i32,
    pub now: i32,
}

#[derive(Serialize, Deserialize)]
struct TuningFile {
    version: u32,
    settings: Value,
    steps: usize,
    values: BTreeMap<String, f64>,
}

/// How far one number is moved in the first of a step's two copies.
struct Perturbation {
    tunable: &'static Tunable,
    by: f64,
}

impl Tuning {
    pub fn run(&self, stop: &Stop, tell: &(dyn Fn(TuningEvent) + Sync)) -> Result<Tuned> {
        ensure!(
            self.rate > 0.0 && self.rate <= 1.0,
            "--rate must be above 0 and at most 1"
        );
        for name in &self.params {
            Params::tunable(name)?;
        }
        let state = self.resume()?;
        let progress = |made, wanted| tell(TuningEvent::MakingOpenings { made, wanted });
        let openings = OpeningList::new(
            self.openings.as_deref(),
            self.conditions,
            self.steps,
            stop,
            &progress,
        )?;
        tell(TuningEvent::Started {
            steps_done: state.steps,
        });

        let remaining = state.steps..self.steps;
        let state = Mutex::new(state);
        let lock = || state.lock().expect("a worker panicked");
        let take_step = |(): &mut (), step: usize| {
            let perturbations = self.perturbations(step);
            let values = lock().values.clone();
            let rivals = [1.0, -1.0].map(|sense| self.rival(&values, &perturbations, sense));
            let Some(lead) = self.play_pair(&rivals, &openings.opening(step), stop)? else {
                return Ok(());
            };
            let rate = self.rate * (1.0 - RATE_DECAY * step as f64 / self.steps as f64);
            let mut state = lock();
            for Perturbation { tunable, by } in perturbations {
                let value = state.values.entry(tunable.name.into()).or_default();
                *value = within_range(tunable, *value + rate * lead * by);
            }
            state.steps += 1;
            tell(TuningEvent::Stepped);
            files::write_atomically(
                &self.file,
                serde_json::to_string_pretty(&*state)?.as_bytes(),
            )
        };
        jobs::share_out(self.concurrency, stop, remaining, || (), take_step)?;

        let state = lock();
        let tuned = |tunable: &Tunable| TunedParam {
            name: tunable.name,
            at_first: self.first_value(tunable),
            now: state.values[tunable.name].round() as i32,
        };
        Ok(Tuned {
            games: 2 * state.steps,
            params: self.tunables().map(tuned).collect(),
        })
    }

    fn tunables(&self) -> impl Iterator<Item = &'static Tunable> {
        Params::TUNABLES.iter().filter(|tunable| {
            self.params.is_empty() || self.params.iter().any(|name| name == tunable.name)
        })
    }

    fn first_value(&self, tunable: &Tunable) -> i32 {
        let given = self.player.info.get(&info_key(tunable));
        given
            .and_then(|given| given.parse().ok())
            .unwrap_or(tunable.default)
    }

    /// The state in the file, or a new one if there is no file.
    fn resume(&self) -> Result<TuningFile> {
        let settings = json!({
            "engine": self.player,
            "conditions": self.conditions,
            "params": self.params,
            "seed": self.seed,
        });
        let values = self
            .tunables()
            .map(|tunable| (tunable.name.into(), self.first_value(tunable).into()))
            .collect();
        let mut state = TuningFile {
            version: VERSION,
            settings,
            steps: 0,
            values,
        };
        if self.file.exists() {
            let path = self.file.display();
            let old: TuningFile = serde_json::from_str(&text::read(&self.file)?)
                .with_context(|| format!("cannot resume {path}"))?;
            ensure!(
                old.version == VERSION && old.settings == state.settings,
                "{path} is from a run with other settings"
            );
            state.steps = old.steps;
            state.values.extend(old.values);
        }
        Ok(state)
    }

    fn perturbations(&self, step: usize) -> Vec<Perturbation> {
        let mut rng = jobs::rng(self.seed, step as u64);
        let perturb = |tunable: &'static Tunable| {
            let by = if rng.random() {
                tunable.step
            } else {
                -tunable.step
            };
            Perturbation {
                tunable,
                by: by.into(),
            }
        };
        self.tunables().map(perturb).collect()
    }

    fn rival(
        &self,
        values: &BTreeMap<String, f64>,
        perturbations: &[Perturbation],
        sense: f64,
    ) -> Player {
        let mut rival = self.player.clone();
        for Perturbation { tunable, by } in perturbations {
            let value = within_range(tunable, values[tunable.name] + sense * by);
            rival
                .info
                .insert(info_key(tunable), value.round().to_string());
        }
        rival
    }

    /// The first rival's wins less its losses in a game with each colour, unless they are stopped.
    fn play_pair(
        &self,
        [first, second]: &[Player; 2],
        opening: &[Point],
        stop: &Stop,
    ) -> Result<Option<f64>> {
        let mut lead = 0.0;
        for (colour, players) in [
            (Colour::Black, [first, second]),
            (Colour::White, [second, first]),
        ] {
            let Some(played) =
                referee::play(self.conditions, players, &Start::From(opening), false, stop)?
            else {
                return Ok(None);
            };
            lead += played
                .winner
                .map_or(0.0, |winner| if winner == colour { 1.0 } else { -1.0 });
        }
        Ok(Some(lead))
    }
}

fn info_key(tunable: &Tunable) -> String {
    format!("search.{}", tunable.name)
}

fn within_range(tunable: &Tunable, value: f64) -> f64 {
    value.clamp(
        (*tunable.range.start()).into(),
        (*tunable.range.end()).into(),
    )
}
