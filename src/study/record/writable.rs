//! The formats that can be written.

use std::path::Path;

use anyhow::{Result, bail};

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
}
