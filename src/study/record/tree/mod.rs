//! A game with its variations and all that is written about them.
//!
//! A tree holds the picture: its points count rows from the top, whatever they are called.
//!
//! Libraries run to millions of nodes and lines to thousands of moves, so the nodes lie in one
//! list and nothing here recurses.

mod lines;

use std::{iter::successors, num::NonZeroU32};

use anyhow::{Result, ensure};

use super::{Given, MAX_NODES, details::Details};
use crate::{
    rules::{Colour, Move, Point, Rule, Size},
    support::text,
};

/// A property of our own.
const STUDY: &str = "STUDY";

/// A node's place in its tree's list, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// It never has a move.
    pub const ROOT: Self = Self(NonZeroU32::MIN);

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// What a node holds besides its move. All of it applies after that move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Comment(Box<str>),
    /// Text on a cell.
    Label(Point, Box<str>),
    /// Stones are set up on these cells, or with no colour taken off them.
    Setup(Option<Colour>, Rectangle),
    /// Who is to move.
    Turn(Colour),
    /// A move that is marked as worth a look.
    Mark,
    /// Where a viewer should open.
    Start,
    /// The milliseconds that the move took.
    Time(u64),
    Other(Box<Property>),
}

/// A value of any other SGF property, as it is written there, escapes and all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: String,
    pub value: String,
}

/// The cells between two opposite corners, in either order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle(pub Point, pub Point);

impl Rectangle {
    /// The top left corner and the bottom right.
    pub fn corners(self) -> [Point; 2] {
        let Self(a, b) = self;
        [u8::min, u8::max].map(|pick| Point::new(pick(a.x, b.x), pick(a.y, b.y)))
    }

    pub fn area(self) -> usize {
        let [from, to] = self.corners();
        usize::from(to.x - from.x + 1) * usize::from(to.y - from.y + 1)
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        let [from, to] = self.corners();
        (from.y..=to.y).flat_map(move |y| (from.x..=to.x).map(move |x| Point::new(x, y)))
    }
}

#[derive(Debug, Default)]
struct Node {
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
    play: Option<(Colour, Move)>,
    notes: Box<[Note]>,
}

#[derive(Debug)]
pub struct Tree {
    pub rule: Rule,
    /// Whether neither the user nor the file named the rule.
    pub is_rule_assumed: bool,
    pub size: Size,
    pub details: Details,
    /// Why it may not be all that its writer meant.
    pub doubt: Option<String>,
    nodes: Vec<Node>,
}

/// A step of a walk through a tree, depth first.
#[derive(Clone, Copy)]
pub enum Visit {
    Enter(NodeId),
    Leave(NodeId),
}

impl Tree {
    pub fn new(given: Given) -> Self {
        Self {
            rule: given.rule.unwrap_or_default(),
            size: given.size.unwrap_or(Size::STANDARD),
            is_rule_assumed: given.rule.is_none(),
            doubt: None,
            details: Details::default(),
            nodes: vec![Node::default()],
        }
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn play(&self, id: NodeId) -> Option<(Colour, Move)> {
        self.node(id).play
    }

    pub fn notes(&self, id: NodeId) -> &[Note] {
        &self.node(id).notes
    }

    /// The notes of every node.
    pub fn all_notes(&self) -> impl Iterator<Item = &Note> {
        self.nodes.iter().flat_map(|node| &node.notes)
    }

    /// All of a node's comments as one, a paragraph each.
    pub fn comment(&self, id: NodeId) -> Option<String> {
        let comments = self.notes(id).iter().filter_map(|note| match note {
            Note::Comment(text) => Some(&**text),
            _ => None,
        });
        let comments: Vec<&str> = comments.collect();
        (!comments.is_empty()).then(|| comments.join("\n\n"))
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).parent
    }

    /// The first continues the main line.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.node(id).first_child, |&id| self.next_sibling(id))
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).next_sibling
    }

    pub fn is_leaf(&self, id: NodeId) -> bool {
        self.node(id).first_child.is_none()
    }

    /// Whether the node is one of several ways to go on from its parent.
    pub fn is_branch(&self, id: NodeId) -> bool {
        let parent = self.parent(id).map(|parent| self.node(parent));
        parent.is_some_and(|parent| parent.first_child != parent.last_child)
    }

    /// How many paths there are from the root to a leaf.
    pub fn lines(&self) -> usize {
        let is_leaf = |node: &&Node| node.first_child.is_none();
        self.nodes.iter().filter(is_leaf).count()
    }

    /// Adds a last child.
    pub fn add(&mut self, parent: NodeId, play: Option<(Colour, Move)>) -> Result<NodeId> {
        ensure!(
            self.nodes.len() < MAX_NODES,
            "the game has more than {MAX_NODES} nodes"
        );
        let id = NodeId(NodeId::ROOT.0.saturating_add(self.nodes.len() as u32));
        self.nodes.push(Node {
            parent: Some(parent),
            play,
            ..Node::default()
        });
        match self.nodes[parent.index()].last_child.replace(id) {
            Some(elder) => self.nodes[elder.index()].next_sibling = Some(id),
            None => self.nodes[parent.index()].first_child = Some(id),
        }
        Ok(id)
    }

    /// Gives a node other than the root its move.
    pub fn set_play(&mut self, id: NodeId, colour: Colour, played: Move) {
        self.nodes[id.index()].play = Some((colour, played));
    }

    /// Follows some moves from a node, adding those that are not there yet. Returns the last.
    pub fn graft(&mut self, from: NodeId, first: Colour, moves: &[Move]) -> Result<NodeId> {
        let mut id = from;
        for (ply, &played) in moves.iter().enumerate() {
            let play = Some((Colour::after(first.index() + ply), played));
            let found = self.children(id).find(|&child| self.play(child) == play);
            id = found.map_or_else(|| self.add(id, play), Ok)?;
        }
        Ok(id)
    }

    pub fn annotate(&mut self, id: NodeId, notes: impl IntoIterator<Item = Note>) {
        for note in notes {
            self.edit_notes(id, |notes| {
                notes.reserve_exact(1);
                notes.push(note);
            });
        }
    }

    pub fn edit_notes(&mut self, id: NodeId, edit: impl FnOnce(&mut Vec<Note>)) {
        let stored = &mut self.nodes[id.index()].notes;
        let mut notes = std::mem::take(stored).into_vec();
        edit(&mut notes);
        *stored = notes.into();
    }

    /// Every node, entered before its children and left after them.
    pub fn walk(&self) -> impl Iterator<Item = Visit> {
        successors(Some(Visit::Enter(NodeId::ROOT)), |&visit| match visit {
            Visit::Enter(id) => Some(
                self.children(id)
                    .next()
                    .map_or(Visit::Leave(id), Visit::Enter),
            ),
            Visit::Leave(id) => (self.next_sibling(id).map(Visit::Enter))
                .or_else(|| self.parent(id).map(Visit::Leave)),
        })
    }

    /// Every node, in the order of the lines.
    pub fn in_order(&self) -> impl Iterator<Item = NodeId> {
        self.walk().filter_map(|visit| match visit {
            Visit::Enter(id) => Some(id),
            Visit::Leave(_) => None,
        })
    }

    /// The root and each first child after it.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        successors(Some(NodeId::ROOT), |&id| self.node(id).first_child)
    }

    /// Whether the main line has a move.
    pub fn has_moves(&self) -> bool {
        self.main_line().any(|id| self.play(id).is_some())
    }

    /// Says in the root that nobody played this, even if it has but one line.
    pub fn mark_as_study(&mut self) {
        self.annotate(NodeId::ROOT, [Note::property(STUDY, "")]);
    }

    pub fn is_marked_as_study(&self) -> bool {
        let mut notes = self.notes(NodeId::ROOT).iter();
        notes.any(|note| matches!(note, Note::Other(property) if property.name == STUDY))
    }

    /// Whether some text was not in the encoding that it was read in.
    pub fn is_garbled(&self) -> bool {
        let Details {
            names: [black, white],
            date,
            event,
            result,
            opening_rule,
            ..
        } = &self.details;
        let notes = self.all_notes().filter_map(|note| match note {
            Note::Comment(text) | Note::Label(_, text) => Some(&**text),
            Note::Other(property) => Some(&property.value),
            _ => None,
        });
        let details = [black, white, date, event, result, opening_rule].map(String::as_str);
        (details.into_iter().chain(notes)).any(text::is_garbled)
    }
}
