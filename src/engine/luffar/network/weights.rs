//! The network's parameters as floats, and their file.
//!
//! The file is the text `fmnet`, a version byte, a byte with the number of colours (1 when both
//! play by the same rule, else 2), a zero byte, and then each colour's [`Weights`] in field order
//! as little-endian 16-bit numbers in units of 1/2048.

use super::super::pattern::{CLOSED, CODES, Code, PATTERNS, all_codes, slot};
use super::super::threat::Tables;
use crate::rules::Side;
use crate::rules::luffar::{Point, Rule};
use bytemuck::{Pod, Zeroable};
use std::sync::LazyLock;

/// A cell has this many features from each colour's view.
pub(crate) use super::super::simd::LANES;
/// Both views.
pub(crate) const WIDTH: usize = 2 * LANES;
pub(crate) const HIDDEN: usize = 32;
/// Row 0, for lines without an own stone, and one for each other code up to reflection.
pub(crate) const ROWS: usize = 1996;
/// A cell's features are clipped to the range from 0 to this.
pub(crate) const CEILING: f32 = 2.0;
/// Features summed over the board are multiplied by this before the hidden layer.
pub(crate) const POOL_SCALE: f32 = 0.125;
/// Offsets from a recent move are told apart up to this distance.
const FARTHEST: usize = 6;
pub(crate) const OFFSETS: usize = (FARTHEST + 1) * (FARTHEST + 1);

/// One colour's parameters.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Weights {
    /// What a line of this colour adds to its cell: first to this colour's view, then to the other's.
    pub by_row: [[f32; WIDTH]; ROWS],
    /// The same, shared by all lines of a class. Rare lines learn from common ones through this,
    /// and it carries the difference between rules.
    pub by_pattern: [[f32; WIDTH]; PATTERNS],
    /// Never positive, so a cell far from all stones has no features on a board of any size.
    pub bias: [f32; LANES],
    /// This and the rest apply when the colour is to move. Inputs are its view, then the other's.
    pub hidden: [[f32; HIDDEN]; WIDTH],
    pub hidden_bias: [f32; HIDDEN],
    pub value: [f32; HIDDEN],
    pub value_bias: f32,
    /// A move's logit from its cell's features: in a quiet position, and under a threat.
    pub policy: [[f32; WIDTH]; 2],
    /// Added to that, by the offset from the last move and from the one before.
    pub nearness: [[[f32; OFFSETS]; 2]; 2],
}

impl Weights {
    pub fn flat(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn flat_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// The index into [`Weights::nearness`].
#[inline(always)]
pub(crate) fn offset_class(a: Point, b: Point) -> usize {
    let [dx, dy] = [a.x.abs_diff(b.x), a.y.abs_diff(b.y)].map(|d| usize::from(d).min(FARTHEST));
    dx.min(dy) * (FARTHEST + 1) + dx.max(dy)
}

/// Maps line codes to rows of [`Weights::by_row`].
pub(crate) struct Rows {
    of_code: Box<[u16; CODES]>,
    /// A code for each row.
    codes: Vec<Code>,
}

pub(crate) static ROW_MAP: LazyLock<Rows> = LazyLock::new(|| {
    let mut rows = Rows {
        of_code: bytemuck::zeroed_box(),
        codes: vec![0x0101],
    };
    for code in all_codes() {
        let mut halves = code.to_le_bytes().map(|half| half & !CLOSED);
        halves.sort_unstable();
        let plain = Code::from_le_bytes(halves);
        if code == plain && !halves.iter().all(|half| half.is_power_of_two()) {
            rows.of_code[slot(code)] = rows.codes.len() as u16;
            rows.codes.push(code);
        }
        // Codes come in an order that puts the plain form before its variants.
        rows.of_code[slot(code)] = rows.of_code[slot(plain)];
    }
    assert_eq!(rows.codes.len(), ROWS);
    rows
});

impl Rows {
    #[inline(always)]
    pub fn row(&self, code: Code) -> usize {
        self.of_code[slot(code)].into()
    }

    /// Each row's index into [`Weights::by_pattern`]. Caro's are those of lines closed by stones.
    pub fn patterns(&self, rule: Rule, side: Side) -> Vec<usize> {
        let tables = Tables::get(rule, side);
        let close = |half: u8| {
            if half < CLOSED / 2 {
                half | tables.closed
            } else {
                half
            }
        };
        let closed = |code: &Code| Code::from_le_bytes(code.to_le_bytes().map(close));
        self.codes
            .iter()
            .map(|code| tables.pattern(closed(code)) as usize)
            .collect()
    }
}

/// The parameters of one colour, standing for both, or of each.
#[derive(Clone)]
pub(crate) struct Model(pub Vec<Weights>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ModelError {
    #[error("not a weights file")]
    Foreign,
    #[error("weights format {0} is newer than this program")]
    Version(u8),
    #[error("the weights file is cut short or has bytes added")]
    Length,
}

const MAGIC: &[u8] = b"fmnet";
const VERSION: u8 = 1;
const FILE_SCALE: f32 = 2048.0;

impl Model {
    /// The weights that ship for a rule.
    pub fn built_in(rule: Rule) -> Model {
        #[cfg(feature = "tuning")]
        if let Some(model) = crate::engine::search::tuning::setting("LUFFAR_WEIGHTS", |path| {
            Ok(Model::from_bytes(&std::fs::read(path)?)?)
        }) {
            return model;
        }
        let bytes: &[u8] = match rule {
            Rule::Caro | Rule::FreestyleCaro => include_bytes!("../../../../weights/caro.fmnet"),
            _ => include_bytes!("../../../../weights/standard.fmnet"),
        };
        Model::from_bytes(bytes).expect("the built-in weights are tested to load")
    }

    pub fn zeroed_like(&self) -> Model {
        Model(bytemuck::zeroed_vec(self.0.len()))
    }

    /// Where a side's weights are.
    pub fn index(&self, side: Side) -> usize {
        side.index() % self.0.len()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Model, ModelError> {
        let (colours, numbers) = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, colours @ (1 | 2), 0, numbers @ ..]) => (usize::from(*colours), numbers),
            Some([version, ..]) if *version > VERSION => return Err(ModelError::Version(*version)),
            _ => return Err(ModelError::Foreign),
        };
        if numbers.len() != colours * size_of::<Weights>() / 2 {
            return Err(ModelError::Length);
        }
        let mut weights: Vec<Weights> = bytemuck::zeroed_vec(colours);
        let floats: &mut [f32] = bytemuck::cast_slice_mut(&mut weights);
        for (float, number) in floats.iter_mut().zip(numbers.as_chunks().0) {
            *float = f32::from(i16::from_le_bytes(*number)) / FILE_SCALE;
        }
        Ok(Model(weights))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let floats = self.0.iter().flat_map(Weights::flat);
        let numbers = floats.flat_map(|float| ((float * FILE_SCALE).round() as i16).to_le_bytes());
        let header = [MAGIC, &[VERSION, self.0.len() as u8, 0]].concat();
        header.into_iter().chain(numbers).collect()
    }
}
