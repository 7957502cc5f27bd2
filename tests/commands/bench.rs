//! `bench`.

use crate::common::{result, samples};

#[test]
fn the_bench_signature_repeats() {
    let nodes = |depth| {
        result(samples(), &format!("bench --depth {depth}"))["nodes"]
            .as_u64()
            .unwrap()
    };
    assert!(nodes(6) == nodes(6) && nodes(6) > nodes(5));
}
