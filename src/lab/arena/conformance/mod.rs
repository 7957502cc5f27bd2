//! Walks an engine through all that Gomocup's judge and Piskvork rely on.

mod checks;
mod positions;
mod talk;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use checks::Passed;
use serde::Serialize;
use talk::{Fault, FaultKind, Talk};

use super::{
    player::{Player, SharedLimits, players},
    process::Process,
    program::Program,
};
use crate::{rules::Rule, support::stop::Stop};

/// An engine that has left so many checks without a reply is tried no further.
const MOST_SILENCES: usize = 3;
/// Only this check holds the engine to its limit.
const MEMORY: &str = "memory";
const ENDINGS: [(&str, &str); 2] = [("\r\n", "CRLF"), ("\n", "LF")];

type Step = fn(&mut Talk) -> Passed;

const COMMANDS: [(&str, Step); 14] = [
    ("about", checks::about),
    ("begin", checks::begin),
    ("turn", checks::turns),
    ("empty-board", checks::empty_board),
    ("judge-order", checks::judge_s_order),
    ("coordinates", checks::coordinates),
    ("own-stones", checks::own_stones),
    ("board-clears", checks::board_clears),
    ("restart", checks::restart),
    ("second-start", checks::second_start),
    ("takeback", checks::takeback),
    ("rectstart", checks::rectstart),
    ("info", checks::info),
    ("unknown", checks::unknown),
];

/// Each with its limits, and the milliseconds that they allow.
const CLOCKS: [(&str, &str, u64); 3] = [
    ("turn-time", "INFO timeout_turn 500", 500),
    ("no-time", "INFO timeout_turn 0", 0),
    (
        "time-left",
        "INFO timeout_turn 30000\nINFO time_left 500",
        500,
    ),
];

pub struct Terms {
    pub engine: String,
    pub dir: Option<PathBuf>,
    /// Without these, the engine claims each rule that it does not refuse.
    pub rules: Option<Vec<Rule>>,
    pub memory_mb: u32,
    pub tolerance: Duration,
    pub patience: Duration,
}

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    /// For a failure: what happened, the likely cause, and the lines sent and received.
    pub detail: String,
}

struct Examiner<'a, F> {
    terms: &'a Terms,
    player: Player,
    program: Program,
    stop: &'a Stop,
    /// One that the engine can read.
    ending: &'static str,
    silences: usize,
    checks: Vec<Check>,
    on_check: F,
}

/// It fails only if the engine cannot be started at all.
pub fn run(terms: &Terms, stop: &Stop, on_check: impl FnMut(&Check)) -> Result<Vec<Check>> {
    let mut player = players(&[terms.words()], &SharedLimits::default())?.remove(0);
    player.memory_mb = terms.memory_mb.into();
    let mut examiner = Examiner {
        terms,
        program: Program::find(&player)?,
        player,
        stop,
        ending: ENDINGS[0].0,
        silences: 0,
        checks: Vec::new(),
        on_check,
    };
    examiner.examine()?;
    Ok(examiner.checks)
}

impl Terms {
    fn words(&self) -> Vec<String> {
        let dir = self
            .dir
            .as_ref()
            .map(|dir| format!("dir={}", dir.display()));
        [self.engine.clone()].into_iter().chain(dir).collect()
    }
}

impl<F: FnMut(&Check)> Examiner<'_, F> {
    fn examine(&mut self) -> Result<()> {
        // Without these nothing else can be learned.
        if !self.check("flush", checks::flush)? {
            return Ok(());
        }
        self.check_endings()?;
        if !self.check("start", checks::start)? {
            return Ok(());
        }
        for (name, step) in COMMANDS {
            self.check(name, step)?;
        }
        let Terms {
            rules, tolerance, ..
        } = self.terms;
        for &rule in rules.as_deref().unwrap_or(&Rule::ALL) {
            self.check(rule.name(), |talk| {
                checks::rule(talk, rule, rules.is_some())
            })?;
        }
        for (name, limits, allowed_ms) in CLOCKS {
            self.check(name, |talk| {
                checks::clock(talk, limits, allowed_ms, *tolerance)
            })?;
        }
        self.check(MEMORY, checks::memory)?;
        self.check("output", checks::output)?;
        self.check("end", checks::end).map(drop)
    }

    /// What fails under both endings is another check's to find.
    fn check_endings(&mut self) -> Result<()> {
        let mut failures = Vec::new();
        for (ending, name) in ENDINGS {
            let mut talk = self.talk(ending, 0)?;
            if let Err(fault) = checks::each_kind_of_line(&mut talk) {
                failures.push((ending, name, fault, talk));
            }
        }
        match <[_; 1]>::try_from(failures) {
            Ok([(ending, name, fault, talk)]) => {
                self.ending = ENDINGS[usize::from(ending == ENDINGS[0].0)].0;
                let what = format!("with {name}, {}", fault.what);
                let cause = "managers end their lines with CRLF or with LF, so trim each line";
                self.record(
                    "line-endings",
                    Err(Fault::new(what, cause)),
                    &talk.transcript(),
                );
            }
            Err(_) => self.record("line-endings", Ok("it reads CRLF and LF alike".into()), ""),
        }
        Ok(())
    }

    /// Says whether it has passed.
    fn check(
        &mut self,
        name: &'static str,
        step: impl FnOnce(&mut Talk) -> Passed,
    ) -> Result<bool> {
        if self.silences == MOST_SILENCES || self.stop.is_raised() {
            return Ok(false);
        }
        let limit_mb = if name == MEMORY {
            self.player.memory_mb
        } else {
            0
        };
        let mut talk = self.talk(self.ending, limit_mb)?;
        let mut result = step(&mut talk);
        if let Err(fault) = &mut result
            && fault.kind == FaultKind::Silence
        {
            self.silences += 1;
            if self.silences == MOST_SILENCES {
                fault.cause += ". With so many replies missing, the other checks are left out";
            }
        }
        let passed = result.is_ok();
        self.record(name, result, &talk.transcript());
        Ok(passed)
    }

    fn talk(&self, ending: &'static str, limit_mb: u64) -> Result<Talk> {
        Ok(Talk {
            process: Process::start(
                self.program.command(&self.player),
                limit_mb,
                true,
                self.stop,
            )?,
            ending,
            patience: self.terms.patience,
            memory_mb: self.terms.memory_mb,
            stray: None,
        })
    }

    fn record(&mut self, name: &'static str, result: Passed, transcript: &str) {
        if self.stop.is_raised() {
            return;
        }
        let check = Check {
            name,
            passed: result.is_ok(),
            detail: result.unwrap_or_else(|Fault { what, cause, .. }| {
                format!("{what}\nLikely cause: {cause}.\n{transcript}")
            }),
        };
        (self.on_check)(&check);
        self.checks.push(check);
    }
}
