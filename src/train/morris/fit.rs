//! The network in floating point, and its fitting by Adam.

use crate::engine::morris::board::Board;
use crate::engine::morris::geometry::Geometry;
use crate::engine::morris::tablebase::Wdl;
use crate::engine::morris::training::{
    COUNT_RANGE, COUNTS, Classes, Features, HIDDEN, Network, OUTPUT_SCALE, PATTERN_ROWS,
    PATTERN_STEP, PATTERNS, UNIT,
};
use crate::train::adam::Adam;
use crate::train::samples::sigmoid;
use rand::Rng;
use rand::seq::SliceRandom;

/// The score that multiplies the odds of winning by e.
const ODDS_SCALE: f32 = 200.0;
/// At this score a position is as likely to be won as not, with perfect play.
const WINNING_EDGE: f32 = 190.0;
/// The score that multiplies the odds of that by e.
const SOLVED_SCALE: f32 = 64.0;
/// The weight of a solved position's loss, against the squared error of a played one.
const SOLVED_WEIGHT: f32 = 0.1;

/// The epochs and the positions of a batch: for the counts alone, and with patterns. Those have far
/// more positions to learn from, and far more weights to move in each step.
const SCHEDULES: [(usize, usize); 2] = [(8, 512), (2, 4_096)];
/// The learning rate, and the decay that pulls the weights towards zero.
const PACE: (f32, f32) = (0.004, 0.01);
const PATTERN_PACE: (f32, f32) = (0.01, 0.1);

/// Bounds on the weights that keep the engine's 16-bit sums from overflowing.
const INPUT_LIMIT: f32 = 3.6;
const OUTPUT_LIMIT: f32 = 10.0;
const PATTERN_LIMIT: f32 = (i8::MAX as i16 * PATTERN_STEP) as f32 / UNIT as f32;
/// The row at which the output weights begin.
const OUTPUTS: usize = COUNTS * COUNT_RANGE;

type Row = [f32; HIDDEN];

#[derive(Clone, Copy)]
pub struct Sample {
    pub board: Board,
    pub label: Label,
}

#[derive(Clone, Copy)]
pub enum Label {
    /// The mover's expected share of the point.
    Played(f32),
    /// The mover's result with perfect play.
    Solved(Wdl),
}

impl Label {
    /// How far a score misses, as a share of the point, and the slope of its loss.
    fn compare(self, score: f32) -> (f32, f32) {
        match self {
            Label::Played(share) => {
                let expected = expectation(score);
                let miss = expected - share;
                (miss, miss * expected * (1.0 - expected))
            }
            // A win lies above one edge and a loss below the other. Between them a draw is free to
            // score by how near it comes to either, which is what the search needs to stay safe.
            Label::Solved(result) => {
                let above = |edge: f32| sigmoid((score - edge) / SOLVED_SCALE);
                let wins = above(WINNING_EDGE) - f32::from(result == Wdl::Win);
                let holds = above(-WINNING_EDGE) - f32::from(result != Wdl::Loss);
                ((wins + holds) / 2.0, (wins + holds) * SOLVED_WEIGHT)
            }
        }
    }
}

pub fn expectation(score: f32) -> f32 {
    sigmoid(score / ODDS_SCALE)
}

pub struct Model {
    geometry: Geometry,
    /// A count's value adds the rows of all values up to it, so a rare value acts like its neighbours.
    steps: Vec<Row>,
    /// Empty if the network has none.
    patterns: Vec<Row>,
}

/// A position on its way through the network.
struct Pass {
    features: Features,
    patterns: Option<[u16; PATTERNS]>,
    hidden: Row,
    score: f32,
}

impl Pass {
    fn input_rows(&self) -> impl Iterator<Item = usize> + use<> {
        let counts = self.features.counts.into_iter().enumerate();
        counts.map(|(count, value)| count * COUNT_RANGE + usize::from(value))
    }

    fn pattern_rows(&self) -> impl Iterator<Item = usize> + use<> {
        self.patterns.into_iter().flatten().map(usize::from)
    }

    fn output_row(&self) -> usize {
        OUTPUTS + usize::from(self.features.phase)
    }
}

fn add(sum: &mut Row, row: &Row) {
    sum.iter_mut()
        .zip(row)
        .for_each(|(sum, value)| *sum += value);
}

impl Model {
    pub fn new(geometry: Geometry, has_patterns: bool, random: &mut impl Rng) -> Model {
        let row = |index: usize| -> Row {
            let (middle, spread) = match index {
                OUTPUTS.. => (0.0, 0.3),
                _ if index.is_multiple_of(COUNT_RANGE) => (0.5 / COUNTS as f32, 0.01),
                _ => (0.0, 0.02),
            };
            std::array::from_fn(|_| middle + random.random_range(-spread..spread))
        };
        Model {
            geometry,
            steps: (0..Network::WEIGHTS / HIDDEN).map(row).collect(),
            patterns: vec![[0.0; HIDDEN]; PATTERN_ROWS * usize::from(has_patterns)],
        }
    }

    /// The weights of the counts and the outputs, in the engine's order.
    fn rows(&self) -> Vec<Row> {
        let mut rows = self.steps.clone();
        for row in (0..OUTPUTS).filter(|row| row % COUNT_RANGE != 0) {
            let lower = rows[row - 1];
            add(&mut rows[row], &lower);
        }
        rows
    }

    fn forward(&self, rows: &[Row], board: Board) -> Pass {
        let mut pass = Pass {
            features: Features::of(board, self.geometry),
            patterns: (!self.patterns.is_empty()).then(|| Classes::shared().rows(board)),
            hidden: [0.0; HIDDEN],
            score: 0.0,
        };
        let inputs = pass.input_rows().map(|row| &rows[row]);
        let patterns = pass.pattern_rows().map(|row| &self.patterns[row]);
        (inputs.chain(patterns)).for_each(|row| add(&mut pass.hidden, row));
        let outputs = pass.hidden.iter().zip(&rows[pass.output_row()]);
        let correction: f32 = outputs
            .map(|(sum, weight)| sum.clamp(0.0, 1.0) * weight)
            .sum();
        pass.score = f32::from(pass.features.lead) + ODDS_SCALE * correction;
        pass
    }

    /// Returns the gradient over `batch` by the steps, and adds that by the patterns to `by_pattern`.
    fn gradient(&self, batch: &[Sample], by_pattern: &mut [Row]) -> Vec<Row> {
        let rows = self.rows();
        let mut slopes = vec![[0.0; HIDDEN]; rows.len()];
        for Sample { board, label } in batch {
            let pass = self.forward(&rows, *board);
            let (hidden, output) = (pass.hidden, pass.output_row());
            let (_, slope) = label.compare(pass.score);
            add(
                &mut slopes[output],
                &hidden.map(|sum| slope * sum.clamp(0.0, 1.0)),
            );
            let is_active = |unit: usize| f32::from((hidden[unit] > 0.0) & (hidden[unit] < 1.0));
            let back = std::array::from_fn(|unit| slope * rows[output][unit] * is_active(unit));
            (pass.input_rows()).for_each(|row| add(&mut slopes[row], &back));
            (pass.pattern_rows()).for_each(|row| add(&mut by_pattern[row], &back));
        }
        for row in (0..OUTPUTS).rev().filter(|row| row % COUNT_RANGE != 0) {
            let higher = slopes[row];
            add(&mut slopes[row - 1], &higher);
        }
        slopes
    }

    /// The mean squared error.
    pub fn error(&self, samples: &[Sample]) -> f64 {
        let rows = self.rows();
        let squared = |sample: &Sample| {
            let score = self.forward(&rows, sample.board).score;
            f64::from(sample.label.compare(score).0).powi(2)
        };
        samples.iter().map(squared).sum::<f64>() / samples.len() as f64
    }

    pub fn fit(&mut self, samples: &mut [Sample], random: &mut impl Rng) {
        let (epochs, batch) = SCHEDULES[usize::from(!self.patterns.is_empty())];
        let mut adam = Adam::new(Network::WEIGHTS);
        let mut pattern_adam = Adam::new(self.patterns.len() * HIDDEN);
        let mut by_pattern = self.patterns.clone();
        let (mut step, steps) = (0, epochs * samples.len().div_ceil(batch));
        for _ in 0..epochs {
            samples.shuffle(random);
            for batch in samples.chunks(batch) {
                by_pattern.fill([0.0; HIDDEN]);
                let slopes = self.gradient(batch, &mut by_pattern);
                let warmth = (step as f32 / 200.0).min(1.0) * (1.0 - step as f32 / steps as f32);
                let counts = (&mut adam, &mut self.steps, &slopes, PACE, f32::MAX);
                let (adam, rows) = (&mut pattern_adam, &mut self.patterns);
                let patterns = (adam, rows, &by_pattern, PATTERN_PACE, PATTERN_LIMIT);
                for (adam, rows, slopes, (rate, decay), limit) in [counts, patterns] {
                    let (weights, rate) = (rows.as_flattened_mut(), rate * warmth);
                    adam.step(weights, slopes.as_flattened(), batch.len(), rate);
                    for weight in weights {
                        *weight = (*weight * (1.0 - rate * decay)).clamp(-limit, limit);
                    }
                }
                step += 1;
            }
        }
    }

    pub fn quantised(&self) -> Network {
        let quantise = |(index, row): (usize, Row)| {
            let (limit, scale) = match index {
                OUTPUTS.. => (OUTPUT_LIMIT, ODDS_SCALE * OUTPUT_SCALE as f32),
                _ => (INPUT_LIMIT, UNIT as f32),
            };
            row.map(|weight| (weight.clamp(-limit, limit) * scale).round() as i16)
        };
        let byte = |weight: &f32| (weight * UNIT as f32 / PATTERN_STEP as f32).round() as i8 as u8;
        let patterns = Vec::from_iter(self.patterns.as_flattened().iter().map(byte));
        Network::new(self.rows().into_iter().enumerate().flat_map(quantise))
            .with_patterns(&patterns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::morris::tablebase::index::Sector;
    use crate::engine::morris::tablebase::volume::Plane;
    use crate::solve::random_board;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn patterns_learn_what_no_count_shows_and_the_engine_agrees() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let sector = Sector {
            mover: 5,
            opponent: 5,
        };
        let (hand, goal) = (4, Wdl::Win);
        let mut draw = || {
            let board = random_board(Plane { sector, hand, goal }, &mut random);
            // Won with pieces on two opposite points of the middle ring.
            let is_won = board.own >> 8 & board.own >> 12 & 15 != 0;
            let label = Label::Solved(if is_won { Wdl::Win } else { Wdl::Draw });
            Sample { board, label }
        };
        let mut samples = Vec::from_iter((0..400_000).map(|_| draw()));
        let fresh = samples.split_off(398_000);
        let [counts, patterns] = [false, true].map(|has_patterns| {
            let mut model = Model::new(Geometry::NINE, has_patterns, &mut random);
            // The counts alone go through theirs four times as often.
            let seen = if has_patterns { 398_000 } else { 100_000 };
            model.fit(&mut samples[..seen], &mut random);
            let (network, rows) = (model.quantised(), model.rows());
            for &Sample { board, .. } in &fresh {
                let score = network.evaluate(board, Geometry::NINE) as f32;
                assert!((score - model.forward(&rows, board).score).abs() < 20.0);
            }
            model.error(&fresh)
        });
        assert!(patterns < counts / 4.0, "{patterns} against {counts}");
    }
}
