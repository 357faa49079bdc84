//! A list of states of one width.

/// States are copied in pieces of this size, which is faster than a call of `memcpy`.
pub const PIECE: usize = 32;

#[derive(Default)]
pub struct States {
    /// It has a spare piece at its end.
    bytes: Vec<u8>,
    used: usize,
    width: usize,
}

/// Copies whole pieces, and so up to one piece more than `width`.
#[inline(always)]
pub fn copy_pieces(to: &mut [u8], from: &[u8], width: usize) {
    let mut at = 0;
    loop {
        to[at..at + PIECE].copy_from_slice(&from[at..at + PIECE]);
        at += PIECE;
        if at >= width {
            break;
        }
    }
}

impl States {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.used / self.width
    }

    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.used]
    }

    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes()[index * self.width..][..self.width]
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, u8> {
        self.bytes().chunks_exact(self.width)
    }

    pub fn clear(&mut self) {
        self.used = 0;
    }

    #[inline(always)]
    fn reserve(&mut self) -> &mut [u8] {
        let start = self.used;
        self.used += self.width;
        if self.used + PIECE > self.bytes.len() {
            self.bytes.resize(self.used / 2 * 3 + PIECE, 0);
        }
        &mut self.bytes[start..]
    }

    pub fn push(&mut self, state: &[u8]) {
        self.reserve()[..state.len()].copy_from_slice(state);
    }

    /// `memory` starts with the state, and goes on for at least a piece.
    #[inline(always)]
    pub(super) fn push_from(&mut self, memory: &[u8]) {
        let width = self.width;
        copy_pieces(self.reserve(), memory, width);
    }

    #[inline(always)]
    pub(super) fn copy_last_to(&self, memory: &mut [u8]) {
        copy_pieces(memory, &self.bytes[self.used - self.width..], self.width);
    }

    pub fn pop(&mut self) {
        self.used -= self.width;
    }
}
