//! An error as a player is told it.

use crate::proof::ProofError;

/// For a request that does not parse. It can only come of what the browser has stored, and a
/// parser's own words would mean nothing to a player.
pub const UNREADABLE: &str = "it is damaged, or was made by a later version";

pub fn in_words(error: &anyhow::Error) -> String {
    let is_a_parser_s = |cause: &(dyn std::error::Error + 'static)| {
        cause.is::<serde_json::Error>()
            || matches!(cause.downcast_ref(), Some(ProofError::Malformed(_)))
    };
    let causes = error.chain().map(|cause| {
        if is_a_parser_s(cause) {
            UNREADABLE.into()
        } else {
            cause.to_string()
        }
    });
    causes.collect::<Vec<String>>().join(": ")
}
