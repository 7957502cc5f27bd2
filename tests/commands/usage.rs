//! What every command does with bad input.

use crate::common::{assert_refused, samples};

#[test]
fn bad_input_gets_one_line_with_its_cause() {
    for (args, cause) in [
        ("analyze --moves h8h8", "move 2: h8 is already taken"),
        ("analyze --moves h8q1", "q1 is off the 15x15 board"),
        ("analyze --moves 'h8 9i'", "'9' is not a cell"),
        ("analyze --black a1b1c1d1e1", "black has five"),
        ("analyze --size 101", "from 5 to 100"),
        ("analyze --rule pente", "the rules are"),
        ("analyze --evaluator magic", "the evaluators are"),
        (
            "analyze --weights nowhere.bin",
            "cannot load the weights in nowhere.bin",
        ),
        ("bench --threads 0", "from 1 to 256"),
        ("train . --out w.bin", "no games to train on"),
        ("fly", "unrecognized subcommand"),
    ] {
        assert_refused(samples(), args, cause);
    }
}
