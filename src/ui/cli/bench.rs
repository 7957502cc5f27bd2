//! `ainthu bench`: the speed, and the signature.

use anyhow::Result;

use super::{Output, args};
use crate::{engine::Options, eval::EvaluatorKind, study::analysis::bench};

#[derive(clap::Args)]
pub struct Args {
    /// With more than one, the node count varies from run to run
    #[arg(long, default_value = "1", value_parser = args::threads)]
    threads: usize,
    /// In plies
    #[arg(long, default_value_t = bench::DEPTH, value_parser = clap::value_parser!(u32).range(1..=99))]
    depth: u32,
    /// classic, linear or network
    #[arg(long, default_value_t)]
    evaluator: EvaluatorKind,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let options = Options {
        threads: args.threads,
        evaluator: args.evaluator,
        ..Options::default()
    };
    let total = bench::run(options, args.depth, |search| {
        output.print(search, || {
            format!(
                "{:<10} {}  {:>4} {:>9} nodes",
                search.rule,
                search.size,
                search.best.to_string(),
                search.nodes
            )
        });
    })?;
    output.print(&total, || {
        format!("{} nodes {} nps", total.nodes, total.nps)
    });
    Ok(())
}
