//! What a stone on an empty cell would threaten, from its four lines together.

use super::pattern::{CLOSED, CODES, Classifier, Code, Pattern, all_codes, slot};
use crate::rules::Side;
use crate::rules::luffar::Rule;
use std::sync::OnceLock;

/// As much of a [`Pattern`] as tactics need. It fits three bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Quiet,
    /// A closed three or an open two: the stuff of the next threat.
    Support,
    Three,
    Four,
    OpenFour,
    Five,
    /// An overline or two fours in one line, for renju's Black.
    Foul,
}

impl From<Pattern> for Kind {
    fn from(pattern: Pattern) -> Kind {
        use Pattern::*;
        match pattern {
            Dead | ClosedOne | OpenOne | ClosedTwo => Kind::Quiet,
            NarrowTwo | OpenTwo | WideTwo | ClosedThree => Kind::Support,
            OpenThree | WideThree => Kind::Three,
            Four => Kind::Four,
            OpenFour => Kind::OpenFour,
            Five => Kind::Five,
            Overline | SplitFours => Kind::Foul,
        }
    }
}

/// The kinds of a cell's four lines, three bits each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Kinds(pub u16);

const COMBINATIONS: usize = 1 << 12;

impl Kinds {
    #[inline(always)]
    pub fn of([a, b, c, d]: [Kind; 4]) -> Kinds {
        Kinds(a as u16 | (b as u16) << 3 | (c as u16) << 6 | (d as u16) << 9)
    }

    #[inline(always)]
    pub fn with(self, line: usize, kind: Kind) -> Kinds {
        Kinds(self.0 & !(7 << (3 * line)) | (kind as u16) << (3 * line))
    }

    #[inline(always)]
    pub fn is(self, line: usize, kind: Kind) -> bool {
        self.0 >> (3 * line) & 7 == kind as u16
    }

    fn count(self, kind: Kind) -> usize {
        (0..4).filter(|&line| self.is(line, kind)).count()
    }
}

/// A cell's forcing class, weakest first. The board keeps a set of cells for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Threat {
    None,
    DoubleThree,
    Four,
    /// A four that also builds something on another line.
    SupportedFour,
    FourThree,
    /// An open four or two fours: five cannot be stopped.
    WinningFour,
    Five,
}

pub(super) const THREATS: usize = 8;

/// What a cell's lines say about a renju foul.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Foul {
    No,
    Yes,
    /// Two threes, which count only if they can really be extended.
    Suspect,
}

fn foul_of(kinds: Kinds) -> Foul {
    let fours = kinds.count(Kind::Four) + kinds.count(Kind::OpenFour);
    match () {
        () if kinds.count(Kind::Five) > 0 => Foul::No,
        () if kinds.count(Kind::Foul) > 0 || fours > 1 => Foul::Yes,
        () if kinds.count(Kind::Three) > 1 => Foul::Suspect,
        () => Foul::No,
    }
}

fn threat_of(kinds: Kinds, foul: Foul) -> Threat {
    let fours = kinds.count(Kind::Four) + 2 * kinds.count(Kind::OpenFour);
    match (foul, fours, kinds.count(Kind::Three)) {
        _ if kinds.count(Kind::Five) > 0 => Threat::Five,
        // A suspect four may be unplayable, so nothing is proved from it without playing it.
        (Foul::Suspect, 1.., _) => Threat::SupportedFour,
        (Foul::Suspect | Foul::Yes, ..) => Threat::None,
        (_, 2.., _) => Threat::WinningFour,
        (_, 1, 1..) => Threat::FourThree,
        (_, 1, _) if kinds.count(Kind::Support) > 0 => Threat::SupportedFour,
        (_, 1, _) => Threat::Four,
        (_, _, 2..) => Threat::DoubleThree,
        _ => Threat::None,
    }
}

/// One colour's look-up tables under one rule.
pub(super) struct Tables {
    patterns: [Pattern; CODES],
    kinds: [Kind; CODES],
    threats: [Threat; COMBINATIONS],
    fouls: [Foul; COMBINATIONS],
    /// Whether this is renju's Black.
    pub has_fouls: bool,
    /// The mark that an enemy stone leaves on a code: [`CLOSED`] in caro, else 0.
    pub closed: u8,
}

impl Tables {
    /// Built on first use, in about a millisecond.
    pub fn get(rule: Rule, side: Side) -> &'static Tables {
        static CACHE: [[OnceLock<Box<Tables>>; 2]; Rule::ALL.len()] =
            [const { [const { OnceLock::new() }; 2] }; Rule::ALL.len()];
        let side = if rule == Rule::Renju {
            side
        } else {
            Side::First
        };
        CACHE[rule as usize][side.index()].get_or_init(|| Tables::build(rule, side))
    }

    fn build(rule: Rule, side: Side) -> Box<Tables> {
        let caro = matches!(rule, Rule::Caro | Rule::FreestyleCaro);
        let mut tables = Box::new(Tables {
            patterns: [Pattern::Dead; CODES],
            kinds: [Kind::Quiet; CODES],
            threats: [Threat::None; COMBINATIONS],
            fouls: [Foul::No; COMBINATIONS],
            has_fouls: rule == Rule::Renju && side == Side::First,
            closed: if caro { CLOSED } else { 0 },
        });
        let mut classifier = Classifier::new(rule, side);
        for code in all_codes() {
            tables.patterns[slot(code)] = classifier.pattern(code);
            tables.kinds[slot(code)] = classifier.pattern(code).into();
        }
        for index in 0..COMBINATIONS {
            let kinds = Kinds(index as u16);
            if tables.has_fouls {
                tables.fouls[index] = foul_of(kinds);
            }
            tables.threats[index] = threat_of(kinds, tables.fouls[index]);
        }
        tables
    }

    pub fn pattern(&self, code: Code) -> Pattern {
        self.patterns[slot(code)]
    }

    #[inline(always)]
    pub fn kind(&self, code: Code) -> Kind {
        self.kinds[slot(code)]
    }

    #[inline(always)]
    pub fn threat(&self, kinds: Kinds) -> Threat {
        self.threats[usize::from(kinds.0) % COMBINATIONS]
    }

    #[inline(always)]
    pub fn foul(&self, kinds: Kinds) -> Foul {
        self.fouls[usize::from(kinds.0) % COMBINATIONS]
    }
}
