use std::cell::Cell;

use proptest::{prelude::*, test_runner::TestRunner};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    engine::{Engine, Options},
    eval::{EvaluatorKind, Weights},
    patterns::Position,
    rules::*,
    search::{
        Limits,
        score::{is_loss, is_win, loss_in, plies, win_in},
    },
    testing::{boards, cases, drawn, own_game},
};

fn nodes(nodes: u64) -> Limits {
    Limits {
        nodes: Some(nodes),
        analysis: true,
        ..Limits::default()
    }
}

fn engine(evaluator: EvaluatorKind, threads: usize) -> Engine {
    Engine::new(Options {
        evaluator,
        threads,
        ..Options::default()
    })
}

/// Checks a claimed win by the plain rules. Every reply to the first move is tried, and after
/// that the engine defends, until a five stands on the board.
fn assert_wins(engine: &mut Engine, board: &Board, first: Point) {
    let us = board.to_move();
    let mut board = board.clone();
    if let Some(outcome) = board.play(first).unwrap() {
        return assert_eq!(outcome.winner(), Some(us));
    }
    for reply in board.empty_points() {
        let mut game = board.clone();
        let mut outcome = game.play(reply).unwrap();
        while outcome.is_none() {
            let effort = if game.to_move() == us { 300_000 } else { 300 };
            outcome = game
                .play(
                    engine
                        .search(
                            &game,
                            &Limits {
                                analysis: false,
                                ..nodes(effort)
                            },
                        )
                        .unwrap()
                        .best(),
                )
                .unwrap();
        }
        assert_eq!(outcome.unwrap().winner(), Some(us), "{first} then {reply}");
    }
}

/// Runs `check` on so many cases, and returns how many claims it said that it had tested.
fn count_claims<S: Strategy>(count: u32, strategy: S, check: impl Fn(S::Value) -> usize) -> usize {
    let claims = Cell::new(0);
    let run = |case| {
        claims.set(claims.get() + check(case));
        Ok(())
    };
    TestRunner::new(cases(count)).run(&strategy, run).unwrap();
    println!("{} claims in {count} cases", claims.get());
    claims.get()
}

#[test]
fn moves_are_legal_and_claimed_wins_are_real() {
    let strategy = (
        boards(&[(9, 9), (7, 12)], true),
        prop::sample::select(&EvaluatorKind::ALL),
        1..=2usize,
    );
    let wins = count_claims(250, strategy, |(mut board, evaluator, threads)| {
        // Look past the wins that need no search.
        if Position::new(&board).quick_win().is_some() {
            board.set_to_move(!board.to_move());
        }
        let mut engine = engine(evaluator, threads);
        let report = engine.search(&board, &nodes(5000)).unwrap();
        let mut line = board.clone();
        for &point in &report.lines[0].moves {
            assert_eq!(line.foul(point, line.to_move()), None);
            line.play(point).unwrap();
        }
        if is_win(report.score()) {
            assert_wins(&mut engine, &board, report.best());
        }
        is_win(report.score()).into()
    });
    assert!(wins >= 20);
}

#[test]
fn white_wins_by_making_black_s_only_block_a_foul() {
    let diagram = ". . . . . . . .
                   . . . . . . . .
                   . . . . . X . .
                   . . . . . X . .
                   X O O O * . . .
                   . . . . . . X .
                   . . . . . . . X";
    let (mut board, marks) = drawn(Rule::Renju, diagram);
    board.set_to_move(Colour::White);
    let report = Engine::default().search(&board, &nodes(20_000)).unwrap();
    assert_eq!((report.best(), report.score()), (marks[0], win_in(3)));
}

#[test]
fn a_lost_game_is_defended_as_long_as_it_can_be() {
    // White has two open threes. Black's one four puts the end off by two plies.
    let diagram = "O X X X * * . . . .
                   . . . . . . . . . .
                   . . . . . . . . . .
                   . . O O O . . . . .
                   . . . . . . . . . .
                   . . . . . . . . . .
                   . . . . . . . . . .
                   . . . . . . . . . .
                   . . . . . . O O O .";
    let (board, marks) = drawn(Rule::Freestyle, diagram);
    let report = Engine::default().search(&board, &nodes(50_000)).unwrap();
    assert!(marks.contains(&report.best()));
    assert_eq!(report.score(), loss_in(6));
}

#[test]
fn a_search_cut_off_anywhere_claims_no_loss_while_a_move_is_left() {
    let mut not_lost = 0;
    for board in own_game(Rule::Freestyle, 3).iter().rev().take(24) {
        let is_lost = is_loss(
            Engine::default()
                .search(board, &nodes(200_000))
                .unwrap()
                .score(),
        );
        not_lost += usize::from(!is_lost);
        for limit in (20..1500).step_by(37).filter(|_| !is_lost) {
            assert!(
                !is_loss(
                    Engine::default()
                        .search(board, &nodes(limit))
                        .unwrap()
                        .score()
                ),
                "{limit}"
            );
        }
    }
    assert!(not_lost > 0);
}

#[test]
fn a_forced_move_is_searched_briefly_for_its_score() {
    let four_and_three = "X O O O O * . . . .
                     . . . . . . . . . .
                     . . . . . . . . . .
                     . . . . . . . . . .
                     . . . . . . . . . .
                     . . O O O . . . . .";
    let two_threes = format!("{four_and_three}{}\n. . . . . . . . O O O", "\n.".repeat(5));
    for (diagram, is_lost) in [("X O O O O *", false), (&two_threes, true)] {
        let (board, marks) = drawn(Rule::Freestyle, diagram);
        let limits = Limits::default().with_nodes(1_000_000);
        let report = Engine::default().search(&board, &limits).unwrap();
        assert_eq!(
            (report.best(), is_loss(report.score())),
            (marks[0], is_lost)
        );
        assert!(report.depth > 0 && report.nodes < 100_000);
    }
}

#[test]
fn a_search_that_starts_too_late_still_has_a_searched_score() {
    let (board, _) = drawn(Rule::Freestyle, "X O");
    let limits = Limits {
        deadline: Some(web_time::Instant::now()),
        ..Limits::default()
    };
    assert!(Engine::default().search(&board, &limits).unwrap().depth > 0);
}

/// Plays out a win that was found with `first` nodes, giving the winner only `later` nodes a move
/// after it. Returns the plies that were announced.
fn announced_wins(board: &Board, threads: usize, first: u64, later: u64) -> Vec<i32> {
    let mut winner = Engine::new(
        Options::default()
            .with_threads(threads)
            .with_hash_size(8 << 20),
    );
    let mut board = board.clone();
    let mut loser = Engine::default();
    let mut announced = Vec::new();
    while board.outcome().is_none() {
        let nodes = if announced.is_empty() { first } else { later };
        let limits = Limits::default().with_nodes(nodes);
        let report = winner.search(&board, &limits).unwrap();
        if announced.is_empty() && !is_win(report.score()) {
            break;
        }
        assert!(is_win(report.score()), "lost after {announced:?}");
        announced.push(plies(report.score()));
        if board.play(report.best()).unwrap().is_none() {
            let limits = Limits::default().with_nodes(3000);
            let defence = loser.search(&board, &limits).unwrap().best();
            board.play(defence).unwrap();
        }
    }
    announced
}

#[test]
fn an_announced_win_arrives_on_time_however_little_is_searched() {
    let mut long_wins = 0;
    for (seed, rule) in (0..40).zip(Rule::ALL.into_iter().cycle()) {
        for (back, board) in own_game(rule, seed)
            .iter()
            .rev()
            .enumerate()
            .take(24)
            .step_by(3)
        {
            let later = [100, 3000][seed as usize % 2];
            let announced = announced_wins(board, 1 + back % 2, 10_000, later);
            let is_on_time = announced.windows(2).all(|pair| pair[1] <= pair[0] - 2);
            assert!(is_on_time, "{rule}, game {seed}: {announced:?}");
            long_wins += usize::from(announced.first() >= Some(&11));
        }
    }
    assert!(long_wins >= 15, "{long_wins}");
}

#[test]
fn a_win_is_not_forgotten_when_a_four_has_several_blocks() {
    let moves = "i12 m10 a7 b1 a1 h8 h11 k8 g12 i8 j8 k12 g10 j13 l11 j11 g11 g8 f12 i9 g13 g14 \
                 e11 i10 h9 i6 i7 j7 l9 e8";
    let moves = crate::rules::parse_points(moves).unwrap();
    let mut engine = Engine::new(Options::default().with_hash_size(8 << 20));
    for (stones, limit) in [(28, 20_000), (30, 1)] {
        let board = Board::with_moves(Size::STANDARD, Rule::CaroExact, &moves[..stones]).unwrap();
        let report = engine.search(&board, &nodes(limit)).unwrap();
        assert!(is_win(report.score()), "with {stones} stones");
    }
}

#[test]
fn a_winning_line_runs_through_quiet_moves_to_the_five() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut quiet_wins = 0;
    for _ in 0..60 {
        // Black's stones are close together and white's are scattered, so black mostly wins.
        let mut board = Board::new(Size::STANDARD, Rule::Freestyle);
        while board.moves().len() < 8 {
            let reach = [2, 5][board.moves().len() % 2];
            let mut near_centre = || random.random_range(7 - reach..=7 + reach);
            // A taken cell is refused, and another is drawn.
            let _ = board.play(Point::new(near_centre(), near_centre()));
        }
        let mut engine = engine(EvaluatorKind::Network, 1);
        let report = engine.search(&board, &nodes(20_000)).unwrap();
        if !is_win(report.score()) {
            continue;
        }
        let mut after = board.clone();
        if after.play(report.best()).unwrap().is_none() {
            let position = Position::new(&after);
            let is_quiet = position.defences().is_none() && plies(report.score()) > 5;
            quiet_wins += usize::from(is_quiet);
        }
        for &point in &report.lines()[0].moves[1..] {
            after.play(point).unwrap();
        }
        assert!(after.outcome().is_some(), "{report:?}");
    }
    assert!(quiet_wins >= 3, "{quiet_wins}");
}

#[test]
fn when_one_quick_win_is_barred_another_costs_no_search() {
    let double_threes = ". . . . . . . .
                         . . . . . . . .
                         . . * X X * . .
                         . . X . . X . .
                         . . X . . X . .";
    for (diagram, plies) in [("* X X X X *", 1), (". * X X X * .", 3), (double_threes, 5)] {
        let (board, _) = drawn(Rule::Freestyle, diagram);
        let first = Engine::default()
            .search(&board, &nodes(3000))
            .unwrap()
            .best();
        let second = Engine::default()
            .search(
                &board,
                &Limits {
                    blocked: vec![first],
                    ..nodes(3000)
                },
            )
            .unwrap();
        assert_ne!(second.best(), first);
        assert_eq!(
            (second.score(), second.nodes),
            (win_in(plies), 0),
            "{diagram}"
        );
    }
}

#[test]
fn wins_claimed_around_barred_moves_are_real() {
    let wins = count_claims(100, boards(&[(9, 9), (7, 12)], true), |board| {
        let mut engine = Engine::default();
        let mut limits = nodes(1);
        while limits.blocked.len() < 4 {
            let report = engine.search(&board, &limits).unwrap();
            if !is_win(report.score()) || limits.blocked.contains(&report.best()) {
                break;
            }
            assert_wins(&mut engine, &board, report.best());
            limits.blocked.push(report.best());
        }
        // The first win was found with nothing barred.
        limits.blocked.len().saturating_sub(1)
    });
    assert!(wins >= 5);
}

#[test]
fn no_stone_is_overlooked_on_a_large_board() {
    let mut board = Board::new(Size::new(100, 100).unwrap(), Rule::Freestyle);
    for (cells, colour) in [
        ("99:95 98:96 97:97 2:2", Colour::White),
        ("50:50 51:50 1:1 4:90", Colour::Black),
    ] {
        parse_points(cells)
            .unwrap()
            .into_iter()
            .for_each(|point| board.place(point, Content::Stone(colour)).unwrap());
    }
    board
        .place(Point::new(96, 98), Content::Stone(Colour::White))
        .unwrap();
    for evaluator in EvaluatorKind::ALL {
        assert_eq!(
            engine(evaluator, 1)
                .search(&board, &nodes(2000))
                .unwrap()
                .best(),
            Point::new(95, 99)
        );
    }
}

#[test]
fn a_node_limit_gives_the_same_search_whatever_came_before() {
    let board = |moves| {
        Board::with_moves(
            Size::STANDARD,
            Rule::Standard,
            &parse_points(moves).unwrap(),
        )
        .unwrap()
    };
    for evaluator in EvaluatorKind::ALL {
        let mut engine = engine(evaluator, 1);
        let mut search = |moves| {
            engine.new_game();
            let report = engine.search(&board(moves), &nodes(20_000)).unwrap();
            assert!((20_000..20_020).contains(&report.nodes));
            (report.lines, report.depth, report.nodes)
        };
        let first = search("c3 d5 g4 e4");
        search("c3 d5 g4");
        assert_eq!(search("c3 d5 g4 e4"), first);
    }
}

/// Threads race, so their scores differ. What they prove may not.
#[test]
fn threads_prove_what_one_thread_proves() {
    let decided = count_claims(150, boards(&[(15, 15)], true), |board| {
        let score = |threads, limit| {
            engine(EvaluatorKind::Network, threads)
                .search(&board, &nodes(limit))
                .unwrap()
                .score()
        };
        let alone = score(1, 2000);
        if !is_win(alone) && !is_loss(alone) {
            return 0;
        }
        let together = score(3, 300_000);
        assert_eq!(
            (is_win(together), is_loss(together)),
            (is_win(alone), is_loss(alone))
        );
        1
    });
    assert!(decided >= 30);
}

#[test]
fn weights_of_another_rule_are_refused() {
    let weights = Some(Weights::built_in(Rule::Renju).into());
    let mut engine = Engine::new(Options {
        weights,
        ..Options::default()
    });
    let refusal = engine
        .search(&Board::new(Size::STANDARD, Rule::Caro), &nodes(10))
        .unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the weights are for renju, and the game is caro"
    );
}
