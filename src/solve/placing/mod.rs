//! Solving the placing phase, backwards from the moving phase's tables.
//!
//! A placement never returns, so each layer follows from the next one in a single pass. Only the
//! positions with White to move are stored, and one goal of White's is solved at a time. Black's
//! pieces choose a row, and a [`Cube`] holds the row's bits for all of White's at once.

mod audit;
mod cube;
mod resident;

pub use audit::audit;
#[cfg(test)]
pub(crate) use audit::random_board;
pub(crate) use resident::Results;

use std::path::Path;

use rayon::prelude::*;

use super::write::write;
use super::{SolveError, share};
use crate::engine::morris::geometry::{ALL, Geometry, inverse, points};
use crate::engine::morris::tablebase::file::{Reader, TableError};
use crate::engine::morris::tablebase::index::{FEWEST, Places, Rows};
use crate::engine::morris::tablebase::volume::{Plane, Volume};
use crate::engine::morris::tablebase::{Value, Wdl};
use cube::Cube;

/// The rows that one thread reads at a time.
const ROWS_PER_JOB: usize = 64;

/// The memory for all positions in which Black has `size` pieces on the board.
pub fn group_bytes(size: u32) -> u64 {
    (Rows::of(size).sets.len() as u64) << (21 - size)
}

/// For each of Black's sets of one size, up to symmetry, whether White reaches its goal.
struct Group {
    size: u32,
    cubes: Vec<Cube>,
}

impl Group {
    fn new(size: u32, cube: impl Fn(u32) -> Cube + Sync) -> Group {
        let cubes = Rows::of(size).sets.par_iter().map(|&black| cube(black));
        let cubes = cubes.collect();
        Group { size, cubes }
    }

    fn cube(&self, black: u32) -> Cube {
        let (row, symmetry) = Places::of(self.size).locate(black);
        self.cubes[row].clone().moved(inverse(symmetry))
    }
}

/// A whole plane, uncompressed. With empty hands it is read from the distances.
pub fn read(folder: &Path, plane: Plane) -> Result<Vec<u8>, TableError> {
    let (width, stride) = (plane.sector.width(), plane.stride());
    let source: Volume = if plane.hand == 0 {
        plane.sector.into()
    } else {
        plane.into()
    };
    let workers =
        (0..rayon::current_num_threads()).map(|_| Ok((Reader::open(folder, source)?, Vec::new())));
    let mut workers = workers.collect::<Result<Vec<_>, _>>()?;
    let reaches: [u8; 256] =
        std::array::from_fn(|code| (Wdl::from(Value(code as u8)) >= plane.goal).into());
    let mut bits = vec![0; Volume::from(plane).bytes()];
    let jobs = bits
        .chunks_mut(ROWS_PER_JOB * stride)
        .zip((0..).step_by(ROWS_PER_JOB));
    share(jobs, &mut workers, |(reader, codes), (rows, first)| {
        if plane.hand > 0 {
            return reader.read(first * stride, rows);
        }
        codes.resize(rows.len() / stride * width, 0);
        reader.read(first * width, codes)?;
        for (row, codes) in rows.chunks_mut(stride).zip(codes.chunks(width)) {
            for (byte, codes) in row.iter_mut().zip(codes.chunks(8)) {
                *byte = codes
                    .iter()
                    .rev()
                    .fold(0, |byte, &code| byte << 1 | reaches[usize::from(code)]);
            }
        }
        Ok(())
    })?;
    Ok(bits)
}

/// The positions with `hand` pieces in White's hand and in Black's, for one goal.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub folder: &'a Path,
    pub pieces: u32,
    pub hand: u32,
    pub goal: Wdl,
}

impl Layer<'_> {
    fn planes(self, black: u32) -> impl Iterator<Item = Plane> {
        let planes = Plane::layer(self.pieces, self.hand, self.goal);
        planes.filter(move |plane| plane.sector.opponent == black)
    }

    fn next(self) -> Self {
        let hand = self.hand - 1;
        Layer { hand, ..self }
    }

    /// A White with too few pieces has no plane, and so reaches nothing.
    fn load(self, size: u32) -> Result<Group, TableError> {
        let mut group = Group::new(size, |black| Cube::filled(ALL ^ black, false));
        for plane in self.planes(size) {
            let bits = read(self.folder, plane)?;
            let rows = group
                .cubes
                .par_iter_mut()
                .zip(bits.par_chunks(plane.stride()));
            rows.for_each(|(cube, row)| cube.load(plane.sector.mover, row));
        }
        Ok(group)
    }

    /// The positions after White's placement, where Black has `size` pieces on the board.
    fn black_to_move(self, size: u32) -> Result<Group, TableError> {
        if size + self.hand < FEWEST {
            return Ok(Group::new(size, |black| Cube::filled(ALL ^ black, true)));
        }
        let next = self.next().load(size + 1)?;
        Ok(Group::new(size, |black| {
            let mut denied = Cube::filled(ALL ^ black, false);
            for point in points(ALL ^ black) {
                let mut after = next.cube(black | 1 << point).inverted();
                if Geometry::NINE.completions(black) >> point & 1 != 0 {
                    after = after.before_capture();
                }
                denied.unite(after.widened(point));
            }
            denied.inverted()
        }))
    }

    /// Writes the planes in which Black has one of `sizes`, which rise, and tells of each when done.
    pub fn solve(self, sizes: &[u32], done: &dyn Fn(u32)) -> Result<(), SolveError> {
        let mut last = None;
        for &size in sizes {
            let captured = match last.take().filter(|last: &Group| last.size + 1 == size) {
                None if size > 0 => Some(self.black_to_move(size - 1)?),
                kept => kept,
            };
            let quiet = self.black_to_move(size)?;
            let solved = Group::new(size, |black| {
                white_to_move(black, &quiet, captured.as_ref())
            });
            for plane in self.planes(size) {
                let mut bits = vec![0; Volume::from(plane).bytes()];
                let rows = solved
                    .cubes
                    .par_iter()
                    .zip(bits.par_chunks_mut(plane.stride()));
                rows.for_each(|(cube, row)| cube.store(plane.sector.mover, row));
                write(self.folder, plane, &bits)?;
            }
            last = Some(quiet);
            done(size);
        }
        Ok(())
    }
}

/// `captured` has a Black piece fewer than `quiet`, unless Black has none to lose.
fn white_to_move(black: u32, quiet: &Group, captured: Option<&Group>) -> Cube {
    let ordered = |cubes: &mut dyn Iterator<Item = Cube>| {
        let mut union = Cube::filled(ALL ^ black, false);
        cubes.for_each(|cube| union.unite(cube));
        union
    };
    let quiet = ordered(&mut std::iter::once(quiet.cube(black)));
    let Some(captured) = captured else {
        return quiet.before_placing(&quiet);
    };
    let victims = points(Geometry::NINE.capturable(black));
    let mut captures = victims.map(|victim| captured.cube(black ^ 1 << victim).narrowed(victim));
    quiet.before_placing(&ordered(&mut captures))
}
