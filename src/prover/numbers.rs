//! Proof and disproof numbers: guesses at how much work each would still take.

use crate::{patterns::Cell, prover::params::*, support::table::Entry};

/// How far a position is from being proved a win for the attacker, and from being disproved.
///
/// ```text
/// bit 55     46 45             23 22              0
///    [ plies   |    disproof     |      proof      ]
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    pub proof: u32,
    pub disproof: u32,
    /// Once it is proved, the plies to the five.
    pub plies: u32,
}

pub const INFINITY: u32 = (1 << 23) - 1;

impl ProofNumbers {
    pub const DISPROVED: Self = Self {
        proof: INFINITY,
        disproof: 0,
        plies: 0,
    };

    pub fn proved(plies: u32) -> Self {
        Self {
            proof: 0,
            disproof: INFINITY,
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

impl Entry for ProofNumbers {
    fn pack(self) -> u64 {
        u64::from(self.proof) | u64::from(self.disproof) << 23 | u64::from(self.plies) << 46
    }

    fn unpack(bits: u64) -> Self {
        Self {
            proof: bits as u32 & INFINITY,
            disproof: (bits >> 23) as u32 & INFINITY,
            plies: (bits >> 46) as u32 & 1023,
        }
    }

    fn priority(self) -> i32 {
        match (self.proof, self.disproof) {
            (0, _) => PROVED_PRIORITY + self.plies as i32,
            (_, 0) => DISPROVED_PRIORITY,
            (proof, disproof) => (proof + disproof).min(MOST_OPEN_PRIORITY) as i32,
        }
    }

    fn outlasts(self, newer: Self) -> bool {
        self.win()
            .is_some_and(|plies| newer.win().is_none_or(|newer| newer > plies))
    }
}

/// A move, and the numbers of the position after it.
#[derive(Clone, Copy)]
pub struct Child {
    pub cell: Cell,
    pub numbers: ProofNumbers,
}

/// A node's numbers, and where to go on from it.
pub struct Selection {
    pub numbers: ProofNumbers,
    /// The place of the child to try next.
    pub best: usize,
    /// The mover's number for the second best child.
    pub runner_up: u32,
}

/// Works out a node's numbers from its children's.
pub fn combine(children: &[Child], attacking: bool) -> Selection {
    let mut best = 0;
    let mut own = INFINITY;
    let mut second = INFINITY;
    let mut largest = 0;
    let mut open = 0;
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
    // Weak proof numbers: the largest plus one for each other child, rather than the sum, which
    // would count the many transpositions again and again.
    let other = if own == 0 {
        INFINITY
    } else {
        (largest + open.saturating_sub(1)).min(INFINITY - 1)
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
        ProofNumbers::proved(if attacking { plies.min() } else { plies.max() }.unwrap_or(0))
    } else if disproof == 0 {
        ProofNumbers::DISPROVED
    } else {
        ProofNumbers {
            proof,
            disproof,
            plies: 0,
        }
    };
    Selection {
        numbers,
        best,
        runner_up: second,
    }
}

/// The "1 + epsilon" trick: staying with a child a little past the runner-up saves switching back and
/// forth.
pub fn threshold(runner_up: u32) -> u32 {
    (runner_up + runner_up / EPSILON_DIVISOR + 1).min(INFINITY)
}
