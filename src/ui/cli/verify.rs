//! `ainthu verify`: checks a proof against every defence.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::Output;
use crate::proof::Proof;

#[derive(clap::Args)]
pub struct Args {
    /// A proof from `solve --proof`, or - for stdin
    file: PathBuf,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let checked = Proof::read(&args.file)?.and_then(|proof| Ok((proof.check()?, proof)));
    match &checked {
        Ok((verified, proof)) => {
            let positions = verified.positions;
            let answers_passes = verified.answers_passes;
            let winner = proof.winner;
            let steps = proof.steps.len();
            let json = json!({"valid": true, "winner": winner, "steps": steps, "positions": positions,
                "answers_passes": answers_passes});
            let claim = format!(
                "{winner} wins this {} position on {}{}",
                proof.rule,
                proof.size,
                if answers_passes {
                    ""
                } else {
                    ", if passing is barred"
                }
            );
            output.print(&json, || {
                format!("Valid: {claim}. {steps} steps, {positions} positions checked")
            });
        }
        Err(error) => {
            let json = json!({"valid": false, "reason": error.to_string()});
            output.print(&json, || "Not valid".into());
        }
    }
    checked
        .map(drop)
        .with_context(|| args.file.display().to_string())
}
