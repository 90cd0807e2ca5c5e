//! Reading solved sectors back: their totals, and each value against its successors.

use std::path::Path;

use super::file::{Fault, Reader, TableError, path_of, read_whole};
use super::index::{Gaps, Ranks, Sector, subsets};
use super::value::Value;
use super::workers::share;
use crate::engine::morris::board::Board;
use crate::engine::morris::geometry::{Geometry, image, points};
use crate::rules::morris::Point;

/// The rows that one thread reads at a time.
const ROWS_PER_JOB: usize = 16;

/// How many positions have each stored value.
#[derive(Clone)]
pub struct Totals {
    /// Without symmetry.
    pub positions: [u64; 256],
    /// Counting the 16 images of a position once.
    pub classes: [u64; 256],
}

impl Totals {
    const NONE: Totals = Totals {
        positions: [0; 256],
        classes: [0; 256],
    };
}

/// The mover's pieces in each column of the row `other`.
fn columns(sector: Sector, other: u32) -> impl Iterator<Item = u32> {
    let gaps = Gaps::around(other);
    subsets(24 - sector.opponent, sector.mover).map(move |packed| gaps.spread(packed))
}

/// Calls `visit` with a thread's state, a row's number and its values, for every row.
fn for_each_row<S: Send + Clone>(
    (folder, sector, threads): (&Path, Sector, usize),
    state: S,
    progress: &(dyn Fn(f64) + Sync),
    visit: impl Fn(&mut S, usize, &[u8]) -> Result<(), TableError> + Sync,
) -> Result<Vec<S>, TableError> {
    let (rows, width) = (sector.rows().sets.len(), sector.width());
    let workers =
        (0..threads).map(|_| Ok((Reader::open(folder, sector)?, Vec::new(), state.clone())));
    let mut workers = workers.collect::<Result<Vec<_>, _>>()?;
    share(
        (0..rows).step_by(ROWS_PER_JOB),
        &mut workers,
        |(reader, values, state), first| {
            let count = ROWS_PER_JOB.min(rows - first);
            values.resize(count * width, 0);
            reader.read(first * width, values)?;
            progress(count as f64 / rows as f64);
            (first..)
                .zip(values.chunks(width))
                .try_for_each(|(row, values)| visit(state, row, values))
        },
    )?;
    Ok(workers.into_iter().map(|(_, _, state)| state).collect())
}

/// Counts a sector's values.
pub fn totals(
    folder: &Path,
    sector: Sector,
    threads: usize,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Totals, TableError> {
    let rows = sector.rows();
    let count_row = |totals: &mut Totals, row: usize, values: &[u8]| {
        let stabiliser = rows.stabilisers[row];
        let mut found = [[0_u64; 256]; 4];
        // Four tallies in turn, so that a run of equal values does not wait on one counter.
        values
            .iter()
            .enumerate()
            .for_each(|(i, &code)| found[i % 4][usize::from(code)] += 1);
        for code in 0..256 {
            let count: u64 = found.iter().map(|tally| tally[code]).sum();
            totals.positions[code] += count * u64::from(16 / stabiliser.count_ones());
            totals.classes[code] += count;
        }
        if stabiliser != 1 {
            for (own, &code) in columns(sector, rows.sets[row]).zip(values) {
                let is_copy = points(stabiliser ^ 1).any(|symmetry| image(symmetry, own) < own);
                totals.classes[usize::from(code)] -= u64::from(is_copy);
            }
        }
        Ok(())
    };
    let parts = for_each_row((folder, sector, threads), Totals::NONE, progress, count_row)?;
    Ok(Totals {
        positions: std::array::from_fn(|code| parts.iter().map(|part| part.positions[code]).sum()),
        classes: std::array::from_fn(|code| parts.iter().map(|part| part.classes[code]).sum()),
    })
}

/// Checks that each value of a sector follows from its successors' values.
///
/// It plays forward with the search's move generator, and shares only the index with the solver.
pub fn verify(
    folder: &Path,
    sector: Sector,
    threads: usize,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<(), TableError> {
    let (twin, ranks) = (sector.twin(), Ranks::of(sector.mover));
    let quiet = read_whole(folder, twin, threads)?;
    let captured = twin
        .lower()
        .map(|lower| Ok((lower, read_whole(folder, lower, threads)?)));
    let captured = captured.transpose()?;
    let check_row = |after: &mut Vec<u8>, row: usize, values: &[u8]| {
        let other = sector.rows().sets[row];
        let gaps = Gaps::around(other);
        // Every quiet move ends in this row with the other side to move: fetch those just once.
        after.clear();
        after.extend(columns(sector, other).map(|own| quiet[twin.slot(other, own)]));
        for (own, &stored) in columns(sector, other).zip(values) {
            let board = Board {
                own,
                other,
                ..Board::default()
            };
            let mut best = 0;
            board.for_each_move(Geometry::NINE, board.empty(), |mv| {
                let next = board.play(mv);
                let code = match &captured {
                    _ if !mv.is_capture() => after[ranks.rank(gaps.pack(next.other))],
                    Some((lower, values)) => values[lower.slot(next.own, next.other)],
                    None => Value::LOST.0,
                };
                best = best.max(Value(code).appeal());
            });
            let due = if best == 0 {
                Value::LOST
            } else {
                Value::with_appeal(best).before()
            };
            if due != Value(stored) {
                return Err(wrong_value(board, Value(stored), due).at(&path_of(folder, sector)));
            }
        }
        Ok(())
    };
    for_each_row((folder, sector, threads), Vec::new(), progress, check_row).map(drop)
}

fn wrong_value(board: Board, stored: Value, due: Value) -> Fault {
    let names = |set: u32| {
        let held = Point::all().filter(|point| set >> point.index() & 1 != 0);
        held.map(|point| point.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let (own, other) = (names(board.own), names(board.other));
    Fault::Mismatched(format!(
        "{own} to move against {other} is stored as a {stored}, but its successors give a {due}"
    ))
}
