use std::collections::BTreeSet;

use super::{OpeningRule::*, *};
use crate::rules::parse_points;

fn start(rule: OpeningRule) -> OpeningPhase {
    OpeningPhase::new(rule, Size::STANDARD, Rule::Renju).unwrap()
}

/// The opening after some actions, and the seat that took each, as A or B.
fn played(rule: OpeningRule, actions: &str) -> (OpeningPhase, String) {
    let mut phase = start(rule);
    let mut seats = String::new();
    for word in actions.split_whitespace() {
        seats.push(['A', 'B'][phase.seat_to_act().unwrap().index()]);
        phase.act(word.parse().unwrap()).unwrap();
    }
    (phase, seats)
}

#[test]
fn each_rule_hands_out_its_steps_and_its_colours() {
    const TEN: &str = "a1 a2 a3 a4 a5 a6 a7 a8 a9 a10";
    let offered = format!("h8 h9 j9 g8 offer {TEN} a3 b1");
    for (rule, actions, seats, black, stones) in [
        (Pro, "h8 a1 h11", "ABA", 'A', 3),
        (LongPro, "h8 h9 h12", "ABA", 'A', 3),
        (Swap, "h8 a1 a2 swap", "AAAB", 'B', 3),
        (Swap2, "b2 a1 a2 c3", "AAAB", 'A', 4),
        (Swap2, "b2 a1 a2 add c3 c4 swap", "AAABBBA", 'A', 5),
        (Swap2, "b2 a1 a2 add c3 c4 c5", "AAABBBA", 'B', 6),
        (Rif, "h8 h9 j9 a1 b1 b2 b2 c1", "AAABAABB", 'A', 6),
        (Rif, "h8 h9 j9 swap a1 b1 b2 b1 b2", "AAABABBAA", 'B', 6),
        (
            Yamaguchi,
            "h8 h9 j9 1 swap a1 b1 b1 b2",
            "AAAABABAA",
            'B',
            6,
        ),
        (Soosorv8, "h8 h9 j9 a1 1 b1 b1 b2", "AAABBABB", 'A', 6),
        (Soosorv8, "h8 h9 j9 a1 1 swap b1 b1 b2", "AAABBABAA", 'B', 6),
        (Taraguchi10, "h8 h9 j9 k11 l12 a1", "ABABAB", 'A', 6),
        (
            Taraguchi10,
            "h8 swap h9 swap j9 swap k11 swap l12 swap a1",
            "ABABABABABA",
            'B',
            6,
        ),
        (Taraguchi10, &offered, "ABABAAAAAAAAAAABB", 'A', 6),
    ] {
        let (phase, by) = played(rule, actions);
        let black_seat = ['A', 'B'][phase.colour_of(Colour::Black).index()];
        assert_eq!(
            (&*by, black_seat, phase.board().moves().len(), phase.step()),
            (seats, black, stones, None),
            "{rule}: {actions}"
        );
    }
}

#[test]
fn a_refusal_names_the_rule_and_changes_nothing() {
    for (rule, before, action, cause) in [
        (Pro, "", "h9", "under Pro, move 1 must be in the centre"),
        (Pro, "h8 h9", "j10", "outside the central 5x5 square"),
        (LongPro, "h8 h9", "k8", "outside the central 7x7 square"),
        (Pro, "h8", "swap", "no choice of colours"),
        (Rif, "h8", "h10", "move 2 must be within the central 3x3"),
        (Rif, "h8 h9", "h11", "move 3 must be within the central 5x5"),
        (Rif, "h8 h9 h7 swap", "swap", "no choice of colours"),
        (Rif, "h8 h9 h7 h6", "swap", "no choice of colours"),
        (Rif, "h8 h9 h7 h6", "h6", "h6 is already taken"),
        (Rif, "h8 h9 h7 h6 g7", "g7", "g7 is offered already"),
        (Rif, "h8 h9 h7 h6 g7", "i8", "symmetric, and g7 and i8 are"),
        (Rif, "h8 h9 h7 h6 g7 g9", "g8", "one of the offers"),
        (Yamaguchi, "h8 h9 h7", "h6", "declare from 1 to 55"),
        (Yamaguchi, "h8 h9 h7", "0", "from 1 to 55"),
        (Soosorv8, "h8 h9 h7 h6", "9", "from 1 to 8 fifth moves"),
        (Soosorv8, "h8 h9 h7 h6 2 g7", "swap", "no choice of colours"),
        (Taraguchi10, "h8 h9 h7", "h4", "central 7x7"),
        (Taraguchi10, "h8 h9 h7 h6", "h3", "central 9x9"),
        (Taraguchi10, "h8 h9 h7 h6 swap", "offer", "place move 5"),
        (Taraguchi10, "h8 h9 h7 h6 offer", "swap", "no choice"),
        (Swap, "h8 h9 h7", "add", "play move 4"),
        (Pro, "h8 h9 a1", "a2", "the opening is over"),
    ] {
        let mut phase = played(rule, before).0;
        let duty = phase.duty();
        let error = phase.act(action.parse().unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause), "{before} {action}: {error}");
        assert_eq!(
            (phase.duty(), &*actions_text(phase.history())),
            (duty, before)
        );
    }
}

#[test]
fn a_turn_must_be_whole() {
    let after = |rule, before, cells, declared| {
        let cells = parse_points(cells).unwrap();
        let after = played(rule, before).0.after(&Turn { cells, declared });
        after.map(|_| ()).map_err(|error| error.to_string())
    };
    let refusal = |cause: &str| Err(format!("under Soosorv-8, {cause}"));
    assert_eq!(after(Soosorv8, "h8 h9 j9", "g8", Some(2)), Ok(()));
    assert_eq!(
        after(Soosorv8, "h8 h9 j9", "g8", None),
        refusal("what is due is to declare from 1 to 8 fifth moves")
    );
    assert_eq!(
        after(Soosorv8, "h8 h9 j9 g8 2", "a1", None),
        refusal("what is due is to offer fifth move 2 of 2")
    );
    assert_eq!(
        after(Soosorv8, "h8 h9 j9 g8 2", "a1 a2 a1", None),
        refusal("the turn is only to offer 2 fifth moves")
    );
}

#[test]
fn a_game_s_stones_are_replayed_to_where_they_end() {
    for (rule, stones, duty) in [
        (Yamaguchi, "h8 h9 j9", Some("declare")),
        (Rif, "h8 h9 j9 a1", Some("offer fifth move 1 of 2")),
        (Rif, "h8 h9 j9 a1 a2", Some("place move 6")),
        (Soosorv8, "h8 h9 j9 a1 a2 a3 a4", None),
        (Taraguchi10, "h8 h9 j9 g8 a2 a3", None),
        (Swap2, "a1 a2 a3 a4", Some("place move 5")),
        (Swap2, "a1 a2 a3 a4 a5 a6", None),
    ] {
        let phase = start(rule).replay(&parse_points(stones).unwrap(), None);
        let found = phase.unwrap().duty();
        assert_eq!(found.is_some(), duty.is_some(), "{stones}");
        assert!(found.unwrap_or_default().starts_with(duty.unwrap_or("")));
    }
}

#[test]
fn every_legal_start_has_one_of_the_26_names() {
    let size = Size::STANDARD;
    let mut names = BTreeSet::new();
    for second in size.points() {
        for third in size.points() {
            let stones = [size.centre(), second, third];
            let is_legal = start(Rif).replay(&stones, None).is_ok();
            let name = NamedOpening::of(size, &stones).map(|opening| opening.name);
            assert_eq!(name.is_some(), is_legal, "{stones:?}");
            names.extend(name);
        }
    }
    assert_eq!(names.len(), 26);
}

#[test]
fn a_rule_is_known_by_our_names_and_by_those_of_records() {
    for rule in OpeningRule::ALL {
        assert_eq!(OpeningRule::named_in(rule.name()), Some(rule));
        assert_eq!(OpeningRule::named_in(&rule.to_string()), Some(rule));
    }
    assert_eq!(OpeningRule::named_in("Soosyrv-5"), Some(Soosorv8));
    assert_eq!(OpeningRule::named_in("Gomoku - Swap2"), Some(Swap2));
    assert_eq!(OpeningRule::named_in("professional"), None);
}
