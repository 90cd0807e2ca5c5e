//! The UCI options. Those for the rules have Sanmill's names, so that one manager serves both.

use super::super::settings::{MAX_HASH_LOG2, Settings};
use crate::protocol::{Info, InfoKey};
use crate::rules::morris::{Rules, Variant};

/// A number's name, default, least and greatest value.
type Spin = (&'static str, i64, i64, i64);

const THREADS: Spin = ("Threads", 1, 1, 256);
const HASH: Spin = ("Hash", 32, 1, 1 << (MAX_HASH_LOG2 - 10));
const MULTI_PV: Spin = ("MultiPV", 1, 1, 256);
const PIECES: Spin = ("PiecesCount", 9, 3, 12);
const DRAW_PLIES: Spin = ("NMoveRule", Rules::DRAW_PLIES as i64, 0, u32::MAX as i64);
const DIAGONALS: &str = "HasDiagonalLines";
const SLIDES_WHILE_PLACING: &str = "MayMoveInPlacingPhase";
pub(super) const TABLEBASE: &str = "Tablebase";

pub(super) struct Options {
    variant: Variant,
    pieces: Option<u64>,
    draw_plies: u32,
    pub lines: usize,
}

impl Options {
    pub fn new(variant: Variant) -> Options {
        Options {
            variant,
            pieces: None,
            draw_plies: Rules::DRAW_PLIES,
            lines: 1,
        }
    }

    /// The lines that answer `uci`.
    pub fn declarations(&self) -> impl Iterator<Item = String> {
        let pieces = (PIECES.0, self.variant.pieces().into(), PIECES.2, PIECES.3);
        let spins =
            [THREADS, HASH, MULTI_PV, pieces, DRAW_PLIES].map(|(name, default, min, max)| {
                format!("{name} type spin default {default} min {min} max {max}")
            });
        let checks = [
            (DIAGONALS, Variant::Twelve),
            (SLIDES_WHILE_PLACING, Variant::Lasker),
        ]
        .map(|(name, variant)| format!("{name} type check default {}", self.variant == variant));
        let path = format!("{TABLEBASE} type string default <empty>");
        spins
            .into_iter()
            .chain(checks)
            .chain([path])
            .map(|option| format!("option name {option}"))
    }

    pub fn rules(&self) -> Rules {
        let rules = Rules::new(self.variant).with_draw_plies(self.draw_plies);
        self.pieces
            .and_then(|pieces| rules.with_pieces(pieces).ok())
            .unwrap_or(rules)
    }

    /// Sets an option, and tells whether there is one of that name.
    pub fn set(
        &mut self,
        name: &str,
        value: &str,
        settings: &mut Settings,
    ) -> Result<bool, String> {
        let is = |known: &str| known.eq_ignore_ascii_case(name);
        let number = |(name, _, min, max): Spin| {
            let number = value
                .parse()
                .ok()
                .filter(|number| (min..=max).contains(number));
            number.ok_or_else(|| format!("{name} takes a number from {min} to {max}"))
        };
        match () {
            () if is(THREADS.0) => {
                settings.apply(&Info::Number(InfoKey::ThreadNum, number(THREADS)?))
            }
            () if is(HASH.0) => {
                settings.apply(&Info::Number(InfoKey::HashSize, number(HASH)? << 10))
            }
            () if is(MULTI_PV.0) => self.lines = number(MULTI_PV)? as usize,
            () if is(PIECES.0) => self.pieces = Some(number(PIECES)?.unsigned_abs()),
            () if is(DRAW_PLIES.0) => self.draw_plies = number(DRAW_PLIES)? as u32,
            () if is(DIAGONALS) => self.switch(Variant::Twelve, DIAGONALS, value)?,
            () if is(SLIDES_WHILE_PLACING) => {
                self.switch(Variant::Lasker, SLIDES_WHILE_PLACING, value)?
            }
            () => return Ok(false),
        }
        Ok(true)
    }

    fn switch(&mut self, variant: Variant, name: &str, value: &str) -> Result<(), String> {
        let on = value
            .to_ascii_lowercase()
            .parse()
            .map_err(|_| format!("{name} takes true or false"))?;
        match (on, self.variant) {
            (true, Variant::Nine) => self.variant = variant,
            (true, other) if other != variant => {
                return Err(format!(
                    "no variant has both {DIAGONALS} and {SLIDES_WHILE_PLACING}"
                ));
            }
            (false, current) if current == variant => self.variant = Variant::Nine,
            _ => {}
        }
        Ok(())
    }
}
