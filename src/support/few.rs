//! A short list on the stack, for the search's inner loops.

use std::ops::Deref;

use bytemuck::Zeroable;

#[derive(Clone, Copy)]
pub struct Few<T, const CAPACITY: usize> {
    items: [T; CAPACITY],
    len: usize,
}

impl<T: Copy, const CAPACITY: usize> Few<T, CAPACITY> {
    pub const CAPACITY: usize = CAPACITY;

    /// There must be room.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }

    /// Goes back to a length that it has had.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(T) -> bool) {
        for i in 0..std::mem::take(&mut self.len) {
            if keep(self.items[i]) {
                self.push(self.items[i]);
            }
        }
    }
}

impl<T: Zeroable, const CAPACITY: usize> Default for Few<T, CAPACITY> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            items: Zeroable::zeroed(),
            len: 0,
        }
    }
}

/// Items past the capacity are left out.
impl<T: Copy, const CAPACITY: usize> Extend<T> for Few<T, CAPACITY> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let fitting = items.into_iter().take(CAPACITY - self.len);
        fitting.for_each(|item| self.push(item));
    }
}

impl<T, const CAPACITY: usize> Deref for Few<T, CAPACITY> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
