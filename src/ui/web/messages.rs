//! Everything that the page asks, and what it gets back.
//!
//! `web/page/engine/messages.d.ts` is made from these types, and a test holds it to them. They are
//! private to the page, which always comes with the engine that it was built with.

use serde::{Deserialize, Serialize};

use super::{
    defence::Defended,
    errors::in_words,
    files::{Opened, SaveFormat, Saved},
    games::Catalogue,
    lessons::{PagePuzzle, Tallied},
    outlook::Outlooks,
    position::Position,
    reviewed::Reviewed,
    shelf::{Exploration, FilterFields, SentFile, Shelved},
    study::Study,
    view::View,
};
use crate::{
    rules::{Move, Point},
    solver::Verdict,
    study::analysis::{
        Decisions,
        bench::BenchTotal,
        review::{MoveReview, sums::Sums},
    },
};

/// A request that is answered at once, even during a search.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Question {
    Catalogue,
    View {
        position: Position,
    },
    Open {
        name: String,
        base64: String,
        encoding: Option<String>,
        /// Which of the file's games, from 1. Without it, several games are listed to choose from.
        index: Option<usize>,
        /// Lists only the games of players with this in their names.
        player: Option<String>,
    },
    /// The file that the server was started with.
    Given,
    Save {
        study: Study,
        format: SaveFormat,
    },
    Link {
        position: Position,
    },
    Book {
        position: Position,
    },
    /// Adds a position to the book, and sets its comment if one is given.
    Keep {
        position: Position,
        comment: Option<String>,
        /// The comment that the page has seen. If the book has another by now, that stays.
        replaced: String,
    },
    /// The book's moves for a drill: those that pass if it `is_own` turn, or else those to expect.
    Drill {
        position: Position,
        is_own: bool,
    },
    /// Adds the games of some files to a shelf, which is emptied first if it `is_new`.
    Shelve {
        shelf: String,
        is_new: bool,
        files: Vec<SentFile>,
        encoding: Option<String>,
    },
    Explore {
        shelf: String,
        filter: FilterFields,
        position: Position,
    },
    /// One of a shelf's games.
    Take {
        shelf: String,
        number: usize,
    },
    /// The built-in ones.
    Puzzles,
}

/// A request that searches, until its time is up or the page abandons it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Search {
    /// A move, or a whole turn under an opening rule.
    Act {
        position: Position,
        millis: u32,
        level: u8,
        seed: u32,
    },
    Analyse {
        position: Position,
        millis: u32,
        lines: usize,
    },
    /// `millis` is for finding the proof and for checking it.
    Prove {
        position: Position,
        millis: u32,
        /// Whether the win may need quiet moves.
        #[serde(default)]
        is_full: bool,
        /// What the proof will be known by.
        #[serde(default)]
        name: String,
    },
    /// Plays a proof against some tries. Its file is verified, and then held under its name.
    Defend {
        name: String,
        base64: Option<String>,
        tries: Vec<Point>,
    },
    /// `millis` is for each move.
    Review {
        position: Position,
        millis: u32,
        names: [String; 2],
        /// The opening rule as a record names it, if the position has none.
        opening_rule: String,
        /// The milliseconds of the record's moves, which show an opening that was imposed.
        times: Vec<u32>,
    },
    /// Reviews only the position's last move.
    Attempt {
        position: Position,
        millis: u32,
    },
    /// Values the choices under an opening rule. Stones for balance go `near` a cell.
    Decide {
        position: Position,
        millis: u32,
        near: Option<String>,
    },
    /// Reviews a game, and adds the moves of `sides` to the sums. `millis` is for each move.
    Tally {
        study: Study,
        sides: [bool; 2],
        sums: Option<Sums>,
        millis: u32,
    },
    /// Looks for puzzles in a game.
    Mine {
        study: Study,
        sides: [bool; 2],
    },
    Bench,
}

/// Each answers the request of the same name.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", content = "value", rename_all = "lowercase")]
pub enum Answer {
    Catalogue(Catalogue),
    View(View),
    Open(Opened),
    Given(Option<Study>),
    Save(Saved),
    /// What follows the page's address.
    Link(String),
    Book(BookPage),
    Keep(BookPage),
    Drill(Vec<Move>),
    /// These three have nothing if the shelf has been dropped.
    Shelve(Option<Shelved>),
    Explore(Option<Exploration>),
    Take(Option<Study>),
    Puzzles(Vec<PagePuzzle>),
    /// Moves, or the choices of an opening rule.
    Act(Vec<String>),
    Analyse(Outlooks),
    Prove(Proved),
    Defend(Defended),
    Review(Reviewed),
    Attempt(MoveReview),
    Decide(Decisions),
    Tally(Tallied),
    Mine(Vec<PagePuzzle>),
    Bench(BenchTotal),
}

/// A request gets any number of the first two, and then one of the others.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "body", rename_all = "lowercase")]
pub enum Reply {
    /// An analysis so far.
    Outlooks(Outlooks),
    /// The share of a review, or of verifying a proof, that is done.
    Progress(f32),
    Done(Box<Answer>),
    Error(String),
    /// WebAssembly has no weights built in. Give it these, and ask again.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    Needs(&'static str),
    /// Another tab's search has taken this one's engine.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    Displaced,
}

impl From<anyhow::Result<Answer>> for Reply {
    fn from(result: anyhow::Result<Answer>) -> Self {
        match result {
            Ok(answer) => Self::Done(Box::new(answer)),
            Err(error) => Self::Error(in_words(&error)),
        }
    }
}

impl Reply {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a reply is plain data")
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Proved {
    /// For the side to move.
    pub result: Verdict,
    /// In gomoku, the proof of a win or a loss. It has been verified.
    pub proof: Option<String>,
    /// How many positions verifying it took.
    pub positions: Option<u64>,
    /// Whether a proof was found too late to be verified. The result is then unknown.
    pub is_unchecked: bool,
}

/// What the book knows of a position.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookPage {
    pub is_known: bool,
    pub comment: String,
    /// Best first.
    pub moves: Vec<BookMove>,
    /// While an opening rule goes on.
    pub decisions: Option<Decisions>,
    /// In the whole book.
    pub positions: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookMove {
    pub played: String,
    pub result: Verdict,
    /// The share of the points to expect, if the score is more than a bound.
    pub points: Option<f32>,
    pub depth: Option<u32>,
    /// Another program's or a person's. It is never a proof.
    pub label: Option<String>,
    pub games: u64,
    pub comment: String,
}
