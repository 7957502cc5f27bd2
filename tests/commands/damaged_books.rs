//! Books after flipped bits, misplaced pages and kills.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::common::{ENGINE, Program, assert_refused, command, result, samples, start_toolbox};

/// A folder with one of the samples as `b`.
fn with_book(name: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let packed = fs::File::open(samples().join(format!("faults/{name}.book.gz"))).unwrap();
    let mut file = fs::File::create(folder.path().join("b")).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut file).unwrap();
    folder
}

fn engine(folder: &TempDir, info: &str) -> Program {
    let mut engine = Program::start(command(ENGINE).current_dir(folder.path()));
    engine.ask(&format!("START 15\nINFO max_node 200\n{info}\nINFO book b"));
    engine
}

#[test]
fn a_damaged_book_costs_no_move_and_is_left_as_it_is() {
    let folder = with_book("one-bit-abort");
    let before = fs::read(folder.path().join("b")).unwrap();
    let mut engine = engine(&folder, "");
    engine.send("TURN 7,7\nTURN 0,0\n");
    let played = engine.finish();
    let moves = played
        .output
        .iter()
        .filter(|line| !line.starts_with("MESSAGE"));
    assert!(played.success && moves.count() == 2 && played.output[0].contains("is damaged"));
    assert!(fs::read(folder.path().join("b")).unwrap() == before);
}

#[test]
fn what_a_misplaced_page_cuts_off_is_found_exported_and_saved() {
    let folder = with_book("page-misplaced");
    let here = folder.path();
    assert_refused(here, "book show --book b", "book check");
    assert_refused(here, "book check --book b", "is damaged");
    let exported = start_toolbox(here, "book export --book b - --to csv").finish();
    assert!(exported.errors[0].contains("is damaged") && exported.output.len() > 1900);
    let saved = result(here, "book check --book b --salvage new");
    let checked = result(here, "book check --book new");
    assert!(saved["damaged"].as_u64() > Some(0) && checked["damaged"] == 0);
    assert_eq!(
        [&saved["positions"], &checked["positions"]],
        [exported.output.len() - 1; 2]
    );
    assert_refused(
        here,
        "book check --book b --salvage new",
        "would be overwritten",
    );
}

#[test]
fn a_book_that_was_killed_as_it_was_made_is_an_empty_one() {
    let folder = with_book("killed-at-creation");
    assert_eq!(result(folder.path(), "book show --book b")["positions"], 0);
    result(folder.path(), "analyze --book b --moves h8 --depth 2");
    assert_eq!(
        result(folder.path(), "book show --book b --moves h8")["depth"],
        2
    );
}

#[test]
fn readers_share_a_book_whose_writer_was_killed() {
    let folder = tempdir().unwrap();
    engine(&folder, "").ask("TURN 7,7");
    let mut reader = engine(&folder, "INFO database_readonly 1");
    reader.ask("TURN 7,7");
    assert_eq!(
        result(folder.path(), "book show --book b --moves h8")["known"],
        true
    );
}

#[test]
fn a_grown_book_of_version_1_has_its_depths_put_right() {
    let folder = with_book("grown-v1");
    let here = folder.path();
    let show = "book show --book b --moves h8i9";
    let before = fs::read(here.join("b")).unwrap();
    let read = result(here, show);
    assert!(fs::read(here.join("b")).unwrap() == before);
    // The release that made it said 6 for the depth, and its search of 200 nodes reaches 3.
    assert_eq!(
        [&read["depth"], &read["score"], &read["positions"]],
        [3, 450, 122]
    );
    fs::write(here.join("start.pos"), "# freestyle").unwrap();
    result(here, "book import --book b start.pos");
    assert_eq!(result(here, show), read);
}
