//! Programs and goals: one rule type for every dialect.

use serde::Serialize;

use super::{Arithmetic, Choice, Constant, Fold, Function, Rows, Test, Value};
use crate::id::id;
use crate::{AxiomId, Text};

/// The most columns of a relation.
pub const MAX_ARITY: usize = 256;
/// The most literals in one body.
pub const MAX_BODY: usize = 4096;
/// The most variables of one rule or goal.
pub const MAX_VARIABLES: usize = 16_384;
/// The deepest that aggregates nest.
pub const MAX_AGGREGATE_NESTING: usize = 8;

id! {
    /// A position in [`Program::relations`].
    RelationId
}
id! {
    /// A position in [`Program::rules`].
    RuleId
}
/// A variable's number within its rule or goal.
pub type Variable = u32;

/// Rules and given facts.
///
/// Its axioms are the clauses, from 0, and then the given rows, relation by relation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Program {
    /// What the functions of numbers compute.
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

    /// Whether the axiom is a clause, and not a given fact.
    pub fn is_clause(&self, axiom: AxiomId) -> bool {
        axiom.0 < self.clauses
    }

    /// The axioms that are clauses.
    pub fn clause_ids(&self) -> impl Iterator<Item = AxiomId> + use<> {
        AxiomId::below(self.clauses as usize)
    }

    /// For each relation, the axiom that is its given row 0.
    pub fn first_axioms(&self) -> Vec<AxiomId> {
        let mut next = self.clauses;
        let take = |relation: &Relation| {
            let end = next.saturating_add(relation.given.count);
            AxiomId(std::mem::replace(&mut next, end))
        };
        self.relations.iter().map(take).collect()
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

impl Term {
    /// Its value, if it is a constant.
    pub fn value(&self) -> Option<Value> {
        if let Term::Value(value) = *self { Some(value) } else { None }
    }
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
        /// Must be bound, unless a [`Function::Record`] is taken apart.
        arguments: Vec<Term>,
        /// The function's value.
        result: Term,
    },
    /// The aggregate has a value, and that is its `result`.
    Aggregate(Aggregate),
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
