//! Tunes the search's numbers by SPSA.
//!
//! Each step is a pair of games between two copies of the engine, with every number perturbed
//! upwards in one and downwards in the other, at random. All numbers then move a little towards
//! the winner.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result, ensure};
use rand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    builds::{Builds, Mixing},
    entrant::Entrant,
    game_result::{GameResult, note_complaint},
    player::Player,
    program::Program,
    referee::{Game, Start},
    settings::{Beginning, Conditions},
    start_list::StartList,
    tuning_names,
};
use crate::{
    rules::{Colour, Point},
    search::{Params, Tunable},
    support::{
        files, jobs,
        stop::Stop,
        text,
        version::{Label, Versions},
    },
};

const VERSIONS: Versions = Versions(&[1, 2, 3]);
/// The part of the learning rate that is gone by the last step.
const RATE_DECAY: f64 = 0.8;

pub struct Tuning {
    pub player: Player,
    /// The names of the numbers to tune, or none for all.
    pub params: Vec<String>,
    pub conditions: Conditions,
    /// Whether the limit of stones is the default one, which gives way to a stored run's.
    pub has_default_draw: bool,
    pub openings: Option<PathBuf>,
    /// For the directions of the perturbations.
    pub seed: u64,
    pub steps: usize,
    /// The part of its perturbation that a number moves for each game won, at first.
    pub rate: f64,
    pub concurrency: usize,
    /// Where the numbers are kept after each step, and resumed from.
    pub file: PathBuf,
    pub mixing: Mixing,
}

pub enum TuningEvent<'a> {
    MakingOpenings {
        made: usize,
        wanted: usize,
    },
    Started {
        steps_done: usize,
    },
    /// The engine has written this ERROR or UNKNOWN line for the first time.
    Complained {
        name: &'a str,
        line: &'a str,
    },
    Played(&'a GameResult),
}

type Listener<'a> = &'a (dyn Fn(TuningEvent) + Sync);

pub struct Tuned {
    pub games: usize,
    pub forfeits: usize,
    pub params: Vec<TunedParam>,
}

pub struct TunedParam {
    pub name: &'static str,
    pub at_first: i32,
    pub now: i32,
}

#[derive(Serialize, Deserialize)]
struct TuningFile {
    version: u64,
    settings: Value,
    steps: usize,
    values: BTreeMap<String, f64>,
    /// Version 1 has neither of these.
    #[serde(default)]
    builds: Builds,
    #[serde(default)]
    forfeits: usize,
}

impl TuningFile {
    fn read(path: &Path) -> Result<Self> {
        let text = text::read(path)?;
        let Label { version, .. } = serde_json::from_str(&text)?;
        VERSIONS.check(version)?;
        let mut json = serde_json::from_str(&text)?;
        if version < 3 {
            tuning_names::migrate(&mut json);
        }
        Ok(serde_json::from_value(json)?)
    }
}

/// How far one number is moved in the first of a step's two copies.
struct Perturbation {
    tunable: &'static Tunable,
    by: f64,
}

impl Tuning {
    pub fn run(mut self, stop: &Stop, tell: Listener) -> Result<Tuned> {
        ensure!(
            self.rate > 0.0 && self.rate <= 1.0,
            "--rate must be above 0 and at most 1"
        );
        for name in &self.params {
            Params::tunable(name)?;
        }
        let mut state = self.resume()?;
        if state.steps < self.steps {
            state = self.take_steps(state, stop, tell)?;
        } else if !state.builds.is_empty() {
            self.find_program(&state)?;
        }
        let tuned = |tunable: &Tunable| TunedParam {
            name: tunable.name,
            at_first: self.first_value(tunable),
            now: state.values[tunable.name].round() as i32,
        };
        Ok(Tuned {
            games: 2 * state.steps,
            forfeits: state.forfeits,
            params: self.tunables().map(tuned).collect(),
        })
    }

    fn find_program(&self, state: &TuningFile) -> Result<Program> {
        let program = Program::find(&self.player)?;
        state
            .builds
            .check(
                &program.build.clone().into(),
                &self.player.name,
                self.mixing,
            )
            .with_context(|| format!("{} is from another build", self.file.display()))?;
        Ok(program)
    }

    fn take_steps(&self, mut state: TuningFile, stop: &Stop, tell: Listener) -> Result<TuningFile> {
        let program = self.find_program(&state)?;
        state.builds.add(&program.build.clone().into());
        // With every number set, so that a build which lacks one says so.
        let player = perturbed(&self.player, &state.values, &self.perturbations(0), 0.0);
        let entrant = Entrant::try_out(
            &player,
            &program,
            self.conditions,
            Beginning::Prepared,
            stop,
        )?;
        let progress = |made, wanted| tell(TuningEvent::MakingOpenings { made, wanted });
        let openings = StartList::new(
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
        let shared = Mutex::new((state, Vec::new()));
        let lock = || shared.lock().expect("a worker panicked");
        let take_step = |(): &mut (), step: usize| {
            let perturbations = self.perturbations(step);
            let values = lock().0.values.clone();
            let copies = [1.0, -1.0].map(|sense| Entrant {
                player: perturbed(&self.player, &values, &perturbations, sense),
                ..entrant
            });
            let Some(pair) = self.play_pair(step, &copies, &openings.opening(step), stop)? else {
                return Ok(());
            };
            let rate = self.rate * (1.0 - RATE_DECAY * step as f64 / self.steps as f64);
            let (state, complaints) = &mut *lock();
            for Perturbation { tunable, by } in perturbations {
                let value = state.values.entry(tunable.name.into()).or_default();
                *value = within_range(tunable, *value + rate * lead(&pair) * by);
            }
            state.steps += 1;
            for result in &pair {
                state.forfeits += usize::from(result.ending.is_forfeit());
                for line in result.complaints.iter().flatten() {
                    if note_complaint(complaints, line) {
                        let name = &self.player.name;
                        tell(TuningEvent::Complained { name, line });
                    }
                }
                tell(TuningEvent::Played(result));
            }
            files::write_atomically(&self.file, serde_json::to_string_pretty(state)?.as_bytes())
        };
        jobs::share_out(self.concurrency, stop, remaining, || (), take_step)?;
        Ok(shared.into_inner().expect("a worker panicked").0)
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
    fn resume(&mut self) -> Result<TuningFile> {
        let path = self.file.display();
        let read = || TuningFile::read(&self.file).with_context(|| format!("cannot resume {path}"));
        let old = self.file.exists().then(read).transpose()?;
        if let Some(old) = old.as_ref().filter(|_| self.has_default_draw)
            && let Ok(stored) = Conditions::deserialize(&old.settings["conditions"])
        {
            self.conditions.keep_default_draw_of(stored);
        }
        let settings = json!({
            "engine": self.player,
            "conditions": self.conditions,
            "params": self.params,
            "seed": self.seed,
        });
        let mut values: BTreeMap<_, _> = self
            .tunables()
            .map(|tunable| (tunable.name.into(), self.first_value(tunable).into()))
            .collect();
        let Some(old) = old else {
            return Ok(TuningFile {
                version: VERSIONS.newest(),
                settings,
                steps: 0,
                values,
                builds: Builds::default(),
                forfeits: 0,
            });
        };
        ensure!(
            old.settings == settings,
            "{path} is from a run with other settings"
        );
        values.extend(old.values);
        Ok(TuningFile {
            version: VERSIONS.newest(),
            values,
            ..old
        })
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

    /// A game with each colour, the first copy having black first, unless they are stopped.
    fn play_pair(
        &self,
        step: usize,
        [first, second]: &[Entrant; 2],
        opening: &[Point],
        stop: &Stop,
    ) -> Result<Option<Vec<GameResult>>> {
        let play = |(number, entrants)| {
            let game = Game {
                number,
                conditions: self.conditions,
                entrants,
                start: Start::From(opening),
                node_factor: 1.0,
                transcripts: false,
            };
            Ok(game.play(stop)?.map(|played| played.result))
        };
        (2 * step + 1..)
            .zip([[first, second], [second, first]])
            .map(play)
            .collect()
    }
}

fn perturbed(
    player: &Player,
    values: &BTreeMap<String, f64>,
    perturbations: &[Perturbation],
    sense: f64,
) -> Player {
    let mut copy = player.clone();
    for Perturbation { tunable, by } in perturbations {
        let value = within_range(tunable, values[tunable.name] + sense * by);
        copy.info
            .insert(info_key(tunable), value.round().to_string());
    }
    copy
}

/// The first copy's wins less its losses.
fn lead(pair: &[GameResult]) -> f64 {
    let games = pair.iter().zip(Colour::BOTH);
    games
        .filter_map(|(result, colour)| Some(if result.winner? == colour { 1.0 } else { -1.0 }))
        .sum()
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
