//! Sharing a list of jobs between threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

/// Runs `work` on every job, with a thread for each of `states`. A thread stops at its first error.
pub fn share<J, S: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    states: &mut [S],
    work: impl Fn(&mut S, J) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let run = |state: &mut S| std::iter::from_fn(next).try_for_each(|job| work(state, job));
    let (first, rest) = states.split_first_mut().expect("at least one thread");
    thread::scope(|scope| {
        let others: Vec<_> = rest
            .iter_mut()
            .map(|state| scope.spawn(|| run(state)))
            .collect();
        let own = run(first);
        let joined = others.into_iter().map(|other| other.join());
        let results = joined.map(|ended| ended.unwrap_or_else(|e| std::panic::resume_unwind(e)));
        results.fold(own, Result::and)
    })
}
