//! The INFO keys. They survive START and RESTART, and take effect at the next search.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{game_clock::GameClock, output::MessageMode};
use crate::{
    engine::{FULL_STRENGTH, Options},
    eval::Weights,
    rules::Rule,
    search::{Clock, Limits},
    support::quoted,
};

/// The time for a move when the manager has set no limit of any kind.
const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// The `time_left` that means no limit.
const UNLIMITED_MS: i64 = i32::MAX as i64;
/// The bit of `INFO rule` for the continuous game. The engine plays for the next five either way.
const CONTINUOUS: i64 = 2;
/// The `timeout_turn` and `timeout_match` by which Yixin-Board means no limit.
const YIXIN_UNLIMITED: [Option<Duration>; 2] = [
    Some(Duration::from_secs(2000)),
    Some(Duration::from_secs(100_000)),
];

#[derive(Default)]
pub struct InfoSettings {
    /// Set by the first of Yixin-Board's own commands.
    pub yixin: bool,
    pub show_detail: u64,
    pub message_mode: MessageMode,
    pub pondering: bool,
    /// Whether `yxnbest` leaves out moves that mirror another.
    pub distinct_lines: bool,
    pub clock: GameClock,
    rule: Rule,
    /// The last `INFO rule`, if it named none that is known.
    unknown_rule: Option<String>,
    /// Whether the rule was given as plain 2, which to Yixin-Board is renju.
    rule_is_two: bool,
    /// The manager's seed, and the one drawn for this game in case it gives none.
    seed: Option<u64>,
    drawn_seed: u64,
    /// Why the last `INFO weights` failed, until the next move request reports it.
    weights_error: Option<String>,
    options: Options,
    database_encoding: Option<String>,
    threads: Option<usize>,
    game_type: Option<u64>,
    depth: Option<u32>,
    nodes: Option<u64>,
}

impl InfoSettings {
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let number = || {
            value
                .parse::<i64>()
                .ok()
                .with_context(|| format!("{} is not a whole number", quoted(value)))
        };
        let count = || {
            u64::try_from(number()?)
                .ok()
                .with_context(|| format!("{value} is negative"))
        };
        // Zero, and Yixin-Board's -1, switch a limit off.
        let limit = || number().map(|number| u64::try_from(number).ok().filter(|&limit| limit > 0));
        let bytes = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
        let time = |ms: u64| Duration::from_millis(ms.min(UNLIMITED_MS as u64));
        match key {
            "timeout_turn" => self.clock.turn = Some(time(count()?)),
            "timeout_match" => {
                self.clock.game_time = Some(time(count()?)).filter(|time| !time.is_zero())
            }
            "time_left" => self.clock.tell(
                Some(number()?)
                    .filter(|&ms| ms < UNLIMITED_MS)
                    .map(|ms| time(ms.max(0) as u64)),
            ),
            "time_increment" => self.clock.increment = time(count()?),
            "max_memory" => self.options.max_memory = limit()?.map(bytes),
            "hash_size" => {
                self.options.hash_size = limit()?.map(|kb| bytes(kb.saturating_mul(1024)))
            }
            "game_type" => self.game_type = Some(count()?),
            "rule" => {
                let bits = number()
                    .ok()
                    .and_then(|bits| u8::try_from(bits & !CONTINUOUS).ok());
                let rule = bits.and_then(rule_from_bits);
                self.unknown_rule = rule.is_none().then(|| quoted(value));
                self.rule = rule.with_context(|| format!("{value} is not a known rule"))?;
                self.rule_is_two = number()? == CONTINUOUS;
            }
            "thread_num" => {
                self.threads = limit()?.map(|threads| bytes(threads).min(Options::MAX_THREADS))
            }
            "max_depth" => self.depth = limit()?.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
            "max_node" => self.nodes = limit()?,
            "show_detail" => self.show_detail = count()?,
            "message_mode" => self.message_mode = value.parse()?,
            "nbestsym" => self.distinct_lines = count()? > 0,
            "random_opening" => self.options.opens_at_random = count()? > 0,
            "pondering" => self.pondering = count()? > 0,
            "seed" => {
                self.seed = Some(
                    value
                        .parse()
                        .or_else(|_| number().map(|seed| seed as u64))?,
                )
            }
            "strength" => self.options.strength = count()?.min(FULL_STRENGTH.into()) as u8,
            "evaluator" => self.options.evaluator = value.parse()?,
            "weights" => {
                let weights = (!value.is_empty())
                    .then(|| Weights::read(Path::new(value.trim_matches('"'))))
                    .transpose();
                self.weights_error = weights.as_ref().err().map(|error| format!("{error:#}"));
                self.options.weights = weights?.map(Arc::new);
            }
            "database_encoding" => self.database_encoding = Some(value.into()),
            // The engine keeps no files of its own accord.
            "folder" => (),
            _ => match key.strip_prefix("search.") {
                Some(name) => self.options.params.set(name, number()?.try_into()?)?,
                None => bail!("the key is not known"),
            },
        }
        Ok(())
    }

    pub fn rule(&self) -> Rule {
        if self.yixin && self.rule_is_two {
            Rule::Renju
        } else {
            self.rule
        }
    }

    /// A move under another rule than the manager's would be a wrong answer.
    pub fn check_rule(&self) -> Result<()> {
        match &self.unknown_rule {
            Some(value) => bail!("INFO rule {value} is not known: send 0, 1, 4, 8 or 9"),
            None => Ok(()),
        }
    }

    /// The encoding of the libraries and databases that declare none.
    #[cfg(feature = "book")]
    pub fn database_encoding(&self) -> Result<Option<&'static encoding_rs::Encoding>> {
        let label = self
            .database_encoding
            .clone()
            .or(std::env::var("AINTHU_ENCODING").ok());
        let label = label.filter(|label| !label.is_empty());
        let encoding = |label: String| {
            crate::support::text::encoding(&label)
                .with_context(|| format!("{} is no encoding", quoted(&label)))
        };
        label.map(encoding).transpose()
    }

    pub fn max_memory(&self) -> Option<usize> {
        self.options.max_memory
    }

    fn seed(&self) -> u64 {
        let is_scripted = self.limits().is_repeatable() && self.game_type != Some(0) && !self.yixin;
        self.seed
            .unwrap_or(if is_scripted { 0 } else { self.drawn_seed })
    }

    pub fn rng(&self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.seed())
    }

    /// The engine's options, and why its weights are not those asked for, if they are not.
    pub fn options(&mut self) -> (Options, Option<String>) {
        let mut options = self.options.clone();
        options.seed = self.seed();
        options.varies_openings = self.game_type == Some(0);
        // Against another engine, every core would make the match unfair.
        let is_for_person = self.game_type == Some(0) || self.yixin;
        let usual = if is_for_person {
            Options::default_threads()
        } else {
            1
        };
        options.threads = self.threads.unwrap_or(usual);
        let mismatch = options
            .weights
            .as_ref()
            .and_then(|weights| weights.check_rule(self.rule()).err());
        options.weights.take_if(|_| mismatch.is_some());
        (
            options,
            self.weights_error
                .take()
                .or(mismatch.map(|error| error.to_string())),
        )
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits {
            clock: self.clock.clock(),
            depth: self.depth,
            nodes: self.nodes,
            ..Limits::default()
        };
        let Clock { turn, left, .. } = limits.clock;
        if self.yixin && [turn, self.clock.game_time] == YIXIN_UNLIMITED {
            limits.clock = Clock::default();
        } else if turn.is_none() && left.is_none() && !limits.is_repeatable() {
            limits.clock.turn = Some(DEFAULT_TURN);
        }
        limits
    }

    pub fn new_game(&mut self) {
        self.drawn_seed = rand::random();
        self.clock.restart(self.yixin);
    }
}

/// Renju already means exactly five for black, so that bit may come with it.
fn rule_from_bits(bits: u8) -> Option<Rule> {
    Rule::from_code(if bits == 5 { 4 } else { bits })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(info: &[(&str, &str)]) -> InfoSettings {
        let mut settings = InfoSettings::default();
        info.iter()
            .for_each(|(key, value)| settings.set(key, value).unwrap());
        settings
    }

    fn left(settings: &InfoSettings) -> Option<u128> {
        settings.limits().clock.left.map(|left| left.as_millis())
    }

    #[test]
    fn special_times_mean_what_managers_mean() {
        assert_eq!(left(&with(&[("timeout_match", "0")])), None);
        assert_eq!(
            left(&with(&[
                ("timeout_match", "5000"),
                ("time_left", "2147483647")
            ])),
            None
        );
        assert_eq!(left(&with(&[("time_left", "-300")])), Some(0));
        assert_eq!(
            with(&[("timeout_turn", "0")]).limits().clock.turn,
            Some(Duration::ZERO)
        );
        assert_eq!(
            with(&[("max_node", "-1")]).limits().clock.turn,
            Some(DEFAULT_TURN)
        );
    }

    #[test]
    fn yixin_board_s_no_limit_is_none() {
        let mut settings = with(&[
            ("timeout_turn", "2000000"),
            ("timeout_match", "100000000"),
            ("time_left", "99000000"),
        ]);
        assert_eq!(left(&settings), Some(99_000_000));
        settings.yixin = true;
        assert_eq!(settings.limits().clock, Clock::default());
    }

    #[test]
    fn the_engine_keeps_its_own_clock_when_it_is_not_told() {
        let mut settings = with(&[("timeout_match", "5000"), ("time_increment", "100")]);
        settings.clock.charge(Duration::from_millis(1100));
        assert_eq!(left(&settings), Some(4000));
        settings.new_game();
        assert_eq!(left(&settings), Some(5000));
        settings.set("time_left", "700").unwrap();
        settings.new_game();
        assert_eq!(left(&settings), Some(700));
    }
}
