//! A game from a file, from its moves or from a puzzle's stones.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;

use crate::{
    games::{
        family,
        game::{GOMOKU, Game},
    },
    rules::{Colour, Rows, Rule, Size, parse_moves, parse_points},
    study::record::{Collection, Contents, Given, Reading, Record, SavedGame, Tree, Variant},
    support::text,
};

/// Of a file with the moves of one of the other games.
const MAX_BYTES: u64 = 32 << 20;

/// What names a position: a file, some moves, or a puzzle's stones.
pub struct Source {
    pub file: Option<PathBuf>,
    /// Which of the file's games, from 1.
    pub index: Option<usize>,
    /// Which of that game's lines, from 1.
    pub line: Option<usize>,
    /// Keep only so many moves.
    pub ply: Option<usize>,
    pub game: Option<String>,
    pub rule: Option<Rule>,
    pub variant: Variant,
    pub rows: Option<Rows>,
    /// What takes the place of `rows` in gomoku.
    pub usual_rows: Rows,
    pub encoding: Option<&'static Encoding>,
    pub moves: Option<String>,
    /// A puzzle's stones, by colour.
    pub stones: [Option<String>; 2],
    pub to_move: Option<Colour>,
}

pub struct Opened {
    pub game: Game,
    /// For gomoku: the game with all that is written about it, and its variations unless a line or
    /// a ply was picked. `game` is at the end of its main line.
    pub tree: Option<Tree>,
    /// How many games the source holds.
    pub games: usize,
    /// Whatever in the source may not have been read as it was meant.
    pub doubts: Vec<String>,
    /// Whether it is from a file or a link that names no rule, and the user named none.
    pub is_rule_assumed: bool,
    /// Whether there is nothing but `game`'s moves and names, and perhaps more moves, in the source.
    is_bare: bool,
}

impl Opened {
    /// Whether saving the game over its source would lose more than the moves that are changed.
    pub fn holds_more(&self) -> bool {
        !self.is_bare
    }

    /// For a command that knows only five in a row.
    pub fn into_gomoku(self) -> Result<(Record, Tree)> {
        let record = self.game.position.record().cloned();
        (record.zip(self.tree))
            .with_context(|| format!("this command is for gomoku, not {}", self.game.name))
    }
}

impl Source {
    /// Whether nothing at all was said.
    pub fn is_blank(&self) -> bool {
        let texts = [&self.game, &self.moves, &self.stones[0], &self.stones[1]];
        texts.iter().all(|text| text.is_none())
            && (&self.file, self.rule, self.to_move) == (&None, None, None)
            && (self.ply, self.rows, self.encoding) == (None, None, None)
            && self.variant == Variant::default()
    }

    /// The game, checked move by move.
    pub fn open(&self) -> Result<Opened> {
        let other = self.other_game();
        let Some(path) = &self.file else {
            ensure!(self.encoding.is_none(), "--encoding is for a file");
            return match other {
                Some(name) => {
                    let moves = words(self.moves.as_deref().unwrap_or_default());
                    self.family(name, &self.variant, moves)
                }
                None => self.typed(),
            };
        };
        let opened = match other {
            Some(name) => {
                let bytes = text::read_bytes(path, MAX_BYTES)?;
                self.family_text(name, &text::decode_as(&bytes, self.encoding))
            }
            None => match Contents::open(path, self.reading())? {
                Contents::Games(games) => self.gomoku(games),
                Contents::Saved(saved) => self.saved(saved),
            },
        };
        opened.with_context(|| path.display().to_string())
    }

    /// How its files are to be read, by a command that knows only gomoku.
    pub fn gomoku_reading(&self) -> Result<Reading> {
        if let Some(name) = self.other_game() {
            bail!("this command is for gomoku, not {name}");
        }
        self.check_gomoku()?;
        Ok(self.reading())
    }

    fn other_game(&self) -> Option<&str> {
        let game = self.game.as_deref();
        game.filter(|name| !name.eq_ignore_ascii_case(GOMOKU.name))
    }

    fn reading(&self) -> Reading {
        let size = self.variant.size.as_deref().map(str::parse).transpose();
        Reading {
            given: Given {
                rule: self.rule,
                // The other games have sizes of their own, and a file may turn out to be one's.
                size: size.unwrap_or_default(),
            },
            rows: self.rows.unwrap_or(self.usual_rows),
            encoding: self.encoding,
        }
    }

    fn check_gomoku(&self) -> Result<()> {
        self.variant.check(GOMOKU.name, GOMOKU.flags)?;
        self.variant
            .size
            .as_deref()
            .map(str::parse::<Size>)
            .transpose()?;
        Ok(())
    }

    fn family_text(&self, name: &str, text: &str) -> Result<Opened> {
        ensure!(!text.trim().is_empty(), "it is empty");
        if text.trim_start().starts_with('{') {
            return self.saved(SavedGame::read(text)?);
        }
        self.family(name, &self.variant, words(text))
    }

    fn saved(&self, saved: SavedGame) -> Result<Opened> {
        let asked = self.game.as_deref();
        let agrees = asked.is_none_or(|game| game.eq_ignore_ascii_case(&saved.game))
            && [&saved.flags, &Variant::default()].contains(&&self.variant);
        ensure!(
            agrees,
            "it names its own game and flags, so leave those out"
        );
        self.family(&saved.game, &saved.flags, saved.moves)
    }

    fn family(&self, name: &str, variant: &Variant, mut moves: Vec<String>) -> Result<Opened> {
        let mut game = family::start(name, variant)?;
        ensure!(self.rule.is_none(), "{} takes no --rule", game.name);
        ensure!(self.rows.is_none(), "{} takes no --rows", game.name);
        ensure!(
            self.stones == [None, None] && self.to_move.is_none(),
            "only gomoku has puzzles; give {} its --moves",
            game.name
        );
        ensure!(
            self.index.is_none_or(|index| index == 1),
            "it holds one game"
        );
        ensure!(self.line.is_none_or(|line| line == 1), "it holds one line");
        self.cut(&mut moves)?;
        game.play_all(&moves)?;
        Ok(Opened {
            game,
            tree: None,
            games: 1,
            doubts: Vec::new(),
            is_rule_assumed: false,
            is_bare: true,
        })
    }

    fn typed(&self) -> Result<Opened> {
        self.check_gomoku()?;
        let reading = self.reading();
        let moves = self.moves.as_deref().unwrap_or_default();
        if let Some(games) = Contents::typed(moves, reading)? {
            return self.gomoku(games);
        }
        let points = |text: &Option<String>| parse_points(text.as_deref().unwrap_or_default());
        let setup = [points(&self.stones[0])?, points(&self.stones[1])?];
        let mut record = Record {
            rows: reading.rows,
            first: self.to_move.unwrap_or(Record::due_after(&setup)),
            setup,
            moves: parse_moves(moves)?,
            ..Record::new(reading.given)
        };
        ensure!(
            self.index.or(self.line).is_none_or(|number| number == 1),
            "--index and --line are for a file"
        );
        self.cut(&mut record.moves)?;
        Ok(Opened {
            game: Game::gomoku(record.clone())?,
            tree: Some(Tree::of(&record)?),
            games: 1,
            doubts: Vec::new(),
            is_rule_assumed: false,
            is_bare: true,
        })
    }

    fn gomoku(&self, collection: Collection) -> Result<Opened> {
        self.check_gomoku()?;
        let mut tree = collection.game(self.index.unwrap_or(1))?;
        let doubts = collection
            .doubt
            .clone()
            .into_iter()
            .chain(tree.doubt.take())
            .collect();
        let is_rule_assumed = tree.is_rule_assumed;
        let is_bare = collection.games() == 1 && tree.is_bare();
        if self.line.is_some() || self.ply.is_some() {
            tree = tree.only_line(self.line.unwrap_or(1), self.ply)?;
        }
        Ok(Opened {
            game: Game::gomoku(tree.record(collection.rows)?)?,
            tree: Some(tree),
            games: collection.games(),
            doubts,
            is_rule_assumed,
            is_bare,
        })
    }

    fn cut<T>(&self, moves: &mut Vec<T>) -> Result<()> {
        let ply = self.ply.unwrap_or(moves.len());
        ensure!(
            ply <= moves.len(),
            "--ply is {ply}, and the game has {} moves",
            moves.len()
        );
        moves.truncate(ply);
        Ok(())
    }
}

/// The words of a text, without its commas and its `#` comments.
fn words(text: &str) -> Vec<String> {
    text.lines()
        .flat_map(|line| line.split('#').next())
        .flat_map(|line| line.split(|c: char| c == ',' || c.is_whitespace()))
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}
