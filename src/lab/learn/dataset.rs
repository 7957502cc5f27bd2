//! Training games on disk, read a shuffled part at a time, so that they need not fit in memory.
//!
//! ```text
//! file     many chunks of consecutive games; only their places are kept in memory
//! load     chunks drawn at random from all the files, read together
//! batch    replays of one rule's games, drawn at random from a load
//! ```

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rand::{Rng, seq::SliceRandom};
use rayon::prelude::*;

use super::{
    games::{GameReader, GameSettings, TrainingGame},
    samples::{Replay, STRIDE},
    selfplay::GameTotals,
};
use crate::{patterns::mix, rules::Rule, support::stop::Stop};

const CHUNK_GAMES: usize = 64;
/// A load takes about 250 MB.
const LOAD_CHUNKS: usize = 512;
/// One game in this many is held out, to show whether the fit carries over to others.
const HELD_OUT: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subset {
    Training,
    HeldOut,
}

impl Subset {
    /// A game is held out or not whatever others come with it.
    fn of(settings: &GameSettings, game: &TrainingGame) -> Self {
        if mix(mix(settings.seed) ^ u64::from(game.number)).is_multiple_of(HELD_OUT) {
            Self::HeldOut
        } else {
            Self::Training
        }
    }
}

pub struct GameFile {
    pub path: PathBuf,
    pub settings: GameSettings,
    /// Byte ranges. Games added to the file after it was opened are left out.
    chunks: Vec<Range<u64>>,
    training: GameTotals,
}

impl GameFile {
    /// Checks every game. Gives nothing for a file that has no settings yet.
    fn open(path: &Path) -> Result<Option<Self>> {
        let Some(mut reader) = GameReader::open(path)? else {
            return Ok(None);
        };
        let mut chunks = Vec::new();
        let mut training = GameTotals::default();
        loop {
            let start = reader.offset();
            for _ in 0..CHUNK_GAMES {
                match reader.next_game()? {
                    Some(game) if Subset::of(&reader.settings, &game) == Subset::Training => {
                        training.add(&game);
                    }
                    Some(_) => (),
                    None => {
                        chunks.push(start..reader.offset());
                        return Ok(Some(Self {
                            path: path.into(),
                            settings: reader.settings,
                            chunks,
                            training,
                        }));
                    }
                }
            }
            chunks.push(start..reader.offset());
        }
    }

    fn read(&self, chunk: Range<u64>) -> Result<Vec<TrainingGame>> {
        let mut reader = GameReader::open(&self.path)?.context("it has been cut short")?;
        reader.games_in(chunk)
    }
}

pub struct Batch<'a> {
    pub rule: Rule,
    pub replays: &'a [Replay<'a>],
}

pub struct Dataset {
    pub files: Vec<GameFile>,
}

impl Dataset {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let open = |path: &PathBuf| {
            GameFile::open(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let files: Vec<_> = paths.par_iter().map(open).collect::<Result<_>>()?;
        let files = files.into_iter().flatten().collect();
        Ok(Self { files })
    }

    /// What there is to train on.
    pub fn count(&self) -> GameTotals {
        GameTotals {
            games: self.files.iter().map(|file| file.training.games).sum(),
            positions: self.files.iter().map(|file| file.training.positions).sum(),
        }
    }

    pub fn ensure_games(&self) -> Result<()> {
        ensure!(
            self.count().games > 0,
            "there are no games to train on: make some with selfplay"
        );
        Ok(())
    }

    /// How many replays one pass over the training games makes.
    pub fn replays(&self) -> u64 {
        self.count().games * STRIDE as u64
    }

    /// Visits every position of `split` once, in batches of at most `size` replays.
    pub fn for_each_batch(
        &self,
        split: Subset,
        size: usize,
        rng: &mut impl Rng,
        stop: &Stop,
        mut visit: impl FnMut(Batch),
    ) -> Result<()> {
        let mut chunks: Vec<(&GameFile, &Range<u64>)> = Vec::new();
        for file in &self.files {
            chunks.extend(file.chunks.iter().map(|chunk| (file, chunk)));
        }
        chunks.shuffle(rng);
        // Even loads, so that the last is not a few chunks of one rule.
        let loads = chunks.len().div_ceil(LOAD_CHUNKS).max(1);
        for load in chunks.chunks(chunks.len().div_ceil(loads).max(1)) {
            let read = |&(file, chunk): &(&GameFile, &Range<u64>)| {
                let games = file.read(chunk.clone());
                let mut games =
                    games.with_context(|| format!("cannot read {}", file.path.display()))?;
                games.retain(|game| Subset::of(&file.settings, game) == split);
                Ok((file.settings.rule, games))
            };
            let games: Vec<_> = load.par_iter().map(read).collect::<Result<_>>()?;
            let mut replays = Rule::ALL.map(|_| Vec::new());
            for (rule, games) in &games {
                let of_game = |game| (0..STRIDE).map(move |first| Replay { game, first });
                replays[*rule as usize].extend(games.iter().flat_map(of_game));
            }
            let mut batches = Vec::new();
            for (rule, replays) in Rule::ALL.into_iter().zip(&mut replays) {
                replays.shuffle(rng);
                let even = replays.len().div_ceil(replays.len().div_ceil(size).max(1));
                let parts = replays.chunks(even.max(1));
                batches.extend(parts.map(|replays| Batch { rule, replays }));
            }
            batches.shuffle(rng);
            for batch in batches {
                if stop.is_raised() {
                    return Ok(());
                }
                visit(batch);
            }
        }
        Ok(())
    }
}
