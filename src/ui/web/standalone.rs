//! A review as one file of HTML that needs no server, made of the browser board's own parts.

use super::{reviewed::Reviewed, server::PAGE};

const STYLES: [&str; 3] = ["ui/base.css", "board/board.css", "review/review.css"];
/// Each imports only from those before it, and no two have a name in common.
const MODULES: [&str; 13] = [
    "text/catalogue.js",
    "text/text.js",
    "ui/dom.js",
    "board/geometry.js",
    "board/spots.js",
    "board/drawing.js",
    "board/framing.js",
    "board/guides.js",
    "board/board.js",
    "ui/stepper.js",
    "review/graph.js",
    "review/browser.js",
    "review/standalone.js",
];

pub fn review_page(reviewed: &Reviewed) -> String {
    let script: String = MODULES.map(|name| without_imports(source(name))).concat();
    let json = serde_json::to_string(reviewed).expect("a review is plain data");
    // With no '<' left, no name can end the script that holds it. The page shows names only as
    // text. They go in last, so that no name is taken for a placeholder.
    let script = format!("{script}showReview({});", json.replace('<', "\\u003c"));
    source("review/standalone.html")
        .replacen("/* styles */", &STYLES.map(source).concat(), 1)
        .replacen("/* script */", &script, 1)
}

fn source(name: &str) -> &'static str {
    let file = PAGE.get_file(name).and_then(|file| file.contents_utf8());
    file.expect("the page has this file")
}

fn without_imports(module: &str) -> String {
    let mut is_importing = false;
    let lines = module.lines().filter(|line| {
        let is_import = is_importing || line.starts_with("import ");
        is_importing = is_import && !line.ends_with(';');
        !is_import
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
