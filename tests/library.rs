//! The public Rust API, as another program would use it.

use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use ainthu::{
    Board, Colour, Engine, Evaluation, Foul, Limits, MoveError, Options, Outcome, Point, Proof,
    ProofError, Rule, SearchError, Size, SizeError, Stop, Verdict, WinKind, parse_points,
};

fn board(rule: Rule, moves: &str) -> Board {
    Board::with_moves(Size::STANDARD, rule, &parse_points(moves).unwrap()).unwrap()
}

fn nodes(nodes: u64) -> Limits {
    Limits::default().with_nodes(nodes)
}

fn quiet() -> Board {
    board(Rule::Standard, "c3 d5 g4 e4")
}

#[test]
fn bad_moves_and_sizes_have_typed_errors() {
    let mut board = quiet();
    let far = Point::new(255, 255);
    assert_eq!(
        board.play(far),
        Err(MoveError::OffBoard(far, Size::STANDARD))
    );
    assert_eq!(
        (board.stone_at(far), board.foul(far, Colour::Black)),
        (None, None)
    );
    let twice = parse_points("h8 i9 h8").unwrap();
    let error = Board::with_moves(Size::STANDARD, Rule::Renju, &twice).unwrap_err();
    assert_eq!((error.number, error.cause), (3, MoveError::Taken(twice[0])));
    assert!(matches!(
        Size::new(usize::MAX, 0),
        Err(SizeError::Unsupported(..))
    ));
    assert_eq!(Board::new(Size::STANDARD, Rule::Caro).undo(), None);
}

#[test]
fn a_finished_game_is_neither_searched_nor_solved() {
    let mut fouled = board(Rule::Renju, "f8 a1 g8 a3 h6 a5 h7 a7");
    fouled.play("h8".parse().unwrap()).unwrap();
    let five = parse_points("a1 b1 c1 d1 e1").unwrap();
    let set_up = Board::with_stones(Size::STANDARD, Rule::Standard, &[], &five, Colour::Black);
    for (board, outcome) in [
        (fouled, Outcome::Foul(Foul::DoubleThree)),
        (set_up.unwrap(), Outcome::Five(Colour::White)),
    ] {
        let mut engine = Engine::default();
        let over = Some(SearchError::GameOver(outcome));
        assert_eq!(engine.search(&board, &nodes(100)).err(), over);
        assert_eq!(engine.solve(&board, &nodes(100), WinKind::Vct).err(), over);
    }
}

#[test]
fn extreme_limits_and_options_still_give_a_legal_move() {
    let some = || nodes(2000);
    let all_limits = [
        nodes(0),
        nodes(u64::MAX).with_depth(0),
        some().with_depth(u32::MAX),
        some().with_lines(0),
        some().with_lines(usize::MAX),
        some().with_time(Duration::ZERO),
        some().with_time(Duration::MAX),
        some().with_clock(Duration::MAX, Duration::MAX),
        some().with_clock(Duration::ZERO, Duration::MAX),
    ];
    let all_options = [
        Options::default().with_threads(0).with_hash_size(0),
        Options::default().with_strength(u8::MAX).with_threads(3),
        Options::default().with_strength(0).with_seed(u64::MAX),
    ];
    for options in all_options {
        let mut engine = Engine::new(options);
        for limits in &all_limits {
            let best = engine.search(&quiet(), limits).unwrap().best();
            assert_eq!(quiet().play(best), Ok(None), "{limits:?}");
        }
    }
    let mut greedy = Engine::new(Options::default().with_hash_size(usize::MAX));
    assert!(greedy.search(&quiet(), &nodes(0)).is_ok());
    let solution = Engine::default().solve(&quiet(), &nodes(0), WinKind::Vct);
    assert_eq!(solution.unwrap().verdict, Verdict::Unknown);
}

#[test]
fn limits_give_their_whole_time_to_each_search() {
    let time = Duration::from_millis(100);
    let mut engine = Engine::default();
    let limits = Limits::default().with_time(time);
    engine.search(&quiet(), &limits).unwrap();
    std::thread::sleep(time);
    // A busy machine can only lengthen it. With a clock left running it would end at once.
    let started = std::time::Instant::now();
    engine.search(&quiet(), &limits).unwrap();
    assert!(started.elapsed() > time / 5);
}

#[test]
fn progress_comes_after_each_iteration_with_lines_best_first() {
    let limits = Limits::default().with_depth(5).with_lines(3);
    let mut depths = Vec::new();
    let report = Engine::default()
        .search_with_progress(&quiet(), &limits, |report| depths.push(report.depth()));
    assert_eq!(depths, [1, 2, 3, 4, 5]);
    let estimate = |line: &ainthu::Line| match line.evaluation() {
        Evaluation::Estimate(score) => score,
        decided => panic!("a quiet position is {decided}"),
    };
    let scores: Vec<i32> = report.unwrap().lines().iter().map(estimate).collect();
    assert!(scores.len() == 3 && scores.is_sorted_by(|a, b| a >= b));
}

#[test]
fn a_search_without_limits_ends_when_it_is_stopped() {
    let stop = Stop::default();
    let (sender, iterations) = std::sync::mpsc::channel();
    let limits = Limits::default().with_stop(stop.clone());
    let search = std::thread::spawn(move || {
        Engine::default().search_with_progress(&quiet(), &limits, |report| {
            sender.send(report.depth()).unwrap()
        })
    });
    assert_eq!(iterations.recv(), Ok(1));
    stop.raise();
    assert!(search.join().unwrap().unwrap().depth() >= 1);

    let polls = AtomicU32::new(0);
    let stop = Stop::when(move || polls.fetch_add(1, Ordering::Relaxed) == 100);
    let report = Engine::default().search(&quiet(), &Limits::default().with_stop(stop));
    assert!((1000..20_000).contains(&report.unwrap().nodes()));
}

#[test]
fn a_proof_survives_json_and_a_false_one_is_refuted() {
    let board = board(Rule::Renju, "h8 a1 i8 o1 h9 a15");
    let solution = Engine::default().prove(&board, &nodes(1_000_000), WinKind::Vct);
    let json = solution.unwrap().proof.unwrap().to_json();
    let proof = Proof::from_json(&json).unwrap();
    assert_eq!(proof.winner(), Colour::Black);
    assert!(proof.verify().unwrap() > 0);

    let moved = Proof::from_json(&json.replacen("\"i8\"", "\"o15\"", 1)).unwrap();
    assert!(matches!(moved.verify(), Err(ProofError::Refuted { .. })));
    assert!(matches!(
        Proof::from_json("[]"),
        Err(ProofError::Malformed(_))
    ));
}
