//! The engine as it plays for training: by nodes, and only until the result is plain.

use super::opening::random_opening;
use super::shard::{Label, TrainingGame};
use crate::engine::luffar::{LuffarEngine, Weights};
use crate::engine::search::score::win_in;
use crate::engine::{Engine, Request};
use crate::rules::Game;
use crate::rules::luffar::Position;
use rand::Rng;
use rand::seq::IndexedRandom;

/// An opening is drawn again if a short search scores it beyond this.
const FAIR_OPENING: i16 = 250;
/// After this many tries any opening will do: on some boards none is fair.
const OPENING_TRIES: usize = 50;
/// From this many stones on, a game is left once [`LEVEL_PLIES`] scores in a row are level.
const LONG_GAME: usize = 60;
const LEVEL_PLIES: usize = 8;
const LEVEL_SCORE: i16 = 40;
/// The moves that a label keeps.
const WEIGHED: usize = 6;
/// How often self-play plays an alternative to its choice. A search meets mostly such positions.
const STRAY_CHANCE: f64 = 0.06;
/// It does not stray when the game is decided by this much.
const STRAY_LIMIT: i16 = 500;

/// One move in this many is searched deeply, and teaches the policy. The others carry the game on.
const DEEP_ONE_IN: u32 = 4;
/// The nodes of a deep move and of a cheap one, in halves of the mean.
const DEEP_HALVES: u64 = 5;
const CHEAP_HALVES: u64 = 1;
/// How often a position from inside a deep search starts a branch, and the branch's most moves.
const BRANCH_CHANCE: f64 = 0.45;
const BRANCH_PLIES: usize = 6;

pub(super) struct Player {
    engine: LuffarEngine,
    nodes: u64,
}

impl Player {
    pub fn new(weights: &Weights, nodes: u64) -> Player {
        let engine = LuffarEngine::with_weights(weights.clone());
        Player { engine, nodes }
    }

    pub fn forget(&mut self) {
        self.engine.clear();
    }

    pub fn think(&mut self, position: &Position) -> Option<Label> {
        self.think_for(position, self.nodes)
    }

    fn think_for(&mut self, position: &Position, nodes: u64) -> Option<Label> {
        let request = Request {
            nodes: Some(nodes),
            hash_bytes: (self.nodes as usize).saturating_mul(256).min(64 << 20),
            ..Request::default()
        };
        let report = self.engine.choose(position, &request)?;
        let choice = report.line[0];
        let percent = |nodes: u64| (100 * nodes / report.nodes.max(1)) as u8;
        let efforts = self
            .engine
            .efforts()
            .map(|(at, nodes)| (at, percent(nodes)));
        let mut efforts: Vec<_> = efforts
            .filter(|&(at, share)| at == choice || share > 1)
            .collect();
        efforts.sort_by_key(|&(at, share)| (at != choice, std::cmp::Reverse(share)));
        efforts.truncate(WEIGHED);
        Some(Label {
            score: report.score.value() as i16,
            efforts,
            nodes,
        })
    }

    /// A random opening that seems roughly level.
    pub fn fair_opening(&mut self, empty: &Position, random: &mut impl Rng) -> Position {
        self.forget();
        let mut position = random_opening(empty, random);
        for _ in 0..OPENING_TRIES {
            match self.think_for(&position, self.nodes / 4) {
                Some(label) if label.score.abs() <= FAIR_OPENING => break,
                _ => position = random_opening(empty, random),
            }
        }
        position
    }

    pub fn play_itself(&mut self, empty: &Position, random: &mut impl Rng) -> TrainingGame {
        let opening = self.fair_opening(empty, random);
        self.play_on(opening, false, random)
    }

    fn play_on(
        &mut self,
        mut position: Position,
        is_branch: bool,
        random: &mut impl Rng,
    ) -> TrainingGame {
        let (mut labels, mut branches) = (Vec::new(), Vec::new());
        while !(is_plain(&position, &labels) || is_branch && labels.len() == BRANCH_PLIES) {
            let is_deep = random.random_ratio(1, DEEP_ONE_IN);
            let halves = if is_deep { DEEP_HALVES } else { CHEAP_HALVES };
            let Some(label) = self.think_for(&position, self.nodes.saturating_mul(halves) / 2)
            else {
                break;
            };
            if is_deep
                && !is_branch
                && random.random_bool(BRANCH_CHANCE)
                && let Some(inside) = self.inside_search(&position)
            {
                branches.push(self.play_on(inside, true, random));
            }
            let strays = label.score.abs() < STRAY_LIMIT && random.random_bool(STRAY_CHANCE);
            let alternative = label.efforts[1..].choose(random).filter(|_| strays);
            let (point, _) = *alternative.unwrap_or(&label.efforts[0]);
            position.play(point).expect("the engine plays legal moves");
            labels.push(label);
        }
        TrainingGame {
            moves: position.moves().to_vec(),
            labels,
            branches,
        }
    }

    /// Where the search of `root` ran out of nodes, which is a fair sample of what it evaluates.
    fn inside_search(&self, root: &Position) -> Option<Position> {
        let mut inside = root.clone();
        let mut line = self.engine.unfinished_line();
        // A line with a pass in it may not be playable.
        line.try_for_each(|point| inside.play(point)).ok()?;
        let is_new = inside.moves().len() > root.moves().len();
        (is_new && inside.outcome().is_none()).then_some(inside)
    }
}

/// Whether playing on would teach nothing: a win is at hand, or a long game has gone dead.
pub(super) fn is_plain(position: &Position, labels: &[Label]) -> bool {
    let scores = || labels.iter().rev().map(|label| label.score);
    let level = scores().take_while(|score| score.abs() <= LEVEL_SCORE);
    scores()
        .next()
        .is_some_and(|last| i32::from(last) >= win_in(5))
        || position.moves().len() >= LONG_GAME && level.count() >= LEVEL_PLIES
}
