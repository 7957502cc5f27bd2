//! An engine that has been found and tried out. What would spoil every game stops the match here,
//! rather than being counted as a result.

use std::{process::Command, time::Duration};

use anyhow::{Context, Result, bail};

use super::{
    game_result::Termination,
    player::Player,
    program::Program,
    seat::{Halt, Seat, Stones},
    settings::{Beginning, Conditions},
};
use crate::{
    rules::{
        Point,
        opening::{OpeningPhase, OpeningRule},
    },
    support::stop::Stop,
};

/// Our engine never answers an INFO line, but its log says this of one that it could not use. So
/// the very build is asked, whose keys may be other than the runner's.
const IGNORED: &str = "ignored INFO ";
const LOG_FILTER: &str = "ainthu=warn";
/// How long an engine may take over its INFO lines.
const READING: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Entrant<'a> {
    pub player: Player,
    pub program: &'a Program,
    pub dialect: Dialect,
}

/// How an engine wants to be spoken to under an opening rule.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub stones: Stones,
    /// Rapfi answers ERROR to the value of an INFO key that it does not know.
    pub takes_seed: bool,
}

impl<'a> Entrant<'a> {
    /// Fails unless the engine answers START, knows the opening rule and, if it is ours, takes its
    /// INFO keys.
    pub fn try_out(
        player: &Player,
        program: &'a Program,
        conditions: Conditions,
        opening: Beginning,
        stop: &Stop,
    ) -> Result<Self> {
        let mut entrant = Self {
            player: player.clone(),
            program,
            dialect: Dialect {
                stones: Stones::Plain,
                takes_seed: true,
            },
        };
        let name = &player.name;
        let build = &program.build;
        let cannot_play = || format!("{name}, which is {build}, cannot play");
        entrant.check(conditions, stop).with_context(cannot_play)?;
        if let Beginning::Rule(rule) = opening {
            let dialect = entrant.find_dialect(rule, conditions, stop);
            entrant.dialect = dialect
                .with_context(cannot_play)?
                .unwrap_or(entrant.dialect);
        }
        Ok(entrant)
    }

    pub fn command(&self) -> Command {
        self.program.command(&self.player)
    }

    fn check(&self, conditions: Conditions, stop: &Stop) -> Result<()> {
        let has_keys = !self.player.info.is_empty();
        let mut command = self.command();
        if has_keys {
            command.env("RUST_LOG", LOG_FILTER).env_remove("AINTHU_LOG");
        }
        let mut seat = Seat::start(command, &self.player, conditions, false, stop)?;
        match seat.greet(&self.player.info_lines()) {
            Ok(()) => {
                seat.process.send("END\n".into());
                seat.process.close_input();
            }
            Err(Halt::Interrupted) => bail!("interrupted"),
            Err(Halt::Forfeit(_, detail)) => bail!("it {}", seat.with_stderr(detail)),
        }
        if has_keys {
            seat.await_exit(READING);
            seat.process.await_last_errors();
            let errors = seat.process.last_errors();
            if let Some((_, cause)) = errors.iter().find_map(|line| line.split_once(IGNORED)) {
                bail!("it ignores INFO {cause}");
            }
        }
        Ok(())
    }

    /// `None` if the engine fails in a way that is for the games to judge.
    fn find_dialect(
        &self,
        rule: OpeningRule,
        conditions: Conditions,
        stop: &Stop,
    ) -> Result<Option<Dialect>> {
        let phase = OpeningPhase::new(rule, conditions.size, conditions.rule)?;
        if rule != OpeningRule::Swap2 {
            return match self.try_turn(&phase, Stones::Plain, conditions, stop)? {
                Err(Halt::Forfeit(Termination::Refused, detail)) => bail!("it {detail}"),
                tried => Ok(tried.ok()),
            };
        }
        let Point { x, y } = conditions.size.centre();
        let moves = [(x, y), (x + 1, y), (x - 2, y + 2)].map(|(x, y)| Point::new(x, y));
        let phase = phase.replay(&moves, None)?;
        for stones in [Stones::Plain, Stones::Owned] {
            if let Ok(dialect) = self.try_turn(&phase, stones, conditions, stop)? {
                return Ok(Some(dialect));
            }
        }
        Ok(None)
    }

    /// The engine's dialect, if it makes sense of a request whose stones are written so.
    fn try_turn(
        &self,
        phase: &OpeningPhase,
        stones: Stones,
        conditions: Conditions,
        stop: &Stop,
    ) -> Result<Result<Dialect, Halt>> {
        const SEED: &str = "987654321";
        const MOST_STONES: usize = 5;
        let mut hurried = Player {
            turn_ms: Some(100),
            clock_ms: None,
            increment_ms: 0,
            ..self.player.clone()
        };
        let lenient = Conditions {
            tolerance_ms: 3000,
            ..conditions
        };
        let info = format!("INFO seed {SEED}\n{}", hurried.info_lines());
        // Its memory is for the games to judge.
        hurried.memory_mb = 0;
        let mut seat = Seat::start(self.command(), &hurried, lenient, false, stop)?;
        let answer = seat
            .greet(&info)
            .and_then(|()| seat.ask_for_turn(phase, stones))
            .and_then(
                |answer| match phase.board().moves().len() + answer.turn.cells.len() {
                    ..=MOST_STONES => Ok(()),
                    // An engine that has dropped the stones opens afresh.
                    _ => Err(answer.illegal("does not answer the request")),
                },
            );
        let is_about_seed =
            |line: &String| line.contains(SEED) || line.to_lowercase().contains("seed");
        Ok(answer.map(|()| Dialect {
            stones,
            takes_seed: !seat.complaints.iter().any(is_about_seed),
        }))
    }
}
