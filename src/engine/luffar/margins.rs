//! How selective the search is: which nodes and moves it cuts off, and which it searches less deeply.

use super::network::Shortlist;
use super::params::{self, PLY};
use super::static_eval::{StaticEval, USUAL_UNCERTAINTY};
use crate::engine::search::tuning::log_reduction;

/// Reverse futility pruning: how far above beta a node must seem, to be cut off unsearched.
#[inline(always)]
pub(super) fn reverse_futility(depth: i32, threatened: bool, eval: StaticEval) -> i32 {
    let margin = params::reverse_futility_base()
        + params::stand_margin() * depth / PLY
        + params::reverse_futility_under_threat() * i32::from(threatened);
    widened(margin, eval, params::reverse_futility_by_uncertainty())
}

/// Razoring: how far below alpha a node must seem, to try only continuous fours.
#[inline(always)]
pub(super) fn razor(depth: i32, threatened: bool, eval: StaticEval) -> i32 {
    let margin = params::razor_base()
        + params::razor_margin() * depth / PLY
        + params::razor_under_threat() * i32::from(threatened);
    widened(margin, eval, params::razor_by_uncertainty())
}

/// Makes `share` 64ths of a margin grow in step with the evaluation's uncertainty.
#[inline(always)]
fn widened(margin: i32, eval: StaticEval, share: i32) -> i32 {
    margin + margin * share * (eval.uncertainty() - USUAL_UNCERTAINTY) / (64 * USUAL_UNCERTAINTY)
}

/// The moves that deserve the fine policy. Near the horizon, searching one costs little more.
#[inline(always)]
pub(super) fn shortlist(depth: i32) -> Shortlist {
    let gap = params::fine_gap_base() + params::fine_gap_growth() * depth / PLY;
    Shortlist {
        gap: gap.min(Shortlist::FULL.gap),
        most: Shortlist::FULL.most * usize::from(depth >= params::fine_depth()),
    }
}

/// How much narrower the policy margin is in a node that seems to lie `deficit` below alpha.
/// A node that seems to fail high looks further for the move that does.
#[inline(always)]
pub(super) fn policy_narrowing(deficit: i32, threatened: bool) -> i32 {
    deficit.clamp(-200, 400) * params::policy_margin_by_deficit() / 64
        + params::policy_margin_under_threat() * i32::from(threatened)
}

/// Move count pruning and policy pruning. All the moves after a pruned one are pruned too.
#[inline(always)]
pub(super) fn is_pruned(depth: i32, move_count: usize, policy_gap: i32) -> bool {
    let limit =
        params::move_count_base() + params::move_count_growth() * depth * depth / (16 * PLY * PLY);
    move_count as i32 >= limit
        || policy_gap > params::policy_margin_base() + params::policy_margin_growth() * depth / PLY
}

/// The late move reduction for a move that comes after `move_count` others.
#[inline(always)]
pub(super) fn late_reduction(depth: i32, move_count: usize) -> i32 {
    log_reduction(depth / PLY, move_count, params::late_reduction())
}

/// Flattens the values of decided positions. Their differences mean little, and would keep the
/// search comparing good moves when it should be proving one.
#[inline(always)]
pub(super) fn flattened(value: i32) -> i32 {
    let plain = value.min(params::decided()).max(-params::decided());
    plain + (value - plain) / 4
}
