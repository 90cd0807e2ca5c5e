//! Swiss pairing. It depends only on earlier rounds' results, so a resumed run pairs alike.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::schedule::Pairing;

/// The search for a round without rematches gives up after this many steps.
const SEARCH_BUDGET: u32 = 200_000;

pub(crate) struct Swiss {
    /// In half points, byes included.
    scores: Vec<u64>,
    byes: Vec<u32>,
    /// How much more often each engine has started a pairing than its opponent has.
    starts: Vec<i64>,
    met: HashSet<Pairing>,
    games: u64,
}

impl Swiss {
    pub fn new(engines: usize, games: u64) -> Self {
        Self {
            scores: vec![0; engines],
            byes: vec![0; engines],
            starts: vec![0; engines],
            met: HashSet::new(),
            games,
        }
    }

    /// Adds what each engine scored in the last round, in half points.
    pub fn score(&mut self, half_points: &[u64]) {
        self.scores
            .iter_mut()
            .zip(half_points)
            .for_each(|(score, won)| *score += won);
    }

    /// Pairs engines with like scores that have not met. In an odd field the lowest engine with the
    /// fewest byes sits out, and scores as if it had won.
    pub fn pair(&mut self) -> Vec<Pairing> {
        let mut ranked: Vec<usize> = (0..self.scores.len()).collect();
        ranked.sort_by_key(|&engine| Reverse(self.scores[engine]));
        if ranked.len() % 2 == 1 {
            let place = (0..ranked.len())
                .rev()
                .min_by_key(|&place| self.byes[ranked[place]]);
            let resting = ranked.remove(place.unwrap_or(0));
            self.byes[resting] += 1;
            self.scores[resting] += 2 * self.games;
        }
        // An odd number of games gives one engine an extra start; nobody should be three ahead.
        let search = |fair_starts| self.search(&ranked, fair_starts, &mut { SEARCH_BUDGET });
        let found = search(self.games % 2 == 1).or_else(|| search(false));
        let mut pairings = found.unwrap_or_else(|| {
            // Rematches cannot be avoided, so a new cycle begins.
            self.met.clear();
            ranked
                .chunks(2)
                .rev()
                .map(|pair| [pair[0], pair[1]])
                .collect()
        });
        pairings.reverse();
        for (table, pairing) in pairings.iter_mut().enumerate() {
            pairing.rotate_left(table % 2);
            pairing.sort_by_key(|&engine| self.starts[engine]);
            let [a, b] = *pairing;
            self.starts[a] += 1;
            self.starts[b] -= 1;
            self.met.extend([[a, b], [b, a]]);
        }
        pairings
    }

    /// Pairs `ranked` without a rematch; the top pairing comes last.
    fn search(
        &self,
        ranked: &[usize],
        fair_starts: bool,
        budget: &mut u32,
    ) -> Option<Vec<Pairing>> {
        let Some((&top, rest)) = ranked.split_first() else {
            return Some(Vec::new());
        };
        // The upper half of a score group meets its lower half, as far as it can.
        let peers = rest
            .iter()
            .take_while(|&&other| self.scores[other] == self.scores[top])
            .count();
        let middle = peers.saturating_sub(1) / 2;
        for place in (middle..peers)
            .chain((0..middle).rev())
            .chain(peers..rest.len())
        {
            let (own, other) = (self.starts[top], self.starts[rest[place]]);
            if self.met.contains(&[top, rest[place]])
                || (fair_starts && own == other && own.abs() >= 2)
            {
                continue;
            }
            *budget = budget.checked_sub(1)?;
            let others = [&rest[..place], &rest[place + 1..]].concat();
            if let Some(mut pairings) = self.search(&others, fair_starts, budget) {
                pairings.push([top, rest[place]]);
                return Some(pairings);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays rounds that the lower index always wins.
    fn play(engines: usize, rounds: usize) -> (Swiss, Vec<Vec<Pairing>>) {
        let mut swiss = Swiss::new(engines, 1);
        let mut all = Vec::new();
        for _ in 0..rounds {
            let pairings = swiss.pair();
            let mut won = vec![0; engines];
            pairings.iter().for_each(|&[a, b]| won[a.min(b)] = 2);
            swiss.score(&won);
            all.push(pairings);
        }
        (swiss, all)
    }

    #[test]
    fn the_best_two_meet_in_the_last_round() {
        let (_, rounds) = play(8, 3);
        assert_eq!(rounds[0], [[0, 4], [5, 1], [2, 6], [7, 3]]);
        assert!(rounds[2][0].contains(&0) && rounds[2][0].contains(&1));
    }

    #[test]
    fn nobody_meets_twice_or_rests_twice() {
        for engines in 7..40 {
            let (swiss, _) = play(engines, 4);
            assert_eq!(swiss.met.len(), 2 * 4 * (engines / 2));
            assert!(swiss.starts.iter().all(|balance| balance.abs() <= 2));
            assert!(swiss.byes.iter().all(|&byes| byes <= 1));
        }
    }

    #[test]
    fn more_rounds_than_opponents_still_pair_everybody() {
        for round in play(6, 20).1 {
            assert_eq!(round.concat().into_iter().collect::<HashSet<_>>().len(), 6);
        }
    }
}
