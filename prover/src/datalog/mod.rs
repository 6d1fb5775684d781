//! Forward chaining over Datalog programs.
