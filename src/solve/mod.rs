//! Building and checking Morris tablebases. The work is spread over the current rayon pool.

mod audit;
mod error;
mod machine;
mod placing;
mod plan;
mod retrograde;
mod summary;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use error::SolveError;
pub(crate) use placing::Results;
#[cfg(test)]
pub(crate) use placing::random_board;
pub(crate) use plan::{Progress, Solve};

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::engine::memory::{self, Block};
use crate::engine::morris::tablebase::{TableError, TableErrorKind};

/// Zeroed memory for a sector of `folder`.
fn zeroed(bytes: usize, folder: &Path) -> Result<Block, TableError> {
    memory::zeroed(bytes).map_err(|error| TableErrorKind::Io(error).at(folder))
}

/// Runs `work` on every job, each thread with one of `states`. Rayon's own `for_each_init` makes
/// a state for every piece of work, and these are too large for that, or outlive the call.
fn share<J, S: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    states: &mut [S],
    work: impl Fn(&mut S, J) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let states = states.par_iter_mut().with_max_len(1);
    states.try_for_each(|state| std::iter::from_fn(next).try_for_each(|job| work(state, job)))
}
