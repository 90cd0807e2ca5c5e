//! Running totals of a tournament. Games may arrive in any order; the totals come out the same.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::config::MAX_ENGINES;
use super::schedule::{Format, IdSet, Pairing, Plan};
use super::stats::{Counts, Sprt, Verdict};
use crate::records::{GameRecord, Reason};

/// Repeats are looked for among this many distinct games, which bounds the memory.
const MAX_FINGERPRINTS: usize = 1 << 20;
const MAX_CURVE_POINTS: usize = 1024;

/// A pairing's results, for its engine with the lower index.
#[derive(Clone, Copy, Default)]
pub(crate) struct Score {
    /// Losses, draws, wins.
    pub games: [u64; 3],
    pub pairs: [u64; 5],
}

impl Score {
    pub fn played(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    /// Pairs, unless that would leave out much of the evidence.
    pub fn counts(&self) -> Counts {
        let paired = 2 * self.pairs.iter().sum::<u64>();
        match paired * 10 >= self.played() * 9 {
            true => Counts::Pairs(self.pairs),
            false => Counts::Games(self.games),
        }
    }
}

/// An SPRT that takes the pairs in the order of the schedule, not in the order that they finish.
/// Short games then carry no extra weight, and the verdict does not depend on concurrency.
pub(crate) struct Sequential {
    pub test: Sprt,
    pub pairs: [u64; 5],
    pub llr: f64,
    pub verdict: Option<Verdict>,
    /// (pairs, LLR), thinned as it grows.
    pub curve: Vec<(u64, f64)>,
    stride: u64,
    waiting: BTreeMap<u64, usize>,
}

impl Sequential {
    fn new(test: Sprt) -> Self {
        Self {
            test,
            pairs: [0; 5],
            llr: 0.0,
            verdict: None,
            curve: vec![(0, 0.0)],
            stride: 1,
            waiting: BTreeMap::new(),
        }
    }

    pub fn counted(&self) -> u64 {
        self.pairs.iter().sum()
    }

    fn add(&mut self, pair: u64, half_points: usize) {
        self.waiting.insert(pair, half_points);
        while self.verdict.is_none()
            && let Some(half_points) = self.waiting.remove(&self.counted())
        {
            self.pairs[half_points] += 1;
            self.llr = self.test.llr(Counts::Pairs(self.pairs));
            self.verdict = self.test.verdict(self.llr);
            if self.counted().is_multiple_of(self.stride) {
                self.curve.push((self.counted(), self.llr));
            }
            if self.curve.len() > MAX_CURVE_POINTS {
                self.stride *= 2;
                self.curve
                    .retain(|(pairs, _)| pairs.is_multiple_of(self.stride));
            }
        }
    }
}

/// One round of a Swiss.
#[derive(Clone)]
pub(crate) struct Round {
    pub half_points: Vec<u64>,
    pub games: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub plan: Option<Plan>,
    pub engines: Vec<String>,
    pub done: IdSet,
    pub games: u64,
    pub repeats: u64,
    pub scores: BTreeMap<Pairing, Score>,
    /// Wins for the second side, draws, wins for the first.
    pub by_side: [u64; 3],
    pub reasons: BTreeMap<Reason, u64>,
    pub forfeits: BTreeMap<(usize, Reason), u64>,
    pub lag_ms: u64,
    pub sprt: Option<Sequential>,
    pub rounds: BTreeMap<u64, Round>,
    /// Games whose partner has not arrived, by pair.
    unpaired: HashMap<u64, (Pairing, usize)>,
    fingerprints: HashSet<u64>,
}

impl Tally {
    /// Without a plan, the engines are whoever turns up in the games.
    pub fn new(plan: Option<Plan>) -> Self {
        Self {
            engines: plan
                .as_ref()
                .map(|plan| plan.engines.clone())
                .unwrap_or_default(),
            sprt: plan
                .as_ref()
                .and_then(|plan| plan.sprt)
                .map(Sequential::new),
            plan,
            ..Self::default()
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.sprt.as_ref()?.verdict
    }

    /// Counts a game, unless its id has been counted: then returns false.
    pub fn add(&mut self, game: &GameRecord) -> Result<bool, String> {
        if self
            .plan
            .as_ref()
            .is_some_and(|plan| game.id >= plan.total())
        {
            return Err(format!("game {} is not in this run's schedule", game.id));
        }
        let (first, second) = (self.index(&game.first)?, self.index(&game.second)?);
        if first == second {
            return Err(format!("{} plays itself", game.first));
        }
        if !self.done.insert(game.id) {
            return Ok(false);
        }
        let half_points = game.result.half_points();
        self.games += 1;
        self.by_side[half_points] += 1;
        self.lag_ms = self.lag_ms.max(game.lag_ms);
        *self.reasons.entry(game.reason).or_default() += 1;
        if let Some(name) = game.forfeiter() {
            let engine = if name == game.first { first } else { second };
            *self.forfeits.entry((engine, game.reason)).or_default() += 1;
        }
        match first < second {
            true => self.add_score(game.id, [first, second], half_points),
            false => self.add_score(game.id, [second, first], 2 - half_points),
        }
        self.add_fingerprint(game);
        Ok(true)
    }

    fn index(&mut self, name: &str) -> Result<usize, String> {
        if let Some(index) = self.engines.iter().position(|engine| engine == name) {
            return Ok(index);
        }
        if self.plan.is_some() {
            return Err(format!("{name} is not one of this run's engines"));
        }
        if self.engines.len() == MAX_ENGINES {
            return Err(format!("there are more than {MAX_ENGINES} engines"));
        }
        self.engines.push(name.to_owned());
        Ok(self.engines.len() - 1)
    }

    fn add_score(&mut self, id: u64, pairing: Pairing, half_points: usize) {
        let score = self.scores.entry(pairing).or_default();
        score.games[half_points] += 1;

        // A Swiss round of an odd length shifts the pairs of the next.
        let swiss = self
            .plan
            .as_ref()
            .filter(|plan| plan.format == Format::Swiss);
        let round = swiss.map_or(0, |plan| id / plan.games_per_round());
        let pair = (id + swiss.map_or(0, |plan| round * (plan.games_per_round() % 2))) / 2;
        match self.unpaired.remove(&pair) {
            Some((other, earlier)) if other == pairing => {
                score.pairs[earlier + half_points] += 1;
                if let Some(sprt) = &mut self.sprt {
                    sprt.add(pair, earlier + half_points);
                }
            }
            Some(_) => {}
            None => drop(self.unpaired.insert(pair, (pairing, half_points))),
        }

        if swiss.is_some() {
            let zeroes = || vec![0; self.engines.len()];
            let round = self.rounds.entry(round).or_insert_with(|| Round {
                half_points: zeroes(),
                games: zeroes(),
            });
            for (engine, won) in pairing.into_iter().zip([half_points, 2 - half_points]) {
                round.half_points[engine] += won as u64;
                round.games[engine] += 1;
            }
        }
    }

    fn add_fingerprint(&mut self, game: &GameRecord) {
        let mut hasher = DefaultHasher::new();
        (&game.first, &game.second, &game.moves).hash(&mut hasher);
        if self.fingerprints.contains(&hasher.finish()) {
            self.repeats += 1;
        } else if self.fingerprints.len() < MAX_FINGERPRINTS {
            self.fingerprints.insert(hasher.finish());
        }
    }

    /// The finished Swiss rounds that an engine sat out.
    pub fn byes(&self, engine: usize) -> u64 {
        let full = 2 * self.plan.as_ref().map_or(0, Plan::games_per_round);
        let rested =
            |round: &&Round| round.games[engine] == 0 && round.games.iter().sum::<u64>() == full;
        self.rounds.values().filter(rested).count() as u64
    }
}
