//! The file that holds a Morris network. `docs/engines.md` gives the format.

use std::sync::{Arc, LazyLock};

use super::eval::{HIDDEN, Network};
use super::features::{COUNT_RANGE, COUNTS, PHASES};
use crate::rules::morris::Variant;

const MAGIC: &[u8; 8] = b"FMILLMN\n";
/// Format 2 adds the patterns. A network without them keeps format 1, so that 0.1.0 reads it too.
const FORMAT: u32 = 2;
const SHAPE: [u32; 4] = [
    COUNTS as u32,
    COUNT_RANGE as u32,
    PHASES as u32,
    HIDDEN as u32,
];
const HEADER: usize = MAGIC.len() + 4 + 4 * SHAPE.len();
const BODY: usize = 2 * Network::WEIGHTS;

/// Why bytes are not a Morris network.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// They are something else.
    #[error("not a file of Morris weights")]
    Foreign,
    /// They are not as they were written.
    #[error("the weights are damaged or cut short (wrong checksum)")]
    Damaged,
    /// They come from a later program.
    #[error("the weights have format {0}, and this program reads up to {FORMAT}")]
    Format(u32),
    /// They are for another network. The numbers are its counts, their range, phases and units.
    #[error("the weights have shape {0:?}, and this program's network has {SHAPE:?}")]
    Shape([u32; 4]),
}

/// An evaluation network, cheap to clone.
///
/// ```
/// use fivemill::engine::morris::{MorrisEngine, Weights, WeightsError};
/// use fivemill::rules::morris::Variant;
///
/// let mut file = Weights::built_in(Variant::Lasker).to_bytes();
/// let engine = MorrisEngine::with_weights(Weights::from_bytes(&file)?);
/// file[100] ^= 1;
/// assert_eq!(Weights::from_bytes(&file).err(), Some(WeightsError::Damaged));
/// # Ok::<(), WeightsError>(())
/// ```
#[derive(Clone)]
pub struct Weights(pub(crate) Arc<Network>);

impl Weights {
    /// The network that ships for a variant. The small games are solved, and use none.
    pub fn built_in(variant: Variant) -> Weights {
        fn embedded(bytes: &[u8]) -> Weights {
            Weights::from_bytes(bytes).expect("embedded weights are sound")
        }
        static NINE: LazyLock<Weights> =
            LazyLock::new(|| embedded(include_bytes!("../../../weights/morris-nine.net")));
        static TWELVE: LazyLock<Weights> =
            LazyLock::new(|| embedded(include_bytes!("../../../weights/morris-twelve.net")));
        static LASKER: LazyLock<Weights> =
            LazyLock::new(|| embedded(include_bytes!("../../../weights/morris-lasker.net")));
        Weights::clone(match variant {
            Variant::Nine | Variant::Six | Variant::Three => &NINE,
            Variant::Twelve | Variant::Morabaraba => &TWELVE,
            Variant::Lasker => &LASKER,
        })
    }

    /// Reads a file that `fivemill train morris fit` wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, WeightsError> {
        // The numbers alone, with no header, are format 0.
        let is_bare = bytes.len() == BODY && !bytes.starts_with(MAGIC);
        let body = if is_bare { bytes } else { checked_body(bytes)? };
        let (body, patterns) = body.split_at(BODY);
        let numbers = body.as_chunks().0.iter().copied().map(i16::from_le_bytes);
        Ok(Weights(Arc::new(
            Network::new(numbers).with_patterns(patterns),
        )))
    }

    /// The file's content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        let patterns = self.0.pattern_weights();
        let format = if patterns.is_empty() { 1 } else { FORMAT };
        bytes.extend([format].into_iter().chain(SHAPE).flat_map(u32::to_le_bytes));
        bytes.extend(self.0.weights().flat_map(i16::to_le_bytes));
        bytes.extend(patterns);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

fn checked_body(bytes: &[u8]) -> Result<&[u8], WeightsError> {
    if !bytes.starts_with(MAGIC) {
        return Err(WeightsError::Foreign);
    }
    let (header, body) = bytes
        .split_last_chunk()
        .filter(|&(content, &sum)| crc32fast::hash(content) == u32::from_le_bytes(sum))
        .and_then(|(content, _)| content.split_at_checked(HEADER))
        .ok_or(WeightsError::Damaged)?;
    let number = |index: usize| u32::from_le_bytes(header[MAGIC.len()..].as_chunks().0[index]);
    let length = match number(0) {
        1 => BODY,
        FORMAT => BODY + Network::PATTERN_WEIGHTS,
        format => return Err(WeightsError::Format(format)),
    };
    match [1, 2, 3, 4].map(number) {
        SHAPE if body.len() == length => Ok(body),
        SHAPE => Err(WeightsError::Damaged),
        shape => Err(WeightsError::Shape(shape)),
    }
}

#[cfg(test)]
mod tests {
    use super::super::board::Board;
    use super::super::geometry::Geometry;
    use super::super::tests::random_positions;
    use super::*;
    use crate::rules::morris::{Position, Rules};
    use flate2::read::GzDecoder;

    /// The Nine Men's network with one byte changed, under a checksum that agrees.
    fn resealed(at: usize, byte: u8) -> Option<WeightsError> {
        let mut bytes = Weights::built_in(Variant::Nine).to_bytes();
        bytes.truncate(bytes.len() - 4);
        bytes[at] = byte;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Weights::from_bytes(&bytes).err()
    }

    #[test]
    fn a_file_states_its_format_and_shape() {
        assert_eq!(resealed(8, 1), Some(WeightsError::Damaged));
        assert_eq!(resealed(8, 3), Some(WeightsError::Format(3)));
        assert_eq!(resealed(24, 64), Some(WeightsError::Shape([32, 16, 4, 64])));
    }

    #[test]
    fn a_changed_or_cut_file_is_refused() {
        let sound = Weights::built_in(Variant::Nine).to_bytes();
        for at in (0..HEADER)
            .chain((HEADER..sound.len()).step_by(97))
            .chain([BODY])
        {
            let mut damaged = sound.clone();
            damaged[at] ^= 1;
            assert!(Weights::from_bytes(&damaged).is_err(), "byte {at}");
            assert!(Weights::from_bytes(&sound[..at]).is_err(), "length {at}");
        }
    }

    #[test]
    fn every_format_keeps_its_values() {
        let first = include_bytes!("../../../tests/data/morris/format-1.net");
        let packed = include_bytes!("../../../tests/data/morris/format-2.net.gz");
        let mut second = Vec::new();
        std::io::copy(&mut GzDecoder::new(&packed[..]), &mut second).unwrap();
        let totals = [&first[..], &second].map(|bytes| {
            let weights = Weights::from_bytes(bytes).unwrap();
            assert!(weights.to_bytes() == bytes);
            let value = |at: &Position| weights.0.evaluate(Board::of(at), Geometry::NINE).abs();
            let positions = random_positions(Rules::default(), 4);
            positions.iter().map(value).sum::<i32>()
        });
        assert_eq!(totals, [45_433, 38_273]);
    }

    #[test]
    fn bare_numbers_are_read() {
        let sound = Weights::built_in(Variant::Twelve).to_bytes();
        let bare = Weights::from_bytes(&sound[HEADER..][..BODY]).unwrap();
        assert_eq!(bare.to_bytes(), sound);
    }
}
