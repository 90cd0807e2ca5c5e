//! What a score means in results. No search uses this.

use crate::game::{Score, Setup};
use crate::rules::luffar::Rule;
use crate::rules::morris::Variant;

/// The log-odds of a lead are `(lead / scale) ^ power`. `scripts/calibrate.py` fits and checks these.
fn curve(setup: Setup) -> (f64, f64) {
    match setup {
        Setup::Morris(rules) => match rules.variant() {
            Variant::Nine => (254.0, 1.63),
            // The plain scale holds on held-out games as well as a fitted one.
            _ => (200.0, 1.0),
        },
        Setup::Luffar(board) => match board.rule {
            Rule::Freestyle => (178.0, 1.1),
            Rule::Standard => (264.0, 1.22),
            Rule::Renju => (222.0, 1.23),
            Rule::FreestyleCaro => (315.0, 1.48),
            Rule::Caro => (251.0, 1.28),
        },
    }
}

impl Score {
    /// The points that the built-in engine gets on average against itself from a position with this
    /// score: 1 for a win, and a half for a draw.
    pub(crate) fn chance_in(self, setup: Setup) -> f64 {
        let (lead, (scale, power)) = (f64::from(self.value()), curve(setup));
        let log_odds = (lead.abs() / scale).powf(power).copysign(lead);
        1.0 / (1.0 + (-log_odds).exp())
    }
}
