//! The commands of the opening rules. Each stands for a point in an [`OpeningPhase`], so the one
//! table here serves both the engine, which reads them, and the referee, which writes them.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use super::game::wire;
use crate::rules::{
    Point, Rule, Size,
    opening::{
        Action, Detour, OpeningPhase,
        OpeningRule::{self, *},
        Task, Turn,
    },
};

/// What has happened since the last stone was placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Since {
    Nothing,
    Swap,
    /// Black has chosen to offer ten.
    Detour,
    Offers,
}

#[derive(Debug, PartialEq, Eq)]
pub struct StepCommand {
    name: &'static str,
    rule: OpeningRule,
    stones: RangeInclusive<usize>,
    since: Since,
}

const fn step(
    name: &'static str,
    rule: OpeningRule,
    stones: RangeInclusive<usize>,
    since: Since,
) -> StepCommand {
    StepCommand {
        name,
        rule,
        stones,
        since,
    }
}

static COMMANDS: [StepCommand; 22] = [
    step("PROBOARD", Pro, 0..=2, Since::Nothing),
    step("LONGPROBOARD", LongPro, 0..=2, Since::Nothing),
    step("RIFSTEP1", Rif, 0..=0, Since::Nothing),
    step("RIFSTEP2", Rif, 3..=3, Since::Nothing),
    step("RIFSTEP3", Rif, 3..=3, Since::Swap),
    step("RIFSTEP4", Rif, 4..=4, Since::Nothing),
    step("RIFSTEP5", Rif, 4..=4, Since::Offers),
    step("YAMAGUCHISTEP1", Yamaguchi, 0..=0, Since::Nothing),
    step("YAMAGUCHISTEP2", Yamaguchi, 3..=3, Since::Nothing),
    step("YAMAGUCHISTEP3", Yamaguchi, 3..=3, Since::Swap),
    step("YAMAGUCHISTEP4", Yamaguchi, 4..=4, Since::Nothing),
    step("YAMAGUCHISTEP5", Yamaguchi, 4..=4, Since::Offers),
    step("SOOSYRVSTEP1", Soosorv8, 0..=0, Since::Nothing),
    step("SOOSYRVSTEP2", Soosorv8, 3..=3, Since::Nothing),
    step("SOOSYRVSTEP3", Soosorv8, 3..=3, Since::Swap),
    step("SOOSYRVSTEP4", Soosorv8, 4..=4, Since::Nothing),
    step("SOOSYRVSTEP5", Soosorv8, 4..=4, Since::Swap),
    step("SOOSYRVSTEP6", Soosorv8, 4..=4, Since::Offers),
    // With no stones there has been no swap, and there is none to be had either.
    step("TARAGUCHISTEP1", Taraguchi10, 0..=5, Since::Swap),
    step("TARAGUCHISTEP2", Taraguchi10, 1..=5, Since::Nothing),
    step("TARAGUCHISTEP3", Taraguchi10, 4..=4, Since::Detour),
    step("TARAGUCHISTEP4", Taraguchi10, 4..=4, Since::Offers),
];

impl StepCommand {
    /// By its name in upper case.
    pub fn named(name: &str) -> Option<&'static Self> {
        COMMANDS.iter().find(|command| command.name == name)
    }

    /// Whether a line of offers follows its DONE.
    pub fn has_offers(&self) -> bool {
        self.since == Since::Offers
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct StepRequest {
    pub command: &'static StepCommand,
    /// How many fifth moves there are, or may be declared.
    pub number: Option<usize>,
    pub stones: Vec<Point>,
    pub offers: Vec<Point>,
}

impl StepRequest {
    /// The request for the turn that is due, if the rule has such commands.
    pub fn of(phase: &OpeningPhase) -> Option<Self> {
        let rule = phase.rule();
        let stones = phase.board().moves();
        let since = match phase.step()?.task {
            Task::Keep => Since::Offers,
            _ if phase.follows_swap() => Since::Swap,
            _ => Since::Nothing,
        };
        let command = COMMANDS.iter().find(|command| {
            command.rule == rule
                && command.stones.contains(&stones.len())
                && (command.since == since || stones.is_empty())
        })?;
        let has_number = match rule {
            Yamaguchi => !stones.is_empty(),
            _ => matches!(rule, Soosorv8 | Taraguchi10),
        };
        Some(Self {
            command,
            number: has_number.then_some(phase.offers_due()),
            stones: stones.into(),
            offers: phase.offers().into(),
        })
    }

    pub fn name(&self) -> &'static str {
        self.command.name
    }

    /// All of its lines.
    pub fn text(&self) -> String {
        let mut lines = vec![match self.number {
            Some(number) => format!("{} {number}", self.name()),
            None => self.name().into(),
        }];
        lines.extend(self.stones.iter().copied().map(wire));
        lines.push("DONE".into());
        lines.extend(self.command.has_offers().then(|| cells_text(&self.offers)));
        lines.join("\n") + "\n"
    }

    /// The point of the opening that it stands for, if the rule allows all that led there.
    pub fn phase(&self, size: Size, game: Rule) -> Result<OpeningPhase> {
        let StepCommand { rule, since, .. } = self.command;
        let stones = self.stones.len();
        let (least, most) = self.command.stones.clone().into_inner();
        let expected = if least == most {
            least.to_string()
        } else {
            format!("{least} to {most}")
        };
        ensure!(
            (least..=most).contains(&stones),
            "expected {expected} stones but got {stones}"
        );
        let mut phase = OpeningPhase::new(*rule, size, game)?;
        phase = phase.replay(&self.stones, self.declared()?)?;
        match since {
            Since::Swap if stones > 0 => phase.act(Action::Swap)?,
            Since::Detour => phase.act(Action::Take(Detour::OfferTen))?,
            Since::Offers => {
                ensure!(!self.offers.is_empty(), "the offers are missing");
                phase = phase.after(&Turn {
                    cells: self.offers.clone(),
                    declared: None,
                })?;
                ensure!(
                    phase.offers() == self.offers,
                    "under {rule}, black offers {} fifth moves",
                    phase.offers_due()
                );
            }
            Since::Swap | Since::Nothing => (),
        }
        Ok(phase)
    }

    /// The number, once it is one that a player has declared. Before that it is the rule's own.
    fn declared(&self) -> Result<Option<usize>> {
        let rule = self.command.rule;
        if matches!((rule, self.stones.len()), (Yamaguchi, 3..) | (Soosorv8, 4)) {
            let number = self
                .number
                .or(self.command.has_offers().then_some(self.offers.len()));
            return number
                .context("the number of fifth moves is missing")
                .map(Some);
        }
        let is_own = |number| number == rule.offers() && rule != Yamaguchi;
        if let Some(number) = self.number.filter(|&number| !is_own(number)) {
            anyhow::bail!("under {rule}, {number} is not the number for this step");
        }
        Ok(None)
    }
}

fn cells_text(cells: &[Point]) -> String {
    let words: Vec<String> = cells.iter().copied().map(wire).collect();
    words.join(" ")
}

/// The reply that gives a turn.
pub fn turn_text(turn: &Turn) -> String {
    match turn.declared {
        _ if turn.is_swap() => "SWAP".into(),
        Some(number) => format!("{} {number}", cells_text(&turn.cells)),
        None => cells_text(&turn.cells),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::SeedableRng;

    use super::*;
    use crate::engine::random_turn;

    proptest! {
        #![proptest_config(crate::testing::cases(100))]

        #[test]
        fn the_engine_reads_each_request_as_the_referee_means_it(seed: u64, rule in 2..8usize) {
            let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let mut phase = OpeningPhase::new(OpeningRule::ALL[rule], Size::STANDARD, Rule::Renju).unwrap();
            while phase.step().is_some() {
                let read = StepRequest::of(&phase).unwrap().phase(Size::STANDARD, Rule::Renju).unwrap();
                prop_assert_eq!((read.step(), read.duty()), (phase.step(), phase.duty()));
                let actions = random_turn(&read, &mut rng).unwrap();
                phase = phase.after(&Turn::from(&actions[..])).unwrap();
            }
        }
    }
}
