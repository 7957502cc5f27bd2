//! The formats that can be written.

use std::path::Path;

use anyhow::{Result, bail};

use crate::rules::Rows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Sgf,
    Lib,
    Psq,
    Pos,
    Link,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        match ending.to_lowercase().as_str() {
            "sgf" => Ok(Self::Sgf),
            "lib" => Ok(Self::Lib),
            "psq" => Ok(Self::Psq),
            "pos" | "txt" => Ok(Self::Pos),
            _ => bail!(
                "{} must end in .sgf, .lib, .psq, .pos or .txt",
                path.display()
            ),
        }
    }

    /// Which way its rows run when it is read, unless the user says.
    pub fn rows(self) -> Rows {
        match self {
            Self::Sgf | Self::Psq | Self::Pos => Rows::Down,
            Self::Lib | Self::Link => Rows::Up,
        }
    }
}
