//! The one check of a stored format's version.

use serde::Deserialize;
use thiserror::Error;

/// A file is in a version of its format that this program does not read.
#[derive(Debug, Error)]
#[error(
    "its format is version {found}, and this program reads {}",
    in_words(known)
)]
pub struct UnknownVersion {
    pub found: u64,
    known: &'static [u64],
}

/// The versions of a format that a release has written, oldest first.
#[derive(Clone, Copy)]
pub struct Versions(pub &'static [u64]);

impl Versions {
    /// The one that is written today.
    pub const fn newest(self) -> u64 {
        self.0[self.0.len() - 1]
    }

    pub fn check(self, found: impl Into<u64>) -> Result<(), UnknownVersion> {
        let found = found.into();
        if self.0.contains(&found) {
            Ok(())
        } else {
            Err(self.refusal(found))
        }
    }

    pub fn refusal(self, found: u64) -> UnknownVersion {
        UnknownVersion {
            found,
            known: self.0,
        }
    }
}

/// What a file in JSON says that it is. It is read before the rest, whose shape depends on it.
#[derive(Deserialize)]
pub struct Label {
    #[serde(default)]
    pub format: String,
    pub version: u64,
}

fn in_words(versions: &[u64]) -> String {
    let numbers: Vec<String> = versions.iter().map(u64::to_string).collect();
    match numbers.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => {
            format!("versions {} and {last}", earlier.join(", "))
        }
        _ => format!("version {}", numbers.concat()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_version_passes_and_a_refusal_lists_them() {
        let refusal = |known, found: u64| Versions(known).check(found).unwrap_err().to_string();
        assert!(Versions(&[1, 3]).check(3u64).is_ok());
        assert_eq!(
            refusal(&[1, 3], 2),
            "its format is version 2, and this program reads versions 1 and 3"
        );
        assert!(refusal(&[2], 1).ends_with("reads version 2"));
    }
}
