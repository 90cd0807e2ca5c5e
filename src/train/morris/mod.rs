//! Making the Morris engine's networks, by rounds of self-play and fitting, and its opening book.

pub(crate) mod book;
mod fit;
mod games;

use std::collections::VecDeque;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::engine::morris::Weights;
use crate::engine::morris::geometry::Geometry;
use crate::engine::morris::tablebase::{TableError, Tablebase};
use crate::engine::morris::training::Network;
use crate::rules::morris::{Position, Rules, Variant};
use crate::solve::Results;
use fit::{Model, Sample};
use games::Arena;

/// Rounds whose games are still fitted.
const MEMORY: usize = 4;

/// Trains a network from nothing.
pub(crate) struct Trainer {
    variant: Variant,
    nodes: u64,
    /// Their solved values join the labels.
    tablebase: Option<Tablebase>,
    /// If the tables solve the whole game. The network then learns its patterns from them.
    results: Option<Results>,
    random: ChaCha8Rng,
    model: Model,
    network: Arc<Network>,
    rounds: VecDeque<Vec<Sample>>,
}

/// What a round gave. The errors are mean squares.
pub(crate) struct Round {
    pub weights: Weights,
    pub positions: usize,
    /// On the round's games, before they were fitted.
    pub fresh_error: f64,
    pub fitted_error: f64,
}

impl Trainer {
    pub fn new(
        variant: Variant,
        nodes: u64,
        tablebase: Option<Tablebase>,
        seed: u64,
    ) -> Result<Trainer, TableError> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let start = Position::start(Rules::new(variant));
        let whole = tablebase
            .as_ref()
            .filter(|all| all.result(&start).is_some());
        let pieces = start.in_hand(start.to_move()).into();
        let results = whole.map(|all| Results::load(all.folder(), pieces));
        let results = results.transpose()?;
        Ok(Trainer {
            variant,
            nodes,
            tablebase,
            model: Model::new(Geometry::of(&start), results.is_some(), &mut random),
            results,
            random,
            network: Arc::new(Network::new(std::iter::empty())),
            rounds: VecDeque::new(),
        })
    }

    /// Plays `games` with the latest network, telling of each, and fits the next one.
    pub fn round(&mut self, games: u64, played: impl Fn()) -> Round {
        let (network, tablebase) = (self.network.clone(), self.tablebase.as_ref());
        let results = self.results.as_ref();
        let mut arena = Arena::new(self.variant, network, self.nodes, tablebase, results);
        let mut fresh = Vec::new();
        for _ in 0..games {
            fresh.extend(arena.play(&mut self.random));
            played();
        }
        let fresh_error = self.model.error(&fresh);
        if self.rounds.len() == MEMORY {
            self.rounds.pop_front();
        }
        self.rounds.push_back(fresh);
        let mut samples = self.rounds.make_contiguous().concat();
        self.model.fit(&mut samples, &mut self.random);
        self.network = Arc::new(self.model.quantised());
        Round {
            weights: Weights(self.network.clone()),
            positions: samples.len(),
            fresh_error,
            fitted_error: self.model.error(&samples),
        }
    }
}
