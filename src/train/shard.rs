//! Training games on disk. A shard is JSON lines: a [`Header`], then a [`Record`] for each game.

use super::{Result, TrainError};
use crate::rules::Game;
use crate::rules::luffar::{self, NotationError, Point, Position, Rule, RuleError, parse_moves};
use crate::storage;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::{Path, PathBuf};

pub(super) const FORMAT: u32 = 3;
pub(super) const EXTENSION: &str = "games";
const MAX_BYTES: u64 = 256 << 20;

/// How a shard's games were made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Header {
    pub format: u32,
    pub rule: String,
    pub size: usize,
    pub nodes: u64,
    pub seed: u64,
    pub games: usize,
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    moves: String,
    scores: Vec<i16>,
    /// For each score, the moves that the search weighed, its choice first. Format 1 has none.
    #[serde(default)]
    weighed: Vec<(String, Vec<u8>)>,
    /// For each score, the nodes that its search was given. Before format 3, all had the header's.
    #[serde(default)]
    nodes: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    branches: Vec<Record>,
}

/// What the search made of a position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Label {
    /// For the mover.
    pub score: i16,
    /// The search's choice and then its alternatives, each with its percentage of the nodes. Never empty.
    pub efforts: Vec<(Point, u8)>,
    /// What the search was given.
    pub nodes: u64,
}

/// A self-play game. It ends when its result is plain, so the last score is the result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct TrainingGame {
    pub moves: Vec<Point>,
    /// One for each move after the random opening. The move played may be an alternative to the choice.
    pub labels: Vec<Label>,
    /// Short games from positions inside its searches. The way there is their opening.
    pub branches: Vec<TrainingGame>,
}

pub(super) struct Shard {
    pub header: Header,
    pub empty: Position,
    pub games: Vec<TrainingGame>,
}

/// What is wrong with a line of a shard.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ShardError {
    #[error("format {0} is not known to this program")]
    Format(u32),
    #[error("the shard holds {0} of its {1} games")]
    Count(usize, usize),
    #[error("the moves, scores, nodes and weighed moves do not match up")]
    Lengths,
    #[error("a branch has branches of its own")]
    Nesting,
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error(transparent)]
    Move(#[from] luffar::PositionError),
}

impl TrainingGame {
    pub fn opening(&self) -> usize {
        self.moves.len() - self.labels.len()
    }

    /// This game and its branches.
    pub fn family(&self) -> impl Iterator<Item = &TrainingGame> {
        std::iter::once(self).chain(&self.branches)
    }

    fn of(mut record: Record, empty: &Position, nodes: u64) -> Result<Self, ShardError> {
        let (moves, mut position) = (parse_moves(&record.moves)?, empty.clone());
        moves.iter().try_for_each(|&point| position.play(point))?;
        let opening = moves.len().checked_sub(record.scores.len());
        let played = &moves[opening.ok_or(ShardError::Lengths)?..];
        if record.weighed.is_empty() {
            record.weighed = Vec::from_iter(played.iter().map(|at| (at.to_string(), vec![100])));
        }
        if record.nodes.is_empty() {
            record.nodes = vec![nodes; played.len()];
        }
        if record.weighed.len() != played.len() || record.nodes.len() != played.len() {
            return Err(ShardError::Lengths);
        }
        let label = |((score, nodes), (points, shares)): (_, (String, Vec<u8>))| {
            let points = parse_moves(&points)?;
            if let Some(&point) = points.iter().find(|&&point| empty.cell(point).is_none()) {
                return Err(luffar::PositionError::OffBoard(point).into());
            }
            if points.is_empty() || points.len() != shares.len() {
                return Err(ShardError::Lengths);
            }
            let efforts = points.into_iter().zip(shares).collect();
            Ok(Label {
                score,
                efforts,
                nodes,
            })
        };
        let searches = record.scores.into_iter().zip(record.nodes);
        let labels = searches.zip(record.weighed).map(label);
        let labels = labels.collect::<Result<_, _>>()?;
        let branch = |record: Record| match record.branches.is_empty() {
            true => TrainingGame::of(record, empty, nodes),
            false => Err(ShardError::Nesting),
        };
        let branches = record.branches.into_iter().map(branch);
        Ok(TrainingGame {
            moves,
            labels,
            branches: branches.collect::<Result<_, _>>()?,
        })
    }

    fn record(&self) -> Record {
        let weighed = |label: &Label| {
            let efforts = label.efforts.iter();
            efforts.map(|(at, share)| (at.to_string(), share)).collect()
        };
        Record {
            moves: self.moves.iter().map(Point::to_string).collect(),
            scores: self.labels.iter().map(|label| label.score).collect(),
            weighed: self.labels.iter().map(weighed).collect(),
            nodes: self.labels.iter().map(|label| label.nodes).collect(),
            branches: self.branches.iter().map(TrainingGame::record).collect(),
        }
    }
}

impl Shard {
    pub fn positions(&self) -> usize {
        let games = self.games.iter().flat_map(TrainingGame::family);
        games.map(|game| game.labels.len()).sum()
    }

    pub fn write(&self, path: &Path) -> Result {
        Ok(storage::replace(path, |file| {
            serde_json::to_writer(&mut *file, &self.header)?;
            for game in &self.games {
                writeln!(file)?;
                serde_json::to_writer(&mut *file, &game.record())?;
            }
            writeln!(file)
        })?)
    }

    pub fn read(path: &Path) -> Result<Shard> {
        let mut line = 1;
        Shard::parse(&storage::read(path, MAX_BYTES)?, &mut line).map_err(|cause| {
            TrainError::Shard {
                path: path.to_owned(),
                line,
                cause,
            }
        })
    }

    /// Leaves `line` at the one that it read last.
    fn parse(bytes: &[u8], line: &mut usize) -> Result<Shard, ShardError> {
        let mut lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
        let header: Header = serde_json::from_slice(lines.next().unwrap_or_default())?;
        if !(1..=FORMAT).contains(&header.format) {
            return Err(ShardError::Format(header.format));
        }
        let empty = Position::new(header.rule.parse::<Rule>()?, header.size)?;
        let mut games = Vec::new();
        for text in lines {
            *line += 1;
            let record = serde_json::from_slice(text)?;
            games.push(TrainingGame::of(record, &empty, header.nodes)?);
        }
        if games.len() != header.games {
            return Err(ShardError::Count(games.len(), header.games));
        }
        Ok(Shard {
            header,
            empty,
            games,
        })
    }
}

/// The shards in a folder, in name order.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(storage::StorageError::reading(folder))?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == EXTENSION));
    paths.sort();
    Ok(paths)
}
