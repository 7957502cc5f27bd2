//! A match on disk: a results file for each shard, and a `.psq` for each game.
//!
//! A game counts once its line in the results is whole, and that is written last, so a kill can
//! neither lose a counted game nor count one twice.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{
    builds::Mixing,
    game_result::{GameResult, Termination},
    results_file::{Header, LOG, read_games, read_header, results_files},
    standings::Standings,
};
use crate::{
    rules::Colour,
    study::record::{Given, Record},
    support::{
        files,
        jobs::Shard,
        log::{LogReader, LogWriter},
    },
};

/// A folder keeps its default openings, so that it can be resumed by a release that has others.
pub const KEPT_OPENINGS: &str = "openings.txt";
/// How the names of a folder's own files end.
pub const FILE_ENDINGS: &[&str] = &[".jsonl", ".psq", ".log", KEPT_OPENINGS];

/// The files in a folder that a match has not begun in, which one would write over.
pub fn files_to_be_made(folder: &Path, keeps_openings: bool) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() || !results_files(folder)?.is_empty() {
        return Ok(Vec::new());
    }
    let mut found = [
        files::files_in(folder, "psq")?,
        files::files_in(folder, "log")?,
    ]
    .concat();
    found.retain(|file| {
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        name.iter().take_while(|byte| byte.is_ascii_digit()).count() >= 6
    });
    found.extend(keeps_openings.then(|| folder.join(KEPT_OPENINGS)));
    Ok(found)
}

/// The headers of the results files in a folder, which need not exist.
pub fn headers(folder: &Path) -> Result<Vec<(PathBuf, Header)>> {
    let mut headers = Vec::new();
    if folder.is_dir() {
        for file in results_files(folder)? {
            let header = read_header(&mut LogReader::open(&file, LOG)?, &file)?;
            headers.extend(header.map(|header| (file, header)));
        }
    }
    Ok(headers)
}

pub struct Folder {
    file: PathBuf,
    results: LogWriter,
    header: Header,
    /// Where the games begin, if the header before them must be replaced once a game is added.
    stale_header_end: Option<u64>,
}

impl Folder {
    /// Opens the results of the shard that `header` describes to add to, and counts the games that
    /// are already there.
    pub fn resume(
        path: &Path,
        mut header: Header,
        mixing: Mixing,
        standings: &mut Standings,
    ) -> Result<Self> {
        let [number, of] = header.shard;
        for (file, found) in headers(path)? {
            found.check(&file, &header, mixing)?;
            ensure!(
                found.shard[1] == of,
                "{} is from a match in {} shards, not {of}",
                file.display(),
                found.shard[1]
            );
        }
        let file = path.join(Shard { number, of }.file("results", "jsonl"));
        let (mut results, found) = LogWriter::resume(&file, LOG, |log| {
            let Some(found) = read_header(log, &file)? else {
                return Ok(None);
            };
            let header_end = log.offset();
            let there = found.settings.games;
            let here = header.settings.games;
            ensure!(
                there <= here,
                "{} is from a match with other settings: games is {there} there and {here} here, \
                 and may only be raised",
                file.display()
            );
            read_games(log, &file, |result| standings.add(&result))?;
            Ok((standings.games() > 0).then_some((found, header_end)))
        })?;
        let mut stale_header_end = None;
        match found {
            None => results.append(&serde_json::to_vec(&header)?)?,
            Some((found, header_end)) => {
                standings.add_builds(&found.builds);
                let own = std::mem::replace(&mut header.builds, found.builds.clone());
                header.add_builds(&own);
                stale_header_end = (found != header).then_some(header_end);
            }
        }
        Ok(Self {
            file,
            results,
            header,
            stale_header_end,
        })
    }

    /// `transcripts` are black's and then white's.
    pub fn save(&mut self, result: &GameResult, transcripts: &[Option<String>; 2]) -> Result<()> {
        if let Some(end) = self.stale_header_end {
            self.results
                .replace_header(end, &serde_json::to_vec(&self.header)?)?;
            self.stale_header_end = None;
        }
        let write = |ending: &str, text: &str| {
            let name = result.file_name(ending);
            files::write_atomically(&self.file.with_file_name(name), text.as_bytes())
        };
        write(".psq", &self.psq(result))?;
        for (colour, transcript) in Colour::BOTH.into_iter().zip(transcripts) {
            if let Some(text) = transcript {
                write(&format!("-{colour}.log"), text)?;
            }
        }
        self.results.append(&serde_json::to_vec(result)?)
    }

    /// The game as Piskvork saves one from a tournament.
    fn psq(&self, result: &GameResult) -> String {
        let status = match result.ending {
            Termination::Late | Termination::Hang => 15,
            ending if ending.is_forfeit() => -2,
            _ => 0,
        };
        let opening_rule = self
            .header
            .settings
            .opening
            .rule()
            .map(|rule| rule.to_string());
        let conditions = self.header.settings.conditions;
        let game = Given {
            rule: Some(conditions.rule),
            size: Some(conditions.size),
        };
        Record {
            moves: result.moves.iter().map(|&point| point.into()).collect(),
            // No time at all is the sign of a move that was imposed.
            times: (0..)
                .zip(&result.times_ms)
                .map(|(ply, &ms)| ms.max(u64::from(ply >= result.opening)))
                .collect(),
            names: Colour::BOTH.map(|colour| result.name(colour).into()),
            ..Record::new(game)
        }
        .psq_with_status(&opening_rule.unwrap_or_default(), status)
    }
}
