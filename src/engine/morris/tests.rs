//! The bitboards against the plain rules.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Move};
use super::geometry::{Geometry, set_of};
use crate::rules::morris::{Position, Rules, Variant};

/// The positions of seeded random games, which pass through every phase.
pub(super) fn random_positions(rules: Rules, games: u64) -> Vec<Position> {
    let game = |seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let next = move |position: &Position| {
            let turns = position.legal_turns();
            let captures: Vec<_> = turns.iter().filter(|turn| turn.capture.is_some()).collect();
            let capture = captures
                .choose(&mut random)
                .copied()
                .filter(|_| seed % 4 != 0);
            Some(
                position
                    .play(*capture.or(turns.choose(&mut random))?)
                    .unwrap(),
            )
        };
        std::iter::successors(Some(Position::start(rules)), next).take(120)
    };
    (0..games).flat_map(game).collect()
}

#[test]
fn moves_and_mills_match_the_plain_rules() {
    for &variant in Variant::ALL {
        let geometry = Geometry::of(variant);
        let mut flights = 0;
        for position in random_positions(Rules::new(variant), 40) {
            let board = Board::of(&position);
            let mut expected = position.legal_turns();
            let mut found: Vec<_> = board.moves(geometry).into_iter().map(Move::turn).collect();
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{position:?}");
            if position.outcome().is_some() {
                continue;
            }
            let captures = expected.iter().filter(|turn| turn.capture.is_some());
            assert_eq!(
                board.mill_points(geometry),
                set_of(captures.map(|turn| turn.to))
            );
            assert_eq!(
                board.reach(geometry),
                set_of(expected.iter().map(|turn| turn.to))
            );
            for turn in expected {
                assert_eq!(
                    board.play(Move::of(turn)),
                    Board::of(&position.play(turn).unwrap())
                );
            }
            flights += usize::from(board.flies());
        }
        assert!(flights > 20, "{variant}: {flights}");
    }
    assert_eq!(Geometry::of(Variant::Nine), Geometry::NINE);
}
