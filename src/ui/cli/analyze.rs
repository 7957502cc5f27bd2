//! `ainthu analyze`: the best moves in a position.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::builder::ArgPredicate;
use serde::Serialize;

use super::{
    args::{self, Effort, EvaluatorArgs, OverwriteArgs},
    book,
    caller::Caller,
    decisions, opening_rule,
    output::paint,
    position::PositionArgs,
};
use crate::{
    engine::FULL_STRENGTH,
    eval::{MAX_EVALUATION, Score},
    games::game::{Game, OnIteration},
    rules::{Point, opening::OpeningRule, parse_points},
    search::{Limits, score},
    solver::Verdict,
    study::analysis::{Analysis, Appraisal, Policy},
    support::{files, overwrite::Product},
};

const DEFAULT_TIME: Duration = Duration::from_secs(3);
const OPENING_TIME: Duration = Duration::from_secs(10);
/// So many moves of the policy are shown to people.
const LIKELIEST: usize = 10;

#[derive(clap::Args)]
#[command(mut_arg("rule", opening_rule::default_to_renju))]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// How long to search [default: 3s, or 10s with --opening, unless a depth or node limit is given]
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Stop after this many plies
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=99))]
    depth: Option<u32>,
    /// Stop after this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// [default: all cores, or one with a depth or node limit, so that the result repeats]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    /// How many best lines to show. A solved position shows every move [default: 1, or 10 with
    /// --opening]
    #[arg(long, default_value = "1", default_value_if("opening", ArgPredicate::IsPresent, "10"), hide_default_value = true, value_parser = args::count::<100>)]
    lines: usize,
    /// List no two moves that are alike by symmetry, as renju's fifth moves must not be
    #[arg(long)]
    distinct: bool,
    /// Leave these moves out
    #[arg(long, value_name = "CELLS")]
    exclude: Option<String>,
    /// Find one move, or two, that leave the game even, in place of the best
    #[arg(long, value_name = "MOVES", num_args = 0..=1, default_missing_value = "1", value_parser = args::count::<2>,
        conflicts_with_all = ["depth", "lines", "distinct", "exclude", "book"])]
    balance: Option<usize>,
    /// The score that --balance aims at, for the side to move [default: 0]
    #[arg(long, value_name = "SCORE", requires = "balance", allow_hyphen_values = true,
        value_parser = clap::value_parser!(i32).range(-i64::from(MAX_EVALUATION)..=i64::from(MAX_EVALUATION)))]
    target: Option<Score>,
    /// Value each decision that this opening rule leaves to the player who must act
    #[arg(long, value_name = "RULE", ignore_case = true,
        conflicts_with_all = ["distinct", "exclude", "balance", "policy", "strength", "svg", "book"])]
    opening: Option<OpeningRule>,
    /// All that has been done in the opening so far, as it was typed: "h8 h9 j9 3 swap"
    #[arg(long, requires = "opening")]
    choices: Option<String>,
    /// Where stones that are placed for balance should go [default: near the last]
    #[arg(long, value_name = "CELL", requires = "opening")]
    near: Option<Point>,
    /// Also give each legal move's chance of being best, as the evaluator sees it with no search
    #[arg(long)]
    policy: bool,
    /// Choose a move as a weaker player would, from 0 to 100 [default: 100]
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(..=100),
        conflicts_with_all = ["lines", "balance", "book"])]
    strength: Option<u8>,
    /// For the errors of --strength and the choices of --balance
    #[arg(long, default_value_t)]
    seed: u64,
    /// Draw the position and the best line in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Start from what this book knows, and keep the result in it
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(Serialize)]
struct Analysed {
    #[serde(flatten)]
    analysis: Analysis,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Policy>,
}

pub fn run(args: &Args, caller: Caller) -> Result<()> {
    match args.book {
        Some(_) => book::guarded(|| analyze(args, caller)),
        None => analyze(args, caller),
    }
}

fn analyze(args: &Args, caller: Caller) -> Result<()> {
    let svg = args.svg.as_deref();
    let outputs = args
        .overwrite
        .outputs()
        .reading(args.position.file())
        .reading(args.evaluator.file());
    outputs
        .using_book(args.book.as_deref())
        .claim(svg, Product::Picture)?;
    let caller = caller.beside(&[svg])?;
    let mut game = args.position.read()?;
    let caller = caller.with_rows(game.rows());
    let rule = game.position.engine_rule();
    ensure!(
        rule.is_some() || args.evaluator.is_default(),
        "{} takes no --evaluator or --weights",
        game.name
    );
    game.check_ongoing()?;
    let effort = Effort {
        time: args.time,
        depth: args.depth,
        nodes: args.nodes,
        threads: args.threads,
    };
    let options = (args.evaluator.options(rule.unwrap_or_default())?)
        .with_strength(args.strength.unwrap_or(FULL_STRENGTH))
        .with_seed(args.seed);
    let options = effort.options(options, caller)?;
    if let Some(rule) = args.opening {
        let record = game.position.record();
        let record = record.with_context(|| format!("{} takes no --opening", game.name))?;
        let phase = record.phase_after(rule, args.choices.as_deref())?;
        let limits = effort.limits(OPENING_TIME, caller).with_lines(args.lines);
        return decisions::run(&phase, args.near, record.rows, options, &limits, caller);
    }
    let excluded = parse_points(args.exclude.as_deref().unwrap_or_default())?;
    let limits = Limits {
        blocked: game.left_out(&excluded, args.distinct)?,
        blocks_are_strict: true,
        ..effort.limits(DEFAULT_TIME, caller).with_lines(args.lines)
    };

    let policy = |game: &mut Game| args.policy.then(|| game.position.policy(&options));
    let policy = caller.with_engine(&mut game, policy).transpose()?;
    if let Some(path) = &args.book {
        book::lend(path, &mut game)?;
    }
    caller.tell(|| format!("{}\n", game.position.diagram(None).text(paint)));
    let mut has_progress = false;
    let mut progress = |so_far: &Analysis| {
        has_progress = true;
        caller.print_so_far(so_far, || {
            format!(
                "depth {:>2}  {}",
                so_far.depth,
                describe_line(so_far.best(), false)
            )
        });
    };
    let progress: OnIteration = caller.wants_progress().then_some(&mut progress);
    let analysis = match args.balance {
        Some(moves) => {
            caller.free_engine();
            (game.position).balance(&options, &limits, moves, args.target.unwrap_or(0))?
        }
        None => caller.with_engine(&mut game, |game| game.analyze(&options, &limits, progress))?,
    };
    if has_progress {
        caller.tell(String::new);
    }
    let analysed = Analysed { analysis, policy };
    let Analysed { analysis, policy } = &analysed;
    caller.print(&analysed, || {
        let policy = policy.as_ref().map(describe_policy).unwrap_or_default();
        describe(&game, analysis, args.balance.is_some()) + &policy
    });
    if let Some(path) = &args.svg {
        files::write_atomically(path, game.position.svg(&analysis.best().line).as_bytes())?;
    }
    Ok(())
}

fn describe_policy(Policy(chances): &Policy) -> String {
    let likeliest = chances.iter().take(LIKELIEST).filter(|it| it.1 > 0.0);
    let words = likeliest.map(|(name, chance)| format!("{name} {:.1}%", 100.0 * chance));
    format!("\nPolicy: {}", words.collect::<Vec<_>>().join(", "))
}

fn describe(game: &Game, analysis: &Analysis, is_balanced: bool) -> String {
    let mover = game.player(game.position.mover());
    let mut lines = vec![if is_balanced {
        format!("To balance the game: {}", analysis.best().line.join(" "))
    } else {
        format!("Best for {mover}: {}", analysis.best_move())
    }];
    for appraisal in &analysis.lines {
        let line = describe_line(appraisal, analysis.is_exact);
        lines.push(format!("{:>8}  {line}", appraisal.line[0]));
    }
    let how = if analysis.is_exact {
        "Solved. Both players' moves are counted".into()
    } else {
        format!("Depth {}", analysis.depth)
    };
    lines.push(format!(
        "{how}. {} nodes in {} ms, {} nodes a second",
        analysis.nodes,
        analysis.time.as_millis(),
        analysis.nodes_per_second()
    ));
    lines.join("\n")
}

fn describe_line(appraisal: &Appraisal, is_exact: bool) -> String {
    let worth = match appraisal.win_chance {
        Some(chance) => format!(
            "{:>6} {:>4.0}%  {}",
            score::text(appraisal.score),
            100.0 * chance,
            appraisal
                .draw_chance
                .map_or_else(String::new, |draw| format!("draw {:>3.0}%  ", 100.0 * draw))
        ),
        // In a solved position a move that there was no time for has no score worth showing.
        None if is_exact && appraisal.verdict == Verdict::Unknown => format!("{:<22}", "unknown"),
        None => format!("{:<22}", appraisal.outlook()),
    };
    worth + &appraisal.line.join(" ")
}
