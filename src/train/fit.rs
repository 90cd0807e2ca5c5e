//! Fitting weights to shards, on all threads, with only a part of the shards in memory at a time.

use super::activity::Activity;
use super::crew::{BATCH, Crew, Losses};
use super::learner::Learner;
use super::model::{Layout, Model};
use super::pass::Emphasis;
use super::samples::{Sample, Targets};
use super::shard::Shard;
use super::{Observer, Progress, Result, TrainError, random_stream, start};
use crate::engine::luffar::Weights;
use crate::rules::luffar::Rule;
use crate::storage;
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The positions that are shuffled together. Each takes 192 bytes.
const IN_MEMORY: usize = 2_000_000;
/// More held-out positions than this would tell no more.
const MOST_HELD_OUT: usize = 200_000;
/// About this many positions show what the hidden layer does.
const WATCHED: usize = 10_000;

/// The weight of the uncertainty's loss, against 1 for the value's.
const UNCERTAINTY_WEIGHT: f32 = 0.05;

/// A long fit takes larger batches, not more steps than this: they are quicker and less noisy.
const STEPS: u64 = 12_000;

/// The part of a fit over which the rate rises. Full steps from the start silence most hidden units.
const WARM_UP: f32 = 0.1;

/// How to fit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fit {
    pub epochs: u16,
    /// The highest learning rate. It then falls evenly to zero.
    pub rate: f32,
    pub decay: f32,
    /// The weight of the move loss, against 1 for the value loss.
    pub policy: f32,
    pub targets: Targets,
    pub seed: u64,
}

/// A rule and the side of a board.
type Kind = (u8, usize);

/// Samples, apart by the kind of their game.
type Sorted = BTreeMap<Kind, Vec<Sample>>;

/// What a first reading of the shards finds.
#[derive(Default)]
struct Survey<'a> {
    /// Each shard, and the positions that it has to learn from.
    shards: Vec<(&'a Path, usize)>,
    layouts: BTreeMap<Kind, Layout>,
    held_out: Sorted,
    /// A few training positions from each shard.
    watched: Sorted,
}

impl Survey<'_> {
    fn measure(&self, weights: &Weights, crew: &mut Crew) -> Option<Losses> {
        for (kind, samples) in &self.held_out {
            crew.pass(&Model::new(&self.layouts[kind], &weights.0), samples, None);
        }
        crew.take_losses()
    }
}

impl Fit {
    /// Calls `save` after every epoch, and returns the last losses on held-out games, if there are
    /// any. Those are taken from the first of `shards`.
    pub fn run(
        &self,
        from: &Weights,
        shards: &[PathBuf],
        save: &dyn Fn(&Weights) -> storage::Result<()>,
        observer: Observer,
    ) -> Result<Option<Losses>> {
        let mut survey = self.survey(shards)?;
        let positions: usize = survey.shards.iter().map(|(_, count)| count).sum();
        let held_out: usize = survey.held_out.values().map(Vec::len).sum();
        if positions == 0 {
            return Err(TrainError::TooFewGames);
        }
        observer(Progress::Surveyed {
            positions,
            held_out,
        });
        let total = positions as u64 * u64::from(self.epochs);
        observer(Progress::Stage {
            doing: "fitting",
            unit: "positions",
            total,
        });

        let (mut learner, mut crew) = (self.learner(from, &survey), Crew::new());
        let mut losses = survey.measure(from, &mut crew);
        observer(Progress::Epoch {
            number: 0,
            held_out: losses,
            training: None,
        });
        let batch = ((total / STEPS) as usize).clamp(*BATCH.start(), *BATCH.end());
        let emphasis = Emphasis {
            policy: self.policy,
            uncertainty: UNCERTAINTY_WEIGHT,
        };
        let (mut random, mut done) = (random_stream(self.seed, 2), 0);
        for number in 1..=self.epochs {
            survey.shards.shuffle(&mut random);
            let loads = survey.shards.len().div_ceil(positions.div_ceil(IN_MEMORY));
            for load in survey.shards.chunks(loads) {
                let mut samples = self.load(load)?;
                samples
                    .values_mut()
                    .for_each(|kind| kind.shuffle(&mut random));
                let kinds = samples
                    .iter()
                    .map(|(kind, all)| (&survey.layouts[kind], all));
                let batches = kinds
                    .flat_map(|(layout, all)| all.chunks(batch).map(move |batch| (layout, batch)));
                let mut batches: Vec<_> = batches.collect();
                batches.shuffle(&mut random);
                for (layout, batch) in batches {
                    layout.seats.iter().for_each(|&seat| learner.refresh(seat));
                    let model = Model::new(layout, &learner.seats);
                    let gradients = crew.gradients(&model, batch, emphasis);
                    let rate = self.rate_at((done + batch.len() / 2) as f32 / total as f32);
                    learner.step(&layout.seats, gradients, batch.len(), rate);
                    done += batch.len();
                    observer(Progress::Step(batch.len() as u64));
                }
            }
            let (training, weights) = (crew.take_losses(), learner.weights());
            save(&weights)?;
            losses = survey.measure(&weights, &mut crew);
            observer(Progress::Epoch {
                number,
                held_out: losses,
                training,
            });
        }
        Ok(losses)
    }

    /// The learning rate when this part of the fit is done.
    fn rate_at(&self, done: f32) -> f32 {
        self.rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP))
    }

    fn learner(&self, from: &Weights, survey: &Survey) -> Learner {
        let mut taught: Vec<usize> = survey
            .layouts
            .values()
            .flat_map(|layout| layout.seats.clone())
            .collect();
        taught.sort_unstable();
        taught.dedup();
        // Every seat draws the same numbers, since they are to share them.
        let (mut seats, mut activity) = (from.0.to_vec(), Activity::default());
        for &seat in &taught {
            start::wake(&mut seats[seat], &mut random_stream(self.seed, 1));
        }
        for (kind, samples) in &survey.watched {
            activity.watch(&Model::new(&survey.layouts[kind], &seats), samples);
        }
        let (inputs, silent) = (activity.inputs(), activity.silent_units());
        for &seat in &taught {
            let random = &mut random_stream(self.seed, 3);
            silent
                .iter()
                .for_each(|&unit| inputs.revive(&mut seats[seat], unit, random));
        }
        Learner::new(seats, &taught, inputs, self.decay)
    }

    fn read(&self, path: &Path) -> Result<(Rule, Kind, [Vec<Sample>; 2])> {
        let shard = Shard::read(path)?;
        let (rule, size) = (shard.empty.rule(), shard.empty.width());
        Ok((rule, (rule.code(), size), self.targets.split(&shard)))
    }

    /// Reads every shard, so that a bad one is found before any work is done.
    fn survey<'a>(&self, shards: &'a [PathBuf]) -> Result<Survey<'a>> {
        let (mut survey, mut held) = (Survey::default(), 0);
        let random = &mut random_stream(self.seed, 4);
        for paths in shards.chunks(4 * rayon::current_num_threads()) {
            let read: Result<Vec<_>> = paths.par_iter().map(|path| self.read(path)).collect();
            for (path, (rule, kind, [training, held_out])) in paths.iter().zip(read?) {
                survey.shards.push((path, training.len()));
                survey
                    .layouts
                    .entry(kind)
                    .or_insert_with(|| Layout::new(rule, kind.1));
                let watched = training.choose_multiple(random, WATCHED.div_ceil(shards.len()));
                survey
                    .watched
                    .entry(kind)
                    .or_default()
                    .extend(watched.cloned());
                if held < MOST_HELD_OUT {
                    held += held_out.len();
                    survey.held_out.entry(kind).or_default().extend(held_out);
                }
            }
        }
        Ok(survey)
    }

    fn load(&self, shards: &[(&Path, usize)]) -> Result<Sorted> {
        let read = shards.par_iter().map(|(path, _)| self.read(path));
        let mut samples = Sorted::new();
        for (_, kind, [training, _]) in read.collect::<Result<Vec<_>>>()? {
            samples.entry(kind).or_default().extend(training);
        }
        Ok(samples)
    }
}
