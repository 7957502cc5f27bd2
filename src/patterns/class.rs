//! Line classes, derived from the rule rather than listed.
//!
//! A four is one stone from a five, an open three is one stone from an open four, and so on down.
//! Broken shapes, overlines and caro's shut fives all follow from [`Rule::wins`].

use crate::rules::{Colour, Rule};

/// What a stone makes along one line, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Zeroable)]
#[repr(u8)]
pub enum Class {
    /// No five can ever pass through the cell.
    Dead = 0,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    /// One or two moves make an open three.
    OpenTwo,
    /// Three moves do.
    WideTwo,
    /// Four or more do.
    FreeTwo,
    /// One or two moves make a four.
    ClosedThree,
    /// Three or more do.
    WideClosedThree,
    /// One move makes an open four: `.X.XX.`
    OpenThree,
    /// Several do: `..XXX..`
    FreeThree,
    /// Threatens five, and one stone can stop it.
    Four,
    /// Threatens five, and no stone can stop it.
    OpenFour,
    /// Two fours on one line, `X.XXX.X`, where that is a foul. Elsewhere it is an open four.
    SplitFours,
    /// Six or more, where that is a foul.
    Overline,
    Five,
}

impl Class {
    pub const COUNT: usize = 16;

    /// A power of five for each kind of line that counts towards a threat. So the sum over a
    /// cell's four lines says how many it has of each kind.
    #[inline(always)]
    pub(super) const fn threat_term(self) -> usize {
        const TERMS: [u16; Class::COUNT] = {
            let mut terms = [0; Class::COUNT];
            terms[Class::OpenThree as usize] = 1;
            terms[Class::FreeThree as usize] = 1;
            terms[Class::Four as usize] = 5;
            terms[Class::OpenFour as usize] = 25;
            terms[Class::SplitFours as usize] = 125;
            terms[Class::Overline as usize] = 125;
            terms[Class::Five as usize] = 625;
            terms
        };
        TERMS[self as usize] as usize
    }

    /// The class in the low four bits.
    pub fn from_bits(bits: usize) -> Self {
        use Class::*;
        const ALL: [Class; Class::COUNT] = [
            Dead,
            ClosedOne,
            OpenOne,
            ClosedTwo,
            OpenTwo,
            WideTwo,
            FreeTwo,
            ClosedThree,
            WideClosedThree,
            OpenThree,
            FreeThree,
            Four,
            OpenFour,
            SplitFours,
            Overline,
            Five,
        ];
        ALL[bits % Self::COUNT]
    }

    pub fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::FreeThree)
    }
}

/// One side of a line as its owner sees it, out to the first thing that is not the owner's.
///
/// Bit `i` says that the cell `i + 1` away holds an own stone. A marker bit stands above the last
/// usable cell, and `ENEMY` tells an opponent's stone there from a wall.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arm(u8);

impl Arm {
    const COUNT: usize = 128;
    const ENEMY: u8 = 64;

    pub fn new(stones: u8, room: u32, enemy: bool) -> Self {
        Self(stones & ((1 << room) - 1) | 1 << room | if enemy { Self::ENEMY } else { 0 })
    }

    fn room(self) -> u32 {
        (self.0 & !Self::ENEMY).ilog2()
    }

    /// The own stones that touch the centre without a gap.
    fn run(self) -> u32 {
        self.0.trailing_ones().min(self.room())
    }

    fn is_shut(self) -> bool {
        self.0 & Self::ENEMY != 0 && self.run() == self.room()
    }

    /// Its empty cells, 0 being the nearest.
    pub fn gaps(self) -> impl Iterator<Item = u32> {
        (0..self.room()).filter(move |gap| self.0 >> gap & 1 == 0)
    }

    pub fn with_own(self, gap: u32) -> Self {
        Self(self.0 | 1 << gap)
    }

    pub fn with_enemy(self, gap: u32) -> Self {
        Self::new(self.0, gap, true)
    }

    /// With only what matters under `rule`. Outside caro an opponent's stone is as good as a wall.
    pub fn under(self, rule: Rule) -> Self {
        if rule.is_caro() {
            self
        } else {
            Self(self.0 & !Self::ENEMY)
        }
    }

    /// With own stones on its first `cells`, if it has room for them.
    pub fn filled(self, cells: u32) -> Option<Self> {
        (cells <= self.room()).then_some(Self(self.0 | ((1 << cells) - 1)))
    }

    /// Whether a stone between the two `arms` wins.
    pub fn make_five(arms: [Self; 2], rule: Rule, colour: Colour) -> bool {
        rule.wins(colour, length(arms), arms[0].is_shut() && arms[1].is_shut())
    }
}

/// Classifies the lines of one colour under one rule, remembering its answers.
pub struct Classifier {
    rule: Rule,
    colour: Colour,
    known: Vec<Option<Class>>,
}

impl Classifier {
    pub fn new(rule: Rule, colour: Colour) -> Self {
        Self {
            rule,
            colour,
            known: vec![None; Arm::COUNT * Arm::COUNT],
        }
    }

    /// The class of a stone played between the two arms.
    pub fn class(&mut self, arms: [Arm; 2]) -> Class {
        let key = usize::from(arms[0].0) * Arm::COUNT + usize::from(arms[1].0);
        if let Some(class) = self.known[key] {
            return class;
        }
        let class = self.derive(arms);
        self.known[key] = Some(class);
        class
    }

    fn derive(&mut self, arms: [Arm; 2]) -> Class {
        use Class::*;
        if self.is_five(arms) {
            return Five;
        }
        let fouls = self.rule.has_fouls(self.colour);
        if fouls && length(arms) > 5 {
            return Overline;
        }
        let mut ways = [0; Class::COUNT];
        for next in own_moves(arms) {
            ways[self.class(next) as usize] += 1;
        }
        let ways_to = |classes: &[Class]| {
            classes
                .iter()
                .map(|&class| ways[class as usize])
                .sum::<u32>()
        };
        let graded = |classes: &[Class], grades: &[Class]| {
            (ways_to(classes) as usize)
                .checked_sub(1)
                .map(|more| grades[more.min(grades.len() - 1)])
        };
        if ways_to(&[Five]) > 0 {
            let stoppable =
                enemy_moves(arms).any(|blocked| !own_moves(blocked).any(|next| self.is_five(next)));
            return match stoppable {
                true => Four,
                false if fouls && length(arms) != 4 => SplitFours,
                false => OpenFour,
            };
        }
        graded(&[OpenFour], &[OpenThree, FreeThree])
            .or(graded(
                &[Four],
                &[ClosedThree, ClosedThree, WideClosedThree],
            ))
            .or(graded(
                &[OpenThree, FreeThree],
                &[OpenTwo, OpenTwo, WideTwo, FreeTwo],
            ))
            .or(graded(&[ClosedThree, WideClosedThree], &[ClosedTwo]))
            .or(graded(&[OpenTwo, WideTwo, FreeTwo], &[OpenOne]))
            .or(graded(&[ClosedTwo], &[ClosedOne]))
            .unwrap_or(Dead)
    }

    fn is_five(&self, arms: [Arm; 2]) -> bool {
        Arm::make_five(arms, self.rule, self.colour)
    }
}

fn length(arms: [Arm; 2]) -> usize {
    (arms[0].run() + 1 + arms[1].run()) as usize
}

fn own_moves(arms: [Arm; 2]) -> impl Iterator<Item = [Arm; 2]> {
    moves(arms, Arm::with_own)
}

fn enemy_moves(arms: [Arm; 2]) -> impl Iterator<Item = [Arm; 2]> {
    moves(arms, Arm::with_enemy)
}

fn moves([left, right]: [Arm; 2], play: fn(Arm, u32) -> Arm) -> impl Iterator<Item = [Arm; 2]> {
    let on_left = left.gaps().map(move |gap| [play(left, gap), right]);
    on_left.chain(right.gaps().map(move |gap| [left, play(right, gap)]))
}
