//! `ainthu report`: one result from the folders of a match.

use std::path::PathBuf;

use anyhow::Result;

use super::{Output, args::OverwriteArgs, engines::MixingArgs, standings};
use crate::{lab::arena, support::overwrite::Product};

#[derive(clap::Args)]
pub struct Args {
    /// Folders written by `match --out`. A game found twice counts once
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Leave out the games that this engine forfeited
    #[arg(long, value_name = "NAME")]
    without_forfeits_by: Option<String>,
    #[command(flatten)]
    mixing: MixingArgs,
    /// Write the results as PGN, for Ordo or BayesElo
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let pgn = args.pgn.as_deref();
    args.overwrite
        .outputs()
        .reading(args.folders.iter().map(PathBuf::as_path))
        .claim(pgn, Product::MatchReport)?;
    let output = output.beside(&[pgn])?;
    let left_out = args.without_forfeits_by.as_deref();
    let merged = arena::merge(&args.folders, left_out, args.mixing.mixing())?;
    standings::publish(&merged, pgn, output)
}
