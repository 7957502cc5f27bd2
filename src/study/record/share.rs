//! The browser board's links, which hold a position of any game after their `#`.
//!
//! ```text
//! #ainthu=1&rule=renju&size=15x15&black=a1,b2&white=c3&turn=white&moves=h8,i9
//! #ainthu=1&game=mnk&size=4x3&row=3&wrap&moves=b2,c2
//! ```

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;

use super::{Given, Record, SavedGame, Variant};
use crate::{
    rules::{Colour, Rows, parse_moves, parse_points},
    support::{text::quote, version::Versions},
};

const SIGN: &str = "#ainthu=";
const VERSIONS: Versions = Versions(&[1]);

pub enum Shared {
    Gomoku(Record),
    Family(SavedGame),
}

impl Shared {
    /// What a link holds, or `None` if it is not one of ours.
    pub fn read(link: &str, given: Given, rows: Rows) -> Result<Option<Self>> {
        let Some((_, fragment)) = link.trim().split_once(SIGN) else {
            return Ok(None);
        };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let (version, fields) = fragment.split_once('&').unwrap_or((&fragment, ""));
        let version: u64 = version
            .parse()
            .with_context(|| format!("{} is not a version of our links", quote(version)))?;
        VERSIONS.check(version).context("the link cannot be read")?;
        let mut game = None;
        let mut rule = None;
        let mut turn = None;
        let mut flags = Variant::default();
        let mut setup = ["", ""];
        let mut moves = "";
        for field in fields.split('&').filter(|field| !field.is_empty()) {
            let (name, value) = field.split_once('=').unwrap_or((field, ""));
            let number = || value.parse().with_context(|| format!("the link's {name}"));
            match name {
                "game" => game = Some(value),
                "rule" => rule = Some(value.parse()?),
                "size" => flags.size = Some(value.into()),
                "row" => flags.row = Some(number()?),
                "stones" => flags.stones = Some(number()?),
                "wrap" => flags.wrap = true,
                "misere" => flags.misere = true,
                "black" => setup[0] = value,
                "white" => setup[1] = value,
                "turn" if value == "black" => turn = Some(Colour::Black),
                "turn" if value == "white" => turn = Some(Colour::White),
                "moves" => moves = value,
                _ => bail!("the link has {}, which is not understood", quote(field)),
            }
        }
        if let Some(game) = game {
            ensure!(
                rule.is_none() && turn.is_none() && setup == ["", ""],
                "only gomoku has a rule and stones that are set up"
            );
            let moves = moves.split(',').filter(|it| !it.is_empty());
            let moves = moves.map(String::from).collect();
            return Ok(Some(Self::Family(SavedGame::new(game, flags, moves))));
        }
        flags.check("gomoku", &["size"])?;
        let size = flags.size.as_deref().map(str::parse).transpose()?;
        let setup = [parse_points(setup[0])?, parse_points(setup[1])?];
        Ok(Some(Self::Gomoku(Record {
            rows,
            first: turn.unwrap_or(Record::due_after(&setup)),
            setup,
            moves: parse_moves(moves)?,
            ..Record::new(given.or(rule, size))
        })))
    }

    /// What follows the page's address.
    pub fn fragment(&self) -> String {
        let mut fields = vec![format!("{SIGN}{}", VERSIONS.newest())];
        let moves = match self {
            Self::Gomoku(record) => {
                fields.push(format!("rule={}&size={}", record.rule, record.size));
                if record.is_set_up() {
                    let [black, white] = [0, 1].map(|colour| list(&record.setup[colour]));
                    fields.push(format!("black={black}&white={white}&turn={}", record.first));
                }
                list(&record.moves)
            }
            Self::Family(saved) => {
                fields.push(format!("game={}", saved.game));
                fields.extend(saved.flags.given().map(|(name, value)| match value {
                    Some(value) => format!("{name}={value}"),
                    None => name.into(),
                }));
                list(&saved.moves)
            }
        };
        fields.push(format!("moves={moves}"));
        fields.join("&")
    }
}

fn list(items: &[impl ToString]) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    items.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(fragment: &str) -> Result<String> {
        let link = format!("https://example.org/board/{fragment}");
        let shared = Shared::read(&link, Given::default(), Rows::Up)?;
        Ok(shared.context("not ours")?.fragment())
    }

    #[test]
    fn links_of_version_1_are_read_and_written_alike() {
        for fragment in [
            "#ainthu=1&rule=freestyle&size=15x15&moves=",
            "#ainthu=1&rule=renju&size=15x15&black=a1,b2&white=c3&turn=white&moves=h8,pass,i9",
            "#ainthu=1&rule=caro&size=40x30&moves=ae3,a1",
            "#ainthu=1&game=mnk&size=4x3&row=3&wrap&misere&moves=b2,c2",
            "#ainthu=1&game=crazy&moves=b2=x",
        ] {
            assert_eq!(read(fragment).unwrap(), fragment);
            assert_eq!(read(&fragment.replace(',', "%2C")).unwrap(), fragment);
        }
        let by_numbers = read("#ainthu=1&rule=caro&size=40x30&moves=30:2").unwrap();
        assert!(by_numbers.ends_with("moves=ae3"));
    }

    #[test]
    fn a_link_that_is_not_understood_says_why() {
        for (fragment, cause) in [
            ("#ainthu=2&moves=h8", "version 2"),
            ("#ainthu=1&colour=red", "'colour=red'"),
            ("#ainthu=1&wrap", "takes no --wrap"),
            ("#ainthu=1&game=cube&rule=renju", "only gomoku"),
            ("#ainthu=1&moves=h", "not a cell"),
        ] {
            let error = format!("{:#}", read(fragment).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
