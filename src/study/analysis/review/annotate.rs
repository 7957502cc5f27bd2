//! Writes a review into the game's tree.

use anyhow::Result;

use super::{Mark, MoveReview, outlook};
use crate::{
    eval::Score,
    rules::{Colour, Rows},
    study::record::{NodeId, Note, Tree},
};

/// Starts each paragraph that is ours, so that a second review can replace it.
const SIGNATURE: &str = "Ainthu: ";
/// SGF's marks of a move. It may have only one.
const JUDGEMENTS: [&str; 4] = ["BM", "DO", "IT", "TE"];

/// Gives each move of the main line its score and its mark, and a marked move the better line as a
/// variation. Comments name no cells, since each viewer numbers the rows in its own way.
pub fn annotate(tree: &mut Tree, rows: Rows, reviews: &[MoveReview]) -> Result<()> {
    let (_, nodes) = tree.record_with_nodes(rows)?;
    for (id, review) in nodes.into_iter().zip(reviews) {
        let colour = review.colour;
        let remarks = review.remarks();
        let mut text = format!("{colour} {}", outlook(review.score, review.win_chance));
        if !remarks.is_empty() {
            text += &format!(", {remarks}");
        }
        appraise(tree, id, colour, review.score, &text);
        let judged = property_among(tree, id, &JUDGEMENTS);
        let mark = review.mark.filter(|_| !judged).map(|mark| match mark {
            Mark::Inaccuracy => Note::property("DO", ""),
            Mark::Mistake => Note::property("BM", "1"),
            Mark::Blunder | Mark::MissedWin | Mark::Foul => Note::property("BM", "2"),
        });
        tree.annotate(id, mark);

        if let Some(parent) = tree.parent(id).filter(|_| review.has_better()) {
            let placed = |point| rows.flip(tree.size, point);
            let line: Vec<_> = review.line.iter().map(|it| it.map(placed)).collect();
            let better = tree.graft(parent, colour, &line[..1])?;
            tree.graft(better, !colour, &line[1..])?;
            let outlook = outlook(review.best_score, review.best_win_chance);
            let text = format!("better, {colour} {outlook}");
            appraise(tree, better, colour, review.best_score, &text);
        }
    }
    Ok(())
}

fn property_among(tree: &Tree, id: NodeId, names: &[&str]) -> bool {
    let is_one = |note: &Note| matches!(note, Note::Other(it) if names.contains(&it.name.as_str()));
    tree.notes(id).iter().any(is_one)
}

/// Adds our paragraph to a node's comment, and sets SGF's value, which is black's score.
fn appraise(tree: &mut Tree, id: NodeId, mover: Colour, score: Score, text: &str) {
    let before = tree.comment(id);
    let own = format!("{SIGNATURE}{text}");
    let paragraphs = before.iter().flat_map(|comment| comment.split("\n\n"));
    let paragraphs = paragraphs.filter(|paragraph| !paragraph.starts_with(SIGNATURE));
    let comment = paragraphs.chain([&*own]).collect::<Vec<_>>().join("\n\n");
    let value = if mover == Colour::Black {
        score
    } else {
        -score
    };
    tree.edit_notes(id, |notes| {
        notes.retain(|note| match note {
            Note::Other(property) => property.name != "V",
            note => !matches!(note, Note::Comment(_)),
        });
        notes.push(Note::property("V", &value.to_string()));
        notes.push(Note::Comment(comment.into()));
    });
}
