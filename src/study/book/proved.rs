//! Puts the positions of a proof into a book, and suggests attacks from a book for a new proof.

use anyhow::Result;

use super::{
    Book, BookPosition, Label,
    entry::Value,
    position::Child,
    study::{Findings, Knowledge},
};
use crate::{proof::Proof, rules::Board, search::score, solver::Advice};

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

/// The move to try first: a proved win, or else the quickest win that is claimed, or else the best
/// by this engine's searches.
pub fn advice(book: &Book, board: &Board) -> Result<Option<Advice>> {
    let (book, position) = (book.read()?, BookPosition::to_search(board)?);
    let claim = |child: &Child| {
        let (point, shown) = (child.played.point()?, child.entry.shown());
        let is_claimed =
            shown.label == Some(Label::WIN) && board.foul(point, board.to_move()).is_none();
        is_claimed.then(|| (point, shown.plies().unwrap_or(i32::MAX)))
    };
    let children = position.children(&book)?;
    let claimed = children.iter().filter_map(claim).min_by_key(|it| it.1);
    let own = Knowledge::recall(&book, position)?.best_move();
    Ok(match (own, claimed) {
        (Some((point, score)), _) if score::is_win(score) => Some((point, Some(score))),
        (_, Some((point, _))) => Some((point, None)),
        (Some((point, score)), None) if !score::is_loss(score) => Some((point, Some(score))),
        _ => None,
    }
    .map(|(point, score)| Advice { point, score }))
}
