//! Plays a match's schedule, several games at a time, and keeps every result.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Result, ensure};

use super::{
    folder::{self, Folder, GameResult, Reader},
    opening_list::OpeningList,
    process::Process,
    referee::{self, Start},
    settings::{MatchSettings, OpeningRule},
    standings::Standings,
};
use crate::{
    patterns::mix,
    stop::Stop,
    support::{
        files,
        jobs::{self, Shard},
    },
};

/// A folder keeps its default openings, so that it can be resumed by a release that has others.
const KEPT_OPENINGS: &str = "openings.txt";

/// A match, and how this run of it is to go.
pub struct Match {
    pub settings: MatchSettings,
    /// A list of openings in place of the built-in ones.
    pub openings: Option<PathBuf>,
    /// Where the games are kept, and resumed from.
    pub folder: Option<PathBuf>,
    pub transcripts: bool,
    pub shard: Shard,
    pub concurrency: usize,
}

pub enum MatchEvent<'a> {
    MakingOpenings {
        made: usize,
        wanted: usize,
    },
    /// Play begins, with so many of this shard's games played already.
    Started {
        played: usize,
        scheduled: usize,
    },
    Played {
        result: &'a GameResult,
        standings: &'a Standings,
    },
}

struct Ledger {
    standings: Standings,
    folder: Option<Folder>,
}

impl Match {
    /// Plays until the schedule is done, the sequential test is decided, or `stop` is raised.
    pub fn run(mut self, stop: &Stop, tell: &(dyn Fn(MatchEvent) + Sync)) -> Result<Standings> {
        let schedule = self.settings.schedule()?;
        self.check(stop)?;
        let mut openings = self.opening_list(stop, tell)?;
        let list = openings.as_ref().map(OpeningList::text);
        self.settings.openings = list.as_ref().map(|list| crc32fast::hash(list.as_bytes()));
        if let (Some(openings), Some(seed)) = (&mut openings, self.settings.seed) {
            openings.shuffle(seed);
        }

        let settings = &self.settings;
        let mut standings = Standings::new(settings)?;
        let resume =
            |path| Folder::resume(path, self.shard, settings, |result| standings.add(&result));
        let folder = self.folder.as_deref().map(resume).transpose()?;
        if let (Some(kept), Some(list)) = (self.kept_openings(), list)
            && !kept.exists()
        {
            files::write_atomically(&kept, list.as_bytes())?;
        }

        // A shard takes whole pairs.
        let numbers = || {
            schedule
                .numbers()
                .filter(|&number| self.shard.owns((number as u64 - 1) / 2))
        };
        tell(MatchEvent::Started {
            played: numbers().filter(|&number| standings.has(number)).count(),
            scheduled: numbers().count(),
        });
        let ledger = Mutex::new(Ledger { standings, folder });
        let lock = || ledger.lock().expect("a worker panicked");
        let play = |(): &mut (), number: usize| {
            let fixture = schedule
                .fixture(number)
                .expect("the number is from the schedule");
            let players = fixture.engines.map(|engine| &settings.engines[engine]);
            let opening = openings
                .as_ref()
                .map(|list| list.opening(fixture.round))
                .unwrap_or_default();
            let start = match settings.opening {
                OpeningRule::Swap2 => Start::Swap2 {
                    seed: mix(mix(settings.seed.unwrap_or(0)) ^ number as u64) >> 33,
                },
                _ => Start::From(&opening),
            };
            let Some(played) =
                referee::play(settings.conditions, players, &start, self.transcripts, stop)?
            else {
                return Ok(());
            };
            let result =
                GameResult::new(number, players.map(|player| player.name.as_str()), &played);
            let Ledger { standings, folder } = &mut *lock();
            if let Some(folder) = folder {
                folder.save(&result, &played)?;
            }
            standings.add(&result)?;
            tell(MatchEvent::Played {
                result: &result,
                standings,
            });
            Ok(())
        };
        // A shard sees only part of the evidence, so it never stops early. Otherwise the games
        // still running when the test is decided can undecide it, and then play goes on.
        let is_decided = || self.shard.of == 1 && lock().standings.is_decided();
        let unplayed = || {
            numbers()
                .filter(|&number| !lock().standings.has(number))
                .take_while(|_| !is_decided())
        };
        while !stop.is_raised() && unplayed().next().is_some() {
            jobs::share_out(self.concurrency, stop, unplayed(), || (), play)?;
        }
        Ok(ledger.into_inner().expect("a worker panicked").standings)
    }

    /// A mistyped command must not leave a folder that the corrected one cannot use.
    fn check(&self, stop: &Stop) -> Result<()> {
        let settings = &self.settings;
        ensure!(
            settings.sprt.is_none() || settings.engines.len() == 2,
            "--sprt needs exactly two engines"
        );
        ensure!(
            self.openings.is_none() || settings.opening == OpeningRule::Prepared,
            "--openings goes only with prepared openings"
        );
        for player in &settings.engines {
            Process::start(player, false, stop)?;
        }
        Ok(())
    }

    fn kept_openings(&self) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| self.openings.is_none())?;
        Some(folder.join(KEPT_OPENINGS))
    }

    fn opening_list(
        &self,
        stop: &Stop,
        tell: &(dyn Fn(MatchEvent) + Sync),
    ) -> Result<Option<OpeningList>> {
        if self.settings.opening != OpeningRule::Prepared {
            return Ok(None);
        }
        let was_started = self
            .folder
            .as_ref()
            .is_some_and(|path| self.was_started_in(path));
        let kept = self
            .kept_openings()
            .filter(|kept| kept.is_file() && was_started);
        let file = self.openings.as_deref().or(kept.as_deref());
        let progress = |made, wanted| tell(MatchEvent::MakingOpenings { made, wanted });
        OpeningList::new(
            file,
            self.settings.conditions,
            self.settings.games.div_ceil(2),
            stop,
            &progress,
        )
        .map(Some)
    }

    /// Whether a folder holds a match with this board and rule, whose kept openings therefore fit.
    fn was_started_in(&self, path: &Path) -> bool {
        let files = folder::results_files(path).unwrap_or_default();
        let mut headers = files
            .iter()
            .filter_map(|file| Reader::open(file).ok()?.header().ok()?);
        headers.any(|header| header.settings.conditions == self.settings.conditions)
    }
}
