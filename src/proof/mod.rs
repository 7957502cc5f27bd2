//! Proofs of wins: a strategy for the winner that anyone can check with the plain rules.
//!
//! A proof is a list of steps. A step is the winner's move, with the step to go on with after each
//! reply. Steps name no position, so one serves every line that it fits: transpositions are
//! shared, and so is the usual answer to the many replies that defend nothing.

mod verify;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
pub use verify::verify;

use crate::rules::{Board, Colour, Content, Point, Rule, Size};

const FORMAT: &str = "ainthu-proof";
const VERSION: u64 = 1;

/// A step's place in [`Proof::steps`].
pub type StepId = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Absent only from the first step of a proof in which the loser moves first.
    #[serde(rename = "move", default, skip_serializing_if = "Option::is_none")]
    pub play: Option<Point>,
    /// A reply that leaves the winner a five, or is a foul, needs no step.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub replies: BTreeMap<Point, StepId>,
    /// The step after every other reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<StepId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proof {
    format: String,
    version: u64,
    pub rule: Rule,
    pub size: Size,
    pub black: Vec<Point>,
    pub white: Vec<Point>,
    pub to_move: Colour,
    pub winner: Colour,
    /// Play begins with the last, and a step leads only to steps before it, so there are no cycles.
    pub steps: Vec<Step>,
}

impl Proof {
    pub fn new(board: &Board, winner: Colour, steps: Vec<Step>) -> Self {
        let [black, white] = Colour::BOTH.map(|colour| board.stones(colour).collect());
        let (rule, size, to_move) = (board.rule(), board.size(), board.to_move());
        Self {
            format: FORMAT.into(),
            version: VERSION,
            rule,
            size,
            black,
            white,
            to_move,
            winner,
            steps,
        }
    }

    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let Label { format, version } =
            serde_json::from_str(text).context("it is not an Ainthu proof")?;
        ensure!(format == FORMAT, "it is not an Ainthu proof");
        ensure!(
            version == VERSION,
            "its format is version {version}, and this program reads version {VERSION}"
        );
        Ok(serde_json::from_str(text)?)
    }

    /// JSON with a step to a line.
    pub fn to_json(&self) -> String {
        let line = |step| serde_json::to_string(step).expect("a step is plain data");
        let head = serde_json::to_string(&Self {
            steps: Vec::new(),
            ..self.clone()
        })
        .expect("a proof is plain data");
        format!(
            "{}\n{}\n]}}\n",
            head.trim_end_matches("]}"),
            self.steps.iter().map(line).collect::<Vec<_>>().join(",\n")
        )
    }

    /// The position that the proof is about.
    pub fn board(&self) -> Result<Board> {
        let mut board = Board::new(self.size, self.rule);
        for (colour, stones) in Colour::BOTH.into_iter().zip([&self.black, &self.white]) {
            stones
                .iter()
                .try_for_each(|&point| board.place(point, Content::Stone(colour)))?;
        }
        board.set_to_move(self.to_move);
        board.check_ongoing()?;
        Ok(board)
    }
}

/// Collects steps, keeping one of each.
#[derive(Default)]
pub struct Steps {
    ids: HashMap<Step, StepId>,
}

impl Steps {
    pub fn add(&mut self, mut step: Step) -> StepId {
        step.replies.retain(|_, next| Some(*next) != step.otherwise);
        let new = self.ids.len();
        *self.ids.entry(step).or_insert(new)
    }

    /// The steps up to `first`, which is the one that play begins with.
    pub fn finish(self, first: StepId) -> Vec<Step> {
        let ordered: BTreeMap<StepId, Step> =
            self.ids.into_iter().map(|(step, id)| (id, step)).collect();
        ordered.into_values().take(first + 1).collect()
    }
}
