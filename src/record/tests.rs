use proptest::prelude::*;

use super::*;
use crate::{
    rules::{Outcome, parse_points},
    support::files,
    testing::{boards, cases, shared_data},
};

const LOG: &str = "\
2026-01-02T03:04:05.678Z 11 INFO  < TURN 7,7
2026-01-02T03:04:05.679Z 11 INFO  searched renju 15x15; black h8; white ; white plays i9
2026-01-02T03:04:05.679Z 12 INFO  searched caro 20x20; black a1 a2; white ; black plays a3
2026-01-02T03:04:05.680Z 11 INFO  searched renju 15x15; black h8 g9; white i9; white plays j7
2026-01-02T03:04:05.681Z 11 INFO  searched renju 15x15; black ; white ; black plays h8
";

fn games(text: &str) -> Result<Vec<Record>> {
    parse(text, "", Given::default())?.into_iter().collect()
}

fn fault(text: &str) -> String {
    format!(
        "{:#}",
        games(text).and_then(|games| games[0].replay()).unwrap_err()
    )
}

fn records() -> impl Strategy<Value = Record> {
    boards(&[(15, 15), (20, 20), (7, 12), (40, 40)], false).prop_map(|board| {
        let given = Given {
            rule: Some(board.rule()),
            size: Some(board.size()),
        };
        let mut record = Record {
            moves: board.moves().to_vec(),
            ..Record::new(given)
        };
        while record.replay().is_err() {
            record.moves.pop();
        }
        record
    })
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn every_format_reads_back_in_any_letter_case(record in records()) {
        for format in [Format::Psq, Format::Sgf, Format::Pos] {
            let text = record.write(format).unwrap();
            // On the largest boards SGF needs both cases.
            let recased = (record.size.width() <= 26).then(|| [text.to_uppercase(), text.to_lowercase()]);
            for text in recased.into_iter().flatten().chain([text.replace('\n', "\n\n"), text]) {
                let read = games(&text).unwrap().swap_remove(0);
                prop_assert_eq!(&Record { times: Vec::new(), ..read }, &record, "{}", text);
            }
        }
    }

    #[test]
    fn mutated_files_are_read_or_refused_but_never_panic(
        record in records(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[-0-9a-zA-Z:;,()\\[\\]\\\\ \n#é]{0,3}"), 1..6),
    ) {
        let written = [Format::Psq, Format::Sgf, Format::Pos].map(|format| record.write(format).unwrap());
        for text in written.iter().map(String::as_str).chain([LOG]) {
            let mut chars: Vec<char> = text.chars().collect();
            for (place, removed, inserted) in &edits {
                let at = place.index(chars.len() + 1);
                chars.splice(at..(at + removed).min(chars.len()), inserted.chars());
            }
            match games(&chars.into_iter().collect::<String>()) {
                // Whatever is accepted as a game can be saved, and is then the same game.
                Ok(games) => for game in games.iter().filter(|game| game.size.width().max(game.size.height()) <= 52 && game.replay().is_ok()) {
                    prop_assert_eq!(&self::games(&game.write(Format::Sgf).unwrap()).unwrap()[0].moves, &game.moves);
                },
                Err(error) => prop_assert!(!format!("{error:#}").contains('\n'), "{:#}", error),
            }
        }
    }
}

#[test]
fn sgf_dialects_give_their_main_line() {
    let text = "mail header (not a game)\n(;GM[5]C[a \\] ;B[aa\\]]B[hh]W[ig](;B[ii]LB[aa:x](;W[gg];)(;W[aa]))(;B[bb]))\n(;RU[Soosyrv-8]SZ[9:7]AB[aa:ba]AW[cc];W[dd])";
    let [first, second] = &games(text).unwrap()[..] else {
        panic!("there are two trees")
    };
    assert_eq!(
        (first.rule, &first.moves),
        (Rule::Renju, &parse_points("h8 i7 i9 g7").unwrap())
    );
    assert_eq!(
        (second.rule, second.size.to_string(), second.first),
        (Rule::Renju, "9x7".into(), Colour::White)
    );
    assert_eq!(
        second.setup,
        ["a1 b1", "c3"].map(|cells| parse_points(cells).unwrap())
    );
}

#[test]
fn names_stay_text() {
    let names = ["a]B[aa]\\".to_string(), "1,2,3".to_string()];
    let record = Record {
        names: names.clone(),
        moves: vec![Point::new(7, 7)],
        ..Record::new(Given::default())
    };
    assert_eq!(
        games(&record.write(Format::Sgf).unwrap()).unwrap()[0],
        record
    );
    assert_eq!(
        games(&record.write(Format::Psq).unwrap()).unwrap()[0].moves,
        record.moves
    );
}

#[test]
fn the_log_gives_each_process_s_games() {
    let found: Vec<_> = games(LOG)
        .unwrap()
        .iter()
        .map(|game| (game.rule, game.setup[0].len(), game.moves.len()))
        .collect();
    assert_eq!(
        found,
        [(Rule::Renju, 0, 4), (Rule::Caro, 2, 1), (Rule::Renju, 0, 1)]
    );
}

#[test]
fn a_broken_file_gets_its_place_and_its_cause() {
    for (text, cause) in [
        (" \n", "it is empty"),
        (
            "Piskvorky 3x3, 0:0, 0",
            "line 1: a board of 3x3 is not supported: each side must be from 5 to 100",
        ),
        (
            "Piskvorky 15x15, 0:0, 0\n8,8,0\n16,1,0",
            "line 3: 16,1 is off the 15x15 board",
        ),
        (
            "Piskvorky 15x15, 0:0, 0\n8,8,0\noops\n9,9,0",
            "line 3: 'oops' is not a move",
        ),
        (
            "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,x,0\n0",
            "line 3: '9,x,0' is not a move",
        ),
        (
            "Piskvorky 15x15, 0:0, 0\n8,8,0\n8,8,0\n1,1,0",
            "move 2: h8 is already taken",
        ),
        (
            "(;SZ[15]\n;B[hh]\n;B[ii])",
            "line 3: move 2 is black's, but it is white's turn",
        ),
        ("(;SZ[15]\n;B[zz])", "line 2: 'zz' is off the 15x15 board"),
        ("(;B[hh]\n;W[i", "line 2: a '[' is never closed"),
        (
            "(;B[hh]\n;W[ii]",
            "line 2: the file ends before the game does",
        ),
        (
            "a1b1a2b2a3b3a4b4a5b5",
            "move 10: b5 comes after the end of this freestyle game: black has five",
        ),
        (
            &"(;".repeat(1_000_000),
            "line 1: variations are nested more than 10000 deep",
        ),
    ] {
        assert_eq!(fault(text), cause);
    }
}

#[test]
fn the_published_games_all_load_and_end_as_their_names_say() {
    let (Some(psq), Some(sgf)) = (shared_data("psq"), shared_data("sgf")) else {
        return;
    };
    let files = [
        files::files_in(&psq, "psq").unwrap(),
        files::files_in(&sgf, "sgf").unwrap(),
    ]
    .concat();
    let mut counts = [0; 2];
    for path in &files {
        let name = path.file_stem().unwrap().to_string_lossy();
        for game in parse(
            &crate::support::text::read(path).unwrap(),
            &name,
            Given::default(),
        )
        .unwrap()
        {
            let game = game.unwrap();
            let winner = game.replay().unwrap().outcome().and_then(Outcome::winner);
            assert_eq!(
                game.rule,
                if name.starts_with("gomocup") {
                    rule_named_in(&name).unwrap_or_default()
                } else {
                    Rule::Renju
                },
                "{name}"
            );
            if let Some(winner) =
                winner.filter(|_| name.ends_with(['1', '2']) && name.starts_with("gomocup"))
            {
                assert!(name.ends_with(['1', '2'][winner.index()]), "{name}");
                counts[1] += 1;
            }
            counts[0] += 1;
        }
    }
    assert_eq!((files.len(), counts[0]), (46, 51));
    assert!(counts[1] >= 20);
}
