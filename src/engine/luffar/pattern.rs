//! What a stone on an empty cell would make along one line.
//!
//! A colour sees up to five cells each way, as far as the first enemy stone or the edge. Each way
//! is a byte: a bit for every visible cell (set for an own stone, nearest first), then a marker
//! bit. `0b1010` is "empty, own stone, empty, blocked". Caro must tell an enemy stone from the
//! edge, and sets [`CLOSED`] for it. The two bytes together are the line's [`Code`].

use crate::rules::Side;
use crate::rules::luffar::Rule;

pub(crate) type Code = u16;

pub(super) const REACH: u32 = 5;
pub(super) const CLOSED: u8 = 64;
/// The size of a table indexed by [`slot`].
pub(super) const CODES: usize = 1 << 15;

/// A code as an index that needs no bounds check.
#[inline(always)]
pub(super) fn slot(code: Code) -> usize {
    usize::from(code) % CODES
}

/// A line's class, weakest first. `*` is the new stone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pattern {
    /// No five can pass through the cell.
    Dead,
    /// `XXX*XX` for renju's Black.
    Overline,
    /// `O*....`
    ClosedOne,
    /// `..*...`
    OpenOne,
    /// `OX*...`
    ClosedTwo,
    /// `.X..*.`: at most two cells make it an open three.
    NarrowTwo,
    /// `..X.*..`: three do.
    OpenTwo,
    /// `...X*...`: four do.
    WideTwo,
    /// `OXX*..`
    ClosedThree,
    /// `.XX.*.`: one cell makes it an open four.
    OpenThree,
    /// `..XX*..`: two do.
    WideThree,
    /// `OXXX*.`: one enemy stone stops it.
    Four,
    /// `X.X*X.X` for renju's Black.
    SplitFours,
    /// `.XXX*.`: no enemy stone stops it.
    OpenFour,
    /// `XXXX*`
    Five,
}

pub(crate) const PATTERNS: usize = Pattern::Five as usize + 1;

fn visible(half: u8) -> u32 {
    (half & !CLOSED).ilog2()
}

/// The number of own stones that touch the centre in a row.
fn run(half: u8) -> u32 {
    half.trailing_ones().min(visible(half))
}

/// Every code that a board can hold.
pub(super) fn all_codes() -> impl Iterator<Item = Code> {
    let halves = || (1..CLOSED).chain(CLOSED + 1..CLOSED + (1 << REACH));
    halves().flat_map(move |low| halves().map(move |high| Code::from_le_bytes([low, high])))
}

/// The bit of each visible empty cell.
fn empty_bits(code: Code) -> impl Iterator<Item = u32> {
    let [low, high] = code.to_le_bytes();
    let bits = (0..visible(low)).chain(8..8 + visible(high));
    bits.filter(move |bit| code >> bit & 1 == 0)
}

/// The code after something that is no own stone lands on `bit`. `closed` is [`CLOSED`] or 0.
#[inline(always)]
pub(super) fn blocked(code: Code, bit: u32, closed: u8) -> Code {
    let half = bit & 8;
    let beyond = (0xff << half) & (0xffff << bit);
    code & !beyond | 1 << bit | Code::from(closed) << half
}

/// Classifies the codes of one colour under one rule.
pub(super) struct Classifier {
    rule: Rule,
    side: Side,
    known: Vec<Option<Pattern>>,
}

impl Classifier {
    pub fn new(rule: Rule, side: Side) -> Self {
        let known = vec![None; CODES];
        Classifier { rule, side, known }
    }

    pub fn pattern(&mut self, code: Code) -> Pattern {
        if let Some(pattern) = self.known[slot(code)] {
            return pattern;
        }
        let pattern = self
            .immediate(code)
            .unwrap_or_else(|| self.by_next_stone(code));
        self.known[slot(code)] = Some(pattern);
        pattern
    }

    fn is_five(&self, code: Code) -> bool {
        let halves = code.to_le_bytes();
        let closed = |&half: &u8| half & CLOSED != 0 && run(half) == visible(half);
        let length = 1 + run(halves[0]) + run(halves[1]);
        self.rule
            .row_wins(self.side, length as usize, halves.iter().all(closed))
    }

    fn completions(&self, code: Code) -> impl Iterator<Item = u32> {
        empty_bits(code).filter(move |bit| self.is_five(code | 1 << bit))
    }

    /// Fives, overlines and fours.
    fn immediate(&self, code: Code) -> Option<Pattern> {
        let has_fouls = self.rule == Rule::Renju && self.side == Side::First;
        let length = |code: Code| 1 + code.to_le_bytes().map(run).iter().sum::<u32>();
        if self.is_five(code) {
            return Some(Pattern::Five);
        }
        if has_fouls && length(code) > 5 {
            return Some(Pattern::Overline);
        }
        self.completions(code).next()?;
        let stops = |bit: u32| {
            self.completions(blocked(code, bit, CLOSED))
                .next()
                .is_none()
        };
        Some(if empty_bits(code).any(stops) {
            Pattern::Four
        } else if has_fouls && length(code) != 4 {
            Pattern::SplitFours
        } else {
            Pattern::OpenFour
        })
    }

    /// One step below the best that one more stone reaches.
    fn by_next_stone(&mut self, code: Code) -> Pattern {
        use Pattern::*;
        let next: Vec<Pattern> = empty_bits(code)
            .map(|bit| self.pattern(code | 1 << bit))
            .collect();
        let count = |class: &[Pattern]| next.iter().filter(|p| class.contains(p)).count();
        match (
            next.iter().max(),
            count(&[OpenFour]),
            count(&[OpenThree, WideThree]),
        ) {
            (Some(OpenFour), 1, _) => OpenThree,
            (Some(OpenFour), ..) => WideThree,
            (Some(Four | SplitFours), ..) => ClosedThree,
            (Some(OpenThree | WideThree), _, ..=2) => NarrowTwo,
            (Some(OpenThree | WideThree), _, 3) => OpenTwo,
            (Some(OpenThree | WideThree), ..) => WideTwo,
            (Some(ClosedThree), ..) => ClosedTwo,
            (Some(NarrowTwo | OpenTwo | WideTwo), ..) => OpenOne,
            (Some(ClosedTwo), ..) => ClosedOne,
            _ => Dead,
        }
    }
}
