//! Small programs: a syntax tree, a generator and a reference evaluator of their own.

mod case;
mod evaluate;
mod generate;
mod print;

pub use case::Case;
pub use evaluate::{Fact, Model, evaluate, matches};
pub use generate::{Generator, Negation, Shape};
pub use print::parse_goal;

/// A notation for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Prolog-like, with comparisons and any negation.
    Classic,
    /// Soufflé's: typed, stratified, with 32-bit arithmetic and aggregates in bodies.
    Souffle,
    /// Nemo's: stratified, with 64-bit arithmetic and aggregates in heads.
    Nemo,
    /// clingo's, which whycert does not read.
    Clingo,
}

/// A constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// An integer.
    Number(i64),
    /// A name of one letter.
    Symbol(char),
}

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Integers.
    Number,
    /// Names.
    Symbol,
}

/// An argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// An upper-case letter.
    Variable(char),
    /// A constant.
    Value(Value),
    /// `_`
    Any,
    /// One of `+ - * / %` applied to two terms.
    Apply(char, Box<Term>, Box<Term>),
    /// In a Nemo head: the fold of the first variable over the distinct values of them all.
    Fold(Fold, Vec<char>),
}

/// How an aggregate combines integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// How many there are.
    Count,
    /// Their sum.
    Sum,
    /// The least, if there is one.
    Min,
    /// The greatest, if there is one.
    Max,
}

/// The relation `r0`, `r1`, … applied to terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    /// The relation's number.
    pub relation: usize,
    /// One per column.
    pub terms: Vec<Term>,
}

/// A condition of a body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    /// Some fact matches.
    Holds(Atom),
    /// No fact matches.
    Lacks(Atom),
    /// One of `= != < <= > >=` is true of two terms.
    Compare(&'static str, Term, Term),
    /// A new variable has the value of the term.
    Assign(char, Term),
    /// A new variable has the fold of the term over the solutions of the body.
    Aggregate(char, Fold, Term, Vec<Literal>),
}

/// Every head holds if some body does. A fact has one empty body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// At least one.
    pub heads: Vec<Atom>,
    /// At least one.
    pub bodies: Vec<Vec<Literal>>,
}

/// Facts and rules.
#[derive(Clone, Debug)]
pub struct Program {
    /// The dialect whose constructs it uses.
    pub dialect: Dialect,
    /// The columns of each relation.
    pub relations: Vec<Vec<Kind>>,
    /// In source order.
    pub clauses: Vec<Clause>,
}

impl Term {
    fn is_computed(&self) -> bool {
        matches!(self, Term::Apply(..))
    }
}
