//! Proof and disproof numbers: guesses at how much work each would still take.

use crate::{patterns::Cell, search::table::Entry};

/// How far a position is from being proved a win for the attacker, and from being disproved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
    /// Once it is proved, the plies to the five.
    pub plies: u32,
}

pub const ENDLESS: u32 = (1 << 23) - 1;

impl Numbers {
    pub const DISPROVED: Self = Self {
        proof: ENDLESS,
        disproof: 0,
        plies: 0,
    };

    pub fn proved(plies: u32) -> Self {
        Self {
            proof: 0,
            disproof: ENDLESS,
            plies: plies.min(1023),
        }
    }

    pub fn open(proof: u32, disproof: u32) -> Self {
        Self {
            proof,
            disproof,
            plies: 0,
        }
    }

    /// The plies to the five, if the attacker is proved to win.
    pub fn win(self) -> Option<i32> {
        (self.proof == 0).then_some(self.plies as i32)
    }

    pub fn is_settled(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }

    /// The mover's number and the opponent's. The mover needs one child, the opponent all.
    pub fn for_mover(self, attacking: bool) -> (u32, u32) {
        if attacking {
            (self.proof, self.disproof)
        } else {
            (self.disproof, self.proof)
        }
    }
}

impl Entry for Numbers {
    fn pack(self) -> u64 {
        u64::from(self.proof) | u64::from(self.disproof) << 23 | u64::from(self.plies) << 46
    }

    fn unpack(bits: u64) -> Self {
        Self {
            proof: bits as u32 & ENDLESS,
            disproof: (bits >> 23) as u32 & ENDLESS,
            plies: (bits >> 46) as u32 & 1023,
        }
    }

    /// Proofs are kept longest, since the game may be following one.
    fn worth(self) -> i32 {
        match (self.proof, self.disproof) {
            (0, _) => 1024 + self.plies as i32,
            (_, 0) => 4,
            (proof, disproof) => (proof + disproof).min(512) as i32,
        }
    }
}

/// A move, and the numbers of the position after it.
#[derive(Clone, Copy)]
pub struct Child {
    pub cell: Cell,
    pub numbers: Numbers,
}

/// A node's numbers from its children's, with the child to try next and the mover's number for the runner-up.
pub fn combine(children: &[Child], attacking: bool) -> (Numbers, usize, u32) {
    let (mut best, mut own, mut second, mut largest, mut open) = (0, ENDLESS, ENDLESS, 0, 0);
    for (i, child) in children.iter().enumerate() {
        let (child_own, child_other) = child.numbers.for_mover(attacking);
        if child_own < own {
            (best, second, own) = (i, own, child_own);
        } else {
            second = second.min(child_own);
        }
        largest = largest.max(child_other);
        open += u32::from(child_other > 0);
    }
    // The largest plus one for each other child, rather than the sum, which would count the
    // many transpositions again and again.
    let other = if own == 0 {
        ENDLESS
    } else {
        (largest + open.saturating_sub(1)).min(ENDLESS - 1)
    };
    let (proof, disproof) = if attacking {
        (own, other)
    } else {
        (other, own)
    };
    let numbers = if proof == 0 {
        let plies = children
            .iter()
            .filter(|child| child.numbers.proof == 0)
            .map(|child| child.numbers.plies + 1);
        Numbers::proved(if attacking { plies.min() } else { plies.max() }.unwrap_or(0))
    } else if disproof == 0 {
        Numbers::DISPROVED
    } else {
        Numbers {
            proof,
            disproof,
            plies: 0,
        }
    };
    (numbers, best, second)
}

/// Staying with a child a little past its rival saves switching back and forth.
pub fn patience(rival: u32) -> u32 {
    (rival + rival / 4 + 1).min(ENDLESS)
}
