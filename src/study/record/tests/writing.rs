//! What each format keeps, drops and refuses.

use super::*;

#[test]
fn sgf_to_sgf_keeps_everything() {
    let sgf = "(;FF[4]CA[UTF-8]SZ[15]RU[Taraguchi-10]PB[a\\]B[aa\\]\\\\]PW[B]EV[Club]DT[2024-05-01]RE[W+R]\
               GM[1]AP[other:1]XY[a\\:b:c][d]AB[aa:bb][cc]PL[W]C[ two\n\nparagraphs ]\n\
               ;W[hh]TR[aa][bb]LB[ii:x:y]\n(;B[];AE[aa];W[ii]BM[2]C[main])\n(;B[jj]PB[C];B[kk];W[zz]))\n";
    let written = Writer::one(&tree(sgf), Format::Sgf, Rows::Down).unwrap();
    assert_eq!(str::from_utf8(&written.bytes).unwrap(), sgf);
    assert!(written.losses.is_empty());
    assert!(text(&tree("(;RU[Swap2])"), Format::Sgf).contains("RU[Swap2]"));
}

#[test]
fn each_format_says_what_it_drops() {
    let annotated = tree(sample("annotated.sgf"));
    let details = "the date, the event, the result";
    for (format, dropped) in [
        (Format::Sgf, String::new()),
        (
            Format::Lib,
            format!("the rule, the players' names, {details}"),
        ),
        (Format::Psq, format!("variations, comments, {details}")),
        (
            Format::Pos,
            format!("variations, comments, the players' names, {details}"),
        ),
    ] {
        let written = Writer::one(&annotated, format, Rows::Down).unwrap();
        assert_eq!(written.losses.to_string(), dropped);
    }
    for (text, format, loss) in [
        (&b"# renju\nh8"[..], Format::Link, Loss::Rule),
        (b"# 20x20\nh8", Format::Link, Loss::Size),
        (b"h8 # a comment", Format::Pos, Loss::Comments),
        (b"h8 pass", Format::Psq, Loss::Passes),
        (b"Piskvorky 15x15, 0:0, 0\n8,8,5", Format::Sgf, Loss::Times),
        (
            b"(;RU[renju];B[hh](;W[aa])(;B[aa])(;AE[hh]))",
            Format::Lib,
            Loss::IrregularVariations,
        ),
    ] {
        let losses = Writer::one(&tree(text), format, Rows::Down).unwrap().losses;
        assert_eq!(serde_json::json!(losses), serde_json::json!([loss]));
    }
}

#[test]
fn a_game_that_a_format_would_change_is_refused() {
    for (text, format, cause) in [
        ("h8 pass i9", Format::Psq, "move 2 is a pass"),
        ("h8 pass i9", Format::Link, "move 2 is a pass"),
        ("(;AB[aa])", Format::Lib, "only SGF"),
        ("(;W[aa])", Format::Pos, "only SGF"),
        ("# 20x20\nh8", Format::Lib, "always on 15x15"),
        ("# 30x30\nh8", Format::Link, "past z"),
        ("# 60x60\nh8", Format::Sgf, "over 52"),
    ] {
        let error = Writer::one(&tree(text), format, Rows::Down).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_psq_carries_its_rule_whatever_it_is_called_and_names_stay_text() {
    let psq = text(
        &tree("(;PB[1,2,3]PW[Piskvorky 9x9, 0:0];B[hh])"),
        Format::Psq,
    );
    assert_eq!(briefs(&psq), ["freestyle 15x15: h8"]);
    let games = open_as(psq, "not-renju.psq", Reading::default()).unwrap();
    assert_eq!(games.game(1).unwrap().rule, crate::rules::Rule::Freestyle);
}

#[test]
fn several_games_share_a_file_or_a_library() {
    let file = "# renju\nh8i9g9\nh8i9j10\n# freestyle\nh8h9";
    let all = |format| {
        let mut writer = Writer::new(format, Rows::Up);
        for game in trees(file).unwrap() {
            writer.add(&game).unwrap();
        }
        writer.finish(None).unwrap().bytes
    };
    for format in [Format::Sgf, Format::Psq, Format::Pos] {
        assert_eq!(briefs(all(format)), briefs(file));
    }
    let merged = tree(all(Format::Lib));
    assert_eq!(lines(&merged, Rows::Up), ["h8 i9 g9", "h8 i9 j10", "h8 h9"]);
    assert_eq!(merged.in_order().count(), 6);
}

#[test]
fn a_library_s_text_goes_out_and_in_by_the_given_encoding() {
    let encoding = Some(encoding_rs::GBK);
    let mut writer = Writer::new(Format::Lib, Rows::Up);
    writer.add(&tree("(;B[hh]C[黑胜])")).unwrap();
    let bytes = writer.finish(encoding).unwrap().bytes;
    assert_eq!(bytes, library(b"\0\0\x78\x48\xBA\xDA\xCA\xA4\0\0"));
    assert!(tree(&bytes).is_garbled());
    let games = open_in(bytes, encoding);
    assert!(text(&games.unwrap().game(1).unwrap(), Format::Sgf).contains("C[黑胜]"));
}
