//! Answers what needs no search.

#[cfg(feature = "cli")]
use std::sync::Arc;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{
    files,
    games::Catalogue,
    lessons,
    messages::{Answer, Question},
    shelf::Shelves,
    study::Study,
    view::View,
};
#[cfg(feature = "cli")]
use crate::study::book::Book;
use crate::{engine::Options, proof::Proof, support::stop::Stop};

/// What a back end was started with.
#[derive(Default)]
pub struct Service {
    pub options: Options,
    /// A game for the page to open.
    pub given: Option<Study>,
    #[cfg(feature = "cli")]
    pub book: Option<Arc<Book>>,
    pub shelves: Shelves,
}

impl Service {
    pub(super) fn answer(&self, question: Question, stop: &Stop) -> Result<Answer> {
        Ok(match question {
            Question::Catalogue => {
                Answer::Catalogue(Catalogue::new(self.options.threads, self.has_book()))
            }
            Question::View { position } => Answer::View(View::of(&position.stand()?)),
            Question::Open {
                name,
                base64,
                encoding,
                index,
                player,
            } => {
                let bytes = BASE64_STANDARD.decode(base64)?;
                Answer::Open(if index.is_none() && Proof::begins(&bytes[..]) {
                    files::open_proof(&bytes)?
                } else {
                    let contents = files::read(&name, &bytes, encoding.as_deref())?;
                    files::open(contents, index, player.as_deref(), stop)?
                })
            }
            Question::Given => Answer::Given(self.given.clone()),
            Question::Save { study, format } => Answer::Save(files::save(&study, format)?),
            Question::Link { position } => Answer::Link(files::link(&position.stand()?)),
            Question::Book { position } => Answer::Book(self.look_up(&position)?),
            Question::Keep {
                position,
                comment,
                replaced,
            } => {
                self.keep(&position, comment, &replaced)?;
                Answer::Keep(self.look_up(&position)?)
            }
            Question::Drill { position, is_own } => Answer::Drill(self.drill(&position, is_own)?),
            Question::Shelve {
                shelf,
                is_new,
                files,
                encoding,
            } => {
                let encoding = encoding.as_deref();
                Answer::Shelve(
                    self.shelves
                        .with(&shelf, is_new, |it| it.add(&files, encoding))?,
                )
            }
            Question::Explore {
                shelf,
                filter,
                position,
            } => Answer::Explore(
                self.shelves
                    .with(&shelf, false, |it| it.explore(&filter, &position))?,
            ),
            Question::Take { shelf, number } => Answer::Take(self.shelves.with(
                &shelf,
                false,
                |it| it.take(number, stop),
            )?),
            Question::Puzzles => Answer::Puzzles(lessons::built_in_puzzles()?),
        })
    }
}

pub const NO_BOOK: &str = "there is no book: start `ainthu web` with --book FILE";

/// A browser has no book. The server's is in `book.rs`.
#[cfg(not(feature = "cli"))]
impl Service {
    fn has_book(&self) -> bool {
        false
    }

    fn look_up(&self, _: &super::position::Position) -> Result<super::messages::BookPage> {
        anyhow::bail!(NO_BOOK)
    }

    fn drill(&self, _: &super::position::Position, _: bool) -> Result<Vec<crate::rules::Move>> {
        anyhow::bail!(NO_BOOK)
    }

    fn keep(&self, _: &super::position::Position, _: Option<String>, _: &str) -> Result<()> {
        anyhow::bail!(NO_BOOK)
    }
}
