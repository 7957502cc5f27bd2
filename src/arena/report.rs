//! `ainthu report`: one result from the folders of a match.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{
    folder::{Reader, check_settings, results_files},
    settings::Settings,
    standings::Standings,
};
use crate::cli::Output;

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
    let mut merged: Option<(Settings, Standings)> = None;
    for folder in &args.folders {
        let files = if folder.is_file() {
            vec![folder.clone()]
        } else {
            results_files(folder)?
        };
        ensure!(
            !files.is_empty(),
            "there are no match results in {}",
            folder.display()
        );
        for file in files {
            let mut reader = Reader::open(&file)?;
            let Some(mut header) = reader.header()? else {
                continue;
            };
            let (settings, standings) = match &mut merged {
                Some(merged) => merged,
                None => merged.insert((header.settings.clone(), Standings::new(&header.settings)?)),
            };
            // Each machine may keep the same engines in a place of its own.
            for (theirs, ours) in header.settings.engines.iter_mut().zip(&settings.engines) {
                theirs.dir.clone_from(&ours.dir);
                theirs
                    .command
                    .iter_mut()
                    .zip(&ours.command)
                    .take(1)
                    .for_each(|(theirs, ours)| theirs.clone_from(ours));
            }
            check_settings(&file, &header.settings, settings)?;
            let left_out = args.without_forfeits_by.as_deref();
            left_out.iter().try_for_each(|name| {
                settings
                    .engines
                    .iter()
                    .find(|engine| engine.name == *name)
                    .map(|_| ())
                    .with_context(|| format!("no engine is named {name}"))
            })?;
            reader.records(|record| {
                if left_out.is_some() && record.forfeiter() == left_out {
                    Ok(())
                } else {
                    standings.add(&record)
                }
            })?;
        }
    }
    let (_, standings) = merged.context("the match has not begun")?;
    output.print(&standings.to_json(), || standings.to_text());
    Ok(())
}
