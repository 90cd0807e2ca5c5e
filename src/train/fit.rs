//! `fivemill train fit`.

use super::adam::Adam;
use super::gradient::{Active, LineTable, Losses, Pass};
use super::samples::{Sample, Samples};
use super::shard::{self, Shard};
use super::{Error, read_model, start, write_file};
use crate::engine::luffar::board::Board;
use crate::engine::luffar::network::weights::Model;
use crate::engine::luffar::simd::Simd;
use crate::rules::luffar::Rule;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use std::io::Write;
use std::path::PathBuf;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Folders of shards; with none, the starting weights are written as they are
    data: Vec<PathBuf>,
    /// The weights file to write, after every epoch
    #[arg(long)]
    out: PathBuf,
    /// Weights to start from, instead of untrained ones
    #[arg(long)]
    from: Option<PathBuf>,
    /// Passes over the data
    #[arg(long, default_value_t = 4)]
    epochs: u16,
    /// The first learning rate; it falls evenly to zero
    #[arg(long, default_value_t = 0.004, value_parser = fraction)]
    rate: f32,
    /// How strongly a line's weights are pulled towards those of its class
    #[arg(long, default_value_t = 0.3, value_parser = fraction)]
    decay: f32,
    /// The share of a position's target that comes from the next position's, not its own score
    #[arg(long, default_value_t = 0.75, value_parser = fraction)]
    foresight: f32,
    /// The weight of the move loss, against 1 for the value loss
    #[arg(long, default_value_t = 0.25, value_parser = fraction)]
    policy: f32,
    /// Seeds the untrained weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("expected a number from 0 to 1")
}

const BATCH: usize = 512;

pub(super) fn run(args: &Args) -> Result<(), Error> {
    let mut random = ChaCha8Rng::seed_from_u64(args.seed);
    let model = args.from.as_deref().map(read_model).transpose()?;
    let mut model = model.unwrap_or_else(|| start::untrained(&mut random));
    let mut samples = Samples::default();
    for folder in &args.data {
        let paths = shard::list(folder)?;
        if paths.is_empty() {
            return Err(Error::input(folder, "holds no shards"));
        }
        for path in paths {
            samples.add(Shard::read(&path)?, args.foresight);
        }
    }
    if args.data.is_empty() {
        return write_file(&args.out, &model.to_bytes());
    }
    if samples.training.is_empty() || samples.held_out.is_empty() {
        return Err(Error::Input(
            "too few games to train on some and hold out others".into(),
        ));
    }
    if samples.boards.iter().all(|board| board.rule == Rule::Renju) {
        model.0.resize(2, model.0[0]);
    }
    eprintln!(
        "{} positions, and {} held out",
        samples.training.len(),
        samples.held_out.len()
    );

    let mut runner = Runner::new(&model, &samples);
    let (mut adam, mut gradient) = (Adam::new(&model, args.decay), model.zeroed_like());
    let mut order = samples.training.clone();
    let steps = usize::from(args.epochs) * order.len().div_ceil(BATCH);
    let mut rates = (0..steps).map(|step| args.rate * (1.0 - step as f32 / steps as f32));
    report(0, None, runner.measure(&model, &samples.held_out));
    for epoch in 1..=args.epochs {
        order.shuffle(&mut random);
        let mut losses = Losses::default();
        for (batch, rate) in order.chunks(BATCH).zip(&mut rates) {
            runner.pass(
                &model,
                batch,
                Some((&mut gradient, args.policy)),
                &mut losses,
            );
            adam.step(&mut model, &mut gradient, batch.len(), rate);
        }
        write_file(&args.out, &model.to_bytes())?;
        report(
            epoch,
            Some(losses),
            runner.measure(&model, &samples.held_out),
        );
    }
    Ok(())
}

fn report(epoch: u16, training: Option<Losses>, held_out: Losses) {
    let show = |losses: Losses| {
        let moves = losses.moves.max(1.0);
        let (value, policy) = (losses.value / losses.positions, losses.policy / moves);
        format!(
            "value {value:.4} policy {policy:.4} hits {:.1}%",
            100.0 * losses.hits / moves
        )
    };
    let training = training.map_or(String::new(), |losses| {
        format!("  training: {}", show(losses))
    });
    // A closed stdout is no reason to lose the weights.
    let _ = writeln!(
        std::io::stdout(),
        "epoch {epoch}  held out: {}{training}",
        show(held_out)
    );
}

/// Sets samples up on boards and passes them through the network.
pub(super) struct Runner<'a> {
    samples: &'a Samples,
    boards: Vec<(Board, Vec<LineTable>)>,
    scratch: Vec<Active>,
}

impl<'a> Runner<'a> {
    pub fn new(model: &Model, samples: &'a Samples) -> Self {
        let with_tables = |board: &Board| (board.clone(), LineTable::for_rule(model, board.rule));
        Runner {
            samples,
            boards: samples.boards.iter().map(with_tables).collect(),
            scratch: Vec::new(),
        }
    }

    pub fn measure(&mut self, model: &Model, batch: &[Sample]) -> Losses {
        let mut losses = Losses::default();
        self.pass(model, batch, None, &mut losses);
        losses
    }

    /// Returns each sample's value logit.
    pub fn pass(
        &mut self,
        model: &Model,
        batch: &[Sample],
        mut learn: Option<(&mut Model, f32)>,
        losses: &mut Losses,
    ) -> Vec<f32> {
        self.tables().for_each(|table| table.load(model));
        let simd = Simd::widest();
        let pass = |sample: &Sample| {
            let (index, moves, played) = self.samples.get(sample);
            let (board, tables) = &mut self.boards[index];
            board.replay(moves);
            let learn = learn
                .as_mut()
                .map(|(gradient, weight)| (&mut **gradient, *weight));
            let played = board.geometry.cell(played);
            simd.run(Pass {
                model,
                tables,
                board,
                sample,
                played,
                learn,
                losses,
                scratch: &mut self.scratch,
            })
        };
        let logits = batch.iter().map(pass).collect();
        if let Some((gradient, _)) = learn {
            self.tables().for_each(|table| table.unload(gradient));
        }
        logits
    }

    fn tables(&mut self) -> impl Iterator<Item = &mut LineTable> {
        self.boards.iter_mut().flat_map(|(_, tables)| tables)
    }
}
