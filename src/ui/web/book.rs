//! The server's book, as the page reads it and adds to it.

use anyhow::{Context, Result, ensure};

use super::{
    messages::{BookMove, BookPage},
    position::Position,
    questions::{NO_BOOK, Service},
};
use crate::{
    rules::Move,
    search::score,
    study::{
        analysis::Decisions,
        book,
        book::{
            Book, BookPosition, Bound, decisions, drill,
            params::MAX_COMMENT,
            summary::{MoveSummary, Summary},
        },
    },
    support::text,
};

impl Service {
    pub(super) fn has_book(&self) -> bool {
        self.book.is_some()
    }

    fn place(&self, position: &Position) -> Result<(&Book, BookPosition)> {
        let book = self.book.as_deref().context(NO_BOOK)?;
        let board = position.stand()?.record()?.replay()?;
        Ok((book, BookPosition::new(board)?))
    }

    pub(super) fn look_up(&self, position: &Position) -> Result<BookPage> {
        let (book, here) = self.place(position)?;
        let summary = book::surviving_damage(|| Summary::of(&book.read()?, &here))?;
        let moves = summary.moves.into_iter().filter(|it| it.same_as.is_none());
        let decided = |phase| {
            let valued = book::surviving_damage(|| decisions::ranked(&book.read()?, phase))?;
            anyhow::Ok(Decisions::new(phase, &valued))
        };
        let standing = position.stand()?;
        Ok(BookPage {
            decisions: standing.pending().map(decided).transpose()?,
            is_known: summary.known,
            comment: summary.comment,
            moves: moves.map(BookMove::from).collect(),
            positions: summary.positions,
        })
    }

    pub(super) fn drill(&self, position: &Position, is_own: bool) -> Result<Vec<Move>> {
        let (book, here) = self.place(position)?;
        let moves = if is_own {
            drill::good_moves
        } else {
            drill::replies
        };
        book::surviving_damage(|| moves(&book.read()?, &here))
    }

    pub(super) fn keep(
        &self,
        position: &Position,
        comment: Option<String>,
        replaced: &str,
    ) -> Result<()> {
        let (book, here) = self.place(position)?;
        ensure!(
            comment
                .as_ref()
                .is_none_or(|text| text.len() <= MAX_COMMENT),
            "a book's comment may hold {MAX_COMMENT} bytes"
        );
        ensure!(
            !comment.as_deref().is_some_and(text::is_garbled),
            "the comment is garbled: open its file again, and choose its language"
        );
        let write = || {
            book.write(|edit| {
                book::change(edit, &here, |entry| {
                    if let Some(text) = comment {
                        ensure!(
                            entry.comment == replaced,
                            "the book's comment has been changed elsewhere: read it, and try again"
                        );
                        entry.comment = text;
                    }
                    Ok(())
                })
            })
        };
        book::surviving_damage(write).map(drop)
    }
}

impl From<MoveSummary> for BookMove {
    fn from(it: MoveSummary) -> Self {
        let is_exact = it.worth.bound == Some(Bound::Exact);
        Self {
            played: it.played.to_string(),
            result: it.worth.result,
            points: it.worth.score.filter(|_| is_exact).map(score::expectation),
            depth: it.worth.depth,
            label: it.label,
            games: it.games.games.into(),
            comment: it.comment,
        }
    }
}
