//! Principal variation search, fail-soft, in fractional plies.
//!
//! A proven score is never a guess: moves are pruned only after one was found that does not lose,
//! and a node is lost only once every legal move has lost.
//!
//! Correction history, the threat extension, multi-cut and the flattening of decided evaluations
//! came in together with tuned numbers and new weights. That bundle gained 205 ± 47 Elo at exact
//! five, in 200 games at `tc=6/1`. There is no figure for any one of them.

use super::cells::Cell;
use super::correction::CorrectionKey;
use super::margins::{self, is_pruned, late_reduction};
use super::params::{self, PLY};
use super::picker::Picker;
use super::static_eval::StaticEval;
use super::tactics::Choices;
use super::threat::Threat;
use super::window::{NodeType, Window};
use super::worker::{MAX_PLY, Worker};
use crate::engine::search::Meter;
use crate::engine::search::score::{PROVEN, loss_in, win_in};
use crate::engine::search::table::{Bound, HashEntry};

/// The hash depth of an analyst's verdict, which even a PV node takes on trust.
pub(super) const TRUSTED_DEPTH: u8 = u8::MAX;

/// A node whose moves are about to be searched.
#[derive(Clone, Copy)]
struct Node<'a> {
    depth: i32,
    window: Window,
    node_type: NodeType,
    choices: &'a Choices,
    /// With its extension, which may be negative.
    hash_move: Option<(Cell, i32)>,
    /// The hash move is excluded, to see whether any other move comes near it.
    is_singular_search: bool,
    /// Taken from the margin of policy pruning.
    policy_narrowing: i32,
}

/// The result of the singular search.
enum Singularity {
    Untested,
    /// No other move comes near the hash move.
    Singular,
    /// Another move does, with this score.
    Matched(i32),
}

/// The table counts depth in half plies.
fn table_depth(depth: i32) -> u8 {
    (2 * depth / PLY).clamp(0, TRUSTED_DEPTH.into()) as u8
}

fn packed_move(cell: Option<Cell>) -> u16 {
    cell.map_or(0, |cell| cell.0 + 1)
}

impl Worker<'_> {
    /// The score of the position for the mover.
    pub(super) fn search(
        &mut self,
        meter: &mut Meter,
        depth: i32,
        window: Window,
        node_type: NodeType,
    ) -> i32 {
        let ply = self.board.height;
        meter.visit(ply);
        self.lines[ply].clear();
        if let Some(plies) = self.board.quick_win() {
            return win_in(ply + plies);
        }
        if self.board.room() <= 1 || ply >= MAX_PLY || meter.stopped() {
            if meter.stopped() {
                self.note_unfinished();
            }
            let must_foul = self.board.room() == 1 && self.board.must_foul();
            return if must_foul { loss_in(ply + 1) } else { 0 };
        }
        // Mate distance pruning: a quicker win would have been seen above.
        if window.alpha >= win_in(ply + 3) {
            return win_in(ply + 3);
        }
        if self.board.has(!self.board.mover(), Threat::Five) {
            return self.answer_four(meter, depth, window, node_type);
        }
        // Hash cut-off. A PV node takes only proofs and verdicts, so that its line stays whole.
        let entry = self.table.probe(self.board.key(), ply);
        if let Some(entry) = entry {
            let deep_enough = entry.depth >= table_depth(depth);
            let usable = match node_type {
                NodeType::Pv => entry.is_proof() && deep_enough || entry.depth == TRUSTED_DEPTH,
                _ => entry.is_proof() || deep_enough && entry.cuts_off(window.alpha, window.beta),
            };
            if usable {
                return entry.score;
            }
        }
        let eval = entry.map_or_else(|| self.evaluate(), |entry| StaticEval(entry.eval));
        // Threat extension: with its answer, an open three costs about one ply.
        let faces_three = self.board.has(!self.board.mover(), Threat::WinningFour);
        let depth = depth + params::threat_extension() * i32::from(faces_three);
        let horizon = params::horizon() * i32::from(node_type != NodeType::Pv && !faces_three);
        if depth <= horizon {
            return self.quiescence(meter, eval, entry, window);
        }
        self.expand(meter, depth, window, node_type, eval, entry)
    }

    /// Blocks a four. Like a check evasion, this costs no depth.
    fn answer_four(
        &mut self,
        meter: &mut Meter,
        depth: i32,
        window: Window,
        node_type: NodeType,
    ) -> i32 {
        let mut best = loss_in(self.board.height + 2);
        let reply = node_type.of_reply();
        for cell in self.board.blocks().iter() {
            if best >= window.beta || self.board.is_forbidden(cell) {
                continue;
            }
            let window = Window {
                alpha: window.alpha.max(best),
                ..window
            };
            self.play(cell);
            let score = -self.search(meter, depth, window.flipped(), reply);
            self.undo();
            if score > best {
                best = score;
                self.extend_line(cell);
            }
        }
        best
    }

    /// The mover stands pat on the static evaluation, or wins by continuous fours (VCF).
    fn quiescence(
        &mut self,
        meter: &mut Meter,
        eval: StaticEval,
        entry: Option<HashEntry>,
        window: Window,
    ) -> i32 {
        let corrected = eval.value() + self.corrections.get(CorrectionKey::of(&self.board));
        if corrected >= window.beta {
            if entry.is_none() {
                self.store(corrected, eval, None, 0, Bound::Lower);
            }
            return corrected;
        }
        if let Some(win) = self.quick_vcf(meter) {
            return self.store_vcf_win(win, eval);
        }
        if entry.is_none_or(|entry| entry.depth == 0) && !meter.stopped() {
            self.store(corrected, eval, None, 0, Bound::Exact);
        }
        corrected
    }

    /// Stores a win by continuous fours, and returns its score.
    fn store_vcf_win(&mut self, (plies, first): (usize, Cell), eval: StaticEval) -> i32 {
        let ply = self.board.height;
        self.lines[ply].push(first);
        self.store(win_in(ply + plies), eval, Some(first), 0, Bound::Lower);
        win_in(ply + plies)
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        score: i32,
        eval: StaticEval,
        best: Option<Cell>,
        depth: i32,
        bound: Bound,
    ) {
        let entry = HashEntry {
            score,
            eval: eval.0,
            best: packed_move(best),
            depth: table_depth(depth),
            bound,
        };
        self.table.store(self.board.key(), self.board.height, entry);
    }

    /// An interior node: static pruning, extensions, the moves, and what is learned from them.
    fn expand(
        &mut self,
        meter: &mut Meter,
        mut depth: i32,
        window: Window,
        node_type: NodeType,
        eval: StaticEval,
        entry: Option<HashEntry>,
    ) -> i32 {
        let choices = self.board.choices();
        let correction_key = CorrectionKey::of(&self.board);
        let is_pv = node_type == NodeType::Pv;
        let threatened = choices.others_lose_in.is_some();
        let corrected = eval.value() + self.corrections.get(correction_key);
        // A searched score is a better estimate than the evaluation, where its bound allows.
        let searched =
            entry.filter(|entry| entry.depth > 0 && entry.cuts_off(corrected, corrected));
        let estimate = searched.map_or(corrected, |entry| entry.score);
        // No proof and no principal variation hangs on the score of such a node.
        let may_prune = !is_pv && window.beta.abs() < PROVEN && estimate.abs() < PROVEN;

        // Reverse futility pruning.
        if may_prune && estimate - margins::reverse_futility(depth, threatened, eval) >= window.beta
        {
            return (estimate + window.beta) / 2;
        }
        // A quick VCF search unless the entry shows that one has failed, and a full one at depth.
        let fours_tried = entry.is_some_and(|entry| entry.depth > 0 || entry.bound != Bound::Lower);
        if !fours_tried && let Some(win) = self.quick_vcf(meter) {
            return self.store_vcf_win(win, eval);
        }
        if depth >= params::vcf_depth() * PLY
            && estimate < PROVEN
            && let Some(win) = self.full_vcf(meter, depth)
        {
            return self.store_vcf_win(win, eval);
        }
        // Razoring. The fours that could save the node have just been tried.
        if !is_pv
            && estimate.abs() < PROVEN
            && estimate + margins::razor(depth, threatened, eval) <= window.alpha
        {
            return estimate;
        }

        let stored = entry.and_then(|entry| entry.best.checked_sub(1)).map(Cell);
        let hash_move = stored.filter(|&cell| choices.cells.contains(cell));
        // Internal iterative reduction.
        if hash_move.is_none() && depth >= 4 * PLY {
            depth -= params::internal_reduction();
        }
        let deficit = if may_prune {
            window.alpha - estimate
        } else {
            0
        };
        let mut node = Node {
            depth,
            window,
            node_type,
            choices: &choices,
            hash_move: hash_move.map(|cell| (cell, params::hash_move_extension())),
            is_singular_search: false,
            policy_narrowing: margins::policy_narrowing(deficit, threatened),
        };
        if let (Some(cell), Some(entry)) = (hash_move, entry) {
            let fails_high = entry.score >= window.beta;
            match self.singular_search(meter, node, entry) {
                // Singular extension.
                Singularity::Singular => {
                    node.hash_move = Some((cell, params::singular_extension()))
                }
                // Multi-cut: two moves seem to fail high, so one of them will.
                Singularity::Matched(score) if fails_high && may_prune && score >= window.beta => {
                    return window.beta;
                }
                // Negative extension: another move may fail high as well.
                Singularity::Matched(_) if fails_high => {
                    node.hash_move = Some((cell, -params::negative_extension()));
                }
                _ => {}
            }
        }
        let (mut score, best) = self.search_moves(meter, node);
        if meter.stopped() {
            return 0;
        }
        // A fail-high score from a pruned search tends to be too high.
        if may_prune && (window.beta..PROVEN).contains(&score) {
            score -= (score - window.beta) * params::fail_high_blend() / 64;
        }
        // A selective search can miss what an earlier one proved.
        if let Some(proof) = entry.filter(HashEntry::is_proof)
            && (score.abs() < proof.score.abs() || score.signum() != proof.score.signum())
        {
            let ply = self.board.height;
            self.lines[ply].clear();
            return proof.score;
        }
        let bound = match score {
            _ if score >= window.beta => Bound::Lower,
            _ if score > window.alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        // Correction history learns only from a bound that shows the evaluation to be wrong.
        let shows_error = match bound {
            Bound::Lower => score > corrected,
            Bound::Upper => score < corrected,
            Bound::Exact => true,
        };
        if shows_error {
            self.corrections
                .learn(correction_key, score - corrected, depth);
        }
        self.store(score, eval, best, depth, bound);
        score
    }

    /// Searches the other moves at half depth, for one that comes near the hash move.
    fn singular_search(&mut self, meter: &mut Meter, node: Node, entry: HashEntry) -> Singularity {
        let worth_testing = node.depth >= params::singular_depth() * PLY
            && entry.bound != Bound::Upper
            && entry.score.abs() < PROVEN
            && entry.depth >= table_depth(node.depth - 3 * PLY);
        if !worth_testing {
            return Singularity::Untested;
        }
        let singular_alpha = entry.score - params::singular_margin() * node.depth / PLY;
        let rest = Node {
            depth: node.depth / 2,
            window: Window::null(singular_alpha),
            node_type: NodeType::All,
            is_singular_search: true,
            ..node
        };
        match self.search_moves(meter, rest).0 {
            score if score > singular_alpha => Singularity::Matched(score),
            _ => Singularity::Singular,
        }
    }

    /// The best score, and its move if it raised alpha.
    fn search_moves(&mut self, meter: &mut Meter, mut node: Node) -> (i32, Option<Cell>) {
        let ply = self.board.height;
        let threatened = node.choices.others_lose_in.is_some();
        let floor = node.choices.others_lose_in.unwrap_or(1);
        let mut best = loss_in(ply + floor);
        let mut best_move = None;
        let mut window = node.window;
        let mut picker = Picker::new(
            2 * ply + usize::from(node.is_singular_search),
            margins::shortlist(node.depth),
            node.hash_move.map(|(cell, _)| cell),
            !node.is_singular_search,
        );
        let mut tried = [Cell::default(); 8];
        let mut move_count = 0;
        let mut last_policy_gap = 0;
        while let Some((cell, policy_gap)) = picker.next(self, &node.choices.cells, threatened) {
            // Move count pruning and policy pruning.
            if best > -PROVEN
                && is_pruned(node.depth, move_count, policy_gap + node.policy_narrowing)
            {
                break;
            }
            if self.board.is_forbidden(cell) {
                continue;
            }
            let cost = match node.hash_move {
                _ if threatened => {
                    let is_four = self.board.threat(self.board.mover(), cell) >= Threat::Four;
                    params::defence_cost() + params::delaying_cost() * i32::from(is_four)
                }
                Some((hash_move, extension)) if hash_move == cell => PLY - extension,
                _ => PLY,
            };
            let reduction = (move_count > 0).then(|| reduction(&node, move_count, policy_gap));
            let score = self.search_child(
                meter,
                cell,
                node.depth - cost,
                reduction,
                window,
                node.node_type,
            );
            if meter.stopped() {
                return (0, None);
            }
            tried[move_count.min(tried.len() - 1)] = cell;
            move_count += 1;
            last_policy_gap = policy_gap;
            best = best.max(score);
            if score > window.alpha {
                window.alpha = score;
                best_move = Some(cell);
                if node.node_type == NodeType::Pv {
                    self.extend_line(cell);
                }
                if score >= window.beta {
                    self.update_history(cell, &tried[..move_count.min(tried.len())], node.depth);
                    break;
                }
                // Once alpha has been raised, the remaining moves are searched less deeply.
                if node.depth > 3 * PLY {
                    node.depth -= params::alpha_raise_reduction();
                }
            }
        }
        if best > -PROVEN || best >= window.beta || threatened || node.is_singular_search {
            return (best, best_move);
        }
        let depths = (node.depth, reduction(&node, move_count, last_policy_gap));
        let (best, far) = self.search_last_resorts(
            meter,
            node.choices.cells,
            best,
            depths,
            window,
            node.node_type,
        );
        (best, far.or(best_move))
    }

    /// Searches a move for a parent of `node_type`. Every move but the first has a `reduction`: it
    /// gets a reduced null-window search, then one at full depth, and only then the whole window.
    pub(super) fn search_child(
        &mut self,
        meter: &mut Meter,
        cell: Cell,
        depth: i32,
        reduction: Option<i32>,
        window: Window,
        node_type: NodeType,
    ) -> i32 {
        self.play(cell);
        let null_window = Window::null(window.alpha).flipped();
        let opposite = if node_type == NodeType::Cut {
            NodeType::All
        } else {
            NodeType::Cut
        };
        let is_pv = node_type == NodeType::Pv;
        let reduced = (depth - reduction.unwrap_or(0)).max(0).min(depth);
        let mut score = window.alpha + 1;
        if reduced < depth {
            score = -self.search(meter, reduced, null_window, NodeType::Cut);
        }
        let needs_research =
            |score: i32| score > window.alpha && (score < PROVEN || score == window.alpha + 1);
        if needs_research(score) && (reduction.is_some() || !is_pv) {
            score = -self.search(meter, depth, null_window, opposite);
        }
        if is_pv && score > window.alpha {
            score = -self.search(meter, depth, window.flipped(), NodeType::Pv);
        }
        self.undo();
        score
    }
}

/// The late move reduction, adjusted by the policy score and the node's type.
#[inline(always)]
fn reduction(node: &Node, move_count: usize, policy_gap: i32) -> i32 {
    let by_node = match node.node_type {
        NodeType::Pv => -params::pv_relief(),
        NodeType::Cut => params::cut_node_reduction(),
        NodeType::All => 0,
    };
    late_reduction(node.depth, move_count) + policy_gap * params::policy_reduction() / 64 + by_node
}
