//! The book against slow and obvious oracles.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

use super::{
    check::Faults,
    entry::Value,
    exchange::{self, Target},
    grow::{Plan, grow},
    key::Key,
    summary::Summary,
    *,
};
use crate::{
    engine::{Engine, Options},
    eval::Score,
    rules::{
        Board, Colour, Move, Point, Rule, Size, Symmetry,
        opening::{Action, OpeningPhase, OpeningRule},
        parse_points, pos_text,
    },
    search::{Limits, score},
    solver::Verdict,
    study::record::{Given, Reading},
    support::stop::Stop,
    testing::{cases, shared_data},
};

struct Scratch {
    book: Book,
    folder: TempDir,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let book = Book::open(
            &folder.path().join("book"),
            Access::Write,
            Memory::default(),
        );
        let book = book.unwrap();
        Self { book, folder }
    }

    fn import(&self, path: &std::path::Path) -> exchange::Imported {
        exchange::import(
            &self.book,
            path,
            Reading::default(),
            &Stop::default(),
            &|_| (),
        )
        .unwrap()
    }

    fn with_games(heading: &str, games: &[Vec<Point>]) -> Self {
        let scratch = Self::new();
        let lines = games.iter().map(|game| pos_text(game));
        let path = scratch.folder.path().join("games.pos");
        let text = format!("# {heading}\n{}", lines.collect::<Vec<_>>().join("\n"));
        std::fs::write(&path, text).unwrap();
        scratch.import(&path);
        scratch
    }

    fn entries(&self) -> HashMap<Key, Entry> {
        let entries = self.book.read().unwrap();
        let rows = entries.all(None).unwrap().map(Result::unwrap);
        rows.map(|(key, entry)| (key, entry.unwrap())).collect()
    }

    fn pictures(&self) -> BTreeSet<String> {
        let keys = self.entries().into_keys();
        keys.map(|key| picture(&key.board().unwrap())).collect()
    }

    fn edit(&self, board: &Board, how: impl FnOnce(&mut Entry)) -> Entry {
        let how = |entry: &mut Entry| {
            how(entry);
            Ok(())
        };
        let changed = self.book.write(|edit| change(edit, &at(board), how));
        changed.unwrap()
    }

    fn summary(&self, board: &Board) -> Summary {
        Summary::of(&self.book.read().unwrap(), &at(board)).unwrap()
    }

    fn grow(&self, root: &Board, positions: u64, nodes: u64, shard: &str) -> grow::Growth {
        let plan = plan(positions, nodes, shard);
        grow(&self.book, &at(root), &plan, &Stop::default(), |_| ()).unwrap()
    }

    fn analyze(&self, board: &Board, depth: u32, lines: usize) -> crate::search::Report {
        let limits = Limits::default().with_depth(depth).with_lines(lines);
        let engine = &mut Engine::default();
        study::analyze(&self.book, engine, board, &limits.for_analysis(), |_| ()).unwrap()
    }
}

fn plan(positions: u64, nodes: u64, shard: &str) -> Plan {
    Plan {
        options: Options::default(),
        nodes,
        workers: 1,
        time: None,
        positions: Some(positions),
        shard: shard.parse().unwrap(),
        opening: None,
    }
}

fn at(board: &Board) -> BookPosition {
    BookPosition::new(board.clone()).unwrap()
}

fn board(moves: &str) -> Board {
    Board::with_moves(Size::STANDARD, Rule::Renju, &parse_points(moves).unwrap()).unwrap()
}

fn after(board: &Board, point: Point) -> Board {
    let mut next = board.clone();
    next.play(point).unwrap();
    next
}

/// The least of the position's pictures under every symmetry.
fn picture(board: &Board) -> String {
    let drawn = |symmetry| {
        let image = board.reflected(symmetry);
        let cells = board.size().points().map(|point| image.stone_at(point));
        let cells = cells.map(|stone| stone.map_or('.', |colour| ['X', 'O'][colour.index()]));
        format!("{} {}", String::from_iter(cells), board.to_move())
    };
    Symmetry::all(board.size()).map(drawn).min().unwrap()
}

/// Random moves within `reach` of the centre, none of which ends the game.
fn random_game(start: &Board, plies: usize, reach: u8, rng: &mut ChaCha8Rng) -> Board {
    let mut board = start.clone();
    for _ in 0..plies {
        let is_near = |point: &Point| point.distance(board.size().centre()) <= reach;
        let goes_on = |&point: &Point| after(&board, point).outcome().is_none();
        let points: Vec<Point> = board
            .empty_points()
            .filter(is_near)
            .filter(goes_on)
            .collect();
        if let Some(&point) = points.choose(rng) {
            board.play(point).unwrap();
        }
    }
    board
}

/// Short games in so small a space that many transpose, and each board on their way.
fn crowded_games(seed: u64) -> (Vec<Vec<Point>>, Vec<Vec<Board>>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let empty = board("");
    let game = |_| random_game(&empty, 5, 1, &mut rng).moves().to_vec();
    let games: Vec<Vec<Point>> = (0..30).map(game).collect();
    let boards = |game: &Vec<Point>| {
        let prefixes = 0..=game.len();
        prefixes
            .map(|plies| board(&pos_text(&game[..plies])))
            .collect()
    };
    let boards = games.iter().map(boards).collect();
    (games, boards)
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn keys_are_equal_exactly_where_pictures_are(
        seed: u64,
        plies in 0..5usize,
        size in prop::sample::select(&["5", "6", "7x5", "20"][..]),
    ) {
        let empty = Board::new(size.parse().unwrap(), Rule::Standard);
        let board = random_game(&empty, plies, 2, &mut ChaCha8Rng::seed_from_u64(seed));
        let position = at(&board);
        let address = at(&board).address();
        prop_assert_eq!(picture(&address.key.board().unwrap()), picture(&board));
        for symmetry in Symmetry::all(board.size()) {
            prop_assert_eq!(&at(&board.reflected(symmetry)).address().key, &address.key);
        }
        let stored = address.key.board().unwrap();
        for point in board.size().points() {
            let image = address.symmetry.apply(point);
            prop_assert_eq!(stored.stone_at(image), board.stone_at(point));
            prop_assert_eq!(address.symmetry.inverse().apply(image), point);
        }
        let fingerprint = position.fingerprints();
        let mut seen = HashMap::new();
        for point in board.empty_points().take(40) {
            let next = after(&board, point);
            let key = position.address_after(point.into()).key;
            prop_assert_eq!(&at(&next).address().key, &key);
            prop_assert!(at(&next).parents().any(|parent| parent == address.key));
            prop_assert_eq!(fingerprint(Some(point.into())), at(&next).fingerprints()(None));
            prop_assert_eq!(&*seen.entry(key).or_insert(picture(&next)), &picture(&next));
        }
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn each_game_is_counted_once_however_it_arrives(seed: u64) {
        let (games, boards) = crowded_games(seed);
        let whole = Scratch::with_games("renju", &games);
        let expected = |board: &Board| {
            let all = boards.iter().flatten();
            all.filter(|other| other.moves().len() == board.moves().len() && picture(other) == picture(board)).count()
        };
        for board in boards.iter().flatten().step_by(7) {
            prop_assert_eq!(whole.summary(board).games.games as usize, expected(board));
        }
        let first = Scratch::with_games("renju", &games[..20]);
        let Scratch { book, folder } = Scratch::with_games("renju", &games[10..]);
        drop(book);
        first.import(&folder.path().join("book"));
        prop_assert_eq!(first.entries(), whole.entries());
        prop_assert_eq!(first.import(&folder.path().join("games.pos")).games, 0);
        prop_assert_eq!(first.entries(), whole.entries());
    }

    #[test]
    fn every_format_brings_back_every_position_and_text(seed: u64) {
        let (games, boards) = crowded_games(seed);
        let source = Scratch::with_games("renju", &games);
        for (number, board) in boards.iter().map(|game| &game[3]).enumerate() {
            source.edit(board, |entry| {
                entry.comment = format!("=[{number}]\\ \"é\",\n'next");
                at(board).set_text(entry, Point::new(number as u8 % 15, 3), "a:]").unwrap();
            });
        }
        let texts = |scratch: &Scratch| -> HashMap<Key, _> {
            let entries = scratch.entries().into_iter();
            entries.map(|(key, it)| (key, (it.comment, BTreeSet::from_iter(it.texts)))).collect()
        };
        for name in ["out.sgf", "out.lib", "out.csv", "out.pos"] {
            let path = source.folder.path().join(name);
            let copy = Scratch::new();
            let target = Target::of(&path).unwrap();
            let written = exchange::export(&source.book, Given::default(), target, None, &path);
            prop_assert_eq!(written.unwrap().positions, copy.import(&path).positions);
            prop_assert_eq!(copy.pictures(), source.pictures());
            prop_assert!(target == Target::Pos || texts(&copy) == texts(&source), "{}", name);
        }
    }

    #[test]
    fn deleting_a_branch_spares_what_can_still_be_reached(seed: u64) {
        let (games, boards) = crowded_games(seed);
        let scratch = Scratch::with_games("renju", &games);
        let root = &boards[0][1];
        let before = scratch.pictures();
        let mut reached = BTreeSet::new();
        let mut level = vec![board("")];
        while let Some(board) = level.pop() {
            let is_new = before.contains(&picture(&board)) && reached.insert(picture(&board));
            if is_new && picture(&board) != picture(root) {
                let near = board.empty_points().filter(|it| it.distance(Point::new(7, 7)) <= 1);
                level.extend(near.map(|point| after(&board, point)));
            }
        }
        let deleted = scratch.book.write(|edit| prune::delete_below(edit, &at(root), |_| true, false));
        prop_assert_eq!(deleted.unwrap() as usize, before.len() - reached.len());
        prop_assert_eq!(scratch.pictures(), reached);
    }
}

/// The plies to the end with best play, as a score, by trying everything.
fn solved(board: &Board, known: &mut HashMap<String, Score>) -> Score {
    let name = picture(board);
    if let Some(&score) = known.get(&name) {
        return score;
    }
    let value = |point| {
        let next = after(board, point);
        match next.outcome().map(|outcome| outcome.winner()) {
            None => -score::shifted(solved(&next, known), 1),
            Some(None) => 0,
            Some(Some(winner)) if winner == board.to_move() => score::win_in(1),
            Some(Some(_)) => score::loss_in(1),
        }
    };
    let best = board.empty_points().map(value).max().unwrap();
    known.insert(name, best);
    best
}

#[test]
fn every_proof_that_growth_backs_up_is_true() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut proofs = 0;
    let mut backed_up = 0;
    for rule in [Rule::Freestyle, Rule::Renju, Rule::Caro].repeat(20) {
        let root = random_game(&Board::new("6".parse().unwrap(), rule), 28, 3, &mut rng);
        let scratch = Scratch::new();
        let mut known = HashMap::new();
        // One node finds next to nothing, so most of what is proved is proved by the book.
        scratch.grow(&root, 40, 1, "1/1");
        for (key, entry) in scratch.entries() {
            if let Some(proof) = entry.proof() {
                let truth = solved(&key.board().unwrap(), &mut known);
                assert!(score::is_decided(truth) && truth.signum() == proof.score.signum());
                assert!(
                    score::plies(truth) <= score::plies(proof.score),
                    "{entry:?} {truth}"
                );
                proofs += 1;
                backed_up += usize::from(!entry.found.unwrap().is_provisional);
            }
        }
    }
    assert!(proofs > 20 && backed_up > 10, "{proofs} {backed_up}");
}

/// Checks each expanded position against its children, and counts those with a second parent.
fn check_minimax(scratch: &Scratch) -> usize {
    let (entries, mut parents) = (scratch.entries(), HashMap::<Key, BTreeSet<Key>>::new());
    for (key, entry) in entries.iter().filter(|(_, it)| it.expansion.is_some()) {
        let board = key.board().unwrap();
        let mut best = None;
        for point in board.empty_points() {
            let child = at(&after(&board, point)).address().key;
            if let Some(value) = entries.get(&child).and_then(Entry::own) {
                best = best.max(Some(-score::shifted(value.score, 1)));
                parents.entry(child).or_default().insert(key.clone());
            }
        }
        let best = best.unwrap();
        assert!(score::is_loss(best) || entry.own().unwrap().score == best);
    }
    assert!(Faults::find(&scratch.book).unwrap().stale.is_empty());
    parents.values().filter(|parents| parents.len() > 1).count()
}

#[test]
fn growth_backs_up_through_transpositions_and_resumes_where_it_was() {
    let root = board("h8 i9");
    let whole = Scratch::new();
    let parts = Scratch::new();
    let first = parts.grow(&root, 4, 300, "1/1");
    assert_eq!((first.added, first.searches, first.positions), (4, 1, 6));
    assert_eq!(parts.grow(&root, 196, 300, "1/1").added, 196);
    whole.grow(&root, 200, 300, "1/1");
    assert_eq!(whole.entries(), parts.entries());
    assert!(check_minimax(&whole) > 0);

    // More of the work goes below the good moves than below the bad.
    let summary = whole.summary(&root);
    assert_eq!(summary.worth.score, summary.moves[0].worth.score);
    let below = |played: Move| {
        let child = at(&root).after(played).unwrap();
        prune::branch(&whole.book, &child).unwrap().len()
    };
    let worst = summary.moves.last().unwrap().played;
    let sizes: Vec<usize> = summary.moves.iter().map(|it| below(it.played)).collect();
    let (good, bad) = sizes.split_at(sizes.len() / 2);
    assert!(good.iter().sum::<usize>() > bad.iter().sum(), "{sizes:?}");

    // Without one of its moves a position must be searched again.
    let gone = at(&root).after(worst).unwrap();
    assert!(
        whole
            .book
            .write(|edit| prune::delete_one(edit, &gone))
            .unwrap()
    );
    assert!(
        whole.entries()[&at(&root).address().key]
            .expansion
            .is_none()
    );
}

#[test]
fn shards_do_different_work_and_merge_in_any_order() {
    let root = board("h8 i9 g9");
    let shards = ["1/2", "2/2"].map(|shard| {
        let scratch = Scratch::new();
        scratch.grow(&root, 80, 300, shard);
        scratch.folder
    });
    let merged = [[0, 1], [1, 0]].map(|order| {
        let scratch = Scratch::new();
        let added = order.map(|shard| scratch.import(&shards[shard].path().join("book")).added);
        assert!(added[1] > 40, "{added:?}");
        check_minimax(&scratch);
        (scratch.pictures(), scratch.summary(&root).worth.score)
    });
    assert_eq!(merged[0], merged[1]);
}

#[test]
fn no_flipped_bit_or_copied_page_loses_or_changes_a_position_unnoticed() {
    use rand::Rng;

    const PAGE: usize = 4096;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("b");
    let entries = |book: &Book| {
        let snapshot = book.read().unwrap();
        let rows = snapshot.all(None).unwrap().map(Result::unwrap);
        Vec::from_iter(rows.map(|(key, entry)| (key, entry.unwrap())))
    };
    let book = Book::open(&path, Access::Write, Memory::default()).unwrap();
    book.write(|edit| {
        Size::STANDARD.points().take(12).try_for_each(|point| {
            let position =
                BookPosition::new(Board::with_moves(Size::STANDARD, Rule::Renju, &[point])?)?;
            let comment = point.to_string().repeat(300 * usize::from(point.x));
            edit.store(
                &position.address().key,
                &Entry {
                    comment,
                    ..Entry::default()
                },
            )
        })
    })
    .unwrap();
    let whole = entries(&book);
    drop(book);
    let sound = std::fs::read(&path).unwrap();
    let used = Vec::from_iter((0..sound.len()).filter(|&at| sound[at] != 0));
    let mut noticed = 0;
    for seed in 0..200 {
        let mut rng = crate::support::jobs::rng(seed, 0);
        let mut bytes = sound.clone();
        let [at, from] = [(); 2].map(|()| used[rng.random_range(0..used.len())]);
        let page = at / PAGE * PAGE;
        match seed % 4 {
            0 => bytes.copy_within(
                from / PAGE * PAGE..from / PAGE * PAGE + PAGE,
                page.max(PAGE),
            ),
            1 => bytes[at] ^= 1 << rng.random_range(0..8),
            2 => bytes[page + rng.random_range(0..64)] ^= 1 << rng.random_range(0..8),
            _ => bytes[rng.random_range(0..320)] ^= 1 << rng.random_range(0..8),
        }
        std::fs::write(&path, bytes).unwrap();
        let (book, survey) = super::salvage::open_what_is_sound(&path, Memory::default())
            .unwrap_or_else(|error| panic!("seed {seed}: {error:#}"));
        let found = entries(&book);
        assert!(found.iter().all(|row| whole.contains(row)), "seed {seed}");
        assert!(found == whole || survey.damaged > 0, "seed {seed}");
        assert!(found.len() > whole.len() / 2, "seed {seed}");
        noticed += u32::from(survey.damaged > 0);
    }
    assert!(noticed > 50, "{noticed}");
}

#[test]
fn depth_beats_shallowness_a_proof_beats_both_and_a_claim_proves_nothing() {
    let scratch = Scratch::new();
    let root = board("h8 i9");
    let learn = |score, depth| {
        let value = Value::exact(score, depth, Vec::new());
        scratch.edit(&root, |entry| entry.learn(value, false));
        scratch.summary(&root).worth.score.unwrap()
    };
    assert_eq!([learn(10, 5), learn(20, 4), learn(30, 6)], [10, 10, 30]);

    scratch.edit(&root, |entry| {
        entry.overrule(Some(score::loss_in(6)), Some(40));
        entry.label = Some(Label::WIN);
    });
    let parent = scratch.summary(&board("h8"));
    let claim = &parent.moves[0];
    assert_eq!(claim.label.as_deref(), Some("w7"));
    assert_eq!(
        [parent.worth.result, claim.worth.result],
        [Verdict::Unknown; 2]
    );
    assert!(!score::is_decided(claim.worth.score.unwrap()));
    assert!(!score::is_decided(
        scratch.analyze(&board("h8"), 2, 1).score()
    ));

    let wins = [9, 11, 7].map(|plies| learn(score::win_in(plies), 0));
    assert_eq!(wins.map(score::plies), [9, 9, 7]);
    assert_eq!(learn(0, 99), score::win_in(7));
    let faults = Faults::find(&scratch.book).unwrap();
    assert_eq!(faults.contradicted.len(), 1);
    faults.mend(&scratch.book).unwrap();
    assert!(Faults::find(&scratch.book).unwrap().contradicted.is_empty());
}

#[test]
fn a_proof_climbs_into_every_parent_but_through_no_foul_or_pass() {
    let scratch = Scratch::new();
    let lost = board("h8 a1 f8 a3 g8 a5 h6 a7 h7");
    // Without h8, that cell would be a double three.
    let fair = board("h8 a1 f8 a3 g8 a5 h6 a7");
    let foul = board("h7 a1 f8 a3 g8 a5 h6 a7");
    let mut passing = lost.clone();
    passing.set_to_move(Colour::Black);
    for parent in [&fair, &foul, &passing] {
        scratch.edit(parent, |_| ());
    }
    scratch.edit(&lost, |it| {
        it.learn(Value::exact(score::loss_in(4), 3, Vec::new()), false)
    });
    assert_eq!(scratch.summary(&fair).worth.score, Some(score::win_in(5)));
    for (parent, result) in [(&foul, Verdict::Loss), (&passing, Verdict::Draw)] {
        let summary = scratch.summary(parent);
        assert_eq!(summary.worth.result, Verdict::Unknown);
        assert_eq!(summary.moves[0].worth.result, result);
    }
}

#[test]
fn analysis_recalls_under_any_symmetry_and_turns_from_a_move_that_is_refuted() {
    let scratch = Scratch::new();
    let root = board("h8 i9 g9 j7");
    let first = scratch.analyze(&root, 6, 1);
    for symmetry in Symmetry::all(Size::STANDARD) {
        let again = scratch.analyze(&root.reflected(symmetry), 4, 1);
        let turned = |&point| symmetry.apply(point);
        let line: Vec<Point> = first.lines[0].moves.iter().map(turned).collect();
        assert_eq!(
            (again.nodes, again.depth, again.score()),
            (0, 6, first.score())
        );
        assert_eq!(again.lines[0].moves, line);
    }
    let wide = scratch.analyze(&root, 2, 4);
    assert_eq!((&wide.lines[0], wide.lines.len()), (&first.lines[0], 4));
    assert!(wide.lines.is_sorted_by_key(|line| -line.score));

    let mut refuted = Vec::new();
    for refutation in [3000, score::win_in(9)] {
        let best = scratch.analyze(&root, 6, 1).best();
        let value = Value::exact(refutation, 30, Vec::new());
        scratch.edit(&after(&root, best), |entry| entry.learn(value, false));
        refuted.push(best);
        let report = scratch.analyze(&root, 6, 1);
        assert!(!refuted.contains(&report.best()) && report.score().abs() < 1000);
    }
}

#[test]
fn other_programs_files_come_in_whole() {
    let Some(folder) = shared_data("records") else {
        return;
    };
    let scratch = Scratch::new();
    assert_eq!(scratch.import(&folder.join("rapfi.db")).positions, 4);
    let keys = scratch.entries().into_keys();
    let summaries: Vec<Summary> = keys
        .map(|key| scratch.summary(&key.board().unwrap()))
        .collect();
    assert!(
        summaries
            .iter()
            .all(|it| it.worth.result == Verdict::Unknown)
    );
    let has = |wanted: fn(&Summary) -> bool| summaries.iter().any(wanted);
    assert!(has(
        |it| it.comment == "one \"x\"\ntwo" && it.texts[0].text == "AB"
    ));
    assert!(has(|it| it.label.as_deref() == Some("w7")) && has(|it| it.worth.score == Some(100)));

    for name in [
        "I7.lib",
        "VCF.lib",
        "null_move2.lib",
        "fourth-is-a-pass.lib",
    ] {
        let source = Scratch::new();
        let copy = Scratch::new();
        assert_eq!(source.import(&folder.join(name)).left_out, 0, "{name}");
        let path = source.folder.path().join("out.lib");
        exchange::export(&source.book, Given::default(), Target::Lib, None, &path).unwrap();
        copy.import(&path);
        assert_eq!(copy.pictures(), source.pictures(), "{name}");
    }
}

impl Scratch {
    fn grow_by_the_rule(&self, rule: OpeningRule, choices: &str, positions: u64) -> OpeningPhase {
        let mut phase = OpeningPhase::new(rule, Size::STANDARD, Rule::Renju).unwrap();
        for word in choices.split_whitespace() {
            phase.act(word.parse().unwrap()).unwrap();
        }
        let plan = Plan {
            opening: Some(phase.clone()),
            ..plan(positions, 1000, "1/1")
        };
        grow(
            &self.book,
            &at(phase.board()),
            &plan,
            &Stop::default(),
            |_| (),
        )
        .unwrap();
        phase
    }
}

#[test]
fn a_number_of_offers_is_worth_the_fifth_move_that_white_would_keep() {
    let scratch = Scratch::new();
    let phase = scratch.grow_by_the_rule(OpeningRule::Soosorv8, "h8 h9 j9 g9", 80);
    let fifths = scratch.summary(phase.board()).moves;
    let ranked = decisions::ranked(&scratch.book.read().unwrap(), &phase).unwrap();
    assert_eq!(ranked.len(), 8);
    for valued in ranked {
        let [Action::Declare(count)] = valued.actions[..] else {
            panic!("only a number is due");
        };
        // Black may swap, and so takes the better side.
        assert_eq!(
            Some(valued.score),
            fifths[count - 1].worth.score.map(|it| -it.abs())
        );
    }
}

#[test]
fn growth_by_a_rule_goes_to_the_fifth_move_that_decides() {
    let below_the_best = |offers: usize| {
        let (scratch, choices) = (Scratch::new(), format!("h8 h9 j9 {offers} g9"));
        let phase = scratch.grow_by_the_rule(OpeningRule::Yamaguchi, &choices, 200);
        let best = scratch.summary(phase.board()).moves[0].played;
        let best = at(phase.board()).after(best).unwrap();
        prune::branch(&scratch.book, &best).unwrap().len()
    };
    let [of_one, of_eight] = [1, 8].map(below_the_best);
    assert!(of_one > 2 * of_eight, "{of_one} and {of_eight}");
}

#[test]
fn a_drill_passes_good_moves_and_plays_only_what_can_be_answered() {
    let games = ["h8 h9 i9", "h8 i9"].map(|it| parse_points(it).unwrap());
    let scratch = Scratch::with_games("renju 15x15", &games);
    let book = scratch.book.read().unwrap();
    let good = drill::good_moves(&book, &at(&board("h8 h9"))).unwrap();
    let good = BTreeSet::from_iter(good.iter().map(Move::to_string));
    assert_eq!(Vec::from_iter(good), ["g9", "i9"]);
    let replies = drill::replies(&book, &at(&board("h8"))).unwrap();
    let [Move::Stone(reply)] = replies[..] else {
        panic!("only one reply has an answer");
    };
    assert_eq!(
        picture(&after(&board("h8"), reply)),
        picture(&board("h8 h9"))
    );
}
