//! `ainthu match`: plays a match between any Gomocup engines.

use std::{
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::{ValueEnum, builder::PossibleValue};

use super::{
    Output, args,
    args::OverwriteArgs,
    engines::{ConditionArgs, EngineArgs, LimitArgs, MixingArgs},
    interrupt::{check_finished, interrupt},
    opening_rule,
    output::{progress_bar, restart_bar},
    standings,
};
use crate::{
    lab::{
        arena,
        arena::{Beginning, Match, MatchEvent, MatchSettings},
    },
    rules::opening::OpeningRule,
    support::{
        jobs::Shard,
        overwrite::Product,
        stats::{ErrorRate, Sprt},
    },
};

const DEFAULT_GAMES: usize = 100;
/// A sequential test nearly always stops long before this.
const DEFAULT_SPRT_GAMES: usize = 100_000;
/// Without a terminal there is no bar, so the score is printed this often.
const REPORT_EVERY: Duration = Duration::from_secs(30);

impl ValueEnum for Beginning {
    /// The protocol has no command for plain swap.
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Prepared,
            Self::None,
            Self::Rule(OpeningRule::Swap2),
            Self::Rule(OpeningRule::Pro),
            Self::Rule(OpeningRule::LongPro),
            Self::Rule(OpeningRule::Rif),
            Self::Rule(OpeningRule::Yamaguchi),
            Self::Rule(OpeningRule::Soosorv8),
            Self::Rule(OpeningRule::Taraguchi10),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Prepared => (
                "prepared",
                "Each pair of games starts from a listed opening",
            ),
            Self::None => ("none", "From the empty board"),
            Self::Rule(rule) => return rule.to_possible_value(),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

#[derive(clap::Args)]
#[command(mut_arg("rule", opening_rule::default_to_renju))]
pub struct Args {
    #[command(flatten)]
    engines: EngineArgs,
    /// Games for each pairing of engines. It may be raised on resuming [default: 100, or 100000 with --sprt]
    #[arg(long, value_parser = args::count::<{ MatchSettings::MAX_GAMES }>)]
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
    opening: Beginning,
    /// A list of openings, as offsets or pos text [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Shuffle the openings with this seed [default: play them in order]
    #[arg(long)]
    seed: Option<u64>,
    /// Vary the node limits from game to game by up to this share, so that games from one start differ
    #[arg(long, value_name = "PERCENT", value_parser = args::count::<{ MatchSettings::MAX_VARY_NODES }>)]
    vary_nodes: Option<usize>,
    /// Stop as soon as it is clear which of these two the Elo difference is
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The chance that the test passes when the difference is ELO0 [default: 0.05]
    #[arg(long, value_name = "A", requires = "sprt", allow_hyphen_values = true)]
    alpha: Option<ErrorRate>,
    /// The chance that it fails when the difference is ELO1 [default: 0.05]
    #[arg(long, value_name = "B", requires = "sprt", allow_hyphen_values = true)]
    beta: Option<ErrorRate>,
    /// Games at a time
    #[arg(long, default_value = "1", value_parser = args::threads)]
    concurrency: usize,
    /// Keep the games in this folder. The same command resumes it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    mixing: MixingArgs,
    /// Write the results as PGN, for Ordo or BayesElo
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Keep all that each engine read and wrote, too
    #[arg(long, requires = "out")]
    transcripts: bool,
    /// Play only this slice of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

impl Args {
    fn to_match(&self) -> Result<Match> {
        let usual_games = if self.sprt.is_some() {
            DEFAULT_SPRT_GAMES
        } else {
            DEFAULT_GAMES
        };
        let settings = MatchSettings {
            engines: self.engines.players(&self.limits)?,
            conditions: self.conditions.conditions(),
            games: self.games.unwrap_or(usual_games),
            gauntlet: self.gauntlet,
            opening: self.opening,
            openings: None,
            seed: self.seed,
            sprt: self.sprt.map(|sprt| Sprt {
                alpha: self.alpha.unwrap_or_default(),
                beta: self.beta.unwrap_or_default(),
                ..sprt
            }),
            vary_nodes: self.vary_nodes,
        };
        anyhow::ensure!(
            self.vary_nodes.is_none() || settings.engines.iter().any(|it| it.nodes.is_some()),
            "--vary-nodes needs an engine with a node limit"
        );
        Ok(Match {
            settings,
            has_default_draw: self.conditions.has_default_draw(),
            openings: self.openings.clone(),
            folder: self.out.clone(),
            mixing: self.mixing.mixing(),
            transcripts: self.transcripts,
            shard: self.shard,
            concurrency: self.concurrency,
        })
    }
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let pgn = args.pgn.as_deref();
    let keeps_openings = args.opening == Beginning::Prepared && args.openings.is_none();
    let outputs = || args.overwrite.outputs().reading(args.openings.as_deref());
    outputs()
        .working_in(args.out.as_deref(), arena::FILE_ENDINGS)
        .claim(pgn, Product::MatchReport)?;
    for file in args
        .out
        .as_deref()
        .map(|out| arena::files_to_be_made(out, keeps_openings))
        .transpose()?
        .unwrap_or_default()
    {
        outputs().claim(Some(&file), Product::Work)?;
    }
    let output = output.beside(&[pgn])?;
    let bar = progress_bar(0, 0);
    let reported = Mutex::new(Instant::now());
    let played = args.to_match()?.run(interrupt(), &|event| match event {
        MatchEvent::MakingOpenings { made, wanted } => {
            bar.set_length(wanted as u64);
            bar.set_position(made as u64);
        }
        MatchEvent::Started { played, scheduled } => restart_bar(&bar, played, scheduled),
        MatchEvent::Complained { name, line } => standings::tell_complaint(&bar, name, line),
        MatchEvent::Played { result, standings } => {
            bar.inc(1);
            standings::tell_forfeit(&bar, result);
            let mut reported = reported.lock().expect("a worker panicked");
            if !bar.is_hidden() {
                bar.set_message(standings::one_line(&standings.headline()));
            } else if reported.elapsed() >= REPORT_EVERY {
                *reported = Instant::now();
                eprintln!(
                    "{} games. {}",
                    bar.position(),
                    standings::one_line(&standings.headline())
                );
            }
        }
    });
    bar.finish_and_clear();

    standings::publish(&played?, pgn, output)?;
    let advice = if args.out.is_some() {
        "the same command resumes the match"
    } else {
        "with --out a match can be resumed"
    };
    check_finished(advice)
}
