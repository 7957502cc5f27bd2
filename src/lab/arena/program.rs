//! Finds the files that an engine runs, and notices when they change.

use std::{
    env::consts::EXE_SUFFIX,
    fs::File,
    io,
    path::{Path, PathBuf},
    process::Command,
    time::SystemTime,
};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::{
    builds::{Build, BuildFile},
    player::Player,
};

/// What an interpreter or Wine runs, and which therefore need not be executable.
const SCRIPTS: [&str; 11] = [
    "bat", "cmd", "dll", "exe", "jar", "js", "lua", "pl", "py", "rb", "sh",
];

pub struct Program {
    /// Its first file is the one that is started.
    pub build: Build,
    stamps: Vec<Option<Stamp>>,
}

/// A file's length and time, which are quicker to read than its checksum.
type Stamp = (u64, SystemTime);

impl Program {
    pub fn find(player: &Player) -> Result<Self> {
        let dir = player.dir.as_deref();
        if let Some(dir) = dir {
            ensure!(dir.is_dir(), "there is no folder {}", dir.display());
        }
        let in_dir = |word: &str| dir.unwrap_or(Path::new("")).join(word);
        let program = &player.command[0];
        let mut paths = vec![
            locate(program, dir)
                .with_context(|| format!("cannot start {}", program.escape_debug()))?,
        ];
        // Other arguments may name files that the engine writes, such as a log.
        paths.extend(player.command[1..].iter().filter_map(|word| {
            let on_path = || word.starts_with("pbrain-").then(|| on_path(word))?;
            Some(in_dir(word))
                .filter(|path| is_program(path))
                .or_else(on_path)
        }));
        let weights = player.info.get("weights");
        let weights = weights.map(|file| in_dir(file.trim_matches('"')));
        paths.extend(weights.filter(|path| path.is_file()));

        let stamps = paths.iter().map(|path| stamp(path)).collect();
        let files = paths.iter().map(|path| {
            Ok(BuildFile {
                path: std::path::absolute(path)?,
                checksum: checksum(path)
                    .with_context(|| format!("cannot read {}", path.display()))?,
            })
        });
        Ok(Self {
            build: Build {
                files: files.collect::<Result<_>>()?,
            },
            stamps,
        })
    }

    pub fn command(&self, player: &Player) -> Command {
        let mut command = Command::new(&self.build.files[0].path);
        command.args(&player.command[1..]);
        if let Some(dir) = &player.dir {
            command.current_dir(dir);
        }
        command
    }

    /// Every game starts the program anew, so a rebuild would otherwise join the match unseen.
    pub fn check_unchanged(&self) -> Result<()> {
        for (file, &found) in self.build.files.iter().zip(&self.stamps) {
            ensure!(
                stamp(&file.path) == found
                    || checksum(&file.path).is_ok_and(|now| now == file.checksum),
                "{} has changed since play began: play with a copy that is left alone",
                file.path.display()
            );
        }
        Ok(())
    }
}

/// A relative path is looked for in the engine's folder and in ours, and then a bare name on the
/// PATH.
fn locate(word: &str, dir: Option<&Path>) -> Result<PathBuf> {
    let here = file_at(word.into());
    let there = dir.and_then(|dir| file_at(dir.join(word)));
    if let (Some(here), Some(there)) = (&here, &there) {
        ensure!(
            here.canonicalize()? == there.canonicalize()?,
            "it could mean {} or {}: give its whole path",
            std::path::absolute(here)?.display(),
            std::path::absolute(there)?.display()
        );
    }
    let is_bare = Path::new(word).components().count() == 1;
    match there.or(here).or_else(|| is_bare.then(|| on_path(word))?) {
        Some(path) => Ok(path),
        None if Path::new(word).is_absolute() => bail!("there is no such file"),
        None => bail!(
            "there is no such file here{}{}",
            dir.map_or(String::new(), |dir| format!(" or in {}", dir.display())),
            if is_bare { " or on the PATH" } else { "" }
        ),
    }
}

fn file_at(path: PathBuf) -> Option<PathBuf> {
    let mut with_suffix = path.clone().into_os_string();
    with_suffix.push(EXE_SUFFIX);
    [with_suffix.into(), path]
        .into_iter()
        .find(|path| path.is_file())
}

fn on_path(name: &str) -> Option<PathBuf> {
    // Windows looks beside the running program first.
    let beside = || file_at(std::env::current_exe().ok()?.with_file_name(name));
    cfg!(windows)
        .then(beside)
        .flatten()
        .or_else(|| which::which(name).ok())
}

fn is_program(path: &Path) -> bool {
    let is_script = path
        .extension()
        .is_some_and(|own| SCRIPTS.iter().any(|known| own.eq_ignore_ascii_case(known)));
    let is_executable = || std::path::absolute(path).is_ok_and(|path| which::which(path).is_ok());
    path.is_file() && (is_script || is_executable())
}

fn stamp(path: &Path) -> Option<Stamp> {
    let found = path.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}

/// A CRC would not do: every file that ends with its own, as weights do, has the same one.
fn checksum(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}
