//! Matches and tournaments between engine processes.
