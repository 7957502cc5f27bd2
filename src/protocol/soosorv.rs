//! Yixin-Board's steps of Soosõrv-8. They are the protocol's six steps, but a player who declines a
//! swap is asked for the stones in a step of its own, and the replies are messages.

use std::io::Write;

use anyhow::{Context, Result};

use super::{
    command::SoosorvStep,
    opening::{StepCommand, StepRequest},
    output::say,
    responder::Responder,
};
use crate::{
    rules::{Rule, Size},
    search::Limits,
};

/// The stones before the offers in the last step's block.
const STONES: usize = 4;

pub fn answer(
    responder: &mut Responder<impl Write + Send>,
    SoosorvStep {
        step,
        number,
        mut block,
    }: SoosorvStep,
    limits: &Limits,
) -> Result<()> {
    let command = StepCommand::named(&format!("SOOSYRVSTEP{step}")).context("no such step")?;
    let offers = match step {
        6 => block.split_off(STONES.min(block.len())),
        _ => Vec::new(),
    };
    let request = StepRequest {
        command,
        number,
        stones: block,
        offers,
    };
    // No START need come before a step.
    let size = responder.game().map_or(Size::STANDARD, |game| game.size());
    let turn = responder.take_turn(&request.phase(size, Rule::Renju)?, limits)?;

    let cells = turn.cells.iter().map(|at| format!("{} {}", at.x, at.y));
    let cells: Vec<String> = cells.collect();
    let swap = if turn.is_swap() { "YES" } else { "NO" };
    let lines = match step {
        1 => (1..)
            .zip(cells)
            .map(|(number, cell)| format!("MOVE{number} {cell}"))
            .collect(),
        2 => vec![format!("SWAP1 {swap}")],
        3 => vec![format!("MOVE4 {} {}", cells[0], turn.declared.unwrap_or(1))],
        4 => vec![format!("SWAP2 {swap}")],
        5 => {
            let words = [vec!["REFRESH".into()], cells, vec!["DONE".into()]].concat();
            words.iter().map(|word| format!("MOVE5 {word}")).collect()
        }
        _ => vec![format!("MOVE5C {}", cells[0])],
    };
    for line in lines {
        say(&mut responder.output, &format!("MESSAGE SOOSORV {line}"))?;
    }
    Ok(())
}
