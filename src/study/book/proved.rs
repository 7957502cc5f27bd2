//! Puts the positions of a proof into a book.

use anyhow::Result;

use super::{Book, BookPosition, entry::Value, study::Findings};
use crate::{proof::Proof, rules::Board, search::score};

/// A large proof has billions of positions, so only this many are kept, from the root down.
const MOST_POSITIONS: usize = 20_000;

/// Keeps a verified proof of `board`.
pub fn keep(book: &Book, board: &Board, proof: &Proof) -> Result<()> {
    let positions = proof.positions(board, MOST_POSITIONS);
    book.write(|edit| {
        let wins = positions.into_iter().map(|(board, win)| {
            let value = Value::exact(score::win_in(win.plies as i32), 0, vec![win.point]);
            (board, value)
        });
        let loss = (proof.winner() != board.to_move()).then(|| {
            let value = Value::exact(score::loss_in(proof.plies() as i32), 0, proof.main_line());
            (board.clone(), value)
        });
        for (board, value) in wins.chain(loss) {
            Findings::proved(BookPosition::to_search(&board)?, value).keep(edit)?;
        }
        Ok(())
    })
}
