//! The positions that have been proved, each found again in any order of moves and any mirror.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};

use super::journal::{Choice, Entry, Fact, Journal};
use crate::{
    patterns::mix,
    proof::{StepId, Steps},
    rules::{Board, Images, Symmetry},
};

/// The same for a position and its mirror images. At 128 bits no two positions will share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub [u64; 2]);

impl Key {
    /// A hash of the canonical form, with the symmetry that takes the board to it.
    pub fn of(board: &Board) -> (Self, Symmetry) {
        let images = Images::of(board.size(), board.coloured_stones());
        let (symmetry, codes) = images.canonical(None);
        let mut key = [board.to_move() as u64; 2];
        for code in codes.map(u64::from) {
            key[0] ^= mix(2 * code + 2);
            key[1] ^= mix(2 * code + 3);
        }
        (Self(key), symmetry)
    }
}

#[derive(Default)]
pub struct Lemmas {
    pub(super) steps: Steps,
    /// The step that wins each position for the side to move, with the position's symmetry.
    proved: HashMap<Key, (StepId, Symmetry)>,
    /// The steps that the tree made. The others are the prover's.
    pub(super) quiet: HashSet<StepId>,
    /// The copies that have been made of steps, for turned boards.
    pub(super) turned: HashMap<(StepId, Symmetry), StepId>,
    /// The attacks that earlier runs were working on, in the image that stands for each position.
    chosen: HashMap<Key, Choice>,
    journal: Option<Journal>,
}

impl Lemmas {
    /// What an entry of each map takes at worst, which is while the map grows.
    const ENTRY_BYTES: usize = 100;

    /// All that a work folder holds. What is proved from now on is added to the shard's file there.
    /// A folder that would take over `most_bytes` of memory is refused.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(
        folder: &std::path::Path,
        shard: crate::support::jobs::Shard,
        game: &Board,
        most_bytes: usize,
    ) -> Result<Self> {
        let mut lemmas = Self::default();
        let journal = Journal::open(folder, shard, game, &mut |entry, places| {
            lemmas.add(entry, game, places)?;
            Ok(lemmas.bytes() <= most_bytes)
        })?;
        lemmas.journal = Some(journal);
        Ok(lemmas)
    }

    /// `places` has the place in memory of each step that the entry's file has had so far.
    fn add(&mut self, entry: Entry, game: &Board, places: &mut Vec<StepId>) -> Result<()> {
        const MISSING: &str = "it needs a step that is not there";
        for step in entry.steps {
            ensure!(
                (step.successors()).all(|it| (it as usize) < places.len()),
                MISSING
            );
            places.push(self.steps.add(step.renumbered(|it| places[it as usize])));
        }
        let size = game.size();
        let rule = game.rule();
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

    /// The step that wins `board` for the side to move, if that is known.
    pub(super) fn recall(&mut self, board: &Board) -> Option<StepId> {
        let (key, symmetry) = Key::of(board);
        let &(step, proved_in) = self.proved.get(&key)?;
        Some(self.after_turning(symmetry.then(proved_in.inverse()), step))
    }

    /// Keeps the fact that `step`, which is no mirror, wins `board`.
    pub(super) fn record(&mut self, board: &Board, step: StepId, is_quiet: bool) -> Result<()> {
        self.learn(board, step, is_quiet);
        self.write(board, Fact::Won { step, is_quiet })
    }

    fn learn(&mut self, board: &Board, step: StepId, is_quiet: bool) {
        let (key, symmetry) = Key::of(board);
        self.proved.entry(key).or_insert((step, symmetry));
        self.chosen.remove(&key);
        self.quiet.extend(is_quiet.then_some(step));
    }

    /// Notes the attack that is being worked on, so that a later run takes up the same one.
    pub(super) fn record_choice(&mut self, board: &Board, choice: Choice) -> Result<()> {
        self.write(board, Fact::Chosen(choice))
    }

    fn write(&mut self, board: &Board, fact: Fact) -> Result<()> {
        match &mut self.journal {
            Some(journal) => journal.append(&self.steps, board, fact),
            None => Ok(()),
        }
    }

    fn learn_choice(&mut self, board: &Board, choice: Choice) {
        let (key, symmetry) = Key::of(board);
        let point = symmetry.apply(choice.point);
        self.chosen.insert(key, Choice { point, ..choice });
    }

    pub(super) fn earlier_choice(&self, board: &Board) -> Option<Choice> {
        let (key, symmetry) = Key::of(board);
        let choice = *self.chosen.get(&key)?;
        let point = symmetry.inverse().apply(choice.point);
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
        let entries = self.proved.len() + self.chosen.len() + self.turned.len();
        // A quarter more is for the journal's numbering, and for putting the proof together.
        self.steps.bytes() / 4 * 5 + entries * Self::ENTRY_BYTES
    }
}
