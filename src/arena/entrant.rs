//! An engine that has been found and tried out. What would spoil every game stops the match here,
//! rather than being counted as a result.

use std::{process::Command, time::Duration};

use anyhow::{Context, Result, bail};

use super::{
    player::Player,
    program::Program,
    seat::{Halt, Seat, Stones},
    settings::{Conditions, OpeningRule},
};
use crate::{rules::Point, stop::Stop};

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
    pub swap2: Swap2Dialect,
}

/// How an engine wants to be spoken to in swap2.
#[derive(Clone, Copy)]
pub struct Swap2Dialect {
    pub stones: Stones,
    /// Rapfi answers ERROR to the value of an INFO key that it does not know.
    pub takes_seed: bool,
}

impl<'a> Entrant<'a> {
    /// Fails unless the engine answers START and, if it is ours, takes its INFO keys.
    pub fn try_out(
        player: &Player,
        program: &'a Program,
        conditions: Conditions,
        opening: OpeningRule,
        stop: &Stop,
    ) -> Result<Self> {
        let mut entrant = Self {
            player: player.clone(),
            program,
            swap2: Swap2Dialect {
                stones: Stones::Plain,
                takes_seed: true,
            },
        };
        let (name, build) = (&player.name, &program.build);
        entrant
            .check(conditions, stop)
            .with_context(|| format!("{name}, which is {build}, cannot play"))?;
        if opening == OpeningRule::Swap2 {
            for stones in [Stones::Plain, Stones::Owned] {
                if let Some(dialect) = entrant.try_swap2(stones, conditions, stop)? {
                    entrant.swap2 = dialect;
                    break;
                }
            }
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
            Ok(()) => seat.process.say_end(),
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

    /// The engine's dialect, if it makes sense of three stones that are written so.
    fn try_swap2(
        &self,
        stones: Stones,
        conditions: Conditions,
        stop: &Stop,
    ) -> Result<Option<Swap2Dialect>> {
        const SEED: &str = "987654321";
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
        let Point { x, y } = conditions.size.centre();
        let moves = [(x, y), (x + 1, y), (x - 2, y + 2)].map(|(x, y)| Point::new(x, y));
        let info = format!("INFO seed {SEED}\n{}", hurried.info_lines());
        // Its memory is for the games to judge.
        hurried.memory_mb = 0;
        let mut seat = Seat::start(self.command(), &hurried, lenient, false, stop)?;
        let answer = seat
            .greet(&info)
            .and_then(|()| seat.ask_for_swap2(&moves, stones, &[0, 1, 2]));
        let is_about_seed =
            |line: &String| line.contains(SEED) || line.to_lowercase().contains("seed");
        Ok(answer.ok().map(|_| Swap2Dialect {
            stones,
            takes_seed: !seat.complaints.iter().any(is_about_seed),
        }))
    }
}
