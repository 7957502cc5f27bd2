//! `ainthu check`: tries an engine against the Gomocup protocol.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{
    Output, args,
    interrupt::{check_finished, interrupt},
    output::counted,
};
use crate::{
    lab::arena::conformance::{self, Check, Terms},
    rules::Rule,
};

#[derive(clap::Args)]
pub struct Args {
    /// The engine's command, as in a match
    #[arg(long, value_name = "CMD")]
    engine: String,
    /// The folder to run it in
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The rules that it claims [default: each that it does not refuse with ERROR]
    #[arg(long, value_delimiter = ',')]
    rules: Option<Vec<Rule>>,
    /// The limit that it is told of, and held to
    #[arg(long, value_name = "MB", default_value_t = 350, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// How late a move may be. The default is that of Gomocup and Piskvork
    #[arg(long, default_value = "1s", value_parser = args::time)]
    tolerance: Duration,
    /// How long to wait for any reply that no clock is held to
    #[arg(long, default_value = "5s", value_parser = args::time)]
    patience: Duration,
}

#[derive(Serialize)]
struct Checked {
    checks: Vec<Check>,
    passed: bool,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let terms = Terms {
        engine: args.engine.clone(),
        dir: args.dir.clone(),
        rules: args.rules.clone(),
        memory_mb: args.memory,
        tolerance: args.tolerance,
        patience: args.patience,
    };
    let checks = conformance::run(&terms, interrupt(), |check| output.tell(|| describe(check)))?;
    check_finished("the checks were not finished")?;
    let failed: Vec<&str> = checks
        .iter()
        .filter(|it| !it.passed)
        .map(|it| it.name)
        .collect();
    let (total, passed) = (counted(checks.len(), "check"), failed.is_empty());
    let failed = failed.join(", ");
    if passed || output.is_json() {
        output.print(&Checked { checks, passed }, || {
            format!("It passes all {total}.")
        });
    }
    ensure!(passed, "of {total}, it fails {failed}");
    Ok(())
}

fn describe(
    Check {
        name,
        passed,
        detail,
    }: &Check,
) -> String {
    let verdict = if *passed { "ok" } else { "FAILED" };
    format!(
        "{verdict:<7}{name:<14}{}",
        detail.replace('\n', "\n         ")
    )
}
