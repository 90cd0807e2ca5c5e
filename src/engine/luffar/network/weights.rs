//! The parameters for every rule, and their file.

use super::super::pattern::PATTERNS;
use super::older;
use super::parameters::{HIDDEN, LANES, OFFSETS, Parameters, ROWS};
use super::tiling::TILE;
use crate::rules::Side;
use crate::rules::luffar::Rule;
use std::fmt;
use std::sync::Arc;

/// Each set of [`Parameters`] has a seat: exact five, freestyle, caro, and each colour of renju.
pub(crate) const SEATS: usize = 5;

pub(crate) fn seat(rule: Rule, side: Side) -> usize {
    match rule {
        Rule::Standard => 0,
        Rule::Freestyle => 1,
        Rule::Caro | Rule::FreestyleCaro => 2,
        Rule::Renju => 3 + side.index(),
    }
}

/// What the engine's network has learned, for every rule. A clone shares the numbers.
///
/// ```
/// use fivemill::engine::luffar::{LuffarEngine, Weights, WeightsError};
///
/// let mut file = Weights::built_in().to_bytes();
/// let engine = LuffarEngine::with_weights(Weights::from_bytes(&file)?);
///
/// file[1000] ^= 1;
/// assert_eq!(Weights::from_bytes(&file).err(), Some(WeightsError::Checksum));
/// # Ok::<(), WeightsError>(())
/// ```
#[derive(Clone)]
pub struct Weights(pub(crate) Arc<Vec<Parameters>>);

/// Why a weights file was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// It does not begin as a weights file does.
    #[error("not a five-in-a-row weights file")]
    Foreign,
    /// It is in this later format.
    #[error("weights format {0} is newer than this program")]
    Version(u8),
    /// It is not as long as its header says.
    #[error("the weights file is cut short or has bytes added")]
    Length,
    /// Its bytes were changed.
    #[error("the weights file is damaged: its checksum does not match")]
    Checksum,
    /// It is sound, but for a network with other sizes.
    #[error("the weights are for a network of another shape")]
    Shape,
}

const MAGIC: &[u8] = b"fmnet";
const VERSION: u8 = 3;
const SHAPE: [usize; 7] = [SEATS, ROWS, PATTERNS, LANES, TILE, HIDDEN, OFFSETS];
const FILE_SCALE: f32 = 2048.0;

fn shape_bytes() -> Vec<u8> {
    Vec::from_iter(SHAPE.iter().flat_map(|&size| (size as u16).to_le_bytes()))
}

/// Fills `parts` in turn from `bytes`, which must hold just as many numbers.
pub(super) fn fill(parts: Vec<&mut [f32]>, bytes: &[u8]) -> Result<(), WeightsError> {
    if bytes.len() != parts.iter().map(|part| 2 * part.len()).sum::<usize>() {
        return Err(WeightsError::Length);
    }
    for (float, number) in parts.into_iter().flatten().zip(bytes.as_chunks().0) {
        *float = f32::from(i16::from_le_bytes(*number)) / FILE_SCALE;
    }
    Ok(())
}

/// Cuts `bytes` into so many equal parts.
fn parts(bytes: &[u8], count: usize) -> Result<Vec<&[u8]>, WeightsError> {
    if bytes.is_empty() || !bytes.len().is_multiple_of(count) {
        return Err(WeightsError::Length);
    }
    Ok(bytes.chunks(bytes.len() / count).collect())
}

impl Weights {
    /// The weights that the engine plays with unless it is given others.
    pub fn built_in() -> Weights {
        let file = include_bytes!("../../../../weights/luffar.fmnet");
        Weights::from_bytes(file).expect("the built-in weights are tested to load")
    }

    /// Reads a `.fmnet` file of this or an earlier format.
    pub fn from_bytes(file: &[u8]) -> Result<Weights, WeightsError> {
        let mut seats: Vec<Parameters> = bytemuck::zeroed_vec(SEATS);
        match file.strip_prefix(MAGIC) {
            Some([version @ (2 | VERSION), rest @ ..]) => {
                let (rest, checksum) = rest.split_last_chunk().ok_or(WeightsError::Length)?;
                let sound = crc32fast::hash(&file[..file.len() - 4]).to_le_bytes() == *checksum;
                match rest.strip_prefix(&*shape_bytes()) {
                    Some(numbers) if *version == 2 => {
                        for (parameters, numbers) in seats.iter_mut().zip(parts(numbers, SEATS)?) {
                            older::read_second(parameters, numbers)?;
                        }
                    }
                    Some(numbers) => fill(vec![bytemuck::cast_slice_mut(&mut seats)], numbers)?,
                    None if sound => return Err(WeightsError::Shape),
                    None => {}
                }
                if !sound {
                    return Err(WeightsError::Checksum);
                }
            }
            // One network served every rule, with a second for renju's White or without.
            Some([1, colours @ (1 | 2), 0, numbers @ ..]) => {
                let colours = parts(numbers, usize::from(*colours))?;
                for (index, parameters) in seats.iter_mut().enumerate() {
                    let is_white = index == seat(Rule::Renju, Side::Second);
                    older::read_first(parameters, colours[usize::from(is_white) % colours.len()])?;
                }
            }
            Some([version, ..]) if *version > VERSION => {
                return Err(WeightsError::Version(*version));
            }
            _ => return Err(WeightsError::Foreign),
        }
        Ok(Weights(seats.into()))
    }

    /// The content of a `.fmnet` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = [MAGIC, &[VERSION], &shape_bytes()].concat();
        for float in self.0.iter().flat_map(Parameters::flat) {
            file.extend(((float * FILE_SCALE).round() as i16).to_le_bytes());
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    /// Tells one set of weights from another.
    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(
            self.to_bytes()
                .split_last_chunk::<4>()
                .map_or(&[], |split| split.0),
        )
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}
