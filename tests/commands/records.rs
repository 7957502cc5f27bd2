//! `convert`, and records as positions.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::common::{ENGINE, Program, assert_refused, command, result, start_toolbox};

#[test]
fn a_game_survives_every_conversion_and_the_log() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let mut engine = Program::start(command(ENGINE).env("AINTHU_LOG", here.join("log")));
    engine.send(
        "RECTSTART 17,12\nINFO rule 9\nINFO max_node 500\nTURN 3,3\nTURN 16,11\nRESTART\nBEGIN\n",
    );
    engine.finish();
    let game = result(here, "show log --index 1");
    assert_eq!(
        (&game["rule"], &game["size"], &game["moves"][2]),
        (&json!("caro-exact"), &json!("17x12"), &json!("q12"))
    );
    for (from, to) in [("log", "a.psq"), ("a.psq", "b.SGF"), ("b.SGF", "c.pos")] {
        result(here, &format!("convert {from} {to}"));
        assert_eq!(result(here, &format!("show {to}")), game);
    }
    let mut piped = start_toolbox(here, "show - --json");
    piped.send(fs::read(here.join("b.SGF")).unwrap());
    assert_eq!(
        piped
            .finish()
            .output
            .concat()
            .parse::<serde_json::Value>()
            .unwrap(),
        game
    );
    assert_refused(here, "show log --index 3", "holds 2 games");
    assert_refused(here, "show a.psq --ply 5", "the game has 4 moves");
    assert_refused(here, "convert a.psq a.doc", "must end in");
}
