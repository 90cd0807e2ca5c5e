//! The prover and the checker against each other, and both against plain search.

use super::super::tests::{after, crowded_opening, forced_wins, random_positions, winning_points};
use super::*;
use crate::records::proof::{ProofErrorKind, check};
use crate::records::{self, Format, NodeId, ReadOptions, Record, WriteOptions};
use crate::rules::Ending;
use crate::rules::luffar::Rule;
use crate::rules::luffar::tests::game;
use std::collections::HashSet;

fn square_positions(rule: Rule, games: u64) -> impl Iterator<Item = Position> {
    random_positions(rule, 5 * games).filter(|game| game.width() == game.height())
}

fn answer(game: &Position, by: By, nodes: u64) -> Answer {
    prove(
        game,
        by,
        &Request::new().nodes(nodes),
        &AtomicBool::new(false),
    )
    .answer
}

fn win(game: &Position, by: By, nodes: u64) -> Option<Box<Proof>> {
    match answer(game, by, nodes) {
        Answer::Win(proof) => Some(proof),
        _ => None,
    }
}

#[track_caller]
fn assert_sound(game: &Position, proof: &Proof) {
    assert_eq!(
        check(&proof.record().unwrap(), NodeId::ROOT),
        Ok(()),
        "{game:?}"
    );
    let end = proof
        .line()
        .into_iter()
        .fold(game.clone(), |game, at| after(&game, at));
    assert_eq!(
        end.outcome().and_then(|end| end.winner),
        Some(game.to_move())
    );
}

/// Whether the mover wins by at most so many fours, trying every move by the plain rules.
fn wins_by_fours(game: &Position, fours: usize) -> bool {
    let is_lost = |game: &Position, reply: Point| {
        let next = after(game, reply);
        next.outcome().is_none() && wins_by_fours(&next, fours - 1)
    };
    let is_winning_four = |at: Point| {
        let next = after(game, at);
        next.outcome().is_none()
            && next
                .points()
                .any(|five| next.five_at(five, game.to_move()).is_some())
            && next.room() >= 2
            && next
                .legal_moves()
                .into_iter()
                .all(|reply| is_lost(&next, reply))
    };
    game.points()
        .any(|at| game.five_at(at, game.to_move()).is_some())
        || fours > 0 && game.legal_moves().into_iter().any(is_winning_four)
}

#[test]
fn the_shortest_win_by_fours_is_found_and_none_is_missed() {
    for &rule in Rule::ALL {
        let mut long_wins = 0;
        for game in square_positions(rule, 12).filter(|game| winning_points(game).is_empty()) {
            match answer(&game, By::Fours, u64::MAX) {
                Answer::Win(proof) => {
                    let fours = proof.line().len() / 2;
                    assert_sound(&game, &proof);
                    assert!(proof.is_shortest() && wins_by_fours(&game, fours));
                    assert!(!wins_by_fours(&game, fours - 1), "{game:?}");
                    long_wins += usize::from(fours > 1);
                }
                Answer::NoWin => assert!(!wins_by_fours(&game, 30), "{game:?}"),
                Answer::Unknown => panic!("no limit was set"),
            }
        }
        assert!(long_wins > 0, "{rule}");
    }
}

#[test]
fn every_proof_passes_the_check_under_every_rule() {
    for &rule in Rule::ALL {
        let mut by_threats = 0;
        let small = square_positions(rule, 6).step_by(3);
        for game in (0..12).map(|seed| crowded_opening(rule, seed)).chain(small) {
            if let Some(proof) = win(&game, By::Any, 15_000) {
                assert_sound(&game, &proof);
                by_threats += usize::from(proof.by() > By::Fours);
            }
        }
        assert!(by_threats > 1, "{rule}");
    }
}

/// Whether the mover wins at all, by trying every game.
fn wins(game: &Position) -> bool {
    let is_lost = |game: &Position| match game.outcome() {
        Some(end) => end.winner == Some(!game.to_move()),
        None => game
            .legal_moves()
            .into_iter()
            .all(|at| wins(&after(game, at))),
    };
    game.legal_moves()
        .into_iter()
        .any(|at| is_lost(&after(game, at)))
}

#[test]
fn the_last_moves_of_a_game_are_decided_rightly() {
    let mut answers = [0; 2];
    for rule in [Rule::Standard, Rule::Freestyle, Rule::Caro] {
        for game in square_positions(rule, 60).filter(|game| (5..=7).contains(&game.room())) {
            match answer(&game, By::Any, 10_000_000) {
                Answer::Win(proof) => assert_sound(&game, &proof),
                Answer::NoWin => assert!(!wins(&game), "{game:?}"),
                Answer::Unknown => panic!("{game:?}"),
            }
            answers[usize::from(wins(&game))] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 10), "{answers:?}");
}

#[test]
fn a_win_by_threats_can_be_ruled_out() {
    let opening = game(Rule::Standard, "h8h9i9i8");
    assert!(matches!(
        answer(&opening, By::Threats, 1_000_000),
        Answer::NoWin
    ));
    assert!(matches!(answer(&opening, By::Any, 2_000), Answer::Unknown));
}

#[test]
fn a_foul_trap_ends_in_the_foul() {
    let trap = game(Rule::Renju, "h8g8h9i9i8j8j10j9k7k9k8l10m11l9m9h6i7");
    let proof = win(&trap, By::Threats, 1_000_000).unwrap();
    assert_sound(&trap, &proof);
    let fours = game(Rule::Renju, "f8e11g8f10h6g9h7a1d12");
    let proof = win(&fours, By::Fours, 1_000).unwrap();
    let end = proof
        .line()
        .into_iter()
        .fold(fours, |game, at| after(&game, at));
    assert_eq!(end.outcome().unwrap().ending, Ending::Forbidden);
}

/// A copy of a tree without some nodes and all below them.
fn without(record: &Record, cut: &[NodeId]) -> Record {
    let mut copy = Record::from(&record.board(NodeId::ROOT));
    let mut stack = vec![(NodeId::ROOT, NodeId::ROOT)];
    while let Some((from, to)) = stack.pop() {
        for child in record.children(from).filter(|child| !cut.contains(child)) {
            stack.push((child, copy.add_checked(to, record[child].played())));
        }
    }
    copy
}

#[test]
fn a_tree_with_a_node_left_out_fails() {
    let game = forced_wins().nth(2).unwrap();
    let record = win(&game, By::Threats, 100_000).unwrap().record().unwrap();
    assert!(record.nodes().count() > 20);
    assert_eq!(check(&without(&record, &[]), NodeId::ROOT), Ok(()));
    // The checker carries a line on from any transposition, so a node goes with all its twins:
    // every attack in the same position, or the same defence there.
    let identity = |node: NodeId| {
        let turns = record.path(node).into_iter().map(|at| record[at].played());
        let mut turns = Vec::from_iter([true, false].into_iter().cycle().zip(turns));
        let defence = turns.pop().filter(|&(attacks, _)| !attacks);
        (HashSet::<_>::from_iter(turns), defence)
    };
    let nodes = Vec::from_iter(record.nodes().skip(1).map(|node| (node, identity(node))));
    for (_, cut) in nodes.iter().step_by(7) {
        let twins = nodes.iter().filter(|(_, other)| other == cut);
        let twins = Vec::from_iter(twins.map(|&(node, _)| node));
        let flaw = check(&without(&record, &twins), NodeId::ROOT).unwrap_err();
        assert!(matches!(
            flaw.kind,
            ProofErrorKind::Unanswered | ProofErrorKind::Unfinished
        ));
    }
}

#[test]
fn a_quiet_move_is_proved_and_outlasts_its_file() {
    let game = forced_wins().nth(13).unwrap();
    assert!(matches!(
        answer(&game, By::Threats, 1_000_000),
        Answer::NoWin
    ));
    let proof = win(&game, By::Any, 3_000_000).unwrap();
    assert_eq!(proof.by(), By::Any);
    // Each position is written once, as in a very large proof.
    let (whole, shared) = (proof.record().unwrap(), proof.record_of_at_most(0).unwrap());
    assert!(shared.nodes().count() < whole.nodes().count());
    let mut sgf = Vec::new();
    records::write(&mut sgf, &[shared], Format::Sgf, &WriteOptions::new()).unwrap();
    let file = records::read(&sgf, &ReadOptions::new()).unwrap();
    assert_eq!(check(&file.records[0], NodeId::ROOT), Ok(()));
}

#[test]
fn a_proof_is_found_in_less_memory_than_its_search_would_fill() {
    let within = |game: &Position, bytes: usize, nodes: u64| {
        let request = Request::new().nodes(nodes).hash_bytes(bytes);
        prove(game, By::Threats, &request, &AtomicBool::new(false))
    };
    // Which proofs fill a megabyte depends on the network. What was forgotten is searched again.
    let mut forgetful = forced_wins().filter_map(|game| {
        let roomy = within(&game, 64 << 20, 500_000);
        let cramped =
            matches!(roomy.answer, Answer::Win(_)).then(|| within(&game, 1 << 20, 5_000_000))?;
        (cramped.nodes > roomy.nodes).then_some(cramped)
    });
    assert!(matches!(forgetful.next().unwrap().answer, Answer::Win(_)));
}
