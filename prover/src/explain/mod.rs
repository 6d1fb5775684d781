//! Justifications and repairs, for both logics.
