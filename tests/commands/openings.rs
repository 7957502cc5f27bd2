//! `openings`.

use crate::common::{json_lines, result, samples};

#[test]
fn openings_follow_the_seed_and_are_balanced() {
    let make = |more| {
        json_lines(
            samples(),
            &format!("openings --count 6 --nodes 2000 --rule caro --size 12x10 {more}"),
        )
    };
    let openings = make("--seed 1 --concurrency 1");
    assert!(
        openings.len() == 6
            && openings == make("--seed 1 --concurrency 3")
            && openings != make("--seed 2")
    );
    for opening in openings {
        let moves: String = opening["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|cell| cell.as_str().unwrap())
            .collect();
        let judged = result(
            samples(),
            &format!("analyze --rule caro --size 12x10 --moves {moves} --nodes 2000"),
        );
        assert!(judged["score"].as_i64().unwrap().abs() < 200, "{moves}");
    }
}
