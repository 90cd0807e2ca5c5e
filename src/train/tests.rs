use super::fit::Runner;
use super::gradient::Losses;
use super::samples::Samples;
use super::shard::Shard;
use super::*;
use crate::engine::luffar::network::{Evaluator, Network, POINTS_PER_LOGIT};
use crate::engine::luffar::tests::two_colours;
use crate::rules::luffar::Rule;
use clap::Parser;

#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    args: Args,
}

fn train(words: &str, paths: &[&Path]) -> Result<(), Error> {
    let mut paths = paths.iter().map(|path| path.to_str().unwrap());
    let words = words.split(' ').map(|word| {
        if word == "@" {
            paths.next().unwrap()
        } else {
            word
        }
    });
    run(&Cli::parse_from(["train"].into_iter().chain(words)).args)
}

fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1.games")
}

fn fixture_samples() -> Samples {
    let mut samples = Samples::default();
    samples.add(Shard::read(&fixture()).unwrap(), 0.75);
    samples
}

#[test]
fn the_first_shard_format_opens_and_damage_is_named() {
    let shard = Shard::read(&fixture()).unwrap();
    assert_eq!((shard.rule, shard.games.len()), (Rule::Standard, 4));
    assert_eq!(
        (shard.games[0].opening(), shard.games[0].scores[0]),
        (4, 51)
    );

    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (
        folder.path().join("a.games"),
        std::fs::read_to_string(fixture()).unwrap(),
    );
    for (damaged, cause) in [
        (
            text.replace("\"format\":1", "\"format\":2"),
            "line 1: format 2",
        ),
        (text.replace("f6e6c6", "f6f6c6"), "line 2: f6 is occupied"),
        (
            text.replace("\"games\":4", "\"games\":5"),
            "holds 4 of its 5 games",
        ),
    ] {
        std::fs::write(&path, damaged).unwrap();
        let error = Shard::read(&path).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_resumed_run_gives_the_games_of_an_unbroken_one() {
    let (whole, broken) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let generate = |folder: &Path, rest: &str| {
        train(
            &format!("generate --out @ --games 2 --size 9 {rest}"),
            &[folder],
        )
    };
    generate(whole.path(), "--nodes 300 --shards 3 --threads 2").unwrap();
    generate(broken.path(), "--nodes 300 --shards 1").unwrap();
    generate(broken.path(), "--nodes 300 --shards 3").unwrap();
    let contents = |folder: &Path| -> Vec<_> {
        shard::list(folder)
            .unwrap()
            .iter()
            .map(|path| read_file(path).unwrap())
            .collect()
    };
    assert_eq!(contents(whole.path()).len(), 3);
    assert_eq!(contents(whole.path()), contents(broken.path()));
    let refusal = generate(broken.path(), "--nodes 400 --shards 3").unwrap_err();
    assert!(refusal.to_string().contains("other settings"));
}

#[test]
fn fitting_is_repeatable_and_lowers_the_loss() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(fixture(), folder.path().join("a.games")).unwrap();
    let fitted = |epochs: u32| {
        let out = folder.path().join("out");
        train(
            &format!("fit @ --out @ --epochs {epochs}"),
            &[folder.path(), &out],
        )
        .unwrap();
        read_model(&out).unwrap()
    };
    let samples = fixture_samples();
    let loss = |model: &Model| Runner::new(model, &samples).measure(model, &samples.training);
    let (before, after) = (loss(&fitted(1)), loss(&fitted(12)));
    assert!(after.value < before.value && after.policy < before.policy);
    assert_eq!(fitted(2).to_bytes(), fitted(2).to_bytes());
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let (samples, model) = (fixture_samples(), Model::built_in(Rule::Standard));
    let (mut runner, mut gradient) = (Runner::new(&model, &samples), model.zeroed_like());
    runner.pass(
        &model,
        &samples.training,
        Some((&mut gradient, 0.5)),
        &mut Losses::default(),
    );
    let slopes = gradient.0[0].flat();
    let length = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
    let mut loss_at = |step: f32| {
        let mut moved = model.clone();
        let weights = moved.0[0].flat_mut().iter_mut();
        weights
            .zip(slopes)
            .for_each(|(weight, slope)| *weight += step * slope / length);
        let losses = runner.measure(&moved, &samples.training);
        losses.value + 0.5 * losses.policy
    };
    let measured = (loss_at(0.001) - loss_at(-0.001)) / 0.002;
    assert!(
        (measured / f64::from(length) - 1.0).abs() < 0.05,
        "{measured} against {length}"
    );
}

#[test]
fn the_integer_network_agrees_with_the_trained_one() {
    let samples = fixture_samples();
    for model in [Model::built_in(Rule::Standard), two_colours()] {
        let logits = Runner::new(&model, &samples).pass(
            &model,
            &samples.training,
            None,
            &mut Losses::default(),
        );
        let mut evaluator = Evaluator::new(Network::new(&model, Rule::Standard).into());
        let mut board = samples.boards[0].clone();
        for (sample, logit) in samples.training.iter().zip(logits) {
            board.replay(samples.get(sample).1);
            evaluator.reset(&board);
            let error = evaluator.value(&board) as f32 - logit * POINTS_PER_LOGIT;
            assert!(error.abs() < 30.0, "{error}");
        }
    }
}
