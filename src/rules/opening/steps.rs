//! The opening rules, each as a list of steps.
//!
//! A step belongs to whoever holds a colour at that moment. Where it allows a swap, its player may
//! exchange colours instead, and the step then falls to the other player, who may not swap back.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::rules::{
    Colour::{self, Black, White},
    Point, Size,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum OpeningRule {
    Swap,
    Swap2,
    Pro,
    LongPro,
    Rif,
    Yamaguchi,
    Soosorv8,
    Taraguchi10,
}

/// Where a stone may go, in king's moves from the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Anywhere,
    Within(u8),
    Outside(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Place the next stone, of whichever colour that is.
    Place(Zone),
    /// Say how many fifth moves black will offer.
    Declare,
    /// Name that many fifth moves, no two of them symmetric.
    Offer,
    /// Choose the offer that stays on the board.
    Keep,
    /// Make the game's first ordinary move. A swap in its place also ends the opening.
    PlayOn,
}

/// A second road that a step opens, to a player who has not been handed the step by a swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detour {
    /// Swap2: add two stones, and hand the choice of colours back.
    AddTwo,
    /// Taraguchi-10: offer ten fifth moves, after which nobody may swap.
    OfferTen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub by: Colour,
    pub task: Task,
    pub may_swap: bool,
    pub detour: Option<Detour>,
}

impl Stage {
    const fn new(by: Colour, task: Task) -> Self {
        Self {
            by,
            task,
            may_swap: false,
            detour: None,
        }
    }

    const fn place(by: Colour, zone: Zone) -> Self {
        Self::new(by, Task::Place(zone))
    }

    const fn or_swap(self) -> Self {
        Self {
            may_swap: true,
            ..self
        }
    }

    const fn or(self, detour: Detour) -> Self {
        Self {
            detour: Some(detour),
            ..self
        }
    }
}

const FIRST: Stage = Stage::place(Black, Zone::Within(0));
const SECOND: Stage = Stage::place(Black, Zone::Within(1));
const THIRD: Stage = Stage::place(Black, Zone::Within(2));
const BLACK_PLACES: Stage = Stage::place(Black, Zone::Anywhere);
const WHITE_PLACES: Stage = Stage::place(White, Zone::Anywhere);
const WHITE_CHOOSES: Stage = Stage::new(White, Task::PlayOn).or_swap();
const OFFER: Stage = Stage::new(Black, Task::Offer);
const KEEP: Stage = Stage::new(White, Task::Keep);

const SWAP: &[Stage] = &[BLACK_PLACES, BLACK_PLACES, BLACK_PLACES, WHITE_CHOOSES];
const SWAP2: &[Stage] = &[
    BLACK_PLACES,
    BLACK_PLACES,
    BLACK_PLACES,
    WHITE_CHOOSES.or(Detour::AddTwo),
];
const PRO: &[Stage] = &[FIRST, WHITE_PLACES, Stage::place(Black, Zone::Outside(2))];
const LONG_PRO: &[Stage] = &[FIRST, WHITE_PLACES, Stage::place(Black, Zone::Outside(3))];
const RIF: &[Stage] = &[
    FIRST,
    SECOND,
    THIRD,
    WHITE_PLACES.or_swap(),
    OFFER,
    KEEP,
    WHITE_PLACES,
];
const YAMAGUCHI: &[Stage] = &[
    FIRST,
    SECOND,
    THIRD,
    Stage::new(Black, Task::Declare),
    WHITE_PLACES.or_swap(),
    OFFER,
    KEEP,
    WHITE_PLACES,
];
const SOOSORV: &[Stage] = &[
    FIRST,
    SECOND,
    THIRD,
    WHITE_PLACES.or_swap(),
    Stage::new(White, Task::Declare),
    OFFER.or_swap(),
    KEEP,
    WHITE_PLACES,
];
const TARAGUCHI: &[Stage] = &[
    FIRST,
    Stage::place(White, Zone::Within(1)).or_swap(),
    THIRD.or_swap(),
    Stage::place(White, Zone::Within(3)).or_swap(),
    Stage::place(Black, Zone::Within(4))
        .or_swap()
        .or(Detour::OfferTen),
    WHITE_PLACES.or_swap(),
];

impl Detour {
    pub(super) fn steps(self) -> &'static [Stage] {
        match self {
            Self::AddTwo => &[BLACK_PLACES, BLACK_PLACES, WHITE_CHOOSES],
            Self::OfferTen => &[OFFER, KEEP, WHITE_PLACES],
        }
    }
}

impl OpeningRule {
    pub const ALL: [Self; 8] = [
        Self::Swap,
        Self::Swap2,
        Self::Pro,
        Self::LongPro,
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosorv8,
        Self::Taraguchi10,
    ];

    pub(super) fn steps(self) -> &'static [Stage] {
        match self {
            Self::Swap => SWAP,
            Self::Swap2 => SWAP2,
            Self::Pro => PRO,
            Self::LongPro => LONG_PRO,
            Self::Rif => RIF,
            Self::Yamaguchi => YAMAGUCHI,
            Self::Soosorv8 => SOOSORV,
            Self::Taraguchi10 => TARAGUCHI,
        }
    }

    /// The number of fifth moves, or the most that may be declared.
    pub fn offers(self) -> usize {
        match self {
            Self::Swap | Self::Swap2 | Self::Pro | Self::LongPro => 0,
            Self::Rif => 2,
            // The rule has no limit. Four stones have at most four symmetries, so this many of the
            // 221 other cells are always distinct.
            Self::Yamaguchi => 55,
            Self::Soosorv8 => 8,
            Self::Taraguchi10 => 10,
        }
    }

    pub fn is_for_renju(self) -> bool {
        self.offers() > 0
    }

    /// How many stones may have been placed, or chosen, for another reason than to win with their
    /// colour.
    pub fn arranged_stones(self) -> usize {
        match self {
            Self::Swap | Self::Pro | Self::LongPro => 3,
            _ => 5,
        }
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Swap => "swap",
            Self::Swap2 => "swap2",
            Self::Pro => "pro",
            Self::LongPro => "long-pro",
            Self::Rif => "rif",
            Self::Yamaguchi => "yamaguchi",
            Self::Soosorv8 => "soosorv8",
            Self::Taraguchi10 => "taraguchi10",
        }
    }

    /// The rule, or its nearest relative, that a record's own words name, as in `Soosyrv-5` or
    /// `Gomoku - Swap2`.
    pub fn named_in(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace("long ", "long");
        let words = text.replace("long-", "long");
        let mut words = words.split(|c: char| !c.is_alphanumeric());
        words.find_map(|word| match word.trim_end_matches(char::is_numeric) {
            _ if word == "swap2" => Some(Self::Swap2),
            "swap" => Some(Self::Swap),
            "pro" => Some(Self::Pro),
            "longpro" => Some(Self::LongPro),
            "rif" => Some(Self::Rif),
            "yamaguchi" => Some(Self::Yamaguchi),
            "soosorv" | "soosyrv" | "soosõrv" => Some(Self::Soosorv8),
            "taraguchi" => Some(Self::Taraguchi10),
            _ => None,
        })
    }
}

/// In ASCII, since it goes into the protocol's lines.
impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Swap => "Swap",
            Self::Swap2 => "Swap2",
            Self::Pro => "Pro",
            Self::LongPro => "Long Pro",
            Self::Rif => "RIF",
            Self::Yamaguchi => "Yamaguchi",
            Self::Soosorv8 => "Soosorv-8",
            Self::Taraguchi10 => "Taraguchi-10",
        })
    }
}

impl Zone {
    pub fn contains(self, size: Size, point: Point) -> bool {
        let distance = point.distance(size.centre());
        match self {
            Self::Anywhere => true,
            Self::Within(reach) => distance <= reach,
            Self::Outside(reach) => distance > reach,
        }
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let square = |reach| format!("the central {0}x{0} square", 2 * reach + 1);
        match *self {
            Self::Anywhere => write!(f, "anywhere"),
            Self::Within(0) => write!(f, "in the centre"),
            Self::Within(reach) => write!(f, "within {}", square(reach)),
            Self::Outside(reach) => write!(f, "outside {}", square(reach)),
        }
    }
}
