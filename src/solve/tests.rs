use std::collections::HashSet;
use std::fs;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::audit::verify;
use super::retrograde::solve;
use super::write::write;
use super::{Progress, Results, Solve, random_board};
use crate::engine::morris::board::Board;
use crate::engine::morris::tablebase::file::{Reader, path_of};
use crate::engine::morris::tablebase::index::Sector;
use crate::engine::morris::tablebase::volume::Plane;
use crate::engine::morris::tablebase::{Tablebase, Wdl};
use crate::rules::morris::{Position, Rules};

const SMALLEST: Sector = Sector {
    mover: 3,
    opponent: 3,
};

#[test]
fn verification_finds_one_wrong_value_behind_sound_checksums() {
    let folder = tempfile::tempdir().unwrap();
    let (_, mut values) = solve(folder.path(), SMALLEST, &|_| {}).unwrap().remove(0);
    write(folder.path(), SMALLEST, &values).unwrap();
    verify(folder.path(), SMALLEST, &|_| {}).unwrap();
    values[123_456] += 2;
    write(folder.path(), SMALLEST, &values).unwrap();
    let error = verify(folder.path(), SMALLEST, &|_| {})
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("nine-3v3.fmtb") && error.contains("its successors give"),
        "{error}"
    );
}

#[test]
fn no_changed_byte_goes_unnoticed() {
    let folder = tempfile::tempdir().unwrap();
    let values: Vec<u8> = (0..SMALLEST.slots())
        .map(|slot| (slot / 999) as u8)
        .collect();
    write(folder.path(), SMALLEST, &values).unwrap();
    let mut part = [0; 9_000];
    Reader::open(folder.path(), SMALLEST)
        .unwrap()
        .read(4_000, &mut part)
        .unwrap();
    assert_eq!(part, values[4_000..13_000]);

    let path = path_of(folder.path(), SMALLEST);
    let sound = fs::read(&path).unwrap();
    for at in (0..600).chain((600..sound.len()).step_by(37)) {
        let mut damaged = sound.clone();
        damaged[at] ^= 1 << (at % 8);
        fs::write(&path, damaged).unwrap();
        let read = Reader::open(folder.path(), SMALLEST).and_then(|mut reader| reader.check());
        assert!(read.is_err(), "byte {at}");
    }
}

struct Silent;

impl Progress for Silent {
    fn stage(&self, _: &str) {}
    fn advance(&self, _: f64) {}
    fn note(&self, _: &str) {}
}

#[test]
fn results_in_memory_are_those_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let solve = Solve {
        folder: folder.path().to_owned(),
        pieces: 4,
        verify: false,
        placing: true,
        audit: false,
        compact: None,
    };
    solve.run(&Silent).unwrap();
    let tables = Tablebase::open(folder.path()).unwrap();
    let results = Results::load(folder.path(), 4).unwrap();
    let (mut random, mut seen) = (ChaCha8Rng::seed_from_u64(1), HashSet::new());
    for _ in 0..600 {
        // Whole games of four pieces are nearly all drawn.
        let hand = random.random_range(1..=2);
        let [mover, opponent] = [(); 2].map(|()| random.random_range(3..=4) - hand);
        let (sector, goal) = (Sector { mover, opponent }, Wdl::Win);
        let board = random_board(Plane { sector, hand, goal }, &mut random);
        let start = board
            .position(Rules::default().with_pieces(4).unwrap())
            .unwrap();
        let next = |at: &Position| at.play(*at.legal_turns().choose(&mut random)?).ok();
        let game = std::iter::successors(Some(start), next).take(6);
        for position in game.filter(|position| position.outcome().is_none()) {
            let board = Board::of(&position);
            assert_eq!(Some(results.of(board)), tables.result(&position));
            seen.insert((board.own_hand == board.other_hand, results.of(board)));
        }
    }
    assert_eq!(seen.len(), 6);
}
