//! `ainthu report`: one result from the folders of a match.

use std::path::PathBuf;

use anyhow::Result;

use super::{Output, standings};
use crate::arena;

#[derive(clap::Args)]
pub struct Args {
    /// Folders written by `match --out`. A game found twice counts once
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Leave out the games that this engine forfeited
    #[arg(long, value_name = "NAME")]
    without_forfeits_by: Option<String>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let merged = arena::merge(&args.folders, args.without_forfeits_by.as_deref())?;
    standings::print(&merged, output);
    Ok(())
}
