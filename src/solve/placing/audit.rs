//! Checking the placing phase's planes one position at a time, with the search's move generator.

use std::path::Path;

use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::resident::Loaded;
use crate::engine::morris::board::Board;
use crate::engine::morris::geometry::Geometry;
use crate::engine::morris::tablebase::Wdl;
use crate::engine::morris::tablebase::file::{TableError, TableErrorKind, path_of};
use crate::engine::morris::tablebase::volume::Plane;
use crate::solve::audit::names;

/// The random positions of each plane that are compared with their successors.
const SAMPLES: usize = 2_000;

impl Loaded {
    /// Every reply to a turn of White's after which none stops White, if there is such a turn.
    fn white_keeps(&self, board: Board) -> Option<Vec<Board>> {
        let mut replies = children(board).map(children);
        let kept = replies.find(|replies| replies.clone().all(|next| self.reaches(next)));
        kept.map(Iterator::collect)
    }

    /// A reply that stops White for each of its turns, if each has one.
    fn black_stops(&self, board: Board) -> Option<Vec<Board>> {
        let reply = |after| children(after).find(|&next| !self.reaches(next));
        children(board).map(reply).collect()
    }
}

/// Captures come first, since they lead to the fewest positions.
fn children(board: Board) -> impl Iterator<Item = Board> + Clone {
    let mut moves = board.moves(Geometry::NINE);
    moves.sort_by_key(|mv| !mv.is_capture());
    moves.into_iter().map(move |mv| board.play(mv))
}

fn wrong(folder: &Path, board: Board, goal: Wdl) -> TableError {
    let (sector, hand) = (board.sector(), board.own_hand);
    let (own, other) = (names(board.own), names(board.other));
    let text = format!("{own} to move against {other} does not follow from its successors");
    TableErrorKind::Mismatched(text).at(&path_of(folder, Plane { sector, hand, goal }))
}

pub(crate) fn random_board(plane: Plane, random: &mut impl Rng) -> Board {
    let (own, other) = (plane.sector.mover as usize, plane.sector.opponent as usize);
    let bits: Vec<u32> = sample(random, 24, own + other)
        .iter()
        .map(|point| 1 << point)
        .collect();
    Board {
        own: bits[..own].iter().sum(),
        other: bits[own..].iter().sum(),
        own_hand: plane.hand,
        other_hand: plane.hand,
    }
}

/// Plays from the start against every turn that the opponent can make while placing: as White if
/// `goal` is a draw, and as Black, who denies it, if it is a win. Each line must end in a position
/// that the moving phase's tables do not call lost. Returns the number of positions met, up to symmetry.
pub fn audit(
    folder: &Path,
    pieces: u32,
    goal: Wdl,
    progress: &dyn Fn(f64),
) -> Result<usize, TableError> {
    let start = Board {
        own_hand: pieces,
        other_hand: pieces,
        ..Board::default()
    };
    let (mut frontier, mut met) = (vec![start], 0);
    let mut layer = Loaded::new(folder, pieces, pieces, goal)?;
    for hand in (1..=pieces).rev() {
        let next = Loaded::new(folder, pieces, hand - 1, goal)?;
        let planes: Vec<_> = Plane::layer(pieces, hand, goal).collect();
        planes
            .par_iter()
            .enumerate()
            .try_for_each(|(seed, &plane)| {
                let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
                let mut boards = (0..SAMPLES).map(|_| random_board(plane, &mut random));
                let miss =
                    boards.find(|&board| layer.reaches(board) != next.white_keeps(board).is_some());
                miss.map_or(Ok(()), |board| Err(wrong(folder, board, goal)))
            })?;

        let follow = |&board: &Board| {
            let onward = match goal {
                Wdl::Win => next.black_stops(board),
                _ => next.white_keeps(board),
            };
            let mut onward = onward.ok_or_else(|| wrong(folder, board, goal))?;
            onward.retain(|next| hand > 1 && next.pieces() >= 3);
            onward.shrink_to_fit();
            Ok(onward)
        };
        let onward: Vec<_> = frontier
            .par_iter()
            .map(follow)
            .collect::<Result<_, TableError>>()?;
        met += frontier.len();
        frontier = onward
            .into_par_iter()
            .flatten_iter()
            .map(|board| board.least_image().0)
            .collect();
        frontier.par_sort_unstable_by_key(|board| board.id());
        frontier.dedup();
        layer = next;
        progress(1.0 / f64::from(pieces));
    }
    Ok(met)
}
