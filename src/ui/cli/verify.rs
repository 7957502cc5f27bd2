//! `ainthu verify`: checks a proof against every defence.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::{Output, solve_progress::telling_of_the_check};
use crate::{
    proof::Proof,
    rules::{Point, pos_text},
    support::stop::Stop,
};

#[derive(clap::Args)]
pub struct Args {
    /// A proof from `solve --proof`, or - for stdin
    file: PathBuf,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let checked = Proof::read(&args.file)?.and_then(|proof| {
        Ok((
            proof.check(&Stop::default(), &telling_of_the_check())?,
            proof,
        ))
    });
    match &checked {
        Ok((verified, proof)) => {
            let positions = verified.positions;
            let answers_passes = verified.answers_passes;
            let winner = proof.winner;
            let steps = proof.steps.len();
            let json = json!({"valid": true, "winner": winner, "steps": steps, "positions": positions,
                "answers_passes": answers_passes, "rule": proof.rule, "size": proof.size,
                "black": proof.black, "white": proof.white, "to_move": proof.to_move});
            let claim = format!(
                "{winner} wins {} on {} from {}{}",
                proof.rule,
                proof.size,
                position(proof),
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

fn position(proof: &Proof) -> String {
    let stones = |points: &[Point]| {
        if points.is_empty() {
            "none".into()
        } else {
            pos_text(points)
        }
    };
    let to_move = proof.to_move;
    if proof.black.is_empty() && proof.white.is_empty() {
        return format!("the empty board, with {to_move} to move");
    }
    format!(
        "black {} and white {}, with {to_move} to move",
        stones(&proof.black),
        stones(&proof.white)
    )
}
