//! Every tunable number of the search.
//!
//! They were tuned together for this network, by SPSA at about 20,000 nodes a move, and lie on a
//! plateau. Nothing is gained there by reductions that follow the evaluation, its trend, its
//! uncertainty or the cut-offs below, nor by longer steps between iterations. Killer moves, continuation
//! histories, null moves and ProbCut gain nothing at 4,000 nodes.
//! A move's policy score is the network's guess that it is best, plus its history bonuses.

use crate::engine::search::tuning::parameters;

/// One ply, in the fractional unit that depths are counted in.
pub(super) const PLY: i32 = 64;

parameters! {
    /// Reverse futility pruning: a node this far above beta, plus `stand_margin` a ply, is cut off.
    reverse_futility_base = 20;
    /// The reverse futility margin for each ply of depth.
    stand_margin = 58;
    /// Added to the reverse futility margin under a threat.
    reverse_futility_under_threat = 140;
    /// The 64ths of that margin that grow with the evaluation's uncertainty.
    reverse_futility_by_uncertainty = 58;
    /// Razoring: a node this far below alpha, plus `razor_margin` a ply, tries only continuous fours.
    razor_base = 165;
    /// The razoring margin for each ply of depth.
    razor_margin = 140;
    /// Added to the razoring margin under a threat.
    razor_under_threat = 150;
    /// The 64ths of that margin that grow with the evaluation's uncertainty.
    razor_by_uncertainty = 40;
    /// The least depth at which the likeliest moves get a fine policy score.
    fine_depth = 150;
    /// How far below the best coarse score those moves may lie.
    fine_gap_base = 190;
    /// Added to that gap for each ply of depth.
    fine_gap_growth = 25;
    /// Move count pruning: the moves that are tried at depth 0.
    move_count_base = 6;
    /// The further moves that are tried, in sixteenths of the squared depth.
    move_count_growth = 8;
    /// Policy pruning: moves scored this far below the best policy score are not tried.
    policy_margin_base = 120;
    /// Added to the policy margin for each ply of depth.
    policy_margin_growth = 66;
    /// Taken from the policy margin under a threat.
    policy_margin_under_threat = 32;
    /// Taken from the policy margin for each 64 points that the node seems to lie below alpha.
    policy_margin_by_deficit = 32;
    /// Late move reduction, for each unit of ln(depth) times ln(move number).
    late_reduction = 43;
    /// Further reduction for each 64 points that a move lies below the best policy score.
    policy_reduction = 33;
    /// Further reduction in a cut node.
    cut_node_reduction = 74;
    /// Less reduction in a PV node.
    pv_relief = 62;
    /// Threat extension, for a node whose mover must stop an open four.
    threat_extension = 28;
    /// The depth that a move under a threat costs, in place of a ply.
    defence_cost = 38;
    /// Added to that for a four, which mostly just puts the defence off.
    delaying_cost = 14;
    /// A node off the principal variation with no more depth than this is a leaf, unless it is threatened.
    horizon = 16;
    /// The 64ths of the first moves that count for move count pruning.
    root_move_share = 72;
    /// Internal iterative reduction, of a node that has no hash move, from depth 4.
    internal_reduction = 40;
    /// Depth taken from a PV node's remaining moves, each time that a move raises alpha.
    alpha_raise_reduction = 58;
    /// Extension of every hash move.
    hash_move_extension = 4;
    /// The least depth, in plies, at which the hash move is tested for being singular.
    singular_depth = 11;
    /// How far below the hash move all others must stay, for each ply of depth.
    singular_margin = 7;
    /// Extension of a singular hash move.
    singular_extension = 32;
    /// Depth taken from a hash move that is expected to fail high, but is not singular.
    negative_extension = 45;
    /// The 64ths by which a fail-high score is pulled back towards beta.
    fail_high_blend = 44;
    /// The static evaluation beyond which differences count a quarter.
    decided = 600;
    /// How fast the correction history learns.
    correction_rate = 32;
    /// The weight of the correction history that is keyed by the last move.
    correction_by_move = 12;
    /// The weight of the one that is keyed by the last two moves.
    correction_by_moves = 70;
    /// The weight of the one that is keyed by the fours that can be made.
    correction_by_fours = 48;
    /// The weight of the one that is keyed by the last move and the stones on its lines.
    correction_by_sight = 36;
    /// What a beta cut-off adds to a move's history, for each ply of depth.
    history_step = 120;
    /// The policy score that a full history is worth.
    history_weight = 64;
    /// The policy score of the countermove: the move that last refuted the opponent's.
    countermove_bonus = 72;
    /// The most fours in a row that the quiescence search plays.
    vcf_length = 12;
    /// The least depth, in plies, at which fours are tried in every order.
    vcf_depth = 8;
    /// The fours played there, in 64ths of the cubed depth.
    vcf_effort = 26;
    // Spending the clock sooner loses: 7 scored -41 ± 21 Elo in 644 games of 180 ms.
    /// The mover's moves that share the match clock on an empty board.
    moves_to_go = 12;
    /// One more move shares it for this many stones, since a long game is likely to go on.
    stones_per_move_to_go = 10;
}
