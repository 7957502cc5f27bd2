//! A work folder: a file of lemmas for each shard, which only grows. A run reads them all.
//!
//! A line is a CRC-32 in hex, a space and JSON. The first is the header. Each later one has a
//! position, a fact about it, and the steps of that fact which the file does not have yet. Steps
//! are numbered through the file. A line is written at once, so a kill can tear only the last.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::lemmas::{Choice, Lemmas};
#[cfg(not(target_family = "wasm"))]
use crate::support::{files, jobs::Shard};
use crate::{
    proof::{Step, StepId, Steps},
    rules::{Board, Colour, Point, Rule, Size},
};

const FORMAT: &str = "ainthu-lemmas";
const VERSION: u64 = 1;
const NOT_OURS: &str = "it is not a file of Ainthu's lemmas";
const EXTENSION: &str = "lemmas";
const LONGEST_LINE: u64 = 1 << 30;
const UNWRITTEN: StepId = StepId::MAX;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    rule: Rule,
    size: Size,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    black: Vec<Point>,
    white: Vec<Point>,
    to_move: Colour,
    fact: Fact,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fact {
    /// This step wins the position.
    Won { step: StepId, is_quiet: bool },
    /// Work began on this attack.
    Chosen(Choice),
}

/// The file that this run adds to.
pub struct Journal {
    file: File,
    path: PathBuf,
    /// For each step in memory, its number in the file.
    numbers: Vec<StepId>,
    written: StepId,
}

impl Lemmas {
    /// All that a folder holds. What is proved from now on is added to the shard's file there.
    /// A folder that would take over `most_bytes` of memory is refused.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(folder: &Path, shard: Shard, board: &Board, most_bytes: usize) -> Result<Self> {
        let path = folder.join(shard.file("proved", EXTENSION));
        let mut lemmas = Self::default();
        let mut read = |file: &File, path: &Path| {
            let read = lemmas.read(file, board, most_bytes);
            read.with_context(|| format!("cannot use {}", path.display()))
        };
        // These come first, so that a folder for another game is refused untouched.
        if folder.is_dir() {
            for other in files::files_in(folder, EXTENSION)? {
                if other != path {
                    let cannot_read = || format!("cannot read {}", other.display());
                    read(&File::open(&other).with_context(cannot_read)?, &other)?;
                }
            }
        }
        let mut file = files::open_exclusively(&path)?;
        let (places, length) = read(&file, &path)?;
        files::truncate(&mut file, length)?;
        let mut journal = Journal {
            file,
            path,
            numbers: Vec::new(),
            written: places.len() as StepId,
        };
        for (number, id) in (0..).zip(places) {
            *journal.number_of(id) = number;
        }
        if length == 0 {
            journal.write(&Header {
                format: FORMAT.into(),
                version: VERSION,
                rule: board.rule(),
                size: board.size(),
            })?;
        }
        lemmas.journal = Some(journal);
        Ok(lemmas)
    }

    /// Returns the place in memory of each of the file's steps, and the length of its whole lines.
    fn read(&mut self, file: &File, game: &Board, most_bytes: usize) -> Result<(Vec<StepId>, u64)> {
        let (mut source, mut places, mut length) = (BufReader::new(file), Vec::new(), 0);
        for number in 1.. {
            let mut line = Vec::new();
            (source.by_ref().take(LONGEST_LINE)).read_until(b'\n', &mut line)?;
            let is_header_or_nothing = number == 1 && !line.is_empty();
            if !line.ends_with(b"\n") && !is_header_or_nothing && source.fill_buf()?.is_empty() {
                break;
            }
            if number == 1 {
                let header = checked(&line).context(NOT_OURS)?;
                check_header(&header, game)?;
            } else {
                let added = checked(&line).and_then(|entry| self.add(entry, game, &mut places));
                added.with_context(|| {
                    format!("line {number} is damaged. Delete it and all after it to go on")
                })?;
            }
            ensure!(
                self.bytes() <= most_bytes,
                "it needs more memory than is allowed"
            );
            length += line.len() as u64;
        }
        Ok((places, length))
    }

    fn add(&mut self, entry: Entry, game: &Board, places: &mut Vec<StepId>) -> Result<()> {
        const MISSING: &str = "it needs a step that is not there";
        for step in entry.steps {
            ensure!(
                (step.successors()).all(|it| (it as usize) < places.len()),
                MISSING
            );
            places.push(self.steps.add(step.renumbered(|it| places[it as usize])));
        }
        let (size, rule) = (game.size(), game.rule());
        let board = Board::with_stones(size, rule, &entry.black, &entry.white, entry.to_move)?;
        match entry.fact {
            Fact::Won { step, is_quiet } => {
                let step = places.get(step as usize).context(MISSING)?;
                self.learn(&board, *step, is_quiet);
            }
            Fact::Chosen(choice) => {
                board.clone().play(choice.point)?;
                self.learn_choice(&board, choice);
            }
        }
        Ok(())
    }
}

fn check_header(header: &Header, game: &Board) -> Result<()> {
    let Header {
        rule,
        size,
        version,
        ..
    } = *header;
    ensure!(header.format == FORMAT, NOT_OURS);
    ensure!(
        version == VERSION,
        "its format is version {version}, and this program reads version {VERSION}"
    );
    ensure!(
        (rule, size) == (game.rule(), game.size()),
        "it is for {rule} on {size}"
    );
    Ok(())
}

fn checked<T: DeserializeOwned>(line: &[u8]) -> Result<T> {
    let line = std::str::from_utf8(line)?.trim_end();
    let (sum, json) = line.split_once(' ').context("it has no checksum")?;
    ensure!(sum == checksum(json), "its checksum is wrong");
    Ok(serde_json::from_str(json)?)
}

fn checksum(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.as_bytes()))
}

impl Journal {
    pub fn append(&mut self, all: &Steps, board: &Board, mut fact: Fact) -> Result<()> {
        let mut steps = Vec::new();
        if let Fact::Won { step, .. } = &mut fact {
            *step = self.number(*step, all, &mut steps);
        }
        let [black, white] = Colour::BOTH.map(|colour| board.stones(colour).collect());
        self.write(&Entry {
            black,
            white,
            to_move: board.to_move(),
            fact,
            steps,
        })
    }

    /// A step's number in the file. If it has none yet, it and all that it needs go into `new`.
    fn number(&mut self, id: StepId, all: &Steps, new: &mut Vec<Step>) -> StepId {
        if *self.number_of(id) == UNWRITTEN {
            let step = all.get(id);
            (step.successors()).for_each(|next| _ = self.number(next, all, new));
            new.push(step.clone().renumbered(|next| self.numbers[next as usize]));
            *self.number_of(id) = self.written;
            self.written += 1;
        }
        *self.number_of(id)
    }

    fn number_of(&mut self, id: StepId) -> &mut StepId {
        let length = self.numbers.len().max(id as usize + 1);
        self.numbers.resize(length, UNWRITTEN);
        &mut self.numbers[id as usize]
    }

    fn write(&mut self, line: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(line)?;
        let written = (self.file).write_all(format!("{} {json}\n", checksum(&json)).as_bytes());
        written.with_context(|| format!("cannot write to {}", self.path.display()))
    }
}
