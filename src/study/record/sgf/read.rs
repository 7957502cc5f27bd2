//! One SGF game as a tree.

use anyhow::{Context, Result, bail, ensure};

use super::{
    LETTERS, MARK, START,
    tokens::{Token, Tokens, short_name},
    unescape,
};
use crate::{
    rules::{Colour, Move, Point, Rows, Rule, Size},
    study::record::{
        Given, MAX_NODES, NodeId, Note, Tree,
        details::rule_of_field,
        span::Excerpt,
        tree::{Property, Rectangle},
    },
    support::quoted,
};

struct Reader {
    tree: Tree,
    /// The board that the file states, by which `tt` is a cell or a pass.
    stated_size: Size,
    /// The node that properties go to.
    node: NodeId,
    /// Whether a `;` or a bracket has ended that node, so that they go to a new one.
    is_ended: bool,
    /// Its notes so far.
    notes: Vec<Note>,
    /// The node at each bracket that is open within the game.
    forks: Vec<NodeId>,
    /// The main line ends at the first closing bracket.
    is_main_line: bool,
    stated_rule: Option<String>,
    /// Notes, and each cell of a rectangle, which all take work to play through.
    weight: usize,
}

pub fn read(game: Excerpt, given: Given) -> Result<Tree> {
    let mut tokens = Tokens::new(game);
    let size = size(tokens.clone())?;
    let tree = Tree::new(given.or(None, size));
    let mut reader = Reader {
        stated_size: size.unwrap_or(tree.size),
        tree,
        node: NodeId::ROOT,
        is_ended: false,
        notes: Vec::new(),
        forks: Vec::new(),
        is_main_line: true,
        stated_rule: None,
        weight: 0,
    };
    // The game's own bracket, and the root's semicolon.
    tokens.next()?;
    tokens.next()?;
    while let Some(token) = tokens.next()? {
        reader.take(token).with_context(|| tokens.place())?;
    }
    reader.finish(given)
}

/// Cells cannot be read without it, and it may come after them.
fn size(mut tokens: Tokens) -> Result<Option<Size>> {
    loop {
        match tokens.next()? {
            Some(Token::Value(name, value)) if short_name(name) == "SZ" => {
                let size = value.replace(':', "x").parse().map(Some);
                return size.with_context(|| tokens.place());
            }
            Some(Token::Close) | None => return Ok(None),
            Some(_) => (),
        }
    }
}

impl Reader {
    fn take(&mut self, token: Token) -> Result<()> {
        if !matches!(token, Token::Value(..)) {
            self.store_notes();
        }
        match token {
            Token::Open => {
                self.forks.push(self.node);
                self.is_ended = true;
            }
            Token::Close => {
                self.node = self.forks.pop().unwrap_or(self.node);
                (self.is_ended, self.is_main_line) = (true, false);
            }
            Token::Node => self.is_ended = true,
            Token::Stray => bail!(
                "a ']' closes nothing: either some text has it without a '\\' before it, or the \
                 file needs its --encoding"
            ),
            Token::Value("", value) => bail!("{} follows no property's name", quoted(value)),
            Token::Value(name, value) => self.property(&short_name(name), value)?,
        }
        Ok(())
    }

    fn store_notes(&mut self) {
        if !self.notes.is_empty() {
            (self.tree).edit_notes(self.node, |notes| notes.append(&mut self.notes));
        }
    }

    fn add_node(&mut self, play: Option<(Colour, Move)>) -> Result<()> {
        self.store_notes();
        (self.node, self.is_ended) = (self.tree.add(self.node, play)?, false);
        Ok(())
    }

    fn property(&mut self, name: &str, value: &str) -> Result<()> {
        let note = match self.meaning(name, value) {
            Ok(Meaning::Play(colour, played)) => return self.play(colour, played),
            Ok(Meaning::Detail) => return Ok(()),
            Ok(Meaning::Note(note)) => note,
            Err(fault) if self.is_main_line => return Err(fault),
            Ok(Meaning::Unknown) | Err(_) => Note::Other(Box::new(Property {
                name: name.into(),
                value: value.into(),
            })),
        };
        self.weight += match note {
            Note::Setup(_, cells) => cells.area(),
            _ => 1,
        };
        ensure!(
            self.weight <= MAX_NODES,
            "the game has more than {MAX_NODES} properties and set-up stones"
        );
        if self.is_ended {
            self.add_node(None)?;
        }
        self.notes.push(note);
        Ok(())
    }

    /// A move shares its node with the notes that are written before it, unless those set up the
    /// board that it is played on.
    fn play(&mut self, colour: Colour, played: Move) -> Result<()> {
        let sets_up = |note: &Note| matches!(note, Note::Setup(..) | Note::Turn(_));
        let is_free = self.node != NodeId::ROOT && self.tree.play(self.node).is_none();
        if !self.is_ended && is_free && !self.notes.iter().any(sets_up) {
            self.tree.set_play(self.node, colour, played);
            return Ok(());
        }
        self.add_node(Some((colour, played)))
    }

    fn meaning(&mut self, name: &str, value: &str) -> Result<Meaning> {
        let colour = Colour::BOTH[usize::from(name.ends_with('W'))];
        let note = match name {
            "B" | "W" => return Ok(Meaning::Play(colour, self.played(value.trim())?)),
            "AB" | "AW" | "AE" if value.trim().is_empty() => return Ok(Meaning::Detail),
            "AB" | "AW" | "AE" => {
                let (from, to) = value.split_once(':').unwrap_or((value, value));
                let cells = Rectangle(self.point(from)?, self.point(to)?);
                Note::Setup((name != "AE").then_some(colour), cells)
            }
            "PL" => {
                let is_white = value.trim().starts_with(['W', 'w', '2']);
                Note::Turn(Colour::BOTH[usize::from(is_white)])
            }
            "C" => Note::Comment(unescape(value).into()),
            "LB" => match value
                .split_once(':')
                .map(|(at, text)| (self.point(at), text))
            {
                Some((Ok(point), text)) => Note::Label(point, unescape(text).into()),
                _ => return Ok(Meaning::Unknown),
            },
            MARK if value == "1" => Note::Mark,
            START => Note::Start,
            // These describe the file, and are written afresh.
            "FF" | "CA" | "SZ" => return Ok(Meaning::Detail),
            _ => return Ok(self.detail(name, value)),
        };
        Ok(Meaning::Note(note))
    }

    /// What is said within a variation is about that variation, and stays there.
    fn detail(&mut self, name: &str, value: &str) -> Meaning {
        let details = &mut self.tree.details;
        let field = match name {
            "RU" if self.is_main_line => self.stated_rule.get_or_insert_default(),
            _ if !self.forks.is_empty() => return Meaning::Unknown,
            "PB" => &mut details.names[0],
            "PW" => &mut details.names[1],
            "DT" => &mut details.date,
            "EV" => &mut details.event,
            "RE" => &mut details.result,
            _ => return Meaning::Unknown,
        };
        if !field.is_empty() {
            return Meaning::Unknown;
        }
        *field = unescape(value).trim().into();
        Meaning::Detail
    }

    fn played(&self, value: &str) -> Result<Move> {
        let is = |word: &str| value.eq_ignore_ascii_case(word);
        if is("") || is("pass") || is("tt") && self.stated_size.width() < 20 {
            return Ok(Move::Pass);
        }
        self.point(value).map(Move::Stone)
    }

    fn point(&self, text: &str) -> Result<Point> {
        let size = self.tree.size;
        // Capitals are coordinates of their own only on boards that need them.
        let has_capitals = size.width().max(size.height()) > 26;
        let coordinate = |letter: u8| {
            let letter = if has_capitals {
                letter
            } else {
                letter.to_ascii_lowercase()
            };
            LETTERS.bytes().position(|own| own == letter)
        };
        let cell = match *text.trim().as_bytes() {
            [x, y] => coordinate(x).zip(coordinate(y)),
            _ => None,
        };
        let (x, y) = cell.with_context(|| format!("{} is not a cell", quoted(text)))?;
        size.point(x as i64, y as i64)
            .with_context(|| format!("{} is off the {size} board", quoted(text)))
    }

    fn finish(self, given: Given) -> Result<Tree> {
        let mut tree = self.tree;
        let field = self.stated_rule.unwrap_or_default();
        // We write the rule, a comma and the opening rule, where that alone would not tell it.
        let (rule, rest) = field.split_once(", ").unwrap_or((&field, ""));
        let (stated, opening_rule) = match rule.parse::<Rule>() {
            Ok(rule) => (given.rule.or(Some(rule)), rest),
            Err(_) => (rule_of_field(&field, given.rule)?, &*field),
        };
        tree.details.opening_rule = opening_rule.into();
        tree.rule = stated.unwrap_or_else(|| guess_rule(&tree));
        tree.is_rule_assumed = stated.is_none();
        Ok(tree)
    }
}

enum Meaning {
    Play(Colour, Move),
    Note(Note),
    /// Nothing for the node: it is about the whole game, and has been taken.
    Detail,
    Unknown,
}

/// Renju programs borrow the numbers of go and of nine men's morris. So do a few others, whose
/// games may go on past a foul.
fn guess_rule(tree: &Tree) -> Rule {
    let is_borrowed = tree.notes(NodeId::ROOT).iter().any(|note| {
        matches!(note, Note::Other(it) if it.name == "GM" && ["1", "5"].contains(&it.value.trim()))
    });
    let goes_on = || {
        let mut record = tree.record(Rows::Down).ok()?;
        record.rule = Rule::Renju;
        let (end, _) = record.ending()?;
        record.moves[end..].iter().find_map(|played| played.point())
    };
    if is_borrowed && (!tree.has_moves() || goes_on().is_none()) {
        Rule::Renju
    } else {
        Rule::Freestyle
    }
}
