//! A match on disk: a results file for each shard, and a `.psq` for each game.
//!
//! A game counts once its line in the results is whole, and that is written last, so a kill can
//! neither lose a counted game nor count one twice.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{
    builds::Mixing,
    game_result::{GameResult, Termination},
    results_file::{Header, Reader, results_files},
    standings::Standings,
};
use crate::{
    rules::Colour,
    study::record::{Given, Record},
    support::{files, jobs::Shard},
};

/// The headers of the results files in a folder, which need not exist.
pub fn headers(folder: &Path) -> Result<Vec<(PathBuf, Header)>> {
    let mut headers = Vec::new();
    if folder.is_dir() {
        for file in results_files(folder)? {
            let header = Reader::open(&file)?.header()?;
            headers.extend(header.map(|header| (file, header)));
        }
    }
    Ok(headers)
}

pub struct Folder {
    file: PathBuf,
    /// It is closed only while the file is replaced.
    results: Option<File>,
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
        let mut results = files::open_exclusively(&file)?;
        let mut reader = Reader::new(&results, &file);
        let found = reader.header()?;
        let header_end = reader.end;
        if let Some(found) = &found {
            let (there, here) = (found.settings.games, header.settings.games);
            ensure!(
                there <= here,
                "{} is from a match with other settings: games is {there} there and {here} here, \
                 and may only be raised",
                file.display()
            );
        }
        reader.records(|result| standings.add(&result))?;
        let found = found.filter(|_| standings.games() > 0);
        let (end, unended) = (reader.end, reader.unended);
        files::truncate(&mut results, found.as_ref().map_or(0, |_| end))?;
        match &found {
            None => append(&mut results, &file, &header)?,
            Some(found) => {
                standings.add_builds(&found.builds);
                let own = std::mem::replace(&mut header.builds, found.builds.clone());
                header.add_builds(&own);
                if unended {
                    results.write_all(b"\n")?;
                }
            }
        }
        Ok(Self {
            file,
            results: Some(results),
            stale_header_end: found.filter(|found| *found != header).map(|_| header_end),
            header,
        })
    }

    /// `transcripts` are black's and then white's.
    pub fn save(&mut self, result: &GameResult, transcripts: &[Option<String>; 2]) -> Result<()> {
        if let Some(end) = self.stale_header_end {
            self.replace_header(end)?;
            self.stale_header_end = None;
        }
        let write = |ending: &str, text: &str| {
            let name = format!("{:06}{ending}", result.game);
            files::write_atomically(&self.file.with_file_name(name), text.as_bytes())
        };
        write(".psq", &self.psq(result))?;
        for (colour, transcript) in Colour::BOTH.into_iter().zip(transcripts) {
            if let Some(text) = transcript {
                write(&format!("-{colour}.log"), text)?;
            }
        }
        let file = self.file.clone();
        append(self.results()?, &file, result)
    }

    fn results(&mut self) -> Result<&mut File> {
        let file = self.file.display();
        let results = self.results.as_mut();
        results.with_context(|| format!("cannot write {file}"))
    }

    fn replace_header(&mut self, end: u64) -> Result<()> {
        let mut bytes = line(&self.header)?;
        let results = self.results()?;
        results.seek(SeekFrom::Start(end))?;
        results.read_to_end(&mut bytes)?;
        // Windows cannot replace an open file. Elsewhere the lock is held until there is a new one.
        let _lock = self.results.take().filter(|_| !cfg!(windows));
        files::write_atomically(&self.file, &bytes)?;
        let mut results = files::open_exclusively(&self.file)?;
        results.seek(SeekFrom::End(0))?;
        self.results = Some(results);
        Ok(())
    }

    /// The game as Piskvork saves one from a tournament.
    fn psq(&self, result: &GameResult) -> String {
        let status = match result.ending {
            Termination::Late | Termination::Hang => 15,
            ending if ending.is_forfeit() => -2,
            _ => 0,
        };
        let conditions = self.header.settings.conditions;
        let game = Given {
            rule: Some(conditions.rule),
            size: Some(conditions.size),
        };
        Record {
            moves: result.moves.iter().map(|&point| point.into()).collect(),
            times: result.times_ms.clone(),
            names: Colour::BOTH.map(|colour| result.name(colour).into()),
            ..Record::new(game)
        }
        .psq_with_status(status)
    }
}

fn line(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(value)? + "\n").into_bytes())
}

fn append(results: &mut File, path: &Path, value: &impl Serialize) -> Result<()> {
    results
        .write_all(&line(value)?)
        .with_context(|| format!("cannot write {}", path.display()))
}
