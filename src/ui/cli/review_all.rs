//! `ainthu review --all`: where a player loses points, over many games.

use anyhow::Result;
use serde::Serialize;

use super::{
    caller::Caller,
    game_files::{self, Concurrency, NamedGame},
    output::{counted, plain, table},
};
use crate::{
    rules::Rule,
    study::{
        analysis::review::{
            MoveReview,
            sums::{Losses, Sums},
        },
        record::Archive,
    },
};

#[derive(Serialize)]
struct GameReview<'a> {
    file: String,
    index: usize,
    black: &'a str,
    white: &'a str,
    #[serde(flatten)]
    losses: Losses,
    /// The player's moves that have a mark, or lost the game.
    marked: Vec<&'a MoveReview>,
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
        let own = reviews
            .iter()
            .filter(|it| game.sides[it.colour.index()] && !it.opening);
        let opening = game
            .record
            .opening()
            .filter(|_| game.record.rule == Rule::Renju);
        let mut losses = Losses::default();
        for review in own.clone() {
            losses.add(review);
            sums.add(review, opening.as_ref().map(|it| it.name));
        }
        let reviewed = GameReview {
            file: game.place.path.display().to_string(),
            index: game.place.index,
            black: &game.record.names[0],
            white: &game.record.names[1],
            losses,
            marked: own.filter(|it| it.mark.is_some() || it.lost).collect(),
        };
        caller.print(&reviewed, || {
            let marked = reviewed
                .marked
                .iter()
                .map(|it| format!("; {}. {} {}", it.ply, it.played, it.remarks()));
            format!(
                "{}: {:.2} lost{}",
                plain(&game.name),
                reviewed.losses.points_lost,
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
    let rows = (sums.by_stage.iter().map(|(name, it)| (*name, it)))
        .chain(sums.by_colour.iter().map(|(name, it)| (name.as_str(), it)))
        .chain(sums.by_opening.iter().map(|(name, it)| (*name, it)))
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
