//! Playing shards of games, on all threads.

use super::league::{League, rota};
use super::player::Player;
use super::shard::{self, Header, Shard};
use super::{Observer, Progress, Result, TrainError, random_stream};
use crate::engine::luffar::Weights;
use crate::rules::luffar::Position;
use crate::storage;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// One task's part of the shards, among those of a job array.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Part {
    /// From 0.
    pub index: u64,
    pub count: u64,
}

/// The games that a folder should hold.
#[derive(Debug, Clone)]
pub(crate) struct SelfPlay {
    pub leagues: Vec<League>,
    pub shards: u64,
    /// In each shard.
    pub games: u16,
    /// For a move, on average.
    pub nodes: u64,
    pub seed: u64,
    pub part: Option<Part>,
    /// No shard is begun after this.
    pub deadline: Option<Instant>,
}

impl SelfPlay {
    /// Plays the shards that `folder` lacks. Each depends only on the settings, the weights and its
    /// number, so it does not matter who plays it, or when.
    pub fn play(&self, weights: &Weights, folder: &Path, observer: Observer) -> Result {
        std::fs::create_dir_all(folder).map_err(storage::StorageError::writing(folder))?;
        let is_ours = |index: u64| {
            self.part
                .is_none_or(|part| index % part.count == part.index)
        };
        let shards = (0..self.shards).zip(rota(&self.leagues));
        observer(Progress::Stage {
            doing: "playing",
            unit: "shards",
            total: self.part.map_or(self.shards, |part| {
                self.shards.saturating_sub(part.index).div_ceil(part.count)
            }),
        });
        shards
            .filter(|&(index, _)| is_ours(index))
            .take_while(|_| self.deadline.is_none_or(|end| Instant::now() < end))
            .par_bridge()
            .try_for_each(|(index, empty)| {
                let path = self.path(folder, empty, index);
                if path.exists() {
                    self.check(&path, empty)?;
                } else {
                    let shard = self.shard(weights, empty, index);
                    shard.write(&path)?;
                    observer(Progress::Played(&path, shard.positions()));
                }
                observer(Progress::Step(1));
                Ok(())
            })
    }

    fn path(&self, folder: &Path, empty: &Position, index: u64) -> PathBuf {
        let (rule, size, seed) = (empty.rule(), empty.width(), self.seed);
        folder.join(format!(
            "{rule}{size}-{seed}-{index:06}.{}",
            shard::EXTENSION
        ))
    }

    fn header(&self, empty: &Position) -> Header {
        Header {
            format: shard::FORMAT,
            rule: empty.rule().to_string(),
            size: empty.width(),
            nodes: self.nodes,
            seed: self.seed,
            games: self.games.into(),
        }
    }

    /// A shard in any format will do, if it was made as this one would be.
    fn check(&self, path: &Path, empty: &Position) -> Result {
        let found = Header {
            format: shard::FORMAT,
            ..Shard::read(path)?.header
        };
        if found != self.header(empty) {
            return Err(TrainError::OtherSettings(path.to_owned()));
        }
        Ok(())
    }

    fn shard(&self, weights: &Weights, empty: &Position, index: u64) -> Shard {
        let mut player = Player::new(weights, self.nodes);
        let mut random = random_stream(self.seed, index);
        let games = (0..self.games).map(|_| player.play_itself(empty, &mut random));
        Shard {
            header: self.header(empty),
            empty: empty.clone(),
            games: games.collect(),
        }
    }
}
