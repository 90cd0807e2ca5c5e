//! Cells and sets of cells.

use std::array;
use std::ops::{BitAnd, BitOr, Sub};

/// Room for the largest board.
pub(crate) const CELLS: usize = 512;
const WORDS: usize = CELLS / 64;

/// A cell's number: `y * width + x`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Cell(pub u16);

impl Cell {
    /// An index that needs no bounds check.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % CELLS
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[repr(align(64))]
pub(crate) struct CellSet([u64; WORDS]);

impl CellSet {
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.0 % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.0 % 64);
    }

    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell) {
        self.0[cell.index() / 64] ^= 1 << (cell.0 % 64);
    }

    /// A hash of the set.
    #[inline(always)]
    pub fn digest(&self) -> u64 {
        let mix = |x: u64| (x ^ x >> 32).wrapping_mul(0x5851_f00d_6c3a_9e27);
        self.0.iter().fold(0, |hash, &word| mix(hash ^ word))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn iter(self) -> Cells {
        let occupied =
            |all: u32, (index, &word): (usize, &u64)| all | u32::from(word != 0) << index;
        Cells {
            pending: self.0.iter().enumerate().fold(0, occupied),
            set: self,
            word: 0,
            base: 0,
        }
    }
}

/// The cells of a set, in ascending order.
pub(crate) struct Cells {
    set: CellSet,
    /// A bit for each non-empty word still to come.
    pending: u32,
    word: u64,
    base: u16,
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        if self.word == 0 {
            if self.pending == 0 {
                return None;
            }
            let index = self.pending.trailing_zeros() as usize % WORDS;
            self.pending &= self.pending - 1;
            self.word = self.set.0[index];
            self.base = index as u16 * 64;
        }
        let cell = Cell(self.base + self.word.trailing_zeros() as u16);
        self.word &= self.word - 1;
        Some(cell)
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl BitOr for CellSet {
    type Output = CellSet;

    #[inline(always)]
    fn bitor(self, other: CellSet) -> CellSet {
        CellSet(array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl BitAnd for CellSet {
    type Output = CellSet;

    #[inline(always)]
    fn bitand(self, other: CellSet) -> CellSet {
        CellSet(array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl Sub for CellSet {
    type Output = CellSet;

    #[inline(always)]
    fn sub(self, other: CellSet) -> CellSet {
        CellSet(array::from_fn(|i| self.0[i] & !other.0[i]))
    }
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize % 64)?;
        word &= word - 1;
        Some(bit)
    })
}
