//! Round trips, mutated files, and the search for a position against a slow one.

use proptest::{collection::vec, prelude::*, sample::Index};

use super::{
    reaching::{Reached, reached},
    *,
};
use crate::{
    rules::{Board, Colour, Move, Point, Rule, Size, Symmetry},
    testing::{boards, cases},
};

/// Every reader has one among these, the log and a library.
const SAMPLES: [&str; 13] = [
    "ae.sgf",
    "annotated.sgf",
    "sjis-last-move.sgf",
    "database.rif",
    "gomotur.rec",
    "heading.pos",
    "links.txt",
    "numbered.txt",
    "playok.txt",
    "release-1.psq",
    "release-1.sgf",
    "yixin.sav",
    "../proof-v1.json",
];

fn played_records() -> impl Strategy<Value = Record> {
    let boards = boards(&[(15, 15), (20, 20), (7, 12), (40, 40)], false);
    (boards, any::<bool>()).prop_map(|(board, is_up)| {
        let mut record = Record {
            rows: if is_up { Rows::Up } else { Rows::Down },
            moves: board.moves().iter().copied().map(Move::Stone).collect(),
            ..Record::new(Given::default().or(Some(board.rule()), Some(board.size())))
        };
        while record.replay().is_err() {
            record.moves.pop();
        }
        record
    })
}

/// Renju trees on the nine middle cells, so that their lines meet, with passes and notes.
fn annotated_trees() -> impl Strategy<Value = Tree> {
    let words = "[a-c\\]\\[\\\\;:()表é]{1,4}(\n{1,2}[a-c\\]]{1,3}){0,2}";
    let node = (any::<Index>(), 0..10u8, 0..8, words);
    vec(node, 0..30).prop_map(|nodes| {
        let mut tree = Tree::new(Given::default().or(Some(Rule::Renju), None));
        let mut places = vec![(NodeId::ROOT, Vec::new())];
        for (place, cell, kind, words) in nodes {
            let (parent, mut moves) = place.get(&places).clone();
            let point = Point::new(6 + cell % 3, 6 + cell / 3);
            let played = if cell == 9 { Move::Pass } else { point.into() };
            let is_new =
                |(_, known): &(_, Vec<Move>)| known.split_last() != Some((&played, &moves));
            if moves.contains(&played) || !places.iter().all(is_new) {
                continue;
            }
            let id = tree
                .graft(parent, Colour::after(moves.len()), &[played])
                .unwrap();
            let note = match kind {
                0 => Some(Note::Comment(words.into())),
                1 => Some(Note::Label(point, words.into())),
                2 => Some(Note::Label(Point::new(7, 7), words.into())),
                3 => Some(Note::Mark),
                4 => Some(Note::Start),
                _ => None,
            };
            tree.annotate(id, note);
            moves.push(played);
            places.push((id, moves));
        }
        tree
    })
}

/// Every node's move, notes and children.
fn shape(tree: &Tree) -> Vec<String> {
    let node = |id| {
        format!(
            "{:?}",
            (tree.play(id), tree.notes(id), tree.children(id).count())
        )
    };
    tree.in_order().map(node).collect()
}

fn slowly_reached(tree: &Tree, moves: &[Move]) -> Option<Reached> {
    let stones = |moves: &[Move], symmetry: Symmetry| {
        let mut board = Board::new(Size::STANDARD, Rule::Freestyle);
        for played in moves {
            board
                .make(played.map(|point| symmetry.apply(point)))
                .unwrap();
        }
        Size::STANDARD
            .points()
            .map(|point| board.stone_at(point))
            .collect::<Vec<_>>()
    };
    let images: Vec<_> = Symmetry::all(Size::STANDARD)
        .map(|symmetry| stones(moves, symmetry))
        .collect();
    (1..=tree.lines()).find_map(|line| {
        let own = tree
            .only_line(line, None)
            .unwrap()
            .record(Rows::Down)
            .unwrap()
            .moves;
        let ply = (0..=own.len()).find(|&ply| {
            images.contains(&stones(&own[..ply], Symmetry::identity(Size::STANDARD)))
        })?;
        Some(Reached { line, ply })
    })
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_line_reads_back_from_every_format_in_any_letter_case(record in played_records()) {
        let given = Given::default().or(Some(record.rule), Some(record.size));
        for format in [Format::Psq, Format::Sgf, Format::Pos, Format::Link, Format::Lib] {
            let Ok(written) = Writer::one(&Tree::of(&record).unwrap(), format, record.rows) else {
                prop_assert!(format == Format::Lib && record.size != Size::STANDARD || format == Format::Link && record.size.width() > 26);
                continue;
            };
            let mut files = vec![written.bytes.clone()];
            // On the largest boards SGF needs both cases.
            if let Ok(text) = String::from_utf8(written.bytes) && record.size.width() <= 26 {
                files.extend([text.to_uppercase(), text.to_lowercase(), text.replace('\n', "\n\n")].map(String::into_bytes));
            }
            let given = if written.losses.is_empty() { Given::default() } else { given };
            for file in files {
                let games = open_as(file, "", Reading { given, rows: record.rows, encoding: None }).unwrap();
                prop_assert_eq!(&games.game(1).unwrap().record(record.rows).unwrap(), &record);
            }
        }
    }

    #[test]
    fn a_game_keeps_its_names_through_any_chain_of_formats(
        record in played_records(),
        chain in vec(prop::sample::select(&[Format::Psq, Format::Sgf, Format::Pos, Format::Link, Format::Lib][..]), 1..8),
    ) {
        let record = Record { rows: Rows::default(), ..record };
        let given = Given::default().or(Some(record.rule), Some(record.size));
        let mut tree = Tree::of(&record).unwrap();
        for format in chain {
            // A library and a link cannot hold every board.
            let Ok(written) = Writer::one(&tree, format, Rows::default()) else { continue };
            let games = open_as(written.bytes, "", Reading { given, ..Reading::default() }).unwrap();
            tree = games.game(1).unwrap();
            prop_assert_eq!(&tree.record(games.rows).unwrap().moves, &record.moves, "{:?}", format);
        }
    }

    #[test]
    fn a_tree_reads_back_from_sgf_and_from_a_library(original in annotated_trees()) {
        for format in [Format::Sgf, Format::Lib] {
            let written = Writer::one(&original, format, Rows::Up).unwrap();
            prop_assert!(written.losses.is_empty());
            let mut read = tree(written.bytes);
            // That is where SGF's GM and AP are kept.
            read.edit_notes(NodeId::ROOT, Vec::clear);
            prop_assert_eq!(shape(&read), shape(&original));
        }
    }

    #[test]
    fn a_position_is_found_where_a_slow_search_finds_it(
        tree in annotated_trees(),
        cells in prop::sample::subsequence((0..9u8).collect::<Vec<_>>(), 0..4).prop_shuffle(),
    ) {
        let moves: Vec<Move> = cells.iter().map(|cell| Point::new(6 + cell % 3, 6 + cell / 3).into()).collect();
        prop_assert_eq!(reached(&tree, &moves), slowly_reached(&tree, &moves));
    }

    #[test]
    fn mutated_files_are_read_or_refused_but_never_panic(
        annotated in annotated_trees(),
        edits in vec((any::<Index>(), 0..4usize, prop_oneof![
            "[-0-9a-zA-Z:;,.()<>/&{}\"\\[\\]\\\\ \n#é]{0,3}".prop_map(String::into_bytes),
            vec(any::<u8>(), 0..3),
        ]), 1..4),
    ) {
        let written = [Format::Sgf, Format::Lib].map(|format| Writer::one(&annotated, format, Rows::Up).unwrap().bytes);
        for mut bytes in SAMPLES.map(sample).into_iter().chain(written).chain([LOG.into()]) {
            for (place, removed, inserted) in &edits {
                let at = place.index(bytes.len() + 1);
                bytes.splice(at..(at + removed).min(bytes.len()), inserted.iter().copied());
            }
            match trees(&bytes) {
                Ok(games) => for game in games {
                    reached(&game, &[Move::Pass, Point::new(7, 7).into()]);
                    let Ok(record) = game.record(Rows::Up) else { continue };
                    // Whatever is accepted as a game is the same game wherever it can be saved.
                    for format in [Format::Sgf, Format::Lib, Format::Pos] {
                        if let Ok(written) = Writer::one(&game, format, Rows::Up) {
                            let read = tree(written.bytes).record(Rows::Up).unwrap();
                            prop_assert_eq!((&read.moves, &read.setup), (&record.moves, &record.setup), "{:?}", String::from_utf8_lossy(&bytes));
                        }
                    }
                },
                Err(error) => prop_assert!(!format!("{error:#}").contains(char::is_control), "{:#}", error),
            }
        }
    }
}
