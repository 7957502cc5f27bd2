//! `analyze`, for gomoku.

use std::{collections::HashSet, fs};

use tempfile::tempdir;

use crate::common::{command, result, samples, start_toolbox};

#[test]
fn analyze_finds_a_win_and_plays_it_out() {
    let found = result(samples(), "analyze --moves 'h8 a1 I8,a3 j8a5' --depth 5");
    assert_eq!(
        (&found["result"], found["pv"].as_array().unwrap().len()),
        (&"win".into(), 3)
    );
    let puzzle = result(
        samples(),
        "analyze --black 'a1 b1 c1 d1' --white h8 --to-move white --nodes 1000",
    );
    assert_eq!([&puzzle["best"], &puzzle["result"]], ["e1", "unknown"]);
}

#[test]
fn analyze_gives_several_lines_best_first() {
    let found = result(
        samples(),
        "analyze --moves c3d5g4e4 --depth 6 --lines 3 --rule renju",
    );
    let lines = found["lines"].as_array().unwrap();
    assert_eq!(
        lines
            .iter()
            .map(|line| line["best"].to_string())
            .collect::<HashSet<_>>()
            .len(),
        3
    );
    assert!(lines.is_sorted_by_key(|line| -line["score"].as_i64().unwrap()));
    assert_eq!(
        (&found["depth"], &found["best"]),
        (&6.into(), &found["pv"][0])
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
    assert!(
        svg.replace('\n', "")
            .split("<text")
            .any(|text| text.contains(r#"fill="black""#) && text.contains(">6</text>"))
    );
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
fn a_fight_a_win_and_a_dead_board_have_their_own_chances_of_a_draw() {
    let chances = |position: &str| {
        let found = result(samples(), &format!("analyze --nodes 3000 {position}"));
        ["win_chance", "draw_chance"].map(|field| found[field].as_f64().unwrap())
    };
    let [points, draw] = chances("--moves c3d5g4e4");
    assert!(draw > 0.0 && draw < 0.5 && draw / 2.0 <= points.min(1.0 - points) + 1e-6);
    assert_eq!(chances("--moves h8a1i8a3j8a5"), [1.0, 0.0]);
    // Every row, column and diagonal has both colours.
    let dead = "--size 5 --black 'a1 c2 e3 b4 d5 e1' --white 'b1 d2 a3 c4 e5 a5'";
    for evaluator in ["network", "linear"] {
        assert_eq!(
            chances(&format!("{dead} --evaluator {evaluator}")),
            [0.5, 1.0]
        );
    }
}

#[test]
fn lines_are_in_order_and_whole_wherever_the_search_is_stopped() {
    for nodes in (4000..24_000).step_by(1000) {
        for count in [1, 6] {
            let args = format!("analyze --moves h8i9g9g7 --lines {count} --nodes {nodes}");
            let found = result(samples(), &args);
            let lines = found["lines"].as_array().unwrap();
            assert!(
                lines.is_sorted_by_key(|line| -line["score"].as_i64().unwrap()),
                "{args}"
            );
            assert!(found["pv"].as_array().unwrap().len() > 1, "{args}");
        }
    }
}

#[test]
fn a_balanced_score_is_that_of_a_fresh_search() {
    let score = |moves: &str| {
        result(
            samples(),
            &format!("analyze --nodes 8000 --moves '{moves}'"),
        )["score"]
            .as_i64()
            .unwrap()
    };
    let words = |moves: &serde_json::Value| {
        let moves = moves.as_array().unwrap().iter();
        Vec::from_iter(moves.map(|it| it.as_str().unwrap())).join(" ")
    };
    for (count, sign) in [(1, -1), (2, 1)] {
        let found = result(
            samples(),
            &format!("analyze --nodes 8000 --moves h8l12g3 --balance {count}"),
        );
        assert_eq!(
            found["score"],
            sign * score(&format!("h8 l12 g3 {}", words(&found["pv"])))
        );
    }
    for opening in
        crate::common::json_lines(samples(), "openings --count 3 --nodes 8000 --within 25")
    {
        assert!(score(&words(&opening["moves"])).abs() <= 25, "{opening}");
    }
}
