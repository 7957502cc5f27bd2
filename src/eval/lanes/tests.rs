use proptest::prelude::*;

use super::*;

/// Any numbers, with the extremes far more often than chance would give them.
fn vectors() -> impl Strategy<Value = Vector> {
    prop::array::uniform16(prop_oneof![any::<i16>(), Just(i16::MIN), Just(i16::MAX)])
}

fn results(
    lanes: impl Lanes,
    a: Vector,
    b: Vector,
    sums: WideSums,
) -> ([Vector; 7], WideSums, i32) {
    let products = lanes.multiply_add(sums, a, b);
    let vectors = [
        lanes.add(a, b),
        lanes.add_saturating(a, b),
        lanes.subtract(a, b),
        lanes.clip(a, 4096),
        lanes.multiply_high(lanes.relu(a), lanes.relu(b)),
        lanes.repeat_pair([a[0], b[0]]),
        lanes.narrow::<12>(sums.map(|sum| sum >> 3), products),
    ];
    (vectors, products, lanes.total(sums))
}

fn double_results(lanes: impl Lanes, a: Double, b: Double) -> [Double; 6] {
    let square = std::array::from_fn(|pair| [a[pair % 2], b[0], b[pair / 8], a[1]]);
    let positive = |double| lanes.clip_double(double, i16::MAX);
    [
        lanes.add_double(a, b),
        lanes.add_double_saturating(a, b),
        lanes.subtract_double(a, b),
        lanes.clip_double(a, 4096),
        lanes.multiply_double_high(positive(a), positive(b)),
        lanes.transform::<12, 2>(&[square; 2], &[a, b]),
    ]
}

proptest! {
    #![proptest_config(crate::testing::cases(300))]

    #[test]
    fn simd_lanes_equal_the_portable_ones(a in vectors(), b in vectors(), sums: WideSums) {
        for instructions in Instructions::all() {
            let found = with_lanes!(instructions, lanes => results(lanes, a, b, sums));
            prop_assert_eq!(found, results(Portable, a, b, sums));
        }
    }

    #[test]
    fn doubles_equal_the_portable_ones(a in [vectors(), vectors()], b in [vectors(), vectors()]) {
        for instructions in Instructions::all() {
            let found = with_lanes!(instructions, lanes => double_results(lanes, a, b));
            prop_assert_eq!(found, double_results(Portable, a, b));
        }
    }
}
