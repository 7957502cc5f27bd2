//! Wins with quiet moves, held to exhaustive search and to the verifier.

use std::collections::HashMap;

use rand::{Rng, seq::IteratorRandom};

use crate::{
    engine::{Engine, Options},
    proof::{Guide, Proof},
    rules::{Board, Colour, Content, Point, Rule, Size, parse_points},
    search::Limits,
    solver::{Advice, FullSolveOptions, Halt, Lemmas, Verdict, WinKind},
    support::jobs,
};

/// Whether `winner` wins by force, though the other side may pass.
fn wins(
    board: &Board,
    winner: Colour,
    known: &mut HashMap<(Vec<Option<Colour>>, Colour), bool>,
) -> bool {
    let cells = Vec::from_iter(board.size().points().map(|it| board.stone_at(it)));
    let key = (cells, board.to_move());
    if let Some(&answer) = known.get(&key) {
        return answer;
    }
    let mut after = |point| {
        let mut next = board.clone();
        let end = next.play(point).unwrap();
        end.map_or_else(
            || wins(&next, winner, known),
            |end| end.winner() == Some(winner),
        )
    };
    let answer = if board.to_move() == winner {
        board.empty_points().any(after)
    } else {
        let mut passed = board.clone();
        passed.set_to_move(winner);
        board.empty_points().all(&mut after) && wins(&passed, winner, known)
    };
    known.insert(key, answer);
    answer
}

/// A small board with nine cells left, on which nobody can make five at once.
fn nearly_full(rule: Rule, seed: u64) -> Board {
    let mut rng = jobs::rng(seed, 0);
    loop {
        let mut board = Board::new(Size::new(6, 6).unwrap(), rule);
        for point in board.size().points().choose_multiple(&mut rng, 27) {
            let mut colours = Colour::BOTH;
            colours.rotate_left(usize::from(rng.random_bool(0.85) == seed.is_multiple_of(2)));
            let calm = colours.into_iter().find_map(|colour| {
                let mut next = board.clone();
                next.place(point, Content::Stone(colour)).unwrap();
                let is_calm = !next.empty_points().any(|it| next.makes_five(it, colour));
                is_calm.then_some(next)
            });
            board = calm.unwrap_or(board);
        }
        if board.moves().len() == 27 {
            return board;
        }
    }
}

#[test]
fn on_small_boards_it_finds_exactly_the_wins_of_an_exhaustive_search() {
    let mut seen = HashMap::new();
    for (rule, seed) in Rule::ALL.into_iter().cycle().zip(0..60) {
        let board = nearly_full(rule, seed);
        let expected = match Colour::BOTH.map(|it| wins(&board, it, &mut HashMap::new())) {
            [true, _] => Verdict::Win,
            [_, true] => Verdict::Loss,
            _ => Verdict::Unknown,
        };
        let mut engine = Engine::new(Options::default().with_threads(1 + seed as usize % 3));
        let limits = Limits::default().with_nodes(200_000);
        let solution = engine.prove(&board, &limits, WinKind::Full).unwrap();
        assert_eq!(solution.verdict, expected, "{board:?}");
        assert!(solution.proof.is_none_or(|proof| proof.verify().is_ok()));
        *seen.entry(format!("{expected:?}")).or_insert(0) += 1;
    }
    assert_eq!(seen.len(), 3, "{seen:?}");
}

#[test]
fn a_quiet_win_is_proved_under_every_rule_and_can_be_played_out() {
    // Black needs a quiet move. The board is small because caro is slow to verify.
    let size = Size::new(11, 11).unwrap();
    let moves = parse_points("f6 a1 g6 k11").unwrap();
    for (rule, threads) in Rule::ALL.into_iter().zip([1, 2, 3].into_iter().cycle()) {
        let start = Board::with_moves(size, rule, &moves).unwrap();
        let mut engine = Engine::new(Options::default().with_threads(threads));
        let solution = engine.prove(
            &start,
            &Limits::default().with_nodes(500_000_000),
            WinKind::Full,
        );
        let proof = Proof::from_json(&solution.unwrap().proof.unwrap().to_json()).unwrap();
        assert!(
            proof
                .check(&crate::Stop::default(), &|_| ())
                .unwrap()
                .answers_passes,
            "{rule}"
        );
        let guide = Guide::new(proof, &crate::Stop::default(), &|_| ()).unwrap();
        let mut defender = Engine::default();
        for seed in 0..6 {
            let mut board = start.clone();
            let mut rng = jobs::rng(seed, 0);
            let end = loop {
                let attack = guide.guidance(&board).unwrap().point;
                if let Some(end) = board.play(attack).unwrap() {
                    break end;
                }
                let near = board.empty_points().filter(|it| it.distance(attack) <= 2);
                let best = defender.search(&board, &Limits::default().with_nodes(100));
                let reply = near.choose(&mut rng).filter(|_| rng.random_bool(0.3));
                if let Some(end) = board.play(reply.unwrap_or(best.unwrap().best())).unwrap() {
                    break end;
                }
            };
            assert_eq!(end.winner(), Some(Colour::Black));
        }
    }
}

#[test]
fn a_proof_that_outgrows_its_memory_is_given_up_and_its_folder_is_kept() {
    let stones = |cells| parse_points(cells).unwrap();
    let size = Size::STANDARD;
    let black = stones("h6 h10");
    let white = stones("a8 o8");
    let board = Board::with_stones(size, Rule::Freestyle, &black, &white, Colour::Black).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let open = |bytes| {
        Lemmas::open(
            folder.path(),
            FullSolveOptions::default().shard,
            &board,
            bytes,
        )
    };
    let prove = |bytes| {
        let settings = FullSolveOptions {
            lemmas: open(usize::MAX).unwrap(),
            ..FullSolveOptions::default()
        };
        let options = Options {
            max_memory: Some(bytes),
            ..Options::default()
        };
        let proved = Engine::new(options).prove_fully(&board, &Limits::default(), settings);
        proved
            .map(|(solution, halt)| (solution.verdict, halt))
            .unwrap()
    };
    assert!(matches!(
        prove(1 << 20),
        (Verdict::Unknown, Some(Halt::OutOfMemory))
    ));
    assert!(matches!(prove(64 << 20), (Verdict::Win, None)));

    let refusal = open(1000).err().unwrap();
    assert!(format!("{refusal:#}").contains("more memory"));
    assert!(open(1 << 24).unwrap().positions() > 0);
}

#[test]
fn advice_is_tried_first_and_is_never_trusted() {
    // It must be hard enough for the first choice to deserve a long search.
    let moves = parse_points("h8 a1").unwrap();
    let board = Board::with_moves(Size::STANDARD, Rule::Renju, &moves).unwrap();
    let first_move = |point: Point| {
        let advice = Advice { point, score: None };
        let settings = FullSolveOptions {
            adviser: &|asked| (asked.moves() == moves).then_some(advice),
            ..FullSolveOptions::default()
        };
        let proved = Engine::default().prove_fully(&board, &Limits::default(), settings);
        let solution = proved.unwrap().0;
        assert_eq!(solution.verdict, Verdict::Win);
        solution.line[0]
    };
    let advised = "j8".parse().unwrap();
    assert_eq!(first_move(advised), advised);
    let own = first_move(moves[0]);
    assert!(own != advised && own != moves[0]);
}

#[test]
fn a_win_by_threats_costs_no_more_than_the_prover_alone_takes() {
    let moves = parse_points("h8 a1 i8 o1 h9 a15").unwrap();
    for rule in Rule::ALL {
        let board = Board::with_moves(Size::STANDARD, rule, &moves).unwrap();
        let [by_threats, full] = [WinKind::Vct, WinKind::Full].map(|kind| {
            let mut engine = Engine::new(Options::default().with_threads(1));
            engine.prove(&board, &Limits::default(), kind).unwrap()
        });
        assert_eq!((full.verdict, full.nodes), (Verdict::Win, by_threats.nodes));
        assert!(full.proof.unwrap().verify().is_ok());
    }
}
