//! A program that is known to be well formed.

use whycert_certs::Lists;
use whycert_certs::datalog::{
    Atom, Datum, Literal, MAX_AGGREGATE_NESTING, MAX_ARITY, MAX_BODY, MAX_VARIABLES, Program,
    RelationId, Rule, RuleId, Term,
};

use super::constants::Constants;
use super::table::check_rows;
use crate::failure::{Cause, Result, at, id, require};
use crate::oracle::reachable;

/// How a rule's body uses a relation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Positive,
    Negated,
    Aggregated,
}

/// Every relation, variable and value in it exists, and every atom has its relation's arity.
pub(crate) struct Theory<'a> {
    pub(super) program: &'a Program,
    pub(super) constants: Constants<'a>,
    /// By relation: the rules that conclude it.
    pub(super) rules: Lists<RuleId>,
    /// The relation of a head, one in its body, and how that is used.
    pub(super) uses: Vec<(RelationId, RelationId, Use)>,
    /// By relation: whether it depends on negation, an aggregate or a choice.
    pub(super) nonmonotone: Vec<bool>,
    /// About the work of walking through it once.
    pub(super) size: usize,
}

impl<'a> Theory<'a> {
    pub fn new(program: &'a Program) -> Result<Theory<'a>> {
        Theory::read(program).map_err(|_| Cause::IllFormedTheory.into())
    }

    fn read(program: &'a Program) -> Result<Theory<'a>> {
        id(program.relations.len().max(program.rules.len()))?;
        let constants = Constants::new(None, &program.constants)?;
        for relation in &program.relations {
            ensure(relation.arity as usize <= MAX_ARITY)?;
            check_rows(&relation.given, relation.arity as usize, &constants)?;
        }
        let mut uses = Vec::new();
        for rule in &program.rules {
            let variables = rule.variables as usize + rule.locals as usize;
            ensure(program.is_clause(rule.clause) && variables <= MAX_VARIABLES)?;
            Scope { program, constants: &constants, variables: rule.variables as usize }
                .atom(&rule.head)?;
            Scope { program, constants: &constants, variables }
                .body(rule, &rule.body, 0, &mut uses)?;
        }
        let users = Lists::grouped(uses.iter().map(|&(head, used, _)| (used, head)));
        let rules =
            Lists::grouped(program.rules.iter().map(|rule| rule.head.relation).zip(RuleId::all()));
        let mut negating: Vec<_> =
            uses.iter().filter(|it| it.2 != Use::Positive).map(|it| it.0).collect();
        for Rule { head, body, .. } in &program.rules {
            body.iter().for_each(|it| it.each_call(&mut |_| negating.push(head.relation)));
        }
        for choice in &program.choices {
            choice.fault.map(|it| at(&program.relations, it)).transpose()?;
            ensure(at(&program.relations, choice.table)?.given.count == 0)?;
            ensure(rules.of(choice.table).is_empty())?;
            negating.push(choice.table);
        }
        let nonmonotone = reachable(program.relations.len(), negating, |it| users.of(it).to_vec());
        let rows = program.relations.iter().map(|it| 1 + it.given.cells.len());
        let literals = program.rules.iter().map(|rule| 1 + rule.body.len());
        let texts = program.constants.iter().map(|it| 1 + Datum::from(it).bytes() / 16);
        let size = rows.chain(literals).chain(texts).sum::<usize>() + uses.len();
        Ok(Theory { program, constants, rules, uses, nonmonotone, size })
    }

    pub(super) fn rule(&self, rule: RuleId) -> &'a Rule {
        &self.program.rules[rule]
    }

    pub(super) fn check_goal(&self, atom: &Atom, constants: &Constants) -> Result<()> {
        Scope { program: self.program, constants, variables: atom.terms.len() }.atom(atom)
    }
}

/// What the terms of a rule or goal may refer to.
struct Scope<'a> {
    program: &'a Program,
    constants: &'a Constants<'a>,
    variables: usize,
}

impl Scope<'_> {
    fn body(
        &self,
        rule: &Rule,
        body: &[Literal],
        nesting: usize,
        uses: &mut Vec<(RelationId, RelationId, Use)>,
    ) -> Result<()> {
        ensure(body.len() <= MAX_BODY && nesting <= MAX_AGGREGATE_NESTING)?;
        let used = |atom: &Atom, how| {
            (rule.head.relation, atom.relation, if nesting > 0 { Use::Aggregated } else { how })
        };
        body.iter().try_for_each(|literal| match literal {
            Literal::Holds(atom) => self.atom(atom).map(|()| uses.push(used(atom, Use::Positive))),
            Literal::Lacks(atom) => {
                uses.push(used(atom, Use::Negated));
                self.arity(atom).and(self.terms(atom.terms.iter().filter(|&&it| it != Term::Any)))
            }
            Literal::Equal(a, b) | Literal::Test(_, a, b) => self.terms([a, b]),
            Literal::Compute { arguments, result, .. } => {
                self.terms(arguments.iter().chain([result]))
            }
            Literal::Aggregate(aggregate) => {
                let mut variables = aggregate.inputs.iter().chain(&aggregate.distinct);
                ensure(variables.all(|&variable| (variable as usize) < self.variables))?;
                self.terms([&aggregate.value, &aggregate.result])?;
                self.body(rule, &aggregate.body, nesting + 1, uses)
            }
        })
    }

    fn atom(&self, atom: &Atom) -> Result<()> {
        self.arity(atom).and(self.terms(&atom.terms))
    }

    fn arity(&self, atom: &Atom) -> Result<()> {
        let relation = self.program.relations.get(atom.relation.index());
        ensure(relation.is_some_and(|relation| relation.arity as usize == atom.terms.len()))
    }

    fn terms<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Result<()> {
        ensure(terms.into_iter().all(|term| match *term {
            Term::Variable(variable) => (variable as usize) < self.variables,
            Term::Value(value) => self.constants.has(value),
            Term::Any => false,
        }))
    }
}

fn ensure(well_formed: bool) -> Result<()> {
    require(well_formed, Cause::IllFormedTheory)
}
