//! How selective the search is: which nodes and moves it cuts off, and which it searches less deeply.

use super::params::{self, PLY};
use crate::engine::search::tuning::lateness;

/// How far above beta a node must seem, to be cut off without a search.
#[inline(always)]
pub(super) fn stand(depth: i32, threatened: bool) -> i32 {
    params::stand_base()
        + params::stand_margin() * depth / PLY
        + params::stand_under_threat() * i32::from(threatened)
}

/// How far below alpha a node must seem, to try only continuous fours.
#[inline(always)]
pub(super) fn razor(depth: i32, threatened: bool) -> i32 {
    params::razor_base()
        + params::razor_margin() * depth / PLY
        + params::razor_under_threat() * i32::from(threatened)
}

/// What counts against every move of a node that seems to lie `lag` below alpha. A node that
/// seems to hold looks further for the move that does.
#[inline(always)]
pub(super) fn handicap(lag: i32, threatened: bool) -> i32 {
    lag.clamp(-200, 400) * params::gap_by_lag() / 64
        + params::gap_under_threat() * i32::from(threatened)
}

/// Whether a move is too late or too unlikely to try, and so are all after it.
#[inline(always)]
pub(super) fn is_hopeless(depth: i32, earlier: usize, gap: i32) -> bool {
    let width = params::width_base() + params::width_growth() * depth * depth / (16 * PLY * PLY);
    earlier as i32 >= width || gap > params::gap_base() + params::gap_growth() * depth / PLY
}

/// The reduction for a move that comes after `earlier` others.
#[inline(always)]
pub(super) fn late_reduction(depth: i32, earlier: usize) -> i32 {
    lateness(depth / PLY, earlier, params::late_reduction())
}

/// Flattens the values of decided positions. Their differences mean little, and would keep the
/// search comparing good moves when it should be proving one.
#[inline(always)]
pub(super) fn flattened(value: i32) -> i32 {
    let plain = value.min(params::decided()).max(-params::decided());
    plain + (value - plain) / 4
}
