//! Training games on disk. A shard is JSON lines: a [`Header`], then a [`Record`] for each game.

use super::{Error, read_file, write_file};
use crate::rules::Game;
use crate::rules::luffar::{Point, Position, Rule, parse_moves};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub(super) const FORMAT: u32 = 1;
pub(super) const EXTENSION: &str = "games";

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
}

/// A self-play game. It ends when its result is plain, so the last score is the result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct TrainingGame {
    pub moves: Vec<Point>,
    /// The mover's search score for each move after the random opening.
    pub scores: Vec<i16>,
}

pub(super) struct Shard {
    pub header: Header,
    pub rule: Rule,
    pub games: Vec<TrainingGame>,
}

impl TrainingGame {
    pub fn opening(&self) -> usize {
        self.moves.len() - self.scores.len()
    }

    fn parse(line: &str, empty: &Position) -> Result<Self, Box<dyn std::error::Error>> {
        let Record { moves, scores } = serde_json::from_str(line)?;
        let (moves, mut position) = (parse_moves(&moves)?, empty.clone());
        moves.iter().try_for_each(|&point| position.play(point))?;
        if scores.len() > moves.len() {
            return Err("more scores than moves".into());
        }
        Ok(TrainingGame { moves, scores })
    }
}

impl Shard {
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let records = self.games.iter().map(|game| {
            let moves = game.moves.iter().map(Point::to_string).collect();
            serde_json::to_string(&Record {
                moves,
                scores: game.scores.clone(),
            })
        });
        let lines = [serde_json::to_string(&self.header)]
            .into_iter()
            .chain(records);
        let text: Result<String, _> = lines.map(|line| line.map(|line| line + "\n")).collect();
        write_file(
            path,
            text.map_err(|cause| Error::input(path, cause))?.as_bytes(),
        )
    }

    pub fn read(path: &Path) -> Result<Shard, Error> {
        let bytes = read_file(path)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines();
        let fault = |line: usize, cause: &dyn std::fmt::Display| {
            Error::input(path, format!("line {line}: {cause}"))
        };
        let header: Header =
            serde_json::from_str(lines.next().unwrap_or_default()).map_err(|e| fault(1, &e))?;
        if header.format != FORMAT {
            return Err(fault(
                1,
                &format!("format {} is not known to this program", header.format),
            ));
        }
        let rule: Rule = header.rule.parse().map_err(|e| fault(1, &e))?;
        let empty = Position::new(rule, header.size).map_err(|e| fault(1, &e))?;
        let parse = |(line, number): (&str, usize)| {
            TrainingGame::parse(line, &empty).map_err(|e| fault(number, &e))
        };
        let games: Vec<TrainingGame> = lines.zip(2..).map(parse).collect::<Result<_, _>>()?;
        if games.len() != header.games {
            return Err(Error::input(
                path,
                format!("holds {} of its {} games", games.len(), header.games),
            ));
        }
        Ok(Shard {
            header,
            rule,
            games,
        })
    }
}

/// The shards in a folder, in name order.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::io(folder))?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == EXTENSION)
    });
    paths.sort();
    Ok(paths)
}
