//! From a line of JSON to a command's flags, by way of the command line's own parser.

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, Command, FromArgMatches};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::{
    support::text::quote,
    ui::cli::{analyze, args::cause_of, review, show, solve},
};

pub enum Task {
    Run(Request),
    Stop { target: Value },
}

pub struct Request {
    pub flags: Box<Flags>,
    pub wants_progress: bool,
    /// Whether it needs no search and no file.
    pub is_quick: bool,
}

pub enum Flags {
    Show(show::Args),
    Analyze(analyze::Args),
    Solve(solve::Args),
    Review(review::Args),
}

/// Building a command's parser costs far more than using it.
pub struct Parser {
    show: Command,
    analyze: Command,
    solve: Command,
    review: Command,
}

type Keys = Map<String, Value>;

impl Parser {
    pub fn new() -> Self {
        let command = |name| {
            Command::new(name)
                .no_binary_name(true)
                .disable_help_flag(true)
        };
        Self {
            show: show::Args::augment_args(command("show")),
            analyze: analyze::Args::augment_args(command("analyze")),
            solve: solve::Args::augment_args(command("solve")),
            review: review::Args::augment_args(command("review")),
        }
    }

    /// The request's id, which is null if it has none, and what it asks for.
    pub fn parse(&mut self, line: &str) -> (Value, Result<Task>) {
        match serde_json::from_str::<Keys>(line) {
            Ok(mut keys) => (keys.remove("id").unwrap_or_default(), self.task(keys)),
            Err(error) => {
                let error = anyhow!("a request is one JSON object on one line: {error}");
                (id_in(line.as_bytes()), Err(error))
            }
        }
    }

    fn task(&mut self, mut keys: Keys) -> Result<Task> {
        const COMMANDS: &str = "`command` must be show, analyze, solve, review or stop";
        let command = keys.remove("command").unwrap_or_default();
        let command = command.as_str().context(COMMANDS)?;
        let wants_progress = match keys.remove("progress") {
            None | Some(Value::Null) => false,
            Some(value) => value
                .as_bool()
                .context("`progress` must be true or false")?,
        };
        let flags = match command {
            "show" => Flags::Show(parse(&mut self.show, &keys)?),
            "analyze" => Flags::Analyze(parse(&mut self.analyze, &keys)?),
            "solve" => Flags::Solve(parse(&mut self.solve, &keys)?),
            "review" => Flags::Review(parse(&mut self.review, &keys)?),
            "stop" => {
                let target = keys.remove("target").context("stop needs a `target`")?;
                ensure!(keys.is_empty(), "stop takes only a `target`");
                return Ok(Task::Stop { target });
            }
            other => bail!("{COMMANDS}, and not {}", quote(other)),
        };
        let names = |key| keys.get(key).is_some_and(Value::is_string);
        Ok(Task::Run(Request {
            is_quick: command == "show" && !names("file") && !names("svg"),
            flags: Box::new(flags),
            wants_progress,
        }))
    }
}

fn parse<T: FromArgMatches>(command: &mut Command, keys: &Keys) -> Result<T> {
    let (mut words, mut file) = (Vec::new(), None);
    for (key, value) in keys {
        let flag = key.replace('_', "-");
        let is_known = key == "file"
            || command
                .get_arguments()
                .any(|it| it.get_long() == Some(&flag));
        ensure!(is_known, "{} takes no {}", command.get_name(), quote(key));
        match value {
            Value::Null | Value::Bool(false) => (),
            Value::Bool(true) => words.push(format!("--{flag}")),
            _ => {
                let text = text_of(value)
                    .with_context(|| format!("`{key}` must be text, a number or a list of them"))?;
                ensure!(
                    text != "-",
                    "`{key}` cannot be -, since stdin and stdout carry the requests"
                );
                if key == "file" {
                    file = Some(text);
                } else {
                    words.push(format!("--{flag}={text}"));
                }
            }
        }
    }
    words.extend(file.into_iter().flat_map(|file| ["--".into(), file]));
    let matches = command.try_get_matches_from_mut(words);
    let parsed = matches.and_then(|mut matches| T::from_arg_matches_mut(&mut matches));
    parsed.map_err(|error| anyhow!("{}", cause_of(&error).trim_start_matches("error: ")))
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Array(items) if !items.iter().any(Value::is_array) => Some(
            items
                .iter()
                .map(text_of)
                .collect::<Option<Vec<_>>>()?
                .join(" "),
        ),
        _ => None,
    }
}

/// The id of a line that cannot be read whole, if it comes before the fault.
pub fn id_in(line: &[u8]) -> Value {
    struct UpToId<'a>(&'a mut Value);

    impl<'de> Visitor<'de> for UpToId<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
            while keys.next_key::<String>()?.is_some_and(|key| key != "id") {
                keys.next_value::<IgnoredAny>()?;
            }
            *self.0 = keys.next_value()?;
            Ok(())
        }
    }

    let mut id = Value::Null;
    _ = serde_json::Deserializer::from_slice(line).deserialize_map(UpToId(&mut id));
    id
}
