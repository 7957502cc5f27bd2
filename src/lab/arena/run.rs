//! Plays a match's schedule, several games at a time, and keeps every result.

use std::{path::PathBuf, sync::Mutex};

use anyhow::{Result, ensure};

use super::{
    builds::{Builds, Mixing},
    entrant::Entrant,
    folder::{self, Folder, KEPT_OPENINGS},
    game_result::GameResult,
    program::Program,
    referee::{Game, Played, Start},
    results_file::Header,
    settings::{Beginning, Conditions, MatchSettings},
    standings::Standings,
    start_list::StartList,
};
use crate::{
    patterns::mix,
    rules::{Point, Symmetry, opening::OpeningPhase},
    support::{files, jobs, jobs::Shard, stop::Stop},
};

/// A match, and how this run of it is to go.
pub struct Match {
    pub settings: MatchSettings,
    /// Whether the limit of stones is the default one, which gives way to a stored match's.
    pub has_default_draw: bool,
    /// A list of openings in place of the built-in ones.
    pub openings: Option<PathBuf>,
    /// Where the games are kept, and resumed from.
    pub folder: Option<PathBuf>,
    pub mixing: Mixing,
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
    /// An engine has written this ERROR or UNKNOWN line for the first time.
    Complained {
        name: &'a str,
        line: &'a str,
    },
    Played {
        result: &'a GameResult,
        standings: &'a Standings,
    },
}

type Listener<'a> = &'a (dyn Fn(MatchEvent) + Sync);

struct Ledger {
    standings: Standings,
    folder: Option<Folder>,
    /// Those that this run plays with.
    builds: Vec<Builds>,
}

impl Ledger {
    fn enter(&mut self, played: &Played, tell: Listener) -> Result<()> {
        let result = &played.result;
        let standings = &mut self.standings;
        if let Some(folder) = &mut self.folder {
            folder.save(result, &played.transcripts)?;
        }
        standings.add_builds(&self.builds);
        standings.add_telling(result, |name, line| {
            tell(MatchEvent::Complained { name, line })
        })?;
        tell(MatchEvent::Played { result, standings });
        Ok(())
    }
}

impl Match {
    /// Plays until the schedule is done, the sequential test is decided, the games only repeat, or
    /// `stop` is raised.
    pub fn run(mut self, stop: &Stop, tell: Listener) -> Result<Standings> {
        let schedule = self.settings.schedule()?;
        self.check()?;
        let programs = self.settings.engines.iter().map(Program::find);
        let programs = programs.collect::<Result<Vec<_>>>()?;
        let stored = self.stored_conditions()?;
        if let Some(stored) = stored.filter(|_| self.has_default_draw) {
            self.settings.conditions.keep_default_draw_of(stored);
        }
        // A mistyped command must not leave a folder that the corrected one cannot use.
        let entrants = stored.is_none().then(|| self.try_out(&programs, stop));
        let entrants = entrants.transpose()?;
        let mut openings = self.start_list(stored, stop, tell)?;
        let ledger =
            Mutex::new(self.open_ledger(&programs, openings.as_ref(), stored.is_none())?);
        let lock = || ledger.lock().expect("a worker panicked");

        // A shard takes whole pairs.
        let numbers = || {
            schedule
                .numbers()
                .filter(|&number| self.shard.owns((number as u64 - 1) / 2))
        };
        // A shard sees only part of the evidence, so its test never stops it. Otherwise the games
        // still running when the test is decided can undecide it, and then play goes on.
        let is_over = || {
            let standings = &lock().standings;
            standings.is_exhausted() || self.shard.of == 1 && standings.is_decided()
        };
        let unplayed = || {
            numbers()
                .filter(|&number| !lock().standings.has(number))
                .take_while(|_| !is_over())
        };
        if unplayed().next().is_some() {
            let entrants = entrants.map_or_else(|| self.try_out(&programs, stop), Ok)?;
            if let Some(openings) = &mut openings {
                self.arrange(openings, stop, tell)?;
            }
            let played = lock().standings.games();
            let scheduled = numbers().count();
            tell(MatchEvent::Started { played, scheduled });
            let play = |(): &mut (), number: usize| {
                let fixture = schedule.fixture(number);
                let fixture = fixture.expect("the number is from the schedule");
                let opening = openings.as_ref().map(|list| list.opening(fixture.round));
                let game = Game {
                    number,
                    conditions: self.settings.conditions,
                    entrants: fixture.engines.map(|engine| &entrants[engine]),
                    start: self.start(number, opening.as_deref()),
                    node_factor: self.settings.node_factor(number),
                    transcripts: self.transcripts,
                };
                let played = game.play(stop)?;
                played.map_or(Ok(()), |played| lock().enter(&played, tell))
            };
            while !stop.is_raised() && unplayed().next().is_some() {
                jobs::share_out(self.concurrency, stop, unplayed(), || (), play)?;
            }
        }
        Ok(ledger.into_inner().expect("a worker panicked").standings)
    }

    fn check(&self) -> Result<()> {
        let settings = &self.settings;
        ensure!(
            settings.sprt.is_none() || settings.engines.len() == 2,
            "--sprt needs exactly two engines"
        );
        ensure!(
            self.openings.is_none() || settings.opening == Beginning::Prepared,
            "--openings goes only with prepared openings"
        );
        if let Beginning::Rule(rule) = settings.opening {
            OpeningPhase::new(rule, settings.conditions.size, settings.conditions.rule)?;
        }
        Ok(())
    }

    fn try_out<'a>(&self, programs: &'a [Program], stop: &Stop) -> Result<Vec<Entrant<'a>>> {
        let MatchSettings {
            conditions,
            opening,
            ..
        } = self.settings;
        let engines = self.settings.engines.iter().zip(programs);
        engines
            .map(|(player, program)| Entrant::try_out(player, program, conditions, opening, stop))
            .collect()
    }

    /// Those of the match that the folder holds, if it holds one.
    fn stored_conditions(&self) -> Result<Option<Conditions>> {
        let headers = self.folder.as_deref().map(folder::headers).transpose()?;
        let first = headers.into_iter().flatten().next();
        Ok(first.map(|(_, header)| header.settings.conditions))
    }

    fn open_ledger(
        &self,
        programs: &[Program],
        openings: Option<&StartList>,
        is_new: bool,
    ) -> Result<Ledger> {
        let list = openings.map(StartList::text);
        let settings = MatchSettings {
            openings: list.as_ref().map(|list| crc32fast::hash(list.as_bytes())),
            ..self.settings.clone()
        };
        let builds = programs.iter().map(|program| program.build.clone().into());
        let builds: Vec<Builds> = builds.collect();
        let mut standings = Standings::new(&settings)?;
        // Each pass through a list takes another of the board's symmetries.
        let symmetries = Symmetry::all(settings.conditions.size).count();
        standings.expect_starts(openings.map_or(1, |list| list.count() * symmetries));
        let header = Header::new(self.shard, settings, builds.clone());
        let resume = |path| Folder::resume(path, header, self.mixing, &mut standings);
        let folder = self.folder.as_deref().map(resume).transpose()?;
        if let (Some(kept), Some(list)) = (self.kept_openings(), list)
            && (is_new || !kept.exists())
        {
            files::write_atomically(&kept, list.as_bytes())?;
        }
        Ok(Ledger {
            standings,
            folder,
            builds,
        })
    }

    fn start<'a>(&self, number: usize, opening: Option<&'a [Point]>) -> Start<'a> {
        match self.settings.opening {
            Beginning::Rule(rule) => Start::Under {
                rule,
                seed: mix(mix(self.settings.seed.unwrap_or(0)) ^ number as u64) >> 33,
            },
            _ => Start::From(opening.unwrap_or_default()),
        }
    }

    fn kept_openings(&self) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| self.openings.is_none())?;
        Some(folder.join(KEPT_OPENINGS))
    }

    fn start_list(
        &self,
        stored: Option<Conditions>,
        stop: &Stop,
        tell: Listener,
    ) -> Result<Option<StartList>> {
        let conditions = self.settings.conditions;
        if self.settings.opening != Beginning::Prepared {
            return Ok(None);
        }
        // Kept openings fit only the board and rule that they were kept for.
        let kept = self
            .kept_openings()
            .filter(|kept| kept.is_file() && stored == Some(conditions));
        let file = self.openings.as_deref().or(kept.as_deref());
        let progress = |made, wanted| tell(MatchEvent::MakingOpenings { made, wanted });
        StartList::new(file, conditions, self.pairs(), stop, &progress).map(Some)
    }

    /// Puts the openings in the order of play.
    fn arrange(&self, openings: &mut StartList, stop: &Stop, tell: Listener) -> Result<()> {
        if let Some(seed) = self.settings.seed {
            openings.shuffle(seed);
        }
        // Those that were made for a shorter match are too few once it is extended.
        if self.openings.is_none() {
            let progress = |made, wanted| tell(MatchEvent::MakingOpenings { made, wanted });
            openings.fill(self.pairs(), stop, &progress)?;
        }
        Ok(())
    }

    fn pairs(&self) -> usize {
        self.settings.games.div_ceil(2)
    }
}
