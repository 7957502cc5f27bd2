//! The rotations and reflections of a board, and the canonical form of a position under them.

use super::{Colour, Point, Size};

/// One of the ways to turn or mirror a board onto itself: eight if it is square, otherwise four.
///
/// Its number is stored in proofs. Bit 0 mirrors the columns and bit 1 the rows, and then bit 2
/// swaps the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    size: Size,
    number: u8,
}

impl Symmetry {
    pub fn identity(size: Size) -> Self {
        Self { size, number: 0 }
    }

    /// The identity comes first.
    pub fn all(size: Size) -> impl ExactSizeIterator<Item = Self> + Clone {
        let count = if size.width() == size.height() { 8 } else { 4 };
        (0..count).map(move |number| Self { size, number })
    }

    /// Nothing if the board has no symmetry of that number.
    pub fn numbered(size: Size, number: u8) -> Option<Self> {
        Self::all(size).nth(number.into())
    }

    /// Goes round them all as `count` grows.
    pub fn cycling(size: Size, count: usize) -> Self {
        let number = (count % Self::all(size).len()) as u8;
        Self { size, number }
    }

    pub fn number(self) -> u8 {
        self.number
    }

    pub fn apply(self, Point { mut x, mut y }: Point) -> Point {
        if self.number & 1 != 0 {
            x = self.size.width() as u8 - 1 - x;
        }
        if self.number & 2 != 0 {
            y = self.size.height() as u8 - 1 - y;
        }
        if self.number & 4 == 0 {
            Point::new(x, y)
        } else {
            Point::new(y, x)
        }
    }

    /// The symmetry that does this one and then `second`.
    pub fn then(self, second: Self) -> Self {
        /// No two symmetries take it to the same place.
        const PROBE: Point = Point::new(0, 1);
        let image = second.apply(self.apply(PROBE));
        let mut all = Self::all(self.size);
        all.find(|both| both.apply(PROBE) == image)
            .expect("symmetries form a group")
    }

    /// Only the two quarter turns do not undo themselves.
    pub fn inverse(self) -> Self {
        let number = [0, 1, 2, 3, 4, 6, 5, 7][usize::from(self.number)];
        Self { number, ..self }
    }

    /// Where this symmetry puts a stone, as a number that sorts by colour and then by cell.
    pub fn stone_code(self, (colour, point): Stone) -> u16 {
        (colour.index() * self.size.area() + self.size.index(self.apply(point))) as u16
    }
}

pub type Stone = (Colour, Point);

/// A position's stones under each symmetry of its board. The least of these images is its
/// *canonical form*, which it shares with its mirror images and with no other position.
///
/// Books are keyed by that form, so it must never change.
#[derive(Clone)]
pub struct Images {
    size: Size,
    /// By symmetry, the stones' codes in ascending order.
    codes: Vec<Vec<u16>>,
}

impl Images {
    pub fn of(size: Size, stones: impl Iterator<Item = Stone> + Clone) -> Self {
        let image = |symmetry: Symmetry| {
            let mut codes: Vec<u16> = stones.clone().map(|it| symmetry.stone_code(it)).collect();
            codes.sort_unstable();
            codes
        };
        let codes = Symmetry::all(size).map(image).collect();
        Self { size, codes }
    }

    pub fn add(&mut self, stone: Stone) {
        for (symmetry, codes) in Symmetry::all(self.size).zip(&mut self.codes) {
            let code = symmetry.stone_code(stone);
            codes.insert(codes.partition_point(|&other| other < code), code);
        }
    }

    pub fn stones(&self) -> usize {
        self.codes[0].len()
    }

    pub fn each(&self) -> impl Iterator<Item = (Symmetry, &[u16])> {
        Symmetry::all(self.size).zip(self.codes.iter().map(Vec::as_slice))
    }

    /// The canonical form as stone codes, with the symmetry that gives it. It is that of the
    /// position itself, or of its neighbour in which the `toggled` stone is added or taken off.
    pub fn canonical(
        &self,
        toggled: Option<Stone>,
    ) -> (Symmetry, impl Iterator<Item = u16> + Clone) {
        let images = self.each().map(|(symmetry, codes)| {
            let code = toggled.map(|stone| symmetry.stone_code(stone));
            let (before, added, after) = match code.map(|code| codes.binary_search(&code)) {
                None => (codes, None, &[][..]),
                Some(Ok(at)) => (&codes[..at], None, &codes[at + 1..]),
                Some(Err(at)) => (&codes[..at], code, &codes[at..]),
            };
            let image = before.iter().copied().chain(added);
            (symmetry, image.chain(after.iter().copied()))
        });
        let least = images.min_by(|(_, one), (_, other)| one.clone().cmp(other.clone()));
        least.expect("every board has symmetries")
    }

    /// The symmetries that leave the position as it is.
    pub fn own_symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let same = self.each().filter(|&(_, codes)| codes == self.codes[0]);
        same.map(|(symmetry, _)| symmetry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symmetries_compose_and_undo() {
        for size in [Size::STANDARD, Size::new(5, 8).unwrap()] {
            for (first, point) in Symmetry::all(size).zip(size.points().skip(7)) {
                let image = first.apply(point);
                assert_eq!(first.inverse().apply(image), point);
                for second in Symmetry::all(size) {
                    assert_eq!(first.then(second).apply(point), second.apply(image));
                }
            }
        }
    }
}
