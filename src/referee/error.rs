//! Why the referee could not do what it was asked.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::config::error::ConfigError;
use super::schedule::MAX_ENGINES;
use super::suite::error::SuiteError;
use super::tune::error::TuningError;
use crate::engine::morris::tablebase::TableError;
use crate::players::{InstallError, PlayerError};
use crate::records::{JournalError, ReadError, RecordError};
use crate::storage;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RefereeError {
    #[error(transparent)]
    Settings(#[from] ConfigError),
    #[error("league {0}: {1}")]
    League(String, Box<RefereeError>),
    #[error(transparent)]
    Storage(#[from] storage::StorageError),
    #[error("{}: {cause}", path.display())]
    Refused {
        path: PathBuf,
        cause: Box<FolderError>,
    },
    #[error("{}, {cause}", path.display())]
    Book {
        path: PathBuf,
        cause: Box<ReadError>,
    },
    #[error("{}: the book holds no opening", .0.display())]
    EmptyBook(PathBuf),
    #[error(transparent)]
    Tables(#[from] TableError),
    #[error("cannot write {}: {cause}. The games so far are kept, and the same command resumes", path.display())]
    Append { path: PathBuf, cause: io::Error },
    /// An engine's fault where no game is at stake, or the machine's.
    #[error(transparent)]
    Engine(#[from] PlayerError),
    #[error("cannot install {0}: {1}")]
    Install(String, Box<InstallError>),
    #[error("cannot start a thread: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("the engine reports no scores, such as MESSAGE depth 5 ev -35")]
    NoScores,
    #[error(
        "found only {found} of {wanted} openings, and none among the last {misses} candidates; raise --margin or --moves"
    )]
    FewOpenings {
        found: usize,
        wanted: usize,
        misses: u32,
    },
    #[error(transparent)]
    Tuning(#[from] TuningError),
    #[error(transparent)]
    Suite(#[from] SuiteError),
}

pub(super) type Result<T> = std::result::Result<T, RefereeError>;

/// Why a run's folder, or a file in it, cannot be used. It is then left as it is.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FolderError {
    #[error("another referee is writing to this folder")]
    Busy,
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("its format needs a newer version of fivemill")]
    NewerFormat,
    #[error("the schedule is impossible")]
    ImpossibleSchedule,
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("line {line}: game {id}: {cause}")]
    Unplayable {
        line: u64,
        id: u64,
        cause: RecordError,
    },
    #[error("line {line}: {cause}")]
    Misfit { line: u64, cause: ScheduleError },
    #[error(
        "line {line}: an earlier line holds another game with the id {id}. \
         Keep the journals of different runs apart; referee merge joins the shards of one"
    )]
    Clash { line: u64, id: u64 },
    #[error(
        "it holds a run with different settings: {0}. Nothing was changed; choose another --out. \
         A run can only grow, or retire an engine by --withdraw"
    )]
    OtherSettings(Difference),
    #[error(
        "it holds a Swiss, which can only get more --rounds: other engines or games would have \
         paired its rounds differently. Nothing was changed"
    )]
    SwissGrowth,
    #[error("its journal holds no game {0}")]
    NoSuchGame(u64),
    #[error("game {0} cannot be played again, since {1} has been withdrawn or is out of the field")]
    Withdrawn(u64, String),
    #[error("this file is the run's own record")]
    OwnFile,
    #[error("this file holds something else, which a log would spoil; choose another --log")]
    NotALog,
    #[error("{0:?} cannot be a league's folder")]
    LeagueName(String),
    #[error(
        "it holds games, and no run.json to say how they were played. \
         Nothing was changed; choose another --out"
    )]
    UnknownGames,
    #[error(
        "this file is not from an earlier site. Nothing was changed; choose another --out, or replace it with --force"
    )]
    NotOurSite,
    #[error("it has no run.json to say which run it belongs to")]
    UnknownRun,
    #[error("it is from a different run than {first}: {1}", first = .0.display())]
    OtherRun(PathBuf, Difference),
    #[error("it is not a folder of the event {0:?}")]
    OtherEvent(String),
    #[error("it holds an event, and the first shard a single run")]
    NotARun,
}

/// Why a game cannot belong to the run.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ScheduleError {
    #[error("game {0} is not in this run's schedule")]
    Unscheduled(u64),
    #[error("{0:?} is not one of this run's engines")]
    Stranger(String),
    #[error("{0:?} plays itself")]
    Alone(String),
    #[error("there are more than {MAX_ENGINES} engines")]
    Crowd,
}

/// The first setting in which two runs differ.
#[derive(Debug, thiserror::Error)]
#[error("{key} is {there} there, not {here}")]
pub(crate) struct Difference {
    pub key: String,
    pub there: Value,
    pub here: Value,
}

impl RefereeError {
    /// Says which league it is about, unless its path does.
    pub(super) fn in_league(self, name: &str) -> Self {
        match self {
            Self::Refused { .. } => self,
            _ => Self::League(name.to_owned(), Box::new(self)),
        }
    }

    pub(super) fn refused(path: &Path, cause: impl Into<FolderError>) -> Self {
        Self::Refused {
            path: path.to_owned(),
            cause: Box::new(cause.into()),
        }
    }
}
