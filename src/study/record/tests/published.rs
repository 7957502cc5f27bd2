//! Other people's files, where they are at hand.

use super::{
    details::{Winner, rule_among_words},
    *,
};
use crate::{rules::Rule, support::files, testing::shared_data};

#[test]
fn the_published_games_all_load_and_end_as_their_names_say() {
    let (Some(psq), Some(sgf)) = (shared_data("psq"), shared_data("sgf")) else {
        return;
    };
    let files =
        [(psq, "psq"), (sgf, "sgf")].map(|(at, ending)| files::files_in(&at, ending).unwrap());
    let files = files.concat();
    let mut count = 0;
    let mut decided = 0;
    for path in &files {
        let name = path.file_stem().unwrap().to_string_lossy();
        let is_gomocup_s = name.starts_with("gomocup");
        let games = Collection::open(path, Reading::default()).unwrap();
        for game in (1..=games.games()).map(|at| games.game(at).unwrap()) {
            game.record(games.rows).unwrap().replay().unwrap();
            let rule = if is_gomocup_s {
                rule_among_words(&name)
            } else {
                Some(Rule::Renju)
            };
            assert_eq!(game.rule, rule.unwrap_or_default(), "{name}");
            assert_eq!(game.is_garbled(), name.contains("invalid"), "{name}");
            if let Some(winner) = game
                .winner_on_board()
                .filter(|_| is_gomocup_s && name.ends_with(['1', '2']))
            {
                assert!(name.ends_with(['1', '2'][winner as usize]), "{name}");
                decided += 1;
            }
            count += 1;
        }
    }
    assert_eq!((files.len(), count), (46, 51));
    assert!(decided >= 20);
}

#[test]
fn renlib_s_own_libraries_are_read_whole_and_written_back() {
    let Some(folder) = shared_data("records") else {
        return;
    };
    for (name, counts, first, last) in [
        ("VCF.lib", [741, 32, 31], "h8 h9 j10 i9 i10 j8", "h8"),
        (
            "I7.lib",
            [2076, 93, 262],
            "h8 i9 i7 g10 g9",
            "h8 i9 i7 j6 h7 j7",
        ),
        (
            "null_move2.lib",
            [17, 2, 4],
            "h8 h9 j9 pass i8 j8 i9 i10 k10 h7",
            "h8 j9 j8",
        ),
        ("fourth-is-a-pass.lib", [5, 1, 1], "h8 i8 g8 pass j8", "h8"),
    ] {
        let tree = tree(std::fs::read(folder.join(name)).unwrap());
        let nodes = || tree.in_order().skip(1);
        let all = lines(&tree, Rows::Up);
        let comments = nodes().filter_map(|id| tree.comment(id)).count();
        assert_eq!([nodes().count(), comments, all.len()], counts, "{name}");
        assert!(
            all[0].starts_with(first) && all[all.len() - 1].starts_with(last),
            "{name}"
        );

        let sgf = text(&tree, Format::Sgf);
        let written = Writer::one(&super::tree(&sgf), Format::Lib, Rows::Up).unwrap();
        assert_eq!(
            text(&super::tree(written.bytes), Format::Sgf),
            sgf,
            "{name}"
        );
    }
}

#[test]
fn other_programs_games_end_as_they_did() {
    use Winner::*;
    let Some(folder) = shared_data("records") else {
        return;
    };
    let playok = [
        (15, Some(Black)),
        (18, Some(White)),
        (14, Some(White)),
        (19, Some(Black)),
    ];
    for (name, start, games) in [
        ("playok-four-games.txt", "h8 l12 g3 j12", &playok[..]),
        (
            "yixin-board.sav",
            "h8 h9 i8 i9 j8 j10 k8 l8 g8",
            &[(9, Some(Black))],
        ),
        ("0102AIBe01.rec", "k10 j11 k11 k12", &[(30, Some(White))]),
        ("0102AIBe02.rec", "k10 j11 k11", &[(95, None)]),
    ] {
        let trees = trees(std::fs::read(folder.join(name)).unwrap()).unwrap();
        assert!(lines(&trees[0], Rows::Up)[0].starts_with(start), "{name}");
        let end = |tree: &Tree| {
            let winner = tree.winner_on_board();
            assert!(
                tree.details
                    .winner()
                    .is_none_or(|stated| Some(stated) == winner)
            );
            (tree.main_line().count() - 1, winner)
        };
        assert_eq!(trees.iter().map(end).collect::<Vec<_>>(), games, "{name}");
    }
}
