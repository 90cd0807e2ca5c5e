//! Why a command did not complete, and the exit status that says so.

use std::fmt::Display;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Bad usage or input: the user has something to correct.
    #[error("{0}")]
    Input(String),
    /// The machine let us down, or a check failed.
    #[error("{0}")]
    Failed(String),
    #[error("interrupted")]
    Interrupted,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn reading(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("cannot write {}: {cause}", path.display()))
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Failed(_) => 1,
            Self::Interrupted => 130,
        }
    }
}
