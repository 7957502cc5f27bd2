//! The database of renju.net: XML tables, and games that refer to their rows by id.
//!
//! ```xml
//! <database>
//!   <rules><rule id="1" name="RIF"/></rules>
//!   <players><player id="7" name="One" surname="Black"/> ...</players>
//!   <games>
//!     <game id="1" rule="1" black="7" white="8" bresult="0.5"><move>h8 i9</move></game>
//!   </games>
//! </database>
//! ```

use std::{borrow::Cow, collections::HashMap};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::Encoding;
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{
    Given, NodeId, Note, Record, Tree,
    details::{Winner, rule_stated_by},
    span::{self, Excerpt, Span},
};
use crate::{
    rules::{Point, Rows, Rule, parse_moves, parse_points},
    support::text,
};

const MAX_NESTING: usize = 100;
const TABLES: [&str; 4] = ["player", "tournament", "rule", "opening"];

pub fn is_database(start: &str) -> bool {
    start.trim_start().starts_with('<') && start.contains("<database")
}

pub fn decode(bytes: &[u8], given: Option<&'static Encoding>) -> String {
    let declared = match Reader::from_reader(bytes).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoding().and_then(|label| {
            Encoding::for_label_no_replacement(label.ok()?.as_bytes())
                .map(Encoding::output_encoding)
        }),
        _ => None,
    };
    text::decode_as(bytes, given.or(declared))
}

/// The parser's messages quote the file at any length.
fn plain(error: anyhow::Error) -> anyhow::Error {
    let text = format!("{error:#}").replace(char::is_control, " ");
    anyhow!("{text:.160}")
}

fn reader(text: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader
}

/// An entity that XML does not define is left as it is written.
fn unescaped(text: &str) -> Cow<'_, str> {
    unescape(text).unwrap_or(text.into())
}

struct Attributes<'a>(Vec<(&'a str, Cow<'a, str>)>);

impl<'a> Attributes<'a> {
    fn of(element: &'a BytesStart) -> Result<Self> {
        let mut attributes = element.attributes();
        let attributes = attributes.with_checks(false);
        let pairs = attributes.map(|found| found.map(|found| (found.key.0, found.value)));
        Ok(Self(pairs.collect::<Result<_, _>>()?))
    }

    /// Empty if it is absent.
    fn get(&self, name: &str) -> Cow<'_, str> {
        let found = self.0.iter().find(|(own, _)| *own == name);
        unescaped(found.map_or("", |(_, value)| value.trim()))
    }
}

#[derive(Default)]
struct Row {
    name: String,
    /// Of a player: the name in its own script.
    native_name: String,
    /// Of a tournament: when it began.
    date: String,
}

/// For each of [`TABLES`], its rows by id.
#[derive(Default)]
pub struct Tables([HashMap<String, Row>; TABLES.len()]);

pub fn index(text: &str) -> Result<(Vec<Span>, Tables)> {
    let mut reader = reader(text);
    let found = scan(text, &mut reader).map_err(plain);
    found.with_context(|| Excerpt::whole(text).place_at(reader.buffer_position() as usize))
}

fn scan(text: &str, reader: &mut Reader<&[u8]>) -> Result<(Vec<Span>, Tables)> {
    let mut games = Vec::new();
    let mut tables = Tables::default();
    // Where the game that is open starts, and how deep it is.
    let mut depth = 0;
    let mut game = None;
    loop {
        let at = reader.buffer_position() as usize;
        let event = reader.read_event()?;
        if let (Event::Start(element) | Event::Empty(element), None) = (&event, game) {
            match element.name().0 {
                "game" => game = Some((at, depth)),
                name => tables.add(name, element)?,
            }
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof if depth == 0 => return Ok((games, tables)),
            Event::Eof => bail!("the file ends before the database does"),
            _ => (),
        }
        ensure!(
            depth <= MAX_NESTING,
            "elements are nested more than {MAX_NESTING} deep"
        );
        if let Some((start, _)) = game.take_if(|&mut (_, outside)| outside == depth) {
            span::push_span(&mut games, text, start..reader.buffer_position() as usize)?;
        }
    }
}

impl Tables {
    fn add(&mut self, table: &str, element: &BytesStart) -> Result<()> {
        if let Some(table) = TABLES.iter().position(|&name| name == table) {
            let row = Attributes::of(element)?;
            let name = format!("{} {}", row.get("name"), row.get("surname"));
            let date =
                Some(row.get("start")).filter(|date| !date.is_empty() && !date.starts_with("0000"));
            let name = name.trim().into();
            let date = date.unwrap_or(row.get("year")).into();
            let native_name = row.get("native_name").into();
            self.0[table].insert(
                row.get("id").into(),
                Row {
                    name,
                    native_name,
                    date,
                },
            );
        }
        Ok(())
    }

    fn row(&self, table: &str, id: &str) -> Option<&Row> {
        self.0[TABLES.iter().position(|&name| name == table)?].get(id)
    }

    fn name(&self, table: &str, id: &str) -> String {
        let row = self.row(table, id);
        row.map(|row| row.name.clone()).unwrap_or_default()
    }

    pub fn read(&self, game: Excerpt, given: Given, rows: Rows) -> Result<Tree> {
        (self.read_game(game.text, given, rows).map_err(plain)).with_context(|| game.place_at(0))
    }

    fn read_game(&self, text: &str, given: Given, rows: Rows) -> Result<Tree> {
        let mut reader = reader(text);
        let (Event::Start(element) | Event::Empty(element)) = reader.read_event()? else {
            bail!("it is not a game");
        };
        let game = Attributes::of(&element)?;
        let [moves, info] = moves_and_info(&mut reader)?;
        let opening_rule = self.name("rule", &game.get("rule"));
        // The federation also keeps gomoku's tournaments, in which six in a row do not win.
        let is_gomoku = opening_rule.to_lowercase().contains("gomoku");
        let usual = if is_gomoku {
            Rule::Standard
        } else {
            Rule::Renju
        };
        let rule = rule_stated_by(&opening_rule).unwrap_or(usual);
        let mut tree = Tree::of(&Record {
            rows,
            moves: parse_moves(&moves)?,
            ..Record::new(given.or(Some(rule), None))
        })?;

        let details = &mut tree.details;
        details.names = ["black", "white"].map(|colour| self.name("player", &game.get(colour)));
        details.native_names = ["black", "white"].map(|colour| {
            let player = self.row("player", &game.get(colour));
            player
                .map(|row| row.native_name.clone())
                .unwrap_or_default()
        });
        details.opening_rule = opening_rule;
        if let Some(tournament) = self.row("tournament", &game.get("tournament")) {
            (details.event, details.date) = (tournament.name.clone(), tournament.date.clone());
        }
        let winner = match game.get("bresult").parse() {
            Ok(1.0) => Some(Winner::Black),
            Ok(0.5) => Some(Winner::Draw),
            Ok(0.0) => Some(Winner::White),
            _ => None,
        };
        details.result = winner.map_or("", Winner::result).into();

        let others = ["alt", "swap", "btime", "wtime"].map(|name| (name, game.get(name)));
        let others = others.iter().filter(|(_, value)| !value.is_empty());
        let others: Vec<String> = others
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        let properties = [
            ("GN", game.get("id")),
            ("RO", game.get("round")),
            ("ON", self.name("opening", &game.get("opening")).into()),
            ("GC", others.join("\n").into()),
        ];
        let properties = properties.iter().filter(|(_, value)| !value.is_empty());
        let info = Some(info.trim()).filter(|info| !info.is_empty());
        let notes = properties.map(|(name, value)| Note::property(name, value));
        tree.annotate(
            NodeId::ROOT,
            notes.chain(info.map(|info| Note::Comment(info.into()))),
        );
        Ok(tree)
    }
}

/// What the database says of a game's opening, which a tree keeps in its game comment.
#[derive(Default)]
pub struct Choices {
    /// The fifth moves that were offered and not kept, as the file names them.
    pub others: Vec<Point>,
    /// In the file's own signs.
    pub swaps: Option<String>,
}

impl Choices {
    pub fn of(tree: &Tree) -> Self {
        let comments = tree
            .notes(NodeId::ROOT)
            .iter()
            .filter_map(|note| match note {
                Note::Other(property) if property.name == "GC" => Some(&property.value),
                _ => None,
            });
        let field = |name| {
            comments
                .clone()
                .flat_map(|it| it.lines())
                .find_map(|line| line.strip_prefix(name))
        };
        Self {
            others: field("alt: ")
                .and_then(|cells| parse_points(cells).ok())
                .unwrap_or_default(),
            swaps: field("swap: ").map(String::from),
        }
    }
}

/// The text in a game's `<move>`, and in its `<info>`.
fn moves_and_info(reader: &mut Reader<&[u8]>) -> Result<[String; 2]> {
    let (mut texts, mut inside) = ([const { String::new() }; 2], None);
    let wanted = |name: &str| ["move", "info"].iter().position(|&own| own == name);
    loop {
        match (reader.read_event()?, inside) {
            (Event::Eof, _) => return Ok(texts),
            (Event::Start(element), None) => inside = wanted(element.name().0),
            (Event::End(element), _) if wanted(element.name().0) == inside => inside = None,
            (Event::Text(text), Some(at)) => texts[at] += &text,
            (Event::CData(text), Some(at)) => texts[at] += &text,
            (Event::GeneralRef(name), Some(at)) => {
                texts[at] += &unescaped(&format!("&{};", &*name))
            }
            _ => (),
        }
    }
}
