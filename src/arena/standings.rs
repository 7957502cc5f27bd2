//! What a match's games add up to. It keeps a byte or two for each.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    folder::Record,
    referee::Ending,
    settings::{Schedule, Settings},
};
use crate::{
    cli::output::word,
    rules::Colour,
    support::stats::{Sprt, Tally, Verdict},
};

#[derive(Default)]
struct Conduct {
    thinking_us: u64,
    requests: u64,
    forfeits: BTreeMap<Ending, u64>,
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
    pub fn new(settings: &Settings) -> Result<Self> {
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
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let fixture = self
            .schedule
            .fixture(record.game)
            .with_context(|| format!("the match has no game {}", record.game))?;
        let mut engines = self.schedule.pairings[fixture.pairing];
        let first = if record.black == self.names[engines[0]] {
            Colour::Black
        } else {
            Colour::White
        };
        engines.rotate_left(first.index());
        ensure!(
            engines.map(|engine| &self.names[engine]) == [&record.black, &record.white],
            "game {} has the wrong engines",
            record.game
        );
        if self.has(record.game) {
            return Ok(());
        }
        let index = record.game - 1;
        self.pairs
            .resize(self.pairs.len().max(index / 2 + 1), [None; 2]);
        self.pairs[index / 2][index % 2] = Some(
            record
                .winner
                .map_or(1, |winner| 2 * u8::from(winner == first)),
        );
        for colour in Colour::BOTH {
            let conduct = &mut self.conduct[engines[colour.index()]];
            conduct.thinking_us = conduct
                .thinking_us
                .saturating_add(record.thinking_us[colour.index()]);
            conduct.requests += u64::from(record.requests[colour.index()]);
            if record.winner == Some(!colour) {
                conduct.fouls += u64::from(record.ending == Ending::Foul);
                if record.ending.is_forfeit() {
                    *conduct.forfeits.entry(record.ending).or_default() += 1;
                    self.forfeits += u64::from(engines.contains(&0));
                }
            }
        }
        Ok(())
    }

    /// An engine's results against one opponent, or against all.
    fn tally(&self, engine: usize, opponent: Option<usize>) -> Tally {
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
                self.pairs
                    .iter()
                    .skip(i)
                    .step_by(pairings.len())
                    .for_each(|pair| tally.add(pair.map(|game| game.map(own))));
            }
        }
        tally
    }

    fn test(&self) -> Option<(Sprt, Verdict, f64)> {
        let sprt = self.sprt?;
        let (verdict, ratio) = sprt.judge(self.pairs.iter().filter_map(|&[a, b]| Some([a?, b?])));
        Some((sprt, verdict, ratio))
    }

    pub fn is_decided(&self) -> bool {
        self.test()
            .is_some_and(|(_, verdict, _)| verdict != Verdict::Undecided)
    }

    fn count(&self) -> usize {
        self.pairs.as_flattened().iter().flatten().count()
    }

    /// The first engine's score in one line.
    pub fn summary(&self) -> String {
        let tally = self.tally(0, None);
        let ((elo, error), [losses, draws, wins]) = (tally.elo(), tally.games);
        let ratio = self
            .test()
            .map(|(.., ratio)| format!(", LLR {ratio:+.2} of {:.2}", Sprt::BOUND))
            .unwrap_or_default();
        format!(
            "{}: {wins} won, {losses} lost, {draws} drawn, Elo {elo:+.0} ± {error:.0}{ratio}",
            self.names[0]
        )
    }

    pub fn to_json(&self) -> Value {
        let results = |tally: Tally| {
            let ((elo, error), [losses, draws, wins]) = (tally.elo(), tally.games);
            let tenths = |x: f64| (x * 10.0).round() / 10.0;
            json!({"wins": wins, "losses": losses, "draws": draws, "pairs": tally.pairs, "elo": tenths(elo), "elo_error": tenths(error)})
        };
        let with = |mut object: Value, more: Value| {
            more.as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| object[key] = value.clone());
            object
        };
        let engines = self.conduct.iter().enumerate().map(|(i, conduct)| {
            let more = json!({"name": self.names[i], "ms_per_move": conduct.ms_per_move(), "forfeits": conduct.forfeits, "fouls": conduct.fouls});
            with(results(self.tally(i, None)), more)
        });
        let pairings = self.schedule.pairings.iter().map(|&[a, b]| {
            with(
                results(self.tally(a, Some(b))),
                json!({"first": self.names[a], "second": self.names[b]}),
            )
        });
        let mut by_reason = BTreeMap::<Ending, u64>::new();
        self.conduct
            .iter()
            .flat_map(|conduct| &conduct.forfeits)
            .for_each(|(&ending, count)| *by_reason.entry(ending).or_default() += count);
        let sprt = self.test().map(|(sprt, verdict, ratio)| {
            with(json!(sprt), json!({"llr": ratio, "verdict": verdict}))
        });
        let more = json!({
            "games": self.count(),
            "scheduled": self.schedule.numbers().count(),
            "forfeits": self.forfeits,
            "forfeits_by_reason": by_reason,
            "engines": engines.collect::<Vec<_>>(),
            "pairings": pairings.collect::<Vec<_>>(),
            "sprt": sprt,
        });
        with(results(self.tally(0, None)), more)
    }

    /// The cross table, best engine first, and under it whatever went wrong.
    pub fn to_text(&self) -> String {
        let share = |engine| {
            let tally = self.tally(engine, None);
            100.0 * tally.points() / tally.count().max(1) as f64
        };
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        order.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
        let width = self
            .names
            .iter()
            .map(|name| name.chars().count())
            .fold(6, usize::max);
        let columns: String = (1..=order.len())
            .map(|rank| format!("{:>16}", format!("W-L-D v {rank}")))
            .collect();
        let mut lines = vec![format!(
            "    {:<width$}  Games   Score        Elo  ms/move{columns}",
            "Engine"
        )];
        for (rank, &engine) in (1..).zip(&order) {
            let tally = self.tally(engine, None);
            let cell = |&opponent: &usize| match self.tally(engine, Some(opponent)).games {
                [0, 0, 0] => format!("{:>16}", "."),
                [losses, draws, wins] => format!("{:>16}", format!("{wins}-{losses}-{draws}")),
            };
            let (elo, cells) = (
                format!("{:+.0} ± {:.0}", tally.elo().0, tally.elo().1),
                order.iter().map(cell).collect::<String>(),
            );
            let (name, games, score, ms) = (
                &self.names[engine],
                tally.count(),
                share(engine),
                self.conduct[engine].ms_per_move(),
            );
            lines.push(format!(
                "{rank:>2}  {name:<width$} {games:>6} {score:>6.1}% {elo:>10} {ms:>8.1}{cells}"
            ));
        }
        lines.push(format!(
            "\n{} of {} games. {}",
            self.count(),
            self.schedule.numbers().count(),
            self.summary()
        ));
        if let Some((sprt, verdict, _)) = self.test() {
            lines.push(format!(
                "SPRT {},{}: {}",
                sprt.elo0,
                sprt.elo1,
                word(verdict)
            ));
        }
        for (name, conduct) in self.names.iter().zip(&self.conduct) {
            let reasons: Vec<String> = conduct
                .forfeits
                .iter()
                .map(|(ending, count)| format!("{count} {}", word(ending)))
                .collect();
            lines.extend(
                (!reasons.is_empty())
                    .then(|| format!("Forfeits by {name}: {}", reasons.join(", "))),
            );
            lines.extend(
                (conduct.fouls > 0).then(|| format!("Lost to a foul by {name}: {}", conduct.fouls)),
            );
        }
        lines.extend(
            self.conduct
                .iter()
                .all(|conduct| conduct.forfeits.is_empty())
                .then(|| "No forfeits.".into()),
        );
        lines.join("\n")
    }
}

impl Conduct {
    fn ms_per_move(&self) -> f64 {
        (self.thinking_us / self.requests.max(1)) as f64 / 1000.0
    }
}
