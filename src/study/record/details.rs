//! What is said of a game as a whole.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    rules::{Colour, Outcome, Rule, opening::OpeningRule},
    support::quoted,
};

/// Opening rules that are named in place of renju itself.
const RENJU_OPENINGS: [&str; 12] = [
    "yamasyrv",
    "linhuan",
    "huan",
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
    /// The same in another script, where the file has that. They serve only to find a player.
    #[serde(skip)]
    pub native_names: [String; 2],
    pub date: String,
    pub event: String,
    /// As SGF writes it: `B+`, `W+R`, or `0` for a draw. It need not agree with the board.
    pub result: String,
    /// By the file's own name for it, such as `Soosyrv-8`.
    pub opening_rule: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
        let result = self.result.to_lowercase().replace(char::is_whitespace, "");
        let (side, how) = result.split_once('+').unwrap_or((&result, ""));
        match side.replace([':', '–'], "-").as_str() {
            // Some programs put the side that offered it first.
            _ if how == "draw" => Some(Winner::Draw),
            "b" | "black" | "1-0" | "黑胜" | "黑勝" | "黒勝" | "黒勝ち" => {
                Some(Winner::Black)
            }
            "w" | "white" | "0-1" | "白胜" | "白勝" | "白勝ち" => Some(Winner::White),
            "0" | "draw" | "jigo" | "1/2-1/2" | "0.5-0.5" | "½-½" | "和" | "和棋" | "満局" => {
                Some(Winner::Draw)
            }
            _ => None,
        }
    }

    /// Whether a colour's names have all of these words, in any order. They are in lower case.
    pub fn is_player(&self, colour: Colour, words: &str) -> bool {
        let (name, native) = (
            &self.names[colour.index()],
            &self.native_names[colour.index()],
        );
        let names = format!("{name} {native}").to_lowercase();
        let mut words = words.split(|c: char| c == ',' || c.is_whitespace());
        words.all(|word| names.contains(word))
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
    (field.parse().ok())
        .or_else(named)
        .or(is_renju_opening(&field).then_some(Rule::Renju))
}

/// What is said of a record whose rule had to be assumed.
pub fn rule_assumption(rule: Rule) -> String {
    format!("it names no rule, so {rule} is assumed")
}

/// Whether any word of a field is the name of one of renju's opening rules.
pub fn is_renju_opening(field: &str) -> bool {
    let field = field.to_lowercase();
    let mut words = field.split(|c: char| !c.is_alphabetic());
    words.any(|word| RENJU_OPENINGS.contains(&word))
}

/// As [`rule_stated_by`], and refuses a field that names neither a rule nor an opening rule, unless
/// the user has `given` the rule.
pub fn rule_of_field(field: &str, given: Option<Rule>) -> Result<Option<Rule>> {
    let rule = given.or(rule_stated_by(field));
    ensure!(
        rule.is_some() || field.trim().is_empty() || OpeningRule::named_in(field).is_some(),
        "its rule is {}, which is not known: name one with --rule",
        quoted(field)
    );
    Ok(rule)
}

/// The rule that is a whole word of any text: `2025-Caro-0_0_5_2` has one, and `carol` has none.
pub fn rule_among_words(text: &str) -> Option<Rule> {
    let words = format!(" {text} ").to_lowercase();
    let words = words.replace(|c: char| !c.is_alphabetic(), " ");
    let is_there = |rule: &Rule| words.contains(&format!(" {} ", rule.name().replace('-', " ")));
    Rule::ALL.into_iter().rfind(is_there)
}
