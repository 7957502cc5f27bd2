//! Which builds of an engine played some games, and the refusal to mix them unasked.

use std::{fmt, path::PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

/// The files that an engine ran. Games that were kept without them have a build with none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    pub files: Vec<BuildFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildFile {
    #[serde(serialize_with = "as_shown")]
    pub path: PathBuf,
    /// SHA-256, in hexadecimal.
    pub checksum: String,
}

/// A path need not be UTF-8, and this one is only ever read by people.
fn as_shown<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

/// The same files may lie in another place on another machine.
impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|own| own.files.iter().map(|file| &file.checksum));
        ours.eq(theirs)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = |file: &BuildFile| format!("{} ({:.12})", file.path.display(), file.checksum);
        match &self.files[..] {
            [] => f.write_str("a program that was not recorded"),
            files => f.write_str(&files.iter().map(shown).collect::<Vec<_>>().join(" with ")),
        }
    }
}

/// Whether games of different builds may be added up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mixing {
    Refused,
    Allowed,
}

/// The builds of one engine, each once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Builds(Vec<Build>);

impl From<Build> for Builds {
    fn from(build: Build) -> Self {
        Self(vec![build])
    }
}

impl Builds {
    pub fn add(&mut self, others: &Self) {
        for build in &others.0 {
            if !self.0.contains(build) {
                self.0.push(build.clone());
            }
        }
    }

    pub fn recorded(&self) -> impl Iterator<Item = &Build> {
        self.0.iter().filter(|build| !build.files.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses to join `here` if each has a build that the other lacks. Builds that were mixed
    /// once need no leave again.
    pub fn check(&self, here: &Self, name: &str, mixing: Mixing) -> Result<()> {
        let there_only = self.recorded().find(|build| !here.0.contains(build));
        let here_only = here.recorded().find(|build| !self.0.contains(build));
        if let (Some(there), Some(here), Mixing::Refused) = (there_only, here_only, mixing) {
            bail!(
                "{name} has changed: it is {there} there and {here} here. \
                 Keep the two apart, or give --mix-builds"
            );
        }
        Ok(())
    }
}

impl fmt::Display for Builds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let builds: Vec<_> = self.0.iter().map(Build::to_string).collect();
        f.write_str(&builds.join(", and also "))
    }
}
