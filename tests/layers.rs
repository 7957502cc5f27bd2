//! The imports between the parts of `src` point one way, and only `cli` prints or knows of flags.

use std::{
    fs,
    path::{Path, PathBuf},
};

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The parts in the order in which `lib.rs` declares them, lowest first.
fn parts() -> Vec<String> {
    let library = fs::read_to_string(source().join("lib.rs")).unwrap();
    let declared = library
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    declared
        .filter(|&name| name != "testing")
        .map(String::from)
        .collect()
}

/// Each file under `path`, with its code: no tests, and no comments.
fn code(path: &Path) -> Vec<(PathBuf, String)> {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return Vec::new();
    }
    if path.is_dir() {
        let entries = fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        return entries.flat_map(|entry| code(&entry)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .take_while(|line| *line != "mod tests {")
        .filter(|line| !line.trim_start().starts_with("//"));
    vec![(path.into(), lines.collect())]
}

fn code_of(part: &str) -> Vec<(PathBuf, String)> {
    let folder = source().join(part);
    code(&if folder.is_dir() {
        folder
    } else {
        folder.with_extension("rs")
    })
}

/// The first word of every path that follows `crate::`, in braces or not.
fn imported(code: &str) -> Vec<String> {
    let word = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|&c| c.is_alphanumeric() || c == '_')
            .collect()
    };
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        names.push(word(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&rest[at + 1..])),
                _ => (),
            }
        }
    }
    names
}

#[test]
fn each_part_imports_only_from_those_declared_before_it() {
    assert_eq!(
        imported("use crate::{a::{b, c}, d}; crate::e::f(g, h)"),
        ["", "a", "d", "e"]
    );
    let parts = parts();
    assert_eq!(parts.last().unwrap(), "cli");
    for (floor, part) in parts.iter().enumerate() {
        for (path, code) in code_of(part) {
            for name in imported(&code) {
                assert!(
                    !parts[floor + 1..].contains(&name),
                    "{} imports {name}",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn only_the_command_line_prints_or_parses_flags() {
    for part in parts().iter().filter(|part| *part != "cli") {
        for (path, code) in code_of(part) {
            for word in [
                "println!",
                "clap::",
                "indicatif",
                "crossterm",
                "signal_hook",
            ] {
                assert!(!code.contains(word), "{} has {word}", path.display());
            }
        }
    }
}
