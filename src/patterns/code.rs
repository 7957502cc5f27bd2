//! A cell's four line classes taken together.

use bytemuck::{Pod, Zeroable};

use super::Class;

/// The strongest thing that a move makes, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Zeroable)]
#[repr(u8)]
pub enum Threat {
    Quiet = 0,
    /// An overline or a double four, where those are fouls.
    Foul,
    Three,
    /// For black in renju this is a foul, unless one of the threes is false.
    DoubleThree,
    /// For black in renju this takes in every four that comes with two threes, which may be a
    /// foul. So the threats above this one are always legal.
    Four,
    FourThree,
    /// An open four or a double four.
    OpenFour,
    Five,
}

impl Threat {
    pub const COUNT: usize = 8;
    /// Every threat that contains a four, strongest first.
    pub const FOURS: [Self; 3] = [Self::OpenFour, Self::FourThree, Self::Four];

    pub fn of(classes: [Class; 4], fouls: bool) -> Self {
        let count = |wanted: &[Class]| {
            classes
                .iter()
                .filter(|class| wanted.contains(class))
                .count()
        };
        let fours = count(&[Class::Four, Class::OpenFour]);
        let threes = count(&[Class::OpenThree, Class::FreeThree]);
        if count(&[Class::Five]) > 0 {
            Self::Five
        } else if fouls && (fours >= 2 || count(&[Class::SplitFours, Class::Overline]) > 0) {
            Self::Foul
        } else if fouls && fours == 1 && threes >= 2 {
            Self::Four
        } else if fours >= 2 || count(&[Class::OpenFour]) > 0 {
            Self::OpenFour
        } else {
            match (fours, threes) {
                (0, 0) => Self::Quiet,
                (0, 1) => Self::Three,
                (0, _) => Self::DoubleThree,
                (_, 0) => Self::Four,
                _ => Self::FourThree,
            }
        }
    }

    /// Whether the move makes a four, or might once an opposing stone has lifted a foul.
    pub fn may_be_four(self) -> bool {
        self >= Self::Four || self == Self::Foul
    }
}

/// Four classes in no order: an index for weights in the low 12 bits, and their [`Threat`] above.
///
/// ```text
/// bit  14    12 11                     0
///     [ threat | rank of the multiset  ]
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Code(u16);

impl Code {
    /// A bound on [`Code::index`]. There are 3,876 codes.
    pub const LIMIT: usize = 1 << 12;

    pub fn new(mut classes: [Class; 4], fouls: bool) -> Self {
        classes.sort_unstable();
        // The rank of a multiset in the combinatorial number system.
        let [a, b, c, d] = classes.map(|class| class as usize);
        let index =
            a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24;
        Self(index as u16 | (Threat::of(classes, fouls) as u16) << 12)
    }

    /// Every combination of four classes, in the order of their indices.
    pub fn combinations() -> impl Iterator<Item = [Class; 4]> {
        (0..Class::COUNT).flat_map(|d| {
            (0..=d).flat_map(move |c| {
                (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c, d].map(Class::from_bits)))
            })
        })
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % Self::LIMIT
    }

    #[inline(always)]
    pub fn threat(self) -> Threat {
        match self.0 >> 12 & 7 {
            0 => Threat::Quiet,
            1 => Threat::Foul,
            2 => Threat::Three,
            3 => Threat::DoubleThree,
            4 => Threat::Four,
            5 => Threat::FourThree,
            6 => Threat::OpenFour,
            _ => Threat::Five,
        }
    }
}

/// The classes of a cell's four lines for one colour, four bits a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Classes(pub u16);

impl Classes {
    #[inline(always)]
    pub(super) fn new([a, b, c, d]: [Class; 4]) -> Self {
        Self(a as u16 | (b as u16) << 4 | (c as u16) << 8 | (d as u16) << 12)
    }

    pub fn get(self, direction: usize) -> Class {
        Class::from_bits(usize::from(self.0) >> (4 * direction))
    }

    pub fn with(self, direction: usize, class: Class) -> Self {
        Self(self.0 & !(15 << (4 * direction)) | (class as u16) << (4 * direction))
    }

    pub fn all(self) -> [Class; 4] {
        [0, 1, 2, 3].map(|direction| self.get(direction))
    }

    pub fn count_at_least(self, class: Class) -> usize {
        self.all().iter().filter(|&&line| line >= class).count()
    }
}
