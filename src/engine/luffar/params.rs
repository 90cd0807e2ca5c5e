//! Every tunable number of the search.

use crate::engine::search::tuning::parameters;

/// One ply, in the fractional unit that depths are counted in.
pub(super) const PLY: i32 = 64;

parameters! {
    luffar:
    /// A quiet node this far above beta for each ply of depth is not searched.
    stand_margin = 40;
    /// A quiet node this far below alpha, plus `razor_margin` a ply, tries only continuous fours.
    razor_base = 100;
    /// See `razor_base`.
    razor_margin = 125;
    /// The moves tried at depth 0; `width_growth` sixteenths of the squared depth are added.
    width_base = 4;
    /// See `width_base`.
    width_growth = 9;
    /// Moves scored this far below the likeliest, plus `gap_growth` a ply, are not tried.
    gap_base = 120;
    /// See `gap_base`.
    gap_growth = 44;
    /// Reduction for each unit of ln(depth) times ln(move number).
    late_reduction = 38;
    /// Reduction for each 64 points that a move's score lies below the likeliest.
    gap_reduction = 35;
    /// Further reduction where a cut-off is expected.
    cut_reduction = 62;
    /// Less reduction on the principal variation.
    principal_relief = 48;
    /// Depth given back to a move that answers a threat.
    defence_extension = 24;
    /// Depth taken from a four played under a threat, which mostly just postpones it.
    delay_reduction = 28;
    /// Depth taken from a node that has no move from the hash table, from depth 4.
    unknown_reduction = 48;
    /// The least depth, in plies, at which the table's move is tested for being the only good one.
    singular_depth = 7;
    /// How far below it the other moves must stay, for each ply of depth.
    singular_margin = 6;
    /// Depth given to such a move.
    singular_extension = 64;
    /// What a cut-off adds to a move's history, for each ply of depth.
    history_step = 72;
    /// The move score that a full history is worth.
    history_weight = 82;
    /// The fours in a row that the horizon search plays.
    vcf_length = 10;
    /// The mover's moves that share the match clock.
    moves_to_go = 14;
}
