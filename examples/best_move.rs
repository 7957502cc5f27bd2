//! Searches a renju position, and proves the win if there is one.
//!
//! ```sh
//! cargo run --release --example best_move -- "h8 a1 i8 o1 h9 a15"
//! ```

use std::{error::Error, time::Duration};

use ainthu::{Board, Engine, Limits, Point, Rule, Size, WinKind, parse_points};

fn main() -> Result<(), Box<dyn Error>> {
    let moves = std::env::args().nth(1).unwrap_or("h8 i9 j8".into());
    let board = Board::with_moves(Size::STANDARD, Rule::Renju, &parse_points(&moves)?)?;
    for point in board.fouls() {
        println!("black may not play {point}");
    }

    let mut engine = Engine::default();
    let limits = Limits::default().with_time(Duration::from_secs(1));
    let report = engine.search_with_progress(&board, &limits, |report| {
        let line = text(report.lines()[0].moves());
        println!(
            "depth {:>2} {:>5}  {line}",
            report.depth(),
            report.evaluation()
        );
    })?;
    println!(
        "{} plays {}, worth {}",
        board.to_move(),
        report.best(),
        report.evaluation()
    );

    let solution = engine.prove(&board, &limits, WinKind::Vct)?;
    if let Some(proof) = &solution.proof {
        let positions = proof.verify()?;
        println!("{} wins by {}", proof.winner(), text(&solution.line));
        println!("the proof holds in all {positions} positions");
    }
    Ok(())
}

fn text(points: &[Point]) -> String {
    let names: Vec<String> = points.iter().map(Point::to_string).collect();
    names.join(" ")
}
