//! The network's answer as the hash table keeps it.

/// An uncertainty is kept as one of this many steps, of this many points.
const STEPS: i32 = 16;
const STEP: i32 = 32;
/// The uncertainty at which a margin is as its parameters say. It is the middle of a step.
pub(super) const USUAL_UNCERTAINTY: i32 = 208;
/// The largest value that leaves room for it in 16 bits.
const LARGEST: i32 = i16::MAX as i32 / STEPS;

/// A value and its uncertainty, in one number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct StaticEval(pub i32);

impl StaticEval {
    #[inline(always)]
    pub fn new(value: i32, uncertainty: i32) -> StaticEval {
        StaticEval(value.clamp(-LARGEST, LARGEST) * STEPS + (uncertainty / STEP).min(STEPS - 1))
    }

    /// For a value that the network did not give. It gets the usual uncertainty.
    pub fn assumed(value: i32) -> StaticEval {
        StaticEval::new(value, USUAL_UNCERTAINTY)
    }

    #[inline(always)]
    pub fn value(self) -> i32 {
        self.0.div_euclid(STEPS)
    }

    #[inline(always)]
    pub fn uncertainty(self) -> i32 {
        self.0.rem_euclid(STEPS) * STEP + STEP / 2
    }
}
