//! The stdin loop: protocol in, engine, protocol out.
