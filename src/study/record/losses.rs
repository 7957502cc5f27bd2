//! What a format cannot hold of a game.

use std::{collections::BTreeSet, fmt};

use serde::Serialize;

use super::{Format, Note, Tree};
use crate::rules::{Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    Rule,
    Size,
    Variations,
    /// Those that set up stones, or in which a side moves twice.
    IrregularVariations,
    /// Those at the end of the game. A pass before a stone cannot be left out.
    Passes,
    Comments,
    Labels,
    Marks,
    Times,
    Names,
    Date,
    Event,
    Result,
    OpeningRule,
    OtherProperties,
}

#[derive(Default, Serialize)]
pub struct Losses(BTreeSet<Loss>);

impl Losses {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, loss: Loss) -> bool {
        self.0.contains(&loss)
    }

    pub(super) fn add_if(&mut self, loss: Loss, is_lost: bool) {
        self.0.extend(is_lost.then_some(loss));
    }

    /// Adds all that `tree` has and `format` has no place for.
    pub(super) fn add_of(&mut self, tree: &Tree, format: Format) {
        let details = &tree.details;
        // A result that the board shows is in the moves.
        let has_result = !details.result.is_empty()
            && format != Format::Sgf
            && (details.result.len() > 2 || details.winner() != tree.winner_on_board());
        let assumed = if format == Format::Lib {
            Rule::Renju
        } else {
            Rule::Freestyle
        };
        let facts = [
            (Loss::Rule, tree.rule != assumed),
            (Loss::Size, tree.size != Size::STANDARD),
            (Loss::Variations, tree.lines() > 1),
            (
                Loss::Names,
                details.names.iter().any(|name| !name.is_empty()),
            ),
            (Loss::Date, !details.date.is_empty()),
            (Loss::Event, !details.event.is_empty()),
            (Loss::Result, has_result),
            (Loss::OpeningRule, !details.opening_rule.is_empty()),
        ];
        let facts = facts
            .into_iter()
            .filter_map(|(loss, has)| has.then_some(loss));
        let notes = tree.all_notes().filter_map(|note| match note {
            Note::Comment(_) => Some(Loss::Comments),
            Note::Label(..) => Some(Loss::Labels),
            Note::Mark | Note::Start => Some(Loss::Marks),
            Note::Time(_) => Some(Loss::Times),
            // These say only what kind of file it was.
            Note::Other(property) if ["GM", "AP"].contains(&property.name.as_str()) => None,
            Note::Other(_) => Some(Loss::OtherProperties),
            Note::Setup(..) | Note::Turn(_) => None,
        });
        self.0
            .extend(facts.chain(notes).filter(|&loss| !holds(format, loss)));
    }
}

impl Tree {
    /// Whether a [`Record`](super::Record) and one of our opening rules are all that there is to it.
    pub fn is_bare(&self) -> bool {
        let mut losses = Losses::default();
        losses.add_of(self, Format::Psq);
        let details = &self.details;
        let is_foreign = !details.opening_rule.is_empty() && details.own_opening_rule().is_none();
        losses.add_if(Loss::OpeningRule, is_foreign);
        let sets_up = |id| {
            self.notes(id)
                .iter()
                .any(|note| matches!(note, Note::Setup(..)))
        };
        losses.is_empty() && !self.main_line().skip(1).any(sets_up)
    }
}

fn holds(format: Format, part: Loss) -> bool {
    use Loss::*;
    match format {
        Format::Sgf => part != Times,
        Format::Lib => matches!(part, Variations | Comments | Labels | Marks),
        Format::Psq => matches!(part, Rule | Size | Names | Times | OpeningRule),
        Format::Pos => matches!(part, Rule | Size),
        Format::Link => false,
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = self.0.iter().map(|loss| match loss {
            Loss::Rule => "the rule",
            Loss::Size => "the size",
            Loss::Variations => "variations",
            Loss::IrregularVariations => "variations with set-up stones or moves out of turn",
            Loss::Passes => "the closing passes",
            Loss::Comments => "comments",
            Loss::Labels => "labels",
            Loss::Marks => "marks",
            Loss::Times => "the moves' times",
            Loss::Names => "the players' names",
            Loss::Date => "the date",
            Loss::Event => "the event",
            Loss::Result => "the result",
            Loss::OpeningRule => "the opening rule",
            Loss::OtherProperties => "other properties",
        });
        f.write_str(&words.collect::<Vec<_>>().join(", "))
    }
}
