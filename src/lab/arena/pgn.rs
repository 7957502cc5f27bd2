//! A match's results as PGN without moves, which is what Ordo and BayesElo rate engines from.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::standings::Standings;
use crate::{rules::Colour, support::files};

const EVENT: &str = "[Event \"Ainthu match\"]\n";

pub struct PgnFile(PathBuf);

impl PgnFile {
    /// Refuses, before any game is played, a path that has no folder or that holds something else.
    /// `coming` is a folder that will be made by then.
    pub fn new(path: &Path, coming: Option<&Path>) -> Result<Self> {
        let check = || {
            let whole = std::path::absolute(path)?;
            let coming = coming.map(std::path::absolute).transpose()?;
            let folder = whole.parent().filter(|_| !whole.is_dir());
            let folder = folder.context("it is a folder")?;
            ensure!(
                folder.is_dir() || coming.is_some_and(|coming| coming.starts_with(folder)),
                "there is no such folder"
            );
            if path.is_file() {
                let mut start = Vec::new();
                File::open(path)?
                    .take(EVENT.len() as u64)
                    .read_to_end(&mut start)?;
                ensure!(
                    EVENT.as_bytes().starts_with(&start),
                    "it holds something other than a match's PGN"
                );
            }
            Ok(Self(path.into()))
        };
        check().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn write(&self, standings: &Standings) -> Result<()> {
        let mut text = String::new();
        for (number, names, winner) in standings.results() {
            let [black, white] = names.map(|name| name.replace('\\', r"\\").replace('"', "\\\""));
            let result = match winner {
                Some(Colour::White) => "1-0",
                Some(Colour::Black) => "0-1",
                None => "1/2-1/2",
            };
            text += &format!(
                "{EVENT}[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"{number}\"]\n\
                 [White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{result}\n\n"
            );
        }
        files::write_atomically(&self.0, text.as_bytes())
    }
}
