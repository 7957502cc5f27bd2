//! A work folder: a file of lemmas for each shard, which only grows. A run reads them all.
//!
//! Each is a log of checked lines of JSON. The first is the header. Each later one has a
//! position, a fact about it, and the steps of that fact which the file does not have yet. Steps
//! are numbered through the file.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    eval::Score,
    proof::{Step, StepId, Steps},
    rules::{Board, Colour, Point, Rule, Size},
    support::{
        log::{Framing, LogFormat, LogReader, LogWriter},
        version::{Label, Versions},
    },
};

const FORMAT: &str = "ainthu-lemmas";
const VERSIONS: Versions = Versions(&[1]);
const NOT_OURS: &str = "it is not a file of Ainthu's lemmas";
const EXTENSION: &str = "lemmas";
const LOG: LogFormat = LogFormat {
    framing: Framing::CheckedLine,
    longest: 1 << 30,
};
const UNWRITTEN: StepId = StepId::MAX;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    rule: Rule,
    size: Size,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub black: Vec<Point>,
    pub white: Vec<Point>,
    pub to_move: Colour,
    pub fact: Fact,
    pub steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fact {
    /// This step wins the position.
    Won { step: StepId, is_quiet: bool },
    /// Work began on this attack.
    Chosen(Choice),
}

/// An attack that a search picked, its score, and the work that has gone into it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Choice {
    pub point: Point,
    pub score: Score,
    pub work: u64,
}

/// Takes in an entry, given the places in memory of its file's earlier steps, to which it adds.
/// Returns whether there is room for more.
type Learner<'a> = &'a mut dyn FnMut(Entry, &mut Vec<StepId>) -> Result<bool>;

/// The file that this run adds to.
pub struct Journal {
    log: LogWriter,
    /// For each step in memory, its number in the file.
    numbers: Vec<StepId>,
    written: StepId,
}

/// Returns the place in memory of each of the file's steps, or nothing if the file is empty.
fn read(log: &mut LogReader, game: &Board, learn: Learner) -> Result<Option<Vec<StepId>>> {
    let Some(header) = log.record().context(NOT_OURS)? else {
        return Ok(None);
    };
    check_header(&header, game)?;
    let mut places = Vec::new();
    let mut seen = HashSet::new();
    loop {
        let mut next = || -> Result<Option<bool>> {
            let Some(line) = log.record()? else {
                return Ok(None);
            };
            let has_room = learn(serde_json::from_slice(&line)?, &mut places)?;
            // A file has each step once. A second copy would shift the numbers of all that follow.
            ensure!(
                places[seen.len()..].iter().all(|&place| seen.insert(place)),
                "it repeats a step, as when a line is doubled or two files are joined"
            );
            Ok(Some(has_room))
        };
        let has_room = next().with_context(|| {
            format!(
                "line {} is damaged. Delete it and all after it to go on",
                log.line()
            )
        })?;
        match has_room {
            Some(has_room) => ensure!(has_room, "it needs more memory than is allowed"),
            None => return Ok(Some(places)),
        }
    }
}

fn check_header(line: &[u8], game: &Board) -> Result<()> {
    let Label { format, version } = serde_json::from_slice(line).context(NOT_OURS)?;
    ensure!(format == FORMAT, NOT_OURS);
    VERSIONS.check(version)?;
    let Header { rule, size, .. } = serde_json::from_slice(line)?;
    ensure!(
        (rule, size) == (game.rule(), game.size()),
        "it is for {rule} on {size}"
    );
    Ok(())
}

impl Journal {
    /// Passes every entry in the folder to `learn`, and opens the shard's own file to add to.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(
        folder: &std::path::Path,
        shard: crate::support::jobs::Shard,
        game: &Board,
        learn: Learner,
    ) -> Result<Self> {
        let path = folder.join(shard.file("proved", EXTENSION));
        let mut read = |log: &mut LogReader, path: &std::path::Path| {
            read(log, game, learn).with_context(|| format!("cannot use {}", path.display()))
        };
        // These come first, so that a folder for another game is refused untouched.
        if folder.is_dir() {
            for other in crate::support::files::files_in(folder, EXTENSION)? {
                if other != path {
                    read(&mut LogReader::open(&other, LOG)?, &other)?;
                }
            }
        }
        let (log, places) = LogWriter::resume(&path, LOG, |log| read(log, &path))?;
        let mut journal = Self {
            log,
            numbers: Vec::new(),
            written: 0,
        };
        let Some(places) = places else {
            journal.write(&Header {
                format: FORMAT.into(),
                version: VERSIONS.newest(),
                rule: game.rule(),
                size: game.size(),
            })?;
            return Ok(journal);
        };
        for id in places {
            *journal.number_of(id) = journal.written;
            journal.written += 1;
        }
        Ok(journal)
    }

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
        self.log.append(&serde_json::to_vec(line)?)
    }
}
