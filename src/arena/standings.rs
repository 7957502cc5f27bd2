//! What a match's games add up to. It keeps a byte or two for each.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::{
    folder::GameResult,
    referee::Termination,
    settings::{MatchSettings, Schedule},
    summary::{EngineSummary, Headline, MatchSummary, PairingSummary, SprtSummary},
};
use crate::{
    rules::Colour,
    support::stats::{Sprt, SprtVerdict, Tally},
};

#[derive(Default)]
struct Conduct {
    thinking_us: u64,
    requests: u64,
    forfeits: BTreeMap<Termination, u64>,
    fouls: u64,
}

pub struct Standings {
    names: Vec<String>,
    schedule: Schedule,
    sprt: Option<Sprt>,
    /// For each pair of games: the half points of its pairing's first engine.
    pairs: Vec<[Option<u8>; 2]>,
    conduct: Vec<Conduct>,
    /// Forfeits by either side in the first engine's games.
    forfeits: u64,
}

impl Standings {
    pub fn new(settings: &MatchSettings) -> Result<Self> {
        Ok(Self {
            names: settings
                .engines
                .iter()
                .map(|engine| engine.name.clone())
                .collect(),
            schedule: settings.schedule()?,
            sprt: settings.sprt,
            pairs: Vec::new(),
            conduct: settings
                .engines
                .iter()
                .map(|_| Conduct::default())
                .collect(),
            forfeits: 0,
        })
    }

    pub fn has(&self, game: usize) -> bool {
        game.checked_sub(1)
            .and_then(|index| self.pairs.get(index / 2)?[index % 2])
            .is_some()
    }

    /// Counts a game, unless one of that number is counted already.
    pub fn add(&mut self, result: &GameResult) -> Result<()> {
        let fixture = self
            .schedule
            .fixture(result.game)
            .with_context(|| format!("the match has no game {}", result.game))?;
        let mut engines = self.schedule.pairings[fixture.pairing];
        let first = if result.black == self.names[engines[0]] {
            Colour::Black
        } else {
            Colour::White
        };
        engines.rotate_left(first.index());
        ensure!(
            engines.map(|engine| &self.names[engine]) == [&result.black, &result.white],
            "game {} has the wrong engines",
            result.game
        );
        if self.has(result.game) {
            return Ok(());
        }
        let index = result.game - 1;
        self.pairs
            .resize(self.pairs.len().max(index / 2 + 1), [None; 2]);
        self.pairs[index / 2][index % 2] = Some(
            result
                .winner
                .map_or(1, |winner| 2 * u8::from(winner == first)),
        );
        for colour in Colour::BOTH {
            let conduct = &mut self.conduct[engines[colour.index()]];
            conduct.thinking_us = conduct
                .thinking_us
                .saturating_add(result.thinking_us[colour.index()]);
            conduct.requests += u64::from(result.requests[colour.index()]);
            if result.winner == Some(!colour) {
                conduct.fouls += u64::from(result.ending == Termination::Foul);
                if result.ending.is_forfeit() {
                    *conduct.forfeits.entry(result.ending).or_default() += 1;
                    self.forfeits += u64::from(engines.contains(&0));
                }
            }
        }
        Ok(())
    }

    /// An engine's results against one opponent, or against all.
    pub fn tally(&self, engine: usize, opponent: Option<usize>) -> Tally {
        let (mut tally, pairings) = (Tally::default(), &self.schedule.pairings);
        for (i, pairing) in pairings.iter().enumerate() {
            if pairing.contains(&engine)
                && opponent.is_none_or(|opponent| opponent != engine && pairing.contains(&opponent))
            {
                let own = |points: u8| {
                    if pairing[0] == engine {
                        points
                    } else {
                        2 - points
                    }
                };
                for pair in self.pairs.iter().skip(i).step_by(pairings.len()) {
                    tally.add(pair.map(|game| game.map(own)));
                }
            }
        }
        tally
    }

    fn test(&self) -> Option<SprtSummary> {
        let bounds = self.sprt?;
        let (verdict, llr) = bounds.judge(self.pairs.iter().filter_map(|&[a, b]| Some([a?, b?])));
        Some(SprtSummary {
            bounds,
            llr,
            verdict,
        })
    }

    pub fn is_decided(&self) -> bool {
        self.test()
            .is_some_and(|test| test.verdict != SprtVerdict::Undecided)
    }

    pub fn headline(&self) -> Headline<'_> {
        Headline {
            name: &self.names[0],
            tally: self.tally(0, None),
            sprt: self.test(),
        }
    }

    pub fn summary(&self) -> MatchSummary<'_> {
        let engines = self
            .conduct
            .iter()
            .enumerate()
            .map(|(engine, conduct)| EngineSummary {
                name: &self.names[engine],
                results: self.tally(engine, None).into(),
                ms_per_move: conduct.ms_per_move(),
                forfeits: &conduct.forfeits,
                fouls: conduct.fouls,
            });
        let pairings = self
            .schedule
            .pairings
            .iter()
            .map(|&[first, second]| PairingSummary {
                first: &self.names[first],
                second: &self.names[second],
                results: self.tally(first, Some(second)).into(),
            });
        let mut forfeits_by_reason = BTreeMap::new();
        for (&ending, count) in self.conduct.iter().flat_map(|conduct| &conduct.forfeits) {
            *forfeits_by_reason.entry(ending).or_default() += count;
        }
        MatchSummary {
            results: self.tally(0, None).into(),
            games: self.pairs.as_flattened().iter().flatten().count(),
            scheduled: self.schedule.numbers().count(),
            forfeits: self.forfeits,
            forfeits_by_reason,
            engines: engines.collect(),
            pairings: pairings.collect(),
            sprt: self.test(),
        }
    }
}

impl Conduct {
    fn ms_per_move(&self) -> f64 {
        (self.thinking_us / self.requests.max(1)) as f64 / 1000.0
    }
}
