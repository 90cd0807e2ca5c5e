//! The `fivemill train` commands.

mod morris;
mod screen;
#[cfg(test)]
mod tests;

use super::console::{CliError, Result};
use crate::engine::luffar::Weights;
use crate::rules::luffar::{Position, Rule};
use crate::storage::Output;
use crate::train::{
    Fit, League, Observer, Part, Run, SelfPlay, Targets, TrainError, read_weights, shard, start,
};
use clap::value_parser;
use screen::Screen;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Train an evaluation on the engine's own games
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Play, fit, test and promote, round after round; the same command resumes
    Run(RunArgs),
    /// Play games into a folder of shards; the same command resumes
    Generate(GenerateArgs),
    /// Fit weights to shards, and report the loss on held-out games
    Fit(FitArgs),
    #[command(subcommand)]
    Morris(morris::Command),
}

#[derive(Debug, clap::Args)]
struct RunArgs {
    /// The folder for the games, the weights and the record of the rounds
    #[arg(long)]
    dir: PathBuf,
    /// Play no more after this long, but fit and test the games that the round has
    #[arg(long, value_parser = hours)]
    hours: Option<Duration>,
    /// Stop after this many rounds
    #[arg(long)]
    rounds: Option<u64>,
    /// What to play, as RULE[:SIZE[xSHARE]]
    #[arg(long = "league", value_name = "LEAGUE", value_delimiter = ',')]
    #[arg(default_value = "standard:15x4,renju:15x2,freestyle:20x2,freestyle:15,caro:15")]
    leagues: Vec<League>,
    /// Weights for a new folder to start from, instead of the built-in ones
    #[arg(long)]
    from: Option<PathBuf>,
    /// Shards that each round plays
    #[arg(long, default_value_t = 300, value_parser = value_parser!(u64).range(1..))]
    shards: u64,
    /// Nodes for a move, on average
    #[arg(long, default_value_t = 1_200, value_parser = value_parser!(u64).range(100..))]
    nodes: u64,
    /// The newest shards that each round fits to
    #[arg(long, default_value_t = 3_000, value_parser = value_parser!(u32).range(1..))]
    window: u32,
    /// A further folder of shards, which count as older than the run's own
    #[arg(long)]
    data: Vec<PathBuf>,
    /// Passes over those shards
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Games between each candidate and the best weights so far
    #[arg(long, default_value_t = 1_000, value_parser = value_parser!(u64).range(2..=1_000_000))]
    test_games: u64,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, clap::Args)]
struct GenerateArgs {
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
    /// Nodes for a move, on average
    #[arg(long, default_value_t = 5_000, value_parser = value_parser!(u64).range(100..))]
    nodes: u64,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, clap::Args)]
struct FitArgs {
    /// Folders of shards; with none, the starting weights are written as they are
    data: Vec<PathBuf>,
    /// The weights file to write, after every epoch
    #[arg(long)]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Weights to start from, instead of untrained ones
    #[arg(long)]
    from: Option<PathBuf>,
    /// Passes over the data
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, clap::Args)]
struct Playing {
    /// Games in a shard
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u16).range(1..=10_000))]
    games: u16,
    /// Only play, and only the Kth of N parts of the shards, as a task of a job array
    #[arg(long, value_name = "K/N", value_parser = part)]
    shard: Option<Part>,
}

#[derive(Debug, clap::Args)]
struct Fitting {
    /// The learning rate, which is reached after a tenth of the fit and then falls evenly to zero
    #[arg(long, default_value_t = 0.002, value_parser = fraction)]
    rate: f32,
    /// How strongly a line's weights are pulled towards its class's, and a rule's towards the others'
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    decay: f32,
    /// The share of a position's target that comes from the next position's, not its own score
    #[arg(long, default_value_t = 0.85, value_parser = fraction)]
    foresight: f32,
    /// The share of the move target that is spread over the moves by the nodes that each took
    #[arg(long, default_value_t = 0.4, value_parser = fraction)]
    spread: f32,
    /// The weight of the move loss, against 1 for the value loss
    #[arg(long, default_value_t = 0.4, value_parser = fraction)]
    policy: f32,
}

#[derive(Debug, clap::Args)]
struct Common {
    /// Seeds the games, untrained weights and the order of positions. Seeds may share a folder
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to work on; the games do not depend on it [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

type Parsed<T> = std::result::Result<T, &'static str>;

fn fraction(text: &str) -> Parsed<f32> {
    let number = text.parse().ok();
    let number = number.filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("expected a number from 0 to 1")
}

fn hours(text: &str) -> Parsed<Duration> {
    let hours = text
        .parse()
        .ok()
        .filter(|hours| (0.0..=1e5).contains(hours));
    let time = hours.map(|hours: f64| Duration::from_secs_f64(hours * 3600.0));
    time.ok_or("expected a number of hours from 0 to 100000")
}

fn part(text: &str) -> std::result::Result<Part, crate::setting::SettingError> {
    crate::setting::share(text).map(|(k, count)| Part {
        index: k - 1,
        count,
    })
}

impl From<TrainError> for CliError {
    fn from(error: TrainError) -> CliError {
        match error {
            TrainError::Storage(error) => error.into(),
            other => CliError::input(other),
        }
    }
}

impl Args {
    /// Results go to stdout and progress to stderr.
    pub(super) fn run(&self) -> Result {
        match &self.command {
            Command::Run(args) => args
                .common
                .work(false, |observer| Ok(args.run()?.go(observer)?)),
            Command::Generate(args) => args.common.work(true, |observer| args.generate(observer)),
            Command::Fit(args) => args.common.work(false, |observer| args.fit(observer)),
            Command::Morris(command) => command.run(),
        }
    }
}

impl Common {
    fn work(&self, lists_shards: bool, work: impl FnOnce(Observer) -> Result + Send) -> Result {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .stack_size(crate::engine::search::STACK_BYTES)
            .build();
        let screen = Screen::new(lists_shards);
        pool.map_err(CliError::input)?
            .install(|| work(&|progress| screen.show(progress)))
    }
}

fn given_or_built_in(path: &Option<PathBuf>) -> crate::train::Result<Weights> {
    path.as_deref()
        .map_or_else(|| Ok(Weights::built_in()), read_weights)
}

fn shards_in(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let list = |folder: &Path| match shard::list(folder)? {
        none if none.is_empty() => Err(CliError::Input(format!(
            "{}: holds no shards",
            folder.display()
        ))),
        shards => Ok(shards),
    };
    let lists: Result<Vec<_>> = folders.iter().map(|folder| list(folder)).collect();
    Ok(lists?.concat())
}

impl Playing {
    fn settings(&self, leagues: Vec<League>, shards: u64, nodes: u64, common: &Common) -> SelfPlay {
        SelfPlay {
            leagues,
            shards,
            games: self.games,
            nodes,
            seed: common.seed,
            part: self.shard,
            deadline: None,
        }
    }
}

impl Fitting {
    fn settings(&self, epochs: u16, common: &Common) -> Fit {
        let (foresight, spread) = (self.foresight, self.spread);
        Fit {
            epochs,
            rate: self.rate,
            decay: self.decay,
            policy: self.policy,
            targets: Targets { foresight, spread },
            seed: common.seed,
        }
    }
}

impl RunArgs {
    fn run(&self) -> Result<Run> {
        let leagues = self.leagues.clone();
        Ok(Run {
            folder: self.dir.clone(),
            first: given_or_built_in(&self.from)?,
            play: SelfPlay {
                deadline: self.hours.map(|time| Instant::now() + time),
                ..self
                    .playing
                    .settings(leagues, self.shards, self.nodes, &self.common)
            },
            fit: self.fitting.settings(self.epochs, &self.common),
            older: shards_in(&self.data)?,
            window: self.window as usize,
            test_games: self.test_games,
            rounds: self.rounds.unwrap_or(u64::MAX),
        })
    }
}

impl GenerateArgs {
    fn generate(&self, observer: Observer) -> Result {
        let empty = Position::new(self.rule, self.size).map_err(CliError::input)?;
        let leagues = vec![League { empty, share: 1 }];
        let play = self
            .playing
            .settings(leagues, self.shards, self.nodes, &self.common);
        Ok(play.play(&given_or_built_in(&self.weights)?, &self.out, observer)?)
    }
}

impl FitArgs {
    fn fit(&self, observer: Observer) -> Result {
        let from = self.from.as_deref().map(read_weights).transpose()?;
        let from = from.unwrap_or_else(|| start::untrained(self.common.seed));
        let shards = shards_in(&self.data)?;
        let output = Output::claim(&self.out, self.force, shards.iter().chain(&self.from))?;
        output.rehearse()?;
        let save = |weights: &Weights| output.write(weights.to_bytes());
        if shards.is_empty() {
            return Ok(save(&from)?);
        }
        let fit = self.fitting.settings(self.epochs, &self.common);
        fit.run(&from, &shards, &save, observer)?;
        Ok(())
    }
}
