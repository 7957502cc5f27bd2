//! Each format, as other programs and people write it.

use std::io::{Read, Write};

use flate2::{Compression, write::GzEncoder};

use super::{details::Winner, *};
use crate::rules::{Colour, Point, Rule, parse_points, pos_text};

#[test]
fn each_sample_gives_its_games() {
    for (name, games) in [
        (
            "sjis-last-move.sgf",
            &["freestyle 15x15: h8 i7 g7 i9 g9"][..],
        ),
        ("gbk-comment.sgf", &["freestyle 15x15: h8 i7 g7"]),
        ("big5-name.sgf", &["freestyle 20x20: h13 i12 g12"]),
        ("ff3.sgf", &["freestyle 20x20: h13 i12"]),
        ("pass.sgf", &["renju 15x15: h8 h9 j10 pass g9 i7"]),
        ("heading.pos", &["renju 20x20: h8 i9"]),
        ("heading2.pos", &["renju 15x15: h8 i9"]),
        ("release-1.sgf", &["caro 17x12: h5 j7 q12"]),
        ("release-1.psq", &["caro 17x12: h8 j6 q1"]),
        ("release-1.pos", &["caro 17x12: h8 j6 q1"]),
        ("yixin.sav", &["freestyle 17x15: h8 j10 q15"]),
        ("gomotur.rec", &["freestyle 20x20: k10 j11 a1"]),
        ("numbered.txt", &["freestyle 15x15: h8 j10 pass g9"]),
        (
            "links.txt",
            &["freestyle 15x15: h8 j10 g9", "standard 15x15: h8 j10 g9"],
        ),
        (
            "database.rif",
            &[
                "renju 15x15: h8 h9 i9 g7 j10",
                "renju 15x15: ",
                "standard 15x15: g7 h7 h8 a1",
            ],
        ),
        (
            "playok.txt",
            &[
                "standard 15x15: h8 a1 i8 a3 j8 a5 k8 a7 l8",
                "standard 15x15: h8 h9 l10 k12 i13 j10 j11",
            ],
        ),
    ] {
        assert_eq!(briefs(sample(name)), games, "{name}");
    }
}

#[test]
fn names_come_out_whole_and_by_colour() {
    let psq = |first| format!("Piskvorky 15x15, 11:11, {first}\n8,8,0\none\ntwo\n0").into_bytes();
    for (bytes, names) in [
        (sample("gb-names.sgf"), ["祁观", "曹冬"]),
        (sample("latin1-names.sgf"), ["Ants Soosõrv", "Müller"]),
        (sample("release-1.sgf"), ["A ] B", "Ü"]),
        (sample("database.rif"), ["Player Öne", "Two & Co"]),
        (sample("gomotur.rec"), ["one", "two"]),
        (psq(0), ["one", "two"]),
        (psq(1), ["two", "one"]),
        (b"<?xml version='1.0' encoding='latin1'?><database><player id='1' name='\xDC'/><game black='1'/></database>".into(), ["Ü", ""]),
    ] {
        assert_eq!(tree(bytes).details.names, names);
    }
    let even = open_as(sample("gomotur.rec"), "0102AIBe02.rec", Reading::default());
    assert_eq!(even.unwrap().game(1).unwrap().details.names, ["two", "one"]);
}

#[test]
fn playok_s_tags_and_results_are_the_seats() {
    let games = trees(sample("playok.txt")).unwrap();
    for (game, winner) in games.iter().zip([Winner::Black, Winner::White]) {
        assert_eq!(game.details.names, ["chooser", "opener"]);
        assert_eq!(game.details.winner(), Some(winner));
    }
    let sgf = text(&games[0], Format::Sgf);
    assert!(
        sgf.contains(
            "RU[standard, Swap2]PB[chooser]PW[opener]DT[2024-02-03]RE[B+]PC[PlayOK]WR[1200]"
        ),
        "{sgf}"
    );
}

#[test]
fn a_result_starts_with_the_player_who_is_named_first() {
    let game = tree("[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n\n1-0");
    assert_eq!(game.details.names, ["b", "a"]);
    assert_eq!(game.details.winner(), Some(Winner::White));
}

#[test]
fn lists_and_links_are_read_as_people_type_them() {
    for text in [
        "1. h8 i9 2. g9",
        "1.h8 2.i9 3.g9",
        "1. H8, I9\n2. G9 *",
        "1) h8 i9 2) g9!",
        "# a game\n1. h8 {the centre} 1... i9\n2.\ng9 1/2-1/2",
        "gomocalc.com/#/h8i9g9",
        "HTTP://WWW.GOMOCALC.COM/%23/H8I9G9/",
    ] {
        assert_eq!(briefs(text), ["freestyle 15x15: h8 i9 g9"], "{text}");
    }
    assert_eq!(records("1. h8 i9\n1. a1\n\n1.b2 2.c3").unwrap().len(), 3);
}

#[test]
fn a_database_has_its_details_packed_or_not() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&sample("database.rif")).unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(briefs(&packed), briefs(sample("database.rif")));
    assert!(open(&packed[..packed.len() - 9]).is_err());

    let games = trees(packed).unwrap();
    let winners: Vec<_> = games.iter().filter_map(|it| it.details.winner()).collect();
    assert_eq!(winners, [Winner::Black, Winner::Draw, Winner::White]);
    let sgf = text(&games[0], Format::Sgf);
    for part in [
        "RU[Soosyrv-8]",
        "EV[Test Cup]DT[2020-03-01]",
        "ON[Kagetsu]GC[alt: g7\nswap: +-]C[Won on time <5 s>]",
        ";B[hh];W[hg];B[ig]",
    ] {
        assert!(sgf.contains(part), "{part} in {sgf}");
    }
}

#[test]
fn every_flag_of_a_library_is_understood() {
    let nodes: [&[u8]; 7] = [
        b"\x78\x08Title\x08one\r\ntwo\0\0",
        // A marked move with a label, which another follows.
        b"\x68\x91\x00\x01A\0",
        b"\x00\x20ol\xE4\0",
        b"\x11\x44",
        // Only a label.
        b"\x01\xC3\x00\x01BC\0\0",
        b"\x69\x80",
        // It has no flag to end it, and the sibling above never comes.
        b"\xEF\x00",
    ];
    let tree = tree(library(&nodes.concat()));
    assert_eq!(lines(&tree, Rows::Up), ["h8 h9 pass a14", "h8 i9 o1"]);
    let sgf = text(&tree, Format::Sgf);
    let moves = ";B[hh]LB[hg:A][aa:BC]C[Title\none\ntwo]\n(;W[hg]HO[1];B[]C[old];W[ab]START[])\n(;W[ig];B[oo]))\n";
    assert!(sgf.contains("RU[renju]") && sgf.ends_with(moves), "{sgf}");
}

#[test]
fn sgf_dialects_give_their_main_line() {
    let text = "https://example.org/ (not a game)\n(;GM[5]C[a \\] ;B[aa\\]]B[hh]W[ig](;B[ii]LB[aa:x](;W[gg];)(;W[aa]))(;B[zz]))\n\
                (;RU[Soosyrv-8]AB[aa:ba]Sz[9:7]AW[cc];W[dd])(;gm[1];black[aa];w[bb];B[]W[tt])";
    assert_eq!(
        briefs(text),
        [
            "renju 15x15: h8 i9 i7 g9",
            "renju 9x7: d4",
            "renju 15x15: a15 b14 pass pass"
        ]
    );
    let broken = tree(text).only_line(3, None).unwrap().record(Rows::Down);
    assert_eq!(
        broken.unwrap_err().to_string(),
        "'zz' is not a cell of this board"
    );
    let five = ";B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea]";
    assert_eq!(
        briefs(format!("({five};W[];B[])")),
        briefs(format!("({five})"))
    );
}

#[test]
fn stones_are_set_up_and_taken_off_anywhere_in_a_line() {
    use Colour::*;
    for (bytes, black, white, first, moves) in [
        (sample("ae.sgf"), "h8", "a1", White, "c3 d4"),
        (
            sample("ffsetup.sgf"),
            "h8 i8 j8 h9 i9 j9 h10 i10 j10",
            "a1",
            White,
            "",
        ),
        (sample("release-1-puzzle.sgf"), "h8 i8", "j6", Black, ""),
        (
            "(;B[aa];W[bb];AE[aa]AW[cc];B[aa])".into(),
            "",
            "b2 c3",
            Black,
            "a1",
        ),
        ("(;B[aa]PL[W];W[bb];PL[W])".into(), "a1", "b2", White, ""),
        ("(;AB[aa];AW[aa]B[bb])".into(), "", "a1", Black, "b2"),
    ] {
        let record = tree(bytes).record(Rows::Down).unwrap();
        assert_eq!(
            record.setup,
            [black, white].map(|it| parse_points(it).unwrap())
        );
        assert_eq!((record.first, &*moves_text(&record.moves)), (first, moves));
    }
}

#[test]
fn an_encoding_that_could_change_the_game_must_be_named() {
    let comment = b"\x95\x5C];W[ii];B[jj]C[x])";
    let encoding = Some(encoding_rs::SHIFT_JIS);
    for start in [
        &b"(;B[hh]C["[..],
        b"(;CA[UTF-8];B[hh]C[",
        b"(;CA[unheard-of];B[hh]C[",
    ] {
        let bytes = [start, comment].concat();
        assert!(fault(&bytes).contains("--encoding"));
        let games = open_in(bytes, encoding);
        let tree = games.unwrap().game(1).unwrap();
        assert_eq!(lines(&tree, Rows::Down), ["h8 i9 j10"]);
        assert!(text(&tree, Format::Sgf).contains("C[表]"));
    }
    // A character that ends in the byte of `]`, and one whose last byte has been escaped.
    assert!(fault(b"(;B[hh]C[\x83\x5D;x];W[ii])").contains("--encoding"));
    assert!(fault(b"(;CA[sjis];B[hh]C[\x95\x5C\x5C];W[ii];B[jj])").contains("--encoding"));

    // It was saved again as UTF-8, and still says otherwise.
    assert!(fault("(;CA[gb2312]PB[黑]PW[白方];B[hh])").contains("--encoding"));
    let undeclared = [
        &sample("gb-names.sgf")[..],
        "(;GM[4]PB[黑];B[hh])".as_bytes(),
    ];
    assert_eq!(
        trees(undeclared.concat()).unwrap()[1].details.names[0],
        "黑"
    );

    let harmless = b"(;PB[M\xFCller];B[hh])";
    assert!(tree(harmless).is_garbled() && briefs(harmless) == ["freestyle 15x15: h8"]);
    let joined = ["gb-names.sgf", "latin1-names.sgf", "sjis-last-move.sgf"].map(sample);
    for (game, alone) in trees(joined.concat()).unwrap().iter().zip(&joined) {
        assert_eq!(text(game, Format::Sgf), text(&tree(alone), Format::Sgf));
    }
}

#[test]
fn a_rule_is_taken_from_whole_words_only() {
    let rule = |name| {
        let games = open_as(
            "Piskvorky 15x15, 0:0, 0\n8,8,0\n0",
            name,
            Reading::default(),
        );
        games.unwrap().game(1).unwrap().rule
    };
    assert_eq!(rule("carol-vs-bob.psq"), Rule::Freestyle);
    assert_eq!(rule("gomocup2025-Standard1-0_0_7_2.psq"), Rule::Standard);
    assert_eq!(rule("caro_exact.psq"), Rule::CaroExact);

    let text = "# 12\nh8\n# Rule: caro, size: 20\nh8\n# game 7\nh8\n## 9 x 11\nh8\n#renju\nh8";
    let games = [
        "freestyle 15x15",
        "caro 20x20",
        "caro 20x20",
        "caro 9x11",
        "renju 9x11",
    ];
    assert_eq!(briefs(text), games.map(|game| format!("{game}: h8")));
    let doubt = open("h8\n# some renju openings\nh8").unwrap().doubt;
    assert!(doubt.unwrap().starts_with("line 2 mentions renju"));
}

#[test]
fn the_log_gives_each_process_s_games() {
    let games = [
        "renju 15x15: h8 i9 g9 j7",
        "caro 20x20: a3",
        "renju 15x15: h8",
    ];
    assert_eq!(briefs(LOG), games);
    assert_eq!(pos_text(&records(LOG).unwrap()[1].setup[0]), "a1 a2");
}

#[test]
fn rows_rename_a_picture_and_move_a_name() {
    let read = |bytes: &[u8], rows| {
        let games = open_as(
            bytes,
            "",
            Reading {
                rows,
                ..Reading::default()
            },
        )
        .unwrap();
        let tree = games.game(1).unwrap();
        let placed = tree.main_line().find_map(|id| tree.play(id)?.1.point());
        (lines(&tree, games.rows).concat(), placed.unwrap())
    };
    let [top, bottom] = [5, 9].map(|y| Point::new(9, y));
    let psq = "Piskvorky 15x15, 0:0, 0\n10,10,0";
    for picture in [&b"(;B[jf])"[..], &library(b"\x5A\x40")] {
        assert_eq!(read(picture, Rows::Up), ("j10".into(), top));
        assert_eq!(read(picture, Rows::Down), ("j6".into(), top));
    }
    let rif = "<database><game><move>j10</move></game></database>";
    for names in ["j10", "1. j10", "gomocalc.com/#/j10", rif, psq] {
        assert_eq!(read(names.as_bytes(), Rows::Up), ("j10".into(), top));
        assert_eq!(read(names.as_bytes(), Rows::Down), ("j10".into(), bottom));
    }
}

#[test]
fn a_broken_file_gets_its_place_and_its_cause() {
    let psq = |moves| format!("Piskvorky 15x15, 0:0, 0\n8,8,0\n{moves}");
    for (text, cause) in [
        (" \n", "it is empty"),
        (
            "Piskvorky 3x3, 0:0, 0",
            "line 1: a board of 3x3 is not supported: each side must be from 5 to 100",
        ),
        (&psq("16,1,0"), "line 3: 16,1 is off the 15x15 board"),
        (&psq("oops\n9,9,0"), "line 3: 'oops' is not a move"),
        (&psq("9,x,0\n0"), "line 3: '9,x,0' is not a move"),
        (&psq("8,8,0\n1,1,0"), "move 2: h8 is already taken"),
        (
            "(;SZ[15]\n;B[hh]\n;B[ii])",
            "move 2 is black's, but it is white's turn",
        ),
        (
            "(;B[aa])\n(;SZ[15]\n;B[zz])",
            "line 3: 'zz' is off the 15x15 board",
        ),
        ("(;AB[aa]AW[aa])", "a15 is given twice"),
        ("(;B[hh]\n;W[i", "line 2: a '[' is never closed"),
        (
            "(;B[hh]\n;W[ii]",
            "line 2: the file ends before the game does",
        ),
        (
            "(;B[hh])\n;W[ii])",
            "line 2: the game goes on after a ')' has closed it",
        ),
        (
            &"(;".repeat(20_000),
            "line 1: variations are nested more than 10000 deep",
        ),
        (
            "a1b1a2b2a3b3a4b4a5b5",
            "move 10: b5 comes after the end of this freestyle game: black has five",
        ),
        (
            "pass pass h8",
            "move 3: h8 comes after the end of this freestyle game: both sides have passed",
        ),
        (
            &"h8".repeat(30_000),
            "the game has more moves than any board",
        ),
        (
            "1. h8 i9\n2. g9\n3. a1",
            "line 3: the number 3 is out of step with the 3 moves before it",
        ),
        ("1. h8 1-0 i9", "line 1: 'i9' comes after the result"),
        (
            "[GameType \"20\"]\n1. e4",
            "its GameType is '20', which is not gomoku",
        ),
        (
            "https://www.playok.com/p/?g=gm1234",
            "this PlayOK link holds no moves, and nothing is fetched: save the game as text",
        ),
        (
            "15\n15\n2\n7 7",
            "it says that it has 2 moves, and it has 1",
        ),
        ("a\nb\n1,1,0\n20,1,0", "line 4: 20,1 is off the 20x20 board"),
        (
            "<database>\n<game><move>h8",
            "line 2: the file ends before the database does",
        ),
        (
            "<database>\n<game><move>h16</move></game></database>",
            "line 2: move 1: h16 is off the 15x15 board",
        ),
        (
            &"<database>".repeat(200),
            "line 1: elements are nested more than 100 deep",
        ),
    ] {
        assert_eq!(fault(text), cause);
    }
    for (nodes, cause) in [
        (&b"\x78\x00\x70\x00"[..], "byte 22: a move is off the board"),
        (b"\x78\x08no end", "byte 20: it is cut short"),
        (
            b"\x78\x40\x79\x40",
            "byte 22: it goes on after its tree has ended",
        ),
        (&[0; 4000], "byte 2022: a line is longer than 1000 moves"),
    ] {
        assert_eq!(fault(library(nodes)), cause);
    }
}

#[test]
fn an_unknown_format_is_called_that_without_being_read_to_its_end() {
    for start in [
        &b"\x89PNG\r\n\x1A\n\0"[..],
        b"Dear reader,\nh8\n",
        b"for (;;) {}",
        b"<html>",
    ] {
        let endless = start.chain(std::io::repeat(b'x'));
        let error = Contents::read(endless, "", Reading::default())
            .err()
            .unwrap();
        assert!(
            error
                .to_string()
                .starts_with("unknown format: it is not SGF")
        );
    }
    let error = open_as(b"\x03\x70\x71\x80", "game.pos", Reading::default());
    assert!(
        error
            .err()
            .unwrap()
            .to_string()
            .contains("RenLib's binary .pos")
    );
}

#[test]
fn results_are_read_as_people_write_them() {
    for (results, winner) in [
        (
            &["B+R", "b+", "1-0", "1:0", "黑胜"][..],
            Some(Winner::Black),
        ),
        (&["W+5", "0-1", "0:1", "白胜"], Some(Winner::White)),
        (&["B+Draw", "W+draw", "0", "1/2-1/2"], Some(Winner::Draw)),
        (&["?", "Void", "both"], None),
    ] {
        for result in results {
            assert_eq!(
                tree(format!("(;RE[{result}];B[hh])")).details.winner(),
                winner,
                "{result}"
            );
        }
    }
}

#[test]
fn an_unknown_rule_is_refused_and_a_missing_one_is_said_to_be_assumed() {
    for name in [
        "Yamasyrv",
        "LinHuan",
        "Super Taraguchi-10",
        "Tarannikov",
        "Sakata",
    ] {
        let game = tree(format!("(;RU[{name}];B[hh])"));
        assert_eq!(
            (game.rule, game.is_rule_assumed),
            (Rule::Renju, false),
            "{name}"
        );
    }
    let unknown = "(;RU[Pente];B[hh])";
    assert!(fault(unknown).contains("--rule"));
    let given = Given::default().or(Some(Rule::Caro), None);
    let games = open_as(
        unknown,
        "",
        Reading {
            given,
            ..Reading::default()
        },
    );
    assert_eq!(games.unwrap().game(1).unwrap().rule, Rule::Caro);
    for text in ["(;B[hh])", "(;RU[Swap2];B[hh])", "h8", "1. h8"] {
        assert!(tree(text).is_rule_assumed, "{text}");
    }
}

#[test]
fn a_library_that_is_cut_anywhere_is_refused_or_doubted() {
    let study = "(;B[hh](;W[ii](;B[jj]C[one])(;B[kk]))(;W[gg](;B[aa];W[bb])(;B[cc]))(;W[ff]))";
    let whole = Writer::one(&tree(study), Format::Lib, Rows::Up)
        .unwrap()
        .bytes;
    assert_eq!(tree(&whole).doubt, None);
    for length in library(b"").len() + 1..whole.len() {
        let is_silent = trees(&whole[..length]).is_ok_and(|cut| cut[0].doubt.is_none());
        assert!(!is_silent, "cut at {length}");
    }
}

#[test]
fn the_oldest_libraries_have_no_header() {
    let moves = &records(sample("../faults/headerless.lib")).unwrap()[0].moves;
    assert_eq!((moves.len(), moves[0].to_string()), (11, "h8".into()));
}
