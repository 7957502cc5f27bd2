use proptest::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::rules::{
    Rule, Size,
    opening::{NamedOpening, Turn},
};

fn start(rule: OpeningRule) -> OpeningPhase {
    OpeningPhase::new(rule, Size::STANDARD, Rule::Renju).unwrap()
}

/// What the engine does after some actions.
fn turn(rule: OpeningRule, actions: &str) -> Vec<Action> {
    let mut phase = start(rule);
    for word in actions.split_whitespace() {
        phase.act(word.parse().unwrap()).unwrap();
    }
    let limits = Limits::default().with_nodes(10_000);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let turn = Engine::default().take_turn(&phase, &limits, &mut rng);
    turn.unwrap()
}

proptest! {
    #![proptest_config(crate::testing::cases(48))]

    #[test]
    fn the_engine_finishes_any_turn_of_any_opening(seed: u64, rule in 0..8usize, nodes in 1..1500u64) {
        let mut phase = start(OpeningRule::ALL[rule]);
        let mut engine = Engine::default();
        let limits = Limits::default().with_nodes(nodes);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut last_seat = None;
        while let Some(action) = random::any_action(&phase, &mut rng) {
            let actions = engine.take_turn(&phase, &limits, &mut rng).unwrap();
            // A turn that the engine has from its start must also survive the protocol's form.
            if phase.seat_to_act() != last_seat {
                let after = phase.after(&Turn::from(&actions[..])).unwrap();
                prop_assert!(after.history().ends_with(&actions));
            }
            last_seat = phase.seat_to_act();
            phase.act(action).unwrap();
        }
        prop_assert!(phase.step().is_none());
    }
}

#[test]
fn once_adding_is_chosen_in_swap2_two_stones_follow_whichever_side_is_ahead() {
    for stones in ["h8 a1 h9", "a1 h8 o15"] {
        let actions = turn(OpeningRule::Swap2, &format!("{stones} add"));
        assert!(matches!(actions[..], [Action::Cell(_), Action::Cell(_)]));
    }
}

#[test]
fn every_opening_is_prepared_with_legal_offers_in_order() {
    for opening in NamedOpening::all() {
        let fourths = Fourth::after(&opening.stones);
        assert!(!fourths.is_empty(), "{}", opening.name);
        for fourth in fourths {
            assert!(fourth.fifths.is_sorted_by_key(|fifth| -fifth.score));
            let offers = Turn {
                cells: fourth.fifths.iter().map(|fifth| fifth.point).collect(),
                declared: None,
            };
            let phase = start(OpeningRule::Taraguchi10).replay(&fourth.stones, None);
            assert!(phase.unwrap().after(&offers).is_ok(), "{fourth}");
        }
    }
}

#[test]
fn the_engine_takes_what_a_careless_opponent_leaves() {
    use OpeningRule::*;
    // Kagetsu is a known win for black, and white's stone in the corner is as good as none.
    assert_eq!(turn(Yamaguchi, "h8 h9 i9 1"), [Action::Swap]);
    assert_ne!(turn(Yamaguchi, "h8 h9 i9 40"), [Action::Swap]);
    assert_eq!(turn(Soosorv8, "h8 h9 i9 a1 3").len(), 3);
    assert_eq!(turn(Taraguchi10, "h8 h9 i9 e5").len(), 11);
    assert_eq!(turn(Taraguchi10, "h8 h9 i9 e5 i8"), [Action::Swap]);
    assert_eq!(turn(Rif, "h8 h9 i9 i8 g7 a1")[0].to_string(), "a1");
}

#[test]
fn the_worst_offer_is_kept_even_with_no_time() {
    let mut phase = start(OpeningRule::Rif);
    for word in "h8 h9 h7 h6 g7 a1".split(' ') {
        phase.act(word.parse().unwrap()).unwrap();
    }
    let limits = Limits::default().with_time(std::time::Duration::from_millis(1));
    let turn = Engine::default().take_turn(&phase, &limits, &mut ChaCha8Rng::seed_from_u64(1));
    assert_eq!(turn.unwrap()[0].to_string(), "a1");
}
