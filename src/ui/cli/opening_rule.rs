//! The opening rules, as values of a flag.

use clap::{Arg, ValueEnum, builder::PossibleValue};

use crate::rules::{Rule, opening::OpeningRule};

impl ValueEnum for OpeningRule {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Swap => "Black in the centre, two more stones, and the other player may swap",
            Self::Swap2 => "Three stones; the other player takes a colour, or adds two more",
            Self::Pro => "Black starts in the centre, and plays next outside the central 5x5",
            Self::LongPro => "The same, outside the central 7x7",
            Self::Rif => "Renju: an opening, a swap, and two fifth moves for white to choose from",
            Self::Yamaguchi => "Renju: the same, but the opener declares the number of fifth moves",
            Self::Soosorv8 => "Renju: white declares up to 8 with move 4, and black may swap",
            Self::Taraguchi10 => "Renju: a swap after each of five moves, or ten fifth moves",
        }))
    }
}

/// Makes renju the default of `--rule` wherever `--opening` names one of its rules.
pub fn default_to_renju(rule: Arg) -> Arg {
    let openings = OpeningRule::ALL.into_iter().filter(|it| it.is_for_renju());
    rule.default_value_ifs(openings.map(|it| ("opening", it.name(), Some(Rule::Renju.name()))))
}
