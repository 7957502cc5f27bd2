//! `ainthu book`: fills a book, reads it and writes it out.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, Once, PoisonError},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use indicatif::ProgressBar;
use serde::Serialize;

use super::{
    Output,
    args::{self, EvaluatorArgs, OverwriteArgs},
    decisions::describe as describe_decisions,
    game_files::{self, FilterArgs},
    interrupt::{check_finished, interrupt},
    opening_rule,
    output::{counted, paint, progress_bar, table},
    position::{PositionArgs, ReadingArgs},
};
use crate::{
    engine::Options,
    games::game::Game,
    rules::{
        Board, Point, Rule, Size,
        opening::{OpeningPhase, OpeningRule},
        parse_points, pos_text,
    },
    search::score,
    solver::Verdict,
    study::{
        analysis::Decisions,
        book::{
            Access, Book, BookPosition, Bound, Entries, Kind, Memory, decisions, exchange,
            exchange::{Exported, Imported, Target},
            grow,
            grow::{Growth, Plan},
            salvage,
            summary::{MoveSummary, Summary, Worth},
            surviving_damage,
        },
        record::Given,
    },
    support::{jobs::Shard, overwrite::Product, text},
};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Where no bar can be drawn, a line of progress comes so often.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: BookCommand,
}

#[derive(clap::Subcommand)]
enum BookCommand {
    /// Add records, libraries, .db files or other books
    Import(ImportArgs),
    /// Write the book as SGF, .lib, CSV or pos text
    Export(ExportArgs),
    /// Say what is known of a position and its moves
    Show(ShowArgs),
    /// Search where it matters most to a position, and keep the results
    Grow(GrowArgs),
    /// Find any damage, and save what is sound
    Check(CheckArgs),
}

#[derive(clap::Args)]
struct CheckArgs {
    /// The book
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Copy all that is sound to this new book
    #[arg(long, value_name = "NEW")]
    salvage: Option<PathBuf>,
}

#[derive(clap::Args)]
struct ImportArgs {
    /// The book, which is made if it is not there
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Records in any format or folders of them, Rapfi's or Yixin's .db, a book, or a book's CSV. - is stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// For records: freestyle, standard, renju, caro or caro-exact [default: what the file says]
    #[arg(long)]
    rule: Option<Rule>,
    /// For records: 15, or 20x15 [default: what the file says]
    #[arg(long)]
    size: Option<Size>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::Args)]
struct ExportArgs {
    /// The book
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// The file to write, which ends in .sgf, .lib, .csv or .pos. - is stdout
    out: PathBuf,
    /// sgf, lib, csv or pos [default: by the file's ending]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,
    /// Only the positions of this rule
    #[arg(long)]
    rule: Option<Rule>,
    /// Only the positions on this board
    #[arg(long)]
    size: Option<Size>,
    /// Only this opening: the way to its position, and all that follows it
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// For a library: the encoding of its text, such as gbk [default: UTF-8]
    #[arg(long, value_name = "LABEL", value_parser = text::encoding)]
    out_encoding: Option<&'static Encoding>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(clap::Args)]
struct OpeningArgs {
    /// Go by this opening rule's own decisions
    #[arg(long, value_name = "RULE", ignore_case = true)]
    opening: Option<OpeningRule>,
    /// All that has been done in the opening so far, as it was typed: "h8 h9 j9 3 swap"
    #[arg(long, requires = "opening")]
    choices: Option<String>,
}

#[derive(clap::Args)]
#[command(mut_arg("rule", opening_rule::default_to_renju))]
struct ShowArgs {
    /// The book
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    opening: OpeningArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("rule", opening_rule::default_to_renju))]
struct GrowArgs {
    /// The book, which is made if it is not there
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    opening: OpeningArgs,
    /// Stop after this long [default: 1m, unless --positions is given]
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Stop after adding so many positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    positions: Option<u64>,
    /// About so many nodes for each search
    #[arg(long, value_name = "N", default_value = "200000", value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    nodes: u64,
    /// Grow only this part of the tree. Each shard needs a book of its own
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Searches at a time. With one, a run repeats [default: all cores]
    #[arg(long, visible_alias = "concurrency", value_parser = args::threads)]
    threads: Option<usize>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    guarded(|| match &args.command {
        BookCommand::Import(args) => import(args, output),
        BookCommand::Export(args) => export(args, output),
        BookCommand::Show(args) => show(args, output),
        BookCommand::Grow(args) => grow(args, output),
        BookCommand::Check(args) => check(args, output),
    })
}

/// Runs a command that uses a book, and makes one line of the store's panic at a damaged page.
pub fn guarded(command: impl FnOnce() -> Result<()>) -> Result<()> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic
                .location()
                .is_some_and(|at| at.file().contains("redb"))
            {
                usual(panic);
            }
        }));
    });
    // A book has one writer, so the requests of `serve` take turns.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    surviving_damage(command)
}

fn open(path: &Path, access: Access) -> Result<Book> {
    Book::open(path, access, Memory::default())
}

fn import(args: &ImportArgs, output: Output) -> Result<()> {
    let reading = args.reading.reading(Given {
        rule: args.rule,
        size: args.size,
    })?;
    let archive = game_files::archive(&args.files, reading, args.filter.filter()?)?;
    let is_new = !args.book.exists();
    let book = open(&args.book, Access::Write)?;
    let mut total = Imported::default();
    for (count, file) in archive.files.iter().enumerate() {
        let name = file.path.display();
        let bar = ProgressBar::new_spinner();
        let progress = |read| bar.set_message(format!("{name}: {read} positions read"));
        let imported = exchange::import_some(
            &book,
            file,
            reading,
            &archive.filter,
            interrupt(),
            &progress,
        );
        bar.finish_and_clear();
        let imported = match imported {
            Ok(imported) => imported,
            Err(error) if count > 0 => {
                let kept = counted(count, "file");
                return Err(error.context(format!("stopped after importing {kept}")));
            }
            Err(error) => {
                if is_new {
                    drop(book);
                    let _ = std::fs::remove_file(&args.book);
                }
                return Err(error);
            }
        };
        for remark in &imported.remarks {
            eprintln!("{name}: {}", plain(remark));
        }
        total.add(&imported);
    }
    output.print(&total, || {
        let games = counted(total.games as usize, "game");
        let left_out = (total.left_out > 0).then(|| format!(", and left out {}", total.left_out));
        format!(
            "Added {} and {games}{}. The book has {}",
            positions(total.added),
            left_out.unwrap_or_default(),
            positions(total.positions)
        )
    });
    Ok(())
}

fn positions(count: u64) -> String {
    counted(count as usize, "position")
}

fn export(args: &ExportArgs, output: Output) -> Result<()> {
    let target = args.to.map_or_else(|| Target::of(&args.out), Ok)?;
    args.overwrite
        .outputs()
        .using_book(Some(&args.book))
        .claim(Some(&args.out), Product::Work)?;
    let output = output.beside(&[Some(&args.out)])?;
    let (book, survey) = salvage::open_what_is_sound(&args.book, Memory::default())?;
    ensure!(
        args.out_encoding.is_none() || target == Target::Lib,
        "--out-encoding is for a .lib"
    );
    let only = Given {
        rule: args.rule,
        size: args.size,
    };
    let book = match &args.moves {
        Some(moves) => exchange::one_opening(&book, only, &parse_points(moves)?)?,
        None => book,
    };
    let exported = exchange::export(&book, only, target, args.out_encoding, &args.out)?;
    let exported = Exported {
        damaged: survey.damaged,
        ..exported
    };
    if survey.damaged > 0 {
        eprintln!("{survey}. `ainthu book check --salvage NEW` makes a sound one");
    }
    output.print(&exported, || {
        format!(
            "{} in {}",
            positions(exported.positions),
            args.out.display()
        )
    });
    if exported.left_out > 0 {
        let count = positions(exported.left_out);
        eprintln!("what is written drops {count} that no game reaches, which SGF can hold");
    }
    if exported.garbled_texts > 0 {
        let count = counted(exported.garbled_texts, "garbled text");
        eprintln!(
            "what is written drops {count}, which importing with the right --encoding would mend"
        );
    }
    Ok(())
}

fn check(args: &CheckArgs, output: Output) -> Result<()> {
    if let Some(new) = &args.salvage {
        ensure!(
            !new.exists(),
            "{} is there, and would be overwritten: name a new book",
            new.display()
        );
    }
    let (book, survey) = salvage::open_what_is_sound(&args.book, Memory::default())?;
    if let Some(new) = &args.salvage {
        salvage::copy(&book, new)?;
    }
    output.print(&survey, || match &args.salvage {
        Some(new) => format!("{survey}. {} has all that is sound", new.display()),
        None => survey.to_string(),
    });
    ensure!(
        survey.damaged == 0 || args.salvage.is_some(),
        "the book is damaged: --salvage NEW saves all that is sound"
    );
    Ok(())
}

/// The game and its board, and under an opening rule the point that it has reached.
fn read(
    position: &PositionArgs,
    OpeningArgs { opening, choices }: &OpeningArgs,
) -> Result<(Game, Board, Option<OpeningPhase>)> {
    let mut game = position.read()?;
    let board = board_of(&game)?;
    let Some((rule, record)) = opening.zip(game.position.record()) else {
        return Ok((game, board, None));
    };
    let phase = record.phase_after(rule, choices.as_deref())?;
    ensure!(
        phase.step().is_some(),
        "the opening is over, so leave out --opening"
    );
    let placed = &phase.board().moves()[board.moves().len()..];
    game.play_all(&Vec::from_iter(placed.iter().map(Point::to_string)))?;
    Ok((game, phase.board().clone(), Some(phase)))
}

/// A result, with the decisions that are open if an opening rule was named.
#[derive(Serialize)]
struct WithDecisions<T> {
    #[serde(flatten)]
    result: T,
    #[serde(flatten)]
    decisions: Option<Decisions>,
}

impl<T> WithDecisions<T> {
    fn new(result: T, book: &Book, phase: Option<&OpeningPhase>) -> Result<Self> {
        let ranked = |phase| {
            let valued = decisions::ranked(&book.read()?, phase)?;
            anyhow::Ok(Decisions::new(phase, &valued))
        };
        let decisions = phase.map(ranked).transpose()?;
        Ok(Self { result, decisions })
    }

    fn after(&self, text: String) -> String {
        match &self.decisions {
            Some(decisions) => format!("{text}\n\n{}", describe_decisions(decisions)),
            None => text,
        }
    }
}

pub fn board_of(game: &Game) -> Result<Board> {
    let record = game.position.record();
    record
        .with_context(|| format!("a book is for gomoku, not {}", game.name))?
        .replay()
}

/// Has the game's analysis use the book at `path`.
pub fn lend(path: &Path, game: &mut Game) -> Result<()> {
    let book = open_for(path, game)?;
    game.position.use_book(Some(book.into()))
}

/// Opens the book at `path` to keep what is found about the game.
pub fn open_for(path: &Path, game: &Game) -> Result<Book> {
    let kind = Kind::of(BookPosition::to_search(&board_of(game)?)?.board());
    let book = open(path, Access::Write)?;
    mention_other_kinds(&book, kind)?;
    Ok(book)
}

/// A forgotten `--rule` would otherwise look like an empty book.
fn mention_other_kinds(book: &Book, kind: Kind) -> Result<()> {
    let kinds = book.read()?.kinds()?;
    if !kinds.is_empty() && !kinds.contains(&kind) {
        let names: Vec<String> = kinds.iter().map(Kind::to_string).collect();
        eprintln!(
            "the book has nothing yet for {kind}, only for {}",
            names.join(", ")
        );
    }
    Ok(())
}

fn show(args: &ShowArgs, output: Output) -> Result<()> {
    let (game, board, phase) = read(&args.position, &args.opening)?;
    let book = open(&args.book, Access::Read)?;
    mention_other_kinds(&book, Kind::of(&board))?;
    let summary = Summary::of(&book.read()?, &BookPosition::new(board)?)?;
    let shown = WithDecisions::new(summary, &book, phase.as_ref())?;
    output.with_rows(game.rows()).print(&shown, || {
        let diagram = game.position.diagram(None).text(paint);
        shown.after(format!("{diagram}\n\n{}", describe(&game, &shown.result)))
    });
    Ok(())
}

/// Text from a file cannot command the terminal.
fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn describe(game: &Game, summary: &Summary) -> String {
    let mover = game.player(game.position.mover());
    let mut lines = vec![format!("{}, {mover} to move", summary.kind)];
    if !summary.known {
        lines.push("The position is not in the book".into());
    }
    if let Some(depth) = summary.worth.depth {
        let score = score_text(&summary.worth);
        let line = pos_text(&summary.pv);
        lines.push(
            format!("{score} at depth {depth}  {line}")
                .trim_end()
                .into(),
        );
    }
    lines.extend(
        summary
            .label
            .as_ref()
            .map(|it| format!("The last move is labelled {it}")),
    );
    if summary.games.games > 0 {
        lines.push(counted(summary.games.games as usize, "game"));
    }
    lines.extend((!summary.comment.is_empty()).then(|| plain(&summary.comment)));
    let texts = summary.texts.iter();
    lines.extend(texts.map(|it| format!("On {}: {}", it.cell, plain(&it.text))));
    if !summary.moves.is_empty() {
        lines.push(format!("\n{}", moves_table(&summary.moves)));
    }
    lines.join("\n")
}

fn score_text(worth: &Worth) -> String {
    let sign = match worth.bound {
        Some(Bound::Upper) => "<=",
        Some(Bound::Lower) => ">=",
        _ => "",
    };
    match (worth.result, worth.score) {
        (Verdict::Draw, _) => "draw".into(),
        (_, score) => score.map_or(String::new(), |it| format!("{sign}{}", score::text(it))),
    }
}

fn moves_table(moves: &[MoveSummary]) -> String {
    const HEADER: [&str; 9] = [
        "move", "score", "depth", "label", "games", "black", "draws", "white", "same",
    ];
    let mut rows = Vec::new();
    // Twins follow the move that stands for them.
    for twins in moves.chunk_by(|_, next| next.same_as.is_some()) {
        let first = &twins[0];
        let games = twins[0].games;
        let count = |count: u32| (games.games > 0).then(|| count.to_string());
        let same: Vec<String> = twins[1..].iter().map(|it| it.played.to_string()).collect();
        let cells = [
            Some(first.played.to_string()),
            Some(score_text(&first.worth)),
            first.worth.depth.map(|depth| depth.to_string()),
            first.label.clone(),
            count(games.games),
            count(games.black_wins),
            count(games.draws),
            count(games.white_wins),
            Some(same.join(" ")),
        ];
        rows.push(cells.map(Option::unwrap_or_default));
    }
    table(HEADER, rows)
}

fn grow(args: &GrowArgs, output: Output) -> Result<()> {
    let (game, board, phase) = read(&args.position, &args.opening)?;
    let root = BookPosition::to_search(&board)?;
    let plan = Plan {
        options: args.evaluator.options(board.rule())?,
        nodes: args.nodes,
        workers: args.threads.unwrap_or_else(Options::cores),
        time: args
            .time
            .or(args.positions.is_none().then_some(DEFAULT_TIME)),
        positions: args.positions,
        shard: args.shard,
        opening: phase,
    };
    let book = open(&args.book, Access::Write)?;
    mention_other_kinds(&book, Kind::of(&board))?;
    let seconds = plan.time.unwrap_or_default().as_secs();
    let bar = progress_bar(0, plan.positions.unwrap_or(seconds));
    let mut last_line: Option<Instant> = None;
    let growth = grow::grow(&book, &root, &plan, interrupt(), |so_far| {
        bar.set_position(
            plan.positions
                .map_or(so_far.time_ms / 1000, |_| so_far.added),
        );
        bar.set_message(describe_growth(so_far));
        if bar.is_hidden()
            && so_far.searches > 0
            && last_line.is_none_or(|it| it.elapsed() >= BETWEEN_LINES)
        {
            last_line = Some(Instant::now());
            eprintln!("{}", describe_growth(so_far));
        }
    });
    bar.finish_and_clear();
    let grown = WithDecisions::new(growth?, &book, plan.opening.as_ref())?;
    output.with_rows(game.rows()).print(&grown, || {
        let growth = &grown.result;
        let end = if growth.finished {
            ", and nothing is left to search here"
        } else {
            ""
        };
        let total = positions(growth.positions);
        grown.after(format!(
            "{}\nThe book has {total}{end}",
            describe_growth(growth)
        ))
    });
    check_finished("the same command grows the book further")
}

fn describe_growth(growth: &Growth) -> String {
    let added = positions(growth.added);
    let score = score_text(&growth.worth);
    let line = format!("Added {added}  {score}  {}", pos_text(&growth.pv));
    line.trim_end().into()
}
