//! `ainthu games`: lists the games, with their rules.

use anyhow::Result;

use super::Output;
use crate::games::catalogue;

pub fn run(output: Output) -> Result<()> {
    let layout = textwrap::Options::new(80)
        .initial_indent("    ")
        .subsequent_indent("    ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    for game in catalogue::descriptions() {
        output.print(&game, || {
            let rules = format!("{} A move: {}", game.rules, game.example);
            format!("{}\n{}\n", game.name, textwrap::fill(&rules, &layout))
        });
    }
    Ok(())
}
