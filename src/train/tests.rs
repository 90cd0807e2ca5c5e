use super::activity::Activity;
use super::crew::Crew;
use super::ledger::Ledger;
use super::model::{Layout, Model};
use super::pass::{COARSE_SHARE, Emphasis, Pass, Scratch};
use super::samples::Sample;
use super::shard::Shard;
use super::*;
use crate::engine::luffar::board::Board;
use crate::engine::luffar::cells::CELLS;
use crate::engine::luffar::network::parameters::Parameters;
use crate::engine::luffar::network::{
    Evaluator, Network, POINTS_PER_LOGIT, POINTS_PER_NAT, ScoredMove, Shortlist,
};
use crate::engine::luffar::simd::Simd;
use crate::rules::luffar::{Point, Position, Rule};
use std::fs;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data")
        .join(name)
}

const TARGETS: Targets = Targets {
    foresight: 0.75,
    spread: 0.5,
};

/// Exact five from the first format's fixture, and renju from the second's.
fn fixture_samples() -> [(Rule, Vec<Sample>); 2] {
    ["format-1.games", "format-2.games"].map(|name| {
        let shard = Shard::read(&fixture(name)).unwrap();
        (shard.empty.rule(), TARGETS.split(&shard).concat())
    })
}

fn losses(layout: &Layout, seats: &[Parameters], samples: &[Sample]) -> Losses {
    let mut crew = Crew::new();
    crew.pass(&Model::new(layout, seats), samples, None);
    crew.take_losses().unwrap()
}

#[test]
fn every_shard_format_opens_and_damage_is_named() {
    let first = Shard::read(&fixture("format-1.games")).unwrap();
    assert_eq!((first.empty.rule(), first.games.len()), (Rule::Standard, 4));
    let (opening, label) = (first.games[0].opening(), &first.games[0].labels[0]);
    assert_eq!((opening, label.score), (4, 51));
    assert_eq!(label.efforts, [("e7".parse().unwrap(), 100)]);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.games");
    let second = fs::read_to_string(fixture("format-2.games")).unwrap();
    let games = Shard::read(&fixture("format-2.games")).unwrap().games;
    assert_eq!(
        (games[0].labels[0].nodes, games[0].branches.len()),
        (1_000, 0)
    );
    let third = fs::read_to_string(fixture("format-3.games")).unwrap();
    let shard = Shard::read(&fixture("format-3.games")).unwrap();
    shard.write(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), third);

    let text = fs::read_to_string(fixture("format-1.games")).unwrap();
    for (damaged, cause) in [
        (
            text.replace("\"format\":1", "\"format\":4"),
            "line 1: format 4",
        ),
        (
            third.replace("\"nodes\":[", "\"nodes\":[1,"),
            "line 2: the moves, scores, nodes",
        ),
        (
            third.replace(
                "\"branches\":[{",
                "\"branches\":[{\"branches\":[{\"moves\":\"\",\"scores\":[]}],",
            ),
            "a branch has branches",
        ),
        (text.replace("f6e6c6", "f6f6c6"), "line 2: f6 is occupied"),
        (
            text.replace("\"games\":4", "\"games\":5"),
            "holds 4 of its 5 games",
        ),
        (
            second.replace("[[\"", "[[\"a1"),
            "line 2: the moves, scores",
        ),
        (
            second.replace("[[\"", "[[\"z1"),
            "line 2: z1 is off the board",
        ),
    ] {
        fs::write(&path, damaged).unwrap();
        let error = Shard::read(&path).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn self_play_mixes_its_budgets_and_branches_from_inside_deep_searches() {
    let mut player = player::Player::new(&Weights::built_in(), 200);
    let (empty, mut random) = (
        Position::new(Rule::Standard, 15).unwrap(),
        random_stream(1, 0),
    );
    let games = Vec::from_iter((0..12).map(|_| player.play_itself(&empty, &mut random)));
    let labels = games.iter().flat_map(|game| &game.labels);
    let budgets = Vec::from_iter(labels.map(|label| label.nodes));
    let mean = budgets.iter().sum::<u64>() / budgets.len() as u64;
    assert!(budgets.iter().all(|nodes| [100, 500].contains(nodes)));
    assert!((170..230).contains(&mean), "{mean}");

    let mut branches = 0;
    for game in &games {
        for branch in &game.branches {
            let is_root = |&ply: &usize| {
                ply < branch.opening()
                    && game.labels[ply - game.opening()].nodes == 500
                    && branch.moves.starts_with(&game.moves[..ply])
            };
            assert!((game.opening()..game.moves.len()).any(|ply| is_root(&ply)));
            assert!((1..=6).contains(&branch.labels.len()));
            branches += 1;
        }
    }
    assert!(branches >= 12, "{branches}");
}

#[test]
fn a_stray_move_cuts_a_position_off_from_the_result() {
    let mut shard = Shard::read(&fixture("format-1.games")).unwrap();
    shard.games.truncate(1);
    let first_value = |shard: &Shard| TARGETS.split(shard).concat()[0].value;
    let own_score = samples::sigmoid(51.0 / POINTS_PER_LOGIT);
    assert!((first_value(&shard) - own_score).abs() > 0.001);
    shard.games[0].labels[0]
        .efforts
        .insert(0, (Point::new(4, 4), 50));
    assert_eq!(first_value(&shard), own_score);
    let chances = TARGETS.split(&shard).concat()[0]
        .moves
        .map(|(_, chance)| chance);
    assert_eq!(chances[..3], [0.5 + 0.5 / 3.0, 1.0 / 3.0, 0.0]);
}

/// Fits the first format's fixture, with the command line's default settings.
fn fitted(from: &Weights, epochs: u16) -> Weights {
    let fit = Fit {
        epochs,
        rate: 0.002,
        decay: 0.05,
        policy: 0.4,
        targets: Targets {
            foresight: 0.85,
            spread: 0.4,
        },
        seed: 1,
    };
    let folder = tempfile::tempdir().unwrap();
    let (shard, out) = (folder.path().join("a.games"), folder.path().join("out"));
    fs::copy(fixture("format-1.games"), &shard).unwrap();
    let save = |weights: &Weights| storage::write(&out, weights.to_bytes());
    fit.run(from, &[shard], &save, &|_| {}).unwrap();
    read_weights(&out).unwrap()
}

#[test]
fn fitting_lowers_the_loss_and_leaves_other_rules_alone() {
    let [(rule, samples), _] = fixture_samples();
    let loss = |weights: &Weights| losses(&Layout::new(rule, 15), &weights.0, &samples);
    let [before, after] = [1, 12].map(|epochs| fitted(&start::untrained(1), epochs));
    assert!(loss(&after).value < loss(&before).value && loss(&after).policy < loss(&before).policy);
    assert!(after.0[1].flat() == before.0[1].flat());
}

#[test]
fn a_fit_revives_silent_units() {
    let [(rule, samples), _] = fixture_samples();
    let silent = |weights: &Weights| {
        let mut activity = Activity::default();
        activity.watch(&Model::new(&Layout::new(rule, 15), &weights.0), &samples);
        activity.silent_units().len()
    };
    // Format 1 has half the units.
    let old = read_weights(&fixture("format-1.fmnet")).unwrap();
    assert!(silent(&old) >= 32);
    let left = silent(&fitted(&old, 4));
    assert!(left < 8, "{left}");
}

#[test]
fn a_short_search_teaches_its_moves_less_and_a_cheap_one_not_at_all() {
    let mut shard = Shard::read(&fixture("format-2.games")).unwrap();
    shard.header.nodes = 500;
    for (nodes, trust) in [
        (499, None),
        (500, Some(0.25)),
        (1_000, Some(1.0)),
        (50_000, Some(1.0)),
    ] {
        shard.games.truncate(1);
        shard.games[0].labels[0].nodes = nodes;
        let sample = &TARGETS.split(&shard).concat()[0];
        assert_eq!(sample.teaches_moves().then_some(sample.trust), trust);
    }
}

#[test]
fn the_first_record_of_rounds_opens() {
    let ledger = Ledger::open(&fixture("training-1")).unwrap();
    assert_eq!((ledger.current(), ledger.champion()), (3, 1));
    assert_eq!(
        (ledger.rounds[0].positions, ledger.rounds[1].elo),
        (900, None)
    );
}

#[test]
fn trained_weights_beat_untrained_ones_in_a_trial() {
    let trial = trial::Trial {
        leagues: &["standard".parse().unwrap()],
        pairs: 10,
        nodes: 400,
        seed: 1,
    };
    let counts = trial.play([&Weights::built_in(), &start::untrained(1)], &|_| {});
    assert!(counts.estimate().los > 0.95, "{counts:?}");
}

/// The sum that a fit lowers.
fn objective(layout: &Layout, seats: &[Parameters], samples: &[Sample], by: Emphasis) -> f64 {
    let (model, mut scratch) = (Model::new(layout, seats), Scratch::default());
    for sample in samples {
        pass(&model, sample, &mut scratch);
    }
    let (totals, coarse) = (scratch.totals, f64::from(COARSE_SHARE));
    let policy = coarse * totals.coarse + (1.0 - coarse) * totals.policy;
    totals.value + f64::from(by.policy) * policy + f64::from(by.uncertainty) * totals.uncertainty
}

fn pass(model: &Model, sample: &Sample, scratch: &mut Scratch) -> [f32; 2] {
    Simd::widest().run(Pass {
        model,
        sample,
        scratch,
        learn: None,
    })
}

#[test]
fn the_gradient_is_the_slope_of_the_loss_in_every_layer() {
    use bytemuck::cast_slice_mut as flat;
    type Layer = fn(&mut Parameters) -> &mut [f32];
    let layers: [Layer; 25] = [
        |all| &mut all.uncertainty,
        |all| flat(&mut all.by_row),
        |all| flat(&mut all.by_pattern),
        |all| flat(&mut all.by_diagonal),
        |all| flat(&mut all.bias),
        |all| flat(&mut all.mix),
        |all| &mut all.region_bias,
        |all| flat(&mut all.hidden),
        |all| &mut all.hidden_bias,
        |all| flat(&mut all.by_situation),
        |all| flat(&mut all.upper),
        |all| &mut all.upper_bias,
        |all| flat(&mut all.value),
        |all| flat(&mut all.policy),
        |all| flat(&mut all.policy_by_hidden),
        |all| flat(&mut all.policy_by_region),
        |all| flat(&mut all.nearness),
        |all| flat(&mut all.fine.by_link),
        |all| flat(&mut all.fine.by_class),
        |all| flat(&mut all.fine.by_place),
        |all| flat(&mut all.fine.units),
        |all| &mut all.fine.unit_bias,
        |all| flat(&mut all.fine.output),
        |all| flat(&mut all.fine.output_by_hidden),
        |all| &mut all.fine_bias,
    ];
    for (rule, mut samples) in fixture_samples() {
        samples.retain(Sample::teaches_moves);
        samples.truncate(40);
        samples.iter_mut().for_each(|sample| sample.trust = 1.0);
        // Few enough for the shortlist, whose edge is a step in the loss.
        for sample in &mut samples {
            let taught = sample.moves.iter().filter(|(_, chance)| *chance > 0.0);
            let others = sample.candidates.iter().take(2);
            sample.candidates = taught.map(|&(cell, _)| cell).chain(others).collect();
        }
        let (layout, mut seats) = (Layout::new(rule, 15), Weights::built_in().0.to_vec());
        // At zero, a bias holds every far cell on the kink of its clipping.
        for seat in &mut seats {
            let biases = seat.bias.as_flattened_mut().iter_mut();
            biases
                .chain(&mut seat.region_bias)
                .for_each(|bias| *bias -= 0.0123);
        }
        let mut crew = Crew::new();
        for (number, layer) in layers.iter().enumerate() {
            // The uncertainty's target follows the value, and passes no slope on to it.
            let emphasis = Emphasis {
                policy: 0.5,
                uncertainty: if number == 0 { 0.3 } else { 0.0 },
            };
            let gradients = crew.gradients(&Model::new(&layout, &seats), &samples, emphasis);
            let slopes = Vec::from_iter(gradients.iter_mut().map(|all| layer(all).to_vec()));
            let squares = slopes.iter().flatten().map(|slope| slope * slope);
            let length = squares.sum::<f32>().sqrt();
            let loss_at = |step: f32| {
                let mut moved = seats.clone();
                for (&seat, slopes) in layout.seats.iter().zip(&slopes) {
                    floats::add_scaled(layer(&mut moved[seat]), slopes, step / length);
                }
                objective(&layout, &moved, &samples, emphasis)
            };
            // A steep layer gets a shorter step, which crosses fewer kinks.
            let step = (0.01 / length).min(0.002);
            let ratio = (loss_at(step) - loss_at(-step)) / f64::from(2.0 * step * length);
            assert!(
                (ratio - 1.0).abs() < 0.05,
                "{rule}, layer {number}: {ratio}"
            );
        }
    }
}

#[test]
fn the_integer_network_agrees_with_the_trained_one() {
    let weights = Weights::built_in();
    for (rule, mut samples) in fixture_samples() {
        samples.retain(Sample::teaches_moves);
        let (layout, mut board) = (Layout::new(rule, 15), Board::new(rule, 15, 15));
        let (model, mut scratch) = (Model::new(&layout, &weights.0), Scratch::default());
        let mut evaluator = Evaluator::new(Network::new(&weights, rule).into(), &board);
        let mut errors: [Vec<f32>; 4] = Default::default();
        for sample in &samples {
            let [logit, uncertainty] = pass(&model, sample, &mut scratch);
            board.replay(sample.stones());
            evaluator.reset(&board);
            let evaluation = evaluator.evaluate(&board);
            errors[0].push(evaluation.value as f32 - logit * POINTS_PER_LOGIT);
            errors[1].push(evaluation.uncertainty as f32 - uncertainty.max(0.0) * POINTS_PER_LOGIT);
            let (cells, mut list) = (&sample.candidates, [ScoredMove::default(); CELLS]);
            let count =
                evaluator.score_moves(&board, cells, sample.threatened, &[0; CELLS], &mut list);
            let (mut refined, [coarse, fine]) = (list, scratch.logits());
            let moves = &mut refined[..count];
            evaluator.refine(&board, sample.threatened, Shortlist::FULL, moves);
            for place in 0..count {
                errors[2].push(list[place].score() as f32 - coarse[place] * POINTS_PER_NAT);
                // At the shortlist's edge, only one of the two may have taken a move.
                let correction = refined[place].score() - list[place].score();
                if correction != 0 && fine[place] != coarse[place] {
                    errors[3]
                        .push(correction as f32 - (fine[place] - coarse[place]) * POINTS_PER_NAT);
                }
            }
        }
        for (output, errors) in errors.iter().enumerate() {
            let sizes = || errors.iter().map(|error| error.abs());
            let mean = sizes().sum::<f32>() / errors.len() as f32;
            let most = sizes().fold(0.0, f32::max);
            assert!(mean < 8.0 && most < 40.0, "{rule}, {output}: {mean} {most}");
        }
    }
}
