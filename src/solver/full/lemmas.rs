//! The positions that have been proved, each found again in any order of moves and any mirror.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::journal::{Fact, Journal};
use crate::{
    eval::Score,
    patterns::mix,
    proof::{Step, StepId, Steps},
    rules::{Board, Colour, Point},
};

/// The same for a position and its mirror images. At 128 bits no two positions will share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub [u64; 2]);

impl Key {
    /// With the symmetry that takes the board to the image that stands for them all.
    pub fn of(board: &Board) -> (Self, usize) {
        let size = board.size();
        let image = |symmetry| {
            let mut key = [board.to_move() as u64; 2];
            for &point in board.moves() {
                let is_black = board.stone_at(point) == Some(Colour::Black);
                let stone = 2 * size.index(size.reflect(point, symmetry)) + usize::from(is_black);
                key[0] ^= mix(2 * stone as u64 + 2);
                key[1] ^= mix(2 * stone as u64 + 3);
            }
            (Self(key), symmetry)
        };
        (1..size.symmetries()).map(image).fold(image(0), Ord::min)
    }
}

/// An attack that a search picked, its score, and the work that has gone into it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Choice {
    pub point: Point,
    pub score: Score,
    pub work: u64,
}

#[derive(Default)]
pub struct Lemmas {
    pub(super) steps: Steps,
    /// The step that wins each position for the side to move, with the position's symmetry.
    proved: HashMap<Key, (StepId, u8)>,
    /// The steps that the tree made. The others are the prover's.
    quiet: HashSet<StepId>,
    /// The attacks that earlier runs were working on, in the image that stands for each position.
    chosen: HashMap<Key, Choice>,
    pub(super) journal: Option<Journal>,
}

impl Lemmas {
    /// What an entry of each map takes at worst, which is while the map grows.
    const ENTRY_BYTES: usize = 100;

    /// The step that wins `board` for the side to move, if that is known.
    pub(super) fn recall(&mut self, board: &Board) -> Option<StepId> {
        let (size, (key, symmetry)) = (board.size(), Key::of(board));
        let &(step, proved_in) = self.proved.get(&key)?;
        Some(
            match size.composed(symmetry, size.inverse(proved_in.into())) {
                0 => step,
                mirror => self.steps.add(Step {
                    mirror: Some((mirror as u8, step)),
                    ..Step::default()
                }),
            },
        )
    }

    /// Keeps the fact that `step`, which is no mirror, wins `board`.
    pub(super) fn record(&mut self, board: &Board, step: StepId, is_quiet: bool) -> Result<()> {
        self.learn(board, step, is_quiet);
        self.write(board, Fact::Won { step, is_quiet })
    }

    pub(super) fn learn(&mut self, board: &Board, step: StepId, is_quiet: bool) {
        let (key, symmetry) = Key::of(board);
        self.proved.entry(key).or_insert((step, symmetry as u8));
        self.chosen.remove(&key);
        self.quiet.extend(is_quiet.then_some(step));
    }

    /// Notes the attack that is being worked on, so that a later run takes up the same one.
    pub(super) fn record_choice(&mut self, board: &Board, choice: Choice) -> Result<()> {
        self.write(board, Fact::Chosen(choice))
    }

    /// After a write has failed nothing more is written, since it could refer to what was lost.
    fn write(&mut self, board: &Board, fact: Fact) -> Result<()> {
        if let Some(mut journal) = self.journal.take() {
            journal.append(&self.steps, board, fact)?;
            self.journal = Some(journal);
        }
        Ok(())
    }

    pub(super) fn learn_choice(&mut self, board: &Board, choice: Choice) {
        let (key, symmetry) = Key::of(board);
        let point = board.size().reflect(choice.point, symmetry);
        self.chosen.insert(key, Choice { point, ..choice });
    }

    pub(super) fn earlier_choice(&self, board: &Board) -> Option<Choice> {
        let (size, (key, symmetry)) = (board.size(), Key::of(board));
        let choice = *self.chosen.get(&key)?;
        let point = size.reflect(choice.point, size.inverse(symmetry));
        Some(Choice { point, ..choice })
    }

    pub(super) fn is_quiet(&self, step: StepId) -> bool {
        self.quiet.contains(&step)
    }

    /// How many positions have been proved.
    pub fn positions(&self) -> usize {
        self.proved.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let entries = self.proved.len() + self.chosen.len();
        // A quarter more is for the journal's numbering, and for putting the proof together.
        self.steps.bytes() / 4 * 5 + entries * Self::ENTRY_BYTES
    }
}
