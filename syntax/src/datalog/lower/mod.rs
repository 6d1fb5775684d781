//! Turns a clause into rules: one for each head and each alternative of the body.

mod aggregate;
mod kinds;
pub(super) mod order;

use hashbrown::HashMap;
use whycert_certs::datalog::{
    Atom, Function, Literal, MAX_VARIABLES, Program, RelationId, Rule, Term, Value, Variable,
};

use super::ast::{self, Clause, Condition, Conjunction, Expression, Form, leaves, leaves_of};
use super::constants::{Constants, Key};
use super::fault::{Allowance, Fault, fault};
use super::signature::{Kind, Signature};

/// For each variable of a rule: its name, `_` for a wildcard, or nothing for a temporary.
pub(super) type Names = Vec<Box<str>>;

type Scope<'a> = HashMap<&'a str, Variable>;

/// The rules of a clause, with `clause` left at 0.
pub(super) fn lower(
    clause: &Clause,
    signature: &Signature,
    constants: &mut Constants,
    allowance: &mut Allowance,
) -> Result<Vec<(Rule, Names)>, Fault> {
    let mut rules = Vec::new();
    for head in &clause.heads {
        for conditions in &clause.bodies {
            let at = clause.span.start;
            allowance.spend(4 + conditions.len(), at)?;
            let (slots, casts) = (Vec::new(), Vec::new());
            let lowering = Lowering {
                at,
                signature,
                constants,
                allowance,
                slots,
                casts,
                bodies: Vec::new(),
                depth: 0,
            };
            rules.push(lowering.rule(head, conditions)?);
        }
    }
    Ok(rules)
}

/// For each column of a relation that no rule concludes, whether no rule's result depends on what
/// it holds.
pub(super) fn ignored_columns(program: &Program, relation: RelationId, arity: usize) -> Vec<bool> {
    fn visit(body: &[Literal], relation: RelationId, atom: &mut dyn FnMut(&Atom)) {
        for literal in body {
            match literal {
                Literal::Holds(it) | Literal::Lacks(it) if it.relation == relation => atom(it),
                Literal::Aggregate(it) => visit(&it.body, relation, atom),
                _ => {}
            }
        }
    }
    let mut ignored = vec![program.rules.iter().all(|it| it.head.relation != relation); arity];
    for rule in &program.rules {
        visit(&rule.body, relation, &mut |atom| {
            let (mut copy, mut uses) = (rule.clone(), HashMap::<Variable, usize>::new());
            let mut count = |variable: &mut Variable| *uses.entry(*variable).or_default() += 1;
            order::each_in_terms(&mut copy.head.terms, &mut count);
            order::each_variable(&mut copy.body, &mut count);
            for (term, is_ignored) in atom.terms.iter().zip(&mut ignored) {
                *is_ignored &=
                    matches!(term, Term::Variable(it) if uses[it] == 1) || *term == Term::Any;
            }
        });
    }
    ignored
}

struct Slot<'a> {
    name: &'a str,
    at: usize,
    in_aggregate: bool,
}

/// The making of one rule.
struct Lowering<'a, 'c, 'x> {
    at: usize,
    signature: &'x Signature,
    constants: &'x mut Constants<'c>,
    allowance: &'x mut Allowance,
    /// By variable, in the order in which they were met.
    slots: Vec<Slot<'a>>,
    casts: Vec<(Term, Kind)>,
    /// The rule's body, and that of each aggregate so far.
    bodies: Vec<&'a Conjunction<'a>>,
    /// How many aggregates are open.
    depth: usize,
}

/// The body of a rule or of an aggregate, with its literals still in source order.
struct Body<'a> {
    conditions: &'a Conjunction<'a>,
    /// The variables that are bound outside.
    outer: Scope<'a>,
    /// Those and its own.
    scope: Scope<'a>,
    literals: Vec<Literal>,
    /// While the argument of a head that may hold Nemo's aggregate is lowered: its group.
    group: Option<aggregate::Group<'a>>,
}

impl<'a> Lowering<'a, '_, '_> {
    fn rule(
        mut self,
        head: &'a ast::Atom<'a>,
        conditions: &'a Conjunction<'a>,
    ) -> Result<(Rule, Names), Fault> {
        let mut body = self.body(conditions, Scope::new(), &head.arguments)?;
        let head = self.head(&mut body, head)?;
        let body = self.order(body.literals, &[], &head.terms)?;
        let mut rule = Rule { clause: 0, head, body, variables: 0, locals: 0 };
        self.check_kinds(&mut rule).or_else(|message| fault(self.at, message))?;
        let names = self.renumber(&mut rule);
        Ok((rule, names))
    }

    /// Lowers the conditions, in a scope that also has the variables of `results`.
    fn body(
        &mut self,
        conditions: &'a Conjunction<'a>,
        outer: Scope<'a>,
        results: &'a [Expression<'a>],
    ) -> Result<Body<'a>, Fault> {
        self.bodies.push(conditions);
        let scope = outer.clone();
        let mut body = Body { conditions, outer, scope, literals: Vec::new(), group: None };
        for leaf in leaves_of(conditions).into_iter().chain(leaves(results)) {
            if let Some(name) = leaf.variable().filter(|name| !body.scope.contains_key(name)) {
                body.scope.insert(name, self.fresh(name, leaf.at)?);
            }
        }
        for condition in conditions {
            self.condition(&mut body, condition)?;
        }
        Ok(body)
    }

    fn condition(&mut self, body: &mut Body<'a>, it: &'a Condition<'a>) -> Result<(), Fault> {
        let literal = match it {
            Condition::Holds(atom) => Literal::Holds(Atom {
                relation: atom.relation,
                terms: self.terms(body, &atom.arguments)?,
            }),
            Condition::Lacks(atom) => {
                let term = |argument: &'a Expression| match argument.form {
                    Form::Wildcard => Ok(Term::Any),
                    _ => self.term(body, argument),
                };
                let terms = atom.arguments.iter().map(term).collect::<Result<_, _>>()?;
                Literal::Lacks(Atom { relation: atom.relation, terms })
            }
            Condition::Test(test, [left, right]) => {
                Literal::Test(*test, self.term(body, left)?, self.term(body, right)?)
            }
            Condition::Equal([left, right]) => {
                let swap = matches!(right.form, Form::Variable(_) | Form::Constant(_))
                    && !matches!(left.form, Form::Variable(_) | Form::Constant(_));
                let (plain, other) = if swap { (right, left) } else { (left, right) };
                let result = self.term(body, plain)?;
                return self.equate(body, result, other);
            }
        };
        body.literals.push(literal);
        Ok(())
    }

    fn terms(
        &mut self,
        body: &mut Body<'a>,
        all: &'a [Expression<'a>],
    ) -> Result<Vec<Term>, Fault> {
        all.iter().map(|expression| self.term(body, expression)).collect()
    }

    /// A term that has the expression's value, given the literals that this adds.
    fn term(&mut self, body: &mut Body<'a>, expression: &'a Expression<'a>) -> Result<Term, Fault> {
        let at = expression.at;
        self.allowance.spend(1, at)?;
        match &expression.form {
            Form::Variable(name) => match body.scope.get(name) {
                Some(&variable) => Ok(Term::Variable(variable)),
                None => order::unbound(name, at),
            },
            Form::Wildcard => self.fresh("_", at).map(Term::Variable),
            Form::Constant(constant) => {
                let key = Key::from(constant);
                self.allowance.spend_on_text(key.text(), at)?;
                self.constants.value(key).map(Term::Value).or_else(|message| fault(at, message))
            }
            Form::Cast(value, name) => {
                let term = self.term(body, value)?;
                self.casts.push((term, self.signature.kind(name, at)?));
                Ok(term)
            }
            _ => {
                let result = Term::Variable(self.fresh("", at)?);
                self.equate(body, result, expression).map(|()| result)
            }
        }
    }

    /// Adds literals that make `result` the expression's value.
    fn equate(
        &mut self,
        body: &mut Body<'a>,
        result: Term,
        expression: &'a Expression<'a>,
    ) -> Result<(), Fault> {
        let literal = match &expression.form {
            Form::Apply(function, arguments) => Literal::Compute {
                function: *function,
                arguments: self.terms(body, arguments)?,
                result,
            },
            Form::Absolute(operand) => {
                let operand = self.term(body, operand)?;
                let negative = Term::Variable(self.fresh("", expression.at)?);
                let arguments = vec![Term::Value(Value::default()), operand];
                let function = Function::Subtract;
                body.literals.push(Literal::Compute { function, arguments, result: negative });
                Literal::Compute {
                    function: Function::Max,
                    arguments: vec![operand, negative],
                    result,
                }
            }
            Form::Aggregate(aggregate) => return self.aggregate(body, result, aggregate),
            Form::Grouped(fold, arguments) => {
                return self.grouped(body, result, (expression.at, *fold), arguments);
            }
            _ => Literal::Equal(result, self.term(body, expression)?),
        };
        body.literals.push(literal);
        Ok(())
    }

    fn fresh(&mut self, name: &'a str, at: usize) -> Result<Variable, Fault> {
        if self.slots.len() == MAX_VARIABLES {
            return fault(
                at,
                format!("a rule has at most {MAX_VARIABLES} variables and operations"),
            );
        }
        self.allowance.spend_on_text(name, at)?;
        self.slots.push(Slot { name, at, in_aggregate: self.depth > 0 });
        Ok(self.slots.len() as Variable - 1)
    }

    /// Numbers the variables of aggregates after the rule's own.
    fn renumber(&self, rule: &mut Rule) -> Names {
        let mut order: Vec<usize> = (0..self.slots.len()).collect();
        order.sort_by_key(|&old| self.slots[old].in_aggregate);
        let mut numbers = vec![0; order.len()];
        (0..).zip(&order).for_each(|(new, &old)| numbers[old] = new);
        let mut rename = |variable: &mut Variable| *variable = numbers[*variable as usize];
        order::each_in_terms(&mut rule.head.terms, &mut rename);
        order::each_variable(&mut rule.body, &mut rename);
        rule.locals = self.slots.iter().filter(|slot| slot.in_aggregate).count() as u32;
        rule.variables = order.len() as u32 - rule.locals;
        order.iter().map(|&old| self.slots[old].name.into()).collect()
    }
}
