//! `ainthu web`: the browser board, on the native engine.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{
    Output, args,
    interrupt::interrupt,
    position::{self, PositionArgs},
};
use crate::{
    engine::Options,
    rules::Rows,
    study::{
        book,
        book::{Access, Book, Memory},
    },
    ui::web::{Server, Service, Study},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// 0 takes any that is free [default: 5515, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// Show this book beside the analysis, and keep the analysis in it
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// The folder of the page's games and studies [default: ainthu/library in your data folder]
    #[arg(long, value_name = "DIR")]
    library: Option<PathBuf>,
    /// [default: all cores]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
}

#[derive(Serialize)]
struct Serving<'a> {
    address: &'a str,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let given = given(&args.position)?;
    let usual = || Some(dirs::data_dir()?.join("ainthu").join("library"));
    let library = args.library.clone().or_else(usual);
    let library = library.context("you have no data folder, so name one with --library")?;
    let server = Server::bind(args.port)?;
    let open_book = |path| book::surviving_damage(|| Book::open(path, Access::Write, Memory(None)));
    let book = args.book.as_deref().map(open_book).transpose()?;

    // The page asks for the game only when its address says so, so that a reload keeps any edits.
    let address = server.admission.address() + if given.is_some() { "#given" } else { "" };
    let stop = interrupt();
    output.print(&Serving { address: &address }, || address.clone());
    eprintln!("The board is at that address until you press Ctrl-C.");
    if !args.no_open
        && let Err(error) = open::that_detached(server.admission.ticket_to(&address))
    {
        eprintln!("No browser could be started ({error}), so open it yourself.");
    }
    let service = Service {
        options: Options::default().with_threads(args.threads.unwrap_or(Options::cores())),
        given,
        book: book.map(Arc::new),
        ..Service::default()
    };
    server.serve(service, library, stop)
}

/// The game that the flags name, if they name any.
fn given(args: &PositionArgs) -> Result<Option<Study>> {
    let mut source = args.source()?;
    if source.is_blank() {
        return Ok(None);
    }
    // The page has one way to draw a board.
    source.usual_rows = Rows::Up;
    let opened = position::open(&source)?;
    let study = match &opened.tree {
        Some(tree) => Study::of_tree(tree).context("cannot show it")?,
        None => Study::of_game(&opened.game),
    };
    Ok(Some(study))
}
