//! The hash (transposition) table, shared by all threads without locks.
//!
//! A slot holds its data and its key xor that data, so a slot torn by two writers matches no key.

use super::score::PROVEN;
use crate::engine::memory::{self, Block};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a stored score says about the true value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct HashEntry {
    pub score: i32,
    /// The static evaluation, for games where that is dear.
    pub eval: i32,
    /// The best move in the game's own coding; 0 for none.
    pub best: u16,
    /// The depth searched, in the game's own unit.
    pub depth: u8,
    pub bound: Bound,
}

impl HashEntry {
    #[inline(always)]
    fn unpack(data: u64, ply: usize) -> Option<HashEntry> {
        let bound = match data >> 62 {
            0 => return None,
            1 => Bound::Upper,
            2 => Bound::Lower,
            _ => Bound::Exact,
        };
        Some(HashEntry {
            score: shift_proven((data as i16).into(), -(ply as i32)),
            eval: ((data >> 16) as i16).into(),
            best: (data >> 32) as u16,
            depth: (data >> 48) as u8,
            bound,
        })
    }

    /// Whether it holds a proof, which no deeper search can overturn.
    #[inline(always)]
    pub fn is_proof(&self) -> bool {
        self.score >= PROVEN && self.bound != Bound::Upper
            || self.score <= -PROVEN && self.bound != Bound::Lower
    }

    /// Whether the score answers a search with this window.
    #[inline(always)]
    pub fn cuts_off(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

#[repr(C, align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

const AGE_MASK: u8 = 63;
/// Wiping a table is far cheaper than faulting in a new one, but must not hold up the reply to
/// `START`. A larger table is dropped, and its cost spread over the next searches.
const LARGEST_WIPED: usize = 32 << 20;

pub(crate) struct Table {
    /// Fresh pages come zeroed and untouched, so a large table costs nothing until it is used.
    memory: Option<Block>,
    /// Stands in when there is no memory.
    spare: Bucket,
    requested: usize,
    age: u8,
}

impl Default for Table {
    fn default() -> Self {
        Table {
            memory: None,
            spare: Bucket(Default::default()),
            requested: 0,
            age: 0,
        }
    }
}

/// Proven scores count plies from the root in a search, but from the position in the table.
#[inline(always)]
fn shift_proven(score: i32, plies: i32) -> i32 {
    score + (i32::from(score >= PROVEN) - i32::from(score <= -PROVEN)) * plies
}

impl Table {
    /// Readies the table for a search. Entries are kept unless the size changes; if the system
    /// refuses a new size, a smaller one is taken and returned.
    pub fn prepare(&mut self, bytes: usize) -> Option<usize> {
        self.age = (self.age + 1) & AGE_MASK;
        if bytes == self.requested {
            return None;
        }
        self.memory = None;
        self.requested = bytes;
        let sizes = std::iter::successors(Some(bytes), |size| Some(size / 2));
        let mut sizes = sizes.take_while(|&size| size >= size_of::<Bucket>());
        self.memory = sizes.find_map(|size| memory::zeroed(size).ok());
        let granted = self.memory.as_ref().map_or(0, |memory| memory.len());
        (granted < bytes && bytes >= size_of::<Bucket>()).then_some(granted)
    }

    pub fn clear(&mut self) {
        match &mut self.memory {
            Some(memory) if memory.len() <= LARGEST_WIPED => {
                memory.fill(0);
                self.spare = Bucket(Default::default());
                self.age = 0;
            }
            _ => *self = Table::default(),
        }
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let Some(memory) = &self.memory else {
            return &self.spare;
        };
        let count = memory.len() / size_of::<Bucket>();
        let index = ((u128::from(key) * count as u128) >> 64) as usize;
        // SAFETY: the block is writable, aligned to a bucket, and holds `count > index` buckets. It
        // starts zeroed, which is a valid `Bucket`, and while shared is only accessed through atomics.
        unsafe { &*memory.as_ptr().cast::<Bucket>().add(index) }
    }

    fn buckets(&self) -> &[Bucket] {
        let Some(memory) = &self.memory else {
            return &[];
        };
        // SAFETY: as in `bucket`, for all of them.
        unsafe {
            std::slice::from_raw_parts(memory.as_ptr().cast(), memory.len() / size_of::<Bucket>())
        }
    }

    /// The number of slots.
    pub fn capacity(&self) -> usize {
        self.buckets().len() * self.spare.0.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.buckets())
    }

    /// The key and data of each slot that is in use.
    pub fn slots(&self) -> impl Iterator<Item = [u64; 2]> {
        let slots = self.buckets().iter().flat_map(|bucket| &bucket.0);
        let slots = slots.map(|[check, data]| (check.load(Relaxed), data.load(Relaxed)));
        slots.filter_map(|(check, data)| (data != 0).then_some([check ^ data, data]))
    }

    /// Stores one of the [`Table::slots`] of a table of any size, after `upgrade` has seen it.
    pub fn restore(&self, [key, data]: [u64; 2], upgrade: impl FnOnce(&mut HashEntry)) {
        if let Some(mut entry) = HashEntry::unpack(data, 0) {
            upgrade(&mut entry);
            self.store(key, 0, entry);
        }
    }

    /// Starts fetching a key's bucket from memory.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(self.bucket(key));
    }

    /// Looks up a position that lies `ply` moves below the root.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<HashEntry> {
        for [check, data] in &self.bucket(key).0 {
            let data = data.load(Relaxed);
            if check.load(Relaxed) ^ data == key {
                return HashEntry::unpack(data, ply);
            }
        }
        None
    }

    /// Stores over the position's own slot, or else over the shallowest and oldest one.
    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: HashEntry) {
        let slots = &self.bucket(key).0;
        let mut victim = &slots[0];
        let mut least_worth = i32::MAX;
        for slot in slots {
            let old = slot[1].load(Relaxed);
            let depth = i32::from((old >> 48) as u8);
            let staleness = i32::from(self.age.wrapping_sub((old >> 56) as u8) & AGE_MASK);
            if slot[0].load(Relaxed) ^ old == key {
                let weak = entry.bound != Bound::Exact && entry.score.abs() < PROVEN;
                if weak && staleness == 0 && i32::from(entry.depth) + 3 < depth {
                    return;
                }
                if entry.best == 0 {
                    entry.best = (old >> 32) as u16;
                }
                victim = slot;
                break;
            }
            let worth = if old == 0 {
                i32::MIN
            } else {
                depth - 6 * staleness
            };
            if worth < least_worth {
                victim = slot;
                least_worth = worth;
            }
        }
        let data = u64::from(shift_proven(entry.score, ply as i32) as u16)
            | u64::from(entry.eval as u16) << 16
            | u64::from(entry.best) << 32
            | u64::from(entry.depth) << 48
            | u64::from(self.age) << 56
            | (entry.bound as u64) << 62;
        victim[0].store(key ^ data, Relaxed);
        victim[1].store(data, Relaxed);
    }
}
