//! Principal variation search.
//!
//! A proven score is never a guess: no move is skipped until one is found that does not lose.

use super::board::{Board, Move};
use super::eval::Network;
use super::geometry::Geometry;
use super::oracle::Oracle;
use super::order::{History, Ranked, pick_best};
use super::tablebase::Value;
use super::trail::Trail;
use crate::engine::search::score::{INFINITE, PROVEN, WIN, loss_in, win_in};
use crate::engine::search::table::{Bound, Entry, Table};
use crate::engine::search::{Meter, Searcher};
use crate::rules::morris::{Morris, Turn};

const MAX_PLY: usize = 120;
/// A node this shallow may stand on an evaluation that beats beta by a margin for each ply.
const STANDING_DEPTH: i32 = 6;
const STANDING_MARGIN: i32 = 70;
/// A node this shallow drops its late quiet moves.
const PRUNING_DEPTH: i32 = 4;
/// The captures tried beyond the horizon: the rest mostly take a worse piece with the same mill.
const HORIZON_CAPTURES: usize = 2;

/// Reading a table costs as much as a search of about this depth.
const PROBING_DEPTH: i32 = 3;
/// A table's win that the draw rules may spoil: above every evaluation, but no proof.
const DOUBTFUL_WIN: i32 = 2_900;

/// A position in the tree, with how it was reached.
#[derive(Clone, Copy)]
struct Node {
    board: Board,
    ply: usize,
    /// Turns since the last placement or capture.
    quiet: u32,
    last: Move,
}

impl Node {
    #[inline(always)]
    fn child(&self, mv: Move) -> Node {
        Node {
            board: self.board.play(mv),
            ply: self.ply + 1,
            quiet: mv.quiet_after(self.quiet),
            last: mv,
        }
    }
}

/// One thread's search.
pub struct Search<'a> {
    geometry: Geometry,
    root: Node,
    network: &'a Network,
    table: &'a Table,
    oracle: Option<Oracle<'a>>,
    /// Keeps apart table entries made under other rules or repetitions.
    salt: u64,
    trail: Trail,
    history: Box<History>,
    /// The move lists of the nodes on the current path, end to end.
    moves: Vec<Ranked>,
    /// The best line found from each ply.
    lines: Vec<Vec<Move>>,
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl<'a> Search<'a> {
    pub fn new(
        game: &Morris,
        network: &'a Network,
        table: &'a Table,
        oracle: Option<Oracle<'a>>,
    ) -> Search<'a> {
        let variant = game.rules().variant();
        let trail = Trail::of(game);
        let board = Board::of(game.position());
        Search {
            geometry: Geometry::of(variant),
            root: Node {
                board,
                ply: 0,
                quiet: game.quiet_plies() as u32,
                last: Move::NONE,
            },
            network,
            table,
            oracle,
            salt: trail.digest ^ variant as u64,
            trail,
            history: History::new(),
            moves: Vec::with_capacity(4_096),
            lines: (0..=MAX_PLY)
                .map(|ply| Vec::with_capacity(MAX_PLY - ply))
                .collect(),
            #[cfg(target_arch = "x86_64")]
            has_avx2: is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("popcnt")
                && is_x86_feature_detected!("bmi1"),
        }
    }

    /// The legal turns, the likeliest first.
    pub fn root_turns(&self) -> Vec<Turn> {
        let (board, mut list) = (self.root.board, Vec::new());
        self.history.rank_moves(
            (board, self.geometry),
            (0, Move::NONE),
            board.empty(),
            &mut list,
        );
        list.sort_by_cached_key(|ranked| self.evaluate(board.play(ranked.mv())));
        list.iter().map(|ranked| ranked.mv().turn()).collect()
    }

    #[inline(always)]
    fn evaluate(&self, board: Board) -> i32 {
        self.network.evaluate(board, self.geometry)
    }

    /// The fail-soft score of `node`, from code compiled for this processor.
    #[inline(always)]
    fn search(&mut self, meter: &mut Meter, node: &Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `new` found the features that the function enables.
            return unsafe { self.search_avx2(meter, node, depth, (alpha, beta)) };
        }
        self.search_portable(meter, node, depth, (alpha, beta))
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt,bmi1")]
    fn search_avx2(&mut self, meter: &mut Meter, node: &Node, depth: i32, window: Window) -> i32 {
        self.visit(meter, node, depth, window)
    }

    #[inline(never)]
    fn search_portable(
        &mut self,
        meter: &mut Meter,
        node: &Node,
        depth: i32,
        window: Window,
    ) -> i32 {
        self.visit(meter, node, depth, window)
    }

    #[inline(always)]
    fn visit(&mut self, meter: &mut Meter, node: &Node, depth: i32, window: Window) -> i32 {
        let Node { board, ply, .. } = *node;
        meter.visit(ply);
        self.lines[ply].clear();
        let key = board.key();
        if let Some(oracle) = self.oracle
            && (depth >= PROBING_DEPTH || ply == 1)
            && oracle.tablebase.covers(board)
            && let Some(score) = self.solved(oracle, meter, node)
        {
            return score;
        }
        if let Some(score) = self.result(node, key) {
            return score;
        }
        let (alpha, beta) = (window.0.max(loss_in(ply)), window.1.min(win_in(ply + 1)));
        if alpha >= beta {
            return alpha;
        }
        // With three pieces left, a threatened mill is like a check: it must be answered.
        let in_danger = board.pieces() == 3 && board.flipped().mill_points(self.geometry) != 0;
        if ply >= MAX_PLY || depth <= 0 && !in_danger {
            return self.quiesce(meter, node, (alpha, beta));
        }
        let depth = depth.max(1);
        let is_pv = beta - alpha > 1;
        let entry = self.table.probe(key ^ self.salt, ply);
        if let Some(entry) = entry.filter(|entry| !is_pv && entry.settles(alpha, beta))
            && self.can_trust(&entry, node, depth)
        {
            return entry.score;
        }
        let eval = match entry {
            // No closure here: it would be compiled without this function's processor features.
            None => self.evaluate(board),
            Some(entry) => entry.eval,
        };
        let may_stand = !is_pv && !in_danger && depth <= STANDING_DEPTH && beta > -PROVEN;
        if may_stand && eval - STANDING_MARGIN * depth >= beta {
            return (eval + beta) / 2;
        }

        self.trail.push(key);
        let hint = entry.map_or(Move::NONE, |entry| Move(entry.best));
        let (score, best) = self.try_moves(meter, node, (depth, in_danger), (alpha, beta), hint);
        self.trail.pop();
        if !meter.stopped() {
            let bound = match score {
                _ if score >= beta => Bound::Lower,
                _ if score > alpha => Bound::Exact,
                _ => Bound::Upper,
            };
            let entry = Entry {
                score,
                eval,
                best: best.0,
                depth: depth as u8,
                bound,
            };
            self.table.store(key ^ self.salt, ply, entry);
        }
        score
    }

    /// The score of a node where the game ends, or the mover can end it.
    #[inline(always)]
    fn result(&mut self, node: &Node, key: u64) -> Option<i32> {
        let Node { board, ply, .. } = *node;
        if board.pieces() < 3 {
            return Some(loss_in(ply));
        }
        if board.reach(self.geometry) == 0 {
            return Some(if board.empty() == 0 { 0 } else { loss_in(ply) });
        }
        if self.trail.is_draw(key, node.quiet) {
            return Some(0);
        }
        let takes_third = board.flipped().pieces() == 3 && board.other != 0;
        (takes_third && board.mill_points(self.geometry) != 0).then(|| win_in(ply + 1))
    }

    /// The score of a node that a table holds.
    fn solved(&self, oracle: Oracle, meter: &mut Meter, node: &Node) -> Option<i32> {
        let value = oracle.value(node.board, meter)?;
        if value != Value::LOST && self.trail.ends_game(node.board.key(), node.quiet) {
            return Some(0);
        }
        let Some(plies) = value.plies() else {
            // Of two draws, the better position gives the opponent more chances to go wrong.
            return Some(if node.ply == 1 {
                0
            } else {
                self.evaluate(node.board) / 8
            });
        };
        let end = node.ply + plies as usize;
        let size = match self.trail.allows(node.quiet, plies) {
            true => win_in(end),
            false => DOUBTFUL_WIN - end as i32,
        };
        Some(if value.is_win() { size } else { -size })
    }

    /// A proof holds at any depth, but only if the draw limit leaves room for it here too.
    #[inline(always)]
    fn can_trust(&self, entry: &Entry, node: &Node, depth: i32) -> bool {
        let is_proof = entry.score >= PROVEN && entry.bound != Bound::Upper
            || entry.score <= -PROVEN && entry.bound != Bound::Lower;
        if is_proof {
            let plies = WIN - entry.score.abs() - node.ply as i32;
            self.trail.has_room(node.quiet, plies as u32)
        } else {
            i32::from(entry.depth) >= depth
        }
    }

    /// Searches the moves, `hint` first. Returns the best score, and its move if it beat alpha.
    #[inline(always)]
    fn try_moves(
        &mut self,
        meter: &mut Meter,
        node: &Node,
        (depth, in_danger): (i32, bool),
        (mut alpha, beta): Window,
        hint: Move,
    ) -> (i32, Move) {
        let Node {
            board, ply, last, ..
        } = *node;
        let is_pv = beta - alpha > 1;
        let threats = board.flipped().mill_points(self.geometry);
        let (mut best_score, mut best) = (-INFINITE, Move::NONE);
        let mut picker = Picker::new(self.moves.len(), hint);
        let mut tried = 0;
        while let Some(mv) = self.next_move(&mut picker, node) {
            let is_quiet = !mv.is_capture() && threats >> mv.to() & 1 == 0;
            let is_late = depth <= PRUNING_DEPTH && tried >= 3 + 2 * depth * depth && !is_pv;
            if is_quiet && best_score > -PROVEN && (in_danger || is_late) {
                break;
            }
            let child = node.child(mv);
            self.table.prefetch(child.board.key() ^ self.salt);
            let reduction = self.reduction(node, mv, depth, tried, is_pv);
            let child_depth = depth - 1 + i32::from(in_danger && !is_quiet && ply % 4 < 2);
            let score = self.probe_child(meter, &child, (child_depth, reduction), (alpha, beta));
            if meter.stopped() {
                break;
            }
            tried += 1;
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best) = (score, mv);
                if is_pv {
                    self.extend_line(ply, mv);
                }
                if score >= beta {
                    let bonus = (depth * depth * 24).min(1_500);
                    for earlier in &self.moves[picker.start..picker.next.max(picker.start + 1) - 1]
                    {
                        self.history.update(ply, last, earlier.mv(), -bonus / 2);
                    }
                    self.history.update(ply, last, mv, bonus);
                    break;
                }
            }
        }
        self.moves.truncate(picker.start);
        (best_score, best)
    }

    /// The hint comes before the other moves are generated, since it often ends the node.
    #[inline(always)]
    fn next_move(&mut self, picker: &mut Picker, node: &Node) -> Option<Move> {
        if std::mem::take(&mut picker.hint_is_due) {
            return Some(picker.hint);
        }
        if self.moves.len() == picker.start {
            let (board, path) = (node.board, (node.ply, node.last));
            self.history
                .rank_moves((board, self.geometry), path, board.empty(), &mut self.moves);
        }
        while picker.next < self.moves.len() {
            let mv = pick_best(&mut self.moves[picker.next..]);
            picker.next += 1;
            if mv != picker.hint {
                return Some(mv);
            }
        }
        None
    }

    /// How much shallower the first look at a move is; `None` for the move that gets the window.
    #[inline(always)]
    fn reduction(&self, node: &Node, mv: Move, depth: i32, tried: i32, is_pv: bool) -> Option<i32> {
        if tried == 0 {
            return None;
        }
        let lateness = (depth.ilog2() * (tried + 1).ilog2()) as i32;
        let merit = if mv.is_capture() {
            0
        } else {
            self.history.merit(node.ply, node.last, mv)
        };
        let quarters = 3 + lateness - 4 * i32::from(is_pv) - merit / 2_048;
        Some((quarters / 4).clamp(0, (depth - 2).max(0)))
    }

    /// Scores `child` for its parent: a null window first, and wider and deeper while it holds.
    #[inline(always)]
    fn probe_child(
        &mut self,
        meter: &mut Meter,
        child: &Node,
        (depth, reduction): (i32, Option<i32>),
        (alpha, beta): Window,
    ) -> i32 {
        if let Some(reduction) = reduction {
            let mut score = -self.search(meter, child, depth - reduction, -alpha - 1, -alpha);
            if score > alpha && reduction > 0 && !meter.stopped() {
                score = -self.search(meter, child, depth, -alpha - 1, -alpha);
            }
            if score <= alpha || score >= beta || meter.stopped() {
                return score;
            }
        }
        -self.search(meter, child, depth, -beta, -alpha)
    }

    /// Beyond the horizon the mover either stands on the evaluation or closes a mill.
    #[inline(always)]
    fn quiesce(&mut self, meter: &mut Meter, node: &Node, (alpha, beta): Window) -> i32 {
        let board = node.board;
        let mut best = self.evaluate(board);
        let mills = board.mill_points(self.geometry);
        if best >= beta || mills == 0 || node.ply >= MAX_PLY {
            return best;
        }
        let start = self.moves.len();
        let path = (node.ply, node.last);
        self.history
            .rank_moves((board, self.geometry), path, mills, &mut self.moves);
        for index in start..self.moves.len().min(start + HORIZON_CAPTURES) {
            let mv = pick_best(&mut self.moves[index..]);
            if !mv.is_capture() || best >= beta {
                break;
            }
            best = best.max(-self.search(meter, &node.child(mv), 0, -beta, -alpha.max(best)));
        }
        self.moves.truncate(start);
        best
    }

    fn extend_line(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(mv);
        above[ply].extend_from_slice(&below[0]);
    }
}

/// Alpha and beta.
type Window = (i32, i32);

/// A node's place in its move list.
struct Picker {
    start: usize,
    next: usize,
    hint: Move,
    hint_is_due: bool,
}

impl Picker {
    fn new(start: usize, hint: Move) -> Picker {
        Picker {
            start,
            next: start,
            hint,
            hint_is_due: hint != Move::NONE,
        }
    }
}

impl Searcher for Search<'_> {
    type Move = Turn;
    const MAX_DEPTH: u32 = 80;
    const ASPIRATION: i32 = 25;

    fn estimate(&mut self) -> i32 {
        self.evaluate(self.root.board)
    }

    fn moves_to_go(&self) -> u32 {
        // Most games are decided while placing or soon after.
        if self.root.board.own_hand > 0 {
            10 + self.root.board.own_hand
        } else {
            20
        }
    }

    fn search_move(
        &mut self,
        meter: &mut Meter,
        first: Turn,
        searched: usize,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let (root, mv, depth) = (self.root, Move::of(first), depth as i32);
        let reduction = self.reduction(&root, mv, depth, searched as i32, true);
        self.probe_child(
            meter,
            &root.child(mv),
            (depth - 1, reduction),
            (alpha, beta),
        )
    }

    fn append_continuation(&self, line: &mut Vec<Turn>) {
        line.extend(self.lines[1].iter().map(|mv| mv.turn()));
    }
}
