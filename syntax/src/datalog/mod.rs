//! Datalog programs in three dialects, their fact files and their goals.
