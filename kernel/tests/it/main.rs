//! The kernel's own tests. Theories and certificates are written out by hand; no prover takes part.

mod builtins;
mod choices;
mod classification;
mod datalog_derivations;
mod datalog_models;
mod dl_brute_force;
mod dl_forgeries;
mod el_models;
mod el_oracle;
mod el_rules;
mod excerpts;
mod limits;
mod lists;
mod look_ups;
mod missing_values;
mod negation;
mod specification;
mod statements;
mod support;
