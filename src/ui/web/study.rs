//! A game with its variations as the page keeps it, to and from a record's [`Tree`].
//!
//! What the page does not show travels with it, so that a file that is opened and saved loses
//! nothing.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::position::{GameChoice, PathItem, Position, flipped};
use crate::{
    games::game::Game,
    rules::{Colour, Move, Point},
    study::record::{Details, NodeId, Note, Tree},
};

/// Of moves and stones that are set up, together. A page holds that many in some 100 MB.
const MAX_NODES: usize = 1_000_000;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Study {
    pub game: GameChoice,
    pub details: Details,
    /// The root is first. A node comes after its parent, and the main line after it comes first.
    pub nodes: Vec<StudyNode>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudyNode {
    /// Its place in the list. The root's is its own.
    parent: usize,
    #[serde(flatten)]
    step: PathItem,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<(Point, String)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_marked: bool,
    /// Whether a viewer should open here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_start: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    millis: Option<u64>,
    /// Other SGF properties, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<(String, String)>,
}

impl Study {
    pub fn of_tree(tree: &Tree) -> Result<Self> {
        let stones = tree.all_notes().map(|note| match note {
            Note::Setup(_, cells) => cells.area(),
            _ => 0,
        });
        ensure!(
            tree.in_order().count() + stones.sum::<usize>() <= MAX_NODES,
            "the game has more than {MAX_NODES} moves, which is more than the page holds; \
             `ainthu book import` takes it whole"
        );
        // The nodes from the root to the last one, each with its place.
        let mut nodes = Vec::new();
        let mut trail = Vec::<(NodeId, usize)>::new();
        for id in tree.in_order() {
            while trail
                .pop_if(|last| Some(last.0) != tree.parent(id))
                .is_some()
            {}
            let parent = trail.last().map_or(0, |&(_, place)| place);
            trail.push((id, nodes.len()));
            nodes.push(StudyNode::of(tree, id, parent)?);
        }
        Ok(Self {
            game: GameChoice::gomoku(tree.rule, tree.size),
            details: tree.details.clone(),
            nodes,
        })
    }

    /// A game of the family.
    pub fn of_game(game: &Game) -> Self {
        let moves = game.moves().iter().enumerate();
        let moves = moves.map(|(parent, played)| StudyNode {
            parent,
            step: PathItem::of_move(played),
            ..StudyNode::default()
        });
        Self {
            game: GameChoice {
                name: game.name.into(),
                rule: None,
                flags: game.variant().clone(),
            },
            details: Details::default(),
            nodes: [StudyNode::default()].into_iter().chain(moves).collect(),
        }
    }

    pub fn to_tree(&self) -> Result<Tree> {
        let mut tree = Tree::new(self.game.given()?);
        tree.details = self.details.clone();
        let mut grown: Vec<(NodeId, Colour)> = Vec::new();
        for node in &self.nodes {
            let (parent, due) = match grown.get(node.parent) {
                _ if grown.is_empty() => (None, Colour::Black),
                found => found
                    .map(|&(parent, due)| (Some(parent), due))
                    .context("a node comes before its parent")?,
            };
            let (id, due) = node.step.grow(&mut tree, parent, due)?;
            let mut notes = node.notes(&tree)?;
            tree.edit_notes(id, |old| old.append(&mut notes));
            grown.push((id, due));
        }
        Ok(tree)
    }

    /// The end of the main line.
    pub fn main_line(&self) -> Position {
        let mut path = Vec::new();
        let mut last = 0;
        for (place, node) in self.nodes.iter().enumerate() {
            if node.parent == last {
                path.push(node.step.clone());
                last = place;
            }
        }
        Position {
            game: self.game.clone(),
            opening: None,
            path,
        }
    }

    /// Whether there is nothing to it but one line of moves.
    pub fn is_bare(&self) -> bool {
        let is_silent = self.nodes.iter().all(|node| node.comment.is_none());
        is_silent && self.main_line().path.len() == self.nodes.len()
    }
}

impl StudyNode {
    fn of(tree: &Tree, id: NodeId, parent: usize) -> Result<Self> {
        let mut node = Self {
            parent,
            comment: tree.comment(id),
            ..Self::default()
        };
        if let Some((colour, played)) = tree.play(id) {
            let point = played.point().map(|at| flipped(tree.size, at));
            node.step = PathItem::of_move(&point.transpose()?.map_or(Move::Pass, Move::Stone));
            node.step.colour = Some(colour);
        }
        for note in tree.notes(id) {
            match note {
                Note::Comment(_) => (),
                Note::Label(at, text) => {
                    let label = (flipped(tree.size, *at)?, text.to_string());
                    node.labels.push(label);
                }
                Note::Setup(stone, cells) => {
                    for at in cells.points() {
                        node.step.setup.push((flipped(tree.size, at)?, *stone));
                    }
                }
                Note::Turn(colour) => node.step.turn = Some(*colour),
                Note::Mark => node.is_marked = true,
                Note::Start => node.is_start = true,
                Note::Time(millis) => node.millis = Some(*millis),
                Note::Other(it) => node.others.push((it.name.clone(), it.value.clone())),
            }
        }
        Ok(node)
    }

    /// All but those of its step.
    fn notes(&self, tree: &Tree) -> Result<Vec<Note>> {
        let others = self.others.iter();
        let mut notes: Vec<Note> = others
            .map(|(it, value)| Note::property(it, value))
            .collect();
        for (at, text) in &self.labels {
            notes.push(Note::Label(flipped(tree.size, *at)?, text.as_str().into()));
        }
        notes.extend(self.is_marked.then_some(Note::Mark));
        notes.extend(self.is_start.then_some(Note::Start));
        notes.extend(self.millis.map(Note::Time));
        notes.extend(self.comment.as_deref().map(|it| Note::Comment(it.into())));
        Ok(notes)
    }
}
