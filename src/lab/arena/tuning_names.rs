//! Tuning files before version 3 know some of the search's numbers by other names.

use serde_json::Value;

/// The stored name, and today's.
const RENAMED: [(&str, &str); 19] = [
    ("block_refund", "block_extension"),
    ("defence_refund", "defence_extension"),
    ("unknown_reduction", "iir_reduction"),
    ("late_reduction", "lmr_log"),
    ("gap_reduction", "lmr_gap"),
    ("gap_relief", "lmr_gap_decay"),
    ("behind_reduction", "lmr_below_alpha"),
    ("base_reduction", "lmr_base"),
    ("cut_reduction", "lmr_cut_node"),
    ("pv_relief", "lmr_less_pv"),
    ("three_relief", "lmr_less_three"),
    ("four_relief", "lmr_less_four"),
    ("defence_relief", "lmr_less_defence"),
    ("known_relief", "lmr_less_hash_move"),
    ("count_base", "lmp_base"),
    ("count_per_ply", "lmp_per_ply"),
    ("count_doubt", "lmp_deficit"),
    ("doubt_behind", "deficit_eval"),
    ("doubt_shortfall", "deficit_best"),
];

/// Renames them wherever a file has them: in its values, its `--params` and its `info.` keys.
pub fn migrate(file: &mut Value) {
    for (old, new) in RENAMED {
        for (place, prefix) in [("/values", ""), ("/settings/engine/info", "search.")] {
            if let Some(Value::Object(map)) = file.pointer_mut(place)
                && let Some(value) = map.remove(&format!("{prefix}{old}"))
            {
                map.insert(format!("{prefix}{new}"), value);
            }
        }
        if let Some(Value::Array(names)) = file.pointer_mut("/settings/params") {
            names
                .iter_mut()
                .filter(|name| *name == old)
                .for_each(|name| *name = new.into());
        }
    }
}
