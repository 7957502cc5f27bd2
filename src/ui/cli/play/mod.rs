//! `ainthu play`: a game against the engine.
//!
//! `screen.rs` runs it on a terminal, and this file in plain lines when there is none.

mod screen;

use std::{
    io::{BufRead, IsTerminal, Read, stdin, stdout},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{
    Output, args, opening_rule,
    output::paint,
    position::{PositionArgs, Side},
    solve_progress::telling_of_the_check,
};
use crate::{
    engine::{FULL_STRENGTH, Options},
    games::game::Game,
    proof::{Guide, Proof},
    rules::{Colour, Point, opening::OpeningRule},
    study::record::Record,
    support::{stop::Stop, text},
    ui::{
        cli::args::OverwriteArgs,
        terminal::{Dialogue, HumanGame},
    },
};

#[derive(clap::Args)]
#[command(mut_arg("rule", opening_rule::default_to_renju))]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Your colour, or with --opening your seat: first places the opening [default: whoever is to
    /// move]
    #[arg(long, visible_aliases = ["color", "seat"], ignore_case = true)]
    colour: Option<Side>,
    /// From 0, which a beginner can beat, to 100
    #[arg(long, default_value = "50", value_parser = clap::value_parser!(u8).range(0..=i64::from(FULL_STRENGTH)))]
    strength: u8,
    /// The most time that the engine takes for a move
    #[arg(long, default_value = "1s", value_parser = args::time)]
    time: Duration,
    /// An opening rule that evens out black's advantage
    #[arg(long, value_name = "RULE", ignore_case = true)]
    opening: Option<OpeningRule>,
    /// All that has been done in the opening so far, as it was typed: "h8 h9 j9 3 swap"
    #[arg(long, requires = "opening")]
    choices: Option<String>,
    /// Defend against this proof, from its position unless you give one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["opening", "colour", "strength"])]
    proof: Option<PathBuf>,
    /// Repeat the engine's choices [default: vary them]
    #[arg(long)]
    seed: Option<u64>,
    /// Use plain lines even on a terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let opened = args.position.open()?;
    let resumed = args.position.file().filter(|_| !opened.holds_more());
    let recorded = (opened.tree.as_ref()).and_then(|tree| tree.details.own_opening_rule());
    let (game, guided) = match &args.proof {
        Some(path) => {
            let given = (!args.position.source()?.is_blank()).then_some(opened.game);
            let (game, guide, loser) = against(path, given)?;
            (game, Some((guide, loser)))
        }
        None => (opened.game, None),
    };
    let (guide, loser) = guided.unzip();
    // Gomoku's engine is strong enough on one thread, and the other games' search is not.
    let threads = if game.position.record().is_some() {
        1
    } else {
        Options::default_threads()
    };
    let options = Options {
        strength: guide.as_ref().map_or(args.strength, |_| FULL_STRENGTH),
        varies_openings: true,
        seed: args.seed.unwrap_or_else(rand::random),
        threads,
        ..Options::default()
    };
    let turns = match args.opening {
        Some(rule) => HumanGame::under(rule, args.choices.as_deref(), game, options)?,
        None => HumanGame::new(game, options),
    };
    let mut turns = turns.seating(args.colour.map(Into::into).or(loser));
    turns.guide = guide;
    let mut dialogue = Dialogue::new(turns, args.time);
    dialogue.opening_rule = args.opening.or(recorded);
    dialogue.own_files.extend(resumed.map(Into::into));
    dialogue.overwrite = args.overwrite.overwrite;
    let is_terminal = stdin().is_terminal()
        && stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    if is_terminal && !args.plain && !output.is_json() {
        // The last position is printed however the screen ends, so that the game is not lost with
        // it.
        let played = screen::play(&mut dialogue);
        print(&dialogue, output);
        return played;
    }
    plain_lines(&mut dialogue, output)
}

/// The game against a proof, the proof once it is verified, and the colour that loses.
fn against(path: &Path, given: Option<Game>) -> Result<(Game, Guide, Colour)> {
    let name = || path.display().to_string();
    let proof = Proof::read(path)?.with_context(name)?;
    let game = given.map_or_else(|| Game::gomoku(Record::of_proof(&proof)?), Ok)?;
    let (rule, size, loser) = (proof.rule, proof.size, !proof.winner());
    ensure!(
        game.position
            .record()
            .is_some_and(|it| (it.rule, it.size) == (rule, size)),
        "the proof is for {rule} on {size}, and the game is not"
    );
    let guide = Guide::new(proof, &Stop::default(), &telling_of_the_check());
    Ok((game, guide.with_context(name)?, loser))
}

fn plain_lines(dialogue: &mut Dialogue, output: Output) -> Result<()> {
    const MAX_LINE: u64 = 8192;
    let mut input = stdin().lock();
    loop {
        dialogue.let_engine_play(&Stop::default())?;
        print(dialogue, output);
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            if input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
        }
        ensure!(
            (line.len() as u64) < MAX_LINE,
            "a line is longer than {MAX_LINE} bytes"
        );
        if !dialogue.obey(&text::decode(&line), &Stop::default()) {
            return Ok(());
        }
    }
}

fn print(dialogue: &Dialogue, output: Output) {
    #[derive(Serialize)]
    struct Said<'a> {
        moves: &'a [String],
        you: Option<Colour>,
        /// The fifth moves that are on offer.
        offers: &'a [Point],
        #[serde(skip_serializing_if = "Option::is_none")]
        rules: Option<String>,
        message: &'a str,
        prompt: String,
    }
    let said = Said {
        moves: dialogue.turns.game.moves(),
        you: dialogue.turns.human(),
        offers: dialogue.turns.offers(),
        rules: dialogue.rules(),
        message: &dialogue.message,
        prompt: dialogue.prompt(),
    };
    output
        .with_rows(dialogue.turns.game.rows())
        .print(&said, || {
            let rules = said.rules.as_ref().map(|rules| format!("{rules}\n"));
            format!(
                "\n{}\n{}{}\n{}",
                dialogue.diagram().text(paint),
                rules.unwrap_or_default(),
                said.message,
                said.prompt
            )
        });
}
