//! What a reader found, before the rules are known and the moves are checked.

use std::fmt::Display;

use super::{Sheet, Verdict};
use crate::records::{Board, Conditions, Move, Setup};
use crate::rules::luffar::Rule;

/// The boards that a file with no size may be meant for.
pub(super) const USUAL_SIZES: [u32; 3] = [15, 20, 22];

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(super) struct Damage {
    pub line: usize,
    cause: String,
}

impl Damage {
    pub fn at(line: usize, cause: impl Display) -> Self {
        Self {
            line,
            cause: cause.to_string(),
        }
    }

    pub fn expected(line: usize, what: &str, found: &str) -> Self {
        let found: String = found.chars().take(30).collect();
        Self::at(line, format!("expected {what}, found {found:?}"))
    }
}

#[derive(Default)]
pub(super) struct Draft {
    /// Where the game begins.
    pub line: usize,
    pub id: Option<u64>,
    /// What the file says about the game and its rules.
    pub stated: Conditions,
    /// The board to assume, if the moves fit on it.
    pub least_size: u32,
    /// Whether the moves may tell the rule, as they do in a whole game from another program.
    pub rule_is_open: bool,
    pub names: [String; 2],
    /// Each with its line.
    pub moves: Vec<(usize, Move)>,
    pub opening: usize,
    pub times: Vec<u64>,
    /// The file's word on the ending. It counts unless the board says otherwise.
    pub verdict: Option<Verdict>,
}

impl Draft {
    pub fn settle(self, place: u64, given: &Conditions) -> Result<Sheet, Damage> {
        let (setup, board) = self.find_rules(given)?;
        let played = board
            .outcome()
            .map(|end| Verdict::new(end.winner.into(), end.ending.into()));
        let agrees = |told: &Verdict| {
            played
                .as_ref()
                .is_none_or(|end| (end.result, end.reason) == (told.result, told.reason))
        };
        Ok(Sheet {
            id: self.id.unwrap_or(place),
            setup,
            names: self.names,
            moves: board.moves(),
            opening: self.opening,
            times: self.times,
            verdict: self.verdict.filter(agrees).or(played),
            original: None,
        })
    }

    /// One more than the largest coordinate in use.
    pub fn extent(&self) -> u32 {
        let reach = |&(_, played): &(usize, Move)| match played {
            Move::Luffar(point) => u32::from(point.x.max(point.y)) + 1,
            Move::Morris(_) => 0,
        };
        self.moves.iter().map(reach).max().unwrap_or(0)
    }

    fn find_rules(&self, given: &Conditions) -> Result<(Setup, Board), Damage> {
        let stated = self.stated.clone();
        let mut conditions = match stated.game.as_deref() {
            Some("morris") => Conditions {
                variant: stated.variant.or(given.variant.clone()),
                pieces: stated.pieces.or(given.pieces),
                draw_plies: stated.draw_plies.or(given.draw_plies),
                ..stated
            },
            _ => {
                let needed = self.extent().max(self.least_size);
                let fitting = USUAL_SIZES.into_iter().find(|&size| size >= needed);
                Conditions {
                    rule: stated.rule.or(given.rule.clone()),
                    size: stated
                        .size
                        .or(given.size)
                        .or(fitting)
                        .or(Some(USUAL_SIZES[2])),
                    ..stated
                }
            }
        };
        if conditions.rule.is_some() || !self.rule_is_open {
            return self.replay(&conditions);
        }

        // The first rule under which the last move ends the game; failing that, the first that allows the game.
        let mut rules = [
            Rule::Standard,
            Rule::Freestyle,
            Rule::Caro,
            Rule::FreestyleCaro,
        ];
        if conditions.size == Some(20) {
            rules.swap(0, 1); // Gomocup plays only freestyle on this board.
        }
        let attempts = rules.map(|rule| {
            conditions.rule = Some(rule.name().to_owned());
            self.replay(&conditions)
        });
        let rank = |attempt: &Result<(Setup, Board), Damage>| match attempt {
            Ok((_, board)) => usize::from(board.outcome().is_none()),
            // The rule that got furthest gives the most telling error.
            Err(damage) => usize::MAX - damage.line,
        };
        attempts
            .into_iter()
            .min_by_key(rank)
            .expect("there are four")
    }

    fn replay(&self, conditions: &Conditions) -> Result<(Setup, Board), Damage> {
        let setup = Setup::new(conditions).map_err(|cause| Damage::at(self.line, cause))?;
        let mut board = setup.board();
        for (&(line, played), number) in self.moves.iter().zip(1..) {
            let illegal = |cause| {
                Damage::at(
                    line,
                    format!("move {number}, {played}, is illegal: {cause}"),
                )
            };
            board.play(played).map_err(illegal)?;
        }
        Ok((setup, board))
    }
}
