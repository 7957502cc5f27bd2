use std::time::Duration;

use crate::{
    engine::{Engine, Options},
    rules::{Board, Rule},
    search::{Limits, Report},
    support::stop::Stop,
    testing::own_game,
};

const NODES: u64 = 40_000;

fn search(board: &Board, limits: &Limits, swindles: bool) -> Report {
    let mut engine = Engine::new(Options {
        swindles,
        ..Options::default()
    });
    engine.search(board, limits).unwrap()
}

fn nodes(nodes: u64) -> Limits {
    Limits::default().with_nodes(nodes)
}

/// Positions of the engine's own games in which the mover is far behind, with no loss in sight.
fn lost_positions(rule: Rule) -> impl Iterator<Item = Board> {
    let is_lost =
        |board: &Board| (-2000..-700).contains(&search(board, &nodes(3000), false).score());
    (0..100).filter_map(move |seed| own_game(rule, seed).into_iter().find(is_lost))
}

#[test]
fn a_swindle_is_legal_repeatable_and_within_its_nodes() {
    for rule in [Rule::Freestyle, Rule::Renju] {
        let mut swindles = 0;
        for board in lost_positions(rule).take(8) {
            let [report, again] = [0, 1].map(|_| search(&board, &nodes(NODES), true));
            assert_eq!((&report.lines, report.nodes), (&again.lines, again.nodes));
            assert!(report.lines.len() == 1 && report.nodes <= NODES);
            assert_eq!(board.clone().play(report.best()).unwrap(), None);
            swindles += usize::from(report.best() != search(&board, &nodes(NODES), false).best());
        }
        assert!(swindles > 0, "{rule}");
    }
}

#[test]
fn a_swindle_keeps_off_blocked_cells() {
    for board in lost_positions(Rule::Freestyle).take(4) {
        let unblocked = search(&board, &nodes(NODES).with_lines(2), false);
        let limits = Limits {
            blocked: vec![unblocked.best()],
            ..nodes(NODES)
        };
        let is_forced = search(&board, &limits, false).best() == unblocked.best();
        assert_eq!(
            search(&board, &limits, true).best() == unblocked.best(),
            is_forced
        );
    }
}

#[test]
fn analysis_and_short_searches_get_the_soundest_move() {
    let board = lost_positions(Rule::Freestyle).next().unwrap();
    for limits in [
        nodes(NODES).for_analysis(),
        nodes(NODES).with_lines(2),
        nodes(NODES).with_depth(99),
        nodes(5000),
    ] {
        let [plain, other] = [false, true].map(|swindles| search(&board, &limits, swindles));
        assert_eq!((plain.lines, plain.nodes), (other.lines, other.nodes));
    }
}

#[test]
fn the_side_that_leads_plays_as_ever() {
    for mut board in lost_positions(Rule::Freestyle).take(3) {
        board
            .play(search(&board, &nodes(3000), false).best())
            .unwrap();
        let [plain, other] = [false, true].map(|swindles| search(&board, &nodes(NODES), swindles));
        assert_eq!((plain.lines, plain.nodes), (other.lines, other.nodes));
    }
}

#[test]
fn a_stop_ends_a_swindle() {
    let board = lost_positions(Rule::Freestyle).next().unwrap();
    let stop = Stop::default();
    stop.raise();
    let limits = Limits::default().with_time(Duration::from_secs(1000));
    assert!(search(&board, &limits.with_stop(stop), true).nodes < NODES);
}
