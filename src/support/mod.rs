//! What has nothing to do with any game: files, text, stopping, the shared hash table, long jobs
//! and match statistics.

pub mod control;
pub mod few;
#[cfg(not(target_family = "wasm"))]
pub mod files;
pub mod jobs;
pub mod log;
#[cfg(feature = "book")]
pub mod overwrite;
#[cfg(feature = "cli")]
pub mod parse;
#[cfg(feature = "cli")]
pub mod stats;
pub mod stop;
pub mod table;
#[cfg(feature = "records")]
pub mod text;
pub mod version;

/// Text from outside, made short and plain enough to send back.
pub fn quoted(text: &str) -> String {
    let plain: String = text
        .chars()
        .take(40)
        .map(|c| {
            if c.is_ascii_graphic() || c == ' ' {
                c
            } else {
                '?'
            }
        })
        .collect();
    format!("'{plain}'")
}
