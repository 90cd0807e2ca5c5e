use std::fs;

use super::audit::verify;
use super::file::{self, Reader, path_of};
use super::index::{Gaps, MOST, Places, Ranks, Sector, subsets};
use super::retrograde::solve;
use super::value::Value;
use crate::engine::morris::geometry::{Geometry, image, inverse, points};

const SMALLEST: Sector = Sector {
    mover: 3,
    opponent: 3,
};

#[test]
fn the_symmetries_are_distinct_and_keep_lines() {
    let images: Vec<u32> = (0..16).map(|symmetry| image(symmetry, 0b11)).collect();
    assert!((0..16).all(|i| !images[..i].contains(&images[i])));
    for (symmetry, set) in
        (0..16).flat_map(|symmetry| subsets(24, 2).map(move |set| (symmetry, set)))
    {
        let moved = image(symmetry, set);
        assert_eq!(image(inverse(symmetry), moved), set);
        assert_eq!(
            Geometry::NINE.neighbours(moved),
            image(symmetry, Geometry::NINE.neighbours(set))
        );
        assert_eq!(
            Geometry::NINE.completions(moved),
            image(symmetry, Geometry::NINE.completions(set))
        );
    }
}

#[test]
fn every_sector_s_index_holds_the_known_number_of_positions() {
    let mut known = include_str!("../../../../tests/data/morris/counts.tsv")
        .lines()
        .skip(1);
    for sector in Sector::up_to(MOST) {
        let rows = sector.rows();
        assert_eq!(sector.slots(), rows.sets.len() * sector.width());
        let sets: u32 = rows
            .stabilisers
            .iter()
            .map(|fixing| 16 / fixing.count_ones())
            .sum();
        let start = format!(
            "{}\t{}\t{}\t",
            sector.mover,
            sector.opponent,
            sets as usize * sector.width()
        );
        assert!(known.next().unwrap().starts_with(&start), "{start}");

        let row = rows
            .stabilisers
            .iter()
            .rposition(|&fixing| fixing == 1)
            .unwrap();
        let (other, gaps) = (rows.sets[row], Gaps::around(rows.sets[row]));
        for (column, packed) in subsets(24 - sector.opponent, sector.mover)
            .enumerate()
            .step_by(97)
        {
            let (symmetry, own) = (column as u32 % 16, gaps.spread(packed));
            assert_eq!(
                (points(own & !other).count() as u32, gaps.pack(own)),
                (sector.mover, packed)
            );
            assert_eq!(Ranks::of(sector.mover).rank(packed), column);
            let (own, other) = (image(symmetry, own), image(symmetry, other));
            assert_eq!(Places::of(sector.opponent).locate(other).0, row);
            assert_eq!(sector.slot(own, other), row * sector.width() + column);
            assert_eq!(sector.slot_by_search(own, other), sector.slot(own, other));
        }
    }
}

#[test]
fn appeal_orders_values_and_is_undone() {
    let best_first = [1, 3, 223, 0, 222, 4, 2].map(Value);
    assert!(best_first.is_sorted_by(|a, b| a.appeal() > b.appeal()));
    assert!(
        (0..=250)
            .map(Value)
            .all(|value| Value::with_appeal(value.appeal()) == value)
    );
}

#[test]
fn verification_finds_one_wrong_value_behind_sound_checksums() {
    let folder = tempfile::tempdir().unwrap();
    let (_, mut values) = solve(folder.path(), SMALLEST, 2, &|_| {})
        .unwrap()
        .remove(0);
    file::write(folder.path(), SMALLEST, &values, 2).unwrap();
    verify(folder.path(), SMALLEST, 2, &|_| {}).unwrap();
    values[123_456] += 2;
    file::write(folder.path(), SMALLEST, &values, 1).unwrap();
    let error = verify(folder.path(), SMALLEST, 2, &|_| {})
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
    file::write(folder.path(), SMALLEST, &values, 2).unwrap();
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
