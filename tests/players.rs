//! The commands that players use: `show`, `convert`, `review` and `play`.

mod common;

use std::{fs, io::Write};

use common::{
    ENGINE, Program, assert_refused, command, json_lines, play, result, samples, start_toolbox,
};
use serde_json::{Value, json};
use tempfile::tempdir;

#[test]
fn show_draws_the_last_move_and_the_fouls() {
    let shown = start_toolbox(
        samples(),
        "show --rule renju --size 7 --moves 'd3 a1 e3 g7 c4 g1 c5 b2'",
    )
    .finish();
    assert_eq!(
        shown.output[..4],
        [
            "     a b c d e f g",
            "  1  O . . . . . O",
            "  2  .(O). . . . .",
            "  3  . . ! X X . ."
        ]
    );
    let json = result(
        samples(),
        "show --rule renju --size 7 --moves 'd3 a1 e3 g7 c4 g1 c5 b2'",
    );
    assert_eq!(
        [&json["status"], &json["to_move"], &json["fouls"][0]],
        ["ongoing", "first", "c3"]
    );
    assert_eq!(
        json["legal"].as_array().unwrap().len() + json["fouls"].as_array().unwrap().len(),
        49 - 8
    );
}

#[test]
fn a_finished_game_has_a_status_and_no_moves() {
    let five = result(samples(), "show --moves a1b1a2b2a3b3a4b4a5");
    assert_eq!(
        (&five["status"], &five["legal"]),
        (&json!("first"), &json!([]))
    );
    assert_eq!(
        result(
            samples(),
            "show --rule renju --moves 'd3 a1 e3 g7 c4 g1 c5 b2 c3'"
        )["status"],
        "second"
    );
    assert_eq!(
        result(samples(), "show --moves a1b1a2b2a3b3a4b4a5 --ply 8")["status"],
        "ongoing"
    );
}

#[test]
fn pictures_number_the_stones_and_the_best_line() {
    let folder = tempdir().unwrap();
    let found = result(
        folder.path(),
        "analyze --moves 'h8 a1 i8 o1 j8 a15' --depth 3 --svg a.svg",
    );
    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert_eq!(
        svg.matches("<circle").count(),
        6 + found["pv"].as_array().unwrap().len()
    );
    assert!(svg.contains(r#"fill="black">6</text>"#));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_analysis_so_far() {
    let mut analysis = start_toolbox(samples(), "analyze --moves c3d5g4 --time 1h --json");
    analysis.line();
    command("sh")
        .args(["-c", &format!("kill -INT {}", analysis.child.id())])
        .status()
        .unwrap();
    let finished = analysis.finish();
    assert!(finished.success && finished.output.last().unwrap().contains(r#""best""#));
}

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
    assert_eq!(piped.finish().output, [game.to_string()]);
    assert_refused(here, "show log --index 3", "holds 2 games");
    assert_refused(here, "show a.psq --ply 5", "the game has 4 moves");
    assert_refused(here, "convert a.psq a.doc", "must end in");
}

#[test]
fn review_marks_the_missed_win_and_the_losing_move() {
    let folder = tempdir().unwrap();
    // Black lets a win go at move 7, and then ignores white's three at move 11.
    fs::write(
        folder.path().join("g.sgf"),
        "(;PB[</script><b>];B[hh];W[cc];B[ih];W[dc];B[jh];W[ao];B[oo];W[kh];B[oa];W[ec];B[ol];W[fc])",
    )
    .unwrap();
    let moves = json_lines(folder.path(), "review g.sgf --nodes 20000 --html g.html");
    assert_eq!(moves.len(), 12);
    assert_eq!(
        (
            &moves[6]["mark"],
            moves[6]["line"].as_array().unwrap().len()
        ),
        (&json!("missed-win"), 3)
    );
    let lost: Vec<&Value> = moves
        .iter()
        .filter(|verdict| verdict["lost"] == true)
        .collect();
    assert!(
        lost.len() == 1
            && lost[0]["ply"] == 11
            && lost[0]["result"] == "loss"
            && lost[0]["best"] != "o12",
        "{lost:?}"
    );
    let page = fs::read_to_string(folder.path().join("g.html")).unwrap();
    assert_eq!(
        (page.matches("</script>").count(), page.contains("http")),
        (1, false)
    );
}

fn stones(state: &Value) -> usize {
    state["moves"].as_array().unwrap().len()
}

#[test]
fn a_piped_game_takes_moves_hints_undo_and_saves() {
    let folder = tempdir().unwrap();
    let states = play(
        folder.path(),
        "--colour white",
        "a1\nA1\nnonsense\nhint\no15\nundo\nsave g.sgf\nquit\na2\n",
    );
    assert_eq!(
        states.iter().map(stones).collect::<Vec<_>>(),
        [1, 3, 3, 3, 3, 5, 3, 3]
    );
    for (i, words) in [
        (2, "a1 is already taken"),
        (3, "is not a cell"),
        (4, "Try "),
        (7, "ainthu play g.sgf"),
    ] {
        assert!(
            states[i]["message"].as_str().unwrap().contains(words),
            "{}",
            states[i]
        );
    }
    let resumed = play(folder.path(), "g.sgf", "undo\n");
    assert_eq!(
        (
            &resumed[0]["moves"],
            &resumed[0]["you"],
            stones(&resumed[1])
        ),
        (&states[7]["moves"], &json!("white"), 1)
    );

    let ending = play(
        folder.path(),
        "--rule renju --moves 'd3 a1 e3 a2 c4 a3 c5 a4'",
        "c3\no15\na9\n",
    );
    assert_eq!(ending[1]["message"], "No: c3 is a foul, a double three.");
    assert_eq!(ending[2]["prompt"], "The engine wins: white has five.");
}

#[test]
fn both_opening_rules_work_from_both_seats() {
    let last = |flags, input| play(samples(), flags, input).pop().unwrap();
    // Given two black stones in the middle, the engine takes black, and the person is white.
    for (flags, input) in [
        ("--opening swap", "a1\ni8\n"),
        ("--opening swap2", "h8\na1\ni8\n"),
    ] {
        let state = last(flags, input);
        assert_eq!(
            (&state["moves"], &state["you"]),
            (&json!(["h8", "a1", "i8"]), &json!("white"))
        );
    }
    let offered = last("--opening swap --seat second", "add\n");
    assert_eq!(
        (stones(&offered), &offered["moves"][0], &offered["you"]),
        (3, &json!("h8"), &Value::Null)
    );
    let swapped = last("--opening swap2 --seat second", "swap\n");
    assert_eq!((stones(&swapped), &swapped["you"]), (4, &json!("black")));
    let stayed = last("--opening swap2 --moves 'h8 a1 i8'", "g8\n");
    assert_eq!((stones(&stayed), &stayed["you"]), (5, &json!("white")));
    let added = last("--opening swap2 --moves 'h8 a1 i8'", "add\no15\nh9\n");
    assert_eq!((stones(&added), &added["you"]), (5, &json!("white")));
}

#[test]
fn the_review_page_works_in_a_browser_at_a_phone_s_width() {
    if command("chromium").arg("--version").output().is_err() {
        // Written directly, since the test harness hides `eprintln!`.
        return writeln!(std::io::stderr(), "SKIPPED: chromium is not installed").unwrap();
    }
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(
        here.join("g.sgf"),
        "(;PB[<img src=x>];B[hh];W[aa];B[ih];W[oa];B[jh];W[ao];B[kh])",
    )
    .unwrap();
    json_lines(here, "review g.sgf --nodes 5000 --html g.html");
    // The frame gives the page a width that no desktop window can have.
    let driver = r#"<iframe src="g.html" width="340" height="640"></iframe><script>onload = () => {
        const page = frames[0].document, seen = [];
        const look = () => seen.push(page.querySelectorAll(".stone").length);
        for (const key of ["Home", "ArrowRight", "End", "ArrowLeft"]) { page.dispatchEvent(new KeyboardEvent("keydown", { key })); look(); }
        for (const button of ["moves > :nth-child(2)", "forward", "end", "reply"]) { page.querySelector(`#${button}`).click(); look(); }
        const { scrollWidth, clientWidth } = page.documentElement;
        document.title = `stones ${seen} images ${page.images.length} overflow ${scrollWidth - clientWidth}`;
    }</script>"#;
    fs::write(here.join("driver.html"), driver).unwrap();
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update \
                 --disable-sync --allow-file-access-from-files --user-data-dir=profile --dump-dom driver.html";
    let is_root = command("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout == b"0\n");
    let browser = Program::start(
        command("chromium")
            .current_dir(here)
            .args(is_root.then_some("--no-sandbox"))
            .args(flags.split(' ')),
    );
    let page = browser.finish().output.join("\n");
    assert!(
        page.contains("<title>stones 0,1,7,6,2,3,7,9 images 0 overflow 0</title>"),
        "{page}"
    );
}
