//! What a match's games add up to. It keeps a few bytes for each.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::{
    builds::Builds,
    game_result::{GameResult, Termination, note_complaint},
    repeats::{self, Repeats},
    settings::{Beginning, MatchSettings, Schedule},
    summary::{
        EngineSummary, Headline, MatchSummary, PairingSummary, SeatSummary, SprtSummary, Warning,
    },
};
use crate::{
    rules::{Colour, Size},
    support::stats::{Sprt, SprtVerdict, Tally},
};

#[derive(Default)]
struct Conduct {
    thinking_us: u64,
    requests: u64,
    forfeits: BTreeMap<Termination, u64>,
    fouls: u64,
    complaints: Vec<String>,
    protocol_faults: Vec<String>,
    has_given_score: bool,
    builds: Builds,
}

/// A game, for its pairing's first engine.
#[derive(Clone, Copy)]
struct Counted {
    colour: Colour,
    winner: Option<Colour>,
    fingerprint: u64,
}

impl Counted {
    fn half_points(self) -> u8 {
        self.winner
            .map_or(1, |winner| 2 * u8::from(winner == self.colour))
    }
}

pub struct Standings {
    names: Vec<String>,
    schedule: Schedule,
    sprt: Option<Sprt>,
    needs_scores: bool,
    has_seats: bool,
    pairs: Vec<[Option<Counted>; 2]>,
    size: Size,
    repeats: Repeats,
    /// The repeats in a row that end the match.
    patience: usize,
    conduct: Vec<Conduct>,
    /// Forfeits by either side in the first engine's games.
    forfeits: u64,
    resigned: u64,
    /// The numbers of the forfeited games that are not counted.
    left_out: BTreeSet<usize>,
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
            needs_scores: settings.conditions.resign.is_some(),
            has_seats: matches!(settings.opening, Beginning::Rule(_)),
            pairs: Vec::new(),
            size: settings.conditions.size,
            repeats: Repeats::default(),
            patience: usize::MAX,
            conduct: settings
                .engines
                .iter()
                .map(|_| Conduct::default())
                .collect(),
            forfeits: 0,
            resigned: 0,
            left_out: BTreeSet::new(),
        })
    }

    /// Takes the schedule of the same match, if that has more games.
    pub fn extend_to(&mut self, settings: &MatchSettings) -> Result<()> {
        if settings.games > self.schedule.games {
            self.schedule = settings.schedule()?;
        }
        Ok(())
    }

    /// Notes, for each engine, builds whose games are counted.
    pub fn add_builds(&mut self, builds: &[Builds]) {
        for (conduct, builds) in self.conduct.iter_mut().zip(builds) {
            conduct.builds.add(builds);
        }
    }

    pub fn leave_out(&mut self, result: &GameResult) {
        self.left_out.insert(result.game);
    }

    pub fn games(&self) -> usize {
        self.pairs.as_flattened().iter().flatten().count()
    }

    pub fn has(&self, game: usize) -> bool {
        game.checked_sub(1)
            .and_then(|index| self.pairs.get(index / 2)?[index % 2])
            .is_some()
    }

    /// Counts a game, unless one of that number is counted already.
    pub fn add(&mut self, result: &GameResult) -> Result<()> {
        self.add_telling(result, |_, _| ())
    }

    /// Does the same, and tells `complained` the engine and the line of each new complaint.
    pub fn add_telling(
        &mut self,
        result: &GameResult,
        complained: impl Fn(&str, &str),
    ) -> Result<()> {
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
        let fingerprint = repeats::fingerprint(result, self.size);
        let other = self.pairs[index / 2][1 - index % 2].map(|other| other.fingerprint);
        self.repeats.add(index / 2, fingerprint, other);
        self.pairs[index / 2][index % 2] = Some(Counted {
            fingerprint,
            colour: first,
            winner: result.winner,
        });
        self.resigned += u64::from(result.ending == Termination::Resigned);
        for colour in Colour::BOTH {
            let conduct = &mut self.conduct[engines[colour.index()]];
            conduct.thinking_us = conduct
                .thinking_us
                .saturating_add(result.thinking_us[colour.index()]);
            conduct.requests += u64::from(result.requests[colour.index()]);
            let mut scores = result.scores.iter().skip(colour.index()).step_by(2);
            conduct.has_given_score |= scores.any(Option::is_some);
            for line in &result.complaints[colour.index()] {
                if note_complaint(&mut conduct.complaints, line) {
                    complained(result.name(colour), line);
                }
            }
            for fault in &result.protocol_faults[colour.index()] {
                note_complaint(&mut conduct.protocol_faults, fault);
            }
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
        let mut tally = Tally::default();
        let pairings = &self.schedule.pairings;
        for (i, pairing) in pairings.iter().enumerate() {
            if pairing.contains(&engine)
                && opponent.is_none_or(|opponent| opponent != engine && pairing.contains(&opponent))
            {
                let own = |game: Counted| {
                    let points = game.half_points();
                    if pairing[0] == engine {
                        points
                    } else {
                        2 - points
                    }
                };
                for (place, pair) in self
                    .pairs
                    .iter()
                    .enumerate()
                    .skip(i)
                    .step_by(pairings.len())
                {
                    let pair = pair.map(|game| game.map(own));
                    if self.repeats.has(place) {
                        tally.add_repeat(pair);
                    } else {
                        tally.add(pair);
                    }
                }
            }
        }
        tally
    }

    /// Each game's number, the names of black and white, and its winner, in order.
    pub fn results(&self) -> impl Iterator<Item = (usize, [&str; 2], Option<Colour>)> {
        let games = (1..).zip(self.pairs.as_flattened());
        games.filter_map(|(number, &game)| {
            let mut engines = self.schedule.pairings[self.schedule.fixture(number)?.pairing];
            engines.rotate_left(game?.colour.index());
            Some((
                number,
                engines.map(|engine| &*self.names[engine]),
                game?.winner,
            ))
        })
    }

    /// Under an opening rule, the results of whichever engine had the first seat. The pairing's
    /// first engine has it in the first game of a pair.
    fn first_seat(&self) -> Option<SeatSummary> {
        let mut games = [0; 3];
        for [first, second] in &self.pairs {
            let second = second.map(|game| 2 - game.half_points());
            for half_points in first.map(Counted::half_points).into_iter().chain(second) {
                games[usize::from(half_points)] += 1;
            }
        }
        let [losses, draws, wins] = games;
        self.has_seats.then_some(SeatSummary {
            wins,
            losses,
            draws,
        })
    }

    fn test(&self) -> Option<SprtSummary> {
        let bounds = self.sprt?;
        let pairs = self
            .pairs
            .iter()
            .enumerate()
            .filter(|&(place, _)| !self.repeats.has(place));
        let pairs = pairs.filter_map(|(_, &[a, b])| Some([a?, b?]));
        let (verdict, llr) = bounds.judge(pairs.map(|pair| pair.map(Counted::half_points)));
        Some(SprtSummary {
            bounds,
            llr,
            verdict,
            forfeits: self.forfeits,
        })
    }

    fn warnings(&self) -> Vec<Warning<'_>> {
        let forfeits = self
            .conduct
            .iter()
            .flat_map(|conduct| conduct.forfeits.values());
        let forfeits = forfeits.sum();
        let games = self.games();
        let left_out = self
            .left_out
            .iter()
            .filter(|&&game| !self.has(game))
            .count();
        let mut warnings = Vec::new();
        warnings.extend((forfeits > 0).then_some(Warning::Forfeits { forfeits, games }));
        warnings.extend((left_out > 0).then_some(Warning::LeftOut { games: left_out }));
        let pairs = self.repeats.pairs();
        warnings.extend((pairs > 0).then_some(Warning::Repeats { pairs }));
        let is_cut_short = self.is_exhausted() && games < self.schedule.numbers().count();
        warnings.extend(is_cut_short.then_some(Warning::Exhausted));
        for (name, conduct) in self.names.iter().zip(&self.conduct) {
            let builds = conduct.builds.recorded().count();
            let is_mute = self.needs_scores && conduct.requests > 0 && !conduct.has_given_score;
            warnings.extend((builds > 1).then_some(Warning::MixedBuilds { name, builds }));
            warnings
                .extend((!conduct.complaints.is_empty()).then_some(Warning::Complaints { name }));
            let faults = &conduct.protocol_faults;
            warnings.extend(
                faults
                    .iter()
                    .map(|fault| Warning::ProtocolFault { name, fault }),
            );
            warnings.extend(is_mute.then_some(Warning::NoScores { name }));
        }
        warnings
    }

    /// Has the match end once every pairing has gone through all of its `starts` and played nothing
    /// new.
    pub fn expect_starts(&mut self, starts: usize) {
        self.patience = starts.max(repeats::PATIENCE) * self.schedule.pairings.len();
    }

    pub fn is_exhausted(&self) -> bool {
        self.repeats.in_a_row() >= self.patience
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
                complaints: &conduct.complaints,
                protocol_faults: &conduct.protocol_faults,
                builds: &conduct.builds,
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
            games: self.games(),
            distinct_games: self.repeats.distinct_games(),
            scheduled: self.schedule.numbers().count(),
            forfeits: self.forfeits,
            forfeits_by_reason,
            resigned: self.resigned,
            first_seat: self.first_seat(),
            engines: engines.collect(),
            pairings: pairings.collect(),
            sprt: self.test(),
            warnings: self.warnings(),
        }
    }
}

impl Conduct {
    fn ms_per_move(&self) -> f64 {
        (self.thinking_us / self.requests.max(1)) as f64 / 1000.0
    }
}
