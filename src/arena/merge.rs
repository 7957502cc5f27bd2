//! One result from the folders of a match.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{
    folder::{Reader, check_settings, results_files},
    settings::MatchSettings,
    standings::Standings,
};

/// Adds up folders or results files, without the games forfeited by the engine named `left_out`.
pub fn merge(paths: &[PathBuf], left_out: Option<&str>) -> Result<Standings> {
    let mut merged: Option<(MatchSettings, Standings)> = None;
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
                if let (Some(theirs), Some(ours)) =
                    (theirs.command.first_mut(), ours.command.first())
                {
                    theirs.clone_from(ours);
                }
            }
            check_settings(&file, &header.settings, settings)?;
            if let Some(name) = left_out {
                ensure!(
                    settings.engines.iter().any(|engine| engine.name == name),
                    "no engine is named {name}"
                );
            }
            reader.records(|result| {
                if left_out.is_some() && result.forfeiter() == left_out {
                    Ok(())
                } else {
                    standings.add(&result)
                }
            })?;
        }
    }
    let (_, standings) = merged.context("the match has not begun")?;
    Ok(standings)
}
