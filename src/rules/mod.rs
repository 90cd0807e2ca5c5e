//! Plain rules and notation.
