//! A book of random openings that an engine finds level, or leaning to one side.

use std::collections::{BTreeMap, HashSet};
use std::ops::{ControlFlow, RangeInclusive};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::adjudicate;
use super::crew::{Bench, Crew};
use super::error::{RefereeError, Result};
use crate::game::{Board, Move, Setup};
use crate::players::{EngineSettings, Player, PlayerError};

/// We give up after this many candidates in a row that add nothing to the book.
const MAX_MISSES: u32 = 2000;
/// ... or this many, if screens turn most of them down cheaply. One in a thousand may pass them all.
const MAX_SCREENED_MISSES: u32 = 20_000;
/// ... or after this many without any score at all.
const MAX_UNSCORED: u32 = 20;
/// Luffar stones lie within this distance of the opening's centre, so that they interact.
const SPREAD: u8 = 3;

/// From this many nodes on, a judge sees only the candidates that its screens have passed.
const SCREENED_FROM: u64 = 100_000;
/// The screens search these fractions of its nodes.
const SCREENS: [u64; 2] = [256, 16];

#[derive(PartialEq)]
enum Finding {
    Wanted,
    Unwanted,
    Unscored,
}

pub(crate) struct Search {
    pub setup: Setup,
    pub seed: u64,
    pub lengths: RangeInclusive<usize>,
    /// How far from zero an opening's score may lie, either way.
    pub scores: RangeInclusive<i64>,
}

/// The engines of a [`Search`]'s crew: the judge, then its screens if it needs any.
pub(crate) fn judges(judge: EngineSettings) -> Vec<EngineSettings> {
    let deep = judge.nodes.filter(|&nodes| nodes >= SCREENED_FROM);
    let screen = |nodes: u64| EngineSettings {
        nodes: Some(nodes),
        ..judge.clone()
    };
    let screens = deep.map(|nodes| SCREENS.map(|part| screen(nodes / part)));
    std::iter::once(judge)
        .chain(screens.into_iter().flatten())
        .collect()
}

impl Search {
    /// Hands `count` openings to `found`, each with the number of candidates tried so far, unless
    /// the user interrupts. The crew's engines are the [`judges`].
    pub fn run(
        &self,
        crew: &Crew,
        count: usize,
        mut found: impl FnMut(&[Move], u64),
    ) -> Result<()> {
        // Findings are taken in the order of their candidates, so concurrency does not change the book.
        let mut waiting = BTreeMap::new();
        let mut positions = HashSet::new();
        let mut tried = 0;
        let mut misses = 0;
        let mut any_score = false;
        let is_screened = crew.engines.len() > 1;
        let most_misses = match is_screened {
            true => MAX_SCREENED_MISSES,
            false => MAX_MISSES,
        };
        crew.run(
            0..,
            |bench, number| {
                let board = self.candidate(number);
                let finding = self.judge(bench, is_screened, &board)?;
                Ok((number, (finding, board.moves())))
            },
            |finding| {
                waiting.extend(finding);
                while let Some((finding, moves)) = waiting.remove(&tried) {
                    tried += 1;
                    misses += 1;
                    any_score |= finding != Finding::Unscored;
                    if finding == Finding::Wanted && positions.insert(canonical(self.setup, &moves))
                    {
                        found(&moves, tried);
                        misses = 0;
                    }
                    if positions.len() == count {
                        return Ok(ControlFlow::Break(()));
                    } else if !any_score && misses >= MAX_UNSCORED {
                        return Err(RefereeError::NoScores);
                    } else if misses >= most_misses {
                        let found = positions.len();
                        let wanted = count;
                        return Err(RefereeError::FewOpenings {
                            found,
                            wanted,
                            misses,
                        });
                    }
                }
                Ok(ControlFlow::Continue(()))
            },
        )
    }

    /// The same number always gives the same opening.
    fn candidate(&self, number: u64) -> Board {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(number);
        let size = match self.setup {
            Setup::Luffar(board) => board.size(),
            Setup::Morris(_) => 1,
        };
        let edge = SPREAD.min((size - 1) / 2);
        let [x, y] = [(); 2].map(|()| random.random_range(edge..size - edge));
        let mut board = self.setup.board();
        for _ in 0..random.random_range(self.lengths.clone()) {
            let mut moves = board.legal_moves();
            moves.retain(|played| match played {
                Move::Luffar(point) => point.x.abs_diff(x).max(point.y.abs_diff(y)) <= SPREAD,
                _ => true,
            });
            if moves
                .choose(&mut random)
                .is_none_or(|&played| board.play(played).is_err())
            {
                break;
            }
        }
        board
    }

    fn judge(
        &self,
        bench: &mut Bench,
        is_screened: bool,
        board: &Board,
    ) -> std::result::Result<Finding, PlayerError> {
        if !is_screened {
            return self.examine(bench.seat([0])[0], board.clone(), 2);
        }
        // The screens have heard both sides, so the deep search is made only once.
        for (judge, plies) in bench.seat([1, 2, 0]).into_iter().zip([2, 2, 1]) {
            match self.examine(judge, board.clone(), plies)? {
                Finding::Wanted => {}
                other => return Ok(other),
            }
        }
        Ok(Finding::Wanted)
    }

    /// Asks for a score now, and with two `plies` again after the mover's best.
    fn examine(
        &self,
        judge: &mut Player,
        mut board: Board,
        plies: usize,
    ) -> std::result::Result<Finding, PlayerError> {
        let mut earlier = 0;
        for _ in 0..plies {
            if board.outcome().is_some() {
                return Ok(Finding::Unwanted);
            }
            judge.new_game()?;
            let answer = judge.choose(&board)?;
            let Some(score) = answer.score.map(adjudicate::value) else {
                return Ok(Finding::Unscored);
            };
            let both_claim_it = *self.scores.start() > 0 && score.signum() == earlier;
            earlier = score.signum();
            let fits = self.scores.contains(&score.abs()) && !both_claim_it;
            if !fits || board.play(answer.reply).is_err() {
                return Ok(Finding::Unwanted);
            }
        }
        Ok(Finding::Wanted)
    }
}

/// The same for openings that differ only by symmetry or by the order of each side's moves.
fn canonical(setup: Setup, moves: &[Move]) -> Vec<(usize, Move)> {
    let image = |symmetry| {
        let mut image: Vec<_> = moves
            .iter()
            .enumerate()
            .map(|(ply, &played)| (ply % 2, setup.transform(played, symmetry)))
            .collect();
        image.sort();
        image
    };
    (0..setup.symmetries()).map(image).min().unwrap_or_default()
}
