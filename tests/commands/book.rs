//! Books, through the toolbox and the engine.

use std::{
    fs,
    io::{Read, Write},
    path::Path,
};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{
    ENGINE, Program, TOOLBOX, assert_refused, command, result, samples, start_toolbox,
};

fn engine_in(folder: &Path) -> Program {
    Program::start(command(ENGINE).current_dir(folder))
}

/// Every line that the engine has written by the end of a script.
fn say(engine: &mut Program, script: &str) -> Vec<String> {
    engine.send(format!("{script}\nABOUT\n"));
    let lines = std::iter::repeat_with(|| engine.line());
    let lines = lines.take_while(|line| !line.starts_with("name="));
    lines
        .map(|line| line.replace("MESSAGE DATABASE ", ""))
        .collect()
}

/// The engine as Yixin-Board sets it up for renju.
fn gui(folder: &Path) -> Program {
    let mut engine = engine_in(folder);
    let setup = "yxshowinfo\nSTART 15\nINFO rule 2\nINFO thread_num 1\nINFO max_depth 4";
    say(&mut engine, &format!("{setup}\ninfo usedatabase 1"));
    engine
}

/// A command with its block.
fn at(command: &str, moves: &str) -> String {
    let moves = moves.split_whitespace().map(|cell| format!("{cell}\n"));
    format!("{command}\n{}done\n", String::from_iter(moves))
}

fn show(folder: &Path, flags: &str) -> Value {
    result(folder, &format!("book show --book b {flags}"))
}

fn entry<'a>(summary: &'a Value, played: &str) -> &'a Value {
    let mut moves = summary["moves"].as_array().unwrap().iter();
    moves.find(|it| it["move"] == played).unwrap()
}

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

/// A `.db` file of these keys and bodies.
fn database(records: &[(&[u8], &[u8])]) -> Vec<u8> {
    let mut bytes = (records.len() as u32).to_le_bytes().to_vec();
    for field in records.iter().flat_map(|&(key, body)| [key, body]) {
        bytes.extend((field.len() as u16).to_le_bytes());
        bytes.extend(field);
    }
    bytes
}

fn packed_database() -> Vec<u8> {
    let mut packer = lz4_flex::frame::FrameEncoder::new(Vec::new());
    let plain = database(&[
        (&[0, 0, 0], b"\0\0\0\0\0charset=\"UTF-8\""),
        (
            &[2, 15, 15, 7, 7],
            "\0\0\0\0\0@BTXT@67é\x08one\x08two\0".as_bytes(),
        ),
        (&[2, 15, 15, 7, 7, 6, 6], b"W\xD6\x8A\x33\0"),
        (&[2, 15, 15, 7, 7, 6, 7], b"\xFF\x64\0\x27\0"),
        (&[2, 15, 15, 7, 7, 0xFF, 0xFF], b""),
        (&[2, 15, 15, 7, 7, 7, 7], b""),
    ]);
    packer.write_all(&plain).unwrap();
    packer.finish().unwrap()
}

#[test]
fn games_are_imported_shown_and_exported() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let games = "(;SZ[15]RU[renju]RE[B+];B[hh]C[centre];W[ig];B[gg])
                 (;SZ[15]RU[renju]RE[W+];B[hh];W[gi];B[gg];W[hg])
                 (;SZ[15]RU[renju];B[hh];W[hh])
                 (;SZ[20]AB[aa][bb][cc]PL[B]C[a puzzle];B[dd])";
    fs::write(folder.join("games.sgf"), games).unwrap();
    let imported = result(folder, "book import --book b games.sgf games.sgf");
    assert_eq!(
        (&imported["positions"], &imported["games"]),
        (&json!(7), &json!(3))
    );

    let summary = show(folder, "--rule renju --moves h8");
    assert_eq!(
        (&summary["comment"], &summary["rows"]),
        (&json!("centre"), &json!("up"))
    );
    for twin in ["i9", "g9", "i7", "g7"] {
        let it = entry(&summary, twin);
        assert_eq!(
            [&it["games"], &it["black_wins"], &it["white_wins"]],
            [2, 1, 1]
        );
        assert_eq!(
            (&it["result"], &it["score"]),
            (&json!("unknown"), &Value::Null)
        );
    }
    let other_rule = start_toolbox(folder, "book show --book b --moves h8").finish();
    assert!(other_rule.errors[0].contains("only for freestyle 20x20, renju 15x15"));

    assert_refused(folder, "book export --book b all.lib", "choose by --rule");
    assert_eq!(
        result(folder, "book export --book b one.lib --rule renju")["positions"],
        5
    );
    assert_eq!(
        result(folder, "show one.lib")["moves"].as_array().unwrap()[1],
        "i9"
    );
    result(folder, "book export --book b all.sgf");
    assert_eq!(
        result(folder, "book import --book copy all.sgf")["positions"],
        7
    );
}

#[test]
fn a_database_is_read_packed_or_not_and_proves_nothing() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("rapfi.db"), packed_database()).unwrap();
    let old = database(&[(&[0, 20, 20, 3, 4], b"\0\0\0\0\0\xCE\xE5")]);
    fs::write(folder.join("yixin.db"), old).unwrap();
    let imported = result(
        folder,
        "book import --book b rapfi.db yixin.db --encoding gbk",
    );
    assert_eq!([&imported["positions"], &imported["left_out"]], [5, 1]);

    let summary = show(folder, "--rule renju --moves h8");
    assert_eq!(summary["comment"], "one\ntwo");
    assert_eq!(summary["texts"][0], json!({"cell": "h7", "text": "é"}));
    let claim = entry(&summary, "i9");
    let estimate = entry(&summary, "h9");
    assert_eq!([&claim["label"], &claim["result"]], ["w7", "unknown"]);
    assert_eq!([&estimate["score"], &estimate["depth"]], [-100, 10]);
    assert_eq!(entry(&summary, "pass")["games"], 0);
    assert_eq!(show(folder, "--size 20 --moves e4")["comment"], "五");
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let packed = packed_database();
    let plain = database(&[(&[1, 9, 9, 4, 4], b"x")]);
    fs::write(folder.join("game.pos"), "h8i9").unwrap();
    fs::write(folder.join("cut.db"), &packed[..packed.len() - 20]).unwrap();
    fs::write(folder.join("long.db"), [&plain[..], b"more"].concat()).unwrap();
    result(folder, "book import --book b game.pos");
    fs::copy(folder.join("b"), folder.join("b.sgf")).unwrap();
    for (args, cause) in [
        ("import --book b cut.db", "cut short"),
        ("import --book b long.db", "goes on after"),
        ("import --book b ./b", "the book itself"),
        ("import --book new absent.sgf", "absent.sgf"),
        ("import --book game.pos b", "not a book"),
        ("import --book . game.pos", "not a file"),
        ("show --book new", "cannot open the book new"),
        ("show --book b --game connect6", "for gomoku"),
        ("export --book b b.sgf", "--overwrite"),
        ("export --book b out.doc", "must end in"),
        ("grow --book new --moves a1a2b1b2c1c2d1d2e1", "game is over"),
    ] {
        assert_refused(folder, &format!("book {args}"), cause);
    }
    assert_refused(folder, "analyze --book b --svg b", "two outputs");
    assert_eq!(fs::read(folder.join("game.pos")).unwrap(), b"h8i9");
    assert_eq!(
        (files_in(folder), &show(folder, "")["positions"]),
        (5, &json!(3))
    );
}

#[test]
fn analysis_is_kept_between_programs_and_a_proof_needs_no_search() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let analyze = |flags| result(folder, &format!("analyze --book b {flags}"));
    let first = analyze("--moves h8i9g9 --depth 6");
    let later = analyze("--moves g9i9h8 --nodes 50");
    for field in ["best", "score", "depth", "pv"] {
        assert_eq!(first[field], later[field]);
    }
    let summary = show(folder, "--moves h8i9g9");
    let best = entry(&summary, first["best"].as_str().unwrap());
    assert_eq!(
        (&best["score"], &best["depth"]),
        (&first["score"], &json!(6))
    );

    let won = analyze("--moves h8a1i8o1h9a15 --nodes 100000");
    let recalled = analyze("--moves h8a1i8o1h9a15 --time 1h");
    assert_eq!(
        (&won["result"], &recalled["nodes"]),
        (&json!("win"), &json!(0))
    );

    let mut engine = engine_in(folder);
    let script = "START 15\nINFO book b\nINFO max_depth 3\nBOARD\n7,7,2\n8,8,1\n6,8,2\nDONE";
    let message = &say(&mut engine, script)[1];
    assert!(
        message.contains("depth 6") && message.contains(" nodes 0 "),
        "{message}"
    );
    // A reply means that the result is on the disk.
    say(&mut engine, "RESTART\nTURN 3,4");
    assert_refused(folder, "book show --book b", "in use by another process");
    let second = say(&mut engine_in(folder), script);
    assert!(
        second[1].contains("book refused") && second[3].contains(','),
        "{second:?}"
    );
    drop(engine);
    assert_eq!(show(folder, "--moves d5")["depth"], 3);
}

#[test]
fn the_engine_makes_no_file_until_it_has_something_to_keep() {
    let folder = tempdir().unwrap();
    let mut engine = engine_in(folder.path());
    let query = at("yxquerydatabaseallt", "");
    assert_eq!(say(&mut engine, &format!("START 15\n{query}")), ["OK"]);
    assert_eq!(say(&mut engine, "INFO max_depth 2\nTURN 7,7").len(), 2);
    let empty = say(&mut engine, &format!("info usedatabase 1\n{query}"));
    assert_eq!(empty, ["REFRESH", "DONE", "TEXT \"\""]);
    say(&mut engine, "info database_readonly 1\nTURN 0,0");
    let refused = say(&mut engine, &at("yxedittvddatabase 2 -1 5 0", "7,7"));
    assert_eq!(refused, ["ERROR the book is read-only"]);
    say(
        &mut engine,
        "info database_readonly 0\nINFO strength 50\nTURN 0,14",
    );
    assert_eq!(files_in(folder.path()), 0);
    say(&mut engine, "INFO strength 100\nTURN 14,0");
    assert!(folder.path().join("ainthu.book").exists());
}

#[test]
fn without_a_book_no_command_swallows_the_next_request() {
    let folder = tempdir().unwrap();
    let mut engine = engine_in(folder.path());
    let paths = "dbmerge dbsplit libtodb dbtotxt dbtotxtall dbtopos txttodb".split(' ');
    let others = [
        "yxsavedatabase",
        "yxdbcheck",
        "yxeditlabeldatabase 7,7 end\ndone",
        "yxedittextdatabase \"hi\"done",
        "yxedittextdatabase \"a \\\" b\nend\ndone\n\nc\\\\\"7,7\ndone",
    ];
    for command in paths
        .map(|name| format!("yx{name}\nend"))
        .chain(others.map(String::from))
    {
        let replies = say(
            &mut engine,
            &format!("START 15\nINFO max_depth 1\n{command}\nBEGIN"),
        );
        assert!(replies[1].starts_with("ERROR no book is open"), "{command}");
        assert_eq!(replies[3..], ["7,7"], "{command}");
    }
    assert_eq!(files_in(folder.path()), 0);
}

#[test]
fn the_gui_s_edits_come_back_as_marks() {
    let folder = tempdir().unwrap();
    let mut engine = gui(folder.path());
    let mut ask = |command, moves| say(&mut engine, &at(command, moves));
    let start = "7,7 6,8 5,7";
    let one = "yxquerydatabaseone";
    assert_eq!(ask(one, start), ["ONE 0 0 0 0"]);
    let won = ask("yxedittvddatabase 7 119 -29994 12", "7,7 6,8 5,7 1,2");
    assert_eq!(won, ["ONE 119 -29994 12 3 w7"]);
    assert_eq!(
        ask("yxedittvddatabase 2 -1 100 0", "5,7 6,8 7,7 3,3"),
        ["ONE -1 100 0 3 37%"]
    );
    ask("yxeditlabeldatabase 0,1 a五五", start);
    let marks = [
        "REFRESH",
        "0 1 -1 0 0 0 0 a五",
        "1 2 30519 -29994 12 3 0",
        "3 3 3356453 100 0 3 0",
    ];
    let all = ask("yxquerydatabaseall", start);
    assert_eq!(all, [&marks[..], &["DONE"]].concat());
    // The centre is its own image, so a mark beside it stands four times.
    ask("yxeditlabeldatabase 7,6 A", "7,7");
    let all = ask("yxquerydatabaseall", "7,7");
    assert_eq!(all.iter().filter(|line| line.ends_with(" A")).count(), 4);

    let long = "x".repeat(20_000);
    for comment in ["", "a \\\" b  \nend\ndone\n\n  c\\\\", &long] {
        let edit = format!("yxedittextdatabase \"{comment}\"7,7\ndone\n").replace('\n', "\r\n");
        let text = say(&mut engine, &(edit + &at("yxquerydatabasetext", "7,7")));
        assert_eq!(text.join("\n"), format!("TEXT \"{comment}\""));
    }
    let flood = format!("yxedittextdatabase \"{}\"done", "end\n".repeat(20_000));
    for (bad, cause) in [
        (flood, "longer than"),
        (
            at("yxedittvddatabase 2 0 99999 0", "7,7"),
            "a value is from",
        ),
        (at("yxdeletedatabaseall some", ""), "not a filter"),
        (at("yxeditlabeldatabase 15,0 a", ""), "off the 15x15 board"),
        (at("yxquerydatabaseall", "7,7 7,7"), "given twice"),
        ("yxdbmerge\n-".into(), "not a file"),
    ] {
        let replies = say(&mut engine, &bad);
        assert!(
            replies.len() == 1 && replies[0].starts_with("ERROR") && replies[0].contains(cause),
            "{replies:?}"
        );
    }
}

#[test]
fn labels_steer_the_engine_and_choose_what_is_deleted() {
    let folder = tempdir().unwrap();
    let mut engine = gui(folder.path());
    let mut reply = |script: String| {
        let board = "board\n7,7,2\n6,8,1\n4,7,2\ndone";
        say(&mut engine, &(script + board)).pop().unwrap()
    };
    let own = reply(String::new());
    let line = |last: &str| format!("7,7 6,8 4,7 {last}");
    assert_eq!(reply(at("yxsetbestmovedatabase", &line("0,1"))), "0,1");
    assert_eq!(reply(at("yxsetbestmovedatabase", &line("0,2"))), "0,2");
    assert_eq!(reply(at("yxclearbestmovedatabase", &line("0,2"))), own);
    assert_ne!(reply(at("yxedittvddatabase 1 120 0 0", &line(&own))), own);

    for (filter, deleted) in [
        ("", 5),
        ("w", 2),
        ("l", 1),
        ("lrecursive", 2),
        ("wl", 3),
        ("nonwl", 2),
        ("wlnostep", 2),
        ("wlinstep 6", 0),
        ("wlinstep 7", 1),
    ] {
        for (edit, moves) in [
            ("3 119 -29994", "1,2 3,1"),
            ("1 119 0", "1,2 3,2"),
            ("1 108 0", "1,2 3,3"),
            ("1 108 0", "1,2 3,4 9,9"),
        ] {
            say(
                &mut engine,
                &at(&format!("yxedittvddatabase {edit} 0"), moves),
            );
        }
        let replies = say(
            &mut engine,
            &at(&format!("yxdeletedatabaseall {filter}"), "1,2"),
        );
        assert_eq!(
            replies[..2],
            [&format!("MESSAGE deleted {deleted} positions"), "REFRESH"],
            "{filter}"
        );
    }
    let script = at("yxdeletedatabaseone", "1,2 3,2") + &at("yxquerydatabaseone", "1,2 3,2");
    assert_eq!(say(&mut engine, &script)[1], "ONE 0 0 0 0");
}

#[test]
fn the_gui_s_files_go_out_and_come_in() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("rapfi.db"), packed_database()).unwrap();
    fs::write(folder.join("line.pos"), "a1b1").unwrap();
    result(folder, "convert line.pos line.lib");
    let mut engine = gui(folder);
    let mut last = |script: &str| say(&mut engine, script).pop().unwrap();
    for (script, reply) in [
        ("yxsetdatabase\nrapfi.db", "the book has 4 positions"),
        ("yxdeletedatabaseone\n7,7\n6,7\ndone", "deleted 1"),
        ("yxsetdatabase\nrapfi.db", "the book has 3 positions"),
        ("yxsetdatabase\nline.pos", "not a book"),
        ("yxlibtodb\nline.lib", "added 3 positions"),
        ("yxsavedatabase", "SAVE DONE"),
        (
            "yxboard\n7,7,2\ndone\nyxdbsplit\npart.db",
            "copied 3 positions",
        ),
        ("yxdbsplit\nrapfi.db", "not a book"),
        ("yxdbtotxt\nrapfi.db", "would be overwritten"),
        ("yxdbtopos\nlines.txt", "wrote 6 positions"),
        (
            "INFO rule 0\nyxlibtodb\nline.lib\nyxdbtotxt\none.csv",
            "wrote 3 positions",
        ),
        ("yxdbtotxtall\nall.csv", "wrote 9 positions"),
        (
            "yxsetdatabase\nnew.db\nyxdbmerge\npart.db",
            "added 3 positions",
        ),
        ("yxtxttodb\nall.csv", "added 6 positions"),
        ("yxdbcheck", "found 0 damaged"),
        ("INFO max_memory 20000000\nyxdbmerge\npart.db", "max_memory"),
    ] {
        let heard = last(script);
        assert!(heard.contains(reply), "{script}: {heard}");
    }
    assert_eq!(
        fs::read(folder.join("rapfi.db")).unwrap(),
        packed_database()
    );
}

#[test]
fn a_changed_byte_is_found_and_mended_and_never_shown() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("game.sgf"), "(;B[hh];W[ii]C[a landmark])").unwrap();
    result(folder, "book import --book b game.sgf");
    let mut bytes = fs::read(folder.join("b")).unwrap();
    let place = bytes.windows(8).position(|it| it == b"landmark").unwrap();
    bytes[place] ^= 1;
    fs::write(folder.join("b"), bytes).unwrap();
    assert_refused(folder, "book show --book b --moves h8", "damaged");
    let replies = say(&mut engine_in(folder), "INFO book b\nyxdbfix\nyxdbcheck");
    assert!(replies[1].contains("mended 1 damaged") && replies[3].contains("found 0 damaged"));
    assert!(folder.join("b.damaged-1").exists());
    assert_eq!(show(folder, "--moves h8")["positions"], 2);
}

#[test]
fn a_kill_loses_nothing_that_was_finished() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let grow = "book grow --book b --moves h8i9 --nodes 300";
    let mut positions = result(folder, &format!("{grow} --positions 10"))["positions"].clone();
    for _ in 0..3 {
        let mut program = command(TOOLBOX);
        program.current_dir(folder).args(grow.split(' '));
        let mut child = program
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        // The first line of progress comes once a search is stored.
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        let now = show(folder, "")["positions"].clone();
        assert!(now.as_u64() > positions.as_u64());
        positions = now;
    }
    let checked = say(&mut engine_in(folder), "INFO book b\nyxdbcheck");
    assert!(checked[0].ends_with("0 damaged entries, 0 labels against a proof and 0 stale values"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_fails_the_import_and_keeps_the_book() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    result(folder, "analyze --book b --moves h8 --depth 3");
    let game = |n: usize| {
        format!(
            "(;B[hh];W[a{}]C[{}])",
            &"abcdefg"[n..][..1],
            "x".repeat(60_000)
        )
    };
    fs::write(
        folder.join("large.sgf"),
        String::from_iter((0..7).map(game)),
    )
    .unwrap();
    let before = show(folder, "--moves h8");
    let blocks = fs::metadata(folder.join("b")).unwrap().len() / 512 + 64;
    let script =
        format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" book import --book b large.sgf");
    let mut shell = command("sh");
    let failed = Program::start(shell.current_dir(folder).args(["-c", &script, TOOLBOX])).finish();
    assert!(
        !failed.success && failed.errors[0].contains("cannot write the book"),
        "{:?}",
        failed.errors
    );
    assert_eq!(show(folder, "--moves h8"), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_book_stays_within_max_memory() {
    let folder = tempdir().unwrap();
    let mut engine = engine_in(folder.path());
    let limits = "INFO max_memory 16777216\nINFO hash_size 1000000\nINFO max_node 100000";
    say(
        &mut engine,
        &format!("START 20\n{limits}\nTURN 9,9\nINFO book b\nTURN 3,3\nTURN 15,15"),
    );
    assert!(folder.path().join("b").exists());
    assert!(
        engine.status("VmHWM") < 16 << 10,
        "{} KB",
        engine.status("VmHWM")
    );
}

#[test]
fn a_book_of_version_1_opens_and_a_later_one_is_refused() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let packed = fs::File::open(samples().join("book-v1.gz")).unwrap();
    let mut file = fs::File::create(folder.join("b")).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut file).unwrap();
    let expected = fs::read(samples().join("book-v1.json")).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    result(folder, "book import --book copy b");
    for book in ["b", "copy"] {
        let summary = result(
            folder,
            &format!("book show --book {book} --rule renju --moves h8"),
        );
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&summary[field], value, "{field}");
        }
    }

    let database = redb::Database::open(folder.join("b")).unwrap();
    let (change, about) = (
        database.begin_write().unwrap(),
        redb::TableDefinition::<&str, u64>::new("ainthu-book"),
    );
    change
        .open_table(about)
        .unwrap()
        .insert("version", 3)
        .unwrap();
    change.commit().unwrap();
    drop(database);
    assert_refused(folder, "analyze --book b", "is version 3");
}

#[test]
fn a_table_is_read_as_spreadsheets_save_it() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let table = "Rule|Size|Black|White|To_move|Label|Score|Depth|Bound|Comment|Texts\r\n \r\n\
                 renju|15|h8||white||-120|7|exact|\"one, two; three\"|\r\n";
    for separator in [",", ", ", ";", "\t"] {
        let table = table.replace("|\"", &format!("{}\"", &separator[..1]));
        fs::write(folder.join("t.csv"), table.replace('|', separator)).unwrap();
        result(folder, "book import --book b t.csv");
        let summary = show(folder, "--rule renju --moves h8");
        assert_eq!(
            (&summary["score"], &summary["comment"]),
            (&json!(-120), &json!("one, two; three"))
        );
        fs::remove_file(folder.join("b")).unwrap();
    }
    for (from, to, cause) in [("-120", "x", "row 3: score"), ("7|", "", "has 10 fields")] {
        let table = table.replace(from, to).replace('|', ",");
        fs::write(folder.join("t.csv"), table).unwrap();
        assert_refused(folder, "book import --book b t.csv", cause);
    }
}

#[test]
fn analysis_with_a_book_keeps_to_what_is_excluded_or_alike() {
    let scratch = tempdir().unwrap();
    let analyze = |flags: &str| {
        let position = "--book b --rule renju --moves 'h8 h9 h7 h6' --depth 3";
        result(scratch.path(), &format!("analyze {position} {flags}"))
    };
    let best = analyze("--lines 8")["best"].clone();
    let other = analyze(&format!("--exclude {best}"));
    assert_ne!(other["best"], best);
    let distinct = analyze("--distinct --lines 10");
    let lines = distinct["lines"].as_array().unwrap().iter();
    let alike = ["g7", "g8", "i7", "i8"].map(Value::from);
    assert_eq!(lines.filter(|it| alike.contains(&it["best"])).count(), 1);
    assert_refused(scratch.path(), "analyze --book b --balance", "--balance");
}

/// A folder with one of the samples of faults.
fn with_fault(name: &str) -> tempfile::TempDir {
    let folder = tempdir().unwrap();
    fs::copy(
        samples().join("faults").join(name),
        folder.path().join(name),
    )
    .unwrap();
    folder
}

#[test]
fn text_that_cannot_be_decoded_is_not_stored_until_its_encoding_is_named() {
    let scratch = with_fault("gbk-comment.lib");
    let folder = scratch.path();
    assert_refused(folder, "book import --book b gbk-comment.lib", "--encoding");
    assert_refused(folder, "convert gbk-comment.lib x.sgf", "--encoding");
    assert_eq!(
        result(folder, "show gbk-comment.lib")["moves"],
        json!(["h8", "h9", "i9"])
    );
    assert_eq!(files_in(folder), 1);

    let import = "yxlibtodb\ngbk-comment.lib";
    let comment = at("yxquerydatabasetext", "7,7 7,6 8,6");
    let mut engine = gui(folder);
    assert!(say(&mut engine, import)[0].contains("AINTHU_ENCODING"));
    assert_eq!(say(&mut engine, &comment), ["TEXT \"\""]);
    say(
        &mut engine,
        &format!("INFO database_encoding gbk\n{import}"),
    );
    assert_eq!(say(&mut engine, &comment), ["TEXT \"黑棋好走\""]);
}

#[test]
fn importing_a_file_rightly_mends_what_was_misread_of_it() {
    // These bytes of GBK are sound UTF-8 too, for other letters.
    let scratch = with_fault("gbk-label.lib");
    let folder = scratch.path();
    result(folder, "book import --book b gbk-label.lib");
    result(folder, "book import --book b gbk-label.lib --encoding gbk");
    result(
        folder,
        "book import --book right gbk-label.lib --encoding gbk",
    );
    let [mended, right] = ["b", "right"].map(|book| {
        let table = start_toolbox(folder, &format!("book export --book {book} - --to csv"));
        table.finish().output.concat()
    });
    assert!(
        mended == right && right.contains("斜止") && right.contains('平'),
        "{mended}"
    );
}

#[test]
fn renlib_s_marks_are_labels_in_and_out() {
    let scratch = with_fault("marks.lib");
    let folder = scratch.path();
    let queries = ["7,7 7,6 8,6", "7,7 7,6 8,6 9,5"].map(|it| at("yxquerydatabaseone", it));
    let mut engine = gui(folder);
    say(&mut engine, "yxlibtodb\nmarks.lib\nyxdbtolib\nout.lib");
    let marks = say(&mut engine, &queries.concat());
    assert!(
        marks[0].ends_with("w*") && marks[1].ends_with("l*"),
        "{marks:?}"
    );
    assert!(say(&mut engine, "yxdbtolib\nout.lib")[0].contains("would be overwritten"));
    say(
        &mut engine,
        "yxsetdatabase\nsecond.book\nyxlibtodb\nout.lib",
    );
    assert_eq!(say(&mut engine, &queries.concat()), marks);

    say(&mut engine, &at("yxdeletedatabaseall nonwld", "7,7 7,6"));
    assert_eq!(say(&mut engine, &queries[0]), marks[..1]);
    say(&mut engine, &at("yxdeletedatabaseall wld", "7,7 7,6"));
    assert_ne!(say(&mut engine, &queries[0]), marks[..1]);
}

#[test]
fn a_visited_position_is_listed_and_a_win_of_unknown_length_has_a_star() {
    let scratch = with_fault("distance.db");
    let mut engine = gui(scratch.path());
    say(&mut engine, &at("yxquerydatabaseallt", "7,7 7,6 9,5"));
    let listed = say(&mut engine, &at("yxquerydatabaseall", "7,7 7,6"));
    assert!(
        listed.iter().any(|line| line.starts_with("9 5 ")),
        "{listed:?}"
    );
    say(&mut engine, "yxsetdatabase\ndistance.db");
    let one = say(&mut engine, &at("yxquerydatabaseone", "7,7 8,6"));
    assert!(one[0].contains("29500") && one[0].ends_with('*'), "{one:?}");
}

#[test]
fn a_grown_line_does_not_pass_for_a_deep_search() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let grown = result(
        folder,
        "book grow --book b --moves h8i9 --nodes 200 --positions 60 --threads 1",
    );
    let alone = result(
        folder,
        "book grow --book one --moves h8i9 --nodes 200 --positions 3 --threads 1",
    );
    assert_eq!(grown["depth"], alone["depth"]);
    let deeper = format!(
        "analyze --moves h8i9 --depth {}",
        grown["depth"].as_u64().unwrap() + 2
    );
    assert_eq!(
        result(folder, &format!("{deeper} --book b"))["score"],
        result(folder, &deeper)["score"]
    );
}

#[test]
fn a_book_s_own_exports_add_nothing_to_it() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let games = "(;RU[renju]PB[a];B[hh]LB[ii: ][jj:x][jj:y]C[one\n\ntwo];W[ig];B[gg])\
                 (;RU[renju]PB[b];B[hh]C[two\n\nthree];W[ig])";
    fs::write(folder.join("games.sgf"), games).unwrap();
    result(folder, "book import --book b games.sgf");
    let before = show(folder, "--rule renju --moves h8");
    assert_eq!(
        [&before["comment"], &before["games"]],
        [&json!("one\n\ntwo\n\nthree"), &json!(2)]
    );
    for ending in ["pos", "sgf", "lib", "csv"] {
        result(folder, &format!("book export --book b out.{ending}"));
        let imported = result(folder, &format!("book import --book b out.{ending}"));
        assert_eq!(
            [
                &imported["added"],
                &imported["games"],
                &imported["dropped_texts"]
            ],
            [0; 3],
            "{ending}"
        );
        assert_eq!(show(folder, "--rule renju --moves h8"), before, "{ending}");
    }
}

#[test]
fn a_space_after_a_table_s_separator_is_no_comment() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("game.pos"), "h8").unwrap();
    result(folder, "book import --book first game.pos");
    result(folder, "book export --book first clean.csv");
    let clean = fs::read_to_string(folder.join("clean.csv")).unwrap();
    fs::write(folder.join("spaced.csv"), clean.replace(',', ", ")).unwrap();
    result(folder, "book import --book b spaced.csv");
    assert_eq!(show(folder, "--moves h8")["comment"], "");
}

#[test]
fn the_engine_opens_from_a_book_that_was_grown_by_the_rule() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let grow = "book grow --book b --opening swap2 --nodes 500 --threads 1 --positions 12";
    let grown = result(here, grow);
    assert_eq!(
        grown["decisions"],
        show(here, "--opening swap2")["decisions"]
    );

    let mut engine = engine_in(here);
    say(&mut engine, "START 15\nINFO book b\nINFO timeout_turn 5000");
    let said = say(&mut engine, "SWAP2BOARD\nDONE");
    assert!(engine.finish().success);
    let cell = |text: &str| {
        let (x, y) = text.split_once(',').unwrap();
        ainthu::Point::new(x.parse().unwrap(), y.parse().unwrap()).to_string()
    };
    let stones = Vec::from_iter(said.last().unwrap().split(' ').map(cell)).join(" ");
    let shown = show(here, &format!("--moves '{stones}'"));
    assert!(shown["moves"][0]["score"].is_i64(), "{stones}: {shown}");
}

#[test]
fn one_opening_is_exported_with_the_way_to_it() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(
        here.join("a.pos"),
        "h8h9j9g9\nh8h9j9g8f7\nh8i9j10\nh8h9h10\n",
    )
    .unwrap();
    result(here, "book import --book b a.pos");
    result(here, "book export --book b --moves 'h8 h9 j9' one.sgf");
    assert_eq!(result(here, "book import --book c one.sgf")["positions"], 7);
    assert_refused(here, "book export --book b --moves 'a1 b2' none.sgf", "a1");
}
