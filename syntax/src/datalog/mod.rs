//! Datalog programs in three dialects, their fact files and their goals.
//!
//! Text goes through `preprocess`, `lexer` and `parser` to the clauses of `ast`. `lower` turns those
//! into rules, and `assemble` joins them with the rows of fact files into a [`Document`], in
//! `canonical` order.

mod accidents;
mod assemble;
mod ast;
mod canonical;
mod cells;
mod choices;
mod constants;
mod damaged_facts;
mod dialect;
mod document;
mod doubts;
mod excerpt;
mod facts;
mod fault;
mod goals;
mod ground;
mod imports;
mod inline;
pub mod kinds;
mod lexer;
mod literals;
mod lower;
mod needed_relations;
mod nemo_functions;
mod nested;
mod omitted_relations;
mod output;
mod parser;
mod preprocess;
mod print;
mod quoting;
mod rdf;
mod read_back;
mod records;
mod signature;
mod strata;
mod subtypes;
#[cfg(test)]
mod tests;
mod text;
mod types;

pub use canonical::{Placement, Written, canonical_rule};
pub use dialect::Dialect;
pub use document::{Document, Extent};
pub use goals::Asked;
pub use output::Output;
pub use parser::{MAX_ALTERNATIVES, MAX_NESTING};
pub use print::Printer;
