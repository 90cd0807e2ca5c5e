//! `fivemill train generate`.

use super::opening::random_opening;
use super::shard::{self, Header, Shard, TrainingGame};
use super::{Error, read_model};
use crate::engine::luffar::LuffarEngine;
use crate::engine::luffar::network::weights::Model;
use crate::engine::{Engine, Request, Score};
use crate::rules::Game;
use crate::rules::luffar::{Point, Position, Rule};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder for the shards
    #[arg(long)]
    out: PathBuf,
    /// The rule to play
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The side of the board
    #[arg(long, default_value_t = 15)]
    size: usize,
    /// The number of shards that the folder should hold for this seed
    #[arg(long)]
    shards: u64,
    /// Games in a shard
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    games: u16,
    /// Nodes for each move
    #[arg(long, default_value_t = 5_000, value_parser = clap::value_parser!(u64).range(100..))]
    nodes: u64,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    /// Runs with different seeds play different games, and may share a folder
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Shards played at once; the games do not depend on it
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
}

/// An opening is drawn again if a short search scores it beyond this.
const FAIR_OPENING: i32 = 300;
/// After this many tries any opening will do: on some boards none is fair.
const OPENING_TRIES: usize = 50;
/// From this many stones on, a game is left once [`LEVEL_PLIES`] scores in a row are level.
const LONG_GAME: usize = 60;
const LEVEL_PLIES: usize = 8;
const LEVEL_SCORE: i16 = 40;

pub(super) fn run(args: &Args) -> Result<(), Error> {
    let empty =
        Position::new(args.rule, args.size).map_err(|cause| Error::Input(cause.to_string()))?;
    let model = args.weights.as_deref().map(read_model).transpose()?;
    let model = Arc::new(model.unwrap_or_else(|| Model::built_in(args.rule)));
    std::fs::create_dir_all(&args.out).map_err(Error::io(&args.out))?;
    let next = AtomicU64::new(0);
    let work = || {
        let mut player = Player {
            engine: LuffarEngine::with_model(model.clone()),
            empty: &empty,
            nodes: args.nodes,
        };
        let mut indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&index| index < args.shards);
        indices.try_for_each(|index| make_shard(args, index, &mut player))
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..args.threads).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

fn make_shard(args: &Args, index: u64, player: &mut Player) -> Result<(), Error> {
    let name = format!(
        "{}{}-{}-{index:06}.{}",
        args.rule,
        args.size,
        args.seed,
        shard::EXTENSION
    );
    let path = args.out.join(name);
    let header = Header {
        format: shard::FORMAT,
        rule: args.rule.to_string(),
        size: args.size,
        nodes: args.nodes,
        seed: args.seed,
        games: args.games.into(),
    };
    if path.exists() {
        let same = Shard::read(&path)?.header == header;
        let advice = "was made with other settings; use another --seed or --out";
        return if same {
            Ok(())
        } else {
            Err(Error::input(&path, advice))
        };
    }
    let mut random = ChaCha8Rng::seed_from_u64(args.seed);
    random.set_stream(index);
    let games: Vec<TrainingGame> = (0..args.games).map(|_| player.play(&mut random)).collect();
    let positions: usize = games.iter().map(|game| game.scores.len()).sum();
    Shard {
        header,
        rule: args.rule,
        games,
    }
    .write(&path)?;
    eprintln!("{}: {positions} positions", path.display());
    Ok(())
}

struct Player<'a> {
    engine: LuffarEngine,
    empty: &'a Position,
    nodes: u64,
}

impl Player<'_> {
    fn think(&mut self, position: &Position, nodes: u64) -> Option<(Point, Score)> {
        let request = Request {
            nodes: Some(nodes),
            hash_bytes: 1 << 20,
            ..Request::default()
        };
        let report =
            self.engine
                .search(position, &request, &AtomicBool::new(false), &mut |_| {})?;
        Some((report.line[0], report.score))
    }

    fn play(&mut self, random: &mut ChaCha8Rng) -> TrainingGame {
        self.engine.clear();
        let mut position = random_opening(self.empty, random);
        for _ in 0..OPENING_TRIES {
            match self.think(&position, self.nodes / 4) {
                Some((_, score)) if score.value().abs() <= FAIR_OPENING => break,
                _ => position = random_opening(self.empty, random),
            }
        }
        let mut scores: Vec<i16> = Vec::new();
        while let Some((point, score)) = self.think(&position, self.nodes) {
            position.play(point).expect("the engine plays legal moves");
            scores.push(score.value() as i16);
            let level = scores
                .iter()
                .rev()
                .take_while(|score| score.abs() <= LEVEL_SCORE)
                .count();
            if matches!(score, Score::Win(..=5))
                || position.moves().len() >= LONG_GAME && level >= LEVEL_PLIES
            {
                break;
            }
        }
        TrainingGame {
            moves: position.moves().to_vec(),
            scores,
        }
    }
}
