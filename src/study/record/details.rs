//! What is said of a game as a whole.

use serde::{Deserialize, Serialize};

use crate::rules::{Colour, Outcome, Rule, opening::OpeningRule};

/// Opening rules that are named in place of renju itself.
const RENJU_OPENINGS: [&str; 9] = [
    "rif",
    "soosyrv",
    "soosorv",
    "soosõrv",
    "taraguchi",
    "yamaguchi",
    "tarannikov",
    "sakata",
    "jonsson",
];

/// Whatever is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Details {
    /// By colour.
    pub names: [String; 2],
    pub date: String,
    pub event: String,
    /// As SGF writes it: `B+`, `W+R`, or `0` for a draw. It need not agree with the board.
    pub result: String,
    /// By the file's own name for it, such as `Soosyrv-8`.
    pub opening_rule: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    Black,
    White,
    /// Neither.
    Draw,
}

impl Winner {
    pub fn of(colour: Colour) -> Self {
        [Self::Black, Self::White][colour.index()]
    }

    /// As [`Details::result`] has it.
    pub fn result(self) -> &'static str {
        ["B+", "W+", "0"][self as usize]
    }
}

impl From<Outcome> for Winner {
    fn from(outcome: Outcome) -> Self {
        outcome.winner().map_or(Self::Draw, Self::of)
    }
}

impl Details {
    /// The opening rule, if it is named just as we write it.
    pub fn own_opening_rule(&self) -> Option<OpeningRule> {
        OpeningRule::named_in(&self.opening_rule)
            .filter(|rule| rule.to_string() == self.opening_rule)
    }

    pub fn winner(&self) -> Option<Winner> {
        let result = self.result.to_ascii_lowercase();
        match result.split('+').next()?.trim() {
            "b" | "black" => Some(Winner::Black),
            "w" | "white" => Some(Winner::White),
            "0" | "draw" | "jigo" => Some(Winner::Draw),
            _ => None,
        }
    }
}

/// The rule that a field for it names: by its name, its protocol value or a renju opening rule.
pub fn rule_stated_by(field: &str) -> Option<Rule> {
    let field = field.trim().to_lowercase();
    let named = || {
        Rule::ALL
            .into_iter()
            .rfind(|rule| field.contains(rule.name()))
    };
    let is_renju = RENJU_OPENINGS.iter().any(|name| field.starts_with(name));
    (field.parse().ok())
        .or_else(named)
        .or(is_renju.then_some(Rule::Renju))
}

/// The rule that is a whole word of any text: `2025-Caro-0_0_5_2` has one, and `carol` has none.
pub fn rule_among_words(text: &str) -> Option<Rule> {
    let words = format!(" {text} ").to_lowercase();
    let words = words.replace(|c: char| !c.is_alphabetic(), " ");
    let is_there = |rule: &Rule| words.contains(&format!(" {} ", rule.name().replace('-', " ")));
    Rule::ALL.into_iter().rfind(is_there)
}
