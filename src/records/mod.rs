//! Openings, game files and the referee's journal.

pub(crate) mod export;
mod journal;
pub(crate) mod openings;
mod setup;
mod sheet;
pub(crate) mod text;

pub(crate) use journal::Score;
pub use journal::{GameRecord, GameResult, JournalError, JournalReader, Reason};
pub(crate) use setup::{Board, Conditions, Move, Setup};
pub(crate) use sheet::{Format, MAX_FILE_BYTES, Sheet};
