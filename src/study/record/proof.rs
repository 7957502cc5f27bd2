//! A proof as a game whose variations are the defences.

use anyhow::{Context, Result, ensure};

use super::{Given, NodeId, Note, Record, Tree};
use crate::{
    proof::{self, Proof, ProofError},
    rules::Rows,
    support::stop::Stop,
};

/// A proof shares its steps among lines, so written out they could be billions.
const MOST_LINES: usize = 2000;

impl Record {
    /// The position that a proof begins with: as moves where it can be, so that an opening has its name.
    pub fn of_proof(proof: &Proof) -> Result<Self> {
        let mut record = Self::new(Given::default().or(Some(proof.rule), Some(proof.size)));
        match proof.as_game() {
            Some(board) => record.moves = board.moves().iter().map(|&it| it.into()).collect(),
            None => {
                record.setup = [proof.black.clone(), proof.white.clone()];
                record.first = proof.to_move;
            }
        }
        record.replay()?;
        Ok(record)
    }
}

pub fn is_proof(json: &str) -> bool {
    json.contains(proof::FORMAT)
}

/// The proof is verified first, since the tree says that it wins.
pub fn read(json: &str, given: Given, rows: Rows, stop: &Stop) -> Result<Tree> {
    let proof = Proof::from_json(json)?;
    let own = Given::default().or(Some(proof.rule), Some(proof.size));
    ensure!(
        given.or(own.rule, own.size) == own,
        "a proof holds only under its own rule and size"
    );
    match proof.verify_until(stop) {
        Err(stopped @ ProofError::Stopped) => return Err(stopped.into()),
        verdict => verdict.context("the proof is not valid")?,
    };
    let main = proof.main_lines(MOST_LINES)?;
    let mut tree = Tree::of(&Record {
        rows,
        setup: [proof.black.clone(), proof.white.clone()],
        first: proof.to_move,
        ..Record::new(own)
    })?;
    for line in &main.lines {
        let placed = |point| rows.flip(proof.size, point);
        let line: Vec<_> = line.iter().map(|played| played.map(placed)).collect();
        tree.graft(NodeId::ROOT, proof.to_move, &line)?;
    }
    let extent = if main.is_whole {
        "These are the defences that it lists; any other move loses to the threat.".into()
    } else {
        format!("These are {MOST_LINES} of its lines, and it has more.")
    };
    let comment = format!("A verified proof that {} wins. {extent}", proof.winner);
    tree.annotate(NodeId::ROOT, [Note::Comment(comment.into())]);
    Ok(tree)
}
