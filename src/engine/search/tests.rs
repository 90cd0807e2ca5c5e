use super::meter::Signals;
use super::root::Root;
use super::score::{loss_in, win_in};
use super::table::{Bound, HashEntry, Table};
use super::team::{assist, best_informed};
use super::*;
use crate::game::Score;
use std::slice;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// A game whose moves are their own scores.
struct Scripted(fn(i32, u32) -> i32);

impl Searcher for Scripted {
    type Move = i32;
    const MAX_DEPTH: u32 = 8;
    const ASPIRATION: i32 = 10;

    fn estimate(&mut self) -> i32 {
        0
    }

    fn moves_to_go(&self) -> u32 {
        10
    }

    fn search_move(
        &mut self,
        meter: &mut Meter,
        first: i32,
        _: usize,
        depth: u32,
        _: i32,
        _: i32,
    ) -> i32 {
        meter.visit(1);
        self.0(first, depth)
    }

    fn append_continuation(&self, _: &mut Vec<i32>) {}
}

fn run(script: fn(i32, u32) -> i32, request: &Request<i32>) -> (Report<i32>, Vec<i32>) {
    let mut last_lines = Vec::new();
    let mut observer = |event| {
        if let Event::Line(report) = event {
            last_lines.truncate(report.rank);
            last_lines.push(report.line[0]);
        }
    };
    let stop = AtomicBool::new(false);
    let report = Team::default().deepen(
        &mut [Scripted(script)],
        &[5, 90, -7, 40],
        request,
        &stop,
        &mut observer,
    );
    (report.unwrap(), last_lines)
}

#[test]
fn lines_come_best_first() {
    let request = Request {
        lines: 3,
        ..Request::default()
    };
    let (report, lines) = run(|first, depth| first * depth as i32, &request);
    assert_eq!((report.depth, report.score), (8, Score::Estimate(720)));
    assert_eq!(lines, [90, 40, 5]);
}

#[test]
fn a_move_is_ready_with_no_time_at_all() {
    let request = Request {
        clock: Clock::per_move(Duration::ZERO),
        ..Request::default()
    };
    let (report, _) = run(|first, _| first, &request);
    assert_eq!((report.depth, report.line), (0, vec![5]));
}

#[test]
fn a_cut_off_search_neither_plays_a_refuted_move_nor_claims_a_loss() {
    let script = |first, depth| {
        if first == 90 && depth > 1 {
            loss_in(6)
        } else {
            first
        }
    };
    let request = Request {
        nodes: Some(6),
        ..Request::default()
    };
    let (report, _) = run(script, &request);
    assert_ne!(report.line[0], 90);
    assert!(matches!(report.score, Score::Estimate(_)));
}

#[test]
fn a_proved_move_comes_first_unless_it_is_excluded() {
    let mut root = searched(|first, _| first, 2);
    root.promote(41, win_in(9), 2);
    assert_eq!((root.moves[0].line[0], root.moves[0].score), (90, 90));
    root.promote(-7, win_in(9), 2);
    assert_eq!(
        (root.moves[0].line[0], root.moves[0].score),
        (-7, win_in(9))
    );
    assert_eq!(root.moves[1].line, [90]);
}

#[test]
fn a_side_search_keeps_within_the_node_limit() {
    let stop = AtomicBool::new(false);
    let signals = Signals::new(&stop, Some(100), None);
    let mut meter = Meter::new(&signals);
    meter.charge(70);
    assert_eq!([20, 50].map(|nodes| meter.lend(nodes).node_limit), [20, 30]);
    assert!(!meter.stopped());
    meter.charge(30);
    assert!(meter.stopped());
}

/// A thread's root after it has searched to `depth`.
fn searched(script: fn(i32, u32) -> i32, depth: u32) -> Root<i32> {
    let stop = AtomicBool::new(false);
    let signals = unlimited(&stop, 1);
    let mut root = Root::new(&[5, 90, -7, 40], 0);
    let mut meter = Meter::new(&signals);
    root.iterate(&mut Scripted(script), &mut meter, depth, 1, &mut |_| {});
    root
}

fn unlimited(stop: &AtomicBool, lead_depth: u32) -> Signals<'_> {
    Signals {
        stop,
        finished: false.into(),
        nodes: 0.into(),
        lead_depth: lead_depth.into(),
        node_limit: u64::MAX,
        deadline: None,
    }
}

#[test]
fn the_best_informed_thread_chooses() {
    let choice = |lead, helper| best_informed(&lead, &[helper]).line[0];
    let (high, low) = (|first: i32, _: u32| first, |first: i32, _: u32| -first);
    assert_eq!(choice(searched(high, 3), searched(low, 7)), -7);
    assert_eq!(choice(searched(high, 4), searched(low, 5)), 90);
    assert_eq!(choice(searched(high, 5), searched(low, 3)), 90);
    assert_eq!(choice(searched(low, 3), searched(high, 3)), 90);

    let wins = |first, _| if first == 40 { win_in(9) } else { first };
    assert_eq!(choice(searched(wins, 2), searched(high, 6)), 40);
    assert_eq!(choice(searched(high, 6), searched(wins, 2)), 40);

    let refutes = |first, _| if first == 90 { loss_in(8) } else { first };
    assert_eq!(choice(searched(refutes, 2), searched(high, 6)), 40);
    assert_eq!(choice(searched(high, 6), searched(refutes, 2)), 40);

    let lost = |first, _| loss_in(if first == 5 { 12 } else { 8 });
    assert_eq!(choice(searched(lost, 2), searched(high, 6)), 5);
}

#[test]
fn a_choice_that_has_just_failed_low_gives_way() {
    let stop = AtomicBool::new(false);
    let lead = searched(|first, _| -first, 4);
    let mut helper = searched(|first, _| first, 4);
    assert_eq!(best_informed(&lead, slice::from_ref(&helper)).line[0], 90);

    // The nodes run out in the second move.
    let signals = Signals::new(&stop, Some(2), None);
    let mut meter = Meter::new(&signals);
    helper.iterate(&mut Scripted(|_, _| -50), &mut meter, 5, 1, &mut |_| {});
    assert_eq!((helper.moves[0].line[0], helper.finished), (90, 4));
    assert_eq!(best_informed(&lead, &[helper]).line[0], -7);
}

#[test]
fn a_helper_skips_ahead_but_not_past_the_depth_limit() {
    let stop = AtomicBool::new(false);
    for (index, deepest, iterations) in [(0, 8, 3), (1, 8, 4), (0, 5, 1)] {
        let signals = unlimited(&stop, 4);
        let root = assist(&mut Scripted(|_, _| 0), &[5], index, deepest, &signals);
        let only = &root.moves[0];
        assert_eq!((only.depth, only.nodes), (deepest, iterations));
    }
}

#[test]
fn only_low_levels_choose_worse_moves() {
    let picks = |strength| {
        let pick = |seed| {
            run(
                |first, _| first,
                &Request {
                    strength,
                    seed,
                    ..Request::default()
                },
            )
        };
        (0..20).filter(|&seed| pick(seed).0.line[0] != 90).count()
    };
    assert!(picks(1) > 5);
    assert_eq!(picks(10), 0);
}

#[test]
fn budgets_stay_inside_the_clock() {
    let ms = Duration::from_millis;
    for turn in [0, 1, 30, 1_000, 300_000] {
        for remaining in [0, 1, 100, 6_000, 2_147_483_647] {
            let clock = Clock {
                turn: Some(ms(turn)),
                remaining: Some(ms(remaining)),
                increment: ms(500),
            };
            assert!(clock.budget(12).limit.unwrap() <= ms(turn).min(ms(remaining) / 2));
        }
    }
    let only_turn = Clock::per_move(ms(1_000)).budget(12);
    assert_eq!((only_turn.target, only_turn.limit), (None, Some(ms(960))));
}

#[test]
fn the_clock_outlasts_a_full_board_with_a_slow_pipe() {
    let mut left = Duration::from_secs(6);
    for stones in (0..225).step_by(2) {
        let clock = Clock {
            remaining: Some(left),
            ..Clock::default()
        };
        let thought = clock.budget(7 + stones / 7).target.unwrap() * 2;
        left = left.saturating_sub(thought + Duration::from_millis(2));
    }
    assert!(left > Duration::from_millis(20), "{left:?}");
}

#[test]
fn a_forced_move_gets_a_glance() {
    let ms = Duration::from_millis;
    let limit = |clock: Clock| clock.budget(10).for_forced_move().limit;
    assert_eq!(limit(Clock::per_move(ms(30_000))), Some(ms(100)));
    assert_eq!(limit(Clock::per_move(ms(100))), Some(ms(10)));
    let match_clock = Clock {
        remaining: Some(ms(1_250)),
        ..Clock::default()
    };
    assert_eq!(limit(match_clock), Some(ms(10)));
    assert_eq!(limit(Clock::default()), None);

    let longest = |clock: Clock| clock.budget(10).for_forced_win();
    assert_eq!(longest(Clock::per_move(ms(30_000))), Some(ms(1_000)));
    assert_eq!(longest(Clock::per_move(ms(100))), Some(ms(80)));
    assert_eq!(longest(match_clock), Some(ms(10)));
}

#[test]
fn the_table_counts_proofs_from_the_position() {
    let mut table = Table::default();
    table.prepare(1 << 16);
    let entry = HashEntry {
        score: win_in(9),
        eval: -12,
        best: 77,
        depth: 5,
        bound: Bound::Lower,
    };
    table.store(0xfeed_beef_1234_5678, 4, entry);
    let found = table.probe(0xfeed_beef_1234_5678, 2);
    assert_eq!(
        found,
        Some(HashEntry {
            score: win_in(7),
            ..entry
        })
    );
    assert_eq!(table.probe(0xfeed_beef_1234_5679, 2), None);
    table.clear();
    assert_eq!(table.probe(0xfeed_beef_1234_5678, 2), None);
}
