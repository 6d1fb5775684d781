//! Programs and goals: one rule type for every dialect.

use serde::Serialize;

use super::{Choice, Constant, Rows, Value};
use crate::{AxiomId, Text};

/// The most columns of a relation.
pub const MAX_ARITY: usize = 256;
/// The most literals in one body.
pub const MAX_BODY: usize = 4096;
/// The most variables of one rule or goal.
pub const MAX_VARIABLES: usize = 16_384;
/// The deepest that aggregates nest.
pub const MAX_AGGREGATE_NESTING: usize = 8;

/// A position in [`Program::relations`].
pub type RelationId = u32;
/// A position in [`Program::rules`].
pub type RuleId = u32;
/// A variable's number within its rule or goal.
pub type Variable = u32;

/// Rules and given facts.
///
/// Its axioms are the clauses, from 0, and then the given rows, relation by relation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Program {
    /// What the integer functions compute.
    pub arithmetic: Arithmetic,
    /// The start of the table of constants.
    pub constants: Vec<Constant>,
    /// Every relation, with its given facts.
    pub relations: Vec<Relation>,
    /// The number of distinct source clauses that are not plain facts.
    pub clauses: u32,
    /// A clause with disjunction or several heads gives several rules.
    pub rules: Vec<Rule>,
    /// Ascending by table. [`Theory`](crate::Theory) encodes them, if there are any.
    #[serde(skip)]
    pub choices: Vec<Choice>,
}

impl Program {
    /// The number of clauses and given facts.
    pub fn axiom_count(&self) -> usize {
        let given = self.relations.iter().map(|relation| relation.given.count as usize);
        self.clauses as usize + given.sum::<usize>()
    }

    /// For each relation, the axiom that is its given row 0.
    pub fn first_axioms(&self) -> Vec<AxiomId> {
        let mut next = self.clauses;
        let take = |relation: &Relation| {
            let end = next.saturating_add(relation.given.count);
            std::mem::replace(&mut next, end)
        };
        self.relations.iter().map(take).collect()
    }
}

/// The integers of a dialect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Arithmetic {
    /// 64 bits; a result outside them has no value.
    #[default]
    Checked64,
    /// 32 bits; results wrap, as in Soufflé.
    Wrapping32,
    /// 32 bits; a result outside them has no value.
    Checked32,
}

impl Arithmetic {
    /// The width of an integer.
    pub fn bits(self) -> u32 {
        if self == Arithmetic::Checked64 { 64 } else { 32 }
    }
}

/// A relation and its input facts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Relation {
    /// Differs from that of every other relation.
    pub name: Text,
    /// The number of columns.
    pub arity: u32,
    /// The facts in the program's text and in its input files.
    pub given: Rows,
}

/// `head :- body`, with nested expressions taken apart into [`Literal::Compute`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Rule {
    /// The clause that this rule is part of.
    pub clause: AxiomId,
    /// Holds no [`Term::Any`].
    pub head: Atom,
    /// In an order in which each literal finds its inputs bound by the ones before it.
    pub body: Vec<Literal>,
    /// The variables below this are those that the body binds.
    pub variables: u32,
    /// This many further variables are each local to one aggregate.
    pub locals: u32,
}

/// A relation applied to terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Atom {
    /// The relation.
    pub relation: RelationId,
    /// One per column.
    pub terms: Vec<Term>,
}

/// An argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Term {
    /// A variable.
    Variable(Variable),
    /// A constant.
    Value(Value),
    /// Any value at all. Only in [`Literal::Lacks`]: elsewhere `_` is a variable of its own.
    Any,
}

/// One condition of a body. A `result` that is an unbound variable gets bound; any other is
/// compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Literal {
    /// A fact matches the atom. Binds its variables.
    Holds(Atom),
    /// No fact matches the atom. Needs its variables bound.
    Lacks(Atom),
    /// The terms are equal. Needs one side bound, and binds the other.
    Equal(Term, Term),
    /// The test is true of the terms. Needs both bound.
    Test(Test, Term, Term),
    /// The function has a value at the arguments, and that is `result`.
    Compute {
        /// What to compute.
        function: Function,
        /// Must be bound.
        arguments: Vec<Term>,
        /// The function's value.
        result: Term,
    },
    /// The aggregate has a value, and that is its `result`.
    Aggregate(Aggregate),
}

/// A test of two values. It has no truth value at values of the wrong kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Test {
    /// Any two values that differ.
    NotEqual,
    /// Two integers, or two strings or two names by their bytes.
    Less,
    /// As `Less`, or equal.
    LessOrEqual,
    /// The first string occurs in the second.
    Contains,
    /// The first string does not occur in the second.
    NotContains,
    /// The first string is a regular expression that matches all of the second.
    Matches,
    /// The first string is a regular expression that does not match all of the second.
    NotMatches,
}

/// A partial function of values. It has no value at arguments of the wrong kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Function {
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a / b` rounded towards 0; none if `b` is 0.
    Divide,
    /// `a % b` with the sign of `a`; none if `b` is 0.
    Remainder,
    /// `a` to the power `b`, rounded towards 0; none if that does not fit, even where sums wrap.
    Power,
    /// Bitwise and.
    BitAnd,
    /// Bitwise or.
    BitOr,
    /// Bitwise exclusive or.
    BitXor,
    /// The low 32 bits of `a`, shifted left by `b` modulo 32.
    ShiftLeft,
    /// The same to the right, keeping the sign.
    ShiftRight,
    /// The same to the right, filling with zeros.
    ShiftRightUnsigned,
    /// 1 if neither integer is 0, else 0.
    And,
    /// 1 if either integer is not 0, else 0.
    Or,
    /// 1 if exactly one integer is not 0, else 0.
    Xor,
    /// The lesser of two values that [`Test::Less`] compares.
    Min,
    /// The greater of two values that [`Test::Less`] compares.
    Max,
    /// One string after another.
    Concat,
    /// A string's length in bytes.
    Length,
    /// `(s, i, n)`: `n` bytes of `s` from `i`, or all the rest if `n` is negative or too large.
    /// Empty if `i` lies outside `s`; none if the cut splits a character.
    Substring,
    /// An integer in decimal.
    ToString,
    /// The integer that a string spells in decimal, if it fits.
    ToNumber,
    /// What the model lists at the other arguments, for the [`Choice`] that the first names.
    Chosen,
}

/// A fold over the solutions of a body, which must use lower strata alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Aggregate {
    /// How the values are combined.
    pub fold: Fold,
    /// The variables from outside that `body` and `value` use. They must be bound.
    pub inputs: Vec<Variable>,
    /// Evaluated in this order. Its other variables occur nowhere outside this aggregate.
    pub body: Vec<Literal>,
    /// Solutions that agree on these variables and on `value` count once.
    pub distinct: Vec<Variable>,
    /// What each solution contributes. A count is the sum of 1.
    pub value: Term,
    /// The aggregate's value.
    pub result: Term,
}

/// How an aggregate combines its values. Its value is missing if they are of the wrong kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Fold {
    /// The exact sum, wrapped or checked once at the end; 0 of nothing.
    Sum,
    /// The least integer. Over no values the literal is false.
    Min,
    /// The greatest integer. Over no values the literal is false.
    Max,
}

/// Goals about a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Questions {
    /// The goals' constants that the program lacks. They continue its table.
    pub constants: Vec<Constant>,
    /// The goals.
    pub goals: Vec<Goal>,
}

/// An atom that is asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Goal {
    /// Reading this against the program gives this goal again.
    pub text: Text,
    /// Its variables are numbered from 0, and it holds no [`Term::Any`].
    pub atom: Atom,
}
