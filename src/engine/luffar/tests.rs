//! The fast code against the plain rules.

use super::board::Board;
use super::cells::{CELLS, CellSet};
use super::network::weights::seat;
use super::network::{Evaluation, Evaluator, Network, ScoredMove, Shortlist};
use super::simd::Simd;
use super::threat::Threat;
use super::*;
use crate::engine::Clock;
use crate::game::Score;
use crate::rules::luffar::tests::{game, renju_table};
use crate::rules::luffar::{Cell, Rule};
use crate::rules::{Ending, Side};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::time::Duration;

/// Unfinished positions from random games on small boards, where threats are dense.
pub(super) fn random_positions(rule: Rule, games: u64) -> impl Iterator<Item = Position> {
    (0..games).flat_map(move |seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (width, height) = (random.random_range(6..=9), random.random_range(5..=8));
        let start = Position::rectangular(rule, width, height).unwrap();
        std::iter::successors(Some(start), move |position| {
            let mut next = position.clone();
            next.play(*position.legal_moves().choose(&mut random)?)
                .unwrap();
            next.outcome().is_none().then_some(next)
        })
    })
}

/// A few stones close together, which often leaves one side a long forced win.
pub(super) fn crowded_opening(rule: Rule, seed: u64) -> Position {
    let (mut position, mut random) = (game(rule, ""), ChaCha8Rng::seed_from_u64(seed));
    while position.moves().len() < 8 {
        let _ = position.play(Point::new(
            random.random_range(4..11),
            random.random_range(4..11),
        ));
    }
    position
}

pub(super) fn forced_wins() -> impl Iterator<Item = Position> {
    let rows = include_str!("../../../tests/data/forced-wins.tsv").lines();
    let rows = rows.filter(|row| !row.starts_with('#')).skip(1);
    rows.map(|row| game(Rule::Standard, row.split('\t').next().unwrap()))
}

fn board_of(position: &Position) -> Board {
    let mut board = Board::fitting(position);
    board.load(position);
    board
}

fn points(board: &Board, cells: CellSet) -> Vec<Point> {
    cells
        .iter()
        .map(|cell| board.geometry.point(cell))
        .collect()
}

pub(super) fn after(position: &Position, point: Point) -> Position {
    let mut next = position.clone();
    next.play(point).unwrap();
    next
}

pub(super) fn winning_points(position: &Position) -> Vec<Point> {
    let five = |&point: &Point| {
        after(position, point)
            .outcome()
            .is_some_and(|end| end.ending == Ending::Five)
    };
    position.legal_moves().into_iter().filter(five).collect()
}

/// Whether the mover wins within `plies`, trying every reply by the plain rules. The attacker's
/// moves are narrowed by the fast code, which can only make this fail to see a win.
fn wins_within(position: &Position, board: &mut Board, plies: usize) -> bool {
    let threatening = |cell: &super::cells::Cell| board.threat(board.mover(), *cell) > Threat::None;
    let mut tries: Vec<_> = board.empty().iter().filter(threatening).collect();
    tries.sort_by_key(|&cell| std::cmp::Reverse(board.threat(board.mover(), cell)));
    tries.into_iter().any(|cell| {
        let next = after(position, board.geometry.point(cell));
        if let Some(end) = next.outcome() {
            return end.winner == Some(position.to_move());
        }
        board.play(cell);
        let won = plies >= 3
            && next
                .legal_moves()
                .into_iter()
                .all(|reply| loses_within(&next, board, reply, plies - 1));
        board.undo();
        won
    })
}

fn loses_within(position: &Position, board: &mut Board, point: Point, plies: usize) -> bool {
    let next = after(position, point);
    board.play(board.geometry.cell(point));
    let lost = next.outcome().is_none() && wins_within(&next, board, plies - 1);
    board.undo();
    lost
}

fn think(position: &Position, request: Request<Point>) -> Report<Point> {
    let request = Request {
        hash_bytes: 1 << 20,
        ..request
    };
    LuffarEngine::default()
        .search(position, &request, &AtomicBool::new(false), &mut |_| {})
        .unwrap()
}

fn nodes(nodes: u64) -> Request<Point> {
    Request {
        nodes: Some(nodes),
        ..Request::default()
    }
}

#[test]
fn fives_fouls_and_blocks_match_the_plain_rules() {
    for &rule in Rule::ALL {
        let mut blocked = 0;
        for position in random_positions(rule, 30) {
            let mut board = board_of(&position);
            let mover = board.mover();
            assert_eq!(
                points(&board, *board.cells(mover, Threat::Five)),
                winning_points(&position)
            );
            let permitted: CellSet = board
                .empty()
                .iter()
                .filter(|&cell| !board.is_forbidden(cell))
                .collect();
            assert_eq!(points(&board, permitted), position.legal_moves());
            if board.has(!mover, Threat::Five)
                && !board.has(mover, Threat::Five)
                && board.room() > 1
            {
                let holds = |&point: &Point| winning_points(&after(&position, point)).is_empty();
                let expected: Vec<_> = position.legal_moves().into_iter().filter(holds).collect();
                assert_eq!(
                    points(&board, board.blocks() & permitted),
                    expected,
                    "{position:?}"
                );
                blocked += expected.len();
            }
        }
        assert!(blocked > 20, "{rule}: {blocked}");
    }
}

#[test]
fn fouls_match_the_reference_table() {
    for (position, expected) in renju_table() {
        let mut board = board_of(&position);
        let fouls: CellSet = board
            .empty()
            .iter()
            .filter(|&cell| board.is_forbidden(cell))
            .collect();
        assert_eq!(points(&board, fouls), expected);
    }
    for (moves, forbidden) in [
        ("g8a1i8c1f6e1f7g1", true),
        ("g8a1i8c1f6e1f7g1h5i1h6k1h7m1h9o1h10a15", false),
    ] {
        let mut board = board_of(&game(Rule::Renju, moves));
        assert_eq!(
            board.is_forbidden(board.geometry.cell(Point::new(5, 7))),
            forbidden
        );
    }
}

#[test]
fn quick_wins_are_wins_and_moves_left_out_of_a_defence_lose() {
    for &rule in Rule::ALL {
        let (mut wins, mut defences) = (0, 0);
        for position in random_positions(rule, 25) {
            let mut board = board_of(&position);
            if let Some(plies) = board.quick_win() {
                assert!(wins_within(&position, &mut board, plies), "{position:?}");
                wins += usize::from(plies > 1);
            } else if !board.has(!board.mover(), Threat::Five) {
                let choices = board.choices();
                let Some(plies) = choices.others_lose_in else {
                    continue;
                };
                for point in position.legal_moves() {
                    let defends = choices.cells.contains(board.geometry.cell(point));
                    assert!(
                        defends || loses_within(&position, &mut board, point, plies),
                        "{point} {position:?}"
                    );
                }
                defences += 1;
            }
        }
        assert!(wins > 10 && defences > 10, "{rule}: {wins} {defences}");
    }
}

fn readings(board: &Board, evaluator: &mut Evaluator) -> (Evaluation, Vec<ScoredMove>) {
    let mut moves = [ScoredMove::default(); CELLS];
    let count = evaluator.score_moves(board, &board.candidates(), false, &[0; CELLS], &mut moves);
    evaluator.refine(board, false, Shortlist::FULL, &mut moves[..count]);
    (evaluator.evaluate(board), moves[..count].to_vec())
}

#[test]
fn incremental_state_matches_a_fresh_one_on_every_instruction_set() {
    for &rule in Rule::ALL {
        let network = Arc::new(Network::new(&Weights::built_in(), rule));
        for simd in Simd::available() {
            let mut random = ChaCha8Rng::seed_from_u64(7);
            let height = if rule == Rule::Freestyle { 22 } else { 13 };
            let mut position = Position::rectangular(rule, 22, height).unwrap();
            let (mut board, mut fresh) = (board_of(&position), board_of(&position));
            let mut evaluator = Evaluator::new(network.clone(), &board);
            let mut plain = Evaluator::new(network.clone(), &board);
            board.simd = simd;
            fresh.simd = Simd::available().next().unwrap();
            evaluator.reset(&board);
            for _ in 0..250 {
                if position.outcome().is_some() || board.height > 0 && random.random_bool(0.35) {
                    position.undo();
                    board.undo();
                    evaluator.rewind(&board);
                } else {
                    let cell = *board
                        .candidates()
                        .iter()
                        .collect::<Vec<_>>()
                        .choose(&mut random)
                        .unwrap();
                    position.play(board.geometry.point(cell)).unwrap();
                    board.play(cell);
                }
                if random.random_bool(0.5) {
                    continue;
                }
                fresh.load(&position);
                plain.reset(&fresh);
                assert_eq!(board.key(), fresh.key());
                for side in [Side::First, Side::Second] {
                    for threat in [
                        Threat::DoubleThree,
                        Threat::Four,
                        Threat::SupportedFour,
                        Threat::FourThree,
                        Threat::WinningFour,
                        Threat::Five,
                    ] {
                        // Loading is incremental too, so the sets are also checked against the lines.
                        let tables = board.tables[side.index()];
                        let of_class = |&cell: &_| tables.threat(board.kinds(side, cell)) == threat;
                        let classified: CellSet = board.empty().iter().filter(of_class).collect();
                        assert_eq!(*board.cells(side, threat), classified);
                        assert_eq!(board.cells(side, threat), fresh.cells(side, threat));
                        assert_eq!(
                            usize::from(board.count(side, threat)),
                            board.cells(side, threat).iter().count()
                        );
                    }
                }
                assert_eq!(
                    readings(&board, &mut evaluator),
                    readings(&fresh, &mut plain)
                );
            }
        }
    }
}

#[test]
fn a_claimed_win_has_a_whole_line_and_is_won_in_time_against_a_stronger_defender() {
    for &rule in Rule::ALL {
        let mut claims = 0;
        for mut position in (0..12).map(|seed| crowded_opening(rule, seed)) {
            let (mut attacker, mut defender) = (LuffarEngine::default(), LuffarEngine::default());
            let run = |engine: &mut LuffarEngine, position: &Position, budget| {
                let request = Request {
                    hash_bytes: 1 << 20,
                    ..nodes(budget)
                };
                engine.search(position, &request, &AtomicBool::new(false), &mut |_| {})
            };
            let Score::Win(plies @ 7..) = run(&mut attacker, &position, 3_000).unwrap().score
            else {
                continue;
            };
            let (winner, end) = (position.to_move(), position.moves().len() + plies as usize);
            while position.outcome().is_none() {
                let report = match position.to_move() == winner {
                    true => run(&mut attacker, &position, 3_000),
                    false => run(&mut defender, &position, 20_000),
                };
                let report = report.unwrap();
                if !matches!(report.score, Score::Estimate(_)) {
                    let line = report.line.iter();
                    let end = line.fold(position.clone(), |game, &at| after(&game, at));
                    let won_by = end.outcome().and_then(|end| end.winner);
                    assert_eq!(won_by, Some(winner), "{report:?} in {position:?}");
                }
                position.play(report.line[0]).unwrap();
            }
            assert_eq!(
                position.outcome().unwrap().winner,
                Some(winner),
                "{position:?}"
            );
            assert!(position.moves().len() <= end, "{position:?}");
            claims += 1;
        }
        assert!(claims > 0, "{rule}");
    }
}

#[test]
fn white_wins_by_forcing_a_foul() {
    // White's only four, h4 to h7, must be blocked on h8, where Black would have two threes.
    let position = game(Rule::Renju, "h3h4f8h5g8h6i9a1j10");
    let report = think(&position, nodes(5_000));
    assert_eq!(
        (report.line[0].to_string().as_str(), report.score),
        ("h7", Score::Win(3))
    );
}

#[test]
fn a_permitted_move_is_played_when_the_only_block_is_forbidden() {
    let position = game(Rule::Renju, "h3h4f8h5g8h6i9a1j10h7");
    let report = think(&position, nodes(5_000));
    assert!(position.legal_moves().contains(&report.line[0]));
    assert_eq!(report.score, Score::Loss(2));
}

#[test]
fn fives_are_made_and_blocked_with_no_time_even_after_one_was_passed_up() {
    let instant = || Request {
        clock: Clock::per_move(Duration::ZERO),
        ..Request::default()
    };
    let passed_up = game(Rule::Standard, "b2a2c2o1d2o3e2o5m14");
    assert_eq!(think(&passed_up, instant()).line[0].to_string(), "f2");
    assert_eq!(
        think(&after(&passed_up, Point::new(9, 9)), instant()).line[0].to_string(),
        "f2"
    );
}

#[test]
fn a_dead_stone_breaks_a_line() {
    let stone = |x, cell| (Point::new(x, 7), cell);
    let own = Cell::Stone(Side::First);
    let cells = [
        stone(3, own),
        stone(4, own),
        stone(5, Cell::Dead),
        stone(6, own),
        stone(7, own),
        stone(8, own),
    ];
    let position = game(Rule::Freestyle, "")
        .set_up(&cells, Side::First)
        .unwrap();
    let board = board_of(&position);
    assert!(!board.has(Side::First, Threat::Five) && !board.has(Side::First, Threat::WinningFour));
    assert_eq!(
        points(&board, board.fours(Side::First)),
        [Point::new(9, 7), Point::new(10, 7)]
    );
}

#[test]
fn no_win_is_claimed_past_the_last_move() {
    let wall = |point: Point| (point.y != 0 || point.x > 5).then_some((point, Cell::Dead));
    let empty = game(Rule::Renju, "");
    let mut cells: Vec<_> = empty.points().filter_map(wall).take(195).collect();
    cells.extend((1..4).map(|x| (Point::new(x, 0), Cell::Stone(Side::Second))));
    let two_moves_left = empty.set_up(&cells, Side::Second).unwrap();
    assert_eq!(
        think(&two_moves_left, nodes(5_000)).score,
        Score::Estimate(0)
    );
    let three_moves_left = empty.set_up(
        &cells[..194]
            .iter()
            .chain(&cells[195..])
            .copied()
            .collect::<Vec<_>>(),
        Side::Second,
    );
    assert_eq!(
        think(&three_moves_left.unwrap(), nodes(5_000)).score,
        Score::Win(3)
    );
}

/// GUIs send a depth that is never reached, in place of none.
#[test]
fn under_a_depth_limit_only_a_forced_move_that_wins_gets_more_than_a_glance() {
    let request = Request::new().depth(99).time(Duration::from_secs(3_600));
    let look_at = |moves| think(&game(Rule::Standard, moves), request.clone());
    let won = look_at("l8m7n6j6k5k6i6m5j7h5m8k8k10j11l10j9i10j10j12k11i9h7h10i11l11g11");
    assert!(matches!(won.score, Score::Win(_)), "{won:?}");
    let level = look_at("h8g8i8i9j8j7k8");
    assert!((100_000..101_000).contains(&level.nodes), "{level:?}");
}

#[test]
fn several_threads_find_a_forced_win() {
    let position = game(Rule::Standard, "e6h3h7g5f7i4c6");
    let report = think(
        &position,
        Request {
            threads: 3,
            depth: Some(30),
            ..Request::default()
        },
    );
    assert!(matches!(report.score, Score::Win(_)), "{report:?}");
}

#[test]
fn renju_wins_by_fours_out_of_line_and_by_a_foul_trap_are_found() {
    for moves in [
        "h8i9i8g8j8e7g7h7e6e5g6e4h5f4g4h4d3e3i2g3",
        "e14i14f12e13g12g13i12i13f11e12g11h12j10i11l10k10j9h9g8h7h8i7g7",
        "h8g8h9i9i8j8j10j9k7k9k8l10m11l9m9h6i7",
    ] {
        let mut position = game(Rule::Renju, moves);
        let (winner, report) = (position.to_move(), think(&position, nodes(200_000)));
        assert!(matches!(report.score, Score::Win(_)), "{report:?}");
        while position.outcome().is_none() {
            let best = think(&position, nodes(200_000)).line[0];
            position.play(best).unwrap();
        }
        assert_eq!(position.outcome().unwrap().winner, Some(winner));
    }
}

#[test]
fn weights_survive_their_file_and_damage_is_named() {
    let file = Weights::built_in().to_bytes();
    assert!(file == include_bytes!("../../../weights/luffar.fmnet"));
    let refusal = |bytes: &[u8]| Weights::from_bytes(bytes).unwrap_err();
    assert_eq!(refusal(&file[..999]), WeightsError::Length);
    assert_eq!(refusal(b"fmnet\x09"), WeightsError::Version(9));
    assert_eq!(refusal(b"PK"), WeightsError::Foreign);
    for at in [6, 19, 20, file.len() / 2, file.len() - 1] {
        let mut damaged = file.clone();
        damaged[at] ^= 4;
        assert_eq!(refusal(&damaged), WeightsError::Checksum, "{at}");
    }
    let mut other = file[..999].to_vec();
    other[12] = 64;
    other.extend(crc32fast::hash(&other).to_le_bytes());
    assert_eq!(refusal(&other), WeightsError::Shape);
}

fn values(weights: &Weights, rule: Rule) -> [i32; 3] {
    ["h8", "h8 i9 i8 g8 j7", "h8 a1 i8 a15 i9 o1"].map(|moves| {
        let board = board_of(&game(rule, moves));
        let mut evaluator = Evaluator::new(Network::new(weights, rule).into(), &board);
        evaluator.reset(&board);
        evaluator.evaluate(&board).value
    })
}

/// The files stay as they are when the built-in weights change.
#[test]
fn every_weights_format_opens_with_its_meaning() {
    let first = include_bytes!("../../../tests/data/format-1.fmnet");
    let weights = Weights::from_bytes(first).unwrap();
    assert_eq!(values(&weights, Rule::Standard), [-187, -271, 1319]);

    let mut white = first[8..].to_vec();
    white[128..].fill(0);
    let coloured = Weights::from_bytes(&[b"fmnet\x01\x02\x00", &first[8..], &white].concat());
    let seats = coloured.unwrap().0;
    let bias = |side: Side| seats[seat(Rule::Renju, side)].value_bias;
    assert_eq!(
        (bias(Side::First), bias(Side::Second)),
        (weights.0[0].value_bias, 0.0)
    );

    let second = Weights::from_bytes(include_bytes!("../../../tests/data/format-2.fmnet")).unwrap();
    assert_eq!(values(&second, Rule::Standard), [-129, -306, 1447]);
    assert_eq!(values(&second, Rule::Renju), [-91, -159, 1207]);

    let third = Weights::from_bytes(include_bytes!("../../../tests/data/format-3.fmnet")).unwrap();
    assert_eq!(values(&third, Rule::Standard), [-360, -351, 1638]);
    assert_eq!(values(&third, Rule::Renju), [-237, -197, 1791]);
}

/// Any change to search or weights moves these; a refactoring must not.
#[test]
fn the_bench_signatures_hold() {
    let signatures: Vec<u64> = Rule::ALL.iter().map(|&rule| bench_at(rule, 9).0).collect();
    assert_eq!(signatures, [40902, 41426, 66160, 50069, 56386]);
}
