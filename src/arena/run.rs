//! `ainthu match`: plays a schedule of games, several at a time, and keeps every result.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;

use super::{
    folder::{Folder, Record},
    player::{EngineArgs, LimitArgs},
    process::Process,
    referee::{self, Start},
    settings::{ConditionArgs, Conditions, OpeningRule, Settings},
    standings::Standings,
};
use crate::{
    cli::{
        Output, args,
        interrupt::interrupt,
        output::{progress_bar, word},
    },
    engine::Options,
    openings::{self, Generator, Opening},
    patterns::mix,
    rules::Size,
    support::{
        files,
        jobs::{self, Shard},
        stats::Sprt,
    },
};

const DEFAULT_GAMES: usize = 100;
/// A sequential test nearly always stops long before this.
const DEFAULT_SPRT_GAMES: usize = 100_000;
/// Without a terminal there is no bar, so the score is printed this often.
const REPORT_EVERY: Duration = Duration::from_secs(30);
/// A folder keeps its default openings, so that it can be resumed by a release that has others.
const KEPT_OPENINGS: &str = "openings.txt";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    engines: EngineArgs,
    /// Games for each pairing of engines [default: 100, or 100000 with --sprt]
    #[arg(long, value_parser = args::count::<{ Settings::MAX_GAMES }>)]
    games: Option<usize>,
    /// The first engine meets each of the others, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    conditions: ConditionArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How games begin
    #[arg(long, default_value = "prepared", ignore_case = true)]
    opening: OpeningRule,
    /// A list of openings, as offsets or pos text [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Shuffle the openings with this seed [default: play them in order]
    #[arg(long)]
    seed: Option<u64>,
    /// Stop as soon as it is clear which of these two the Elo difference is
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Games at a time
    #[arg(long, default_value = "1", value_parser = args::threads)]
    concurrency: usize,
    /// Keep the games in this folder. The same command resumes it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep all that each engine read and wrote, too
    #[arg(long, requires = "out")]
    transcripts: bool,
    /// Play only this slice of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
}

/// Prepared openings in the order of play.
pub struct Book {
    openings: Vec<Opening>,
    size: Size,
}

impl Book {
    /// The list in `file`, or else the built-in one, or else up to `wanted` made on the spot.
    pub fn new(file: Option<&Path>, conditions: Conditions, wanted: usize) -> Result<Self> {
        const MOST_MADE: usize = 100;
        const NODES: u64 = 10_000;
        let Conditions { size, rule, .. } = conditions;
        let generator = Generator {
            size,
            rule,
            nodes: NODES,
            stones: None,
            within: Generator::MATCH_BALANCE,
        };
        let made = || {
            crate::cli::openings::make(
                &generator,
                wanted.min(MOST_MADE),
                0,
                Options::default_threads(),
            )
        };
        let openings = match file {
            Some(file) => openings::read(file, size, rule)?,
            None => openings::built_in(size, rule).map_or_else(made, Ok)?,
        };
        Ok(Self { openings, size })
    }

    /// Each pass through the list turns or mirrors it anew, so that games do not simply repeat.
    pub fn opening(&self, round: usize) -> Opening {
        let symmetry = round / self.openings.len() % self.size.symmetries();
        self.openings[round % self.openings.len()]
            .iter()
            .map(|&point| self.size.reflect(point, symmetry))
            .collect()
    }
}

struct Ledger {
    standings: Standings,
    folder: Option<Folder>,
    reported: Instant,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let conditions = args.conditions.conditions();
    let mut settings = Settings {
        engines: args.engines.players(&args.limits)?,
        conditions,
        games: args.games.unwrap_or(if args.sprt.is_some() {
            DEFAULT_SPRT_GAMES
        } else {
            DEFAULT_GAMES
        }),
        gauntlet: args.gauntlet,
        opening: args.opening,
        openings: None,
        seed: args.seed,
        sprt: args.sprt,
    };
    let schedule = settings.schedule()?;
    ensure!(
        args.sprt.is_none() || settings.engines.len() == 2,
        "--sprt needs exactly two engines"
    );
    ensure!(
        args.openings.is_none() || args.opening == OpeningRule::Prepared,
        "--openings goes only with prepared openings"
    );
    // A mistyped command must not leave a folder that the corrected one cannot use.
    settings
        .engines
        .iter()
        .try_for_each(|player| Process::start(player, false).map(drop))?;

    let kept = args
        .out
        .as_ref()
        .filter(|_| args.openings.is_none())
        .map(|out| out.join(KEPT_OPENINGS));
    let file = args.openings.as_deref().or(kept
        .as_deref()
        .filter(|kept| kept.is_file() && was_started(args)));
    let mut book = (args.opening == OpeningRule::Prepared)
        .then(|| Book::new(file, conditions, settings.games.div_ceil(2)))
        .transpose()?;
    let list = book.as_ref().map(|book| openings::text(&book.openings));
    settings.openings = list.as_ref().map(|list| crc32fast::hash(list.as_bytes()));
    if let (Some(book), Some(seed)) = (&mut book, args.seed) {
        book.openings.shuffle(&mut jobs::rng(seed, 0));
    }

    let mut standings = Standings::new(&settings)?;
    let folder = args
        .out
        .as_ref()
        .map(|out| Folder::resume(out, args.shard, &settings, |record| standings.add(&record)))
        .transpose()?;
    if let (Some(kept), Some(list)) = (kept.filter(|kept| !kept.exists()), list) {
        files::write_atomically(&kept, list.as_bytes())?;
    }

    // A shard takes whole pairs.
    let numbers = || {
        schedule
            .numbers()
            .filter(|number| args.shard.owns((*number as u64 - 1) / 2))
    };
    let bar = progress_bar(
        numbers().filter(|&number| standings.has(number)).count() as u64,
        numbers().count() as u64,
    );
    let ledger = Mutex::new(Ledger {
        standings,
        folder,
        reported: Instant::now(),
    });
    let lock = || ledger.lock().expect("a worker panicked");
    let play = |(): &mut (), number: usize| {
        let fixture = schedule
            .fixture(number)
            .expect("the number is from the schedule");
        let players = fixture.engines.map(|engine| &settings.engines[engine]);
        let opening = book
            .as_ref()
            .map(|book| book.opening(fixture.round))
            .unwrap_or_default();
        let start = match args.opening {
            OpeningRule::Swap2 => Start::Swap2 {
                seed: mix(mix(args.seed.unwrap_or(0)) ^ number as u64) >> 33,
            },
            _ => Start::From(&opening),
        };
        let Some(played) = referee::play(conditions, players, &start, args.transcripts)? else {
            return Ok(());
        };
        let record = Record::new(number, players.map(|player| player.name.as_str()), &played);
        let ledger = &mut *lock();
        ledger
            .folder
            .iter_mut()
            .try_for_each(|folder| folder.save(&record, &played))?;
        ledger.standings.add(&record)?;
        bar.inc(1);
        if let Some(name) = record.forfeiter() {
            bar.suspend(|| {
                eprintln!(
                    "game {number}: {name} forfeits ({}): {}",
                    word(record.ending),
                    record.detail
                )
            });
        }
        if !bar.is_hidden() {
            bar.set_message(ledger.standings.summary());
        } else if ledger.reported.elapsed() >= REPORT_EVERY {
            ledger.reported = Instant::now();
            eprintln!("{} games. {}", bar.position(), ledger.standings.summary());
        }
        Ok(())
    };
    // A shard sees only part of the evidence, so it never stops early. Otherwise the games still
    // running when the test is decided can undecide it, and then play goes on.
    let is_decided = || args.shard.of == 1 && lock().standings.is_decided();
    let unplayed = || {
        numbers()
            .filter(|&number| !lock().standings.has(number))
            .take_while(|_| !is_decided())
    };
    while !interrupt().is_raised() && unplayed().next().is_some() {
        jobs::share_out(args.concurrency, interrupt(), unplayed(), || (), play)?;
    }
    bar.finish_and_clear();

    let standings = &lock().standings;
    output.print(&standings.to_json(), || standings.to_text());
    let advice = if args.out.is_some() {
        "the same command resumes the match"
    } else {
        "with --out a match can be resumed"
    };
    ensure!(!interrupt().is_raised(), "interrupted: {advice}");
    Ok(())
}

/// Whether `--out` holds a match with this board and rule, whose kept openings therefore fit.
fn was_started(args: &Args) -> bool {
    let files = args
        .out
        .iter()
        .flat_map(|out| super::folder::results_files(out).unwrap_or_default());
    let mut headers =
        files.filter_map(|file| super::folder::Reader::open(&file).ok()?.header().ok()?);
    headers.any(|header| header.settings.conditions == args.conditions.conditions())
}
