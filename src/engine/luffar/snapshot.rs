//! The hash table as a file.
//!
//! `FMHASH`, the format's number, and a byte each for the rule, width and height; then the used
//! slots as pairs of little-endian `u64`; then a pair of zero and the CRC-32 of all before it. The
//! rule's top bit says that the proofs hold against passes.
//!
//! Format 1 has no such bit. Its proofs left out far defences, so they load as estimates.
//! Before format 3, a static evaluation has no uncertainty.

use super::LuffarEngine;
use super::static_eval::StaticEval;
use crate::engine::search::score::DECISIVE;
use crate::engine::search::table::HashEntry;
use crate::rules::luffar::Position;
use std::io::{self, Read, Write};

const MAGIC: &[u8] = b"FMHASH";
const FORMAT: u8 = 3;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SnapshotError {
    #[error("this is not a hash table that Luffar saved")]
    Foreign,
    #[error("the table has format {0}, and this version reads up to format {FORMAT}")]
    Format(u8),
    #[error("the table is for another rule or board size")]
    OtherGame,
    #[error("the file is damaged or cut short")]
    Damaged,
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn header(game: &Position, format: u8) -> Vec<u8> {
    let (width, height) = (game.width() as u8, game.height() as u8);
    let passes = u8::from(format > 1 && game.counts_passes()) << 7;
    [MAGIC, &[format, game.rule().code() | passes, width, height]].concat()
}

fn bytes([key, data]: [u64; 2]) -> [u8; 16] {
    (u128::from(data) << 64 | u128::from(key)).to_le_bytes()
}

/// Gives each slot of a file to `take`, with the file's format, and counts them.
fn read(
    mut file: impl Read,
    game: &Position,
    mut take: impl FnMut([u64; 2], u8),
) -> Result<u64, SnapshotError> {
    let mut fill = |buffer: &mut [u8], short| match file.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(short),
        other => Ok(other?),
    };
    let mut start = [0; MAGIC.len() + 4];
    fill(&mut start, SnapshotError::Foreign)?;
    let format = match start.strip_prefix(MAGIC) {
        Some(&[format @ 1..=FORMAT, ..]) => format,
        Some(&[format, ..]) => return Err(SnapshotError::Format(format)),
        _ => return Err(SnapshotError::Foreign),
    };
    if start[..] != header(game, format) {
        return Err(SnapshotError::OtherGame);
    }
    let (mut sum, mut count) = (crc32fast::Hasher::new(), 0);
    sum.update(&start);
    loop {
        let mut pair = [0; 16];
        fill(&mut pair, SnapshotError::Damaged)?;
        let slot = u128::from_le_bytes(pair);
        match [slot as u64, (slot >> 64) as u64] {
            [0, stated] if stated == u64::from(sum.clone().finalize()) => return Ok(count),
            [0, _] => return Err(SnapshotError::Damaged),
            slot => take(slot, format),
        }
        sum.update(&pair);
        count += 1;
    }
}

fn upgrade(entry: &mut HashEntry, format: u8) {
    if format < 2 {
        entry.score = entry.score.clamp(-DECISIVE, DECISIVE);
    }
    if format < 3 {
        entry.eval = StaticEval::assumed(entry.eval).0;
    }
}

impl LuffarEngine {
    /// The slots that are in use, and all slots.
    pub(crate) fn hash_usage(&self) -> (usize, usize) {
        (self.table.slots().count(), self.table.capacity())
    }

    /// Writes what the table knows of the rule and size of `game`, and counts the positions.
    pub(crate) fn save_hash(&self, game: &Position, file: &mut dyn Write) -> io::Result<u64> {
        let fits = self
            .workspaces
            .first()
            .is_some_and(|space| space.board.fits(game));
        let (mut sum, mut count) = (crc32fast::Hasher::new(), 0);
        sum.update(&header(game, FORMAT));
        file.write_all(&header(game, FORMAT))?;
        for slot in self.table.slots().filter(|slot| fits && slot[0] != 0) {
            sum.update(&bytes(slot));
            file.write_all(&bytes(slot))?;
            count += 1;
        }
        file.write_all(&bytes([0, sum.finalize().into()]))?;
        Ok(count)
    }

    /// Adds a saved table to one of `hash_bytes`. The file is opened twice, so that a damaged one
    /// changes nothing.
    pub(crate) fn load_hash<R: Read>(
        &mut self,
        game: &Position,
        hash_bytes: usize,
        open: impl Fn() -> io::Result<R>,
    ) -> Result<u64, SnapshotError> {
        read(open()?, game, |_, _| {})?;
        self.prepare(game, self.workspaces.len());
        self.table.prepare(hash_bytes);
        read(open()?, game, |slot, format| {
            self.table.restore(slot, |entry| upgrade(entry, format))
        })
    }
}
