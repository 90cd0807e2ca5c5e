//! Opening books and game records.
