//! Typed protocol messages, for both ends of the pipe.
