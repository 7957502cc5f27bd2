//! `review`, and its page.

use std::{fs, io::Write};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{Program, command, json_lines, result, samples};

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
    assert_eq!(page.matches("</script>").count(), 1);
    // The one address in it is the name of SVG's namespace, which is never fetched.
    assert!(
        !page
            .replace("http://www.w3.org/2000/svg", "")
            .contains("http")
    );
}

#[test]
fn a_review_is_written_into_the_game_and_replaces_an_earlier_one() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    // Both have an open three, so black's move away from its own loses the game.
    let game = "(;EV[Club];B[hf];W[ck];B[if];W[cl];B[jf];W[cm](;B[oo]C[mine])(;B[nn]))";
    fs::write(here.join("g.sgf"), game).unwrap();
    let moves = json_lines(here, "review g.sgf --nodes 5000 --rows up --sgf once.sgf");
    json_lines(
        here,
        "review once.sgf --nodes 5000 --rows up --sgf twice.sgf",
    );
    let [once, twice] =
        ["once.sgf", "twice.sgf"].map(|name| fs::read_to_string(here.join(name)).unwrap());
    assert_eq!(
        once.matches("Ainthu: ").count(),
        twice.matches("Ainthu: ").count()
    );
    let marked = format!(
        "(;B[oo]V[{}]BM[2]C[mine\n\nAinthu: black ",
        moves[6]["score"]
    );
    for part in [
        "EV[Club]",
        "(;B[nn])",
        &marked,
        "missed win, lost from here]",
        "C[Ainthu: better, black +M",
    ] {
        assert!(once.contains(part), "{part} in {once}");
    }
    let better = result(here, "show once.sgf --line 3 --rows up");
    assert_eq!(
        better["moves"].as_array().unwrap()[6..],
        moves[6]["line"].as_array().unwrap()[..]
    );
    assert_eq!(better["status"], "first");
    assert_eq!(result(here, "show once.sgf"), result(here, "show g.sgf"));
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
        const look = () => seen.push(page.querySelectorAll(".stone, .ghost").length);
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

fn plies_where(moves: &[Value], field: &str) -> Vec<u64> {
    let found = moves.iter().filter(|it| it[field] == true);
    found.map(|it| it["ply"].as_u64().unwrap()).collect()
}

#[test]
fn the_game_is_lost_from_the_loser_s_last_chance_and_a_foul_is_called_one() {
    let review = |game| json_lines(samples(), &format!("review --nodes 5000 {game}"));
    assert_eq!(
        plies_where(&review("--moves h8h9i8i9j8j9k8k9a1a2l8"), "lost"),
        [10]
    );
    let fouled = review("--rule renju --moves f8a1g8o1h6a15h7o15h8");
    assert_eq!(fouled[8]["mark"], "foul");
    assert_eq!(plies_where(&fouled, "lost"), [9]);
}

#[test]
fn a_review_of_real_games_agrees_with_itself() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let games = "match --engine ENGINE nodes=1500 --engine ENGINE nodes=100 --games 6 --out .";
    result(here, games);
    let mut proved = 0;
    for game in 1..=6 {
        let moves = json_lines(here, &format!("review {game:06}.psq --nodes 600"));
        assert!(moves[0]["opening"] == true && moves[9]["opening"] == false);
        for (own, next) in moves.iter().zip(&moves[1..]) {
            if own["result"] == "win" {
                assert_eq!(
                    [&next["best_result"], &next["result"]],
                    ["loss"; 2],
                    "{next}"
                );
                assert!(next["mark"].is_null() && next["lost"] == false, "{next}");
                proved += 1;
            }
            if !own["mark"].is_null() {
                assert!(own["best_score"].as_i64() > own["score"].as_i64(), "{own}");
                assert_eq!(own["opening"], false);
            }
        }
    }
    assert!(proved > 10);
}

#[test]
fn nobody_is_blamed_under_an_opening_rule_that_cannot_be_played_here() {
    let folder = tempdir().unwrap();
    let game = "(;RU[Tarannikov];B[hh];W[hg];B[ig];W[gi];B[dk];W[ih])";
    fs::write(folder.path().join("g.sgf"), game).unwrap();
    let moves = json_lines(folder.path(), "review g.sgf --nodes 3000");
    assert_eq!(plies_where(&moves, "opening"), [1, 2, 3, 4, 5]);
    assert!(
        moves[..5]
            .iter()
            .all(|it| it["mark"].is_null() && it["lost"] == false)
    );
}
