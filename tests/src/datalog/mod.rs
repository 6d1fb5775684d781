//! Small programs: a syntax tree, a generator and a reference evaluator of their own.

mod arithmetic;
mod case;
mod choice;
mod evaluate;
mod generate;
mod parse;
mod print;
mod rdf;
mod value;

pub use case::Case;
pub use choice::Choice;
pub use evaluate::{Fact, Gap, Model, evaluate, matches};
pub use generate::{Generator, Negation, Shape, Signature, function_rules};
pub use parse::parse_goal;
pub use value::{Kind, Value};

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

/// How integers behave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// 32 or 64. Soufflé's floats have as many.
    pub bits: u32,
    /// Whether a result that does not fit keeps its low bits. Otherwise it is missing.
    pub wraps: bool,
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
    /// An operator or function as it is written. `neg` is the unary minus, and `as float` a cast.
    Apply(&'static str, Vec<Term>),
    /// A branch with its fields, or a record if the name is empty.
    Record(&'static str, Vec<Term>),
    /// In a Nemo head: the fold of the first variable over the distinct values of them all.
    Fold(Fold, Vec<char>),
}

/// How an aggregate combines numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// How many there are.
    Count,
    /// Their sum.
    Sum,
    /// The same in Soufflé, of unsigned ones.
    UnsignedSum,
    /// The same in Soufflé, of floats.
    FloatSum,
    /// Their mean, if there is one.
    Mean,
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
    /// A variable of some atom is equal to a record, which may have new ones.
    Unpack(char, Term),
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
    /// Its word, if it has values beyond integers and symbols. Then it need not have a model.
    pub values: Option<Word>,
    /// The columns of each relation.
    pub relations: Vec<Vec<Kind>>,
    /// In Soufflé, a relation that does not keep all that is derived.
    pub choice: Option<Choice>,
    /// In source order.
    pub clauses: Vec<Clause>,
}

impl Dialect {
    /// That of a program with integers and symbols alone.
    pub fn word(self) -> Word {
        let wraps = self == Dialect::Souffle;
        Word { bits: if wraps { 32 } else { 64 }, wraps }
    }
}

impl Word {
    /// Those that Soufflé can be read with.
    pub const ALL: [Word; 4] = [
        Word { bits: 32, wraps: true },
        Word { bits: 32, wraps: false },
        Word { bits: 64, wraps: true },
        Word { bits: 64, wraps: false },
    ];
}

impl Term {
    fn is_computed(&self) -> bool {
        match self {
            Term::Record(_, fields) => fields.iter().any(Term::is_computed),
            _ => matches!(self, Term::Apply(..)),
        }
    }
}

impl Fold {
    /// As it is written.
    pub fn name(self) -> &'static str {
        match self {
            Fold::Count => "count",
            Fold::Sum | Fold::UnsignedSum | Fold::FloatSum => "sum",
            Fold::Mean => "mean",
            Fold::Min => "min",
            Fold::Max => "max",
        }
    }
}

impl From<Atom> for Clause {
    fn from(fact: Atom) -> Clause {
        Clause { heads: vec![fact], bodies: vec![Vec::new()] }
    }
}

impl Clause {
    fn is_monotone(&self) -> bool {
        let mut terms = self.heads.iter().flat_map(|it| &it.terms);
        let mut literals = self.bodies.iter().flatten();
        !terms.any(|it| matches!(it, Term::Fold(..)))
            && !literals.any(|it| matches!(it, Literal::Lacks(_) | Literal::Aggregate(..)))
    }

    /// An infinity or a NaN is written as a call, which makes its clause a rule.
    fn is_fact(&self) -> bool {
        let is_written = |it: &Term| matches!(it, Term::Value(value) if value.is_finite());
        self.bodies == [[]] && self.heads[0].terms.iter().all(is_written)
    }
}
