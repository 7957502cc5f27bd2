//! The file that keeps a game of the family.
//!
//! ```json
//! {"format":"ainthu-game","version":1,"game":"mnk","flags":{"size":"4x3","row":3},"moves":["b2"]}
//! ```

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::variant::Variant;
use crate::support::version::{Label, Versions};

const FORMAT: &str = "ainthu-game";
const VERSIONS: Versions = Versions(&[1]);

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    format: String,
    version: u64,
    pub game: String,
    #[serde(default)]
    pub flags: Variant,
    pub moves: Vec<String>,
}

impl SavedGame {
    pub fn read(text: &str) -> Result<Self> {
        let text = text.to_lowercase();
        let Label { format, version } =
            serde_json::from_str(&text).context("it is not a saved game")?;
        ensure!(format == FORMAT, "it is not a saved game");
        VERSIONS.check(version)?;
        Ok(serde_json::from_str(&text)?)
    }

    pub fn new(game: &str, flags: Variant, moves: Vec<String>) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSIONS.newest(),
            game: game.into(),
            flags,
            moves,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a saved game is plain data") + "\n"
    }

    #[cfg(feature = "cli")]
    pub fn save(&self, path: &Path) -> Result<()> {
        let is_gomoku_s = path.extension().is_some_and(|ending| {
            ["sgf", "psq", "lib"]
                .iter()
                .any(|other| ending.eq_ignore_ascii_case(other))
        });
        ensure!(
            !is_gomoku_s,
            "that format holds only gomoku; name a file like game.json"
        );
        crate::support::files::write_atomically(path, self.to_json().as_bytes())
    }
}
