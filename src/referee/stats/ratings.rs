//! Ratings fitted to all pairings at once: the Bradley-Terry model, by Newton's method.

use super::{Counts, ELO_SCALE, SCORE_MARGIN, Z95, elo, expected_score};

/// Drawn games added to each pairing, so that a sweep has a finite rating.
const VIRTUAL_DRAWS: f64 = 0.1;
/// A faint pull towards zero. It fixes the free constant, and places groups that never met.
const PULL: f64 = 1e-4;

/// The results of one engine against another.
pub(crate) struct Encounter {
    pub engines: [usize; 2],
    pub games: f64,
    /// Scored by `engines[0]`.
    pub points: f64,
    /// The same results, for their variance.
    pub counts: Counts,
}

type Matrix = Vec<Vec<f64>>;

/// Each engine's Elo and the half-width of its 95% interval, relative to the engine `anchor`, or
/// else to the mean of the field's [`core`].
pub(crate) fn fit_ratings(
    engines: usize,
    encounters: &[Encounter],
    anchor: Option<usize>,
) -> Vec<(f64, f64)> {
    let mut strengths = vec![0.0; engines];
    let mut inverse = Matrix::new();
    for _ in 0..100 {
        let (gradient, curvature) = derivatives(&strengths, encounters);
        inverse = invert(curvature);
        let step = multiply(&inverse, &gradient);
        let longest = step
            .iter()
            .fold(0.0, |longest, step| step.abs().max(longest));
        // Far from the optimum a full step can overshoot.
        for (strength, step) in strengths.iter_mut().zip(step) {
            *strength += step / longest.max(1.0);
        }
        if longest < 1e-7 {
            break;
        }
    }
    let origin = anchor.map_or_else(|| core(engines, encounters), |anchor| vec![anchor]);
    let reference: Vec<f64> = (0..engines)
        .map(|engine| f64::from(origin.contains(&engine)) / origin.len() as f64)
        .collect();
    let rate = |engine| {
        let contrast: Vec<f64> = (0..engines)
            .map(|i| f64::from(i == engine) - reference[i])
            .collect();
        let error = variance(&multiply(&inverse, &contrast), encounters).sqrt();
        let widest = elo(1.0 - SCORE_MARGIN);
        (
            ELO_SCALE * dot(&contrast, &strengths),
            (Z95 * ELO_SCALE * error).min(widest),
        )
    };
    (0..engines).map(rate).collect()
}

/// The largest group whose members all took points from each other, directly or through others; or
/// everybody, if there is none. An engine that lost every game has no real rating, and counting it
/// in the mean would blur all the others.
fn core(engines: usize, encounters: &[Encounter]) -> Vec<usize> {
    let mut reaches = vec![vec![false; engines]; engines];
    for &Encounter {
        engines: [a, b],
        games,
        points,
        ..
    } in encounters
    {
        (reaches[a][b], reaches[b][a]) = (points > 0.0, points < games);
    }
    for via in 0..engines {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut()
                .zip(&onward)
                .for_each(|(cell, onward)| *cell |= onward);
        }
    }
    let group = |a: usize| {
        (0..engines)
            .filter(|&b| reaches[a][b] && reaches[b][a])
            .collect::<Vec<_>>()
    };
    let largest = (0..engines).map(group).max_by_key(Vec::len);
    largest
        .filter(|group| !group.is_empty())
        .unwrap_or_else(|| (0..engines).collect())
}

/// The gradient of the log-likelihood, and its negated second derivatives.
fn derivatives(strengths: &[f64], encounters: &[Encounter]) -> (Vec<f64>, Matrix) {
    let mut gradient: Vec<f64> = strengths.iter().map(|strength| -PULL * strength).collect();
    let mut curvature = diagonal(strengths.len(), PULL);
    for encounter in encounters {
        let [a, b] = encounter.engines;
        let games = encounter.games + VIRTUAL_DRAWS;
        let expected = expected_score(ELO_SCALE * (strengths[a] - strengths[b]));
        let surplus = encounter.points + VIRTUAL_DRAWS / 2.0 - games * expected;
        let weight = games * expected * (1.0 - expected);
        for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            gradient[own] += sign * surplus;
            curvature[own][own] += weight;
            curvature[own][other] -= weight;
        }
    }
    (gradient, curvature)
}

/// The variance of a rating that moves by `sensitivity[i]` for each point that engine i scores.
/// It uses the observed spread of results, so draws and paired openings narrow it as they should.
fn variance(sensitivity: &[f64], encounters: &[Encounter]) -> f64 {
    let from_results = encounters.iter().map(|encounter| {
        let (counts, [a, b]) = (encounter.counts, encounter.engines);
        let of_points = counts.mean_and_variance().1 * counts.games_per_sample() * encounter.games;
        of_points * (sensitivity[a] - sensitivity[b]).powi(2)
    });
    from_results.sum::<f64>() + PULL * dot(sensitivity, sensitivity)
}

fn diagonal(size: usize, value: f64) -> Matrix {
    (0..size)
        .map(|row| {
            (0..size)
                .map(|column| value * f64::from(row == column))
                .collect()
        })
        .collect()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn multiply(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut()
                .zip(&pivot_row)
                .for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[index] = pivot_row;
    }
    matrix
}
