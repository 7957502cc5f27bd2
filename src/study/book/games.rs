//! The games that a book has counted. It keeps each, so that none is counted twice, whether a file
//! is imported again or two books are merged.

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::{
    BookPosition,
    entry::{GameId, PlayedGame, Tally},
    key::Key,
};
use crate::{
    rules::{Move, Outcome, Rows},
    study::record::{Tree, Winner},
};

impl PlayedGame {
    /// The main line, if it was played: a tree of variations with no players and no result is a
    /// study, not a game.
    pub fn of(tree: &Tree, rows: Rows) -> Result<Option<Self>> {
        let details = &tree.details;
        let has_players = details.names.iter().any(|name| !name.is_empty());
        let is_study = tree.lines() > 1 && !has_players && details.winner().is_none();
        if !tree.has_moves() || is_study || tree.is_marked_as_study() {
            return Ok(None);
        }
        let record = tree.record(rows)?;
        let on_board = record.replay()?.outcome().map(Winner::from);
        let winner = on_board.or(details.winner());
        let start = BookPosition::new(record.start()?)?.address();
        let turned = |played: &Move| Some(start.symmetry.apply(played.point()?));
        Ok(Some(Self {
            moves: record.moves.iter().map(turned).collect(),
            start: start.key,
            tally: Tally {
                games: 1,
                black_wins: (winner == Some(Winner::Black)).into(),
                white_wins: (winner == Some(Winner::White)).into(),
                draws: (winner == Some(Winner::Draw)).into(),
            },
        }))
    }

    /// Games are the same if their moves, players, date, event and result are. `repeat` tells apart
    /// those of one file.
    pub fn id(&self, tree: &Tree, repeat: u32) -> Result<GameId> {
        let details = &tree.details;
        let identity = (self, &details.names, &details.date, &details.event, repeat);
        let hash = Sha256::digest(serde_json::to_vec(&identity)?);
        Ok(hash[..size_of::<GameId>()].try_into()?)
    }

    /// The positions that it went through.
    pub fn keys(&self) -> Result<Vec<Key>> {
        let mut position = BookPosition::of(&self.start)?;
        let mut keys = vec![self.start.clone()];
        for played in &self.moves {
            match position.make(played.map_or(Move::Pass, Move::Stone)) {
                // A second pass leads back, and a game may outgrow the book.
                Ok(Some(Outcome::Passes)) | Err(_) => break,
                Ok(_) => keys.push(position.address().key),
            }
        }
        Ok(keys)
    }
}
