//! `fivemill train`: self-play, and fitting the five-in-a-row network to it.

mod adam;
mod fit;
mod gradient;
mod opening;
mod samples;
mod selfplay;
mod shard;
mod start;
#[cfg(test)]
mod tests;

use crate::engine::luffar::network::weights::Model;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Train the five-in-a-row evaluation on the engine's own games
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, clap::Subcommand)]
enum Step {
    /// Play games into a folder of shards; the same command resumes
    Generate(selfplay::Args),
    /// Fit weights to shards, and report the loss on held-out games
    Fit(fit::Args),
}

/// Why training stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments or a file's content cannot be used.
    #[error("{0}")]
    Input(String),
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
        let path = path.to_owned();
        |source| Error::Io { path, source }
    }

    fn input(path: &Path, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {cause}", path.display()))
    }
}

/// Runs the subcommand. Results go to stdout and progress to stderr.
pub fn run(args: &Args) -> Result<(), Error> {
    match &args.step {
        Step::Generate(args) => selfplay::run(args),
        Step::Fit(args) => fit::run(args),
    }
}

/// No shard or weights file comes near this.
const MAX_FILE_BYTES: u64 = 64 << 20;

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    if path.metadata().map_err(Error::io(path))?.len() > MAX_FILE_BYTES {
        return Err(Error::input(path, "larger than the limit of 64 MB"));
    }
    std::fs::read(path).map_err(Error::io(path))
}

fn read_model(path: &Path) -> Result<Model, Error> {
    Model::from_bytes(&read_file(path)?).map_err(|cause| Error::input(path, cause))
}

/// The file appears whole or not at all.
fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let write = || {
        let mut file = std::fs::File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        std::fs::rename(&draft, path)
    };
    write().map_err(Error::io(path))
}
