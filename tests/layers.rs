//! The imports between the parts of `src` point one way, and only `cli` prints or knows of flags.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// From the bottom up. A part imports only from lower layers, so those of one layer are siblings
/// that know nothing of each other.
const LAYERS: &[&[&str]] = &[
    &["support"],
    &["rules"],
    &["proof", "patterns"],
    &["eval"],
    &["prover"],
    &["search"],
    &["solver"],
    &["engine"],
    &["study"],
    &["protocol", "games"],
    &["lab", "ui::terminal", "ui::web"],
    &["ui::cli"],
];

struct Module {
    /// Such as `study::book::key`.
    path: String,
    /// Without its tests and its comments.
    code: String,
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        _ if path.file_stem().is_some_and(|stem| {
            ["tests", "testing", "bin", "lib"]
                .iter()
                .any(|it| stem == *it)
        }) =>
        {
            Vec::new()
        }
        Ok(entries) => entries
            .flat_map(|entry| files(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

fn modules() -> Vec<Module> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |file: PathBuf| {
        let name = file.strip_prefix(&source).unwrap().with_extension("");
        let names = name
            .iter()
            .map(|it| it.to_str().unwrap())
            .filter(|&it| it != "mod");
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        Module {
            path: names.collect::<Vec<_>>().join("::"),
            code: lines
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect(),
        }
    };
    files(source.clone()).into_iter().map(module).collect()
}

/// Every path of the use tree at the start of `text`, such as `a::b` and `a::c` of `a::{b, c}`.
fn paths(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut prefixes = Vec::new();
    let mut path = String::new();
    for c in text.chars() {
        match c {
            '{' if path.ends_with(':') => prefixes.push(path.clone()),
            ',' | '}' if !prefixes.is_empty() => {
                found.push(path.clone());
                if c == '}' {
                    prefixes.pop();
                }
                let Some(prefix) = prefixes.last() else { break };
                path.clone_from(prefix);
            }
            ' ' if !prefixes.is_empty() => (),
            _ if c.is_alphanumeric() || "_:*".contains(c) => path.push(c),
            _ => {
                found.push(path.clone());
                break;
            }
        }
    }
    found.retain(|path| !path.ends_with(':'));
    found
}

fn parent(path: &str) -> &str {
    path.rsplit_once("::").map_or("", |(parent, _)| parent)
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

impl Module {
    /// The paths that it names, from the crate's root.
    fn imports(&self) -> Vec<String> {
        let mut imports = Vec::new();
        for (root, base) in [("crate::", ""), ("super::", parent(&self.path))] {
            for (at, _) in self.code.match_indices(root) {
                for path in paths(&self.code[at..]) {
                    let path = format!("{base}::{}", &path[root.len()..]);
                    imports.push(path.trim_start_matches(':').into());
                }
            }
        }
        imports
    }

    /// What it passes on from its children: the name here, and where that comes from.
    fn exports(&self) -> Vec<(String, String)> {
        let uses = self.code.match_indices("use ");
        let paths = uses.flat_map(|(at, word)| paths(&self.code[at + word.len()..]));
        let of_child = |path: &String| {
            let child = path.split("::").next().unwrap();
            path.contains("::") && self.code.contains(&format!("mod {child};"))
        };
        let export = |path: String| {
            let name = path.rsplit("::").next().unwrap();
            (
                format!("{}::{name}", self.path),
                format!("{}::{path}", self.path),
            )
        };
        paths.filter(of_child).map(export).collect()
    }
}

/// The layer of a path, and its part.
fn place(path: &str) -> Option<(usize, &'static str)> {
    let mut layers = LAYERS.iter().enumerate();
    layers.find_map(|(layer, parts)| Some((layer, *parts.iter().find(|it| is_within(path, it))?)))
}

#[test]
fn a_use_tree_is_read_as_its_paths() {
    assert_eq!(
        paths("crate::{a::{b, c}, d,}; e"),
        ["crate::a::b", "crate::a::c", "crate::d"]
    );
    assert_eq!(paths("crate::e::f(g, h)"), ["crate::e::f"]);
}

#[test]
fn each_part_imports_only_from_lower_layers() {
    for module in modules().iter().filter(|module| module.path != "ui") {
        let (layer, part) = place(&module.path).expect("every part has a layer");
        for import in module.imports() {
            let is_allowed =
                place(&import).is_none_or(|(lower, other)| lower < layer || other == part);
            assert!(is_allowed, "{} imports {import}", module.path);
        }
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let modules = modules();
    let exports: BTreeMap<String, String> = modules.iter().flat_map(Module::exports).collect();
    let is_module = |path: &str| modules.iter().any(|module| module.path == path);
    // An import joins the two entries of the folder in which its ends part ways.
    let mut arrows = BTreeSet::new();
    for module in &modules {
        for import in module.imports() {
            let from: Vec<&str> = module.path.split("::").collect();
            let to: Vec<&str> = exports
                .get(&import)
                .unwrap_or(&import)
                .split("::")
                .collect();
            if let Some(fork) = from.iter().zip(&to).position(|(from, to)| from != to) {
                let arrow = [from, to].map(|path| path[..=fork].join("::"));
                arrows.extend(is_module(&arrow[1]).then_some(arrow));
            }
        }
    }
    assert!(arrows.len() > 300);
    // An arrow that none leads to, or that leads to none, is in no circle.
    loop {
        let before = arrows.clone();
        arrows.retain(|[from, to]| {
            before.iter().any(|it| it[1] == *from) && before.iter().any(|it| it[0] == *to)
        });
        if arrows == before {
            break;
        }
    }
    assert!(arrows.is_empty(), "{arrows:?}");
}

#[test]
fn only_the_command_line_prints_or_parses_flags() {
    for Module { path, code } in modules() {
        for word in [
            "println!",
            "clap::",
            "indicatif",
            "crossterm",
            "signal_hook",
        ] {
            assert!(
                is_within(&path, "ui::cli") || !code.contains(word),
                "{path} has {word}"
            );
        }
    }
}
