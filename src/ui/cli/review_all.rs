//! `ainthu review --all`: where a player loses points, over many games.

use anyhow::Result;
use serde::Serialize;

use super::{
    caller::Caller,
    game_files::{self, Concurrency, NamedGame},
    output::{counted, plain, table},
};
use crate::study::{
    analysis::review::{
        MoveReview,
        sums::{GameLosses, Losses, Sums},
    },
    record::Archive,
};

#[derive(Serialize)]
struct GameReview<'a> {
    file: String,
    index: usize,
    black: &'a str,
    white: &'a str,
    #[serde(flatten)]
    own: GameLosses,
}

#[derive(Serialize)]
struct Totals {
    games: usize,
    left_out: usize,
    #[serde(flatten)]
    sums: Sums,
}

pub fn run(
    archive: &Archive,
    concurrency: &Concurrency,
    review: impl Fn(&NamedGame) -> Result<Vec<MoveReview>> + Sync,
    caller: Caller,
) -> Result<()> {
    let (games, left_out) = game_files::read(archive)?;
    let reviews = concurrency.map(&games, |game| {
        if game.record.moves.is_empty() {
            Ok(Vec::new())
        } else {
            review(game)
        }
    })?;
    let caller = caller.with_rows(Some(archive.reading.rows));
    let mut sums = Sums::default();
    for (game, reviews) in games.iter().zip(&reviews) {
        let reviewed = GameReview {
            file: game.place.path.display().to_string(),
            index: game.place.index,
            black: &game.record.names[0],
            white: &game.record.names[1],
            own: sums.add_game(&game.record, game.sides, reviews),
        };
        caller.print(&reviewed, || {
            let marked = reviewed
                .own
                .marked
                .iter()
                .map(|it| format!("; {}. {} {}", it.ply, it.played, it.remarks()));
            format!(
                "{}: {:.2} lost{}",
                plain(&game.name),
                reviewed.own.losses.points_lost,
                marked.collect::<String>()
            )
        });
    }
    let totals = Totals {
        games: games.len(),
        left_out,
        sums,
    };
    caller.print(&totals, || describe(&totals));
    Ok(())
}

fn describe(Totals { games, sums, .. }: &Totals) -> String {
    let row = |(name, it): (&str, &Losses)| {
        let [moves, inaccuracies, mistakes, blunders, missed, losing] = [
            it.moves,
            it.inaccuracies,
            it.mistakes,
            it.blunders,
            it.missed_wins,
            it.losing_moves,
        ]
        .map(|it| it.to_string());
        [
            name.into(),
            moves,
            format!("{:.2}", it.points_lost),
            inaccuracies,
            mistakes,
            blunders,
            missed,
            losing,
            String::new(),
        ]
    };
    let parts = [&sums.by_stage, &sums.by_colour, &sums.by_opening];
    let rows = (parts.into_iter().flatten())
        .map(|(name, it)| (name.as_str(), it))
        .chain([("all", &sums.all)]);
    let heading = [
        "",
        "moves",
        "points lost",
        "inaccuracies",
        "mistakes",
        "blunders",
        "missed wins",
        "losing moves",
        "",
    ];
    format!(
        "\n{}\n{}",
        counted(*games, "game"),
        table(heading, rows.map(row))
    )
}
