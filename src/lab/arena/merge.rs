//! One result from the folders of a match.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{
    builds::Mixing,
    results_file::{Header, LOG, read_games, read_header, results_files},
    standings::Standings,
};
use crate::support::log::LogReader;

/// Adds up folders or results files, without the games forfeited by the engine named `left_out`.
pub fn merge(paths: &[PathBuf], left_out: Option<&str>, mixing: Mixing) -> Result<Standings> {
    let mut merged: Option<(Header, Standings)> = None;
    for file in files(paths)? {
        let mut log = LogReader::open(&file, LOG)?;
        let Some(mut header) = read_header(&mut log, &file)? else {
            continue;
        };
        let (first, standings) = match &mut merged {
            Some(merged) => merged,
            None => merged.insert((header.clone(), Standings::new(&header.settings)?)),
        };
        // Each machine may keep the same engines in a place of its own.
        let engines = &first.settings.engines;
        for (theirs, ours) in header.settings.engines.iter_mut().zip(engines) {
            theirs.dir.clone_from(&ours.dir);
            if let (Some(theirs), Some(ours)) = (theirs.command.first_mut(), ours.command.first()) {
                theirs.clone_from(ours);
            }
        }
        if let Some(name) = left_out {
            ensure!(
                engines.iter().any(|engine| engine.name == name),
                "no engine is named {name}"
            );
        }
        header.check(&file, first, mixing)?;
        first.add_builds(&header.builds);
        standings.add_builds(&header.builds);
        standings.extend_to(&header.settings)?;
        read_games(&mut log, &file, |result| {
            if left_out.is_some() && result.forfeiter() == left_out {
                standings.leave_out(&result);
                Ok(())
            } else {
                standings.add(&result)
            }
        })?;
    }
    let (_, standings) = merged.context("the match has not begun")?;
    Ok(standings)
}

fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for path in paths {
        let files = if path.is_file() {
            vec![path.clone()]
        } else {
            results_files(path)?
        };
        ensure!(
            !files.is_empty(),
            "there are no match results in {}",
            path.display()
        );
        all.extend(files);
    }
    Ok(all)
}
