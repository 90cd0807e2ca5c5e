//! Passing samples through the network on all threads.

use super::model::{Gradient, Model};
use super::pass::{Emphasis, Pass, Scratch, Totals};
use super::samples::Sample;
use crate::engine::luffar::network::parameters::Parameters;
use crate::engine::luffar::simd::Simd;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The fewest and the most positions in one step of the optimiser.
pub(super) const BATCH: RangeInclusive<usize> = 512..=4096;
/// More threads than this would spend the longer adding up their gradients.
const MOST_THREADS: usize = 8;

/// Means over positions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Losses {
    /// Cross-entropy of the value.
    pub value: f64,
    /// Cross-entropy of the moves.
    pub policy: f64,
    /// How often the likeliest move was the search's choice, from 0 to 1.
    pub hits: f64,
}

/// What each thread works with.
pub(super) struct Crew(Vec<(Scratch, Gradient)>);

impl Crew {
    pub fn new() -> Crew {
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        Crew((0..threads).map(|_| Default::default()).collect())
    }

    /// Shares out the samples. With an `emphasis`, each thread adds up its gradient.
    pub fn pass(&mut self, model: &Model, samples: &[Sample], emphasis: Option<Emphasis>) {
        let (share, simd) = (samples.len().div_ceil(self.0.len()), Simd::widest());
        let hands = self.0.par_iter_mut().enumerate();
        hands.for_each(|(index, (scratch, gradient))| {
            gradient.clear(model.layout);
            for sample in samples.iter().skip(index * share).take(share) {
                let learn = emphasis.map(|emphasis| (&mut *gradient, emphasis));
                simd.run(Pass {
                    model,
                    sample,
                    scratch,
                    learn,
                });
            }
            gradient.settle(model.layout);
        });
    }

    /// The gradient for each of the model's colours.
    pub fn gradients(
        &mut self,
        model: &Model,
        batch: &[Sample],
        emphasis: Emphasis,
    ) -> &mut [Parameters] {
        self.pass(model, batch, Some(emphasis));
        let ((_, sum), others) = self.0.split_first_mut().expect("there is a thread");
        others
            .iter()
            .for_each(|(_, other)| sum.add(other, model.layout));
        &mut sum.colours[..model.colours.len()]
    }

    /// The losses of the passes since this was last asked, if there were any.
    pub fn take_losses(&mut self) -> Option<Losses> {
        let scratches = self.0.iter_mut().map(|(scratch, _)| scratch);
        let totals: Vec<_> = scratches
            .map(|scratch| std::mem::take(&mut scratch.totals))
            .collect();
        let sum = |part: fn(&Totals) -> f64| totals.iter().map(part).sum::<f64>();
        let moves = sum(|totals| totals.moves).max(1.0);
        let positions = sum(|totals| totals.positions);
        (positions > 0.0).then(|| Losses {
            value: sum(|totals| totals.value) / positions,
            policy: sum(|totals| totals.policy) / moves,
            hits: sum(|totals| totals.hits) / moves,
        })
    }
}
