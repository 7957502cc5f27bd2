//! What a line from an engine means.

use crate::{eval::Score, search::score};

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Ok,
    /// A move or several. SWAP is none.
    Points(Vec<(i64, i64)>),
    /// Stones of an opening, and a number of fifth moves.
    Declaration(Vec<(i64, i64)>, usize),
    /// A move that the engine has not made, and will make when it is told to PLAY it.
    Suggestion(i64, i64),
    /// ERROR or UNKNOWN.
    Refusal,
    /// Our own engine's word that it plays with other weights than it was given.
    WeightsRefused,
    Message(Opinion),
    /// A blank line, or one that is meant to be skipped.
    Aside,
    Unreadable,
}

/// What an engine has said of its search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Opinion {
    /// For the engine, in its own units, but with forced wins and losses as we count them.
    pub score: Option<Score>,
    pub depth: Option<u32>,
}

impl Opinion {
    pub fn update(&mut self, later: Self) {
        self.score = later.score.or(self.score);
        self.depth = later.depth.or(self.depth);
    }
}

impl Reply {
    pub fn of(line: &str) -> Self {
        let line = line.trim().to_ascii_lowercase();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        match (word.trim_end_matches(':'), rest) {
            ("ok", "") => Self::Ok,
            ("swap", "") => Self::Points(Vec::new()),
            ("error" | "unknown", _) => Self::Refusal,
            ("message", _) if rest.starts_with("weights refused") => Self::WeightsRefused,
            ("message", _) => Self::Message(opinion(rest)),
            ("" | "debug" | "info", _) => Self::Aside,
            ("suggest", _) => match points(rest).as_deref() {
                Some(&[(x, y)]) => Self::Suggestion(x, y),
                _ => Self::Unreadable,
            },
            _ => (points(&line).map(Self::Points))
                .or_else(|| Self::declaration(&line))
                .unwrap_or(Self::Unreadable),
        }
    }

    fn declaration(line: &str) -> Option<Self> {
        let (stones, number) = line.rsplit_once(char::is_whitespace)?;
        Some(Self::Declaration(points(stones)?, number.parse().ok()?))
    }
}

fn points(text: &str) -> Option<Vec<(i64, i64)>> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let point = |word: &str| {
        let (x, y) = word.split_once(',')?;
        Some((x.parse().ok()?, y.parse().ok()?))
    };
    tight.split_whitespace().map(point).collect()
}

/// Messages have no fixed form, so a value is known by the word before it.
fn opinion(message: &str) -> Opinion {
    let words: Vec<&str> = message
        .split(|c: char| c.is_whitespace() || "|:=,".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let after = |keys: &[&str]| {
        let pair = words.windows(2).find(|pair| keys.contains(&pair[0]))?;
        Some(pair[1])
    };
    // These are about the opponent's turn, or about a move that is not the best.
    if message.contains("ponder") || after(&["multipv"]).is_some_and(|line| line != "1") {
        return Opinion::default();
    }
    Opinion {
        score: after(&["score", "eval", "ev"]).and_then(score),
        // The depth of the longest line may follow, as in 12-25.
        depth: after(&["depth"]).and_then(|word| word.split(['-', '/']).next()?.parse().ok()),
    }
}

fn score(word: &str) -> Option<Score> {
    let (sign, plies) = match word.split_once('m') {
        Some(("+" | "", plies)) => (1, plies),
        Some(("-", plies)) => (-1, plies),
        _ => return word.parse().ok(),
    };
    // Rapfi's star is a win of unknown length.
    let plies: u16 = match plies {
        "*" => u16::MAX,
        _ => plies.parse().ok()?,
    };
    Some(sign * score::win_in(plies.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_and_depths_are_read_from_our_messages_and_from_rapfi_s() {
        for (message, score, depth) in [
            (
                "depth 9 score +35 nodes 900 time 3 speed 300000 line h8i9",
                Some(35),
                Some(9),
            ),
            ("depth 1 score -M6 nodes 9", Some(-29_994), Some(1)),
            (
                "Speed 512K | Depth 13-24 | Eval -212 | Node 51K | Time 100ms",
                Some(-212),
                Some(13),
            ),
            (
                "Depth 4-9 | Eval +M7 | Time 1ms | H8 I9",
                Some(29_993),
                Some(4),
            ),
            ("depth 7-12 multipv 1 ev 40 n 9K", Some(40), Some(7)),
            ("depth 7-12 multipv 2 ev 10 n 9K", None, None),
            ("[Pondering] Depth 4-9 | Eval 5", None, None),
            ("Depth 2-2 | Eval VAL_NONE", None, Some(2)),
            ("OptiTime 40ms | MaxTime 70ms", None, None),
        ] {
            assert_eq!(
                Reply::of(&format!("MESSAGE {message}")),
                Reply::Message(Opinion { score, depth }),
                "{message}"
            );
        }
    }
}
